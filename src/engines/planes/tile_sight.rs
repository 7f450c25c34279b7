//! Functions along lines of sight whose arguments read only two tiles: the one seen and the one looked from.
//!
//! Each pair of tiles is evaluated once, and the [`Sightlines`] kernel sweeps the board with the tables.

use std::sync::Arc;

use super::bounds::{Bounds, INFINITE};
use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::scope::{Scope, Standing, Whereabouts};
use super::sight::Passage;
use super::source::{ByIdentity, PlaneSource};
use super::{Attempt, NO_LANE, speculate};
use crate::algorithms::kernels::sightlines::{BlockTiles, LineTotal, MOST_TILES, SightLayer, Sightlines};
use crate::base::bits::Buffer;
use crate::base::geometry::{Heading, Headings};
use crate::engines::tile_grid;
use crate::language::rules::{Aggregate, Arithmetic, Atom, Expr, Fingerprint, Fold, Locator, Needs, RIM, TileId};
use crate::meaning::{At, Scene};

/// A function along lines, with what the compiler has found out about them.
pub struct Sight<'a> {
    pub aggregate: &'a Aggregate,
    pub stop: &'a Expr,
    pub headings: Headings,
    /// By tile.
    pub passages: &'a [Passage],
}

/// The lines of one heading.
struct Swept {
    lines: ByIdentity<Sightlines>,
    /// The most that a line can gain at one place.
    most: u8,
}

/// Whether an expression reads no more of a cell than its tile, and likewise of the enclosing one if `is_visited`.
fn reads_only_tiles(expr: &Expr, is_visited: bool) -> bool {
    match expr {
        _ if !expr.needs().any(Needs::VIEWPOINT) => true,
        Expr::Atom(atom) => atom.needs().within(Needs::TILE | Needs::PIECES) || is_visited && *atom == Atom::Heading,
        Expr::Elsewhere(outer) => is_visited && outer.place == Locator::Outer && reads_only_tiles(&outer.inner, false),
        Expr::Member(..) => false,
        _ => !expr.operands().is_empty() && expr.operands().iter().all(|part| reads_only_tiles(part, is_visited)),
    }
}

impl Compiler<'_> {
    pub fn over_tiles_in_sight(&mut self, sight: &Sight, origin: &Scope) -> Attempt<NodeId> {
        let (scene, Aggregate { id, fold, among, body, visits_rim, .. }) = (self.scene, sight.aggregate);
        // The rim's `value` differs from place to place.
        let reads_rim =
            *visits_rim && [among, body].iter().any(|part| part.mentions(&|atom| matches!(atom, Atom::Value { .. })));
        let is_by_tile = [among, body, sight.stop].iter().all(|part| reads_only_tiles(part, true));
        if origin.standing != Standing::Cell || reads_rim || !is_by_tile {
            return Err(NO_LANE.into());
        }
        let tally = match fold {
            Fold::All | Fold::No => LineTotal::Any,
            Fold::Min | Fold::Max => LineTotal::Greatest,
            Fold::Count | Fold::Sum => LineTotal::Sum,
            Fold::Product | Fold::Distinct | Fold::List | Fold::Runs => return Err(NO_LANE.into()),
        };
        let (mut total, always) = (self.graph.constant(0), self.graph.constant(1));
        for heading in sight.headings.iter() {
            let id = Fingerprint::of((id, fold, heading));
            let swept = super::keep(scene, id, || sight.sweep(scene, heading, tally))?;
            let source = match origin.spot {
                Whereabouts::Offset(_) => PlaneSource::Sight(swept.lines.clone()),
                Whereabouts::Computed(_) => {
                    PlaneSource::Shorts(ByIdentity(super::keep(scene, id, || stored(scene, &swept.lines))?))
                }
            };
            let places = if tally == LineTotal::Sum { longest_line(scene, heading) } else { 1 };
            let own = self.read(source, Bounds::finite(0, i64::from(swept.most) * places), origin);
            total = match tally {
                LineTotal::Any => self.graph.or(total, own),
                LineTotal::Greatest => self.graph.extreme(Op::Max, total, own),
                LineTotal::Sum => self.graph.arithmetic(total, Arithmetic::Add, own, always),
            };
        }
        Ok(match fold {
            Fold::All | Fold::No => self.graph.not(total),
            Fold::Min => {
                let (is_any, top) = (self.graph.differs(total, 0), self.graph.constant(MIN_FROM));
                let least = self.graph.arithmetic(top, Arithmetic::Subtract, total, always);
                self.graph.only_if(is_any, least, INFINITE)
            }
            _ => total,
        })
    }
}

/// Quiet blocks are looked for where there are this many cells for each that adds to a line.
const CELLS_FOR_QUIET: usize = 1 << 14;

/// `min` is the greatest shortfall from this, which is never 0.
const MIN_FROM: i64 = 126;

/// The most places that a line visits, the rim's included.
fn longest_line(scene: &Scene, heading: Heading) -> i64 {
    let shape = scene.problem.shape;
    (if heading.delta().0 == 0 { shape.cols } else { shape.rows }) as i64
}

