//! Finding the cases in a folder, however a judge stores them.
//!
//! A file is marked as an input or an answer by its ending, by its folder, or by a word in its name.
//! Take the marks away, and what is left is the name of its case. Endings and folders are tried first,
//! since `in` and `out` may also be ordinary words in a name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::error::{Diagnostic, Result};

/// A case: its input, and its answer files, each with the one goal that it answers, if not all.
pub struct StoredCase {
    pub name: String,
    pub input: PathBuf,
    pub answers: Vec<(Option<usize>, PathBuf)>,
}

/// What a folder holds, in the order in which people count.
#[derive(Default)]
pub struct FolderContents {
    pub cases: Vec<StoredCase>,
    /// The files and folders that may be meant as test data and are not used, each with the reason.
    pub skipped: Vec<(String, &'static str)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileRole {
    Input,
    Answer,
}

fn role_of_word(word: &str) -> Option<FileRole> {
    match word.to_ascii_lowercase().as_str() {
        "in" | "inp" | "input" | "inputs" => Some(FileRole::Input),
        "out" | "output" | "outputs" | "ans" | "answer" | "answers" | "expected" => Some(FileRole::Answer),
        _ => None,
    }
}

/// A file that may belong to a case.
struct CaseFile {
    path: PathBuf,
    /// Its path within the folder.
    shown: String,
    /// Its folder, without those that are marks, and with a closing slash unless it is empty.
    group: String,
    /// Its name, without the endings that are marks, and without `.txt`.
    stem: String,
    role: Option<FileRole>,
}

impl CaseFile {
    fn new(path: PathBuf, spot: &Subfolder, name: &str) -> Self {
        let has_ending =
            |name: &'_ str, ending| name.rsplit_once('.').is_some_and(|(_, it)| it.eq_ignore_ascii_case(ending));
        let bare = if has_ending(name, "txt") { &name[..name.len() - ".txt".len()] } else { name };
        let (stem, ending) = bare.rsplit_once('.').unwrap_or((bare, ""));
        let by_ending = role_of_word(ending).or(["a", "ok", "sol"].contains(&ending).then_some(FileRole::Answer));
        // Some sets give an answer the whole name of its input, ending and all.
        let role = if spot.role == Some(FileRole::Answer) { spot.role } else { by_ending.or(spot.role) };
        let stem = if by_ending.is_some() { stem } else { bare }.to_owned();
        Self { path, shown: format!("{}{name}", spot.shown), group: spot.group.clone(), stem, role }
    }

    fn case(&self) -> String {
        format!("{}{}", self.group, self.stem)
    }

    /// Its role and its case's name by a word, as in `input7`, `maze.out.3a` or `I.1`.
    fn by_word(&self) -> (Option<FileRole>, String) {
        let mut words =
            self.stem.as_bytes().chunk_by(|one, other| one.is_ascii_alphabetic() == other.is_ascii_alphabetic());
        let mut end = self.stem.len();
        while let Some(word) = words.next_back() {
            let start = end - word.len();
            let role = match &self.stem[start..end] {
                "I" if start == 0 && self.stem[end..].starts_with('.') => Some(FileRole::Input),
                "O" if start == 0 && self.stem[end..].starts_with('.') => Some(FileRole::Answer),
                word => role_of_word(word),
            };
            if role.is_some() {
                let before = self.stem[..start].trim_end_matches(['.', '-', '_']);
                let rest = format!("{before}{}", &self.stem[end..]);
                return (self.role.or(role), format!("{}{}", self.group, rest.trim_start_matches(['.', '-', '_'])));
            }
            end = start;
        }
        (self.role, self.case())
    }

    /// Whether it has no mark, and yet is named as test data might be. Sources and notes are not.
    fn may_be_data(&self) -> bool {
        let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
        match self.path.extension().map(|ending| ending.to_string_lossy().to_ascii_lowercase()) {
            Some(ending) => {
                ["txt", "dat"].contains(&ending.as_str()) || ending.starts_with(|first: char| first.is_ascii_digit())
            }
            None => has_digit(&self.stem),
        }
    }

