//! The regions or the distances that a goal measures, as a tone for each cell.

use super::art::Pen;
use super::{excerpt, optional, subject};
use crate::answers::wording::counted;
use crate::base::bits::Numbers;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Atom, Connected, Expr, Measure, Terms};
use crate::meaning::{Problem, Scene};

pub const TONES: usize = 8;

pub struct Wash {
    /// Each cell's region, or its distance.
    pub numbers: Numbers,
    pub is_distance: bool,
    pub greatest: i64,
    /// By region. Neighbours differ, while there are tones to spare.
    tints: Vec<u8>,
    pub label: String,
}

impl Wash {
    /// For the first `region`, `steps` or `arrival` that a goal or its traveller reads.
    pub fn of(scene: &Scene) -> Result<Option<Self>> {
        let Problem { puzzle, goal, rules, shape, .. } = *scene.problem;
        let terms = rules.terms().flat_map(Terms::expressions).filter(|_| subject::travels(goal));
        let mut found = None;
        for expr in subject::expressions(goal).chain(terms) {
            expr.walk(&mut |part| {
                if let Expr::Connection(one) = part
                    && one.kind != Connected::IsOne
                {
                    found.get_or_insert((part, one.kind == Connected::Steps, puzzle.quote(one.span)));
                } else if *part == Expr::Atom(Atom::Measure(Measure::Arrival)) {
                    found.get_or_insert((part, true, "arrival"));
                }
            });
        }
        let Some((expr, is_distance, written)) = found else { return Ok(None) };
        let (mut numbers, mut greatest) = (Numbers::empty(shape), None);
        for cell in shape.cells() {
            let Some(value) = optional(scene.value_at(expr, scene.at(cell)))? else { return Ok(None) };
            if let Some(number) = value.to_int().filter(|&number| is_distance || number > 0) {
                numbers.set(cell, number);
                greatest = greatest.max(Some(number));
            }
        }
        let Some(greatest) = greatest else { return Ok(None) };
        let (tints, extent) = match is_distance {
            true => (Vec::new(), format!("0 to {greatest}")),
            false => (tints(scene.problem, &numbers, greatest as usize), counted(greatest as usize, "region")),
        };
        Ok(Some(Self { numbers, is_distance, greatest, tints, label: format!("{}: {extent}", excerpt(written)) }))
    }

    pub fn distance(&self, cell: Place) -> Option<i64> {
        self.numbers.get(cell).filter(|_| self.is_distance)
    }

    /// Below [`TONES`]. The further a cell is, the higher its tone.
    pub fn tone(&self, place: Place) -> Option<usize> {
        let number = self.numbers.get(place)?;
        Some(match self.is_distance {
            true => (i128::from(number) * (TONES as i128 - 1) / i128::from(self.greatest.max(1))) as usize,
            false => self.tints[number as usize].into(),
        })
    }

    pub fn pen_of(&self, tone: usize) -> Pen {
        if self.is_distance { Pen::Depth0 } else { Pen::Tint0 }.after(tone)
    }

    pub fn pen(&self, place: Place) -> Option<Pen> {
        self.tone(place).map(|tone| self.pen_of(tone))
    }
}

/// Gives each region in turn the next tint that no earlier neighbour has.
fn tints(problem: &Problem, regions: &Numbers, count: usize) -> Vec<u8> {
    let mut earlier: Vec<Vec<u32>> = vec![Vec::new(); count + 1];
    for cell in problem.shape.cells() {
        for side in [Heading::RIGHT, Heading::DOWN] {
            let pair = regions.get(cell).zip(regions.get(problem.shape.step(cell, side)));
            if let Some((one, other)) = pair.filter(|(one, other)| one != other) {
                earlier[one.max(other) as usize].push(one.min(other) as u32);
            }
        }
    }
    let mut tints = vec![0; count + 1];
    for region in 1..=count {
        let taken = earlier[region].iter().fold(0, |taken, &other| taken | 1 << tints[other as usize]);
        let mut choices = (region - 1..region - 1 + TONES).map(|tint| (tint % TONES) as u8);
        tints[region] = choices.find(|tint| taken >> tint & 1 == 0_u8).unwrap_or(0);
    }
    tints
}
