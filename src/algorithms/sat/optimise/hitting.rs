//! Depth-first search over bit sets, for meeting every clause of a small model with few picks.
//!
//! Such models have weak relaxations and huge cores, but a shallow tree: some pick must meet the
//! clause with the fewest left, and a branch ends once the best picks together cannot meet enough.

use super::progress::Incumbent;
use super::views::members;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;
use crate::base::error::Result;
use crate::base::watch::Watch;

const WORDS: usize = 4;
const CAPACITY: usize = 64 * WORDS;
/// Deeper trees are hopeless.
const MAX_PICKS: i64 = 10;

#[derive(Clone, Copy, Default)]
struct Set([u64; WORDS]);

impl Set {
    fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn without(self, other: Self) -> Self {
        self.and(Self(other.0.map(|word| !word)))
    }

    fn is_empty(self) -> bool {
        self.0 == [0; WORDS]
    }

    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| members(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut set = Self::default();
        members.into_iter().for_each(|member| set.insert(member));
        set
    }
}

pub struct Hitting<'a> {
    model: &'a Model,
    /// The literals that cost something, all alike: one for each group.
    picks: Vec<Lit>,
    /// By clause, the picks that meet it.
    meeting: Vec<Set>,
    /// By pick, the clauses it meets and the picks it excludes.
    met: Vec<Set>,
    rivals: Vec<Set>,
    chosen: Vec<usize>,
    nodes_left: u64,
}

impl<'a> Hitting<'a> {
    /// `None` unless the model has this shape, with clauses over picks or over gates of picks.
    pub fn new(model: &'a Model) -> Option<Self> {
        let count = model.groups.len();
        if count.max(model.clauses.len()) > CAPACITY || !model.sums.is_empty() {
            return None;
        }
        let picks: Vec<Lit> = model.equal_wishes()?.iter().map(|&lit| !lit).collect();
        // By literal, the picks that make it true.
        let mut causes: Vec<Option<Set>> = vec![None; 2 * model.variables];
        for (pick, lit) in picks.iter().enumerate() {
            causes[lit.index()] = Some(Set::from_iter([pick]));
        }
        let union = |causes: &[Option<Set>], lits: &[Lit]| -> Option<Set> {
            let sets: Option<Vec<Set>> = lits.iter().map(|lit| causes[lit.index()]).collect();
            Some(sets?.into_iter().flat_map(Set::iter).collect())
        };
        let mut rivals: Vec<Set> = (0..count).map(|pick| Set::from_iter([pick])).collect();
        for lits in model.exclusions.iter() {
            let set = union(&causes, lits).filter(|set| set.len() as usize == lits.len())?;
            set.iter().for_each(|pick| set.iter().for_each(|rival| rivals[pick].insert(rival)));
        }
        for gate in model.gates.iter() {
            causes[gate[0].index()] = Some(union(&causes, &gate[1..])?);
        }
        let mut meeting: Vec<Set> = model.clauses.iter().map(|lits| union(&causes, lits)).collect::<Option<_>>()?;
        meeting.sort_by_cached_key(|picks| picks.len() as usize);
        let mut met = vec![Set::default(); count];
        for (clause, picks) in meeting.iter().enumerate() {
            picks.iter().for_each(|pick| met[pick].insert(clause));
        }
        Some(Self { model, picks, meeting, met, rivals, chosen: Vec::new(), nodes_left: 0 })
    }

    /// Tries ever more picks, for at most `nodes` nodes.
    pub fn run(&mut self, best: &mut Incumbent, nodes: u64, watch: &Watch) -> Result<()> {
        let (base, price) = (self.model.base_cost, self.model.penalties[0]);
        self.nodes_left = nodes;
        while !best.is_optimal() && (best.cost() - base) / price <= MAX_PICKS {
            let picks = (best.bound() - base) / price;
            let (unmet, allowed) = ((0..self.meeting.len()).collect(), (0..self.picks.len()).collect());
            if self.search(unmet, allowed, picks as usize, watch)? {
                let mut solution = self.model.taking([]);
                self.picks.iter().for_each(|&pick| solution.set(!pick));
                self.chosen.drain(..).for_each(|pick| solution.set(self.picks[pick]));
                self.model.evaluate_gates(&mut solution);
                best.offer(self.model.cost(&solution), solution);
            } else if self.nodes_left == 0 {
                break;
            } else {
                best.raise_bound(base + (picks + 1) * price);
            }
        }
        Ok(())
    }

    /// Whether `left` of the allowed picks can meet these clauses. If so, they join `chosen`.
    fn search(&mut self, unmet: Set, mut allowed: Set, left: usize, watch: &Watch) -> Result<bool> {
        let Some(first) = unmet.iter().next() else {
            return Ok(true);
        };
        if left == 0 || self.nodes_left == 0 {
            return Ok(false);
        }
        if left == 1 {
            let narrow =
                |picks: Set, clause: usize| Some(picks.and(self.meeting[clause])).filter(|picks| !picks.is_empty());
            let pick = unmet.iter().try_fold(allowed, narrow).and_then(|picks| picks.iter().next());
            self.chosen.extend(pick);
            return Ok(pick.is_some());
        }
        self.nodes_left -= 1;
        watch.tick()?;
        let branches = if left == 2 {
            self.meeting[first].and(allowed).iter().collect()
        } else {
            self.branches(unmet, allowed, left)
        };
        for pick in branches {
            if self.search(unmet.without(self.met[pick]), allowed.without(self.rivals[pick]), left - 1, watch)? {
                self.chosen.push(pick);
                return Ok(true);
            }
            allowed = allowed.without(Set::from_iter([pick]));
        }
        Ok(false)
    }

    /// The picks for the most constrained clause that could lead to a solution, best first.
    fn branches(&self, unmet: Set, allowed: Set, left: usize) -> Vec<usize> {
        let gain = |pick: usize| self.met[pick].and(unmet).len();
        let mut gains: Vec<u32> = allowed.iter().map(gain).collect();
        gains.sort_unstable();
        let others: u32 = gains.iter().rev().take(left - 1).sum();
        let scarcest = unmet.iter().map(|clause| self.meeting[clause].and(allowed)).min_by_key(|picks| picks.len());
        let hopeful = scarcest.into_iter().flat_map(Set::iter).filter(|&pick| gain(pick) + others >= unmet.len());
        let mut picks: Vec<usize> = hopeful.collect();
        picks.sort_by_cached_key(|&pick| CAPACITY - gain(pick) as usize);
        picks
    }
}
