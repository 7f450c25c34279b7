//! A spec as a flat list of tokens, with its comments and line breaks, whether or not it parses.
//!
//! A word is a keyword only where it can stand, so the letters alone do not say what it is. The parser
//! gives each token its [`TokenRole`]. Few rules of the grammar are named here, so a new statement needs no change.

use pest::Parser;
use pest::iterators::Pair;

use super::{Grammar, Rule, extent};
use crate::base::error::Span;
use crate::base::limits::MAX_NESTING;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub shape: TokenShape,
    pub role: TokenRole,
    pub span: Span,
    /// Whether it is a part of some text in double quotes.
    pub is_quoted: bool,
    pub opens_statement: bool,
}

/// What a token looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenShape {
    Word,
    Number,
    Symbol,
    Sign,
    /// What stands in double quotes outside the holes, or one of the quotes.
    Prose,
    Comment,
    LineBreak,
}

/// What the parser made of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenRole {
    Plain,
    Keyword,
    /// A name that is the spec's own if the spec has one like it, as in an expression or a pattern.
    Value,
    /// The name before a call's bracket.
    Function,
    /// Any other name, such as a heading, a move, a piece or that of a definition.
    Name,
    /// A sign that clings to what follows it, as in `-1`.
    Prefix,
    /// A sign that clings to what comes before it, as in `empty+`.
    Suffix,
    /// A `;` or a line break that ends something. Any other line break carries a line on.
    Separator,
    Unparsed,
}

impl Token {
    pub fn text(self, source: &str) -> &str {
        &source[self.span.range()]
    }
}

pub fn scan(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    lex(text, (0..text.len()).into(), &mut tokens);
    let parsed = (!is_too_deep(text, &tokens)).then(|| Grammar::parse(Rule::spec, text).ok()).flatten();
    let Some(statements) = parsed else {
        tokens.iter_mut().for_each(|token| token.role = TokenRole::Unparsed);
        return tokens;
    };

    // A plain string has no holes, so a brace in one must not hide its closing quote.
    tokens.clear();
    let mut done = 0;
    for string in statements.clone().flatten().filter(|pair| pair.as_rule() == Rule::string) {
        lex(text, (done..extent(&string).start).into(), &mut tokens);
        lex(text, extent(&string), &mut tokens);
        done = extent(&string).end;
    }
    lex(text, (done..text.len()).into(), &mut tokens);

    for statement in statements {
        if let Some(first) = within(&mut tokens, extent(&statement)).first_mut() {
            first.opens_statement = statement.as_rule() != Rule::separator;
        }
        assign_roles(statement, Rule::spec, &mut tokens);
    }
    tokens
}

/// Whether the brackets nest so deeply that parsing could overflow the stack.
pub fn is_too_deep(text: &str, tokens: &[Token]) -> bool {
    let (mut round, mut braces) = (0_usize, 0_usize);
    tokens.iter().filter(|token| token.shape == TokenShape::Sign).any(|token| {
        match token.text(text) {
            "(" | "[" => round += 1,
            ")" | "]" => round = round.saturating_sub(1),
            "{" if !token.is_quoted => braces += 1,
            "}" if !token.is_quoted => braces = braces.saturating_sub(1),
            _ => {}
        }
        round.max(braces) > MAX_NESTING
    })
}

fn lex(text: &str, part: Span, tokens: &mut Vec<Token>) {
    let mut quoted_until = 0;
    for pair in Grammar::parse(Rule::lexemes, &text[part.range()]).into_iter().flat_map(|pairs| pairs.flatten()) {
        let span = Span::from(part.start + extent(&pair).start..part.start + extent(&pair).end);
        let shape = match pair.as_rule() {
            Rule::letters => TokenShape::Word,
            Rule::number => TokenShape::Number,
            Rule::symbol => TokenShape::Symbol,
            Rule::sign | Rule::open_brace | Rule::close_brace => TokenShape::Sign,
            Rule::prose | Rule::quote => TokenShape::Prose,
            Rule::remark => TokenShape::Comment,
            Rule::line_break => TokenShape::LineBreak,
            Rule::quotation => {
                quoted_until = span.end;
                continue;
            }
            _ => continue,
        };
        let role = if shape == TokenShape::Word { TokenRole::Keyword } else { TokenRole::Plain };
        tokens.push(Token { shape, role, span, is_quoted: span.start < quoted_until, opens_statement: false });
    }
}

fn within(tokens: &mut [Token], span: Span) -> &mut [Token] {
    let [first, end] = [span.start, span.end].map(|offset| tokens.partition_point(|token| token.span.start < offset));
    &mut tokens[first..end]
}

fn assign_roles(pair: Pair<Rule>, parent: Rule, tokens: &mut [Token]) {
    let (rule, covered) = (pair.as_rule(), within(tokens, extent(&pair)));
    let is_run = matches!(pair.as_str(), "+" | "*") && parent == Rule::spot;
    let mut children = pair.into_inner();
    let role = match rule {
        Rule::name => match parent {
            Rule::reference | Rule::entry | Rule::field | Rule::update => TokenRole::Value,
            Rule::along | Rule::held | Rule::spot | Rule::rounds => TokenRole::Value,
            Rule::sides => TokenRole::Keyword,
            _ => TokenRole::Name,
        },
        Rule::negate => TokenRole::Prefix,
        Rule::separator => TokenRole::Separator,
        Rule::string => TokenRole::Plain,
        _ if is_run => TokenRole::Suffix,
        Rule::junk_statement | Rule::junk_entry | Rule::junk_item => TokenRole::Unparsed,
        _ => {
            let is_call = rule == Rule::reference && children.len() > 1;
            children.by_ref().for_each(|child| assign_roles(child, rule, covered));
            if let Some(name) = covered.first_mut().filter(|_| is_call) {
                name.role = TokenRole::Function;
            }
            return;
        }
    };
    covered.iter_mut().for_each(|token| token.role = role);
}
