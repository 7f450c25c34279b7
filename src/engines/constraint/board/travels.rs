//! The traveller's measures, from the network of its states.

use rustc_hash::FxHashMap;

use crate::algorithms::sat::Lit;
use crate::base::geometry::Place;
use crate::engines::constraint::circuit::{Distance, Draft, Edge, Network, Reach, Term, Total};
use crate::engines::{Attempt, Decline};
use crate::meaning::State;

pub struct Travels {
    edges: Vec<Edge>,
    /// The states that may finish, each with the condition on which it does.
    finishes: Vec<(usize, Lit)>,
    reach: Reach,
    /// For each cell, whether each of its states is reached.
    visits: FxHashMap<Place, Vec<Lit>>,
    /// The measures that have been asked for.
    finished: Option<Lit>,
    looped: Option<Lit>,
    distance: Option<Term>,
}

impl Travels {
    pub fn new(network: Network<State>, finishes: Vec<(usize, Lit)>, draft: &mut Draft) -> Attempt<Self> {
        let reach = network.reach(draft)?;
        let mut visits: FxHashMap<Place, Vec<Lit>> = FxHashMap::default();
        for (state, &reached) in network.keys.iter().zip(&reach.reached[1..]) {
            visits.entry(state.place).or_default().push(reached);
        }
        Ok(Self { edges: network.edges, finishes, reach, visits, finished: None, looped: None, distance: None })
    }

    /// Literals of which one holds exactly when a cell is visited.
    pub fn visits(&self, cell: Place) -> &[Lit] {
        self.visits.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub fn finishes(&mut self, draft: &mut Draft) -> Lit {
        *self.finished.get_or_insert_with(|| {
            let ways = self.finishes.iter().map(|&(node, stops)| draft.model.and([self.reach.reached[node], stops]));
            let ways: Vec<Lit> = ways.collect();
            draft.model.or(ways)
        })
    }

    pub fn loops(&mut self, draft: &mut Draft) -> Attempt<Lit> {
        let returns = self.reach.returns.as_ref().ok_or(Decline::because("the traveller has too many ways to loop"))?;
        Ok(*self.looped.get_or_insert_with(|| {
            let ways =
                self.reach.reached.iter().zip(returns).map(|(&reached, &returns)| draft.model.and([reached, returns]));
            let ways: Vec<Lit> = ways.collect();
            draft.model.or(ways)
        }))
    }

    pub fn distance(&mut self, draft: &mut Draft) -> Attempt<Term> {
        if let Some(known) = &self.distance {
            return Ok(known.clone());
        }
        let infinite = !self.finishes(draft);
        let distance =
            Distance::new(self.reach.reached.len(), &self.edges, &self.finishes, &mut draft.model, draft.watch)?;
        let total = Total { terms: distance.bits.clone(), infinite, ..Total::default() };
        draft.lazy.distance = Some(distance);
        Ok(self.distance.insert(total.into()).clone())
    }
}
