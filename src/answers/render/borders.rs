//! The lines that run between cells: round rooms, cages, parts, regions and joined things.

use super::Window;
use crate::base::geometry::{Heading, Headings, Place, Shape};

/// What a line parts, from the faintest to the heaviest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Border {
    /// Regions that a goal measures.
    Region,
    /// A second division of a puzzle, which may cross its rooms.
    Cage,
    /// A division that is part of the solution.
    Chosen,
    /// A puzzle's first division, and its frame.
    Room,
}

/// For each sort of border, the sides of each cell that it runs along.
#[derive(Default)]
pub struct Borders(Vec<(Border, Vec<Headings>)>);

impl Borders {
    /// Outlines each group of cells. A cell with no group has no outline of its own.
    pub fn outline<G: PartialEq>(&mut self, border: Border, shape: Shape, group: impl Fn(Place) -> Option<G>) {
        let known = self.0.iter().position(|(known, _)| *known == border);
        let at = known.unwrap_or_else(|| {
            self.0.push((border, vec![Headings::NONE; shape.place_count()]));
            self.0.len() - 1
        });
        for (row, col, cell) in Window::WHOLE.within(shape).places(shape) {
            let Some(own) = group(cell) else { continue };
            let are_edges = [row == 1, col == shape.cols, row == shape.rows, col == 1];
            for (quarter, is_edge) in are_edges.into_iter().enumerate() {
                let side = Heading::from_quarter(quarter);
                if is_edge || group(shape.step(cell, side)).is_none_or(|other| other != own) {
                    self.0[at].1[cell.index()].insert(side);
                }
            }
        }
    }

    /// Takes one sort of border away from every side of a cell.
    pub fn erase_round(&mut self, border: Border, shape: Shape, cell: Place) {
        for (_, sides) in self.0.iter_mut().filter(|(own, _)| *own == border) {
            sides[cell.index()] = Headings::NONE;
            for side in Headings::FOUR.iter() {
                let beyond = &mut sides[shape.step(cell, side).index()];
                *beyond = beyond.iter().filter(|&facing| facing != side.opposite()).collect();
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The sides of a place that each sort of border runs along.
    pub fn at(&self, place: Place) -> impl Iterator<Item = (Border, Headings)> {
        self.0.iter().map(move |(border, sides)| (*border, sides[place.index()]))
    }

    pub fn sides(&self, border: Border, place: Place) -> Headings {
        self.at(place).find(|(own, _)| *own == border).map_or(Headings::NONE, |(_, sides)| sides)
    }
}
