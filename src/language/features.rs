//! The feature gate: what a goal uses, so that a method can decline whatever it does not understand.
//!
//! Each method lists its [`Features`], and the planner asks it only about goals that use no others. The
//! code here takes every type of the rules apart with no `..` and no `_` pattern for a whole variant.
//! So a new field or variant stops the build in this file, and once it has a feature, every method
//! declines it until that method says otherwise.

#![deny(clippy::wildcard_enum_match_arm)]

mod things;

use crate::base::error::Span;
use crate::base::geometry::Headings;
use crate::language::rules::{
    Aggregate, Atom, Behaviour, Branch, Connected, Connection, Demand, Elsewhere, Expr, Finish, Fold, Goal, JumpKind,
    Locator, Measure, Needs, Piece, Placement, Puzzle, Range, Register, Row, Rules, Start, Table, Terms, Update, Value,
};
use crate::language::rules::{ChosenField, Domain};

/// Declares the features, each with the words that follow "it does not understand".
macro_rules! features {
    ($($variant:ident => $words:literal,)*) => {
        /// Something that a spec may use, and that a method may not understand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($variant,)*
            Jump(JumpKind),
            Fold(Fold),
            Measure(Measure),
        }

        /// The features that are no row of a table, only so that they are numbered.
        enum PlainFeature { $($variant),* }

        impl Feature {
            const PLAIN: &[Self] = &[$(Self::$variant),*];

            pub fn words(self) -> &'static str {
                match self {
                    $(Self::$variant => $words,)*
                    Self::Jump(kind) => kind.words(),
                    Self::Fold(fold) => fold.row().help.form,
                    Self::Measure(measure) => measure.name(),
                }
            }

            const fn bit(self) -> usize {
                match self {
                    $(Self::$variant => PlainFeature::$variant as usize,)*
                    Self::Fold(fold) => Self::PLAIN.len() + fold as usize,
                    Self::Measure(measure) => Self::PLAIN.len() + Fold::ALL.len() + measure as usize,
                    Self::Jump(kind) => Self::PLAIN.len() + Fold::ALL.len() + Measure::ALL.len() + kind as usize,
                }
            }
        }
    };
}

features! {
    Diagonals => "diagonal headings",
    Wrap => "a board that wraps",

    Emit => "pieces that emit light",
    Block => "pieces that block",
    Absorb => "pieces that absorb",
    Table => "pieces with tables",

    Pivot => "pivots",
    From => "moves from another cell",
    Else => "`else` in a table",
    Guard => "an `if` on a move or a finish",
    Cost => "the costs of moves",
    Deadline => "`before`",
    Register => "registers",
    RegisterStart => "registers that start at a given value",
    SetRegister => "set registers",

    Price => "prices",
    ChosenPiece => "`choose` in the legend",
    PlacedPiece => "`place`",
    ChosenStart => "a chosen start",
    ChosenNumber => "chosen numbers",
    ChosenLink => "chosen links",
    ChosenPart => "chosen parts",
    ChosenField => "reading a chosen field",

    Coordinates => "`row` and `col`",
    Adjacent => "`adjacent`",
    RouteEnd => "the ends of the route",
    Conditional => "`if` as a value",
    Function => "functions of values",
    Symbols => "symbols as values",
    Heading => "`heading`",
    CellLeft => "terms that read the cell left",
    Outer => "`outer` and `same`",
    AnotherPlace => "values at another place",
    ReadField => "fields that are read",
    Has => "values that may be missing",
    Each => "`each`",
    Sight => "`along`",
    AlongRoute => "`along route`",
    RimVisit => "a function that visits the rim",
    Region => "`region`",
    Connected => "`connected`",
    Steps => "`steps`",
    AtFinish => "`highest` and `lowest`",

    Things => "things",
    Marks => "marks",
    Joined => "joined things",
    ThingTraits => "things that act on light",
    Choice => "actions that choose a match",
    Every => "`every`",
    Repeat => "`repeat`",
    Run => "runs in patterns",
    Follow => "`follow`",
    After => "`finish after`",
    Finally => "`finally`",
}

