//! Checking the traveller: its moves, registers, start and finish.

use super::headings::fixed_heading;
use super::piece::Tiles;
use super::site::Site;
use super::{Checker, every, optional};
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::{Heading, Headings};
use crate::language::rules::{
    Atom, Branch, Expr, Facing, Finish, KindId, Needs, Origin, Pick, Piece, Places, RIM, Register, Start, Table, Type,
};
use crate::language::syntax::tree::{Expression, ExpressionKind, Operator, Statement, StatementKind as Kind};

impl<'t> Checker<'t> {
    /// The `moves` table, going straight wherever it has no row.
    pub(super) fn moves(&mut self) -> Option<Table> {
        let written = self.only("moves", |kind| match kind {
            Kind::Moves(rows) => Some(rows),
            _ => None,
        });
        let (span, mut table) = match written {
            Some((span, rows)) => (span, self.table(rows)?),
            None => (Span::default(), Table::default()),
        };
        let straight = Table::from_fn(Origin(span), Some);
        for (rows, straight) in table.0.iter_mut().zip(straight.0).filter(|(rows, _)| rows.is_empty()) {
            *rows = straight;
        }
        Some(table)
    }

    pub(super) fn registers(&mut self) -> Option<Vec<Register>> {
        let registers = self.statements.iter().filter_map(|statement| {
            let Kind::Register { name, is_set, range, first } = &statement.kind else { return None };
            let ends = match &range.kind {
                ExpressionKind::Binary(Operator::Range, ends) => self.both(ends, Type::Number, Site::SIZE),
                _ => {
                    let error = Diagnostic::error("a register needs a range").label(range.span, "not a range");
                    self.fail(error.hint("write it like `0..3`, or `set of 1..6`"))
                }
            };
            let first = optional(first.as_ref(), |first| self.first_value(first, *is_set));
            let (name, is_set, span) = (name.text.clone(), *is_set, range.span);
            Some(ends.zip(first).map(|(range, first)| Register { name, is_set, range, first, span }))
        });
        every(registers)
    }

    fn first_value(&mut self, written: &'t Expression, is_set: bool) -> Option<Expr> {
        if is_set {
            let error = Diagnostic::error("a set register starts empty").label(written.span, "it takes no value here");
            return self.fail(error.hint("add members with `then NAME += N`"));
        }
        let with_no_cell = Site { name: Site::FIRST_VALUE.name, ..Site::SIZE };
        self.typed(written, Type::Number, if self.inventory.has_actions { with_no_cell } else { Site::FIRST_VALUE })
    }

    /// The inner `None` means that there is no start. `physics` is the tiles and `moves`, if they are valid.
    pub(super) fn start(&mut self, with: &'t [Statement], physics: Option<(&Tiles, &Table)>) -> Option<Option<Start>> {
        let written = self.own_or_outer(with, "start", |kind| match kind {
            Kind::Start(start) => Some(start),
            _ => None,
        });
        let Some((span, written)) = written else {
            return Some(None);
        };
        let places = self.places(&written.places, [Site::SIZE, Site::PLACES]);
        let mut headings = self.end_facings(&written.headings)?;
        if headings.is_empty() {
            if let Some((places, (tiles, moves))) = places.as_ref().zip(physics) {
                self.check_headless_start(span, places, tiles, moves)?;
            }
            headings.push(Facing::Along(fixed_heading(Heading::UP)));
        }
        Some(Some(Start {
            places: places?,
            chooses_place: written.any_place,
            headings,
            chooses_heading: written.any_heading,
            span,
        }))
    }

