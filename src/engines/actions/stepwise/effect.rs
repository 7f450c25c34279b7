//! What a match would do: the items that it lifts, where they land, its cost and its updates.

use smallvec::{SmallVec, smallvec};

use super::board::{Content, ItemToken, TokenBoard};
use super::formula::{FormulaInputs, INFINITE};
use super::rule::{Attempted, CompiledRewrite, Found, Matches, PutDown};
use crate::base::geometry::{Headings, Place};
use crate::engines::{Attempt, Decline};
use crate::language::rules::actions::PutSource;
use crate::language::rules::{Behaviour, RIM};
use crate::meaning::Scene;

impl<'a> CompiledRewrite<'a> {
    /// Adds a match, unless it could not fit in any step.
    pub fn record(&self, board: &TokenBoard, attempted: &Attempted, matches: &mut Matches<'a>) -> Attempt<()> {
        let (lifted, landings, amounts) = (matches.lifted.len(), matches.landings.len(), matches.amounts.len());
        let (reader, at) = (FormulaInputs { board, bound: &attempted.bound }, self.at(board, matches.line[0]));
        let can_land = self.carry(board, attempted, matches)?;
        let cost = self.cost.as_ref().filter(|_| can_land).map_or(Ok(0), |cost| cost.value(reader, &at))?;
        if !can_land || cost == INFINITE {
            matches.lifted.truncate(lifted);
            matches.landings.truncate(landings);
            return Ok(());
        }
        for amount in &self.amounts {
            matches.amounts.push(amount.value(reader, &at)?);
        }
        matches.found.push(Found {
            rewrite: self.rewrite,
            lifted: lifted..matches.lifted.len(),
            landings: landings..matches.landings.len(),
            amounts: amounts..matches.amounts.len(),
            cost: u64::try_from(cost).map_err(|_| Decline::because("a cost is negative"))?,
        });
        Ok(())
    }

    /// Lists what a match lifts and where it all lands, and says whether the ground and the match itself allow that.
    fn carry(&self, board: &TokenBoard, attempted: &Attempted, matches: &mut Matches) -> Attempt<bool> {
        let (rewrite, scene, length) = (self.rewrite, board.scene, attempted.length);
        let mut targets: SmallVec<[Option<(Place, Content)>; 8]> = smallvec![None; rewrite.spots.len()];
        let first_landing = matches.landings.len();
        for (put, value) in rewrite.puts.iter().zip(&self.values) {
            let Some(place) = self.place(scene, &mut matches.line, put.offset.with_run(length)) else {
                return Ok(false);
            };
            let mut content = match put.source {
                PutSource::Spot(spot) => attempted.taken[spot],
                PutSource::New(thing) => Content::new(thing, 0, Headings::NONE)?,
            };
            if let Some(value) = value {
                content = content.with_value(
                    value.value(FormulaInputs { board, bound: &attempted.bound }, &self.at(board, place))?,
                )?;
            }
            match put.source {
                PutSource::Spot(spot) => targets[spot] = Some((place, content)),
                PutSource::New(_) if land(scene, content.at(place), &mut matches.landings) => {}
                PutSource::New(_) => return Ok(false),
            }
        }
        let mut bodies: SmallVec<[(ItemToken, JoinedFate, bool); 2]> = SmallVec::new();
        for spot in (0..rewrite.spots.len()).filter(|&spot| rewrite.spots[spot].take.is_some()) {
            let (token, is_kept) = (attempted.taken[spot].at(attempted.places[spot]), rewrite.keeps(spot, length));
            if token.content().is_joined() {
                let (head, fate) = (
                    body(board, token)[0],
                    targets[spot].map(|(to, new)| (shift(scene, token.place(), to), new.value())),
                );
                match bodies.iter_mut().find(|(other, ..)| *other == head) {
                    Some((_, other, _)) if *other != fate => return Ok(false),
                    Some((.., was_kept)) => *was_kept &= is_kept,
                    None => bodies.push((head, fate, is_kept)),
                }
            } else if !is_kept {
                matches.lifted.push(token);
                if targets[spot].is_some_and(|(place, content)| !land(scene, content.at(place), &mut matches.landings))
                {
                    return Ok(false);
                }
            }
        }
        for &(head, fate, _) in bodies.iter().filter(|(.., is_kept)| !is_kept) {
            if !carry_body(board, head, fate, matches)? {
                return Ok(false);
            }
        }
        let landings = &matches.landings[first_landing..];
        let is_solid =
            |landing: &&PutDown| !scene.problem.rules.things[landing.token.content().thing().index()].is_mark;
        let places = || landings.iter().filter(is_solid).map(|landing| landing.token.place());
        Ok(bodies.is_empty() || places().enumerate().all(|(at, place)| places().take(at).all(|other| other != place)))
    }
}

/// Rows down and columns right.
type Displacement = (i64, i64);
/// How far a joined thing is moved and its new value, unless it is removed.
type JoinedFate = Option<(Displacement, i64)>;

fn shift(scene: &Scene, from: Place, to: Place) -> Displacement {
    let topology = scene.problem.topology;
    let (from, to) = (topology.position(from), topology.position(to));
    topology.wrapped((to.0 - from.0, to.1 - from.1))
}

/// Adds a landing, unless it is on a `block`.
#[inline(always)]
fn land(scene: &Scene, token: ItemToken, landings: &mut Vec<PutDown>) -> bool {
    let ground = &scene.problem.rules.piece(scene.tiles[token.place().index()]).behaviour;
    landings.push(PutDown { token, vanishes: matches!(ground, Behaviour::Absorb) });
    !matches!(ground, Behaviour::Block)
}

/// Every cell of a joined thing, sorted.
fn body(board: &TokenBoard, token: ItemToken) -> SmallVec<[ItemToken; 8]> {
    let (mut body, mut done): (SmallVec<[ItemToken; 8]>, _) = (smallvec![token], 0);
    while let Some(&part) = body.get(done) {
        for heading in part.content().bonds().iter() {
            let place = board.scene.problem.topology.step(part.place(), heading);
            let next = board.cells.get(place).at(place);
            body.extend((!body.contains(&next)).then_some(next));
        }
        done += 1;
    }
    body.sort_unstable();
    body
}

/// Lifts a joined thing, and lands it after a shift and with a value, if it has those.
fn carry_body(board: &TokenBoard, head: ItemToken, fate: JoinedFate, matches: &mut Matches) -> Attempt<bool> {
    let (scene, first, parts) = (board.scene, matches.landings.len(), body(board, head));
    matches.lifted.extend_from_slice(&parts);
    let Some(((down, right), value)) = fate else { return Ok(true) };
    for part in parts {
        let (row, col) = scene.problem.topology.position(part.place());
        let Some(place) = scene.problem.topology.place_at((row + down, col + right)) else {
            let is_rim_open = !scene.problem.rules.piece(RIM).blocks();
            return if is_rim_open {
                Err(Decline::because("a joined thing lands beyond the rim").into())
            } else {
                Ok(false)
            };
        };
        if !land(scene, part.content().with_value(value)?.at(place), &mut matches.landings) {
            return Ok(false);
        }
    }
    let vanishes = matches.landings[first..].iter().any(|landing| landing.vanishes);
    matches.landings[first..].iter_mut().for_each(|landing| landing.vanishes = vanishes);
    Ok(true)
}
