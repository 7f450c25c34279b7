//! What must hold of the formatter and the editor's questions on any text at all. The fuzzer uses this too.

use puzzler::Error;
use puzzler::analysis::{Analysis, Edit};

pub fn check(text: &str, cursor: usize) {
    let analysis = Analysis::new(text);
    let edited = Edit::apply(text, &analysis.formatting());
    let printed = |text: &str| text.replace(char::is_whitespace, "");
    assert_eq!(printed(&edited), printed(text), "more than white space changed in {text:?}");
    match analysis.formatted() {
        Ok(once) => {
            let after = Analysis::new(&once);
            assert_eq!(edited, once, "an editor's edits differ on {text:?}");
            assert_eq!(after.formatted().unwrap(), once, "a second pass changes {text:?}");
            let count = |analysis: &Analysis| analysis.diagnostics().len();
            assert_eq!(count(&after), count(&analysis), "the diagnostics of {text:?} changed");
        }
        Err(Error::Invalid(_)) => {}
        Err(fault) => panic!("{fault}: {text:?}"),
    }

    let labels = analysis.diagnostics().iter().flat_map(|diagnostic| diagnostic.labels()).map(|label| label.range);
    let hover = analysis.hover(cursor).map(|hover| hover.range);
    for range in labels.chain(hover).chain(analysis.references(cursor)).chain([analysis.completions(cursor).range]) {
        assert!(text.get(range.clone()).is_some(), "{range:?} is not in {text:?}");
    }
    Edit::apply(text, &analysis.rename(cursor, "renamed").unwrap_or_default());
}
