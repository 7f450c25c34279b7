//! Answers and errors as lines of JSON. `docs/output.md` describes the fields.

mod moves;
mod values;
mod witness;

use serde::Serialize;
use serde_json::Value as Json;

use witness::{RegisterValues, Witness};

use crate::answers::solve::{Answer, Status};
use crate::base::error::{Diagnostic, Error, Result, Stop};
use crate::language::rules::{Question, Value};
use crate::meaning::{Config, Problem};

/// Most readers of JSON hold a number in a double, and would round a larger one.
const LARGEST_NUMBER: u64 = (1 << 53) - 1;

fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn number(value: i64) -> Json {
    if value.unsigned_abs() <= LARGEST_NUMBER { value.into() } else { value.to_string().into() }
}

fn value(problem: &Problem, value: &Value) -> Json {
    let spelled = || problem.puzzle.spell(value).into();
    match value {
        Value::Bool(holds) => (*holds).into(),
        Value::List(items) => items.iter().map(|item| self::value(problem, item)).collect(),
        Value::Int(_) | Value::Big(_) | Value::Infinite | Value::Heading(_) | Value::Symbol(_) | Value::Nothing => {
            value.to_int().map_or_else(spelled, number)
        }
    }
}

#[derive(Serialize)]
struct RecordHeader<'a> {
    file: &'a str,
    case: usize,
    goal: &'a str,
}

impl<'a> RecordHeader<'a> {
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
    subject: Option<RecordHeader<'a>>,
    status: &'static str,
    answer: Json,
    text: Option<&'a str>,
    witness: Option<Witness<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<Witness<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unproven: Option<UnprovenRecord<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
}

#[derive(Serialize)]
struct UnprovenRecord<'a> {
    reason: &'static str,
    best: Option<Json>,
    bound: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<u64>,
    witness: Option<Witness<'a>>,
}

/// How an answer was come by.
#[derive(Clone, Serialize)]
pub struct Stats {
    pub seconds: f64,
    pub methods: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<u64>,
}

impl<'a> Record<'a> {
    /// All but the witnesses, which take tracing.
    pub fn new(answer: &'a Answer<'a>, stats: Option<Stats>) -> Self {
        let is_stopped = answer.status == Status::Stopped;
        let is_listing = matches!(answer.problem.goal.question, Question::FindAll) && answer.status == Status::Solved;
        let unproven = || UnprovenRecord {
            // Of the three, only an allocation that was refused leaves no trace on the watch.
            reason: reason(if let Err(Error::Stopped(stop)) = answer.problem.watch.check() {
                stop
            } else {
                Stop::Memory
            }),
            best: answer.progress().best.map(number),
            bound: answer.progress().bound.map(number),
            states: answer.states(),
            witness: None,
        };
        Self {
            source: answer,
            subject: Some(RecordHeader::of(answer)),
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
            false => format!(r#"{},"solutions":["#, to_text(&RecordHeader::of(answer)).trim_end_matches('}')),
        };
        Ok(lead + &to_text(&witness))
    }

    pub fn record(&mut self, mut record: Record) -> String {
        if !std::mem::take(&mut self.is_listing) {
            return record.line();
        }
        // The listing has opened the object and named its subject, and its array is still to be closed.
        record.subject = None;
        record.line().replacen('{', "],", 1)
    }

    /// A line for each thing that is wrong.
    pub fn error(&mut self, file: Option<&str>, error: &Error) -> String {
        #[derive(Serialize)]
        struct ErrorRecord<'a> {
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
            let complaint = ErrorRecord {
                status: if matches!(error, Error::Stopped(_)) { "stopped" } else { "error" },
                file: place.map(|(file, ..)| file).or(file),
                line: place.map(|(_, line, _)| line),
                column: place.map(|(.., column)| column),
                message: one.message(),
                hint: one.advice(),
            };
            to_text(&complaint) + "\n"
        };
        let diagnostics = if let Error::Invalid(all) = error { &all[..] } else { &plain };
        let lines: String = diagnostics.iter().map(line).collect();
        if std::mem::take(&mut self.is_listing) { format!("],\"status\":\"error\"}}\n{lines}") } else { lines }
    }
}
