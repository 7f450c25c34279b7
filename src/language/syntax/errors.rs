//! Syntax errors in plain words.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Grammar, Rule, span};
use crate::base::error::{Diagnostic, Span, nearest};
use crate::base::limits::MAX_NESTING;

/// How each statement is written, by its first word.
const FORMS: &[(&str, &str)] = &[
    ("puzzle", "puzzle \"TITLE\""),
    ("input", "input { read n; grid n by n of chars }"),
    ("read", "read rows, cols"),
    ("grid", "grid ROWS by COLS of chars"),
    ("layer", "layer NAME of words"),
    ("points", "points N of 'P' as row, col, NAME from 0"),
    ("comments", "comments \";\""),
    ("cases", "cases N { ... }"),
    ("cells", "cells { '.' floor: pass; '#' wall: block }"),
    ("'", "'#' wall: block"),
    ("piece", "piece NAME = TRAITS"),
    ("headings", "headings 8"),
    ("spell", "spell up 'U', down 'D'"),
    ("moves", "moves { straight, turn left cost 2 }"),
    ("register", "register NAME: LOW..HIGH"),
    ("expect", "expect CONDITION else \"MESSAGE\""),
    ("limit", "limit CONDITION"),
    ("require", "require CONDITION"),
    ("start", "start at PLACES heading HEADINGS"),
    ("finish", "finish at PLACES heading HEADINGS if CONDITION"),
    ("place", "place N PIECE on CONDITION"),
    ("choose", "choose NAME: LOW..HIGH on CONDITION"),
    ("thing", "thing NAME, NAME = TRAITS"),
    ("mark", "mark NAME, NAME"),
    ("action", "action push: player box empty -> empty player box"),
    ("follow", "follow up, left, down, right"),
    ("goal", "goal NAME: QUESTION where CONDITION prints \"TEMPLATE\" else FALLBACK"),
];

/// Fails if brackets nest too deeply for the parser, or a brace has no partner.
pub(super) fn check_brackets(text: &str) -> Result<(), Diagnostic> {
    let (mut round, mut braces) = (0_usize, Vec::new());
    let scan = Grammar::parse(Rule::brackets, text).into_iter().flatten();
    for token in scan.flat_map(pest::iterators::Pair::into_inner) {
        match token.as_rule() {
            Rule::open | Rule::open_square => round += 1,
            Rule::close | Rule::close_square => round = round.saturating_sub(1),
            Rule::open_brace => braces.push(span(&token)),
            Rule::close_brace if braces.pop().is_none() => {
                let error = Diagnostic::error("this `}` closes nothing").label(span(&token), "no `{` is open here");
                return Err(error.hint("remove it, or add the `{` that it belongs to"));
            }
            _ => {}
        }
        if round.max(braces.len()) > MAX_NESTING {
            let error = Diagnostic::error("brackets are nested too deeply");
            let error = error.label(span(&token), format!("more than {MAX_NESTING} are open here"));
            return Err(error.hint("give the inner parts names, as in `part = ...`"));
        }
    }
    braces.pop().map_or(Ok(()), |open| {
        Err(Diagnostic::error("a `{` is never closed").label(open, "opened here").hint("add the missing `}`"))
    })
}

/// Describes the error from parsing the text that begins at `start`.
pub(super) fn describe(text: &str, start: usize, error: &Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let expected: &[Rule] = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { .. } => &[],
    };
    let at = start + offset;
    let token = token_at(text, at);
    let place = Span::from(at..at + token.len());
    if let Some((message, hint)) = known_slip(token, expected) {
        return Diagnostic::error(message).label(place, "here").hint(hint);
    }

    let particular = broken_line(text, at)
        .or_else(|| misplaced_form(text, start, at))
        .or_else(|| misspelt_keyword(text, start, at, expected));
    if let Some(error) = particular {
        return error;
    }

    let (before, first) = (text[start..at].trim_end(), token_at(text, start));
    let form = FORMS.iter().find(|(word, _)| first == *word || (*word == "'" && first.starts_with(word)));
    if form.is_none() && expected == [Rule::assign] && before == first {
        let error = Diagnostic::error(format!("no statement begins with `{first}`"));
        let (_, word) = word_before(text, start, at);
        return error.label(word, "not a keyword").hint(format!("to define it, write `{first} = ...`"));
    }
    let found = match token {
        "" if at == text.len() => "the end of the file".to_owned(),
        "" => "the end of the line".to_owned(),
        _ => format!("`{token}`"),
    };
    let hint = match form {
        Some((_, form)) => format!("this is written like `{form}`"),
        None if before.contains('=') => "a definition is written like `NAME = EXPRESSION`, on one line".to_owned(),
        None => "`puzzler new NAME` writes a commented spec to start from".to_owned(),
    };
    let wanted = alternatives(expected);
    let error = Diagnostic::error(format!("expected {wanted}, but found {found}"));
    error.label(place, format!("expected {wanted}")).hint(hint)
}

