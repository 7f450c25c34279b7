//! What is said about each answer of one grid file.

use std::io;
use std::path::Path;
use std::time::Instant;

use super::OutputArgs;
use super::gallery::{Exhibit, Vacancies};
use super::printer::{Printer, PrinterEvent};
use crate::answers::REFERENCE;
use crate::answers::render::json::{Record, Stats, Stream};
use crate::answers::render::{Figure, Window, page, svg};
use crate::answers::solve::{Answer, GoalKind, Options, Status};
use crate::answers::wording::visible;
use crate::base::error::{Error, Result};
use crate::cli::files::STANDARD_INPUT_NAME;
use crate::cli::terminal::screen;
use crate::cli::{ExitStatus, terminal};

pub struct Presenter<'a> {
    output: &'a OutputArgs,
    options: &'a Options,
    printer: &'a Printer,
    turn: usize,
    grid: Option<&'a Path>,
    is_one_of_many: bool,
    json: Stream,
    /// When the work on the next answer began.
    began: Instant,
    /// The goals for which the chosen method is known to have declined.
    declined: Vec<String>,
    has_told_of_stop: bool,
    /// The last line of a listing is ended only by what follows it.
    is_listing: bool,
    exit: ExitStatus,
}

/// The most bytes of an answer that go to the printer at once.
const LONGEST_PIECE: usize = 120 << 10;

