//! The program that a contestant would write for each cliff that has no faster phrasing.
//!
//! The benchmark runs itself with [`FLAG`], so that these too are timed as whole processes.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashSet;

use crate::support::Result;

pub const FLAG: &str = "--plain";
const MODULUS: u64 = 1_000_000_007;

/// A board inside a frame of walls.
struct Walled {
    cells: Vec<u8>,
    stride: usize,
}

/// If this process was started with [`FLAG`], a cliff's name and a file, prints the answer.
pub fn serve() -> Option<Result<()>> {
    let [_, flag, name, file] = &std::env::args().collect::<Vec<_>>()[..] else { return None };
    (flag == FLAG).then(|| answer(name, &std::fs::read_to_string(file)?).map(|answer| println!("{answer}")))
}

fn answer(name: &str, text: &str) -> Result<String> {
    let board = || Walled::new(text.lines().filter(|line| !line.contains(' ')));
    let number = |number: Option<u32>| number.map_or("infinite".to_owned(), |number| number.to_string());
    Ok(match name {
        "farthest-start" => farthest_start(&board()),
        "largest-island" => largest_island(board()).to_string(),
        "routes-modulo" => rook_steps(&board()).to_string(),
        "queen-routes" => queen_moves(&board()).to_string(),
        "moving-hazard" => number(moving_hazard(&board())),
        "fuel" => number(fuel(&board())),
        "all-keys" => number(all_keys(&board())),
        "recolour" => recolour(board()),
        "count-chain" => {
            let (rows, cols) = text.trim().split_once(' ').ok_or("no size")?;
            independent_sets(rows.parse()?, cols.parse()?).to_string()
        }
        _ => return Err(format!("there is no program for {name}").into()),
    })
}

impl Walled {
    fn new<'a>(rows: impl Iterator<Item = &'a str> + Clone) -> Self {
        let stride = rows.clone().next().map_or(0, str::len) + 2;
        let mut cells = vec![b'#'; stride + 1];
        rows.for_each(|row| cells.extend([row.as_bytes(), b"##"].concat()));
        cells.resize(cells.len() + stride - 1, b'#');
        Self { cells, stride }
    }

    fn find(&self, symbol: u8) -> usize {
        self.cells.iter().position(|&cell| cell == symbol).expect("the board has both ends")
    }

    fn around(&self, cell: usize) -> [usize; 4] {
        [cell - self.stride, cell - 1, cell + 1, cell + self.stride]
    }

    /// The steps from a cell to each, going on only from those that pass a test.
    fn steps_from(&self, start: usize, goes_on: impl Fn(u8) -> bool) -> Vec<u32> {
        let (mut steps, mut queue) = (vec![u32::MAX; self.cells.len()], VecDeque::from([start]));
        steps[start] = 0;
        while let Some(cell) = queue.pop_front() {
            for next in self.around(cell) {
                if self.cells[next] != b'#' && steps[next] == u32::MAX {
                    steps[next] = steps[cell] + 1;
                    queue.extend(goes_on(self.cells[next]).then_some(next));
                }
            }
        }
        steps
    }
}

fn farthest_start(board: &Walled) -> String {
    let steps = board.steps_from(board.find(b'E'), |_| true);
    let floor = (0..steps.len()).filter(|&cell| board.cells[cell] == b'.' && steps[cell] != u32::MAX);
    let cell = floor.min_by_key(|&cell| Reverse(steps[cell])).unwrap_or(0);
    format!("{} {} {}", steps[cell], cell / board.stride, cell % board.stride)
}

fn largest_island(mut board: Walled) -> usize {
    let (mut largest, mut pending) = (0, Vec::new());
    for first in 0..board.cells.len() {
        if board.cells[first] != b'.' {
            continue;
        }
        let mut size = 0;
        board.cells[first] = b'#';
        pending.push(first);
        while let Some(cell) = pending.pop() {
            size += 1;
            for next in board.around(cell) {
                pending.extend((std::mem::replace(&mut board.cells[next], b'#') != b'#').then_some(next));
            }
        }
        largest = largest.max(size);
    }
    largest
}

fn rook_steps(board: &Walled) -> u64 {
    let mut ways = vec![0; board.stride];
    ways[1] = 1;
    for row in board.cells[board.stride..board.cells.len() - board.stride].chunks(board.stride) {
        for col in 1..board.stride - 1 {
            ways[col] = if row[col] == b'#' { 0 } else { (ways[col] + ways[col - 1]) % MODULUS };
        }
    }
    ways[board.stride - 2]
}

