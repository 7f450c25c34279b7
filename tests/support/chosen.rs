//! Random specs with chosen pieces, numbers, links and parts, on boards small enough to enumerate.

use fastrand::Rng;

/// What an expression may mention where it stands.
#[derive(Clone, Copy, Default)]
struct Site {
    /// How many cells there are, this one and those that enclose it.
    cells: usize,
    has_heading: bool,
}

impl Site {
    fn inside(self, has_heading: bool) -> Self {
        Self { cells: self.cells + 1, has_heading }
    }
}

struct Writer {
    rng: Rng,
    has_pieces: bool,
    has_numbers: bool,
    has_links: bool,
    has_parts: bool,
    has_forks: bool,
}

/// A spec and its grid.
pub fn case(seed: u64) -> (String, String) {
    let mut rng = Rng::with_seed(seed);
    let kinds = [1, 1, 1, 2, 2, 2, 4, 4, 8, 8, 3, 5, 6, 9, 10][rng.usize(..15)];
    let has = |bit: u32| kinds >> bit & 1 == 1;
    let mut writer =
        Writer { rng, has_pieces: has(0), has_numbers: has(1), has_links: has(2), has_parts: has(3), has_forks: false };
    let sizes: &[(usize, usize)] = match kinds {
        1 => &[(3, 3), (2, 4), (1, 6), (3, 2)],
        2 => &[(2, 2), (1, 4), (2, 3)],
        4 | 8 => &[(2, 3), (3, 2), (1, 5), (2, 2)],
        _ => &[(2, 2), (1, 3)],
    };
    let (rows, cols) = sizes[writer.rng.usize(..sizes.len())];
    let spec = writer.spec(rows * cols);
    let row = |writer: &mut Writer| {
        (0..cols).map(|_| writer.pick(&[".", ".", ".", ".", ".", "1", "2", "3", "#", "m"])).collect::<String>() + "\n"
    };
    (spec, (0..rows).map(|_| row(&mut writer)).collect())
}