impl<'a> Presenter<'a> {
    pub fn new(
        output: &'a OutputArgs,
        options: &'a Options,
        printer: &'a Printer,
        grids: &[Option<&'a Path>],
        turn: usize,
    ) -> Self {
        Self {
            output,
            options,
            printer,
            turn,
            grid: grids[turn],
            is_one_of_many: grids.len() > 1,
            json: Stream::default(),
            began: Instant::now(),
            declined: Vec::new(),
            has_told_of_stop: false,
            is_listing: false,
            exit: ExitStatus::Success,
        }
    }

    fn send(&self, event: PrinterEvent) -> Result<()> {
        self.printer.send(self.turn, event)
    }

    fn print(&self, text: String) -> Result<()> {
        self.printer.print(self.turn, text)
    }

    /// Says something of an answer on standard error.
    fn note(&self, answer: &Answer, text: &str) -> Result<()> {
        let file = self.is_one_of_many.then(|| format!("{}: ", answer.file()));
        let case = answer.is_one_of_cases().then(|| format!("case {}: ", answer.case()));
        let subject: String = file.into_iter().chain(case).collect();
        self.send(PrinterEvent::Note(format!("{}\n", visible(&format!("{subject}{}: {text}", answer.goal())))))
    }

    fn window(&self) -> Window {
        self.output.window.clone().unwrap_or(Window::WHOLE)
    }

    pub fn present(&mut self, answer: &Answer) -> Result<()> {
        let is_listed = answer.status() == Status::Listed;
        // These come first, as drawing takes time and methods of its own.
        let stats = || Stats {
            seconds: self.began.elapsed().as_secs_f64(),
            methods: answer.methods(),
            states: answer.states(),
        };
        let stats = (!is_listed && (self.output.stats || self.options.method.is_some())).then(stats);
        self.print_answer(answer, stats.clone().filter(|_| self.output.stats))?;
        let drawn = self.draw(answer);
        if let Some(stats) = stats {
            self.note_methods(answer, &stats)?;
        }
        match answer.status() {
            Status::Stopped => self.note_stop(answer)?,
            _ => self.note_uniqueness(answer)?,
        }
        if self.output.stats && !is_listed {
            self.began = Instant::now();
        }
        if matches!(drawn, Err(Error::Stopped(_))) {
            self.note(answer, "the answer is proven, but drawing it was stopped")?;
        }
        drawn
    }

    pub fn present_blank(&self, figure: &Figure) -> Result<()> {
        if self.output.show || self.output.svg.is_none() {
            self.send(PrinterEvent::Print(format!("{}\n", screen(&io::stdout()).draw(figure, self.window()))))?;
        }
        let panel = self.printer.gallery_room().takes_panel.then(|| svg::Panel::new(figure, self.window()));
        self.send(PrinterEvent::Exhibit(Exhibit { panel, view: None }))
    }

    fn print_answer(&mut self, answer: &Answer, stats: Option<Stats>) -> Result<()> {
        if self.output.json && answer.status() == Status::Listed {
            let solution = self.json.list(answer)?;
            self.print(solution)
        } else if self.output.json {
            let mut record = Record::new(answer, stats);
            // A proven answer is kept even if there is no time left for its witness.
            let witnessed = record.add_witnesses();
            let line = self.json.record(record);
            self.print(line).and(witnessed)
        } else if self.output.show && answer.goal_kind() == GoalKind::Listing {
            // The gaps that a listing holds back would fall after the pictures.
            let text = answer.text().trim_matches('\n');
            self.print(if text.is_empty() { String::new() } else { format!("{text}\n") })
        } else {
            self.is_listing = answer.status() == Status::Listed;
            // A large board is copied a piece at a time, which needs no fresh memory.
            let mut rest = answer.text();
            while rest.len() > LONGEST_PIECE {
                let (piece, later) = rest.split_at(rest.floor_char_boundary(LONGEST_PIECE));
                self.print(piece.to_owned())?;
                rest = later;
            }
            self.print(rest.to_owned())
        }
    }

    /// Draws an answer wherever that is asked for.
    fn draw(&self, answer: &Answer) -> Result<()> {
        let is_exhibited = self.output.svg.is_some() || self.output.html.is_some();
        let is_shown = self.output.show && answer.status() != Status::Stopped;
        if answer.closes_listing() || !(is_shown || is_exhibited) {
            return Ok(());
        }
        let Vacancies { takes_panel, takes_view } = self.printer.gallery_room();
        if !(is_shown || takes_panel || takes_view) {
            // The files are full, and only count the boards that they leave out.
            let boards = answer.witnesses().max(1);
            return (0..boards).try_for_each(|_| self.send(PrinterEvent::Exhibit(Exhibit { panel: None, view: None })));
        }
        let most_steps = if takes_view { page::MOST_STEPS } else { 0 };
        let mut figures = Figure::all_of(answer, most_steps)?;
        // The page names the file in its own menu.
        let view = |figure| takes_view.then(|| Ok(page::View::of_answer(answer, figure)?.json())).transpose();
        let views = figures.iter().map(view).collect::<Result<Vec<_>>>()?;
        for figure in figures.iter_mut().filter(|_| self.is_one_of_many) {
            figure.caption = format!("{}: {}", answer.file(), figure.caption);
        }
        // Two solutions are drawn on standard error, with or without `--show`.
        if let ([figure], true) = (&figures[..], is_shown) {
            self.send(PrinterEvent::Print(format!("\n{}\n", screen(&io::stdout()).draw(figure, self.window()))))?;
        }
        figures.iter().zip(views).filter(|_| is_exhibited).try_for_each(|(figure, view)| {
            let panel = takes_panel.then(|| svg::Panel::new(figure, self.window()));
            self.send(PrinterEvent::Exhibit(Exhibit { panel, view }))
        })
    }

    fn draw_aside(&self, figure: &Figure) -> Result<()> {
        self.send(PrinterEvent::Note(format!("\n{}", screen(&io::stderr()).draw(figure, self.window()))))
    }

    fn note_methods(&mut self, answer: &Answer, Stats { seconds, methods, states }: &Stats) -> Result<()> {
        let workers = methods.iter().map(|method| format!("`{method}`")).collect::<Vec<_>>().join(" and ");
        if self.output.stats && !self.output.json {
            let states = states.map(|states| format!(", over {states} states")).unwrap_or_default();
            self.note(
                answer,
                &format!("{:.3} ms{}{workers}{states}", 1e3 * seconds, if methods.is_empty() { "" } else { " by " }),
            )?;
        }
        let Some(asked) = self.options.method.as_deref().filter(|&asked| asked != REFERENCE) else {
            return Ok(());
        };
        let is_news = answer.status() != Status::Stopped && self.declined.iter().all(|goal| goal != answer.goal());
        if is_news && !methods.is_empty() && !methods.contains(&asked) {
            self.declined.push(answer.goal().to_owned());
            self.note(answer, &format!("`{asked}` declined, and {workers} did the work; `puzzler explain` says why"))?;
        }
        Ok(())
    }

    fn note_stop(&mut self, answer: &Answer) -> Result<()> {
        self.has_told_of_stop = true;
        if self.output.json {
            return Ok(());
        }
        let progress = answer.progress();
        let figures = match (answer.goal_kind(), progress.best) {
            (GoalKind::Count, Some(count)) => format!("counted {count} so far"),
            (GoalKind::Listing, _) => "there may be more solutions".to_owned(),
            (_, None) if answer.witnesses() == 0 && progress.bound.is_none() => "nothing found so far".to_owned(),
            _ => terminal::describe(progress),
        };
        self.note(answer, &terminal::unproven(&figures, answer.states()))?;
        if answer.witnesses() > 0 { self.draw_aside(&Figure::of(answer, 0)?) } else { Ok(()) }
    }

    fn note_uniqueness(&mut self, answer: &Answer) -> Result<()> {
        if answer.is_unique() == Some(false) {
            self.exit = self.exit.max(ExitStatus::Failure);
        }
        if self.output.json {
            return Ok(());
        }
        let Some((verdict, differences)) = answer.uniqueness_report() else { return Ok(()) };
        self.note(answer, &verdict)?;
        self.send(PrinterEvent::Note(differences.iter().map(|line| format!("  {}\n", visible(line))).collect()))?;
        Figure::rivals(answer, 0)?.iter().try_for_each(|figure| self.draw_aside(figure))
    }

    /// Reports a bad case, so that the next can be solved. Anything worse ends the file.
    pub fn recover(&mut self, error: Error) -> Result<()> {
        if matches!(error, Error::Invalid(_)) { self.complain(error) } else { Err(error) }
    }

    fn complain(&mut self, error: Error) -> Result<()> {
        self.exit = self.exit.max(ExitStatus::from(&error));
        let file = self.grid.map_or(STANDARD_INPUT_NAME.into(), Path::to_string_lossy);
        let is_told = self.has_told_of_stop && matches!(error, Error::Stopped(_));
        if self.output.html.is_some() {
            self.send(PrinterEvent::Omit(error.to_string()))?;
        }
        if self.output.json {
            let lines = if is_told { String::new() } else { self.json.error(Some(&file), &error) };
            return self.print(lines);
        }
        if std::mem::take(&mut self.is_listing) {
            self.print("\n".to_owned())?;
        }
        if self.is_one_of_many && !is_told && !matches!(error, Error::Invalid(_)) {
            self.send(PrinterEvent::Note(format!("{}:\n", visible(&file))))?;
        }
        self.send(PrinterEvent::Report(error))
    }

    /// Gives up the turn. A failure to print is the printer's to report.
    pub fn end(mut self, solved: Result<()>) {
        let _ = solved.or_else(|error| self.complain(error));
        let _ = self.send(PrinterEvent::End(self.exit));
    }
}
