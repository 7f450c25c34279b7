//! Expressions about cells, evaluated for hundreds of cells at once. docs/engines/planes.md has a worked example.
//!
//! An expression is compiled to a [`graph`] of vector operations with a lane for each cell, and a
//! [`machine`] runs that over the board. Nothing scans the board for each cell: `adjacent` and `P.X` read
//! a shifted row, `same` looks up a group, `along` is a sweep, and `region` and `steps` are searched once.
//!
//! The engine declines wherever enumeration might meet an error, so that the reference evaluator gives it.

mod arithmetic;
mod bands;
mod bounds;
mod codes;
mod compile;
mod connect;
mod deadlines;
mod digits;
mod fallback;
mod graph;
mod groups;
mod lanes;
mod leaves;
mod loads;
mod machine;
mod neighbours;
mod operations;
mod pairs;
mod pass;
mod print;
mod program;
mod ranks;
mod rectangles;
mod scope;
mod separated;
mod sight;
mod sight_sweep;
mod slots;
mod source;
mod stencils;
mod things;
mod tile_sight;
mod tolls;
mod totals;
mod whole;
mod window;

use std::any::Any;
use std::rc::Rc;

pub use deadlines::{NO_DEADLINE, deadlines};
pub use print::{number_cells, print_cells};
pub use things::tabulate;
pub use tolls::{MoveCase, TileTerms, tolls};

use super::{Attempt, Decline, Halt, speculate};
use crate::base::bits::Plane;
use crate::language::rules::{Aggregate, Expr, Fingerprint, Needs, RIM, Range, Value};
use crate::meaning::{At, Scene};
use compile::Compiler;
use machine::{Batch, Machine};
use pass::{Pass, PassPlaces};
use program::{OWN_INPUTS, PlaneProgram};
use scope::{Scope, Standing};

/// What `--engine` calls it.
pub const NAME: &str = "planes";
/// On fewer cells, compiling takes longer than evaluating each.
pub const FEWEST_CELLS: usize = 25;

const NO_LANE: Decline = Decline::because("a value does not fit in a lane");

/// Works something out once for a scene. A refusal is kept too.
fn keep<T: Any>(scene: &Scene, id: Fingerprint, work: impl FnOnce() -> Attempt<T>) -> Attempt<Rc<T>> {
    let kept = scene.keep(id, || match work() {
        Err(Halt::Failed(error)) => Err(error),
        done => Ok(done.map(Rc::new)),
    });
    speculate(kept).and_then(|kept| Attempt::clone(&kept))
}

/// The value of a function over cells, or of a connection.
pub fn evaluate(scene: &Scene, expr: &Expr, at: At) -> Attempt<Value> {
    match expr {
        Expr::Connection(connection) => connect::value(scene, connection, at),
        // Any other range is short enough for one enclosing cell.
        Expr::Aggregate(aggregate) if aggregate.range != Range::Board => Err(Halt::Unrelated),
        Expr::Aggregate(aggregate) if aggregate.needs.any(Needs::VIEWPOINT) => within(scene, expr, aggregate, at),
        Expr::Aggregate(aggregate) => whole::fold(scene, aggregate),
        _ => Err(Halt::Unrelated),
    }
}

/// The cells of `within`, or of the whole board, that meet a condition.
pub fn select(scene: &Scene, condition: &Expr, within: Option<&Plane>) -> Attempt<Plane> {
    let shape = scene.problem.shape;
    let few =
        within.filter(|cells| cells.count() < shape.cell_count() / 16).map(|cells| cells.iter().collect::<Vec<_>>());
    let mut pass = Pass::new(scene, few.as_deref().map_or(PassPlaces::Cells, PassPlaces::Listed));
    let needed = match within.filter(|_| few.is_none()) {
        Some(cells) => {
            pass.compiler.plane(source::PlaneSource::Cells(source::ByIdentity::new(cells.clone())), &pass.scope)?
        }
        None => pass.always,
    };
    let holds = pass.compiler.narrow(condition, &pass.scope, needed)?;
    Ok(pass.select(&[holds])?.remove(0))
}

/// A function's value for one enclosing cell. Its program is kept, and with it the groups that it looks up.
fn within(scene: &Scene, expr: &Expr, aggregate: &Aggregate, at: At) -> Attempt<Value> {
    let chain = std::iter::successors(Some(at), |at| at.enclosing.copied()).take(1 + aggregate.needs.reach());
    let mut inputs = Vec::new();
    let mut standings = Vec::new();
    for at in chain {
        // A caller may suppose another tile than the scene has, which a program would not see.
        if at.off_board.is_some() || at.tile != scene.tiles[at.place.index()] {
            return Err(Halt::Unrelated);
        }
        let (row, col) = scene.position_of(at);
        inputs.extend([row, col, at.heading.map_or(codes::NOTHING, codes::heading_code)].map(|input| vec![input]));
        standings.push(at.tile == RIM);
    }
    let program = keep(scene, Fingerprint::of((aggregate.id, &standings)), || {
        let mut compiler = Compiler::new(scene);
        let scope = standings.iter().enumerate().rev().fold(None, |outer: Option<Scope>, (level, &is_rim)| {
            let own =
                compiler.input_scope(OWN_INPUTS * level, if is_rim { Standing::Visited } else { Standing::Cell }, true);
            Some(Scope { outer: outer.map(Rc::new), ..own })
        });
        let always = compiler.graph.constant(1);
        let value = compiler.vector(expr, &scope.ok_or(NO_LANE)?, always)?;
        Ok(PlaneProgram::new(&compiler.graph, &[value], 0))
    })?;
    let mut machine = Machine::new(&program, scene, 1)?;
    machine.run(Batch::Inputs(&inputs))?;
    codes::decode(scene, machine.output(0).get(0), aggregate.sort)
}
