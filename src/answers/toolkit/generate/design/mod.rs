//! Making a pencil puzzle, as a designer would.
//!
//! A board is laid out at random, a random solution is found for all the rules but the clues, and the clues are
//! read off it. The board's *doubts* are the options on which its solutions differ. While it has any, it is edited at
//! one of them, the solution is mended nearby, and the clues are read again; an edit that adds doubts is mostly
//! taken back. Last, clues are taken away for as long as the solution stays unique.

mod clues;
mod edits;
mod layout;
mod materials;
mod solution;
mod sums;
mod thin;

use self::clues::Clues;
use self::edits::{BoardEdit, Repertoire};
use self::layout::BareBoard;
use self::materials::Materials;
use self::solution::{Doubt, Intent};
use self::sums::SumClues;
use super::repair::fault;
use super::unless_invalid;
use super::{Generator, SampledCase};
use crate::answers::solve::Options;
use crate::answers::toolkit::case::{Case, CaseNumber};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::engines::plan::Plan;
use crate::engines::{Attempt, Halt};
use crate::language::rules::{Condition, Goal, Needs, Question};
use crate::meaning::Problem;

/// The sides that are tried in turn, where the size is left open.
const SIDES: [usize; 5] = [9, 8, 7, 6, 5];
/// This comes second, if no board of the first side has any solution: the rules may need an even one.
const EVEN_SIDE: usize = 10;
/// The effort for the first of those, in the steps of a watch. It goes with the square of a board's area.
const EFFORT: u64 = 150_000_000;
/// A size is given up after this many layouts with no solution.
const MOST_LAYOUTS: usize = 200;
/// For each cell, the steps that a question is charged beside its search, and those that the search may take.
const STEPS_TO_ASK: u64 = 40;
const STEPS_TO_ANSWER: u64 = 30_000;
/// An edit that leaves its rival standing seldom helps, so only one in this many is tried in full.
const IDLE_EDITS_PER_TRY: u8 = 12;
/// A climb is given up after this many edits, for each cell, that bring it no further.
const PATIENCE_PER_CELL: usize = 4;
/// One edit in this many may add a few doubts, so that a climb does not stick.
const EDITS_PER_SLIP: usize = 4;
const SLIP: usize = 8;
/// The edits that may go on each symbol that a first layout wants.
const TRIES_TO_FURNISH: usize = 8;
/// A board with fewer active symbols than one for this many cells is dull.
const MOST_CELLS_PER_SYMBOL: usize = 9;

/// A board whose clues fit a solution.
struct CluedBoard {
    layout: BareBoard,
    intent: Intent,
    doubts: Vec<Doubt>,
}

struct Designer<'g, 'a> {
    generator: &'g mut Generator<'a>,
    goal: &'a Goal,
    clues: &'g Clues,
    materials: Materials<'a>,
    sums: Option<SumClues>,
    position: CaseNumber,
    effort: u64,
    /// The effort at which the current size is given up.
    last_effort: u64,
    /// Whether some layout has had a solution.
    has_solved: bool,
}

impl<'a> Generator<'a> {
    /// The goal, if there is one alone and it asks for a board to be filled in.
    fn pencil_goal(&self) -> Option<&'a Goal> {
        let [goal] = self.toolkit.goals else { return None };
        let rules = &goal.rules;
        let is_still =
            rules.start.is_none() && rules.actions.is_none() && rules.pieces.iter().all(|piece| piece.emits.is_empty());
        (matches!(goal.question, Question::Find) && rules.has_choices() && is_still).then_some(goal)
    }

    /// `None` if the spec is no pencil puzzle, or nothing came of it.
    pub(super) fn design(&mut self, later: Option<(&Case, CaseNumber)>) -> Result<Option<(SampledCase, CaseNumber)>> {
        let Some(goal) = self.pencil_goal() else { return Ok(None) };
        let (clues, position) = (&Clues::of(goal), CaseNumber { number: 1, cases: 1 });
        let materials = Materials::of(self.toolkit.puzzle(), goal, clues);
        let (sums, size) = (SumClues::of(clues, &materials), self.recipe.size);
        let mut designer = Designer {
            generator: self,
            goal,
            clues,
            materials,
            sums,
            position,
            effort: 0,
            last_effort: 0,
            has_solved: false,
        };
        // A size that is asked for gets the turns of all the others.
        let (count, turns) = if size.is_some() { (1, SIDES.len()) } else { (usize::MAX, 1) };
        for &side in [SIDES[0], EVEN_SIDE].iter().chain(&SIDES[1..]).take(count) {
            if side == EVEN_SIDE && designer.has_solved {
                continue;
            }
            let area = size.map_or(side * side, Shape::cell_count).max(SIDES[4].pow(2)) as f64;
            let effort = (EFFORT * turns as u64) as f64 * (area / SIDES[0].pow(2) as f64).powi(2);
            designer.last_effort = designer.effort.saturating_add(effort as u64);
            for turn in 0..MOST_LAYOUTS * turns {
                if let Some(sample) = unless_invalid(designer.attempt(side, turn, later))? {
                    return Ok(Some((sample, designer.position)));
                }
                if designer.effort > designer.last_effort {
                    break;
                }
            }
        }
        Ok(None)
    }
}

