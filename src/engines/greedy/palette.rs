//! The cells and their options, grouped by what the goal can see of them.
//!
//! A *look* gives values to some facets. A cell has one look from the start, for the facets that no choice affects,
//! and each of its options has a look for the others. Cells that agree on all of those are of one *sort*.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::residuals::substituted;
use super::window::{CENTRE, LocalGoal, UNKNOWN};
use crate::base::error::{Error, Result};
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Atom, Expr, Needs, RIM, TileId, Value};
use crate::meaning::{At, Scene};

/// The looks on offer are the bits of a word, but for one.
pub const MAX_OPTIONS: usize = 63;

const MANY_OPTIONS: Decline = Decline::because("the cells have many options");
const MANY_SORTS: Decline = Decline::because("few cells are alike");

/// By facet, a constant or [`UNKNOWN`]. `None` leaves the facet open.
type FacetValues = Vec<Option<Expr>>;

/// One way to fill a cell.
#[derive(Clone, Default)]
pub struct CellOption {
    pub tile: TileId,
    /// By chosen field.
    pub numbers: Vec<Option<i64>>,
    /// An index into [`CellPalette::looks`]. It is 0 if the cell has no other option.
    pub look: usize,
}

pub struct CellSort {
    /// The look that such a cell has from the start. It is whole if there is nothing to choose.
    pub given: usize,
    /// One for each look that is on offer.
    pub options: Vec<CellOption>,
}

pub struct CellPalette<'a> {
    /// By place, an index into `sorts`. The first sort is for all that lies off the board.
    pub sort_at: Cow<'a, [u8]>,
    pub sorts: Vec<CellSort>,
    /// Those of the options come first.
    pub looks: Vec<FacetValues>,
    pub offered_looks: usize,
}

impl<'a> CellPalette<'a> {
    pub fn new(scene: &Scene<'a>, goal: &LocalGoal) -> Attempt<Self> {
        let sort_at = sort_cells(scene, goal)?;
        let last = sort_at.iter().fold(RIM, |last, &sort| last.max(sort));
        let mut palette = Self { sort_at, sorts: Vec::new(), looks: Vec::new(), offered_looks: 0 };
        let mut givens = Vec::new();
        for sort in 0..=last {
            // A symbol that is not on the board is a sort with no cell.
            let (given, options) = match memchr::memchr(sort, &palette.sort_at).filter(|_| sort != RIM) {
                Some(cell) => palette.offers(scene, goal, Place::from_index(cell))?,
                None => (look_off_board(scene, goal)?, Vec::new()),
            };
            givens.push(given);
            palette.sorts.push(CellSort { given: 0, options });
            if palette.looks.len() > MAX_OPTIONS {
                return Err(MANY_OPTIONS.into());
            }
        }
        palette.offered_looks = palette.looks.len();
        for (sort, given) in givens.into_iter().enumerate() {
            palette.sorts[sort].given = palette.number(given, palette.offered_looks);
        }
        Ok(palette)
    }

    /// The number of a look, among those from the `first` on.
    fn number(&mut self, look: FacetValues, first: usize) -> usize {
        let number = (first..self.looks.len()).find(|&known| self.looks[known] == look).unwrap_or(self.looks.len());
        self.looks.extend((number == self.looks.len()).then_some(look));
        number
    }

    /// A cell's look from the start, and its options. With an objective, only the best for it are kept: no solution
    /// can be better than one that is made of those.
    fn offers(&mut self, scene: &Scene, goal: &LocalGoal, cell: Place) -> Attempt<(FacetValues, Vec<CellOption>)> {
        let (mut kept, mut best) = (Vec::<(CellOption, FacetValues)>::new(), None);
        for option in options_at(scene, cell)? {
            let at = At { tile: option.tile, ..scene.at(cell) };
            let look = goal.facets.iter().map(|facet| value_of(scene, facet, at, &option.numbers).map(Some));
            let look: FacetValues = look.collect::<Result<_>>()?;
            if let Some(share) = &goal.share {
                let Expr::Constant(share @ Value::Int(_)) = substituted(share, CENTRE, &look, &mut 0) else {
                    return Err(Decline::because("the objective has no value somewhere").into());
                };
                if best.as_ref().is_none_or(|best| scene.problem.goal.question.prefers(&share, best)) {
                    kept.clear();
                    best = Some(share);
                } else if best != Some(share) {
                    continue;
                }
            }
            if kept.iter().all(|(_, known)| *known != look) {
                kept.push((option, look));
            }
        }
        let (first, whole) = kept.first().ok_or(Decline::because("a cell has no option"))?;
        if kept.len() == 1 {
            return Ok((whole.clone(), vec![first.clone()]));
        }
        let part = |look: &FacetValues, is_chosen: bool| -> FacetValues {
            let is_wanted = |facet: &Expr| facet.needs().any(Needs::CONFIGURATION) == is_chosen;
            look.iter().zip(&goal.facets).map(|(value, facet)| value.clone().filter(|_| is_wanted(facet))).collect()
        };
        let numbered =
            |(option, look): &(CellOption, _)| CellOption { look: self.number(part(look, true), 0), ..option.clone() };
        Ok((part(whole, false), kept.iter().map(numbered).collect()))
    }
}

