//! The expressions that read a state of things, or the states where routes end.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use super::Situation;
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Place;
use crate::language::rules::{AtFinish, FinishPick, Measure, Piece, RIM, ThingAtom, ThingSet, Type, Value};
use crate::meaning::{At, Reading, Scene};

/// The part of a scene that is about things.
#[derive(Default)]
pub struct Holdings {
    given: Option<Arc<Situation>>,
    /// Made only when it is asked for, since the fast methods read a large board's tiles instead.
    first: OnceCell<Arc<Situation>>,
    /// The values that the current match has bound.
    bound: RefCell<Vec<i64>>,
}

impl Holdings {
    pub fn of(situation: Arc<Situation>) -> Self {
        Self { given: Some(situation), ..Self::default() }
    }

    /// The scene's state, unless that is the first, which the tiles say all about.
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
        let first = Arc::new(Situation::first(self)?);
        Ok(self.holdings.first.get_or_init(|| first))
    }

    /// What light meets at a place: a thing's traits, or else the ground's.
    #[inline]
    pub fn piece_for_light(&self, place: Place) -> Result<&Piece> {
        let rules = self.problem.rules;
        let has_traits = rules.things.iter().any(|thing| thing.piece.is_some());
        let thing = if has_traits { self.situation()?.thing_at(place) } else { None };
        let own = thing.and_then(|item| rules.things[item.thing.index()].piece);
        Ok(own.map_or_else(|| rules.piece(self.tiles[place.index()]), |piece| &rules.pieces[piece]))
    }

    /// `None` where the atom is missing.
    pub fn thing_atom(&self, atom: ThingAtom, at: At) -> Result<Option<Value>> {
        let situation = self.situation()?;
        let here = (at.tile != RIM).then_some(at.place);
        let values = |things: ThingSet| {
            let items = here.into_iter().flat_map(|cell| situation.items_at(cell));
            items.filter(move |item| things.contains(item.thing)).map(|item| item.value)
        };
        Ok(match atom {
            ThingAtom::Is(things) => Some(Value::Bool(values(things).next().is_some())),
            ThingAtom::Value(things, carries) => values(things).next().map(|held| carries.value(held)),
            ThingAtom::Values(mark, carries) => {
                Some(Value::list(values(ThingSet::only(mark)).map(|held| carries.value(held)).collect()))
            }
            ThingAtom::Empty => {
                let has_thing = here.and_then(|cell| situation.thing_at(cell)).is_some();
                Some(Value::Bool(!has_thing && !self.problem.rules.piece(at.tile).blocks()))
            }
            ThingAtom::Bound(number, carries) => Some(carries.value(self.holdings.bound.borrow()[usize::from(number)])),
        })
    }

    pub fn situations(&self, measure: Measure) -> Result<&[Arc<Situation>]> {
        match self.read(measure)? {
            Reading::Situations(situations) => Ok(situations),
            _ => Err(Error::Fault(format!("{measure:?} was read as states of things"))),
        }
    }

    /// `finally(E)`, `highest(E)` or `lowest(E)`, in a spec with actions.
    pub fn at_last_states(&self, at_finish: &AtFinish, at: At) -> Result<Value> {
        let ends = if at_finish.pick == FinishPick::Finally { Measure::BestFinishes } else { Measure::FinishingStates };
        let values = self.situations(ends)?.iter().map(|last| {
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
