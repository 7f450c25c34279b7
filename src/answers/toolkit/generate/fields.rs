//! Giving a made board its fields: layers, sides, and the numbers of points.
//!
//! Each value is small, or near a number that some condition on the field names. It is drawn again
//! while it breaks an `all` or a `no`. A layer that the rules group cells by is cut into rooms instead.

use super::Generator;
use super::header::numbers;
use super::repair::AlteredScene;
use super::rooms::{Rooms, groups_by};
use crate::answers::solve::notable;
use crate::answers::toolkit::case::{Case, CaseNumber, marker};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::engines::plan::Plan;
use crate::language::rules::{Atom, Expr, FieldSort, Fold, Format, InputStep, Range, ReadField, Value};
use crate::meaning::Problem;

/// Draws for one place, before it is left as it is.
const MOST_DRAWS: usize = 200;

/// The places that an item of the input gives a field to.
struct FieldPlaces {
    field: ReadField,
    places: Vec<Place>,
    may_be_missing: bool,
}

/// What the values of one field on one board are drawn from.
struct Spread {
    /// The numbers that its conditions name.
    edges: Vec<i64>,
    range: [i64; 2],
    missing: f64,
}

fn reads(expr: &Expr, field: ReadField) -> bool {
    expr.any_atom(&mut |atom| atom == Atom::Field(field))
}

fn sites(format: &Format, shape: Shape) -> Vec<FieldPlaces> {
    let mut sites = Vec::new();
    for step in &format.steps {
        match step {
            InputStep::Layer(field, _) => {
                sites.push(FieldPlaces { field: *field, places: shape.cells().collect(), may_be_missing: true })
            }
            InputStep::Sides(field, sides) => {
                let places = sides.iter().flat_map(|side| side.places(shape)).collect();
                sites.push(FieldPlaces { field: *field, places, may_be_missing: true });
            }
            // A point may be moved later, so every cell is given values for it.
            InputStep::Points(points) => {
                sites.extend(points.fields().map(|field| FieldPlaces {
                    field,
                    places: shape.cells().collect(),
                    may_be_missing: false,
                }));
            }
            InputStep::Read(_) | InputStep::List(_) | InputStep::Grid { .. } => {}
        }
    }
    sites
}

