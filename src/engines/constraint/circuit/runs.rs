//! A demand that the stretches of a line have given lengths.
//!
//! The lengths 2 and 1 are the pattern `. # # . # .`, in which each `.` may repeat, and the first and
//! the last may be left out. A literal says that a cell of the line stands at a place of the pattern.
//! It needs such a literal before it and one after it, so unit propagation alone finds every cell
//! that the line and its lengths force.

use super::draft::Draft;
use crate::algorithms::sat::Lit;
use crate::engines::Attempt;

impl Draft<'_> {
    pub fn demand_runs(&mut self, line: &[Lit], lengths: &[usize]) -> Attempt<()> {
        let needed = lengths.iter().fold(0, |needed: usize, length| needed.saturating_add(*length).saturating_add(1));
        let Some(slack) = (line.len() + 1).checked_sub(needed.max(1)).filter(|_| !lengths.contains(&0)) else {
            self.demand([]);
            return Ok(());
        };
        if lengths.is_empty() {
            line.iter().for_each(|&cell| self.demand([!cell]));
            return Ok(());
        }
        let mut pattern = vec![false];
        lengths.iter().for_each(|&length| pattern.extend(std::iter::repeat_n(true, length).chain([false])));

        // A cell stands at the place `cell + 1 - delay`, where the delay counts the repeats so far.
        let places = |cell: usize| (cell + 1).saturating_sub(slack)..(cell + 2).min(pattern.len());
        let mut stands: Vec<Vec<Lit>> = Vec::new();
        for cell in 0..line.len() {
            stands.push(places(cell).map(|_| self.model.variable()).collect());
        }
        let at = |cell: usize, place: usize| {
            if places(cell).contains(&place) { stands[cell][place - places(cell).start] } else { Lit::FALSE }
        };
        for (cell, &holds) in line.iter().enumerate() {
            self.check()?;
            for place in places(cell) {
                let (here, repeats) = (at(cell, place), !pattern[place]);
                let again = |cell| if repeats { at(cell, place) } else { Lit::FALSE };
                self.model.clause([!here, if repeats { !holds } else { holds }]);
                if cell > 0 {
                    self.model.clause([
                        !here,
                        again(cell - 1),
                        place.checked_sub(1).map_or(Lit::FALSE, |place| at(cell - 1, place)),
                    ]);
                }
                if cell + 1 < line.len() {
                    self.model.clause([!here, again(cell + 1), at(cell + 1, place + 1)]);
                }
            }
            for (letter, lit) in [(true, holds), (false, !holds)] {
                self.demand(
                    places(cell).filter(|&place| pattern[place] == letter).map(|place| at(cell, place)).chain([!lit]),
                );
            }
        }
        Ok(())
    }
}
