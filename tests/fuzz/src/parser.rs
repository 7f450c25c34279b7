//! Any bytes as a spec.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match puzzler::Spec::read("fuzz.puz", bytes, &[]) {
        Ok(spec) => spec.warnings().iter().for_each(|warning| drop(warning.render(false))),
        Err(error) => puzzler_fuzz::inspect(error),
    }
});
