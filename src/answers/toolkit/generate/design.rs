//! Making a pencil puzzle, as a designer would.
//!
//! Symbols are scattered over an empty board, a random solution is found for all the rules but the clues, and the
//! clues are read off it. While there is a second solution, a symbol is put where the two differ, the solution is
//! mended nearby, and the clues are read again. Last, clues are taken away for as long as the solution stays unique.

use super::clues::Clues;
use super::improve::unless_invalid;
use super::{Generator, Sample};
use crate::answers::solve::Options;
use crate::answers::toolkit::Solved;
use crate::answers::toolkit::case::{Case, Glyph, Position, ground};
use crate::answers::toolkit::glyph::any_member;
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::engines::plan::Plan;
use crate::language::rules::{FieldSort, Goal, Question, Step, TileId, Type};
use crate::meaning::{Choice, Config, Problem, Restriction};

/// The sides that are tried in turn, where the size is left open.
const SIDES: [usize; 4] = [9, 7, 6, 5];
/// The solver's calls for each side, apart from those that take clues away.
const CALLS_PER_SIDE: usize = 400;
/// The checks that one call may take.
const RATION: i64 = 300;
/// The shares of the cells that get a symbol at first. Each suits some puzzles, so they take turns.
const DENSITIES: [f64; 5] = [1.0, 0.2, 0.0, 0.1, 0.35];
/// The shares of the cells whose choices are drawn at random, in turn, until a solution is left.
const PINNED_SHARES: [f64; 4] = [0.4, 0.15, 0.05, 0.0];

/// What a solution says of a place: its piece, and then its chosen fields.
type Mark = (usize, Vec<Option<i64>>);

/// A board whose clues fit a solution.
struct Draft {
    case: Case,
    solved: Solved,
}

struct Designer<'g, 'a> {
    generator: &'g mut Generator<'a>,
    goal: &'a Goal,
    clues: Clues,
    ground: Glyph,
    position: Position,
    calls: usize,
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
    pub(super) fn design(&mut self, later: Option<(&Case, Position)>) -> Result<Option<(Sample, Position)>> {
        let Some(goal) = self.pencil_goal() else { return Ok(None) };
        let (ground, position) = (ground(self.toolkit.puzzle()), Position { number: 1, cases: 1 });
        let mut designer = Designer { generator: self, goal, clues: Clues::of(goal), ground, position, calls: 0 };
        for side in SIDES {
            designer.calls = 0;
            for density in DENSITIES.into_iter().cycle().take(CALLS_PER_SIDE) {
                if let Some(Draft { case, solved }) = unless_invalid(designer.attempt(side, density, later))? {
                    return Ok(Some((Sample { case, answers: Some(vec![solved]) }, designer.position)));
                }
                if designer.calls > CALLS_PER_SIDE {
                    break;
                }
            }
        }
        Ok(None)
    }
}

impl Designer<'_, '_> {
    fn attempt(&mut self, side: usize, density: f64, later: Option<(&Case, Position)>) -> Result<Option<Draft>> {
        let case = self.scattered(side, density, later)?;
        let mut first = None;
        for share in PINNED_SHARES {
            if first.is_none() {
                first = self.with_random_solution(&case, share)?;
            }
        }
        let Some(mut draft) = first else { return Ok(None) };
        let mut failures = 0;
        for _ in 0..case.cells.len() {
            if draft.solved.is_unique || failures > 2 * side {
                break;
            }
            match unless_invalid(self.edited(&draft))? {
                Some(edited) => (draft, failures) = (edited, 0),
                None => failures += 1,
            }
        }
        if !draft.solved.is_unique || self.is_trivial(&draft) {
            return Ok(None);
        }
        Ok(Some(self.stripped(draft)?).filter(|draft| !self.is_crowded(&draft.case)))
    }

    /// A board with its rooms, every clue at its sides, and some symbols.
    fn scattered(&mut self, side: usize, density: f64, later: Option<(&Case, Position)>) -> Result<Case> {
        let generator = &mut *self.generator;
        let asked = generator.recipe.size;
        generator.recipe.size = asked.or(Some(Shape { rows: side, cols: side }));
        let header = generator.header(side, later);
        generator.recipe.size = asked;
        let (mut case, position) = header.or_else(|_| generator.header(side, later))?;
        self.position = position;
        case.cells = vec![self.ground; case.shape.cell_count()];
        generator.paint_fields(&mut case, position)?;
        for step in &generator.toolkit.puzzle().format.steps {
            let Step::Sides(field, sides) = step else { continue };
            let places: Vec<Place> = sides.iter().flat_map(|side| side.places(case.shape)).collect();
            let any = Type::from(field.sort).missing();
            places
                .into_iter()
                .filter(|_| field.sort != FieldSort::Heading)
                .for_each(|place| case.set_field(*field, place, Some(any.clone())));
        }
        for cell in case.shape.cells().filter(|&cell| self.orbit(case.shape, cell)[0] == cell).collect::<Vec<_>>() {
            if self.generator.rng.f64() < density {
                let glyph = self.any_symbol();
                self.put(&mut case, cell, glyph);
            }
        }
        self.generator.repair(&mut case, position)?;
        Ok(case)
    }

