//! The build script. It lists `specs/*.puz` for the binary to embed, so adding a puzzle takes no Rust.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=specs");
    let mut names = Vec::new();
    for entry in fs::read_dir("specs")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".puz").map(str::to_owned));
    }
    names.sort();
    let row = |name| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/specs/\", {name:?}, \".puz\"))),\n")
    };
    let table: String = names.iter().map(row).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(folder.join("bundled.rs"), format!("&[{table}]"))
}
