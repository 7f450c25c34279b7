//! Which cells a function visits, and what is left to ask of each. That is worked out once for a board.
//!
//! `same X` with a fixed X becomes a look-up of the enclosing cell's group. Kinds, values and header
//! values are folded away once for each symbol, so that the cells of most symbols are never looked at.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::choices::Choices;
use crate::base::bits::ByteSet;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::engines::cell_range::CellRange;
use crate::engines::normalise::cannot_fail;
use crate::language::rules::{
    Aggregate, Atom, Connected, Domain, Expr, Fingerprint, Fold, Needs, RIM, Range, TileId, Value,
};
use crate::meaning::{At, Scene};

/// What is asked of each cell.
#[derive(Clone)]
pub struct Residual {
    /// Whether the cell takes part: in `all` as an exception, and otherwise as a member.
    pub test: Expr,
    /// What it gives to a function that does more than count.
    pub amount: Option<Expr>,
    /// The tiles that pass the test, if it asks only which option the cell takes.
    pub passing: Option<ByteSet>,
}

impl Residual {
    fn new(test: Expr, amount: Option<Expr>) -> Self {
        Self { test, amount, passing: None }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.test, Expr::Constant(Value::Bool(false)))
    }
}

/// The places, by the value of an expression that no choice affects.
#[derive(Default)]
pub struct PlacesByValue {
    /// By place.
    pub group_at: Vec<Option<u32>>,
    pub by_value: FxHashMap<Value, u32>,
    /// Each in the order of visiting.
    pub groups: Vec<Vec<Place>>,
}

/// What a function's conditions leave of the board.
pub enum Narrowing {
    None,
    /// There is no `same`, but bounds on the row or the column that no choice affects.
    Window(Box<CellRange>),
    Group {
        key: Expr,
        grouping: Rc<PlacesByValue>,
    },
    /// A `region` or a part that depends on the choices. If few cells can take part at all, they are listed.
    Region {
        region: Expr,
        candidates: Option<Vec<Place>>,
    },
}

pub struct VisitPlan {
    pub narrowing: Narrowing,
    /// The A of the function, less its `same`. With a key it is asked first, and is no part of the residuals.
    pub among: Expr,
    /// The X of `each X`, with its groups if it is fixed.
    pub each: Option<(Expr, Option<Rc<PlacesByValue>>)>,
    pub general: Residual,
    /// By symbol, an index into `residuals`. Empty if the symbol makes no difference.
    residual_indices: Vec<u16>,
    residuals: Vec<Residual>,
    /// Whether no choice affects the test.
    pub has_fixed_test: bool,
    /// Whether the enclosing cell matters only through the narrowing.
    pub is_same_for_group: bool,
}

impl VisitPlan {
    #[inline]
    pub fn residual(&self, symbol: TileId) -> &Residual {
        self.residual_indices
            .get(usize::from(symbol))
            .map_or(&self.general, |&index| &self.residuals[usize::from(index)])
    }

    pub fn region(&self) -> Option<&Expr> {
        if let Narrowing::Region { region, .. } = &self.narrowing { Some(region) } else { None }
    }
}

pub struct Planner {
    /// All that the choices of this goal can change.
    pub chosen: Needs,
    plans: FxHashMap<Fingerprint, Rc<VisitPlan>>,
    groupings: FxHashMap<Fingerprint, Option<Rc<PlacesByValue>>>,
}

impl Planner {
    pub fn new(chosen: Needs) -> Self {
        Self { chosen, plans: FxHashMap::default(), groupings: FxHashMap::default() }
    }

    pub fn is_fixed(&self, expr: &Expr) -> bool {
        !expr.needs().any(self.chosen)
    }

    /// Whether an expression is a part, or a `region` that depends on the choices.
    pub fn is_region(&self, expr: &Expr, scene: &Scene) -> bool {
        matches!(expr, Expr::Atom(Atom::Chosen(field)) if matches!(scene.problem.rules.chosen[*field].domain, Domain::Parts))
            || matches!(expr, Expr::Connection(connection) if connection.kind == Connected::Region && !self.is_fixed(expr))
    }

