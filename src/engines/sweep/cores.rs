//! What each of many starts reaches, when their floods overlap.
//!
//! A small flood is simply run and taken back. One that grows large yields a *core*: a beam whose own
//! flood is large. Flooding backwards from that beam finds the starts that lead to it. Each of those
//! reaches all that the core does, so with the core's trails left in place, its flood has only to
//! cover what the core misses. The readings are exact whichever beam is taken.

use super::judge::{Gauges, INFINITE};
use super::starts::Starts;
use super::tally::{Term, add_all, cells_with, change, supposing, terms};
use super::trial::{LaidTerm, Trial};
use crate::base::bits::Plane;
use crate::engines::flood::beams::Flood;

use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings};
use crate::engines::flood::census::{Census, Findings};
use crate::engines::flood::course::{Course, Pose};
use crate::engines::flood::join;
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Atom, Measure, Mover, TileId, Value};
use crate::meaning::Scene;

/// How many of a large flood's beams are tried as a core.
const TRIES: usize = 8;
/// The most marks that a flood may make and still count as small.
const MAX_SMALL: usize = 1 << 20;
/// On a board of this many places, the backward flood is worth a thread.
const WORTH_A_THREAD: usize = 1 << 19;

/// What is known of every start that leads to some beams.
struct Shared {
    readings: Vec<i64>,
    /// What each cell adds, if the beams do not reach it. They come flat and laid out.
    terms: Vec<Term>,
    laid_terms: Vec<LaidTerm>,
    has_finished: bool,
    findings: Option<Findings>,
}

pub struct Survey<'a> {
    scene: &'a Scene<'a>,
    course: &'a Course<'a>,
    gauges: &'a Gauges<'a>,
    starts: &'a Starts,
    flood: Flood<'a>,
    backward: Option<Flood<'a>>,
    /// For the loops and the routes of a traveller that forks.
    census: Option<Census<'a>>,
    trial: Trial,
}

impl<'a> Survey<'a> {
    pub fn new(
        scene: &'a Scene<'a>,
        course: &'a Course<'a>,
        gauges: &'a Gauges<'a>,
        starts: &'a Starts,
    ) -> Result<Self> {
        let reads = |atom| course.table.forks && gauges.index_of(atom).is_some();
        let flood = Flood::new(course, reads(Atom::Measure(Measure::Finishes)))?;
        let census = (reads(Atom::Measure(Measure::Loops)) || reads(Atom::Measure(Measure::Routes)))
            .then(|| Census::new(course))
            .transpose()?;
        let trial = Trial::new(course.shape.rows, 16 + course.tiles.len() / 1024);
        Ok(Self { scene, course, gauges, starts, flood, backward: None, census, trial })
    }

    /// Fills in, for each pick in turn, the gauges that count cells, and `finishes`, `loops` and
    /// `routes` if the traveller forks.
    pub fn read_all(mut self, readings: &mut [i64]) -> Attempt<()> {
        let nothing = self.nothing()?;
        let mut rows: Vec<_> = readings.chunks_mut(self.gauges.list.len()).map(Some).collect();
        for pick in 0..rows.len() {
            self.course.watch.tick()?;
            if self.try_small(pick, &nothing, &mut rows)? {
                continue;
            }
            let mut served = 0;
            if let Some(core) = self.find_core()? {
                served = self.serve_from(core, &nothing, &mut rows)?;
            }
            if let Some(readings) = rows[pick].take() {
                self.flood.spread(self.beams_of(pick), &mut ())?;
                let all = self.share(&nothing, None)?;
                readings.copy_from_slice(&all.readings);
                self.read_forks(pick, &all, readings)?;
                self.flood.clear();
            }
            if served <= 2 {
                self.trial.limit = MAX_SMALL.min(2 * self.trial.limit);
            }
        }
        Ok(())
    }

    /// What holds with no trail on the board.
    fn nothing(&self) -> Attempt<Shared> {
        let terms_if = |visited| {
            let scene = supposing(self.scene.problem.as_read(), [(Measure::Visited, visited)]);
            terms(&scene, self.gauges.aggregates())
        };
        let before = terms_if(Plane::empty(self.course.shape))?;
        let after = terms_if(cells_with(self.scene, |piece| !piece.blocks()))?;
        let mut readings = vec![0; self.gauges.list.len()];
        add_all(&before, &mut readings);
        let terms = change(&before, &after);
        Ok(Shared { readings, laid_terms: self.lay(&terms), terms, has_finished: false, findings: None })
    }

    fn lay(&self, terms: &[Term]) -> Vec<LaidTerm> {
        terms.iter().map(|term| LaidTerm::new(term, &self.flood.lines)).collect()
    }

    /// What holds with the trails that are on the board now.
    fn share(&mut self, nothing: &Shared, core: Option<Pose>) -> Attempt<Shared> {
        let (covered, mut readings) = (self.flood.covered(false), nothing.readings.clone());
        let rest = |term: &Term| {
            let cells = term.cells.clone().difference(&covered);
            readings[term.gauge] += term.weight * (term.cells.count() - cells.count()) as i64;
            Term { cells, gauge: term.gauge, weight: term.weight }
        };
        let terms: Vec<_> = nothing.terms.iter().map(rest).collect();
        let findings = core.map(|core| self.take_census(&[core], false)).transpose()?.flatten();
        Ok(Shared { readings, laid_terms: self.lay(&terms), terms, has_finished: self.flood.has_finished, findings })
    }

