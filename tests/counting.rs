//! Sweeping a frontier: known counts and optima on boards far too large to search, and random rules.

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

/// Hamiltonian cycles, self-avoiding walks, spanning trees, connected sets, connected partitions and domino tilings.
#[test]
fn loops_trees_shapes_and_tilings_are_counted() {
    let links = |rule| format!("choose line: link; goal g: count solutions where {rule}");
    assert_eq!(count(&links("all(count(line) == 2) and connected(true: line)"), 10, 10), "467260456608");
    let corner_to_corner = "all(row + col == 2 or row + col == r + c: count(line) == 1) and connected(any(line): line)
        and all(row + col in 3..r + c - 1 and any(line): count(line) == 2)";
    assert_eq!(count(&links(corner_to_corner), 7, 7), "575780564");
    assert_eq!(count(&links("connected(true: line) and sum(count(line)) == 2 * r * c - 2"), 5, 5), "557568000");

    let shapes = "piece p = shown '*'; place any p on floor; goal g: count solutions where connected(p) and any(p)";
    assert_eq!(count(shapes, 7, 7), "4872949974666");
    assert_eq!(count("choose patch: part; goal g: count solutions", 5, 5), "19719299768");
    let dominoes = "choose patch: part; goal g: count solutions where all(each patch: count(same patch) == 2)";
    assert_eq!(count(dominoes, 10, 10), "258584046368");
}

#[test]
fn optima_of_narrow_boards_are_proven() {
    // Five rows are dominated by (6 n + 8) / 5 cells, rounded down.
    let guards = "piece p = shown '*'; place any p on floor
        goal g: minimize count(p) where all(p or any(adjacent: p))";
    assert_eq!(count(guards, 5, 101), "122");
    // The four corners are joined by one long side and both short ones.
    let roads = "piece p = shown '*'; place any p on floor
        goal g: minimize count(p) where connected(p) and all((row == 1 or row == r) and (col == 1 or col == c): p)";
    assert_eq!(count(roads, 60, 6), "70");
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
