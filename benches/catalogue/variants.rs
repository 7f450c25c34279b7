//! Edits that a user might make to a spec or an input, none of which should cost much speed.

/// The side of the boards on which edits are timed.
pub const SIDE: usize = 1000;

/// Replacements in a spec's text, and what they ask of its boards.
pub struct Variant {
    /// What the edit is.
    pub name: &'static str,
    /// The spec edited.
    pub spec: &'static str,
    /// Pairs of old and new text.
    edits: &'static [(&'static str, &'static str)],
    /// An old symbol, a new one, and n: every nth cell that holds the old one gets the new one.
    redraw: Option<(u8, u8, usize)>,
}

const fn edit(spec: &'static str, name: &'static str, edits: &'static [(&'static str, &'static str)]) -> Variant {
    Variant { name, spec, edits, redraw: None }
}

/// Every variant that is timed.
pub const VARIANTS: &[Variant] = &[
    edit("mirror-install", "other symbols", &[("'!'", "'o'"), ("door", "window")]).redrawing(b'!', b'o', 1),
    edit(
        "mirror-install",
        "other order",
        &[("pass | slash price 1 | backslash price 1", "backslash price 1 | slash price 1 | pass")],
    ),
    edit("mirror-install", "other price", &[("price 1", "price 7")]),
    edit("mirror-install", "count of pieces", &[("minimize price", "minimize count(slash or backslash)")]),
    edit("mirror-install", "absorbing walls", &[("'*' wall:  block", "'*' wall: absorb")]),
    edit("mirror-install", "extra kind", &[("cells {", "cells {\n'~' pond: absorb")]).redrawing(b'.', b'~', 97),
    edit("mirror-install", "fixed mirrors", &[("cells {", "cells {\n'/' fixed: slash")]).redrawing(b'.', b'/', 97),
    edit("mirror-install", "two prices", &[("backslash price 1", "backslash price 2")]),
    edit("chamber-of-secrets", "other price", &[("price 1", "price 3")]),
    edit("air-conditioner", "other symbols", &[("'0'", "'.'")]).redrawing(b'0', b'.', 1),
    edit("air-conditioner", "extra kind", &[("cells {", "cells {\n'7' wall: block")]).redrawing(b'0', b'7', 997),
    edit("lava-floor", "other symbols", &[("'|'", "'I'")]).redrawing(b'|', b'I', 1),
    edit("lava-floor", "extra kind", &[("cells {", "cells {\n'#' rock: block")]).redrawing(b'.', b'#', 97),
    edit("crucible", "other limit", &[("most = 3", "most = 5"), ("most = 10", "most = 12")]),
    edit("crucible", "extra kind", &[("cells {", "cells {\n'#' house: block\n")]).redrawing(b'9', b'#', 7),
    edit("crucible", "long runs", &[("most = 3", "most = 33"), ("most = 10", "most = 40")]),
    edit("crucible", "turning back", &[("turn left, ", "back, turn left, ")]),
    edit(
        "crucible",
        "free moves",
        &[
            ("straight if run < most then run += 1", "all"),
            ("turn left, turn right if run >= least then run = 1", ""),
            (" if run >= least", ""),
        ],
    ),
    edit("guard-patrol", "other turn", &[("pivot right", "pivot left")]),
    edit("guard-patrol", "extra kind", &[("cells {", "cells {\n',' rug: pass")]).redrawing(b'.', b',', 7),
    edit("reindeer-maze", "other cost", &[("cost 1000", "cost 700"), ("cost 1;", "cost 2;")]),
    edit(
        "reindeer-maze",
        "other order",
        &[("straight cost 1; pivot left, pivot right cost 1000", "pivot right, pivot left cost 1000; straight cost 1")],
    ),
    edit("reindeer-maze", "heading at the finish", &[("finish at target", "finish at target heading up")]),
    edit("reindeer-maze", "cost on the start", &[("origin: pass", "origin: pass cost 5")]),
    edit("reindeer-maze", "turning back", &[("straight cost 1;", "straight cost 1; back cost 1500;")]),
    edit("wall-breaker", "dearer walls", &[("broken < k then", "broken < k cost 2 then")]),
    edit("wall-breaker", "finish on the rim", &[("rim:       block", ""), ("at (rows, cols)", "at (rows, cols + 1)")]),
    edit("wall-breaker", "other limit", &[("broken < k", "broken < k - 3")]),
    edit("wall-breaker", "extra kind", &[("cells {", "cells {\n'2' rock: block")]).redrawing(b'1', b'2', 7),
    edit("key-maze", "larger set", &[("1..6", "1..26")]),
    edit("lamp", "other symbols", &[("'#'", "'X'")]).redrawing(b'#', b'X', 1),
];

impl Variant {
    const fn redrawing(mut self, old: u8, new: u8, every: usize) -> Self {
        self.redraw = Some((old, new, every));
        self
    }

    /// The edited spec, or the text that was not there to be replaced.
    pub fn spec_from(&self, original: &str) -> Result<String, String> {
        self.edits.iter().try_fold(original.to_owned(), |text, (old, new)| match text.contains(old) {
            true => Ok(text.replace(old, new)),
            false => Err(format!("the spec does not hold `{old}`")),
        })
    }

    /// The input redrawn, but for its first line, which may be a header.
    pub fn input_from(&self, mut input: Vec<u8>) -> Vec<u8> {
        if let Some((old, new, every)) = self.redraw {
            let in_header = |byte: &&mut u8| old.is_ascii_digit() && **byte != b'\n';
            let cells = input.iter_mut().skip_while(in_header).filter(|byte| **byte == old);
            cells.skip(every - 1).step_by(every).for_each(|byte| *byte = new);
        }
        input
    }
}

/// Other ways to lay out the same input: a name, a spec, and old and new text.
pub const LAYOUTS: &[(&str, &str, &str, &str)] = &[
    ("CRLF", "mirror-install", "\n", "\r\n"),
    ("CRLF", "lava-floor", "\n", "\r\n"),
    ("CRLF", "air-conditioner", "\n", "\r\n"),
    ("trailing spaces", "air-conditioner", "\n", " \n"),
    ("tabs", "air-conditioner", " ", "\t"),
    ("two spaces", "air-conditioner", " ", "  "),
];
