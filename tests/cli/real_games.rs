//! Six games of the kinds that designers make, written with phrases and the table's fuller calls.
//!
//! Each was first written with only pieces, zones and single choices. The figures here were measured
//! from those first scripts, most over 1,000 games or more, so they show that the calls play the same
//! games. The duel's were measured with the smaller hand dealt to whoever starts, as it is here.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::table_games::{assert_near, simulated};

/// A copy of a folder of `tests/games`.
fn copied(name: &str) -> Folder {
    let folder = Folder::new();
    let source = format!("{}/tests/games/{name}", env!("CARGO_MANIFEST_DIR"));
    for entry in std::fs::read_dir(source).unwrap() {
        let entry = entry.unwrap();
        let contents = std::fs::read(entry.path()).unwrap();
        folder.write(entry.file_name().to_str().unwrap(), contents);
    }
    folder
}

/// Also expects every game to end, and every sentence and option to be played.
#[track_caller]
fn played(folder: &Folder, flags: &str) -> Value {
    let command = format!("simulate game.toml --json {flags}");
    let mut report = folder.run(&command).succeeds().json();
    assert_eq!(report["findings"], json!([]));
    assert_eq!(report["runs"][0]["unfinished"], 0);
    report["runs"][0].take()
}

/// Allows three standard errors, given the standard deviation of one game.
#[track_caller]
fn assert_mean(run: &Value, pointer: &str, known: f64, deviation: f64) {
    let games = run["games"].as_f64().unwrap();
    let mean = run.pointer(pointer).unwrap().as_f64().unwrap();
    assert_near(mean, known, 3.0 * deviation / games.sqrt());
}

#[track_caller]
fn assert_share(run: &Value, pointer: &str, known: f64) {
    let games = run["games"].as_f64().unwrap();
    let share = run.pointer(pointer).unwrap().as_f64().unwrap() / games;
    assert_near(share, known, 3.0 * (known * (1.0 - known) / games).sqrt());
}

#[test]
fn one_forge_beats_plain_money_in_the_deck_builder() {
    let run = played(&copied("kingdom"), "--bots bm,forge --games 150");
    assert_share(&run, "/wins/1", 0.704);
    assert_mean(&run, "/scores/1", 28.7, 3.0);
    assert_mean(&run, "/turns/mean", 32.4, 2.8);
}

#[test]
fn random_players_of_the_deck_builder_reach_every_action() {
    let run = played(&copied("kingdom"), "--bots random --games 80");
    assert_mean(&run, "/scores/0", 1.6, 2.4);
    assert_mean(&run, "/turns/mean", 90.8, 12.6);
    for verb in ["trash", "discard", "gain", "double", "reveal"] {
        assert!(run["actions"][verb].as_u64() > Some(0), "{verb}");
    }
}

#[test]
fn ember_outraces_grove_in_the_duel() {
    let run = played(&copied("duel"), "--bots face --games 300");
    assert_eq!(run["sides"][0]["name"], "Ember");
    assert_share(&run, "/sides/0/wins", 0.655);
    assert_mean(&run, "/turns/mean", 11.33, 2.4);
}

#[test]
fn the_game_of_sixteen_cards_is_as_short() {
    let folder = copied("love");
    let two = played(&folder, "--bots sensible --players 2 --games 1000");
    assert_share(&two, "/wins/0", 0.554);
    let four = played(&folder, "--bots sensible --players 4 --games 400");
    assert_mean(&four, "/turns/mean", 8.98, 1.8);
}

#[test]
fn keeping_the_commonest_number_scores_as_much() {
    let run = played(&copied("dice"), "--bots simple --players 2 --games 60");
    assert_mean(&run, "/scores/0", 196.7, 38.5);
    assert_mean(&run, "/scores/1", 196.7, 38.5);
    assert_eq!(run["turns"]["mean"], 26.0);
}

#[test]
fn planners_of_routes_score_as_much() {
    let run = played(&copied("routes"), "--bots planner --players 2 --games 60");
    assert_mean(&run, "/scores/0", 21.1, 10.3);
    assert_mean(&run, "/scores/1", 19.0, 8.9);
    assert_mean(&run, "/turns/mean", 23.5, 2.6);
}

/// Takes the cell nearest the start, the least turn and the last claim. It leaves nothing to chance,
/// so the same deals give the very same games as the first script did.
const NEAR: &str = "rules.bots = { near = function(game, player, verb, x)
    if verb ~= 'place' then return if x then table.find(SIDES, x.spot) or 5 else 0 end
    return -(x[2].column - 0.13) ^ 2 - (x[2].row - 0.031) ^ 2 - x.turn / 1e6
end }
return rules";

#[test]
fn roads_towns_and_abbeys_score_exactly_the_same() {
    let folder = copied("tiles");
    let script = String::from_utf8(folder.read("rules.luau")).unwrap();
    folder.write("rules.luau", script.replace("return rules", NEAR));
    let run = played(&folder, "--bots near --games 50");
    assert_eq!(run["scores"], json!([28.26, 29.6]));
    assert_eq!(run["wins"], json!([23, 27]));
}

#[test]
fn a_changed_sentence_changes_the_deck_builder() {
    let folder = copied("kingdom");
    let cards = String::from_utf8(folder.read("cards.csv")).unwrap();
    folder.write("cards.csv", cards.replace("Draw 3 cards", "Draw 0 cards"));
    let run = simulated(&folder, "--bots bm,forge --games 60");
    assert!(run["wins"][0].as_u64() > run["wins"][1].as_u64(), "{run}");
}
