#![no_main]
//! A PDF as a deck: its streams are measured, its boxes read and its pages painted.

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    gamepress_fuzz::run(&[("cards.pdf", input)], "check --set print.dpi=72");
});
