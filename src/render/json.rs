//! Answers and errors as lines of JSON. `docs/output.md` describes the fields.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use super::figure::{Badge, Figure, first_count, travels};
use super::glyph::exits;
use crate::error::{Diagnostic, Error, Result, Stop};
use crate::geometry::{Heading, Headings, Place};
use crate::graph::{Config, Problem, Registers};
use crate::rules::{Mark, Question, TileId, Value};
use crate::solve::{Answer, Status, drawn_board};

/// Most readers of JSON hold a number in a double, and would round a larger one.
const LARGEST_NUMBER: u64 = (1 << 53) - 1;

fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn number(value: i64) -> Json {
    if value.unsigned_abs() <= LARGEST_NUMBER { value.into() } else { value.to_string().into() }
}

fn value(problem: &Problem, value: &Value) -> Json {
    match (value, value.to_int()) {
        (Value::Bool(holds), _) => (*holds).into(),
        (_, Some(small)) => number(small),
        _ => problem.puzzle.spell(value).into(),
    }
}

#[derive(Serialize)]
struct Subject<'a> {
    file: &'a str,
    case: usize,
    goal: &'a str,
}

impl<'a> Subject<'a> {
    fn of(answer: &'a Answer) -> Self {
        Self { file: &answer.problem.board.file, case: answer.case(), goal: answer.goal() }
    }
}

/// The object for one goal on one board.
#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(skip)]
    source: &'a Answer<'a>,
    #[serde(flatten)]
    subject: Option<Subject<'a>>,
    status: &'static str,
    answer: Json,
    text: Option<&'a str>,
    witness: Option<Witness<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<Witness<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unproven: Option<Unproven<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
}

#[derive(Serialize)]
struct Unproven<'a> {
    reason: &'static str,
    best: Option<Json>,
    bound: Option<Json>,
    witness: Option<Witness<'a>>,
}

/// How an answer was come by.
#[derive(Clone, Serialize)]
pub struct Stats {
    pub seconds: f64,
    pub methods: Vec<&'static str>,
}

impl<'a> Record<'a> {
    /// All but the witnesses, which take tracing.
    pub fn new(answer: &'a Answer<'a>, stats: Option<Stats>) -> Self {
        let is_stopped = answer.status == Status::Stopped;
        let is_listing = matches!(answer.problem.goal.question, Question::FindAll) && answer.status == Status::Solved;
        let unproven = || Unproven {
            // Of the three, only an allocation that was refused leaves no trace on the watch.
            reason: reason(if let Err(Error::Stopped(stop)) = answer.problem.watch.check() {
                stop
            } else {
                Stop::Memory
            }),
            best: answer.progress().best.map(number),
            bound: answer.progress().bound.map(number),
            witness: None,
        };
        Self {
            source: answer,
            subject: Some(Subject::of(answer)),
            status: match answer.status {
                Status::Solved | Status::Listed => "solved",
                Status::NoSolution => "no-solution",
                Status::Stopped => "stopped",
            },
            answer: answer.outcome.answer.as_ref().map_or(Json::Null, |answered| value(answer.problem, answered)),
            text: (!is_stopped && !is_listing).then(|| answer.text()),
            witness: None,
            unique: answer.is_unique(),
            rival: None,
            unproven: is_stopped.then(unproven),
            stats,
        }
    }

    pub fn add_witnesses(&mut self) -> Result<()> {
        let answer = self.source;
        let witness = |config: &Option<Config>| config.as_ref().map(|config| Witness::new(answer, config)).transpose();
        match &mut self.unproven {
            Some(unproven) => unproven.witness = witness(&answer.outcome.winner)?,
            None => self.witness = witness(&answer.outcome.winner)?,
        }
        if self.unique.is_some() {
            self.rival = witness(&answer.outcome.rival)?;
        }
        Ok(())
    }

    pub fn line(&self) -> String {
        to_text(self) + "\n"
    }
}

fn reason(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "time-limit",
        Stop::Memory => "memory-limit",
        Stop::Interrupt => "interrupt",
    }
}

/// Writes the objects of one input. That of a `find all` is written as its solutions come.
#[derive(Default)]
pub struct Stream {
    is_listing: bool,
}

impl Stream {
    /// One more solution of a `find all`.
    pub fn list(&mut self, answer: &Answer) -> Result<String> {
        let witness = answer.outcome.winner.as_ref().map(|config| Witness::new(answer, config)).transpose()?;
        let lead = match std::mem::replace(&mut self.is_listing, true) {
            true => ",".to_owned(),
            false => format!(r#"{},"solutions":["#, to_text(&Subject::of(answer)).trim_end_matches('}')),
        };
        Ok(lead + &to_text(&witness))
    }

    pub fn record(&mut self, mut record: Record) -> String {
        match record.subject.take_if(|_| std::mem::take(&mut self.is_listing)) {
            // The listing has opened the object already.
            Some(_) => record.line().replacen('{', "],", 1),
            None => record.line(),
        }
    }

    /// A line for each thing that is wrong.
    pub fn error(&mut self, file: Option<&str>, error: &Error) -> String {
        #[derive(Serialize)]
        struct Complaint<'a> {
            status: &'static str,
            #[serde(skip_serializing_if = "Option::is_none")]
            file: Option<&'a str>,
            line: Option<usize>,
            column: Option<usize>,
            message: &'a str,
            hint: Option<&'a str>,
        }
        let plain = [Diagnostic::error(error.to_string())];
        let line = |one: &Diagnostic| {
            let place = one.location();
            let complaint = Complaint {
                status: if matches!(error, Error::Stopped(_)) { "stopped" } else { "error" },
                file: place.map(|(file, ..)| file).or(file),
                line: place.map(|(_, line, _)| line),
                column: place.map(|(.., column)| column),
                message: one.message(),
                hint: one.advice(),
            };
            to_text(&complaint) + "\n"
        };
        let lines: String = if let Error::Invalid(all) = error { &all[..] } else { &plain }.iter().map(line).collect();
        if std::mem::take(&mut self.is_listing) { format!("],\"status\":\"error\"}}\n{lines}") } else { lines }
    }
}

