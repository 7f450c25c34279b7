//! What each symbol's pieces do between the four sides of a cell. A side is named by the heading that
//! leaves through it.

mod facts;

use std::sync::Arc;

use super::charges::{CellCharges, Offer};
use super::objective::PriceGoal;
use crate::algorithms::kernels::sides::{Crossing, CrossingTable, opposite};
use crate::algorithms::kernels::turns::TurningTiles;
use crate::base::bits::{ByteSet, Plane};
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::order::sort_by_numbers;
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Mover, Needs, RIM, Terms, TileId, Value};
use crate::meaning::{At, Problem, Scene};

/// The junctions of the symbols on a board, and the [`facts`] that hold for all of them.
pub struct Junctions {
    /// By symbol. One that is not on the board has no pieces.
    pub by_symbol: Vec<Junction>,
    pub ways: CrossingTable,
    pub sides_are_exact: Result<(), Decline>,
    pub pieces_serve_once: Result<(), Decline>,
    pub turns: Result<TurnCosts, Decline>,
}

/// The pieces that one symbol offers.
#[derive(Default)]
pub struct Junction {
    /// Cheapest first, and otherwise as written.
    pieces: Vec<Switch>,
    /// By the two sides of a crossing, the least surcharge of a piece that makes it.
    costs: [[Option<i64>; 4]; 4],
    /// The charge of the cheapest piece less that of the symbol as read.
    rebate: i64,
}

/// A piece as a set of crossings.
struct Switch {
    offer: Offer,
    blocks: bool,
    /// By the side that is entered.
    exits: [Headings; 4],
}

/// The fact that only turns cost anything: every cell either stops every run or lets both axes
/// straight through for nothing, and wherever one turn is on offer all are, at one surcharge.
#[derive(Clone, Copy, Default)]
pub struct TurnCosts {
    pub tiles: TurningTiles,
    pub surcharge: i64,
}

fn crossings() -> impl Iterator<Item = Crossing> {
    (0..16).map(|pair| [pair / 4, pair % 4]).filter(|[from, to]| from != to)
}

impl Junctions {
    pub fn of(problem: &Problem) -> Attempt<Arc<Self>> {
        if problem.restriction.is_some() {
            return Err(Decline::because("some cells have lost options").into());
        }
        // The goal's normal form may hold numbers from the board, and so differ from the one that was kept.
        let derive = || Self::derive(problem).map(Arc::new);
        let expressions = || problem.goal.expressions().map(|(expr, _)| expr);
        let (kept_for, kept) = &*problem.memo(|| (Vec::from_iter(expressions().cloned()), derive()));
        if expressions().eq(kept_for) { kept.clone() } else { derive() }
    }

