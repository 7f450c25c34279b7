//! One incremental batsat solver, loaded with a model's constraints.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};

use super::counter::Counter;
use super::frontier::Ranks;
use super::literal::{Lit, Solution};
use super::model::Model;
use super::probe::Prober;
use super::sums::heaviest_first;
use super::theory::{Constraints, from_batsat, to_batsat};
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;

/// Constraints too many to list. Given a candidate, returns no clause to accept it, or clauses
/// that every solution meets, of which the candidate breaks at least one.
pub type Lazy<'a> = dyn Fn(&Solution) -> Vec<Vec<Lit>> + Sync + 'a;

/// A model together with what else a search on it must heed.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub model: &'a Model,
    pub lazy: Option<&'a Lazy<'a>>,
    /// Without these, no frontier is swept.
    pub ranks: Option<&'a Ranks<'a>>,
    pub watch: &'a Watch,
}

impl<'a> Task<'a> {
    pub fn new(model: &'a Model, watch: &'a Watch) -> Self {
        Self { model, lazy: None, ranks: None, watch }
    }

    /// Whether some constraint is one that unit propagation does not see.
    pub fn has_hidden_constraints(self) -> bool {
        self.lazy.is_some() || !self.model.graphs.is_empty()
    }

    pub fn oracle(self) -> Result<Oracle<'a>> {
        Oracle::new(self.model, self.lazy, self.watch)
    }
}

pub enum Verdict {
    Solved(Solution),
    /// Assumptions that cannot all hold. Empty if there is no solution at all.
    Core(Vec<Lit>),
}

/// Exclusions up to this long are encoded pair by pair, and longer ones as a chain of such.
const MAX_PAIRWISE: usize = 6;
/// A sum of up to this many terms is written as clauses.
const MAX_SPELLED_OUT: usize = 6;
/// A guess, as batsat can be interrupted only by counting its decisions.
const PROPAGATIONS_PER_DECISION: u64 = 50;
const STEPS_PER_POLL: u64 = 256;
/// What a conflict is worth among the steps of a watch.
const STEPS_PER_CONFLICT: usize = 400;

/// Interrupts batsat, which asks before each assumption and each decision.
struct Interrupter<'a> {
    watch: &'a Watch,
    steps: Cell<u64>,
    last_step: u64,
    /// The most decisions that have stood at once, and how many may.
    depth: Rc<Cell<usize>>,
    last_depth: usize,
    stop: OnceCell<Error>,
}

impl Callbacks for Interrupter<'_> {
    fn on_new_clause(&mut self, _: &[batsat::Lit], _: ClauseKind) {
        if let Err(stop) = self.watch.spend(STEPS_PER_CONFLICT) {
            self.stop.get_or_init(|| stop);
        }
    }

    fn stop(&self) -> bool {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get().is_multiple_of(STEPS_PER_POLL)
            && let Err(stop) = self.watch.spend((STEPS_PER_POLL * PROPAGATIONS_PER_DECISION) as usize)
        {
            self.stop.get_or_init(|| stop);
        }
        self.steps.get() > self.last_step || self.depth.get() > self.last_depth || self.stop.get().is_some()
    }
}

pub struct Oracle<'a> {
    /// How many of the solver's variables are the model's.
    variables: usize,
    lazy: Option<&'a Lazy<'a>>,
    solver: Solver<Interrupter<'a>>,
    constraints: Constraints,
    prober: Option<Prober>,
    buffer: Vec<batsat::Lit>,
}

impl<'a> Oracle<'a> {
    pub fn new(model: &Model, lazy: Option<&'a Lazy<'a>>, watch: &'a Watch) -> Result<Self> {
        Self::with_options(model, lazy, watch, SolverOpts { min_learnts_lim: 2000, ..SolverOpts::default() })
    }

