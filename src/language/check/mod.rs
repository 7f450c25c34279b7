//! From a syntax tree to checked rules, reporting every independent error.
//!
//! A function here that returns `None` has reported why, and its callers stay silent, so one mistake
//! makes one message. Each goal is checked in a scope of its own; the same complaint from several
//! goals is kept once.

mod actions;
mod aggregate;
mod calls;
mod chosen;
mod declared;
mod expression;
mod fields;
mod format;
mod goal;
mod headings;
mod legend;
mod lints;
mod names;
mod operators;
mod pattern;
mod piece;
mod placements;
mod places;
mod settings;
mod site;
mod table;
mod template;
mod things;
mod totals;
mod traps;
mod traveller;
mod words;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::{Diagnostic, Error, Result, Source, Span};
use crate::base::geometry::Headings;
use crate::base::limits::{MAX_GOALS, MAX_SPEC_PARTS};
use crate::language::rules::{Condition, Expectation, FileTotal, Format, Goal, Legend, NameId, Puzzle, Type};
use crate::language::syntax::tree::{self, Statement, StatementKind as Kind, Tree};
pub use declared::declared_names;
use names::Binding;
use site::Site;

const RENAME: &str = "remove or rename one of the two";

/// Parses and checks a spec. Each setting is a name and the value that replaces its own.
pub fn check(source: Arc<Source>, settings: &[(String, String)]) -> Result<Puzzle> {
    let (tree, errors) = crate::language::syntax::parse(&source.text).map_err(|error| error.within(&source))?;
    let mut checker = Checker { statements: &tree.statements, settings, errors, ..Checker::default() };
    checker.note_unparsed(&tree);
    let puzzle = checker.puzzle(&source);
    let mut errors = checker.errors;
    errors.sort_by_cached_key(|error| error.labels.first().map_or(0, |(span, _)| span.start + 1));
    match puzzle {
        Some(puzzle) if errors.is_empty() => Ok(puzzle),
        _ => Err(Error::Invalid(errors).within(&source)),
    }
}

#[derive(Default)]
struct Checker<'t> {
    statements: &'t [Statement],
    settings: &'t [(String, String)],
    errors: Vec<Diagnostic>,
    /// The words in text that did not parse. Nothing is said about their being missing.
    excused: FxHashSet<&'t str>,

    names: FxHashMap<&'t str, (Span, Binding<'t>)>,
    /// The definitions of the current goal's `with`.
    locals: FxHashMap<&'t str, (Span, Binding<'t>)>,
    /// The declarations that something refers to.
    used: FxHashSet<Span>,
    unused: Vec<(&'t str, (Span, Binding<'t>))>,
    /// The declarations and uses of the definitions and pieces that are being written out, outermost first.
    expanding: Vec<(Span, Span)>,
    /// How many expressions enclose the one that is being checked.
    depth: usize,
    /// The size of the spec so far, with its definitions and pieces written out.
    parts: usize,

    compass: Headings,
    wraps: bool,
    spelling: [String; 8],
    legend: Legend,
    /// By symbol, its entry; the rim's, if it has one, comes first.
    entries: Vec<Option<&'t tree::LegendLine>>,
    format: Format,
    sources: fields::FieldSources,
    piece_names: Vec<String>,

    /// The piece names whose cells a choice of the current goal can change.
    chosen_names: Vec<NameId>,
    chooses_pieces: bool,
    /// Whether a choice of the current goal can change where light goes.
    chooses_sight: bool,
    inventory: things::Inventory<'t>,
    measures: lints::Measures,
    totals: Vec<FileTotal>,
    /// The warnings about what is unlikely to be meant.
    traps: Vec<Diagnostic>,
}

impl<'t> Checker<'t> {
    fn note_unparsed(&mut self, tree: &'t Tree) {
        let words =
            tree.unparsed.iter().flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        self.excused.extend(words);
    }

