//! Random inputs of any shape for the bundled specs.

use fastrand::Rng;

/// A board's rows, each of one byte per cell.
type Cells = Vec<Vec<u8>>;

/// The side of the square that is kept open round the first and the last cell, so that a route
/// between them is not shut in from the outset.
const CLEARING: usize = 4;

/// The specs whose cells are words.
const SPACED: [&str; 7] =
    ["air-conditioner", "bigger-shape", "distance-map", "hide-from-teachers", "paintings", "surveillance", "tomatoes"];

/// An input for `spec` that holds `cases` boards of `rows` by `cols` cells.
pub fn input(spec: &str, cases: usize, rows: usize, cols: usize, rng: &mut Rng) -> Vec<u8> {
    let (opening, closing) = match spec {
        "reflection-on-grid" | "beaming-with-joy" => (format!("{cases}\n"), String::new()),
        "fire-net" => (String::new(), "0\n".into()),
        "voyager" => (String::new(), format!("{} {}\n", rows / 2 + 1, cols / 2 + 1)),
        _ => Default::default(),
    };
    let spaced = SPACED.contains(&spec);
    let mut text = opening.into_bytes();
    for _ in 0..cases {
        text.extend(header(spec, rows, cols).bytes());
        for row in cells(spec, rows, cols, rng) {
            if spaced {
                text.extend(row.iter().flat_map(|&cell| [cell, b' ']));
                text.pop();
            } else {
                text.extend(row);
            }
            text.push(b'\n');
        }
    }
    text.extend(closing.bytes());
    // A cell is one byte until here.
    if spec == "tomatoes" { String::from_utf8_lossy(&text).replace('-', "-1").into_bytes() } else { text }
}

fn header(spec: &str, rows: usize, cols: usize) -> String {
    match spec {
        "mirror-install" | "fire-net" | "hide-from-teachers" | "queens" | "grid-paths" | "knight-distances" => {
            format!("{rows}\n")
        }
        "laser-phones" | "tomatoes" => format!("{cols} {rows}\n"),
        "wall-breaker" => format!("{rows} {cols} 10\n"),
        "lava-floor" | "crucible" | "guard-patrol" | "reindeer-maze" | "beam-splitters" | "light-up" => String::new(),
        "blizzards" | "garden-fences" | "treetops" => String::new(),
        _ => format!("{rows} {cols}\n"),
    }
}

fn cells(spec: &str, rows: usize, cols: usize, rng: &mut Rng) -> Cells {
    // On a thin board the first wall would end every route, and nothing would be measured.
    let walls = |share: f64| if rows.min(cols) < CLEARING { 0.0 } else { share };
    let mut field = |floor: u8, items: &[(&str, f64)]| field(rows, cols, floor, items, rng);
    let middle = (rows / 2, cols / 2);
    match spec {
        "air-conditioner" => field(b'0', &[("34", walls(0.05)), ("9", 50.0 / (rows * cols).max(500) as f64)]),
        "beam-splitters" => splitters(field(b'.', &[("^", 0.7)])),
        "beaming-with-joy" => with_shooters(field(b'.', &[("#", 0.02)]), rng),
        "bigger-shape" | "paintings" => field(b'0', &[("1", 0.55)]),
        "blizzards" => valley(field(b'.', &[("^>v<", 0.75)])),
        "chamber-of-secrets" => field(b'.', &[("#", 3.0 / rows.min(cols).max(6) as f64)]),
        "crucible" => field(b'1', &[("123456789", 1.0)]),
        "distance-map" => with_ends(field(b'1', &[("0", walls(0.25))]), *b"211"),
        "fire-escape" => burning(with(field(b'.', &[("#", walls(0.2))]), middle, b'J')),
        "fire-net" => field(b'.', &[("X", 0.2)]),
        "garden-fences" => field(b'A', &[("BC", 0.67)]),
        "grid-paths" => with_ends(field(b'.', &[("*", 0.1)]), *b"..."),
        "guard-patrol" => with(field(b'.', &[("#", walls(0.01))]), middle, b'^'),
        "hide-from-teachers" => field(b'X', &[("ST", 0.3 / rows as f64 + 1.0 / (rows * cols) as f64)]),
        "key-maze" => {
            with_ends(field(b'.', &[("#", walls(0.15)), ("ABCDEF", walls(0.05)), ("abcdef", 0.005)]), *b"0.1")
        }
        "lamp" => with(field(b'.', &[("#", 0.01)]), middle, b'.'),
        "laser-phones" => with_ends(field(b'.', &[("*", walls(0.2))]), *b"C.C"),
        "lava-floor" => field(b'.', &[("/\\|-", walls(0.1))]),
        "light-up" => with_clues(field(b'.', &[("#", 0.2)]), rng),
        "mirror-field" => field(b'/', &[("\\", 0.5)]),
        "mirror-install" => with_ends(field(b'.', &[("*", walls(0.1)), ("!", 0.4)]), *b"#!#"),
        "queens" | "knight-distances" => Cells::new(),
        "reflection-on-grid" => field(b'A', &[("BC", 0.67)]),
        "reindeer-maze" => with_ends(field(b'.', &[("#", walls(0.2))]), *b"S.E"),
        "surveillance" => field(b'0', &[("6", 0.2), ("12345", 0.1)]),
        "teleporters" => {
            with_ends(field(b'.', &[("#", walls(0.2)), ("abcdefgh", 8.0 / (rows * cols) as f64)]), *b"S.G")
        }
        "tomatoes" => with_ends(field(b'0', &[("-", walls(0.02))]), *b"100"),
        "treetops" => field(b'0', &[("0123456789", 1.0)]),
        "voyager" => with(field(b'.', &[("/\\", walls(0.3))]), middle, b'.'),
        "wall-breaker" => with_ends(field(b'0', &[("1", walls(0.3))]), *b"000"),
        _ => panic!("no generator for {spec}"),
    }
}

