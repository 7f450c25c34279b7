//! Random specs from the whole grammar, with boards small enough to enumerate.

use fastrand::Rng;

/// About the most configurations that a generated case has.
const MOST_CONFIGURATIONS: f64 = 1500.0;

/// A spec and a grid for it.
pub fn case(seed: u64) -> (String, String) {
    let mut rng = Rng::with_seed(seed);
    let mut writer = Writer {
        is_plain: rng.f64() < 0.35,
        is_eight: rng.f64() < 0.15,
        has_light: rng.f64() < 0.45,
        has_traveller: false,
        has_terms: rng.f64() < 0.45,
        has_prices: false,
        counter: false,
        set: false,
        kinds: rng.usize(2..=5),
        shown: b'A',
        rng,
    };
    writer.has_traveller = !writer.has_light || writer.chance(0.25);
    writer.has_terms &= writer.has_traveller;
    writer.counter = writer.has_terms && writer.chance(0.5);
    writer.set = writer.has_terms && writer.chance(0.25);
    writer.case()
}

struct Writer {
    rng: Rng,
    /// Only simple pieces and moves, so that the methods with narrow facts meet every sort of end and goal.
    is_plain: bool,
    is_eight: bool,
    has_light: bool,
    has_traveller: bool,
    has_terms: bool,
    has_prices: bool,
    counter: bool,
    set: bool,
    kinds: usize,
    shown: u8,
}