    fn puzzle(&mut self, source: &Arc<Source>) -> Option<Puzzle> {
        let title = self.only("puzzle", |kind| match kind {
            Kind::Title(title) => Some(title.text.clone()),
            _ => None,
        });
        self.read_compass();
        self.read_spellings();
        self.read_legend();
        self.declare_names();
        self.declare_things();
        self.read_format();
        self.check_settings();
        self.infer_carried_types();

        let goals = self.goals();
        self.check_sides_have_rim();
        let input_goal = goals.as_ref().and_then(|goals| self.input_goal(goals.first()?));
        let (expectations, limits) = self.input_conditions();
        let (limits, file_limits) = self.split_limits(limits);
        let totals = std::mem::take(&mut self.totals);
        self.check_unused_declarations();
        let warnings = self.warnings().into_iter().map(|warning| warning.within(source)).collect();
        Some(Puzzle {
            source: Arc::clone(source),
            title: title.map(|(_, title)| title),
            goals: goals?,
            input_goal,
            format: std::mem::take(&mut self.format),
            legend: std::mem::take(&mut self.legend),
            compass: self.compass,
            wraps: self.wraps,
            spelling: std::mem::take(&mut self.spelling),
            piece_names: std::mem::take(&mut self.piece_names),
            expectations,
            limits,
            file_limits,
            totals,
            warnings,
        })
    }

