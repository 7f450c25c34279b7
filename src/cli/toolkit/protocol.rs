//! Giving a verdict as a judge's own checker or validator would.

use std::io::{self, Write};
use std::path::Path;

use crate::answers::report::visible;
use crate::answers::toolkit::{Flaw, Mistake};
use crate::base::error::{Diagnostic, Error, Result};
use crate::cli::Exit;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    /// Polygon, Codeforces and other judges that run testlib programs
    Testlib,
    /// The Kattis problem package format, which DOMjudge also reads
    Kattis,
}

/// The status for arguments that did not parse. To testlib, the usual one would blame the contestant.
pub fn status_of_misuse() -> Exit {
    let words: Vec<_> = std::env::args_os().collect();
    let is_testlib = words.windows(2).any(|pair| pair == ["--as", "testlib"] || pair[1] == "--as=testlib");
    if is_testlib { Outcome::Fail.names().0 } else { Exit::Invalid }
}

/// The verdicts of testlib.
#[derive(Clone, Copy)]
enum Outcome {
    Accepted,
    WrongAnswer,
    WrongFormat,
    /// The fault is the setter's.
    Fail,
}

impl Outcome {
    /// Its exit status, the words that open its message, and its name in an XML report.
    fn names(self) -> (Exit, &'static str, &'static str) {
        match self {
            Self::Accepted => (Exit::Success, "ok", "accepted"),
            Self::WrongAnswer => (Exit::Failure, "wrong answer", "wrong-answer"),
            Self::WrongFormat => (Exit::Invalid, "wrong output format", "presentation-error"),
            Self::Fail => (Exit::Stopped, "FAIL", "fail"),
        }
    }

    fn announce(self, message: &str) -> Exit {
        let (exit, opening, _) = self.names();
        let _ = writeln!(io::stderr(), "{opening} {message}");
        exit
    }
}

fn one_line(error: &Error) -> String {
    visible(&error.to_string().replace('\n', "; ")).into_owned()
}

/// A file that a testlib checker is asked to write its message in.
pub struct ReportFile<'a> {
    pub path: &'a Path,
    pub is_xml: bool,
}

/// Ends a testlib checker: one line on standard error, the report if one is wanted, and the status.
pub fn testlib_checked(judged: Result<Option<Mistake>>, report: Option<ReportFile>) -> Exit {
    let (outcome, message) = match judged {
        Ok(None) => (Outcome::Accepted, "the output is right".to_owned()),
        Ok(Some(Mistake { flaw: Flaw::Length, diagnostic, .. })) => {
            (Outcome::WrongFormat, one_line(&diagnostic.into()))
        }
        Ok(Some(mistake)) => (Outcome::WrongAnswer, one_line(&mistake.diagnostic.into())),
        Err(error) => (Outcome::Fail, one_line(&error)),
    };
    let written = report.map(|ReportFile { path, is_xml }| match is_xml {
        true => write_file(path, &xml_report(outcome, &message)),
        false => write_file(path, &message),
    });
    match written {
        Some(Err(error)) => Outcome::Fail.announce(&one_line(&error)),
        _ => outcome.announce(&message),
    }
}

/// It is all ASCII, so it reads the same in testlib's code page and in UTF-8.
fn xml_report(outcome: Outcome, message: &str) -> String {
    let escape = |letter: char| match letter {
        ' '..='~' if !"<>&\"".contains(letter) => letter.to_string(),
        '\u{fffe}' | '\u{ffff}' => "?".to_owned(),
        _ => format!("&#{};", u32::from(letter)),
    };
    let (message, (_, _, name)) = (message.chars().map(escape).collect::<String>(), outcome.names());
    format!("<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{name}\">{message}</result>\n")
}

/// Ends a Kattis output validator. A failure of any other sort keeps its own status, which is no verdict.
pub fn kattis_checked(mistake: Option<Mistake>, feedback: &Path) -> Result<Exit> {
    let Some(mistake) = mistake else {
        return Ok(Exit::KattisAccepted);
    };
    write_file(&feedback.join("judgemessage.txt"), &mistake.diagnostic.render(false))?;
    Ok(Exit::KattisRejected)
}

/// Ends an input validator. The outer error is a failure to run at all; the inner is the input's.
pub fn validated(protocol: Protocol, checked: Result<Result<()>>) -> Result<Exit> {
    match (protocol, checked) {
        (Protocol::Testlib, Ok(Ok(()))) => Ok(Exit::Success),
        (Protocol::Testlib, Ok(Err(error)) | Err(error)) => Ok(Outcome::Fail.announce(&one_line(&error))),
        (Protocol::Kattis, Ok(Ok(()))) => Ok(Exit::KattisAccepted),
        (Protocol::Kattis, Ok(Err(error @ Error::Invalid(_)))) => {
            crate::cli::terminal::report(&error);
            Ok(Exit::KattisRejected)
        }
        (Protocol::Kattis, Ok(Err(error)) | Err(error)) => Err(error),
    }
}

/// Writes in place, since a judge may let a checker write to this one file and not to its folder.
pub fn write_file(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text)
        .map_err(|error| Diagnostic::error(format!("cannot write {}: {error}", path.display())).into())
}
