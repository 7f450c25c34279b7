//! The functions of values. A row here is all that a new one takes.

use num_traits::Signed;

use super::Help;
use crate::base::error::{Diagnostic, Result, Span};
use crate::language::rules::{Type, Value, overflow};

#[derive(Debug)]
pub struct FunctionRow {
    pub help: Help,
    pub parameters: &'static [Parameter],
    /// The type of the result, from that of the first argument.
    pub result: fn(Type) -> Type,
    /// The arguments have the parameters' types, but any of them may be infinite.
    pub apply: fn(&[Value], Span) -> Result<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Of(Type),
    AnyList,
}

const NUMBER: Parameter = Parameter::Of(Type::Number);

table! {
    /// A function whose result depends on its arguments alone.
    Function: FunctionRow {
        Abs => FunctionRow {
            help: Help::new("abs(N)", "N without its sign"),
            parameters: &[NUMBER],
            result: |_| Type::Number,
            apply: abs,
        },
        Min => FunctionRow {
            help: Help::new("min(N, N)", "the lesser of two numbers"),
            parameters: &[NUMBER, NUMBER],
            result: |_| Type::Number,
            apply: |both, _| Ok((&both[0]).min(&both[1]).clone()),
        },
        Max => FunctionRow {
            help: Help::new("max(N, N)", "the greater of two numbers"),
            parameters: &[NUMBER, NUMBER],
            result: |_| Type::Number,
            apply: |both, _| Ok((&both[0]).max(&both[1]).clone()),
        },
        Size => FunctionRow {
            help: Help::new("size(L)", "how many items the list has"),
            parameters: &[Parameter::AnyList],
            result: |_| Type::Number,
            apply: |list, _| Ok(list[0].items().map_or(Value::Infinite, |items| items.len().into())),
        },
        Sorted => FunctionRow {
            help: Help::new("sorted(L)", "the list in rising order"),
            parameters: &[Parameter::AnyList],
            result: |list| list,
            apply: sorted,
        },
        Item => FunctionRow {
            help: Help::new("L[I]", "the I-th item of a list, from 1, or from -1 at its end"),
            parameters: &[Parameter::AnyList, NUMBER],
            result: |list| if let Type::List(item) = list { *item } else { list },
            apply: item,
        },
        Contains => FunctionRow {
            help: Help::new("NAME[E]", "whether a thing or a mark with the value E is on the cell"),
            parameters: &[Parameter::AnyList, NUMBER],
            result: |_| Type::Condition,
            apply: |both, _| Ok(Value::Bool(both[0].items().is_some_and(|items| items.contains(&both[1])))),
        },
        Opposite => FunctionRow {
            help: Help::new("back", "the heading that undoes another"),
            parameters: &[Parameter::Of(Type::Heading)],
            result: |_| Type::Heading,
            apply: |heading, _| Ok(heading[0].to_heading().map_or(Value::Nothing, |own| Value::Heading(own.opposite()))),
        },
    }
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.row().help.is_call() && function.row().help.name() == name)
    }
}

fn abs(arguments: &[Value], span: Span) -> Result<Value> {
    match &arguments[0] {
        Value::Int(number) => number.checked_abs().map(Value::Int).ok_or_else(|| overflow(span)),
        Value::Big(number) => Ok(Value::big(number.abs())),
        _ => Ok(Value::Infinite),
    }
}

fn sorted(arguments: &[Value], _: Span) -> Result<Value> {
    let Some(mut items) = arguments[0].items().map(<[Value]>::to_vec) else {
        return Ok(Value::Infinite);
    };
    items.sort_unstable();
    Ok(Value::list(items))
}

fn item(arguments: &[Value], span: Span) -> Result<Value> {
    let Some(items) = arguments[0].items() else {
        return Ok(Value::Infinite);
    };
    let (index, size) = (arguments[1].to_int(), items.len());
    let offset = index.and_then(|index| usize::try_from(if index < 0 { index + size as i64 } else { index - 1 }).ok());
    offset.and_then(|offset| items.get(offset)).cloned().ok_or_else(|| {
        let index = index.map_or("this large".to_owned(), |index| index.to_string());
        Diagnostic::error("the list has no such item")
            .label(span, format!("the index is {index}, and the list's size is {size}"))
            .hint("items count from 1, or from -1 at the end; `size(L)` tells how many there are")
            .into()
    })
}
