#![no_main]
//! A rule script of either kind, played by bots that copy its positions.

const GAME: &[u8] = br#"game.players = 2
deck.cards.each = { suit = ["hearts", "spades"], rank = [1, 2, 3, 4, 5, 6, 7, 8] }
zone.pile = { starts = "cards", refill = "discard" }
zone.discard = { seen = "top" }
zone.hand = { each = "player", seen = "owner" }
zone.place = { count = [2, 2] }
rules = { script = "rules.luau", turn_limit = 12, hand_size = 3, hand_size_for_two = 3 }"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    gamepress_fuzz::run(
        &[("game.toml", GAME), ("rules.luau", input)],
        "simulate --games 2 --bots greedy,mcts:3",
    );
});
