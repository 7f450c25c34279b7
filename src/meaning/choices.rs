//! The choices that a problem leaves open, and the configurations that settle them.

use std::sync::Arc;

use super::{At, Problem, Scene};
use crate::base::bits::{ByteSet, Numbers, Plane};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Demand, Tile, TileId};

/// One way to settle every choice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    /// The cells whose tile is not their symbol's first option, in reading order.
    pub changes: Vec<(Place, TileId)>,
    pub start: StartPick,
    /// By `choose` statement, what each cell holds. It is empty for the board as read.
    pub chosen: Arc<[Numbers]>,
}

/// One thing that a configuration may say of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Tile(TileId),
    Number {
        field: usize,
        number: i64,
    },
    /// Whether the cell is linked to its neighbour, or in one part with it.
    Join {
        field: usize,
        heading: Heading,
        is_joined: bool,
    },
}

/// The chosen start place and heading. What is not chosen is `None`, and all of it applies at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StartPick {
    pub place: Option<Place>,
    pub heading: Option<Heading>,
}

/// Between `least` and `most` of these cells take a piece of one placement.
#[derive(Debug)]
pub struct Quota {
    pub placement: usize,
    pub cells: Plane,
    pub least: usize,
    /// `usize::MAX` for no bound.
    pub most: usize,
}

/// The cells that have a choice, in reading order, each with its tiles in the order of `find all`.
/// Under a restriction a cell may be left with one tile, or none.
#[derive(Debug, Default)]
pub struct Slots {
    pub places: Vec<Place>,
    ends: Vec<usize>,
    tiles: Vec<TileId>,
}

impl Slots {
    pub fn options(&self, slot: usize) -> &[TileId] {
        let start = slot.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.tiles[start..self.ends[slot]]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Place, &[TileId])> {
        self.places.iter().enumerate().map(|(slot, &place)| (place, self.options(slot)))
    }
}

impl Problem<'_> {
    /// The tiles that a cell may take: its own as written, then the placed ones.
    pub fn options_at(&self, cell: Place) -> impl Iterator<Item = TileId> {
        let symbol = usize::from(self.board.symbols()[cell.index()]);
        let placements = self.rules.placements.iter().zip(&self.regions);
        let here = placements.filter(move |(_, region)| region.contains(cell));
        let placed = here.flat_map(move |(placement, _)| &placement.tiles[symbol]);
        let all = self.rules.options[symbol].iter().chain(placed).copied();
        all.filter(move |&tile| self.allows(cell, Choice::Tile(tile)))
    }

    /// Whether the restriction leaves a choice open.
    pub fn allows(&self, cell: Place, choice: Choice) -> bool {
        self.restriction.is_none_or(|allows| allows(cell, choice))
    }

    /// Whether a configuration makes a choice. As a restriction, this holds cells to that configuration.
    pub fn makes(&self, config: &Config, cell: Place, choice: Choice) -> bool {
        match choice {
            Choice::Tile(tile) => match config.changes.binary_search_by_key(&cell, |&(changed, _)| changed) {
                Ok(index) => config.changes[index].1 == tile,
                Err(_) => self.board.symbols()[cell.index()] == tile,
            },
            Choice::Number { field, number } => config.chosen[field].get(cell) == Some(number),
            Choice::Join { field, heading, is_joined } => {
                self.is_joined(field, &config.chosen[field], cell, heading) == is_joined
            }
        }
    }

    /// The cells that have a choice.
    pub fn open_cells(&self) -> Plane {
        self.regions.iter().fold(self.choose_cells(), Plane::union)
    }

    fn choose_cells(&self) -> Plane {
        let chosen = self.rules.options.iter().filter(|options| options.len() > 1);
        let symbols: ByteSet = chosen.map(|options| options[0]).collect();
        match symbols == ByteSet::default() {
            true => Plane::empty(self.shape),
            false => Plane::matching(self.board.symbols(), &symbols),
        }
    }

    pub fn slots(&self) -> Result<Slots> {
        let (mut slots, cells) = (Slots::default(), self.open_cells());
        slots.places.reserve(cells.count());
        slots.ends.reserve(cells.count());
        for cell in cells.iter() {
            self.watch.tick()?;
            slots.places.push(cell);
            self.options_at(cell).for_each(|tile| slots.tiles.push(tile));
            slots.ends.push(slots.tiles.len());
        }
        Ok(slots)
    }

    /// The configuration with these tiles on these cells, which are in reading order.
    pub fn config(&self, tiles: impl IntoIterator<Item = (Place, TileId)>, start: StartPick) -> Config {
        let symbols = self.board.symbols();
        let changes = tiles.into_iter().filter(|(cell, tile)| symbols[cell.index()] != *tile);
        Config { changes: changes.collect(), start, ..Config::default() }
    }

    /// Whether a configuration takes only what is on offer, and meets every quota.
    pub fn offers(&self, config: &Config) -> bool {
        let is_met = |quota: &Quota| {
            let counts = |&&(cell, tile): &&(Place, TileId)| {
                self.rules.tile(tile).placement == Some(quota.placement) && quota.cells.contains(cell)
            };
            (quota.least..=quota.most).contains(&config.changes.iter().filter(counts).count())
        };
        let is_offered = |&(cell, tile): &(Place, TileId)| {
            let Tile { symbol, placement, .. } = self.rules.tile(tile);
            symbol == self.board.symbols()[cell.index()]
                && placement.is_none_or(|placement| self.regions[placement].contains(cell))
                && self.allows(cell, Choice::Tile(tile))
        };
        config.changes.is_sorted_by(|(before, _), (after, _)| before < after)
            && config.changes.iter().all(is_offered)
            && self.quotas.iter().all(is_met)
            && config.chosen.len() == self.open_fields.len()
            && config.chosen.iter().enumerate().all(|(field, filled)| self.offers_field(field, filled))
            && self.start_picks().contains(&config.start)
    }

    /// Every way to choose the start, in the order that breaks ties. One, if nothing is chosen.
    pub fn start_picks(&self) -> Vec<StartPick> {
        let chosen = self.rules.start.as_ref().map(|start| (start.chooses_place, start.chooses_heading));
        let pick = |place, heading| StartPick { place, heading };
        let places = self.starts.places.iter().copied();
        match chosen.unwrap_or_default() {
            (false, false) => vec![StartPick::default()],
            (true, false) => places.map(|place| pick(Some(place), None)).collect(),
            (false, true) => self.starts.all_headings(self.shape).map(|heading| pick(None, Some(heading))).collect(),
            (true, true) => {
                let at = |place| {
                    self.starts.headings(self.shape, place).map(move |heading| pick(Some(place), Some(heading)))
                };
                places.flat_map(at).collect()
            }
        }
    }
}