impl Designer<'_, '_> {
    fn attempt(&mut self, side: usize, turn: usize, later: Option<(&Case, CaseNumber)>) -> Result<Option<SampledCase>> {
        use BoardEdit::{Clear, ClearTwo, JoinRoom, Put, PutTwo, Renumber, Shake, Shift, SplitRoom};
        let Some(layout) = self.layout(side, turn, later)? else { return Ok(None) };
        let Some(first) = self.first_draft(layout)? else { return Ok(None) };
        let mut edits = self.repertoire(&[Put, PutTwo, Clear, ClearTwo, Shift, Renumber, JoinRoom, SplitRoom, Shake]);
        let patience = PATIENCE_PER_CELL * first.layout.case.cells.len();
        let Some(unique) = self.climb(first, &mut edits, patience)? else { return Ok(None) };
        let stripped = self.stripped(unique)?;
        let mut case = self.thinned(stripped)?.layout.case;
        // So many symbols would leave the solver little to do.
        if 3 * self.materials.marked_cells(&case).len() > 2 * case.cells.len() {
            return Ok(None);
        }
        let board = self.generator.board(&mut case, self.position)?;
        let solved =
            self.generator.toolkit.solve(self.goal, &board, &Options { unique: true, ..Options::default() }, None)?;
        Ok(solved.is_unique.then(|| SampledCase { case, answers: Some(vec![solved]) }))
    }

    /// Puts a question about a goal on a board, or with none about the rules without the clues.
    /// `None` if the board is invalid, or too hard.
    fn ask<T>(
        &mut self,
        goal: Option<&Goal>,
        case: &mut Case,
        question: impl FnOnce(&mut Self, &Problem, &mut Case) -> Attempt<Option<T>>,
    ) -> Result<Option<T>> {
        let (toolkit, plan, cells) = (self.generator.toolkit, Plan::default(), case.cells.len() as u64);
        toolkit.watch.check()?;
        // A small board with no clues can be as hard as one of the usual size.
        let ration = STEPS_TO_ANSWER * cells.max(SIDES[0].pow(2) as u64);
        let (answer, steps) = toolkit.watch.metered(ration, || {
            let ask = || {
                let board = self.generator.board(case, self.position)?;
                if goal.is_some() {
                    self.generator.check_input(&board)?;
                }
                let goal = goal.unwrap_or(&self.clues.relaxed);
                let problem = Problem::of_input(toolkit.puzzle(), goal, &board, toolkit.watch, &plan).bind()?;
                let answer = question(self, &problem, case);
                answer.or_else(|halt| if let Halt::Failed(error) = halt { Err(error) } else { Ok(None) })
            };
            unless_invalid(ask())
        })?;
        self.effort += steps + STEPS_TO_ASK * cells;
        Ok(answer.flatten())
    }

    /// Finds a solution for a layout, and reads the clues off it.
    fn solve(
        &mut self,
        case: &mut Case,
        solve: impl FnOnce(&Problem, &mut fastrand::Rng) -> Attempt<Option<Intent>>,
    ) -> Result<Option<Intent>> {
        if self.lay_sums(case)?.is_none_or(|flaws| !flaws.is_empty()) {
            return Ok(None);
        }
        self.ask(None, case, |designer, problem, case| {
            let Some(intent) = solve(problem, &mut designer.generator.rng)? else { return Ok(None) };
            let is_kept = designer.clues.read_off(&problem.scene(&intent.config), case)?;
            Ok(is_kept.then_some(intent))
        })
    }

    /// `None` if the board is dull, if there are more doubts than `most`, or if `rival` is still a solution.
    fn draft(
        &mut self,
        mut layout: BareBoard,
        intent: Intent,
        most: usize,
        rival: Option<&Intent>,
    ) -> Result<Option<CluedBoard>> {
        if self.is_bare(&layout.case) {
            return Ok(None);
        }
        let doubts = self.ask(Some(self.goal), &mut layout.case, |_, problem, _| {
            let is_standing = rival.map(|rival| rival.kept(problem)).transpose()?.flatten().is_some();
            if is_standing || intent.is_dull(problem) { Ok(None) } else { intent.doubts(problem, most).map(Some) }
        })?;
        Ok(doubts.filter(|doubts| doubts.len() <= most).map(|doubts| CluedBoard { layout, intent, doubts }))
    }

