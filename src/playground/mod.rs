//! What the playground asks of the library. Each request is an object of JSON, and so is its reply.
//!
//! No state is kept between requests, so the page stops a search by ending the worker that runs it.
//! `playground/src/protocol.ts` is the other side of these types. Offsets count UTF-16 units, as a
//! browser does.

mod assist;
mod generate;
mod paint;
mod play;
mod problems;
mod solve;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::answers::Input;
use crate::answers::analysis::Analysis;
use crate::answers::render::page;
use crate::answers::solve::Spec;
use crate::base::error::{Error, Result};
use crate::base::watch::{Budget, Progress, Watch};

/// What messages call the two texts.
const SPEC: &str = "spec";
const GRID: &str = "grid";

/// Hears each event of a request, in JSON, before the reply.
pub type Listener = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Deserialize)]
struct PageRequest {
    #[serde(default)]
    bare: bool,
    /// The limit, in bytes.
    memory: Option<usize>,
    #[serde(flatten)]
    job: PageJob,
}

/// What the user has typed.
struct Sketch {
    spec: String,
    grid: String,
    bare: bool,
}

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "kebab-case")]
enum PageJob {
    Art,
    Check,
    Complete {
        at: usize,
    },
    Hover {
        at: usize,
    },
    Format,
    /// What a judge expects, with no pictures.
    Output,
    Solve(solve::Inquiry),
    Generate(generate::Order),
    Paint(paint::BrushStroke),
    Play(play::Turn),
}

/// Gives `{"value": ...}`, or else `{"problems": [...]}`. The two texts may be long, so they are not in the JSON.
pub fn respond(request: &str, spec: String, grid: String, listener: &Listener) -> String {
    let request = serde_json::from_str::<PageRequest>(request).map_err(|error| Error::Fault(error.to_string()));
    let draft = Sketch { spec, grid, bare: request.as_ref().is_ok_and(|request| request.bare) };
    match request.and_then(|request| request.carry_out(&draft, listener)) {
        Ok(value) => json!({ "value": value }).to_string(),
        Err(error) => json!({ "problems": problems::of_error(&draft, &error) }).to_string(),
    }
}

impl PageRequest {
    fn carry_out(&self, draft: &Sketch, listener: &Listener) -> Result<Json> {
        let budget = self.budget(listener);
        match &self.job {
            PageJob::Art => Ok(page::art()),
            PageJob::Check => Ok(json!(problems::of_all(draft, Analysis::named(SPEC, &draft.spec).diagnostics()))),
            PageJob::Complete { at } => Ok(assist::complete(&draft.spec, *at)),
            PageJob::Hover { at } => Ok(assist::hover(&draft.spec, *at)),
            PageJob::Format => Ok(assist::format(&draft.spec)),
            PageJob::Output => solve::output(draft, budget),
            PageJob::Solve(inquiry) => solve::solve(draft, inquiry, budget, listener),
            PageJob::Generate(order) => generate::generate(draft, order, budget),
            PageJob::Play(turn) => play::play(draft, turn, budget),
            PageJob::Paint(stroke) => paint::paint(draft, stroke, &Watch::new(budget)),
        }
    }

    fn budget(&self, listener: &Listener) -> Budget {
        let (listener, usual) = (Arc::clone(listener), Budget::default());
        let observer = move |Progress { best, bound }| {
            let [best, bound] = [best, bound].map(|figure| figure.map(|figure| figure.to_string()));
            listener(&json!({ "event": "progress", "best": best, "bound": bound }).to_string());
        };
        Budget { memory: self.memory.unwrap_or(usual.memory), observer: Some(Arc::new(observer)), ..usual }
    }
}

impl Sketch {
    fn spec(&self) -> Result<Spec> {
        Spec::parse(SPEC, &self.spec)
    }

    fn input(&self) -> Input<'_> {
        Input::new(GRID, self.grid.as_bytes()).sized(self.grid.len() as u64)
    }
}
