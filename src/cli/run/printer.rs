//! Putting out what several threads have to say, in the order of the files.
//!
//! The file whose turn it is prints at once, into a buffer that is flushed when it is full, when it
//! has waited a moment, and before anything goes to standard error. What later files have to say is
//! held until their turn.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::gallery::{Exhibit, Gallery, Vacancies};
use crate::answers::wording::counted;
use crate::base::error::{Error, Result};
use crate::base::watch::Progress;
use crate::cli::{ExitStatus, supervisor, terminal};

/// Past this many bytes held, a file waits for its turn.
const MOST_HELD: usize = 64 << 20;
/// How long an answer may stay in the buffer.
const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// Writing this many answers one by one costs less than waking the supervisor, which a buffer needs.
const MOST_UNBUFFERED: usize = 8;

pub enum PrinterEvent {
    /// For standard output.
    Print(String),
    /// For standard error, with nothing unsafe in it.
    Note(String),
    Report(Error),
    Exhibit(Exhibit),
    /// A board has no figure, for this reason.
    Omit(String),
    /// The file has no more to say.
    End(ExitStatus),
}

impl PrinterEvent {
    fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Print(text) | Self::Note(text) | Self::Omit(text) => text.len(),
                Self::Exhibit(exhibit) => exhibit.size(),
                Self::Report(_) | Self::End(_) => 0,
            }
    }
}

pub struct Printer {
    state: Mutex<PrinterState>,
    next_turn: Condvar,
}

struct PrinterState {
    turn: usize,
    held: BTreeMap<usize, Vec<PrinterEvent>>,
    held_size: usize,
    out: BufWriter<Stdout>,
    flushed: Instant,
    prints: usize,
    is_mid_line: bool,
    gallery: Gallery,
    /// The worst end of any file.
    exit: ExitStatus,
    /// Why standard output cannot be written.
    failure: Option<Error>,
    /// Raised to end every search, once its answer would go nowhere.
    interrupt: Arc<AtomicBool>,
}

impl Printer {
    pub fn new(gallery: Gallery, interrupt: Arc<AtomicBool>) -> Self {
        let state = PrinterState {
            turn: 0,
            held: BTreeMap::new(),
            held_size: 0,
            out: BufWriter::new(io::stdout()),
            flushed: Instant::now(),
            prints: 0,
            is_mid_line: false,
            gallery,
            exit: ExitStatus::Success,
            failure: None,
            interrupt,
        };
        Self { state: Mutex::new(state), next_turn: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, PrinterState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes an event of the file with this turn. Fails once nothing more can be put out.
    pub fn send(&self, turn: usize, event: PrinterEvent) -> Result<()> {
        let must_wait = |state: &mut PrinterState| state.turn != turn && state.held_size > MOST_HELD;
        let mut state = self.next_turn.wait_while(self.lock(), must_wait).unwrap_or_else(PoisonError::into_inner);
        if state.turn != turn {
            state.held_size += event.size();
            state.held.entry(turn).or_default().push(event);
        } else {
            state.deliver(event);
            if state.turn != turn {
                state.catch_up();
                self.next_turn.notify_all();
            }
        }
        state.check_demand()
    }

    /// Sends text that may hold the user's own.
    pub fn print(&self, turn: usize, text: String) -> Result<()> {
        self.send(turn, PrinterEvent::Print(terminal::printable(text)))
    }

    pub fn flush(&self) {
        self.lock().flush();
    }

    pub fn gallery_room(&self) -> Vacancies {
        self.lock().gallery.room()
    }

    /// What a long search calls now and then: it brings out the answers so far, and shows progress.
    pub fn observer(self: Arc<Self>) -> impl Fn(Progress) + Send + Sync {
        let show = terminal::progress_line();
        move |progress| {
            supervisor::remember(progress);
            let mut state = self.lock();
            if state.flushed.elapsed() >= LONGEST_WAIT {
                state.flush();
            }
            // The line of progress would wipe out an unfinished line.
            if state.check_demand().is_ok() && !(state.is_mid_line && io::stdout().is_terminal()) {
                show(progress);
            }
        }
    }

    /// Brings out what is buffered, and then a last line, as the process is about to be ended.
    pub fn cut_off(&self, last_line: Option<String>) {
        let mut state = self.lock();
        if state.is_mid_line {
            state.deliver(PrinterEvent::Print("\n".to_owned()));
        }
        state.deliver(PrinterEvent::Print(last_line.unwrap_or_default()));
        state.flush();
        // Nothing may follow the last line.
        std::mem::forget(state);
    }

    /// Ends the output, given how many files were never started, and hands over the figures.
    pub fn finish(&self, unstarted: usize) -> (ExitStatus, Gallery) {
        let mut state = self.lock();
        state.flush();
        terminal::clear_progress();
        let last = match &state.failure {
            Some(failure) => terminal::report(failure),
            None if unstarted > 0 => {
                terminal::say(&format!("{} not started", counted(unstarted, "file")));
                ExitStatus::Stopped
            }
            None => ExitStatus::Success,
        };
        (state.exit.max(last), std::mem::take(&mut state.gallery))
    }
}

impl PrinterState {
    fn catch_up(&mut self) {
        while let Some(events) = self.held.remove(&self.turn) {
            for event in events {
                self.held_size -= event.size();
                self.deliver(event);
            }
        }
    }

    fn deliver(&mut self, event: PrinterEvent) {
        match event {
            PrinterEvent::End(ended) => {
                // Once standard output is gone, the files that are stopped on that account have not failed.
                if self.failure.is_none() {
                    self.exit = self.exit.max(ended);
                }
                self.turn += 1;
            }
            PrinterEvent::Exhibit(exhibit) => self.gallery.add(exhibit),
            PrinterEvent::Omit(reason) => self.gallery.omit(reason),
            _ if self.failure.is_some() => {}
            PrinterEvent::Print(text) => {
                terminal::clear_progress();
                self.is_mid_line = text.bytes().last().map_or(self.is_mid_line, |last| last != b'\n');
                let written = self.out.write_all(text.as_bytes());
                self.note_failure(written);
                self.prints += 1;
                // Half a line is part of a listing, which may be long.
                if self.prints > MOST_UNBUFFERED || self.is_mid_line {
                    supervisor::wake();
                }
                if supervisor::is_asleep() || self.flushed.elapsed() >= LONGEST_WAIT {
                    self.flush();
                }
            }
            PrinterEvent::Note(text) => {
                self.flush();
                terminal::clear_progress();
                let _ = io::stderr().write_all(text.as_bytes());
            }
            PrinterEvent::Report(error) => {
                self.flush();
                terminal::report(&error);
            }
        }
    }

    fn flush(&mut self) {
        let flushed = self.out.flush();
        self.note_failure(flushed);
        self.flushed = Instant::now();
    }

    /// Keeps the first failure to write.
    fn note_failure(&mut self, written: io::Result<()>) {
        self.failure = self.failure.take().or(written.err().map(Error::from));
    }

    /// Fails, and stops the searches, if standard output is gone and no picture waits for more.
    fn check_demand(&self) -> Result<()> {
        let Vacancies { takes_panel, takes_view } = self.gallery.room();
        let Some(failure) = self.failure.as_ref().filter(|_| !takes_panel && !takes_view) else {
            return Ok(());
        };
        self.interrupt.store(true, Relaxed);
        Err(failure.clone())
    }
}