/// The total of every place.
fn stored(scene: &Scene, lines: &Sightlines) -> Attempt<Buffer<u16>> {
    let (places, watch) = (scene.problem.shape.place_count(), scene.problem.watch);
    watch.afford(places * size_of::<u16>())?;
    let (mut totals, mut bytes) = (Buffer::<u16>::zeroed(places)?, vec![0; lines.band_length()]);
    let mut blanks = Vec::new();
    for (band, totals) in totals.chunks_mut(lines.band_length()).enumerate() {
        watch.spend(totals.len())?;
        if lines.item_size() == size_of::<u16>() {
            lines.fill(&scene.tiles, band, &mut Vec::new(), bytemuck::cast_slice_mut(totals));
        } else {
            lines.fill(&scene.tiles, band, &mut blanks, &mut bytes);
            totals.iter_mut().zip(&bytes).for_each(|(total, &byte)| *total = byte.into());
        }
    }
    Ok(totals)
}

impl Sight<'_> {
    fn sweep(&self, scene: &Scene, heading: Heading, tally: LineTotal) -> Attempt<Swept> {
        let highest = scene.present_tiles().last().filter(|&tile| usize::from(tile) < MOST_TILES).ok_or(NO_LANE)?;
        let reads_heading = self.reads(Needs::HEADING);
        let id = Fingerprint::of((self.aggregate.id, self.aggregate.fold, reads_heading.then_some(heading)));
        let mut layers = Vec::clone(&*super::keep(scene, id, || self.layers(scene, heading))?);
        let most = layers.iter().flat_map(|layer| layer.adds).max().unwrap_or(0);
        if tally == LineTotal::Sum && i64::from(most) * longest_line(scene, heading) > u16::MAX.into() {
            return Err(NO_LANE.into());
        }
        if tally == LineTotal::Any {
            layers = layers.chunks(8).map(as_bits).collect();
        }
        let adding =
            scene.present_tiles().filter(|&tile| layers.iter().any(|layer| layer.adds[usize::from(tile)] != 0));
        let may_be_quiet = tally != LineTotal::Sum
            && Headings::FOUR.contains(heading)
            && usize::from(highest) < BlockTiles::MOST_TILES
            && (adding.map(|tile| scene.counts[usize::from(tile)]).sum::<usize>() + 1) * CELLS_FOR_QUIET
                < scene.tiles.len();
        let blocks = || super::keep(scene, Fingerprint::default(), || Ok(Arc::new(BlockTiles::new(tile_grid(scene)))));
        let blocks = may_be_quiet.then(blocks).transpose()?.map(|blocks| Arc::clone(&*blocks));
        let lines = Sightlines::new(tile_grid(scene), heading, tally, layers, highest, blocks)?;
        Ok(Swept { lines: ByIdentity::new(lines), most })
    }

    fn reads(&self, needs: Needs) -> bool {
        [&self.aggregate.among, &self.aggregate.body, self.stop].iter().any(|part| part.needs().any(needs))
    }

    /// Origins whose lines fare alike share a layer.
    fn layers(&self, scene: &Scene, heading: Heading) -> Attempt<Vec<SightLayer>> {
        if !self.reads(Needs::ENCLOSING) {
            let reads = std::array::from_fn(|tile| if tile == usize::from(RIM) { 0 } else { u8::MAX });
            return Ok(vec![SightLayer { reads, ..self.layer(scene, RIM, heading)? }]);
        }
        let mut layers: Vec<SightLayer> = Vec::new();
        for origin in scene.present_tiles() {
            let own = self.layer(scene, origin, heading)?;
            let known = layers.iter().position(|known| (known.adds, known.keeps) == (own.adds, own.keeps));
            let layer = match known {
                Some(known) => &mut layers[known],
                None => layers.push_mut(own),
            };
            layer.reads[usize::from(origin)] = u8::MAX;
        }
        Ok(layers)
    }

    /// What the lines from one tile gain by entering each, and whether they go on. `all` gains by its failures.
    fn layer(&self, scene: &Scene, origin: TileId, heading: Heading) -> Attempt<SightLayer> {
        let (mut layer, origin) = (SightLayer::default(), At::tile(origin));
        for tile in scene.present_tiles().chain([RIM]) {
            let passage = self.passages[usize::from(tile)];
            if passage == Passage::Unseen {
                continue;
            }
            let value = |expr| speculate(scene.value_at(expr, origin.enclose(At::tile(tile).heading(heading))));
            let number = || Attempt::Ok(value(&self.aggregate.body)?.to_int().ok_or(NO_LANE)?);
            let amount = match self.aggregate.fold {
                _ if !value(&self.aggregate.among)?.is_true() => 0,
                Fold::Sum | Fold::Max => number()?,
                Fold::Min => MIN_FROM.checked_sub(number()?).filter(|&shortfall| shortfall > 0).ok_or(NO_LANE)?,
                fold => (value(&self.aggregate.body)?.is_true() != (fold == Fold::All)).into(),
            };
            let goes_on = tile != RIM && passage == Passage::Through && !value(self.stop)?.is_true();
            layer.adds[usize::from(tile)] = amount.try_into().map_err(|_| NO_LANE)?;
            layer.keeps[usize::from(tile)] = if goes_on { u8::MAX } else { 0 };
        }
        Ok(layer)
    }
}

/// Up to eight layers of conditions as one, with a bit for each.
fn as_bits(layers: &[SightLayer]) -> SightLayer {
    let bits = |table: fn(&SightLayer) -> &[u8; MOST_TILES]| {
        std::array::from_fn(|tile| layers.iter().rfold(0, |bits, layer| bits << 1 | table(layer)[tile] & 1))
    };
    SightLayer { reads: bits(|layer| &layer.reads), adds: bits(|layer| &layer.adds), keeps: bits(|layer| &layer.keeps) }
}