impl Generator<'_> {
    pub(super) fn paint_fields(&mut self, case: &mut Case, position: CaseNumber) -> Result<()> {
        let format = &self.toolkit.puzzle().format;
        for points in format.points().filter(|points| points.symbol.is_none()) {
            let count = case.amount(&points.count, position.number).unwrap_or(0);
            for cell in self.rng.choose_multiple(case.shape.cells(), count) {
                case.set_field(marker(format, points), cell, Some(Value::Int(0)));
            }
        }
        let sites = sites(format, case.shape);
        let spreads: Vec<Spread> = sites.iter().map(|site| self.spread(site, case)).collect();
        for (site, spread) in sites.iter().zip(&spreads) {
            let is_grouped = self.toolkit.goals.iter().any(|goal| groups_by(goal, Atom::Field(site.field)));
            if site.may_be_missing && !site.field.is_at_sides && is_grouped {
                self.paint_rooms(case, site.field);
                continue;
            }
            for &place in &site.places {
                let value = self.any_value(site.field.sort, spread);
                case.set_field(site.field, place, value);
            }
        }
        sites.iter().zip(&spreads).try_for_each(|(site, spread)| self.redraw_faults(case, position, site, spread))
    }

    fn spread(&mut self, site: &FieldPlaces, case: &Case) -> Spread {
        let conditions = self.conditions.iter().filter(|condition| reads(&condition.expr, site.field));
        let edges: Vec<i64> = conditions.flat_map(|condition| numbers(&condition.expr)).collect();
        let small = self.rng.usize(1..=case.shape.rows.max(case.shape.cols)) as i64;
        let range = match edges.iter().min().zip(edges.iter().max()) {
            Some((&low, &high)) if low < high && self.rng.bool() => [low, high],
            _ => [0, small],
        };
        let missing = if site.may_be_missing && self.rng.bool() { self.rng.f64() } else { 0.0 };
        Spread { edges, range, missing }
    }

    pub(super) fn any_heading(&mut self) -> Value {
        let headings: Vec<_> = self.toolkit.puzzle().compass.iter().collect();
        self.rng.choice(headings).map_or(Value::Nothing, Value::Heading)
    }

    fn any_value(&mut self, sort: FieldSort, spread: &Spread) -> Option<Value> {
        let [low, high] = spread.range;
        Some(match sort {
            _ if self.rng.f64() < spread.missing => return None,
            FieldSort::Heading => self.any_heading(),
            FieldSort::List => {
                Value::list((0..self.rng.usize(..=2)).map(|_| Value::Int(self.rng.i64(1..=2))).collect())
            }
            FieldSort::Number => match self.rng.choice(&spread.edges).filter(|_| self.rng.u8(..8) == 0) {
                Some(edge) => Value::Int(edge.saturating_add(self.rng.i64(-1..=1)).max(-i64::MAX)),
                None => Value::Int(self.rng.i64(low..=high).max(-i64::MAX)),
            },
        })
    }

    fn redraw_faults(
        &mut self,
        case: &mut Case,
        position: CaseNumber,
        site: &FieldPlaces,
        spread: &Spread,
    ) -> Result<()> {
        let faults = self.conditions.iter().filter_map(|condition| match &condition.expr {
            Expr::Aggregate(all) if matches!(all.fold, Fold::All | Fold::No) && all.range == Range::Board => {
                Some(notable(all))
            }
            _ => None,
        });
        let faults: Vec<Expr> = faults.filter(|fault| reads(fault, site.field)).collect();
        if faults.is_empty() {
            return Ok(());
        }
        let (board, plan) = (self.board(case, position)?, Plan::default());
        let puzzle = self.toolkit.puzzle();
        let problem = Problem::of_input(puzzle, puzzle.goal_for_input(), &board, self.toolkit.watch, &plan);
        let scene = problem.as_read();
        // Each later draw takes the whole range that the conditions name.
        let named =
            spread.edges.iter().min().zip(spread.edges.iter().max()).map_or(spread.range, |(low, high)| [*low, *high]);
        let wide =
            Spread { edges: spread.edges.clone(), range: named, missing: if site.may_be_missing { 0.1 } else { 0.0 } };
        for &place in &site.places {
            for draw in 0..MOST_DRAWS {
                self.toolkit.watch.tick()?;
                let supposed =
                    AlteredScene::at(&scene, place).with_field(site.field, case.field(site.field, place).cloned());
                if !faults.iter().any(|fault| supposed.holds(fault)) {
                    break;
                }
                let value = self.any_value(site.field.sort, if draw % 2 == 0 { spread } else { &wide });
                case.set_field(site.field, place, value);
            }
        }
        Ok(())
    }

    fn paint_rooms(&mut self, case: &mut Case, field: ReadField) {
        let shape = case.shape;
        let count = shape.cell_count().div_ceil(self.rng.usize(2..=shape.rows.max(shape.cols).max(2)));
        let rooms = Rooms::grown(shape, count, &mut self.rng);
        shape.cells().for_each(|cell| case.set_field(field, cell, Some(Value::Int(rooms.of(cell)))));
    }

    /// Swaps the values of a field at two places, or if it `may_copy`, at times gives one the other's.
    pub(super) fn change_a_field(&mut self, case: &mut Case, may_copy: bool) {
        let field = self.rng.usize(..case.fields.len());
        let values = &mut case.fields[field];
        let filled: Vec<usize> = (0..values.len()).filter(|&at| values[at].is_some()).collect();
        match (self.rng.choice(&filled), self.rng.choice(&filled)) {
            (Some(&one), Some(&other)) if may_copy && self.rng.bool() => values[one] = values[other].clone(),
            (Some(&one), Some(&other)) => values.swap(one, other),
            _ => {}
        }
    }
}
