//! Nothing is passed over in silence: unplayed text, unread options, mismatched numbers,
//! `--without` and minutes.

use serde_json::{Value, json};

use crate::support::{Folder, Run};

const GAME: &str = "[game]\nplayers = [2, 3]\n\
    [deck.cards]\ndata = 'cards.csv'\n\
    [zone.pile]\nstarts = 'cards'\nrefill = 'discard'\n[zone.discard]\nseen = 'all'\n\
    [playtest]\nbots = 'random'\nseat_gap = 1\ncard_gap = 1\nrunaway = 1\n\
    [rules]\nscript = 'rules.luau'\ngoal = 12\n";

const CARDS: &str = "name,text,weight\nAnt,Gain 1 point.,1\nBee,Gain 3 points.,2\n\
    Cat,Gain 1 point. Lose everything.,3\nDog,Gain 2 points.,4\n";

const PHRASES: &str = r#"rules.phrases = {
    ["Gain {n} point(s)"] = function(game, player, piece, n) player.score += n end,
    ["Lose everything"] = function(game, player) player.score = player.score // 2 end,
    ["When this dies, {effect}"] = { on = "death" },
}"#;

const PLAY: &str = "game.pile:deal(game.discard):play(player)";

/// A race to `goal` points, in which each turn does `turn`. `rules` follows `[rules]`.
fn race(rules: &str, cards: &str, phrases: &str, turn: &str) -> Folder {
    let script = format!(
        "local rules = {{}}\n{phrases}\nfunction rules.turn(game, player)\n{turn}\n\
         if player.score >= game.rules.goal then game:finish(player) end\nend\nreturn rules"
    );
    Folder::with(&[
        ("game.toml", &format!("{GAME}{rules}")),
        ("cards.csv", cards),
        ("rules.luau", &script),
    ])
}

fn with_rules(rules: &str) -> Folder {
    race(rules, CARDS, PHRASES, PLAY)
}

fn without_phrases(rules: &str) -> Folder {
    let turn = "game.pile:deal(game.discard); player.score += game:roll(3)";
    race(rules, CARDS, "", turn)
}

const COMMANDS: [&str; 3] = [
    "check .",
    "simulate . --games 50",
    "balance . --games 50 --bots learnt:50",
];

#[track_caller]
fn with_code(run: &Run, code: &str) -> Vec<Value> {
    let mut findings = run.json()["findings"].as_array().unwrap().clone();
    findings.retain(|finding| finding["code"] == code);
    findings
}

#[track_caller]
fn assert_has(text: &Value, words: &str) {
    assert!(
        text.as_str().unwrap().contains(words),
        "no `{words}` in {text}"
    );
}

#[track_caller]
fn assert_before(text: &str, first: &str, second: &str) {
    let places = [first, second].map(|words| text.find(words));
    assert!(places[0].is_some() && places[0] < places[1], "{text}");
}

#[test]
fn a_game_that_plays_all_that_it_says_is_clean() {
    let folder = with_rules("");
    let checked = folder.run("check . --strict").succeeds().stdout;
    assert!(checked.contains("Nothing is wrong") && !checked.contains("not the words"));
    let study = folder.run("simulate . --games 9 --json").json();
    assert_eq!(
        (&study["findings"], &study["words_played"]),
        (&json!([]), &json!(true))
    );
}

#[test]
fn every_command_gives_the_three_warnings_on_any_number_of_threads() {
    let cards = "name,text,text.ru\nAnt,Gain 2 points.,Получи 3 очка.\nBee,Gain 3 pionts.,\n\
        Cat,\"When this dies, gain 1 point.\",\n";
    let folder = race("house_rule = true", cards, PHRASES, PLAY);
    for command in COMMANDS {
        let run = folder.run(&format!("{command} --json")).succeeds();
        let unplayed = with_code(&run, "unplayed-text");
        assert_eq!(unplayed.len(), 2, "{command}: {}", run.stdout);
        assert_has(&unplayed[0]["hint"], "Gain 3 points");
        assert_has(&unplayed[1]["message"], "`death`");
        assert_eq!(with_code(&run, "mismatched-number")[0]["line"], 2);
        let unread = with_code(&run, "unread-option");
        assert_eq!((unread.len(), &unread[0]["line"]), (1, &json!(18)));
        let alone = folder.run(&format!("{command} --json --threads 1"));
        assert_eq!(alone.json()["findings"], run.json()["findings"]);
    }
    assert!(!folder.run("check .").stdout.contains("Nothing is wrong"));
    for (command, verdict) in [(COMMANDS[1], "Does it end?"), (COMMANDS[2], "too strong")] {
        let text = folder.run(&format!("{command} --report r.html")).stdout;
        let page = String::from_utf8(folder.read("r.html")).unwrap();
        for code in ["unplayed-text", "unread-option", "mismatched-number"] {
            assert_before(&text, code, verdict);
            assert_before(&page, code, verdict);
        }
    }
    let built = folder.run("build .").succeeds().stderr;
    assert_eq!(built.matches("unplayed-text").count(), 1, "{built}");
}

