//! Scripts of both kinds, through the commands that play them.

use serde_json::Value;

use crate::support::Folder;

const GAME: &str = "[deck.sticks]\ncount = 12\n[rules]\nscript = 'rules.luau'\nmost = 3\n";

/// The example of the manual, with more code before its last line. Returns the line of that code
/// too.
fn sticks(code: &str) -> (Folder, usize) {
    let page = include_str!("../../docs/state-machines.md").replace("\r\n", "\n");
    let example = page
        .split("```luau\n")
        .nth(1)
        .unwrap()
        .split("return rules\n")
        .next()
        .unwrap();
    let script = format!("{example}{code}\nreturn rules\n");
    (
        Folder::with(&[("game.toml", GAME), ("rules.luau", &script)]),
        example.lines().count() + 1,
    )
}

fn first_run(folder: &Folder, args: &str) -> Value {
    folder
        .run(&format!("simulate {args} --json"))
        .succeeds()
        .json()["runs"][0]
        .take()
}

#[test]
fn the_scripted_house_plays_like_the_built_in_one() {
    let folder = Folder::with(&[
        (
            "game.toml",
            include_str!("../games/scripted-house/game.toml"),
        ),
        (
            "rules.luau",
            include_str!("../games/scripted-house/rules.luau"),
        ),
    ]);
    // The spread is the standard deviation of a finished game's turns, rounded up.
    for (table, games, spread) in [
        ("--players 2", 2000, 28.0),
        ("--players 4", 600, 50.0),
        ("--players 6", 600, 100.0),
        ("--players 3 --bots random", 600, 110.0),
    ] {
        let args = format!("{table} --set rules.turn_limit=400");
        let scripted = first_run(&folder, &format!(". {args} --games {games}"));
        let native = first_run(
            &folder,
            &format!("build-your-house {args} --games {}", games * 10),
        );
        let figure = |run: &Value, path: &str| run.pointer(path).unwrap().as_f64().unwrap();
        let games = f64::from(games);
        for path in ["/unfinished", "/wins/0", "/wins/1"] {
            let own = figure(&scripted, path) / games;
            let share = figure(&native, path) / games / 10.0;
            let noise = (share * (1.0 - share) / games).sqrt() + 1.0 / games;
            assert!(
                (own - share).abs() < 4.0 * noise,
                "{table} {path}: {own} against {share}"
            );
        }
        let own = figure(&scripted, "/turns/mean");
        let mean = figure(&native, "/turns/mean");
        let noise = spread / (games - figure(&scripted, "/unfinished")).sqrt();
        assert!(
            (own - mean).abs() < 4.0 * noise,
            "{table}: {own} turns against {mean}"
        );
    }
}

#[test]
fn the_manuals_example_is_searched_and_varied() {
    let (folder, _) = sticks("");
    // From 12 sticks the second player can force a win, and from 13 the first.
    assert_eq!(
        first_run(&folder, ". --games 4 --bots mcts:3000")["wins"],
        serde_json::json!([0, 4])
    );
    assert_eq!(
        first_run(
            &folder,
            ". --games 4 --bots mcts:3000 --set deck.sticks.count=13"
        )["wins"][0],
        4
    );
    assert_eq!(
        first_run(&folder, ". --games 9 --vary rules.most=1,2")["turns"]["mean"],
        12.0
    );
    assert_eq!(
        first_run(&folder, ". --games 9 --set rules.most=12")["wins"][0],
        9
    );
}

