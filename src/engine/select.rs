//! Cell conditions, a word of cells at a time.
//!
//! A part of a condition that reads only the tile is a set of bytes, and a mark is a plane already,
//! so most conditions are a few passes of bit operations. The rest is evaluated cell by cell, on
//! just the cells that `and` and `or` leave undecided, which also keeps their short-circuit meaning.

use crate::bits::{ByteSet, Plane};
use crate::error::Result;
use crate::geometry::Place;
use crate::graph::{At, Scene};
use crate::rules::{Atom, Expr, Needs};

/// The tiles that meet a condition, if it reads nothing but the tile.
pub fn tiles_meeting(scene: &Scene, condition: &Expr) -> Option<ByteSet> {
    if !condition.needs().within(Needs::TABULATED) {
        return None;
    }
    let mut tiles = ByteSet::default();
    for tile in scene.present_tiles() {
        // An error may concern a tile that the condition is never asked about.
        if scene.holds_at(condition, At::tile(tile)).ok()? {
            tiles.insert(tile);
        }
    }
    Some(tiles)
}

fn count_tiles(scene: &Scene, tiles: &ByteSet) -> usize {
    let held = scene.present_tiles().filter(|&tile| tiles.contains(tile));
    held.map(|tile| scene.counts[usize::from(tile)]).sum()
}

pub fn select(scene: &Scene, condition: &Expr) -> Result<Plane> {
    narrow(scene, condition, None)
}

pub fn list(scene: &Scene, condition: &Expr) -> Result<Vec<Place>> {
    let Some(tiles) = tiles_meeting(scene, condition) else {
        return Ok(select(scene, condition)?.iter().collect());
    };
    let mut held = scene.present_tiles().filter(|&tile| tiles.contains(tile));
    Ok(match (held.next(), held.next()) {
        (Some(only), None) => {
            let found = memchr::memchr_iter(only, &scene.tiles).map(Place::from_index);
            found.take(scene.counts[usize::from(only)]).collect()
        }
        _ => Plane::matching(&scene.tiles, &tiles).iter().collect(),
    })
}

/// How many cells meet `among`, and how many of those meet `body`.
pub fn tally(scene: &Scene, among: &Expr, body: &Expr) -> Result<(usize, usize)> {
    if let (Some(among), Some(body)) = (tiles_meeting(scene, among), tiles_meeting(scene, body)) {
        let both = scene.present_tiles().filter(|&tile| among.contains(tile) && body.contains(tile));
        return Ok((count_tiles(scene, &among), count_tiles(scene, &both.collect())));
    }
    let twice = |count| Ok((count, count));
    match (among, body == &Expr::TRUE) {
        (Expr::Atom(Atom::Mark(mark)), true) => twice(scene.marked(*mark)?.count()),
        (_, true) => twice(select(scene, among)?.count()),
        (_, false) => {
            let cells = select(scene, among)?;
            Ok((cells.count(), narrow(scene, body, Some(&cells))?.count()))
        }
    }
}

/// The cells of `within`, or of the whole board, that meet a condition.
fn narrow(scene: &Scene, condition: &Expr, within: Option<&Plane>) -> Result<Plane> {
    let confine = |cells: Plane| within.into_iter().fold(cells, Plane::intersection);
    let all = || within.cloned().unwrap_or_else(|| Plane::matching(&scene.tiles, &scene.present_tiles().collect()));
    if let Some(tiles) = tiles_meeting(scene, condition) {
        return Ok(confine(Plane::matching(&scene.tiles, &tiles)));
    }
    Ok(match condition {
        Expr::Atom(Atom::Mark(mark)) => confine(scene.marked(*mark)?.clone()),
        Expr::Not(inner) => all().difference(&narrow(scene, inner, within)?),
        Expr::And(both) => narrow(scene, &both[1], Some(&narrow(scene, &both[0], within)?))?,
        Expr::Or(both) => {
            let first = narrow(scene, &both[0], within)?;
            narrow(scene, &both[1], Some(&all().difference(&first)))?.union(&first)
        }
        _ => crate::reference::select(scene, condition, all().iter())?,
    })
}
