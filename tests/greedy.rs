//! `greedy` against the reference evaluator, which replays each solution that it finds.

mod support;

use fastrand::Rng;
use puzzler::Options;
use support::{parse, seeds, solve_by};

/// What a spec prints, and whether `greedy` gave it. Asking for a witness has the solution replayed.
fn replayed(spec: &str, grid: &str, method: Option<&str>) -> (String, bool) {
    let (mut options, mut result) = (Options::default(), (String::new(), false));
    (options.method, options.witness) = (method.map(str::to_owned), true);
    let ran = parse(spec).run(grid, &options, |answer| {
        result = (answer.text().to_owned(), answer.methods().contains(&"greedy"));
        Ok(())
    });
    ran.map_or_else(|error| panic!("{error}\n{spec}\n{grid}"), |()| result)
}

fn grid(rng: &mut Rng, rows: usize, cols: usize, bag: &str) -> String {
    let mut row = || (0..cols).map(|_| char::from(bag.as_bytes()[rng.usize(..bag.len())])).collect::<String>() + "\n";
    (0..rows).map(|_| row()).collect()
}

/// Writes requirements about a cell and those near it.
struct Writer {
    rng: Rng,
    has_numbers: bool,
}

impl Writer {
    fn pick(&mut self, all: &[&str]) -> String {
        all[self.rng.usize(..all.len())].to_owned()
    }

    fn way(&mut self) -> String {
        self.pick(&["up", "right", "down", "left", "right.right", "down.left", "up.down"])
    }

    /// `is_inside` says that there is an enclosing cell, and a heading.
    fn condition(&mut self, depth: u8, is_inside: bool) -> String {
        let Some(less) = depth.checked_sub(1) else {
            let own =
                ["ink", "ink", "dot", "not ink", "wall", "blank", "block", "rim", "row % 2 == 0", "symbol == '1'"];
            return match self.rng.u8(..6) {
                0 if is_inside => self.pick(&["outer.ink", "same value", "heading == up", "straight.dot", "back.ink"]),
                1 if self.has_numbers && is_inside => self.pick(&["same n", "n > outer.n"]),
                2 if self.has_numbers => self.pick(&["has n", "n == 1", "n != value", "has right.n"]),
                _ => self.pick(&own),
            };
        };
        match self.rng.u8(..9) {
            0 => format!("({} and {})", self.condition(less, is_inside), self.condition(less, is_inside)),
            1 | 2 => format!("({} or {})", self.condition(less, is_inside), self.condition(less, is_inside)),
            3 => format!("not ({})", self.condition(less, is_inside)),
            4 => format!("{}.({})", self.way(), self.condition(less, true)),
            5 => format!("{}(adjacent: {})", self.pick(&["any", "no", "all"]), self.condition(less, true)),
            6 => self.condition(0, is_inside),
            _ => format!("({} {} {})", self.number(less), self.pick(&["<=", "!=", "==", ">="]), self.number(0)),
        }
    }

    fn number(&mut self, depth: u8) -> String {
        let Some(less) = depth.checked_sub(1) else {
            let chosen = if self.has_numbers { "n" } else { "(if ink then 2 else 0)" };
            return self.pick(&["0", "1", "2", "value", "col % 3", "count(wall)", "steps(wall)", chosen, chosen]);
        };
        match self.rng.u8(..6) {
            0 | 1 => format!("count(adjacent: {})", self.condition(less, true)),
            2 => format!("sum(adjacent and {}: {})", self.condition(0, true), self.number(less)),
            3 => format!("{}.({})", self.way(), self.number(less)),
            4 => format!("abs({} - {})", self.number(less), self.number(less)),
            _ => format!("({} + 1)", self.number(less)),
        }
    }

    fn spec(&mut self) -> String {
        let (blank, choice) = match self.rng.u8(..3) {
            _ if self.has_numbers => ("pass", self.pick(&["choose n: 1..3 on not wall", "choose n: 0..1 + value % 2"])),
            0 => ("pass", self.pick(&["place any ink on blank", "place any ink | dot on not wall and row > 1"])),
            _ => ("choose pass | ink | dot", String::new()),
        };
        let mut requirements = String::new();
        for _ in 0..self.rng.u8(1..3) {
            let (fold, among) = (self.pick(&["all", "no"]), self.condition(0, false));
            let depth = self.rng.u8(1..4);
            requirements += &format!("require {fold}({among}: {})\n", self.condition(depth, false));
        }
        let question = match self.rng.u8(..6) {
            0 => format!("{} price", self.pick(&["minimize", "maximize"])),
            1 => format!("minimize sum({}: {})", self.condition(0, false), self.number(0)),
            _ => "find prints \"found\"".to_owned(),
        };
        let (compass, rim) = (self.pick(&["", "", "headings 8"]), self.pick(&["", "; rim: block"]));
        format!(
            "input {{ grid of chars }}\n{compass}\npiece ink = price 1; piece dot = block
            cells {{ '.' blank: {blank}; '1'..'3' clue: pass; '#' wall: block; '*' spot: ink{rim} }}
            {choice}\n{requirements}goal g: {question}"
        )
    }
}

