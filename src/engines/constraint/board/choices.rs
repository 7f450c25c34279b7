//! The choices of a problem, as the groups of a model.

use super::fields::{ChosenVariables, NumberVariables};
use crate::algorithms::sat::{Group, Lit, Model, Solution};
use crate::base::bits::ByteSet;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::language::rules::{Atom, Expr, Needs, TileId};
use crate::meaning::{Choice, Config, Problem, Quota, StartPick};

/// Past this, room that is never used would weigh on the memory limit.
const MAX_EXPECTED_GROUPS: usize = 1 << 14;

pub struct Choices<'a> {
    problem: &'a Problem<'a>,
    pub picks: Vec<StartPick>,
    /// Chooses among `picks`.
    pub start: Group,
    /// The cells that have a choice, in reading order.
    pub open: Vec<Place>,
    /// The tiles that some such cell may take.
    pub offered: ByteSet,
    symbols: &'a [TileId],
    /// By place, the index of its list of options, or 0 if that is its symbol's.
    lists: Vec<u32>,
    /// Where each list begins. The first lists hold one symbol each, as a certainty.
    starts: Vec<u32>,
    options: Vec<(TileId, Lit)>,
    pub fields: ChosenVariables,
}

impl<'a> Choices<'a> {
    /// The groups are made in the order of `find all`. A wide range of numbers is cut short after `cap`.
    pub fn new(problem: &'a Problem<'a>, cap: Option<i64>, model: &mut Model) -> Attempt<Self> {
        let (picks, slots) = (problem.start_picks(), problem.slots()?);
        model.expect_groups(slots.places.len().min(MAX_EXPECTED_GROUPS));
        let start = model.group(picks.len());
        let mut options: Vec<_> =
            (0..problem.rules.options.len()).map(|symbol| (symbol as TileId, Lit::TRUE)).collect();
        let mut starts: Vec<u32> = (0..=options.len() as u32).collect();
        options.reserve(2 * slots.places.len());
        starts.reserve(slots.places.len());
        let (mut lists, mut offered) = (vec![0; problem.shape.place_count()], ByteSet::default());
        for (cell, tiles) in slots.iter() {
            problem.watch.tick()?;
            let group = model.group(tiles.len());
            for (option, &tile) in tiles.iter().enumerate() {
                options.push((tile, group.option(option)));
                offered.insert(tile);
            }
            lists[cell.index()] = starts.len() as u32 - 1;
            starts.push(options.len() as u32);
        }
        let (symbols, fields) = (problem.board.symbols(), ChosenVariables::new(problem, cap, model)?);
        Ok(Self { problem, picks, start, open: slots.places, offered, symbols, lists, starts, options, fields })
    }