/// Each placement's region, and the quotas of them all.
pub(super) fn bind_placements(scene: &Scene) -> Result<(Vec<Plane>, Vec<Quota>)> {
    let (mut regions, mut quotas) = (Vec::new(), Vec::new());
    for (index, placement) in scene.problem.rules.placements.iter().enumerate() {
        let demands = placement.demands.iter().map(|demand| bind_demand(scene, demand));
        let demands: Vec<(Plane, Option<usize>)> = demands.collect::<Result<_>>()?;
        let in_subset = |subset: usize| {
            demands.iter().enumerate().filter(move |(at, _)| subset >> at & 1 == 1).map(|(_, demand)| demand)
        };
        let union =
            |subset| in_subset(subset).fold(Plane::empty(scene.problem.shape), |all, (cells, _)| all.union(cells));
        // Hall's conditions, on both sides: the cells that are taken can be shared out among the
        // statements exactly when every subset of those has enough of them and not too many.
        let everything = (1 << demands.len()) - 1;
        for subset in 1..=everything {
            let least = in_subset(subset).filter_map(|(_, count)| *count).fold(0, usize::saturating_add);
            let is_exact = in_subset(subset).all(|(_, count)| count.is_some());
            let most = if is_exact { least } else { usize::MAX };
            let mut require = |cells, least, most| {
                if least > 0 || most < usize::MAX {
                    quotas.push(Quota { placement: index, cells, least, most });
                }
            };
            if subset == everything {
                require(union(subset), least, most);
            } else {
                require(union(subset), least, usize::MAX);
                require(union(subset).difference(&union(everything ^ subset)), 0, most);
            }
        }
        regions.push(union(everything));
    }
    Ok((regions, quotas))
}

fn bind_demand(scene: &Scene, demand: &Demand) -> Result<(Plane, Option<usize>)> {
    let problem = scene.problem;
    let cells = scene.instruments.select(scene, &demand.on)?;
    if let Some(cell) = problem.choose_cells().intersection(&cells).iter().next() {
        let (row, col) = problem.shape.coordinates(cell);
        return Err(Diagnostic::error("a piece cannot be placed on a `choose` cell")
            .label(demand.span, format!("this matches ({row}, {col}), which has options of its own"))
            .hint("narrow the condition, or add the piece to that cell's options")
            .into());
    }
    let Some(count) = &demand.count else {
        return Ok((cells, None));
    };
    let count = scene.finite(count, At::NOWHERE, demand.span)?;
    let negative = |_| {
        Diagnostic::error("cannot place a negative number of pieces")
            .label(demand.span, format!("this asks for {count}"))
    };
    Ok((cells, Some(usize::try_from(count).map_err(negative)?)))
}
