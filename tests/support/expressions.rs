//! Random goals with no choices, from the whole language of expressions.

use fastrand::Rng;

/// A spec and a grid for it. Some of the goals meet an error, such as a division by zero.
pub fn case(seed: u64) -> (String, String) {
    let mut writer = Writer { rng: Rng::with_seed(seed), is_eight: false, has_rim: true, fuel: 0 };
    let (is_eight, is_wide, has_mirrors) = (writer.chance(0.25), writer.chance(0.25), writer.chance(0.15));
    let rim = writer.pick(&["absorb", "absorb", "block", "wrap"]);
    (writer.is_eight, writer.has_rim) = (is_eight, rim != "wrap");
    let (sides, clue) = if writer.has_rim { ("read clue at top, left; ", "") } else { ("", "clue = up.room") };
    let mut spec = format!(
        "input {{ read rows, cols; {sides}grid rows by cols of words; layer room of words }}
{clue}
headings {}
cells {{ '0'..'{}' floor: pass; '#' wall: block; 'o' pit: absorb; '/' mirror: {}; '*' lamp: emit right, down; rim: {rim} }}
start at first not wall heading right; moves {{ right, down }}; finish at (rows, cols)
",
        if is_eight { 8 } else { 4 },
        if is_wide { 999 } else { 3 },
        if has_mirrors { writer.pick(&["slash", "{ straight else pivot left }"]) } else { "pass" },
    );
    for goal in 0..3 {
        writer.fuel = 14;
        let holes = match writer.rng.u8(..8) {
            0 => format!("{{board: {}}}", writer.number(&[false])),
            1 => format!("{{board: if {} then symbol else {}}}", writer.condition(&[false]), writer.number(&[false])),
            2 => format!("{{{}}}", writer.list(&[])),
            3 => format!("{{{}}}", writer.function(&[], false)),
            // Which cheapest route is taken is left open, so only its length is compared.
            4 if writer.chance(0.2) => "{count(along route)} {size(route)}".to_owned(),
            _ => format!("{{{}}}", writer.function(&[], true)),
        };
        spec += &format!("goal g{goal}: find prints \"{holes}\"\n");
    }
    (spec, writer.grid())
}

struct Writer {
    rng: Rng,
    is_eight: bool,
    has_rim: bool,
    /// How many more parts the expression may have.
    fuel: i32,
}

/// Whether each cell in scope has a heading, with the innermost last.
type Cells<'a> = &'a [bool];

fn inside(cells: Cells, has_heading: bool) -> Vec<bool> {
    [cells, &[has_heading]].concat()
}

