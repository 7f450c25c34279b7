//! The one place that chooses a method.
//!
//! A goal is put in normal form, and the methods are asked in order, fastest first. The first that accepts
//! does the work, with one exception. Nobody can tell how long an exponential search will take, so where
//! enumeration is feasible, such a search gets only about as long as that is estimated to need.

use std::cell::LazyCell;
use std::sync::{Mutex, PoisonError};

use crate::base::bits::{Numbers, Plane};
use crate::base::error::{Diagnostic, Error, Result, Stop};
use crate::base::geometry::Place;
use crate::engines::normalise::with_normal_form;
use crate::engines::replay::replayed;
use crate::engines::{
    self, Attempt, Decline, Halt, Job, Search, SearchEffort, Tracer, estimate, lists, planes, select,
};
use crate::language::features::{Feature, Features, Uses};
use crate::language::rules::{Expr, Measure, Places, Question, Value};
use crate::meaning::reference::{self, Reference};
use crate::meaning::{At, Config, EarlyText, Instruments, Outcome, Problem, Reading, Request, Scene};

/// Enumeration, with the reference tracer.
pub const REFERENCE: &str = "reference";
/// Enumeration, with whichever tracers accept.
pub const ENUMERATE: &str = "enumerate";

/// A step that a search counts takes about as long as this many of an estimate.
const ESTIMATED_STEPS_PER_TICK: f64 = 8.0;
/// A search always gets this many steps, which is too few to be noticed.
const MIN_TICKS: f64 = 1e5;
/// An enumeration that would take longer is no use to fall back on.
const MAX_ENUMERATION: f64 = 10.0 * estimate::STEPS_PER_MINUTE;
/// On a board of this many cells, scoring a configuration is nothing beside preparing a search.
const LARGE_BOARD: usize = 1 << 16;

fn tracers() -> impl Iterator<Item = &'static Tracer> + Clone {
    use engines::{actions, automata, flood, route};
    [route::REMAINDER_TRACERS, flood::TRACERS, route::TRACERS, automata::TRACERS, actions::TRACERS]
        .into_iter()
        .flatten()
}

fn searches() -> impl Iterator<Item = &'static Search> + Clone {
    use engines::{constraint, greedy, priced, route, sweep};
    [priced::SEARCHES, route::SEARCHES, sweep::SEARCHES, route::LAST_SEARCHES, greedy::SEARCHES, constraint::SEARCHES]
        .into_iter()
        .flatten()
}

fn named_searches() -> impl Iterator<Item = &'static Search> {
    searches().chain(engines::constraint::VARIANTS)
}

/// The name of every method that can be asked for.
pub fn methods() -> impl Iterator<Item = &'static str> {
    let engines = named_searches().map(|search| search.name).chain(tracers().map(|tracer| tracer.name));
    [REFERENCE, ENUMERATE].into_iter().chain(engines).chain([planes::NAME])
}

/// Chooses the methods for one goal on one board, and remembers which did the work.
#[derive(Default)]
pub struct Plan {
    /// Tried first. Asking for a tracer rules out the searches, and the other tracers.
    forced: Option<&'static str>,
    used: Mutex<Vec<&'static str>>,
}

/// A method that was asked, and what it said.
pub struct Reply {
    pub name: &'static str,
    pub summary: &'static str,
    pub effort: SearchEffort,
    /// `None` if it accepted.
    pub decline: Option<Decline>,
}

impl Plan {
    pub fn new(forced: Option<&str>) -> Result<Self> {
        let known = |name: &str| {
            methods().find(|method| *method == name).ok_or_else(|| {
                let error = Diagnostic::error(format!("there is no method called `{name}`"));
                error
                    .hint(format!("the methods are: {}", methods().collect::<Vec<_>>().join(", ")))
                    .suggest(name, methods())
            })
        };
        Ok(Self { forced: forced.map(known).transpose()?, used: Mutex::default() })
    }

    /// Leaves all the tracing to the reference evaluator, by forcing a name that no tracer has.
    pub(super) fn for_replay() -> Self {
        Self { forced: Some("replay"), ..Self::default() }
    }

