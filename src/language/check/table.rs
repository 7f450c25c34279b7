//! Checking tables and terms.

use super::names::Binding;
use super::site::Site;
use super::{Checker, every};
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::{Heading, Headings};
use crate::base::limits::MAX_JUMPS;
use crate::language::rules::{Branch, Change, Expr, Jump, Origin, Range, Row, Table, Terms, Type, Update, Value};
use crate::language::syntax::tree::{
    Expression, ExpressionKind, MoveWord, TableBranch, TableJump, TableRow, Trait, TraitKind, Word,
};

/// A branch whose relative moves are still relative: as they would be for something heading up.
#[derive(Default)]
struct OpenBranch {
    absolute: Headings,
    relative: Branch,
}

impl OpenBranch {
    fn arriving(&self, heading: Heading) -> Branch {
        let turned = |moves: Headings| Headings(moves.0.rotate_left(heading.index() as u32));
        let Branch { steps, pivots, .. } = self.relative;
        Branch { steps: self.absolute | turned(steps), pivots: turned(pivots), ..self.relative.clone() }
    }
}

impl<'t> Checker<'t> {
    pub(super) fn table(&mut self, rows: &'t [TableRow]) -> Option<Table> {
        let mut table = Table::default();
        let added = rows.iter().map(|row| self.add_row(&mut table, row));
        added.fold(Some(()), Option::and).map(|()| table.normalised())
    }

    fn add_row(&mut self, table: &mut Table, row: &'t TableRow) -> Option<()> {
        let parts_before = self.parts;
        let served = if row.headings.is_empty() { Some(self.compass) } else { self.headings(&row.headings) };
        let branches = every(row.branches.iter().map(|branch| self.branch(branch, row.span)));
        let (served, branches) = (served?, branches?);
        // Each heading gets a copy.
        self.spend(served.len() * (self.parts - parts_before + branches.len()), row.span)?;
        let origin = Origin(row.span);
        for heading in served.iter() {
            let branches = branches.iter().map(|branch| branch.arriving(heading)).collect();
            table.0[heading.index()].push(Row { branches, origin });
        }
        match &branches[..] {
            _ if !row.both_ways => {}
            [OpenBranch { absolute, relative }]
                if (relative.steps | relative.pivots).is_empty() && !relative.goes_far() && !absolute.is_empty() =>
            {
                for heading in absolute.iter() {
                    let back = Branch { steps: served, ..relative.clone() };
                    table.0[heading.index()].push(Row { branches: vec![back], origin });
                }
            }
            _ => {
                let error = Diagnostic::error("`<->` joins headings to headings")
                    .label(row.span, "this cannot be read backwards");
                return self.fail(error.hint("use `->` for relative moves and for `else`"));
            }
        }
        Some(())
    }

    fn branch(&mut self, written: &'t TableBranch, row: Span) -> Option<OpenBranch> {
        self.spend(written.moves.len(), row)?;
        let mut branch = OpenBranch::default();
        let moves = every(written.moves.iter().map(|(gait, word)| self.add_move(&mut branch, *gait, word)));
        let jumps = self.jumps(&written.jumps, row);
        let origins = self.places(&written.origins, [Site::FAR_PLACES; 2]);
        let terms =
            every(written.terms.iter().map(|term| self.add_term(&mut branch.relative.terms, term, Site::TERMS)));
        moves.and(terms)?;
        branch.relative.jumps.extend(jumps?);
        branch.relative.origins = origins?;
        Some(branch)
    }

    fn jumps(&mut self, written: &'t [TableJump], row: Span) -> Option<Vec<Jump>> {
        let jumps = every(written.iter().map(|jump| self.jump(jump)))?.concat();
        if jumps.len() <= MAX_JUMPS {
            return Some(jumps);
        }
        let error = Diagnostic::error("too many jumps").label(row, format!("a list of moves has at most {MAX_JUMPS}"));
        self.fail(error.hint("`jump to CONDITION` reaches any number of cells"))
    }

    /// The jumps that one stands for as it is written.
    fn jump(&mut self, written: &'t TableJump) -> Option<Vec<Jump>> {
        let (rotations, offset) = match written {
            TableJump::To(places) => return Some(vec![Jump::To(self.places(places, [Site::FAR_PLACES; 2])?)]),
            TableJump::By { rotations, offset } => (*rotations, offset),
        };
        let ExpressionKind::Pair(both) = &offset.kind else {
            let error = Diagnostic::error("a jump needs two numbers").label(offset.span, "this is one value");
            return self.fail(error.hint("write the rows down and the columns right, as in `jump (0, 2)`"));
        };
        let first = Jump::By(self.both(both, Type::Number, Site::JUMP)?);
        Some(std::iter::successors(Some(first), |jump| rotations.then(|| jump.turned())).take(4).collect())
    }

    /// Light follows a piece's table, and `along` follows light, so such a table cannot ask `along` where to go.
    pub(super) fn refuse_sight_in(&mut self, table: &Table) -> Option<()> {
        let mut line = None;
        for expr in table.branches().flat_map(Branch::whereabouts) {
            expr.walk(&mut |part| {
                if let Expr::Aggregate(inner) = part
                    && matches!(inner.range, Range::Sight { .. })
                {
                    line = Some(inner.span);
                }
            });
        }
        let Some(span) = line else { return Some(()) };
        let error = Diagnostic::error("a piece's jump cannot use `along`").label(span, "this follows the same jumps");
        self.fail(error.hint("light does not follow `moves`, so a jump there may use it"))
    }

