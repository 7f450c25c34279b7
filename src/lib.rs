//! An interpreter for `.puz`, one language for grid puzzles: contest problems, pencil puzzles and puzzles with
//! moving things.
//!
//! A [`Spec`] names the cell symbols, gives the rules, and sets a goal. Running it on a grid gives the exact answer.
//!
//! ```
//! let spec = puzzler::Spec::parse(
//!     "maze.puz",
//!     "input { grid of chars }
//!      cells { '.' floor: pass; '#' wall: block; rim: block }
//!      moves { all }
//!      start at (1, 1); finish at (rows, cols)
//!      goal steps: distance else -1",
//! )?;
//! assert_eq!(spec.solve(".#.\n...\n")?, "3\n");
//! assert_eq!(spec.solve(".#\n#.\n")?, "-1\n");
//! # Ok::<(), puzzler::Error>(())
//! ```
//!
//! [`Spec::run`] takes [`Options`] and hands over each [`Answer`] as it is proven.
//!
//! ```
//! use puzzler::{Options, Spec, Status};
//!
//! let spec = Spec::bundled("light-up").unwrap();
//! let mut options = Options::default();
//! options.unique = true;
//! spec.run("...\n.4.\n...\n", &options, |answer| {
//!     assert_eq!(answer.status(), Status::Solved);
//!     assert_eq!(answer.text(), ".*.\n*4*\n.*.\n");
//!     assert_eq!(answer.is_unique(), Some(true));
//!     Ok(())
//! })?;
//! # Ok::<(), puzzler::Error>(())
//! ```
//!
//! An answer is data too. A contest problem gives [numbers and lists](AnswerValue), or a [route](Answer::route):
//!
//! ```
//! use puzzler::{AnswerValue::{List, Number}, Options, Spec};
//!
//! let islands = Spec::parse(
//!     "islands.puz",
//!     "input { grid of chars }
//!      cells { '#' land: pass; '.' sea: pass }
//!      goal areas: list(each region(land): count(same region(land)))",
//! )?;
//! islands.run("##.#\n#..#\n", &Options::default(), |answer| {
//!     assert_eq!(answer.typed_value(), Some(List(vec![Number(3), Number(2)])));
//!     Ok(())
//! })?;
//!
//! Spec::bundled("labyrinth").unwrap().run("2 2\nA#\n.B\n", &Options::default(), |answer| {
//!     let places: Vec<_> = answer.route()?.iter().map(|step| (step.row, step.col)).collect();
//!     assert_eq!(places, [(1, 1), (2, 1), (2, 2)]);
//!     Ok(())
//! })?;
//! # Ok::<(), puzzler::Error>(())
//! ```
//!
//! A pencil puzzle gives its [board](Answer::board), and a puzzle with moving things gives its last state. [`Game`]
//! plays such a puzzle one move at a time.
//!
//! ```
//! use puzzler::{AnswerValue, Options, Spec};
//!
//! Spec::bundled("light-up").unwrap().run("1.\n", &Options::default(), |answer| {
//!     assert_eq!(answer.board()?.unwrap(), [["1", "*"]]);
//!     Ok(())
//! })?;
//!
//! Spec::bundled("sokoban").unwrap().run("@$ .\n", &Options::default(), |answer| {
//!     assert_eq!(answer.typed_value(), Some(AnswerValue::Number(2)));
//!     assert_eq!(answer.board()?.unwrap(), [[" ", " ", "@", "*"]]);
//!     Ok(())
//! })?;
//! # Ok::<(), puzzler::Error>(())
//! ```
//!
//! The default feature, `cli`, is the `puzzler` command. Without it the library opens no file, catches
//! no signal and starts no process, and it builds for `wasm32-unknown-unknown`.

#![warn(missing_docs)]
#![deny(unsafe_code)]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "some parts serve only the command"))]

// The parser that pest generates without its `std` feature names this crate.
extern crate alloc;

mod algorithms;
mod answers;
mod base;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engines;
mod language;
mod meaning;
#[doc(hidden)]
pub mod playground;

pub use answers::analysis;
pub use answers::catalogue::Family;
pub use answers::game::{FiredRule, Game, GameCell, GameMove, GameState, GameThing};
pub use answers::render::Blank;
pub use answers::solve::{Answer, AnswerValue, GoalKind, Options, Prospect, RouteStep, Spec, Status};
pub use base::error::{Diagnostic, Error, Label, Result, Stop};
pub use base::watch::{Budget, Progress};
pub use engines::plan::methods;
pub use meaning::board::Input;
