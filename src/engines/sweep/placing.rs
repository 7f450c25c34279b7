//! The candidates of a goal whose only choice of piece is one `place N`.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::cell_sums::{WeightedCells, add_all, change, weighted_cells};
use super::inputs::{GoalInputs, INFINITE};
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::select::tiles_meeting;
use crate::engines::{Attempt, Decline, Halt, speculate};
use crate::language::rules::{Aggregate, Atom, Expr, TileId};
use crate::meaning::{At, Problem, Quota, Scene};

pub struct ExactPlacement<'a> {
    problem: &'a Problem<'a>,
    /// The cells that may be taken.
    pub cells: &'a Plane,
    /// The symbols that those cells may hold.
    pub symbols: Vec<TileId>,
    /// How many pieces are on offer.
    pub options: usize,
    /// How many are to be placed.
    pub count: usize,
}

impl<'a> ExactPlacement<'a> {
    pub fn of(problem: &'a Problem<'a>, counts: RangeInclusive<usize>) -> Attempt<Self> {
        let ([placement], [Quota { cells, least, most, .. }]) = (&problem.rules.placements[..], &problem.quotas[..])
        else {
            return Err(Halt::Unrelated);
        };
        if least != most || !counts.contains(most) || super::has_options(problem) || placement.demands.len() != 1 {
            return Err(Halt::Unrelated);
        }
        let scene = problem.as_read();
        let allowed = tiles_meeting(&scene, &placement.demands[0].on);
        let symbols: Vec<_> =
            scene.present_tiles().filter(|&symbol| allowed.is_none_or(|tiles| tiles.contains(symbol))).collect();
        let options = symbols.first().map_or(0, |&symbol| placement.tiles[usize::from(symbol)].len());
        Ok(Self { problem, cells, symbols, options, count: *most })
    }

    /// The tile that an option makes of a symbol.
    #[inline(always)]
    pub fn tile(&self, symbol: TileId, option: usize) -> TileId {
        self.problem.rules.placements[0].tiles[usize::from(symbol)][option]
    }

    /// The board with an option on every cell that might take it.
    pub fn everywhere(&self, option: usize) -> Scene<'a> {
        let mut scene = self.problem.as_read();
        let mut replacements: [TileId; 256] = std::array::from_fn(|tile| tile as TileId);
        for &symbol in &self.symbols {
            replacements[usize::from(symbol)] = self.tile(symbol, option);
            scene.counts.swap(usize::from(symbol), usize::from(self.tile(symbol, option)));
        }
        scene.tiles = Cow::Owned(scene.tiles.iter().map(|&tile| replacements[usize::from(tile)]).collect());
        scene
    }
}

/// The inputs that a candidate changes only on its own cell: `price`, and some functions over cells.
pub struct OwnCellInputs<'a> {
    /// Their readings on the board as read. All others are 0.
    pub as_read: Vec<i64>,
    /// By option, what each cell adds by taking it.
    changes: Vec<Vec<WeightedCells>>,
    price: Option<PriceInput<'a>>,
}

impl<'a> OwnCellInputs<'a> {
    pub fn new(
        scene: &'a Scene<'a>,
        inputs: &GoalInputs,
        functions: &[(usize, &Aggregate)],
        placing: &ExactPlacement,
    ) -> Attempt<Self> {
        let (ordinary, mut as_read) = (weighted_cells(scene, functions.iter().copied())?, vec![0; inputs.list.len()]);
        add_all(&ordinary, &mut as_read);
        let mut changes = vec![Vec::new(); placing.options];
        for (option, own) in changes.iter_mut().enumerate().filter(|_| !ordinary.is_empty()) {
            *own = change(&ordinary, &weighted_cells(&placing.everywhere(option), functions.iter().copied())?);
        }
        let price = PriceInput::of(scene, inputs)?;
        price.iter().for_each(|price| as_read[price.input] = price.as_read);
        Ok(Self { as_read, changes, price })
    }

    /// Turns those readings into a candidate's, whose option makes a cell into the `placed` tile.
    #[inline(always)]
    pub fn add(&self, cell: Place, option: usize, placed: TileId, readings: &mut [i64]) -> Attempt<()> {
        self.changes[option].iter().for_each(|weighted| weighted.add_cell(cell, readings));
        self.price.as_ref().map_or(Ok(()), |price| price.read(cell, placed, readings))
    }
}

/// The input for `price`, if the goal has one.
pub struct PriceInput<'a> {
    scene: &'a Scene<'a>,
    input: usize,
    as_read: i64,
}

const TOO_DEAR: Decline = Decline::because("a price is too large");

impl<'a> PriceInput<'a> {
    pub fn of(scene: &'a Scene<'a>, inputs: &GoalInputs) -> Attempt<Option<Self>> {
        let Some(input) = inputs.index_of(Atom::Price) else { return Ok(None) };
        let as_read = speculate(scene.value(&Expr::Atom(Atom::Price)))?;
        Ok(Some(Self { scene, input, as_read: as_read.to_int().ok_or(TOO_DEAR)? }))
    }

    pub fn read(&self, cell: Place, placed: TileId, readings: &mut [i64]) -> Attempt<()> {
        let price_of = |tile| -> Attempt<i128> {
            let price =
                self.scene.value_at(&self.scene.problem.rules.piece(tile).price, At { tile, ..self.scene.at(cell) });
            Ok(speculate(price)?.to_int().ok_or(TOO_DEAR)?.into())
        };
        let total = i128::from(self.as_read) - price_of(self.scene.tiles[cell.index()])? + price_of(placed)?;
        readings[self.input] = i64::try_from(total).ok().filter(|&total| total != INFINITE).ok_or(TOO_DEAR)?;
        Ok(())
    }
}
