//! The commands that make a spec a problem's toolkit, and what they share.

mod folder;
pub mod generate;
pub mod judge;
pub mod new;
pub mod process;
pub mod protocol;
pub mod stress;
pub mod test;

use std::io::{self, Write};

use crate::answers::toolkit::{Failure, Likeness, ProgramRun};
use crate::answers::wording::{cropped, visible};
use crate::base::error::Diagnostic;

/// How much is shown of a program's output or errors.
const MOST_LINES_SHOWN: usize = 40;
const MOST_CHARACTERS_SHOWN: usize = 200;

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
pub struct VerdictStream;

impl Write for VerdictStream {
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

/// What to try, if a program that failed printed nothing and may have wanted a file by name.
fn advice_on_silence(run: &ProgramRun) -> Option<&'static str> {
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
    let shown = |line| format!("{}\n", visible(&cropped(line, MOST_CHARACTERS_SHOWN)));
    let lines: String = text.lines().take(MOST_LINES_SHOWN).map(shown).collect();
    match text.lines().count() {
        0 => format!("{title}: nothing\n"),
        count if count > MOST_LINES_SHOWN => format!("{title}:\n{lines}and {} more lines\n", count - MOST_LINES_SHOWN),
        _ => format!("{title}:\n{lines}"),
    }
}

/// A verdict, drawn as an error is, for standard output.
fn drawn(diagnostic: &Diagnostic) -> String {
    diagnostic.render(super::terminal::wants_colour(&io::stdout()))
}
