//! A first-order solver for linear programs over literals that lie between 0 and 1.
//!
//! This is the primal-dual hybrid gradient method with diagonal step sizes, reflection, Halpern
//! averaging and restarts. A step is two passes over the rows. It never has to converge: any
//! prices give a valid bound, and the caller recomputes that bound in integers.

use crate::algorithms::sat::literal::Lit;
use crate::base::error::Result;
use crate::base::lists::Lists;
use crate::base::watch::Watch;

/// The values of a row's literals should add up to `need`, at a price between these limits.
#[derive(Clone, Copy)]
pub struct LinearRow {
    pub need: f32,
    pub lowest: f32,
    pub highest: f32,
}

#[derive(Clone, Default)]
struct LinearPoint {
    /// By variable.
    values: Vec<f32>,
    /// By row.
    prices: Vec<f32>,
}

pub struct LinearProgram {
    lits: Lists<Lit>,
    rows: Vec<LinearRow>,
    /// By variable.
    costs: Vec<f32>,
    value_steps: Vec<f32>,
    price_steps: Vec<f32>,
    /// The scale of prices over the scale of values.
    balance: f32,
    current: LinearPoint,
    /// Where the latest restart began.
    anchor: LinearPoint,
    /// By literal: the prices of its rows, and its reflected value.
    income: Vec<f32>,
    reflected: Vec<f32>,
}

impl LinearProgram {
    pub fn new(costs: Vec<f32>, balance: f32) -> Self {
        let variables = costs.len();
        Self {
            lits: Lists::default(),
            rows: Vec::new(),
            costs,
            value_steps: Vec::new(),
            price_steps: Vec::new(),
            balance,
            current: LinearPoint { values: vec![0.5; variables], prices: Vec::new() },
            anchor: LinearPoint::default(),
            income: vec![0.0; 2 * variables],
            reflected: vec![0.0; 2 * variables],
        }
    }

    pub fn add_row(&mut self, lits: impl IntoIterator<Item = Lit>, row: LinearRow) {
        self.lits.push(lits);
        self.rows.push(row);
        self.current.prices.push(0.0);
    }

    pub fn value(&self, lit: Lit) -> f32 {
        let value = self.current.values[lit.variable()];
        if lit.is_positive() { value } else { 1.0 - value }
    }

    pub fn lits(&self) -> &Lists<Lit> {
        &self.lits
    }

    pub fn prices(&self) -> &[f32] {
        &self.current.prices
    }

    /// Restarts from the current point and takes so many steps.
    pub fn run(&mut self, steps: usize, watch: &Watch) -> Result<()> {
        self.choose_step_sizes();
        self.anchor.clone_from(&self.current);
        self.gather_income();
        for step in 1..steps {
            watch.check()?;
            let share = step as f32 / (step + 1) as f32;
            self.step(2.0 * share, -share, 1.0 - share);
        }
        self.step(1.0, 0.0, 0.0);
        self.rebalance();
        Ok(())
    }

    /// The lower bound that the current prices prove, less a constant.
    pub fn bound(&self) -> f64 {
        let paid = self.rows.iter().zip(self.prices()).map(|(row, price)| f64::from(row.need * price));
        let incomes = self.income.chunks_exact(2).zip(&self.costs);
        paid.chain(incomes.map(|(income, cost)| f64::from((cost - income[0]).min(-income[1])))).sum()
    }

    fn choose_step_sizes(&mut self) {
        let mut degrees = vec![0u32; self.costs.len()];
        self.lits.items().iter().for_each(|lit| degrees[lit.variable()] += 1);
        self.value_steps.clear();
        self.value_steps.extend(degrees.iter().map(|&degree| 1.0 / (self.balance * degree.max(1) as f32)));
        self.price_steps.clear();
        self.price_steps.extend(self.lits.iter().map(|lits| self.balance / lits.len() as f32));
    }

    fn gather_income(&mut self) {
        self.income.fill(0.0);
        for (lits, price) in self.lits.iter().zip(&self.current.prices) {
            lits.iter().for_each(|lit| self.income[lit.index()] += price);
        }
    }

    /// Moves to a blend of the gradient step's result, the current point and the anchor.
    fn step(&mut self, of_next: f32, of_current: f32, of_anchor: f32) {
        let variables =
            self.current.values.iter_mut().zip(&self.anchor.values).zip(self.costs.iter().zip(&self.value_steps));
        let literals = self.income.chunks_exact_mut(2).zip(self.reflected.chunks_exact_mut(2));
        for (((value, anchor), (cost, step)), (income, reflected)) in variables.zip(literals) {
            let next = (*value - step * (cost - income[0] + income[1])).clamp(0.0, 1.0);
            reflected[0] = 2.0 * next - *value;
            reflected[1] = 1.0 - reflected[0];
            *value = of_next * next + of_current * *value + of_anchor * anchor;
            income.fill(0.0);
        }
        let prices = self.current.prices.iter_mut().zip(&self.anchor.prices);
        for ((lits, (row, step)), (price, anchor)) in
            self.lits.iter().zip(self.rows.iter().zip(&self.price_steps)).zip(prices)
        {
            let supply: f32 = lits.iter().map(|lit| self.reflected[lit.index()]).sum();
            let next = (*price + step * (row.need - supply)).max(row.lowest).min(row.highest);
            *price = of_next * next + of_current * *price + of_anchor * anchor;
            lits.iter().for_each(|lit| self.income[lit.index()] += *price);
        }
    }

    /// Lengthens the steps of whichever side had further to go.
    fn rebalance(&mut self) {
        let distance = |from: &[f32], to: &[f32], steps: &[f32]| -> f32 {
            from.iter().zip(to).zip(steps).map(|((from, to), step)| (to - from) * (to - from) / step).sum()
        };
        let values = distance(&self.anchor.values, &self.current.values, &self.value_steps);
        let prices = distance(&self.anchor.prices, &self.current.prices, &self.price_steps);
        if values > 0.0 && prices > 0.0 {
            self.balance *= (prices / values).sqrt().sqrt().clamp(0.5, 2.0);
        }
    }
}
