//! Small table games for the tests of bots and checks.

use serde_json::Value;

use crate::support::Folder;

/// A game of these tables, whose script has this between `local rules = {}` and `return rules`.
pub fn game(players: &str, tables: &str, script: &str) -> Folder {
    let pawn = if tables.contains("[deck.") || tables.contains("[token.") {
        ""
    } else {
        "[token.pawn]"
    };
    let file =
        format!("[game]\nplayers = {players}\n[rules]\nscript = \"rules.luau\"\n{tables}\n{pawn}");
    Folder::with(&[
        ("game.toml", &file),
        (
            "rules.luau",
            &format!("local rules = {{}}\n{script}\nreturn rules\n"),
        ),
    ])
}

/// A copy of one of `tests/games`.
pub fn kept(name: &str) -> Folder {
    let read = |file| {
        std::fs::read_to_string(format!(
            "{}/tests/games/{name}/{file}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    Folder::with(&[
        ("game.toml", &read("game.toml")),
        ("rules.luau", &read("rules.luau")),
    ])
}

/// The first run of `simulate`.
#[track_caller]
pub fn simulated(folder: &Folder, flags: &str) -> Value {
    folder
        .run(&format!("simulate game.toml --json {flags}"))
        .succeeds()
        .json()["runs"][0]
        .take()
}

pub fn share(run: &Value, count: &Value) -> f64 {
    count.as_f64().unwrap() / run["games"].as_f64().unwrap()
}

pub fn wins(run: &Value, seat: usize) -> f64 {
    share(run, &run["wins"][seat])
}

#[track_caller]
pub fn assert_near(value: f64, known: f64, within: f64) {
    assert!((value - known).abs() <= within, "{value} is not {known}");
}
