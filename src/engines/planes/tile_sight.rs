//! Counts and sums along lines of sight whose arguments read only two tiles: the one seen and the one looked from.

use super::compile::Compiler;
use super::graph::NodeId;
use super::scope::{Scope, Standing};
use super::sight::Passage;
use super::source::{Shared, Source};
use super::{Attempt, NO_LANE, speculate};
use crate::algorithms::kernels::sightlines::{Meeting, add_sums};
use crate::base::bits::Buffer;
use crate::base::geometry::{Heading, Headings};
use crate::language::rules::{Aggregate, Atom, Expr, Fingerprint, Fold, Locator, Needs, RIM, TileId};
use crate::meaning::{At, Scene};

/// A function along lines, with what the compiler has found out about them.
pub struct Sight<'a> {
    pub aggregate: &'a Aggregate,
    pub stop: &'a Expr,
    pub headings: Headings,
    /// By tile.
    pub passages: &'a [Passage],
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
        let (scene, Aggregate { fold, among, body, visits_rim, .. }) = (self.scene, sight.aggregate);
        // The rim's `value` differs from place to place.
        let reads_rim =
            *visits_rim && [among, body].iter().any(|part| part.mentions(&|atom| matches!(atom, Atom::Value { .. })));
        let is_additive = matches!(fold, Fold::Count | Fold::Sum | Fold::All | Fold::No);
        let is_by_tile = [among, body, sight.stop].iter().all(|part| reads_only_tiles(part, true));
        if origin.standing != Standing::Cell || reads_rim || !is_additive || !is_by_tile {
            return Err(NO_LANE.into());
        }
        let totals = super::keep(scene, Fingerprint::of((sight.aggregate.id, sight.headings)), || {
            match scene.present_tiles().last() {
                Some(0..16) => sight.totals::<16>(scene),
                Some(16..32) => sight.totals::<32>(scene),
                _ => Err(NO_LANE.into()),
            }
        })?;
        let total = self.plane(Source::Shorts(Shared(totals)), origin)?;
        Ok(if matches!(fold, Fold::All | Fold::No) { self.graph.equals(total, 0) } else { total })
    }
}

impl Sight<'_> {
    fn totals<const N: usize>(&self, scene: &Scene) -> Attempt<Buffer<u16>> {
        let (shape, watch) = (scene.problem.shape, scene.problem.watch);
        let tables: Vec<[Meeting<N>; N]> =
            self.headings.iter().map(|heading| self.meetings(scene, heading)).collect::<Attempt<_>>()?;
        let greatest =
            |table: &[Meeting<N>; N]| table.iter().flat_map(|meeting| meeting.adds).max().map_or(0, usize::from);
        if tables.iter().map(greatest).sum::<usize>() * shape.rows.max(shape.cols) > u16::MAX.into() {
            return Err(NO_LANE.into());
        }
        watch.afford(shape.place_count() * size_of::<u16>())?;
        let mut totals = Buffer::zeroed(shape.place_count())?;
        for (heading, meetings) in self.headings.iter().zip(&tables) {
            watch.spend(shape.cell_count())?;
            add_sums(shape, &scene.tiles, heading, meetings, &mut totals);
        }
        Ok(totals)
    }

    fn meetings<const N: usize>(&self, scene: &Scene, heading: Heading) -> Attempt<[Meeting<N>; N]> {
        let mut meetings = [Meeting { adds: [0; N], keeps: [0; N] }; N];
        let seen =
            scene.present_tiles().chain([RIM]).filter(|&tile| self.passages[usize::from(tile)] != Passage::Unseen);
        for tile in seen {
            for origin in scene.present_tiles() {
                let (adds, goes_on) = self.meeting(scene, origin, tile, heading)?;
                let meeting = &mut meetings[usize::from(tile)];
                (meeting.adds[usize::from(origin)], meeting.keeps[usize::from(origin)]) =
                    (adds, if goes_on { u16::MAX } else { 0 });
            }
        }
        Ok(meetings)
    }

    /// What a line from one tile gains by entering another, and whether it goes on. `all` counts its failures.
    fn meeting(&self, scene: &Scene, origin: TileId, tile: TileId, heading: Heading) -> Attempt<(u16, bool)> {
        let origin = At::tile(origin);
        let value = |expr| speculate(scene.value_at(expr, origin.enclose(At::tile(tile).heading(heading))));
        let adds = match self.aggregate.fold {
            _ if !value(&self.aggregate.among)?.is_true() => 0,
            Fold::Sum => {
                value(&self.aggregate.body)?.to_int().and_then(|amount| amount.try_into().ok()).ok_or(NO_LANE)?
            }
            fold => (value(&self.aggregate.body)?.is_true() != (fold == Fold::All)).into(),
        };
        Ok((adds, self.passages[usize::from(tile)] == Passage::Through && !value(self.stop)?.is_true()))
    }
}