    /// A symbol of some other kind than the ground's, if there is one. Each kind is as likely as any other.
    fn any_symbol(&mut self) -> Glyph {
        let (legend, rng) = (&self.generator.toolkit.puzzle().legend, &mut self.generator.rng);
        let of_ground = legend.symbols[usize::from(self.ground.0)].kind;
        let mut kinds: Vec<_> =
            legend.cell_symbols().map(|(_, symbol)| symbol.kind).filter(|&kind| kind != of_ground).collect();
        kinds.dedup();
        let kind = rng.choice(kinds).unwrap_or(of_ground);
        // The first few of a long range are the ones that puzzles use.
        let symbols: Vec<TileId> =
            legend.cell_symbols().filter(|(_, symbol)| symbol.kind == kind).map(|(id, _)| id).take(SIDES[0]).collect();
        let (symbol, offset) = any_member(legend, rng.choice(symbols).unwrap_or(self.ground.0), rng);
        (
            symbol,
            if legend.symbols[usize::from(symbol)].text.pattern().is_some() {
                offset
            } else {
                offset % SIDES[0] as u32
            },
        )
    }

    /// A cell, and its image under the symmetry if there is one, in reading order.
    fn orbit(&self, shape: Shape, cell: Place) -> Vec<Place> {
        let image = Place::from_index(shape.place_count() - 1 - cell.index());
        if self.generator.recipe.is_symmetric { vec![cell.min(image), cell.max(image)] } else { vec![cell] }
    }

    fn put(&self, case: &mut Case, cell: Place, glyph: Glyph) {
        self.orbit(case.shape, cell).into_iter().for_each(|cell| *case.cell_mut(cell) = glyph);
    }

    fn with_random_solution(&mut self, case: &Case, share: f64) -> Result<Option<Draft>> {
        let rng = &mut self.generator.rng;
        let pins: Vec<Option<usize>> =
            (0..case.shape.place_count()).map(|_| (rng.f64() < share).then(|| rng.usize(..1 << 30))).collect();
        self.with_clues(case.clone(), &|problem, cell, choice| {
            let Some(pin) = pins[cell.index()] else { return true };
            match choice {
                Choice::Tile(tile) => {
                    let options: Vec<TileId> = problem.options_at(cell).collect();
                    options[pin % options.len()] == tile
                }
                Choice::Number { field, number } => {
                    let ranges = &problem.open_fields[field].ranges;
                    let Ok(index) = ranges.binary_search_by_key(&cell, |(cell, _)| *cell) else { return true };
                    let [low, high] = ranges[index].1;
                    number.abs_diff(low) == pin as u64 % (high.abs_diff(low).min(SIDES[0] as u64 - 1) + 1)
                }
                Choice::Join { heading, is_joined, .. } => {
                    heading.index() != pin % 4 * 2 || is_joined == (pin & 12 != 0)
                }
            }
        })
    }

    /// Solves a board without its clues, under a restriction that may look at the open problem, and reads them off.
    fn with_clues(
        &mut self,
        mut case: Case,
        allows: &(dyn Fn(&Problem, Place, Choice) -> bool + Sync),
    ) -> Result<Option<Draft>> {
        let (toolkit, plan) = (self.generator.toolkit, Plan::default());
        let board = self.generator.board(&mut case, self.position)?;
        let problem = Problem::of_input(toolkit.puzzle(), &self.clues.relaxed, &board, toolkit.watch, &plan).bind()?;
        let (options, restriction): (_, Restriction) =
            (Options { witness: true, ..Options::default() }, &|cell, choice| allows(&problem, cell, choice));
        self.calls += 1;
        let solved =
            toolkit.within(RATION, |toolkit| toolkit.solve(problem.goal, &board, &options, Some(restriction)))?;
        match solved.and_then(|solved| solved.winner) {
            Some(solution) if self.clues.read_off(&problem.scene(&solution), &mut case)? => self.solved(case),
            _ => Ok(None),
        }
    }

    /// `None` if the board has no solution, or is too hard.
    fn solved(&mut self, mut case: Case) -> Result<Option<Draft>> {
        let board = self.generator.board(&mut case, self.position)?;
        self.generator.check_input(&board)?;
        self.calls += 1;
        let options = Options { unique: true, ..Options::default() };
        let solved =
            self.generator.toolkit.within(RATION, |toolkit| toolkit.solve(self.goal, &board, &options, None))?;
        Ok(solved.filter(|solved| solved.winner.is_some()).map(|solved| Draft { case, solved }))
    }

    /// By place. Unlike a configuration, these stay the same when a clue changes.
    fn marks(&self, case: &Case, config: &Config) -> Vec<Mark> {
        let mut tiles = vec![0; case.shape.place_count()];
        case.shape.cells().zip(&case.cells).for_each(|(cell, (symbol, _))| tiles[cell.index()] = *symbol);
        config.changes.iter().for_each(|&(cell, tile)| tiles[cell.index()] = tile);
        let fields = |index| config.chosen.iter().map(|field| field.get(Place::from_index(index))).collect();
        tiles.into_iter().enumerate().map(|(index, tile)| (self.goal.rules.tile(tile).piece, fields(index))).collect()
    }

