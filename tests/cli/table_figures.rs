//! Table scripts against published figures, and the results of teams and co-operative games.
//! Each figure is allowed three standard errors.

use serde_json::json;

use crate::table_games::{assert_near, game, kept, share, simulated, wins};

#[test]
fn the_first_player_of_pig_wins_as_published() {
    assert_near(
        wins(&simulated(&kept("pig"), "--bots twenty --games 16000"), 0),
        0.5347,
        0.012,
    );
}

/// Althoen, King and Schilling (1993).
#[test]
fn chutes_and_ladders_takes_as_long_as_published() {
    let run = simulated(&kept("chutes"), "--games 30000");
    assert_near(run["turns"]["mean"].as_f64().unwrap(), 39.2, 0.45);
    assert_eq!(
        (&run["won"], &run["scores"], &run["actions"]),
        (&json!(30000), &json!([100.0]), &json!({}))
    );
}

#[test]
fn the_first_player_of_random_kuhn_poker_gains_an_eighth() {
    let run = simulated(&kept("kuhn"), "--bots random --games 60000");
    assert_near(run["scores"][0].as_f64().unwrap(), 0.125, 0.018);
    assert_eq!(run["turns"]["mean"], 1.0, "a turn holds several choices");
}

/// OpenSpiel gives 24.7%.
#[test]
fn hearts_is_the_same_game_with_tables_in_place_of_functions() {
    let folder = kept("hearts");
    folder.write("tables.luau", include_str!("../games/hearts/tables.luau"));
    let by_function = simulated(&folder, "--bots random --games 300");
    let by_table = simulated(&folder, "--bots random --games 300 --variant tables");
    for key in ["wins", "scores", "choices"] {
        assert_eq!(by_function[key], by_table[key]);
    }
}

#[test]
fn a_quarter_of_random_deals_of_hearts_tie() {
    let run = simulated(&kept("hearts"), "--bots random --games 6000");
    assert_near(share(&run, &run["draws"]), 0.247, 0.017);
}

const THROWN: &str = r#"function rules.turn(game, player)
    local throw, players = game:roll(4), game.players
    if throw == 1 then game:finish { players[1], players[3] } end
    if throw == 2 then game:finish {} end
    if throw == 3 then game:finish("draw") end
end"#;

#[test]
fn teams_losses_and_draws_add_up_and_replay() {
    let folder = game("4", "turn_limit = 1", THROWN);
    let run = simulated(&folder, "--games 400 --record games.jsonl");
    let counts = ["won", "lost", "draws", "unfinished"].map(|key| run[key].as_u64().unwrap());
    assert!(
        counts.iter().all(|count| (70..130).contains(count)) && counts.iter().sum::<u64>() == 400,
        "{run}"
    );
    assert_eq!(run["wins"], json!([counts[0], 0, counts[0], 0]));
    let replayed = folder
        .run("replay game.toml games.jsonl --json")
        .succeeds()
        .json();
    let shared = replayed["games"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|game| game["winners"] == json!([0, 2]));
    assert_eq!(
        shared.filter(|game| game["winner"].is_null()).count() as u64,
        counts[0]
    );
}

#[test]
fn a_record_says_who_made_each_choice() {
    let folder = kept("kuhn");
    simulated(&folder, "--bots random --games 40 --record games.jsonl");
    let records = String::from_utf8(folder.read("games.jsonl")).unwrap();
    assert!(
        records.contains(r#""actions":["check","bet","call"],"seats":[0,1,0]"#),
        "{records}"
    );
    folder.run("replay game.toml games.jsonl").succeeds();
}

#[test]
fn settings_rank_by_their_win_rate() {
    let script = "function rules.turn(game) game:finish(if game:roll(1000) <= game.rules.luck then game.players else {}) end";
    for target in ["", "[playtest]\nwin_rate = [0.4, 0.6]"] {
        let folder = game("2", &format!("luck = 1\n{target}"), script);
        let study = folder
            .run("simulate game.toml --games 500 --vary rules.luck=1,500,990 --json")
            .succeeds()
            .json();
        assert_eq!(study["best"]["settings"], json!({"rules.luck": 500}));
        if !target.is_empty() {
            let warnings = [0, 1, 2].map(|run| study["runs"][run]["warnings"].clone());
            assert_eq!(
                warnings,
                [json!(["too-hard"]), json!([]), json!(["too-easy"])]
            );
        }
    }
}

#[test]
fn tokens_are_counted_at_their_most() {
    let script = "function rules.turn(game, player)
        game.bank:deal(player.purse, 23)
        player.purse:deal(game.bank, 20)
        game:finish(player)
    end";
    let zones = "[token.coin]\ncount = 60\n[zone.bank]\nstarts = \"coin\"\nseen = \"all\"\n[zone.purse]\neach = \"player\"\nseen = \"all\"";
    let folder = game("1", zones, script);
    assert_eq!(
        simulated(&folder, "--games 5")["tokens"],
        json!([{"component": "coin", "name": "coin", "needed": 23, "printed": 60}])
    );
    assert!(
        folder
            .run("simulate game.toml --games 5")
            .stdout
            .contains("23 of the 60 `coin`")
    );
}

#[test]
fn a_misspelt_strategy_is_a_mistake_in_the_command() {
    let run = kept("pig").run("simulate game.toml --bots twenti");
    assert!(
        run.status == 2 && run.stderr.contains("did you mean `twenty`"),
        "{}",
        run.stderr
    );
}

/// What `simulate` says, with single spaces.
fn said(folder: &crate::support::Folder, flags: &[&str]) -> String {
    let run = folder.run_with_input(
        &[&["simulate", "game.toml", "--bots", "random"], flags].concat(),
        "",
    );
    run.succeeds()
        .stdout
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn an_answer_says_which_games_it_is_of() {
    let folder = game(
        "2",
        "[playtest.questions]\nsixes = 'How many?'\nfirst = 'Who?'",
        "function rules.turn(game, player)
            game.first = false
            if game:roll(6) == 6 then game.sixes, game.first = 1, player end
            game:finish()
        end",
    );
    let many = said(&folder, &["--games", "600"]);
    assert!(
        many.contains("of games that set the note") && many.contains("Player 1, in 1"),
        "{many}"
    );
}

#[test]
fn a_comparison_calls_noise_only_what_it_compared() {
    let folder = game(
        "[2, 3]",
        "motto = ''",
        "function rules.turn(game, player) game:finish(if #game.rules.motto > 6 then 'draw' else game.players[game:roll(2)]) end",
    );
    let compared = said(
        &folder,
        &[
            "--games",
            "200",
            "--players",
            "2",
            "--vary",
            "rules.motto=Don't win,Win",
        ],
    );
    assert!(
        compared.contains("The best of 2") && compared.contains(" draws"),
        "{compared}"
    );
    let tables = said(&folder, &["--games", "200", "--vary", "game.players=2,3"]);
    assert!(
        tables.contains("for another number of players") && !tables.contains("Only noise"),
        "{tables}"
    );
}

#[test]
fn a_sum_of_tenths_is_logged_as_it_is_written() {
    let folder = game(
        "2",
        "",
        "function rules.turn(game, player) player.score = 0.1 + 0.2; game:finish() end",
    );
    let log = folder
        .run("play game.toml --bots random,random")
        .succeeds()
        .stdout;
    assert!(log.contains("0.3") && !log.contains("0.30"), "{log}");
}
