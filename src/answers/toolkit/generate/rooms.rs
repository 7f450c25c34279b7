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

/// Where a half turn of the board takes a place.
pub fn image(shape: Shape, place: Place) -> Place {
    Place::from_index(shape.place_count() - 1 - place.index())
}

#[derive(Clone)]
pub struct Rooms {
    shape: Shape,
    /// Whether they look the same after a half turn, and are to stay so.
    is_symmetric: bool,
    /// By place, a number from 1, or 0 off the board.
    numbers: Vec<i64>,
}

impl Rooms {
    /// The rooms take turns to grow from random cells, so that their sizes are alike.
    pub fn grown(shape: Shape, count: usize, rng: &mut Rng) -> Self {
        Self::grown_from(shape, rng.choose_multiple(shape.cells(), count.max(1)), false, rng)
    }

    /// Like [`Self::grown`], but each room has its image. A cell in the very middle begins one that is its own.
    pub fn grown_symmetric(shape: Shape, count: usize, rng: &mut Rng) -> Self {
        let mut seeds =
            rng.choose_multiple(shape.cells().filter(|&cell| cell < image(shape, cell)), (count / 2).max(1));
        seeds.extend(shape.cells().find(|&cell| cell == image(shape, cell)));
        Self::grown_from(shape, seeds, true, rng)
    }

    fn grown_from(shape: Shape, mut seeds: Vec<Place>, is_symmetric: bool, rng: &mut Rng) -> Self {
        let mut rooms = Self { shape, is_symmetric, numbers: vec![0; shape.place_count()] };
        seeds.sort_unstable();
        let count = seeds.len() as i64;
        let middle = seeds.last().filter(|&&seed| seed == image(shape, seed)).map(|_| count);
        let mut frontiers: Vec<(i64, Vec<Place>)> = (1..).zip(seeds.into_iter().map(|seed| vec![seed])).collect();
        while !frontiers.is_empty() {
            frontiers.retain_mut(|(room, frontier)| {
                frontier.retain(|&cell| rooms.of(cell) == 0);
                let Some(&cell) = rng.choice(&*frontier) else { return false };
                rooms.numbers[cell.index()] = *room;
                if is_symmetric {
                    rooms.numbers[image(shape, cell).index()] =
                        if middle == Some(*room) { *room } else { count + *room };
                }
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

    /// Gives each room of one cell to a neighbour, unless that would spoil the symmetry.
    pub fn merge_lone_cells(&mut self, rng: &mut Rng) {
        let (shape, is_symmetric) = (self.shape, self.is_symmetric);
        for cell in shape.cells().filter(|&cell| !is_symmetric || cell != image(shape, cell)) {
            let around: Vec<Place> = beside(shape, cell).collect();
            if around.iter().all(|&next| self.of(next) != self.of(cell))
                && let Some(next) = rng.choice(around)
            {
                self.numbers[cell.index()] = self.of(next);
                if is_symmetric {
                    self.numbers[image(shape, cell).index()] = self.of(image(shape, next));
                }
            }
        }
    }

    /// Moves some cells of one room to that of a neighbour, or with none to a new room.
    /// `None` unless what they leave is connected, and more than one cell.
    pub fn moved(&self, cells: &[Place], neighbour: Option<Place>) -> Option<Self> {
        let (moved, turned) = (self.moved_once(cells, neighbour)?, |cell| image(self.shape, cell));
        if !self.is_symmetric {
            return Some(moved);
        }
        let images: Vec<Place> = cells.iter().copied().map(turned).collect();
        let is_apart = |place: &Place| !images.contains(place);
        cells.iter().chain(&neighbour).all(is_apart).then(|| moved.moved_once(&images, neighbour.map(turned)))?
    }

    fn moved_once(&self, cells: &[Place], neighbour: Option<Place>) -> Option<Self> {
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