    /// Each tile that a place may hold, with the literal that says it does.
    #[inline]
    pub fn options(&self, place: Place) -> &[(TileId, Lit)] {
        let list = match self.lists[place.index()] {
            0 => usize::from(self.symbols[place.index()]),
            list => list as usize,
        };
        &self.options[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// Pushes literals of which one holds exactly when the place's tile passes the test.
    #[inline]
    pub fn push_taking(&self, place: Place, test: impl Fn(TileId) -> bool, out: &mut Vec<Lit>) {
        let (start, options) = (out.len(), self.options(place));
        for &(tile, lit) in options {
            if test(tile) {
                out.push(lit);
            }
        }
        if out.len() - start == options.len() {
            out.truncate(start);
            out.push(Lit::TRUE);
        }
    }

    /// Holds unless the place blocks.
    pub fn passable(&self, place: Place, model: &mut Model) -> Lit {
        let blocking = self.options(place).iter().filter(|&&(tile, _)| self.problem.rules.piece(tile).blocks());
        !model.or(blocking.map(|&(_, lit)| lit))
    }

    /// The sum that a quota bounds, with its least and its greatest value.
    pub fn quota(&self, quota: &Quota) -> (Vec<(i64, Lit)>, i64, i64) {
        let options = quota.cells.iter().flat_map(|cell| self.options(cell)).copied();
        let placed = options.filter(|&(tile, _)| self.problem.rules.tile(tile).placement == Some(quota.placement));
        let bound = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        (placed.map(|(_, lit)| (1, lit)).collect(), bound(quota.least), bound(quota.most))
    }

    pub fn config(&self, solution: &Solution) -> Config {
        let taken = |cell| self.options(cell).iter().find(|(_, lit)| solution.holds(*lit));
        let tiles = self.open.iter().map(|&cell| (cell, taken(cell).expect("every cell takes an option").0));
        let pieces = self.problem.config(tiles, self.picks[solution.choice(self.start)]);
        Config { chosen: self.fields.filled(self.problem, solution), ..pieces }
    }

    /// Each option of a cell's choices, with what it says of the cell. Numbers in binary are left out.
    pub fn named_options(&self) -> Vec<(Place, Choice, Lit)> {
        let mut named = Vec::new();
        for &cell in &self.open {
            named.extend(self.options(cell).iter().map(|&(tile, lit)| (cell, Choice::Tile(tile), lit)));
        }
        for (field, open) in self.problem.open_fields.iter().enumerate() {
            for &(cell, _) in &open.ranges {
                if let Some(NumberVariables::Options { options, .. }) = self.fields.number(field, cell) {
                    named.extend(options.iter().map(|&(number, lit)| (cell, Choice::Number { field, number }, lit)));
                }
            }
            for (side, &joined) in open.sides.iter().zip(self.fields.sides(field)) {
                let (both, heading) = ([(true, joined), (false, !joined)], side.heading);
                named.extend(
                    both.map(|(is_joined, lit)| (side.cells[0], Choice::Join { field, heading, is_joined }, lit)),
                );
            }
        }
        named
    }

    /// For the constant and so many variables, where the cell of each one's choice comes by rows and by columns.
    pub fn ranks(&self, variables: usize) -> Vec<[u32; 2]> {
        let (shape, mut ranks) = (self.problem.shape, vec![[0; 2]; variables + 1]);
        let mut place = |cell: Place, lit: Lit| {
            let (row, col) = shape.coordinates(cell);
            ranks[lit.variable()] = [cell.0, (col * (shape.rows + 1) + row) as u32];
        };
        self.open.iter().for_each(|&cell| self.options(cell).iter().for_each(|option| place(cell, option.1)));
        for (field, open) in self.problem.open_fields.iter().enumerate() {
            open.sides.iter().zip(self.fields.sides(field)).for_each(|(side, &joined)| place(side.cells[0], joined));
            for &(cell, _) in &open.ranges {
                let weighted = self.fields.number(field, cell).map(|number| match number {
                    NumberVariables::Options { options, .. } => options,
                    NumberVariables::Bits { bits, .. } => bits,
                });
                weighted.into_iter().flatten().for_each(|&(_, lit)| place(cell, lit));
            }
        }
        ranks
    }

    /// The options of every choice.
    pub fn all_options(&self) -> Vec<Lit> {
        self.piece_options()
            .chain((0..self.problem.open_fields.len()).flat_map(|field| self.fields.options(field)))
            .collect()
    }

    /// The options of the choices that an expression may read.
    pub fn options_read_by(&self, expr: &Expr) -> Vec<Lit> {
        if expr.needs().any(Needs::LIGHT | Needs::TRAVELLER) {
            return self.all_options();
        }
        let is_read =
            |&field: &usize| expr.any_atom(&mut |atom| [Atom::Chosen(field), Atom::Link(field)].contains(&atom));
        let of_fields =
            (0..self.problem.open_fields.len()).filter(is_read).flat_map(|field| self.fields.options(field));
        self.piece_options().filter(|_| expr.needs().any(Needs::PIECES)).chain(of_fields).collect()
    }

    fn piece_options(&self) -> impl Iterator<Item = Lit> {
        self.start.options().chain(self.options.iter().map(|option| option.1))
    }
}
