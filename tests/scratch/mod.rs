//! A temporary folder to run the binary in.

// Each test file uses only some of this.
#![allow(dead_code)]

use std::fs;

use crate::support::{self, Ran};

pub struct Scratch(pub tempfile::TempDir);

impl Scratch {
    /// A folder that holds these files, each a name and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    pub fn puzzler(&self, args: &[&str]) -> Ran {
        support::run(support::command().current_dir(&self.0).args(args), "")
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// What the folder holds, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