    /// The methods that have done some of the work, in the order in which they first finished.
    pub fn used(&self) -> Vec<&'static str> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn note(&self, name: &'static str) {
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        if !used.contains(&name) {
            used.push(name);
        }
    }

    fn is_forced(&self, name: &str) -> bool {
        self.forced == Some(name)
    }

    fn forces_search(&self) -> bool {
        named_searches().any(|search| self.is_forced(search.name))
    }

    fn tracers(&self) -> impl Iterator<Item = &'static Tracer> {
        let is_open = self.forced.is_none() || self.is_forced(ENUMERATE) || self.forces_search();
        tracers().filter(move |tracer| is_open || self.is_forced(tracer.name))
    }

    fn searches(&self, problem: &Problem) -> impl Iterator<Item = &'static Search> {
        let is_open = problem.has_choices() && (self.forced.is_none() || self.forces_search());
        let forced = named_searches().filter(move |search| is_open && self.is_forced(search.name));
        forced.chain(searches().filter(move |search| is_open && !self.is_forced(search.name)))
    }

    /// Answers a goal. Every solution that comes back has been replayed.
    pub fn solve(&self, problem: &Problem, request: &Request) -> Result<Outcome> {
        let search = |request: &Request| self.in_normal_form(problem, request, |problem| self.search(problem, request));
        if problem.has_choices() && !self.is_forced(REFERENCE) {
            replayed(problem, request, search)
        } else {
            search(request)
        }
    }

    /// Calls `work` with the problem as the methods will see it.
    pub fn in_normal_form<T>(
        &self,
        problem: &Problem,
        request: &Request,
        work: impl FnOnce(&Problem) -> Result<T>,
    ) -> Result<T> {
        if self.is_forced(REFERENCE) { work(problem) } else { with_normal_form(problem, request, work) }
    }

    fn search(&self, problem: &Problem, request: &Request) -> Result<Outcome> {
        let uses = LazyCell::new(|| Uses::of_goal(problem.puzzle, problem.goal));
        for search in self.searches(problem) {
            let request = Request { forced: self.is_forced(search.name), ..*request };
            let job = prepare(search, &uses, problem, &request);
            if job.is_err() || search.effort != SearchEffort::Exponential || request.forced {
                match self.run(search.name, job)? {
                    Some(outcome) => return Ok(outcome),
                    None => continue,
                }
            }
            if let Some(outcome) = as_read_if_it_will_do(problem, &request)? {
                self.note(ENUMERATE);
                return Ok(outcome);
            }
            let run = || self.run(search.name, job);
            let (result, is_overdue) = match allowance(problem) {
                Some(ticks) => problem.watch.attempt(ticks, run),
                None => (run(), false),
            };
            match result {
                Err(Error::Stopped(Stop::Time)) if is_overdue => break,
                Ok(None) => {}
                Ok(Some(outcome)) => return Ok(outcome),
                Err(error) => return Err(error),
            }
        }
        if problem.has_choices() {
            self.note(ENUMERATE);
        }
        if self.is_forced(REFERENCE) {
            reference::search(problem, request)
        } else {
            engines::enumerate::search(problem, request)
        }
    }

    fn prepare_tracer<'a>(&self, tracer: &Tracer, scene: &'a Scene<'a>, measure: Measure) -> Attempt<Job<'a, Reading>> {
        if !tracer.understands.contains(Feature::Measure(measure)) {
            return Err(Halt::Unrelated);
        }
        admit(Uses::of_physics(scene.problem.puzzle, scene.problem.rules), tracer.understands)?;
        (tracer.prepare)(scene, measure, self.is_forced(tracer.name))
    }

    fn by_planes<T>(&self, scene: &Scene, work: impl FnOnce() -> Attempt<T>) -> Result<Option<T>> {
        let is_worthwhile = scene.problem.shape.cell_count() >= planes::FEWEST_CELLS && !self.is_forced(REFERENCE);
        match is_worthwhile || self.is_forced(planes::NAME) {
            true => self.run(planes::NAME, Ok(Box::new(work))),
            false => Ok(None),
        }
    }

    /// The job's result, unless the method declines before or during it.
    fn run<T>(&self, name: &'static str, job: Attempt<Job<T>>) -> Result<Option<T>> {
        match job.and_then(|job| job()) {
            Err(Halt::Declined(_) | Halt::Unrelated) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
            Ok(result) => {
                self.note(name);
                Ok(Some(result))
            }
        }
    }

    /// What each search says to a problem, up to the first that accepts. Nothing is solved.
    pub fn review_searches(&self, problem: &Problem, request: &Request) -> Result<Vec<Reply>> {
        let uses = Uses::of_goal(problem.puzzle, problem.goal);
        let asked = self.searches(problem).map(|search| {
            let request = Request { forced: self.is_forced(search.name), ..*request };
            (search.name, search.summary, search.effort, prepare(search, &uses, problem, &request).map(drop))
        });
        review(asked.chain([(ENUMERATE, "try every configuration", SearchEffort::Exponential, Ok(()))]))
    }

    /// What each tracer says to a measure, up to the first that accepts. Nothing is traced.
    pub fn review_tracers(&self, scene: &Scene, measure: Measure) -> Result<Vec<Reply>> {
        let effort = SearchEffort::Polynomial;
        let asked = self
            .tracers()
            .map(|tracer| (tracer.name, tracer.summary, effort, self.prepare_tracer(tracer, scene, measure).map(drop)));
        review(asked.chain([(REFERENCE, "follow the rules one state at a time", effort, Ok(()))]))
    }
}

/// The gate: no method sees a feature that it has not declared.
pub(super) fn admit(uses: &Uses, understood: Features) -> Result<(), Decline> {
    match uses.first_beyond(understood) {
        Some((feature, span)) => Err(Decline { reason: "it does not understand", feature: Some(feature), span }),
        None => Ok(()),
    }
}

