use serde_json::Value;

use crate::support::Folder;

/// The bundled games' pieces with no art, so that only the rules are on trial.
const HOUSE: &str = r#"
[game]
players = [2, 2]
[deck.parts]
each = { kind = ["shoe", "hat", "pumpkin"], slot = ["foundation", "left", "right", "roof"] }
count = 2
[deck.numbers]
each = { number = [1, 2, 3] }
count = 4
[board.mat]
size = "140x230mm"
count = 6
[rules]
engine = "build-your-house"
draw_when_robbed = true
"#;
const REVERSI: &str =
    "[board.board]\nsize = 200\n[token.chip]\nsize = 20\ncount = 64\n[rules]\nengine = 'reversi'";

fn finding(game: &str, settings: &str, code: &str) -> Option<Value> {
    let settings: String = settings
        .split_whitespace()
        .map(|setting| format!(" --set {setting}"))
        .collect();
    let run = Folder::with(&[("game.toml", game)]).run(&format!("check . --json{settings}"));
    let findings = run.json()["findings"].as_array().unwrap().clone();
    assert!(
        findings
            .iter()
            .all(|finding| finding["code"] != "invalid-file"),
        "{}",
        run.stdout
    );
    assert_eq!(
        run.status == 1,
        findings
            .iter()
            .any(|finding| finding["severity"] == "error")
    );
    findings.into_iter().find(|finding| finding["code"] == code)
}

/// The finding that `raises` brings about and `near_miss` does not.
#[track_caller]
fn only_with(game: &str, code: &str, raises: &str, near_miss: &str) -> Value {
    assert_eq!(finding(game, near_miss, code), None);
    let finding = finding(game, raises, code).unwrap_or_else(|| panic!("no {code} with {raises}"));
    assert!(
        finding["file"].is_string() && finding["hint"].is_string(),
        "{finding}"
    );
    finding
}

fn says(finding: &Value, key: &str, words: &str) {
    assert!(
        finding[key].as_str().unwrap().contains(words),
        "no `{words}` in {finding}"
    );
}

#[test]
fn too_few_cards() {
    let finding = only_with(
        HOUSE,
        "too-few-cards",
        "rules.hand_size=19",
        "rules.hand_size=18",
    );
    says(&finding, "hint", "--set rules.hand_size=18");
}

#[test]
fn unwinnable() {
    let roofless = "deck.parts.each.slot=['foundation','left','right']";
    let odd_roof = format!("{roofless} deck.roof.each={{kind='tent',slot='roof'}}");
    says(
        &only_with(
            HOUSE,
            "unwinnable",
            &odd_roof,
            &format!("{odd_roof} rules.mixed_houses=true"),
        ),
        "message",
        "`roof`",
    );
    only_with(
        HOUSE,
        "unwinnable",
        "rules.hand_size=3",
        "rules.hand_size=3 rules.draw_after_build=true",
    );
}

#[test]
fn useless_card() {
    let numbers = only_with(
        HOUSE,
        "useless-card",
        "deck.numbers.each.number=[1,4,5]",
        "deck.numbers.each.number=[1,3]",
    );
    assert_eq!(numbers["pieces"], serde_json::json!(["4", "5"]));
    only_with(
        HOUSE,
        "useless-card",
        "deck.tent.each={kind='tent',slot='roof'}",
        "deck.tent.each={kind='Hat',slot='roof'}",
    );
    only_with(
        HOUSE,
        "useless-card",
        "deck.aid.each={name='Help'}",
        "board.aid.each={name='Help'}",
    );
}

#[test]
fn too_few_mats() {
    only_with(
        HOUSE,
        "too-few-mats",
        "board.mat.count=1",
        "board.mat.count=2",
    );
    assert!(finding(HOUSE, "board.mat.count=0", "too-few-mats").is_some());
}

#[test]
fn mat_too_small() {
    only_with(
        HOUSE,
        "mat-too-small",
        "board.mat.size=126x230mm",
        "board.mat.size=215.9x127mm",
    );
    only_with(
        HOUSE,
        "mat-too-small",
        "deck.parts.size=tarot",
        "deck.parts.size=euro",
    );
}

#[test]
fn too_few_chips() {
    only_with(
        REVERSI,
        "too-few-chips",
        "token.chip.count=63",
        "token.chip.count=36 rules.size=6",
    );
}

#[test]
fn chip_too_large() {
    only_with(
        REVERSI,
        "chip-too-large",
        "token.chip.size=22.1",
        "token.chip.size=22",
    );
    only_with(
        REVERSI,
        "chip-too-large",
        "board.board.fields.cell=19",
        "board.board.fields.cell=25 token.chip.size=25",
    );
}

