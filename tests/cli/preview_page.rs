//! The preview's page, in a real browser.

use serde_json::Value;

use crate::browser::Browser;
use crate::served::Served;
use crate::support::Folder;

const FRAME: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88">
<rect id="frame" x="8" y="8" width="47" height="9" fill="none"/>
<text font-size="4" style="shape-inside:url(#frame)">{{ text }}</text></svg>"#;
const FIGURES: &str = "[...document.querySelectorAll('#view-pieces figure')]";
const SCROLLED: &str = "document.querySelector('main').scrollTop";

fn deck(rows: &str) -> Folder {
    let game = "[deck.a]\ndata = 'cards.csv'\nfront = 'card.svg'\n[icons]\ncoin = 'coin.svg'";
    let coin = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>"#;
    let cards = format!("name,cost,text\n{rows}");
    Folder::with(&[
        ("game.toml", game),
        ("card.svg", FRAME),
        ("coin.svg", coin),
        ("cards.csv", &cards),
    ])
}

fn many_cards() -> Folder {
    deck(
        &(1..=200)
            .map(|number| format!("Card {number},1,Text {number}\n"))
            .collect::<String>(),
    )
}

fn open(folder: &Folder, game: &str) -> Option<(Served, Browser)> {
    let preview = Served::start(folder, &format!("preview {game}"));
    let mut browser = Browser::open(&preview.said)?;
    browser.wait_until("document.querySelector('figure img')?.naturalWidth > 0");
    Some((preview, browser))
}

fn shows(text: &str) -> String {
    format!("document.body.innerText.includes({text:?})")
}

fn is_drawn(image: &str) -> String {
    format!("document.querySelector({image:?}).naturalWidth > 0")
}