    /// As Polygon names its inputs.
    fn is_number(&self) -> bool {
        self.path.extension().is_none() && self.stem.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// Where a folder lies within the one that is searched.
#[derive(Default)]
struct Subfolder {
    shown: String,
    group: String,
    role: Option<FileRole>,
    /// The real paths of the folders around it, which a link could lead back to.
    around: Vec<PathBuf>,
}

impl FolderContents {
    /// `goals` are the names that may stand before an answer's ending.
    pub fn of(folder: &Path, goals: &[&str]) -> Result<Self> {
        let (mut contents, mut entries) = (Self::default(), Vec::new());
        contents.walk(folder, Subfolder::default(), &mut entries)?;
        let entries = contents.pair(entries, goals, |entry| (entry.role, entry.case()));
        for entry in contents.pair(entries, goals, CaseFile::by_word) {
            match entry.by_word().0 {
                _ if entry.role == Some(FileRole::Input) || entry.role.is_none() && entry.is_number() => {
                    contents.cases.push(StoredCase { name: entry.case(), input: entry.path, answers: Vec::new() })
                }
                Some(FileRole::Answer) if entry.role.is_some() || entry.may_be_data() => {
                    contents.skipped.push((entry.shown, "no input goes with it"))
                }
                _ if entry.may_be_data() || entry.stem.contains(".in.") => {
                    contents.skipped.push((entry.shown, "no answer goes with it"))
                }
                _ => {}
            }
        }
        contents.cases.sort_by_cached_key(|case| natural_order(&case.name));
        contents.skipped.sort_by_cached_key(|(name, _)| natural_order(name));
        Ok(contents)
    }

    fn walk(&mut self, folder: &Path, mut spot: Subfolder, entries: &mut Vec<CaseFile>) -> Result<()> {
        let cannot_list = |error| Diagnostic::error(format!("cannot list the folder {}: {error}", folder.display()));
        let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = listed.map_err(cannot_list)?;
        let real = folder.canonicalize().map_err(cannot_list)?;
        if spot.around.contains(&real) {
            self.skipped.push((spot.shown, "it links back to a folder around it"));
            return Ok(());
        }
        spot.around.push(real);
        paths.sort();
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (folders, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
        for path in files {
            let name = name_of(&path);
            let entry = CaseFile::new(path, &spot, &name);
            if name.starts_with('.') {
                // macOS leaves a `._` file beside each one that it copies.
                let is_clutter = name.starts_with("._") || name == ".DS_Store" || entry.role.is_none();
                self.skipped.extend((!is_clutter).then_some((entry.shown, "it is hidden")));
            } else if name.ends_with(".statement") || name.ends_with(".download") {
                self.skipped.push((entry.shown, "it is only for showing"));
            } else {
                entries.push(entry);
            }
        }
        // A folder called `out` is a mark only beside one for the inputs.
        let has = |role| folders.iter().any(|path| role_of_word(&name_of(path)) == Some(role));
        let has_marks = has(FileRole::Input) && has(FileRole::Answer);
        for path in &folders {
            let name = name_of(path);
            let (shown, role) = (format!("{}{name}/", spot.shown), role_of_word(&name).filter(|_| has_marks));
            match name.as_str() {
                ".git" | "__MACOSX" => {}
                _ if name.starts_with('.') => self.skipped.push((shown, "it is hidden")),
                "invalid_input" | "invalid_output" => self.skipped.push((shown, "its cases are meant to be refused")),
                _ => {
                    let group = if role.is_some() { spot.group.clone() } else { format!("{}{name}/", spot.group) };
                    self.walk(
                        path,
                        Subfolder { shown, group, role: role.or(spot.role), around: spot.around.clone() },
                        entries,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Makes a case of each input that `read` gives an answer to, and hands back the other files.
    fn pair(
        &mut self,
        entries: Vec<CaseFile>,
        goals: &[&str],
        read: impl Fn(&CaseFile) -> (Option<FileRole>, String),
    ) -> Vec<CaseFile> {
        let readings: Vec<_> = entries.iter().map(read).collect();
        // A file with no mark is an input only if no other of its name has one.
        let mut inputs: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for wanted in [Some(FileRole::Input), None] {
            for (at, (_, case)) in readings.iter().enumerate().filter(|(_, (role, _))| *role == wanted) {
                let known = inputs.entry(case).or_default();
                if known.first().is_none_or(|&first| readings[first].0 == wanted) {
                    known.push(at);
                }
            }
        }
        let (mut answers, mut is_used) = (vec![Vec::new(); entries.len()], vec![false; entries.len()]);
        for (at, (_, case)) in readings.iter().enumerate().filter(|(_, (role, _))| *role == Some(FileRole::Answer)) {
            let of_goal = case
                .rsplit_once('.')
                .and_then(|(case, goal)| Some((Some(goals.iter().position(|name| *name == goal)?), inputs.get(case)?)));
            let Some((goal, inputs)) = inputs.get(case.as_str()).map(|inputs| (None, inputs)).or(of_goal) else {
                continue;
            };
            for &input in inputs {
                answers[input].push((goal, entries[at].path.clone()));
                (is_used[input], is_used[at]) = (true, true);
            }
        }
        for (entry, answers) in entries.iter().zip(answers).filter(|(_, answers)| !answers.is_empty()) {
            self.cases.push(StoredCase { name: entry.case(), input: entry.path.clone(), answers });
        }
        entries.into_iter().zip(is_used).filter(|(_, is_used)| !is_used).map(|(entry, _)| entry).collect()
    }
}

/// A key that puts 2 before 10: each run of digits goes by its value.
fn natural_order(name: &str) -> (Vec<(usize, Vec<u8>)>, String) {
    let runs = name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => {
            let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            (digits.len(), digits.to_vec())
        }
        false => (usize::MAX, run.to_vec()),
    };
    (runs.map(key).collect(), name.to_owned())
}