    fn beams_of(&self, pick: usize) -> impl Iterator<Item = Pose> + use<'a> {
        let course = self.course;
        self.starts.of(pick).iter().filter_map(move |&start| Flood::beam_from(course, start))
    }

    /// Reads a pick, unless it has been read or its flood is large. True if it is read now.
    fn try_small(&mut self, pick: usize, shared: &Shared, rows: &mut [Option<&mut [i64]>]) -> Attempt<bool> {
        let Some(readings) = &mut rows[pick] else { return Ok(true) };
        self.flood.has_finished = shared.has_finished;
        if !self.flood.spread(self.beams_of(pick), &mut self.trial)? {
            self.trial.undo(&mut self.flood.lines, &[], &mut []);
            return Ok(false);
        }
        readings.copy_from_slice(&shared.readings);
        self.trial.undo(&mut self.flood.lines, &shared.laid_terms, readings);
        self.read_forks(pick, shared, readings)?;
        rows[pick] = None;
        Ok(true)
    }

    fn read_forks(&mut self, pick: usize, shared: &Shared, readings: &mut [i64]) -> Attempt<()> {
        if let Some(gauge) = self.gauges.index_of(Atom::Measure(Measure::Finishes)) {
            readings[gauge] = self.flood.has_finished.into();
        }
        // A start has the core's cycles, and so its infinitely many routes.
        let routes = self.gauges.index_of(Atom::Measure(Measure::Routes));
        let settles = |core: &Findings| core.loops && (routes.is_none() || core.routes == Value::Infinite);
        let findings = match shared.findings.clone().filter(settles) {
            None => self.take_census(self.starts.of(pick), routes.is_some())?,
            of_core => of_core,
        };
        let Some(findings) = findings else { return Ok(()) };
        if let Some(gauge) = self.gauges.index_of(Atom::Measure(Measure::Loops)) {
            readings[gauge] = findings.loops.into();
        }
        if let Some(gauge) = routes {
            let count = findings.routes.to_int().filter(|&count| count != INFINITE);
            let reading = count.or((findings.routes == Value::Infinite).then_some(INFINITE));
            readings[gauge] = reading.ok_or(Decline::because("a start has too many routes to count in a word"))?;
        }
        Ok(())
    }

    fn take_census(&mut self, starts: &[Pose], counts_routes: bool) -> Result<Option<Findings>> {
        let Some(census) = &mut self.census else { return Ok(None) };
        let findings = census.take(starts, counts_routes)?;
        census.forget(starts)?;
        Ok(Some(findings))
    }

    /// One of the beams of a flood that has paused, whose own flood is large too.
    fn find_core(&mut self) -> Result<Option<Pose>> {
        // A beam that is about to bump is no state, and the backward flood cannot tell what leads to it.
        let is_state = |beam: &Pose| !self.course.table.blockers.contains(self.course.tile(beam.place()));
        let (beams, mut core): (Vec<_>, _) =
            (self.flood.paused_beams().iter().copied().filter(is_state).collect(), None);
        for &beam in beams.iter().step_by(beams.len().div_ceil(TRIES).max(1)) {
            let is_small = self.flood.spread([beam], &mut self.trial)?;
            self.trial.undo(&mut self.flood.lines, &[], &mut []);
            if !is_small {
                core = Some(beam);
                break;
            }
        }
        self.flood.has_finished = false;
        Ok(core)
    }

    /// Reads the picks that lead to a core, and says how many they were.
    fn serve_from(&mut self, core: Pose, nothing: &Shared, rows: &mut [Option<&mut [i64]>]) -> Attempt<usize> {
        let (course, rules) = (self.course, self.scene.problem.rules);
        let sure_steps =
            |tile: TileId, heading: Heading| rules.exits(Mover::Traveller, tile, heading).unwrap_or(Headings::NONE);
        let kept = self.backward.take();
        let flood_backward = move || -> Result<Flood> {
            let mut backward = kept.map_or_else(|| Flood::reversed(course, sure_steps), Ok)?;
            backward.spread([course.stepped(core.place(), core.heading().opposite())], &mut ())?;
            Ok(backward)
        };
        let (backward, shared) = join(course, WORTH_A_THREAD, flood_backward, || {
            self.flood.spread([core], &mut ())?;
            self.share(nothing, Some(core))
        });
        let (mut backward, shared, mut served) = (backward?, shared?, 0);
        let limit = self.trial.limit;
        self.trial.limit *= 4;
        for pick in 0..rows.len() {
            course.watch.tick()?;
            let leads_to_core = |&start: &Pose| {
                course.moves(start).steps.iter().any(|step| backward.lines.has_trail(start.place(), step.opposite()))
            };
            if rows[pick].is_some() && self.starts.of(pick).iter().any(leads_to_core) {
                served += usize::from(self.try_small(pick, &shared, rows)?);
            }
        }
        self.trial.limit = limit;
        self.flood.clear();
        backward.clear();
        self.backward = Some(backward);
        Ok(served)
    }
}
