//! [`Scene::effect`], with formulas in place of expressions.

use super::{Formula, INFINITE};
use crate::base::error::Result;
use crate::language::rules::{Change, Expr, Terms, Value};
use crate::meaning::{At, Effect, RegisterSlot, Scene};

pub struct CompiledTerms<'a> {
    scene: &'a Scene<'a>,
    terms: &'a Terms,
    condition: Option<Formula<'a>>,
    cost: Option<Formula<'a>>,
    before: Option<Formula<'a>>,
    updates: Vec<(RegisterSlot, Change, Formula<'a>)>,
}

impl<'a> CompiledTerms<'a> {
    pub fn new(scene: &'a Scene<'a>, terms: &'a Terms) -> Self {
        let Terms { condition, cost, before, updates, origin: _ } = terms;
        let compile = |expr: &Expr| Formula::new(scene, expr);
        let [condition, cost, before] = [condition, cost, before].map(|expr| expr.as_ref().map(compile));
        let updates =
            updates.iter().map(|one| (scene.problem.registers[one.register], one.change, compile(&one.amount)));
        Self { scene, terms, condition, cost, before, updates: updates.collect() }
    }

    /// What the terms do at a cell, unless they forbid the move.
    #[inline(always)]
    pub fn effect(&self, at: &At) -> Result<Option<Effect>> {
        self.usual_effect(at).map_or_else(|| self.scene.effect(self.terms, *at), Ok)
    }

    /// The outer `None` leaves the matter to the scene.
    #[inline(always)]
    fn usual_effect(&self, at: &At) -> Option<Option<Effect>> {
        if let Some(condition) = &self.condition
            && !condition.holds(at)?
        {
            return Some(None);
        }
        let mut effect = Effect::none(at.registers);
        for (slot, change, amount) in &self.updates {
            let amount = Value::Int(amount.value(at).filter(|&amount| amount != INFINITE)?);
            let Some(changed) = slot.changed(effect.registers, *change, &amount) else { return Some(None) };
            effect.registers = changed;
        }
        match self.cost.as_ref().map(|cost| cost.value(at)) {
            Some(None | Some(..0)) => return None,
            Some(Some(INFINITE)) => return Some(None),
            cost => effect.cost = cost.flatten(),
        }
        if let Some(before) = &self.before {
            effect.before = Some(before.value(at)?).filter(|&before| before != INFINITE);
        }
        Some(Some(effect))
    }
}
