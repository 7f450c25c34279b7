//! Specs with a few words swapped, which mostly still parse. The fuzz target `checker` uses this too.

const WORDS: &str = "0 -1 9223372036854775807 infinite rows cols case k k0 special rim row value adjacent lit visited \
    price distance routes finishes loops start.heading finish.value n s up upleft all inward any first absorb block \
    slash (k-2) (1/k) count(lit) sum(k0:value) (1,1) (0,0) not and or in * % == < find maximize \
    outer.value heading symbol 'x' same has each along until back.rim (0,99).col region(rim) steps(true) connected(true) \
    list(value) list(rim:symbol)[-1] max(row) abs(-1) arrival longest route stay jump wrap before link part 1..0 \
    empty every repeat empty* _ -> | / finally(1) states";

/// Each swap names a word of the spec, and what takes its place: a word of the language, or another of its own.
pub fn with_swaps(text: &str, swaps: impl IntoIterator<Item = (u16, u16)>) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    let supply: Vec<&str> = WORDS.split(' ').chain(words.clone()).collect();
    for (at, with) in swaps {
        let at = usize::from(at) % words.len();
        words[at] = supply[usize::from(with) % supply.len()];
    }
    words.join(" ")
}