/// Cells of `floor`, of which each item's share is one of that item's symbols instead.
fn field(rows: usize, cols: usize, floor: u8, items: &[(&str, f64)], rng: &mut Rng) -> Cells {
    let mut cell = || {
        let mut roll = rng.f64();
        let item = items.iter().find(|(_, share)| {
            roll -= share;
            roll < 0.0
        });
        item.and_then(|(symbols, _)| rng.choice(symbols.as_bytes()).copied()).unwrap_or(floor)
    };
    (0..rows).map(|_| (0..cols).map(|_| cell()).collect()).collect()
}

fn with(mut cells: Cells, (row, col): (usize, usize), symbol: u8) -> Cells {
    cells[row][col] = symbol;
    cells
}

/// Puts `first` and `last` in opposite corners, each in a clearing of `floor`.
fn with_ends(mut cells: Cells, [first, floor, last]: [u8; 3]) -> Cells {
    let (rows, cols) = (cells.len(), cells[0].len());
    for row in 0..rows.min(CLEARING) {
        cells[row][..cols.min(CLEARING)].fill(floor);
        cells[rows - 1 - row][cols.saturating_sub(CLEARING)..].fill(floor);
    }
    with(with(cells, (0, 0), first), (rows - 1, cols - 1), last)
}

/// Makes walls of the outermost cells, unless that leaves no inside, with a door at two corners.
fn with_doors(mut cells: Cells) -> Cells {
    let (rows, cols) = (cells.len(), cells[0].len());
    if rows.min(cols) < CLEARING {
        return cells;
    }
    for (row, line) in cells.iter_mut().enumerate() {
        if row == 0 || row == rows - 1 {
            line.fill(b'#');
        }
        (line[0], line[cols - 1]) = (b'#', b'#');
    }
    with(with(cells, (0, 1), b'.'), (rows - 1, cols - 2), b'.')
}

/// Lights a fire in the corner that has no door beside it.
fn burning(cells: Cells) -> Cells {
    let corner = ((cells.len() - 1).min(1), cells[0].len().saturating_sub(2));
    with(with_doors(cells), corner, b'F')
}

/// No blizzard may blow through a door.
fn valley(mut cells: Cells) -> Cells {
    for line in &mut cells {
        let last = line.len() - 2;
        (line[1], line[last]) = (b'.', b'.');
    }
    with_doors(cells)
}

/// Keeps the splitters that lie on the judge's lattice, and puts the source above them.
fn splitters(mut cells: Cells) -> Cells {
    let source = cells[0].len() / 2;
    for (row, line) in cells.iter_mut().enumerate() {
        let last = line.len() - 1;
        for (col, cell) in line.iter_mut().enumerate() {
            let on_lattice = row > 0 && row % 2 == 0 && (row / 2 + col + source) % 2 == 1;
            if !on_lattice || col == 0 || col == last {
                *cell = b'.';
            }
        }
    }
    with(cells, (0, source), b'S')
}

/// Puts one shooter in every stretch of a row, so that aiming them all sideways is a solution.
fn with_shooters(mut cells: Cells, rng: &mut Rng) -> Cells {
    for stretch in cells.iter_mut().flat_map(|line| line.split_mut(|&cell| cell == b'#')) {
        if !stretch.is_empty() {
            stretch[rng.usize(..stretch.len())] = b'|';
        }
    }
    cells
}

/// Lights the board greedily, then writes on half the walls how many bulbs they touch.
fn with_clues(mut cells: Cells, rng: &mut Rng) -> Cells {
    const STEPS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
    let (rows, cols) = (cells.len(), cells[0].len());
    let step = |(row, col): (usize, usize), (down, right)| {
        Some((row.checked_add_signed(down)?, col.checked_add_signed(right)?))
            .filter(|&(row, col)| row < rows && col < cols)
    };
    let mut places: Vec<_> = (0..rows * cols).map(|index| (index / cols, index % cols)).collect();
    rng.shuffle(&mut places);
    let mut bulbs = vec![vec![false; cols]; rows];
    for &place in &places {
        let sees_bulb = STEPS.iter().any(|&heading| {
            std::iter::successors(Some(place), |&place| step(place, heading))
                .take_while(|&(row, col)| cells[row][col] == b'.')
                .any(|(row, col)| bulbs[row][col])
        });
        bulbs[place.0][place.1] = cells[place.0][place.1] == b'.' && !sees_bulb;
    }
    for (row, col) in places {
        if cells[row][col] == b'#' && rng.bool() {
            let around = STEPS.iter().filter_map(|&heading| step((row, col), heading));
            cells[row][col] = b'0' + around.map(|(row, col)| u8::from(bulbs[row][col])).sum::<u8>();
        }
    }
    cells
}
