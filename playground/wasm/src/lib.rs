//! The library as a WebAssembly module. All that it does is in `puzzler::playground`.

use std::sync::Arc;

use puzzler::playground::Listener;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// The host defines this. It is told each event of a request, and why the module is about to trap.
    #[wasm_bindgen(js_namespace = puzzlerHost)]
    fn event(json: &str);
    #[wasm_bindgen(js_namespace = puzzlerHost)]
    fn panic(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|cause| panic(&cause.to_string())));
}

#[wasm_bindgen]
pub fn respond(request: &str, spec: String, grid: String) -> String {
    puzzler::playground::respond(request, spec, grid, &(Arc::new(event) as Listener))
}
