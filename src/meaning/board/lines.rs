//! An input as lines. It is read in chunks that stay in cache, so a large file is never held whole.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::rows::{is_gap, skip};
use crate::base::error::{Diagnostic, Error, Result, Source, Stop};
use crate::base::limits::MAX_LINE_BYTES;
use crate::base::watch::Watch;
use crate::language::rules::Puzzle;

/// Reads start small, since a judge's board is, and grow while they are filled.
const FIRST_CHUNK: usize = 1 << 12;
const LARGEST_CHUNK: usize = 1 << 16;
/// How many bytes a message shows on each side of what it points at.
const REACH: usize = 160;
/// How long to wait before asking again a stream that has nothing yet.
const PAUSE: Duration = Duration::from_micros(200);

/// A reader that gives UTF-8, whichever byte-order mark the bytes start with. Give it no stream that may
/// fail with `WouldBlock`, unless through [`without_pauses`]: it would drop what it has read so far.
pub fn decoded<'a>(bytes: impl Read + 'a) -> impl Read + 'a {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// A reader that waits while a stream has nothing yet, for as long as the watch allows.
pub fn without_pauses<'a>(bytes: impl Read + 'a, watch: &'a Watch) -> impl Read + 'a {
    Waiting { bytes, watch }
}

struct Waiting<'a, R> {
    bytes: R,
    watch: &'a Watch,
}

impl<R: Read> Read for Waiting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            self.watch.check().map_err(io::Error::other)?;
            match self.bytes.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(PAUSE),
                read => return read,
            }
        }
    }
}

pub struct Lines<'a> {
    pub file: Arc<str>,
    /// The current line's number, from 1; 0 before the first.
    pub number: usize,
    bytes: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    chunk: usize,
    line: Range<usize>,
    unread: Range<usize>,
    /// The last line ended in a carriage return, so a line feed that follows belongs to it.
    after_return: bool,
    is_exhausted: bool,
    /// The texts that open a comment, and whether each may be indented.
    comments: Vec<(&'a [u8], bool)>,
}

impl<'a> Lines<'a> {
    pub fn new(file: &str, bytes: impl Read + 'a, watch: &'a Watch) -> Self {
        Self {
            file: file.into(),
            number: 0,
            bytes: Box::new(decoded(without_pauses(bytes, watch))),
            buffer: Vec::new(),
            chunk: FIRST_CHUNK,
            line: 0..0,
            unread: 0..0,
            after_return: false,
            is_exhausted: false,
            comments: Vec::new(),
        }
    }

    /// Makes the comments of a spec's input read as blank lines.
    pub fn with_comments(self, puzzle: &'a Puzzle) -> Self {
        // After spaces, a symbol is more likely to be a cell.
        let may_be_indented = |text: &str| puzzle.legend.find(&text[..text.ceil_char_boundary(1)]).is_none();
        let comments = puzzle.format.comments.iter().map(|text| (text.as_bytes(), may_be_indented(text)));
        Self { comments: comments.collect(), ..self }
    }

    fn is_comment(&self) -> bool {
        let (line, indent) = (self.line(), skip(self.line(), 0, is_gap));
        self.comments.iter().any(|&(text, may_be_indented)| {
            line.starts_with(text) || may_be_indented && line[indent..].starts_with(text)
        })
    }

    /// The current line, without its end.
    pub fn line(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// Moves to the next line. At the end of the input the last line stays current.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        let mut searched = 0;
        loop {
            if self.after_return && !self.unread.is_empty() {
                self.unread.start += usize::from(self.buffer[self.unread.start] == b'\n');
                self.after_return = false;
            }
            let Range { start, end } = self.unread;
            if let Some(found) = memchr::memchr2(b'\n', b'\r', &self.buffer[start + searched..end]) {
                self.line = start..start + searched + found;
                self.after_return = self.buffer[self.line.end] == b'\r';
                self.unread.start = self.line.end + 1;
            } else if !self.is_exhausted {
                searched = end - start;
                self.fill()?;
                continue;
            } else if start < end {
                (self.line, self.unread) = (start..end, end..end);
            } else {
                return Ok(false);
            }
            self.number += 1;
            if !self.comments.is_empty() && self.is_comment() {
                self.line.end = self.line.start;
            }
            return Ok(true);
        }
    }

