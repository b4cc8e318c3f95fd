#![no_main]
//! A text file: one item a line, or Anki's export.

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    gamepress_fuzz::run(
        &[
            ("game.toml", b"deck.cards.data = \"cards.txt\""),
            ("cards.txt", input),
        ],
        "list",
    );
});
