//! A board too large to draw cell by cell, cut into blocks.

use super::figure::{Badge, Figure};
use super::glyph::Form;
use super::wash::Wash;
use super::window::Window;
use crate::base::bits::{Plane, ones};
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

    /// Whether some shades, as [`each_shaded_row`] gives them, include this one.
    pub fn is_among(self, shades: u16) -> bool {
        shades & self.when(true) != 0
    }
}

/// Calls `visit` with each row of a window, from the top: its first place, and the shades of each of its places, as a
/// bit for each.
pub fn each_shaded_row(figure: &Figure, window: &Window, visit: &mut dyn FnMut(Place, &[u16])) {
    let mut by_tile = [Shade::Any.when(true); 256];
    for (shades, glyph) in by_tile.iter_mut().zip(&figure.glyphs).skip(usize::from(RIM) + 1) {
        *shades |= Shade::Piece.when(glyph.form != Form::Floor)
            | Shade::Wall.when(matches!(glyph.form, Form::Block | Form::Gate | Form::Shaded))
            | Shade::Chosen.when(glyph.is_chosen && glyph.form != Form::Shaded);
    }
    let by_badges: [u16; 256] = std::array::from_fn(|badges| {
        let shaded = Badge::ALL.into_iter().zip([Shade::Counted, Shade::Start, Shade::Finish, Shade::Flagged]);
        shaded.map(|(badge, shade)| shade.when(badges & badge as usize != 0)).sum()
    });
    let things = figure.things.as_ref().map(|state| {
        let mut things = Plane::empty(figure.shape());
        state.things.iter().chain(&state.marks).for_each(|item| things.insert(item.place));
        things
    });
    let mut shades = vec![0; window.width()];
    for row in window.rows.clone() {
        let first = figure.shape().place(row, *window.cols.start());
        let places = first.index()..first.index() + shades.len();
        let (tiles, badges) = (&figure.scene.tiles[places.clone()], &figure.badges[places.clone()]);
        for ((shades, &tile), &badges) in shades.iter_mut().zip(tiles).zip(badges) {
            *shades = by_tile[usize::from(tile)] | by_badges[usize::from(badges)];
        }
        for (shade, trail) in [(Shade::Light, &figure.light), (Shade::Traveller, &figure.traveller)] {
            let leaves = trail.as_ref().map_or(&[][..], |trail| &trail.leaves[places.clone()]);
            shades.iter_mut().zip(leaves).for_each(|(shades, leaves)| *shades |= shade.when(!leaves.is_empty()));
        }
        let from_this_row = (first, Place(0))..(Place::from_index(places.end), Place(0));
        for (from, _) in figure.traveller.iter().flat_map(|trail| trail.jumps.range(from_this_row.clone())) {
            shades[from.index() - places.start] |= Shade::Traveller.when(true);
        }
        if let Some(things) = &things {
            for (shades, index) in shades.iter_mut().zip(places) {
                *shades |= Shade::Thing.when(things.contains(Place::from_index(index)));
            }
        }
        visit(first, &shades);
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

    /// For each block, in reading order, what `merge` makes of the tones of its places.
    pub fn tones(
        &self,
        figure: &Figure,
        wash: &Wash,
        merge: impl Fn(Option<u8>, Option<u8>) -> Option<u8>,
    ) -> Vec<Option<u8>> {
        let (mut tones, Window { rows, cols }) = (vec![None; self.down() * self.across()], &self.window);
        for (down, row) in rows.clone().enumerate() {
            let blocks = &mut tones[down / self.height * self.across()..];
            for (block, first) in blocks.iter_mut().zip(cols.clone().step_by(self.width)) {
                for col in first..(first + self.width).min(cols.end() + 1) {
                    *block = merge(*block, wash.tone(figure.shape().place(row, col)).map(|tone| tone as u8));
                }
            }
        }
        tones
    }

    /// The index of the first of the blocks that a place's row runs through.
    pub fn first_across(&self, figure: &Figure, place: Place) -> usize {
        (figure.shape().coordinates(place).0 - self.window.rows.start()) / self.height * self.across()
    }

    /// For each block, how many of its places have each shade.
    pub fn tally(&self, figure: &Figure) -> Vec<[u32; Shade::COUNT]> {
        let mut tallies = vec![[0; Shade::COUNT]; self.down() * self.across()];
        each_shaded_row(figure, &self.window, &mut |first, shades| {
            let blocks = &mut tallies[self.first_across(figure, first)..];
            for (tally, shades) in blocks.iter_mut().zip(shades.chunks(self.width)) {
                for shade in ones(any_of(shades).into()) {
                    tally[shade] += shades.iter().map(|shades| u32::from(shades >> shade & 1)).sum::<u32>();
                }
            }
        });
        tallies
    }
}

/// The shades that some of these places have.
pub fn any_of(shades: &[u16]) -> u16 {
    shades.iter().fold(0, |any, shades| any | shades)
}
