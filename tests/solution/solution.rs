//! Solutions to six puzzles, as a learner might write them, each with a switch for a common mistake.
//!
//! `solution PUZZLE [MISTAKE]` reads standard input. With no arguments it is the program of the
//! manual: `mirror-install forgets-heading`.

use std::collections::{HashSet, VecDeque};

/// A row and a column, or a step between two.
type Point = (i32, i32);
/// Clockwise from up.
const STEPS: [Point; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

struct Grid(Vec<Vec<u8>>);

impl Grid {
    fn get(&self, (row, col): Point) -> Option<u8> {
        self.0.get(usize::try_from(row).ok()?)?.get(usize::try_from(col).ok()?).copied()
    }

    fn find(&self, symbols: &[u8]) -> Vec<Point> {
        let cells = (0..).zip(&self.0).flat_map(|(row, line)| (0..).zip(line).map(move |(col, cell)| (row, col, cell)));
        cells.filter(|(_, _, cell)| symbols.contains(cell)).map(|(row, col, _)| (row, col)).collect()
    }
}

fn step((row, col): Point, heading: usize) -> Point {
    (row + STEPS[heading].0, col + STEPS[heading].1)
}

/// The fewest turns between two ends, with mirrors allowed on one symbol.
fn fewest_mirrors(grid: &Grid, end: u8, mount: u8, mistake: &str) -> i32 {
    let ends = grid.find(&[end]);
    let mut queue: VecDeque<_> = (0..4).map(|heading| (step(ends[0], heading), heading, 0)).collect();
    let mut seen = HashSet::new();
    while let Some((cell, heading, mirrors)) = queue.pop_front() {
        let mark = (cell, if mistake == "forgets-heading" { 0 } else { heading });
        if grid.get(cell).is_none_or(|symbol| symbol == b'*') || !seen.insert(mark) {
            continue;
        }
        if cell == ends[1] {
            return mirrors;
        }
        queue.push_front((step(cell, heading), heading, mirrors));
        if grid.get(cell) == Some(mount) {
            queue.extend(
                [1, 3].map(|turn| (heading + turn) % 4).map(|turned| (step(cell, turned), turned, mirrors + 1)),
            );
        }
    }
    -1
}

fn blind_spots(grid: &Grid, mistake: &str) -> usize {
    const LENSES: [&[usize]; 5] = [&[0], &[0, 2], &[0, 1], &[0, 1, 2], &[0, 1, 2, 3]];
    let floor = grid.find(b"0");
    let is_clear = |symbol| if mistake == "cameras-block" { symbol == b'0' } else { symbol != b'6' };
    let sight = |camera: Point, turn: usize| {
        let mut seen = 0u64;
        for lens in LENSES[usize::from(grid.get(camera).unwrap() - b'1')] {
            let mut cell = step(camera, (lens + turn) % 4);
            while grid.get(cell).is_some_and(is_clear) {
                seen |= floor.iter().position(|&other| other == cell).map_or(0, |bit| 1 << bit);
                cell = step(cell, (lens + turn) % 4);
            }
        }
        seen
    };
    let mut views = vec![0u64];
    for camera in grid.find(b"12345") {
        let turns = [0, 1, 2, 3].map(|turn| sight(camera, turn));
        views = views.iter().flat_map(|view| turns.map(|seen| view | seen)).collect();
        if mistake == "greedy" {
            views = views.into_iter().max_by_key(|view| view.count_ones()).into_iter().collect();
        }
    }
    floor.len() - views.iter().map(|view| view.count_ones()).max().unwrap() as usize
}

fn cooled_cells(grid: &Grid, mistake: &str) -> usize {
    let (mut cooled, mut seen) = (HashSet::new(), HashSet::new());
    for (mut cell, mut heading) in grid.find(b"9").into_iter().flat_map(|unit| [0, 1, 2, 3].map(|it| (unit, it))) {
        while let Some(symbol) = grid.get(cell).filter(|_| seen.insert((cell, heading)) || mistake == "loops") {
            cooled.insert(cell);
            heading = match symbol {
                b'1' => [0, 3, 2, 1][heading],
                b'2' => [2, 1, 0, 3][heading],
                b'3' => [1, 0, 3, 2][heading],
                b'4' if mistake == "wrong-slant" => [3, 2, 1, 2][heading],
                b'4' => [3, 2, 1, 0][heading],
                _ => heading,
            };
            cell = step(cell, heading);
        }
    }
    cooled.len()
}

/// The fewest cells from corner to corner, with at most this many walls broken.
fn fewest_cells(grid: &Grid, allowed: usize, mistake: &str) -> i32 {
    // As if the table of states had room for ten counts of broken walls, not eleven.
    let allowed = if mistake == "nine-walls" { allowed.min(9) } else { allowed };
    let corner = (grid.0.len() as i32 - 1, grid.0[0].len() as i32 - 1);
    let (mut queue, mut seen) = (VecDeque::from([((0, 0), 0, 1)]), HashSet::new());
    while let Some((cell, broken, length)) = queue.pop_front() {
        let Some(broken) = grid.get(cell).map(|symbol| broken + usize::from(symbol == b'1')) else { continue };
        if broken <= allowed && cell == corner {
            return length;
        } else if broken <= allowed && seen.insert((cell, broken)) {
            queue.extend((0..4).map(|heading| (step(cell, heading), broken, length + 1)));
        }
    }
    -1
}

/// The heading in which a signal lasts longest, and for how long.
fn longest_signal(grid: &Grid, probe: Point, mistake: &str) -> String {
    let most = grid.0.len() * grid.0[0].len() * if mistake == "gives-up-early" { 1 } else { 4 };
    let lasts = |mut heading: usize| {
        let mut cell = probe;
        (1..=most).find(|_| {
            cell = step(cell, heading);
            heading = match grid.get(cell) {
                Some(b'/') => [1, 0, 3, 2][heading],
                Some(b'\\') => [3, 2, 1, 0][heading],
                _ => heading,
            };
            grid.get(cell).is_none_or(|symbol| symbol == b'C')
        })
    };
    let best = (0..4).rev().max_by_key(|&heading| lasts(heading).unwrap_or(usize::MAX)).unwrap();
    format!("{}\n{}", ["U", "R", "D", "L"][best], lasts(best).map_or("Voyager".to_owned(), |time| time.to_string()))
}

fn main() {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.is_empty() {
        arguments = vec!["mirror-install".into(), "forgets-heading".into()];
    }
    let (puzzle, mistake) = (arguments[0].as_str(), arguments.get(1).map_or("", String::as_str));
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (header, body) = input.split_once('\n').unwrap();
    let sizes: Vec<usize> = header.split(' ').map(|size| size.parse().unwrap()).collect();
    let is_width_first = puzzle == "laser-phones" && mistake != "swaps-sizes";
    let cols = if is_width_first { sizes[0] } else { sizes[1.min(sizes.len() - 1)] };
    let (body, point) = if puzzle == "voyager" { body.trim_end().rsplit_once('\n').unwrap() } else { (body, "") };
    let point: Vec<i32> = point.split_whitespace().map(|number| number.parse::<i32>().unwrap() - 1).collect();
    let symbols: Vec<u8> = body.bytes().filter(u8::is_ascii_graphic).collect();
    let grid = Grid(symbols.chunks(cols).map(<[u8]>::to_vec).collect());
    match puzzle {
        "mirror-install" => println!("{}", fewest_mirrors(&grid, b'#', b'!', mistake)),
        "laser-phones" => println!("{}", fewest_mirrors(&grid, b'C', b'.', mistake)),
        "surveillance" => println!("{}", blind_spots(&grid, mistake)),
        "air-conditioner" => println!("{}", cooled_cells(&grid, mistake)),
        "wall-breaker" => println!("{}", fewest_cells(&grid, sizes[2], mistake)),
        "voyager" => println!("{}", longest_signal(&grid, (point[0], point[1]), mistake)),
        _ => panic!("there is no solution to {puzzle} here"),
    }
}