impl Writer {
    fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.rng.usize(..items.len())]
    }

    /// A number below `simple` once the fuel has run out, and otherwise below `all`.
    fn form(&mut self, simple: u8, all: u8) -> u8 {
        self.fuel -= 1;
        self.rng.u8(..if self.fuel > 0 { all } else { simple })
    }

    fn grid(&mut self) -> String {
        // Wide rows are read by stretches, and narrow ones by lists of places.
        let (rows, cols) = if self.chance(0.4) {
            {
                let rows = self.rng.usize(1..=6);
                (rows, self.rng.usize(12..=12 + 48 / rows))
            }
        } else {
            (self.rng.usize(1..=6), self.rng.usize(1..=6))
        };
        let has_rim = self.has_rim;
        let mut line =
            |length, words: &[&str]| (0..length).map(|_| self.pick(words)).collect::<Vec<_>>().join(" ") + "\n";
        let sides = line(cols, &["-", "1", "2"]) + &line(rows, &["-", "0", "3"]);
        let mut grid = format!("{rows} {cols}\n{}", if has_rim { &sides } else { "" });
        let words = ["0", "0", "1", "1", "1", "2", "3", "#", "#", "o", "/", "*"];
        grid += &line(cols, &words[..7]);
        grid.extend((1..rows).map(|_| line(cols, &words)));
        grid.extend((0..rows).map(|_| line(cols, &["-", "1", "1", "2", "7"])));
        grid
    }

    fn heading(&mut self, cells: Cells) -> String {
        let all = ["up", "right", "down", "left", "upright", "downleft"];
        match cells.last() {
            Some(true) if self.chance(0.4) => self.pick(&["straight", "back"]).into(),
            _ => self.pick(&all[..if self.is_eight { 6 } else { 4 }]).into(),
        }
    }

    /// `P.(X)`, with X written for the place that P leads to.
    fn elsewhere(&mut self, cells: Cells, write: fn(&mut Self, Cells) -> String) -> String {
        let (place, there) = match self.rng.u8(..8) {
            0..=2 if cells.len() > 1 => ("outer".to_owned(), cells[..cells.len() - 1].to_vec()),
            3 => (format!("({}, {})", self.number(cells), self.number(cells)), inside(cells, cells[cells.len() - 1])),
            4 => (format!("(if {} then up else left)", self.condition(cells)), inside(cells, true)),
            5 if self.chance(0.3) => ("start".to_owned(), vec![true]),
            _ => (self.heading(cells), inside(cells, true)),
        };
        format!("{place}.({})", write(self, &there))
    }

    fn step(&mut self) -> String {
        if self.chance(0.5) { String::new() } else { format!(": {}", self.condition(&[false, true])) }
    }

    /// Something to group by.
    fn key(&mut self) -> String {
        match self.form(6, 9) {
            0..=5 => self.pick(&["row", "col", "value", "symbol", "room", "region(floor)"]).into(),
            6 => self.region(),
            _ => format!("({})", self.number(&[false])),
        }
    }

    fn region(&mut self) -> String {
        format!("region({}{})", self.condition(&[false]), self.step())
    }

    fn number(&mut self, cells: Cells) -> String {
        match self.form(4, 17) {
            0 => self.pick(&["0", "1", "2", "-1", "5", "rows", "3000000000", "infinite"]).into(),
            1..=3 => self.pick(&["value", "value", "row", "col", "room", "clue", "arrival"]).into(),
            4..=6 => {
                format!("({} {} {})", self.number(cells), self.pick(&["+", "+", "-", "-", "*"]), self.number(cells))
            }
            7 => format!(
                "({} {} {})",
                self.number(cells),
                self.pick(&["/", "%"]),
                self.pick(&["2", "3", "-2", "(col + 1)", "(row - 9)"])
            ),
            8 => format!("{}({}, {})", self.pick(&["min", "max"]), self.number(cells), self.number(cells)),
            9 => format!("abs({})", self.number(cells)),
            10 => format!("(if {} then {} else {})", self.condition(cells), self.number(cells), self.number(cells)),
            11 | 12 => self.elsewhere(cells, Self::number),
            13 if self.chance(0.5) => self.region(),
            13 => format!("steps({}{})", self.condition(&[false]), self.step()),
            14 if self.chance(0.3) => format!("size({})", self.list(cells)),
            14 if self.chance(0.1) => "highest(row + value)".into(),
            _ => self.function(cells, true),
        }
    }

    fn condition(&mut self, cells: Cells) -> String {
        let is_enclosed = cells.len() > 1;
        match self.form(5, 17) {
            0 | 1 => self
                .pick(&["floor", "floor", "not wall", "wall", "pit", "block", "value > 0", "lit", "visited", "true"])
                .into(),
            2 => self
                .pick(&["rim", "not rim", "has room", "has clue", "symbol == '1'", "symbol != 'z'", "symbol < '2'"])
                .into(),
            3 if is_enclosed => format!("same {}", self.key()),
            4 if is_enclosed => {
                self.pick(&["value >= outer.value", "col > outer.col", "adjacent", "room != outer.room"]).into()
            }
            4 if cells[0] => "heading == up".into(),
            3 | 4 => "value % 2 == 1".into(),
            5..=7 => format!(
                "{} {} {}",
                self.number(cells),
                self.pick(&["==", "!=", "<", "<=", ">", ">="]),
                self.number(cells)
            ),
            8..=10 => format!("({} {} {})", self.condition(cells), self.pick(&["and", "or"]), self.condition(cells)),
            11 => format!("not ({})", self.condition(cells)),
            12 | 13 => self.elsewhere(cells, Self::condition),
            14 if self.chance(0.5) => format!("connected({}{})", self.condition(&[false]), self.step()),
            14 => format!("has {}", self.region()),
            _ => self.function(cells, false),
        }
    }

    /// A function's A, and the cells in scope within it.
    fn among(&mut self, cells: Cells) -> (String, Vec<bool>) {
        let form = if cells.is_empty() { 0 } else { self.rng.u8(..8) };
        let inner = inside(cells, matches!(form, 1..=4));
        let filter = if self.chance(0.4) { format!(" and ({})", self.condition(&inner)) } else { String::new() };
        let among = match form {
            0 => format!("({})", self.condition(&inner)),
            1 | 2 => format!("adjacent{filter}"),
            3 | 4 => {
                let headings = match self.rng.u8(..4) {
                    0 => "all".to_owned(),
                    1 if self.has_rim => "inward".to_owned(),
                    _ => (0..self.rng.u8(1..=2)).map(|_| self.heading(cells)).collect::<Vec<_>>().join(", "),
                };
                let stop = if self.chance(0.5) { format!(" until {}", self.condition(&inner)) } else { String::new() };
                format!("along {headings}{filter}{stop}")
            }
            5 | 6 => format!("same {} and same {}{filter}", self.key(), self.pick(&["(1)", "(1)", "wall", "row"])),
            _ => {
                let windows = [
                    "abs(row - outer.row) <= 1 and abs(outer.col - col) < 3",
                    "abs(row - outer.row) + abs(col - outer.col) <= outer.value",
                    "row in outer.row - 1..outer.row and col + 1 > outer.col",
                    "same row and col - outer.arrival >= outer.col - 2 and col <= outer.col",
                    "max(abs(row - outer.row), abs(col - outer.col)) == 1",
                    "row <= outer.row and outer.col - outer.value < col",
                    "max(abs(row - outer.row), abs(col - outer.col)) < outer.value + 2",
                ];
                format!("{}{filter}", self.pick(&windows))
            }
        };
        (if self.chance(0.2) { format!("each {} in {among}", self.key()) } else { among }, inner)
    }

    fn function(&mut self, cells: Cells, is_number: bool) -> String {
        // Each level multiplies the reference evaluator's work by the board's size.
        self.fuel -= 2 * cells.len() as i32;
        if cells.len() > 2 {
            return if is_number { "value" } else { "floor" }.into();
        }
        let name = self.pick(if is_number {
            &["count", "count", "sum", "sum", "min", "max", "product"]
        } else {
            &["all", "no", "any", "distinct"]
        });
        let (among, inner) = self.among(cells);
        match name {
            "count" | "no" | "any" if self.chance(0.4) => format!("{name}({among})"),
            "count" | "no" | "any" | "all" => format!("{name}({among}: {})", self.condition(&inner)),
            "product" => format!("product({among}: {} % 2 * 2 - 1)", self.number(&inner)),
            _ => format!("{name}({among}: {})", self.number(&inner)),
        }
    }

    fn list(&mut self, cells: Cells) -> String {
        self.fuel -= 4 * cells.len() as i32;
        let (among, inner) = self.among(cells);
        match self.rng.u8(..4) {
            0 => format!("runs({among}: {})", self.condition(&inner)),
            1 => format!("list({among}: symbol)"),
            2 => format!("sorted(list({among}: {}))", self.number(&inner)),
            _ => format!("list({among}: {})", self.number(&inner)),
        }
    }
}
