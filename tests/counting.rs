//! Counting solutions by sweeping a frontier: known counts on boards far too long to search, and random local rules.

mod support;

use fastrand::Rng;
use support::{agrees, seeds, solve};

fn count(rest: &str, rows: usize, cols: usize) -> String {
    let spec = format!("input {{ read r, c; grid r by c filled '.' }}\ncells {{ '.' floor: pass }}\n{rest}");
    solve(&spec, &format!("{rows} {cols}\n")).trim().to_owned()
}

#[test]
fn narrow_boards_are_counted_whichever_way_they_lie() {
    let apart = "piece p = shown '*'; place any p on floor; goal g: count solutions where no(p: any(adjacent: p))";
    assert_eq!(count(apart, 10, 10), "2030049051145980050");
    // On two rows the counts follow a(n) = 2 a(n - 1) + a(n - 2).
    let (two_by_90, _) = (1..90).fold((3_u128, 1), |(last, before), _| (2 * last + before, last));
    assert_eq!(count(apart, 2, 90), two_by_90.to_string());
    assert_eq!(count(apart, 8, 60), count(apart, 60, 8));

    let dominoes = "choose pair: link; goal g: count solutions where all(floor: count(pair) == 1)";
    assert_eq!(count(dominoes, 8, 8), "12988816");
    assert_eq!(count(dominoes, 12, 12), "53060477521960000");

    let kings =
        "headings 8; piece p = shown '*'; place 16 p on floor; goal g: count solutions where no(p: any(adjacent: p))";
    assert_eq!(count(kings, 8, 8), "281571");
}

#[test]
fn random_local_rules_agree_with_enumeration() {
    const RULES: [&str; 10] = [
        "no(p: any(adjacent: p))",
        "all(not p: any(adjacent: p or wall))",
        "all(p: count(adjacent: p) == 1)",
        "all(floor: p != right.p or p != down.p)",
        "count(p) >= 3",
        "sum(p: row + col) % 3 == 1",
        "all(each row: count(same row: p) <= 1)",
        "all(has n: n != right.n)",
        "sum(has n: n) <= 2 * count(p)",
        "count(p: count(adjacent: p) > 1) < 2 or no(p: row == 1)",
    ];
    for seed in seeds(120) {
        let rng = &mut Rng::with_seed(seed);
        let [first, second] = [(); 2].map(|()| RULES[rng.usize(..RULES.len())]);
        let spec = format!(
            "input {{ grid of chars }}; cells {{ '.' floor: pass; '#' wall: block }}; piece p = shown '*'
             place any p on floor; choose n: 0..2 on wall and row + col < 5
             goal g: count solutions where ({first}) and ({second})"
        );
        let (rows, cols) = [(2, 5), (5, 2), (3, 3), (1, 8)][rng.usize(..4)];
        let row = |_| (0..cols).map(|_| if rng.u8(..4) == 0 { '#' } else { '.' }).chain(['\n']).collect::<String>();
        assert!(agrees("constraint", &spec, &(0..rows).map(row).collect::<String>()), "{spec}");
    }
}
