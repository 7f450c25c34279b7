//! Reading clues off a solution.
//!
//! A clue is whatever a rule sets equal to something that the solution decides: the `value` in
//! `all(clue: count(adjacent: mine) == value)`, or a field, or a header value. Without those equations the
//! rules say what any solution looks like. With a solution in hand, they say what each clue has to be.

use crate::answers::toolkit::case::Case;
use crate::answers::toolkit::glyph::{glyph_text, pattern_offset};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{
    Aggregate, Arguments, Arithmetic, Atom, Comparison, Condition, Expr, Fold, Goal, Needs, Question, RIM, Range,
    SymbolPart, Value,
};
use crate::meaning::reference::each_member;
use crate::meaning::{At, Scene};

pub struct Clues {
    /// The goal without its clues. It prints nothing.
    pub relaxed: Goal,
    /// For the places that meet A, the body of each gives the clue.
    pub of_places: Vec<(Atom, Aggregate)>,
    of_header: Vec<(usize, Expr)>,
}

/// The clue and what it has to be, if a condition is such an equation, or one like `value - 1 == count(...)`.
fn equation(condition: &Expr) -> Option<(Atom, Expr)> {
    let Expr::Compare(Comparison::Equal, both) = condition else { return None };
    [(&both[0], &both[1]), (&both[1], &both[0])]
        .into_iter()
        .find_map(|(one, other)| solved_for_clue(one, other.clone()))
}

fn solved_for_clue(side: &Expr, measured: Expr) -> Option<(Atom, Expr)> {
    match side {
        Expr::Atom(atom @ (Atom::Value { .. } | Atom::Field(_) | Atom::Header(_))) => {
            (measured.needs().any(Needs::CONFIGURATION) && !measured.any_atom(&mut |other| other == *atom))
                .then_some((*atom, measured))
        }
        Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), both, origin) => {
            let inverse = if *operator == Arithmetic::Add { Arithmetic::Subtract } else { Arithmetic::Add };
            solved_for_clue(&both[0], Expr::Arithmetic(inverse, Box::new([measured, both[1].clone()]), *origin))
        }
        _ => None,
    }
}

/// In `all(same value: same K)` the values only name the Ks, so K itself will do for a value.
fn naming(condition: &Expr) -> Option<(Atom, Expr)> {
    let Expr::Aggregate(all) = condition else { return None };
    let &Expr::Atom(name @ Atom::Value { .. }) = all.among.compared_with_outer()? else { return None };
    let named = all.body.conjuncts().into_iter().find_map(Expr::compared_with_outer)?;
    (all.fold == Fold::All && named.needs().any(Needs::CONFIGURATION)).then(|| (name, named.clone()))
}

/// Whether a clue counts along a line that holds no cell.
fn is_empty_line(scene: &Scene, measured: &Expr, at: At) -> Result<bool> {
    let Expr::Aggregate(count) = measured else { return Ok(false) };
    let mut is_empty = matches!(count.range, Range::Sight { .. });
    if is_empty {
        each_member(scene, &Aggregate { among: Expr::TRUE, ..(**count).clone() }, at, &mut |_| {
            is_empty = false;
            Ok(())
        })?;
    }
    Ok(is_empty)
}

impl Clues {
    pub fn of(goal: &Goal) -> Self {
        let mut relaxed = Goal { question: Question::Find, conditions: Vec::new(), fallback: None, ..goal.clone() };
        relaxed.prints.parts.clear();
        let mut clues = Self { relaxed, of_places: Vec::new(), of_header: Vec::new() };
        for Condition { expr, span } in &goal.conditions {
            let kept = match (expr, equation(expr)) {
                (_, Some((Atom::Header(field), measured))) => {
                    clues.of_header.push((field, measured));
                    None
                }
                (Expr::Aggregate(all), _) if all.fold == Fold::All && all.range == Range::Board => {
                    clues.without_clue(all)
                }
                _ => Some(expr.clone()),
            };
            clues.relaxed.conditions.extend(kept.map(|expr| Condition { expr, span: *span }));
        }
        clues
    }

    /// Notes the first equation of an `all`. What else the rule says of that clue, it now says of the other side.
    fn without_clue(&mut self, all: &Aggregate) -> Option<Expr> {
        let mut parts = all.body.conjuncts();
        let of_place = |(index, part): (usize, &&Expr)| {
            let found = equation(part).or_else(|| naming(part));
            Some((index, found.filter(|(atom, _)| !matches!(atom, Atom::Header(_)))?))
        };
        let Some((index, (clue, measured))) = parts.iter().enumerate().find_map(of_place) else {
            return Some(all.clone().into());
        };
        parts.remove(index);
        let rest = parts.iter().map(|part| part.replacing(&|atom| (atom == clue).then(|| measured.clone())));
        let rest = rest.reduce(Expr::and);
        self.of_places.push((clue, Aggregate { body: measured, ..all.clone() }));
        let arguments =
            Arguments { range: Range::Board, among: all.among.clone(), each: all.each.clone(), body: rest? };
        Some(Aggregate::new(Fold::All, arguments, all.sort, all.span).into())
    }

    /// Rewrites the clues of a case as the solution in a scene has them. False if one cannot be written, or says nothing.
    pub fn read_off(&self, scene: &Scene, case: &mut Case) -> Result<bool> {
        for (field, measured) in &self.of_header {
            case.header[*field] = scene.value(measured)?;
        }
        let mut are_written = true;
        for (clue, rule) in &self.of_places {
            each_member(scene, rule, At::NOWHERE, &mut |at| {
                are_written &= write(scene, case, *clue, at.place, scene.value_at(&rule.body, at)?).is_some()
                    && !is_empty_line(scene, &rule.body, at)?;
                Ok(())
            })?;
        }
        Ok(are_written)
    }
}

fn write(scene: &Scene, case: &mut Case, clue: Atom, place: Place, value: Value) -> Option<()> {
    let legend = &scene.problem.puzzle.legend;
    let symbol = scene.problem.board.symbols()[place.index()];
    let own = &legend.symbols[usize::from(symbol)];
    match (clue, own.text.pattern()) {
        (Atom::Field(field), _) if case.field(field, place).is_some() => case.set_field(field, place, Some(value)),
        (Atom::Field(field), Some(pattern)) if symbol != RIM => {
            let glyph = case.cell_mut(place);
            let text = glyph_text(legend, *glyph);
            let is_hole = |part: &SymbolPart| *part == SymbolPart::Number(field.index);
            let number = value.to_int().filter(|_| pattern.parts.iter().any(is_hole))?;
            let holes =
                pattern.holes(&text)?.into_iter().map(|(hole, old)| if hole == field.index { number } else { old });
            glyph.1 = pattern_offset(pattern, holes)?;
        }
        (Atom::Value { .. }, _) if symbol != RIM => {
            let glyph = legend.find(&value.to_int()?.to_string())?;
            *case.cell_mut(place) =
                Some(glyph).filter(|(symbol, _)| legend.symbols[usize::from(*symbol)].kind == own.kind)?;
        }
        _ => return None,
    }
    Some(())
}
