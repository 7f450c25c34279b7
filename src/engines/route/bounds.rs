//! The least and the greatest that a number can be, from its form.

use crate::language::rules::{Arithmetic, Atom, Connected, Expr, Fold, Function, Glyphs, Needs, Value};
use crate::meaning::{At, Scene};

/// Further from 0 than any integer. It stands for `infinite` too.
const FAR: i128 = 1 << 63;

/// A range that holds every value of a number, at any cell and with any registers.
pub fn bounds(scene: &Scene, number: &Expr) -> [i128; 2] {
    known_bounds(scene, number).map_or([-FAR, FAR], |both| both.map(|end| end.clamp(-FAR, FAR)))
}

fn known_bounds(scene: &Scene, number: &Expr) -> Option<[i128; 2]> {
    let problem = scene.problem;
    let value_at = |at| match scene.value_at(number, at).ok()? {
        Value::Infinite => Some(FAR),
        value => value.to_int().map(i128::from),
    };
    let both = |operands: &[Expr]| [bounds(scene, &operands[0]), bounds(scene, &operands[1])];
    let span = |values: &[i128]| Some([*values.iter().min()?, *values.iter().max()?]);
    match number {
        _ if !number.needs().any(Needs::VIEWPOINT) => value_at(At::NOWHERE).map(|value| [value; 2]),
        _ if !number.needs().any(Needs::VIEWPOINT.without(Needs::TILE)) => {
            span(&scene.present_tiles().map(|tile| value_at(At::tile(tile))).collect::<Option<Vec<_>>>()?)
        }
        Expr::Atom(Atom::Row) => Some([0, problem.shape.rows as i128 + 1]),
        Expr::Atom(Atom::Col) => Some([0, problem.shape.cols as i128 + 1]),
        Expr::Atom(Atom::Register(index)) => {
            Some([problem.registers[*index].low, problem.registers[*index].high].map(i128::from))
        }
        // Off the board a `value` is 0.
        Expr::Atom(Atom::Value { .. }) => span(
            &problem
                .puzzle
                .legend
                .symbols
                .iter()
                .flat_map(|symbol| values_of(&symbol.text))
                .chain([0])
                .collect::<Vec<_>>(),
        ),
        Expr::Elsewhere(there) if matches!(there.inner, Expr::Atom(Atom::Value { .. })) => {
            let [low, high] = bounds(scene, &there.inner);
            Some([low.min(0), high.max(0)])
        }
        Expr::Aggregate(aggregate) if aggregate.fold == Fold::Count => Some([0, FAR - 1]),
        Expr::Connection(connection) if connection.kind != Connected::IsOne => Some([0, FAR]),
        Expr::If(parts) => span(both(&parts[1..]).as_flattened()),
        Expr::Call(Function::Abs, ..) => Some([0, FAR]),
        Expr::Call(function @ (Function::Min | Function::Max), arguments, _) => {
            let (pick, [left, right]) =
                (if *function == Function::Min { i128::min } else { i128::max }, both(arguments));
            Some([pick(left[0], right[0]), pick(left[1], right[1])])
        }
        Expr::Arithmetic(operator, operands, _) => {
            let [[a, b], [c, d]] = both(&operands[..]);
            let [low, high] = match operator {
                Arithmetic::Add => [a + c, b + d],
                Arithmetic::Subtract => [a - d, b - c],
                Arithmetic::Multiply => span(&[a * c, a * d, b * c, b * d])?,
                Arithmetic::Divide if a >= 0 && c >= 0 => [0, b],
                Arithmetic::Remainder if c >= 0 => [0, d],
                Arithmetic::Divide | Arithmetic::Remainder => return None,
            };
            // Any arithmetic on `infinite` gives `infinite`.
            Some([low, if b.max(d) == FAR { FAR } else { high }])
        }
        _ => None,
    }
}

fn values_of(glyphs: &Glyphs) -> [i128; 2] {
    match glyphs {
        Glyphs::One(_) => [glyphs.value(0).into(); 2],
        Glyphs::Numbers(range) => [*range.start(), *range.end()].map(i128::from),
        Glyphs::Letters(_) | Glyphs::Pattern(_) => [glyphs.value(0).min(0).into(), FAR - 1],
    }
}

/// Whether some move might cost less than 0. That is an error, so an early answer could be wrong.
pub fn may_have_negative_costs(scene: &Scene) -> bool {
    scene.problem.rules.terms().filter_map(|terms| terms.cost.as_ref()).any(|cost| bounds(scene, cost)[0] < 0)
}
