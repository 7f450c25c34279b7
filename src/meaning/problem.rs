//! One goal bound to one board.

use std::any::Any;
use std::sync::Arc;

use super::ends::Ends;
use super::{At, Choice, Config, Instruments, OpenField, Quota, RegisterSlot, Scene};
use crate::base::bits::Plane;
use crate::base::error::{Diagnostic, Error, Result, Span};
use crate::base::geometry::{Place, Shape};
use crate::base::limits::MAX_STATES;
use crate::base::topology::Topology;
use crate::base::watch::Watch;
use crate::language::rules::{Expr, Goal, Puzzle, Rules, Symbol, TileId};
use crate::meaning::board::Board;

/// Says whether a cell may take a tile, a number, a link or a part.
pub type Restriction<'a> = &'a (dyn Fn(Place, Choice) -> bool + Sync);

/// All that an engine needs to answer a goal.
pub struct Problem<'a> {
    pub puzzle: &'a Puzzle,
    pub goal: &'a Goal,
    pub rules: &'a Rules,
    pub board: &'a Board,
    pub shape: Shape,
    pub topology: Topology,
    pub watch: &'a Watch,
    pub instruments: &'a dyn Instruments,
    /// By register.
    pub registers: Vec<RegisterSlot>,
    pub starts: Ends,
    /// `None` without a `finish` statement, when every state with no move finishes.
    pub finishes: Option<Ends>,
    /// By placement, the cells that it may take.
    pub regions: Vec<Plane>,
    /// Bounds on how many cells are taken. A configuration meets them all.
    pub quotas: Vec<Quota>,
    /// By `choose` statement, what it leaves open.
    pub open_fields: Vec<OpenField>,
    /// Leaves out options, as when judging a printed board. [`Problem::slots`] honours it.
    pub restriction: Option<Restriction<'a>>,
}

impl<'a> Problem<'a> {
    /// The board as read, with no traveller and nothing placed: all that `expect` and `limit` see.
    pub fn of_input(
        puzzle: &'a Puzzle,
        goal: &'a Goal,
        board: &'a Board,
        watch: &'a Watch,
        instruments: &'a dyn Instruments,
    ) -> Self {
        Self {
            puzzle,
            goal,
            rules: &goal.rules,
            board,
            shape: board.shape,
            topology: Topology { shape: board.shape, compass: puzzle.compass, wraps: puzzle.wraps },
            watch,
            instruments,
            registers: Vec::new(),
            starts: Ends::default(),
            finishes: None,
            regions: Vec::new(),
            quotas: Vec::new(),
            open_fields: Vec::new(),
            restriction: None,
        }
    }

    /// Works out the registers, the ends of a route and the placements.
    pub fn bind(self) -> Result<Self> {
        let scene = self.as_read();
        let registers = register_slots(&scene)?;
        let (starts, finishes) = (Ends::starts(&scene, &registers)?, Ends::finishes(&scene)?);
        let (regions, quotas) = super::choices::bind_placements(&scene)?;
        let open_fields =
            self.rules.chosen.iter().map(|field| OpenField::bind(&scene, field)).collect::<Result<_>>()?;
        drop(scene);
        Ok(Self { registers, starts, finishes, regions, quotas, open_fields, ..self })
    }

    /// The scene in which each cell has its first option, nothing is placed and every start is used.
    /// It evaluates whatever no choice affects.
    pub fn as_read(&self) -> Scene<'_> {
        self.scene(&Config::default())
    }

    pub fn scene(&self, config: &Config) -> Scene<'_> {
        Scene::new(self, config, self.instruments)
    }

    /// Whether there can be more or fewer configurations than the one as read.
    pub fn has_choices(&self) -> bool {
        self.rules.has_choices()
    }

    /// The symbol that a place was read as.
    pub fn symbol_at(&self, place: Place) -> &'a Symbol {
        &self.puzzle.legend.symbols[usize::from(self.board.symbols()[place.index()])]
    }

    /// The tiles that some configuration may put on some cell of this board.
    pub fn possible_tiles(&self) -> impl Iterator<Item = TileId> {
        let is_possible = |&tile: &TileId| self.board.counts[usize::from(self.rules.tile(tile).symbol)] > 0;
        (0..self.rules.tiles.len()).map(|tile| tile as TileId).filter(is_possible)
    }

    /// A fact about the tables, derived once for all boards that hold the same symbols and agree on
    /// the header values that the tables read. There is one fact of each type `T`; it must depend on
    /// nothing else about the board, and not on the configuration.
    pub fn memo<T: Any + Send + Sync>(&self, derive: impl FnOnce() -> T) -> Arc<T> {
        let header = self.rules.header_atoms.iter().map(|&atom| self.board.header_value(atom));
        self.rules.memo.get(self.board.present(), header.collect(), derive)
    }
}

/// Counts one more state, polls the watch, and refuses a search that has met too many.
#[inline]
pub fn count_state(problem: &Problem, states: &mut usize) -> Result<()> {
    *states += 1;
    if *states > MAX_STATES {
        return Err(too_many_states(problem));
    }
    problem.watch.tick()
}

/// The error for a traveller past [`MAX_STATES`].
#[cold]
fn too_many_states(problem: &Problem) -> Error {
    let span = problem.rules.registers.first().map_or(problem.goal.span, |register| register.span);
    Diagnostic::error("the traveller has too many states")
        .label(span, format!("on this board there are more than {MAX_STATES}"))
        .hint("a state is a place, a heading and the registers; narrow a register's range")
        .into()
}

fn register_slots(scene: &Scene) -> Result<Vec<RegisterSlot>> {
    let mut shift = 0;
    let slots = scene.problem.rules.registers.iter().map(|register| {
        let [low, high] = register.range.each_ref().map(|end| scene.finite(end, At::NOWHERE, register.span));
        let slot = RegisterSlot::new(register, [low?, high?], shift)?;
        shift += slot.width;
        Ok(slot)
    });
    slots.collect()
}

impl Scene<'_> {
    /// The value of an expression that has to be an ordinary integer.
    pub fn finite(&self, expr: &Expr, at: At, span: Span) -> Result<i64> {
        let not_finite = || Diagnostic::error("a finite number is needed here").label(span, "this comes to infinite");
        Ok(self.value_at(expr, at)?.to_int().ok_or_else(not_finite)?)
    }
}

#[test]
fn states_are_refused_just_past_the_limit() {
    let spec = crate::Spec::parse("test.puz", "input { grid of chars }; cells { '.' a: pass }; goal g: 1").unwrap();
    let counted = spec.run(".", &crate::Options::default(), |answer| {
        let mut states = MAX_STATES - 1;
        assert!(count_state(answer.problem, &mut states).is_ok());
        count_state(answer.problem, &mut states)
    });
    assert!(counted.unwrap_err().to_string().contains("too many states"));
}
