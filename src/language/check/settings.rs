//! The values that `--set` gives to definitions and header values.

use super::Checker;
use super::names::Binding;
use crate::base::error::Diagnostic;
use crate::language::rules::{Spellings, Type, Value};
use crate::language::syntax::tree::StatementKind as Kind;

impl Checker<'_> {
    /// The value that `--set` gives a name.
    pub(super) fn setting(&self, name: &str) -> Option<Value> {
        let (_, text) = self.settings.iter().rfind(|(set, _)| set == name)?;
        let spelled =
            self.compass.iter().find(|heading| self.spelling[heading.index()] == *text || heading.name() == text);
        let wanted = self.format.fields.iter().find(|field| field.name == name).map(|field| field.sort);
        let words = text.split([' ', ',', '[', ']']).filter(|word| !word.is_empty());
        match text.as_str() {
            _ if wanted == Some(Type::Heading) => spelled.map(Value::Heading),
            _ if wanted == Some(Type::List(&Type::Heading)) => {
                Spellings::new(self.compass, &self.spelling).list(words).map(Value::list)
            }
            _ if wanted == Some(Type::List(&Type::Number)) => {
                words.map(|word| word.parse().ok().map(Value::Int)).collect::<Option<_>>().map(Value::list)
            }
            "yes" | "true" => Some(Value::Bool(true)),
            "no" | "false" => Some(Value::Bool(false)),
            "infinite" => Some(Value::Infinite),
            _ => text.parse().ok().map(Value::Int).or(spelled.map(Value::Heading)),
        }
    }

    pub(super) fn check_settings(&mut self) {
        let mut known = self.names_where(|binding| matches!(binding, Binding::Header(_) | Binding::Definition(_)));
        let local = self.written_goals().flat_map(|(_, goal)| &goal.with);
        known.extend(local.filter_map(|statement| match &statement.kind {
            Kind::Definition(name, _) => Some(name.text.as_str()),
            _ => None,
        }));
        known.sort_unstable();
        known.dedup();
        for (name, text) in self.settings {
            let field = self.format.fields.iter().find(|field| field.name == *name);
            let fits = match (field, self.setting(name)) {
                (Some(field), Some(value)) => field.sort != Type::Number || matches!(value, Value::Int(_)),
                (_, value) => value.is_some(),
            };
            if !known.contains(&name.as_str()) {
                let hint = match known.is_empty() {
                    true => "this spec has no definitions and no header values".to_owned(),
                    false => format!("this spec has: {}", known.join(", ")),
                };
                let error = Diagnostic::error(format!("cannot set `{name}`: it is no definition or header value"));
                self.report(error.hint(hint).suggest(name, known.iter().copied()));
            } else if !fits {
                let error = Diagnostic::error(format!("cannot set `{name}` to `{text}`"));
                self.report(error.hint(match field.map(|field| field.sort) {
                    Some(sort @ Type::List(_)) => format!("give {}, with commas between them", sort.described()),
                    _ => "give an integer, or a heading where one is needed".to_owned(),
                }));
            }
        }
    }
}
