//! A board cut into connected rooms.

use fastrand::Rng;

use crate::base::geometry::{Headings, Place, Shape};
use crate::language::rules::{Atom, Expr, Goal};

/// Whether a goal says `each` or `same` of a field or of the cells' values.
pub fn groups_by(goal: &Goal, key: Atom) -> bool {
    let (key, mut groups) = (Expr::Atom(key), false);
    for (expr, _) in goal.expressions() {
        expr.walk(&mut |part| {
            groups |= matches!(part, Expr::Aggregate(aggregate) if aggregate.each.as_ref() == Some(&key))
                || part.compared_with_outer() == Some(&key);
        });
    }
    groups
}

/// The cells that share a side with one.
pub fn beside(shape: Shape, cell: Place) -> impl Iterator<Item = Place> {
    Headings::FOUR.iter().filter_map(move |heading| shape.cell_ahead(cell, heading))
}

/// The cells that are joined to one through those that pass a test.
pub fn joined_to(shape: Shape, first: Place, passes: impl Fn(Place) -> bool) -> Vec<Place> {
    let (mut found, mut is_found, mut done) = (vec![first], vec![false; shape.place_count()], 0);
    is_found[first.index()] = true;
    while let Some(&cell) = found.get(done) {
        done += 1;
        let is_new = |&next: &Place| passes(next) && !std::mem::replace(&mut is_found[next.index()], true);
        found.extend(beside(shape, cell).filter(is_new));
    }
    found
}

#[derive(Clone)]
pub struct Rooms {
    shape: Shape,
    /// By place, a number from 1, or 0 off the board.
    numbers: Vec<i64>,
}

impl Rooms {
    /// The rooms take turns to grow from random cells, so that their sizes are alike.
    pub fn grown(shape: Shape, count: usize, rng: &mut Rng) -> Self {
        let mut rooms = Self { shape, numbers: vec![0; shape.place_count()] };
        let mut seeds = rng.choose_multiple(shape.cells(), count.max(1));
        seeds.sort_unstable();
        let mut frontiers: Vec<(i64, Vec<Place>)> = (1..).zip(seeds.into_iter().map(|seed| vec![seed])).collect();
        while !frontiers.is_empty() {
            frontiers.retain_mut(|(room, frontier)| {
                frontier.retain(|&cell| rooms.of(cell) == 0);
                let Some(&cell) = rng.choice(&*frontier) else { return false };
                rooms.numbers[cell.index()] = *room;
                frontier.extend(beside(shape, cell));
                true
            });
            rng.shuffle(&mut frontiers);
        }
        rooms
    }

    pub fn of(&self, cell: Place) -> i64 {
        self.numbers[cell.index()]
    }

    /// Gives each room of one cell to a neighbour.
    pub fn merge_lone_cells(&mut self, rng: &mut Rng) {
        for cell in self.shape.cells() {
            let around: Vec<i64> = beside(self.shape, cell).map(|next| self.of(next)).collect();
            if !around.contains(&self.of(cell)) {
                self.numbers[cell.index()] = rng.choice(around).unwrap_or(1);
            }
        }
    }

    /// Moves some cells of one room to that of a neighbour, or with none to a new room.
    /// `None` unless what they leave is connected, and more than one cell.
    pub fn moved(&self, cells: &[Place], neighbour: Option<Place>) -> Option<Self> {
        let (left, mut moved) = (self.of(cells[0]), self.clone());
        let entered = neighbour.map_or(self.numbers.iter().max()? + 1, |neighbour| self.of(neighbour));
        cells.iter().for_each(|cell| moved.numbers[cell.index()] = entered);
        let rest: Vec<Place> = self.shape.cells().filter(|&cell| moved.of(cell) == left).collect();
        let is_whole = || joined_to(self.shape, rest[0], |cell| moved.of(cell) == left).len() == rest.len();
        (entered != left && rest.len() > 1 && is_whole()).then_some(moved)
    }

    /// Numbers the rooms in reading order.
    pub fn renumber(&mut self) {
        let mut met = vec![0];
        for number in &mut self.numbers {
            let index = met.iter().position(|earlier| earlier == number).unwrap_or(met.len());
            met.extend((index == met.len()).then_some(*number));
            *number = index as i64;
        }
    }
}
