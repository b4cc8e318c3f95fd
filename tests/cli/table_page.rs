//! The table's page, in a real browser.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::served::Served;
use crate::support::Folder;
use crate::table::{Screen, beasts, urls};

pub const PHONE: (u32, u32) = (390, 844);
pub const SIDEWAYS: (u32, u32) = (844, 390);
pub const LAPTOP: (u32, u32) = (1366, 768);
pub const ACTIONS: &str = "[...document.querySelectorAll('[data-action]')]";
pub const IS_OVER: &str = "!!document.querySelector('[data-result]')";
/// The middle of each action, or `null` for one that is covered, off the screen or has no name.
const MIDDLES: &str = "[...document.querySelectorAll('[data-action]')].map((action) => {
    const {x, y, width, height} = action.getBoundingClientRect(), middle = [x + width / 2, y + height / 2];
    return action.contains(document.elementFromPoint(...middle)) && (action.ariaLabel ?? action.innerText) ? middle : null;
})";

/// The names of what can be tapped and is less than 44 pixels wide or high.
const TOO_SMALL: &str =
    "[...document.querySelectorAll('[data-action], .lit, button, select, input')].filter((one) => {
    const {width, height} = one.getBoundingClientRect();
    return width + height > 0 && Math.min(width, height) < 43.9;
}).map((one) => one.outerHTML)";

/// Checks that each action can be tapped, and that nothing to tap is too small for a finger.
/// Returns the actions' middles.
#[track_caller]
pub fn reachable_actions(browser: &mut Browser) -> Vec<[f64; 2]> {
    let found = browser.evaluate(&format!("[{MIDDLES}, {TOO_SMALL}]"));
    assert_eq!(found[1], json!([]));
    serde_json::from_value(found[0].clone())
        .unwrap_or_else(|_| panic!("{found} {}", browser.evaluate("document.body.innerHTML")))
}

/// A game of `tests/games`.
pub fn test_game(name: &str) -> Folder {
    let game = format!("{}/tests/games/{name}", env!("CARGO_MANIFEST_DIR"));
    let folder = Folder::new();
    folder
        .run_with_input(&["new", ".", "--from", &game], "")
        .succeeds();
    folder
}

pub fn open(folder: &Folder, args: &str, (width, height): (u32, u32)) -> Option<(Served, Browser)> {
    let served = Served::start(folder, args);
    let url = &urls(&served)[0];
    Screen::at(&served, url);
    let mut browser = Browser::open("about:blank")?;
    browser.resize(width, height);
    browser.visit(url);
    browser.wait_until(&format!("{ACTIONS}.length > 0"));
    Some((served, browser))
}

/// Taps one action after another, with the real pointer.
pub fn play_to_the_end(browser: &mut Browser) {
    for tap in 0.. {
        browser.wait_until(&format!("{ACTIONS}.length > 0 || {IS_OVER}"));
        if browser.evaluate(IS_OVER) == true {
            break;
        }
        let middles = reachable_actions(browser);
        if let Some(middle) = middles.get(tap * 7 % middles.len().max(1)) {
            browser.tap(*middle);
        }
    }
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

#[test]
fn the_built_in_games_are_played_to_their_ends_on_a_phone_and_a_laptop() {
    let folder = Folder::new();
    for (args, size) in [
        ("reversi --set rules.size=4 --bots human,greedy", PHONE),
        (
            "build-your-house --set rules.turn_limit=9 --bots human,greedy,greedy --lang ru",
            PHONE,
        ),
        (
            "build-your-house --set rules.turn_limit=6 --bots human,human",
            LAPTOP,
        ),
    ] {
        let Some((_served, mut browser)) =
            open(&folder, &format!("play {args} --web --seed 1"), size)
        else {
            return;
        };
        browser.wait_until("[...document.querySelectorAll('#layout img')].every((image) => image.naturalWidth > 0)");
        play_to_the_end(&mut browser);
    }
}

#[test]
fn a_game_is_started_and_played_by_keyboard_and_its_words_stay_text() {
    let folder = beasts();
    let cards: String = (1..=6)
        .map(|number| format!("<img src=x onerror=alert({number})>,1\n"))
        .collect();
    folder.write("cards.csv", format!("name,cost\n{cards}"));
    let Some((_served, mut browser)) = open(&folder, "play . --web --bots random", LAPTOP) else {
        return;
    };
    while browser.evaluate("document.activeElement.matches('[data-action]')") != true {
        browser.press("Tab");
    }
    browser.press("Enter");
    for _ in 0..2 {
        browser.wait_until("document.activeElement.matches('.piece[data-action][role=button]')");
        let first = browser.evaluate("document.activeElement.ariaLabel");
        browser.press("ArrowRight");
        let second = browser.evaluate("document.activeElement.ariaLabel");
        assert!(
            first != second && second.as_str().unwrap().starts_with("play <img src=x"),
            "{first} {second}"
        );
        browser.wait_until("!document.querySelector('#closeup').hidden");
        browser.press("Enter");
    }
    browser.wait_until(IS_OVER);
    assert_eq!(
        browser.evaluate("document.querySelectorAll('[onerror]').length"),
        0
    );
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

#[test]
fn a_reload_loses_nothing_and_a_record_is_stepped_through() {
    let folder = beasts();
    let Some((served, mut browser)) = open(
        &folder,
        "play . --web --bots human,greedy --record a.jsonl",
        PHONE,
    ) else {
        return;
    };
    let actions = format!("{ACTIONS}.map((action) => action.ariaLabel).join()");
    browser.evaluate(&format!(
        "((card) => (card.click(), card.click()))({ACTIONS}[0]); window.isOld = true"
    ));
    browser.wait_until(&format!("{ACTIONS}.length === 2"));
    let before = browser.evaluate(&actions);
    browser.visit(&urls(&served)[0]);
    browser.wait_until(&format!("!window.isOld && {actions} === {before}"));
    play_to_the_end(&mut browser);

    crate::served::wait_for(|| String::from_utf8_lossy(&folder.read("a.jsonl")).contains("result"));
    let replay = Served::start(&folder, "replay . a.jsonl --web");
    Screen::at(&replay, &replay.said);
    browser.visit(&replay.said);
    browser.wait_until(&format!("{ACTIONS}.length === 1"));
    play_to_the_end(&mut browser);
}

#[test]
fn a_script_with_an_apply_function_gets_its_text_and_buttons() {
    let game = format!("{}/tests/games/scripted-house", env!("CARGO_MANIFEST_DIR"));
    let folder = Folder::new();
    folder
        .run_with_input(
            &["new", ".", "--from", &game, "--set", "rules.turn_limit=6"],
            "",
        )
        .succeeds();
    let Some((_served, mut browser)) = open(&folder, "play . --web --bots human,random", PHONE)
    else {
        return;
    };
    play_to_the_end(&mut browser);
}

#[test]
fn the_page_says_when_moves_cannot_be_saved() {
    let folder = beasts();
    let args = "play . --web --bots human,random --record saved/games";
    let Some((_served, mut browser)) = open(&folder, args, LAPTOP) else {
        return;
    };
    std::fs::remove_dir_all(folder.path("saved")).unwrap();
    browser.evaluate(&format!("{ACTIONS}[0].click()"));
    browser
        .wait_until("document.querySelector('#notice').innerText.includes('could not be saved')");
}
