//! A board too large to draw cell by cell, cut into blocks.

use super::figure::{Badge, Figure};
use super::glyph::Form;
use super::trail::Trail;
use super::window::Window;
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::language::rules::RIM;

/// What can be seen of a cell from afar, from the faintest to the most prominent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shade {
    /// Every place has this one.
    Any,
    Piece,
    Wall,
    Light,
    Counted,
    Thing,
    Traveller,
    Chosen,
    Finish,
    Start,
    Flagged,
}

impl Shade {
    pub const COUNT: usize = Self::Flagged as usize + 1;

    fn when(self, holds: bool) -> u16 {
        u16::from(holds) << self as u16
    }

    /// Whether some shades, as [`shades`] gives them, include this one.
    pub fn is_among(self, shades: u16) -> bool {
        shades & self.when(true) != 0
    }
}

/// Gives the shades of each place, as a bit for each.
pub fn shades<'a>(figure: &'a Figure) -> impl Fn(Place) -> u16 + 'a {
    let mut by_tile = [Shade::Any.when(true); 256];
    for (shades, glyph) in by_tile.iter_mut().zip(&figure.glyphs).skip(usize::from(RIM) + 1) {
        *shades |= Shade::Piece.when(glyph.form != Form::Floor)
            | Shade::Wall.when(matches!(glyph.form, Form::Block | Form::Gate | Form::Shaded))
            | Shade::Chosen.when(glyph.is_chosen && glyph.form != Form::Shaded);
    }
    let by_badges: [u16; 16] = std::array::from_fn(|badges| {
        let shaded = Badge::ALL.into_iter().zip([Shade::Counted, Shade::Start, Shade::Finish, Shade::Flagged]);
        shaded.map(|(badge, shade)| shade.when(badges & badge as usize != 0)).sum()
    });
    let (mut things, mut jumped) = (Plane::empty(figure.shape()), Plane::empty(figure.shape()));
    for item in figure.things.iter().flat_map(|state| state.things.iter().chain(&state.marks)) {
        things.insert(item.place);
    }
    for &(from, _) in figure.traveller.iter().flat_map(|trail| &trail.jumps) {
        jumped.insert(from);
    }
    move |place| {
        let leaves = |trail: &Option<Trail>| trail.iter().any(|one| !one.leaves[place.index()].is_empty());
        by_tile[usize::from(figure.scene.tiles[place.index()])]
            | by_badges[usize::from(figure.badges[place.index()])]
            | Shade::Light.when(leaves(&figure.light))
            | Shade::Thing.when(things.contains(place))
            | Shade::Traveller.when(leaves(&figure.traveller) || jumped.contains(place))
    }
}

/// A window, and the size of the blocks that it is cut into.
pub struct Blocks {
    pub window: Window,
    pub height: usize,
    pub width: usize,
}

impl Blocks {
    /// At most so many blocks down and across, each `aspect` times as high as it is wide. A board
    /// that is a thin strip is stretched instead.
    pub fn fitting(window: Window, down: usize, across: usize, aspect: usize) -> Self {
        const FEWEST: usize = 8;
        let width = window.width().div_ceil(across).max(window.height().div_ceil(down * aspect));
        let least_squeezed = |size: usize, even: usize| even.min(size.div_ceil(FEWEST));
        Self {
            height: least_squeezed(window.height(), width * aspect),
            width: least_squeezed(window.width(), width),
            window,
        }
    }

    pub fn down(&self) -> usize {
        self.window.height().div_ceil(self.height)
    }

    pub fn across(&self) -> usize {
        self.window.width().div_ceil(self.width)
    }

    /// Calls `visit` with each place's block, in reading order of blocks, the place and its shades.
    pub fn each(&self, figure: &Figure, mut visit: impl FnMut(usize, Place, u16)) {
        let (shades, Window { rows, cols }) = (shades(figure), &self.window);
        for (down, row) in rows.clone().enumerate() {
            let blocks = down / self.height * self.across()..;
            for (block, first) in blocks.zip(cols.clone().step_by(self.width)) {
                for col in first..(first + self.width).min(cols.end() + 1) {
                    let place = figure.shape().place(row, col);
                    visit(block, place, shades(place));
                }
            }
        }
    }

    /// For each block, how many of its places have each shade.
    pub fn tally(&self, figure: &Figure) -> Vec<[u32; Shade::COUNT]> {
        let mut tallies = vec![[0; Shade::COUNT]; self.down() * self.across()];
        self.each(figure, |block, _, shades| {
            tallies[block].iter_mut().enumerate().for_each(|(shade, count)| *count += u32::from(shades >> shade & 1));
        });
        tallies
    }
}
