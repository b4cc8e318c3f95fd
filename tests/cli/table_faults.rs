//! What can go wrong between people, their screens and the files, in a real browser.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::served::Served;
use crate::support::Folder;
use crate::table::{Screen, beasts, urls};
use crate::table_page::{ACTIONS, IS_OVER, LAPTOP, PHONE, open, play_to_the_end};

const CARD: &str = ".piece[data-action]";

/// Changes one part of a file.
fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = String::from_utf8(folder.read(file)).unwrap();
    assert!(text.contains(old), "{text}");
    folder.write(file, text.replace(old, new));
}

/// Clicks a button, and for a third of a second after that whatever `second` finds, as the second
/// half of a double tap would wherever the page had put it.
fn double_tap(browser: &mut Browser, first: &str, second: &str) {
    browser.find(first, "");
    browser.evaluate(&format!(
        "(async () => {{
            const start = performance.now();
            document.querySelector({first:?}).click();
            while (performance.now() - start < 330) {{
                document.querySelector({second:?})?.click();
                await new Promise((resolve) => setTimeout(resolve, 10));
            }}
        }})()"
    ));
}

fn log_of(screen: &Screen) -> Vec<Value> {
    screen.game()["log"].as_array().unwrap().clone()
}

#[test]
fn a_double_tap_plays_no_unseen_card_and_takes_back_one_move() {
    let folder = beasts();
    let Some((served, mut browser)) = open(&folder, "play . --web --bots random", PHONE) else {
        return;
    };
    double_tap(&mut browser, "[data-action=start]", CARD);
    for left in [3, 2] {
        browser.wait_for_count(CARD, left);
        browser.tap_on(CARD, "");
    }
    Screen::at(&served, &served.said).when(|state| !state["game"]["result"].is_null());
    browser.wait_until(IS_OVER);
    double_tap(&mut browser, ".tool.undo", ".tool.undo");
    browser.wait_until(&format!("{ACTIONS}.length > 0"));
    assert_eq!(browser.count(CARD), 2);

    let served = Served::start(&folder, "play . --web --bots human,human");
    Screen::at(&served, &served.said);
    browser.visit(&served.said);
    double_tap(&mut browser, "[data-action=reveal]", CARD);
    browser.wait_for_count(CARD, 3);
}

#[test]
fn a_replay_loses_no_quick_click_and_marks_where_a_finding_comes_true() {
    let folder = Folder::new();
    folder
        .run("simulate reversi --games 1 --bots random --record game")
        .succeeds();
    let mut witness: Value = serde_json::from_slice(&folder.read("game")).unwrap();
    witness["result"] = Value::Null;
    for key in ["actions", "seats"] {
        witness[key].as_array_mut().unwrap().truncate(12);
    }
    let finding = json!({"code": "deadlock", "message": "nobody can win", "witness": witness});
    folder.write("report", json!({"findings": [finding]}).to_string());
    let Some((_served, mut browser)) = open(&folder, "replay reversi report --web", PHONE) else {
        return;
    };
    browser.wait_for_words("#tip", "deadlock: nobody can win. It comes true at step 12");
    browser.evaluate(&format!(
        "for (let click = 0; click < 10; click++) {ACTIONS}[0].click()"
    ));
    browser.wait_for_words("#prompt", "Step 10 / 12");
    browser.tap_on("#buttons button", "To the finding");
    browser.wait_for_words("#status.marked", "It comes true at this move");
}

