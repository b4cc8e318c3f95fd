//! The table on a phone, upright and on its side: its sizes, and following the game on it.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::Folder;
use crate::table::{Screen, beasts};
use crate::table_page::{ACTIONS, IS_OVER, PHONE, SIDEWAYS, open, reachable_actions, test_game};

/// The least width of a face-up card, the number of pieces that are off the screen, and the number
/// of counts that lie on another piece than their own.
const MEASURES: &str = "(() => {
    const box = (one) => one.getBoundingClientRect(), felt = box(document.querySelector('#felt'));
    const pieces = [...document.querySelectorAll('.region .piece')].filter((one) => one.offsetParent);
    const cards = [...document.querySelectorAll('.apart .piece[tabindex], .fan .piece')];
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const strays = [...document.querySelectorAll('.apart .badge:not(:empty)')].filter((badge) =>
        pieces.some((piece) => !piece.contains(badge) && overlap(box(piece), box(badge))));
    return [
        Math.min(999, ...cards.filter((one) => one.offsetParent).map((one) => box(one).width)),
        pieces.filter((one) => box(one).bottom > felt.bottom + 1 || box(one).top < felt.top - 1).length,
        strays.length,
    ];
})()";

/// Looks at the position upright and sideways. Returns the least width of a card.
#[track_caller]
fn look_both_ways(browser: &mut Browser) -> f64 {
    let mut least = f64::MAX;
    for (width, height) in [SIDEWAYS, PHONE] {
        browser.resize(width, height);
        browser.wait_until(&format!(
            "innerWidth === {width} && ({ACTIONS}.length > 0 || {IS_OVER})"
        ));
        browser.evaluate(
            "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))",
        );
        reachable_actions(browser);
        let measures = browser.evaluate(MEASURES);
        assert_eq!(
            (&measures[1], &measures[2]),
            (&json!(0), &json!(0)),
            "at {width}"
        );
        least = least.min(measures[0].as_f64().unwrap());
    }
    least
}

/// Makes the person's next choices without the page, and waits for the page to show the outcome.
fn play_on(browser: &mut Browser, screen: &Screen, url: &str, choices: usize) {
    browser.visit("about:blank");
    for number in 0..choices {
        let state = screen.when(|state| {
            let game = &state["game"];
            game["mayProceed"] == true
                || game["choices"][0].is_object()
                || game["result"].is_object()
        });
        match state["game"]["choices"].as_array().unwrap().len() {
            0 if state["game"]["result"].is_object() => break,
            0 => screen.tap(json!({"do": "proceed"})),
            count => screen.tap(json!({"do": "act", "choice": number * 7 % count})),
        };
    }
    browser.visit(url);
    browser.wait_until(&format!("{ACTIONS}.length > 0 || {IS_OVER}"));
}

