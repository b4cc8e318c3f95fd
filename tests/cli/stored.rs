//! Files that users made with a release must work in every later one. `tests/stored` holds some: never make them anew.

use serde_json::{Value, json};

use crate::support::Folder;

fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The turns and scores of each game of a record. One that ends with another winner fails to replay.
#[track_caller]
fn ends(game: &str, file: &str) -> Value {
    let run = Folder::new().run_with_input(&["replay", game, file, "--json"], "");
    let replayed = run.succeeds().json();
    let games = replayed["games"].as_array().unwrap().iter();
    games
        .map(|end| json!([end["turns"], end["scores"]]))
        .collect()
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
            let record: Value = serde_json::from_str(line).unwrap();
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
        let file = stored(&format!("bundled/{game}.jsonl"));
        assert_eq!(ends(game, &file), expected, "{game}");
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
fn games_of_each_kit_and_a_script_with_phrases_replay_to_the_same_turns_and_scores() {
    let unscored = |turns: [u32; 3]| json!(turns.map(|turns| json!([turns, [0, 0]])));
    for (game, expected) in [
        ("kits/bingo", unscored([5, 5, 4])),
        (
            "kits/deck-builder",
            json!([[24, [2, -1]], [24, [5, 1]], [24, [7, 4]]]),
        ),
        ("kits/dominoes", unscored([11, 11, 12])),
        ("kits/duel", unscored([12, 18, 14])),
        (
            "kits/memory",
            json!([[187, [5, 8]], [169, [12, 1]], [130, [7, 6]]]),
        ),
        (
            "kits/race",
            json!([[59, [24, 12]], [35, [24, 12]], [32, [12, 24]]]),
        ),
        ("kits/shedding", unscored([33, 9, 9])),
        (
            "kits/trumps",
            json!([[12, [0, 8]], [6, [0, 8]], [8, [0, 8]]]),
        ),
        (
            "phrases",
            json!([[12, [15, 13]], [12, [18, 10]], [12, [20, 17]]]),
        ),
    ] {
        let file = stored(&format!("{game}/games.jsonl"));
        assert_eq!(ends(&stored(game), &file), expected, "{game}");
    }
}

#[test]
fn a_game_of_each_kit_prints_with_no_warning() {
    let kits = Folder::new().run("kits --json").succeeds().json();
    let kits = kits["kits"].as_array().unwrap();
    assert!(kits.len() >= 11);
    for kit in kits {
        let game = stored(&format!("kits/{}", kit["name"].as_str().unwrap()));
        let run = Folder::new().run_with_input(&["build", &game], "");
        assert_eq!(run.succeeds().stderr, "", "{game}");
    }
}

#[test]
fn a_list_gives_the_cards_that_it_gave() {
    for kit in ["bingo", "dominoes", "flash", "loop", "memory", "spot"] {
        let game = stored(&format!("kits/{kit}"));
        let run = Folder::new().run_with_input(&["list", &game, "--json"], "");
        let listed = run.succeeds().json();
        let rows = listed["components"][0]["rows"].as_array().unwrap();
        let items: Vec<_> = rows.iter().map(|row| &row["fields"]["items"]).collect();
        let text = std::fs::read_to_string(format!("{game}/cards.txt")).unwrap();
        let cards: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
        assert_eq!(json!(items), json!(cards), "{kit}");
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
