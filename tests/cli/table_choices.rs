//! Selections, choices of several parts, shown cards and styled notes, in a real browser.

use serde_json::{Value, json};

use crate::served::Served;
use crate::support::Folder;
use crate::table::{Screen, beasts};
use crate::table_page::{PHONE, open, reachable_actions, test_game};

const CARD: &str = ".piece[data-action]";

/// `beasts`, with more in its file and another turn.
fn beasts_with(keys: &str, setup: &str, turn: &str) -> Folder {
    let folder = beasts();
    let game = String::from_utf8(folder.read("game.toml")).unwrap();
    folder.write("game.toml", format!("{game}\n{keys}"));
    let rules = format!(
        "local rules = {{}}
        function rules.setup(game) for _, player in game.players do {setup} end end
        function rules.turn(game, player) {turn} end
        return rules"
    );
    folder.write("rules.luau", rules);
    folder
}

#[test]
fn dice_are_ticked_and_unticked_and_one_undo_takes_the_selection_back() {
    let folder = test_game("dice");
    let args = "play . --web --seed 1 --bots human,random";
    let Some((served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    let screen = Screen::at(&served, &served.said);
    browser.wait_for_count(".card.cube", 5);
    browser.tap_on("[data-action=reroll]", "");
    browser.wait_for_count(CARD, 5);
    let dice = "[...document.querySelectorAll('.card.cube')].map((die) => die.parentElement)";
    let ticked = format!("{dice}.map((die) => +die.matches('.ticked')).join('')");
    // No tap waits for the answer to the one before.
    browser.evaluate(&format!(
        "window.dice = {dice}; [4, 0, 2, 0].forEach((die) => dice[die].click())"
    ));
    screen.when(|state| state["game"]["position"] == 6);
    browser.wait_until(&format!("{ticked} === '00101'"));
    let kept =
        "[dice[2], dice[4]].map((die) => die.querySelector('img').src + die.style.left).join()";
    let before = browser.evaluate(kept);
    browser.tap_on("#buttons button", "Done (2)");
    browser.find("[data-action='score chance']", "");
    assert_eq!(browser.evaluate(kept), before);

    browser.tap_on(".tool.undo", "");
    browser.wait_for_count(CARD, 5);
    assert_eq!(screen.game()["selection"]["ticked"], json!([]));
    browser.tap_on("#buttons button", "Done (none)");
    browser.tap_on("[data-action='score chance']", "");
    browser.wait_until("!!document.querySelector('.writing [aria-label^=\"Player 1, chance\" i]')");
    browser.find("[data-action=reroll]", "");
    browser.tap_on(".mine .head", "");
    browser.wait_for_words("dialog .ledger", "Chance");
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

#[test]
fn a_tile_is_seen_turned_in_its_place_before_it_is_laid_and_a_token_stands_on_it() {
    let folder = test_game("tiles");
    let args = "play . --web --seed 1 --bots human,random";
    let Some((served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    let screen = Screen::at(&served, &served.said);
    let before = screen.turn();
    assert!(
        before["table"]["zones"].as_array().unwrap().len() < 12,
        "no empty cell is sent"
    );
    for cell in reachable_actions(&mut browser) {
        browser.tap(cell);
        browser.wait_for_count(".ghost", 1);
        if browser.count("#buttons button:disabled") == 0 {
            break;
        }
    }
    let angle = |piece: &str| {
        format!("document.querySelector('{piece}').style.getPropertyValue('--angle')")
    };
    let first = browser.evaluate(&angle(".ghost"));
    browser.tap_on("#buttons button", "Turn");
    let second = browser.evaluate(&angle(".ghost"));
    assert_ne!(first, second);
    assert_eq!(screen.game()["position"], before["position"]);

    browser.tap_on("#buttons [data-action]", "Lay it here");
    browser.find(".spot[data-action]", "");
    assert_eq!(browser.evaluate(&angle("[data-fresh] .piece")), second);
    reachable_actions(&mut browser);
    browser.tap_on(".spot[data-action]", "");
    let share = "((token) => token && token.offsetWidth / token.previousSibling.offsetWidth)\
        (document.querySelector('.grid .piece + .piece'))";
    browser.wait_until(&format!("{share} > 0.2 && {share} < 0.4"));
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

#[test]
fn an_attack_is_tapped_part_by_part_and_notes_are_shown_in_their_styles() {
    let folder = beasts_with(
        "[zone.field]\neach = 'player'\nseen = 'all'\n\
        [note]\nhp.over = 'cost'\ntired.turn = 90\nlife.main = true\nowns.hide = true",
        "game.pile:deal(player.field, 2) player.life = 20 player.owns = 3",
        "local mine, theirs = player.field, player.left.field
        local attack = player:pick('attack', { { mine[1], theirs[2] }, { mine[1], player.left } })
        attack[1].tired, attack[1].poison, attack[1].shielded, attack[2].hp = true, 2, true, 9
        player:pick('rest', { 1, 2 })",
    );
    let args = "play . --web --bots human,random";
    let Some((_served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    browser.wait_for_words(".mine .score", "life 20");
    assert_eq!(
        browser.evaluate("document.body.innerText.includes('owns')"),
        false
    );
    let victim = "document.querySelector('.others .piece:nth-child(2)')";
    let printed = browser.evaluate(&format!("{victim}.querySelector('img').src"));
    browser.tap_on(".mine [data-action]", "attack");
    browser.wait_for_count(".others [data-action]", 2);
    reachable_actions(&mut browser);
    browser.tap_on(".others .piece[data-action]", "");

    browser.wait_until(&format!("{victim}.ariaLabel.includes('cost: 9')"));
    assert_ne!(
        browser.evaluate(&format!("{victim}.querySelector('img').src")),
        printed
    );
    let attacker = "document.querySelector('.mine .piece').style.getPropertyValue('--angle')";
    assert_eq!(browser.evaluate(attacker), "90deg");
    let are_apart = "(([a, b, c]) => !c && a.bottom <= b.top)\
        ([...document.querySelectorAll('.tag')].map((tag) => tag.getBoundingClientRect()))";
    assert_eq!(browser.evaluate(are_apart), true);
}

#[test]
fn an_upright_line_on_a_board_is_tapped_anywhere_along_it() {
    let folder = beasts_with(
        "[board.map]\nsize = '200mm'\nfront = 'map.svg'\n[zone.way]\ncount = 2\non = 'map'\nseen = 'all'",
        "",
        "game.pile:deal(player:pick('claim', game.way))",
    );
    let map = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 200 200' stroke='red'>\
        <path id='way-1' d='M50 20V180'/><path id='way-2' d='M70 180L180 20'/></svg>";
    folder.write("map.svg", map);
    let args = "play . --web --json --bots human,human";
    let Some((_served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    let [x, y] = reachable_actions(&mut browser)[0];
    browser.tap([x, y - 100.0]);
    browser.wait_for_count(".route:first-of-type .piece", 1);
}

#[test]
fn a_shown_card_stays_up_in_its_place_until_a_tap_and_the_bots_wait() {
    let folder = beasts_with(
        "[zone.row]\neach = 'player'",
        "game.pile:deal(player.row, 4) player.row[1]:show(player) player.row[3]:show(player)",
        "player:pick('peek', player.row):show(player) player.score += 1",
    );
    let args = "play . --web --bots human,random";
    let Some((served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    let screen = Screen::at(&served, &served.said);
    let faces = "[...document.querySelectorAll('.mine .piece')].map((card) => +!!card.querySelector('img').alt).join('')";
    browser.wait_until(&format!("{faces} === '1010'"));
    assert_eq!(browser.count(".others .peeked"), 0);
    browser.tap_on("[data-action=proceed]", "");
    browser.wait_for_count(CARD, 4);
    assert_eq!(browser.evaluate(faces), "0000");

    browser.tap_on(".piece[data-action]:nth-child(4)", "");
    browser.find("[data-action=proceed]", "");
    assert_eq!(browser.evaluate(faces), "0001");
    assert_eq!(screen.game()["mover"], 1);
    browser.tap_on("[data-action=proceed]", "");
    browser.wait_for_count(CARD, 4);
    assert_eq!(browser.evaluate(faces), "0000");
}

#[test]
fn a_secret_pick_stays_marked_for_its_player_alone() {
    let folder = Folder::new();
    let args = "play tiny-town --web --json --bots human,human";
    let Some((served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    browser.tap_on(CARD, "");
    browser.wait_for_count(".mine .ticked", 1);
    browser.wait_for_words("#tip", "Your secret pick");
    let other = Screen::at(&served, &crate::table::urls(&served)[1]);
    let told = other.turn();
    assert_eq!(
        (&told["secretPick"], &told["players"][0]["hasPicked"]),
        (&Value::Null, &json!(true))
    );
    other.tap(json!({"do": "act", "choice": 0}));
    browser.find(CARD, "");
    assert_eq!(browser.count(".ticked"), 0);
}

#[test]
fn cards_that_are_looked_at_stay_up_while_some_are_picked() {
    let folder = beasts_with(
        "[zone.row]\neach = 'player'",
        "game.pile:deal(player.row, 3) for _, card in player.row do card:show(player) end",
        "player.score += #player:pick_some('keep', player.row)",
    );
    let served = Served::start(&folder, "play . --web --bots human,random");
    let screen = Screen::at(&served, &served.said);
    let peeked = |game: Value| {
        let zones = game["table"]["zones"].as_array().unwrap().iter();
        zones
            .map(|zone| zone["peeked"].as_array().unwrap().len())
            .sum::<usize>()
    };
    for _ in 0..2 {
        assert_eq!(peeked(screen.tap(json!({"do": "act", "choice": 0}))), 3);
    }
    let game = screen.tap(json!({"do": "untick", "tick": 0}));
    assert_eq!(game["selection"]["ticked"][0]["at"]["indexes"], json!([1]));
    let done = game["choices"].as_array().unwrap().len() - 1;
    assert_eq!(peeked(screen.tap(json!({"do": "act", "choice": done}))), 0);
}
