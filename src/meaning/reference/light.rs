//! Light, followed one step at a time.

use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::language::rules::{Behaviour, RIM};
use crate::meaning::Scene;

/// The cells that are lit, and those that are hit.
pub fn trace(scene: &Scene) -> Result<(Plane, Plane)> {
    let (shape, tiles) = (scene.problem.shape, &scene.tiles[..]);
    let topology = scene.problem.topology;
    let (mut lit, mut hit) = (Plane::empty(shape), Plane::empty(shape));
    let mut pending: Vec<(Place, Heading)> = Vec::new();
    for cell in shape.cells() {
        for heading in scene.piece_for_light(cell)?.emits.iter() {
            lit.insert(cell);
            pending.push((topology.step(cell, heading), heading));
        }
    }

    let mut arrived = vec![Headings::NONE; shape.place_count()];
    while let Some((mut place, heading)) = pending.pop() {
        scene.problem.watch.tick()?;
        while tiles[place.index()] != RIM {
            let piece = scene.piece_for_light(place)?;
            hit.insert(place);
            if piece.blocks() || !arrived[place.index()].insert(heading) {
                break;
            }
            lit.insert(place);
            if !matches!(piece.behaviour, Behaviour::Pass) {
                scene.light_moves(place, heading, |one, next| pending.push((next, one.heading)))?;
                break;
            }
            place = topology.step(place, heading);
        }
    }
    Ok((lit, hit))
}
