//! The functions over cells, and what each makes of the values that it meets.

use super::Help;
use crate::base::error::{Result, Span};
use crate::language::rules::{Arithmetic, Type, Value};

#[derive(Debug)]
pub struct FoldRow {
    pub help: Help,
    pub operand: Operand,
    /// The type of the result, from that of the operand. `None` if there is no such type.
    pub result: fn(Type) -> Option<Type>,
    /// Whether it passes over the cells that do not have the operand.
    pub skips_missing: bool,
}

/// What a function takes from each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A condition, which is `true` if left out. A lone argument is then A.
    Filter,
    Of(Type),
    Anything,
}

const fn fold(
    form: &'static str,
    operand: Operand,
    result: fn(Type) -> Option<Type>,
    meaning: &'static str,
) -> FoldRow {
    FoldRow { help: Help::new(form, meaning), operand, result, skips_missing: false }
}

impl FoldRow {
    const fn skipping_missing(self) -> Self {
        Self { skips_missing: true, ..self }
    }
}

const TEST: Operand = Operand::Of(Type::Condition);
const AMOUNT: Operand = Operand::Of(Type::Number);
const NUMBER: fn(Type) -> Option<Type> = |_| Some(Type::Number);
const CONDITION: fn(Type) -> Option<Type> = |_| Some(Type::Condition);

table! {
    /// A function over cells.
    Fold: FoldRow {
        Count => fold("count(A: B)", Operand::Filter, NUMBER, "how many cells meet both A and B"),
        All => fold("all(A: B)", TEST, CONDITION, "whether every cell that meets A meets B"),
        No => fold("no(A: B)", Operand::Filter, CONDITION, "whether no cell meets both A and B"),
        Sum => fold("sum(A: N)", AMOUNT, NUMBER, "the total of N over the cells that meet A"),
        Product => fold("product(A: N)", AMOUNT, NUMBER, "the product of N; 1 over no cells").skipping_missing(),
        Min => fold("min(A: N)", AMOUNT, NUMBER, "the least N; `infinite` over no cells").skipping_missing(),
        Max => fold("max(A: N)", AMOUNT, NUMBER, "the greatest N; 0 over no cells").skipping_missing(),
        Distinct => fold("distinct(A: E)", Operand::Anything, CONDITION, "whether no two cells have the same E")
            .skipping_missing(),
        List => fold("list(A: E)", Operand::Anything, Type::list, "each E, in the order of visiting").skipping_missing(),
        Runs => fold("runs(A: B)", TEST, |_| Type::Number.list(), "the lengths of the unbroken stretches that meet B"),
    }
}

impl Fold {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|fold| fold.row().help.name() == name)
    }

    /// Whether the result depends on the order in which cells are visited.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::List | Self::Runs)
    }
}

/// A function over cells, part way through them. This defines what each one means.
pub struct Folding {
    fold: Fold,
    span: Span,
    /// How many cells met the condition, or for `all` failed it. For `runs`, those of the latest stretch.
    count: usize,
    number: Option<Value>,
    items: Vec<Value>,
}

impl Folding {
    pub fn new(fold: Fold, span: Span) -> Self {
        Self { fold, span, count: 0, number: None, items: Vec::new() }
    }

    /// Takes the operand of one more cell.
    pub fn add(&mut self, value: Value) -> Result<()> {
        match (self.fold, &self.number) {
            (Fold::Count | Fold::No, _) => self.count += usize::from(value.is_true()),
            (Fold::All, _) => self.count += usize::from(!value.is_true()),
            (Fold::Sum | Fold::Product | Fold::Min | Fold::Max, None) => self.number = Some(value),
            (Fold::Sum, Some(sum)) => self.number = Some(sum.apply(Arithmetic::Add, &value, self.span)?),
            (Fold::Product, Some(product)) => {
                self.number = Some(product.apply(Arithmetic::Multiply, &value, self.span)?)
            }
            (Fold::Min, Some(least)) => self.number = Some(value.min(least.clone())),
            (Fold::Max, Some(greatest)) => self.number = Some(value.max(greatest.clone())),
            (Fold::Distinct | Fold::List, _) => self.items.push(value),
            (Fold::Runs, _) if value.is_true() => self.count += 1,
            (Fold::Runs, _) => self.end_stretch(),
        }
        Ok(())
    }

    fn end_stretch(&mut self) {
        let length = std::mem::take(&mut self.count);
        self.items.extend((length > 0).then(|| length.into()));
    }

    pub fn finish(mut self) -> Value {
        match self.fold {
            Fold::Count => self.count.into(),
            Fold::All | Fold::No => Value::Bool(self.count == 0),
            Fold::Sum | Fold::Max => self.number.unwrap_or(Value::Int(0)),
            Fold::Product => self.number.unwrap_or(Value::Int(1)),
            Fold::Min => self.number.unwrap_or(Value::Infinite),
            Fold::Distinct => {
                self.items.sort_unstable();
                Value::Bool(self.items.is_sorted_by(|before, after| before < after))
            }
            Fold::List => Value::list(self.items),
            Fold::Runs => {
                self.end_stretch();
                Value::list(self.items)
            }
        }
    }
}
