//! The commands that make a spec a problem's toolkit, and what they share.

mod folder;
pub mod generate;
pub mod judge;
pub mod new;
pub mod process;
pub mod protocol;
pub mod stress;
pub mod test;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::files::open;
use crate::answers::decoded;
use crate::answers::report::visible;
use crate::answers::toolkit::{Failure, Likeness, Run};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::watch::Budget;

/// Bytes in a file that is held whole: an output, or an input that is validated or fed to a program.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// Lines that are shown of a program's output or errors, and characters of each.
const MOST_SHOWN: (usize, usize) = (40, 200);

#[derive(clap::Args)]
pub struct LikenessArgs {
    /// Compare outputs word by word, ignoring letter case
    #[arg(long)]
    tokens: bool,
}

impl LikenessArgs {
    fn get(&self) -> Likeness {
        if self.tokens { Likeness::Tokens } else { Likeness::Lines }
    }
}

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
    let signals = signals.chain([signal_hook::consts::SIGHUP]).filter(|&signal| !is_ignored(signal));
    for signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&budget.interrupt))
            .map_err(|error| Error::Fault(format!("cannot catch signal {signal}: {error}")))?;
    }
    Ok(budget)
}

/// Whether we were started with a signal turned off, as `nohup` does. Catching it would turn it on.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills that in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// What to try, if a program that failed printed nothing and may have wanted a file by name.
fn advice_on_silence(run: &Run) -> Option<&'static str> {
    let may_want_file = match run.failure {
        // Reading from a file that did not open is what crashes a C program.
        Some(Failure::Crashed(_)) if run.errors.is_empty() => true,
        None => true,
        Some(_) => ["No such file", "FileNotFound", "ENOENT"].iter().any(|sign| run.errors.contains(sign)),
    };
    (may_want_file && run.output.trim().is_empty()).then_some(
        "hint: the program has to read standard input and print to standard output; \
         if it opens files by name, as with `freopen`, take that out",
    )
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
