//! Cell conditions, a word of cells at a time.
//!
//! A part of a condition that reads only the tile is a set of bytes, and a mark is a plane already,
//! so most conditions are a few passes of bit operations. A part that reads only the row or only the
//! column is evaluated once for each. The rest goes to the planes engine, for just the cells that `and` and `or`
//! leave undecided, which also keeps their short-circuit meaning.

use super::{Halt, planes};
use crate::base::bits::{ByteSet, Plane, ones};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::language::rules::{Aggregate, Atom, Expr, Fold, Needs, ThingAtom, TileId, Value};
use crate::meaning::reference;
use crate::meaning::{At, Scene};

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

/// How many cells hold some tiles.
pub fn count_tiles(scene: &Scene, tiles: &ByteSet) -> usize {
    let held = scene.present_tiles().filter(|&tile| tiles.contains(tile));
    held.map(|tile| scene.counts[usize::from(tile)]).sum()
}

pub fn select(scene: &Scene, condition: &Expr) -> Result<Plane> {
    narrow(scene, condition, None)
}

pub fn list(scene: &Scene, condition: &Expr) -> Result<Vec<Place>> {
    match tiles_meeting(scene, condition) {
        Some(tiles) => Ok(cells_holding(scene, &tiles)),
        None => Ok(select(scene, condition)?.iter().collect()),
    }
}

/// The cells that hold some tiles, in reading order.
pub fn cells_holding(scene: &Scene, tiles: &ByteSet) -> Vec<Place> {
    places_holding(&scene.tiles, tiles, count_tiles(scene, tiles))
}

/// [`cells_holding`], given the board and how many such cells it has.
pub fn places_holding(board: &[TileId], tiles: &ByteSet, wanted: usize) -> Vec<Place> {
    /// The tiles that are marked in one go. The search ends with the last cell that is wanted.
    const STRETCH: usize = 64 * 64;
    let (mut cells, mut marks) = (Vec::with_capacity(wanted), [0; STRETCH / 64]);
    for (first, stretch) in (0..).step_by(STRETCH).zip(board.chunks(STRETCH)) {
        if cells.len() == wanted {
            break;
        }
        let marks = &mut marks[..stretch.len().div_ceil(64)];
        tiles.mark(stretch, marks);
        for (at, &word) in marks.iter().enumerate() {
            ones(word).for_each(|bit| cells.push(Place::from_index(first + 64 * at + bit)));
        }
    }
    cells
}

/// The value of a `count`, `all` or `no` over the whole board, or of a `sum` whose operand reads only the row.
pub fn count(scene: &Scene, aggregate: &Aggregate) -> Option<Result<Value>> {
    let verdict = match aggregate.fold {
        _ if !aggregate.is_over_board() || aggregate.needs.any(Needs::VIEWPOINT) => return None,
        Fold::Count => |(_, meeting): (usize, usize)| meeting.into(),
        Fold::All => |(among, meeting)| Value::Bool(meeting == among),
        Fold::No => |(_, meeting)| Value::Bool(meeting == 0),
        Fold::Sum => return sum_by_row(scene, aggregate).map(|sum| Ok(Value::Int(sum))),
        _ => return None,
    };
    Some(tally(scene, &aggregate.among, &aggregate.body).map(verdict))
}

/// `None` wherever there might be an error, which the other methods then give.
fn sum_by_row(scene: &Scene, Aggregate { among, body, .. }: &Aggregate) -> Option<i64> {
    let shape = scene.problem.shape;
    let cells = (shape.cols >= 64 && reads_only(body, Atom::Row)).then(|| select(scene, among).ok())??;
    let (mut total, mut size) = (0_i64, 0_i64);
    for row in 1..=shape.rows {
        let Value::Int(each) = scene.value_at(body, scene.at(shape.place(row, 1))).ok()? else { return None };
        let sum = each.checked_mul(cells.count_within(shape.row(row)) as i64)?;
        size = size.checked_add(sum.checked_abs()?)?;
        total += sum;
    }
    Some(total)
}

/// How many cells meet `among`, and how many of those meet `body`.
fn tally(scene: &Scene, among: &Expr, body: &Expr) -> Result<(usize, usize)> {
    if let (Some(among), Some(body)) = (tiles_meeting(scene, among), tiles_meeting(scene, body)) {
        let both = scene.present_tiles().filter(|&tile| among.contains(tile) && body.contains(tile));
        return Ok((count_tiles(scene, &among), count_tiles(scene, &both.collect())));
    }
    let twice = |count| Ok((count, count));
    match (among, body == &Expr::TRUE) {
        (Expr::Atom(Atom::Measure(mark)), true) if mark.is_set_of_cells() => twice(scene.marked(*mark)?.count()),
        (Expr::Atom(Atom::Thing(ThingAtom::Is(things))), true) => {
            let planes = scene.thing_planes()?;
            twice(things.iter().map(|thing| planes.cells[thing.index()].count()).sum())
        }
        (_, true) => twice(select(scene, among)?.count()),
        (_, false) => {
            let cells = select(scene, among)?;
            Ok((cells.count(), narrow(scene, body, Some(&cells))?.count()))
        }
    }
}

