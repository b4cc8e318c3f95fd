//! The kits that make a game of one list: what their cards show, and what `simulate` says of them.

use std::collections::HashSet;
use std::io::Cursor;

use serde_json::{Value, json};

use crate::support::Folder;

const KITS: [&str; 7] = [
    "memory", "trumps", "bingo", "dominoes", "loop", "spot", "flash",
];
const FAMILY: &str = "name,speed,size,noise\nMum,5,7,2\nDad,4,8,6\nRex,9,9,9\nTom,8,2,7\n\
                      Gran,1,5,3\nCat,7,1,4\nBaby,2,3,8\nFish,3,4,1\n";

fn words(count: usize) -> String {
    let rows: String = (0..count).map(|n| format!("word{n}\n")).collect();
    format!("word\n{rows}")
}

/// The `items` of each row of `deck.cards`.
fn items(folder: &Folder, game: &str) -> Vec<Vec<String>> {
    let listed = folder.run(&format!("list {game} --json")).succeeds().json();
    let rows = listed["components"][0]["rows"].as_array().unwrap();
    let items = |row: &Value| serde_json::from_value(row["fields"]["items"].clone()).unwrap();
    rows.iter().map(items).collect()
}

/// The words on each page of a PDF, with no spaces.
pub fn page_texts(folder: &Folder, file: &str) -> Option<Vec<String>> {
    if !crate::support::has_program("pdftotext") {
        return None;
    }
    let mut command = std::process::Command::new("pdftotext");
    let output = command.arg("-raw").arg(folder.path(file)).arg("-").output();
    let text = String::from_utf8(output.unwrap().stdout).unwrap();
    let pages = text.split_terminator('\u{c}');
    Some(
        pages
            .map(|page| page.split_whitespace().collect())
            .collect(),
    )
}

fn write_photo(folder: &Folder, name: &str, [width, height]: [u32; 2]) {
    let photo = image::RgbImage::from_pixel(width, height, image::Rgb([200, 0, 200]));
    let mut bytes = Cursor::new(Vec::new());
    photo
        .write_to(&mut bytes, image::ImageFormat::Jpeg)
        .unwrap();
    folder.write(name, bytes.into_inner());
}

#[test]
fn each_sample_is_clean_in_every_design_and_language() {
    let designs = [
        "plain",
        "storybook",
        "fantasy",
        "modern",
        "playing",
        "party",
    ];
    for kit in KITS {
        let folder = Folder::new();
        folder.run(&format!("new own --kit {kit}")).succeeds();
        folder.run("check own --strict").succeeds();
        for (design, lang) in designs.iter().zip(["en", "ru", "bg"].iter().cycle()) {
            let built = folder.run(&format!("build own --design {design} --lang {lang}"));
            let built = built.succeeds();
            assert_eq!(built.stderr, "", "{kit} in {design}");
            assert!(built.stdout.contains("leaflet to fold, 1 page"), "{kit}");
        }
    }
}

#[test]
fn a_list_gives_the_same_bytes_at_each_build_and_a_mended_word_moves_nothing() {
    for kit in ["bingo", "dominoes", "spot"] {
        let folder = Folder::with(&[("w.csv", &words(21))]);
        let build = |more: &str| {
            folder
                .run(&format!("build w.csv --kit {kit} {more}"))
                .succeeds();
            folder.read("out/w.pdf")
        };
        assert!(build("--threads 1") == build(""), "{kit}");
        let before = items(&folder, &format!("w.csv --kit {kit}"));
        folder.write("w.csv", words(21).replace("word7\n", "mended\n"));
        let after = items(&folder, &format!("w.csv --kit {kit}"));
        assert_eq!(
            format!("{before:?}").replace("word7", "mended"),
            format!("{after:?}")
        );
    }
}