    fn derive(problem: &Problem) -> Attempt<Self> {
        let charges = CellCharges::of(problem)?;
        if !charges.is_by_tile {
            return Err(Decline::because("the price of a piece depends on more than its symbol").into());
        }
        if problem.puzzle.compass != Headings::FOUR {
            return Err(Decline::because("there are eight headings").into());
        }
        if let Some(register) = problem.rules.registers.first() {
            return Err(Decline::at(register.span, "the traveller has a register").into());
        }
        let (scene, present) = (problem.as_read(), problem.board.present());
        let symbols = (0..problem.rules.options.len()).map(|symbol| symbol as TileId);
        let junction = |symbol| match symbol == RIM || present.contains(symbol) {
            true => Junction::derive(&scene, &charges, symbol),
            false => Ok(Junction::default()),
        };
        let by_symbol: Vec<Junction> = symbols.map(junction).collect::<Attempt<_>>()?;
        let ways = CrossingTable::new(by_symbol.iter().map(|junction| junction.costs));
        let unless = |objection: fn(&Junction) -> Option<&'static str>| {
            let mut symbols = by_symbol.iter().zip(&problem.puzzle.legend.symbols);
            symbols
                .find_map(|(junction, symbol)| Some(Decline::at(symbol.span, objection(junction)?)))
                .map_or(Ok(()), Err)
        };
        let sides_are_exact = unless(Junction::objection_to_sides);
        let pieces_serve_once = unless(Junction::objection_to_single_use);
        let turns = sides_are_exact.and_then(|()| TurnCosts::derive(&by_symbol, present));
        Ok(Self { by_symbol, ways, sides_are_exact, pieces_serve_once, turns })
    }

    pub fn at(&self, problem: &Problem, place: Place) -> &Junction {
        &self.by_symbol[usize::from(problem.board.symbols()[place.index()])]
    }

    /// Whether some piece takes a traveller that arrives at a place on, other than back.
    pub fn leads_on(&self, problem: &Problem, place: Place, heading: Heading) -> bool {
        self.at(problem, place).costs[opposite(heading.quarter())].iter().any(Option::is_some)
    }

    /// Whether few cells turn a traveller that pays nothing, so that cheap paths run straight side by side.
    pub fn has_long_runs(&self, problem: &Problem) -> bool {
        let bends = |junction: &Junction| {
            junction.cost([0, 2]) != Some(0) && crossings().any(|crossing| junction.cost(crossing).is_some())
        };
        let bending = self.by_symbol.iter().zip(&problem.board.counts).filter(|(junction, _)| bends(junction));
        8 * bending.map(|(_, cells)| cells).sum::<usize>() < problem.shape.cell_count()
    }

    /// The goal's answer, given the sum of the surcharges on the cheapest path, unless that is over budget.
    pub fn answer(&self, problem: &Problem, surcharge: i64) -> Attempt<Option<Value>> {
        let rebates =
            self.by_symbol.iter().zip(&problem.board.counts).map(|(junction, &cells)| junction.rebate * cells as i64);
        let (goal, excess) = (PriceGoal::of(problem)?, surcharge + rebates.sum::<i64>());
        (excess <= goal.max_excess()?).then(|| goal.answer(excess)).transpose()
    }

    /// Whether on each cell one piece makes all of a path's crossings, for no more than the path paid.
    pub fn is_route(&self, problem: &Problem, path: &[(Place, Crossing)]) -> bool {
        let mut path = Vec::from_iter(path.iter().filter(|(cell, _)| self.at(problem, *cell).pieces.len() > 1));
        sort_by_numbers(&mut path, |(cell, _)| (cell.0.into(), 0));
        path.chunk_by(|one, other| one.0 == other.0).filter(|here| here.len() > 1).all(|here| {
            let (junction, made) = (self.at(problem, here[0].0), Vec::from_iter(here.iter().map(|step| step.1)));
            junction.affords(&made, made.iter().filter_map(|&crossing| junction.cost(crossing)).sum())
        })
    }

    /// In reading order, the cheapest piece for each cell that makes all of that cell's crossings.
    /// Cells that may as well stay as they were read are left out.
    pub fn pieces_for(&self, problem: &Problem, mut path: Vec<(Place, Crossing)>) -> Vec<(Place, TileId)> {
        let symbols = (0..=TileId::MAX).zip(&self.by_symbol).filter(|(_, junction)| junction.rebate != 0);
        let mut cells = Plane::matching(problem.board.symbols(), &symbols.map(|(symbol, _)| symbol).collect());
        path.iter().for_each(|&(cell, _)| cells.insert(cell));
        sort_by_numbers(&mut path, |(cell, _)| (cell.0.into(), 0));
        let mut rest = &path[..];
        let furnished = cells.iter().filter_map(|cell| {
            let here = rest.split_off(..rest.iter().take_while(|(other, _)| *other == cell).count())?;
            let serves = |piece: &&Switch| here.iter().all(|&(_, crossing)| piece.makes(crossing));
            Some((cell, self.at(problem, cell).pieces.iter().find(serves)?.offer.tile))
        });
        furnished.collect()
    }
}

impl Junction {
    fn derive(scene: &Scene, charges: &CellCharges, symbol: TileId) -> Attempt<Self> {
        let mut offers = Vec::new();
        let rebate =
            charges.list_offers(scene, At::tile(symbol), tiles_on_offer(scene, symbol)?.into_iter(), &mut offers)?;
        sort_by_numbers(&mut offers, |offer| (offer.surcharge.unsigned_abs(), 0));
        let pieces = offers.into_iter().map(|offer| Switch::derive(scene, offer));
        let mut junction = Self { pieces: pieces.collect::<Attempt<_>>()?, rebate, ..Self::default() };
        crossings().for_each(|[from, to]| junction.costs[from][to] = junction.cost_of_all(&[[from, to]]));
        Ok(junction)
    }