    pub fn with_options(
        model: &Model,
        lazy: Option<&'a Lazy<'a>>,
        watch: &'a Watch,
        options: SolverOpts,
    ) -> Result<Self> {
        let (short, long): (Vec<_>, Vec<_>) = model.sums.iter().partition(|sum| sum.terms.len() <= MAX_SPELLED_OUT);
        let (counts, native) = Counter::gather(long.into_iter());
        let constraints = Constraints::new(model.variables, native, &model.graphs);
        let interrupter = Interrupter {
            watch,
            steps: Cell::new(0),
            last_step: 0,
            depth: Rc::clone(&constraints.depth),
            last_depth: usize::MAX,
            stop: OnceCell::new(),
        };
        let mut oracle = Self {
            variables: model.variables,
            lazy,
            solver: Solver::new(options, interrupter),
            constraints,
            prober: Prober::suits(model).then(|| Prober::new(model)),
            buffer: Vec::new(),
        };
        for _ in 0..model.variables {
            oracle.variable();
            oracle.poll()?;
        }
        oracle.clause([Lit::TRUE]);
        for lits in model.clauses.iter().chain(model.wide_groups()) {
            oracle.clause(lits.iter().copied());
            oracle.poll()?;
        }
        for lits in model.exclusions.iter().chain(model.wide_groups()) {
            oracle.at_most_one(lits);
            oracle.poll()?;
        }
        for gate in model.gates.iter() {
            oracle.clause(gate[1..].iter().copied().chain([!gate[0]]));
            gate[1..].iter().for_each(|&input| oracle.clause([!input, gate[0]]));
            oracle.poll()?;
        }
        for sum in short {
            let slack = sum.terms.iter().map(|term| term.0).sum::<i64>() - sum.bound;
            let mut terms = sum.terms.clone();
            heaviest_first(&mut terms);
            oracle.spell_out(&terms, slack, &mut Vec::new());
            oracle.poll()?;
        }
        for count in counts {
            count.require(&mut oracle);
            oracle.poll()?;
        }
        Ok(oracle)
    }

    fn poll(&self) -> Result<()> {
        self.solver.cb().stop();
        self.solver.cb().stop.get().cloned().map_or(Ok(()), Err)
    }

