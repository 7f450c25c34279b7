//! Writing a file whole or not at all, and never over an input.

use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;

use crate::base::error::{Diagnostic, Error, Result};

/// Fails if `target` is read-only, or is by any name one of `inputs` or the file that standard input comes from.
pub fn check_replaceable<'a>(target: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    // Opening a named pipe would wait for its other end.
    let identify = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(existing) = identify(target) else {
        return Ok(());
    };
    if inputs.into_iter().filter_map(identify).chain(Handle::stdin()).any(|input| input == existing) {
        let error = Diagnostic::error(format!("{} is an input, and would be overwritten", target.display()));
        return Err(error.hint("write to a file with another name").into());
    }
    // Replacing a file asks only its folder for permission.
    if target.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        let error = Diagnostic::error(format!("{} is read-only, so it is left as it is", target.display()));
        return Err(error.hint("write to a file with another name").into());
    }
    Ok(())
}

/// Replaces a file in one step, so that a failure leaves what was there.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|error| cannot_write(path, &error))
}

/// Writes in place, since a judge may let a checker write to this one file and not to its folder.
pub fn write_in_place(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).map_err(|error| cannot_write(path, &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    // A device or a pipe is written to, not replaced.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut draft =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |draft| std::fs::File::create_new(draft))?;
    draft.write_all(bytes)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

/// Writes all of some new files, or none of them. A file that exists is never touched.
pub fn create_all(files: &[(&Path, &str)]) -> Result<()> {
    let mut created = Vec::new();
    for &(path, text) in files {
        let written = std::fs::File::create_new(path).and_then(|mut file| {
            created.push(path);
            file.write_all(text.as_bytes())
        });
        if let Err(error) = written {
            created.into_iter().for_each(|path| drop(std::fs::remove_file(path)));
            return Err(match error.kind() {
                io::ErrorKind::AlreadyExists => already_exists(path),
                _ => cannot_write(path, &error),
            });
        }
    }
    Ok(())
}

pub fn already_exists(path: &Path) -> Error {
    let error = Diagnostic::error(format!("{} already exists", path.display()));
    error.hint("nothing is overwritten; remove it, or choose another name").into()
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Diagnostic::error(format!("cannot write {}: {error}", path.display())).into()
}
