//! Checking a name with arguments: which function it is, and those that are not over cells.

use super::expression::{Typed, folded};
use super::site::Site;
use super::{Checker, every};
use crate::base::error::{Diagnostic, Span};
use crate::language::builtins::{self, Parameter};
use crate::language::rules::{
    AtFinish, Atom, Connected, Connection, Expr, FinishPick, Fold, Function, Measure, NameId, Needs, Origin, Type,
};
use crate::language::syntax::tree::{Call, Expression, Word};

impl<'t> Checker<'t> {
    pub(super) fn call(&mut self, call: &'t Call, span: Span, site: Site) -> Option<Typed> {
        let name = call.name.text.as_str();
        match (Fold::named(name), Function::named(name)) {
            (Some(fold), _) if call.others.is_empty() => return self.aggregate(fold, call, span, site),
            (_, Some(function)) => {
                let arguments = self.arguments(call, function.row().parameters.len(), span)?;
                return self.apply(function, arguments, span, site);
            }
            (Some(_), None) => return self.wrong_arguments(call, span),
            (None, None) => {}
        }
        match name {
            "any" if call.others.is_empty() => self.any(call, span, site),
            "region" => self.connection(Connected::Region, call, span, site),
            "connected" => self.connection(Connected::IsOne, call, span, site),
            "steps" => self.connection(Connected::Steps, call, span, site),
            "highest" => self.at_finish(FinishPick::Highest, call, span, site),
            "lowest" => self.at_finish(FinishPick::Lowest, call, span, site),
            "finally" => self.at_finish(FinishPick::Finally, call, span, site),
            "total" => {
                let term = self.arguments(call, 1, span)?[0];
                Some((self.total(term, span, site)?, Type::Number))
            }
            "lines" => {
                let error = Diagnostic::error("`lines` can only fill a hole").label(span, "this is text, not a value");
                self.fail(error.hint("write it like `prints \"{lines(L)}\"`"))
            }
            "any" => self.wrong_arguments(call, span),
            _ => self.unknown_function(&call.name),
        }
    }

    fn unknown_function(&mut self, name: &Word) -> Option<Typed> {
        let mut known: Vec<&str> = builtins::all().filter(|help| help.is_call()).map(|help| help.name()).collect();
        known.sort_unstable();
        known.dedup();
        self.unknown("function", &name.text, name.span, &known, &format!("the functions are: {}", known.join(", ")))
    }

    /// The arguments of a function that takes so many, with commas between.
    pub(super) fn arguments(&mut self, call: &'t Call, count: usize, span: Span) -> Option<Vec<&'t Expression>> {
        let arguments: Vec<_> = call.first.iter().chain(&call.others).collect();
        let is_plain = call.each.is_none() && call.along.is_none() && call.body.is_none();
        if is_plain && arguments.len() == count { Some(arguments) } else { self.wrong_arguments(call, span) }
    }

    pub(super) fn wrong_arguments<T>(&mut self, call: &Call, span: Span) -> Option<T> {
        let name = &call.name.text;
        let forms =
            builtins::all().filter(|help| help.is_call() && help.name() == name).map(|help| format!("`{}`", help.form));
        let error = Diagnostic::error(format!("`{name}` does not take these arguments")).label(span, "in this call");
        self.fail(error.hint(format!("it is written like {}", forms.collect::<Vec<_>>().join(" or "))))
    }

    pub(super) fn apply(
        &mut self,
        function: Function,
        written: Vec<&'t Expression>,
        span: Span,
        site: Site,
    ) -> Option<Typed> {
        let checked = written.iter().zip(function.row().parameters).map(|(argument, parameter)| match *parameter {
            Parameter::Of(wanted) => Some((self.typed(argument, wanted, site)?, wanted)),
            Parameter::AnyList => self.any_list(argument, site),
        });
        let (arguments, sorts): (Vec<Expr>, Vec<Type>) = every(checked)?.into_iter().unzip();
        Some((folded(Expr::Call(function, arguments.into(), Origin(span))), (function.row().result)(sorts[0])))
    }

    fn connection(&mut self, kind: Connected, call: &'t Call, span: Span, site: Site) -> Option<Typed> {
        let (Some(among), None, None, []) = (&call.first, &call.each, &call.along, &call.others[..]) else {
            return self.wrong_arguments(call, span);
        };
        let own_cell = if kind == Connected::IsOne { Needs::NOTHING } else { Needs::PLACE };
        self.permit(Needs::BOARD | own_cell, &call.name.text, call.name.span, site)?;
        let mut apart = site.apart();
        if site.allows.any(Needs::REGISTERS) {
            // The site itself has registers, so a message about one has to blame the function.
            apart.name = "`region`, `connected` or `steps`";
        }
        let stepping = apart.inside().with(Needs::HEADING);
        let among = self.typed(among, Type::Condition, apart);
        let step = match (&call.body, kind) {
            (Some(step), _) => self.typed(step, Type::Condition, stepping)?,
            (None, Connected::Region | Connected::IsOne) => Expr::TRUE,
            (None, Connected::Steps) => {
                self.measures.plain_steps.get_or_insert(span);
                Expr::Not(Box::new(self.atom(Atom::Piece(NameId::BLOCK), "steps", call.name.span, stepping)?.0))
            }
        };
        let sort = if kind == Connected::IsOne { Type::Condition } else { Type::Number };
        Some((Connection::new(kind, among?, step, span).into(), sort))
    }

    fn at_finish(&mut self, pick: FinishPick, call: &'t Call, span: Span, site: Site) -> Option<Typed> {
        let written = self.arguments(call, 1, span)?[0];
        if self.inventory.has_actions || pick == FinishPick::Finally {
            return self.at_last_state(pick, written, &call.name, span, site);
        }
        self.permit_measure(Measure::FinishingStates, &call.name.text, call.name.span, site)?;
        let inner = self.typed(written, Type::Number, site.apart().with(Needs::HEADING | Needs::REGISTERS))?;
        let at_finish = AtFinish { pick, inner, is_of_things: false, origin: Origin(span) };
        Some((Expr::AtFinish(Box::new(at_finish)), Type::Number))
    }
}