impl Feature {
    pub fn all() -> impl Iterator<Item = Self> {
        let measures = Measure::ALL.iter().copied().filter(|measure| measure.is_written()).map(Self::Measure);
        let jumps = JumpKind::ALL.iter().copied().map(Self::Jump);
        Self::PLAIN.iter().copied().chain(jumps).chain(Fold::ALL.iter().copied().map(Self::Fold)).chain(measures)
    }
}

/// A set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(u128);

const _: () =
    assert!(Feature::PLAIN.len() + Fold::ALL.len() + Measure::ALL.len() + JumpKind::ALL.len() <= u128::BITS as usize);

/// The sets that many methods understand. Adding to one is a claim about each method that names it.
impl Features {
    /// Light and a traveller that step to a neighbour by tables and terms, inside a rim.
    pub const STEPPING: Self = {
        use Feature::*;
        Self::of(&[Diagonals, Emit, Block, Absorb, Table, Pivot, Else, Guard, Cost, Register, SetRegister])
    };

    /// Jumps by numbers, and to cells.
    pub const JUMPS: Self = Self::of(&[Feature::Jump(JumpKind::By), Feature::Jump(JumpKind::To)]);

    /// Choices of pieces and of the start.
    pub const PIECE_CHOICES: Self =
        Self::of(&[Feature::Price, Feature::ChosenPiece, Feature::PlacedPiece, Feature::ChosenStart]);

    /// Counts and sums over the board or a cell's neighbours.
    pub const COUNTING: Self = Self::of(&[
        Feature::Coordinates,
        Feature::Adjacent,
        Feature::Fold(Fold::Count),
        Feature::Fold(Fold::All),
        Feature::Fold(Fold::No),
        Feature::Fold(Fold::Sum),
    ]);

    /// Where light and the traveller get to, and the traveller's routes.
    pub const REACH_AND_ROUTES: Self = Self::of(&[
        Feature::RouteEnd,
        Feature::Measure(Measure::Lit),
        Feature::Measure(Measure::Hit),
        Feature::Measure(Measure::Visited),
        Feature::Measure(Measure::OnBestRoute),
        Feature::Measure(Measure::Finishes),
        Feature::Measure(Measure::Distance),
        Feature::Measure(Measure::Routes),
        Feature::Measure(Measure::Loops),
        Feature::Measure(Measure::BestRoute),
    ]);

    /// Puzzles of beams and routes, with choices of pieces.
    pub const BEAMS: Self = Self::STEPPING.and(Self::PIECE_CHOICES).and(Self::COUNTING).and(Self::REACH_AND_ROUTES);

    pub const fn of(mut features: &[Feature]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = features {
            bits |= 1 << first.bit();
            features = rest;
        }
        Self(bits)
    }

    pub const fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub const fn contains(self, feature: Feature) -> bool {
        self.0 >> feature.bit() & 1 == 1
    }
}

/// The features that something uses, each with the place where it first does.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    all: Features,
    firsts: Vec<(Feature, Option<Span>)>,
}