    /// Moves past the buffered lines that have this length and end like the current one, while `take` accepts them.
    /// It must accept no text that holds a line end.
    #[inline(always)]
    pub fn take_lines_of(&mut self, length: usize, mut take: impl FnMut(&[u8]) -> bool) {
        if !self.comments.is_empty() {
            return;
        }
        // The line feed after a carriage return is still unread.
        let (lead, end) = if self.after_return { (1, b'\r') } else { (0, b'\n') };
        let records = self.buffer[self.unread.clone()].chunks_exact(lead + length + 1);
        let is_taken = |record: &&[u8]| {
            (lead == 0 || record[0] == b'\n') && record[lead + length] == end && take(&record[lead..lead + length])
        };
        let taken = records.take_while(is_taken).count();
        if taken > 0 {
            self.unread.start += taken * (lead + length + 1);
            self.line = self.unread.start - 1 - length..self.unread.start - 1;
            self.number += taken;
        }
    }

    #[cold]
    fn fill(&mut self) -> Result<()> {
        if self.unread.len() > MAX_LINE_BYTES {
            (self.line, self.number) = (self.unread.clone(), self.number + 1);
            let error = Diagnostic::error(format!("a line is longer than {MAX_LINE_BYTES} bytes"));
            return Err(self.point(error.hint("is this the right file?"), 0..1, "it starts here"));
        }
        // Only the start of the current line is kept, for a message about the end of the input.
        let kept = self.line.len().min(REACH);
        if self.unread.start > kept {
            self.buffer.copy_within(self.line.start..self.line.start + kept, 0);
            self.buffer.copy_within(self.unread.clone(), kept);
            (self.line, self.unread) = (0..kept, kept..kept + self.unread.len());
        }
        let room = self.unread.end..self.unread.end + self.chunk;
        if let Some(lacking) = room.end.checked_sub(self.buffer.len()) {
            self.buffer.try_reserve(lacking).map_err(|_| Error::Stopped(Stop::Memory))?;
            self.buffer.resize(room.end, 0);
        }
        match self.bytes.read(&mut self.buffer[room]) {
            Ok(0) => self.is_exhausted = true,
            Ok(count) => {
                self.unread.end += count;
                self.chunk = (4 * count).clamp(self.chunk, LARGEST_CHUNK);
            }
            Err(error) => {
                let unreadable = |error| Diagnostic::error(format!("cannot read {}: {error}", self.file)).into();
                return Err(error.downcast::<Error>().unwrap_or_else(unreadable));
            }
        }
        Ok(())
    }

    /// Puts a label on some bytes of the current line.
    pub fn point(&self, error: Diagnostic, bytes: Range<usize>, label: impl Into<String>) -> Error {
        point(&self.file, self.number, self.line(), error, bytes, label)
    }
}

/// Puts a label on some bytes of a line, keeping only the part of the line around them.
pub fn point(
    file: &str,
    number: usize,
    line: &[u8],
    error: Diagnostic,
    bytes: Range<usize>,
    label: impl Into<String>,
) -> Error {
    let starts_character = |byte: &u8| byte & 0xc0 != 0x80;
    let boundary =
        |at: usize| (at.min(line.len())..line.len()).find(|&at| starts_character(&line[at])).unwrap_or(line.len());
    let start = bytes.start.min(line.len());
    let end = boundary(bytes.end.min(start + REACH));
    let first = boundary(start.saturating_sub(REACH)).min(start);
    let mut text = String::from_utf8_lossy(&line[first..start]).into_owned();
    let before = text.len();
    text += &String::from_utf8_lossy(&line[start..end]);
    let span = (before..text.len()).into();
    text += &String::from_utf8_lossy(&line[end..boundary(end + REACH)]);
    let column = 1 + line[..first].iter().filter(|byte| starts_character(byte)).count();
    let source = Arc::new(Source { name: file.to_owned(), text, origin: (number.max(1), column) });
    error.label(span, label).within(&source).into()
}
