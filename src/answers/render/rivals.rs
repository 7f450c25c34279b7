//! Two solutions side by side, and where they differ.

use super::figure::{Badge, Figure};
use super::glyph::exits;
use crate::answers::solve::{Answer, GoalKind, Status, choose_otherwise};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::language::rules::{Domain, TileId, Value};
use crate::meaning::{Config, Problem, Scene};

/// The differences between two solutions that are put in words. The pictures mark them all.
const MOST_DIFFERENCES: usize = 8;

impl Answer<'_> {
    /// [`Answer::is_unique`] in words: a verdict, and then a line for each of the first few differences.
    pub fn uniqueness_report(&self) -> Option<(String, Vec<String>)> {
        let what = if self.goal_kind() == GoalKind::Optimum { "optimum" } else { "solution" };
        let is_none_counted = self.goal_kind() == GoalKind::Count && self.outcome.answer == Some(Value::Int(0));
        let verdict = match self.is_unique()? {
            true => format!("the {what} is unique"),
            false if self.status() == Status::NoSolution || is_none_counted => {
                "not unique: there is no solution".into()
            }
            false => format!("the {what} is not unique"),
        };
        let mut differences = differences(self);
        let mut lines: Vec<String> = differences.by_ref().take(MOST_DIFFERENCES).collect();
        let more = differences.count();
        if more > 0 {
            lines.push(format!("and {more} more"));
        }
        Some((verdict, lines))
    }
}

impl<'a> Figure<'a> {
    /// What there is to show of an answer: what is forced, or two solutions that differ, or else its one solution.
    pub fn all_of(answer: &'a Answer, most_steps: usize) -> Result<Vec<Self>> {
        if let Some(forced) = Self::forced(answer) {
            return Ok(vec![forced]);
        }
        if answer.witnesses() == 2 { Self::rivals(answer, most_steps) } else { Ok(vec![Self::of(answer, most_steps)?]) }
    }

    /// The figures of an answer's winner and its rival, with the places where they differ flagged.
    pub fn rivals(answer: &'a Answer, most_steps: usize) -> Result<Vec<Self>> {
        let Some((winner, rival)) = answer.outcome.winner.as_ref().zip(answer.outcome.rival.as_ref()) else {
            return Ok(Vec::new());
        };
        let problem = answer.problem;
        let cells = differing_cells(&[winner, rival].map(|config| problem.scene(config)));
        let figure = |(config, which): (&Config, &str)| {
            let mut figure = Self::of_solution(answer, Some(config), most_steps)?;
            let starts: Vec<Place> = figure.scene.start_states().map(|start| start.place).collect();
            let starts = starts.into_iter().filter(|_| winner.start != rival.start);
            figure.award(Badge::Flagged, cells.iter().copied().chain(starts), "differs");
            figure.caption = match problem.goal.question.objective() {
                Some(_) => format!("{}, {which} way", figure.caption),
                None => format!("{}: {which} solution", answer.goal()),
            };
            Ok(figure)
        };
        [(winner, "one"), (rival, "another")].into_iter().map(figure).collect()
    }
}

/// Each difference between an answer's winner and its rival, in words.
fn differences<'a>(answer: &'a Answer) -> impl Iterator<Item = String> + 'a {
    let problem = answer.problem;
    answer.outcome.winner.iter().zip(&answer.outcome.rival).flat_map(move |(winner, rival)| {
        let contrast = |what: String, [first, second]: [String; 2]| format!("{what}: {first}, or {second}");
        let starts = || [winner, rival].map(|config| describe_start(problem, config));
        let start = (winner.start != rival.start).then(|| contrast("start".to_owned(), starts()));
        let scenes = [winner, rival].map(|config| problem.scene(config));
        start.into_iter().chain(differing_cells(&scenes).into_iter().map(move |cell| {
            contrast(format!("{:?}", problem.shape.coordinates(cell)), describe_choices(&scenes, cell))
        }))
    })
}

fn differing_cells(scenes: &[Scene; 2]) -> Vec<Place> {
    let [one, other] = scenes;
    one.problem.shape.cells().filter(|&cell| choose_otherwise(one, other, cell)).collect()
}

/// A cell's number in a chosen field, or else the sides by which it is joined. A part's number would differ
/// wherever an earlier part had changed.
fn choice(scene: &Scene, field: usize, cell: Place) -> (Option<i64>, Headings) {
    let (problem, filled) = (scene.problem, &scene.chosen[field]);
    match problem.rules.chosen[field].domain {
        Domain::Numbers(_) => (filled.get(cell), Headings::NONE),
        Domain::Links | Domain::Parts => {
            (None, Headings::FOUR.iter().filter(|&side| problem.is_joined(field, filled, cell, side)).collect())
        }
    }
}

/// What each of two solutions has at a cell, where they disagree.
fn describe_choices(scenes: &[Scene; 2], cell: Place) -> [String; 2] {
    let ([one, other], problem) = (scenes, scenes[0].problem);
    scenes.each_ref().map(|scene| {
        let piece = (one.tiles[cell.index()] != other.tiles[cell.index()])
            .then(|| describe_piece(problem, scene.tiles[cell.index()]));
        let fields = (0..one.chosen.len()).filter(|&field| choice(one, field, cell) != choice(other, field, cell));
        let fields = fields.map(|field| match (&problem.rules.chosen[field].name, choice(scene, field, cell)) {
            (name, (Some(number), _)) => format!("{name} = {number}"),
            (name, (None, Headings::NONE)) => format!("{name} goes nowhere"),
            (name, (None, sides)) => {
                format!("{name} goes {}", sides.iter().map(Heading::name).collect::<Vec<_>>().join(" and "))
            }
        });
        piece.into_iter().chain(fields).collect::<Vec<_>>().join(" with ")
    })
}

fn describe_start(problem: &Problem, config: &Config) -> String {
    let place = config.start.place.map(|place| format!("at {:?}", problem.shape.coordinates(place)));
    let heading = config.start.heading.map(|heading| format!("heading {}", heading.name()));
    place.into_iter().chain(heading).collect::<Vec<_>>().join(" ")
}

/// A piece as the spec writes it, and which way it is turned if that text stands for several.
fn describe_piece(problem: &Problem, tile: TileId) -> String {
    let (piece, rules) = (problem.rules.piece(tile), problem.rules);
    let written = super::excerpt(problem.puzzle.quote(piece.origin.0));
    if rules.pieces.iter().filter(|other| other.origin.0 == piece.origin.0).count() == 1 {
        return format!("`{written}`");
    }
    let names = |headings: Headings| headings.iter().map(Heading::name).collect::<Vec<_>>().join(", ");
    let rows = piece.table().into_iter().flat_map(|table| {
        let turned = problem.puzzle.compass.iter().filter(|&heading| !table.rows(heading).is_empty());
        turned.map(|heading| format!("{} -> {}", heading.name(), names(exits(table, heading))))
    });
    let emits = (!piece.emits.is_empty()).then(|| format!("emit {}", names(piece.emits)));
    format!("`{}`", emits.into_iter().chain(rows).collect::<Vec<_>>().join("; "))
}