impl Uses {
    /// What tracing one configuration has to understand.
    pub fn of_physics<'a>(puzzle: &Puzzle, rules: &'a Rules) -> &'a Self {
        rules.uses.get_or_init(|| {
            let mut uses = Self::default();
            uses.board(puzzle);
            uses.physics(rules);
            uses
        })
    }

    /// What a search has to understand. It does not print, so the templates play no part.
    pub fn of_goal(puzzle: &Puzzle, goal: &Goal) -> Self {
        let Goal { rules, name: _, span: _, question: _, conditions: _, prints: _, fallback: _ } = goal;
        let mut uses = Self::of_physics(puzzle, rules).clone();
        uses.choices(rules);
        goal.expressions().for_each(|(expr, span)| uses.expression(expr, span));
        uses
    }

    /// The first feature that is used and not understood.
    pub fn first_beyond(&self, understood: Features) -> Option<(Feature, Option<Span>)> {
        let is_beyond = self.all.and(understood) != understood;
        is_beyond.then(|| self.firsts.iter().copied().find(|(feature, _)| !understood.contains(*feature))).flatten()
    }

    pub fn features(&self) -> Features {
        self.all
    }

    fn add(&mut self, feature: Feature, span: impl Into<Option<Span>>) {
        if !self.all.contains(feature) {
            self.all = self.all.and(Features::of(&[feature]));
            self.firsts.push((feature, span.into().filter(|span| *span != Span::default())));
        }
    }

    fn add_if(&mut self, is_used: bool, feature: Feature, span: impl Into<Option<Span>>) {
        if is_used {
            self.add(feature, span);
        }
    }

    fn board(&mut self, puzzle: &Puzzle) {
        // The rest is about reading, checking and printing, which no method does.
        let Puzzle {
            compass,
            wraps,
            source: _,
            title: _,
            format: _,
            legend: _,
            spelling: _,
            piece_names: _,
            expectations: _,
            limits: _,
            file_limits: _,
            totals: _,
            goals: _,
            input_goal: _,
            warnings: _,
        } = puzzle;
        self.add_if(*compass == Headings::EIGHT, Feature::Diagonals, None);
        self.add_if(*wraps, Feature::Wrap, None);
    }

    /// Places, ranges and counts are worked out before any method is asked, so they use no feature.
    fn physics(&mut self, rules: &Rules) {
        let Rules {
            pieces,
            moves,
            registers,
            finish,
            things,
            actions,
            start: _,
            tiles: _,
            options: _,
            placements: _,
            chosen: _,
            straight: _,
            needs: _,
            header_atoms: _,
            memo: _,
            uses: _,
        } = rules;
        pieces.iter().for_each(|piece| self.piece(piece));
        self.table(moves);
        things.iter().for_each(|thing| self.thing(thing));
        actions.iter().for_each(|actions| self.actions(actions));
        for Register { is_set, first, span, name: _, range: _ } in registers {
            self.add_if(first.is_some(), Feature::RegisterStart, *span);
            self.add(if *is_set { Feature::SetRegister } else { Feature::Register }, *span);
        }
        if let Some(Finish { condition: Some(condition), span, places: _, headings: _ }) = finish {
            self.add(Feature::Guard, *span);
            self.expression(condition, *span);
        }
    }

    fn choices(&mut self, rules: &Rules) {
        self.add_if(rules.options.iter().any(|options| options.len() > 1), Feature::ChosenPiece, None);
        if let Some(Start { chooses_place, chooses_heading, span, places: _, headings: _ }) = &rules.start {
            self.add_if(*chooses_place || *chooses_heading, Feature::ChosenStart, *span);
        }
        for Placement { demands, tiles: _ } in &rules.placements {
            demands.iter().for_each(|Demand { span, count: _, on: _ }| self.add(Feature::PlacedPiece, *span));
        }
        for ChosenField { domain, span, name: _, on: _ } in &rules.chosen {
            let feature = match domain {
                Domain::Numbers(_) => Feature::ChosenNumber,
                Domain::Links => Feature::ChosenLink,
                Domain::Parts => Feature::ChosenPart,
            };
            self.add(feature, *span);
        }
        rules.pieces.iter().for_each(|piece| self.expression(&piece.price, piece.origin.0));
    }

    fn piece(&mut self, Piece { behaviour, emits, terms, holds, origin, price: _, shown: _, names: _ }: &Piece) {
        self.add_if(!emits.is_empty(), Feature::Emit, origin.0);
        holds.iter().for_each(|held| self.held(held, origin.0));
        self.terms(terms);
        match behaviour {
            Behaviour::Pass => {}
            Behaviour::Block => self.add(Feature::Block, origin.0),
            Behaviour::Absorb => self.add(Feature::Absorb, origin.0),
            Behaviour::Table(table) => {
                self.add(Feature::Table, origin.0);
                self.table(table);
            }
        }
    }

    fn table(&mut self, Table(rows): &Table) {
        for Row { branches, origin } in rows.iter().flatten() {
            self.add_if(branches.len() > 1, Feature::Else, origin.0);
            for branch @ Branch { pivots, jumps, origins, terms, steps: _ } in branches {
                jumps.iter().for_each(|jump| self.add(Feature::Jump(jump.kind()), origin.0));
                self.add_if(!origins.is_empty(), Feature::From, origin.0);
                branch.whereabouts().for_each(|expr| self.expression(expr, origin.0));
                self.add_if(!pivots.is_empty(), Feature::Pivot, origin.0);
                self.terms(terms);
            }
        }
    }

    fn terms(&mut self, terms: &Terms) {
        let Terms { condition, cost, before, updates, origin } = terms;
        self.add_if(before.is_some(), Feature::Deadline, origin.0);
        self.add_if(condition.is_some(), Feature::Guard, origin.0);
        self.add_if(cost.is_some(), Feature::Cost, origin.0);
        self.add_if(terms.needs().any(Needs::ENCLOSING), Feature::CellLeft, origin.0);
        let amounts = updates.iter().map(|Update { amount, register: _, change: _ }| amount);
        condition.iter().chain(cost).chain(before).chain(amounts).for_each(|expr| self.expression(expr, origin.0));
    }

    pub fn expression(&mut self, expr: &Expr, span: Span) {
        expr.walk(&mut |part| match part {
            Expr::Constant(value) => self.constant(value, span),
            Expr::Atom(atom) => self.atom(*atom, span),
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Compare(_, _) | Expr::Arithmetic(_, _, _) => {}
            Expr::If(_) => self.add(Feature::Conditional, span),
            Expr::Call(_, _, origin) => self.add(Feature::Function, origin.0),
            Expr::Member(_, _) => self.add(Feature::SetRegister, span),
            Expr::Has(_) => self.add(Feature::Has, span),
            Expr::Elsewhere(elsewhere) => self.elsewhere(elsewhere, span),
            Expr::Aggregate(aggregate) => self.aggregate(aggregate),
            Expr::Connection(connection) => self.connection(connection),
            Expr::AtFinish(at_finish) => self.at_finish(at_finish),
        });
    }

    fn constant(&mut self, value: &Value, span: Span) {
        match value {
            Value::Int(_) | Value::Big(_) | Value::Infinite | Value::Bool(_) | Value::Heading(_) => {}
            Value::Symbol(_) | Value::Nothing => self.add(Feature::Symbols, span),
            Value::List(_) => self.add(Feature::Fold(Fold::List), span),
        }
    }

    fn atom(&mut self, atom: Atom, span: Span) {
        let feature = match atom {
            Atom::Header(_) | Atom::Rows | Atom::Cols | Atom::Case => return,
            Atom::Answer | Atom::Solvable | Atom::Total(_) => return,
            Atom::Kind(_) | Atom::Piece(_) | Atom::Rim | Atom::Value { by_place: _ } => return,
            Atom::Register(_) => Feature::Register,
            Atom::Row | Atom::Col => Feature::Coordinates,
            Atom::Symbol { by_place: _ } => Feature::Symbols,
            Atom::Field(_) => Feature::ReadField,
            Atom::Adjacent => Feature::Adjacent,
            Atom::Chosen(_) | Atom::Link(_) => Feature::ChosenField,
            Atom::Heading => Feature::Heading,
            Atom::Price => Feature::Price,
            Atom::Thing(_) => Feature::Things,
            Atom::Measure(measure) => Feature::Measure(measure),
            Atom::End(_, _) => Feature::RouteEnd,
        };
        self.add(feature, span);
    }

    fn elsewhere(&mut self, Elsewhere { place, inner: _, sort: _, needs: _ }: &Elsewhere, span: Span) {
        match place {
            Locator::Outer => self.add(Feature::Outer, span),
            Locator::Step { heading: _, keeps_heading: _ } | Locator::Pair(_) => self.add(Feature::AnotherPlace, span),
            Locator::End(_) => {
                self.add(Feature::AnotherPlace, span);
                self.add(Feature::RouteEnd, span);
            }
        }
    }

    fn aggregate(&mut self, aggregate: &Aggregate) {
        let Aggregate { fold, range, each, visits_rim, span, id: _, among: _, body: _, sort: _, needs: _ } = aggregate;
        self.add(Feature::Fold(*fold), *span);
        self.add_if(each.is_some(), Feature::Each, *span);
        self.add_if(*visits_rim, Feature::RimVisit, *span);
        match range {
            Range::Board | Range::Neighbours => {}
            Range::Sight { headings: _, stop: _ } => self.add(Feature::Sight, *span),
            Range::Route => self.add(Feature::AlongRoute, *span),
        }
    }

    fn connection(&mut self, Connection { kind, span, id: _, among: _, step: _, needs: _ }: &Connection) {
        let feature = match kind {
            Connected::Region => Feature::Region,
            Connected::IsOne => Feature::Connected,
            Connected::Steps => Feature::Steps,
        };
        self.add(feature, *span);
    }
}