    pub fn plan(&mut self, aggregate: &Aggregate, scene: &Scene, choices: &Choices) -> Rc<VisitPlan> {
        if let Some(known) = self.plans.get(&aggregate.id) {
            return Rc::clone(known);
        }
        let plan = Rc::new(self.make_plan(aggregate, scene, choices));
        self.plans.insert(aggregate.id, Rc::clone(&plan));
        plan
    }

    fn make_plan(&mut self, aggregate: &Aggregate, scene: &Scene, choices: &Choices) -> VisitPlan {
        let (mut among, mut body, mut each) = (aggregate.among.clone(), aggregate.body.clone(), aggregate.each.clone());
        if let Some(key) = &each {
            among = and(among, key.is_had());
            // If a region's cells all give one verdict, it makes no difference which of them is asked.
            let is_moot = matches!(aggregate.fold, Fold::All | Fold::No) && self.is_region(key, scene);
            each = each.take_if(|key| !(is_moot && self.is_same_across(&body, key, scene, choices)));
        }
        if matches!(aggregate.fold, Fold::Count | Fold::No) && each.is_none() {
            among = and(among, std::mem::replace(&mut body, Expr::TRUE));
        }
        let narrowing = self.narrow(aggregate, &mut among, scene);
        let member = if each.is_some() { Expr::TRUE } else { among.clone() };
        let general = match aggregate.fold {
            Fold::All => Residual::new(and(member, not(body)), None),
            Fold::Count | Fold::No => Residual::new(and(member, body), None),
            fold if fold.row().skips_missing => Residual::new(and(member, body.is_had()), Some(body)),
            _ => Residual::new(member, Some(body)),
        };
        let needs: Needs =
            [&among, &general.test].into_iter().chain(&general.amount).chain(&each).map(Expr::needs).collect();
        let folder = Folder { scene, choices, filters: aggregate.unordered_conditions() };
        let (mut residuals, mut residual_indices) = (Vec::new(), Vec::new());
        if general.test.needs().any(Needs::TILE) {
            residuals.push(Residual::new(Expr::FALSE, None));
            for (symbol, &count) in scene.problem.board.counts.iter().enumerate() {
                let is_there = count > 0 || symbol as TileId == RIM;
                residual_indices.push(if is_there { residuals.len() as u16 } else { 0 });
                if is_there {
                    residuals.push(folder.residual(&general, symbol as TileId));
                }
            }
        }
        VisitPlan {
            residuals,
            residual_indices,
            has_fixed_test: self.is_fixed(&general.test),
            is_same_for_group: aggregate.range == Range::Board && !needs.any(Needs::ENCLOSING | Needs::REGISTERS),
            each: each.map(|key| {
                let grouping = self.grouping(&key, aggregate.visits_rim, scene);
                (key, grouping)
            }),
            narrowing,
            among,
            general,
        }
    }

    /// Whether an expression has one value at all the cells of a region.
    fn is_same_across(&mut self, expr: &Expr, region: &Expr, scene: &Scene, choices: &Choices) -> bool {
        if expr == region || !expr.needs().any(Needs::CELL | Needs::HEADING) {
            return true;
        }
        if let Expr::Aggregate(aggregate) = expr {
            let plan = self.plan(aggregate, scene, choices);
            return plan.is_same_for_group && plan.region() == Some(region);
        }
        !expr.operands().is_empty()
            && expr.operands().iter().all(|part| self.is_same_across(part, region, scene, choices))
    }

