//! Generated specs with some words swapped, which mostly still parse, and their grids.

#![no_main]

#[path = "../../support/random.rs"]
mod random;

const WORDS: &str = "0 -1 9223372036854775807 infinite rows cols case k k0 special rim row value adjacent lit visited \
    price distance routes finishes loops start.heading finish.value n s up upleft all inward any first absorb block \
    slash (k-2) (1/k) count(lit) sum(k0:value) (1,1) (0,0) not and or in * % == < find maximize";

libfuzzer_sys::fuzz_target!(|input: (u32, Vec<(u16, u16)>)| {
    let (seed, swaps) = input;
    let (text, grid) = random::case(seed.into());
    let mut words: Vec<&str> = text.split(' ').collect();
    let supply: Vec<&str> = WORDS.split(' ').chain(words.clone()).collect();
    for (at, with) in swaps.into_iter().take(4) {
        let at = usize::from(at) % words.len();
        words[at] = supply[usize::from(with) % supply.len()];
    }
    match puzzler::Spec::parse("fuzz.puz", &words.join(" ")) {
        Ok(spec) => puzzler_fuzz::run(&spec, grid.as_bytes(), false),
        Err(error) => puzzler_fuzz::inspect(error),
    }
});
