//! `repeat every X empty -> empty X`, by moving each thing straight to where it stops.

use rustc_hash::FxHashMap;

use super::board::{Content, ItemToken, Occupancy, TokenBoard};
use crate::base::bits::ByteSet;
use crate::base::geometry::{Heading, Place};
use crate::engines::Attempt;
use crate::language::rules::{Behaviour, Rules, ThingSet, TileId};

pub struct Slider {
    /// The tiles that block or absorb.
    stops: ByteSet,
    /// On a large board with few things, how far the ground lets one go from a place.
    runs: FxHashMap<(Place, Heading), isize>,
    moved: Vec<ItemToken>,
}

impl Slider {
    pub fn new(rules: &Rules) -> Self {
        let tiles = (0..rules.tiles.len()).map(|tile| tile as TileId);
        let stops =
            tiles.filter(|&tile| matches!(rules.piece(tile).behaviour, Behaviour::Block | Behaviour::Absorb)).collect();
        Self { stops, runs: FxHashMap::default(), moved: Vec::new() }
    }

    pub fn slide(&mut self, board: &mut TokenBoard, things: ThingSet, heading: Heading) -> Attempt<()> {
        let TokenBoard { scene, cells, things: tokens, .. } = board;
        let (offset, tiles) = (scene.problem.shape.offset(heading), &scene.tiles[..]);
        let ahead = |place: Place, steps: isize| Place::from_index(place.index().wrapping_add_signed(steps * offset));
        if offset > 0 {
            tokens.reverse();
        }
        for token in tokens.drain(..) {
            let (place, content) = (token.place(), token.content());
            if !content.is_among(things) {
                self.moved.push(token);
                continue;
            }
            cells.set(place, Content::NONE);
            let line = (1..).map(|steps| ahead(place, steps));
            let is_open = |next: Place| !self.stops.contains(tiles[next.index()]);
            let steps = match &*cells {
                Occupancy::Dense(_) => {
                    line.take_while(|&next| is_open(next) && cells.get(next) == Content::NONE).count() as isize
                }
                Occupancy::Few(others) => {
                    let gaps = others.iter().map(|other| other.place().index() as isize - place.index() as isize);
                    let in_line = gaps.filter(|gap| gap % offset == 0 && gap / offset > 0).map(|gap| gap / offset - 1);
                    in_line.fold(
                        *self
                            .runs
                            .entry((place, heading))
                            .or_insert_with(|| line.take_while(|&next| is_open(next)).count() as isize),
                        isize::min,
                    )
                }
            };
            scene.problem.watch.spend(steps as usize)?;
            if !matches!(scene.problem.rules.piece(tiles[ahead(place, steps + 1).index()]).behaviour, Behaviour::Absorb)
            {
                cells.set(ahead(place, steps), content);
                self.moved.push(content.at(ahead(place, steps)));
            }
        }
        std::mem::swap(tokens, &mut self.moved);
        tokens.sort_unstable();
        board.note_change();
        Ok(())
    }
}
