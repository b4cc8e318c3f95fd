#![no_main]
//! The game file: keys, variants, rows, zones and generated parts.

libfuzzer_sys::fuzz_target!(|input: &[u8]| gamepress_fuzz::run(&[("game.toml", input)], "list"));
