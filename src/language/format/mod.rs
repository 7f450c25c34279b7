//! The formatter. It changes only white space, and never joins or splits a line.
//!
//! `lines` gives each line its indent and each token its plain gap. `align` then widens some gaps, to make
//! columns. The result is parsed again, and is given out only if it has the same tokens in the same roles.

mod align;
mod lines;

use crate::base::error::{Diagnostic, Error, Result};
use crate::base::limits::MAX_SPEC_BYTES;
use crate::language::syntax::tokens::{self, Token, TokenShape};
use lines::SpecLine;

/// The text in the standard layout. A line with something that does not parse is kept as it is.
pub fn formatted(text: &str, tokens: &[Token]) -> Result<String> {
    let mut lines = lines::split(text, tokens);
    align::columns(&mut lines);
    let output = printed(&lines)?;
    if !essence(text, tokens).eq(essence(&output, &tokens::scan(&output))) {
        return Err(Error::Fault("formatting would change the spec, so it is left as it is".to_owned()));
    }
    Ok(output)
}

fn printed(lines: &[SpecLine]) -> Result<String> {
    let usual_ending = lines.iter().map(|line| line.ending).find(|ending| !ending.is_empty()).unwrap_or("\n");
    let mut output = String::new();
    for line in lines {
        match line.verbatim {
            Some(text) => output += text,
            None => line.words.iter().for_each(|word| output += &(" ".repeat(word.gap) + word.text)),
        }
        output += if line.ending.is_empty() { usual_ending } else { line.ending };
        if output.len() > MAX_SPEC_BYTES {
            let error = Diagnostic::error("the spec would be too large once it is formatted");
            return Err(error.hint(format!("a spec has at most {MAX_SPEC_BYTES} bytes")).into());
        }
    }
    Ok(output)
}

/// All that formatting has to keep.
fn essence<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = impl PartialEq + use<'a>> {
    tokens.iter().filter(|token| token.shape != TokenShape::LineBreak).map(|token| match token.shape {
        TokenShape::Comment => (token.text(text).trim_end(), None),
        _ => (token.text(text), Some((token.role, token.opens_statement))),
    })
}