fn queen_moves(board: &Walled) -> u64 {
    // By column, the ways that are moving down, and down to the right, through the row above.
    let (mut down, mut slanting, mut ways) = (vec![0; board.stride], vec![0; board.stride], 0);
    for (index, row) in board.cells[board.stride..board.cells.len() - board.stride].chunks(board.stride).enumerate() {
        let (mut across, mut corner) = (0, 0);
        for col in 1..board.stride - 1 {
            let arriving = if row[col] == b'#' { [0; 3] } else { [across, down[col], corner] };
            ways = (arriving.iter().sum::<u64>() + u64::from((index, col) == (0, 1))) % MODULUS;
            corner = slanting[col];
            [across, down[col], slanting[col]] = arriving.map(|own| (own + ways) % MODULUS);
        }
    }
    ways
}

fn moving_hazard(board: &Walled) -> Option<u32> {
    let (mut seen, mut front, end) = (vec![0_u8; board.cells.len()], vec![board.find(b'S')], board.find(b'E'));
    for steps in 1.. {
        let (tick, mut next) = (steps as usize % 7, Vec::new());
        for cell in front.iter().flat_map(|&cell| board.around(cell)) {
            if board.cells[cell] != b'#' && seen[cell] >> tick & 1 == 0 {
                let (row, col) = (cell / board.stride, cell % board.stride);
                seen[cell] |= 1 << tick;
                next.extend((board.cells[cell] != b'.' || (row + col + tick) % 7 != 0 || row % 2 == 0).then_some(cell));
            }
        }
        if seen[end] != 0 || next.is_empty() {
            return (seen[end] != 0).then_some(steps);
        }
        front = next;
    }
    None
}

/// Keeps the least that has been used on each cell.
fn fuel(board: &Walled) -> Option<u32> {
    let (mut least, mut queue) = (vec![3001; board.cells.len()], VecDeque::from([(board.find(b'S'), 0, 0)]));
    while let Some((cell, used, steps)) = queue.pop_front() {
        for next in board.around(cell) {
            let used = match board.cells[next] {
                b'E' => return Some(steps + 1),
                b'.' => used + 1,
                b'S' => 0,
                _ => continue,
            };
            if used < least[next] {
                least[next] = used;
                queue.push_back((next, used, steps + 1));
            }
        }
    }
    None
}

/// Dijkstra's algorithm over the keys and doors, with the corridors between them measured once.
fn all_keys(board: &Walled) -> Option<u32> {
    let stations: Vec<usize> = (0..board.cells.len()).filter(|&cell| !b".#".contains(&board.cells[cell])).collect();
    let corridors = |&from: &usize| -> Vec<(usize, u32)> {
        let steps = board.steps_from(from, |symbol| symbol == b'.');
        stations.iter().map(|&to| steps[to]).enumerate().filter(|(_, steps)| (1..u32::MAX).contains(steps)).collect()
    };
    let corridors: Vec<_> = stations.iter().map(corridors).collect();
    let key = |symbol: u8| u32::from(symbol.is_ascii_lowercase()) << (symbol & 31);
    let all = board.cells.iter().fold(0, |all, &symbol| all | key(symbol));
    let start = stations.binary_search(&board.find(b'@')).ok()?;
    let (mut queue, mut settled) = (BinaryHeap::from([Reverse((0, start, 0))]), FxHashSet::default());
    while let Some(Reverse((steps, station, keys))) = queue.pop() {
        if keys == all {
            return Some(steps);
        } else if !settled.insert((station, keys)) {
            continue;
        }
        for &(next, more) in &corridors[station] {
            let symbol = board.cells[stations[next]];
            let is_open = !symbol.is_ascii_uppercase() || keys & key(symbol.to_ascii_lowercase()) != 0;
            if is_open && !settled.contains(&(next, keys | key(symbol))) {
                queue.push(Reverse((steps + more, next, keys | key(symbol))));
            }
        }
    }
    None
}

fn recolour(Walled { mut cells, stride }: Walled) -> String {
    for cell in 0..cells.len() {
        if cells[cell] != b'#' {
            let taken = [cells[cell], cells[cell - 1], cells[cell - stride]];
            cells[cell] = (b'A'..=b'D').find(|colour| !taken.contains(colour)).unwrap_or(b'?');
        }
    }
    let rows = cells[stride..cells.len() - stride].chunks(stride);
    rows.map(|row| String::from_utf8_lossy(&row[1..stride - 1])).collect::<Vec<_>>().join("\n")
}

/// A transfer matrix over the rows that have no two pieces side by side.
fn independent_sets(rows: usize, cols: u32) -> u128 {
    let lines: Vec<u32> = (0..1 << cols).filter(|line| line & line >> 1 == 0).collect();
    let mut ways = vec![1; lines.len()];
    for _ in 1..rows {
        let after =
            |line: &u32| lines.iter().zip(&ways).filter(|(above, _)| *above & line == 0).map(|(_, ways)| ways).sum();
        ways = lines.iter().map(after).collect();
    }
    ways.iter().sum()
}