#[test]
fn an_untidy_script_plays_alike_on_any_threads_and_in_a_replay() {
    let (folder, _) = sticks(
        "local calls, apply = 0, rules.apply
        function rules.rate() calls += 1 return math.random(3) end
        function rules.show(state) state.left += 1 return 'shown' end
        function rules.apply(state, action)
            calls, total = calls + 1, (total or 0) + 1
            local keys = {}
            for index = 1, 8 do keys[{}] = index end
            print('\\27[2J', keys)
            state.most = 1 + (calls + total + select(2, next(keys)) + math.random(2) + \
            #tostring(keys)) % 4
            apply(state, action)
        end",
    );
    let record = |threads: u32| {
        let args = format!(
            ". --games 200 --bots greedy,mcts:5 --threads {threads} --record {threads}.jsonl"
        );
        (
            first_run(&folder, &args),
            folder.read(&format!("{threads}.jsonl")),
        )
    };
    assert!(record(1) == record(4));
    folder.run("replay . 4.jsonl --json").succeeds().json();
    let shown = folder.run("replay . 4.jsonl --positions").succeeds().stdout;
    assert!(shown.contains("[2J table: ") && !shown.contains('\x1b'));
}

#[test]
fn each_fault_has_its_line_and_a_witness_that_brings_it_about() {
    let late = |name: &str, answer: &str| {
        format!(
            "local f = rules.{name} function rules.{name}(s, ...) if s.left < 5 then {answer} end \
            return f(s, ...) end"
        )
    };
    for (code, kind, words) in [
        (
            late("actions", "return {}"),
            "script-error",
            "no legal action",
        ),
        (
            late("actions", "return { 'take 1', 'take 1' }"),
            "script-error",
            "repeated action",
        ),
        (late("turn", "return 3"), "script-error", "range of seats"),
        (late("apply", "error('oops')"), "script-error", "oops"),
        (
            late("setup", "").replace("s.left < 5 then", "true then error('early')"),
            "script-error",
            "early",
        ),
        (
            late(
                "apply",
                "while true do pcall(function() while true do end end) end",
            ),
            "limit-exceeded",
            "steps",
        ),
        (
            "function rules.redeal(s) s.most = s.left < 5 and 1 or 3 end".into(),
            "script-error",
            "mover's actions",
        ),
        (
            "function rules.rate(s, a) return a ~= 'take 2' and 1 or nil end".into(),
            "script-error",
            "`rate` returned",
        ),
    ] {
        let (folder, line) = sticks(&code);
        let run = folder.run("check . --json");
        let finding = &run.json()["findings"][0];
        assert_eq!(
            (run.status, &finding["code"], &finding["line"]),
            (1, &kind.into(), &line.into()),
            "{finding}"
        );
        assert!(finding["file"].as_str().unwrap().ends_with("rules.luau"));
        assert!(
            finding["message"].as_str().unwrap().contains(words),
            "{finding}"
        );
        folder.write("witness.jsonl", finding["witness"].to_string());
        folder
            .run("replay . witness.jsonl --json")
            .fails_with(&[words, &format!("rules.luau:{line}")]);
    }
}

#[test]
fn a_mistyped_option_or_script_is_refused() {
    let (folder, _) = sticks("local function unused(game) return game.rules.bonus end -- mots");
    folder
        .run("simulate . --set rules.mots=2")
        .fails_with(&["`mots`", "did you mean `most`?"]);
    folder
        .run("simulate . --vary rules.mots=1,2")
        .fails_with(&["`mots`"]);
    folder
        .run("simulate . --games 1 --set rules.bonus=2 --set rules.turn_limit=9")
        .succeeds();
    folder
        .run("simulate . --set rules.script=rule.luau")
        .fails_with(&["missing-file", "rules.luau"]);
    folder.write(
        "game.toml",
        format!("{GAME}[variants.bold]\nrules.ink_style = 'bold'\n"),
    );
    folder
        .run("simulate . --games 1 --set rules.ink_style=thin")
        .succeeds();
}

#[test]
fn a_spreadsheets_cells_arrive_as_values() {
    let (folder, _) = sticks(
        "function rules.show(state) return state.text end
        local setup = rules.setup
        function rules.setup(game, ...)
            local state, card = setup(game, ...), game.pieces.sticks[2]
            state.text = `<{card.card_name} {card.Cost + 1} {card.rare == false} {card.note} \
            {#game.pieces.sticks}>`
            return state
        end",
    );
    folder.write(
        "cards.csv",
        "Card Name,Cost,rare,note,count\nImp,007,FALSE,,3\n",
    );
    let shown = folder.run("play . --set deck.sticks.data=cards.csv").stdout;
    assert!(shown.contains("<Imp 8 true nil 3>"), "{shown}");
}

#[test]
fn the_starter_passes_strictly_and_rewards_thought() {
    let folder = Folder::new();
    folder.run("check starter --strict").succeeds();
    let wins = |args: &str| {
        first_run(&folder, &format!("starter {args}"))["wins"][1]
            .as_u64()
            .unwrap()
    };
    assert!(wins("--games 200 --bots random,greedy") > 150);
    assert!(wins("--games 20 --bots random,mcts:50") > 14);
    let typed = "mouse\nfrog\npenguin\npig\nbear\nbunny\n".repeat(30);
    let shown = folder
        .run_with_input(&["play", "starter", "--seed", "1"], &typed)
        .succeeds()
        .stdout;
    assert!(
        shown.contains("wins after")
            && shown.contains("Player 1 holds")
            && !shown.contains("Player 2 holds")
    );
}

/// The manual's table script, with one replacement in its script.
fn example(from: &str, to: &str) -> Folder {
    let page = include_str!("../../docs/scripts.md").replace("\r\n", "\n");
    let block = |language: &str| {
        page.split(&format!("```{language}\n"))
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
    };
    assert!(block("luau").contains(from));
    Folder::with(&[
        ("game.toml", block("toml")),
        ("rules.luau", &block("luau").replace(from, to)),
    ])
}

#[test]
fn every_bot_plays_the_manuals_example_alike_on_any_number_of_threads() {
    let folder = example("", "");
    let run = |threads: u32| {
        let args = format!(
            "simulate . --bots high,greedy,random,mcts:3 --games 4 --threads {threads} --json"
        );
        folder.run(&args).succeeds().json()["runs"][0].take()
    };
    let one = run(1);
    let two = run(2);
    assert_eq!(one["won"], 4);
    assert_eq!((&one["wins"], &one["turns"]), (&two["wins"], &two["turns"]));
}

#[test]
fn a_misspelt_zone_has_its_line_the_nearest_name_and_a_witness() {
    let folder = example("if #player.hand == 0", "if #player.hnad == 0");
    let words = [
        "rules.luau:15",
        "`player.hnad` is not a zone",
        "did you mean `hand`?",
    ];
    folder
        .run("simulate . --bots random --games 1")
        .fails_with(&words);
    folder.write("findings.json", folder.run("check . --json").stdout);
    folder.run("replay . findings.json").fails_with(&words);
}

#[test]
fn editors_get_the_types() {
    assert!(
        Folder::new()
            .run("schema --luau")
            .succeeds()
            .stdout
            .contains("export type Player")
    );
}