    pub fn variable(&mut self) -> Lit {
        Lit::positive(self.solver.new_var_default().idx() as usize)
    }

    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.buffer.clear();
        self.buffer.extend(lits.into_iter().map(to_batsat));
        self.solver.add_clause_reuse(&mut self.buffer);
    }

    /// Adds a clause for each least set of terms, heaviest first, whose loss on top of `lost` is more than `slack`.
    fn spell_out(&mut self, terms: &[(i64, Lit)], slack: i64, lost: &mut Vec<Lit>) {
        if slack < 0 {
            return self.clause(lost.iter().copied());
        }
        for (index, &(weight, lit)) in terms.iter().enumerate() {
            lost.push(lit);
            self.spell_out(&terms[index + 1..], slack - weight, lost);
            lost.pop();
        }
    }

    fn at_most_one(&mut self, lits: &[Lit]) {
        let (mut earlier, mut rest) = (Lit::FALSE, lits);
        while !rest.is_empty() {
            let is_last = rest.len() <= MAX_PAIRWISE;
            let (link, later) = rest.split_at(if is_last { rest.len() } else { 3 });
            let so_far = if is_last { Lit::TRUE } else { self.variable() };
            self.clause([!earlier, so_far]);
            for (at, &lit) in link.iter().enumerate() {
                self.clause([!lit, so_far]);
                self.clause([!lit, !earlier]);
                link[..at].iter().for_each(|&other| self.clause([!lit, !other]));
            }
            (earlier, rest) = (so_far, later);
        }
    }

    /// A solution, if there is one.
    pub fn find(&mut self) -> Result<Option<Solution>> {
        if let Some(mut prober) = self.prober.take() {
            let found = prober.find(self);
            self.prober = Some(prober);
            return found;
        }
        Ok(match self.solve(&[])? {
            Verdict::Solved(solution) => Some(solution),
            Verdict::Core(_) => None,
        })
    }

    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Verdict> {
        Ok(self.try_solve(assumptions, u64::MAX)?.expect("only a stop ends an unlimited search"))
    }

    /// The value that a literal has been proven to have, if any.
    pub fn proven(&self, lit: Lit) -> Option<bool> {
        let value = self.solver.value_lvl_0(to_batsat(lit));
        (value != lbool::UNDEF).then(|| value == lbool::TRUE)
    }

    /// In the units of [`Self::try_solve`].
    pub fn steps(&self) -> u64 {
        self.solver.cb().steps.get()
    }

    pub fn decisions(&self) -> u64 {
        self.solver.num_decisions()
    }

    /// Like [`Self::try_solve`], but also gives up once more than `depth` assumptions and decisions stand at once.
    pub fn try_shallow(&mut self, assumption: Lit, depth: usize, decisions: u64) -> Result<Option<Verdict>> {
        self.constraints.depth.set(0);
        self.solver.cb_mut().last_depth = depth;
        let verdict = self.try_solve(&[assumption], decisions);
        self.solver.cb_mut().last_depth = usize::MAX;
        verdict
    }

    /// Like [`Self::solve`], but takes its propagations from `effort`, and gives up near zero.
    pub fn spend(&mut self, assumptions: &[Lit], effort: &mut u64) -> Result<Option<Verdict>> {
        let before = self.solver.num_propagations();
        let decisions = 2 * u64::from(self.solver.num_vars()) + *effort / PROPAGATIONS_PER_DECISION;
        let verdict = self.try_solve(assumptions, decisions)?;
        *effort = effort.saturating_sub(self.solver.num_propagations() - before + 1);
        Ok(verdict)
    }

    /// Like [`Self::solve`], but gives up with `None` after so many decisions.
    pub fn try_solve(&mut self, assumptions: &[Lit], decisions: u64) -> Result<Option<Verdict>> {
        let assumptions: Vec<_> = assumptions.iter().copied().map(to_batsat).collect();
        let interrupter = self.solver.cb_mut();
        interrupter.last_step = decisions.saturating_add(interrupter.steps.get() + assumptions.len() as u64);
        loop {
            let outcome = self.solver.solve_limited_th(&mut self.constraints, &assumptions);
            self.poll()?;
            if outcome == lbool::UNDEF {
                return Ok(None);
            }
            if outcome == lbool::FALSE {
                // batsat reports the clause that the assumptions break: their negations.
                let core = self.solver.unsat_core().iter().map(|&lit| !from_batsat(lit));
                return Ok(Some(Verdict::Core(core.collect())));
            }
            let values = &self.solver.get_model()[..self.variables];
            let candidate = Solution(values.iter().map(|&value| value == lbool::TRUE).collect());
            let mut cuts = self.constraints.graphs.cuts(&candidate);
            if let Some(lazy) = self.lazy.filter(|_| cuts.is_empty()) {
                cuts = lazy(&candidate);
            }
            if cuts.is_empty() {
                return Ok(Some(Verdict::Solved(candidate)));
            }
            assert!(cuts.iter().any(|cut| !candidate.any(cut)), "lazy clauses must cut off their candidate");
            cuts.into_iter().for_each(|cut| self.clause(cut));
            self.solver.cb().watch.check()?;
        }
    }

    /// Drops each assumption without which the rest still fail within so many decisions.
    pub fn shrink(
        &mut self,
        mut core: Vec<Lit>,
        decisions: u64,
        mut on_solution: impl FnMut(Solution),
    ) -> Result<Vec<Lit>> {
        let mut kept = 0;
        while kept < core.len() {
            let tried = core.remove(kept);
            match self.try_solve(&core, decisions)? {
                Some(Verdict::Core(mut smaller)) => {
                    smaller.sort_unstable();
                    let stays = |lit: &Lit| smaller.binary_search(lit).is_ok();
                    kept = core[..kept].iter().filter(|lit| stays(lit)).count();
                    core.retain(stays);
                    continue;
                }
                Some(Verdict::Solved(solution)) => on_solution(solution),
                None => {}
            }
            core.insert(kept, tried);
            kept += 1;
        }
        Ok(core)
    }
}
