//! `layout = "sheet"`.

use crate::card::text_of;
use crate::designs::DESIGNS;
use crate::support::Folder;

const LINES: &str = "name,art,hint\nOnes,:dice-1:,Add up the ones\n\
                     Длинная последовательность,🐍,Пять подряд: 40 очков\nTotal,,\n";

fn sheet(keys: &str, lines: &str) -> Folder {
    let game = format!("[board.pad]\nlayout = 'sheet'\ndata = 'lines.csv'\n{keys}");
    Folder::with(&[("game.toml", &game), ("lines.csv", lines)])
}

#[test]
fn every_design_prints_short_and_long_sheets() {
    let rounds = (1..=36).map(|round| format!("Round {round},Tricks won\n"));
    let long = format!("name,hint\n{}", rounds.collect::<String>());
    for folder in [sheet("", LINES), sheet("spaces = 8", &long)] {
        for design in DESIGNS {
            let check = format!("check . --strict --design {design}");
            folder.run(&check).succeeds();
        }
    }
    let text = text_of(&sheet("", LINES).pdf(""));
    assert!(
        text.contains("Add up the ones") && !text.contains("hint"),
        "{text}"
    );
}

#[test]
fn a_sheet_has_a_column_for_each_player_or_game() {
    for (keys, columns) in [
        ("[game]\nplayers = 1", 4),
        ("[game]\nplayers = [2, 6]", 6),
        ("spaces = 2", 2),
    ] {
        let listed = sheet(keys, LINES).run("list .").succeeds().stdout;
        assert!(
            listed.contains(&format!("3 lines and {columns} columns")),
            "{listed}"
        );
    }
}

#[test]
fn a_sheet_refuses_what_it_cannot_be() {
    for (keys, lines, words) in [
        ("[zone.box1]\non = 'pad'", LINES, "no zone can lie"),
        (
            "note = 'sheet'",
            "name,art\nOnes,\nones,\n",
            "two lines called",
        ),
        ("spaces = 21", LINES, "21 columns"),
        ("", "name,count\nRound,101\n", "101 lines"),
        ("shape = 'circle'", LINES, "a sheet is a rectangle"),
        (
            "[deck.a]\nnote = 'sheet'",
            LINES,
            "`note` is for a score sheet",
        ),
    ] {
        sheet(keys, lines).run("check .").fails_with(&[words]);
    }
}