    /// Puts a symbol where two solutions differ, and keeps the first solution but for what is near that.
    fn edited(&mut self, Draft { case, solved }: &Draft) -> Result<Option<Draft>> {
        let Some((winner, rival)) = solved.winner.as_ref().zip(solved.rival.as_ref()) else { return Ok(None) };
        let (shape, kept, others) = (case.shape, self.marks(case, winner), self.marks(case, rival));
        let differing: Vec<Place> = shape.cells().filter(|cell| kept[cell.index()] != others[cell.index()]).collect();
        let (mut edited, glyph, mut changed) = (case.clone(), self.any_symbol(), Vec::new());
        // Some symbols make sense only in pairs.
        for _ in 0..if self.generator.rng.u8(..4) == 0 { 2 } else { 1 } {
            let Some(&cell) = self.generator.rng.choice(&differing) else { return Ok(None) };
            self.put(&mut edited, cell, glyph);
            changed.extend(self.orbit(shape, cell).into_iter().map(|cell| shape.coordinates(cell)));
        }
        let reach = self.generator.rng.usize(1..=4);
        self.with_clues(edited, &|problem, cell, choice| {
            let (row, col) = shape.coordinates(cell);
            changed.iter().any(|&(near_row, near_col)| row.abs_diff(near_row).max(col.abs_diff(near_col)) <= reach)
                || match choice {
                    Choice::Tile(tile) => problem.rules.tile(tile).piece == kept[cell.index()].0,
                    Choice::Number { .. } | Choice::Join { .. } => problem.makes(winner, cell, choice),
                }
        })
    }

    /// Whether nearly every cell is left alone by the solution.
    fn is_trivial(&self, Draft { case, solved }: &Draft) -> bool {
        let Some(winner) = &solved.winner else { return true };
        let is_filled =
            |cell: &Place| winner.chosen.iter().any(|field| field.get(*cell).is_some_and(|number| number != 0));
        winner.changes.len() + case.shape.cells().filter(is_filled).count() < case.cells.len() / 10 + 1
    }

    /// Whether the symbols leave the solver little to do.
    fn is_crowded(&self, case: &Case) -> bool {
        let legend = &self.generator.toolkit.puzzle().legend;
        let kind = |symbol: TileId| legend.symbols[usize::from(symbol)].kind;
        let open = case.cells.iter().filter(|(symbol, _)| kind(*symbol) == kind(self.ground.0)).count();
        3 * open < case.cells.len()
    }

    /// Takes away each clue that the solution does not need.
    fn stripped(&mut self, mut draft: Draft) -> Result<Draft> {
        let (puzzle, shape) = (self.generator.toolkit.puzzle(), draft.case.shape);
        let kind = |(symbol, _): Glyph| puzzle.legend.symbols[usize::from(symbol)].kind;
        let solution = draft.solved.winner.as_ref().map(|winner| self.marks(&draft.case, winner));
        let mut places: Vec<Place> = shape
            .cells()
            .chain(shape.rim(puzzle.compass))
            .filter(|&place| self.orbit(shape, place)[0] == place)
            .collect();
        self.generator.rng.shuffle(&mut places);
        // A list at a side is the whole of its line's clue, and stays.
        let numbers_at_sides = puzzle.format.steps.iter().filter_map(|step| match step {
            Step::Sides(field, _) if field.sort == FieldSort::Number => Some(*field),
            _ => None,
        });
        for place in places {
            let mut case = draft.case.clone();
            for place in self.orbit(shape, place) {
                if !shape.is_cell(place) {
                    let had: Vec<_> =
                        numbers_at_sides.clone().filter(|&field| case.field(field, place).is_some()).collect();
                    had.into_iter().for_each(|field| case.set_field(field, place, None));
                } else if kind(*case.cell_mut(place)) != kind(self.ground) {
                    // Where a pattern has a plain symbol of its kind, as a wall may, only its numbers are the clue.
                    let own = *case.cell_mut(place);
                    let is_pattern = puzzle.legend.symbols[usize::from(own.0)].text.pattern().is_some();
                    let mut alike =
                        puzzle.legend.cell_symbols().filter(|(_, symbol)| is_pattern && symbol.kind == kind(own));
                    let plain = alike.find(|(_, symbol)| symbol.text.pattern().is_none());
                    *case.cell_mut(place) = plain.map_or(self.ground, |(symbol, _)| (symbol, 0));
                }
            }
            if case == draft.case {
                continue;
            }
            if let Some(fewer) = unless_invalid(self.solved(case))?.filter(|fewer| fewer.solved.is_unique)
                && fewer.solved.winner.as_ref().map(|winner| self.marks(&fewer.case, winner)) == solution
            {
                draft = fewer;
            }
        }
        Ok(draft)
    }
}
