//! The arrays that a program reads. Each reads 0 past its ends, which is what a place off the board has.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lanes::{Lanes, Width};
use super::{Attempt, NO_LANE, speculate};
use crate::algorithms::kernels::regions::{Property, Regions};
use crate::algorithms::kernels::sightlines::Sightlines;
use crate::algorithms::kernels::steps::Steps;
use crate::algorithms::kernels::wavefront::{SquareLevels, WaveLevels};
use crate::base::bits::{Buffer, Numbers, Plane};
use crate::language::rules::{Atom, ThingId};
use crate::meaning::{Reading, Scene};

/// Something that equals only itself, so that comparing two costs nothing.
pub struct ByIdentity<T: ?Sized>(pub Rc<T>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum PlaneSource {
    Tiles,
    /// The offset of each cell's text in its symbol.
    Offsets,
    /// The plane that the scene keeps for an atom. Numbers are held plus one, with 0 for none.
    Atom(Atom),
    /// Where a thing or a mark is in the scene's state, and its values.
    Thing(ThingId),
    ThingValues(ThingId),
    Cells(ByIdentity<Plane>),
    Regions(ByIdentity<Arc<Regions>>, Property),
    /// The places that have a region.
    Members(ByIdentity<Arc<Regions>>),
    /// By region, not by place.
    Sizes(ByIdentity<Arc<Regions>>),
    Steps(ByIdentity<Steps>),
    /// Only for reading in order.
    Sight(ByIdentity<Sightlines>),
    Shorts(ByIdentity<Buffer<u16>>),
    /// By whatever index the compiler chose.
    Table(ByIdentity<Vec<i64>>),
    /// By any number.
    Map(ByIdentity<FxHashMap<i64, u32>>),
}

#[derive(Clone, Copy)]
pub enum PlaneSlice<'a> {
    Bits(&'a Plane),
    Bytes(&'a [u8]),
    Shorts(&'a [u16]),
    Words(&'a [u32]),
    Longs(&'a [i64]),
    Regions(&'a Regions, Property),
    Steps(&'a SquareLevels),
    /// With the tiles that it sweeps.
    Sight(&'a Sightlines, &'a [u8]),
    Map(&'a FxHashMap<i64, u32>),
}

impl<'a> PlaneSlice<'a> {
    /// Lanes that are finite, and not negative.
    pub fn of_lanes(lanes: Lanes<'a>) -> Self {
        match lanes.width {
            Width::Byte => Self::Bytes(lanes.bytes),
            Width::Short => Self::Shorts(lanes.items()),
            Width::Word => Self::Words(lanes.items()),
            Width::Long => Self::Longs(lanes.items()),
        }
    }

    /// The bytes of an array of unsigned numbers, and the size of each.
    #[inline]
    pub fn items(self) -> Option<(&'a [u8], usize)> {
        match self {
            Self::Bytes(bytes) => Some((bytes, size_of::<u8>())),
            Self::Shorts(shorts) => Some((bytemuck::cast_slice(shorts), size_of::<u16>())),
            Self::Words(words) => Some((bytemuck::cast_slice(words), size_of::<u32>())),
            Self::Bits(_) | Self::Longs(_) | Self::Regions(..) | Self::Steps(_) | Self::Sight(..) | Self::Map(_) => {
                None
            }
        }
    }
}

impl PlaneSource {
    #[inline]
    pub fn view<'a>(&'a self, scene: &'a Scene) -> Attempt<PlaneSlice<'a>> {
        Ok(match self {
            Self::Tiles => PlaneSlice::Bytes(&scene.tiles),
            Self::Offsets => PlaneSlice::Words(scene.problem.board.offsets()),
            Self::Atom(atom) => plane_of(scene, *atom)?,
            Self::Thing(thing) => PlaneSlice::Bits(&speculate(scene.thing_planes())?.cells[thing.index()]),
            Self::ThingValues(thing) => PlaneSlice::Longs(&speculate(scene.thing_planes())?.values[thing.index()]),
            Self::Cells(cells) => PlaneSlice::Bits(cells),
            Self::Regions(regions, property) => PlaneSlice::Regions(regions, *property),
            Self::Members(regions) => PlaneSlice::Bits(regions.members()),
            Self::Sizes(regions) => PlaneSlice::Words(regions.sizes()),
            Self::Steps(steps) => match &steps.levels {
                WaveLevels::ByPlace(marks) => PlaneSlice::Words(marks),
                WaveLevels::BySquare(levels) => PlaneSlice::Steps(levels),
            },
            Self::Sight(lines) => PlaneSlice::Sight(lines, &scene.tiles),
            Self::Shorts(shorts) => PlaneSlice::Shorts(shorts),
            Self::Table(table) => PlaneSlice::Longs(table),
            Self::Map(map) => PlaneSlice::Map(map),
        })
    }
}

fn plane_of<'a>(scene: &'a Scene, atom: Atom) -> Attempt<PlaneSlice<'a>> {
    let numbers = match atom {
        Atom::Measure(measure) => match scene.read(measure)? {
            Reading::Cells(cells) => return Ok(PlaneSlice::Bits(cells)),
            Reading::Numbers(numbers) => numbers,
            Reading::Value(_)
            | Reading::Route(_)
            | Reading::States(_)
            | Reading::Situations(_)
            | Reading::Planes(..) => {
                return Err(NO_LANE.into());
            }
        },
        Atom::Field(field) => scene.problem.board.fields.numbers(field),
        Atom::Chosen(field) | Atom::Link(field) => scene.chosen.get(field).ok_or(NO_LANE)?,
        _ => return Err(NO_LANE.into()),
    };
    match numbers {
        Numbers::Narrow(stored) => Ok(PlaneSlice::Words(stored)),
        Numbers::Wide(_) => Err(NO_LANE.into()),
    }
}

impl<T> ByIdentity<T> {
    pub fn new(item: T) -> Self {
        Self(Rc::new(item))
    }
}

impl<T: ?Sized> Deref for ByIdentity<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Clone for ByIdentity<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T: ?Sized> PartialEq for ByIdentity<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Eq for ByIdentity<T> {}

impl<T: ?Sized> Hash for ByIdentity<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).cast::<()>().hash(state);
    }
}