    /// Takes a `same X` out of a function's conditions, if it can stand for a look-up.
    fn narrow(&mut self, aggregate: &Aggregate, among: &mut Expr, scene: &Scene) -> Narrowing {
        let mut parts = among.conjuncts();
        parts.retain(|part| aggregate.range != Range::Neighbours || **part != Expr::Atom(Atom::Adjacent));
        let mut narrowing = Narrowing::None;
        let mut keys: Vec<&Expr> = parts
            .iter()
            .copied()
            .filter(|_| aggregate.range == Range::Board)
            .filter_map(Expr::compared_with_outer)
            .collect();
        keys.sort_by_cached_key(|key| usize::from(!self.is_region(key, scene)));
        for key in keys {
            let is_had = key.is_had();
            let is_of_same = |part: &&Expr| {
                part.compared_with_outer() == Some(key) || **part == is_had || part.at_outer() == Some(&is_had)
            };
            if key.can_be_missing()
                && !(parts.contains(&&is_had) && parts.iter().any(|part| part.at_outer() == Some(&is_had)))
            {
                continue;
            }
            let rest: Vec<&Expr> = parts.iter().copied().filter(|part| !is_of_same(part)).collect();
            narrowing = match self.grouping(key, aggregate.visits_rim, scene) {
                Some(grouping) => Narrowing::Group { key: key.clone(), grouping },
                None if self.is_region(key, scene) => Narrowing::Region {
                    region: key.clone(),
                    candidates: self.candidates(&rest, scene).filter(|_| !aggregate.visits_rim),
                },
                None => continue,
            };
            parts = rest;
            break;
        }
        *among = parts.into_iter().cloned().fold(Expr::TRUE, and);
        let is_open = matches!(narrowing, Narrowing::None) && aggregate.range == Range::Board && !aggregate.visits_rim;
        match CellRange::of(among).filter(|_| is_open) {
            Some(mut window) => {
                for bounds in window.least.iter_mut().chain(&mut window.most) {
                    bounds.retain(|bound| self.is_fixed(bound));
                }
                Narrowing::Window(window.into())
            }
            None => narrowing,
        }
    }

    /// Whether an expression is about nothing but the board as read and one of its places.
    pub fn is_of_place_alone(&self, expr: &Expr) -> bool {
        !expr.needs().any(self.chosen | Needs::VIEWPOINT.without(Needs::CELL))
    }

    /// The cells that meet those of some conditions that no choice affects, if they are few.
    fn candidates(&self, parts: &[&Expr], scene: &Scene) -> Option<Vec<Place>> {
        let filter = parts.iter().copied().filter(|part| self.is_of_place_alone(part)).cloned().reduce(and)?;
        let cells = scene.instruments.list(scene, &filter).ok()?;
        (2 * cells.len() <= scene.problem.shape.cell_count()).then_some(cells)
    }

    fn grouping(&mut self, key: &Expr, with_rim: bool, scene: &Scene) -> Option<Rc<PlacesByValue>> {
        if !self.is_of_place_alone(key) {
            return None;
        }
        // A key that has no value somewhere is left to be evaluated where it is needed.
        let made = || group(key, with_rim, scene).ok().map(Rc::new);
        self.groupings.entry(Fingerprint::of((key, with_rim))).or_insert_with(made).clone()
    }
}

fn group(key: &Expr, with_rim: bool, scene: &Scene) -> Result<PlacesByValue> {
    let (topology, is_had) = (scene.problem.topology, key.is_had());
    let mut grouping = PlacesByValue { group_at: vec![None; topology.shape.place_count()], ..PlacesByValue::default() };
    // Rows and columns are the commonest keys. A cell then has the group of the one before it in its line, if that is a cell.
    let (stride, longest) = match key {
        Expr::Atom(Atom::Row) => (1, topology.shape.cols),
        Expr::Atom(Atom::Col) => (topology.shape.offset(Heading::DOWN) as usize, topology.shape.rows),
        _ => (0, 0),
    };
    let cells = topology.shape.cells().map(|cell| (cell, stride));
    for (place, stride) in cells.chain(topology.rim().filter(|_| with_rim).map(|place| (place, 0))) {
        let group = match grouping.group_at[place.index() - stride] {
            Some(group) => group,
            None if key.can_be_missing() && !scene.holds_at(&is_had, scene.at(place))? => continue,
            None => *grouping.by_value.entry(scene.value_at(key, scene.at(place))?).or_insert_with(|| {
                grouping.groups.push(Vec::with_capacity(longest));
                grouping.groups.len() as u32 - 1
            }),
        };
        grouping.groups[group as usize].push(place);
        grouping.group_at[place.index()] = Some(group);
    }
    Ok(grouping)
}

