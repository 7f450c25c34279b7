//! Random pieces with no conditions or registers, and boards of them at chosen sizes.

use fastrand::Rng;

/// Pieces that never fork.
pub const STEADY: &[&str] = &[
    "slash",
    "backslash",
    "slash",
    "backslash",
    "block",
    "block",
    "absorb",
    "{ back }",
    "{ left <-> right }",
    "{ turn left }",
    "{ up -> right }",
    "{ left -> pivot right }",
    "{ turn right else straight else back }",
    "{ straight else pivot left }",
    "pass cost 3",
    "{ straight cost 0 }",
];

pub const FORKING: &[&str] = &[
    "{ left, right -> up, down }",
    "{ up, down -> left, right }",
    "{ down -> left, right }",
    "{ straight, turn left }",
    "{ all }",
    "{ straight, pivot right }",
    "{ turn left, turn right else back }",
];

pub fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// The start of a spec whose symbols `0` to `4` are the kinds `k0` to `k4`. The first passes.
pub fn legend(rng: &mut Rng, mut piece: impl FnMut(&mut Rng, usize) -> String) -> String {
    let is_eight = rng.u8(..5) == 0;
    let mut entry = |rng: &mut Rng, kind| match rng.u8(..3) {
        0 if is_eight && kind < 4 => {
            format!("'{kind}' k{kind}: {{ right <-> upright; down <-> upleft; left <-> downright }}\n")
        }
        _ => format!("'{kind}' k{kind}: {}\n", piece(rng, kind)),
    };
    let entries: String = (1..5).map(|kind| entry(rng, kind)).collect();
    let (headings, rim) = (if is_eight { "headings 8\n" } else { "" }, pick(rng, &["", "", "", "rim: block"]));
    format!("input {{ grid of chars }}\n{headings}cells {{\n'0' k0: pass\n{entries}{rim}\n}}\n")
}

/// A grid for [`legend`] that holds at least one `4`, from nearly empty to full.
pub fn grid(rng: &mut Rng, (rows, cols): (usize, usize)) -> String {
    let (density, fours) = ([0.005, 0.05, 0.3, 0.9][rng.usize(..4)], rng.usize(1..4));
    let mut cells: Vec<u8> =
        (0..rows * cols).map(|_| if rng.f64() < density { rng.u8(b'1'..b'4') } else { b'0' }).collect();
    (0..fours).for_each(|_| cells[rng.usize(..rows * cols)] = b'4');
    cells.chunks(cols).map(|row| String::from_utf8_lossy(row) + "\n").collect()
}

/// A size with one side, or now and then both, at the edge of a word.
pub fn size_at_an_edge(rng: &mut Rng, both_in: u8) -> (usize, usize) {
    let edge = |rng: &mut Rng| [61, 62, 63, 64, 65, 126, 127, 130][rng.usize(..8)];
    let (long, other) = (edge(rng), if rng.u8(..both_in) == 0 { edge(rng) } else { rng.usize(1..8) });
    if rng.bool() { (long, other) } else { (other, long) }
}
