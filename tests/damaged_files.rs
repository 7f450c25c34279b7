//! A short seeded run of what the fuzz targets `parser` and `reader` do, on the bundled specs and their grids.

mod support;

use fastrand::Rng;
use puzzler::{Error, Input, Options, Spec};

/// A few bytes lost, repeated, or replaced by some that mean something.
fn damaged(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    const STRAYS: &[u8] = b"\0\t\n\r -+|,;[](){}\"'09\xc3\xff";
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.u8(1..4) {
        let start = rng.usize(..=bytes.len());
        let stretch = start..bytes.len().min(start + rng.usize(..6));
        let replacement = match rng.u8(..3) {
            0 => Vec::new(),
            1 => bytes[stretch.clone()].repeat(2),
            _ => vec![STRAYS[rng.usize(..STRAYS.len())]],
        };
        bytes.splice(stretch, replacement);
    }
    bytes
}

/// Whether it was refused. A refusal has to be a message that is safe to print.
#[track_caller]
fn is_refused(outcome: Result<(), Error>, bytes: &[u8]) -> bool {
    let Err(error) = outcome else { return false };
    let Error::Invalid(diagnostics) = &error else { panic!("{error}\n{}", bytes.escape_ascii()) };
    let text: String = diagnostics.iter().map(|diagnostic| diagnostic.render(false)).collect();
    assert!(!text.is_empty() && !text.contains(|letter: char| letter.is_control() && letter != '\n'), "{text:?}");
    true
}

#[test]
fn a_damaged_spec_or_grid_is_read_or_refused() {
    let (mut tried, mut refused) = (0, 0);
    for (name, text) in Spec::catalogue() {
        let grid = std::fs::read(format!("{}/tests/grids/{name}/small.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let spec = support::parse(text);
        for seed in support::seeds(10) {
            let mut rng = Rng::with_seed(seed + text.len() as u64);
            let (text, grid) = (damaged(text.as_bytes(), &mut rng), damaged(&grid, &mut rng));
            refused += usize::from(is_refused(Spec::read(name, &text[..], &[]).map(drop), &text));
            refused += usize::from(is_refused(spec.check(Input::new("grid", &grid[..]), &Options::default()), &grid));
            tried += 2;
        }
    }
    assert!((tried / 4..tried * 9 / 10).contains(&refused), "{refused} of {tried} were refused");
}
