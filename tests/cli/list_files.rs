//! Lists that are no spreadsheets: JSON, text with one item a line, and Anki's export.

use serde_json::{Value, json};

use crate::support::Folder;

/// The fields of each row of the first deck.
#[track_caller]
fn rows(name: &str, contents: impl AsRef<[u8]>) -> Value {
    let folder = Folder::new();
    folder.write(name, contents);
    let listed = folder.run(&format!("list {name} --json")).succeeds().json();
    let rows = listed["components"][0]["rows"].as_array().unwrap();
    rows.iter().map(|row| row["fields"].clone()).collect()
}

#[test]
fn json_gives_the_same_cards_bare_or_under_a_key() {
    let cards = r#"[{"name": "Fox", "text": "Take a hen."}, {"text": "Look.", "Name": "Owl"}]"#;
    let expected =
        json!([{"name": "Fox", "text": "Take a hen."}, {"name": "Owl", "text": "Look."}]);
    for file in [
        cards.to_owned(),
        format!("\u{feff}{cards}"),
        format!(r#"{{"version": 2, "cards": {cards}}}"#),
        r#"{"Fox": {"text": "Take a hen."}, "Owl": {"text": "Look."}}"#.into(),
    ] {
        assert_eq!(rows("a.json", &file), expected, "{file}");
    }
    assert_eq!(
        rows("a.json", r#"[{"name": "Fox", "rare": false}]"#)[0]["rare"],
        false
    );
    assert_eq!(rows("a.json", r#"["fox", "owl"]"#)[1]["name"], "owl");
    let nested = rows(
        "a.json",
        r#"[{"name": "Fox", "stats": {"bite": "hard"}, "tags": ["sly", "red"]}]"#,
    );
    assert_eq!(
        nested,
        json!([{"name": "Fox", "stats bite": "hard", "tags": "sly, red"}])
    );
}

#[test]
fn a_line_of_text_is_one_card_whatever_it_holds() {
    let expected =
        json!([{"name": "Salt, pepper"}, {"name": "\"Hello\" twice"}, {"name": "Owl; hen"}]);
    for file in [
        "Salt, pepper\n\"Hello\" twice\n\nOwl; hen",
        "Salt, pepper\r\n\"Hello\" twice\r\nOwl; hen\r\n",
        "- Salt, pepper\n- \"Hello\" twice\n- Owl; hen\n",
    ] {
        assert_eq!(rows("a.txt", file), expected, "{file}");
    }
}

#[test]
fn ankis_export_has_questions_and_answers_and_no_html() {
    let notes = "el perro\tthe&nbsp;dog [sound:dog.mp3]\nla casa\t<div>the house</div><div>a &amp; b</div>\n\
                 It is {{c1::Lima::a city}}.\t\n";
    let headed = format!("#separator:tab\n#html:true\n{notes}");
    for (name, file) in [
        ("a.txt", &*headed),
        ("a.tsv", &headed),
        ("a.txt", notes),
        ("a.txt", &headed.replace('\n', "\r")),
        ("a.txt", &headed.replace("true\n", "true\n# A comment\n")),
    ] {
        let rows = rows(name, file);
        assert_eq!(
            rows[0]["answer"].as_str().unwrap().replace('\u{a0}', " "),
            "the dog"
        );
        assert_eq!(
            rows[1],
            json!({"question": "la casa", "answer": "the house\na & b"})
        );
        assert_eq!(
            rows[2],
            json!({"question": "It is _____.", "answer": "Lima"})
        );
    }
    let filed = rows(
        "a.txt",
        "#separator:tab\n#deck column:1\n#tags column:4\nSpanish\tuno\tone\tnumbers\n",
    );
    assert_eq!(
        (&filed[0]["question"], &filed[0]["answer"]),
        (&json!("uno"), &json!("one"))
    );
}

#[test]
fn what_is_no_list_is_told_why_and_where() {
    for (name, contents, words) in [
        (
            "a.json",
            "[{\"name\": \"Fox\"},\n{\"name\" \"Owl\"}]",
            &["a.json:2", "not valid JSON"][..],
        ),
        ("a.json", "{\"name\": \"Fox\"}", &["no list of cards"]),
        ("a.json", &"[".repeat(10_000), &["not valid JSON"]),
        (
            "a.txt",
            "#separator:tab\nuno;one\n",
            &["a.txt:1", "separator"],
        ),
        ("a.txt", "\n\n", &["no rows"]),
        (
            "a.docx",
            "PK",
            &["a spreadsheet", "JSON", "folder of pictures"],
        ),
        ("a.apkg", "PK", &["Notes in Plain Text"]),
    ] {
        Folder::with(&[(name, contents)])
            .run(&format!("build {name}"))
            .fails_with(words);
    }
}

#[test]
fn a_game_reads_no_json_or_text_from_outside_its_folder() {
    for data in ["../notes.txt", ".hidden/notes.txt"] {
        let game = format!("deck.cards.data = '{data}'");
        let folder = Folder::with(&[
            ("notes.txt", "private\n"),
            ("game/.hidden/notes.txt", "private\n"),
            ("game/game.toml", &game),
        ]);
        folder
            .run("list game")
            .fails_with(&["outside the game's folder"]);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gamepress"));
        let within = command
            .args(["list", "game.toml"])
            .current_dir(folder.path("game"));
        assert_eq!(within.output().unwrap().status.code(), Some(1));
    }
}

#[test]
fn a_short_list_of_cards_is_kept_and_tags_are_not() {
    let decks = |file: Value, flags: &str| -> Vec<usize> {
        let folder = Folder::with(&[("a.json", &file.to_string())]);
        let listed = folder
            .run(&format!("list a.json --json {flags}"))
            .succeeds()
            .json();
        let decks = listed["components"].as_array().unwrap().iter();
        decks
            .map(|deck| deck["rows"].as_array().unwrap().len())
            .collect()
    };
    let words = |count: usize| (0..count).map(|n| format!("Word {n}")).collect::<Vec<_>>();
    let cards = |count| -> Value {
        words(count)
            .iter()
            .map(|name| json!({"name": name, "hp": 1}))
            .collect()
    };
    let file =
        json!({"cards": cards(60), "bosses": cards(5), "tags": words(3), "by": [{"name": "Us"}]});
    assert_eq!(decks(file.clone(), ""), [60, 5]);
    assert_eq!(
        decks(json!({"tags": words(2), "words": words(12)}), ""),
        [12]
    );
    assert_eq!(decks(file, "--set deck.cards.sheet=tags"), [3]);
    assert_eq!(
        decks(json!({"black": words(9), "white": words(46)}), ""),
        [9, 46]
    );
}
