//! Help with typing a spec, from the analysis that the language server uses.

use std::ops::Range;

use serde_json::{Value as Json, json};

use crate::answers::analysis::{Analysis, Category, Explanation, Positions};

fn span(positions: &Positions, range: &Range<usize>) -> [usize; 2] {
    [range.start, range.end].map(|offset| positions.to_utf16(offset))
}

fn explained(Explanation { form, meaning }: &Explanation) -> Json {
    json!({ "form": form, "meaning": meaning })
}

pub fn complete(spec: &str, at: usize) -> Json {
    let positions = Positions::new(spec);
    let completions = Analysis::new(spec).completions(positions.from_utf16(at));
    let items = completions.items.iter().map(|item| {
        let category = match item.category {
            Category::Name => "variable",
            Category::BuiltIn => "constant",
            Category::Function => "function",
            Category::Keyword => "keyword",
        };
        json!({ "label": item.label, "category": category, "explanation": explained(&item.explanation) })
    });
    json!({ "span": span(&positions, &completions.range), "items": items.collect::<Json>() })
}

/// Null where there is nothing to say.
pub fn hover(spec: &str, at: usize) -> Json {
    let positions = Positions::new(spec);
    Analysis::new(spec).hover(positions.from_utf16(at)).map_or(Json::Null, |hover| {
        json!({ "span": span(&positions, &hover.range), "entries": hover.entries.iter().map(explained).collect::<Json>() })
    })
}

/// The edits that `puzzler fmt` would make.
pub fn format(spec: &str) -> Json {
    let positions = Positions::new(spec);
    let edits = Analysis::new(spec).formatting().into_iter().map(|edit| {
        let [from, to] = span(&positions, &edit.range);
        json!({ "from": from, "to": to, "insert": edit.text })
    });
    edits.collect()
}