#[test]
fn a_game_with_no_rules_is_told_of_its_numbers_and_of_the_kits() {
    let folder = Folder::with(&[("cards.csv", "name,text,text.bg\nAnt,Draw two.,Изтегли 3.\n")]);
    assert_eq!(
        folder.run("check cards.csv --json").codes(),
        ["mismatched-number"]
    );
    assert!(
        folder
            .run("check cards.csv")
            .stdout
            .contains("gamepress kits")
    );
}

#[test]
fn an_option_is_read_by_a_template_in_any_language_or_by_a_rarer_game() {
    let turn = format!(
        "{PLAY}\nif #game.players == 3 then player.score += game.rules.for_three end\n\
         if game.rules.teams then player.score += game.rules.team_bonus end\n\
         if player.score < 0 then player.score = game.rules.floor end\n\
         player.score += game.rules.handicap_points or 0"
    );
    let rules = "for_three = 1\nteams = false\nteam_bonus = 1\non_face = 1\nin_russian = 1\n\
        floor = 0\nhandicap = 1\n[variants.teams]\nrules.teams = true";
    let folder = race(rules, CARDS, PHRASES, &turn);
    let file = String::from_utf8(folder.read("game.toml")).unwrap();
    let printed =
        "languages = ['en', 'ru']\nrulebook = '{{ lang }}.md'\n[deck.cards]\nback = 'b.svg'";
    folder.write("game.toml", file.replace("[deck.cards]", printed));
    folder.write(
        "en.md",
        "# Rules\n{% if false %}{{ rules.floor }}{% endif %}",
    );
    folder.write("ru.md", "# Правила\n{% include 'more.md' %}");
    folder.write("more.md", "{{ rules.in_russian }}");
    folder.write(
        "b.svg",
        "<svg viewBox='0 0 63.5 88.9'><text x='30' y='40' font-size='5'>{{ rules.on_face }}</text></svg>",
    );
    for command in ["check .", "simulate . --players 2 --games 5"] {
        let unread = with_code(&folder.run(&format!("{command} --json")), "unread-option");
        assert_eq!(unread.len(), 2, "{unread:#?}");
        assert_has(&unread[0]["message"], "`floor`");
        assert_has(&unread[0]["hint"], "no game came to that line");
        assert_has(&unread[1]["hint"], "did you mean `handicap_points`?");
    }

    // None of these changes the games that are compared.
    for key in ["for_three", "on_face"] {
        let run = folder.run(&format!(
            "simulate . --players 2 --games 20 --vary rules.{key}=1,2 --json"
        ));
        assert_eq!(run.json()["best"], Value::Null);
        assert_has(&with_code(&run, "unread-option")[0]["message"], key);
    }
}

#[test]
fn nothing_is_called_unread_if_no_game_could_be_played() {
    let folder = race("house_rule = 1", CARDS, PHRASES, "error('no')");
    assert_eq!(folder.run("check . --json").codes(), ["script-error"]);
}

#[test]
fn no_best_is_ranked_from_a_key_that_no_game_reads() {
    let folder = with_rules("house_rule = 1");
    for key in ["rules.house_rule", "deck.cards.row.Bee.weight", "labels.a"] {
        for command in [
            format!(
                "simulate . --games 30 --bots learnt:50 --vary {key}=1,9 --vary rules.goal=5,6"
            ),
            format!("balance . --games 30 --bots learnt:50 --tune {key}=1..9"),
            format!("balance . --games 30 --bots learnt:50 --vary {key}=1,9"),
        ] {
            let command = format!("{command} --players 2");
            let run = folder.run(&format!("{command} --json")).succeeds();
            assert_eq!(run.json().get("best"), Some(&Value::Null), "{command}");
            let unread = with_code(&run, "unread-option");
            assert_has(&unread[0]["message"], key);
            assert_eq!(unread.len(), if key == "rules.house_rule" { 1 } else { 2 });
            let text = folder.run(&command).stdout;
            assert!(
                text.contains("Nothing is ranked") && !text.contains("[variants."),
                "{text}"
            );
        }
    }
}

