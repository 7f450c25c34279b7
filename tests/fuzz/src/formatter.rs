//! Any text, through the formatter and the editor's questions. The bundled specs make a good first corpus.

#![no_main]

#[path = "../../support/editing.rs"]
mod editing;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let cursor = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (bytes.len() + 1);
    editing::check(&String::from_utf8_lossy(bytes), cursor);
});
