//! Algorithms over plain facts: bytes, numbers, graphs and clauses. Nothing here can name a spec's rules.

pub mod assignment;
pub mod automata;
pub mod kernels;
pub mod modes;
pub mod pebbles;
pub mod sat;
pub mod search;