impl Writer {
    fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.rng.usize(..items.len())]
    }

    fn maybe(&mut self, probability: f64, write: impl FnOnce(&mut Self) -> String) -> String {
        if self.chance(probability) { write(self) } else { String::new() }
    }

    fn list(&mut self, most: usize, separator: &str, mut write: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=most)).map(|_| write(self)).collect::<Vec<_>>().join(separator)
    }

    fn case(&mut self) -> (String, String) {
        let (chooses, places, chooses_start) =
            (self.chance(0.4), self.chance(0.25), self.has_traveller && self.chance(0.25));
        self.has_prices = (chooses || places) && self.chance(0.6);
        let mut spec = String::from("input { read k; grid of chars }\n");
        spec += if self.is_eight { "headings 8\n" } else { "" };
        let option_counts = self.legend(&mut spec, chooses);
        let is_sparse = self.chance(0.5);
        let side = if places { 4 } else { 6 };
        let (rows, cols) = (self.rng.usize(1..=side), self.rng.usize(1..=side));

        let mut configurations = if chooses_start { 8.0 } else { 1.0 };
        if places {
            configurations *= self.placements(&mut spec, rows * cols);
        }
        if self.has_traveller {
            self.traveller(&mut spec, chooses_start);
        }
        self.goal(&mut spec, option_counts.iter().any(|&count| count > 1) || places, chooses_start);

        let mut cells: Vec<usize> = (0..rows * cols)
            .map(|_| if is_sparse && self.chance(0.6) { 0 } else { self.rng.usize(..self.kinds) })
            .collect();
        for cell in &mut cells {
            configurations *= option_counts[*cell] as f64;
            if configurations > MOST_CONFIGURATIONS && option_counts[*cell] > 1 {
                configurations /= option_counts[*cell] as f64;
                *cell = 0;
            }
        }
        self.rng.shuffle(&mut cells);
        let lines = cells.chunks(cols).map(|row| row.iter().map(usize::to_string).collect::<String>() + "\n");
        (spec, format!("{}\n{}", self.rng.u8(0..4), lines.collect::<String>()))
    }

    /// Writes the legend, and gives the most options that each symbol has. The first has one.
    fn legend(&mut self, spec: &mut String, chooses: bool) -> Vec<usize> {
        *spec += &format!("piece special = {}\ncells {{\n", self.piece(self.has_light));
        let mut option_counts = Vec::new();
        for kind in 0..self.kinds {
            let (options, count) = match kind {
                0 if self.chance(0.8) => ("pass".to_owned(), 1),
                2.. if chooses && self.chance(0.7) => self.options(),
                1 if chooses && self.chance(0.5) => (format!("choose {} | special", self.piece(false)), 2),
                1 => ("special".to_owned(), 1),
                _ => (self.piece(false), 1),
            };
            *spec += &format!("  '{kind}' k{kind}: {options}\n");
            option_counts.push(count);
        }
        *spec += &self.maybe(0.3, |_| "  rim: block\n".into());
        *spec += "}\n";
        option_counts
    }

    fn options(&mut self) -> (String, usize) {
        match if self.is_plain { 0 } else { self.rng.u8(..5) } {
            0 if self.has_prices => ("choose pass | slash price 1 shown 's' | backslash price 1 shown 'b'".into(), 3),
            1 if self.has_light => {
                (format!("choose rotations of {} emit {}", self.pick(&["pass", "pass", "block"]), self.headings()), 4)
            }
            2 => (format!("choose rotations of {}", self.piece(false)), 4),
            3 => (format!("choose {} | {} | {}", self.piece(false), self.piece(false), self.piece(false)), 3),
            _ => (format!("choose pass | {}", self.piece(false)), 2),
        }
    }

    /// Writes `place` statements, and gives about how many ways they have.
    fn placements(&mut self, spec: &mut String, cells: usize) -> f64 {
        let mut ways = 1.0;
        for _ in 0..if self.chance(0.2) { 2 } else { 1 } {
            let count = self.pick(if cells <= 9 && ways == 1.0 {
                &["1", "2", "any", "any", "(k % 3)"]
            } else {
                &["1", "1", "1", "2", "0"]
            });
            ways *=
                if count == "any" { 2_f64.powi(cells as i32) } else { (cells as f64).powi(count.parse().unwrap_or(2)) };
            let piece =
                if self.chance(0.3) { self.piece(false) } else { self.pick(&["special", "block shown '#'"]).into() };
            *spec +=
                &format!("place {count} {piece} on k0{}\n", self.pick(&["", "", "", " and row > 1", " and col < 3"]));
        }
        ways
    }

    fn piece(&mut self, must_emit: bool) -> String {
        let mut piece = match self.rng.u8(..12) {
            _ if must_emit && self.chance(0.6) => "pass".into(),
            _ if self.is_plain => self.pick(&["pass", "pass", "block"]).into(),
            0..=2 => "pass".into(),
            3 | 4 => "block".into(),
            5 => "absorb".into(),
            6 => "slash".into(),
            7 => "backslash".into(),
            8 => self
                .pick(&[
                    "{ left, right -> up, down }",
                    "{ all -> all }",
                    "{ left <-> right }",
                    "{ back }",
                    "{ right <-> up; left, down -> absorb }",
                ])
                .into(),
            _ => self.table(),
        };
        if must_emit || (self.has_light && self.chance(0.15)) {
            piece += &format!(" emit {}", self.headings());
        }
        if self.has_prices && self.chance(0.7) {
            piece += &format!(" price {}", self.pick(&["1", "1", "1", "2", "3", "0", "k", "value", "-1", "row"]));
        }
        self.shown += 1;
        format!("{piece} shown '{}'{}", char::from(self.shown), self.maybe(0.5, Self::terms))
    }

    fn heading(&mut self) -> String {
        let all = ["up", "right", "down", "left", "upright", "downright", "downleft", "upleft"];
        self.pick(&all[..if self.is_eight { 8 } else { 4 }]).into()
    }

    fn headings(&mut self) -> String {
        if self.chance(0.35) { "all".into() } else { self.list(3, ", ", Self::heading) }
    }

    fn table(&mut self) -> String {
        let row = |writer: &mut Self| match writer.rng.u8(..6) {
            0 => format!("{} <-> {}", writer.heading(), writer.heading()),
            1 => format!("{} else {}", writer.branch(), writer.branch()),
            2 => writer.branch(),
            _ => format!("{} -> {}", writer.list(2, ", ", Self::heading), writer.branch()),
        };
        format!("{{ {} }}", self.list(3, "; ", row))
    }

    fn branch(&mut self) -> String {
        let step = |writer: &mut Self| match writer.chance(0.4) {
            true => writer.heading(),
            false => writer
                .pick(&["straight", "straight", "back", "turn left", "turn right", "pivot left", "pivot right", "all"])
                .into(),
        };
        self.list(2, ", ", step) + &self.maybe(0.5, Self::terms)
    }

    fn terms(&mut self) -> String {
        if !self.has_terms {
            return String::new();
        }
        let (mut conditions, mut costs, mut updates) = (
            vec!["row != 2", "k0 or k > 1", "count(adjacent: k1) < 2"],
            vec!["0", "1", "2", "7", "1000", "value", "k", "col"],
            Vec::new(),
        );
        if self.has_light {
            conditions.extend(["not lit", "not hit"]);
        }
        if self.counter {
            conditions.extend(["n < 2", "n < k", "n >= 1", "n == 0", "n > 0", "n != value"]);
            costs.push("n");
            updates.extend(["n += 1", "n += 1", "n -= 1", "n = 1", "n = 0", "n += value"]);
        }
        if self.set {
            conditions.extend(["value in s", "1 in s", "2 in s", "not 2 in s"]);
            updates.extend(["s += value", "s += 1", "s += 2", "s -= 1"]);
        }
        let mut terms = self.maybe(0.35, |writer| format!(" if {}", writer.pick(&conditions)));
        terms += &self.maybe(0.5, |writer| format!(" cost {}", writer.pick(&costs)));
        terms
            + &self
                .maybe(if updates.is_empty() { 0.0 } else { 0.7 }, |writer| format!(" then {}", writer.pick(&updates)))
    }

    fn traveller(&mut self, spec: &mut String, chooses_start: bool) {
        if self.counter {
            *spec += &format!("register n: {}\n", self.pick(&["0..1", "0..3", "0..k", "1..3"]));
        }
        if self.set {
            *spec += "register s: set of 1..4\n";
        }
        let moves = match if self.is_plain { self.rng.u8(4..9) } else { self.rng.u8(..12) } {
            0..=4 => "{ straight }".into(),
            5 | 6 => "{ all }".into(),
            7 => "{ straight else pivot right }".into(),
            8 => "{ straight cost 1; pivot left, pivot right cost 5 }".into(),
            9 if self.counter => "{ straight then n += 1; turn left, turn right if n >= 1 then n = 1 }".into(),
            _ => self.table(),
        };
        let (any_place, any_heading) = self.pick_start_choices(chooses_start);
        let start = self.pick(&[
            "(1, 1)",
            "(1, 0)",
            "(rows, cols)",
            "first row > 0",
            "(rows + 1, cols)",
            "(rows / 2 + 1, cols / 2 + 1)",
            "rim",
            "row == 1 or k1",
            "(1, 1), (rows, 1)",
        ]);
        let heading = match start {
            "(1, 0)" | "(rows + 1, cols)" | "rim" if self.chance(0.8) => "inward".into(),
            _ => self.headings(),
        };
        *spec += &format!("moves {moves}\nstart at {any_place}{start} heading {any_heading}{heading}\n");
        if self.chance(0.7) {
            *spec += &format!(
                "finish at {}",
                self.pick(&[
                    "(rows, cols)",
                    "(rows, cols)",
                    "(rows, cols + 1)",
                    "(rows + 1, 1)",
                    "(1, 0)",
                    "rim",
                    "k1",
                    "last k0",
                    "last k1",
                    "(1, 1)"
                ])
            );
            *spec += &self.maybe(0.15, |writer| format!(" heading {}", writer.headings()));
            *spec += &self.maybe(if self.counter { 0.3 } else { 0.0 }, |_| " if n >= 1".into());
            *spec += "\n";
        }
    }

    fn pick_start_choices(&mut self, chooses_start: bool) -> (&'static str, &'static str) {
        match self.rng.u8(..3) {
            _ if !chooses_start => ("", ""),
            0 => ("any ", ""),
            1 => ("", "any of "),
            _ => ("any ", "any of "),
        }
    }

    fn goal(&mut self, spec: &mut String, chooses_pieces: bool, chooses_start: bool) {
        *spec += &self.maybe(0.1, |writer| format!("require {}\n", writer.condition()));
        let ends = if self.has_traveller { " {start.row} {start.col} {start.heading}" } else { "" };
        // What is printed must not depend on which of several equally good pieces win.
        let winner = if chooses_pieces { "" } else { ends };
        let filter = self.maybe(0.5, |writer| format!(" where {}", writer.condition()));
        let question = match self.rng.u8(..10) {
            _ if !chooses_pieces && !chooses_start => {
                let route =
                    if self.has_traveller { " {finish.row} {finish.col} {finish.heading} {finish.value}" } else { "" };
                let shows = self.maybe(0.3, |_| format!("{ends}{route}"));
                format!("{} prints \"{{answer}} {{{}}}{shows}\"", self.number(), self.condition())
            }
            0..=4 if self.has_prices && self.has_traveller && self.chance(0.7) => {
                format!("minimize price where finishes prints \"{{answer}}{winner}\"")
            }
            0..=2 => format!("minimize {}{filter} prints \"{{answer}}{winner}\"", self.number()),
            3..=5 => format!("maximize {}{filter} prints \"{{answer}}{winner}\"", self.number()),
            6 => format!("find where {} prints \"found{winner}\"", self.condition()),
            7 => format!("find all where {} prints \"{{board}}{ends}\\n\"", self.condition()),
            _ => format!("count solutions where {}", self.condition()),
        };
        *spec += &format!("goal g: {question}\n");
    }

    fn mark(&mut self) -> String {
        let light: &[&str] = if self.has_light { &["lit", "lit", "hit"] } else { &[] };
        let traveller: &[&str] = if self.has_traveller { &["visited", "visited", "on best route"] } else { &[] };
        self.pick(&[light, traveller].concat()).into()
    }

    fn kind(&mut self) -> String {
        format!("k{}", self.rng.usize(..self.kinds))
    }

    fn cell(&mut self) -> String {
        let (kind, mark) = (self.kind(), self.mark());
        match self.rng.u8(..8) {
            0 => format!("{kind} and not {mark}"),
            1 => format!("{kind} and {mark}"),
            2 => format!("{mark} or {kind}"),
            3 => format!("row > 1 and {mark}"),
            4 => "special".into(),
            _ => mark,
        }
    }

    fn number(&mut self) -> String {
        let cell = self.cell();
        match self.rng.u8(..20) {
            0..=5 if self.has_traveller => {
                self.pick(&["distance", "distance", "distance", "distance - 1", "routes"]).into()
            }
            6 | 7 if self.has_prices => "price".into(),
            8 => format!("count({cell}) + 2 * count({})", self.cell()),
            9 => format!("count({cell}) - count(special)"),
            10 => format!("sum({cell}: value + 1)"),
            11 => format!("count({cell}) % 3"),
            12 => format!("count(k0: count(adjacent: {cell}) >= 2)"),
            _ => format!("count({cell})"),
        }
    }

    fn condition(&mut self) -> String {
        let (kind, mark) = (self.kind(), self.mark());
        let comparison = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        match self.rng.u8(..12) {
            0..=4 if self.has_traveller => {
                self.pick(&["finishes", "finishes", "loops", "not finishes", "not loops", "distance <= 4"]).into()
            }
            5 => format!("({}) {} {}", self.condition(), self.pick(&["and", "and", "or"]), self.condition()),
            0 | 1 | 6 => format!("all({kind}: {mark})"),
            2 | 7 => format!("no({kind}: {mark})"),
            3 | 8 => format!("no(special: {mark})"),
            9 => format!("all({kind}: count(adjacent: special) {comparison} value)"),
            _ => format!("{} {comparison} {}", self.number(), self.rng.u8(..6)),
        }
    }
}
