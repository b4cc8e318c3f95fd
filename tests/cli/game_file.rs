//! How a game file is read, and what is said when it is wrong.

use serde_json::{Value, json};

use crate::support::Folder;

fn components(game: &str, args: &str) -> Value {
    Folder::with(&[("game.toml", game)])
        .run(&format!("list . --json {args}"))
        .succeeds()
        .json()["components"]
        .take()
}

#[test]
fn components_keep_the_files_order_and_have_their_defaults() {
    let game = "[deck.a]\n[token.b]\n[deck.c]\nsize = '2x3in'\n[token.d]\nshape = 'hexagon'\nsize = 40\n[board.e]\ncount = 0";
    let found: Vec<Value> = components(game, "")
        .as_array()
        .unwrap()
        .iter()
        .map(|c| json!([c["name"], c["shape"], c["size_mm"]]))
        .collect();
    let expected = json!([
        ["a", "rectangle", [63.5, 88.9]],
        ["b", "circle", [25.0, 25.0]],
        ["c", "rectangle", [50.8, 76.2]],
        ["d", "hexagon", [40.0, 34.64]],
    ]);
    assert_eq!(json!(found), expected);
}

#[test]
fn rows_combine_and_count() {
    let game = "[rules]\nn = 2\n[deck.a]\ncards = [{ name = 'Imp', QTY = 5 }, { name = 'Elf', hp = 9 }, { name = 'Orc', count = 0 }]\n\
        each = { suit = ['x', 'y'] }\nfields = { hp = 1 }\ncount = 'rules.n + hp'\nwhere = { suit = 'Y' }";
    let expected = json!([
        {"count": 5, "fields": {"name": "Imp", "suit": "y", "hp": 1}},
        {"count": 11, "fields": {"name": "Elf", "hp": 9, "suit": "y"}},
    ]);
    assert_eq!(components(game, "")[0]["rows"], expected);
}

#[test]
fn variants_apply_in_order_and_set_comes_last() {
    let game = "[deck.a]\ncount = 1\nsize = 'tarot'\n[variants.two]\ndeck.a.count = 2\n[variants.three]\ndeck.a.count = 3";
    for (args, pieces) in [
        ("", 1),
        ("--variant three --variant two", 2),
        ("--set deck.a.count=7 --variant two", 7),
    ] {
        let deck = components(game, args)[0].take();
        assert_eq!(
            (&deck["pieces"], &deck["size_mm"]),
            (&json!(pieces), &json!([69.85, 120.65])),
            "{args}"
        );
    }
}

#[test]
fn a_language_is_picked_everywhere_and_falls_back_to_the_first() {
    let game = "[game]\nlanguages = ['en', 'ru', 'bg']\n[deck.a]\ndata = 'a.csv'\nwhere = { type = 'spell' }\n\
        fields = { note = { en = 'Hi', ru = 'Привет' }, stats = { hp = 1 } }";
    let folder = Folder::with(&[
        ("game.toml", game),
        (
            "a.csv",
            "type,type.ru,name,name.ru\nspell,чары,Bolt,\nunit,воин,Elf,Эльф",
        ),
    ]);
    let fields = |lang: &str| {
        folder
            .run(&format!("list . --json --lang {lang}"))
            .succeeds()
            .json()["components"][0]["rows"][0]["fields"]
            .take()
    };
    assert_eq!(
        fields("ru"),
        json!({"type": "чары", "name": "Bolt", "note": "Привет", "stats": {"hp": 1}})
    );
    assert_eq!(
        fields("bg"),
        json!({"type": "spell", "name": "Bolt", "note": "Hi", "stats": {"hp": 1}})
    );
    folder
        .run("list . --lang de")
        .fails_with(&["no language `de`", "game.toml:2"]);
}

#[test]
fn the_number_of_chips_follows_the_rules() {
    let listed = Folder::new()
        .run("list reversi --json --set rules.size=6")
        .succeeds()
        .json();
    assert_eq!(
        listed["components"]
            .as_array()
            .unwrap()
            .iter()
            .find(|c| c["name"] == "chip")
            .unwrap()["pieces"],
        36
    );
}