#[test]
fn a_seat_returns_to_the_shared_screen_when_asked_or_when_its_phone_has_gone() {
    let folder = beasts();
    let served = Served::start(&folder, "play . --web --lan=127.0.0.1 --bots human,human");
    let host = Screen::at(&served, &served.said);
    let address = |seat: usize| {
        host.game()["invitations"][seat]["url"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let Some(mut browser) = Browser::open(&address(1)) else {
        return;
    };
    // This phone joins, and is then put away.
    Screen::at(&served, &address(0));
    host.when(|state| state["game"]["seatsHere"] == json!([]));
    browser.new_tab(&served.said);
    browser.tap_on("#buttons button", "Player 1: play on this screen");
    browser.find("[data-action=reveal]", "");

    Screen::at(&served, &address(0));
    host.tap(json!({"do": "leave"}));
    host.send(json!({"do": "start", "seats": ["human", "human"]}));
    host.when(|state| state["game"]["seatsHere"] == json!([0]));
    browser.wait_for_words("#cover", "Player 1");
}

#[test]
fn a_shared_screen_hides_a_hand_before_a_forced_move_and_undoes_in_the_right_name() {
    let folder = beasts();
    let Some((_served, mut browser)) = open(&folder, "play . --web --bots human,human", PHONE)
    else {
        return;
    };
    for _ in 0..2 {
        browser.tap_on("[data-action=reveal]", "");
        browser.tap_on(CARD, "");
    }
    browser.tap_on("[data-action=reveal]", "");
    browser.find(CARD, "");
    browser.tap_on(".tool.undo", "");
    browser.wait_for_words("#prompt", "Player 1 would like to take a move back");
    browser.wait_for_words("#tip", "Player 2, is that all right?");
    browser.wait_for_words("#latest", "free look");
    assert_eq!(
        browser.count(".mine .piece"),
        0,
        "the other player is looking"
    );
    browser.tap_on("#buttons button", "All right");
    browser.wait_for_words("#tip", "Player 1 took a move back, and has had a free look");

    // Now the second player never has a choice.
    let forced =
        "player:pick('play', if player.seat == 2 then { player.hand[1] } else player.hand)";
    edit(
        &folder,
        "rules.luau",
        "player:pick('play', player.hand)",
        forced,
    );
    let served = Served::start(&folder, "play . --web --bots human,human");
    Screen::at(&served, &served.said).send(json!({"do": "pace", "pace": 0.5}));
    browser.visit(&served.said);
    browser.tap_on("[data-action=reveal]", "");
    browser.tap_on(CARD, "");
    browser.wait_for_count(".centre .piece[tabindex]", 2);
    assert_eq!(browser.count(".mine .piece"), 0);
}

#[test]
fn a_game_in_progress_shows_what_it_plays_by_and_a_mended_file_offers_a_new_one() {
    let folder = beasts();
    let Some((served, mut browser)) = open(&folder, "play . --web --bots human,random", LAPTOP)
    else {
        return;
    };
    let faces = "[...document.querySelectorAll('.mine .piece img')].map((face) => face.src).join()";
    let before = browser.evaluate(faces);
    edit(&folder, "cards.csv", ",1\n", ",7\n");
    browser.wait_for_words("#notice", "The rules have changed");
    assert_eq!(browser.evaluate(faces), before, "the cards still cost 1");

    edit(
        &folder,
        "rules.luau",
        "setup(game)",
        "setup(game) assert(#game.pile == 0)",
    );
    // The title tells when the save has been read.
    let screen = Screen::at(&served, &served.said);
    edit(&folder, "game.toml", "[game]", "[game]\ntitle = 'Broken'");
    screen.when(|state| state["title"] == "Broken");
    browser.tap_on("#notice button", "New game");
    browser.wait_for_words("#notice", "cannot be dealt");

    edit(&folder, "rules.luau", "assert(#game.pile == 0)", "");
    browser.wait_for_words("#notice", "The rules have changed");
    browser.wait_for_count(CARD, 3);
    browser.tap_on("#notice button", "New game");
    browser.wait_until(&format!(
        "document.querySelector('#notice').hidden && {faces} !== {before}"
    ));
}

#[test]
fn ending_a_game_asks_first_and_a_result_stays_until_its_reader_leaves_it() {
    let folder = beasts();
    let Some((served, mut browser)) = open(&folder, "play . --web --bots human,random", PHONE)
    else {
        return;
    };
    let screen = Screen::at(&served, &served.said);
    for answer in ["Keep playing", "Yes, end it"] {
        browser.tap_on(".tool.menu", "");
        browser.tap_on("dialog button", "End this game");
        browser.wait_for_words("dialog", "It is not over yet");
        assert!(screen.game().is_object());
        browser.tap_on("dialog button", answer);
    }
    browser.find("[data-action=start]", "");

    let served = Served::start(&folder, "play . --web --json --bots human,human");
    let screens: Vec<Screen> = urls(&served)
        .iter()
        .map(|url| Screen::at(&served, url))
        .collect();
    browser.visit(&urls(&served)[1]);
    for seat in [0, 1, 0, 1] {
        screens[seat].turn();
        screens[seat].tap(json!({"do": "act", "choice": 0}));
    }
    browser.wait_until(IS_OVER);
    screens[0].tap(json!({"do": "rematch"}));
    browser.wait_for_words("#tip", "The others have gone on");
    assert_eq!(browser.evaluate(IS_OVER), true);
    browser.tap_on("#buttons button", "Play again");
    browser.wait_for_count(".mine .piece", 3);
}

#[test]
fn variants_are_explained_in_the_games_language_and_a_wrong_address_says_what_to_do() {
    let folder = Folder::new();
    let args = "play build-your-house --web --lang ru --variant refill";
    let Some((served, mut browser)) = open(&folder, args, PHONE) else {
        return;
    };
    browser.wait_for_words(".versions", "С добором\nУ кого забрали");
    browser.visit(&format!("http://{}/0123/", served.address));
    browser.wait_for_words("body", "open the whole address that gamepress printed");
    let refusal = served.ask("GET /", "games.invalid");
    assert!(
        refusal.starts_with("HTTP/1.1 403") && refusal.contains("not with the computer's name")
    );

    let folder = beasts();
    let variants = "\nhand_size = 3\n# For two\n# friends.\n[variants.duo]\ngame.players = 2\n\
        [variants.long]\nrules.hand_size = 4";
    edit(
        &folder,
        "game.toml",
        "'rules.luau'",
        &format!("'rules.luau'{variants}"),
    );
    let served = Served::start(&folder, "play . --web --variant duo");
    browser.visit(&served.said);
    browser.wait_for_words(".versions", "Duo\nFor two friends.\nLong\nhand size: 4");
}

#[test]
fn a_game_is_played_without_what_safari_15_lacks() {
    let folder = beasts();
    let served = Served::start(&folder, "play . --web --bots human,random");
    let Some(mut browser) = Browser::open("about:blank") else {
        return;
    };
    browser.prepare_pages(
        "for (const name of ['at', 'findLast', 'findLastIndex', 'toReversed', 'toSorted', 'toSpliced', 'with'])
            delete Array.prototype[name];
        for (const name of ['showModal', 'close']) delete HTMLDialogElement.prototype[name];
        delete AbortSignal.timeout; delete Object.hasOwn; delete Object.groupBy; delete Map.groupBy;
        delete window.structuredClone",
    );
    Screen::at(&served, &served.said).send(json!({"do": "pace", "pace": 0.05}));
    browser.visit(&served.said);
    browser.tap_on(".tool.menu", "");
    browser.tap_on("dialog button", "Close");
    browser.wait_for_count("dialog[open]", 0);
    play_to_the_end(&mut browser);
    for sheet in ["table", "pieces"] {
        assert!(!served.get(&format!("/page/{sheet}.css")).contains(":has("));
    }
}

#[test]
fn seven_seats_play_in_the_tabs_of_one_browser() {
    let folder = beasts();
    edit(&folder, "game.toml", "[2, 3]", "7");
    edit(&folder, "cards.csv", "name,cost", "name,count");
    edit(&folder, "cards.csv", ",1\n", ",2\n");
    let people = ["human"; 7].join(",");
    // In some deals the first seat is left with two alike, and so with no choice.
    let served = Served::start(
        &folder,
        &format!("play . --web --json --seed 1 --bots {people}"),
    );
    let first = Screen::at(&served, &urls(&served)[0]);
    let Some(mut browser) = Browser::open("about:blank") else {
        return;
    };
    let tabs: Vec<_> = urls(&served)
        .iter()
        .map(|url| browser.new_tab(url))
        .collect();
    let before = log_of(&first).len();
    for tab in &tabs {
        browser.turn_to(tab);
        browser.tap_on(CARD, "");
    }
    browser.turn_to(&tabs[0]);
    browser.wait_for_count(CARD, 2);
    assert_eq!(log_of(&first).len(), before + 7);

    // A tab that finds the others waiting for news is answered at once, and holds no connection.
    let mut short_polls = 0;
    for tab in &tabs {
        browser.turn_to(tab);
        let script = "new Promise((resolve) => setTimeout(resolve, 350)).then(() => performance
            .getEntriesByType('resource').some((one) => one.responseStatus === 204 && one.duration < 10000))";
        short_polls += usize::from(browser.evaluate(script) == true);
    }
    assert!(short_polls >= 4, "{short_polls}");
}

#[test]
fn a_phone_says_that_it_waits_when_the_host_ends_the_game() {
    let folder = beasts();
    let served = Served::start(&folder, "play . --web --lan=127.0.0.1 --bots human,human");
    let host = Screen::at(&served, &served.said);
    let invitation = host.game()["invitations"][0]["url"].take();
    let Some(mut browser) = Browser::open(invitation.as_str().unwrap()) else {
        return;
    };
    browser.find(".mine .piece", "");
    host.tap(json!({"do": "leave"}));
    browser.wait_for_words("#cover", "The next game");
}

#[test]
fn a_variant_that_cannot_be_read_is_not_shown_as_chosen() {
    let folder = beasts();
    let game = String::from_utf8(folder.read("game.toml")).unwrap();
    folder.write(
        "game.toml",
        game + "\n[variants.fancy]\ndeck.more.front = 'lost.svg'",
    );
    let Some((served, mut browser)) = open(&folder, "play . --web --bots random", LAPTOP) else {
        return;
    };
    let screen = Screen::at(&served, &served.said);
    browser.tap_on("#cover label", "Fancy");
    screen.when(|state| state["isStale"] == true);
    browser.wait_until(
        "[...document.querySelectorAll('#cover :checked')].every((one) => !one.closest('label')?.textContent.includes('Fancy'))",
    );
    browser.tap_on("[data-action=start]", "");
    screen.when(|state| state["game"].is_object() && state["isStale"] == false);
}