#[test]
fn four_towns_fit_a_phone_and_end_with_an_account_of_the_scores() {
    let folder = Folder::new();
    let args = "play tiny-town --web --seed 1 --bots human,random,random,random";
    let Some((served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    let screen = Screen::at(&served, &served.said);
    assert!(look_both_ways(&mut browser) >= 44.0);
    assert_eq!(browser.count(".zone.empty:not([hidden])"), 0);
    play_on(&mut browser, &screen, &served.said, 6);
    assert!(look_both_ways(&mut browser) >= 30.0);
    for bot in 2..=4 {
        browser.wait_for_words("#latest", &format!("Player {bot}"));
    }
    browser.tap_on(".others .head", "Player 3");
    browser.wait_until("document.querySelector('dialog .piece')?.offsetWidth > 150");
    browser.tap_on("dialog button", "Close");

    play_on(&mut browser, &screen, &served.said, 20);
    assert!(look_both_ways(&mut browser) >= 30.0);
    let sums = "[...document.querySelectorAll('.seat')].every((seat) => {
        const points = (one) => +one.textContent.replace('−', '-'), entries = [...seat.querySelectorAll('.account b')];
        return entries.length > 3 && entries.reduce((sum, one) => sum + points(one), 0) === points(seat.querySelector('.score'));
    })";
    assert_eq!(browser.evaluate(sums), true);
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

#[test]
fn nothing_to_tap_is_under_44_pixels_in_the_middle_of_a_game() {
    let mut browser = None;
    for (game, bots, choices) in [
        ("tiles", "random", 24),
        ("dice", "random", 5),
        ("routes", "random,random", 12),
        ("duel", "random", 10),
        ("kingdom", "random", 10),
        ("love", "random,random,random", 0),
    ] {
        let folder = test_game(game);
        let args = format!("play . --web --seed 1 --bots human,{bots}");
        let served = crate::served::Served::start(&folder, &args);
        browser = browser.or_else(|| Browser::open("about:blank"));
        let Some(browser) = &mut browser else { return };
        play_on(
            browser,
            &Screen::at(&served, &served.said),
            &served.said,
            choices,
        );
        look_both_ways(browser);
        assert_eq!(browser.complaints, Vec::<Value>::new(), "{game}");
    }
}

#[test]
fn a_board_too_fine_for_a_finger_is_zoomed_and_panned() {
    let folder = beasts();
    let game = String::from_utf8(folder.read("game.toml")).unwrap();
    let board = "[board.land]\nlayout = 'grid'\ncells = [14, 14]\n\
        [zone.field]\ncount = [14, 14]\non = 'land'\nseen = 'all'";
    folder.write("game.toml", format!("{game}\n{board}"));
    let turn = "game.pile:deal(player:pick('sow', game.field))";
    folder.write(
        "rules.luau",
        format!("return {{ turn = function(game, player) {turn} end }}"),
    );
    let args = "play . --web --json --bots human,human";
    let Some((_served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    assert_eq!(browser.count("[data-action]"), 1);
    browser.tap_on(".magnifier", "");
    browser.find(".target[data-action]", "");
    let [x, y] = reachable_actions(&mut browser)[20];
    let names = format!("{ACTIONS}.map((cell) => cell.ariaLabel).join()");
    let before = browser.evaluate(&names);

    browser.mouse("mousePressed", [x, y]);
    for step in 1..=4 {
        browser.mouse("mouseMoved", [x + 25.0 * f64::from(step), y]);
    }
    browser.mouse("mouseReleased", [x + 100.0, y]);
    browser.wait_until(&format!("{names} !== {before}"));
    assert_eq!(browser.count(".board .piece"), 0, "a drag plays nothing");
    browser.tap_on(".target[data-action]", "");
    browser.wait_for_count(".board .piece", 1);
}

#[test]
fn a_card_is_read_without_being_played_and_the_log_keeps_the_whole_game() {
    let folder = beasts();
    let rules = String::from_utf8(folder.read("rules.luau")).unwrap();
    let talk =
        "if #game.table == 1 then for line = 1, 300 do game:say(`Line {line}.`) end end if #player";
    folder.write("rules.luau", rules.replace("if #player", talk));
    let Some((_served, mut browser)) = open(&folder, "play . --web --bots human,random", PHONE)
    else {
        return;
    };
    browser.wait_for_words("#tip", "Hold a card to read it");
    let card = browser.find(".piece[data-action]", "");
    browser.mouse("mousePressed", card);
    browser.wait_until("!document.querySelector('#closeup').hidden");
    browser.mouse("mouseReleased", card);
    browser.tap_on(".tool.read", "");
    browser.tap_on("dialog .piece", "");
    browser.tap_on("dialog button", "Close");
    browser.wait_for_count(".piece[data-action]", 3);

    browser.tap_on(".piece[data-action]", "");
    browser.wait_for_count(".piece[data-action]", 2);
    browser.wait_for_words("#latest", "Player 2 plays");
    browser.tap_on("#latest", "");
    for line in ["Line 1.", "Line 300."] {
        browser.wait_for_words("dialog", line);
    }
}
