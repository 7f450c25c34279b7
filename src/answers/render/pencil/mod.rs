//! What makes a puzzle look as it would in a magazine, read off its rules.
//!
//! A pencil puzzle is one with choices in which nothing moves. Its rooms are what the rules group by, its givens are
//! the clues that a rule equates with a chosen number, and a clue points the way that its rule looks.

mod groups;
mod look;

use super::borders::{Border, Borders};
use super::glyph::Glyph;
use super::inscription::lines_of;
use super::{optional, subject};
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Atom, Comparison, Domain, Expr, Goal, Needs, Range, ReadField, Value};
use crate::meaning::{Problem, Scene};

pub struct Pencil {
    /// By symbol, whether it is written on the board.
    is_clue: Vec<bool>,
    /// The cells whose symbol only names their room.
    unwritten: Plane,
    /// The cells whose clue is their chosen number.
    givens: Plane,
    /// The fields that borders show.
    pub outlined: Vec<ReadField>,
    /// Whether the board is divided by lines that no choice changes.
    pub has_rooms: bool,
    /// Whether the solution is a loop along the sides of cells.
    pub has_loop: bool,
    /// Whether the solution has lines from cell to cell.
    pub has_lines: bool,
}

/// Each part of each expression of a goal, outermost first.
fn parts_of(goal: &Goal) -> Vec<&Expr> {
    let mut parts = Vec::new();
    goal.evaluated().for_each(|expr| expr.walk(&mut |part| parts.push(part)));
    parts
}

/// Whether an expression has one value at each cell, whatever is chosen.
fn is_fixed(expr: &Expr) -> bool {
    expr.needs().within(Needs::CELL | Needs::HEADER | Needs::BOARD)
}

impl Pencil {
    /// Whether a goal is a pencil puzzle. One that is about light is drawn with its beams, unless it is to be printed.
    pub fn suits(problem: &Problem, is_blank: bool) -> bool {
        let rules = problem.rules;
        let shines = rules.has_emitters();
        let is_still = rules.things.is_empty() && !subject::travels(problem.goal);
        problem.has_choices() && is_still && (is_blank || !shines || !rules.chosen.is_empty())
    }

    /// Reads the rules, restyles the glyphs and draws the borders.
    pub fn read(scene: &Scene, is_settled: bool, glyphs: &mut [Glyph], borders: &mut Borders) -> Result<Self> {
        let Problem { goal, rules, shape, .. } = *scene.problem;
        let fenced = groups::fenced(goal);
        let (mut unwritten, mut outlined) = (Plane::empty(shape), Vec::new());
        let groupings = groups::fixed(scene)?;
        for (grouping, border) in groupings.iter().zip([Border::Room, Border::Cage]) {
            borders.outline(border, shape, |cell| grouping.groups.get(cell));
            if let Expr::Atom(Atom::Field(field)) = grouping.key {
                outlined.push(*field);
            } else if groups::is_own_text(grouping.key) {
                for cell in shape.cells().filter(|&cell| grouping.groups.get(cell).is_some()) {
                    unwritten.insert(cell);
                }
            }
        }
        if fenced.is_none() {
            borders.outline(Border::Room, shape, |_| Some(()));
        }
        if is_settled {
            outline_solution(scene, fenced, borders)?;
        }
        Ok(Self {
            givens: givens(scene)?,
            is_clue: look::restyle(scene.problem, glyphs, is_settled, fenced.is_some()),
            unwritten,
            outlined,
            has_rooms: !groupings.is_empty(),
            has_loop: fenced.is_some(),
            has_lines: prints_lines(goal) || rules.link_fields() > 0,
        })
    }

    pub fn has_clue(&self, problem: &Problem, cell: Place) -> bool {
        self.is_clue[usize::from(problem.board.symbols()[cell.index()])] && !self.unwritten.contains(cell)
    }

    pub fn is_given(&self, problem: &Problem, cell: Place) -> bool {
        self.givens.contains(cell) && self.has_clue(problem, cell)
    }
}

