//! Giving a verdict as a judge's own checker or validator would.

use std::io::{self, Write};
use std::path::Path;

use crate::answers::toolkit::{Flaw, Mistake};
use crate::answers::wording::visible;
use crate::base::error::{Error, Result};
use crate::cli::ExitStatus;
use crate::cli::save::write_in_place;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    /// Polygon, Codeforces and other judges that run testlib programs
    Testlib,
    /// The Kattis problem package format, which DOMjudge also reads
    Kattis,
}

/// The status for arguments that did not parse. To testlib, the usual one would blame the contestant.
pub fn status_of_misuse() -> ExitStatus {
    let words: Vec<_> = std::env::args_os().collect();
    let is_testlib = words.windows(2).any(|pair| pair == ["--as", "testlib"] || pair[1] == "--as=testlib");
    if is_testlib { TestlibVerdict::Fail.exit() } else { ExitStatus::Invalid }
}

/// The verdicts of testlib.
#[derive(Clone, Copy)]
enum TestlibVerdict {
    Accepted,
    WrongAnswer,
    WrongFormat,
    /// The fault is the setter's.
    Fail,
}

impl TestlibVerdict {
    fn exit(self) -> ExitStatus {
        match self {
            Self::Accepted => ExitStatus::Success,
            Self::WrongAnswer => ExitStatus::Failure,
            Self::WrongFormat => ExitStatus::Invalid,
            Self::Fail => ExitStatus::Stopped,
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

    fn announce(self, message: &str) -> ExitStatus {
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
pub fn testlib_checked(judged: Result<Option<Mistake>>, report: Option<ReportFile>) -> ExitStatus {
    let (outcome, message) = match judged {
        Ok(None) => (TestlibVerdict::Accepted, "the output is right".to_owned()),
        Ok(Some(Mistake { flaw: Flaw::Length, diagnostic, .. })) => {
            (TestlibVerdict::WrongFormat, one_line(&diagnostic.into()))
        }
        Ok(Some(mistake)) => (TestlibVerdict::WrongAnswer, one_line(&mistake.diagnostic.into())),
        Err(error) => (TestlibVerdict::Fail, one_line(&error)),
    };
    let written = report.map(|ReportFile { path, is_xml }| match is_xml {
        true => write_in_place(path, &xml_report(outcome, &message)),
        false => write_in_place(path, &message),
    });
    match written {
        Some(Err(error)) => TestlibVerdict::Fail.announce(&one_line(&error)),
        _ => outcome.announce(&message),
    }
}

/// It is all ASCII, so it reads the same in testlib's code page and in UTF-8.
fn xml_report(outcome: TestlibVerdict, message: &str) -> String {
    let escape = |letter: char| match letter {
        ' '..='~' if !"<>&\"".contains(letter) => letter.to_string(),
        '\u{fffe}' | '\u{ffff}' => "?".to_owned(),
        _ => format!("&#{};", u32::from(letter)),
    };
    let (name, message) = (outcome.xml_name(), message.chars().map(escape).collect::<String>());
    format!("<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{name}\">{message}</result>\n")
}

/// Ends a Kattis output validator. A failure of any other sort keeps its own status, which is no verdict.
pub fn kattis_checked(mistake: Option<Mistake>, feedback: &Path) -> Result<ExitStatus> {
    let Some(mistake) = mistake else {
        return Ok(ExitStatus::KattisAccepted);
    };
    write_in_place(&feedback.join("judgemessage.txt"), &mistake.diagnostic.render(false))?;
    Ok(ExitStatus::KattisRejected)
}

/// Ends an input validator. The outer error is a failure to run at all; the inner is the input's.
pub fn validated(protocol: Protocol, checked: Result<Result<()>>) -> Result<ExitStatus> {
    match (protocol, checked) {
        (Protocol::Testlib, Ok(Ok(()))) => Ok(ExitStatus::Success),
        (Protocol::Testlib, Ok(Err(error)) | Err(error)) => Ok(TestlibVerdict::Fail.announce(&one_line(&error))),
        (Protocol::Kattis, Ok(Ok(()))) => Ok(ExitStatus::KattisAccepted),
        (Protocol::Kattis, Ok(Err(error @ Error::Invalid(_)))) => {
            crate::cli::terminal::report(&error);
            Ok(ExitStatus::KattisRejected)
        }
        (Protocol::Kattis, Ok(Err(error)) | Err(error)) => Err(error),
    }
}
