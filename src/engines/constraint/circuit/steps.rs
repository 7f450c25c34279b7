//! The fewest steps to each node, one layer at a time.

use super::draft::Draft;
use super::edges::ROOT;
use super::network::Network;
use super::term::Term;
use crate::algorithms::sat::Lit;
use crate::engines::Attempt;
use crate::language::rules::Value;

pub struct StepGraph {
    /// By node, each node from which a step may lead to it, with the literal that allows that.
    entries: Vec<Vec<(usize, Lit)>>,
    /// By count and node, whether that many steps are enough. They are made as they are asked for.
    layers: Vec<Vec<Lit>>,
    /// By node, whether any number is. It is empty until it is asked for.
    reached: Vec<Lit>,
}

impl StepGraph {
    pub fn new(sources: Vec<Lit>, entries: Vec<Vec<(usize, Lit)>>) -> Self {
        Self { entries, layers: vec![sources], reached: Vec::new() }
    }

    /// Holds when a node is at most `count` steps from a source.
    pub fn within(&mut self, node: usize, count: usize, draft: &mut Draft) -> Attempt<Lit> {
        if count >= self.longest() {
            return self.reaches(node, draft);
        }
        while self.layers.len() <= count {
            draft.check()?;
            let last = &self.layers[self.layers.len() - 1];
            let next = self.entries.iter().zip(last).map(|(entries, &already)| {
                let ways: Vec<Lit> = entries.iter().map(|&(from, step)| draft.and([last[from], step])).collect();
                draft.or(ways.into_iter().chain([already]))
            });
            self.layers.push(next.collect());
        }
        Ok(self.layers[count][node])
    }

    /// No way is longer than this.
    fn longest(&self) -> usize {
        self.entries.iter().filter(|entries| !entries.is_empty()).count()
    }

    pub fn reaches(&mut self, node: usize, draft: &mut Draft) -> Attempt<Lit> {
        if self.reached.is_empty() {
            let mut exits = vec![Vec::new(); self.entries.len()];
            for (to, entries) in self.entries.iter().enumerate() {
                entries.iter().for_each(|&(from, step)| exits[from].push((to, step)));
            }
            self.reached = reached(&self.layers[0], &exits, draft)?;
        }
        Ok(self.reached[node])
    }

    pub fn count(&mut self, node: usize, draft: &mut Draft) -> Attempt<Term> {
        let (mut options, mut nearer) = (Vec::new(), Lit::FALSE);
        for count in 0..=self.longest() {
            let within = self.within(node, count, draft)?;
            options.push((count.into(), draft.and([within, !nearer])));
            nearer = within;
        }
        options.push((Value::Infinite, !nearer));
        Ok(draft.one_of(options))
    }
}

/// By node, whether open edges lead to it from a source.
pub fn reached(sources: &[Lit], exits: &[Vec<(usize, Lit)>], draft: &mut Draft) -> Attempt<Vec<Lit>> {
    let mut network = Network::new();
    sources.iter().enumerate().try_for_each(|(node, &source)| network.link(ROOT, node, source, 0))?;
    while let Some((from, node)) = network.unexplored() {
        exits[node].iter().try_for_each(|&(to, step)| network.link(from, to, step, 0))?;
    }
    let reach = network.reach(draft)?;
    Ok((0..sources.len()).map(|node| network.node(node).map_or(Lit::FALSE, |node| reach.reached[node])).collect())
}
