//! A track's spaces with words or pictures are large, legible and uncovered.

use crate::card::text_of;
use crate::designs::DESIGNS;
use crate::pages::{Page, is_like};
use crate::support::{Folder, has_program};

const MAGENTA: [u8; 3] = [255, 0, 255];
const SQUARE: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'>\
    <path d='M0 0h1v1H0z' fill='#f0f'/></svg>";
const SENTENCES: [&str; 4] = [
    "Miss a turn.",
    "You stop to help a hedgehog across the road, and he shows you a short cut. Go forward 3.",
    "Вы заблудились в лесу и возвращаетесь на четыре клетки назад.",
    "Roll again.",
];

fn track(keys: &str, rows: &str) -> Folder {
    let game = format!("[board.track]\nlayout = 'track'\ndata = 'spaces.csv'\n{keys}");
    let rows = format!("space,name,art,text,to\n{rows}");
    Folder::with(&[
        ("game.toml", &game),
        ("spaces.csv", &rows),
        ("square.svg", SQUARE),
    ])
}

/// Every second space has words, and some have no name or no picture.
fn half_worded(spaces: usize, keys: &str) -> Folder {
    let row = |index: usize| {
        let name = ["Bridge", "", "Волшебный колодец"][index % 3];
        let art = ["🦢", "🌉", "🐷", "🐝", ""][index % 5];
        format!("{},{name},{art},\"{}\",\n", 2 * index, SENTENCES[index % 4])
    };
    let rows: String = (1..=spaces / 2).map(row).collect();
    track(&format!("spaces = {spaces}\n{keys}"), &rows)
}

/// The side of the magenta square in mm, and the share of it that can be seen.
fn square(page: &Page) -> (f64, f64) {
    let [left, top, right, bottom] = page.find(MAGENTA).expect("the picture shows");
    let width = right - left;
    let height = bottom - top;
    let pixel = page.width / f64::from(page.pixels.width());
    let seen = page.pixels.pixels().filter(|one| is_like(one.0, MAGENTA));
    (
        width.min(height),
        seen.count() as f64 * pixel * pixel / (width * height),
    )
}

#[test]
fn a_space_with_words_has_a_large_picture_and_large_words() {
    let rows = "4,Bridge,🌉,Go to 12.,\n9,Mud,square.svg,Miss a turn.,\n40,Home,🏠,,\n";
    let folder = track("spaces = 40", rows);
    for design in DESIGNS {
        let (side, _) = square(&folder.first_page(&format!("--design {design}")));
        assert!(side > 18.0, "{design}: {side} mm");
    }
    let pdf = folder.pdf("");
    let text = text_of(&pdf);
    for number in 1..=40 {
        assert!(
            text.split(' ').any(|word| word == number.to_string()),
            "{number}: {text}"
        );
    }
    if !has_program("pdftotext") {
        return;
    }
    let mut command = assert_cmd::Command::new("pdftotext");
    let boxes = command.args(["-bbox", "-", "-"]).write_stdin(pdf).output();
    let boxes = String::from_utf8(boxes.unwrap().stdout).unwrap();
    let word = boxes.lines().find(|line| line.contains(">Miss<")).unwrap();
    let edges: Vec<f64> = word
        .split('"')
        .filter_map(|part| part.parse().ok())
        .collect();
    // The word is 2.1 ems wide, so this is 9 pt.
    assert!(edges[2] - edges[0] > 19.0, "{word}");
}

#[test]
fn no_ladder_or_snake_covers_a_picture() {
    // Between them, these cross the middle of the board in every direction.
    let links =
        (2..=12).map(|from| format!("{from},,,,{}\n{},,,,{}\n", 41 - from, 41 - from, from + 1));
    let rows = links.collect::<String>() + "20,Mud,square.svg,Miss a turn.,\n";
    let (side, seen) = square(&track("spaces = 40", &rows).first_page("--design storybook"));
    assert!(side > 15.0 && seen > 0.97, "{side} mm, {seen}");
}

#[test]
fn long_sentences_fit_on_short_and_long_tracks() {
    for (spaces, design) in [20, 40, 63, 63, 100, 100].into_iter().zip(DESIGNS) {
        for size in ["", "size = '190x260mm'"] {
            let check = format!("check . --strict --design {design}");
            half_worded(spaces, size).run(&check).succeeds();
        }
    }
}

#[test]
fn a_crowded_track_grows_or_else_gets_a_key() {
    let width = |folder: Folder| {
        let listed = folder.run("list . --json").succeeds().json();
        listed["components"][0]["size_mm"][0].as_f64().unwrap()
    };
    assert_eq!(width(half_worded(20, "")), 190.0);
    assert_eq!(width(half_worded(100, "")), 350.0);
    // A board that the game draws itself keeps its size and its equal spaces.
    assert_eq!(width(half_worded(100, "front = 'square.svg'")), 190.0);
    let text = text_of(&half_worded(100, "size = '190x260mm'").pdf(""));
    assert!(text.contains("6, 30, 54, 78 Bridge:"), "{text}");
}

#[test]
fn a_sentence_that_sends_a_pawn_on_draws_an_arrow() {
    let drawn = |phrase: &str| {
        let keys = "spaces = 40\n[zone.space]\non = 'track'\n[rules]\nscript = 'rules.luau'";
        let folder = track(keys, "4,Bridge,🌉,Go to 12.,\n");
        let script = format!(
            "local rules = {{}}\nrules.phrases = {{ ['{phrase}'] = function() end }}\n\
             function rules.setup(game) end\nfunction rules.turn(game, player) player:choose {{ rest = true }} end\n\
             return rules"
        );
        folder.write("rules.luau", script);
        folder.first_page("").pixels
    };
    assert!(drawn("Go to {n}") != drawn("Go (on )to {n}"));
}
