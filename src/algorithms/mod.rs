//! Algorithms over plain facts: bytes, numbers, graphs and clauses. Nothing here can name a spec's rules.

pub mod automata;
pub mod kernels;
pub mod modes;
pub mod sat;
pub mod search;
