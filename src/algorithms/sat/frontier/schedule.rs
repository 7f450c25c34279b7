//! What each stage of a sweep does to a state.

use super::components::{ComponentFields, KeptLit, NodeStep};
use super::order::{DecisionKind, DecisionOrder};
use super::plugs::PlugPlan;
use super::state::{BitField, FieldPool, FrontierState};
use super::tallies::{FrontierTally, NeedChange, OpenTally, TalliedModel};
use crate::algorithms::sat::graph::MemberGraph;
use crate::algorithms::sat::literal::Lit;

/// One way that a decision can go.
struct DecisionOption {
    lit: Lit,
    cost: i64,
    changes: Vec<NeedChange>,
}

struct Decision {
    options: Vec<DecisionOption>,
    is_helper: bool,
}

#[derive(Default)]
pub struct SweepStage {
    decisions: Vec<Decision>,
    /// The nodes that the decisions have settled, each with the index of its graph.
    nodes: Vec<(usize, NodeStep<KeptLit>)>,
    /// The bits that were kept for those nodes and no later ones.
    forgotten: Vec<BitField>,
}

pub struct SweepSchedule {
    pub stages: Vec<SweepStage>,
    graphs: Vec<ComponentFields>,
    pub decisions: usize,
    /// The bits that are in use after each decision, added up.
    pub open_bits: usize,
}

/// A way through a stage, or through its first few decisions.
#[derive(Clone, Copy)]
pub struct StageCrossing {
    pub state: FrontierState,
    /// The number of the state that it began in.
    pub from: u32,
    /// It has a digit for each decision, which says the option taken.
    pub options: u32,
    pub cost: i64,
}

/// For one decision, each tally that it adds to, and by option how much.
type Gains = Vec<(usize, Vec<i64>)>;

impl SweepSchedule {
    /// `None` if the open constraints do not fit in a state.
    pub fn new(tallied: &TalliedModel, graphs: &[MemberGraph], order: &DecisionOrder) -> Option<Self> {
        let mut pool = FieldPool::EMPTY;
        let stages = (0..=order.decisions.last()?.stage).map(|_| SweepStage::default()).collect();
        let mut schedule = Self { stages, graphs: Vec::new(), decisions: order.decisions.len(), open_bits: 0 };
        let mut nodes: Vec<Vec<(usize, NodeStep<Lit>)>> = schedule.stages.iter().map(|_| Vec::new()).collect();
        // By variable, the last stage in which a node reads it.
        let mut last_reads = vec![None; tallied.is_read.len()];
        for (index, graph) in graphs.iter().enumerate() {
            let plan = PlugPlan::new(graph, order)?;
            schedule.graphs.push(ComponentFields::new(graph, plan.plugs, &mut pool)?);
            for (stage, node) in plan.steps {
                for lit in node.exits.iter().map(|exit| exit.1).chain([node.member]).filter(|lit| lit.variable() > 0) {
                    last_reads[lit.variable()] = last_reads[lit.variable()].max(Some(stage));
                }
                nodes[stage].push((index, node));
            }
        }

        let (gains, mut open) = gains(&tallied.tallies, order)?;
        let mut wishes = vec![Vec::new(); order.decisions.len()];
        tallied.wishes.iter().for_each(|&wish| wishes[order.decision_of(wish.0)].push(wish));
        let mut kept = vec![BitField::default(); last_reads.len()];
        for (index, decision) in order.decisions.iter().enumerate() {
            let option = |(taken, &lit): (usize, &Lit)| {
                let unmet = wishes[index].iter().filter(|wish| !order.holds(wish.0, taken));
                DecisionOption { lit, cost: unmet.map(|wish| wish.1).sum(), changes: Vec::new() }
            };
            let mut options: Vec<DecisionOption> = decision.options.iter().enumerate().map(option).collect();
            for (tally, by_option) in &gains[index] {
                let changes = open[*tally].advance(&tallied.tallies[*tally], by_option, &mut pool)?;
                options.iter_mut().zip(changes).for_each(|(option, change)| option.changes.push(change));
            }
            for option in options.iter_mut().filter(|option| option.lit.is_positive()) {
                if let Some(last_read) = last_reads[option.lit.variable()] {
                    let field = pool.take(1)?;
                    kept[option.lit.variable()] = field;
                    option.changes.push(NeedChange::raising(field));
                    schedule.stages[last_read].forgotten.push(field);
                }
            }
            let closed =
                gains[index].iter().map(|&(tally, _)| &open[tally]).filter(|tally| tally.last_decision == index);
            closed.filter_map(|tally| tally.field).for_each(|field| pool.give_back(field));

            let stage = &mut schedule.stages[decision.stage];
            stage.decisions.push(Decision { options, is_helper: decision.kind == DecisionKind::Helper });
            if order.decisions.get(index + 1).is_none_or(|next| next.stage != decision.stage) {
                stage.forgotten.iter().for_each(|&field| pool.give_back(field));
                let settled = std::mem::take(&mut nodes[decision.stage]).into_iter();
                stage.nodes.extend(settled.map(|(graph, node)| (graph, reading(node, &kept))));
            }
            schedule.open_bits += pool.bits_in_use();
        }
        Some(schedule)
    }

