//! A condition on how many cells change their piece, as a `place N`.
//!
//! With `place any lamp` or `choose pass | lamp`, the condition `count(lamp) == 1` says `place 1 lamp`. A
//! budget such as `count(hole) <= 3` does too, if a further piece can only help and one solution is enough.

use super::failure::cannot_fail;
use super::{as_aggregate, settled_value, with_rules};
use crate::base::bits::{ByteSet, Plane};
use crate::language::rules::{
    Atom, Comparison, Condition, Demand, Expr, Fold, Goal, Measure, Needs, Placement, Question, Rules, TileId, Value,
};
use crate::meaning::{At, Problem, Request};

pub fn as_exact_placement(problem: &Problem, goal: &Goal, request: &Request) -> Option<Goal> {
    goal.conditions.iter().enumerate().find_map(|(index, condition)| {
        let Expr::Compare(comparison, both) = &condition.expr else { return None };
        let (counted, bound) = (&both[0], settled_value(problem, &both[1])?.to_int().filter(|&bound| bound >= 0)?);
        let is_count = as_aggregate(counted).is_some_and(|count| count.fold == Fold::Count && count.is_over_board());
        (is_count || *counted == Expr::Atom(Atom::Price)).then_some(())?;
        let taken = match comparison {
            Comparison::Equal => bound,
            Comparison::AtMost | Comparison::Less => {
                (!request.rival && only_seeks_short_route(goal, index)).then_some(())?;
                let most = bound - i64::from(*comparison == Comparison::Less);
                most.min(problem.open_cells().count() as i64)
            }
            Comparison::Unequal | Comparison::Greater | Comparison::AtLeast => return None,
        };
        let symbols = open_symbols(problem);
        let is_apt = taken >= 0
            && problem.restriction.is_none()
            && goal.conditions[..index].iter().all(|earlier| cannot_fail(&earlier.expr))
            && counts_changes(problem, counted, &symbols)
            && (*comparison == Comparison::Equal || only_opens_walls(problem, &symbols));
        let mut placement = is_apt.then(|| free_placement(problem, &symbols, condition))??;
        placement.demands[0].count = Some(Expr::Constant(Value::Int(taken)));
        Some(with_rules(goal, index, None, |rules| make_only_choice(rules, placement)))
    })
}

/// The symbols of the cells that have a choice.
fn open_symbols(problem: &Problem) -> Vec<TileId> {
    let (open, scene) = (problem.open_cells(), problem.as_read());
    let holding = |symbol| Plane::matching(&scene.tiles, &ByteSet::from_iter([symbol]));
    scene.present_tiles().filter(|&symbol| holding(symbol).intersection(&open).count() > 0).collect()
}

/// The tiles, other than its own, that a symbol may take.
fn other_tiles(problem: &Problem, symbol: TileId) -> impl Iterator<Item = TileId> {
    problem.possible_tiles().filter(move |&tile| tile != symbol && problem.rules.tile(tile).symbol == symbol)
}

/// Whether a count, or the price, is the number of cells that do not have their symbol's own piece.
fn counts_changes(problem: &Problem, counted: &Expr, symbols: &[TileId]) -> bool {
    let scene = problem.as_read();
    let share = |tile| {
        let met = as_aggregate(counted).map(|count| count.among.clone().and(count.body.clone()));
        let share = met.as_ref().unwrap_or(&problem.rules.piece(tile).price);
        share.needs().within(Needs::TABULATED).then_some(())?;
        let value = scene.value_at(share, At::tile(tile)).ok()?;
        if met.is_some() { Some(value.is_true().into()) } else { value.to_int() }
    };
    scene.present_tiles().all(|symbol| share(symbol) == Some(0))
        && symbols.iter().flat_map(|&symbol| other_tiles(problem, symbol)).all(|tile| share(tile) == Some(1))
}

/// Whether the goal, but for one condition, asks only for the least distance.
fn only_seeks_short_route(goal: &Goal, except: usize) -> bool {
    let is_finishes = |expr: &Expr| *expr == Expr::Atom(Atom::Measure(Measure::Finishes));
    let mut conditions = goal.conditions.iter().enumerate();
    matches!(&goal.question, Question::Minimize(objective) if crate::engines::route::rises_with_distance(objective))
        && conditions.all(|(index, condition)| index == except || is_finishes(&condition.expr))
}

/// Whether each piece replaces one that blocks, and so takes no route away.
fn only_opens_walls(problem: &Problem, symbols: &[TileId]) -> bool {
    let rules = problem.rules;
    let tables = rules.pieces.iter().filter_map(|piece| piece.table()).chain([&rules.moves]);
    let has_else = tables.flat_map(|table| table.0.iter().flatten()).any(|row| row.branches.len() > 1);
    let reads_choices = rules.needs.any(Needs::CONFIGURATION);
    rules.finish.is_some() && !has_else && !reads_choices && symbols.iter().all(|&symbol| rules.piece(symbol).blocks())
}

/// The goal's choice of pieces as one `place any`, if it is that or amounts to it.
fn free_placement(problem: &Problem, symbols: &[TileId], condition: &Condition) -> Option<Placement> {
    let (rules, scene) = (problem.rules, problem.as_read());
    if let [placement] = &rules.placements[..] {
        let is_free = matches!(&placement.demands[..], [Demand { count: None, .. }]);
        return (is_free && !crate::engines::sweep::has_options(problem)).then(|| placement.clone());
    }
    let offers = |symbol: TileId| rules.options[usize::from(symbol)].len();
    (rules.placements.is_empty() && symbols.iter().all(|&symbol| offers(symbol) == offers(symbols[0]))).then_some(())?;
    let kind =
        |&symbol: &TileId| Some(Expr::Atom(Atom::Kind(problem.puzzle.legend.symbols[usize::from(symbol)].kind?)));
    let kinds: Vec<Expr> = symbols.iter().map(kind).collect::<Option<_>>()?;
    let on = kinds.into_iter().reduce(|some, more| Expr::Or(Box::new([some, more])))?;
    // Another symbol of the same kind may have no options.
    (scene.instruments.select(&scene, &on).ok()? == problem.open_cells()).then_some(())?;
    let tiles = rules.options.iter().map(|options| options[1..].to_vec()).collect();
    Some(Placement { tiles, demands: vec![Demand { count: None, on, span: condition.span }] })
}

fn make_only_choice(rules: &mut Rules, placement: Placement) {
    for &tile in placement.tiles.iter().flatten() {
        rules.tiles[usize::from(tile)].placement = Some(0);
    }
    for (options, placed) in rules.options.iter_mut().zip(&placement.tiles) {
        options.retain(|tile| !placed.contains(tile));
    }
    rules.placements = vec![placement];
}
