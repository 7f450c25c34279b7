//! A board inside a frame so wide that no jump leads past it.

use std::borrow::Cow;

use crate::algorithms::kernels::TileGrid;
use crate::base::bits::Plane;
use crate::base::geometry::{Place, Shape};
use crate::engines::{Attempt, Decline};
use crate::language::rules::RIM;
use crate::meaning::Scene;

/// The frame may make the board at most this many times as large.
const MAX_GROWTH: usize = 4;

/// Its cells are those of the scene, with more rows and columns of the rim on each side.
pub struct WideFrame<'a> {
    scene: &'a Scene<'a>,
    pub shape: Shape,
    tiles: Cow<'a, [u8]>,
    /// How many rows and columns have been added on each side.
    margins: [usize; 2],
}

impl<'a> WideFrame<'a> {
    /// Takes the rows down and the columns right of each move.
    pub fn new(scene: &'a Scene<'a>, deltas: impl Iterator<Item = [i16; 2]> + Clone) -> Attempt<Self> {
        let margin = |axis: usize| deltas.clone().map(|delta| delta[axis].unsigned_abs()).fold(1, u16::max) - 1;
        let (margins, own) = ([0, 1].map(|axis| usize::from(margin(axis))), scene.problem.shape);
        let shape = Shape { rows: own.rows + 2 * margins[0], cols: own.cols + 2 * margins[1] };
        let mut frame = Self { scene, shape, tiles: Cow::Borrowed(&scene.tiles), margins };
        if shape.place_count() > (MAX_GROWTH * own.place_count()).min(i32::MAX as usize) {
            return Err(Decline::because("some jumps are long").into());
        }
        if margins != [0; 2] {
            scene.problem.watch.afford(shape.place_count())?;
            let mut tiles = vec![RIM; shape.place_count()];
            for row in 1..=own.rows {
                tiles[frame.framed(own.place(row, 1)).index()..][..own.cols]
                    .copy_from_slice(&scene.tiles[own.row(row)]);
            }
            frame.tiles = Cow::Owned(tiles);
        }
        Ok(frame)
    }

    pub fn grid(&self) -> TileGrid<'_> {
        TileGrid { tiles: &self.tiles, shape: self.shape, watch: self.scene.problem.watch }
    }

    /// Where a place of the scene lies here.
    pub fn framed(&self, place: Place) -> Place {
        let (row, col) = self.scene.problem.shape.coordinates(place);
        self.shape.place(row + self.margins[0], col + self.margins[1])
    }

    /// The scene's cell that lies at a place, unless that is in the frame.
    #[inline]
    pub fn cell_at(&self, place: Place) -> Option<Place> {
        (self.tiles[place.index()] != RIM).then(|| match self.margins {
            [0, 0] => place,
            [rows, cols] => {
                let (row, col) = self.shape.coordinates(place);
                self.scene.problem.shape.place(row - rows, col - cols)
            }
        })
    }

    pub fn cells_of(&self, places: Plane) -> Plane {
        match self.margins {
            [0, 0] => places,
            _ => {
                Plane::of(self.scene.problem.shape, &Vec::from_iter(places.iter().filter_map(|own| self.cell_at(own))))
            }
        }
    }
}
