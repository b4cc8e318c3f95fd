//! Spreadsheets as people save them give the rows of a clean one, or a message that names the cause.

use serde_json::{Value, json};

use crate::support::{Folder, Run, has_program};
use crate::workbook::{
    ods, ods_parts, ods_row, xlsx, xlsx_formatted, xlsx_parts, xlsx_row, zipped,
};

fn list(name: &str, bytes: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new();
    folder.write(name, bytes);
    folder.run(&format!("list {name} --json {options}"))
}

#[track_caller]
fn rows(run: Run) -> Value {
    run.succeeds().json()["components"][0]["rows"].take()
}

#[test]
fn a_byte_order_mark_is_no_part_of_the_first_heading() {
    let read = rows(list("cards.csv", "\u{feff}name,qty\r\nElf,2", ""));
    assert_eq!(read, json!([{"count": 2, "fields": {"name": "Elf"}}]));
}

#[test]
fn every_way_to_write_the_same_table_reads_the_same() {
    let expected = json!([
        {"count": 2, "fields": {"name": "Elf", "text": "Run, hide; wait", "cost": "007"}},
        {"count": 1, "fields": {"name": "Imp", "text": "", "cost": "+1"}},
    ]);
    let clean = "name,text,cost,qty\nElf,\"Run, hide; wait\",007,2\nImp,,+1,\n";
    let semicolons = "name;text;cost;qty\nElf;\"Run, hide; wait\";007;2\nImp;;+1;\n";
    for text in [
        clean,
        semicolons,
        &clean.replace('\n', "\r\n"),
        &clean.replace('\n', "\r"),
        &clean.replace('\n', "\n\n,,,\n"),
        &clean.replace('\n', ",,\n"),
        &format!("{clean}Total,,,2\n"),
        &format!("```csv\n{clean}```\n"),
        &format!("sep=;\r\n{semicolons}"),
        &format!("My cards, second draft\n\n{semicolons}"),
        &format!("My cards,,,\nVersion:,3,,\n,,,\n{clean}"),
        &format!("{clean}name,text,cost,qty\n\u{1a}"),
        "name\ttext\tcost\tqty\nElf\tRun, hide; wait\t007\t2\nImp\t\t+1",
        " name , text, cost , QTY\nElf, \"Run, hide; wait\" , 007, 2\nImp, , +1",
        ",name,,text,cost,qty\n0,Elf,redraw,\"Run, hide; wait\",007,2\n1,Imp,,,+1,\n,,a note,,,",
    ] {
        assert_eq!(rows(list("cards.csv", text, "")), expected, "{text:?}");
    }
}

#[test]
fn encodings_are_recognised() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let russian = "Лесной эльф прячется в чаще";
    let french = "L’épée du général coûte 5 €";
    let table = |name: &str| format!("name;qty\r\n{name};2\r\n");
    for (name, bytes) in [
        (
            russian,
            encoding_rs::WINDOWS_1251
                .encode(&table(russian))
                .0
                .into_owned(),
        ),
        (
            french,
            encoding_rs::WINDOWS_1252
                .encode(&table(french))
                .0
                .into_owned(),
        ),
        (
            russian,
            utf16(&format!("\u{feff}{}", table(russian)), u16::to_le_bytes),
        ),
        (
            russian,
            utf16(&format!("\u{feff}{}", table(russian)), u16::to_be_bytes),
        ),
        (russian, utf16(&table(russian), u16::to_le_bytes)),
    ] {
        assert_eq!(
            rows(list("cards.csv", bytes, "")),
            json!([{"count": 2, "fields": {"name": name}}])
        );
    }
}

#[test]
fn cells_keep_their_quotes_commas_and_line_breaks() {
    for (text, cell) in [
        ("text,n\n\"one\r\ntwo \"\"2\"\"\",1", "one\ntwo \"2\""),
        ("text,n\n\"Big\" Joe,1", "\"Big\" Joe"),
        ("text,n\na 12\" ruler,1", "a 12\" ruler"),
        ("text;n\n1,5;2,5\n3,5;4,5", "1,5"),
        ("text\nstop; go\nup; down", "stop; go"),
        ("word\napple\npear; ripe\nplum", "apple"),
    ] {
        let read = rows(list("cards.csv", text, ""));
        assert_eq!(
            read[0]["fields"]
                .as_object()
                .unwrap()
                .values()
                .next()
                .unwrap(),
            cell,
            "{text:?}"
        );
    }
}

