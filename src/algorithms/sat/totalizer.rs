//! Unary counters whose clauses are added only as higher counts are asked about.

use super::literal::Lit;
use super::oracle::Oracle;

pub struct Totalizer {
    inputs: usize,
    /// `outputs[k]` is implied by more than `k` true inputs.
    outputs: Vec<Lit>,
    halves: Option<Box<[Self; 2]>>,
}

impl Totalizer {
    pub fn new(inputs: &[Lit]) -> Self {
        if inputs.len() == 1 {
            return Self { inputs: 1, outputs: inputs.to_vec(), halves: None };
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        let halves = Some(Box::new([Self::new(left), Self::new(right)]));
        Self { inputs: inputs.len(), outputs: Vec::new(), halves }
    }

    /// A literal implied by at least `count` true inputs, unless there are not so many.
    pub fn at_least(&mut self, count: usize, oracle: &mut Oracle) -> Option<Lit> {
        self.extend(count, oracle);
        self.outputs.get(count - 1).copied()
    }

    fn extend(&mut self, count: usize, oracle: &mut Oracle) {
        let Some([left, right]) = self.halves.as_deref_mut() else {
            return;
        };
        left.extend(count, oracle);
        right.extend(count, oracle);
        for total in self.outputs.len() + 1..=count.min(self.inputs) {
            let output = oracle.variable();
            self.outputs.push(output);
            for share in total.saturating_sub(right.inputs)..=total.min(left.inputs) {
                oracle.clause([!left.reached(share), !right.reached(total - share), output]);
            }
        }
    }

    fn reached(&self, count: usize) -> Lit {
        count.checked_sub(1).map_or(Lit::TRUE, |index| self.outputs[index])
    }
}
