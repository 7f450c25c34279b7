//! The terminal: what it can show, and the messages and progress on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::ExitStatus;
use crate::answers::render::Screen;
use crate::answers::wording::visible;
use crate::base::error::{Diagnostic, Error, Stop};
use crate::base::watch::Progress;

/// More errors than this are counted instead of shown.
const MOST_SHOWN: usize = 20;
/// A run that ends sooner shows no progress.
const QUIET_START: Duration = Duration::from_millis(700);
const CLEAR_LINE: &str = "\r\x1b[K";

static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(false);

/// Follows `NO_COLOR`, `CLICOLOR`, `CLICOLOR_FORCE` and `TERM`, as the help does.
pub fn wants_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// How large a stream's terminal is, and whether it takes colour.
#[cfg(unix)]
pub fn screen(stream: &(impl RawStream + std::os::fd::AsFd)) -> Screen {
    sized_screen(terminal_size::terminal_size_of(stream), wants_colour(stream))
}

#[cfg(not(unix))]
pub fn screen(stream: &impl RawStream) -> Screen {
    sized_screen(terminal_size::terminal_size().filter(|_| stream.is_terminal()), wants_colour(stream))
}

fn sized_screen(size: Option<(terminal_size::Width, terminal_size::Height)>, has_colour: bool) -> Screen {
    match size {
        Some((width, height)) => Screen { columns: width.0.into(), lines: height.0.into(), has_colour },
        None => Screen { has_colour, ..Screen::default() },
    }
}

/// Text for standard output. A judge gets it exactly, and a terminal with its control characters made visible.
pub fn printable(text: String) -> String {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    if !*IS_TERMINAL {
        return text;
    }
    let mut safe = String::new();
    for part in text.split_inclusive(['\n', '\t']) {
        let (words, ending) = part.split_at(part.trim_end_matches(['\n', '\t']).len());
        safe += &visible(words);
        safe += ending;
    }
    safe
}

/// Writes to standard error, where a failure has nowhere to be reported.
fn write(text: &str) {
    clear_progress();
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Writes lines to standard error, with any control characters in them made visible.
pub fn say(text: &str) {
    write(&text.lines().map(|line| visible(line) + "\n").collect::<String>());
}

pub fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
        write(&(diagnostic.render(wants_colour(&io::stderr())) + "\n"));
    }
    if diagnostics.len() > MOST_SHOWN {
        say(&format!("and {} more", diagnostics.len() - MOST_SHOWN));
    }
}

/// Shows an error, and gives the exit status that it calls for. A closed pipe is passed over.
pub(super) fn report(error: &Error) -> ExitStatus {
    let exit = ExitStatus::from(error);
    let plain = Diagnostic::error(error.to_string());
    match error {
        _ if exit == ExitStatus::Success => {}
        Error::Invalid(diagnostics) => show(diagnostics),
        Error::Stopped(Stop::Memory) => show(&[plain.hint("`--memory-limit` raises the limit")]),
        Error::Fault(_) => {
            show(&[plain.hint("please report this, with the spec and the grid; `--engine reference` may get round it")])
        }
        _ => show(&[plain]),
    }
    exit
}

/// A search's figures in words, such as "best so far 12, bound 9".
pub fn describe(Progress { best, bound }: Progress) -> String {
    let figures = [best.map(|best| format!("best so far {best}")), bound.map(|bound| format!("bound {bound}"))];
    figures.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// How far a stopped search got, such as "unproven: bound 9, after 4000 states".
pub fn unproven(figures: &str, states: Option<u64>) -> String {
    match (figures, states) {
        ("", None) => "unproven".to_owned(),
        ("", Some(states)) => format!("unproven: nothing found so far, after {states} states"),
        (_, None) => format!("unproven: {figures}"),
        (_, Some(states)) => format!("unproven: {figures}, after {states} states"),
    }
}

/// An observer that keeps a line of progress on standard error, if that is a terminal.
pub fn progress_line() -> impl Fn(Progress) + Send + Sync {
    let (started, shown_tenths) = (Instant::now(), AtomicU64::new(0));
    move |progress| {
        let tenths = (started.elapsed().as_millis() / 100) as u64;
        if started.elapsed() >= QUIET_START
            && shown_tenths.swap(tenths, Relaxed) != tenths
            && io::stderr().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
        {
            let line = format!("{CLEAR_LINE}working for {}.{} s  {}", tenths / 10, tenths % 10, describe(progress));
            let _ = io::stderr().write_all(line.as_bytes());
            SHOWS_PROGRESS.store(true, Relaxed);
        }
    }
}

pub fn clear_progress() {
    if SHOWS_PROGRESS.swap(false, Relaxed) {
        let _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
    }
}
