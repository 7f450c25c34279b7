//! The words and functions that the language defines, as tables.
//!
//! A row gives a name, a type and a line of help. The checker, the evaluator, the editor and the manual
//! all read these rows, so none of them keeps a list of its own.

/// Declares an enum together with a row for each of its variants.
macro_rules! table {
    ($(#[$about:meta])* $name:ident: $row:ty { $($variant:ident => $value:expr,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn row(self) -> &'static $row {
                const ROWS: &[$row] = &[$($value),*];
                &ROWS[self as usize]
            }
        }
    };
}

mod folds;
mod functions;
mod keywords;
mod measures;
mod words;

pub use folds::{Fold, Folding, Operand};
pub use functions::{Function, Parameter};
pub use keywords::{DIRECTIONS, DOMAINS, HOLES, KEYWORDS, MOVES, PIECES, SIDES};
pub use measures::{Measure, Subject};
pub use words::{FORMS, WORDS};

/// How a built-in is written, and what it means.
#[derive(Clone, Copy, Debug)]
pub struct Help {
    /// As it is written, with capitals for its arguments: `count(A: B)`.
    pub form: &'static str,
    pub meaning: &'static str,
}

impl Help {
    const fn new(form: &'static str, meaning: &'static str) -> Self {
        Self { form, meaning }
    }

    /// The form without its arguments.
    pub fn name(self) -> &'static str {
        let end = self.form.find(|letter: char| !letter.is_lowercase() && letter != ' ');
        self.form[..end.unwrap_or(self.form.len())].trim_end()
    }

    pub fn is_call(self) -> bool {
        self.form[self.name().len()..].starts_with('(')
    }
}

/// Every built-in that a spec can write.
pub fn all() -> impl Iterator<Item = Help> {
    let words = WORDS.iter().map(|(help, _)| *help).chain(FORMS.iter().copied());
    let measures = Measure::ALL.iter().filter(|measure| measure.is_written()).map(|measure| measure.row().help);
    let folds = Fold::ALL.iter().map(|fold| fold.row().help);
    let functions = Function::ALL.iter().map(|function| function.row().help).filter(|help| help.is_call());
    words.chain(measures).chain(folds).chain(functions)
}