/// The cells of `within`, or of the whole board, that meet a condition.
fn narrow(scene: &Scene, condition: &Expr, within: Option<&Plane>) -> Result<Plane> {
    let shape = scene.problem.shape;
    let confine = |cells: Plane| within.into_iter().fold(cells, Plane::intersection);
    let all = || within.cloned().unwrap_or_else(|| Plane::matching(&scene.tiles, &scene.present_tiles().collect()));
    if let Some(tiles) = tiles_meeting(scene, condition) {
        return Ok(confine(Plane::matching(&scene.tiles, &tiles)));
    }
    if let Some(lines) = RowsByColumns::meeting(scene, condition) {
        return Ok(confine(lines.added_to(Plane::empty(shape), shape)));
    }
    Ok(match condition {
        Expr::Atom(Atom::Measure(mark)) if mark.is_set_of_cells() => confine(scene.marked(*mark)?.clone()),
        Expr::Atom(Atom::Thing(ThingAtom::Is(things))) => confine(scene.thing_planes()?.holding(*things, shape)),
        Expr::Not(inner) => all().difference(&narrow(scene, inner, within)?),
        Expr::And(both) => narrow(scene, &both[1], Some(&narrow(scene, &both[0], within)?))?,
        Expr::Or(both) => {
            let first = narrow(scene, &both[0], within)?;
            match RowsByColumns::meeting(scene, &both[1]) {
                Some(lines) => confine(lines.added_to(first, shape)),
                None => narrow(scene, &both[1], Some(&all().difference(&first)))?.union(&first),
            }
        }
        _ => {
            let is_worthwhile = shape.cell_count() >= planes::FEWEST_CELLS;
            match is_worthwhile.then(|| planes::select(scene, condition, within)) {
                Some(Ok(cells)) => cells,
                Some(Err(Halt::Failed(error))) => return Err(error),
                _ => reference::select(scene, condition, all().iter())?,
            }
        }
    })
}

fn reads_only(expr: &Expr, own: Atom) -> bool {
    expr.needs().within(Needs::PLACE | Needs::HEADER)
        && !expr.any_atom(&mut |atom| atom != own && atom.needs().any(Needs::PLACE))
}

/// The cells where some rows cross some columns.
struct RowsByColumns {
    rows: Vec<bool>,
    cols: Vec<bool>,
}

impl RowsByColumns {
    /// Those that meet a condition, if each of its parts reads only the row or only the column, and has a value for each.
    fn meeting(scene: &Scene, condition: &Expr) -> Option<Self> {
        let (shape, parts) = (scene.problem.shape, condition.conjuncts());
        let line_of = |part: &&Expr| [Atom::Row, Atom::Col].into_iter().find(|&own| reads_only(part, own));
        let lines: Vec<Atom> = parts.iter().map(line_of).collect::<Option<_>>()?;
        let (mut rows, mut cols) = (vec![true; shape.rows], vec![true; shape.cols]);
        for (part, own) in parts.into_iter().zip(lines) {
            narrow_lines(scene, part, own, if own == Atom::Row { &mut rows } else { &mut cols })?;
        }
        Some(Self { rows, cols })
    }

    fn added_to(&self, mut cells: Plane, shape: Shape) -> Plane {
        let word = |cols: &[bool]| cols.iter().rev().fold(0, |bits, &holds| bits << 1 | u64::from(holds));
        let line: Vec<u64> = self.cols.chunks(64).map(word).collect();
        for row in (1..=shape.rows).filter(|row| self.rows[row - 1]) {
            shape.row(row).step_by(64).zip(&line).for_each(|(start, &bits)| cells.insert_window(start, bits));
        }
        cells
    }
}

/// Leaves just those of the rows, or of the columns, that meet a condition about them.
fn narrow_lines(scene: &Scene, condition: &Expr, own: Atom, lines: &mut [bool]) -> Option<()> {
    match condition {
        Expr::Constant(holds) => lines.iter_mut().for_each(|own| *own &= holds.is_true()),
        Expr::Or(both) => {
            let mut others = lines.to_vec();
            narrow_lines(scene, &both[0], own, lines)?;
            narrow_lines(scene, &both[1], own, &mut others)?;
            lines.iter_mut().zip(others).for_each(|(holds, other)| *holds |= other);
        }
        Expr::Compare(comparison, both) if both[0] == Expr::Atom(own) && !both[1].needs().any(Needs::PLACE) => {
            let bound = scene.value(&both[1]).ok()?.to_int()?;
            (1..).zip(lines).for_each(|(line, holds): (i64, _)| *holds &= comparison.accepts(line.cmp(&bound)));
        }
        _ => {
            for (line, holds) in (1..).zip(lines).filter(|(_, holds)| **holds) {
                let (row, col) = if own == Atom::Row { (line, 1) } else { (1, line) };
                *holds = scene.holds_at(condition, scene.at(scene.problem.shape.place(row, col))).ok()?;
            }
        }
    }
    Some(())
}
