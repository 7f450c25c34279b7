//! Regions and steps, by a plain breadth-first search.

use std::collections::VecDeque;

use crate::base::bits::Numbers;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Connected, Connection, RIM};
use crate::meaning::Scene;

/// The region of each place that has one, or the steps to each that can be reached.
pub struct PlaceNumbers {
    pub numbers: Numbers,
    pub greatest: i64,
}

pub fn connect(scene: &Scene, connection: &Connection) -> Result<PlaceNumbers> {
    let topology = scene.problem.topology;
    let rim = topology.rim().filter(|_| connection.among.mentions_rim());
    let mut members = Vec::new();
    for place in topology.shape.cells().chain(rim) {
        members.extend(scene.holds_at(&connection.among, scene.at(place))?.then_some(place));
    }
    let allows = |from: Place, heading: Heading, to: Place| {
        scene.holds_at(&connection.step, scene.at(from).enclose(scene.at(to).heading(heading)))
    };
    match connection.kind {
        Connected::Region | Connected::IsOne => regions(scene, &members, allows),
        Connected::Steps => steps(scene, members, allows),
    }
}

fn regions(
    scene: &Scene,
    members: &[Place],
    allows: impl Fn(Place, Heading, Place) -> Result<bool>,
) -> Result<PlaceNumbers> {
    const UNSEEN: i64 = 0;
    let topology = scene.problem.topology;
    let is_rim = |place: Place| scene.tiles[place.index()] == RIM;
    let (mut numbers, mut greatest) = (Numbers::empty(topology.shape), 0);
    members.iter().for_each(|&place| numbers.set(place, UNSEEN));
    let mut rim: Vec<Place> = members.iter().copied().filter(|&place| is_rim(place)).collect();

    for &first in members {
        greatest += i64::from(numbers.get(first) == Some(UNSEEN));
        let mut pending = vec![first];
        while let Some(place) = pending.pop() {
            if numbers.get(place) != Some(UNSEEN) {
                continue;
            }
            numbers.set(place, greatest);
            if is_rim(place) {
                pending.append(&mut rim);
            }
            for (heading, next) in topology.neighbours(topology.position(place)) {
                if numbers.get(next) != Some(UNSEEN) || is_rim(place) && is_rim(next) {
                    continue;
                }
                // On a narrow board that wraps, the way back need not be the opposite heading.
                let back = topology.neighbours(topology.position(next)).find(|&(_, neighbour)| neighbour == place);
                if allows(place, heading, next)?
                    && allows(next, back.map_or(heading.opposite(), |(back, _)| back), place)?
                {
                    pending.push(next);
                }
            }
        }
    }
    Ok(PlaceNumbers { numbers, greatest })
}

fn steps(
    scene: &Scene,
    sources: Vec<Place>,
    allows: impl Fn(Place, Heading, Place) -> Result<bool>,
) -> Result<PlaceNumbers> {
    let topology = scene.problem.topology;
    let (mut numbers, mut greatest) = (Numbers::empty(topology.shape), 0);
    sources.iter().for_each(|&place| numbers.set(place, 0));
    let mut pending: VecDeque<(Place, i64)> = sources.into_iter().map(|place| (place, 0)).collect();
    while let Some((place, steps)) = pending.pop_front() {
        greatest = steps;
        for (heading, next) in topology.neighbours(topology.position(place)) {
            if scene.tiles[next.index()] != RIM && numbers.get(next).is_none() && allows(place, heading, next)? {
                numbers.set(next, steps + 1);
                pending.push_back((next, steps + 1));
            }
        }
    }
    Ok(PlaceNumbers { numbers, greatest })
}