    fn written_goals(&self) -> impl Iterator<Item = (Span, &'t tree::WrittenGoal)> + use<'t> {
        self.statements.iter().filter_map(|statement| match &statement.kind {
            Kind::Goal(goal) => Some((statement.span, &**goal)),
            _ => None,
        })
    }

    fn goals(&mut self) -> Option<Vec<Goal>> {
        if let Some((span, _)) = self.written_goals().nth(MAX_GOALS) {
            let error = Diagnostic::error("too many goals").label(span, format!("a spec has at most {MAX_GOALS}"));
            return self.fail(error.hint("split the spec"));
        }
        if self.written_goals().next().is_none() {
            self.missing("goal", "add one, such as `goal answer: count(lit)`");
            // The rules are otherwise checked as each goal sees them.
            self.rules(&[]);
        }
        let mut seen = FxHashMap::default();
        let mut chosen_names = Vec::new();
        let goals = self.written_goals().map(|(span, goal)| {
            if let Some(first) = seen.insert(&goal.name.text, goal.name.span) {
                self.repeated(&format!("the goal `{}`", goal.name.text), [first, goal.name.span], RENAME);
            }
            let goal = self.goal(goal, span);
            chosen_names.append(&mut self.chosen_names);
            goal
        });
        let goals = every(goals);
        self.locals.clear();
        self.chosen_names = chosen_names;
        goals
    }

    /// The `expect` and the `limit` statements.
    fn input_conditions(&mut self) -> (Vec<Expectation>, Vec<Condition>) {
        let (mut expectations, mut limits) = (Vec::new(), Vec::new());
        for statement in self.statements {
            match &statement.kind {
                Kind::Expect(condition, message) => {
                    let message = message.as_ref().and_then(|message| self.template(message, Site::EXPECT));
                    let condition = self.condition(condition, Site::EXPECT);
                    expectations.extend(condition.map(|condition| Expectation { condition, message }));
                }
                Kind::Limit(condition) => limits.extend(self.condition(condition, Site::LIMIT)),
                _ => {}
            }
        }
        (expectations, limits)
    }

    fn condition(&mut self, written: &'t tree::Expression, site: Site) -> Option<Condition> {
        Some(Condition { expr: self.typed(written, Type::Condition, site)?, span: written.span })
    }

    /// The statement of a sort that a spec has at most once.
    fn only<T>(&mut self, keyword: &str, pick: impl Fn(&'t Kind) -> Option<T>) -> Option<(Span, T)> {
        self.only_among(self.statements, keyword, pick)
    }

    /// The goal's own statement of such a sort, or else the outer one.
    fn own_or_outer<T>(
        &mut self,
        with: &'t [Statement],
        keyword: &str,
        pick: impl Fn(&'t Kind) -> Option<T>,
    ) -> Option<(Span, T)> {
        let outer = self.only(keyword, &pick);
        self.only_among(with, keyword, pick).or(outer)
    }

    fn only_among<T>(
        &mut self,
        statements: &'t [Statement],
        keyword: &str,
        pick: impl Fn(&'t Kind) -> Option<T>,
    ) -> Option<(Span, T)> {
        let mut found = statements.iter().filter_map(|statement| Some((statement.span, pick(&statement.kind)?)));
        let first = found.next()?;
        let opening = |span: Span| Span::from(span.start..span.start + keyword.len());
        let hint = match keyword {
            "start" | "finish" => {
                format!("list all the places in one, as in `{keyword} at A, B`, or give each goal its own after `with`")
            }
            "input" | "cells" | "moves" => "join the two in one pair of braces".to_owned(),
            _ => "remove one of the two".to_owned(),
        };
        for (again, _) in found {
            self.repeated(&format!("`{keyword}`"), [opening(first.0), opening(again)], &hint);
        }
        Some(first)
    }

    fn repeated(&mut self, what: &str, [first, again]: [Span; 2], hint: &str) {
        let error = Diagnostic::error(format!("{what} is defined twice"));
        let error = error.label(first.max(again), "defined again here").label(first.min(again), "first defined here");
        self.report(error.hint(hint));
    }

    /// Reports that the spec lacks a statement, unless it may be among what did not parse.
    fn missing(&mut self, keyword: &str, hint: &str) {
        if self.excused.is_empty() {
            let end = self.statements.last().map_or(0, |last| last.span.end);
            let error = Diagnostic::error(format!("the spec has no `{keyword}`"));
            self.report(error.label((end..end).into(), "the spec ends here").hint(hint));
        }
    }

    fn report(&mut self, error: Diagnostic) {
        const MOST_ERRORS: usize = 200;
        let is_same =
            |other: &Diagnostic| other.message == error.message && other.labels.first() == error.labels.first();
        if self.errors.len() < MOST_ERRORS && !self.errors.iter().any(is_same) {
            self.errors.push(error);
        }
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    /// Counts parts of the spec as written out, and fails once there are too many.
    fn spend(&mut self, parts: usize, span: Span) -> Option<()> {
        let was_within = self.parts <= MAX_SPEC_PARTS;
        self.parts += parts;
        if was_within && self.parts > MAX_SPEC_PARTS {
            let span = self.outermost_use().unwrap_or(span);
            let label = format!("with its definitions written out, the spec passes {MAX_SPEC_PARTS} parts here");
            let error = Diagnostic::error("the spec is too large").label(span, label);
            self.report(
                error.hint("a definition is copied wherever it is used; avoid chains that use the previous one twice"),
            );
        }
        (self.parts <= MAX_SPEC_PARTS).then_some(())
    }

    /// Counts a copy of some text, as the parts that would take as much memory.
    fn spend_on_text(&mut self, text: &str, span: Span) -> Option<()> {
        const BYTES_OF_A_PART: usize = 32;
        self.spend(text.len() / BYTES_OF_A_PART, span)
    }

    /// Checks something only to see what it comes to. That reports nothing, and counts as no use of any name.
    fn on_trial<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (errors, traps, parts) = (std::mem::take(&mut self.errors), std::mem::take(&mut self.traps), self.parts);
        let checked = self.without_using(check);
        (self.errors, self.traps, self.parts) = (errors, traps, parts);
        checked
    }

    /// Checks something that counts as no use of any name, header value or measure.
    fn without_using<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (used, fields) = (self.used.clone(), self.format.fields.clone());
        let measures = std::mem::take(&mut self.measures);
        let checked = check(self);
        (self.used, self.format.fields, self.measures) = (used, fields, measures);
        checked
    }
}

/// All the results, if none failed. Unlike `collect`, it checks every one, so each error is reported.
fn every<T>(results: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// Checks a part that may be left out. The outer `None` means that it is written, and wrong.
fn optional<T, U>(written: Option<T>, check: impl FnOnce(T) -> Option<U>) -> Option<Option<U>> {
    written.map_or(Some(None), |written| check(written).map(Some))
}
