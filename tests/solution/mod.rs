//! Compiles `solution.rs`, since cargo builds no example when it runs a single test file.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// The path of the program.
pub static SOLUTION: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = format!("{}/solution-{}", env!("CARGO_TARGET_TMPDIR"), env!("CARGO_CRATE_NAME"));
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(env!("CARGO_MANIFEST_DIR"));
    assert!(
        rustc.args(["--edition", "2024", "tests/solution/solution.rs", "-o", &program]).status().unwrap().success()
    );
    program.into()
});