/// The error for a misspelt keyword. It is either where parsing stopped, or was taken for a name just before.
fn misspelt_keyword(text: &str, start: usize, at: usize, expected: &[Rule]) -> Option<Diagnostic> {
    let unknown = |word: &str, place: Span, near: &str| {
        let error = Diagnostic::error(format!("unknown word `{word}`")).label(place, "not a keyword");
        error.hint(format!("did you mean `{near}`?"))
    };
    let token = token_at(text, at);
    let wanted: Vec<String> = expected.iter().filter_map(|&rule| keyword(rule)).collect();
    if let Some(near) = nearest(token, wanted.iter().map(String::as_str)) {
        return Some(unknown(token, (at..at + token.len()).into(), near));
    }

    // A word of one or two letters is near too many others.
    let keywords: Vec<String> = super::next::keywords().filter(|known| known.len() > 2).collect();
    let (previous, place) = word_before(text, start, at);
    let may_follow_keyword = token.starts_with(|first: char| is_letter(first) || "{\"'".contains(first));
    if previous.len() <= 2 || !may_follow_keyword || keywords.iter().any(|known| known == previous) {
        return None;
    }
    nearest(previous, keywords.iter().map(String::as_str)).map(|near| unknown(previous, place, near))
}

/// The word that ends the text from `start` to `at`, and where it stands. It is empty if a sign ends that text.
fn word_before(text: &str, start: usize, at: usize) -> (&str, Span) {
    let before = text[start..at].trim_end();
    let place = Span::from(start + before.trim_end_matches(is_letter).len()..start + before.len());
    (&text[place.range()], place)
}

/// The error for a line that opens with a word that can only carry on the line before.
fn broken_line(text: &str, at: usize) -> Option<Diagnostic> {
    const CARRY_ON: &[&str] = &["then", "if", "cost", "before", "emit", "price", "shown", "heading", "with", "on"];
    let line_start = text[..at].rfind(['\n', '\r'])? + 1;
    let start = text.len() - text[line_start..].trim_start().len();
    let word = token_at(text, start);
    let after = text[start + word.len()..].trim_start_matches([' ', '\t']);
    // Any of these words may also be the name of a definition.
    let is_at_word = at <= text.len() - after.len();
    (CARRY_ON.contains(&word) && is_at_word && !after.starts_with('=')).then(|| {
        Diagnostic::error(format!("a line cannot open with `{word}`"))
            .label((start..start + word.len()).into(), "the line before has ended")
            .hint(
                "move it to the end of that line; only `where`, `prints`, `else`, `and`, `or` and `|` carry a line on",
            )
    })
}

