//! Light, followed one step at a time.

use crate::bits::Plane;
use crate::error::Result;
use crate::geometry::{Headings, Place};
use crate::graph::Scene;
use crate::rules::{Move, RIM};

/// The cells that are lit, and those that are hit.
pub fn trace(scene: &Scene) -> Result<(Plane, Plane)> {
    let (shape, rules) = (scene.problem.shape, scene.problem.rules);
    let (mut lit, mut hit) = (Plane::empty(shape), Plane::empty(shape));
    let mut arrived = vec![Headings::NONE; shape.place_count()];
    let mut pending: Vec<(Move, Place)> = Vec::new();
    let mut steps = 0;
    for cell in shape.cells() {
        for heading in rules.piece(scene.tiles[cell.index()]).emits.iter() {
            lit.insert(cell);
            pending.push((Move { heading, is_pivot: false }, shape.step(cell, heading)));
        }
        while let Some((Move { heading, .. }, place)) = pending.pop() {
            steps += 1;
            scene.problem.watch.tick(steps)?;
            if scene.tiles[place.index()] == RIM {
                continue;
            }
            hit.insert(place);
            if !scene.blocks(place) && arrived[place.index()].insert(heading) {
                lit.insert(place);
                scene.light_moves(place, heading, |one, next| pending.push((one, next)));
            }
        }
    }
    Ok((lit, hit))
}
