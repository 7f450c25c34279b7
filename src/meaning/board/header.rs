//! Reading words one at a time: numbers, headings and lists of them.

use std::ops::Range;

use super::reader::{LONGEST_HEADER, Reader};
use super::rows::{is_gap, skip};
use super::slips::disguise;
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::limits::{MAX_BLANK_LINES, MAX_LIST_ITEMS};
use crate::language::rules::{Type, Value};

impl Reader<'_> {
    pub(super) fn header_value(&mut self, index: usize) -> Result<()> {
        let field = &self.puzzle.format.fields[index];
        // A value that is supplied replaces the file's, and may be all that there is.
        if field.supplied.is_some() && !self.goes_on()? {
            return Ok(());
        }
        let value = match field.sort {
            Type::List(Type::Heading) => Value::list(self.headings(&field.name)?),
            Type::List(_) => {
                let line = self.rest_of_line(&field.name)?;
                Value::list(self.integers_at(line, &field.name)?)
            }
            Type::Heading => self.word(&field.name).and_then(|word| self.heading_at(word, &field.name))?,
            _ => Value::Int(self.integer(&field.name)?),
        };
        self.header[index] = field.supplied.clone().unwrap_or(value);
        Ok(())
    }

    pub(super) fn integer(&mut self, name: &str) -> Result<i64> {
        let bytes = self.word(name)?;
        self.integer_at(bytes, name)
    }

    pub(super) fn integer_at(&self, bytes: Range<usize>, name: &str) -> Result<i64> {
        let text = String::from_utf8_lossy(&self.lines.line()[bytes.clone()]);
        text.parse().map_err(|_| {
            let hint = if text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
                && text != "-"
                && !self.opens_with_row
            {
                "the number does not fit in 64 bits"
            } else if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
                "this is not UTF-8 text; save the file as UTF-8"
            } else if self.rows.is_row(self.lines.line()) && !self.opens_with_row {
                "this looks like a row: is a number missing before it, or has the grid more rows than its header says?"
            } else if self.opens_with_row && self.lines.number == 1 {
                "the file should start with its header"
            } else if let Some(hint) = disguise(&text) {
                hint
            } else if bytes.start == 0 && !text.starts_with(|first: char| first.is_ascii_digit()) {
                "if this line is a title or a comment, remove it"
            } else {
                "write a whole number in plain digits"
            };
            let error = Diagnostic::error(format!("expected a number for `{name}`")).hint(self.header_hint(hint));
            self.lines.point(error, bytes, "not a number")
        })
    }

    /// A number for a field, which cannot hold the least one of 64 bits.
    pub(super) fn field_number_at(&self, bytes: Range<usize>, name: &str) -> Result<i64> {
        match self.integer_at(bytes.clone(), name)? {
            i64::MIN => {
                let error = Diagnostic::error(format!("this number is too small for `{name}`"));
                Err(self.lines.point(error.hint(format!("a field is at least {}", -i64::MAX)), bytes, "too small"))
            }
            number => Ok(number),
        }
    }

    pub(super) fn heading_at(&self, bytes: Range<usize>, name: &str) -> Result<Value> {
        let found = self.spellings.find(&self.lines.line()[bytes.clone()]);
        found.map(Value::Heading).ok_or_else(|| self.not_a_heading(bytes, name))
    }

    fn not_a_heading(&self, bytes: Range<usize>, name: &str) -> Error {
        let known: Vec<&str> =
            self.puzzle.compass.iter().map(|heading| &*self.puzzle.spelling[heading.index()]).collect();
        let error = Diagnostic::error(format!("expected a heading for `{name}`"));
        self.lines.point(error.hint(format!("the headings are {}", known.join(" "))), bytes, "not a heading")
    }

    /// The integers of some bytes of the current line, which may stand in square brackets.
    pub(super) fn integers_at(&self, bytes: Range<usize>, name: &str) -> Result<Vec<Value>> {
        if let Some(inner) = memchr::memchr_iter(b'[', &self.lines.line()[bytes.clone()]).nth(1) {
            let error = Diagnostic::error(format!("this line holds more than one list for `{name}`"));
            let error = error.hint("write each list on a line of its own");
            return Err(self.lines.point(error, bytes.start + inner..bytes.end, "a second `[`"));
        }
        let mut items = Vec::new();
        for word in words(self.lines.line(), bytes, |letter| parts_words(letter) || matches!(letter, '[' | ']')) {
            self.check_list_length(self.side_items + items.len(), word.clone())?;
            items.push(Value::Int(self.integer_at(word, name)?));
        }
        Ok(items)
    }

    /// Spelled headings, up to a line that is blank or does not open with one.
    fn headings(&mut self, name: &str) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        let mut has_line = self.goes_on()?;
        while has_line {
            let (line, before) = (self.lines.line(), items.len());
            let mut at = self.taken;
            while at < line.len() {
                let next = skip(line, at, parts_words);
                at = match self.spellings.opening(&line[at..]) {
                    Some((heading, length)) => {
                        self.check_list_length(items.len(), at..at + length)?;
                        items.push(Value::Heading(heading));
                        at + length
                    }
                    None if next > at => next,
                    None if items.len() == before => return Ok(items),
                    None => return Err(self.not_a_heading(at..at + 1, name)),
                };
            }
            has_line = items.len() > before && self.lines.advance()?;
            self.is_pending = has_line;
            self.taken = if has_line { 0 } else { self.lines.line().len() };
        }
        Ok(items)
    }

    /// Fails unless a list of this length has room for the item at these bytes.
    pub(super) fn check_list_length(&self, length: usize, item: Range<usize>) -> Result<()> {
        if length < MAX_LIST_ITEMS {
            return self.watch.tick();
        }
        let error = Diagnostic::error(format!("a list has more than {MAX_LIST_ITEMS} items"));
        Err(self.lines.point(error.hint("is this the right file?"), item, "the limit is passed here"))
    }

    /// Takes the rest of this line, or if nothing is left of it, the next line that is not blank.
    pub(super) fn rest_of_line(&mut self, name: &str) -> Result<Range<usize>> {
        let start = self.word(name)?.start;
        self.take_line();
        Ok(start..self.taken)
    }

    pub(super) fn word(&mut self, name: &str) -> Result<Range<usize>> {
        if !self.find_word()? {
            let error = Diagnostic::error(format!("the input ends before `{name}`"));
            return Err(
                self.at_end(error.hint(self.header_hint("is the file cut off, or does it promise too many cases?")))
            );
        }
        let start = self.taken;
        self.is_pending = false;
        self.taken = skip(self.lines.line(), start, |letter| !parts_words(letter));
        Ok(start..self.taken)
    }

    /// Moves to the start of the next word, on this line or a later one, if there is one.
    pub(super) fn find_word(&mut self) -> Result<bool> {
        for _ in 0..=MAX_BLANK_LINES {
            self.taken = skip(self.lines.line(), self.taken, parts_words);
            if self.taken < self.lines.line().len() {
                if self.lines.number == 1 && self.taken == 0 {
                    self.opens_with_row = self.could_be_row();
                }
                return Ok(true);
            }
            if !self.lines.advance()? {
                self.take_line();
                return Ok(false);
            }
            self.taken = 0;
        }
        Err(self.endless_blanks())
    }

    /// Whether the current line is made of symbols or opens an array, and is not plainly the header.
    fn could_be_row(&self) -> bool {
        let line = &self.lines.line()[..self.lines.line().len().min(LONGEST_HEADER)];
        self.puzzle.format.reads_rows() && self.rows.is_row(line) || self.opens_json(line).is_some()
    }

    /// Adds to a hint about the header that it may be missing.
    pub(super) fn header_hint(&self, hint: &str) -> String {
        match self.opens_with_row && self.case <= 1 {
            true => format!("{hint}; if the file holds only the grid, with no header, add `--bare`"),
            false => hint.to_owned(),
        }
    }
}

/// Whether a character separates the words of a header, as a spreadsheet's commas do too.
pub fn parts_words(letter: char) -> bool {
    is_gap(letter) || matches!(letter, ',' | ';' | '\x1a')
}

/// The words among some bytes of a line, which reach to its end.
pub fn words(line: &[u8], bytes: Range<usize>, is_between: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = bytes.start;
    std::iter::from_fn(move || {
        let start = skip(line, end, is_between);
        end = skip(line, start, |letter| !is_between(letter));
        (start < bytes.end).then_some(start..end)
    })
}
