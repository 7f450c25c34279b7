//! The traveller's moves, sorted into cases that the planes engine can cost on the whole board.

use super::super::automaton::{Automaton, Mode};
use super::super::binding::with_registers;
use super::super::offsets::{self, Offset};
use crate::algorithms::kernels::tolls::TolledMove;
use crate::base::bits::ByteSet;
use crate::base::geometry::Heading;
use crate::engines::planes::{MoveCase, TileTerms};
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Branch, Expr, Mover, Needs, RIM, Row, Terms, TileId};
use crate::meaning::{At, Registers, Scene};

/// Every cell gets four bytes for each move of each mode, whether or not the traveller can be there.
const MAX_MOVES: usize = 64;
/// Each case takes a few passes over the board.
const MAX_CASES: usize = 512;

const MANY_MOVES: Decline = Decline::because("the headings and the registers make too many moves");
const UNEVEN: Decline = Decline::because("a jump or an update depends on the cell, or a table has an `else`");

/// All the ways from one mode to one state nearby.
pub struct SortedMove {
    pub plain: TolledMove,
    offset: Offset,
    /// The heading after it. A jump has none of its own.
    heading: Option<Heading>,
    pub cases: Vec<MoveCase>,
}

pub struct SortedMoves<'a> {
    pub automaton: Automaton<'a>,
    pub modes: Vec<Mode>,
    /// In order of the mode before.
    pub moves: Vec<SortedMove>,
    ground: Vec<TileId>,
}

/// Some terms on some tiles, and the registers that they leave.
type TermsAndRegisters = (TileTerms, Registers);

