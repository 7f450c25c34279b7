//! Functions over a cell's neighbours, and along its lines of sight, as circuits.

use super::expressions::{MatchScope, NO_CIRCUIT, stands_alone};
use super::guesses::Surprise;
use super::lowering::BitLowering;
use super::passes::BitPass;
use super::state::NumberLayers;
use crate::algorithms::automata::{Bit, SightPass, Sliced};
use crate::base::geometry::{Heading, Headings};
use crate::engines::Attempt;
use crate::language::rules::{Aggregate, Atom, Behaviour, Carries, Expr, Facing, Fingerprint, Fold, Needs, Range};

impl BitLowering<'_, '_> {
    /// Unless it `is_exact`, a count need only be above 0 where it should be.
    pub fn aggregate(&mut self, aggregate: &Aggregate, scope: MatchScope, is_exact: bool) -> Attempt<Sliced> {
        let (is_test, summand) = summand(aggregate).ok_or(NO_CIRCUIT)?;
        let total = match &aggregate.range {
            Range::Neighbours => self.over_neighbours(&summand, aggregate.visits_rim, scope)?,
            Range::Sight { headings, stop } if !aggregate.visits_rim && aggregate.fold != Fold::Sum => {
                self.along(headings, &summand, stop, scope, is_exact && !is_test)?
            }
            Range::Sight { .. } | Range::Board | Range::Route => return Err(NO_CIRCUIT.into()),
        };
        Ok(if is_test { Sliced::of(self.circuit.equals(&total, 0)) } else { total })
    }

    fn over_neighbours(&mut self, summand: &Expr, visits_rim: bool, scope: MatchScope) -> Attempt<Sliced> {
        let compass = self.scene.problem.topology.compass;
        if compass == Headings::EIGHT && !visits_rim && stands_alone(summand) && !summand.needs().any(Needs::HEADING) {
            let own =
                self.number(summand, MatchScope { is_in_borrowable: scope.is_in_borrowable, ..MatchScope::default() })?;
            if let Some(total) = self.neighbours_with_exceptions(&own) {
                return Ok(self.shifted_number(&total, scope.shift));
            }
            if own.low == 0 {
                let layers: Vec<_> = own.digits.iter().map(|&digit| self.store(digit)).collect();
                let counts: Vec<_> = layers.into_iter().map(|layer| self.circuit.neighbours_in(layer)).collect();
                let terms: Vec<_> = counts.iter().enumerate().map(|(digit, count)| (1 << digit, count)).collect();
                let total = self.circuit.sum_within(&terms, 0, 8 * own.high);
                return Ok(self.shifted_number(&total, scope.shift));
            }
        }
        let mut numbers = Vec::new();
        for there in compass.iter().map(|heading| scope.step(heading)) {
            let on_rim = if visits_rim { self.off_board(summand, there)? } else { 0 };
            let number = self.number(summand, there)?;
            numbers.push(self.or_off_board(number, there.shift, on_rim));
        }
        Ok(self.circuit.sum(&numbers.iter().map(|number| (1, number)).collect::<Vec<_>>()))
    }

    /// The sum over eight neighbours of a bit that is just a layer, except where some rare layer is. That saves
    /// storing the bit: the exceptions are counted apart, which comes to nothing in most tiles.
    fn neighbours_with_exceptions(&mut self, own: &Sliced) -> Option<Sliced> {
        let (&[bit], 0) = (&own.digits[..], own.low) else { return None };
        let usual = self.circuit.ordinarily(bit);
        let layer = self.circuit.as_layer(usual).filter(|_| usual != bit)?;
        let mut terms = vec![(1, self.circuit.neighbours_in(layer))];
        for (sign, exception) in [(1, self.circuit.and_not(bit, usual)), (-1, self.circuit.and_not(usual, bit))] {
            for (down, right) in Headings::EIGHT.iter().map(Heading::delta) {
                terms.push((sign, Sliced::of(self.shifted(exception, [down, right]))));
            }
        }
        let terms: Vec<_> = terms.iter().map(|(sign, number)| (*sign, number)).collect();
        Some(self.circuit.sum_within(&terms, 0, 8))
    }

    /// How many of the lines meet a target. That is the count of targets if each of them ends its line.
    fn along(
        &mut self,
        facings: &[Facing],
        target: &Expr,
        stop: &Expr,
        scope: MatchScope,
        is_exact: bool,
    ) -> Attempt<Sliced> {
        let problem = self.scene.problem;
        let is_straight = !problem.topology.wraps
            && problem.rules.things.iter().all(|thing| thing.piece.is_none())
            && self.scene.present_tiles().all(|tile| problem.rules.piece(tile).table().is_none());
        if !is_straight || !stands_alone(target) || !stands_alone(stop) || is_exact && self.guesses.has_long_sight {
            return Err(NO_CIRCUIT.into());
        }
        let mut headings = Headings::NONE;
        for facing in facings {
            let held = self.number(facing.expr().ok_or(NO_CIRCUIT)?, scope)?.as_constant().ok_or(NO_CIRCUIT)?;
            headings |= Carries::Heading.value(held).to_heading().into_iter().collect();
        }
        let is_seen = self.ground(|ground| *ground != Behaviour::Block)?;
        let passes = self.ground(|ground| *ground == Behaviour::Pass)?;
        let mut lines = Vec::new();
        for heading in headings.iter() {
            let visited = MatchScope { heading: Some(heading), ..MatchScope::default() };
            let (meets, stops) = (self.condition(target, visited)?, self.condition(stop, visited)?);
            let (target, through) = (self.circuit.and(meets, is_seen), self.circuit.and_not(passes, stops));
            let goes_on = self.circuit.and(target, through);
            self.alarms.push((if is_exact { goes_on } else { Bit::FALSE }, Surprise::LongSight));
            let inputs = (self.store(target), self.store(through));
            let found = self.once(Fingerprint::of((inputs, heading)), |this| {
                let output = NumberLayers::new(&mut this.state.layers, (0, 1))?;
                this.passes.all.push(BitPass::Sight(SightPass::new(inputs.0, inputs.1, heading, output.digits[0])));
                Ok(output)
            })?;
            lines.push(self.shifted_number(&found, scope.step(heading).shift));
        }
        Ok(self.circuit.sum(&lines.iter().map(|line| (1, line)).collect::<Vec<_>>()))
    }
}

/// What a function adds up over the places of its range, and whether it only asks if the total is 0.
fn summand(Aggregate { fold, range, among, each, body, .. }: &Aggregate) -> Option<(bool, Expr)> {
    let is_implied = |part: &Expr| *range == Range::Neighbours && *part == Expr::Atom(Atom::Adjacent);
    let among = Expr::all_of(among.conjuncts().into_iter().filter(|part| !is_implied(part)));
    match fold {
        _ if each.is_some() => None,
        Fold::Count | Fold::No => Some((*fold == Fold::No, among.and(body.clone()))),
        Fold::All => Some((true, among.and(Expr::Not(Box::new(body.clone()))))),
        Fold::Sum => Some((false, Expr::If(Box::new([among, body.clone(), Expr::ZERO])))),
        Fold::Product | Fold::Min | Fold::Max | Fold::Distinct | Fold::List | Fold::Runs => None,
    }
}