/// The error for an `if`, an `each` or an `along` where none can stand. The parser took it for a name.
fn misplaced_form(text: &str, start: usize, at: usize) -> Option<Diagnostic> {
    let (word, place) = word_before(text, start, at);
    let hint = match word {
        "if" => "put it in brackets, as in `(if CONDITION then A else B)`",
        "each" => "it opens a function's first argument, as in `count(each row in wall)`",
        "along" => "it opens a function's first argument, as in `count(along right: wall)`",
        _ => return None,
    };
    let error = Diagnostic::error(format!("`{word}` cannot stand here")).label(place, "out of place");
    token_at(text, at).starts_with(is_letter).then(|| error.hint(hint))
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The word, quoted symbol or other character at an offset; empty at the end of a line.
fn token_at(text: &str, at: usize) -> &str {
    const LONGEST: usize = 40;
    let line = text[at..].split(['\n', '\r']).next().unwrap_or_default();
    let length = match line.chars().next() {
        None => 0,
        Some(first) if is_letter(first) => line.len() - line.trim_start_matches(is_letter).len(),
        Some('\'') => line.char_indices().skip(2).find(|(_, letter)| *letter == '\'').map_or(1, |(end, _)| end + 1),
        Some('&' | '|' | '/') if ["&&", "||", "//"].iter().any(|pair| line.starts_with(pair)) => 2,
        Some(first) => first.len_utf8(),
    };
    &line[..line.floor_char_boundary(length.min(LONGEST))]
}

/// Mistakes that come from a word processor or from another language.
fn known_slip(token: &str, expected: &[Rule]) -> Option<(&'static str, &'static str)> {
    let expects = |rule| expected.contains(&rule);
    Some(match token {
        "‘" | "’" | "`" | "´" => ("a curly or slanted quote", "write symbols in straight quotes, as in '#'"),
        "“" | "”" | "„" => ("a curly quote", "write text in straight quotes, as in \"yes\""),
        "–" | "—" | "−" => ("a typographic dash", "write a plain `-`"),
        "→" | "↔" => ("a typographic arrow", "write `->` or `<->`"),
        "\u{fffd}" | "\0" => ("the file is not UTF-8 text", "save it as UTF-8"),
        "&&" | "||" | "!" => ("conditions are joined with words", "write `and`, `or` and `not`"),
        "//" => ("a comment starts with `#`", "replace `//` with `#`"),
        "=" if expects(Rule::equal) => ("a single `=` does not compare", "write `==`"),
        "\"" if expects(Rule::symbol) || expects(Rule::entry) => ("a symbol takes single quotes", "write it as in '#'"),
        "'" if expects(Rule::symbol) || expects(Rule::entry) => {
            ("this symbol is never closed", "a symbol is one or more characters in single quotes, as in '#'")
        }
        "\\" if expects(Rule::escape) => ("unknown escape", "the escapes are \\n, \\t, \\\" and \\\\"),
        "}" if expects(Rule::doubled) => ("a lone `}` in a template", "write `}}` to print a brace"),
        "" if expects(Rule::escape) && expects(Rule::quote) => {
            ("this text is never closed", "end it with `\"`; write `\\n` for a new line")
        }
        _ => return None,
    })
}

pub(super) fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

/// What could have come next, as a list in words.
fn alternatives(expected: &[Rule]) -> String {
    use Rule::{dot, index, kw_along, kw_best, kw_each, kw_has, kw_if, kw_on, kw_same, name, number, open, symbol};
    const OPENINGS: &[Rule] = &[name, number, symbol, open, kw_on, kw_best, kw_has, kw_same, kw_each, kw_along, kw_if];
    if expected.contains(&Rule::goal) {
        return "a statement".to_owned();
    }
    let is_implied = |rule: &Rule| match expected.contains(&Rule::negate) {
        true => OPENINGS.contains(rule),
        // Any name could be a call, a place or a list, but that is seldom what is missing.
        false => matches!(*rule, open | dot | index | Rule::open_square) && !expected.contains(&number),
    };
    let mut phrases: Vec<String> = Vec::new();
    for phrase in expected.iter().filter(|rule| !is_implied(rule)).map(|&rule| phrase(rule)) {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    match phrases.split_last() {
        None => "something else".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

fn phrase(rule: Rule) -> String {
    let words = match rule {
        _ if super::expression::operator(rule).is_some() => "an operator",
        Rule::expression
        | Rule::reference
        | Rule::group
        | Rule::best_route
        | Rule::best_routes
        | Rule::path
        | Rule::each_cell
        | Rule::prefixed
        | Rule::conditional
        | Rule::test
        | Rule::each
        | Rule::along
        | Rule::negate
        | Rule::kw_not => "an expression",
        Rule::name | Rule::field => "a name",
        Rule::definition => "a definition",
        Rule::number => "a number",
        Rule::symbol | Rule::symbols | Rule::symbol_pattern | Rule::entry => "a symbol in single quotes",
        Rule::string | Rule::template => "text in double quotes",
        Rule::option | Rule::kw_rotations => "a piece",
        Rule::row | Rule::branch | Rule::step | Rule::jump_by | Rule::jump_to => "a move",
        Rule::table | Rule::stages | Rule::open_brace | Rule::hole | Rule::field_hole => "`{`",
        Rule::sides => "`at`",
        Rule::one_line => "`on one line`",
        Rule::update => "a register",
        Rule::stage | Rule::rewrites | Rule::rewrite | Rule::pattern | Rule::spot => "a pattern",
        Rule::rounds => "`repeat`",
        Rule::facing => "`heading`",
        Rule::held => "a thing",
        Rule::location => "a place",
        Rule::question => "a question or an expression",
        Rule::separator | Rule::line_end | Rule::item_end | Rule::EOI => "the end of the line",
        Rule::escape | Rule::doubled | Rule::text | Rule::literal => "more text",
        Rule::quote => "`\"`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::bar => "`|`",
        Rule::open => "`(`",
        Rule::close => "`)`",
        Rule::close_square => "`]`",
        Rule::stop => "`until`",
        Rule::close_brace => "`}`",
        Rule::arrow => "`->`",
        Rule::both_ways => "`<->`",
        Rule::assign => "`=`",
        Rule::increase => "`+=`",
        Rule::decrease => "`-=`",
        Rule::any_of => "`any of`",
        Rule::filter => "`where`",
        Rule::fallback => "`else`",
        Rule::condition => "`if`",
        Rule::updates => "`then`",
        Rule::deadline => "`before`",
        Rule::origins => "`from`",
        Rule::title => "`puzzle`",
        // Each of the rest is a keyword, or bears the name of the keyword that opens it.
        _ => return format!("`{}`", keyword(rule).unwrap_or_else(|| format!("{rule:?}"))),
    };
    words.to_owned()
}
