//! `[playtest] sides` in `simulate`, `check`, `balance` and the exports.

use serde_json::{Value, json};

use crate::support::Folder;

pub const DECKS: &str = r#"
[game]
players = 2
[deck.cards]
cards = [
  { name = "Imp", side = "Ember", power = 1 }, { name = "Wyrm", side = "Ember", power = 2 },
  { name = "Oak", side = "Grove", power = 1 }, { name = "Fern", side = "Grove", power = 2 },
  { name = "Crab", side = "Tide", power = 1 }, { name = "Eel", side = "Tide", power = 2 },
]
[zone.deck]
each = "player"
starts = "cards"
[zone.hand]
each = "player"
seen = "owner"
[rules]
script = "rules.luau"
[playtest]
bots = "random"
sides = "side"
"#;

/// Each player draws a card, which makes no difference, and `winner` wins.
fn duel(winner: &str) -> Folder {
    let script = format!(
        "return {{ turn = function(game, p)\np.deck:deal(p.hand) p.left.deck:deal(p.left.hand)\n\
         local lucky = game.players[game:roll(2)]\ngame:finish({winner})\nend }}"
    );
    Folder::with(&[("game.toml", DECKS), ("rules.luau", &script)])
}

const EMBER_WINS: &str =
    "if p.side == 'Ember' then p elseif p.left.side == 'Ember' then p.left else lucky";

fn first_run(folder: &Folder, args: &str) -> Value {
    let run = folder.run(&format!("simulate . --games 600 --json {args}"));
    run.succeeds().json()["runs"][0].clone()
}

#[test]
fn a_strong_side_is_no_strong_seat() {
    let folder = duel(EMBER_WINS);
    let run = first_run(&folder, "--report report.html");
    assert_eq!(run["warnings"], json!(["side-advantage"]));
    let sides = run["sides"].as_array().unwrap();
    let names: Vec<&Value> = sides.iter().map(|side| &side["name"]).collect();
    assert_eq!(names, ["Ember", "Grove", "Tide"]);
    assert_eq!(
        (&sides[0]["wins"], &sides[0]["games"]),
        (&json!(400), &json!(400))
    );
    let wins = sides.iter().map(|side| side["wins"].as_u64().unwrap());
    assert_eq!(wins.sum::<u64>(), 600);
    let page = String::from_utf8(folder.read("report.html")).unwrap();
    assert!(page.contains("Wins by side") && page.contains("Side Ember wins"));
    let text = folder.run("simulate . --games 600").succeeds().stdout;
    assert!(
        text.contains("Are the sides even?\n  No.") && text.contains("100% (99"),
        "{text}"
    );
    assert_eq!(
        first_run(&folder, "--set playtest.side_gap=1")["warnings"],
        json!([])
    );
    assert_eq!(
        first_run(&folder, "--set playtest.seat_gap=1")["warnings"],
        json!([])
    );
}

#[test]
fn a_strong_seat_is_no_strong_side() {
    assert_eq!(
        first_run(&duel("p"), "")["warnings"],
        json!(["seat-advantage"])
    );
}

#[test]
fn check_and_balance_blame_the_side_and_not_its_cards() {
    let folder = duel(EMBER_WINS);
    assert_eq!(folder.run("check . --json").codes(), ["side-advantage"]);
    let balanced = folder.run("balance . --games 2000 --skill random --json");
    assert_eq!(balanced.codes(), ["side-advantage"]);
    for card in balanced.json()["runs"][0]["pieces"].as_array().unwrap() {
        assert!(card["effect"].as_f64().unwrap().abs() < 0.08, "{card}");
    }
}

#[test]
fn each_side_is_a_deck_of_its_own_in_tabletop_simulator() {
    let folder = duel("p");
    folder.write("duel.toml", DECKS);
    folder.run("export duel.toml --to tts").succeeds();
    let saved: Value =
        serde_json::from_slice(&folder.read("out/duel-tts/duel-object.json")).unwrap();
    let decks = saved["ObjectStates"].as_array().unwrap().iter();
    let decks: Vec<Value> = decks
        .map(|deck| json!([deck["Nickname"], deck["DeckIDs"].as_array().unwrap().len()]))
        .collect();
    assert_eq!(
        json!(decks),
        json!([["Ember", 2], ["Grove", 2], ["Tide", 2]])
    );
}