fn prepare<'a>(
    search: &Search,
    uses: &Uses,
    problem: &'a Problem<'a>,
    request: &'a Request<'a>,
) -> Attempt<Job<'a, Outcome>> {
    admit(uses, search.understands)?;
    let job = (search.prepare)(problem, request)?;
    if request.rival && !search.finds_rivals {
        return Err(Decline::because("it cannot tell whether a solution is the only one").into());
    }
    if problem.restriction.is_some() && !search.takes_restrictions {
        return Err(Decline::because("it cannot hold cells to given pieces").into());
    }
    Ok(job)
}

/// How many steps an exponential search may take before enumeration takes over, if it ever does.
pub fn allowance(problem: &Problem) -> Option<u64> {
    // Solutions that have been listed cannot be taken back, and the states of things cannot be estimated.
    let is_listing = matches!(problem.goal.question, Question::FindAll);
    let steps = estimate::enumeration(problem).to_f64();
    (!is_listing && problem.rules.actions.is_none() && steps <= MAX_ENUMERATION)
        .then(|| (steps / ESTIMATED_STEPS_PER_TICK).max(MIN_TICKS) as u64)
}

/// For `find` on a large board: the board as read, if that is a solution. Enumeration would end there at once.
fn as_read_if_it_will_do(problem: &Problem, request: &Request) -> Result<Option<Outcome>> {
    let is_apt = matches!(problem.goal.question, Question::Find) && !request.rival && problem.restriction.is_none();
    let config = Config::default();
    if !is_apt || problem.shape.cell_count() < LARGE_BOARD || !problem.offers(&config) {
        return Ok(None);
    }
    let score = problem.scene(&config).score()?;
    Ok(score.map(|score| Outcome { answer: Some(score), winner: request.witness.then_some(config), rival: None }))
}

fn review(asked: impl Iterator<Item = (&'static str, &'static str, SearchEffort, Attempt<()>)>) -> Result<Vec<Reply>> {
    let mut replies = Vec::new();
    for (name, summary, effort, reply) in asked {
        let decline = match reply {
            Ok(()) => None,
            Err(Halt::Declined(decline)) => Some(decline),
            Err(Halt::Unrelated) => continue,
            Err(Halt::Failed(error)) => return Err(error),
        };
        replies.push(Reply { name, summary, effort, decline });
        // A try may well get stuck, so what would follow it matters too.
        if decline.is_none() && effort != SearchEffort::BoundedTry {
            break;
        }
    }
    Ok(replies)
}

impl Instruments for Plan {
    fn measure(&self, scene: &Scene, measure: Measure) -> Result<Reading> {
        for tracer in self.tracers() {
            if let Some(reading) = self.run(tracer.name, self.prepare_tracer(tracer, scene, measure))? {
                return Ok(reading);
            }
        }
        self.note(REFERENCE);
        Reference.measure(scene, measure)
    }

    fn select(&self, scene: &Scene, condition: &Expr) -> Result<Plane> {
        match self.is_forced(REFERENCE) {
            true => Reference.select(scene, condition),
            false => select::select(scene, condition),
        }
    }

    fn list(&self, scene: &Scene, condition: &Expr) -> Result<Vec<Place>> {
        match self.is_forced(REFERENCE) {
            true => Reference.list(scene, condition),
            false => select::list(scene, condition),
        }
    }

    fn far_cells(&self, scene: &Scene, item: &Places, from: &At) -> Result<Vec<Place>> {
        match self.is_forced(REFERENCE) || scene.problem.shape.cell_count() < planes::FEWEST_CELLS {
            true => scene.scan_for(item, from),
            false => Ok(super::route::FarCells::new(scene, item).group(from)?.cells.to_vec()),
        }
    }

    fn evaluate(&self, scene: &Scene, expr: &Expr, at: At) -> Option<Result<Value>> {
        let counted = match expr {
            _ if self.is_forced(REFERENCE) || self.is_forced(planes::NAME) => None,
            Expr::Aggregate(aggregate) => select::count(scene, aggregate),
            _ => None,
        };
        counted.or_else(|| self.by_planes(scene, || planes::evaluate(scene, expr, at)).transpose()).or_else(|| {
            match expr {
                Expr::Aggregate(aggregate) if !self.is_forced(REFERENCE) && lists::applies(scene, aggregate, at) => {
                    Some(lists::fold(scene, aggregate, at))
                }
                _ => None,
            }
        })
    }

    fn print_cells(&self, scene: &Scene, expr: &Expr, gap: &str, early: EarlyText) -> Result<Option<String>> {
        self.by_planes(scene, || planes::print_cells(scene, expr, gap, early))
    }

    fn number_cells(&self, scene: &Scene, expr: &Expr) -> Result<Option<Numbers>> {
        self.by_planes(scene, || planes::number_cells(scene, expr))
    }
}
