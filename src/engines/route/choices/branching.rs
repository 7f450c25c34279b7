//! Placing a few pieces, most of whose places make no difference.
//!
//! Given the pieces placed so far, only some cells *matter*: any further pieces elsewhere leave the score as it is. All
//! those configurations are scored at once. The others are split by the first cell that matters and takes a piece, and
//! each part is treated in the same way.

use num_bigint::BigInt;

use super::Placing;
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::engines::best::Best;
use crate::meaning::{Outcome, Request, Scene};

/// The search recurses once for each piece.
pub const MAX_PIECES: usize = 16;

/// Lists, once each, the free cells that may matter in the scene of the pieces placed so far.
pub type CellsThatMatter = fn(&Branching, &Scene) -> Attempt<Vec<Place>>;

pub struct Branching<'a> {
    pub placing: Placing<'a>,
    /// Each cell that has been taken, with the index of its piece.
    pub taken: Vec<(Place, usize)>,
    /// The cells that may still be taken.
    pub free: Plane,
    best: Best<'a>,
    cells_that_matter: CellsThatMatter,
    /// Whether a further piece can make a solution better.
    can_improve: bool,
}

impl<'a> Branching<'a> {
    pub fn search(
        placing: Placing<'a>,
        request: &'a Request<'a>,
        cells_that_matter: CellsThatMatter,
        can_improve: bool,
    ) -> Attempt<Outcome> {
        let (free, best) = (placing.region.clone(), Best::new(placing.problem, request));
        let mut search = Self { placing, taken: Vec::new(), free, best, cells_that_matter, can_improve };
        search.branch(search.free.count())?;
        Ok(search.best.outcome())
    }

    /// How many pieces are left to place.
    pub fn spare(&self) -> usize {
        self.placing.count - self.taken.len()
    }

    /// The scene with the first piece on some more cells.
    pub fn scene_with(&self, cells: &[Place]) -> Scene<'a> {
        let more = cells.iter().map(|&cell| (cell, 0));
        self.placing.problem.scene(&self.placing.config_of(self.taken.iter().copied().chain(more)))
    }

    /// `room` is the number of free cells.
    fn branch(&mut self, mut room: usize) -> Attempt<()> {
        self.placing.problem.watch.check()?;
        let (scene, spare, mut is_worthwhile) = (self.scene_with(&[]), self.spare(), true);
        let cells = if spare > 0 { (self.cells_that_matter)(self, &scene)? } else { Vec::new() };
        cells.iter().for_each(|&cell| self.free.remove(cell));
        room -= cells.len();
        if room >= spare
            && let Some(score) = scene.score()?
        {
            let rest = self.free.iter().take(spare).map(|cell| (cell, 0));
            let ways = num_integer::binomial(BigInt::from(room), spare.into());
            let ways = ways * BigInt::from(self.placing.pieces).pow(spare as u32);
            self.best.add(score, ways, || self.placing.config_of(rest.chain(self.taken.iter().copied())));
            is_worthwhile = self.can_improve;
        }
        drop(scene);
        // From the end, so that each cell is tried with those after it free and those before it not.
        for &cell in cells.iter().rev() {
            for piece in 0..self.placing.pieces {
                if is_worthwhile && !self.best.is_final() {
                    self.taken.push((cell, piece));
                    self.branch(room)?;
                    self.taken.pop();
                }
            }
            self.free.insert(cell);
            room += 1;
        }
        Ok(())
    }
}