impl<'a> SortedMoves<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        let ground = scene.ground_tiles().collect();
        Self { automaton: Automaton::merged(scene), modes: Vec::new(), moves: Vec::new(), ground }
    }

    /// The number of a mode, which is added if it is new.
    pub fn number(&mut self, heading: Heading, registers: Registers) -> Attempt<usize> {
        let mode = self.automaton.mode(heading, registers);
        let number = self.modes.iter().position(|&known| known == mode).unwrap_or(self.modes.len());
        self.modes.extend((number == self.modes.len()).then_some(mode));
        Ok((number < MAX_MOVES).then_some(number).ok_or(MANY_MOVES)?)
    }

    /// Lists the moves of the modes that have been numbered, and of all that those lead to.
    pub fn explore(&mut self) -> Attempt<()> {
        let (rules, mut done) = (self.automaton.scene.problem.rules, 0);
        while let Some(&mode) = self.modes.get(done) {
            let mut tables: Vec<(&[Row], ByteSet)> = Vec::new();
            for &tile in &self.ground {
                add_tile(&mut tables, rules.rows(Mover::Traveller, tile, mode.heading()), tile);
            }
            for (rows, tiles) in tables {
                for row in rows {
                    let [branch] = &row.branches[..] else { return Err(UNEVEN.into()) };
                    self.add_branch(done, branch, tiles)?;
                }
            }
            done += 1;
        }
        Ok(())
    }

    /// Whether a jump may end in the same state as a step does. The two would be counted as different routes.
    pub fn has_twins(&self) -> bool {
        let lands = |one: &SortedMove| (one.plain.modes, one.offset);
        let mut jumps = self.moves.iter().filter(|one| one.heading.is_none());
        jumps.any(|jump| self.moves.iter().any(|step| step.heading.is_some() && lands(step) == lands(jump)))
    }

    fn add_branch(&mut self, mode: usize, branch: &Branch, tiles: ByteSet) -> Attempt<()> {
        let (scene, before) = (self.automaton.scene, self.modes[mode].heading());
        let reads_tile = |amount: &Expr| amount.needs().any(Needs::CELL);
        (!branch.terms.updates.iter().any(|update| reads_tile(&update.amount))).then_some(()).ok_or(UNEVEN)?;
        let registers = self.automaton.registers(self.modes[mode]);
        let Some(left) = updated(scene, &branch.terms, At::NOWHERE.holding(registers))? else { return Ok(()) };
        let leaving = tile_terms(scene, &branch.terms, tiles, registers);
        let entries = self.entries(left)?;
        // Only a step can leave the board.
        let rim = (!scene.problem.rules.piece(RIM).blocks()).then(|| (no_terms([RIM].into_iter().collect()), left));
        let pivots = branch.pivots.iter().map(|heading| ((0, 0), Some(heading), vec![(no_terms(tiles), left)]));
        let moves = offsets::of_whole_branch(scene, &Branch { pivots: Default::default(), ..branch.clone() });
        let moves = moves.ok_or(UNEVEN)?.into_iter().map(|(offset, heading)| {
            (offset, heading, entries.iter().cloned().chain(rim.clone().filter(|_| heading.is_some())).collect())
        });
        let shape = scene.problem.shape;
        for ((down, right), heading, passages) in pivots.chain(moves) {
            if down.unsigned_abs() > shape.rows as u64 || right.unsigned_abs() > shape.cols as u64 {
                continue;
            }
            for (entering, registers) in passages {
                let (offset, headings) = ([down, right], [before, heading.unwrap_or(before)]);
                let modes = [mode, self.number(headings[1], registers)?];
                let plain = TolledMove { modes, offset: down as isize * shape.stride() as isize + right as isize };
                let case = MoveCase { offset, headings, leaving: leaving.clone(), entering };
                self.add_case(SortedMove { plain, offset: (down, right), heading, cases: Vec::new() }, case)?;
            }
        }
        Ok(())
    }

    fn add_case(&mut self, own: SortedMove, case: MoveCase) -> Attempt<()> {
        let key = |one: &SortedMove| (one.plain.modes, one.offset, one.heading);
        match self.moves.iter().position(|known| key(known) == key(&own)) {
            Some(known) => self.moves[known].cases.push(case),
            None => self.moves.push(SortedMove { cases: vec![case], ..own }),
        }
        let cases: usize = self.moves.iter().map(|one| one.cases.len()).sum();
        Ok((self.moves.len() <= MAX_MOVES && cases <= MAX_CASES).then_some(()).ok_or(MANY_MOVES)?)
    }

    /// The ways onto a cell with these registers.
    fn entries(&self, registers: Registers) -> Attempt<Vec<TermsAndRegisters>> {
        let (scene, mut groups) = (self.automaton.scene, Vec::new());
        for &tile in &self.ground {
            let terms = &scene.problem.rules.piece(tile).terms;
            if let Some(after) = updated(scene, terms, At::tile(tile).holding(registers))? {
                add_tile(&mut groups, (terms, after), tile);
            }
        }
        Ok(groups
            .into_iter()
            .map(|((terms, after), tiles)| (tile_terms(scene, terms, tiles, registers), after))
            .collect())
    }
}

fn add_tile<K: PartialEq>(groups: &mut Vec<(K, ByteSet)>, key: K, tile: TileId) {
    match groups.iter_mut().find(|(known, _)| *known == key) {
        Some((_, tiles)) => tiles.insert(tile),
        None => groups.push((key, [tile].into_iter().collect())),
    }
}

/// The registers after some terms' updates, unless one leaves its range.
fn updated(scene: &Scene, terms: &Terms, at: At) -> Attempt<Option<Registers>> {
    terms.updates.iter().all(|update| update.amount.needs().within(Needs::TABULATED)).then_some(()).ok_or(UNEVEN)?;
    speculate(scene.updated(&terms.updates, at, at.registers))
}

fn tile_terms(scene: &Scene, terms: &Terms, tiles: ByteSet, registers: Registers) -> TileTerms {
    let bind = |expr: &Option<Expr>| expr.as_ref().map(|expr| with_registers(scene, expr, registers));
    TileTerms { tiles, condition: bind(&terms.condition).unwrap_or(Expr::TRUE), cost: bind(&terms.cost) }
}

fn no_terms(tiles: ByteSet) -> TileTerms {
    TileTerms { tiles, condition: Expr::TRUE, cost: None }
}