#[test]
fn a_fault_names_its_line() {
    for (text, words) in [
        (
            "name,text\r\nElf,\"a\r\nb\"\r\n\r\nImp,run, hide",
            ["cards.csv:5", "3 cells, under 2 headings"],
        ),
        (
            "kind,motto\nElf,run, hide\nImp,wait\nOrc,hit",
            ["cards.csv:2", "3 cells"],
        ),
        (
            "name,text\nElf,\"open\nImp,shut",
            ["cards.csv:2", "never closed"],
        ),
        (
            "name,text\nElf,\"open\nImp,\"shut\"",
            ["cards.csv:2", "never closed"],
        ),
        (
            "Title\nname,cost,Name\nElf,1,Imp",
            ["cards.csv:2", "columns A and C"],
        ),
        ("name,qty\nElf,2\nImp,lots", ["cards.csv:3", "`lots`"]),
        ("name,qty\n", ["cards.csv:1", "no rows"]),
        ("", ["cards.csv", "no rows"]),
    ] {
        list("cards.csv", text, "").fails_with(&words);
    }
    list("cards.xlsx", "name\nElf", "").fails_with(&["cards.xlsx", "save it again"]);
    list("cards.xls", "<html><table>", "").fails_with(&["cards.xls", "save it again"]);
    list("cards.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "").fails_with(&["cannot be read"]);
    list("cards.csv", "name\nElf", "--set deck.cards.sheet=Spells").fails_with(&["no worksheets"]);
}

#[test]
fn both_kinds_of_workbook_give_cells_as_shown() {
    let headings = ["name", "cost", "odds", "day", "id", "time", "rare", "text"];
    let expected = json!([{"count": 1, "fields": {
        "name": "Elf & co", "cost": "3.5", "odds": "25%", "day": "2024-03-01", "id": "007", "time": "1:30", "rare": false, "text": "a  b\nc",
    }}]);
    let styled = |style: u8, value: &str| format!(r#"<c s="{style}"><v>{value}</v></c>"#);
    let numbers = [
        styled(0, "3.50"),
        styled(1, "0.25"),
        styled(2, "45352"),
        styled(3, "7"),
        styled(4, "0.0625"),
    ]
    .concat();
    let excel = [
        xlsx_row(&["Draft"]),
        xlsx_row(&headings),
        xlsx_row(&[
            "Elf &amp; co",
            &numbers,
            r#"<c t="b"><v>0</v></c>"#,
            "a  b\nc",
        ]),
    ];
    assert_eq!(
        rows(list("cards.xlsx", xlsx(&excel.concat()), "")),
        expected
    );

    let typed = |kind: &str, value: &str, shown: &str| {
        format!(
            r#"<table:table-cell office:value-type="{kind}" office:{value}><text:p>{shown}</text:p></table:table-cell>"#
        )
    };
    let cells = [
        "Elf &amp; co",
        &typed("float", r#"value="3.5""#, "3.5"),
        &typed("percentage", r#"value="0.25""#, "25%"),
        &typed("date", r#"date-value="2024-03-01T00:00:00""#, "03/01/24"),
        &typed("float", r#"value="7""#, "007"),
        &typed("time", r#"time-value="PT01H30M00S""#, "1:30"),
        &typed("boolean", r#"boolean-value="false""#, "FALSCH"),
        r#"<table:table-cell><office:annotation><text:p>a comment</text:p></office:annotation>
           <text:p>a <text:s/><text:span>b</text:span></text:p><text:p>c</text:p></table:table-cell>"#,
    ];
    let padding = r#"<table:table-cell table:number-columns-repeated="16384"/>"#;
    let open = [
        ods_row(1, &headings),
        ods_row(1, &cells),
        ods_row(1_048_574, &[padding]),
    ];
    assert_eq!(rows(list("cards.ods", ods(&open.concat()), "")), expected);
}

#[test]
fn sheet_picks_a_worksheet_and_the_default_is_the_first_one_in_use() {
    let excel = |name| xlsx_row(&["name"]) + &xlsx_row(&[name]);
    let sheets = [
        ("Old", "hidden", &*excel("Orc")),
        ("Notes", "visible", &xlsx_row(&["to do"])),
        ("Units", "visible", &excel("Elf")),
        ("Spells", "visible", &excel("Zap")),
    ];
    let open = |name| ods_row(1, &["name"]) + &ods_row(1, &[name]);
    let tables = [
        ("Blank", ""),
        ("Units", &*open("Elf")),
        ("Spells", &open("Zap")),
    ];
    for (file, bytes) in [
        ("cards.xlsx", zipped(&xlsx_parts(&sheets, ""))),
        ("cards.ods", zipped(&ods_parts(&tables))),
    ] {
        assert_eq!(rows(list(file, &bytes, ""))[0]["fields"]["name"], "Elf");
        assert_eq!(
            rows(list(file, &bytes, "--set deck.cards.sheet=spells"))[0]["fields"]["name"],
            "Zap"
        );
        list(file, &bytes, "--set deck.cards.sheet=Spels").fails_with(&["did you mean `Spells`"]);
    }
}

#[test]
fn a_cell_without_a_value_is_named() {
    let excel = |cell| xlsx(&(xlsx_row(&["name", "cost"]) + &xlsx_row(&["Elf", cell])));
    list("cards.xlsx", excel(r#"<c t="e"><v>#DIV/0!</v></c>"#), "").fails_with(&[
        "cards.xlsx:2",
        "B2",
        "#DIV/0!",
    ]);
    list("cards.xlsx", excel("<c><f>1+1</f><v/></c>"), "")
        .fails_with(&["B2", "without its result"]);
    assert_eq!(
        rows(list(
            "cards.xlsx",
            excel(r#"<c t="str"><f>""</f><v></v></c><c s="1"/>"#),
            ""
        ))[0]["fields"]["cost"],
        ""
    );
    let error = r#"<table:table-cell office:value-type="string" calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell>"#;
    let open =
        ods_row(1, &["name", "cost"]) + &ods_row(3, &["Elf", "1"]) + &ods_row(1, &["Imp", error]);
    list("cards.ods", ods(&open), "").fails_with(&["cards.ods:5", "B5", "#REF!"]);
}

/// A value, its format, and what LibreOffice shows for it, unless that depends on the locale or on colour.
const FORMATS: &[(&str, &str, &str)] = &[
    ("0.001041666666666667", "m:ss", "1:30"),
    ("0.001041666666666667", "[s]", "90"),
    ("1.5", "[h]:mm", "36:00"),
    ("0.75", "h:mm AM/PM", "6:00 PM"),
    ("0", r#"0;-0;"Free""#, "Free"),
    ("1", "+0;-0;0", "+1"),
    ("2", "0.0", "2.0"),
    ("1.005", "0.00", "1.01"),
    ("3", r#"0" gold""#, "3 gold"),
    ("-3", r#""Lv "General"#, "-Lv 3"),
    ("1", r#"[=1]0" coin";0" coins""#, "1 coin"),
    ("2", r#"[=1]0" coin";0" coins""#, "2 coins"),
    ("1500", r#"[>=1000]0.0,"k";0"#, "1.5k"),
    ("1234567.891", "#,##0.00", "1,234,567.89"),
    ("-1200", "\"$\"#,##0_);(\"$\"#,##0)", "($1,200)"),
    ("0.07", "0%", "7%"),
    ("1.5", "# ?/?", "1 1/2"),
    ("1234", "0.00E+00", "1.23E+03"),
    ("45352", "dd.mm.yyyy", "01.03.2024"),
    ("45352", "dddd d mmmm", "Friday 1 March"),
    ("45352", "[$-419]d mmmm yyyy", "1 марта 2024"),
    ("-10000", "d mmmm yyyy", "13 August 1872"),
    ("45352", "[$-F800]dddd, mmmm dd, yyyy", "2024-03-01"),
];

fn formatted_workbook() -> Vec<u8> {
    xlsx_formatted(
        &FORMATS
            .iter()
            .map(|(value, format, _)| (*value, *format))
            .collect::<Vec<_>>(),
    )
}

#[track_caller]
fn assert_shown(run: Run, file: &str) {
    let rows = rows(run);
    for (index, (_, format, shown)) in FORMATS.iter().enumerate() {
        let printed = rows[index]["fields"]["value"].as_str().unwrap();
        assert_eq!(
            printed.split_whitespace().collect::<Vec<_>>().join(" "),
            *shown,
            "{format} in {file}"
        );
    }
}

#[test]
fn every_format_applies() {
    assert_shown(list("cards.xlsx", formatted_workbook(), ""), "xlsx");
    let red = rows(list(
        "cards.xlsm",
        xlsx_formatted(&[("-4", "0;[Red]0")]),
        "",
    ));
    assert_eq!(red[0]["fields"]["value"], "-4");
}

#[test]
fn files_that_libreoffice_saved_read_the_same() {
    if !has_program("soffice") {
        return;
    }
    let folder = Folder::new();
    folder.write("cards.xlsx", formatted_workbook());
    for ending in ["xls", "ods"] {
        let mut office = std::process::Command::new("soffice");
        office
            .arg(format!(
                "-env:UserInstallation=file://{}",
                folder.path("profile").display()
            ))
            .env("LC_ALL", "C");
        let saved = office
            .current_dir(folder.root())
            .args(["--headless", "--convert-to", ending, "cards.xlsx"])
            .output();
        assert!(saved.unwrap().status.success());
        assert_shown(folder.run(&format!("list cards.{ending} --json")), ending);
    }
}

fn with_template(workbook: Vec<u8>, keys: &str, tags: &str) -> Folder {
    let game = format!("[deck.cards]\ndata = 'cards.xlsx'\nfront = 'card.svg'\n{keys}");
    let card = format!(
        r#"<svg viewBox="0 0 63.5 88.9"><text x="6" y="12" font-size="3">{tags}</text></svg>"#
    );
    let folder = Folder::with(&[("game.toml", &game), ("card.svg", &card)]);
    folder.write("cards.xlsx", workbook);
    folder
}

#[test]
fn a_formatted_number_is_still_a_number() {
    let workbook = xlsx_formatted(&[
        ("3", r#"0" gold""#),
        ("0.25", "0%"),
        ("0", r#"0;-0;"Free""#),
    ]);
    let right = "game.rows.cards | sum(attribute='value') == 3.25 and value * 4 in [12, 1, 0] and value < 4 \
        and value ~ '' in ['3 gold', '25%', 'Free']";
    let folder = with_template(
        workbook,
        "count = 'value * 4'",
        &format!("{{{{ 'yes' if {right} else wrong }}}}"),
    );
    let counts: Vec<Value> = rows(folder.run("list . --json"))
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["count"].clone())
        .collect();
    assert_eq!(counts, [12, 1]);
    folder.run("check . --strict").succeeds();
}

#[test]
fn a_broken_cell_stops_only_what_uses_it() {
    let workbook = || {
        xlsx(&(xlsx_row(&["name", "ratio"]) + &xlsx_row(&["Elf", r#"<c t="e"><v>#REF!</v></c>"#])))
    };
    with_template(workbook(), "", "{{ name }}")
        .run("build .")
        .succeeds();
    list(
        "cards.xlsx",
        workbook(),
        "--set deck.cards.columns.hide=ratio",
    )
    .succeeds();
    for (keys, tags) in [
        ("", "{{ ratio }}"),
        ("", "{{ row.ratio + 1 }}"),
        ("where = { ratio = 1 }", "{{ name }}"),
    ] {
        with_template(workbook(), keys, tags)
            .run("build .")
            .fails_with(&["cards.xlsx:2", "B2", "#REF!"]);
    }
}

#[test]
fn the_worksheets_of_cards_are_told_from_the_notes() {
    let table = |rows: &[&[&str]]| rows.iter().map(|row| xlsx_row(row)).collect::<String>();
    let notes = table(&[
        &["About this deck"],
        &["Print on thick card."],
        &["Version 3, for the club night."],
    ]);
    let log = table(&[&["Version", "Description"], &["1", "First"]]);
    let units = table(&[&["Monster", "HP", "Bite"], &["Elf", "1", "2"]]);
    let spells = table(&[&["name"], &["Zap"]]);
    let sheets = [
        ("Start", "visible", &*notes),
        ("Changelog", "visible", &log),
        ("Units", "visible", &units),
        ("Big Spells", "visible", &spells),
    ];
    let decks = |run: Run| {
        let listed = run.succeeds().json();
        listed["components"]
            .as_array()
            .unwrap()
            .iter()
            .map(|deck| deck["name"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        decks(list(
            "cards.xlsx",
            zipped(&xlsx_parts(&sheets[..3], "")),
            ""
        )),
        ["cards"]
    );
    let story = [sheets[2], ("Settings", "visible", &units)];
    assert_eq!(
        decks(list("cards.xlsx", zipped(&xlsx_parts(&story, "")), "")),
        ["units", "settings"]
    );
    let workbook = zipped(&xlsx_parts(&sheets, ""));
    assert_eq!(
        decks(list("cards.xlsx", &workbook, "--set deck.cards.size=tarot")),
        ["units", "big-spells"]
    );

    let check = with_template(workbook.clone(), "", "{{ monster }}")
        .run("check . --json")
        .succeeds();
    assert_eq!(check.codes(), ["unread-sheet"]);
    assert!(
        check.stdout.contains("`Units`")
            && check.stdout.contains("`Big Spells`")
            && !check.stdout.contains("Changelog")
    );
    for keys in [
        "sheet = 'Units'",
        "[deck.spells]\ndata = 'cards.xlsx'\nsheet = 'big spells'",
    ] {
        with_template(workbook.clone(), keys, "{{ monster }}")
            .run("check . --strict")
            .succeeds();
    }
}

#[test]
fn a_list_without_headings_keeps_its_first_row() {
    for (text, first, count) in [
        ("Apple\nPear\nPlum", json!({"name": "Apple"}), 3),
        ("ice cream\npear\nplum", json!({"name": "ice cream"}), 3),
        ("Apple", json!({"name": "Apple"}), 1),
        (
            "Peasant,1,\nKnight,3,Deal 2 damage.\nWizard,4,Draw two cards.\nThief,2,Steal a coin.",
            json!({"name": "Peasant", "value": "1", "text": ""}),
            4,
        ),
        (
            "Details,Values,\nname,cost,text\nImp,1,Hop.",
            json!({"name": "Imp", "cost": "1", "text": "Hop."}),
            1,
        ),
        (
            "Players:,4\nHand size:,5\nname,cost,text\nImp,1,Hop.",
            json!({"name": "Imp", "cost": "1", "text": "Hop."}),
            1,
        ),
        ("Cat,3\nDog,2", json!({"name": "Cat", "value": "3"}), 2),
        (
            "What is the capital of Peru?,Lima\nWhich planet is red?,Mars",
            json!({"question": "What is the capital of Peru?", "answer": "Lima"}),
            2,
        ),
        ("Words\nApple\nPear", json!({"Words": "Apple"}), 2),
        ("fruit\nApple\nPear", json!({"fruit": "Apple"}), 2),
        ("Points\n1\n2", json!({"Points": "1"}), 2),
        (
            "Building,2,3\nFarm,1,2",
            json!({"Building": "Farm", "2": "1", "3": "2"}),
            1,
        ),
    ] {
        let read = rows(list("list.csv", text, ""));
        assert_eq!(
            (&read[0]["fields"], read.as_array().unwrap().len()),
            (&first, count),
            "{text}"
        );
    }
    for (tags, count) in [("{{ animal }}", 2), ("{{ name }}", 3)] {
        let workbook = xlsx(
            &["Animal", "Cat", "Dog"]
                .map(|word| xlsx_row(&[word]))
                .concat(),
        );
        assert_eq!(
            rows(with_template(workbook, "", tags).run("list . --json"))
                .as_array()
                .unwrap()
                .len(),
            count
        );
    }
}
