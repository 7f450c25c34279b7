//! Clues that add up chosen numbers, as in `all(clue: sum(same cage: digit) == value)`.
//!
//! Such clues divide the board among them, so they are not scattered and never taken away. Under each rule,
//! every number belongs to one sum. A sum of one number would be a given in disguise, and is a flaw.

use super::clues::Clues;
use super::materials::Materials;
use crate::answers::toolkit::case::{Case, CellSymbol};
use crate::answers::toolkit::generate::rooms::joined_to;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{Aggregate, Atom, Expr, Fold, KindId, Needs, Range, SymbolPart};
use crate::meaning::Problem;
use crate::meaning::reference::each_member;

pub struct SumClues {
    /// The kind of the symbols that carry the clues.
    pub kind: KindId,
    /// Each clue, with its sum and the field that it adds up.
    rules: Vec<(Atom, Aggregate, usize)>,
}

/// The clues that a pattern has holes for.
fn holes(materials: &Materials, (symbol, _): CellSymbol) -> Vec<usize> {
    let parts = materials.legend.symbols[usize::from(symbol)].text.pattern().into_iter().flat_map(|it| &it.parts);
    parts.filter_map(|part| if let SymbolPart::Number(field) = part { Some(*field) } else { None }).collect()
}

impl SumClues {
    pub fn of(clues: &Clues, materials: &Materials) -> Option<Self> {
        let mut sums: Option<Self> = None;
        for (clue, rule) in &clues.of_places {
            let Expr::Aggregate(sum) = &rule.body else { continue };
            let (Fold::Sum, &Expr::Atom(Atom::Chosen(field))) = (sum.fold, &sum.body) else { continue };
            let mut symbols = materials.legend.cell_symbols();
            let kind = match (clue, &rule.among) {
                _ if sum.range == Range::Neighbours || sum.among.needs().any(Needs::CONFIGURATION) => None,
                (Atom::Value { .. }, Expr::Atom(Atom::Kind(kind))) => Some(*kind),
                (Atom::Field(hole), _) => symbols
                    .find(|(symbol, _)| holes(materials, (*symbol, 0)).contains(&hole.index))
                    .and_then(|(_, symbol)| symbol.kind),
                _ => None,
            };
            if let Some(kind) = kind.filter(|&kind| sums.as_ref().is_none_or(|sums| sums.kind == kind)) {
                sums.get_or_insert(Self { kind, rules: Vec::new() }).rules.push((*clue, (**sum).clone(), field));
            }
        }
        sums
    }

    /// Puts a clue on the first cell that can carry each sum, and returns the cells at which the layout is flawed.
    pub fn lay(&self, problem: &Problem, materials: &Materials, case: &mut Case) -> Result<Vec<Place>> {
        let (scene, shape, is_passive) = (problem.as_read(), case.shape, materials.passive == Some(self.kind));
        let can_carry = |glyph| materials.kind(glyph) == Some(self.kind) || is_passive && materials.is_ground(glyph);
        let carriers: Vec<Place> = shape.cells().filter(|&cell| can_carry(case.cell(cell))).collect();
        let (mut carried, mut flaws) = (vec![Vec::new(); carriers.len()], Vec::new());
        for (clue, sum, field) in &self.rules {
            let has_number = |cell: Place| problem.open_fields[*field].cells.contains(cell);
            let mut is_summed = vec![false; shape.place_count()];
            for (&carrier, clues) in carriers.iter().zip(&mut carried) {
                let mut members = Vec::new();
                if !is_summed[carrier.index()] {
                    each_member(&scene, sum, scene.at(carrier), &mut |at| {
                        members.extend(Some(at.place).filter(|&cell| has_number(cell)));
                        Ok(())
                    })?;
                }
                if members.iter().any(|cell| !is_summed[cell.index()]) {
                    members.iter().for_each(|cell| is_summed[cell.index()] = true);
                    clues.push(*clue);
                    flaws.extend(members.iter().filter(|_| members.len() == 1));
                }
            }
            flaws.extend(shape.cells().filter(|&cell| has_number(cell) && !is_summed[cell.index()]));
        }
        for (&carrier, clues) in carriers.iter().zip(&carried) {
            match self.symbol_for(clues, materials) {
                Some(glyph) => *case.cell_mut(carrier) = glyph,
                None => flaws.push(carrier),
            }
        }
        // Numbers that are cut off from the rest would be a puzzle of their own.
        let numbers = &problem.open_fields[self.rules[0].2].cells;
        let mut apart: Vec<Place> = numbers.iter().collect();
        if let Some(&middle) = apart.get(apart.len() / 2) {
            let joined = joined_to(shape, middle, |cell| numbers.contains(cell));
            apart.retain(|cell| !joined.contains(cell));
            flaws.extend(apart.first());
        }
        Ok(flaws)
    }

    /// A symbol that has room for exactly these clues.
    fn symbol_for(&self, clues: &[Atom], materials: &Materials) -> Option<CellSymbol> {
        let fits = |&glyph: &CellSymbol| {
            let holes = holes(materials, glyph);
            let has_hole = |clue: &Atom| matches!(clue, Atom::Field(field) if holes.contains(&field.index));
            materials.kind(glyph) == Some(self.kind) && holes.len() == clues.len() && clues.iter().all(has_hole)
        };
        match clues {
            [] if materials.passive == Some(self.kind) => Some(materials.ground),
            [Atom::Value { .. }] => (1..=9).find_map(|number| materials.numbered(self.kind, number)),
            _ => materials.legend.cell_symbols().map(|(symbol, _)| (symbol, 0)).find(fits),
        }
    }
}
