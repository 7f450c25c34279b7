//! Finding the spec and opening the grids.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::answers::Input;
use crate::answers::solve::Spec;
use crate::base::error::{Diagnostic, Error, Result};

/// The name of standard input among the grids.
const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct SpecArgs {
    /// A .puz file, or a name from `puzzler list`
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub spec: PathBuf,
    /// Replace a definition or a header value
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, String)>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as n=8")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl SpecArgs {
    /// Loads the spec. `grids` are the other files named, in case the spec is among those instead.
    pub fn load(&self, grids: &[PathBuf]) -> Result<Spec> {
        let name = self.spec.to_string_lossy();
        let is_spec = |path: &Path| {
            path.extension().is_some_and(|extension| extension == "puz")
                || bundled_text(&path.to_string_lossy()).is_ok()
        };
        // A folder of tests may well have the name of the spec that it is for.
        let loaded = match bundled_text(&name) {
            Ok(text) if !self.spec.is_file() => Spec::read(&name, text.as_bytes(), &self.settings),
            Err(unknown)
                if self.spec.extension().is_none() && self.spec.components().count() == 1 && !self.spec.exists() =>
            {
                Err(unknown)
            }
            _ => open(&self.spec).and_then(|file| Spec::read(&name, file, &self.settings)),
        };
        loaded.map_err(|error| match grids.iter().find(|grid| is_spec(grid)) {
            Some(spec) if !is_spec(&self.spec) => {
                let error = Diagnostic::error(format!("the spec comes first, and {name} is not one"));
                error.hint(format!("swap the two: {} {name}", spec.display())).into()
            }
            _ => error,
        })
    }
}

pub fn bundled_text(name: &str) -> Result<&'static str> {
    let found = Spec::catalogue().find(|(known, _)| *known == name);
    found.map(|(_, text)| text).ok_or_else(|| {
        let error = Diagnostic::error(format!("there is no spec called `{name}`"));
        let error = error.hint("give the path of a .puz file, or a name from `puzzler list`");
        error.suggest(name, Spec::catalogue().map(|(known, _)| known)).into()
    })
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| {
        let hint = match error.kind() {
            io::ErrorKind::NotFound => "check the path; one with spaces needs quotes",
            _ => "check the file's permissions",
        };
        Error::from(Diagnostic::error(format!("cannot open {}: {error}", path.display())).hint(hint))
    })
}

/// The grids to read: those named, or else standard input.
pub fn grids_or_standard_input(grids: &[PathBuf]) -> Vec<Option<&Path>> {
    match grids {
        [] => vec![None],
        _ => grids.iter().map(|grid| Some(grid.as_path())).collect(),
    }
}

/// Opens a grid and hands it over. With none named it is standard input, if the spec needs any.
pub fn with_input<T>(spec: &Spec, grid: Option<&Path>, read: impl FnOnce(Input) -> Result<T>) -> Result<T> {
    with_flushing_input(spec, grid, &|| (), read)
}

/// [`with_input`], which calls `flush` before each read: the next case may wait for the last one's answer.
pub fn with_flushing_input<T>(
    spec: &Spec,
    grid: Option<&Path>,
    flush: &dyn Fn(),
    read: impl FnOnce(Input) -> Result<T>,
) -> Result<T> {
    match grid {
        None if !spec.needs_input() => read("".into()),
        Some(path) if path != Path::new(STANDARD_INPUT) => {
            let file = open(path)?;
            let size = file.metadata().map_or(0, |metadata| metadata.len());
            read(Input::new(&path.to_string_lossy(), Flushing { stream: file, flush }).sized(size))
        }
        _ => {
            if io::stdin().is_terminal() {
                super::terminal::say("reading the grid from the terminal; end it with Ctrl-D");
            }
            read(Input::new("<stdin>", Flushing { stream: io::stdin(), flush }))
        }
    }
}

struct Flushing<'a, R> {
    stream: R,
    flush: &'a dyn Fn(),
}

impl<R: Read> Read for Flushing<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.flush)();
        self.stream.read(buffer)
    }
}
