//! The regions or the distances that a goal measures, as a tone for each cell.

use smallvec::SmallVec;

use super::art::Pen;
use super::{excerpt, optional, subject};
use crate::answers::wording::counted;
use crate::base::bits::Numbers;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Atom, Connected, Expr, Measure, Terms};
use crate::meaning::{Problem, Scene};

pub const TONES: usize = 8;

/// The values of the first `region`, `steps` or `arrival` that a goal or its traveller reads.
pub struct Survey<'a> {
    /// Each cell's region, or its distance.
    pub numbers: Numbers,
    pub is_distance: bool,
    greatest: i64,
    /// How the spec writes it.
    written: &'a str,
}

impl<'a> Survey<'a> {
    pub fn of(scene: &Scene<'a>) -> Result<Option<Self>> {
        let Problem { puzzle, goal, rules, shape, .. } = *scene.problem;
        let terms = rules.terms().flat_map(Terms::expressions).filter(|_| subject::travels(goal));
        let mut found = None;
        for expr in goal.evaluated().chain(terms) {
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
        let measured = scene.cell_values(expr).and_then(|value_at| {
            for cell in shape.cells() {
                if let Some(number) = value_at(cell)?.to_int().filter(|&number| is_distance || number > 0) {
                    numbers.set(cell, number);
                    greatest = greatest.max(Some(number));
                }
            }
            Ok(())
        });
        Ok(optional(measured)?.and(greatest).map(|greatest| Self { numbers, is_distance, greatest, written }))
    }
}

pub struct Wash {
    /// As in [`Survey`].
    pub numbers: Numbers,
    pub is_distance: bool,
    /// By place: below [`TONES`], or else none. Neighbouring regions differ, while there are tones to spare.
    tones: Vec<u8>,
    pub label: String,
}

impl Wash {
    pub fn of(scene: &Scene) -> Result<Option<Self>> {
        let Some(Survey { numbers, is_distance, greatest, written }) = Survey::of(scene)? else { return Ok(None) };
        let (tints, extent) = match is_distance {
            true => (Vec::new(), format!("0 to {greatest}")),
            false => (tints(scene.problem, &numbers, greatest as usize), counted(greatest as usize, "region")),
        };
        // The least distance of each tone but the first.
        let thresholds: [u128; TONES - 1] =
            std::array::from_fn(|below| (greatest.max(1) as u128 * (below as u128 + 1)).div_ceil(TONES as u128 - 1));
        let tone = |number: i64| match is_distance {
            true => thresholds.iter().filter(|&&least| number >= least as i64).count() as u8,
            false => tints[number as usize],
        };
        let tones = numbers.iter().map(|number| number.map_or(TONES as u8, tone)).collect();
        Ok(Some(Self { numbers, is_distance, tones, label: format!("{}: {extent}", excerpt(written)) }))
    }

    pub fn distance(&self, cell: Place) -> Option<i64> {
        self.numbers.get(cell).filter(|_| self.is_distance)
    }

    /// Below [`TONES`]. The further a cell is, the higher its tone.
    #[inline]
    pub fn tone(&self, place: Place) -> Option<usize> {
        Some(self.tones[place.index()].into()).filter(|&tone| tone < TONES)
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
    // Most regions have few neighbours, and meet each many times running.
    let mut earlier: Vec<SmallVec<[u32; 4]>> = vec![SmallVec::new(); count + 1];
    for cell in problem.shape.cells() {
        for side in [Heading::RIGHT, Heading::DOWN] {
            let pair = regions.get(cell).zip(regions.get(problem.shape.step(cell, side)));
            if let Some((one, other)) = pair.filter(|(one, other)| one != other) {
                let (known, met) = (&mut earlier[one.max(other) as usize], one.min(other) as u32);
                if known.last() != Some(&met) {
                    known.push(met);
                }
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
