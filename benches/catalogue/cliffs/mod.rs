//! Specs that a naive plan answers slowly or never, each against what is plainly possible.
//!
//! That is a faster phrasing of the spec, enumeration, or a [`plain`] program written for it.

pub mod plain;

use std::hash::BuildHasher;
use std::path::PathBuf;

use fastrand::Rng;

use crate::support::process::{Job, check_agreement, measure};
use crate::support::table::{Table, milliseconds, times};
use crate::support::{Options, Result, inputs, puzzler_run};
use crate::{rewrites, section};

pub struct Cliff {
    pub name: &'static str,
    pub spec: &'static str,
    pub board: Board,
    rival: Rival,
}

#[derive(Clone, Copy, Hash)]
pub enum Board {
    /// A side, and each symbol as often as it is to be drawn. The first and the last cell get the two ends, if any.
    Square(usize, &'static str, &'static str),
    /// The same, with no header.
    Bare(usize, &'static str),
    /// Just a header.
    Size(usize, usize),
    /// A maze with no loop, with so many keys and doors.
    Vault(usize, u8),
}

enum Rival {
    /// Pairs of old and new text.
    Phrasing(&'static [(&'static str, &'static str)]),
    Enumeration,
    Program,
}

macro_rules! cliff {
    ($name:literal, $board:expr, $rival:expr) => {
        Cliff { name: $name, spec: include_str!(concat!($name, ".puz")), board: $board, rival: $rival }
    };
}

const ONE_IN_A_HUNDRED: &str =
    "...................................................................................................#";

pub const CLIFFS: &[Cliff] = {
    use Board::{Bare, Size, Square, Vault};
    use Rival::{Enumeration, Phrasing, Program};
    &[
        cliff!("mirrors-rephrased", Square(20, ".........*", "CC"), Phrasing(&[("distance < infinite", "finishes")])),
        cliff!("header-factor", Square(1000, "....*", "CC"), Phrasing(&[("rows * ", "")])),
        cliff!("fewest-walls", Square(1000, ".#", "SE"), Phrasing(&[("start at s", "start at s heading all")])),
        cliff!(
            "place1-find",
            Square(1000, ".#", "SE"),
            Phrasing(&[(r#"find where finishes prints "YES" else "NO""#, "minimize distance")])
        ),
        cliff!("place1-weighted", Bare(40, "............#"), Enumeration),
        cliff!("place1-light", Bare(40, "............#"), Enumeration),
        cliff!("farthest-start", Square(1000, "....#", "SE"), Program),
        cliff!("largest-island", Square(1000, ".........###########", "SE"), Program),
        cliff!("routes-modulo", Square(2000, ONE_IN_A_HUNDRED, "SE"), Program),
        cliff!("queen-routes", Square(2000, ONE_IN_A_HUNDRED, ".."), Program),
        cliff!("moving-hazard", Square(1000, ".........#", "SE"), Program),
        cliff!("fuel", Square(500, "....#", "SE"), Program),
        cliff!("all-keys", Vault(81, 26), Program),
        cliff!("recolour", Square(500, "ABCD", ""), Program),
        cliff!("at-least-k", Size(6, 6), Phrasing(&[("place any", "place 12"), (" where count(p) >= 12", "")])),
        cliff!("count-chain", Size(10, 10), Program),
    ]
};

pub fn cliffs(options: &Options) -> usize {
    let table = Table::new("Cliffs, in CPU time on one thread", &["Against      ", "Its ms  ", "Cliff ms", "Time  "]);
    section(options, ("cliffs", table), CLIFFS.iter().map(|cliff| (cliff.name.to_owned(), cliff)), |cliff| {
        let (folder, input) = (tempfile::tempdir()?, cliff.board.file(options.seed)?);
        let run = |name: &str, text: &str| -> Result<Job> {
            std::fs::write(folder.path().join(name), text)?;
            Ok(puzzler_run(folder.path().join(name)).arg(&input).args(["--threads", "1"]))
        };
        let ours = run("cliff.puz", cliff.spec)?;
        let (against, rival) = match cliff.rival {
            Rival::Phrasing(edits) => ("a phrasing", run("rival.puz", &rewrites::replaced(cliff.spec, edits))?),
            Rival::Enumeration => ("enumeration", ours.clone().args(["--engine", "reference"])),
            Rival::Program => {
                ("a program", Job::new(std::env::current_exe()?).args([plain::FLAG, cliff.name]).arg(&input))
            }
        };
        let runs = measure([&rival, &ours], options.budget())?;
        // A phrasing may print something else, and any colouring will do.
        if !matches!(cliff.rival, Rival::Phrasing(_)) && cliff.name != "recolour" {
            check_agreement(&runs)?;
        }
        let [rival, ours] = runs.map(|run| run.cpu);
        Ok(vec![against.into(), milliseconds(rival), milliseconds(ours), times(ours.div_duration_f64(rival))])
    })
}

impl Board {
    pub fn file(self, seed: u64) -> Result<PathBuf> {
        let name = format!("cliff-{:x}-{seed}.txt", rustc_hash::FxBuildHasher.hash_one(self));
        inputs::cached(&name, || Ok(self.text(&mut Rng::with_seed(seed))))
    }

    fn text(self, rng: &mut Rng) -> Vec<u8> {
        let mut draw = |side: usize, bag: &str| -> Vec<Vec<u8>> {
            (0..side).map(|_| (0..side).map(|_| bag.as_bytes()[rng.usize(..bag.len())]).collect()).collect()
        };
        let (header, rows) = match self {
            Self::Square(side, bag, ends) => {
                let mut rows = draw(side, bag);
                if let &[first, last] = ends.as_bytes() {
                    // The ends are not shut in.
                    for (row, col) in (0..9).map(|index| (index / 3, index % 3)) {
                        (rows[row][col], rows[side - 1 - row][side - 1 - col]) = (b'.', b'.');
                    }
                    (rows[0][0], rows[side - 1][side - 1]) = (first, last);
                }
                (format!("{side} {side}\n"), rows)
            }
            Self::Bare(side, bag) => (String::new(), draw(side, bag)),
            Self::Size(rows, cols) => (format!("{rows} {cols}\n"), Vec::new()),
            Self::Vault(side, keys) => (String::new(), vault(side, keys, rng)),
        };
        header.bytes().chain(rows.into_iter().flat_map(|row| row.into_iter().chain([b'\n']))).collect()
    }
}

/// Digs from the middle, depth first. A key is dug out before its door, so all of them can be had.
fn vault(side: usize, keys: u8, rng: &mut Rng) -> Vec<Vec<u8>> {
    let (mut rows, middle) = (vec![vec![b'#'; side]; side], (side / 2) | 1);
    let (mut path, mut dug) = (vec![(middle, middle)], Vec::new());
    rows[middle][middle] = b'@';
    while let Some(&(row, col)) = path.last() {
        let around = [(row + 2, col), (row, col + 2), (row.wrapping_sub(2), col), (row, col.wrapping_sub(2))];
        let solid = around.into_iter().filter(|&(row, col)| row < side && col < side && rows[row][col] == b'#');
        let Some((to_row, to_col)) = rng.choice(solid.collect::<Vec<_>>()) else {
            path.pop();
            continue;
        };
        (rows[to_row][to_col], rows[row.midpoint(to_row)][col.midpoint(to_col)]) = (b'.', b'.');
        // Now and then the digging goes on from somewhere else, which makes long side branches.
        if rng.u8(..40) == 0 {
            rng.shuffle(&mut path);
        }
        path.push((to_row, to_col));
        dug.push((to_row, to_col));
    }
    let mut spots = rng.choose_multiple(0..dug.len(), 2 * usize::from(keys));
    rng.shuffle(&mut spots);
    for (pair, key) in spots.chunks(2).zip(0..) {
        for (spot, symbol) in [(pair[0].min(pair[1]), b'a' + key), (pair[0].max(pair[1]), b'A' + key)] {
            rows[dug[spot].0][dug[spot].1] = symbol;
        }
    }
    rows
}