/// Whether the goal's `{board: E}` may print a character that stands for a line.
fn prints_lines(goal: &Goal) -> bool {
    let mut has_line = false;
    if let Some(printed) = subject::printed_cells(goal) {
        printed.walk(&mut |part| {
            has_line |= matches!(part, Expr::Constant(Value::Symbol(text)) if lines_of(text).is_some())
        });
    }
    has_line
}

fn outline_solution(scene: &Scene, fenced: Option<&Expr>, borders: &mut Borders) -> Result<()> {
    let Problem { goal, rules, shape, .. } = *scene.problem;
    for (_, parts) in rules.chosen.iter().zip(&*scene.chosen).filter(|(field, _)| matches!(field.domain, Domain::Parts))
    {
        borders.outline(Border::Chosen, shape, |cell| parts.get(cell));
    }
    let outside = |key: &Expr| scene.value_at(key, scene.at(shape.place(0, 1))).map(Expr::Constant);
    let inside = |key: &Expr| Ok(Expr::Compare(Comparison::Unequal, Box::new([key.clone(), outside(key)?])));
    let regions = groups::chosen_region(goal).map(|region| groups::numbered(scene, region, &Expr::TRUE));
    let fence = fenced.map(|key| inside(key).and_then(|inside| groups::numbered(scene, key, &inside)));
    for groups in regions.into_iter().chain(fence) {
        if let Some(groups) = optional(groups)? {
            borders.outline(Border::Chosen, shape, |cell| groups.get(cell));
        }
    }
    Ok(())
}

/// Whether an expression says, of its own cell, that a chosen number is the cell's `value`.
fn equates_with_value(expr: &Expr) -> bool {
    let is_pair = |[one, other]: [&Expr; 2]| {
        matches!((one, other), (Expr::Atom(Atom::Chosen(_)), Expr::Atom(Atom::Value { .. })))
    };
    matches!(expr, Expr::Compare(Comparison::Equal, both) if is_pair([&both[0], &both[1]]) || is_pair([&both[1], &both[0]]))
        || expr.operands().iter().any(equates_with_value)
}

fn givens(scene: &Scene) -> Result<Plane> {
    let mut givens = Plane::empty(scene.problem.shape);
    for part in parts_of(scene.problem.goal) {
        if let Expr::Aggregate(rule) = part
            && rule.is_over_board()
            && (equates_with_value(&rule.body) || equates_with_value(&rule.among))
        {
            let among = if is_fixed(&rule.among) { &rule.among } else { &Expr::TRUE };
            if let Some(cells) = optional(scene.instruments.select(scene, among))? {
                givens = givens.union(&cells);
            }
        }
    }
    for &(cell, [low, high]) in scene.problem.open_fields.iter().flat_map(|open| &open.ranges) {
        if low == high && scene.cell_value(scene.at(cell)) == Value::Int(low) {
            givens.insert(cell);
        }
    }
    Ok(givens)
}

/// By field, the one heading in which the rules look from a cell that has it, as `sum(along right: digit) == across` does.
pub fn aims(problem: &Problem) -> Vec<Option<Heading>> {
    let looks = |expr: &Expr| {
        let Expr::Aggregate(line) = expr else { return None };
        let Range::Sight { headings, .. } = &line.range else { return None };
        let [facing] = &headings[..] else { return None };
        if let Expr::Constant(heading) = facing.expr()? { heading.to_heading() } else { None }
    };
    let mut aims = vec![None; problem.puzzle.format.place_fields.len()];
    for part in parts_of(problem.goal) {
        let Expr::Compare(_, both) = part else { continue };
        for (clue, line) in [(&both[0], &both[1]), (&both[1], &both[0])] {
            if let Expr::Atom(Atom::Field(field)) = clue {
                aims[field.index] = aims[field.index].or(looks(line));
            }
        }
    }
    aims
}