#[test]
fn deadlock_and_stranded_player() {
    // One number card can strand a player who is dealt four, but never both.
    let one_theft =
        "rules.draw_when_robbed=false deck.numbers.each.number=[1] deck.numbers.count=1";
    only_with(
        HOUSE,
        "stranded-player",
        &format!("{one_theft} rules.hand_size=4"),
        &format!("{one_theft} rules.hand_size=5"),
    );
    let deadlock = only_with(
        HOUSE,
        "deadlock",
        "rules.draw_when_robbed=false",
        &format!("{one_theft} rules.hand_size=4"),
    );
    says(&deadlock, "hint", "--set rules.");
}

#[test]
fn a_game_that_merely_goes_on_is_long_and_not_deadlocked() {
    let endless = "game.players=4 rules.draw_when_robbed=false rules.number_card_goes_to=victim";
    only_with(
        HOUSE,
        "long-game",
        endless,
        &format!("{endless} playtest.finish_rate=0.4"),
    );
    assert_eq!(finding(HOUSE, endless, "deadlock"), None);
}

#[test]
fn long_game_and_short_game() {
    only_with(
        REVERSI,
        "long-game",
        "playtest.rounds=[1,29]",
        "playtest.rounds=[1,31]",
    );
    says(
        &only_with(
            REVERSI,
            "short-game",
            "playtest.rounds=[20,40] rules.size=6",
            "playtest.rounds=[30,40]",
        ),
        "hint",
        "rules.size=8",
    );
}

#[test]
fn seat_advantage() {
    let finding = only_with(
        REVERSI,
        "seat-advantage",
        "rules.handicap=4",
        "rules.handicap=0",
    );
    says(&finding, "message", "Red wins");
    says(&finding, "hint", "--set rules.handicap=0");
}

#[test]
fn the_bundled_flaw_is_found_with_a_witness_and_its_repair() {
    let folder = Folder::new();
    let run = folder.run("check build-your-house --strict --json");
    assert_eq!(
        (run.status, run.codes()),
        (
            1,
            ["deadlock", "stranded-player", "long-game"]
                .map(String::from)
                .into()
        )
    );
    for (index, stranded) in [(0, 2), (1, 1)] {
        let finding = &run.json()["findings"][index];
        says(finding, "hint", "--variant refill");
        let stranded_after = |witness: &Value| {
            let run = folder.run_with_input(
                &["replay", "build-your-house", "-", "--json"],
                &witness.to_string(),
            );
            run.succeeds().json()["games"][0]["stranded"]
                .as_array()
                .unwrap()
                .len()
        };
        let mut witness = finding["witness"].clone();
        assert!(
            stranded_after(&witness) == stranded
                && witness["actions"].as_array().unwrap().len() < 40
        );
        witness["actions"].as_array_mut().unwrap().pop();
        assert_eq!(
            stranded_after(&witness),
            stranded - 1,
            "it ends at the turn where it came true"
        );
    }
    let shown = folder
        .run_with_input(&["replay", "build-your-house", "-"], &run.stdout)
        .succeeds()
        .stdout;
    assert!(shown.contains("The game is deadlocked"), "{shown}");
}

#[test]
fn the_mended_games_are_clean_and_say_what_was_checked() {
    for game in ["build-your-house --variant refill", "reversi"] {
        for choices in ["", "--lang ru --set print.paper=letter", "--lang bg"] {
            let run = Folder::new()
                .run(&format!("check {game} --strict {choices}"))
                .succeeds();
            assert!(
                ["Print:", "Rules:", "Play:", "Nothing is wrong"]
                    .iter()
                    .all(|words| run.stdout.contains(words))
            );
        }
    }
    assert!(
        Folder::new()
            .run("check build-your-house --variant draw-your-own --strict")
            .succeeds()
            .stdout
            .contains("not checked")
    );
}

#[test]
fn all_findings_come_in_one_run_and_json_needs_no_valid_file() {
    let folder = Folder::with(&[("broken.toml", "[deck.a]\nsize = "), ("game.toml", HOUSE)]);
    let run = folder.run("check broken.toml --json");
    assert_eq!(
        (run.status, run.codes(), &run.json()["findings"][0]["line"]),
        (1, vec!["invalid-file".into()], &2.into())
    );
    let codes = folder
        .run("check . --json --set deck.parts.size=250x400mm --set rules.draw_when_robbed=false")
        .codes();
    assert!(
        ["piece-too-large", "mat-too-small", "deadlock"]
            .iter()
            .all(|code| codes.contains(&(*code).into())),
        "{codes:?}"
    );
}
