//! The boards of an input as they were read, for the viewer to show while they are being solved.

use super::View;
use crate::answers::solve::Spec;
use crate::base::watch::Watch;
use crate::engines::plan::Plan;
use crate::meaning::Problem;
use crate::meaning::board::{Input, Reader};

impl View {
    /// The first `most` boards. One that breaks an `expect` is drawn too, so that it can be painted until it is right.
    pub fn of_input(spec: &Spec, input: Input, bare: bool, most: usize, watch: &Watch) -> Vec<Self> {
        let (puzzle, plan) = (&spec.puzzle, Plan::default());
        let mut reader = Reader::new(puzzle, input, bare, watch);
        let mut views = Vec::new();
        for _ in 0..most {
            match reader.next_board() {
                Ok(Some(board)) => {
                    let unbound = || Problem::of_input(puzzle, &puzzle.goals[0], &board, watch, &plan);
                    views.push(Self::of_board(&unbound().bind().unwrap_or_else(|_| unbound())));
                }
                // Solving meets the same error, and reports it.
                Err(_) if reader.can_go_on => {}
                Ok(None) | Err(_) => break,
            }
        }
        views
    }
}
