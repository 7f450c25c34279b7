//! Generated inputs, kept on disk from one run to the next.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::process::Job;
use super::{Result, path_from, scratch_folder};

/// The path of the input file `name`, which is generated unless it is already there.
pub fn cached(name: &str, generate: impl FnOnce() -> Result<Vec<u8>>) -> Result<PathBuf> {
    let folder = path_from("BENCH_INPUTS").unwrap_or_else(|| scratch_folder().join("inputs"));
    let path = folder.join(name);
    if !path.exists() {
        std::fs::create_dir_all(&folder)?;
        // An interrupted run must not leave half an input under the final name.
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(&generate()?)?;
        file.persist(&path)?;
    }
    Ok(path)
}

/// The path of a square input from one of yardstick's generators.
pub fn from_yardstick(yardstick: &Path, problem: &str, family: &str, size: usize, seed: u64) -> Result<PathBuf> {
    cached(&format!("{problem}-{family}-{size}-{seed}.txt"), || {
        let job = Job::new(yardstick).args(["gen", problem, family]);
        job.args([size.to_string(), seed.to_string()]).output()
    })
}
