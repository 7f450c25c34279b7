//! The files that `--svg` and `--html` write, gathered a figure at a time.

use std::path::{Path, PathBuf};

use super::RunArgs;
use crate::answers::render::{page, svg};
use crate::answers::solve::Spec;
use crate::answers::wording::counted;
use crate::base::error::{Diagnostic, Result};
use crate::cli::{save, terminal};

/// Figures in one picture.
const MOST_PANELS: usize = 12;
/// Figures in one page, and the bytes after which it takes no more.
const MOST_VIEWS: usize = 1000;
const MOST_PAGE_BYTES: usize = 64 << 20;

/// One figure, in each form that there was room for.
pub struct Exhibit {
    pub panel: Option<svg::Panel>,
    pub view: Option<String>,
}

impl Exhibit {
    pub fn size(&self) -> usize {
        self.panel.as_ref().map_or(0, svg::Panel::size) + self.view.as_ref().map_or(0, String::len)
    }
}

/// Whether the picture, and whether the page, has room for another figure.
#[derive(Clone, Copy)]
pub struct Vacancies {
    pub takes_panel: bool,
    pub takes_view: bool,
}

#[derive(Default)]
pub struct Gallery {
    picture: Option<PathBuf>,
    page: Option<PathBuf>,
    panels: Vec<svg::Panel>,
    views: Vec<String>,
    page_bytes: usize,
    /// How many figures there were, kept or not.
    offered: usize,
    /// Why some boards have no figure.
    omissions: Vec<String>,
}

impl Gallery {
    /// Refuses a file that must not or cannot be written, before any time is spent on solving.
    pub fn new(args: &RunArgs) -> Result<Self> {
        let (picture, page) = (args.output.svg.clone(), args.output.html.clone());
        for (target, endings) in [(&picture, &["svg"][..]), (&page, &["html", "htm"])] {
            if let Some(target) = target {
                save::check_replaceable(target, args.grids.iter().chain([&args.spec.spec]).map(PathBuf::as_path))?;
                check_target(target, endings)?;
            }
        }
        if picture.as_deref().zip(page.as_deref()).is_some_and(|(one, other)| destination(one) == destination(other)) {
            return Err(Diagnostic::error("--svg and --html name the same file").hint("give each its own").into());
        }
        Ok(Self { picture, page, ..Self::default() })
    }

    pub fn is_wanted(&self) -> bool {
        self.picture.is_some() || self.page.is_some()
    }

    pub fn room(&self) -> Vacancies {
        Vacancies {
            takes_panel: self.picture.is_some() && self.panels.len() < MOST_PANELS,
            takes_view: self.page.is_some() && self.views.len() < MOST_VIEWS && self.page_bytes < MOST_PAGE_BYTES,
        }
    }

    pub fn add(&mut self, Exhibit { panel, view }: Exhibit) {
        let Vacancies { takes_panel, takes_view } = self.room();
        self.offered += 1;
        self.page_bytes += view.as_ref().map_or(0, String::len);
        self.panels.extend(panel.filter(|_| takes_panel));
        self.views.extend(view.filter(|_| takes_view));
    }

    pub fn omit(&mut self, reason: String) {
        self.omissions.extend((self.omissions.len() < MOST_VIEWS).then_some(reason));
    }

    /// Writes each file, unless there is nothing to put in it.
    pub fn save(self, spec: &Spec) -> Result<()> {
        let write = |path: &Option<PathBuf>, kept: usize, document: &dyn Fn() -> String| {
            let Some(path) = path.as_ref().filter(|_| kept > 0) else {
                return Ok(());
            };
            if kept < self.offered {
                terminal::say(&format!(
                    "{} holds the first {kept} of {}",
                    path.display(),
                    counted(self.offered, "board")
                ));
            }
            save::write_whole(path, document().as_bytes())
        };
        let picture = write(&self.picture, self.panels.len(), &|| svg::document(&self.panels));
        picture.and(write(&self.page, self.views.len(), &|| page::of_spec(spec, &self.views, &self.omissions)))
    }
}

/// The file that writing to a path would make or replace, however the path is spelt.
fn destination(path: &Path) -> PathBuf {
    let in_real_folder =
        || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// Fails unless a file can be written, and is new, empty or has one of some endings.
fn check_target(target: &Path, endings: &[&str]) -> Result<()> {
    let name = target.display();
    if target.is_dir() {
        return Err(Diagnostic::error(format!("{name} is a folder")).hint("name a file in it").into());
    }
    if let Some(folder) = target.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        let error = Diagnostic::error(format!("cannot write {name}: there is no folder {}", folder.display()));
        return Err(error.hint("make the folder first").into());
    }
    // A link's own name says nothing about the file that would be replaced.
    let replaced = destination(target);
    let has_ending =
        replaced.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
    let has_content = target.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    // With the file's name forgotten, the option takes the first grid for it.
    if has_content && !has_ending {
        let shown = if target.is_symlink() { replaced.display() } else { name };
        let hint = format!("only a file that ends in .{} is replaced; is the name of the output missing?", endings[0]);
        return Err(Diagnostic::error(format!("{shown} exists, and would be overwritten")).hint(hint).into());
    }
    Ok(())
}
