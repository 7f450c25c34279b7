//! Each limit in docs/limits.md holds at its edge, and what is past it is refused with a message.

mod support;

use std::io::{self, Read};

use puzzler::{Input, Spec};
use support::{parse, puzzler};

const PLAIN: &str = "input { grid of chars }\ncells { '.' floor: pass }\n";

/// The output for a spec on a board of one cell, or the error.
fn outcome(spec: &str) -> String {
    Spec::parse("test.puz", spec).and_then(|spec| spec.solve(".\n")).unwrap_or_else(|error| error.to_string())
}

#[track_caller]
fn assert_edge(limit: usize, message: &str, spec: impl Fn(usize) -> String) {
    let within = outcome(&spec(limit));
    assert!(!within.contains("test.puz"), "{within}");
    let beyond = outcome(&spec(limit + 1));
    assert!(beyond.contains(message), "{beyond}");
}

#[test]
fn spec_size() {
    let goal = format!("{PLAIN}goal g: 1\n#");
    assert_edge(1 << 18, "too large to be a spec", |bytes| goal.clone() + &"x".repeat(bytes - goal.len()));
    assert!(Spec::read("endless.puz", io::repeat(b'\n'), &[]).is_err());
}

#[test]
fn nesting() {
    let nested = |depth| format!("{PLAIN}goal g: {}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_edge(64, "nested too deeply", nested);
    for opening in ["(", "{", "count(", "1 prints \"{("] {
        let text = format!("{PLAIN}goal g: {}", opening.repeat(200_000 / opening.len()));
        assert!(Spec::parse("test.puz", &text).is_err());
    }
    assert!(outcome(&nested(100_000)).contains("nested too deeply"));
}

#[test]
fn chains_of_definitions() {
    let chain = |link: &str, length| -> String {
        let links: String =
            (1..length).map(|n| format!("a{n} = {}\n", link.replace('@', &format!("a{}", n - 1)))).collect();
        format!("{PLAIN}a0 = rows\n{links}goal g: a{}", length - 1)
    };
    assert_edge(64, "nested too deeply", |length| chain("@", length));
    assert_edge(17, "the spec is too large", |length| chain("@ + @", length));
    assert!(outcome(&chain("@ + @", 60)).contains("the spec is too large"));
}

#[test]
fn chains_of_operators() {
    assert_edge(256, "too long", |length| format!("{PLAIN}goal g: rows{}", " + 1".repeat(length)));
    assert_edge(256, "too long", |length| format!("{PLAIN}goal g: {}rows", "-".repeat(length)));
}

#[test]
fn long_chains_inside_one_another() {
    for (opening, depth) in [("if a then ".repeat(700), 36), ("if a then ".repeat(250), 60), ("-".repeat(255), 63)] {
        let nested = format!("{PLAIN}goal g: ({}1{})", (opening + "(").repeat(depth), ")".repeat(depth));
        assert!(outcome(&nested).contains("too long"));
    }
}

#[test]
fn whatever_is_copied_counts_towards_the_size() {
    let doubled: String = (0..14).map(|n| format!("a{} = a{n} + a{n}\n", n + 1)).collect();
    let pieces: String = (0..14).map(|n| format!("piece p{} = p{n} p{n}\n", n + 1)).collect();
    let goals: String = (0..256).map(|n| format!("goal g{n}: distance\n")).collect();
    let many = |word: &str| vec![word; 50_000].join(",");
    let nested = (0..28).fold("1".to_owned(), |inner, _| format!("(if ({inner}, 1).b[1] then 1 else 2)"));
    for rest in [
        format!("a0 = (1, 1).count(along {})\n{doubled}goal g: a14", many("all")),
        format!("a0 = count(symbol == '{}')\n{doubled}goal g: a14", many("abc")),
        format!("start at (1, 1) heading {}\n{goals}", many("all")),
        format!("mark m; piece p0 = holds {}\n{pieces}place 1 p14 on floor; goal g: find", many("m")),
        format!("thing b; goal g: {nested}"),
    ] {
        assert!(outcome(&format!("{PLAIN}{rest}")).contains("the spec is too large"), "{}", &rest[..30]);
    }
}

#[test]
fn jumps() {
    assert_edge(4096, "too many jumps", |count| {
        let jumps: Vec<String> = (1..=count).map(|far| format!("jump ({far}, 0)")).collect();
        format!("{PLAIN}moves {{ {} }}\nstart at (1, 1)\ngoal g: distance", jumps.join(", "))
    });
}

#[test]
fn choices_in_one_move() {
    let repeated = |count: usize| {
        format!("{PLAIN}mark m; action a heading up: repeat {count} _ -> m\nfinish after 1; goal g: distance")
    };
    assert_edge(1024, "too many choices", repeated);
    assert!(outcome(&repeated(1 << 30)).contains("too many choices"));
}

#[test]
fn goals_tiles_and_placements() {
    assert_edge(256, "too many goals", |goals| {
        (0..goals).fold(PLAIN.into(), |spec, goal| format!("{spec}goal g{goal}: 1\n"))
    });
    assert_edge(254, "too many symbols", |symbols| {
        let others: String = (1..symbols).map(|symbol| format!(", '{symbol}'")).collect();
        format!("input {{ grid of words }}\ncells {{ '.'{others} any: pass }}\ngoal g: 1")
    });
    assert_edge(6, "`place` statements", |places| {
        format!("{PLAIN}{}goal g: find", "place any block on floor\n".repeat(places))
    });
}

#[test]
fn fields() {
    let lines = |count, line: &str| (0..count).map(|n: usize| line.replace('@', &n.to_string())).collect::<String>();
    assert_edge(64, "too many fields", |count| format!("{PLAIN}{}goal g: find", lines(count, "choose f@: 1..1\n")));
    let layered = |count| {
        format!("input {{ grid of chars\n{}}}\ncells {{ '.' a: pass }}\ngoal g: 1", lines(count, "layer f@ of chars\n"))
    };
    assert!(Spec::parse("test.puz", &layered(64)).is_ok());
    assert!(outcome(&layered(65)).contains("too many fields"));
}

#[test]
fn registers() {
    let walker = |registers: String| format!("{PLAIN}{registers}\nstart at (1, 1) heading up\ngoal g: distance");
    assert_edge(1 << 32, "too many values", |values| walker(format!("register r: 1..{values}")));
    assert_edge(62, "no room", |members| walker(format!("register r: 0..3; register s: set of 1..{members}")));
    assert!(outcome(&walker("register r: 0..1000000000000000000".into())).contains("too many values"));
}

#[test]
fn cells() {
    let spec = parse(
        "input { read rows, cols; grid rows by cols filled '.' }\ncells { '.' floor: pass }\ngoal g: count(floor)",
    );
    assert_eq!(spec.solve("8192 16384").unwrap(), "134217728\n");
    assert_eq!(spec.solve("33554432 1").unwrap(), "33554432\n");
    for header in ["8192 16385", "33554433 1", "1000000000 1000000000", "9223372036854775807 9223372036854775807"] {
        assert!(spec.solve(header).unwrap_err().to_string().contains("is too large"));
    }
}

#[test]
fn a_search_too_large_for_the_solver() {
    let ran = puzzler(&["run", "queens", "--set", "n=3000"], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains("the search is too large"), "{}", ran.stderr);
}

/// The same text, for ever.
struct Endless(Vec<u8>, usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.0[self.1..]).read(buffer)?;
        self.1 = (self.1 + count) % self.0.len();
        Ok(count)
    }
}