    fn add_move(&mut self, branch: &mut OpenBranch, gait: MoveWord, word: &Word) -> Option<()> {
        let (moves, heading) = match (gait, word.text.as_str()) {
            (MoveWord::Plain, "absorb") => return Some(()),
            (MoveWord::Plain, "stay") => {
                branch.relative.jumps.extend([Jump::By([Expr::ZERO, Expr::ZERO])]);
                return Some(());
            }
            (MoveWord::Plain, "all") => (&mut branch.absolute, self.compass),
            (MoveWord::Plain, "straight") => (&mut branch.relative.steps, Headings::only(Heading::UP)),
            (MoveWord::Plain, "back") => (&mut branch.relative.steps, Headings::only(Heading::DOWN)),
            (MoveWord::Plain, other) if self.is_piece(other) => {
                let hint = match other {
                    "block" => {
                        "a table acts on what has already entered: `absorb` stops it there, and `back` returns it"
                    }
                    "pass" => "write `straight`; a heading with no row passes too",
                    _ => "a row lists moves, as in `up -> left, right`; a piece stands outside the braces",
                };
                return self.unknown("move", other, word.span, &[], hint);
            }
            (MoveWord::Plain, _) => {
                (&mut branch.absolute, Headings::only(self.heading(word, &["all", "straight", "back", "absorb"])?))
            }
            (MoveWord::Turn, "left" | "right") => {
                (&mut branch.relative.steps, Headings::only(Heading::named(&word.text)?))
            }
            (MoveWord::Pivot, "left" | "right") => {
                (&mut branch.relative.pivots, Headings::only(Heading::named(&word.text)?))
            }
            (_, other) => {
                return self.unknown(
                    "side",
                    other,
                    word.span,
                    &["left", "right"],
                    "a turn or a pivot goes `left` or `right`",
                );
            }
        };
        *moves |= heading;
        Some(())
    }

    /// Adds an `if`, a `cost`, a `before` or a `then`.
    pub(super) fn add_term(&mut self, terms: &mut Terms, term: &'t Trait, site: Site) -> Option<()> {
        // The origin covers all the terms, where they are written together and not through a named piece.
        if terms.is_empty() {
            terms.origin = Origin(term.span);
        } else if terms.origin.0.end <= term.span.start && self.expanding.is_empty() {
            terms.origin = Origin(terms.origin.0.to(term.span));
        }
        let (keyword, is_repeated) = match &term.kind {
            TraitKind::If(condition) => {
                let condition = self.typed(condition, Type::Condition, site)?;
                ("if", terms.condition.replace(condition).is_some())
            }
            TraitKind::Cost(cost) => ("cost", terms.cost.replace(self.cost(cost, site)?).is_some()),
            TraitKind::Before(before) => {
                ("before", terms.before.replace(self.typed(before, Type::Number, site)?).is_some())
            }
            TraitKind::Then(updates) => {
                let earlier = std::mem::replace(&mut terms.updates, self.updates(updates, site)?);
                ("then", !earlier.is_empty())
            }
            TraitKind::Named(_) | TraitKind::Table(_) | TraitKind::Emit(_) => return None,
            TraitKind::Price(_) | TraitKind::Shown(_) | TraitKind::Holds(_) => return None,
        };
        if is_repeated { self.repeated_trait(&format!("`{keyword}`"), term.span) } else { Some(()) }
    }

    pub(super) fn repeated_trait(&mut self, what: &str, span: Span) -> Option<()> {
        let error = Diagnostic::error(format!("{what} is given twice")).label(span, "this is the second");
        self.fail(
            error.hint("a piece or a move has each trait at most once, counting those of the pieces that it names"),
        )
    }

    fn cost(&mut self, written: &'t Expression, site: Site) -> Option<Expr> {
        match self.typed(written, Type::Number, site)? {
            Expr::Constant(Value::Int(cost @ ..0)) => {
                let error = Diagnostic::error("a move cannot have a negative cost")
                    .label(written.span, format!("this is {cost}"));
                self.fail(error.hint("use a register to count what a move gains"))
            }
            cost => Some(cost),
        }
    }

    fn updates(&mut self, written: &'t [(Word, Change, Expression)], site: Site) -> Option<Vec<Update>> {
        let updates = written.iter().enumerate().map(|(at, (name, change, amount))| {
            let amount = self.typed(amount, Type::Number, site);
            // Changing a register does not count as using it.
            let Some(&(_, Binding::Register { index, is_set })) = self.names.get(name.text.as_str()) else {
                let known = self.names_where(|binding| matches!(binding, Binding::Register { .. }));
                let hint = format!("declare it, as in `register {}: 0..3`", name.text);
                return self.unknown("register", &name.text, name.span, &known, &hint);
            };
            if written[..at].iter().any(|(earlier, ..)| earlier.text == name.text) {
                let error = Diagnostic::error(format!("`{}` is updated twice", name.text))
                    .label(name.span, "this is the second update");
                return self.fail(error.hint("the updates of one `then` happen at once, so join them into one"));
            }
            if is_set && *change == Change::Assign {
                let error = Diagnostic::error(format!("`{}` is a set, not a number", name.text))
                    .label(name.span, "a set register");
                return self.fail(error.hint("add a member with `+=`, or remove one with `-=`"));
            }
            self.measures.updated.push(index);
            Some(Update { register: index, change: *change, amount: amount? })
        });
        every(updates)
    }
}
