//! Putting counts, and users' own text, into a message.

use std::borrow::Cow;

/// Text with its control characters shown as their pictures, so that a terminal takes it for text.
pub fn visible(text: &str) -> Cow<'_, str> {
    match text.chars().all(|letter| picture(letter) == letter) {
        true => text.into(),
        false => text.chars().map(picture).collect(),
    }
}

fn picture(letter: char) -> char {
    match letter {
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(letter)).unwrap_or(char::REPLACEMENT_CHARACTER),
        // The rest of the control characters, and those that reverse the text after them.
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => letter,
    }
}

/// A count with its noun, such as "1 cell" or "3 cells".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first so many characters of a text, and `…` if it has more.
pub fn cropped(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}
