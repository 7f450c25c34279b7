//! From text to a tree with spans. pest's pairs go no further than this module.

mod actions;
mod errors;
mod expression;
mod input;
pub mod next;
mod operand;
mod statement;
pub mod tokens;
pub mod tree;

use pest::Parser;
use pest::iterators::Pair;

pub use tree::{Arithmetic, Change, Comparison, Pick};

use crate::base::error::{Diagnostic, Span};
use crate::base::limits::{MAX_EXPRESSION_DEPTH, MAX_NESTING};
use tree::{Expression, Tree, Word};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/puz.pest"]
struct Grammar;

/// Parses as much of a spec as it can. `Err` means that no part of it can be trusted.
pub fn parse(text: &str) -> Result<(Tree, Vec<Diagnostic>), Diagnostic> {
    // Most specs have too few brackets to nest deeply, and are spared the extra pass.
    if text.bytes().filter(|byte| matches!(byte, b'(' | b'[' | b'{')).count() > MAX_NESTING {
        errors::check_brackets(text)?;
    }
    let (tree, errors) = parse_unbalanced(text)?;
    if !errors.is_empty() {
        // One missing brace would otherwise be reported on every line after it.
        errors::check_brackets(text)?;
    }
    Ok((tree, errors))
}

/// [`parse`], whether or not the braces match. The brackets must not nest too deeply.
pub fn parse_unbalanced(text: &str) -> Result<(Tree, Vec<Diagnostic>), Diagnostic> {
    let pairs = Grammar::parse(Rule::spec, text).map_err(|error| errors::describe(text, 0, &error))?;
    let mut builder = Builder { text, errors: Vec::new(), unparsed: Vec::new(), enclosing_operators: 0 };
    let statements = pairs.filter_map(|pair| builder.statement(pair)).collect();
    Ok((Tree { statements, unparsed: builder.unparsed }, builder.errors))
}

struct Builder<'a> {
    text: &'a str,
    errors: Vec<Diagnostic>,
    unparsed: Vec<String>,
    /// The operators, `if`s and dots of all the expressions that are being built.
    enclosing_operators: usize,
}

impl Builder<'_> {
    /// Builds an expression that chains this many operators, unless its tree could be too deep for the stack.
    fn chain(&mut self, operators: usize, span: Span, build: impl FnOnce(&mut Self) -> Expression) -> Expression {
        // The checker holds each branch of the tree to the limit. This sum is over all branches, so it has slack.
        const MOST_ENCLOSING: usize = 3 * MAX_EXPRESSION_DEPTH;
        if operators > MAX_EXPRESSION_DEPTH || self.enclosing_operators + operators > MOST_ENCLOSING {
            self.errors.push(too_deep(span));
            return Expression::invalid(span);
        }
        self.enclosing_operators += operators;
        let built = build(self);
        self.enclosing_operators -= operators;
        built
    }

    /// Reports why a skipped piece of text does not parse as `rule`.
    fn junk<T>(&mut self, pair: &Pair<Rule>, rule: Rule) -> Option<T> {
        const MOST_DESCRIBED: usize = 100;
        let start = pair.as_span().start();
        if self.errors.len() < MOST_DESCRIBED {
            self.errors.push(match Grammar::parse(rule, &self.text[start..]) {
                Err(error) => errors::describe(self.text, start, &error),
                Ok(_) => Diagnostic::error("this is out of place").label(span(pair), "here"),
            });
        }
        self.unparsed.push(pair.as_str().to_owned());
        None
    }
}

/// A pair's span, without the white space that pest leaves after an absent optional part.
fn span(pair: &Pair<Rule>) -> Span {
    let mut last = pair.clone();
    while let Some(inner) = last.clone().into_inner().next_back() {
        last = inner;
    }
    extent(pair).to(extent(&last))
}

/// All the text that a pair covers.
fn extent(pair: &Pair<Rule>) -> Span {
    (pair.as_span().start()..pair.as_span().end()).into()
}

fn word(pair: Pair<Rule>) -> Word {
    let (written, span) = (pair.as_str(), extent(&pair));
    let text = match pair.as_rule() {
        Rule::symbol => written[1..written.len() - 1].to_owned(),
        Rule::string => pair.into_inner().map(|part| unescaped(&part)).collect(),
        _ => written.to_owned(),
    };
    Word { text, span }
}

/// What a part of a string stands for.
fn unescaped<'a>(part: &Pair<'a, Rule>) -> &'a str {
    match (part.as_rule(), part.as_str()) {
        (Rule::quote, _) => "",
        (Rule::escape, "\\n") => "\n",
        (Rule::escape, "\\t") => "\t",
        (Rule::escape | Rule::doubled, written) => &written[1..],
        (_, written) => written,
    }
}

/// The children of a pair, to be taken by rule rather than by position.
struct Parts<'a>(Vec<Pair<'a, Rule>>);

impl<'a> Parts<'a> {
    fn of(pair: Pair<'a, Rule>) -> Self {
        Self(pair.into_inner().collect())
    }

    fn has(&self, rule: Rule) -> bool {
        self.0.iter().any(|pair| pair.as_rule() == rule)
    }

    /// The first remaining child of this rule.
    fn take(&mut self, rule: Rule) -> Option<Pair<'a, Rule>> {
        let at = self.0.iter().position(|pair| pair.as_rule() == rule)?;
        Some(self.0.remove(at))
    }

    fn all(&mut self, rule: Rule) -> Vec<Pair<'a, Rule>> {
        self.0.extract_if(.., |pair| pair.as_rule() == rule).collect()
    }

    /// The meaning of the first of these rules that some child has.
    fn which<T: Copy>(&self, meanings: &[(Rule, T)]) -> Option<T> {
        meanings.iter().find(|(rule, _)| self.has(*rule)).map(|(_, meaning)| *meaning)
    }

    fn word(&mut self, rule: Rule) -> Option<Word> {
        self.take(rule).map(word)
    }

    fn words(&mut self, rule: Rule) -> Vec<Word> {
        self.all(rule).into_iter().map(word).collect()
    }
}

/// The error for an expression past [`MAX_EXPRESSION_DEPTH`].
pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error("this expression is too long")
        .label(span, format!("it chains more than {MAX_EXPRESSION_DEPTH} operators"))
        .hint("split it into several `require` statements, or use `count`, `all`, `no` or `sum`")
}
