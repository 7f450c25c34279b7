//! The two facts about junctions that let a shortest path, which pays at every crossing, stand for a route.
//!
//! **A path over sides is exact.** Write w(p, q) for the least surcharge of a piece that takes the
//! traveller in by side p and out by side q. For distinct sides p, q, r and s, every symbol on the
//! board must meet three conditions.
//!
//! 1. No gain from turning back: w(p, r) <= w(p, q) + w(q, r).
//! 2. No paying twice: if a piece of surcharge c > 0 has a move in by p and a move out by q, then
//!    w(p, q) <= c.
//! 3. No clash: with t = w(p, q) + w(r, s), either w(p, s) <= t, or one piece of surcharge at most t
//!    makes both moves.
//!
//! By 2, cutting the loops out of any configuration's route leaves a path that costs no more than
//! the configuration. Conversely, take a cheapest path with no shortcut of equal cost. It repeats no
//! side, and by 1 it never turns back at one, so the traveller can follow it. It crosses a cell at
//! most twice, and by 3 one piece serves both crossings.
//!
//! **No piece is worth using twice.** Every piece joins sides in pairs, both ways, so a route repeats
//! no side. If it crosses a cell from p to q and later from r to s, then either other pairing of the
//! four sides leaves a route: one cuts the loop out and the other runs it backwards. So if every
//! priced piece with two pairs has a cheaper one with two pairs, a best route pays at every crossing.

use super::{Crossing, Junction, Switch, crossings};
use crate::base::geometry::Heading;

impl Junction {
    /// Why a path over sides may not be exact.
    pub(super) fn objection_to_sides(&self) -> Option<&'static str> {
        if self.gains_by_turning_back() {
            Some("a shortest path could turn back between two cells")
        } else if self.could_pay_twice() {
            Some("a shortest path could pay twice for one piece")
        } else {
            self.has_clash().then_some("a shortest path could use two pieces on one cell")
        }
    }

    /// Why a piece may be worth using twice.
    pub(super) fn objection_to_single_use(&self) -> Option<&'static str> {
        if !self.pieces.iter().all(Switch::joins_sides_in_pairs) {
            return Some("a route may fork, merge or turn back here");
        }
        let is_worth_reusing = |piece: &Switch| {
            let has_two_pairs = |piece: &Switch| piece.exits.iter().all(|exits| !exits.is_empty());
            let replaces = |other: &Switch| other.offer.surcharge < piece.offer.surcharge && has_two_pairs(other);
            piece.offer.surcharge > 0 && has_two_pairs(piece) && !self.pieces.iter().any(replaces)
        };
        self.pieces.iter().any(is_worth_reusing).then_some("a route could gain by using one piece twice")
    }

    /// Each two crossings that can be made, with the sum of their costs.
    fn pairs(&self) -> impl Iterator<Item = (Crossing, Crossing, i64)> {
        let made = move || crossings().filter_map(move |crossing| Some((crossing, self.cost(crossing)?)));
        made().flat_map(move |(first, one)| made().map(move |(second, other)| (first, second, one + other)))
    }

    fn gains_by_turning_back(&self) -> bool {
        self.pairs().any(|([p, q], [back, r], sum)| back == q && r != p && !self.affords(&[[p, r]], sum))
    }

    fn could_pay_twice(&self) -> bool {
        self.pieces.iter().filter(|piece| piece.offer.surcharge > 0).any(|piece| {
            let joins =
                |&[p, q]: &Crossing| !piece.exits[p].is_empty() && piece.all_exits().contains(Heading::from_quarter(q));
            crossings().filter(joins).any(|crossing| !self.affords(&[crossing], piece.offer.surcharge))
        })
    }

    fn has_clash(&self) -> bool {
        self.pairs().any(|([p, q], [r, s], sum)| {
            let are_distinct = ![p, q].contains(&r) && ![p, q].contains(&s);
            are_distinct && !self.affords(&[[p, s]], sum) && !self.affords(&[[p, q], [r, s]], sum)
        })
    }
}

impl Switch {
    fn joins_sides_in_pairs(&self) -> bool {
        self.exits.iter().enumerate().all(|(from, exits)| {
            exits.len() <= 1 && exits.iter().all(|exit| exit.quarter() != from && self.makes([exit.quarter(), from]))
        })
    }
}
