//! `bindgen MODULE FOLDER` writes a module's JavaScript glue.
//!
//! The `wasm-bindgen` command must have the very version of the library. This shares a lock file with
//! it, so there is nothing to install or to keep in step.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("puzzler").web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.demangle(false).remove_name_section(true).generate(folder)?)
}