/// Every way to fill a cell.
fn options_at(scene: &Scene, cell: Place) -> Attempt<Vec<CellOption>> {
    let mut options =
        Vec::from_iter(scene.problem.options_at(cell).map(|tile| CellOption { tile, ..Default::default() }));
    for field in &scene.problem.open_fields {
        let range = field.ranges.binary_search_by_key(&cell, |&(own, _)| own).ok().map(|index| field.ranges[index].1);
        let numbers: Vec<Option<i64>> =
            range.map_or(vec![None], |[low, high]| (low..=high).take(MAX_OPTIONS + 1).map(Some).collect());
        if options.len() * numbers.len() > MAX_OPTIONS {
            return Err(MANY_OPTIONS.into());
        }
        for option in std::mem::take(&mut options) {
            for &number in &numbers {
                options.push(CellOption { numbers: [&option.numbers[..], &[number]].concat(), ..option });
            }
        }
    }
    Ok(options)
}

/// A facet of a place that holds a tile and some chosen numbers.
fn value_of(scene: &Scene, facet: &Expr, at: At, numbers: &[Option<i64>]) -> Result<Expr> {
    let number = |field: usize| numbers.get(field).copied().flatten();
    let value = if let Expr::Atom(Atom::Chosen(field)) = *facet {
        Ok(Value::Int(number(field).unwrap_or(0)))
    } else if let (Expr::Has(_), &[Expr::Atom(Atom::Chosen(field))]) = (facet, facet.operands()) {
        Ok(Value::Bool(number(field).is_some()))
    } else if *facet == Expr::Atom(Atom::Price) {
        scene.value_at(&scene.problem.rules.piece(at.tile).price, at)
    } else {
        scene.value_at(facet, at)
    };
    match value {
        Err(Error::Invalid(_)) => Ok(UNKNOWN),
        value => value.map(Expr::Constant),
    }
}

fn look_off_board(scene: &Scene, goal: &LocalGoal) -> Result<FacetValues> {
    let mut varies = |atom| {
        matches!(atom, Atom::Row | Atom::Col)
            || atom.is_side_field()
            || goal.visits_rim && matches!(atom, Atom::Value { .. })
    };
    let value = |facet: &Expr| match facet.needs().any(Needs::BOARD) || facet.any_atom(&mut varies) {
        true => Ok(Some(UNKNOWN)),
        false => value_of(scene, facet, scene.at_position((-1, -1)), &[]).map(Some),
    };
    goal.facets.iter().map(value).collect()
}

/// The sort of each place. Cells start out sorted by symbol.
fn sort_cells<'a>(scene: &Scene<'a>, goal: &LocalGoal) -> Attempt<Cow<'a, [u8]>> {
    let problem = scene.problem;
    let mut sort_at = Cow::Borrowed(problem.board.symbols());
    let mut refine = |key: &mut dyn FnMut(Place) -> Result<SortKey>| -> Attempt<()> {
        let (mut numbers, mut latest) = (FxHashMap::default(), vec![None; 256]);
        let sort_at = sort_at.to_mut();
        for cell in problem.shape.cells() {
            problem.watch.tick()?;
            let (sort, key) = (&mut sort_at[cell.index()], key(cell)?);
            // Most cells are like the last of their sort, which spares the hashing.
            *sort = match &mut latest[usize::from(*sort)] {
                Some((known, number)) if *known == key => *number,
                entry => {
                    let next = numbers.len() + 1;
                    let number = *numbers.entry((*sort, key.clone())).or_insert(next);
                    entry.insert((key, u8::try_from(number).map_err(|_| MANY_SORTS)?)).1
                }
            };
        }
        Ok(())
    };
    for region in &problem.regions {
        refine(&mut |cell| Ok(SortKey::Range(region.contains(cell).then_some([0, 1]))))?;
    }
    for field in &problem.open_fields {
        let mut ranges = field.ranges.iter().peekable();
        refine(&mut |cell| Ok(SortKey::Range(ranges.next_if(|(own, _)| *own == cell).map(|&(_, range)| range))))?;
    }
    let is_by_place = |facet: &&Expr| facet.needs().any(Needs::PLACE) && !facet.needs().any(Needs::CONFIGURATION);
    for facet in goal.facets.iter().filter(is_by_place) {
        refine(&mut |cell| {
            let Expr::Constant(value) = value_of(scene, facet, scene.at(cell), &[])? else {
                return Ok(SortKey::Range(None));
            };
            Ok(SortKey::Value(value))
        })?;
    }
    Ok(sort_at)
}

/// Something that may tell two cells of one sort apart.
#[derive(Clone, PartialEq, Eq, Hash)]
enum SortKey {
    /// What may be chosen there, if anything.
    Range(Option<[i64; 2]>),
    Value(Value),
}
