#![no_main]
//! A template: Jinja, SVG, and the text in its frames.

const GAME: &[u8] = br#"[deck.cards]
front = "card.svg"
cards = [{ name = "Imp", cost = 2, art = "", text = "Draw **two** :coin:.", list = [1, 2, 3] }]"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| gamepress_fuzz::run(
    &[("game.toml", GAME), ("card.svg", input)],
    "check"
));
