#![no_main]
//! A CSV file, in any encoding and with any separator.

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    gamepress_fuzz::run(
        &[
            ("game.toml", b"deck.cards.data = \"cards.csv\""),
            ("cards.csv", input),
        ],
        "list",
    );
});
