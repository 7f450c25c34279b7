//! Random specs whose things have one course: rules under `every` and `repeat`, with marks, values and registers.

use fastrand::Rng;

/// A spec and a board of a few cells, or of up to 12 by 12.
pub fn case(seed: u64) -> (String, String) {
    let mut rng = Rng::with_seed(seed);
    let is_tiny = rng.u8(..3) == 0;
    let sides = if is_tiny { 1..=3 } else { 4..=12 };
    let (rows, cols) = (rng.usize(sides.clone()), rng.usize(sides));
    Writer::new(rng, is_tiny).case(rows, cols)
}

/// A board that is larger than a tile each way, with a course that is short.
pub fn large_case(seed: u64) -> (String, String) {
    let mut rng = Rng::with_seed(seed);
    let (rows, cols) = (rng.usize(55..=70), rng.usize(55..=70));
    Writer::new(rng, false).case(rows, cols)
}

struct Writer {
    rng: Rng,
    /// Whether the board has so few states that any course soon comes round.
    is_tiny: bool,
    has_diagonals: bool,
    wraps: bool,
    /// The names that the rule being written has bound.
    bound: Vec<&'static str>,
}

impl Writer {
    fn new(mut rng: Rng, is_tiny: bool) -> Self {
        Self { has_diagonals: rng.bool(), wraps: rng.u8(..5) == 0, rng, is_tiny, bound: Vec::new() }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    fn case(mut self, rows: usize, cols: usize) -> (String, String) {
        let rim = if self.wraps { "rim: wrap" } else { self.pick(&["", "", "rim: absorb"]) };
        let compass = if self.has_diagonals { "headings 8" } else { "" };
        let steps: Vec<String> = (0..self.rng.usize(1..=2)).map(|_| self.step()).collect();
        let (heading, course) = self.course();
        let spec = format!(
            "input {{ grid of chars }}
{compass}
thing a, b
mark m, n
register r: 0..{} = 3
cells {{
  '.' floor: pass; '_' seat: pass; '#' wall: block; 'O' pit: absorb; 'a' seat: holds a; 'A' floor: holds a, m
  '0'..'3' floor: holds b[value]; 'm' floor: holds m; 'n' seat: holds n[2]
  {rim}
}}
solid = a or b
action{heading} {{
  {}
}}
{course}
code = (if a then 1 + 10 * a.value else 0) + (if b then 2 + 10 * b.value else 0) + (if m then 1000 else 0) + (if n then 2000 + 10000 * n.value else 0)
goal g: find prints \"{{finishes}} {{distance}} {{length}} {{loops}} {{routes}} {{finally(r)}} {{finally(count(solid: m))}}\\n{{board: finally(code)}}\"
goal h: find prints \"{{if loops then 0 else states}}\\n{{board}}\"
",
            self.pick(&[5, 60_000]),
            steps.join("\n  ")
        );
        let symbols =
            self.pick(&["....__aaA0123mn#O", "...aa#", "..__aAm", "......................a1", "..0123n", "a_a_.."]);
        let symbols: Vec<char> = symbols.chars().collect();
        let grid = (0..rows).map(|_| (0..cols).map(|_| self.pick(&symbols)).collect::<String>() + "\n").collect();
        (spec, grid)
    }

    fn heading(&mut self) -> &'static str {
        let count = if self.has_diagonals { 8 } else { 4 };
        self.pick(&["up", "right", "down", "left", "upright", "downright", "downleft", "upleft"][..count])
    }

    /// The action's heading, and the statements that say how long it goes on.
    fn course(&mut self) -> (String, String) {
        let follows = self.one_in(3);
        let (heading, follow) = match follows {
            true => (String::new(), format!("follow {}, {}, {}\n", self.heading(), self.heading(), self.heading())),
            false if self.one_in(8) => (String::new(), String::new()),
            false => (format!(" heading {}", self.heading()), String::new()),
        };
        // With a choice of headings, the reference has to list every state.
        let is_endless = self.is_tiny && (follows || !heading.is_empty());
        let finish = match self.rng.u8(..if is_endless { 6 } else { 2 }) {
            _ if heading.is_empty() && !follows => "finish after 1".to_owned(),
            0 | 1 => format!("finish after {}{}", self.rng.u8(..7), self.pick(&["", "", "", " if any(a)"])),
            2 => "finish after 1000000007".to_owned(),
            3 | 4 if !follows => String::new(),
            _ => format!("finish if {}", self.pick(&["no(a)", "count(b) > 3", "any(a: row == 1)", "r > 4"])),
        };
        (heading, follow + &finish)
    }

    fn step(&mut self) -> String {
        match self.rng.u8(..16) {
            0 if !self.wraps => {
                let slide = self.pick(&[
                    "a empty -> empty a",
                    "empty a -> a empty",
                    "solid empty -> empty solid",
                    "a _ -> _ a",
                ]);
                format!("repeat every {slide}")
            }
            1 => format!("repeat {} {}", if self.is_tiny { self.pick(&[2, 1003]) } else { 2 }, self.every()),
            2 if self.is_tiny => format!("repeat {}", self.every()),
            3 => format!("{}; if {}", self.every(), self.pick(&["any(a)", "count(m) < 4", "r < 5"])),
            4 if self.is_tiny => self.rule(),
            _ => self.every(),
        }
    }

    fn every(&mut self) -> String {
        let rules: Vec<String> = (0..self.rng.usize(1..=3)).map(|_| self.rule()).collect();
        format!("every {}", rules.join(" | "))
    }

