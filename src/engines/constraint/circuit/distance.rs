//! The traveller's distance as a binary number, tied to the edges lazily.
//!
//! Opening an edge never lengthens the cheapest route. So a candidate whose number is too large is
//! refuted by its own route: while those edges are open, the distance is no more than theirs. One
//! whose number is too small is refuted by the closed edges that could begin a shortcut: until one
//! of them opens, the distance is no less. With no route the number means nothing, and is left free.

use super::edges::{Edge, ROOT};
use super::limits::bounded;
use super::total::binary;
use crate::algorithms::sat::{Lit, Model, Solution};
use crate::algorithms::search::{Id, OwnNumbers, SearchTree, StateSpace, Until, cheapest_first};
use crate::base::error::{Error, Result};
use crate::base::watch::{Budget, Watch};
use crate::engines::Attempt;

pub struct Distance {
    /// Lowest first, each with its weight.
    pub bits: Vec<(i64, Lit)>,
    /// By node. The last node is one that every finish leads to.
    outs: Vec<Vec<Edge>>,
    /// By node, the cost from there to a finish with every edge open.
    least_left: Vec<Option<i64>>,
}

impl Distance {
    pub fn new(
        nodes: usize,
        edges: &[Edge],
        finishes: &[(usize, Lit)],
        model: &mut Model,
        watch: &Watch,
    ) -> Attempt<Self> {
        let last_steps = finishes.iter().map(|&(from, guard)| Edge { from, to: nodes, guard, cost: 0 });
        let (mut outs, mut ins) = (vec![Vec::new(); nodes + 1], vec![Vec::new(); nodes + 1]);
        for edge in edges.iter().copied().chain(last_steps) {
            outs[edge.from].push(edge);
            ins[edge.to].push(Edge { from: edge.to, to: edge.from, ..edge });
            model.expose([edge.guard]);
        }
        // A cheapest route leaves no state twice.
        let mut dearest = outs.iter().filter_map(|edges| edges.iter().map(|edge| edge.cost).max());
        let bits = binary(dearest.try_fold(0, |sum: i64, cost| bounded(sum.checked_add(cost)))?, model);
        model.expose(bits.iter().map(|bit| bit.1));
        let backwards = cheapest(&ins, nodes, |_| true, watch)?;
        let least_left = (0..=nodes).map(|node| cost_to(&backwards, node)).collect();
        Ok(Self { bits, outs, least_left })
    }

    pub fn cut(&self, candidate: &Solution, cuts: &mut Vec<Vec<Lit>>) {
        let is_open = |edge: &Edge| candidate.holds(edge.guard);
        // A candidate has to be judged whole, and the model has paid for a graph of this size already.
        let routes =
            cheapest(&self.outs, ROOT, is_open, &Watch::new(Budget { memory: usize::MAX, ..Budget::default() }));
        let (routes, finish) = (routes.expect("nothing limits this search"), self.outs.len() - 1);
        let Some(actual) = cost_to(&routes, finish) else { return };
        let claimed: i64 = self.bits.iter().filter(|bit| candidate.holds(bit.1)).map(|bit| bit.0).sum();
        if claimed > actual {
            let nodes = routes.route(finish as Id);
            let route = nodes.windows(2).filter_map(|pair| {
                let between = self.outs[pair[0] as usize].iter().filter(|edge| edge.to == pair[1] as usize);
                between.filter(|edge| is_open(edge)).min_by_key(|edge| edge.cost)
            });
            // With its bits flipped, a number that is at most `actual` is at least `!actual`.
            at_least(
                self.bits.iter().map(|bit| !bit.1),
                !actual,
                &route.map(|edge| !edge.guard).collect::<Vec<_>>(),
                cuts,
            );
        } else if claimed < actual {
            for bound in [actual, claimed + 1] {
                let may_shorten = |edge: &&Edge| {
                    let (Some(so_far), Some(left)) = (cost_to(&routes, edge.from), self.least_left[edge.to]) else {
                        return false;
                    };
                    so_far + edge.cost + left < bound && !candidate.holds(edge.guard)
                };
                let shortcuts: Vec<Lit> =
                    self.outs.iter().flatten().filter(may_shorten).map(|edge| edge.guard).collect();
                at_least(self.bits.iter().map(|bit| bit.1), bound, &shortcuts, cuts);
            }
        }
    }
}

/// Clauses that make the number with these bits, lowest first, reach `bound`, unless an excuse holds.
fn at_least(
    bits: impl ExactSizeIterator<Item = Lit> + DoubleEndedIterator,
    bound: i64,
    excuses: &[Lit],
    cuts: &mut Vec<Vec<Lit>>,
) {
    let mut settled = excuses.to_vec();
    for (position, bit) in bits.enumerate().rev() {
        match bound >> position & 1 {
            1 => cuts.push([&settled[..], &[bit]].concat()),
            _ => settled.push(bit),
        }
    }
}

/// The nodes, and those of their edges that are open.
struct OpenEdges<'a, F> {
    outs: &'a [Vec<Edge>],
    is_open: F,
}

impl<F: Fn(&Edge) -> bool> StateSpace for OpenEdges<'_, F> {
    type State = Id;
    type Error = Error;

    fn expand(&mut self, &node: &Id, mut next: impl FnMut(Id, u64)) -> Result<bool> {
        let open = self.outs[node as usize].iter().filter(|edge| (self.is_open)(edge));
        open.for_each(|edge| next(edge.to as Id, edge.cost.unsigned_abs()));
        Ok(false)
    }
}

fn cheapest(outs: &[Vec<Edge>], start: usize, is_open: impl Fn(&Edge) -> bool, watch: &Watch) -> Result<SearchTree> {
    cheapest_first(&mut OpenEdges { outs, is_open }, &mut OwnNumbers, [(start as Id, 0)], Until::Exhausted, watch)
}

fn cost_to(tree: &SearchTree, node: usize) -> Option<i64> {
    tree.cost(node as Id).map(u64::cast_signed)
}
