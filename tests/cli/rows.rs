//! Changes to single rows, sizes that follow the row, and zones.

use serde_json::{Value, json};

use crate::support::Folder;

const CARDS: &str = "id,name,name.ru,cost,count\nD1,Dragon,Дракон,5,\nM1,St. Mary's Mill,,2,0\nP1,Pedlar,,1,\nP2,Pedlar,,3,2";
const GAME: &str = "[game]\nlanguages = ['en', 'ru']\n[deck.cards]\ndata = 'cards.csv'\n\
    [variants.dear]\ndeck.cards.row.Dragon.cost = 9\n[variants.stray]\ndeck.cards.cards.24.cost = 7";

fn folder() -> Folder {
    Folder::with(&[("game.toml", GAME), ("cards.csv", CARDS)])
}

/// Each row's id, cost and count.
fn listed(args: &[&str]) -> Value {
    let run = folder()
        .run_with_input(&[&["list", ".", "--json"], args].concat(), "")
        .succeeds();
    let row = |row: &Value| json!([row["fields"]["id"], row["fields"]["cost"], row["count"]]);
    run.json()["components"][0]["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

#[test]
fn one_row_is_changed_by_its_name_or_id() {
    for (args, index, expected) in [
        (
            &["--set", "deck.cards.row.dragon.cost=7"][..],
            0,
            json!(["D1", 7, 1]),
        ),
        (
            &["--variant", "dear", "--lang", "ru"],
            0,
            json!(["D1", 9, 1]),
        ),
        (
            &["--set", "deck.cards.row.Дракон.Cost=4", "--lang", "ru"],
            0,
            json!(["D1", 4, 1]),
        ),
        (
            &["--set", "deck.cards.row.\"St. Mary's Mill\".count=3"],
            1,
            json!(["M1", "2", 3]),
        ),
        (
            &["--set", "deck.cards.row.P2.qty=5"],
            2,
            json!(["P2", "3", 5]),
        ),
        (
            &["--set", "deck.cards.row.Pedlar#2.cost=0"],
            2,
            json!(["P2", 0, 2]),
        ),
        (
            &["--set", "deck.cards.row.Dragon.count=0"],
            0,
            json!(["P1", "1", 1]),
        ),
    ] {
        assert_eq!(listed(args)[index], expected, "{args:?}");
    }
}

#[test]
fn a_changed_row_is_printed_whatever_its_source() {
    let game = "[deck.a]\ncards = [{ name = 'Imp', text = 'old' }]\n[deck.b]\neach = { suit = ['sun', 'moon'] }\n[deck.c]";
    let args = "--set deck.a.row.Imp.text=Alpha --set deck.b.row.moon.text=Beta --set deck.c.row.c.text=Gamma";
    let text = crate::card::text_of(&Folder::with(&[("game.toml", game)]).pdf(args));
    assert!(
        ["Alpha", "Beta", "Gamma"]
            .iter()
            .all(|word| text.matches(word).count() == 1)
            && !text.contains("old"),
        "{text}"
    );
}

#[test]
fn setting_a_row_that_is_not_there_is_an_error() {
    for (args, words) in [
        (
            "--set deck.cards.row.Dragn.cost=7",
            "did you mean `Dragon`?",
        ),
        ("--set deck.cards.row.Pedlar.cost=7", "row.P1 or row.P2"),
        ("--set deck.cards.row.Dragon.cots=7", "did you mean `cost`?"),
        ("--set deck.cards.row.Dragon=7", "name the field too"),
        ("--set deck.cards.row.Dragon.count=-1", "not a count"),
        ("--set deck.cards.cards.24.cost=7", "no row `24`"),
        (
            "--set deck.cards.cards.Dragon.cost=7",
            "deck.cards.row.Dragon.cost",
        ),
        ("--variant stray", "game.toml:8"),
    ] {
        folder().run(&format!("list . {args}")).fails_with(&[words]);
    }
    folder()
        .run("list cards.csv --set deck.cards.cards.0.cost=7")
        .fails_with(&["no row `0`"]);
}

#[test]
fn a_variant_changes_an_item_of_a_list_as_set_does() {
    let game = "[deck.a]\ncards = [{ n = 1 }, { n = 2 }]\n[variants.x]\ndeck.a.cards.1.n = 5\n[variants.y]\ndeck.a.cards.2.n = 5";
    let folder = Folder::with(&[("game.toml", game)]);
    let rows =
        folder.run("list . --json --variant x").succeeds().json()["components"][0]["rows"].take();
    assert_eq!(
        rows,
        json!([{"count": 1, "fields": {"n": 1}}, {"count": 1, "fields": {"n": 5}}])
    );
    folder
        .run("list . --variant y")
        .fails_with(&["no item `2`", "game.toml:6"]);
}

#[test]
fn each_row_may_have_a_size_of_its_own() {
    let game = "[deck.a]\ndata = 'a.csv'\nsize = '{{ size }}'";
    let folder = Folder::with(&[
        ("game.toml", game),
        ("a.csv", "name,size\nBig,tarot\nSmall,40x50mm\nUsual,"),
    ]);
    folder.run("export . --to svg").succeeds();
    let manifest = std::fs::read_dir(folder.path("out"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("manifest.json");
    let manifest = std::fs::read_to_string(manifest)
        .unwrap()
        .replace(char::is_whitespace, "");
    assert!(
        ["[69.85,120.65]", "[40.0,50.0]", "[63.5,88.9]"]
            .iter()
            .all(|size| manifest.contains(size)),
        "{manifest}"
    );
    assert!(!crate::card::text_of(&folder.pdf("")).contains("tarot"));
    folder.write("a.csv", "name,size\nBig,tarot\nOdd,huge");
    folder
        .run("list .")
        .fails_with(&["a.csv:3", "`huge` is not a size"]);
}

#[test]
fn a_folder_of_pictures_is_a_deck() {
    let picture = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 5 7'><rect width='5' height='7'/></svg>";
    let folder = Folder::with(&[
        ("photos/cat 10.svg", picture),
        ("photos/cat 2.svg", picture),
        ("photos/notes.txt", ""),
    ]);
    let rows = folder.run("list photos --json").succeeds().json()["components"][0]["rows"].take();
    assert_eq!(
        [&rows[0]["fields"]["name"], &rows[1]["fields"]["name"]],
        ["cat 2", "cat 10"]
    );
    folder.run("build photos/").succeeds();
    assert!(folder.path("out/photos.pdf").exists());
    folder.run("new copy --from photos").succeeds();
    assert_eq!(
        folder.run("list copy --json").succeeds().json()["components"][0]["rows"],
        rows
    );
}

#[test]
fn a_wrong_zone_is_named_with_its_line_and_a_hint() {
    let pieces = "[deck.cards]\n[board.map]\nlayout = 'grid'\ncells = [3, 2]\n[zone.hand]\neach = 'player'\n";
    for (zone, words) in [
        ("starts = 'crads'", "did you mean `cards`?"),
        ("starts = ['cards', 'cards']", "already"),
        ("starts = 'cards'\neach = 'player'", "enough copies"),
        ("starts = 'cards'\ncount = 3", "which of these zones"),
        ("seen = 'owner'", "nobody owns"),
        ("seen = 'al'", "did you mean `all`?"),
        ("refill = 'hnad'", "did you mean `hand`?"),
        ("refill = 'hand'", "this zone is common"),
        ("refill = 'z'", "from itself"),
        ("count = [2, 3]\non = 'map'", "3 × 2"),
        ("count = [5000, 5000]", "limit-exceeded"),
        ("on = 'cards'", "no board `cards`"),
        ("shufle = false", "did you mean `shuffle`?"),
    ] {
        let folder = Folder::with(&[("game.toml", &format!("{pieces}[zone.z]\n{zone}"))]);
        folder.run("list .").fails_with(&["game.toml:8", words]);
    }
}

#[test]
fn a_row_is_called_the_same_in_every_design() {
    let game = "deck.pack.each = { suit = ['hearts'], rank = [7, 8] }
        deck.quiz.cards = [{ answer = 'Because', question = 'Why?' }]
        deck.foes = { cards = [{ hp = 5, Monster = 'Troll' }], columns.title = 'Monster' }";
    for design in ["plain", "playing", "party"] {
        let listed = Folder::with(&[("game.toml", game)])
            .run(&format!("list . --design {design}"))
            .succeeds()
            .stdout;
        let names: Vec<&str> = listed
            .lines()
            .filter_map(|line| line.trim().strip_prefix("1 × "))
            .collect();
        assert_eq!(names, ["hearts 7", "hearts 8", "Why?", "Troll"], "{design}");
    }
}

/// One field of each row of the first component, and the row's count.
fn column(folder: &Folder, flags: &str, field: &str) -> Value {
    let listed = folder
        .run(&format!("list --json {flags}"))
        .succeeds()
        .json();
    let rows = listed["components"][0]["rows"].as_array().unwrap();
    rows.iter()
        .map(|row| json!([row["fields"][field], row["count"]]))
        .collect()
}

#[test]
fn a_translation_has_the_same_rows_and_copies() {
    let cards = "[game]\nlanguages = ['en', 'ru']\n[deck.cards]\ncards = [
        { name = 'Bolt', type = { en = 'Spell', ru = 'Чары' } }, { name = 'Imp', type = 'Beast' }]\n";
    for (key, expected) in [
        ("where.type = 'Spell'", json!([["Bolt", 1]])),
        (
            "where.type = { en = 'Spell', ru = 'Чары' }",
            json!([["Bolt", 1]]),
        ),
        (
            r#"count = "3 if type == 'Spell' else 1""#,
            json!([["Bolt", 3], ["Imp", 1]]),
        ),
    ] {
        let folder = Folder::with(&[("game.toml", &format!("{cards}{key}"))]);
        for flags in [".", ". --lang ru"] {
            assert_eq!(column(&folder, flags, "name"), expected, "{key} {flags}");
        }
    }
}

#[test]
fn a_language_may_have_counts_of_its_own() {
    let cards = "name,set,count,count.ru,freq,freq.ru\nA,base,9,8,,\nB,base,,,2,3";
    let game = "game.languages = ['en', 'ru']\n[deck.cards]\ndata = 'c.csv'\nwhere.set = 'base'\ncount = 'freq or 1'";
    let folder = Folder::with(&[("game.toml", game), ("c.csv", cards)]);
    assert_eq!(
        column(&folder, ". --lang ru", "name"),
        json!([["A", 8], ["B", 3]])
    );
}

#[test]
fn a_language_may_have_a_filter_of_its_own() {
    let game =
        "game.languages = ['en', 'ru']\n[deck.cards]\nwhere.set = { en = 'west', ru = 'east' }
        cards = [{ name = 'A', set = 'west' }, { name = 'B', set = 'east' }]";
    let folder = Folder::with(&[("game.toml", game)]);
    assert_eq!(column(&folder, ". --lang ru", "name"), json!([["B", 1]]));
}

#[test]
fn a_count_that_tests_a_column_is_worked_out_for_each_row() {
    let game = "[deck.spells]\ncount = '2 if rare else 0'
        cards = [{ name = 'Bolt', rare = true }, { name = 'Fog', rare = false }]\n[token.pawn]";
    let folder = Folder::with(&[("game.toml", game)]);
    assert_eq!(column(&folder, ".", "name"), json!([["Bolt", 2]]));
}

#[test]
fn a_translated_track_finds_a_space_by_its_first_name() {
    let track = "space,name,name.ru,to\n1,Bridge,Мост,Mill\n2,Mill,Мельница,\n3,Home,Дом,";
    let game = "game.languages = ['en', 'ru']\n[board.track]\nlayout = 'track'\ndata = 'track.csv'";
    let folder = Folder::with(&[("game.toml", game), ("track.csv", track)]);
    let listed = folder.run("list . --json --lang ru").succeeds().stdout;
    assert!(
        listed.contains("Мельница") && !listed.contains("Mill"),
        "{listed}"
    );
}

#[test]
fn without_takes_a_sentence_out_of_its_translation_or_says_that_it_cannot() {
    let cards = "name,text,text.ru\nMud,Draw a card. Miss a turn.,Возьми карту. Пропусти ход.\n\
        Bog,Miss a turn.,Стоп! Пропусти ход.\nFen,Draw a card. Miss a turn.,Возьми карту и жди.";
    let game = "[game]\nlanguages = ['en', 'ru']\nwithout = 'miss a turn'\n[deck.cards]\ndata = 'cards.csv'";
    let folder = Folder::with(&[("game.toml", game), ("cards.csv", cards)]);
    assert_eq!(
        column(&folder, ". --lang ru", "text"),
        json!([["Возьми карту.", 1], ["", 1], ["Возьми карту и жди.", 1]])
    );
    let said = folder.run("build . --lang ru").succeeds().stderr;
    assert!(
        said.contains("unplayed-text") && said.contains("cards.csv:4"),
        "{said}"
    );
    assert_eq!(
        folder.run("check . --json --set game.without=trun").codes(),
        ["unread-option"]
    );
}

#[test]
fn the_file_beside_a_list_may_have_variants() {
    let beside = "deck.cards.count = 2\n[variants.many]\ndeck.cards.count = 5";
    let folder = Folder::with(&[("a.csv", "name\nImp"), ("a.csv.toml", beside)]);
    assert_eq!(column(&folder, "a.csv", "name"), json!([["Imp", 2]]));
    assert_eq!(
        column(&folder, "a.csv --variant many", "name"),
        json!([["Imp", 5]])
    );
    folder
        .run("list a.csv --variant mny")
        .fails_with(&["`many`"]);
}

#[test]
fn a_suggested_flag_is_quoted_for_the_shell() {
    let setting = "--set deck.cards.columns.hide=Weight(kg)";
    let folder = Folder::with(&[("a.csv", "name,Weight(kg)\nImp,3\nOrc,9")]);
    let said = folder.run("build a.csv").stdout;
    assert!(
        said.contains("'deck.cards.columns.hide=Weight(kg)'") && !said.contains(setting),
        "{said}"
    );
}