    /// Whether a board has hardly any active symbols, though the spec sets no number for them.
    fn is_bare(&self, case: &Case) -> bool {
        let sets_a_number =
            |condition: &Condition| condition.expr.needs().any(Needs::BOARD) && fault(&condition.expr).is_none();
        !self.materials.active.is_empty()
            && self.materials.marked_cells(case).len() * MOST_CELLS_PER_SYMBOL < case.cells.len()
            && !self.generator.conditions.iter().any(sets_a_number)
    }

    /// A layout with no solution is mended, up to once for each cell.
    fn first_draft(&mut self, mut layout: BareBoard) -> Result<Option<CluedBoard>> {
        let is_extreme = self.sums.is_some() && self.materials.passive.is_none();
        for _ in 0..=layout.case.cells.len() {
            if let Some(intent) =
                self.solve(&mut layout.case, |problem, rng| Intent::random(problem, is_extreme, rng))?
            {
                self.has_solved = true;
                let (layout, intent) = self.furnished(layout, intent)?;
                return self.draft(layout, intent, usize::MAX, None);
            }
            let Some(mended) = self.mended(layout)?.filter(|_| self.effort <= self.last_effort) else { break };
            layout = mended;
        }
        Ok(None)
    }

    /// Adds active symbols one at a time, wherever a solution is left, until the layout has as many as it wants.
    fn furnished(&mut self, mut layout: BareBoard, mut intent: Intent) -> Result<(BareBoard, Intent)> {
        let (cells, edits) =
            (layout.case.shape.cells().collect::<Vec<_>>(), self.repertoire(&[BoardEdit::Put, BoardEdit::PutTwo]));
        for _ in 0..TRIES_TO_FURNISH * layout.wanted_symbols {
            let rng = &mut self.generator.rng;
            let Some((&cell, edit)) = rng.choice(&cells).zip(edits.draw(rng)) else { break };
            if self.materials.marked_cells(&layout.case).len() >= layout.wanted_symbols {
                break;
            }
            (layout, intent) = self.step(&layout, &intent, edit, cell)?.unwrap_or((layout, intent));
        }
        Ok((layout, intent))
    }

    /// A layout and its solution after an edit at a cell.
    fn step(
        &mut self,
        layout: &BareBoard,
        intent: &Intent,
        edit: BoardEdit,
        cell: Place,
    ) -> Result<Option<(BareBoard, Intent)>> {
        self.effort += STEPS_TO_ASK;
        let Some(mut layout) = self.edited(layout, edit, cell) else { return Ok(None) };
        let intent = self.solve(&mut layout.case, |problem, rng| {
            let kept = if edit == BoardEdit::Shake { None } else { intent.kept(problem)? };
            if kept.is_some() { Ok(kept) } else { intent.changed(problem, cell, edit == BoardEdit::Shake, rng) }
        })?;
        let Some(intent) = intent else { return Ok(None) };
        if self.generator.conditions.is_empty() {
            return Ok(Some((layout, intent)));
        }
        // Asking about the goal checks the board against what the spec expects.
        Ok(self.ask(Some(self.goal), &mut layout.case, |_, _, _| Ok(Some(intent)))?.map(|intent| (layout, intent)))
    }

    /// Edits a draft until it has no doubts. `None` if so many edits in a row bring it no further.
    fn climb(&mut self, mut draft: CluedBoard, edits: &mut Repertoire, patience: usize) -> Result<Option<CluedBoard>> {
        let (mut fewest, mut idle) = (draft.doubts.len(), 0);
        while let Some(Doubt { cell, rival }) = self.generator.rng.choice(&draft.doubts) {
            let (rng, before) = (&mut self.generator.rng, draft.doubts.len());
            let Some(edit) = edits.draw(rng).filter(|_| idle < patience && self.effort < self.last_effort) else {
                return Ok(None);
            };
            let most = if rng.usize(..EDITS_PER_SLIP) == 0 { before + SLIP } else { before };
            let rival = (rng.u8(..IDLE_EDITS_PER_TRY) > 0).then_some(&**rival);
            let edited = match self.step(&draft.layout, &draft.intent, edit, *cell)? {
                Some((layout, intent)) => self.draft(layout, intent, most, rival)?,
                None => None,
            };
            edits
                .note(edit, edited.as_ref().map_or(0.0, |edited| if edited.doubts.len() < before { 1.0 } else { 0.1 }));
            draft = edited.unwrap_or(draft);
            (fewest, idle) = if draft.doubts.len() < fewest { (draft.doubts.len(), 0) } else { (fewest, idle + 1) };
        }
        Ok(Some(draft))
    }
}
