//! An interpreter for `.puz`, a declarative language for grid puzzles about beams, mirrors, cameras
//! and routes.
//!
//! A [`Spec`] names the cell symbols, says what each does to a beam, and sets a goal. Running it on
//! a grid gives the exact answer.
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
pub use answers::game::{FiredRule, Game, GameCell, GameMove, GameState, GameThing};
pub use answers::solve::{Answer, Options, Spec, Status};
pub use base::error::{Diagnostic, Error, Label, Result, Stop};
pub use base::watch::{Budget, Progress};
pub use engines::plan::methods;
pub use meaning::board::Input;
