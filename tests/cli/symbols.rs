//! Emoji, built-in icons, and the filters `shuffle` and `qr`.

use std::collections::HashSet;

use crate::card::*;
use crate::pages::{Page, Rgb, assert_near, render};
use crate::support::{Folder, has_program};
use crate::text::{copied, framed};

/// Twemoji's colours.
const EMOJI_RED: Rgb = [0xdd, 0x2e, 0x44];
const EMOJI_BLUE: Rgb = [0x55, 0xac, 0xee];

fn is_colourful(page: &Page) -> bool {
    page.pixels
        .pixels()
        .any(|pixel| pixel[0].abs_diff(pixel[2]) > 40 || pixel[0].abs_diff(pixel[1]) > 40)
}

fn image(href: &str, more: &str) -> String {
    format!(r#"<image href="{href}" x="10" y="20" width="40" height="60" {more}/>"#)
}

#[test]
fn a_sequence_prints_as_one_emoji_and_is_copied_as_typed() {
    for emoji in ["🐉", "😀", "🇧🇬", "👍🏽", "1️⃣", "👩‍🚀", "♥️", "🗡"]
    {
        let folder = framed(emoji, "font-size:20px");
        let page = folder.first_page("");
        assert!(
            is_colourful(&page) && page.ink().unwrap()[2] < 34.0,
            "{emoji}"
        );
        assert_eq!(text_of(&folder.pdf("")), emoji);
    }
    if has_program("pdftotext") {
        assert_eq!(
            copied(&framed("Feed 🐉 two 🍎🍎.", ""), ""),
            "Feed 🐉 two 🍎🍎."
        );
    }
}

#[test]
fn signs_stay_text() {
    let page = framed("♥ ★ © ☺ ↔ 1 #", "").first_page("");
    assert!(page.ink().is_some() && !is_colourful(&page));
}

#[test]
fn emoji_print_in_every_kind_of_text() {
    let shadow = r#"<filter id="s"><feDropShadow dx=".3" dy=".3" stdDeviation=".2"/></filter>"#;
    let gradient =
        r#"<linearGradient id="g"><stop/><stop offset="1" stop-color="grey"/></linearGradient>"#;
    for more in [
        "",
        r#"filter="url(#s)""#,
        r#"fill="url(#g)""#,
        r#"stroke="black" font-style="italic""#,
    ] {
        let body =
            format!(r#"{shadow}{gradient}<text x="10" y="50" font-size="12" {more}>A🟥</text>"#);
        assert!(
            card(&body, "").first_page("").find(EMOJI_RED).is_some(),
            "{more}"
        );
    }
    let folder = Folder::with(&[(
        "g.toml",
        "[game]\nrulebook = 'rules.md'\n[deck.cards]\ncount = 1",
    )]);
    folder.write(
        "rules.md",
        "# Rules\n\nTake 🟥 and :sword:, not :swrod:.\n\n![](🟦)\n",
    );
    assert_eq!(folder.run("check g.toml --json").codes(), ["unknown-icon"]);
    folder.run("build g.toml").succeeds();
    let pdf = folder.read("out/g-rules.pdf");
    assert!(
        [EMOJI_RED, EMOJI_BLUE]
            .iter()
            .all(|colour| render(&pdf).iter().any(|page| page.find(*colour).is_some()))
    );
    assert!(!text_of(&pdf).contains("sword"));
}

#[test]
fn an_emoji_is_a_vector_stored_once() {
    let size = |cards: usize| {
        let body = format!(
            r#"{}<text x="9" y="12">{{{{ n }}}} 🐉</text>"#,
            image("🐉", "")
        );
        let pdf = card(
            &body,
            &format!("each = {{ n = {:?} }}", (0..cards).collect::<Vec<_>>()),
        )
        .pdf("");
        let text = String::from_utf8_lossy(&pdf);
        assert!(!text.contains("/Image") && text.matches("/Form").count() == 1);
        pdf.len()
    };
    assert!(size(20) - size(10) < 6000);
}

#[test]
fn an_icon_takes_the_colour_of_the_text() {
    for name in [
        "sword",
        "coin",
        "shield",
        "heart",
        "star",
        "dice",
        "meeple",
        "Treasure_Chest",
    ] {
        let folder = framed(&format!(":{name}:"), "font-size:20px;fill:blue");
        assert!(
            folder.first_page("").find(BLUE).is_some() && text_of(&folder.pdf("")).is_empty(),
            "{name}"
        );
    }
    for href in [":square:", "square"] {
        let page = card(&format!("<g fill='red'>{}</g>", image(href, "")), "").first_page("");
        assert_near(page.find(RED).unwrap(), [15.0, 35.0, 45.0, 65.0]);
    }
    card(&image(":sqaure:", ""), "")
        .run("build .")
        .fails_with(&["card.svg:2", "did you mean `:square:`"]);
}

#[test]
fn a_games_own_icons_win_and_may_name_a_symbol() {
    let body = format!(
        r#"<text x="9" y="15" font-size="9">:sword: :ruby:</text>{}"#,
        image(":sword:", "")
    );
    let folder = card(&body, "[icons]\nsword = 'own.svg'\nruby = '🟥'");
    folder.write(
        "own.svg",
        r#"<svg viewBox="0 0 1 1"><rect width="1" height="1" fill="blue"/></svg>"#,
    );
    let page = folder.first_page("");
    assert_near(page.find(BLUE).unwrap(), [9.0, 6.8, 50.0, 70.0]);
    assert!(page.find(EMOJI_RED).is_some());
    folder.run("new copy --from game.toml").succeeds();
}

#[test]
fn an_emoji_is_shown_whole_as_a_picture_or_a_face() {
    let page = card(&image("🟥", r#"preserveAspectRatio="xMidYMid slice""#), "").first_page("");
    assert_near(page.find(EMOJI_RED).unwrap(), [10.0, 30.0, 50.0, 70.0]);
    let page = card("", "").first_page("--set deck.card.front=🟦");
    assert_near(page.find(EMOJI_BLUE).unwrap(), [9.5, 22.2, 54.0, 66.7]);
}

#[test]
fn emoji_follow_the_ink() {
    let folder = card(
        &format!(
            r#"{}<text x="9" y="15" font-size="9">🍎</text>"#,
            image("🟥", "")
        ),
        "",
    );
    let grey = folder.first_page("--set print.ink=grey");
    let outline = folder.first_page("--set print.ink=outline");
    assert!(!is_colourful(&grey) && !is_colourful(&outline));
    assert_colour(grey.at(30.0, 50.0), [101; 3]);
    assert_colour(outline.at(30.0, 50.0), WHITE);
    assert_near([outline.ink().unwrap()[3]], [70.1]);
}

#[test]
fn icons_are_found_by_a_word() {
    let folder = Folder::new();
    let swords = folder.run("icons sword").succeeds().stdout;
    assert!(
        swords.starts_with(":sword:\n")
            && swords.contains(":shield-sword:")
            && swords.contains('⚔'),
        "{swords}"
    );
    assert!(
        folder
            .run("icons drgaon")
            .succeeds()
            .stderr
            .contains("did you mean `dragon`")
    );
    assert!(
        folder.run("icons --json").json()["icons"]
            .as_array()
            .unwrap()
            .len()
            > 5000
    );
}

#[test]
fn each_row_has_its_own_shuffle_at_every_build() {
    let body = r#"<text x="5" y="20">{{ range(10) | shuffle | join }}-{{ range(10, 20) | shuffle | join(",") }}</text>"#;
    let folder = card(
        body,
        &format!("each = {{ n = {:?} }}", (0..30).collect::<Vec<_>>()),
    );
    let text = text_of(&folder.pdf(""));
    assert_eq!(text.split(' ').collect::<HashSet<_>>().len(), 30);
    for (first, second) in text.split(' ').map(|line| line.split_once('-').unwrap()) {
        assert_eq!(first.chars().collect::<HashSet<_>>().len(), 10);
        assert_ne!(
            first,
            second
                .split(',')
                .map(|number| &number[1..])
                .collect::<String>()
        );
    }
    assert_eq!(
        &text[..10],
        "5439217806",
        "a printed card must be printable again"
    );
}

#[test]
fn a_qr_code_scans_in_any_ink() {
    let text = "https://example.org/правила?a=1&b=%20|c";
    let folder = card(
        &image("{{ text | qr }}", ""),
        &format!("fields = {{ text = '{text}' }}"),
    );
    for ink in ["colour", "outline"] {
        let pixels = folder.first_page(&format!("--set print.ink={ink}")).pixels;
        let grey = |x: usize, y: usize| pixels[(x as u32, y as u32)][0];
        let mut seen = rqrr::PreparedImage::prepare_from_greyscale(
            pixels.width() as usize,
            pixels.height() as usize,
            grey,
        );
        assert_eq!(seen.detect_grids()[0].decode().unwrap().1, text);
    }
    assert!(
        folder
            .first_page("--set deck.card.fields.text=''")
            .ink()
            .is_none()
    );
    let with_length = |length| {
        folder.run(&format!(
            "check . --json --set deck.card.fields.text={}",
            "x".repeat(length)
        ))
    };
    assert_eq!(with_length(2000).codes(), ["low-resolution"]);
    assert_eq!(with_length(5000).codes(), ["invalid-file"]);
}

#[test]
fn what_shows_emoji_credits_them() {
    let folder = Folder::with(&[("g.toml", "[deck.cards]\ncards = [{ name = 'Imp' }]")]);
    for (name, is_credited) in [("Imp", false), ("👿", true)] {
        let set = format!("--set deck.cards.cards.0.name={name}");
        folder.run(&format!("build g.toml {set}")).succeeds();
        folder
            .run(&format!("export g.toml --to svg {set}"))
            .succeeds();
        let pdf = folder.read("out/g.pdf");
        assert_eq!(text_of(&pdf).contains("Twemoji, CC BY 4.0"), is_credited);
        assert_eq!(
            String::from_utf8_lossy(&pdf).contains("creativecommons.org/licenses/by/4.0"),
            is_credited
        );
        assert_eq!(folder.path("out/g-svg/CREDITS.txt").exists(), is_credited);
    }
}
