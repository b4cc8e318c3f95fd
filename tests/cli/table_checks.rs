//! `check` on table scripts: each finding, its witness and its repair.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::table_games::game;

const CARDS: &str = "[playtest]\nbots = \"random\"\nseat_gap = 1\n\
    [zone.pile]\nstarts = \"cards\"\n[zone.hand]\neach = \"player\"\nseen = \"owner\"\n[zone.discard]\nseen = \"all\"\n\
    [deck.cards]\neach = { name = [\"Ant\", \"Bee\", \"Cat\", \"Dog\", \"Eel\", \"Fox\"] }\ncount = 2\n";

fn dealing(count: &str, turn: &str) -> String {
    format!(
        "function rules.setup(game)\nfor _, player in game.players do game.pile:deal(player.hand, {count}) end\nend
        function rules.turn(game, player) {turn} end"
    )
}

const PLAY_ONE: &str = "player:pick('play', player.hand):to(game.discard); game:finish(player)";

/// The finding of this code, and its witness as `replay` tells it.
#[track_caller]
fn found(folder: &Folder, code: &str) -> (Value, String) {
    let checked = folder.run("check game.toml --json").json();
    let finding = checked["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["code"] == code);
    let finding = finding
        .unwrap_or_else(|| panic!("no {code} in {checked:#}"))
        .clone();
    folder.write("witness.json", finding["witness"].to_string());
    let told = finding.get("witness").map(|_| {
        folder
            .run("replay game.toml witness.json")
            .succeeds()
            .stdout
    });
    (finding, told.unwrap_or_default())
}

#[track_caller]
fn assert_has(text: &Value, words: &str) {
    assert!(
        text.as_str().unwrap().contains(words),
        "no `{words}` in {text}"
    );
}

#[test]
fn a_sound_game_is_clean() {
    let run = game("[2, 4]", CARDS, &dealing("3", PLAY_ONE))
        .run("check game.toml --strict")
        .succeeds();
    assert!(run.stdout.contains("Nothing is wrong"), "{}", run.stdout);
}

#[test]
fn a_deal_that_comes_up_short_is_an_error_at_its_line() {
    let folder = game(
        "[2, 4]",
        &format!("hand = 5\n{CARDS}"),
        &dealing("game.rules.hand", PLAY_ONE),
    );
    let (finding, told) = found(&folder, "too-few-cards");
    assert_eq!(
        (&finding["severity"], &finding["line"]),
        (&json!("error"), &json!(3))
    );
    assert_has(&finding["message"], "with 3 players");
    assert_has(&finding["hint"], "--set rules.hand=3");
    assert!(told.contains("runs out: 2 of 5"), "{told}");
}

#[test]
fn a_card_that_is_never_offered_is_useless() {
    let turn = "local card = player:pick('play', player.hand:where(function(card) return card.name ~= 'Eel' or game.rules.eels end))
        game:finish(player)";
    let (finding, told) = found(
        &game("2", &format!("eels = false\n{CARDS}"), &dealing("3", turn)),
        "useless-card",
    );
    assert_eq!(finding["pieces"], json!(["Eel"]));
    assert_has(&finding["hint"], "--set rules.eels=true");
    assert!(told.contains("Eel"), "{told}");
}

#[test]
fn a_deck_that_stays_in_the_box_is_useless() {
    let spare = "[deck.spare]\neach = { name = [\"Gnu\", \"Hen\"] }";
    let (finding, _) = found(
        &game("2", &format!("{CARDS}{spare}"), &dealing("3", PLAY_ONE)),
        "useless-card",
    );
    assert_eq!(finding["pieces"], json!(["Gnu", "Hen"]));
    assert_has(&finding["hint"], "--set deck.spare.count=0");
    let hint = finding["hint"].as_str().unwrap();
    assert!(
        hint.starts_with("to play with them, name `spare`"),
        "{hint}"
    );
}

#[test]
fn passing_at_an_empty_pile_is_a_deadlock() {
    let turn =
        "if player:choose { draw = #game.pile > 0, pass = #game.pile == 0 } == 'draw' then game.pile:deal(player.hand)
        elseif game.rules.ends then game:finish(player) end";
    let (finding, told) = found(
        &game(
            "2",
            &format!("ends = false\nturn_limit = 30\n{CARDS}"),
            &dealing("3", turn),
        ),
        "deadlock",
    );
    assert_has(&finding["hint"], "--set rules.ends=true");
    assert!(
        told.contains("deadlocked")
            && finding["witness"]["actions"].as_array().unwrap().len() <= 12,
        "{told}"
    );
}

#[test]
fn waiting_for_luck_or_counting_up_is_no_deadlock() {
    for turn in [
        "if game:roll(100) == 1 then game:finish(player) end",
        "game.count = (game.count or 0) + 1",
    ] {
        let folder = game(
            "1",
            "turn_limit = 10",
            &format!("function rules.turn(game, player) {turn} end"),
        );
        assert_eq!(
            folder.run("check game.toml --json").codes(),
            ["long-game"],
            "{turn}"
        );
    }
}

#[test]
fn pieces_that_meet_in_a_hidden_zone_need_one_back() {
    let curses = "[zone.curses]\nstarts = \"curse\"\nseen = \"all\"\n[deck.curse]\nsize = \"44x67mm\"\nfields = { name = \"Curse\" }";
    let turn = |zone: &str| format!("game.curses:deal({zone}); game:finish(player)");
    let (finding, told) = found(
        &game(
            "2",
            &format!("{CARDS}{curses}"),
            &dealing("3", &turn("game.pile")),
        ),
        "marked-back",
    );
    assert_eq!(finding["pieces"], json!(["Curse"]));
    assert_has(&finding["hint"], "--set deck.curse.size=63.5x88.9mm");
    assert!(told.contains("Curse goes to the pile"), "{told}");
    game(
        "2",
        &format!("{CARDS}{curses}"),
        &dealing("3", &turn("game.discard")),
    )
    .run("check game.toml --strict")
    .succeeds();
}

#[test]
fn a_win_rate_is_a_target() {
    let script = "function rules.turn(game) game:finish(if game:roll(10) <= game.rules.luck then game.players else {}) end";
    for (luck, code, repair) in [
        (3, "too-hard", "rules.luck=4"),
        (6, "too-easy", "rules.luck=5"),
    ] {
        let (finding, _) = found(
            &game(
                "2",
                &format!("luck = {luck}\n[playtest]\nwin_rate = [0.35, 0.55]"),
                script,
            ),
            code,
        );
        assert_has(&finding["hint"], repair);
    }
}

fn slow_coin(first_wins: u32, rounds: u32) -> Folder {
    let script = format!(
        "function rules.turn(game) for _ = 1, {rounds} do end game:finish(game.players[if game:roll(100) <= {first_wins} then 1 else 2]) end"
    );
    game(
        "2",
        "[playtest]\nbots = \"random\"\nfinish_rate = 0.9",
        &script,
    )
}

#[test]
fn a_slow_script_is_played_until_its_gap_is_sure() {
    assert_eq!(
        slow_coin(63, 200_000).run("check game.toml --json").codes(),
        ["seat-advantage"]
    );
}

#[test]
fn a_figure_on_its_target_is_said_to_be_unsettled() {
    let run = slow_coin(55, 1).run("check game.toml").succeeds();
    assert!(
        run.stdout.contains("could not settle `seat_gap`")
            && !run.stdout.contains("Nothing is wrong"),
        "{}",
        run.stdout
    );
}

fn knockout(turn: &str) -> Folder {
    let file = format!("game.players = 3\nrules.script = 'rules.luau'\n{CARDS}");
    let script = format!("return {{ turn = function(game, player)\n{turn}\nend }}");
    Folder::with(&[("game.toml", &file), ("rules.luau", &script)])
}

#[test]
fn a_player_who_is_out_gets_a_turn_even_if_the_script_then_fails() {
    let turn = "local next = player.left
        player:pick('hit', { next, player.right }).out = true
        game.n = (game.n or 0) + 1 if game.n == 2 then game:finish('draw') end
        return next";
    let (finding, _) = found(&knockout(turn), "out-player");
    assert!(finding["message"].as_str().unwrap().contains("gets a turn"));
    let failing = knockout(&format!("assert(not player.out) {turn}"));
    let codes = failing.run("check game.toml --json").codes();
    assert!(codes.contains(&"out-player".into()) && codes.contains(&"script-error".into()));
}

#[test]
fn a_player_who_is_out_wins_but_a_team_may_win_with_its_fallen() {
    let fall = "player.score = 9 player.out = true player:pick('sigh', { 1, 2 })";
    let (finding, told) = found(&knockout(&format!("{fall} game:finish()")), "out-player");
    assert!(finding["message"].as_str().unwrap().contains("wins"));
    assert!(told.contains("Player 1 wins"), "{told}");
    let team = knockout(&format!("{fall} game:finish({{ player, player.left }})"));
    assert!(
        !team
            .run("check game.toml --json")
            .codes()
            .contains(&"out-player".into())
    );
}

#[test]
fn a_card_that_is_only_a_target_is_used_and_dice_have_no_backs() {
    let file = "game.players = 1\nrules.script = 'rules.luau'\nplaytest.bots = 'random'\n\
        [deck.cards]\ncards = [{ name = 'Cat' }, { name = 'Mouse' }]\n[die.small]\n[die.big]\nfaces = 8\n\
        [zone.hand]\neach = 'player'\nseen = 'owner'\n[zone.cup]\nstarts = ['small', 'big']\n";
    let script = "return { turn = function(game, player)
        local cat, mouse = game.box:where { name = 'Cat' }[1], game.box:where { name = 'Mouse' }[1]
        cat:to(player.hand) mouse:to(player.hand)
        player:choose { chase = { { cat, mouse } }, nap = true }
        game:finish(player)
        end }";
    let folder = Folder::with(&[("game.toml", file), ("rules.luau", script)]);
    assert_eq!(folder.run("check game.toml --json").codes(), [""; 0]);
}
