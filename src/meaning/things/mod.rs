//! What things and actions mean: the reference for them.
//!
//! A [`Situation`] is one state. Every [`super::Scene`] has one, which is the first state unless
//! [`super::Scene::in_situation`] gave it another, and expressions read it. The [`Referee`] lists the moves
//! from a situation, by the obvious method: find each match of each rule, and apply it to a copy.
//! The measures come from a plain search over those moves.

mod edit;
mod explore;
mod expressions;
mod line;
mod matching;
mod measures;
mod origins;
mod planes;
mod referee;
mod schedule;
mod situation;
mod stages;

pub use expressions::Holdings;
pub use matching::turned;
pub use measures::{Replayed, measure, replay};
pub use origins::{Origins, Track};
pub use planes::ThingPlanes;
pub use referee::{Firing, Play, Referee};
pub use schedule::Schedule;
pub use situation::{Item, Situation};
pub use stages::endless_repeat;
