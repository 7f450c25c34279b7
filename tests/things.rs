//! What things and actions mean, one rule of the manual at a time.

mod support;

use puzzler::{Budget, Game, Options, Spec};
use support::{parse, rows, solve_by};

const LEGEND: &str = "input { grid of chars }
thing a, b; thing slab; mark m
cells {
  '.' floor: pass; '#' wall: block; 'O' hole: absorb; 'a' floor: holds a; 'b' floor: holds b; 'm' floor: holds m
  'n' floor: holds a, m; '1'..'9' floor: holds a[value]; 'S'..'T' floor: holds joined slab
";

fn spec(rest: &str) -> String {
    // What comes before the first `}` joins the legend.
    format!("{LEGEND}{}{rest}", if rest.starts_with("rim") { "" } else { "}\n" })
}

/// The output, on which the default methods and the reference have to agree. Lines are joined by spaces.
#[track_caller]
fn output(rest: &str, grid: &str) -> String {
    let parsed = parse(&spec(rest));
    let [fast, plain] = [None, Some("reference")].map(|method| match solve_by(&parsed, &rows(grid), method, false) {
        Ok((text, _)) => text.trim_end().replace('\n', " "),
        Err(error) => error.to_string(),
    });
    assert_eq!(fast, plain);
    plain
}

/// The board after one move of an action.
#[track_caller]
fn after(action: &str, grid: &str) -> String {
    output(&format!("{action}\nfinish after 1\ngoal g: distance prints \"{{board}}\" else \"no move\""), grid)
}

#[track_caller]
fn refusal(rest: &str) -> String {
    let text = spec(&format!("{rest}\ngoal g: 1"));
    match Spec::parse("test.puz", &text).unwrap_err() {
        puzzler::Error::Invalid(all) => all.iter().map(|one| one.message()).collect::<Vec<_>>().join("; "),
        other => panic!("{other}"),
    }
}

#[test]
fn the_right_side_moves_removes_and_creates() {
    assert_eq!(after("action heading right: a b empty -> empty a b", "ab."), ".ab");
    assert_eq!(after("action heading right: a a empty -> empty empty a", "12."), "..1");
    assert_eq!(after("action heading right: a empty -> a b", "a."), "ab");
    assert_eq!(after("action heading right: a[x] a[y] -> a[y] a[x + y]", "23"), "35");
    assert_eq!(after("action heading right: a _ -> _ a", "ab"), "no move");
    assert_eq!(after("action heading right: a _ -> _ a", "a#"), "no move");
    assert_eq!(after("action heading right: a _ -> _ a", "aO"), ".O");
}

#[test]
fn patterns_turn_and_are_not_mirrored() {
    assert_eq!(after("action heading right: a _ / _ empty -> _ _ / _ a", "... .a. ..."), "... ... ..a");
    assert_eq!(after("action heading down: a _ / _ empty -> _ _ / _ a", "... .a. ..."), "... ... a..");
    assert_eq!(after("headings 8; action heading upright: a _ / _ _ -> _ a / _ _", "... .a. ..."), "no move");
    assert_eq!(after("action heading up: a empty -> empty a heading back", ". a ."), ". . a");
}

#[test]
fn the_rim_blocks_absorbs_or_wraps() {
    assert_eq!(after("action heading right: a empty -> empty a", ".a"), "no move");
    assert_eq!(after("rim: absorb }\naction heading right: a empty -> empty a", ".a"), "..");
    assert_eq!(after("rim: wrap }\naction heading right: a empty -> empty a", ".a"), "a.");
    assert_eq!(after("rim: wrap }\naction heading right: a _ _ -> _ a _", ".a"), "no move");
    assert_eq!(after("action heading right: a empty* rim -> empty* a rim", "a.."), "..a");
}

#[test]
fn every_goes_front_first_on_the_state_as_it_was() {
    assert_eq!(after("action heading right: every a empty -> empty a", "aa.a."), "a.a.a");
    assert_eq!(after("action heading right: every a _ -> _ a", "aa.a."), ".aa.a");
    assert_eq!(after("action heading right: every a empty -> empty a heading left, right", "1.2"), "12.");
    assert_eq!(after("action heading right: every a empty+ -> empty+ a", "a..#"), "..a#");
    assert_eq!(after("action heading right: every a[x] a[x] -> _ a[2 * x]", "222"), "2.4");
    assert_eq!(after("action heading right: repeat every a empty -> empty a", "1.2.#3."), "..12#.3");
    assert_eq!(after("action heading right: repeat 2 every a empty -> empty a", "a...."), "..a..");
}

#[test]
fn what_is_put_back_is_only_tested() {
    assert_eq!(after("action heading right: every a empty -> a b heading all", "... .a. ..."), ".b. bab .b.");
    assert_eq!(after("action heading right: every a[x] empty -> a[x] b heading all", "... .a. ..."), ".b. .a. ...");
}

#[test]
fn joined_things_move_whole() {
    assert_eq!(after("action heading right: slab empty -> empty slab", "SS. S.."), ".SS .S.");
    assert_eq!(after("action heading right: slab empty -> empty slab", "SS. S#."), "no move");
    assert_eq!(after("action heading right: slab empty -> empty slab", "SS. SO."), "... .O.");
    assert_eq!(after("action heading right: slab slab empty -> slab empty slab", "SS."), "no move");
    assert_eq!(after("action heading right: slab slab empty -> slab empty slab", "ST."), "S.S");
}

#[test]
fn marks_share_cells_and_merge() {
    assert_eq!(after("action heading right: every m _ -> _ m", "mma"), ".mn");
    assert_eq!(after("action heading right: every m (m) -> _ m", "mm"), ".m");
    let values = "action heading right: every a[x] _ -> _ m[x] heading left, right
        finish after 1; goal g: finally(sum(m.value)); goal h: finally(count(m[5])); goal i: finally(count(right.m[5]))";
    assert_eq!(output(values, "3.5"), "3 1 1");
}

#[test]
fn values_may_be_headings() {
    let cart = "thing cart\naction heading up {
          every a -> cart[right]
          every cart[h] empty -> empty cart heading all if heading == h | cart[h] rim -> cart[left] rim heading right
        }
        finish after 4; goal g: finally(list(cart.value)); goal h: finally(sum(cart: col))";
    assert_eq!(output(cart, "a.."), "left 2");
}