#[test]
fn the_answer_is_found_under_any_heading() {
    let long = "What is the name of the largest animal that lives";
    for (list, front, back) in [
        (
            "English,Български\ncat,котка\ndog,куче\n".to_owned(),
            "cat",
            "котка",
        ),
        ("no,sum,result\n1,3 + 4,7\n2,9 - 1,8\n".into(), "3+4", "7"),
        (
            format!("Q,A\n{long} at sea?,whale\n{long} on land?,elephant\n"),
            "atsea?",
            "whale",
        ),
        ("word,pic\nfox,🦊\nowl,🦉\n".into(), "", "fox"),
        ("🦊 fox\n🦉 owl\n".into(), "", "fox"),
    ] {
        let folder = Folder::with(&[("w.csv", &list)]);
        let built = folder
            .run("build w.csv --kit flash --design plain")
            .succeeds();
        assert_eq!(built.stderr, "");
        let Some(pages) = page_texts(&folder, "out/w.pdf") else {
            return;
        };
        assert!(
            pages[0].contains(front) && !pages[0].contains(back),
            "{pages:?}"
        );
        assert!(pages[1].contains(back), "{pages:?}");
    }
}

#[test]
fn no_back_gives_a_memory_card_away_and_a_flash_card_with_no_back_keeps_its_answer() {
    let folder = Folder::with(&[("w.csv", "question,answer\ncat,котка\ndog,куче\n")]);
    folder
        .run("build w.csv --kit memory --design party")
        .succeeds();
    let Some(pages) = page_texts(&folder, "out/w.pdf") else {
        return;
    };
    assert!(pages[0].contains("котка") && !pages[1].contains("котка"));
    assert_eq!(
        items(&folder, "w.csv --kit memory"),
        [["cat"], ["cat"], ["dog"], ["dog"]]
    );

    folder
        .run("build w.csv --kit flash --sides front-only")
        .succeeds();
    assert!(page_texts(&folder, "out/w.pdf").unwrap()[0].contains("котка"));
}

#[test]
fn photos_show_their_names_but_never_a_path_or_a_cameras_name() {
    let folder = Folder::new();
    write_photo(&folder, "trip/Mum.jpg", [900, 1200]);
    write_photo(&folder, "trip/02 Aunt_May.jpg", [1200, 900]);
    write_photo(&folder, "trip/IMG_0412.jpg", [1600, 900]);
    assert_eq!(folder.run("build trip --kit memory").succeeds().stderr, "");
    let Some(pages) = page_texts(&folder, "out/trip.pdf") else {
        return;
    };
    assert!(pages[0].contains("Mum") && pages[0].contains("AuntMay"));
    let all = pages.concat() + &page_texts(&folder, "out/trip-rules.pdf").unwrap().concat();
    assert!(!all.contains("IMG") && !all.contains("jpg"), "{all}");

    let rows = "deck.cards.cards=[{name='Mum',art='trip/Mum.jpg'},{name='May',art='🐶'}]";
    folder.run("new own --from memory").succeeds();
    write_photo(&folder, "own/trip/Mum.jpg", [1200, 1200]);
    folder.run(&format!("build own --set {rows}")).succeeds();
    let rules = page_texts(&folder, "out/own-rules.pdf").unwrap().concat();
    assert!(rules.contains("Mum") && !rules.contains("jpg") && !rules.contains("animal"));
}

#[test]
fn a_list_that_is_too_short_or_too_long_is_told_what_it_needs() {
    for (kit, length, told) in [
        (
            "bingo",
            12,
            &["at least 16", "add 4 more", "rules.grid=4x3"][..],
        ),
        ("spot", 6, &["at least 7"]),
        ("loop", 2, &["at least 3"]),
        ("memory", 101, &["at most 100"]),
        ("trumps", 8, &["no column of numbers"]),
    ] {
        let folder = Folder::with(&[("w.csv", &words(length))]);
        folder
            .run(&format!("build w.csv --kit {kit}"))
            .fails_with(told);
    }
    let folder = Folder::with(&[("w.csv", &words(12))]);
    let smaller = items(
        &folder,
        "w.csv --kit bingo --set rules.grid=4x3 --set rules.cards=28",
    );
    assert_eq!((smaller.len(), smaller[0].len()), (28, 12));
    let built = folder.run("build w.csv --kit spot").succeeds();
    assert!(built.stderr.contains("left-out") && built.stderr.contains("add 1 more"));
}

