//! What the unit tests share: games to test with, and seeded property tests.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::diag::Result;
use crate::game::{Game, GameSource, Selection};
use crate::rules::ENGINES;

/// A game from text, as if it lay beside the bundled ones, with `path=value` settings.
pub fn game_from_text(text: &str, settings: &[&str]) -> Result<Game> {
    GameSource::from_text(text, ENGINES)?.resolve(&selection(settings))
}

/// A bundled game with `path=value` settings.
pub fn bundled_game(name: &str, settings: &[&str]) -> Game {
    let source = GameSource::bundled(name, Default::default(), ENGINES).unwrap();
    source.resolve(&selection(settings)).unwrap()
}

fn selection(settings: &[&str]) -> Selection {
    Selection {
        settings: settings.iter().map(|text| text.parse().unwrap()).collect(),
        ..Selection::default()
    }
}

/// A configuration whose cases are the same on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A `key=value` setting for each key, with any one of its values, which are separated by spaces.
pub fn settings(
    keys: &[(&'static str, &'static str)],
) -> impl Strategy<Value = Vec<String>> + use<> {
    let values = |(key, values): &(&str, &str)| {
        let settings = values.split(' ').map(|value| format!("{key}={value}"));
        select(settings.collect::<Vec<_>>())
    };
    keys.iter().map(values).collect::<Vec<_>>()
}

/// Any combination of the options of Build Your House.
pub fn house_settings() -> impl Strategy<Value = Vec<String>> {
    settings(&[
        ("rules.hand_size", "1 3 4 5 6"),
        ("rules.mixed_houses", "false true"),
        ("rules.draw_after_build", "false true"),
        ("rules.draw_when_robbed", "false true"),
        ("rules.number_card_goes_to", "box discard victim"),
        ("rules.stolen_part", "hand mat"),
        ("rules.empty_pile", "reshuffle pull"),
        ("rules.pull", "take trade"),
        ("rules.pull_from", "any previous"),
        ("deck.parts.count", "2 3"),
        ("deck.numbers.each.number", "[1,2,3] [1,2,3,4]"),
    ])
}