#[test]
fn endless_inputs() {
    let spec = parse(&format!("{PLAIN}goal g: 1"));
    for (text, message) in [
        (".".repeat(9999) + "\n", "is too large"),
        ("\n".repeat(9999), "blank lines"),
        (".".repeat(9999), "longer than"),
    ] {
        let error = spec.solve(Input::new("endless", Endless(text.into(), 0))).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(spec.solve(("\n".repeat(1 << 20) + ".").as_str()).unwrap(), "1\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_memory_is_never_an_abort() {
    let mut shell = std::process::Command::new("sh");
    let script = r#"ulimit -v 300000; exec "$0" run queens --set n=2000 --memory-limit 4G"#;
    let ran = support::run(shell.args(["-c", script, env!("CARGO_BIN_EXE_puzzler")]), "");
    assert_eq!((ran.status, ran.stdout.as_str()), (3, ""), "{}", ran.stderr);
}

#[test]
fn memory_and_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counter.puz");
    let counter = "register n: 0..4000000000\nmoves { all then n += 1 }\nstart at (1, 1)\ngoal g: routes";
    std::fs::write(&path, format!("{PLAIN}{counter}")).unwrap();
    for (option, amount, message) in [("--memory-limit", "40M", "memory limit"), ("--time-limit", "0.1", "time limit")]
    {
        let ran = puzzler(&["run", path.to_str().unwrap(), option, amount], "..\n..\n");
        assert_eq!((ran.status, ran.stdout.as_str()), (3, ""));
        assert!(ran.stderr.contains(message), "{}", ran.stderr);
    }
}

#[test]
fn items_in_a_list() {
    const MOST: usize = 1 << 24;
    let spec =
        parse("input { read headings hs; grid of chars }; spell up '^'; cells { '.' a: pass }; goal g: size(hs)");
    let error = spec.solve(format!("{}\n\n.\n", "^".repeat(MOST + 1)).as_str()).unwrap_err();
    assert!(error.to_string().contains(&format!(":1:{}: a list has more than", MOST + 1)), "{error}");
}
