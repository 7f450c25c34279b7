//! `puzzler new`.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::answers::toolkit::{Generator, Recipe, Toolkit};
use crate::answers::wording::visible;
use crate::base::error::{Diagnostic, Result};
use crate::base::watch::Watch;
use crate::cli::ExitStatus;
use crate::cli::files::SpecArgs;
use crate::cli::save::create_all;

const STARTER_SPEC: &str = include_str!("../../../specs/starter/spec.txt");
const STARTER_GRID: &str = include_str!("../../../specs/starter/grid.txt");

#[derive(clap::Args)]
pub struct NewArgs {
    /// NAME.puz and NAME.txt are written; neither may exist
    name: PathBuf,
    /// Start from a copy of this spec: a .puz file, or a name from `puzzler list`
    #[arg(long, value_name = "SPEC")]
    from: Option<PathBuf>,
}

pub fn run(args: &NewArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    let name = args.name.to_string_lossy();
    if args.name.file_name().is_none() || name.ends_with(std::path::is_separator) {
        let error = Diagnostic::error(format!("`{name}` is a folder, not a name for a spec"));
        return Err(error.hint("add a name, such as my-puzzle").into());
    }
    let has_extension = args.name.extension().is_some_and(|extension| extension == "puz");
    let spec_path = if has_extension { args.name.clone() } else { args.name.with_added_extension("puz") };
    let grid_path = spec_path.with_extension("txt");
    let (spec, grid) = match &args.from {
        Some(model) => copy_of(model)?,
        None => (STARTER_SPEC.to_owned(), STARTER_GRID.to_owned()),
    };
    create_all(&[(&spec_path, &spec), (&grid_path, &grid)])?;
    let [spec, grid] = [&spec_path, &grid_path].map(|path| for_a_shell(path));
    writeln!(out, "wrote {spec} and {grid}; solve the grid with\n  puzzler run {spec} {grid}")?;
    Ok(ExitStatus::Success)
}

/// A spec's text, and a grid for it.
fn copy_of(model: &Path) -> Result<(String, String)> {
    let (spec, watch) = (SpecArgs { spec: model.to_owned(), settings: Vec::new() }.load(&[])?, Watch::default());
    let grid = Generator::new(Toolkit::new(&spec, None, &watch)?, Recipe::default(), 1)?.input()?;
    Ok((spec.text().to_owned(), grid))
}

/// A path as one word that a shell passes on unchanged, and that is not taken for an option.
fn for_a_shell(path: &Path) -> String {
    let text = visible(&path.to_string_lossy()).into_owned();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    match text.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter)) {
        true => text,
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