impl Writer {
    fn pick<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.rng.usize(..all.len())]
    }

    fn spec(&mut self, cells: usize) -> String {
        let rim = self.pick(&["", "", "", "", "; rim: wrap", "; rim: block"]);
        let mut mirror = self.pick(&["pass", "pass", "slash", "absorb", "{ straight, turn left }"]);
        let mut blank = "pass";
        if self.has_pieces {
            blank = "choose pass | ink";
            mirror = self.pick(&[mirror, mirror, "choose slash | backslash shown 'z'"]);
        }
        self.has_forks = mirror.contains('{');
        let mut spec = format!(
            "input {{ grid of chars }}\n{}piece ink = {} shown '*'\n\
             cells {{ '.' blank: {blank}; '1'..'3' clue: pass; '#' wall: block; 'm' mirror: {mirror}{rim} }}\n",
            self.pick(&["", "", "", "", "headings 8\n"]),
            self.pick(&["", "", "", "block", "absorb"]),
        );
        let on = |writer: &mut Self| writer.pick(&["", "", " on not wall", " on blank"]);
        if self.has_numbers {
            let ranges = ["1..3", "0..1", "1..2", "-1..1", "1..col"];
            spec += &match self.rng.usize(..12) {
                0 if cells <= 4 => "choose n: 0..40 on row + col == 2\n".to_owned(),
                1 if cells <= 4 && !self.has_pieces && !self.has_links && !self.has_parts => {
                    "choose n: 1..1100 on row + col == 2\n".to_owned()
                }
                _ => format!("choose n: {}{}\n", self.pick(&ranges), on(self)),
            };
        }
        spec.extend(self.has_links.then(|| format!("choose line: link{}\n", on(self))));
        spec.extend(self.has_parts.then(|| format!("choose patch: part{}\n", on(self))));
        spec += &format!("area = {}\n", self.region());
        for _ in 0..self.rng.usize(1..=2) {
            let condition = if self.rng.usize(..3) == 0 { self.idiom() } else { self.condition(Site::default(), 3) };
            spec += &format!("require {condition}\n");
        }
        spec + &match self.rng.usize(..8) {
            0 => format!("goal g: minimize {}\n", self.number(Site::default(), 2)),
            1 => format!("goal g: maximize {}\n", self.number(Site::default(), 2)),
            2 => "goal g: find prints \"found\"\n".to_owned(),
            3 | 4 => "goal g: find all\n".to_owned(),
            _ => "goal g: count solutions\n".to_owned(),
        }
    }

    /// A condition of a cell that a choice affects.
    fn chosen(&mut self) -> &'static str {
        let all = [
            (self.has_pieces, "ink"),
            (self.has_pieces, "not ink"),
            (self.has_numbers, "n > 1"),
            (self.has_numbers, "n == 1"),
            (self.has_links, "any(line)"),
            (self.has_links, "right.line"),
            (self.has_parts, "patch == down.patch"),
            (self.has_parts, "count(same patch) > 1"),
        ];
        self.pick(&all.iter().filter(|one| one.0).map(|one| one.1).collect::<Vec<_>>())
    }

    fn connection(&mut self) -> String {
        match self.rng.usize(..6) {
            0..3 if self.has_links => format!("{}: line", self.pick(&["true", "true", "any(line)"])),
            0..3 if self.has_numbers => format!("{}: same n", self.pick(&["true", "has n"])),
            3 => format!(
                "{}: {}",
                self.chosen(),
                self.pick(&["same row or same col", "value <= outer.value", "heading != up"])
            ),
            4 => format!("rim or {}", self.chosen()),
            _ => self.chosen().to_owned(),
        }
    }

    fn region(&mut self) -> String {
        if self.has_parts && self.rng.usize(..4) > 0 {
            "patch".to_owned()
        } else {
            format!("region({})", self.connection())
        }
    }

    /// The ways of speaking that the lowering treats specially.
    fn idiom(&mut self) -> String {
        let (comparison, number, chosen) = (self.comparison(), self.rng.usize(1..5), self.chosen());
        let own = if self.has_numbers { "n" } else { "value + 1" };
        match self.rng.usize(..16) {
            0 => format!("all({}: count(same area) {comparison} {number})", self.pick(&["each area", "has area", "true", chosen])),
            1 => format!("all({}: count(same area) == {own})", self.pick(&["has area", "true"])),
            2 => format!("all(clue: count(same area) {comparison} value)"),
            3 => "all(each area: count(same area: clue) == 1) and all(clue: count(same area) == value)".to_owned(),
            4 => format!("all(each area: count(same area: clue or mirror) <= 1) and {}", self.condition(Site::default(), 2)),
            5 => "all(clue: count(same area) == value + 1 and count(each row in same area) * count(each col in same area) == value + 1)".to_owned(),
            6 if self.has_links => {
                "all(clue: count(line) == 1) and all(not clue: count(line) <= 2) and all(clue: all(same value: same area))".to_owned()
            }
            7 => format!("all(each area: any(same area: {}))", self.pick(&["clue", "row == 1", chosen])),
            8 => format!("all(each row: distinct(same row: {own})) and all(col == 1: sum(same row: {own}) == {})", number + 1),
            9 => format!("all(each row: runs(same row: {chosen}) == {})", self.pick(&["list(row + col == 2: 1)", "list(same row and clue: value)"])),
            10 => format!("all({chosen}: count(along {}: value < 2) {comparison} 1)", self.pick(&["right", "all"])),
            11 if self.has_numbers => "all(each col: distinct(same col: n)) and any(any(same col: n > outer.n) and row == 1)".to_owned(),
            12 => format!("all(clue: sum({}adjacent: count(same area)) {comparison} value)", self.pick(&["each area in ", ""])),
            13 => format!("connected({chosen}) and connected({}not ({chosen}))", self.pick(&["", "rim or "])),
            _ => format!("connected({})", self.connection()),
        }
    }

    fn comparison(&mut self) -> &'static str {
        self.pick(&["==", "==", "!=", "<", "<=", ">", ">="])
    }

    /// The A of a function, and the site of the cells that it visits.
    fn range(&mut self, site: Site, is_ordered: bool) -> (String, Site) {
        let plain = site.inside(false);
        let key = |writer: &mut Self| {
            let own = if writer.has_numbers { "n" } else { "value" };
            writer.pick(&["row", "col", "area", "area", own, "symbol"])
        };
        match self.rng.usize(..if site.cells == 0 { 5 } else { 13 }) {
            0 => ("true".to_owned(), plain),
            1 => (self.pick(&["clue", "blank", "row == 1", "rim or clue"]).to_owned(), plain),
            2 => (self.chosen().to_owned(), plain),
            3 => (format!("each {}", key(self)), plain),
            4 => (format!("each {} in {}", key(self), self.chosen()), plain),
            5 | 6 => (format!("same {}", key(self)), plain),
            7 => (format!("each {} in {}", key(self), self.pick(&["same area", "adjacent"])), plain),
            8 if self.has_links => ("line".to_owned(), site.inside(true)),
            8 | 9 => ("adjacent".to_owned(), site.inside(true)),
            _ if is_ordered && self.has_forks => ("same row".to_owned(), plain),
            _ => {
                let headings = if site.has_heading && self.rng.bool() {
                    "back"
                } else {
                    self.pick(&["right", "down", "all", "left, up"])
                };
                let stop = if self.rng.usize(..4) == 0 { format!(" until {}", self.chosen()) } else { String::new() };
                (format!("along {headings}{stop}"), site.inside(true))
            }
        }
    }

    /// A `P.`, and the site of its X.
    fn place(&mut self, site: Site) -> (String, Site) {
        match self.rng.usize(..if site.cells == 0 { 2 } else { 6 }) {
            0 => ("(1, 2).".to_owned(), site.inside(false)),
            1 => (format!("(1, count({})).", self.chosen()), site.inside(false)),
            2 if site.cells > 1 => ("outer.".to_owned(), Site { cells: site.cells - 1, has_heading: false }),
            3 => (format!("(if {} then right else down).", self.chosen()), site.inside(true)),
            _ => (self.pick(&["right.", "down.", "left.", "down.right."]).to_owned(), site.inside(true)),
        }
    }

    fn condition(&mut self, site: Site, depth: usize) -> String {
        if depth == 0 && site.cells == 0 {
            return format!("any({})", self.chosen());
        }
        let less = depth.saturating_sub(1);
        match self.rng.usize(if depth == 0 {
            0..4
        } else if site.cells == 0 {
            4..16
        } else {
            0..16
        }) {
            0 | 1 => format!("({})", self.chosen()),
            2 if site.cells > 1 => format!("(same {})", self.pick(&["area", "value"])),
            2 | 3 => self.pick(&["clue", "(has area)", "block", "(value > 1)"]).to_owned(),
            4 => format!("(not {})", self.condition(site, less)),
            5 | 6 => format!(
                "({} {} {})",
                self.condition(site, less),
                self.pick(&["and", "or", "or", "==", "!="]),
                self.condition(site, less)
            ),
            7..10 => {
                format!("({} {} {})", self.number(site, less), self.comparison(), self.number(site, less.min(1) / 2))
            }
            10 | 11 => {
                let (range, inside) = self.range(site, false);
                format!("{}({range}: {})", self.pick(&["all", "no", "any"]), self.condition(inside, less))
            }
            12 => {
                let (range, inside) = self.range(site, false);
                format!(
                    "distinct({range}: {})",
                    if self.rng.usize(..4) == 0 { self.list(inside, 0) } else { self.number(inside, less / 2) }
                )
            }
            13 => format!("({} {} {})", self.list(site, less), self.pick(&["==", "!="]), self.list(site, 0)),
            14 => {
                let (place, there) = self.place(site);
                format!("{place}({})", self.condition(there, less))
            }
            _ if self.rng.bool() => format!("connected({})", self.connection()),
            _ => format!(
                "(if {} then {} else {})",
                self.condition(site, 0),
                self.condition(site, less),
                self.condition(site, less)
            ),
        }
    }

    fn list(&mut self, site: Site, depth: usize) -> String {
        let (range, inside) = self.range(site, true);
        match self.rng.usize(..4) {
            0 => format!("list({range}: {})", self.number(inside, depth / 2)),
            1 => format!("sorted(list({range}: {}))", self.number(inside, 0)),
            _ => format!("runs({range}: {})", self.chosen()),
        }
    }

    fn number(&mut self, site: Site, depth: usize) -> String {
        let less = depth.saturating_sub(1);
        match self.rng.usize(if depth == 0 { 0..4 } else { 0..16 }) {
            1 | 2 if site.cells > 0 && self.has_numbers => "n".to_owned(),
            1..4 if site.cells > 0 => match self.rng.usize(..6) {
                0 => "area".to_owned(),
                1 => format!(
                    "steps({}: {})",
                    self.pick(&["clue", "row + col == 2", "rim"]),
                    if self.has_links { "line" } else { self.chosen() }
                ),
                2 => format!("(if {} then 2 else 0)", self.chosen()),
                _ => self.pick(&["value", "col"]).to_owned(),
            },
            0..4 => self.rng.usize(..4).to_string(),
            4..8 => {
                let (range, inside) = self.range(site, false);
                format!("count({range}: {})", self.condition(inside, less))
            }
            8..11 => {
                let (range, inside) = self.range(site, false);
                format!(
                    "{}({range}: {})",
                    self.pick(&["sum", "sum", "min", "max", "product"]),
                    self.number(inside, less)
                )
            }
            11 => format!("({} {} {})", self.number(site, less), self.pick(&["+", "-", "*"]), self.number(site, less)),
            12 => format!(
                "({} {} {})",
                self.number(site, less),
                self.pick(&["/", "%"]),
                self.pick(&["2", "-3", "(1 + count(ink))"])
            ),
            13 => match self.rng.usize(..3) {
                0 => format!("abs({} - 2)", self.number(site, less)),
                _ => {
                    format!("{}({}, {})", self.pick(&["min", "max"]), self.number(site, less), self.number(site, less))
                }
            },
            14 => match self.list(site, less) {
                list if self.rng.bool() => format!("size({list})"),
                list => format!("(if size({list}) > 0 then {list}[{}] else 0)", self.pick(&["1", "-1"])),
            },
            _ => {
                let (place, there) = self.place(site);
                format!("{place}({})", self.number(there, less))
            }
        }
    }
}
