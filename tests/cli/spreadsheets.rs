//! Spreadsheets as people save them give the rows of a clean one, or a message that names the cause.

use serde_json::{Value, json};

use crate::support::{Folder, Run};
use crate::workbook::{ods, ods_parts, ods_row, xlsx, xlsx_parts, xlsx_row, zipped};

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
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let (russian, french) = ("Лесной эльф прячется в чаще", "L’épée du général coûte 5 €");
    let table = |name: &str| format!("name;qty\r\n{name};2\r\n");
    for (name, bytes) in [
        (russian, encoding_rs::WINDOWS_1251.encode(&table(russian)).0.into_owned()),
        (french, encoding_rs::WINDOWS_1252.encode(&table(french)).0.into_owned()),
        (russian, utf16(&format!("\u{feff}{}", table(russian)), u16::to_le_bytes)),
        (russian, utf16(&format!("\u{feff}{}", table(russian)), u16::to_be_bytes)),
        (russian, utf16(&table(russian), u16::to_le_bytes)),
    ] {
        assert_eq!(rows(list("cards.csv", bytes, "")), json!([{"count": 2, "fields": {"name": name}}]));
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
        assert_eq!(read[0]["fields"].as_object().unwrap().values().next().unwrap(), cell, "{text:?}");
    }
}

#[test]
fn a_fault_names_its_line() {
    for (text, words) in [
        ("name,text\r\nElf,\"a\r\nb\"\r\n\r\nImp,run, hide", ["cards.csv:5", "3 cells, under 2 headings"]),
        ("kind,motto\nElf,run, hide\nImp,wait\nOrc,hit", ["cards.csv:2", "3 cells"]),
        ("name,text\nElf,\"open\nImp,shut", ["cards.csv:2", "never closed"]),
        ("name,text\nElf,\"open\nImp,\"shut\"", ["cards.csv:2", "never closed"]),
        ("Title\nname,cost,Name\nElf,1,Imp", ["cards.csv:2", "columns A and C"]),
        ("name,qty\nElf,2\nImp,lots", ["cards.csv:3", "`lots`"]),
        ("name,qty\n", ["cards.csv:1", "no rows"]),
        ("", ["cards.csv", "no rows"]),
    ] {
        list("cards.csv", text, "").fails_with(&words);
    }
    list("cards.xlsx", "name\nElf", "").fails_with(&["cards.xlsx", "save it again"]);
    list("cards.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "").fails_with(&["password"]);
    list("cards.csv", "name\nElf", "--set deck.cards.sheet=Spells").fails_with(&["no worksheets"]);
}

#[test]
fn both_kinds_of_workbook_give_cells_as_shown() {
    let headings = ["name", "cost", "odds", "day", "id", "time", "rare", "text"];
    let expected = json!([{"count": 1, "fields": {
        "name": "Elf & co", "cost": "3", "odds": "25%", "day": "2024-03-01", "id": "007", "time": "1:30", "rare": false, "text": "a  b\nc",
    }}]);
    let styled = |style: u8, value: &str| format!(r#"<c s="{style}"><v>{value}</v></c>"#);
    let numbers =
        [styled(0, "3.0"), styled(1, "0.25"), styled(2, "45352"), styled(3, "7"), styled(4, "0.0625")].concat();
    let excel = [
        xlsx_row(&["Draft"]),
        xlsx_row(&headings),
        xlsx_row(&["Elf &amp; co", &numbers, r#"<c t="b"><v>0</v></c>"#, "a  b\nc"]),
    ];
    assert_eq!(rows(list("cards.xlsx", xlsx(&excel.concat()), "")), expected);

    let typed = |kind: &str, value: &str, shown: &str| {
        format!(
            r#"<table:table-cell office:value-type="{kind}" office:{value}><text:p>{shown}</text:p></table:table-cell>"#
        )
    };
    let cells = [
        "Elf &amp; co",
        &typed("float", r#"value="3""#, "3.0"),
        &typed("percentage", r#"value="0.25""#, "25%"),
        &typed("date", r#"date-value="2024-03-01T00:00:00""#, "03/01/24"),
        &typed("float", r#"value="7""#, "007"),
        &typed("time", r#"time-value="PT01H30M00S""#, "1:30"),
        &typed("boolean", r#"boolean-value="false""#, "FALSCH"),
        r#"<table:table-cell><office:annotation><text:p>a comment</text:p></office:annotation>
           <text:p>a <text:s/><text:span>b</text:span></text:p><text:p>c</text:p></table:table-cell>"#,
    ];
    let padding = r#"<table:table-cell table:number-columns-repeated="16384"/>"#;
    let open = [ods_row(1, &headings), ods_row(1, &cells), ods_row(1_048_574, &[padding])];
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
    let tables = [("Blank", ""), ("Units", &*open("Elf")), ("Spells", &open("Zap"))];
    for (file, bytes) in [("cards.xlsx", zipped(&xlsx_parts(&sheets, ""))), ("cards.ods", zipped(&ods_parts(&tables)))]
    {
        assert_eq!(rows(list(file, &bytes, ""))[0]["fields"]["name"], "Elf");
        assert_eq!(rows(list(file, &bytes, "--set deck.cards.sheet=spells"))[0]["fields"]["name"], "Zap");
        list(file, &bytes, "--set deck.cards.sheet=Spels").fails_with(&["did you mean `Spells`"]);
    }
}

#[test]
fn a_cell_without_a_value_is_named() {
    let excel = |cell| xlsx(&(xlsx_row(&["name", "cost"]) + &xlsx_row(&["Elf", cell])));
    list("cards.xlsx", excel(r#"<c t="e"><v>#DIV/0!</v></c>"#), "").fails_with(&["cards.xlsx:2", "B2", "#DIV/0!"]);
    list("cards.xlsx", excel("<c><f>1+1</f><v/></c>"), "").fails_with(&["B2", "without its result"]);
    assert_eq!(
        rows(list("cards.xlsx", excel(r#"<c t="str"><f>""</f><v></v></c><c s="1"/>"#), ""))[0]["fields"]["cost"],
        ""
    );
    let error = r#"<table:table-cell office:value-type="string" calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell>"#;
    let open = ods_row(1, &["name", "cost"]) + &ods_row(3, &["Elf", "1"]) + &ods_row(1, &["Imp", error]);
    list("cards.ods", ods(&open), "").fails_with(&["cards.ods:5", "B5", "#REF!"]);
}