/// Folds away what follows from a cell's symbol.
struct Folder<'a> {
    scene: &'a Scene<'a>,
    choices: &'a Choices<'a>,
    /// The conditions that rule a cell out even if an earlier one is an error there.
    filters: Vec<&'a Expr>,
}

impl Folder<'_> {
    fn residual(&self, general: &Residual, symbol: TileId) -> Residual {
        if symbol == RIM {
            return general.clone();
        }
        let is_ruled_out = self.filters.iter().any(|filter| self.fold(filter, symbol) == Expr::FALSE);
        let test = if is_ruled_out { Expr::FALSE } else { self.fold(&general.test, symbol) };
        let amount = general.amount.as_ref().filter(|_| test != Expr::FALSE).map(|amount| self.fold(amount, symbol));
        Residual { passing: self.passing(&test, symbol), test, amount }
    }

    /// The tiles that some cell with this symbol may take.
    fn tiles_of(&self, symbol: TileId) -> impl Iterator<Item = TileId> {
        let (rules, index) = (self.scene.problem.rules, usize::from(symbol));
        let placed = rules.placements.iter().flat_map(move |placement| &placement.tiles[index]);
        let all = rules.options[index].iter().chain(placed).copied();
        all.filter(move |&tile| tile == symbol || self.choices.offered.contains(tile))
    }

    fn passing(&self, test: &Expr, symbol: TileId) -> Option<ByteSet> {
        let needs = test.needs();
        (needs.any(Needs::PIECES) && needs.within(Needs::TILE | Needs::PIECES | Needs::HEADER)).then_some(())?;
        let mut passing = ByteSet::default();
        for tile in self.tiles_of(symbol) {
            if self.scene.holds_at(test, At::tile(tile)).ok()? {
                passing.insert(tile);
            }
        }
        Some(passing)
    }

    /// An expression as it stands on any cell with this symbol.
    fn fold(&self, expr: &Expr, symbol: TileId) -> Expr {
        // A part with no value is kept: it may never be asked for.
        if expr.needs().within(Needs::TILE | Needs::HEADER | Needs::BOARD)
            && let Ok(value) = self.scene.value_at(expr, At::tile(symbol))
        {
            return Expr::Constant(value);
        }
        let fold = |part: &Expr| self.fold(part, symbol);
        match expr {
            Expr::Atom(Atom::Piece(name)) => {
                let is_named = |tile| self.scene.problem.rules.piece(tile).names.contains(name);
                match self.tiles_of(symbol).any(|tile| is_named(tile) != is_named(symbol)) {
                    true => expr.clone(),
                    false => Expr::Constant(Value::Bool(is_named(symbol))),
                }
            }
            Expr::Not(inner) => not(fold(inner)),
            Expr::And(both) => match fold(&both[0]) {
                first if first == Expr::FALSE => first,
                first => and(first, fold(&both[1])),
            },
            Expr::Or(both) => not(and(not(fold(&both[0])), not(fold(&both[1])))),
            Expr::Compare(..) | Expr::Arithmetic(..) => expr.with_parts(&mut |part| fold(part)),
            _ => expr.clone(),
        }
    }
}

fn not(condition: Expr) -> Expr {
    match condition {
        Expr::Constant(value) => Expr::Constant(Value::Bool(!value.is_true())),
        Expr::Not(inner) => *inner,
        other => Expr::Not(Box::new(other)),
    }
}

fn and(first: Expr, second: Expr) -> Expr {
    match (first, second) {
        (Expr::Constant(value), other) | (other, Expr::Constant(value)) if value.is_true() => other,
        (Expr::Constant(_), _) => Expr::FALSE,
        (first, Expr::Constant(_)) if cannot_fail(&first) => Expr::FALSE,
        (first, second) => Expr::And(Box::new([first, second])),
    }
}