#[test]
fn it_shows_the_pieces_and_keeps_them_beside_an_error() {
    let folder = Folder::new();
    folder.run("new .").succeeds();
    let Some((preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    browser.wait_until(&shows("Nothing to mend"));
    for image in [
        "img[alt='Hedge Knight']",
        "img[alt='Hedge Knight, back']",
        "img.guides",
    ] {
        browser.wait_until(&is_drawn(image));
    }

    let name = "<img src=x onerror=alert(1)> & co";
    folder.write(
        "cards.csv",
        format!("name,type,cost,icon,text,flavour\n{name},Ally,1,,,"),
    );
    browser.wait_until(&shows(name));
    folder.write(
        "templates/card.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 5 7'>\n{{ nmae }}</svg>",
    );
    for text in ["last good view", "unknown-field", "card.svg:2", name] {
        browser.wait_until(&shows(text));
    }

    browser.evaluate("document.querySelector('figure button').click()");
    browser.wait_until(&is_drawn("dialog[open] img"));
    browser.evaluate(
        "document.querySelector('dialog').click(); document.querySelector('#tab-sheets').click()",
    );
    browser.wait_until(&is_drawn("img[alt='Sheet 1, back']"));
    drop(preview);
    browser.wait_until(&shows("The preview has stopped"));
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

#[test]
fn cards_that_came_into_view_while_it_was_stopped_are_drawn_when_it_is_back() {
    let folder = many_cards();
    let Some((preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    let port = preview.address.rsplit(':').next().unwrap().to_owned();
    drop(preview);
    browser.wait_until(&shows("The preview has stopped"));
    browser.evaluate(&format!("{SCROLLED} = 1e6"));
    browser.wait_until(
        "(({complete, naturalWidth}) => complete && !naturalWidth)(document.querySelector('[alt=\"Card 200\"]'))",
    );
    let _preview = Served::start(&folder, &format!("preview . --port {port}"));
    browser.wait_until(&is_drawn("img[alt='Card 200']"));
}

#[test]
fn a_piece_is_known_by_neither_its_name_nor_its_place() {
    let long = "Far too long. ".repeat(40);
    let folder = deck(&format!("Pedlar,1,Short\nPedlar,2,{long}"));
    let Some((_preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    let tones = format!("{FIGURES}.map((figure) => figure.className).join()");
    browser.wait_until(&format!("{tones} === ',error'"));

    browser.evaluate(&format!("{FIGURES}[1].querySelector('button').click()"));
    let closeup_is = |index: usize| {
        format!(
            "document.querySelector('dialog[open] img').src === {FIGURES}[{index}].querySelector('img').src"
        )
    };
    browser.wait_until(&closeup_is(1));
    folder.write(
        "cards.csv",
        format!("name,cost,text\nPedlar,3,New\nPedlar,1,Short\nPedlar,2,{long}"),
    );
    browser.wait_until(&format!("{tones} === ',,error' && {}", closeup_is(2)));
    folder.write(
        "cards.csv",
        "name,cost,text\nElf,1,Top\nPedlar,3,New\nPedlar,1,Short\nPedlar,2,Mended",
    );
    browser.wait_until(&format!("{tones} === ',,,' && {}", closeup_is(3)));
}

#[test]
fn known_warnings_stay_while_they_are_checked_again() {
    let folder = Folder::new();
    folder
        .run("new . --from reversi --set rules.size=4 --set token.chip.count=3")
        .succeeds();
    let Some((_preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    browser.wait_until(&format!(
        "{} && document.querySelector('#playing').hidden",
        shows("too-few-chips")
    ));
    browser.evaluate(
        "window.verdicts = new Set(); const verdict = document.querySelector('#verdict');
         new MutationObserver(() => verdicts.add(verdict.className)).observe(verdict, {childList: true})",
    );
    let game = String::from_utf8(folder.read("game.toml")).unwrap();
    folder.write(
        "game.toml",
        game.replace("en = \"Reversi\"", "en = \"Flips\""),
    );
    browser.wait_until(
        "document.title.startsWith('Flips') && document.querySelector('#playing').hidden",
    );
    assert_eq!(browser.evaluate("[...verdicts].join()"), "error");
}

#[test]
fn on_a_phone_the_pieces_get_the_screen_and_each_tab_keeps_its_place() {
    let folder = many_cards();
    let Some((_preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    browser.resize(390, 844);
    browser.wait_until(
        "document.querySelector('main').clientHeight > 0.85 * 844 && innerWidth === 390",
    );
    assert_eq!(
        browser.evaluate("document.documentElement.scrollWidth"),
        390
    );

    let go_to = |browser: &mut Browser, tab: &str, top: u32| {
        browser.evaluate(&format!("document.querySelector('#tab-{tab}').click()"));
        browser.wait_until(&format!(
            "!document.querySelector('#view-{tab}').hidden && {SCROLLED} === {top}"
        ));
    };
    browser.evaluate(&format!("{SCROLLED} = 900"));
    go_to(&mut browser, "sheets", 0);
    browser.evaluate(&format!("{SCROLLED} = 300"));
    go_to(&mut browser, "pieces", 900);
    go_to(&mut browser, "sheets", 300);

    for tab in ["sheets", "pieces"] {
        browser.evaluate(&format!("location.hash = '{tab}'"));
        browser.wait_until(&format!("!document.querySelector('#view-{tab}').hidden"));
        browser.evaluate(&format!(
            "document.querySelector('#view-{tab} button').click()"
        ));
        let width = |within: &str| format!("document.querySelector('{within} .face').clientWidth");
        browser.wait_until(&format!(
            "{} > 1.5 * {}",
            width("dialog[open]"),
            width(&format!("#view-{tab}"))
        ));
        browser.evaluate("document.querySelector('dialog').click()");
    }
}

#[test]
fn a_misspelt_icon_is_blamed_on_its_cell() {
    let folder = deck("Elf,1,Gain :coin:\nImp,1,Gain :coni:");
    let Some((_preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    browser.wait_until(&shows("unknown-icon"));
    let place = browser.evaluate("document.querySelector('#findings .place').textContent");
    assert!(place.as_str().unwrap().ends_with("cards.csv:3"), "{place}");
    assert_eq!(
        browser.evaluate(&format!(
            "{FIGURES}.map((figure) => figure.className).join()"
        )),
        ",warning"
    );
}

#[test]
fn the_page_switches_between_designs() {
    let folder = Folder::with(&[("a.csv", "name,cost\nElf,1")]);
    let Some((_preview, mut browser)) = open(&folder, "a.csv") else {
        return;
    };
    for (design, has_back) in [("storybook", true), ("", false)] {
        let select = "document.querySelector('#design')";
        browser.evaluate(&format!(
            "{select}.value = '{design}'; {select}.dispatchEvent(new Event('change'))"
        ));
        browser.wait_until(&format!("!!document.querySelector('.back') === {has_back}"));
        assert_eq!(browser.evaluate(&shows("--design storybook")), has_back);
    }
}

#[test]
fn a_finding_leads_to_its_piece_and_the_page_says_what_it_has_not_checked() {
    let folder = deck("Elf,1,Gain :coin:\nImp,1,Gain :coni:");
    let Some((_preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    browser.wait_until(&shows("Only the print is checked"));
    browser.wait_for_words("#findings code", ":coni:");
    assert_eq!(browser.evaluate(&shows("`")), false);
    browser.evaluate("const search = document.querySelector('#search'); search.value = 'Ogre'; search.dispatchEvent(new Event('input', {bubbles: true}))");
    browser.wait_until(&shows("No piece has that"));
    browser.tap_on("#findings button", "Show the piece");
    browser.wait_for_words("dialog[open] figcaption", "Imp");
    browser.tap_on("#close", "Close");
    browser.wait_until("!document.querySelector('dialog').open");
}

#[test]
fn a_game_that_starts_with_an_error_keeps_its_view_beside_another() {
    let folder = deck("Elf,1,Plain");
    folder.write(
        "game.toml",
        "deck.a = { data = 'cards.csv', front = 'card.svg' }\ndeck.b.front = 'lost.png'",
    );
    let Some((_preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    folder.write("card.svg", "<svg");
    browser.wait_until(&shows("last good view"));
    browser.wait_until(&is_drawn("img[alt='Elf']"));
}

#[test]
fn the_keyboard_scrolls_the_pieces_without_a_click_first() {
    let folder = many_cards();
    let Some((_preview, mut browser)) = open(&folder, ".") else {
        return;
    };
    browser.press("PageDown");
    browser.wait_until(&format!("{SCROLLED} > 100"));
}

#[test]
fn a_rulebooks_page_is_enlarged_from_its_top() {
    let folder = Folder::new();
    let Some((_preview, mut browser)) = open(&folder, "whist") else {
        return;
    };
    browser.resize(1280, 720);
    browser.tap_on("#tab-rulebook", "Rulebook");
    browser.wait_until("!!document.querySelector('#view-rulebook img')");
    let width = |within: &str| format!("document.querySelector('{within} .face').clientWidth");
    let top = "document.querySelector('dialog').scrollTop";
    for _ in 0..2 {
        browser.evaluate("document.querySelector('#view-rulebook button').click()");
        browser.wait_until(&format!(
            "{} > 2 * {} && {top} === 0",
            width("dialog[open]"),
            width("#view-rulebook")
        ));
        assert_eq!(browser.evaluate(&format!("{top} = 200; {top}")), 200);
        browser.evaluate("document.querySelector('#close').click()");
    }
}

#[test]
fn after_a_restart_the_switch_shows_the_design_of_the_cards() {
    let folder = Folder::with(&[("a.csv", "name,cost\nElf,1")]);
    let Some((preview, mut browser)) = open(&folder, "a.csv --design fantasy") else {
        return;
    };
    let state =
        "[document.querySelector('#design').value, !!document.querySelector('.back')].join()";
    browser.wait_until(&format!("{state} === 'fantasy,true'"));
    let port = preview.address.rsplit(':').next().unwrap().to_owned();
    drop(preview);
    let _preview = Served::start(&folder, &format!("preview a.csv --port {port}"));
    browser.wait_until(&format!("{state} === ',false'"));
}
