//! The examples of docs/library.md, which quotes them.

use std::time::{Duration, Instant};

use puzzler::{AnswerValue, Error, GoalKind, Options, Result, Spec, Status, Stop};

#[test]
fn solve_a_grid() -> Result<()> {
    let spec = Spec::parse(
        "islands.puz",
        "input { grid of chars }
         cells { '#' land: pass;  '.' sea: pass }
         goal islands: count(each region(land))",
    )?;
    assert_eq!(spec.solve("##.#\n#..#\n")?, "2\n");
    Ok(())
}

#[test]
fn read_an_answer() -> Result<()> {
    let spec = Spec::bundled("labyrinth").unwrap();
    spec.run("2 2\nA#\n.B\n", &Options::default(), |answer| {
        assert_eq!((answer.goal(), answer.goal_kind()), ("walk", GoalKind::One));
        assert_eq!(answer.status(), Status::Solved);
        assert_eq!(answer.text(), "YES\n2\nDR\n");
        assert_eq!(answer.typed_value(), Some(AnswerValue::Number(2)));
        assert_eq!(answer.route()?.len(), 3);
        Ok(())
    })
}

#[test]
fn show_two_solutions() -> Result<()> {
    let spec = Spec::bundled("light-up").unwrap();
    let mut options = Options::default();
    options.unique = true;
    spec.run("...\n1..\n...\n", &options, |answer| {
        let (verdict, differences) = answer.uniqueness_report().unwrap();
        assert_eq!(verdict, "the solution is not unique");
        assert!(differences[0].starts_with("(1, 1): "));
        assert!(answer.html()?.contains("another solution"));
        Ok(())
    })
}

#[test]
fn check_without_solving() -> Result<()> {
    let (spec, options) = (Spec::bundled("light-up").unwrap(), Options::default());
    spec.check(".4.\n", &options)?;
    spec.inspect(".4.\n", &options, |prospect| {
        assert!(prospect.explanation()?.contains("1 row by 3 columns"));
        assert!(prospect.conflict()?.contains("at (1, 2)"));
        Ok(())
    })
}

#[test]
fn place_a_mistake() {
    let spec = Spec::bundled("labyrinth").unwrap();
    let Err(Error::Invalid(mistakes)) = spec.solve("2 2\nA?\n.B\n") else { panic!("the grid is wrong") };
    assert_eq!(mistakes[0].message(), "unknown symbol '?' in row 1");
    assert_eq!(mistakes[0].labels().next().unwrap().start, (2, 2));
}

#[test]
fn limit_the_time() {
    let spec = Spec::bundled("queens").unwrap();
    let mut options = Options::default();
    options.budget.deadline = Some(Instant::now() + Duration::from_millis(50));
    let ended = spec.run("30\n", &options, |_| Ok(()));
    assert!(matches!(ended, Err(Error::Stopped(Stop::Time))));
}
