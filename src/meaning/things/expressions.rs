//! The expressions that read a state of things, or the states where routes end.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use super::{Situation, ThingPlanes};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Place;
use crate::language::rules::{AtFinish, FinishPick, Measure, Piece, RIM, ThingAtom, ThingId, ThingSet, Type, Value};
use crate::meaning::{At, Reading, Scene};

/// The part of a scene that is about things.
#[derive(Default)]
pub struct Holdings {
    given: Option<Arc<Situation>>,
    /// Made only when it is asked for, since the fast methods read a large board's tiles instead.
    first: OnceCell<Arc<Situation>>,
    /// The same state. Where it is given in this form, the list is made only if it is asked for.
    planes: OnceCell<Arc<ThingPlanes>>,
    is_given_as_planes: bool,
    /// The values that the current match has bound.
    bound: RefCell<Vec<i64>>,
}

impl Holdings {
    pub fn of(situation: Arc<Situation>) -> Self {
        Self { given: Some(situation), ..Self::default() }
    }

    pub fn of_planes(planes: Arc<ThingPlanes>) -> Self {
        Self { planes: planes.into(), is_given_as_planes: true, ..Self::default() }
    }

    fn given_planes(&self) -> Option<&ThingPlanes> {
        self.planes.get().filter(|_| self.is_given_as_planes).map(|planes| &**planes)
    }

    /// The scene's state, if it was given as a list. The tiles say all about the first.
    pub fn given(&self) -> Option<&Arc<Situation>> {
        self.given.as_ref()
    }

    pub fn bind(&self, values: &[i64]) {
        values.clone_into(&mut self.bound.borrow_mut());
    }
}

