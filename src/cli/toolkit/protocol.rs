//! Giving a verdict as a judge's own checker or validator would.

use std::io::{self, Write};
use std::path::Path;

use crate::answers::toolkit::{Flaw, Mistake};
use crate::answers::wording::visible;
use crate::base::error::{Error, Result};
use crate::cli::Exit;
use crate::cli::save::write_in_place;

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
    if is_testlib { Outcome::Fail.exit() } else { Exit::Invalid }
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
    fn exit(self) -> Exit {
        match self {
            Self::Accepted => Exit::Success,
            Self::WrongAnswer => Exit::Failure,
            Self::WrongFormat => Exit::Invalid,
            Self::Fail => Exit::Stopped,
        }
    }

    fn xml_name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong-answer",
            Self::WrongFormat => "presentation-error",
            Self::Fail => "fail",
        }
    }

    fn announce(self, message: &str) -> Exit {
        let opening = match self {
            Self::Accepted => "ok",
            Self::WrongAnswer => "wrong answer",
            Self::WrongFormat => "wrong output format",
            Self::Fail => "FAIL",
        };
        let _ = writeln!(io::stderr(), "{opening} {message}");
        self.exit()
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
        true => write_in_place(path, &xml_report(outcome, &message)),
        false => write_in_place(path, &message),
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
    let (name, message) = (outcome.xml_name(), message.chars().map(escape).collect::<String>());
    format!("<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{name}\">{message}</result>\n")
}

/// Ends a Kattis output validator. A failure of any other sort keeps its own status, which is no verdict.
pub fn kattis_checked(mistake: Option<Mistake>, feedback: &Path) -> Result<Exit> {
    let Some(mistake) = mistake else {
        return Ok(Exit::KattisAccepted);
    };
    write_in_place(&feedback.join("judgemessage.txt"), &mistake.diagnostic.render(false))?;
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