/// A solution, and what happens on it.
#[derive(Serialize)]
struct Witness<'a> {
    board: Vec<String>,
    pieces: Vec<Chosen<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Start>,
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<Vec<RouteState<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lit: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    visited: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counted: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Chosen<'a> {
    row: usize,
    col: usize,
    #[serde(flatten)]
    piece: Described<'a>,
}

#[derive(Serialize)]
struct Start {
    row: Option<usize>,
    col: Option<usize>,
    heading: Option<&'static str>,
}

#[derive(Serialize)]
struct RouteState<'a> {
    row: usize,
    col: usize,
    heading: &'static str,
    cost: Json,
    #[serde(skip_serializing_if = "Held::is_empty")]
    registers: Held<'a>,
}

impl<'a> Witness<'a> {
    fn new(answer: &'a Answer<'a>, config: &Config) -> Result<Self> {
        let problem = answer.problem;
        let figure = Figure::of_solution(answer, Some(config), 0)?;
        let (scene, shape) = (&figure.scene, problem.shape);
        let rows = |holds: &dyn Fn(Place) -> bool| {
            let digit = |index| if holds(Place::from_index(index)) { '1' } else { '0' };
            (1..=shape.rows).map(|row| shape.row(row).map(digit).collect()).collect()
        };
        let marked = |mark| scene.marked(mark).map(|cells| rows(&|cell| cells.contains(cell)));
        let is_decided = |cell: &Place| {
            figure.glyph(*cell).is_chosen || scene.tiles[cell.index()] != problem.board.symbols()[cell.index()]
        };
        let chosen = |cell: Place| {
            let (row, col) = shape.coordinates(cell);
            Chosen { row, col, piece: Described::new(problem, scene.tiles[cell.index()]) }
        };
        let state = |step: &super::trail::Step| {
            let (row, col) = shape.coordinates(step.to.place);
            let (heading, registers) = (step.to.heading.name(), Held(problem, step.to.registers));
            RouteState { row, col, heading, cost: number(step.cost), registers }
        };
        let route = || super::trail::Trail::route(scene, scene.best_route()?, usize::MAX);
        let (row, col) = config.start.place.map(|place| shape.coordinates(place)).unzip();
        let is_traced = answer.status != Status::Stopped;
        let counts = problem.goal.question.objective().and_then(first_count).is_some();
        Ok(Self {
            board: drawn_board(problem, |cell| figure.text(cell)).split('\n').map(str::to_owned).collect(),
            pieces: shape.cells().filter(is_decided).map(chosen).collect(),
            start: problem.rules.chooses_start().then(|| Start {
                row,
                col,
                heading: config.start.heading.map(Heading::name),
            }),
            route: figure.is_route.then(route).transpose()?.map(|trail| trail.steps.iter().map(state).collect()),
            lit: figure.light.as_ref().map(|_| marked(Mark::Lit)).transpose()?,
            visited: (is_traced && travels(problem.goal) && !figure.is_route)
                .then(|| marked(Mark::Visited))
                .transpose()?,
            counted: (is_traced && counts).then(|| rows(&|cell| figure.has(Badge::Counted, cell))),
        })
    }
}

/// What a piece is called and what it does.
#[derive(Serialize)]
struct Described<'a> {
    names: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    emits: Vec<&'static str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    sends: BTreeMap<&'static str, Vec<&'static str>>,
}

impl<'a> Described<'a> {
    fn new(problem: &'a Problem, tile: TileId) -> Self {
        let piece = problem.rules.piece(tile);
        let names = |headings: Headings| headings.iter().map(Heading::name).collect();
        let sends = piece.table().into_iter().flat_map(|table| {
            let listed = Headings::EIGHT.iter().filter(|&heading| !table.rows(heading).is_empty());
            listed.map(|heading| (heading.name(), names(exits(table, heading))))
        });
        Self {
            names: piece.names.iter().map(|name| problem.puzzle.piece_names[name.0].as_str()).collect(),
            emits: names(piece.emits),
            sends: sends.collect(),
        }
    }
}

/// The contents of the registers, by name.
pub(super) struct Held<'a>(pub &'a Problem<'a>, pub Registers);

impl Held<'_> {
    fn is_empty(&self) -> bool {
        self.0.registers.is_empty()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = (&str, Json)> {
        let Self(problem, held) = *self;
        problem.rules.registers.iter().zip(&problem.registers).map(move |(register, slot)| {
            let members = || (slot.low..=slot.high).filter(|&one| slot.contains(held, &Value::Int(one))).map(number);
            (register.name.as_str(), if slot.is_set { members().collect() } else { number(slot.get(held)) })
        })
    }
}

impl Serialize for Held<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.values())
    }
}