    /// Takes some crossings through a stage in every way. Says whether each helper had at most one value to take.
    pub fn cross(
        &self,
        stage: &SweepStage,
        crossings: &mut Vec<StageCrossing>,
        spare: &mut Vec<StageCrossing>,
    ) -> bool {
        let mut are_helpers_settled = true;
        for Decision { options, is_helper } in &stage.decisions {
            spare.clear();
            for crossing in crossings.iter() {
                let (first, digits) = (spare.len(), crossing.options * options.len() as u32);
                for (DecisionOption { cost, changes, .. }, digit) in options.iter().zip(0..) {
                    let mut state = crossing.state;
                    if changes.iter().all(|change| change.apply(&mut state)) {
                        spare.push(StageCrossing {
                            state,
                            options: digits + digit,
                            cost: crossing.cost + cost,
                            ..*crossing
                        });
                    }
                }
                are_helpers_settled &= !is_helper || spare.len() <= first + 1;
            }
            std::mem::swap(crossings, spare);
        }
        for (graph, node) in &stage.nodes {
            crossings.retain_mut(|crossing| self.graphs[*graph].take_in(node, &mut crossing.state));
        }
        for field in &stage.forgotten {
            crossings.iter_mut().for_each(|crossing| field.set(&mut crossing.state, 0));
        }
        are_helpers_settled
    }
}

impl SweepStage {
    /// The value of each of its variables, after the [options](StageCrossing::options) of a crossing.
    pub fn for_each_value(&self, mut digits: u32, mut visit: impl FnMut(Lit)) {
        for Decision { options, .. } in self.decisions.iter().rev() {
            options.iter().for_each(|option| visit(!option.lit));
            visit(options[digits as usize % options.len()].lit);
            digits /= options.len() as u32;
        }
    }
}

/// The gains of each decision, and each tally as it is before the first.
fn gains(tallies: &[FrontierTally], order: &DecisionOrder) -> Option<(Vec<Gains>, Vec<OpenTally>)> {
    let (mut gains, mut open) = (vec![Gains::new(); order.decisions.len()], Vec::new());
    for (index, FrontierTally { terms, bound, output }) in tallies.iter().enumerate() {
        let mut touched = Vec::new();
        for &(weight, lit) in terms {
            let decision = order.decision_of(lit);
            if gains[decision].last().is_none_or(|last| last.0 != index) {
                gains[decision].push((index, vec![0; order.decisions[decision].options.len()]));
                touched.push(decision);
            }
            let by_option = gains[decision].last_mut()?.1.iter_mut().enumerate();
            by_option.filter(|&(option, _)| order.holds(lit, option)).for_each(|(_, gain)| *gain += weight);
        }
        let to_come = touched.iter().filter_map(|&decision| gains[decision].last()?.1.iter().max()).sum();
        let last_decision = output.map_or(*touched.iter().max()?, |output| order.decision_of(output));
        gains[last_decision].extend(output.map(|_| (index, Vec::new())));
        open.push(OpenTally { field: None, least_need: *bound, to_come, last_decision });
    }
    Some((gains, open))
}

/// The same step, which reads its literals from the bit that is `kept` for each variable. The constant's bit is always 0.
fn reading(node: NodeStep<Lit>, kept: &[BitField]) -> NodeStep<KeptLit> {
    let read = |lit: Lit| KeptLit {
        field: kept[lit.variable()],
        when_true: (lit.is_positive() == (lit.variable() > 0)).into(),
    };
    let NodeStep { member, entries, spent, exits, claims } = node;
    let exits = exits.into_iter().map(|(plug, edge)| (plug, read(edge))).collect();
    NodeStep { member: read(member), entries, spent, exits, claims }
}