#[test]
fn what_would_spoil_a_match_or_has_no_place_is_left_out_with_a_warning() {
    let list = "question,answer,topic\n3 × 4,12,a\n2 × 6,12,a\n2 × 2,4,a\n2 × 2,4,a\n1 × 5,5,a\n";
    let folder = Folder::with(&[("w.csv", list)]);
    assert_eq!(items(&folder, "w.csv --kit loop").len(), 3);
    let told = folder.run("build w.csv --kit loop").succeeds().stderr;
    for words in [
        "`2 × 6` has the same answer as `3 × 4`",
        "w.csv:3",
        "already",
        "`topic`",
    ] {
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn any_game_file_can_combine_a_list_with_a_template_of_its_own() {
    let game = "[deck.tiles]\ncombine = 'dominoes'\nfront = 't.svg'\nsize = '80x40mm'\n\
                each = { name = ['ant', 'bee', 'cow'] }";
    let template = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 80 40'>\
                    <text x='5' y='20' font-size='5'>{{ items | join('=') }}</text></svg>";
    let folder = Folder::with(&[("game.toml", game), ("t.svg", template)]);
    folder.run("check . --strict").succeeds();
    assert_eq!(items(&folder, ".").len(), 3);
    folder
        .run("check . --set deck.tiles.combine=dominos")
        .fails_with(&["dominoes"]);
}

#[test]
fn bingo_takes_as_many_calls_as_every_order_of_calls_does() {
    let folder = Folder::with(&[("w.csv", &words(7))]);
    let game = "w.csv --kit bingo --set rules.cards=3 --set rules.grid=[3,2]";
    let cards = items(&folder, game);
    let has_line = |card: &Vec<String>, called: &HashSet<String>| {
        let lines: [&[usize]; 5] = [&[0, 1, 2], &[3, 4, 5], &[0, 3], &[1, 4], &[2, 5]];
        lines
            .iter()
            .any(|line| line.iter().all(|at| called.contains(&card[*at])))
    };
    let mut calls = 0.0;
    let mut shared = 0.0;
    for mut order in 0..5040 {
        let mut bag: Vec<String> = (0..7).map(|n| format!("word{n}")).collect();
        let mut called = HashSet::new();
        let mut winners = 0;
        while winners == 0 {
            let left = bag.len();
            called.insert(bag.remove(order % left));
            order /= left;
            winners = cards.iter().filter(|card| has_line(card, &called)).count();
        }
        calls += called.len() as f64 / 5040.0;
        shared += f64::from(u8::from(winners > 1)) / 5040.0;
    }

    let report = folder
        .run(&format!("simulate {game} --games 4000 --json"))
        .succeeds()
        .json();
    let [run] = &report["runs"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_eq!(run["players"], 3);
    assert_eq!(run["answers"][0]["mean"], run["turns"]["mean"]);
    for (answer, truth) in run["answers"]
        .as_array()
        .unwrap()
        .iter()
        .zip([calls, shared])
    {
        let [low, high] = [0, 1].map(|end| answer["interval"][end].as_f64().unwrap());
        assert!(
            low < truth && truth < high && high - low < 0.1,
            "{truth}: {answer}"
        );
    }
    let text = folder
        .run(&format!("simulate {game} --games 100"))
        .succeeds()
        .stdout;
    assert!(
        text.contains("How many calls until the first bingo?\n  With 3 players:"),
        "{text}"
    );
}

#[test]
fn trumps_names_the_card_that_cannot_be_beaten_and_what_decides() {
    let folder = Folder::with(&[("family.csv", FAMILY)]);
    let game = "family.csv --kit trumps --players 2 --games 300 --json";
    let report = folder.run(&format!("balance {game}")).succeeds().json();
    let finding = &report["findings"][0];
    assert_eq!(
        (&finding["code"], &finding["pieces"]),
        (&json!("overpowered-card"), &json!(["Rex"]))
    );
    assert!(
        finding["message"]
            .as_str()
            .unwrap()
            .contains("cannot be beaten")
    );
    let report = folder.run(&format!("simulate {game}")).succeeds().json();
    assert_eq!(
        report["runs"][0]["answers"][0]["commonest"][0]["name"],
        "Rex"
    );

    let mended = folder.run(&format!("simulate {game} --set rules.lowest_wins=noise"));
    assert_eq!(mended.succeeds().codes(), [""; 0]);
    folder
        .run("build family.csv --kit trumps --set rules.lowest_wins=nose")
        .fails_with(&["noise"]);
    folder.write(
        "family.csv",
        "name,weight,legs\nMouse,20 g,4\nDog,9 kg,4\nAnt,lots,6\n",
    );
    let told = folder
        .run("build family.csv --kit trumps")
        .succeeds()
        .stderr;
    assert!(
        told.contains("`9 kg` under `weight` is played as 9, beside `20 g`"),
        "{told}"
    );
}

#[test]
fn the_first_four_are_played_and_replayed_and_the_others_say_why_not() {
    let folder = Folder::with(&[("w.csv", &words(21)), ("family.csv", FAMILY)]);
    for kit in KITS {
        let list = if kit == "trumps" {
            "family.csv"
        } else {
            "w.csv"
        };
        let played = folder.run(&format!(
            "simulate {list} --kit {kit} --games 3 --record r.jsonl"
        ));
        if KITS[..4].contains(&kit) {
            assert!(
                played
                    .succeeds()
                    .stdout
                    .contains("Yes, every game finished."),
                "{kit}"
            );
            folder.run(&format!("replay {list} r.jsonl")).succeeds();
        } else {
            played.fails_with(&["nothing for a bot to decide"]);
            let checked = folder
                .run(&format!("check {list} --kit {kit} --strict"))
                .succeeds();
            assert!(checked.stdout.contains("nothing for a bot to decide"));
        }
    }
}

#[test]
fn each_item_has_one_frame_to_draw_in() {
    let folder = Folder::with(&[("w.csv", &words(21))]);
    for kit in KITS.into_iter().filter(|kit| *kit != "trumps") {
        let drawn = folder
            .run(&format!("draw w.csv --kit {kit} --json"))
            .succeeds()
            .json();
        let frames = drawn["frames"].as_array().unwrap();
        let names: Vec<&str> = frames
            .iter()
            .map(|frame| frame["name"].as_str().unwrap())
            .collect();
        assert_eq!(
            names.join("\n"),
            words(21)["word\n".len()..].trim_end(),
            "{kit}"
        );
    }
}

#[test]
fn three_games_of_one_list_leave_three_sets_of_files() {
    let folder = Folder::with(&[("words.csv", &words(20))]);
    let build = |kit: &str| {
        let run = folder.run(&format!("build words.csv --kit {kit}"));
        let files = ["out/words.pdf", "out/words-rules.pdf"].map(|file| folder.read(file));
        (run.succeeds().stdout, files)
    };
    let (_, bingo) = build("bingo");
    let (said, memory) = build("memory");
    assert!(said.contains("The bingo game that you built before is kept as"));
    assert!(!build("memory").0.contains("built before"));
    build("loop");
    for (kit, files) in [("bingo", bingo), ("memory", memory)] {
        let kept =
            ["", "-rules"].map(|ending| folder.read(&format!("out/words-{kit}{ending}.pdf")));
        assert!(kept == files, "{kit}");
    }

    folder.write("out/words-loop.pdf", "my own");
    build("memory");
    assert_eq!(folder.read("out/words-loop.pdf"), b"my own");
}

#[test]
fn trumps_of_pictures_with_no_names_compare_every_column() {
    let folder = Folder::with(&[(
        "t.csv",
        "art,speed,size\n🐱,1,2\n🐶,2,5\n🐭,3,3\n🦊,4,1\n🐸,5,0",
    )]);
    let listed = folder.run("list t.csv --kit trumps").succeeds().stdout;
    assert!(listed.contains("speed → figure, size → figure"), "{listed}");
}

#[test]
fn trumps_warns_of_figures_that_do_not_compare_as_they_read() {
    for (column, words) in [
        ("price\nA,1,99p\nB,2,£2\nC,3,£1", "one unit"),
        ("fans\nA,1,700\nB,2,2.5k\nC,3,1", "in full"),
        ("Lap (lowest wins)\nA,1,3\nB,2,2\nC,3,1", "lowest_wins"),
    ] {
        let folder = Folder::with(&[("t.csv", &format!("name,size,{column}"))]);
        let said = folder.run("build t.csv --kit trumps").succeeds().stderr;
        assert!(
            said.contains("unplayed-text") && said.contains(words),
            "{said}"
        );
    }
}
