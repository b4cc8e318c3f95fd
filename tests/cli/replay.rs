use serde_json::json;

use crate::support::Folder;

/// The shortest game there is.
const WIPEOUT: &str = "e6f4e3f6g5d6e7f5c5";

fn recorded(args: &str) -> (Folder, String) {
    let folder = Folder::new();
    folder
        .run(&format!("simulate {args} --record games.jsonl"))
        .succeeds();
    let text = String::from_utf8(folder.read("games.jsonl")).unwrap();
    (folder, text)
}

#[test]
fn transcripts_and_pgn_give_the_chips_at_the_end() {
    let pgn = "[Event \"Club\"]\n\n1. E6 F4 2. E3 F6\n3. G5 D6 4. E7 F5 5. C5 64-0\n";
    let folder = Folder::with(&[
        ("games.txt", &format!("{WIPEOUT}\nf5 d6\n")),
        ("game.pgn", pgn),
    ]);
    let games = folder
        .run("replay reversi games.txt --json")
        .succeeds()
        .json()["games"]
        .clone();
    assert_eq!(
        [
            &games[0]["scores"],
            &games[0]["winner"],
            &games[0]["finished"]
        ],
        [&json!([13, 0]), &json!(0), &json!(true)]
    );
    assert_eq!(
        [
            &games[1]["scores"],
            &games[1]["winner"],
            &games[1]["finished"]
        ],
        [&json!([3, 3]), &json!(null), &json!(false)]
    );
    assert_eq!(
        folder
            .run("replay reversi game.pgn --json")
            .succeeds()
            .json()["games"],
        json!([games[0]])
    );
    let words = folder
        .run("replay reversi games.txt --only 1")
        .succeeds()
        .stdout;
    assert!(
        words.contains("2. White plays f4 and turns 1 chip.")
            && words.contains("Red wins after 9 turns: Red 13, White 0.")
    );
}

#[test]
fn passes_may_be_written_or_left_out() {
    let (folder, records) = recorded("reversi --bots random --games 30");
    let moves = |line: &str| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["actions"].to_string() + "\n"
    };
    let transcripts: String = records.lines().map(moves).collect();
    assert!(transcripts.contains("pass"));
    let replayed = |text: &str| {
        folder
            .run_with_input(&["replay", "reversi", "-", "--json"], text)
            .succeeds()
            .json()
    };
    assert_eq!(replayed(&transcripts), replayed(&records));
    assert_eq!(
        replayed(&transcripts.replace("pass", "")),
        replayed(&records)
    );
}

#[test]
fn an_illegal_move_is_named_with_its_game_turn_and_reason() {
    let folder = Folder::with(&[(
        "games.txt",
        &format!("f5\nf5 f5\nf5 a1\nf5 pass\nf5 j9\n{WIPEOUT}a1\n"),
    )]);
    let run = folder.run("replay reversi games.txt --json").fails_with(&[
        "game 2, turn 2: `f5` is illegal: that cell is taken",
        "games.txt:2",
        "White could play f4, d6, f6",
        "would turn none",
        "who can move must",
        "the board ends at h8",
        "game 6, turn 10: `a1` is illegal: the game is over",
    ]);
    let games = run.json()["games"].clone();
    assert!(
        games[0]["legal"] == true && games[1]["legal"] == false && games[1]["error"].is_string()
    );
}

#[test]
fn a_record_carries_its_settings_and_outlives_a_change_of_options() {
    let (folder, _) = recorded(
        "build-your-house --variant refill --set deck.parts.count=3 --vary rules.hand_size=5,7 --games 3",
    );
    folder.write(
        "game.toml",
        include_str!("../../decks/build-your-house.toml")
            .replace("mixed_houses = false", "mixed_houses = true"),
    );
    assert!(
        folder
            .run("replay . games.jsonl")
            .succeeds()
            .stdout
            .contains("30 of 30 games are legal")
    );
    folder
        .run("replay reversi games.jsonl")
        .fails_with(&["no variant `refill`"]);
}

#[test]
fn a_damaged_record_is_refused_and_its_neighbours_are_not() {
    let (folder, text) = recorded("build-your-house --players 2 --games 2 --variant refill");
    let (first, second) = text.split_once('\n').unwrap();
    let mut shortened: serde_json::Value = serde_json::from_str(first).unwrap();
    shortened["actions"].as_array_mut().unwrap().pop();
    for (damaged, words) in [
        (first[..first.len() / 2].to_owned(), "cut off"),
        (shortened.to_string(), "does not end as its record says"),
        (first.replace("\"seed\":1", "\"seed\":2"), "is illegal"),
        (
            first.replace("\"players\":2", "\"players\":0"),
            "not 0 players",
        ),
        (
            first.replace("\"format\":1", "\"format\":2"),
            "upgrade gamepress",
        ),
        ("{\"a\": 1}".into(), "no `actions`"),
    ] {
        folder.write("damaged", format!("{damaged}\n{second}"));
        let run = folder
            .run("replay build-your-house damaged --json")
            .fails_with(&[words, "damaged:1"]);
        assert_eq!(
            [0, 1].map(|game| run.json()["games"][game]["legal"].clone()),
            [false, true]
        );
    }
    folder.write("empty", "\n");
    folder.run("replay reversi empty").fails_with(&["no games"]);
    folder
        .run("replay reversi nowhere")
        .fails_with(&["missing-file"]);
    folder
        .run_with_input(&["replay", "build-your-house", "-"], WIPEOUT)
        .fails_with(&["not a record of this game"]);
}

#[test]
fn a_victim_who_draws_is_said_to_even_from_a_reshuffled_pile() {
    let folder = Folder::new();
    folder
        .run("simulate build-your-house --variant refill --players 5 --games 1 --record r.jsonl")
        .succeeds();
    let told = folder
        .run("replay build-your-house r.jsonl")
        .succeeds()
        .stdout;
    assert!(
        told.lines()
            .any(|line| line.trim_start().starts_with("39") && line.contains("who draws a card")),
        "{told}"
    );
}

#[test]
fn records_are_read_one_by_one_and_a_fault_keeps_its_line() {
    let folder = Folder::new();
    folder
        .run("simulate reversi --games 3 --record games.jsonl")
        .succeeds();
    let records = String::from_utf8(folder.read("games.jsonl")).unwrap();
    folder.write(
        "damaged.jsonl",
        format!("{records}\n{{\"format\":1,\"game\":\"rev\n{records}"),
    );
    let run = folder
        .run("replay reversi damaged.jsonl")
        .fails_with(&["damaged.jsonl:5", "cut off"]);
    assert!(
        run.stdout.contains("6 of 7 games are legal"),
        "{}",
        run.stdout
    );
    folder
        .run("replay reversi damaged.jsonl --only 5")
        .succeeds();
}