#[test]
fn a_key_that_is_read_has_a_best_even_if_it_changes_nothing() {
    let cards = CARDS.replace("Gain 3 points", "Gain {{ weight }} points");
    let turn = format!("{PLAY}\nlocal unused = game.rules.idle");
    let folder = race("idle = 1", &cards, PHRASES, &turn);
    for key in [
        "rules.idle",
        "deck.cards.row.Bee.weight",
        "deck.cards.row.Bee.count",
    ] {
        let run = folder.run(&format!("simulate . --games 20 --vary {key}=1,2 --json"));
        assert!(
            run.json()["best"].is_object() && run.codes().is_empty(),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn an_option_that_is_named_but_never_reached_is_not_tuned() {
    let turn = format!("{PLAY}\nif player.score < 0 then player.score = game.rules.floor end");
    let run = race("floor = 0", CARDS, PHRASES, &turn)
        .run("balance . --games 30 --players 2 --bots learnt:50 --tune rules.floor=0..2 --json");
    assert_eq!(run.json().get("best"), Some(&Value::Null));
    assert_eq!(with_code(&run, "unread-option").len(), 1);
}

#[test]
fn words_that_no_phrase_plays_are_said_in_one_line_and_are_no_finding() {
    let folder = without_phrases("");
    for command in COMMANDS {
        let text = folder.run(command).succeeds().stdout;
        assert_eq!(
            text.matches("played the script and not the words").count(),
            1,
            "{text}"
        );
    }
    folder.run("check . --strict").succeeds();
    assert_eq!(
        folder.run("simulate . --games 5 --json").json()["words_played"],
        false
    );

    // The option is printed on a card, and that is all.
    let folder = without_phrases("toll = 1");
    folder.write("cards.csv", CARDS.replace('3', "{{ rules.toll }}"));
    assert!(folder.run("simulate . --games 5 --json").codes().is_empty());
    let varied = folder.run("simulate . --games 5 --vary rules.toll=1,2 --json");
    assert_eq!(varied.codes(), ["unread-option"]);
    let same = without(&folder, "gain", "--json").succeeds().json();
    assert_eq!(same.get("best"), Some(&Value::Null));
}

fn without(folder: &Folder, words: &str, flags: &str) -> Run {
    let mut args = vec!["simulate", ".", "--games", "400", "--without", words];
    args.extend(flags.split_whitespace());
    folder.run_with_input(&args, "")
}

#[test]
fn without_compares_the_game_as_printed_with_the_game_less_a_sentence() {
    let folder = with_rules("");
    let study = without(&folder, "lose EVERYTHING", "--json --record games.jsonl").json();
    let plain = || folder.run("simulate . --games 400 --json").json()["runs"].take();
    let runs = study["runs"].as_array().unwrap();
    assert_eq!(json!(runs[..2]), plain());
    assert_eq!(
        runs[2]["settings"],
        json!({"game.without": ["lose EVERYTHING"]})
    );
    folder.run("replay . games.jsonl --json").succeeds();

    let text = without(&folder, "lose everything", "").succeeds().stdout;
    for words in [
        "as printed",
        "without \"lose everything\"",
        "shorter",
        "more than noise",
    ] {
        assert!(text.replace('\n', " ").contains(words), "{text}");
    }
    without(&folder, "loose everything", "").fails_with(&["no sentence", "\"Lose everything\""]);
    assert_eq!(without(&folder, "lose", "--vary rules.goal=1,2").status, 2);

    // What the game already leaves out stays out.
    let both = without(&folder, "gain 3", "--set game.without=lose --json").json();
    folder.write("cards.csv", CARDS.replace(" Lose everything.", ""));
    assert_eq!(runs[3]["turns"], plain()[1]["turns"]);
    let edited = without(&folder, "gain 3", "--json").json();
    assert_eq!(both["runs"][3]["turns"], edited["runs"][3]["turns"]);
}

#[test]
fn the_findings_of_without_are_about_the_game_as_printed() {
    let cards = format!("{CARDS}Eel,Sing a song.,1\n");
    let run = without(
        &race("", &cards, PHRASES, PLAY),
        "sing",
        "--without lose --json",
    );
    assert_eq!(run.codes(), ["unplayed-text"]);
}

/// The mean, median and 95th percentile of the minutes of a run.
fn minutes(run: &Value) -> [f64; 3] {
    ["mean", "median", "p95"].map(|key| run["minutes"][key].as_f64().unwrap())
}

#[test]
fn minutes_are_those_of_each_finished_game() {
    let turn = "player:choose({ wait = true })\n\
        for _ = 1, game:roll(4) do player:pick('call', { 1, 2 }) end\nplayer.score += game:roll(6)";
    let folder = race("turn_limit = 7", CARDS, "", turn);
    let args = "simulate . --players 2 --games 201 --json \
        --set playtest.seconds_per_turn=7.5 --set playtest.seconds_per_choice=2";
    let study = folder.run(&format!("{args} --record games.jsonl")).json();
    let records = String::from_utf8(folder.read("games.jsonl")).unwrap();
    let mut all = Vec::new();
    for line in records.lines() {
        let record: Value = serde_json::from_str(line).unwrap();
        let actions = record["actions"].as_array().unwrap();
        let turns = actions.iter().filter(|action| *action == "wait").count();
        if record["result"]["finished"] == true {
            all.push((7.5 * turns as f64 + 2.0 * (actions.len() - turns) as f64) / 60.0);
        }
    }
    assert!((20..200).contains(&all.len()));
    all.sort_by(f64::total_cmp);
    let at_rank = |per_cent: usize| all[(all.len() * per_cent).div_ceil(100) - 1];
    let expected = [
        all.iter().sum::<f64>() / all.len() as f64,
        at_rank(50),
        at_rank(95),
    ];
    for (given, expected) in minutes(&study["runs"][0]).into_iter().zip(expected) {
        assert!((given - expected).abs() < 1e-5, "{given} for {expected}");
    }

    let none = folder
        .run(&format!("{args} --set rules.turn_limit=1"))
        .json();
    assert_eq!(none["runs"][0]["minutes"]["median"], Value::Null);
    let text = folder
        .run("simulate . --games 9")
        .stdout
        .replace("\n  ", " ");
    assert!(
        text.contains("an estimate, which assumes 10 seconds a turn"),
        "{text}"
    );
}

#[test]
fn the_fast_path_gives_the_same_minutes() {
    let folder = Folder::new();
    let [fast, recorded] = ["", "--record games.jsonl"].map(|flag| {
        let run = folder.run(&format!(
            "simulate reversi --bots random --games 300 --json {flag}"
        ));
        minutes(&run.json()["runs"][0])
    });
    assert_eq!(fast, recorded);
}

#[test]
fn minutes_are_a_target() {
    let folder = with_rules("");
    for (target, code) in [("[0,1]", "long-game"), ("[30,40]", "short-game")] {
        let set = format!("--set playtest.minutes={target} --json");
        let study = folder.run(&format!("simulate . --games 200 {set}")).json();
        assert_eq!(study["runs"][0]["warnings"], json!([code]));
        let found = with_code(&folder.run(&format!("check . {set}")), code);
        assert_has(&found[0]["message"], "minutes");
    }
    let target = "--players 2 --games 200 --set playtest.minutes=[0.3,0.8] --json";
    for command in ["simulate . --vary", "balance . --bots learnt:50 --tune"] {
        let found = folder.run(&format!("{command} rules.goal=1,4,20 {target}"));
        assert_eq!(found.json()["best"]["settings"], json!({"rules.goal": 4}));
    }
}

#[test]
fn a_kits_user_hears_of_cells_and_options_in_files_of_their_own() {
    let game = "[game]\nkit = 'race'\nplayers = 2\n[board.track]\ndata = 'a.csv'\n\
        [rules]\nbumps = true\nturn_limit = 4\n[deck.spare]\ncount = 2";
    let folder = Folder::with(&[
        ("game.toml", game),
        ("a.csv", "space,text\n3,Miss a turn\n30,\n"),
    ]);
    let run = folder.run("check . --json");
    assert_eq!(
        run.codes(),
        [
            "unplayed-text",
            "unread-option",
            "useless-card",
            "long-game"
        ]
    );
    for finding in run.json()["findings"].as_array().unwrap() {
        assert_has(&finding["file"], "game.toml");
        let said = format!("{} {}", finding["file"], finding["hint"]);
        assert!(
            !said.contains("templates") && !said.contains("script"),
            "{said}"
        );
    }
    assert_has(&run.json()["findings"][1]["hint"], "did you mean `bump`?");
}