    /// The least surcharge of a piece that makes all these crossings.
    fn cost_of_all(&self, crossings: &[Crossing]) -> Option<i64> {
        let serves = |piece: &&Switch| crossings.iter().all(|&crossing| piece.makes(crossing));
        self.pieces.iter().find(serves).map(|piece| piece.offer.surcharge)
    }

    fn cost(&self, [from, to]: Crossing) -> Option<i64> {
        self.costs[from][to]
    }

    fn affords(&self, crossings: &[Crossing], budget: i64) -> bool {
        self.cost_of_all(crossings).is_some_and(|cost| cost <= budget)
    }

    /// Whether the piece that stands here, off the path, can be entered.
    pub fn is_enterable(&self) -> bool {
        !self.pieces[0].blocks
    }

    /// The headings in which any piece here sends the traveller, if the one that stands here off the
    /// path sends it in all of them.
    pub fn free_exits(&self) -> Option<Headings> {
        let all = self.pieces.iter().fold(Headings::NONE, |all, piece| all | piece.all_exits());
        (all == self.pieces[0].all_exits()).then_some(all)
    }
}

/// The tiles that every cell of a symbol may take.
fn tiles_on_offer(scene: &Scene, symbol: TileId) -> Attempt<Vec<TileId>> {
    let rules = scene.problem.rules;
    let mut tiles = rules.options[usize::from(symbol)].clone();
    for placement in rules.placements.iter().filter(|_| symbol != RIM) {
        let mut applies = false;
        for demand in &placement.demands {
            if !demand.on.needs().within(Needs::TILE) {
                return Err(
                    Decline::at(demand.span, "where a piece may be placed depends on more than the symbol").into()
                );
            }
            applies |= speculate(scene.holds_at(&demand.on, At::tile(symbol)))?;
        }
        tiles.extend(placement.tiles[usize::from(symbol)].iter().filter(|_| applies));
    }
    Ok(tiles)
}

impl Switch {
    fn derive(scene: &Scene, offer: Offer) -> Attempt<Self> {
        let (rules, tile) = (scene.problem.rules, offer.tile);
        let conditional = |span| Decline::at(span, "a move depends on more than the piece and the heading");
        let always_allows = |terms: &Terms| {
            terms.needs().within(Needs::TABULATED) && matches!(scene.effect(terms, At::tile(tile)), Ok(Some(_)))
        };
        let rows = Headings::FOUR.iter().flat_map(|heading| rules.rows(Mover::Traveller, tile, heading));
        let terms = rows.flat_map(|row| &row.branches).map(|branch| &branch.terms);
        if let Some(terms) = terms.chain([&rules.piece(tile).terms]).find(|terms| !always_allows(terms)) {
            return Err(conditional(terms.origin.0).into());
        }
        let mut exits = [Headings::NONE; 4];
        for heading in Headings::FOUR.iter() {
            exits[opposite(heading.quarter())] = rules.exits(Mover::Traveller, tile, heading).map_err(conditional)?;
        }
        Ok(Self { offer, blocks: rules.piece(tile).blocks(), exits })
    }

    fn makes(&self, [from, to]: Crossing) -> bool {
        self.exits[from].contains(Heading::from_quarter(to))
    }

    fn all_exits(&self) -> Headings {
        self.exits.iter().fold(Headings::NONE, |all, &exits| all | exits)
    }
}

impl TurnCosts {
    fn derive(by_symbol: &[Junction], present: ByteSet) -> Result<Self, Decline> {
        let (mut turns, mut surcharge) = (Self::default(), None);
        for (symbol, junction) in (0..=TileId::MAX).zip(by_symbol).filter(|&(symbol, _)| present.contains(symbol)) {
            let (straight, turn) = (junction.cost([0, 2]), junction.cost([0, 1]));
            let is_uniform = crossings()
                .all(|[from, to]| junction.cost([from, to]) == if to == opposite(from) { straight } else { turn });
            match (straight, turn) {
                (None, None) if is_uniform => turns.tiles.has_walls = true,
                (Some(0), None) if is_uniform => turns.tiles.open.insert(symbol),
                (Some(0), Some(turn)) if is_uniform && *surcharge.get_or_insert(turn) == turn => {
                    turns.tiles.open.insert(symbol);
                    turns.tiles.turning.insert(symbol);
                    turns.surcharge = turn;
                }
                _ => return Err(Decline::because("the price of a route is not just its number of turns")),
            }
        }
        Ok(turns)
    }
}