fn random_spec(seed: u64) -> String {
    Writer { rng: Rng::with_seed(seed), has_numbers: seed.is_multiple_of(3) }.spec()
}

/// Holds `greedy` to another method on random specs. It has to take more than one case in `share`.
fn agrees_with(method: &str, usual: u64, share: usize, board: impl Fn(&mut Rng) -> String) {
    let (mut cases, mut taken) = (0, 0);
    for seed in seeds(usual) {
        let (spec, grid) = (random_spec(seed), board(&mut Rng::with_seed(!seed)));
        let Ok((expected, _)) = solve_by(&parse(&spec), &grid, Some(method), false) else { continue };
        let (output, is_taken) = replayed(&spec, &grid, Some("greedy"));
        assert_eq!(output, expected, "seed {seed}\n{spec}\n{grid}");
        (cases, taken) = (cases + 1, taken + usize::from(is_taken));
    }
    assert!(share * taken > cases, "it took only {taken} of {cases} cases");
}

#[test]
fn small_boards_agree_with_enumeration() {
    agrees_with("reference", 1500, 3, |rng| {
        let (rows, cols) = [(2, 3), (3, 2), (1, 5), (2, 2)][rng.usize(..4)];
        grid(rng, rows, cols, "......12#*")
    });
}

/// These have an inside, and need repairs. An optimum is held to that of the constraints.
#[test]
fn larger_boards_are_replayed() {
    agrees_with("constraint", 400, 4, |rng| {
        let (rows, cols) = (rng.usize(3..7), rng.usize(3..7));
        grid(rng, rows, cols, "................123#*")
    });
}

fn colouring(colours: usize, rest: &str) -> String {
    format!(
        "input {{ grid of chars }}\ncells {{ '.' free: pass; '1'..'4' given: pass }}\nchoose colour: 1..{colours}
        require all(no(adjacent: same colour))\n{rest}"
    )
}

#[test]
fn a_large_board_is_filled_unasked() {
    let spec = colouring(4, "require no(given: colour == value)\ngoal g: find prints \"found\"");
    assert_eq!(replayed(&spec, &grid(&mut Rng::with_seed(1), 40, 50, "1234"), None), ("found\n".to_owned(), true));
}

/// With three colours, a cell whose two earlier neighbours differ has only one left, which may be barred there.
/// That happens several times on each of these boards, and now and then no small patch will do.
#[test]
fn a_stuck_cell_is_repaired() {
    let spec = colouring(3, "require no(given: colour == value)\ngoal g: find prints \"found\"");
    let board = |seed| grid(&mut Rng::with_seed(seed), 40, 40, "..............................123");
    let results: Vec<_> = (0..10).map(|seed| replayed(&spec, &board(seed), None)).collect();
    assert!(results.iter().all(|(output, _)| output == "found\n"), "{results:?}");
    assert!(results.iter().filter(|(_, is_taken)| *is_taken).count() >= 7, "{results:?}");
}

#[test]
fn what_it_cannot_fill_goes_to_the_next_method() {
    let board = format!("11{}\n", ".".repeat(38)) + &grid(&mut Rng::with_seed(1), 39, 40, ".");
    let impossible = colouring(3, "require all(given: colour == value)\ngoal g: find else \"none\"");
    assert_eq!(replayed(&impossible, &board, None), ("none\n".to_owned(), false));
    let met = colouring(3, "goal g: minimize count(colour == 3)");
    assert_eq!(replayed(&met, &board, None), ("0\n".to_owned(), true));
    let unmet = colouring(2, "goal g: minimize count(colour == 2)");
    assert_eq!(replayed(&unmet, &board, None), ("800\n".to_owned(), false));
}

#[test]
fn explain_names_what_follows_a_try() {
    let (spec, board) = (parse(&colouring(3, "goal g: find")), grid(&mut Rng::with_seed(1), 40, 40, "123"));
    let mut said = String::new();
    spec.inspect(board.as_str(), &Options::default(), |prospect| prospect.explanation().map(|text| said = text))
        .unwrap();
    assert!(said.contains("`greedy`: ") && said.contains("`constraint`: ") && said.contains("exponential"), "{said}");
}