#[test]
fn costs_and_registers_add_up_over_an_every() {
    let rules = "register n: 0..2; action heading right: every a[x] -> empty cost x then n += 1
        finish after 1; goal g: distance prints \"{answer} {finally(n)} {board}\"";
    assert_eq!(output(rules, "123"), "5 2 1..");
    assert_eq!(output("action heading right: repeat every a empty -> empty a cost 2\ngoal g: distance", "a.."), "4");
}

#[test]
fn measures_are_over_states() {
    let walk = "action: a empty -> empty a\nfinish if any(a: row == 2 and col == 2)
        goal g: distance prints \"{answer} {length} {states} {loops} {routes} {best routes} {finishes}\"";
    assert_eq!(output(walk, "a. .."), "2 2 4 yes infinite 2 yes");
    let pegs =
        "action: a a empty -> empty empty a\ngoal g: lowest(count(a)); goal h: highest(count(a)); goal r: routes";
    assert_eq!(output(pegs, ".aa.a"), "1 2 2");
    let split = "action: a empty -> empty a\nfinish after 1; goal g: finally(sum(a: col))";
    assert!(output(split, ".a.").contains("disagree"));
    assert_eq!(
        output("action: a b -> b a\nfinish if false; goal g: finally(any(a)); goal h: finally(1)", "a"),
        "no infinite"
    );
}

#[test]
fn huge_counts_skip_their_cycles() {
    let round = "rim: wrap }\naction heading right: every a _ -> _ a cost 3\nfinish after 1000000000001
        goal g: distance prints \"{answer} {states} {board}\"";
    assert_eq!(output(round, "a...."), "3000000000003 1000000000002 .a...");
    assert_eq!(after("rim: wrap }\naction heading right: repeat 1000000000002 every a _ -> _ a", "a...."), "..a..");
    assert!(after("rim: wrap }\naction heading right: repeat every a _ -> _ a", "a..").contains("never end"));
    assert!(output(&round.replace("{board}", "{route}"), "a..").contains("too long"));
}

#[test]
fn follow_sets_the_headings() {
    let tilt = "action: repeat every a empty -> empty a\nfollow right, down\nfinish if any(a: row == 3)
        goal g: distance prints \"{route}\"";
    assert_eq!(output(tilt, "a.# ... .#."), "right down right down");
}

#[test]
fn light_and_sight_meet_things() {
    let lamp = "thing lamp = emit right; thing mirror = backslash
        action heading up: every a -> lamp | b -> mirror\nfinish after 1
        goal g: finally(count(lit)); goal h: finally(sum(lamp: count(along right)))";
    assert_eq!(output(lamp, "a.b.. ..... ....."), "5 4");
}

