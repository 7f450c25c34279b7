//! What takes tracing: the measures of light and of the traveller.
//!
//! `meaning::reference` has a function for each, which defines it.

use super::Help;
use crate::language::rules::{Needs, Type};

#[derive(Debug)]
pub struct MeasureRow {
    pub help: Help,
    pub subject: Subject,
    /// [`Needs::LIGHT`] or [`Needs::TRAVELLER`].
    pub traces: Needs,
}

/// What a measure is about, and its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Board(Type),
    Cell(Type),
    /// Some of the traveller's states. No word stands for these: other built-ins are made from them.
    States,
}

const fn of_light(name: &'static str, meaning: &'static str) -> MeasureRow {
    MeasureRow { help: Help::new(name, meaning), subject: Subject::Cell(Type::Condition), traces: Needs::LIGHT }
}

const fn of_traveller(name: &'static str, subject: Subject, meaning: &'static str) -> MeasureRow {
    MeasureRow { help: Help::new(name, meaning), subject, traces: Needs::TRAVELLER }
}

const CELLS: Subject = Subject::Cell(Type::Condition);
const CONDITION: Subject = Subject::Board(Type::Condition);
const NUMBER: Subject = Subject::Board(Type::Number);

table! {
    /// Something that takes tracing.
    Measure: MeasureRow {
        Lit => of_light("lit", "whether light enters the cell, or it emits"),
        Hit => of_light("hit", "whether light from a neighbour enters or bumps the cell"),
        Visited => of_traveller("visited", CELLS, "whether some state that can be reached is in the cell"),
        OnBestRoute => of_traveller("on best route", CELLS, "whether some route of least cost has a state in the cell"),
        Finishes => of_traveller("finishes", CONDITION, "whether a route exists"),
        Distance => of_traveller("distance", NUMBER, "the least cost of a route, or `infinite`"),
        Routes => of_traveller("routes", NUMBER, "how many routes there are, possibly `infinite`"),
        Loops => of_traveller("loops", CONDITION, "whether some state that can be reached leads back to itself"),
        Arrival => of_traveller(
            "arrival",
            Subject::Cell(Type::Number),
            "the least cost of any state in the cell that can be reached, or `infinite`",
        ),
        Length => of_traveller("length", NUMBER, "the fewest moves of a cheapest route, or `infinite`"),
        BestRoutes => of_traveller("best routes", NUMBER, "how many routes have the least cost, possibly `infinite`"),
        Longest => of_traveller("longest", NUMBER, "the greatest cost of a route, or `infinite` if there is none"),
        Bottleneck => of_traveller("bottleneck", NUMBER, "the least, over all routes, of the cost of the dearest move"),
        Route => of_traveller(
            "route",
            Subject::Board(Type::List(&Type::Heading)),
            "in a template, the headings of the moves of one cheapest route",
        ),
        BestRoute => of_traveller("the ends of the route", Subject::States, "the states of one cheapest route"),
        FinishingStates => of_traveller("the finishing states", Subject::States, "those that can be reached"),
        States => of_traveller("states", NUMBER, "with actions, how many states can be reached"),
        BestFinishes => of_traveller("the last states", Subject::States, "with actions, where the cheapest routes end"),
        BestPlay => of_traveller("the moves", Subject::States, "with actions, the states of one cheapest route"),
        LastState => of_traveller("the last state", Subject::States, "with actions, where the route that is shown ends"),
    }
}

impl Measure {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|measure| measure.is_written() && measure.name() == name)
    }

    pub const fn name(self) -> &'static str {
        self.row().help.form
    }

    /// Whether a spec has a word for it.
    pub fn is_written(self) -> bool {
        self.row().subject != Subject::States
    }

    /// Whether it can be asked of a traveller that has a `before`. Such a measure needs only each state's least cost.
    pub fn allows_deadlines(self) -> bool {
        use Measure::*;
        !self.row().traces.any(Needs::TRAVELLER)
            || matches!(self, Finishes | Distance | Arrival | Visited | Route | BestRoute)
    }

    /// Whether it holds on some cells and not on others.
    pub fn is_set_of_cells(self) -> bool {
        self.row().subject == CELLS
    }
}