    /// Fails if the first move depends on a heading that the start does not give. Later ones have their own.
    fn check_headless_start(&mut self, span: Span, places: &[Places], tiles: &Tiles, moves: &Table) -> Option<()> {
        let kinds: Vec<_> = self.legend.symbols.iter().map(|symbol| symbol.kind).collect();
        let may_start_on = |symbol: usize| places.iter().any(|item| may_match(item, kinds[symbol]));
        let possible = || {
            let tiles_of_starts =
                tiles.tiles.iter().filter(|tile| tile.symbol != RIM && may_start_on(tile.symbol.into()));
            tiles_of_starts.map(|tile| &tiles.pieces[tile.piece])
        };
        let reader = possible().find(|piece| reads_heading(piece, moves, self.compass));
        let is_on_rim = |item: &Places| match item {
            Places::At(both) => both.contains(&Expr::ZERO),
            Places::Matching(_, condition) => condition.conjuncts().contains(&&Expr::Atom(Atom::Rim)),
        };
        let error = Diagnostic::error("this start needs a heading").label(span, "the first move depends on it");
        match reader {
            Some(piece) if piece.table().is_some() => self.fail(
                error
                    .label(piece.origin.0, "it may start here, where the table reads its heading")
                    .hint("add `heading right` or `heading all`"),
            ),
            Some(piece) => self.fail(
                error.label(piece.origin.0, "it may start here, and pass as `moves` says, or else straight on").hint(
                    "add `heading right` or `heading all`; for a traveller that walks freely, add `moves { all }`",
                ),
            ),
            None if places.iter().any(is_on_rim) => {
                let label = "from the rim it steps straight, and so up";
                self.warn("this start on the rim has no heading", span, label, "add `heading inward`");
                Some(())
            }
            None => {
                if possible().any(|piece| hands_on_heading(piece, tiles, moves, self.compass)) {
                    let label = "a jump or a term sees it, and it is up";
                    self.warn("this start has no heading", span, label, "add `heading right` or `heading all`");
                }
                Some(())
            }
        }
    }

    /// The inner `None` means that there is no finish.
    pub(super) fn finish(&mut self, with: &'t [Statement]) -> Option<Option<Finish>> {
        let written = self.own_or_outer(with, "finish", |kind| match kind {
            Kind::Finish(finish) => Some(finish),
            _ => None,
        });
        let Some((span, written)) = written else {
            return Some(None);
        };
        let condition = optional(written.condition.as_ref(), |test| self.typed(test, Type::Condition, Site::TERMS));
        let places = self.places(&written.places, [Site::SIZE, Site::PLACES]);
        let mut headings = self.end_facings(&written.headings)?;
        if headings.is_empty() {
            headings = self.every_facing();
        }
        Some(Some(Finish { places: places?, headings, condition: condition?, span }))
    }

    /// `sites` are those of a pair's numbers and of a condition.
    pub(super) fn places(&mut self, written: &'t [(Pick, Expression)], sites: [Site; 2]) -> Option<Vec<Places>> {
        let places = written.iter().map(|(pick, place)| match &place.kind {
            ExpressionKind::Pair(both) if *pick == Pick::Every => {
                self.both(both, Type::Number, sites[0]).map(Places::At)
            }
            _ => Some(Places::Matching(*pick, self.typed(place, Type::Condition, sites[1])?)),
        });
        every(places)
    }
}

/// False if an item of a list of places asks for another kind of cell.
fn may_match(item: &Places, kind: Option<KindId>) -> bool {
    let Places::Matching(_, condition) = item else { return true };
    let is_other_kind = |part: &Expr| matches!(part, Expr::Atom(Atom::Kind(wanted)) if Some(*wanted) != kind);
    !condition.conjuncts().into_iter().any(is_other_kind)
}

/// Whether the moves from a piece depend on the heading in which it was entered.
fn reads_heading(piece: &Piece, moves: &Table, compass: Headings) -> bool {
    compass.iter().any(|heading| piece.rows(heading, moves) != piece.rows(Heading::UP, moves))
}

/// Whether a start's heading outlasts the first move from a piece, and something may then read it.
fn hands_on_heading(piece: &Piece, tiles: &Tiles, moves: &Table, compass: Headings) -> bool {
    let mut branches = piece.rows(Heading::UP, moves).iter().flat_map(|row| &row.branches).peekable();
    let entering: Needs = tiles.pieces.iter().map(|piece| piece.terms.needs()).collect();
    let is_read_later =
        entering.any(Needs::HEADING) || tiles.pieces.iter().any(|piece| reads_heading(piece, moves, compass));
    let is_read_on_entering = branches.peek().is_some() && entering.any(Needs::OUTER_HEADING);
    let aims_by_it =
        |branch: &Branch| branch.whereabouts().any(|expr| expr.needs().any(Needs::HEADING | Needs::OUTER_HEADING));
    // A step replaces the heading, and a jump keeps it.
    let keeps_it_for_a_reader =
        |branch: &Branch| !branch.jumps.is_empty() && (is_read_later || branch.terms.needs().any(Needs::HEADING));
    is_read_on_entering || branches.any(|branch| aims_by_it(branch) || keeps_it_for_a_reader(branch))
}