#[test]
fn a_fault_is_named_with_its_line_and_a_hint() {
    for (line, words) in [
        ("szie = 'poker'", "did you mean `size`?"),
        ("size = 0", "at least 1 mm"),
        ("size = 'pocker'", "did you mean `poker`?"),
        ("size = nan", "is not a size"),
        ("bleed = '5 furlongs'", "mm, cm, in or pt"),
        ("bleed = -1", "0 or more"),
        ("count = -1", "not a count"),
        ("count = 1.5", "not a count"),
        ("count = 'rules.sise'", "`sise`"),
        ("sides = 'long'", "long-edge"),
        ("each = { a = [] }", "at least one"),
        ("front = { file = 'a.png', rotate = 45 }", "90, 180 or 270"),
        (
            "front = { file = 'a.png', crop = [60, 0, 60, 0] }",
            "leaves anything",
        ),
        ("front = 'missing.svg'", "missing-file"),
        ("front = \"art\\card.svg\"", "forward slashes"),
        ("front = \"art\\front.svg\"", "`art/front.svg`"),
        ("count = 0", "no pieces"),
        ("data = 'notes.doc'", ".csv"),
        ("size = '500x700mm'", "piece-too-large"),
    ] {
        let folder = Folder::with(&[("game.toml", &format!("[deck.a]\n{line}\n"))]);
        folder
            .run("build .")
            .fails_with(&["game.toml:", words, "hint: "]);
        assert!(!folder.path("out").exists(), "{line}");
    }
}

#[test]
fn all_faults_come_in_one_run_even_those_of_unused_variants() {
    let game = "[print]\npapper = 'a4'\ndpi = 0\n[rules]\nengine = 'reversi'\nsize = 7\n[deck.a]\n[variants.x]\nrules.gaol = 'most'";
    let folder = Folder::with(&[("game.toml", game)]);
    folder.run("list .").fails_with(&[
        "game.toml:2",
        "game.toml:3",
        "game.toml:6",
        "game.toml:9",
        "did you mean `goal`?",
    ]);
}

#[test]
fn a_later_format_asks_for_an_upgrade_and_nothing_else() {
    let run = Folder::with(&[("game.toml", "format = 2\n[hologram.a]")])
        .run("list .")
        .fails_with(&["upgrade gamepress", "game.toml:1"]);
    assert!(!run.stderr.contains("hologram"));
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let folder = Folder::new();
    folder
        .run("list reversy")
        .fails_with(&["did you mean `reversi`?"]);
    folder
        .run("list reversi --variant larg")
        .fails_with(&["did you mean `large`?"]);
    folder
        .run("list reversi --set print.papr=a3")
        .fails_with(&["--set print.papr=a3", "`paper`"]);
    folder
        .run("list reversi --set token.chips.count=3")
        .fails_with(&["did you mean `chip`?"]);
    assert_eq!(folder.run("list reversi --set nonsense").status, 2);
}

#[test]
fn a_games_text_cannot_command_the_terminal() {
    let folder = Folder::with(&[(
        "game.toml",
        "[game]\ntitle = \"a\\u001b[2Jb\\u009b\"\n[deck.a]",
    )]);
    for args in ["list .", "list . --json"] {
        assert!(
            !folder
                .run(args)
                .succeeds()
                .stdout
                .contains(['\u{1b}', '\u{9b}']),
            "{args}"
        );
    }
}

#[test]
fn json_holds_one_object_even_when_the_game_cannot_be_read() {
    for command in ["list", "simulate", "check"] {
        assert_eq!(
            Folder::new()
                .run(&format!("{command} gone.toml --json"))
                .codes(),
            ["missing-file"]
        );
    }
}

#[test]
fn a_list_of_one_column_keeps_every_card() {
    for (text, heading, cards) in [
        (
            "event\nDraw; discard\nGain 1; lose 2\nSkip; draw\nPass",
            "event",
            4,
        ),
        ("Word\ncat\nname\ndog", "Word", 3),
        ("rank\nKing\nCount\nBaron", "rank", 3),
        ("Question:,Answer:\nWhat is it?,Id\nWho?,Me", "Question:", 2),
        ("My cards\nname\ncat\ndog", "name", 2),
    ] {
        let deck = Folder::with(&[("a.csv", text)])
            .run("list a.csv --json")
            .succeeds()
            .json()["components"][0]
            .take();
        assert!(
            deck["pieces"] == cards && deck["rows"][0]["fields"][heading].is_string(),
            "{text}: {deck}"
        );
    }
    let unquoted = Folder::with(&[("a.csv", "question\nWho?\nCats, or dogs?\nTea, or coffee?")]);
    unquoted
        .run("list a.csv")
        .fails_with(&["a.csv:3", "quotes"]);
}

#[test]
fn millions_of_values_are_refused_before_they_are_parsed() {
    let folder = Folder::with(&[(
        "game.toml",
        &format!("[deck.a]\nfields.x = [{}]", "1,".repeat(2_000_000)),
    )]);
    folder
        .run("list .")
        .fails_with(&["limit-exceeded", "spreadsheet"]);
}
