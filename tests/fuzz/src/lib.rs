//! What the fuzz targets share. Bad input may be refused, but never with a panic or a fault.

use std::time::{Duration, Instant};

use puzzler::{Error, Input, Options, Spec};

/// Draws an error as the command line would, and fails if that is unsafe or the error is our own.
pub fn inspect(error: Error) {
    match error {
        Error::Invalid(diagnostics) => {
            assert!(!diagnostics.is_empty());
            for diagnostic in diagnostics {
                let text = diagnostic.render(false);
                assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'), "{text:?}");
            }
        }
        Error::Stopped(_) => {}
        other => panic!("{other}"),
    }
}

/// Runs a spec on a grid for a moment.
pub fn run(spec: &Spec, grid: &[u8], is_bare: bool) {
    let mut options = Options::default();
    options.bare = is_bare;
    options.budget.deadline = Some(Instant::now() + Duration::from_millis(10));
    spec.run(Input::new("grid.txt", grid), &options, |_| Ok(())).unwrap_or_else(inspect);
}
