//! Between offsets in bytes and the places that editors count.

use std::ops::Range;

/// A place as the Language Server Protocol counts it. Both numbers start at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// A line ends with `\n`, `\r\n` or `\r`.
    pub line: usize,
    /// In UTF-16 units.
    pub column: usize,
}

/// Converts places in one text. A place that does not exist becomes the nearest before it that does.
///
/// ```
/// use puzzler::analysis::{Position, Positions};
///
/// let positions = Positions::new("# 벽\n'🧱' wall");
/// assert_eq!(positions.position(13), Position { line: 1, column: 5 });
/// assert_eq!(positions.to_utf16(13), 9);
/// assert_eq!(positions.from_utf16(9), 13);
/// ```
pub struct Positions<'a> {
    text: &'a str,
    lines: Vec<Range<usize>>,
    /// For each character outside ASCII, where it ends: in bytes, and in UTF-16 units.
    wide: Vec<(usize, usize)>,
}

/// The lines of a text, without their endings. There is at least one.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = Some(0);
    std::iter::from_fn(move || {
        let from = start?;
        let end = text[from..].find(['\n', '\r']).map(|length| from + length);
        start = end.map(|end| end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
        Some(from..end.unwrap_or(text.len()))
    })
}

impl<'a> Positions<'a> {
    /// Indexes a text.
    pub fn new(text: &'a str) -> Self {
        let (mut wide, mut units) = (Vec::new(), 0);
        for (offset, letter) in text.char_indices() {
            units += letter.len_utf16();
            wide.extend((!letter.is_ascii()).then_some((offset + letter.len_utf8(), units)));
        }
        Self { text, lines: lines(text).collect(), wide }
    }

    /// How many UTF-16 units come before an offset, which is how JavaScript indexes a string.
    pub fn to_utf16(&self, offset: usize) -> usize {
        let offset = self.text.floor_char_boundary(offset);
        let before = &self.wide[..self.wide.partition_point(|&(bytes, _)| bytes <= offset)];
        before.last().map_or(offset, |(bytes, units)| units + (offset - bytes))
    }

    /// The offset that has this many UTF-16 units before it.
    pub fn from_utf16(&self, index: usize) -> usize {
        let before = &self.wide[..self.wide.partition_point(|&(_, units)| units <= index)];
        self.text.floor_char_boundary(before.last().map_or(index, |(bytes, units)| bytes.saturating_add(index - units)))
    }

    /// The line and the column of an offset.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|line| line.start <= offset) - 1;
        let Range { start, end } = self.lines[line];
        Position { line, column: self.to_utf16(offset.min(end)) - self.to_utf16(start) }
    }

    /// The offset of a line and a column.
    pub fn offset(&self, Position { line, column }: Position) -> usize {
        let in_line =
            |line: &Range<usize>| self.from_utf16(self.to_utf16(line.start).saturating_add(column)).min(line.end);
        self.lines.get(line).map_or(self.text.len(), in_line)
    }
}
