#![no_main]
//! A JSON list, bare or under a key.

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    gamepress_fuzz::run(
        &[
            ("game.toml", b"deck.cards.data = \"cards.json\""),
            ("cards.json", input),
        ],
        "list",
    );
});
