#![no_main]
//! A record of games, or an Othello transcript.

libfuzzer_sys::fuzz_target!(|input: &[u8]| gamepress_fuzz::run(
    &[("games.jsonl", input)],
    "replay reversi"
));
