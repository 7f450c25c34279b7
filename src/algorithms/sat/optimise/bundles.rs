//! Names the sets of literals that recur in clauses, so that cuts can be stated once for each.
//!
//! Two literals are companions if they share more than one clause. Within a clause, each
//! connected set of companions is replaced by one gate, the same gate wherever that set recurs.

use rustc_hash::FxHashMap;

use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;
use crate::algorithms::sat::partition::Partition;
use crate::base::error::Result;
use crate::base::lists::Lists;
use crate::base::watch::Watch;

/// Finding companions is quadratic in a clause's length.
const MAX_CLAUSE: usize = 64;

/// The same model with gates, numbered after its variables, in its soft clauses.
pub fn bundle(model: &Model, watch: &Watch) -> Result<Model> {
    let softs = &model.softs;
    let short = || (0..softs.len()).filter(|&clause| softs[clause].len() <= MAX_CLAUSE);
    let pairs = short().flat_map(|clause| softs.span(clause).map(move |at| (softs.items()[at].index(), (clause, at))));
    let occurrences = Lists::collect(2 * model.variables, pairs);

    // Joins places among the clauses' literals.
    let mut companions = Partition::new(softs.items().len());
    let mut shared = vec![0u32; 2 * model.variables];
    for places in occurrences.iter() {
        watch.spend(64)?;
        let beside = || places.iter().flat_map(|&(clause, _)| &softs[clause]);
        beside().for_each(|other| shared[other.index()] += 1);
        for &(clause, at) in places {
            let others = softs.span(clause).filter(|&other| other < at && shared[softs.items()[other].index()] > 1);
            others.for_each(|other| companions.join(at, other));
        }
        beside().for_each(|other| shared[other.index()] = 0);
    }

    let mut bundled = model.without_clauses();
    bundled.clauses = model.clauses.clone();
    let mut gates: FxHashMap<Vec<Lit>, Lit> = FxHashMap::default();
    let (mut placed, mut set, mut lits) = (Vec::new(), Vec::new(), Vec::new());
    for (clause, &penalty) in model.penalties.iter().enumerate() {
        watch.tick()?;
        placed.clear();
        placed.extend(softs.span(clause).map(|at| (companions.least(at), softs.items()[at])));
        placed.sort_unstable();
        for members in placed.chunk_by(|one, other| one.0 == other.0) {
            set.clear();
            set.extend(members.iter().map(|member| member.1));
            if !gates.contains_key(&set) {
                gates.insert(set.clone(), bundled.or(set.iter().copied()));
            }
            lits.push(gates[&set]);
        }
        bundled.soft_clause(lits.drain(..), penalty);
    }
    Ok(bundled)
}