    fn rule(&mut self) -> String {
        self.bound.clear();
        let (rows, cols) = self.pick(&[(1, 1), (1, 1), (1, 2), (1, 2), (1, 2), (1, 3), (1, 5), (2, 1), (2, 2)]);
        let mut taken = Vec::new();
        let mut left: Vec<String> = (0..rows * cols).map(|_| self.term(&mut taken)).collect();
        let mut right = vec!["_".to_owned(); left.len()];
        taken.retain(|_| self.rng.u8(..6) > 0);
        taken.extend((self.one_in(3) || taken.is_empty()).then(|| self.pick(&["a", "b", "m", "n"])));
        for name in taken {
            let has_value = ["b", "n"].contains(&name) && self.one_in(2) || name == "a" && self.one_in(8);
            let term = if has_value { format!("{name}[{}]", self.held()) } else { name.to_owned() };
            right[self.rng.usize(..left.len())] = term;
        }
        if rows == 1 && self.one_in(12) {
            let run = self.pick(&["empty*", "empty+", "(solid)*"]);
            left.insert(self.rng.usize(1..=cols), run.to_owned());
            right.insert(self.rng.usize(..=cols), run.to_owned());
        }
        let side = |terms: &[String]| {
            terms.chunks(terms.len() / rows).map(|row| row.join(" ")).collect::<Vec<_>>().join(" / ")
        };
        let mut rule = format!("{} -> {}", side(&left), side(&right));
        if self.one_in(4) {
            rule += &format!(" heading {}, {}", self.heading(), self.pick(&["left", "down", "up"]));
        }
        if self.one_in(2) {
            rule += &format!(" if {}", self.condition(2));
        }
        if self.one_in(8) {
            rule += &format!(" cost abs({})", self.number(1));
        }
        if self.one_in(if self.is_tiny { 40 } else { 8 }) {
            rule += self.pick(&[" then r += 1", " then r -= 1", " then r = 2", " then r += count(adjacent: a)"]);
        }
        rule
    }

    fn term(&mut self, taken: &mut Vec<&'static str>) -> String {
        if self.one_in(2) && !taken.is_empty() || self.one_in(5) {
            return match self.rng.u8(..8) {
                0 => format!("({})", self.condition(1)),
                other => ["", "_", "_", "seat", "(rim)", "empty", "empty", "empty"][usize::from(other)].to_owned(),
            };
        }
        let name = self.pick(&["a", "a", "a", "b", "b", "solid", "m", "n"]);
        taken.push(name);
        match self.rng.u8(..4) {
            0 | 1 if name != "a" && name != "m" && self.bound.len() < 2 => {
                self.bound.push(["x", "y"][self.bound.len()]);
                format!("{name}[{}]", self.bound[self.bound.len() - 1])
            }
            2 if name == "b" => format!("b[{}]", self.rng.u8(..3)),
            _ => name.to_owned(),
        }
    }

    /// A value that keeps the states few.
    fn held(&mut self) -> String {
        let number = self.number(2);
        if self.is_tiny || self.one_in(3) { format!("({number}) % 3") } else { format!("max(-40, min({number}, 90))") }
    }

    fn condition(&mut self, depth: u8) -> String {
        let Some(less) = depth.checked_sub(1) else {
            let plain =
                ["a", "a", "b", "solid", "m", "n", "empty", "empty", "seat", "block", "rim", "b[1]", "n[2]", "row < 3"];
            return self.pick(&plain).to_owned();
        };
        match self.rng.u8(..14) {
            0 => format!("not ({})", self.condition(less)),
            1 | 2 => format!("({}) {} ({})", self.condition(less), self.pick(&["and", "or"]), self.condition(less)),
            3 | 4 => format!("{}.({})", if self.one_in(4) { "straight" } else { self.heading() }, self.condition(less)),
            5 => format!("{}(adjacent: {})", self.pick(&["any", "all", "no"]), self.condition(less)),
            6 => format!("{}(along {}: {})", self.pick(&["any", "all", "no"]), self.heading(), self.condition(0)),
            7 if self.one_in(2) => {
                self.pick(&["count(same row: a) > 1", "steps(b) < 3", "has b.value", "heading == up"]).to_owned()
            }
            _ => format!("{} {} {}", self.number(less), self.pick(&["==", "!=", "<", "<=", ">", ">="]), self.number(0)),
        }
    }

    fn number(&mut self, depth: u8) -> String {
        let Some(less) = depth.checked_sub(1) else {
            return match self.rng.u8(..10) {
                0..3 if !self.bound.is_empty() => self.pick(&self.bound.clone()).to_owned(),
                3 | 4 => format!("count(adjacent: {})", self.condition(0)),
                5 => self.pick(&["b.value", "n.value", "col", "r", "up.b.value", "count(m)"]).to_owned(),
                _ => self.rng.u8(..4).to_string(),
            };
        };
        match self.rng.u8(..12) {
            0..4 => format!("({} {} {})", self.number(less), self.pick(&["+", "+", "-", "*"]), self.number(less)),
            4 => format!("({} {} 3)", self.number(less), self.pick(&["/", "%"])),
            5 => format!("(if {} then {} else {})", self.condition(less), self.number(less), self.number(less)),
            6 => {
                format!("{}(adjacent and {}: {})", self.pick(&["sum", "sum", "max"]), self.condition(0), self.number(0))
            }
            7 => format!("count(along all until {}: a)", self.pick(&["a", "seat", "solid"])),
            8 => "count(adjacent: b.value > outer.(b.value))".to_owned(),
            _ => self.number(0),
        }
    }
}
