//! `play` in the terminal.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::served::wait_for;
use crate::support::{Folder, Run};

fn try_play(folder: &Folder, args: &str, input: &str) -> Run {
    let args: Vec<&str> = std::iter::once("play").chain(args.split(' ')).collect();
    folder.run_with_input(&args, input)
}

fn play(folder: &Folder, args: &str, input: &str) -> String {
    try_play(folder, args, input).succeeds().stdout
}

/// The records of a file, which need not exist yet.
pub fn records(folder: &Folder, name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(folder.path(name)).unwrap_or_default();
    let lines = text.lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// How many actions each game of a file has.
pub fn move_counts(folder: &Folder, name: &str) -> Vec<usize> {
    let count = |record: &Value| record["actions"].as_array().unwrap().len();
    records(folder, name).iter().map(count).collect()
}

/// A game that waits for what is typed.
fn start(folder: &Folder, args: &str) -> Child {
    Command::new(env!("CARGO_BIN_EXE_gamepress"))
        .current_dir(folder.root())
        .env("GAMEPRESS_CACHE", folder.cache())
        .arg("play")
        .args(args.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn two_people_play_to_the_end_past_their_slips_and_the_record_replays() {
    let folder = Folder::new();
    let screen = play(
        &folder,
        "reversi --bots human,human --record game",
        "hint\nE6\na1\n\nf4\ne3\nf6\ng5\nd6\ne7\nf5\nc5\n",
    );
    for words in [
        "Legal moves: d3, c4, f5, e6",
        "Try ",
        "`a1` is not a legal move: a chip there would turn none",
        "Red wins",
    ] {
        assert!(screen.contains(words), "no `{words}` in {screen}");
    }
    assert!(!screen.contains('\x1b'));
    assert_eq!(
        folder.run("replay reversi game --json").succeeds().json()["games"][0]["scores"],
        serde_json::json!([13, 0])
    );
}

#[test]
fn the_end_of_input_leaves_cleanly_after_the_bots_answer() {
    let screen = play(&Folder::new(), "reversi", "f5\n");
    assert!(
        screen.contains("White plays") && screen.contains("Left unfinished after 2 turns"),
        "{screen}"
    );
}

#[test]
fn a_person_never_sees_another_seats_cards() {
    let screen = play(
        &Folder::new(),
        "build-your-house --players 3 --seed 1",
        &"1\n".repeat(6),
    );
    let others: Vec<_> = screen
        .lines()
        .filter(|line| line.starts_with("Player 2") || line.starts_with("Player 3"))
        .collect();
    let names_a_kind = |line: &str| {
        ["shoe", "hat", "pumpkin"]
            .iter()
            .any(|kind| line.contains(kind))
    };
    assert!(
        others.len() > 12
            && others
                .iter()
                .all(|line| !names_a_kind(line) || line.contains("from Player 1")),
        "{screen}"
    );
    assert!(
        screen
            .lines()
            .any(|line| line.contains("hand:") && names_a_kind(line))
    );
}

#[test]
fn people_who_share_a_keyboard_see_their_hands_in_turn() {
    let screen = play(
        &Folder::new(),
        "build-your-house --bots human,human --seed 1",
        "\n1\n\n\n",
    );
    let views: Vec<_> = screen.split("take the keyboard").collect();
    let open_hands = |view: &str| {
        view.lines()
            .filter(|line| line.contains("hand:"))
            .map(|line| line.contains(','))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        views
            .iter()
            .map(|view| open_hands(view))
            .collect::<Vec<_>>(),
        [vec![], vec![true, false], vec![false, true]]
    );
}

#[test]
fn undo_takes_back_a_move_and_the_bots_answer_also_from_the_record() {
    let folder = Folder::new();
    let screen = play(
        &folder,
        "reversi --seed 1 --record undone",
        "undo\nf5\nundo\n1\n",
    );
    assert!(
        screen.contains("no move to take back") && screen.contains("Red takes a move back"),
        "{screen}"
    );
    play(&folder, "reversi --seed 1 --record straight", "d3\n");
    assert_eq!(folder.read("undone"), folder.read("straight"));
}

#[test]
fn the_terminal_speaks_the_games_language() {
    for (lang, words) in [
        (
            "ru",
            [
                "Возможные ходы: d3",
                "эта клетка занята",
                "Красные: ход c4",
                "Игра прервана",
            ],
        ),
        (
            "bg",
            [
                "Възможни ходове: d3",
                "това поле е заето",
                "Червените: ход c4",
                "Играта е прекъсната",
            ],
        ),
    ] {
        let screen = play(
            &Folder::new(),
            &format!("reversi --lang {lang}"),
            "е4\nс4\n",
        );
        for words in words.iter() {
            assert!(screen.contains(words), "no `{words}` in {screen}");
        }
        let house = play(
            &Folder::new(),
            &format!("build-your-house --lang {lang} --seed 1"),
            "правила\n1\n1\nназад\n",
        );
        let english = house
            .split(|c: char| !c.is_ascii_alphabetic())
            .find(|word| word.len() > 2 && !["greedy", "refill"].contains(word));
        assert_eq!(english, None, "{house}");
    }
}

#[test]
fn rules_shows_the_rulebook_for_the_options_in_force() {
    let screen = play(&Folder::new(), "reversi --set rules.size=6", "rules\n");
    let rules = screen.split("Red> ").nth(1).unwrap();
    assert!(
        rules.contains("REVERSI") && rules.contains("36") && !rules.contains(['{', '#', '*']),
        "{rules}"
    );
}

fn table_game(keys: &str, script: &str) -> Folder {
    let game = format!(
        "{keys}\n[deck.cards]\neach.name = ['Ant', 'Bee', 'Cat']\n[zone.pile]\nstarts = 'cards'\nshuffle = false\n[rules]\nscript = 'rules.luau'"
    );
    Folder::with(&[
        ("game.toml", &game),
        (
            "rules.luau",
            &format!(
                "local rules = {{}}\nfunction rules.turn(game, player)\n{script}\nend\nreturn rules"
            ),
        ),
    ])
}

#[test]
fn one_person_plays_a_table_script_alone() {
    let folder = table_game(
        "game.players = 1\nzone.row.seen = 'all'",
        "if player:choose { draw = true, stop = true } == 'draw' then game.pile:deal(game.row) else game:finish(player) end",
    );
    let screen = play(&folder, ".", "draw\nrules\ndraw\nundo\nstop\n");
    let rows: Vec<_> = screen
        .lines()
        .filter_map(|line| line.strip_prefix("row: "))
        .collect();
    assert_eq!(rows, ["empty", "Cat", "Cat, Bee", "Cat", "Cat"], "{screen}");
    assert!(
        screen.contains("no rulebook") && screen.contains("wins after 2 turns"),
        "{screen}"
    );
}

#[test]
fn a_secret_pick_is_told_only_once_all_have_picked() {
    let script = "game:pick_together('throw', function() return { 'rock', 'paper' } end) game:finish('draw')";
    let folder = table_game("game.players = 2", script);
    let tells = |screen: &str| screen.contains("throws rock") || screen.contains("throws paper");
    let against_a_bot = play(&folder, ". --bots random,human", "1\n");
    let (before, after) = against_a_bot.split_once("Player 2> ").unwrap();
    assert!(!tells(before) && tells(after), "{against_a_bot}");
    let shared = play(&folder, ". --bots human,human", "\n2\n\n\n1\n");
    let (before, after) = shared
        .split_once("hide your cards")
        .unwrap()
        .1
        .split_once("Player 2> ")
        .unwrap();
    assert!(
        !tells(before) && after.contains("Player 1 throws paper"),
        "{shared}"
    );
}

#[test]
fn a_game_is_added_to_those_in_the_file() {
    let folder = Folder::new();
    folder
        .run("simulate reversi --games 2 --record games")
        .succeeds();
    let earlier = String::from_utf8(folder.read("games")).unwrap();
    for earlier in [&earlier, earlier.trim_end(), &earlier.replace('\n', "\r\n")] {
        folder.write("games", earlier);
        play(&folder, "reversi --record games", "f5\nundo\nd3\n");
        assert!(folder.read("games").starts_with(earlier.as_bytes()));
        assert_eq!(move_counts(&folder, "games")[2..], [2]);
        folder.run("replay reversi games").succeeds();
    }
}

#[test]
fn a_file_that_holds_no_records_is_refused_and_left_alone() {
    let folder = Folder::with(&[("notes", "f5 d6\n")]);
    for flags in ["", " --resume", " --web --port 0"] {
        try_play(&folder, &format!("reversi --record notes{flags}"), "f5\n")
            .fails_with(&["gamepress did not write it"]);
        assert_eq!(folder.read("notes"), b"f5 d6\n");
    }
}

#[test]
fn every_move_is_saved_at_once_also_by_two_games_that_share_a_file() {
    let folder = Folder::new();
    let mut games = Vec::new();
    for seed in 1..=2 {
        games.push(start(
            &folder,
            &format!("reversi --seed {seed} --record games"),
        ));
        wait_for(|| records(&folder, "games").len() == seed);
    }
    for (game, typed, counts) in [
        (0, "1", [2, 0]),
        (1, "1", [2, 2]),
        (0, "1", [4, 2]),
        (0, "undo", [2, 2]),
        (1, "1", [2, 4]),
    ] {
        writeln!(games[game].stdin.as_ref().unwrap(), "{typed}").unwrap();
        wait_for(|| move_counts(&folder, "games") == counts);
    }
    for mut game in games {
        game.kill().unwrap();
        game.wait().unwrap();
    }
    let replayed = folder.run("replay reversi games").succeeds().stdout;
    assert!(replayed.contains("2 of 2 games are legal"), "{replayed}");
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_and_spoils_no_game() {
    let folder = Folder::with(&[("typed", &"1\n".repeat(60))]);
    play(&folder, "reversi --seed 1 --record games", "");
    let small = folder.read("games");
    // A large file is changed in place, and a small one through a copy.
    for earlier in [small.repeat(5000), small] {
        folder.write("games", &earlier);
        let output = crate::served::on_a_small_disk(&folder, "play reversi --record games")
            .stdin(std::fs::File::open(folder.path("typed")).unwrap())
            .output()
            .unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{said}");
        assert!(
            said.contains("cannot write this") && !said.contains("Wrote"),
            "{said}"
        );
        assert!(folder.read("games").starts_with(&earlier));
        folder.run("replay reversi games --json").succeeds();
    }
    assert!(
        move_counts(&folder, "games")[1] > 0,
        "it filled up in mid-game"
    );
    play(
        &folder,
        "reversi --record games --resume",
        &"1\n".repeat(60),
    );
    assert_eq!(records(&folder, "games")[1]["result"]["finished"], true);
}

#[test]
fn a_resumed_game_goes_on_in_its_place_as_if_it_had_never_stopped() {
    let folder = Folder::new();
    let game = "build-your-house --variant refill --set rules.hand_size=6 --players 3 --seed 4";
    let bots_alone = "build-your-house --variant refill --bots greedy,greedy --seed 1";
    for (file, typed) in [("straight", "1\n1\n1\n1\n"), ("resumed", "1\n1\n")] {
        play(&folder, &format!("{game} --record {file}"), typed);
        play(&folder, &format!("{bots_alone} --record {file}"), "");
        play(
            &folder,
            &format!("reversi --seed 1 --record {file}"),
            "f5\n",
        );
    }
    // The command that began it may be used again, and undo reaches back past the break.
    play(&folder, &format!("{game} --record resumed --resume"), "1\n");
    let run = try_play(
        &folder,
        "build-your-house --record resumed --resume",
        "undo\n1\n1\n",
    );
    assert!(run.succeeds().stderr.contains("Resuming game 1 of resumed"));
    assert_eq!(records(&folder, "resumed"), records(&folder, "straight"));
}

#[test]
fn resume_says_why_it_cannot() {
    let folder = Folder::new();
    let resume = |flags: &str| folder.run(&format!("play reversi --record games --resume {flags}"));
    assert_eq!(folder.run("play reversi --resume").status, 2);
    resume("").fails_with(&["missing-file"]);
    assert!(!folder.path("games").exists());

    play(&folder, "reversi --bots random,random --record games", "");
    resume("").fails_with(&["no unfinished game"]);

    play(
        &folder,
        "reversi --seed 1 --bots random --record games",
        "f5\n",
    );
    let saved = String::from_utf8(folder.read("games")).unwrap();
    for flag in [
        "--seed 2",
        "--players 3",
        "--bots mcts",
        "--lang ru",
        "--set rules.size=6",
    ] {
        resume(flag).fails_with(&[&format!("game 2 was not played with {flag}"), "games:2"]);
    }
    assert_eq!(folder.read("games"), saved.as_bytes());

    let damaged = saved.replace("[\"f5\"", "[\"a1\"");
    folder.write("games", &damaged);
    resume("").fails_with(&["`a1` is illegal", "game 2 does not replay", "games:2"]);
    assert_eq!(folder.read("games"), damaged.as_bytes());
}

#[test]
fn a_game_whose_rules_failed_is_resumed_once_they_are_mended() {
    let script = "player:choose { go = true, stop = true } error('oops') game:finish(player)";
    let folder = table_game("game.players = 1", script);
    try_play(&folder, ". --record games", "go\n").fails_with(&["oops", "Wrote"]);
    try_play(&folder, ". --record games --resume", "").fails_with(&["oops", "does not replay"]);

    let rules = String::from_utf8(folder.read("rules.luau")).unwrap();
    folder.write("rules.luau", rules.replace("error('oops')", ""));
    assert!(play(&folder, ". --record games --resume", "").contains("wins"));
    assert_eq!(records(&folder, "games")[0]["result"]["winner"], 0);
    folder.run("replay . games").succeeds();
}
