//! Finding the spec, opening the grids, and reading whole files.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::answers::solve::Spec;
use crate::answers::{Input, decoded};
use crate::base::error::{Diagnostic, Error, Result};

/// The path that stands for standard input, and what messages call that.
pub const STANDARD_INPUT: &str = "-";
pub const STANDARD_INPUT_NAME: &str = "<stdin>";
/// Bytes in a file that is held whole: an output, or an input that is validated or fed to a program.
const MAX_FILE_BYTES: usize = 1 << 30;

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
        let is_plain_name = self.spec.extension().is_none() && self.spec.components().count() == 1;
        // A folder of tests may well have the name of the spec that it is for.
        let loaded = match is_plain_name.then(|| bundled_text(&name)) {
            Some(Ok(text)) if !self.spec.is_file() => Spec::read(&name, text.as_bytes(), &self.settings),
            Some(Err(unknown)) if !self.spec.exists() => Err(unknown),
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

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| {
        let hint = match error.kind() {
            io::ErrorKind::NotFound => "check the path; one with spaces needs quotes",
            _ => "check the file's permissions",
        };
        Error::from(Diagnostic::error(format!("cannot open {}: {error}", path.display())).hint(hint))
    })
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new(STANDARD_INPUT)
}

/// What messages call a file, and its bytes. If it has more than `most`, `too_large` is given that name.
pub fn read_at_most(path: &Path, most: usize, too_large: fn(&str) -> Error) -> Result<(String, Vec<u8>)> {
    let (name, stream): (_, Box<dyn Read>) = match is_standard_input(path) {
        true => (STANDARD_INPUT_NAME.to_owned(), Box::new(io::stdin())),
        false => (path.display().to_string(), Box::new(open(path)?)),
    };
    let mut bytes = Vec::new();
    let read = stream.take(most as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
    if bytes.len() > most { Err(too_large(&name)) } else { Ok((name, bytes)) }
}

/// What messages call an input or an output, and its bytes.
pub fn read_whole(path: &Path) -> Result<(String, Vec<u8>)> {
    read_at_most(path, MAX_FILE_BYTES, |name| {
        let error = Diagnostic::error(format!("{name} is too large"));
        error.hint(format!("this command reads at most {MAX_FILE_BYTES} bytes")).into()
    })
}

/// [`read_whole`] as text, whichever byte-order mark it has.
pub fn read_text(path: &Path) -> Result<(String, String)> {
    let (name, bytes) = read_whole(path)?;
    let mut text = Vec::new();
    decoded(&bytes[..]).read_to_end(&mut text)?;
    Ok((name, String::from_utf8_lossy(&text).into_owned()))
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
        Some(path) if !is_standard_input(path) => {
            let file = open(path)?;
            let size = file.metadata().map_or(0, |metadata| metadata.len());
            read(Input::new(&path.to_string_lossy(), Flushing { stream: file, flush }).sized(size))
        }
        _ => {
            if io::stdin().is_terminal() {
                super::terminal::say("reading the grid from the terminal; end it with Ctrl-D");
            }
            read(Input::new(STANDARD_INPUT_NAME, Flushing { stream: io::stdin(), flush }))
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