#[test]
fn choices_come_before_the_first_move() {
    let rules = "action heading right: repeat every a empty -> empty a\nplace 1 holds b on floor and col > 1
        goal g: minimize finally(sum(a: col)) prints \"{answer} {board}\"; goal h: count solutions where finally(any(a: col > 2))";
    assert_eq!(output(rules, "a...."), "1 ab... 2");
}

#[test]
fn mistakes_are_named() {
    for (rest, message) in [
        ("action: a empty -> a", "differ in shape"),
        ("action: a empty+ _* -> a empty+ _*", "at most one run"),
        ("action: a empty+ -> empty a", "only one side"),
        ("action: a+ empty -> empty a+", "a run only tests"),
        ("action: a _+ / _ _ -> a _+ / _ _", "several rows"),
        ("action: a floor -> a wall", "cannot change the ground"),
        ("k = 1; action: a[k] -> empty", "new name or the spec's own"),
        ("c = a or b; action: empty -> c", "cannot create"),
        ("action: floor[1] -> a", "only a thing or a mark"),
        ("action: repeat a empty -> empty a", "cannot hold a choice"),
        ("action: repeat { a empty -> empty a }", "cannot hold a choice"),
        ("action: a -> b cost 1 | b -> a", "or none"),
        ("action: a -> b; start at (1, 1)", "not both"),
        ("action: a -> b; finish at (1, 1)", "a state finishes"),
        ("action: a -> b; follow up", "needs a `finish`"),
        ("finish after 3", "is for actions"),
        ("require states > 1", "measures actions"),
        ("action: a -> b; require any(visited)", "measures a traveller"),
        ("action x: a -> b; action x: b -> a", "defined twice"),
        ("action: a[x] -> b if connected(value == x)", "cannot be used"),
        ("piece p = holds a, b", "at most one thing"),
        ("piece p = block holds a", "nothing can stand"),
        ("thing c = cost 1", "only what it does to light"),
        ("action: a -> b[up] | b -> b[1]", "expected a heading"),
        (&format!("action: {0} -> {0}", "_ ".repeat(65)), "too large"),
        (&format!("action: {}every a -> b", "repeat ".repeat(5000)), "nested too deeply"),
        (&format!("action: a -> b{}", " | a -> b".repeat(1024)), "too many rules"),
        (&(0..61).map(|n| format!("thing t{n};")).collect::<String>(), "too many things"),
    ] {
        let refusal = refusal(rest);
        assert!(refusal.contains(message), "{rest}: {refusal}");
    }
}

#[test]
fn likely_slips_are_warned_of() {
    let warnings = |rule: &str| {
        let spec = parse(&spec(&format!("action: {rule}\ngoal g: distance")));
        spec.warnings().iter().map(|warning| warning.message().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(warnings("a[x] -> b"), ["`x` is bound and never used"]);
    assert_eq!(warnings("a m -> _ a"), ["the mark `m` is taken and not put back"]);
    assert!(warnings("a[x] (m) -> _ a[x]").is_empty() && warnings("m -> _").is_empty());
}

#[test]
fn the_new_words_are_still_names() {
    let old = "input { grid of chars }; piece holds = pass; piece joined = price 1
        cells { '.' empty: holds joined; '#' thing: holds }
        mark = 1; action = 2; follow = 3; states = 4; goal g: count(empty) + mark + action + follow + states + price";
    assert_eq!(support::solve(old, "..#"), "14\n");
}

#[test]
fn a_game_is_played_and_solved_from_any_state() {
    let spec = Spec::bundled("rush-hour").unwrap().into();
    let games =
        Game::read(&spec, "ooooooooooooAAoBoooooBoooooooooooooo\n".repeat(2).as_str(), &Options::default()).unwrap();
    let (game, first) = (&games[0], games[0].first_state().unwrap());
    let nudge = game.moves(&first).unwrap().into_iter().find(|one| one.heading == "right").unwrap();
    assert_eq!(nudge.text, "drive (3, 1) right 1");
    assert_eq!(nudge.shifts, [((3, 1), (3, 2)), ((3, 2), (3, 3))]);
    assert_eq!(nudge.rules[0].places, [(3, 1), (3, 2), (3, 3)]);
    let car = &game.cells(&nudge.after).unwrap()[2][1].things[0];
    assert_eq!((car.name.as_str(), car.value.as_str(), &car.joined[..]), ("car", "1", &["right"][..]));

    let rest = game.solve(&nudge.after, &Budget::default()).unwrap().unwrap();
    assert_eq!(rest.len(), 2);
    assert_eq!(rest[1].text, "drive (3, 2) right 3");
    assert!(game.is_finished(&rest[1].after).unwrap() && game.moves(&rest[1].after).unwrap().is_empty());
    assert!(games[1].moves(&first).is_err());
}