impl Scene<'_> {
    /// The state that expressions read, and that routes start from.
    pub fn situation(&self) -> Result<&Arc<Situation>> {
        if let Some(known) = self.holdings.given().or_else(|| self.holdings.first.get()) {
            return Ok(known);
        }
        let first = match self.holdings.given_planes() {
            Some(planes) => planes.listed(self.problem.rules),
            None => Situation::first(self)?,
        };
        Ok(self.holdings.first.get_or_init(|| Arc::new(first)))
    }

    /// [`Scene::situation`], as planes.
    pub fn thing_planes(&self) -> Result<&Arc<ThingPlanes>> {
        if let Some(known) = self.holdings.planes.get() {
            return Ok(known);
        }
        let planes = match self.holdings.given() {
            Some(situation) => ThingPlanes::of(situation, self.problem.shape, self.problem.rules.things.len()),
            None => ThingPlanes::first(self)?,
        };
        Ok(self.holdings.planes.get_or_init(|| Arc::new(planes)))
    }

    /// The solid thing on a cell.
    fn thing_on(&self, cell: Place) -> Result<Option<ThingId>> {
        Ok(match self.holdings.given_planes() {
            Some(planes) => planes.find(self.problem.rules.solid_things(), cell).map(|(thing, _)| thing),
            None => self.situation()?.thing_at(cell).map(|item| item.thing),
        })
    }

    /// The values of some things on a cell, least first.
    fn values_on(&self, things: ThingSet, cell: Option<Place>) -> Result<impl Iterator<Item = i64>> {
        let planes = self.holdings.given_planes();
        let situation = if planes.is_none() { Some(self.situation()?) } else { None };
        let of_planes = planes.zip(cell).and_then(|(planes, cell)| planes.find(things, cell)).map(|(_, value)| value);
        let items = situation.zip(cell).into_iter().flat_map(|(situation, cell)| situation.items_at(cell));
        Ok(of_planes.into_iter().chain(items.filter(move |item| things.contains(item.thing)).map(|item| item.value)))
    }

    /// What light meets at a place: a thing's traits, or else the ground's.
    #[inline]
    pub fn piece_for_light(&self, place: Place) -> Result<&Piece> {
        let rules = self.problem.rules;
        let has_traits = rules.things.iter().any(|thing| thing.piece.is_some());
        let thing = if has_traits { self.thing_on(place)? } else { None };
        let own = thing.and_then(|thing| rules.things[thing.index()].piece);
        Ok(own.map_or_else(|| rules.piece(self.tiles[place.index()]), |piece| &rules.pieces[piece]))
    }

    /// `None` where the atom is missing.
    pub fn thing_atom(&self, atom: ThingAtom, at: At) -> Result<Option<Value>> {
        let here = (at.tile != RIM).then_some(at.place);
        let values = |things| self.values_on(things, here);
        Ok(match atom {
            ThingAtom::Is(things) => Some(Value::Bool(values(things)?.next().is_some())),
            ThingAtom::Value(things, carries) => values(things)?.next().map(|held| carries.value(held)),
            ThingAtom::Values(mark, carries) => {
                Some(Value::list(values(ThingSet::only(mark))?.map(|held| carries.value(held)).collect()))
            }
            ThingAtom::Empty => {
                let has_thing = here.map_or(Ok(None), |cell| self.thing_on(cell))?.is_some();
                Some(Value::Bool(!has_thing && !self.problem.rules.piece(at.tile).blocks()))
            }
            ThingAtom::Bound(number, carries) => Some(carries.value(self.holdings.bound.borrow()[usize::from(number)])),
        })
    }

    pub fn situations(&self, measure: Measure) -> Result<&[Arc<Situation>]> {
        match self.read(measure)? {
            Reading::Situations(situations) => Ok(situations),
            Reading::Planes(planes, listed) => {
                Ok(std::slice::from_ref(listed.get_or_init(|| Arc::new(planes.listed(self.problem.rules)))))
            }
            _ => Err(Error::Fault(format!("{measure:?} was read as states of things"))),
        }
    }

    /// The only state that there is to pick from, if a method gave it as planes.
    pub fn last_planes(&self, pick: FinishPick) -> Result<Option<&Arc<ThingPlanes>>> {
        Ok(if let Reading::Planes(last, _) = self.read(last_states(pick))? { Some(last) } else { None })
    }

    /// `finally(E)`, `highest(E)` or `lowest(E)`, in a spec with actions.
    pub fn at_last_states(&self, at_finish: &AtFinish, at: At) -> Result<Value> {
        if let Some(last) = self.last_planes(at_finish.pick)? {
            return self.in_planes(Arc::clone(last)).value_at(&at_finish.inner, at.holding(last.registers));
        }
        let values = self.situations(last_states(at_finish.pick))?.iter().map(|last| {
            self.in_situation(Arc::clone(last), self.instruments).value_at(&at_finish.inner, at.holding(last.registers))
        });
        self.pick_among_last(at_finish, values.collect::<Result<_>>()?)
    }

    /// The value of [`Scene::at_last_states`], given that of E in each of those states.
    pub fn pick_among_last(
        &self,
        AtFinish { pick, inner, origin, .. }: &AtFinish,
        values: Vec<Value>,
    ) -> Result<Value> {
        let puzzle = self.problem.puzzle;
        let Some((least, greatest)) = values.iter().min().zip(values.iter().max()) else {
            return Ok(if puzzle.sort_of(inner) == Type::Condition { Value::Bool(false) } else { Value::Infinite });
        };
        if *pick == FinishPick::Finally && least != greatest {
            let label = format!("this is {} in one, and {} in another", puzzle.spell(least), puzzle.spell(greatest));
            let error = Diagnostic::error("the cheapest routes end in states that disagree").label(origin.0, label);
            return Err(error.hint("`highest` and `lowest` choose among all the finishing states").into());
        }
        Ok(if *pick == FinishPick::Highest { greatest } else { least }.clone())
    }
}

/// The states that `finally`, `highest` or `lowest` picks from.
fn last_states(pick: FinishPick) -> Measure {
    if pick == FinishPick::Finally { Measure::BestFinishes } else { Measure::FinishingStates }
}
