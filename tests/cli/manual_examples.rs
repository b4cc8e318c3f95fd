//! Runs the commands of each page of the manual, in order, in a folder with the files that they
//! name. `tutorial` follows the two pages that make their own files.

use std::path::Path;

use image::{ImageFormat, Rgb, RgbImage};

use crate::manual::{examples, pages};
use crate::pages::render;
use crate::pictures::encoded;
use crate::served::Served;
use crate::support::Folder;
use crate::workbook::{xlsx, xlsx_row};

const CARDS: &str =
    "name,art,cost,text\nFire Imp,👹,1,Deal 1.\nDragon,🐉,5,Deal 3.\nOld Mill,🛖,2,Draw.";
const FAMILY: &str = "name,age,height\nAnn,7,120\nBen,9,131\nCarl,41,180\nDora,38,166";
const TUTORIALS: [&str; 2] = ["tutorial.md", "first-script.md"];
/// A test must open no window, and listen on no network.
const LEFT_OUT: [&str; 2] = ["--open", "--lan"];

/// The reader's own files.
fn readers_folder(page: &str) -> Folder {
    let words: String = (1..=30).map(|n| format!("word {n},дума {n}\n")).collect();
    let folder = Folder::with(&[
        ("cards.csv", CARDS),
        ("game.toml", "[deck.cards]\ndata = 'cards.csv'"),
        ("our-game/game.toml", "[deck.cards]\ndata = '../cards.csv'"),
        ("family.csv", FAMILY),
        ("words.csv", &format!("English,Bulgarian\n{words}")),
    ]);
    let rows = CARDS
        .lines()
        .map(|line| xlsx_row(&line.split(',').collect::<Vec<_>>()));
    folder.write("cards.xlsx", xlsx(&rows.collect::<String>()));
    for (name, red) in [("Beach", 0), ("Tent", 200)] {
        let photo = RgbImage::from_pixel(600, 600, Rgb([red, 90, 160]));
        let file = format!("holiday-photos/{name}.jpg");
        folder.write(&file, encoded(photo, ImageFormat::Jpeg));
    }
    if page.contains("--resume") {
        let unfinished = ["play", "reversi", "--record", "games.jsonl"];
        folder.run_with_input(&unfinished, "1\nquit\n").succeeds();
    }
    if page.contains("gamepress replay my-game") {
        // Its findings have witnesses.
        folder.run("new my-game --from build-your-house").succeeds();
    } else if !page.contains("gamepress new my-game") {
        folder.run("new my-game --from hullabaloo").succeeds();
    }
    folder
}

/// Splits a command as a shell does, up to its comment.
pub fn words(command: &str) -> Vec<String> {
    shlex::split(command).unwrap_or_else(|| panic!("a quote is not closed: {command}"))
}

/// Adds flags that cut a long run short, where the manual's own do not say otherwise.
fn shorten(arguments: &mut Vec<String>) {
    if !["simulate", "balance"].contains(&arguments[0].as_str()) {
        return;
    }
    for (flag, value) in [("--games", "20"), ("--bots", "random")] {
        if !arguments.iter().any(|argument| argument == flag) {
            arguments.extend([flag.into(), value.into()]);
        }
    }
}

/// Runs one line, and returns what it printed.
fn run(folder: &Folder, line: &str, is_quoted: bool) -> String {
    let mut arguments = words(line).split_off(1);
    arguments.retain(|argument| !LEFT_OUT.contains(&argument.as_str()));
    let redirection = arguments.iter().position(|argument| argument == ">");
    let target = redirection.and_then(|at| arguments.split_off(at).pop());
    if !is_quoted {
        shorten(&mut arguments);
    }
    if arguments[0] == "preview" || arguments.contains(&"--web".into()) {
        let served = Served::start(folder, &arguments.join(" "));
        let path = served.said.split(&served.address).nth(1).unwrap();
        let page = served.get(path.split('"').next().unwrap());
        assert!(page.starts_with("HTTP/1.1 200"), "{line}: {page}");
        return served.said.clone();
    }
    if arguments[0] == "scan" {
        let sheet = folder.read(&format!("out/{}-draw.pdf", arguments[1]));
        let photo = encoded(render(&sheet).remove(0).pixels, ImageFormat::Jpeg);
        folder.write(&arguments[2], photo);
    }
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let run = folder.run_with_input(&arguments, "");
    assert_eq!(run.status, 0, "{line}: {}{}", run.stdout, run.stderr);
    if let Some(target) = target {
        folder.write(&target, &run.stdout);
    }
    run.stdout
}

fn follow(path: &Path, page: &str) {
    let folder = readers_folder(page);
    let parts: Vec<&str> = page.split("```").collect();
    for index in (1..parts.len()).step_by(2) {
        let (kind, text) = parts[index].split_once('\n').unwrap();
        if let Some(file) = kind.strip_prefix("csv ") {
            folder.write(file, text);
        }
        if kind != "sh" {
            continue;
        }
        // Its output is a block of text that follows with no words between.
        let quoted = match parts[index + 1..] {
            ["\n\n", next, ..] => next.strip_prefix("text\n"),
            _ => None,
        };
        let mut output = String::new();
        for line in text.lines().filter(|line| line.starts_with("gamepress ")) {
            output = run(&folder, line, quoted.is_some());
        }
        for line in quoted.unwrap_or_default().lines() {
            assert!(
                line == "…" || output.contains(line),
                "{path:?}: no `{line}` in {output}"
            );
        }
    }
}

#[test]
fn every_command_succeeds_and_prints_what_is_quoted() {
    for (path, page) in pages() {
        if !TUTORIALS.iter().any(|name| path.ends_with(name)) {
            follow(&path, &page);
        }
    }
}

#[test]
fn every_part_of_a_game_file_is_valid() {
    for part in examples("toml fragment") {
        let game = format!("{part}\n[deck.another]\n");
        let run = Folder::with(&[("game.toml", &game)]).run("check . --json");
        // An example may name the reader's own files.
        assert!(
            run.codes().iter().all(|code| code == "missing-file"),
            "{} in\n{part}",
            run.stdout
        );
    }
}

#[test]
fn every_spreadsheet_prints() {
    for cards in examples("csv") {
        let run = Folder::with(&[("cards.csv", &cards)]).run("check cards.csv --json");
        assert!(
            run.codes().iter().all(|code| code == "missing-file"),
            "{} in\n{cards}",
            run.stdout
        );
    }
}

#[test]
fn every_part_of_a_table_script_plays_in_the_whole_one() {
    let page = include_str!("../../docs/scripts.md").replace('\r', "");
    let blocks = |kind: &str| -> Vec<&str> {
        let starts = page.split("```").skip(1).step_by(2);
        starts
            .filter_map(|block| block.strip_prefix(kind))
            .collect()
    };
    let fields = "fields = { coins = 2, text = 'Each other player draws a card.' }\n[zone.pile]";
    let game = blocks("toml\n")[0].replace("[zone.pile]", fields);
    let scripts = blocks("luau\n");
    assert!(scripts.len() > 1);
    for part in &scripts[1..] {
        // A part that names `rules` belongs at the top level, and any other in a turn.
        let place = if part.starts_with("rules.") {
            "return rules"
        } else {
            "\tlocal top ="
        };
        assert!(scripts[0].contains(place));
        let script = scripts[0].replace(place, &format!("{part}{place}"));
        let folder = Folder::with(&[("game.toml", &game), ("rules.luau", &script)]);
        let run = folder.run("simulate . --games 5 --bots random --players 2 --json");
        assert_eq!(run.succeeds().json()["runs"][0]["won"], 5, "{part}");
    }
}
