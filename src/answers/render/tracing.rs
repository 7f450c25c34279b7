//! Working out what happens on a figure's board: its light, regions, routes and moves.

use std::sync::Arc;

use super::borders::Border;
use super::figure::{Badge, Figure, Highlight};
use super::legend::Sample;
use super::story::Story;
use super::subject::{self, Counted};
use super::trail::{Trail, emitting_tiles, has_emitting_things};
use super::wash::Wash;
use super::{excerpt, optional};
use crate::answers::wording::counted;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::language::rules::{Atom, Expr, Jump, Measure, Row, Table};
use crate::meaning::things::Holdings;
use crate::meaning::{Config, Problem};

impl Figure<'_> {
    /// Adds each layer that can be worked out. Each trail keeps up to `most_steps` of its steps.
    pub(super) fn trace(&mut self, config: Option<&Config>, most_steps: usize) -> Result<()> {
        self.is_traced = true;
        optional(self.trace_light(most_steps))?;
        optional(self.lay_wash())?;
        optional(self.trace_traveller(most_steps))?;
        optional(self.highlight_objective())?;
        optional(self.tell_story(config))?;
        Ok(())
    }

    fn trace_light(&mut self, most_steps: usize) -> Result<()> {
        if emitting_tiles(&self.scene).next().is_some() || has_emitting_things(&self.scene) {
            self.light = Some(Trail::light(&self.scene, most_steps)?);
            self.keys.push((Sample::Light, "light".to_owned()));
        }
        Ok(())
    }

    /// A pencil puzzle's regions show by its own lines, and regions of things change with each move.
    fn lay_wash(&mut self) -> Result<()> {
        if self.pencil.is_none() && self.scene.problem.rules.actions.is_none() {
            self.wash = Wash::of(&self.scene)?;
        }
        if let Some(wash) = &self.wash {
            self.keys.push((Sample::Wash, wash.label.clone()));
            if !wash.is_distance {
                self.borders.outline(Border::Region, self.scene.problem.shape, |cell| wash.numbers.get(cell));
            }
        }
        Ok(())
    }

    fn tell_story(&mut self, config: Option<&Config>) -> Result<()> {
        let Some(story) = Story::of(&self.scene)? else { return Ok(()) };
        let mut scene = self.scene.problem.scene(config.unwrap_or(&Config::default()));
        scene.holdings = Holdings::of(Arc::clone(&story.last));
        let mut last = Self::of_scene(scene, self.is_settled, false, String::new());
        last.trace_light(0)?;
        last.tracks = story.tracks();
        self.notes.extend(story.told(&self.scene));
        self.sequel = Some((Box::new(last), story.ending));
        Ok(())
    }

    /// Shows the best route if the goal is about one and there is one, and else all that is reached.
    fn trace_traveller(&mut self, most_steps: usize) -> Result<()> {
        let Problem { goal, rules, .. } = self.scene.problem;
        if !subject::travels(goal) {
            return Ok(());
        }
        let route = subject::route(&self.scene)?;
        if let Some(&last) = route.last() {
            self.traveller = Some(Trail::route(&self.scene, route, most_steps)?);
            self.is_route = true;
            self.award(Badge::Finish, rules.finish.as_ref().map(|_| last.place), "finish");
            self.keys.push((Sample::Traveller, "best route".to_owned()));
        } else if !forks(&rules.moves) {
            // Lines for a traveller that forks on open floor would be a mesh, not a picture.
            self.traveller = Some(Trail::flood(&self.scene, most_steps)?);
            self.keys.push((Sample::Traveller, "traveller".to_owned()));
        } else if self.wash.is_none() && subject::counted_cells(&self.scene)?.is_none() {
            let visited = self.scene.marked(Measure::Visited)?.clone();
            self.highlight_cells(&visited, "visited");
        }
        Ok(())
    }

    fn highlight_objective(&mut self) -> Result<()> {
        let problem = self.scene.problem;
        // The wash shows the groups already.
        if self.wash.is_some() && subject::counts_groups(problem.goal) {
            return Ok(());
        }
        let Some(Counted { condition, cells, span }) = subject::counted_cells(&self.scene)? else {
            return Ok(());
        };
        if self.wash.is_some() && condition == Expr::TRUE {
            return Ok(());
        }
        self.highlight = match condition {
            Expr::Atom(Atom::Measure(Measure::Lit)) => Highlight::Lit,
            Expr::Atom(Atom::Measure(Measure::Visited)) if self.traveller.is_some() && !self.is_route => {
                Highlight::Travelled
            }
            _ if cells.iter().all(|cell| self.glyph(cell).is_chosen) => Highlight::Chosen,
            _ => Highlight::Own,
        };
        self.highlight_cells(&cells, &excerpt(problem.puzzle.quote(span)));
        if self.highlight == Highlight::Chosen {
            self.keys.retain(|(sample, _)| *sample != Sample::Badge(Badge::Counted));
        }
        Ok(())
    }

    fn highlight_cells(&mut self, cells: &Plane, what: &str) {
        self.award(Badge::Counted, cells.iter(), &format!("{what}: {}", counted(cells.count(), "cell")));
    }
}

/// Whether a table offers more than one way on, for some heading.
fn forks(table: &Table) -> bool {
    let ways = |row: &Row| {
        let first = &row.branches[0];
        first.moves().count() + first.jumps.iter().map(Jump::most_landings).sum::<usize>()
    };
    table.0.iter().any(|rows| rows.iter().map(ways).sum::<usize>() > 1)
}
