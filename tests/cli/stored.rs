//! Files that users made with a release must work in every later one. `tests/stored` holds some: never make them anew.

use serde_json::json;

use crate::support::Folder;

fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn records_replay_to_the_ends_that_they_state() {
    for game in ["build-your-house", "reversi", "starter"] {
        let file = stored(&format!("{game}.jsonl"));
        let replayed = Folder::new()
            .run_with_input(&["replay", game, &file, "--json"], "")
            .succeeds()
            .json();
        for (index, line) in std::fs::read_to_string(&file).unwrap().lines().enumerate() {
            let record: serde_json::Value = serde_json::from_str(line).unwrap();
            assert_eq!(
                replayed["games"][index]["winner"], record["result"]["winner"],
                "{game}"
            );
            assert_eq!(
                replayed["games"][index]["turns"],
                record["actions"].as_array().unwrap().len(),
                "{game}"
            );
        }
    }
}

#[test]
fn the_bundled_table_games_replay_to_the_same_turns_and_scores() {
    for (game, expected) in [
        ("crazy-eights", json!([[141, [0, 0]]])),
        (
            "dragon-market",
            json!([[38, [1, 11]], [60, [8, 4, 8]], [80, [0, 0, 10, 8]]]),
        ),
        ("far-and-wide", json!([[36, [27, 30]]])),
        ("jam-day", json!([[12, [143, 149]]])),
        ("lantern-lanes", json!([[20, [55, 52]]])),
        ("memory", json!([[75, [4, 8]]])),
        ("snakes-and-ladders", json!([[22, [15, 60, 46, 13]]])),
        (
            "tiny-town",
            json!([[12, [43, 47]], [12, [43, 45, 48]], [12, [45, 41, 43, 40]]]),
        ),
        ("whist", json!([[10, [7, 3, 7, 3]]])),
        (
            "winter-pantry",
            json!([[33, [6]], [26, [5, 5]], [44, [8, 8, 8]], [25, [5, 5, 5, 5]]]),
        ),
    ] {
        // A record that ends with another winner fails to replay.
        let file = stored(&format!("bundled/{game}.jsonl"));
        let replayed = Folder::new()
            .run_with_input(&["replay", game, &file, "--json"], "")
            .succeeds()
            .json();
        let games = replayed["games"].as_array().unwrap().iter();
        let ends: Vec<_> = games.map(|end| [&end["turns"], &end["scores"]]).collect();
        assert_eq!(json!(ends), expected, "{game}");
    }
}

#[test]
fn a_table_script_replays_its_record_in_any_design() {
    let game = stored("table");
    let file = stored("table/games.jsonl");
    for design in ["plain", "playing"] {
        let arguments = ["replay", &game, &file, "--design", design, "--json"];
        let replayed = Folder::new()
            .run_with_input(&arguments, "")
            .succeeds()
            .json();
        let scores: Vec<_> = replayed["games"]
            .as_array()
            .unwrap()
            .iter()
            .map(|game| &game["scores"])
            .collect();
        assert_eq!(
            json!(scores),
            json!([[22, 30, 19], [28, 31, 15], [17, 31, 11]])
        );
    }
}

#[test]
fn an_unchanged_game_has_nothing_to_reprint() {
    let arguments = [
        "build",
        &stored("deck"),
        "--changed-since",
        &stored("deck/deck.pdf"),
    ];
    assert!(
        Folder::new()
            .run_with_input(&arguments, "")
            .succeeds()
            .stdout
            .contains("Nothing has changed")
    );
}

#[test]
fn games_in_each_design_and_in_a_copy_of_one_still_print() {
    for name in [
        "plain",
        "storybook",
        "fantasy",
        "modern",
        "playing",
        "party",
        "copied/game",
    ] {
        let game = stored(&format!("designs/{name}.toml"));
        Folder::new()
            .run_with_input(&["check", &game, "--strict"], "")
            .succeeds();
    }
}
