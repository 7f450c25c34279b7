//! The commands that make a spec a problem's toolkit, and what they share.

pub mod generate;
pub mod judge;
pub mod new;
pub mod stress;
pub mod test;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::files::open;
use crate::board::decoded;
use crate::error::{Diagnostic, Error, Result};
use crate::report::visible;
use crate::watch::Budget;

/// Bytes in a file that is held whole: an output, or an input that is validated or fed to a program.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// Lines that are shown of a program's output or errors, and characters of each.
const MOST_SHOWN: (usize, usize) = (40, 200);

/// Standard output for a command whose exit status is its verdict. A reader that leaves early, as
/// `head` does, must not turn a failure into a success, so what it would have read is dropped.
pub struct Verdicts;

impl Write for Verdicts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stdout().write_all(bytes) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(bytes.len()),
        }
    }

    /// Standard output passes on each line by itself.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What messages call a file, and its bytes. `-` is standard input.
pub fn read_whole(path: &Path) -> Result<(String, Vec<u8>)> {
    let (name, stream): (_, Box<dyn Read>) = match path == Path::new("-") {
        true => ("<stdin>".to_owned(), Box::new(io::stdin())),
        false => (path.display().to_string(), Box::new(open(path)?)),
    };
    let mut bytes = Vec::new();
    let read = stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))? as u64 > MAX_FILE_BYTES {
        let error = Diagnostic::error(format!("{name} is too large"));
        return Err(error.hint(format!("this command reads at most {MAX_FILE_BYTES} bytes")).into());
    }
    Ok((name, bytes))
}

/// [`read_whole`] as text, whichever byte-order mark it has.
fn read_text(path: &Path) -> Result<(String, String)> {
    let ((name, bytes), mut text) = (read_whole(path)?, Vec::new());
    decoded(&bytes[..]).read_to_end(&mut text)?;
    Ok((name, String::from_utf8_lossy(&text).into_owned()))
}

/// Writes all of some new files, or none of them. A file that exists is never touched.
fn create_all(files: &[(&Path, &str)]) -> Result<()> {
    let mut created = Vec::new();
    for &(path, text) in files {
        let written = File::create_new(path).and_then(|mut file| {
            created.push(path);
            file.write_all(text.as_bytes())
        });
        if let Err(error) = written {
            created.into_iter().for_each(|path| drop(std::fs::remove_file(path)));
            return Err(match error.kind() {
                io::ErrorKind::AlreadyExists => already_exists(path),
                _ => Diagnostic::error(format!("cannot write {}: {error}", path.display())).into(),
            });
        }
    }
    Ok(())
}

fn already_exists(path: &Path) -> Error {
    let error = Diagnostic::error(format!("{} already exists", path.display()));
    error.hint("nothing is overwritten; remove it, or choose another name").into()
}

/// A budget that is interrupted by any signal that asks us to stop. The user's program is in a group
/// of its own, which such a signal does not reach, so we have to live long enough to kill it.
fn budget_for_programs() -> Result<Budget> {
    let budget = Budget::default();
    let signals = signal_hook::consts::TERM_SIGNALS.iter().copied();
    #[cfg(unix)]
    let signals = signals.chain([signal_hook::consts::SIGHUP]);
    for signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&budget.interrupt))
            .map_err(|error| Error::Fault(format!("cannot catch signal {signal}: {error}")))?;
    }
    Ok(budget)
}

/// A title and the start of a program's text, made safe for a terminal.
fn excerpt(title: &str, text: &str) -> String {
    let (most_lines, most_letters) = MOST_SHOWN;
    let crop = |line: &str| {
        let end = line.char_indices().nth(most_letters).map_or(line.len(), |(end, _)| end);
        format!("{}{}\n", visible(&line[..end]), if end < line.len() { "…" } else { "" })
    };
    let lines: String = text.lines().take(most_lines).map(crop).collect();
    match text.lines().count() {
        0 => format!("{title}: nothing\n"),
        count if count > most_lines => format!("{title}:\n{lines}and {} more lines\n", count - most_lines),
        _ => format!("{title}:\n{lines}"),
    }
}

/// A verdict, drawn as an error is, for standard output.
fn drawn(diagnostic: &Diagnostic) -> String {
    diagnostic.render(super::terminal::wants_colour(&io::stdout()))
}

/// A number and its noun.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
