//! Generated specs with some words swapped, which mostly still parse, and their grids.

#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../support"]
mod support {
    pub mod actions;
    pub mod automata;
    pub mod chosen;
    pub mod damaged;
    pub mod expressions;
    pub mod random;
    pub mod travels;
}

use support::{actions, automata, chosen, damaged, expressions, random, travels};

libfuzzer_sys::fuzz_target!(|input: (u32, Vec<(u16, u16)>)| {
    let (seed, swaps) = input;
    let generators = [random::case, expressions::case, travels::case, chosen::case, actions::case, automata::case];
    let (text, grid) = generators[seed as usize % generators.len()](seed.into());
    match puzzler::Spec::parse("fuzz.puz", &damaged::with_swaps(&text, swaps.into_iter().take(4))) {
        Ok(spec) => puzzler_fuzz::run(&spec, grid.as_bytes(), false),
        Err(error) => puzzler_fuzz::inspect(error),
    }
});
