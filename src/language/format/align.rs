//! Columns: the pieces of a legend, and whatever else the author lined up.
//!
//! A column is put as far left as its words allow. So one that is already there stays, and formatting twice
//! is the same as formatting once.

use unicode_width::UnicodeWidthStr;

use super::lines::{LineWord, SpecLine};

/// A legend whose symbols differ by more than this in width reads better with no column.
const MOST_PADDING: usize = 20;

/// The words to line up, each by its line and its place in that line.
type Column = Vec<(usize, usize)>;

pub fn columns(lines: &mut [SpecLine]) {
    // For each line, the first word that may still be moved.
    let mut free_from = vec![0; lines.len()];
    for legend in legends(lines) {
        let starts = || legend.iter().map(|&(line, word)| width(&lines[line].words[..word]));
        if starts().max().unwrap_or(0) - starts().min().unwrap_or(0) <= MOST_PADDING {
            legend.iter().for_each(|&(line, word)| free_from[line] = word + 1);
            line_up(lines, &[legend]);
        }
    }
    line_up(lines, &written_columns(lines, &free_from));
}

fn width(words: &[LineWord]) -> usize {
    words.iter().map(|word| word.gap + word.text.width()).sum()
}

/// The columns come from left to right, so that none disturbs an earlier one.
fn line_up(lines: &mut [SpecLine], columns: &[Column]) {
    // For each line, how many words are in their places, and how wide they are.
    let mut settled = rustc_hash::FxHashMap::<usize, (usize, usize)>::default();
    for column in columns {
        let start = |&(line, word): &(usize, usize)| {
            let (count, wide) = settled.entry(line).or_default();
            (*count, *wide) = (word, *wide + width(&lines[line].words[*count..word]));
            *wide + lines[line].words[word].gap
        };
        let starts: Vec<usize> = column.iter().map(start).collect();
        let target = starts.iter().copied().max().unwrap_or(0);
        for (&(line, word), start) in column.iter().zip(starts) {
            lines[line].words[word].gap += target - start;
        }
    }
}

/// The first word of each piece, in each legend that gives every entry a line of its own.
fn legends(lines: &[SpecLine]) -> Vec<Column> {
    let mut legends = Vec::new();
    let mut current: Option<Column> = None;
    for (at, line) in lines.iter().enumerate() {
        let code = &line.words[..line.words.iter().take_while(|word| !word.is_comment()).count()];
        let has_second_entry =
            code.windows(2).any(|pair| pair[0].text == ";" && pair[0].depth == 1 && pair[1].text != "}");
        if has_second_entry {
            current = None;
        }
        if let Some(column) = &mut current {
            let opens_entry = !line.carries_on && code.first().is_some_and(|first| first.depth == 1);
            let mut inside = code.iter().take_while(|word| word.depth > 0);
            let colon = inside.position(|word| word.text == ":").filter(|colon| opens_entry && colon + 1 < code.len());
            column.extend(colon.map(|colon| (at, colon + 1)));
        }
        if code.iter().any(|word| word.text == "}" && word.depth == 1) {
            legends.extend(current.take());
        }
        if let [.., keyword, brace] = code
            && keyword.token.opens_statement
            && (keyword.text, brace.text) == ("cells", "{")
        {
            current = Some(Column::new());
        }
    }
    legends
}

/// The like words that stand above one another in neighbouring lines, where the author added spaces for that.
fn written_columns(lines: &[SpecLine], free_from: &[usize]) -> Vec<Column> {
    let mut movable: Vec<(usize, usize, usize)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        for (place, word) in line.words.iter().enumerate().skip(free_from[at]) {
            let may_move = if place == 0 { line.carries_on || word.is_comment() } else { word.gap > 0 };
            if may_move {
                movable.push((word.written_column, at, place));
            }
        }
    }
    movable.sort_unstable();
    let stacks = movable.chunk_by(|&(column, line, word), &(next_column, next_line, next_word)| {
        (column, line + 1) == (next_column, next_line)
            && are_alike(&lines[line].words[..=word], &lines[next_line].words[..=next_word])
    });
    let is_padded = |&(_, line, word): &(usize, usize, usize)| {
        let word = &lines[line].words[word];
        word.written_gap > word.gap
    };
    let columns = stacks.filter(|stack| stack.len() > 1 && stack.iter().any(is_padded));
    columns.map(|stack| stack.iter().map(|&(_, line, word)| (line, word)).collect()).collect()
}

/// Whether the last words of two lines are the same, or follow the same sign.
fn are_alike(upper: &[LineWord], lower: &[LineWord]) -> bool {
    match (upper, lower) {
        ([.., one], [.., other]) if one.is_comment() || other.is_comment() => one.is_comment() && other.is_comment(),
        ([.., one], [.., other]) if one.text == other.text => true,
        ([.., one, _], [.., other, _]) => one.text == other.text && [":", ";", ",", "=", "->"].contains(&one.text),
        _ => false,
    }
}
