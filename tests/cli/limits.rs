//! Past each limit the answer is `limit-exceeded`, and the memory is never taken. Just below it, the work is done.

use std::process::Command;

use image::ImageFormat;

use crate::samples::{encoded, halves, image, one_card, svg};
use crate::support::{Folder, Run};
use crate::workbook::{ods, ods_row, xlsx, xlsx_parts, xlsx_row, zipped};

const MEGABYTE: usize = 1 << 20;

pub fn build_capped(folder: &Folder, game: &str) -> Run {
    capped(folder, &format!("build {game}"))
}

/// Runs a command with at most 1 GB of memory, where the system can see to that.
pub fn capped(folder: &Folder, command: &str) -> Run {
    if !cfg!(target_os = "linux") {
        return folder.run(command);
    }
    let script = format!("ulimit -v 1048576 && exec \"$0\" {command} --threads 2");
    let output = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_gamepress")])
        .current_dir(folder.root())
        .env("GAMEPRESS_CACHE", folder.cache())
        .output()
        .unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run {
        status: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

#[track_caller]
fn is_refused(folder: &Folder, game: &str) {
    build_capped(folder, game).fails_with(&["limit-exceeded"]);
    assert!(!folder.path("out").exists());
}

fn game(text: &str) -> Folder {
    Folder::with(&[("game.toml", text)])
}

#[test]
fn pieces() {
    let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let each: String = ('a'..='z')
        .map(|name| format!("each.{name} = {ten}\n"))
        .collect();
    for keys in [
        "count = 50001",
        "count = 9223372036854775807",
        "count = '10 ** 9'",
        "count = 25001\n[deck.b]\ncount = 25000",
        &each,
    ] {
        is_refused(&game(&format!("[deck.a]\n{keys}")), ".");
    }
    is_refused(
        &Folder::with(&[(
            "a.csv",
            &"name\n"
                .chars()
                .chain("a\n".repeat(50_001).chars())
                .collect::<String>(),
        )]),
        "a.csv",
    );
    build_capped(
        &game("[token.a]\nsize = 10\nshape = 'rectangle'\ncount = 50000"),
        ".",
    )
    .succeeds();
}

#[test]
fn tiles() {
    is_refused(&game("[board.a]\nsize = '3000mm'"), ".");
    is_refused(&game("[board.a]\nsize = '900000mm'"), ".");
    build_capped(&game("[board.a]\nsize = '1500mm'"), ".").succeeds();
}

#[test]
fn spaces_and_zones() {
    for keys in [
        "[board.a]\nlayout = 'track'\nspaces = 5001",
        "[board.a]\nlayout = 'track'\nspaces = '5000 + 1'",
        "[board.a]\nlayout = 'grid'\ncells = [5001, 1]",
        "[deck.a]\ncount = 1\n[zone.b]\ncount = 50001",
    ] {
        is_refused(&game(keys), ".");
    }
}

#[test]
fn game_files_and_templates() {
    let padding = " ".repeat(32 * MEGABYTE);
    is_refused(&game(&format!("[deck.a]\n{padding}")), ".");
    is_refused(&one_card(&svg(&padding)), ".");
    build_capped(&game(&format!("[deck.a]\n#{}", &padding[20..])), ".").succeeds();
}

#[test]
fn rendered_faces() {
    for body in [
        format!("{{% for _ in range(40000) %}}{}{{% endfor %}}", "<g/>".repeat(250)),
        format!("{{% set all %}}{{% for _ in range(90000) %}}{}{{% endfor %}}{{% endset %}}", "<g/>".repeat(5000)),
        "{{ 'x' * 2000000000 }}".into(),
        "{% set n = namespace(s='ab') %}{% for _ in range(60) %}{% set n.s = n.s ~ n.s %}{% endfor %}".into(),
        "{% set n = namespace(s=[1]) %}{% for _ in range(60) %}{% set n.s = (n.s + n.s) | list %}{% endfor %}".into(),
    ] {
        is_refused(&one_card(&svg(&body)), ".");
    }
}

#[test]
fn template_steps() {
    is_refused(
        &one_card(&svg(
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        )),
        ".",
    );
    is_refused(
        &one_card(&svg(
            "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}",
        )),
        ".",
    );
    build_capped(
        &one_card(&svg(
            "{% for a in range(10000) %}<rect x='{{ a / 200 }}' width='1' height='1'/>{% endfor %}",
        )),
        ".",
    )
    .succeeds();
}

#[test]
fn nested_includes_and_pictures() {
    let links: [fn(&str) -> String; 2] = [|name| format!("{{% include '{name}' %}}"), image];
    for link in links {
        let chain = |depth: usize| {
            let folder = one_card(&svg(&link("1.svg")));
            for level in 1..depth {
                folder.write(
                    &format!("{level}.svg"),
                    svg(&link(&format!("{}.svg", level + 1))),
                )
            }
            folder.write(&format!("{depth}.svg"), svg("<circle r='9'/>"));
            folder
        };
        is_refused(&one_card(&svg(&link("card.svg"))), ".");
        is_refused(&chain(34), ".");
        build_capped(&chain(30), ".").succeeds();
    }
}

#[test]
fn nested_elements() {
    let nested = |depth| {
        one_card(&svg(&format!(
            "{}<circle r='9'/>{}",
            "<g opacity='.999'>".repeat(depth),
            "</g>".repeat(depth)
        )))
    };
    is_refused(&nested(1025), ".");
    is_refused(&nested(500_000), ".");
    build_capped(&nested(1000), ".").succeeds();
}

#[test]
fn a_few_elements_cannot_multiply_into_millions() {
    let uses = |level: usize| {
        format!(
            "<g id='l{level}'>{}</g>",
            format!("<use href='#l{}'/>", level - 1).repeat(10)
        )
    };
    is_refused(
        &one_card(&svg(&format!(
            "<circle id='l0' r='1'/>{}",
            (1..12).map(uses).collect::<String>()
        ))),
        ".",
    );

    let entities: String = (1..12)
        .map(|level| {
            format!(
                "<!ENTITY e{level} '{}'>",
                format!("&e{};", level - 1).repeat(10)
            )
        })
        .collect();
    let laughs = format!(
        "<!DOCTYPE svg [<!ENTITY e0 'ha'>{entities}]>{}",
        svg("<text>&e11;</text>")
    );
    build_capped(&one_card(&laughs), ".").fails_with(&["card.svg"]);
}

#[test]
fn pictures() {
    // Only the sizes in the headers are changed: a reader that trusted them would ask for gigabytes.
    let mut png = encoded(&halves(8, 8), ImageFormat::Png);
    png[16..24].copy_from_slice(&[16_000u32.to_be_bytes(); 2].concat());
    let mut sum = flate2::Crc::new();
    sum.update(&png[12..29]);
    png[29..33].copy_from_slice(&sum.sum().to_be_bytes());
    let mut jpeg = encoded(&halves(8, 8), ImageFormat::Jpeg);
    let frame = jpeg
        .windows(2)
        .position(|marker| marker == b"\xff\xc0")
        .unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[60_000u16.to_be_bytes(); 2].concat());
    for (name, bytes) in [("huge.png", png), ("huge.jpg", jpeg)] {
        let folder = one_card(&svg(&image(name)));
        folder.write(name, bytes);
        is_refused(&folder, ".");
        is_refused(&folder, &format!(". --set deck.cards.front={name}"));
    }
}

#[test]
fn spreadsheets() {
    let rows = xlsx_row(&["name"]) + &xlsx_row(&["Elf"]);
    let mut parts = xlsx_parts(&[("Cards", "visible", &rows)], "");
    parts.push(("xl/filler.bin".into(), vec![0; 257 * MEGABYTE]));
    let bomb = zipped(&parts);
    let mut modest_bomb = bomb.clone();
    let declared = (257 * MEGABYTE as u32).to_le_bytes();
    for at in (0..bomb.len() - 4).filter(|&at| bomb[at..at + 4] == declared) {
        modest_bomb[at + 3] = 0;
    }

    let shared = xlsx_row(&["name"]) + &xlsx_row(&[r#"<c t="s"><v>0</v></c>"#]).repeat(2000);
    let mut styled = xlsx_parts(&[("Cards", "visible", &rows)], "");
    let format = format!(
        r#"<numFmts><numFmt numFmtId="164" formatCode="{}"/></numFmts>"#,
        "0".repeat(MEGABYTE)
    );
    let styles = format!(
        "<styleSheet>{format}<cellXfs>{}</cellXfs></styleSheet>",
        r#"<xf numFmtId="164"/>"#.repeat(2000)
    );
    styled
        .iter_mut()
        .find(|(name, _)| name == "xl/styles.xml")
        .unwrap()
        .1 = styles.into();
    let wide = |columns: u64| {
        format!(
            r#"<table:table-cell table:number-columns-repeated="{columns}"><text:p>x</text:p></table:table-cell>"#
        )
    };
    let repeated =
        |rows, columns| ods(&(ods_row(1, &["name"]) + &ods_row(rows, &[&wide(columns)])));
    for (name, bytes) in [
        ("bomb.xlsx", bomb),
        (
            "shared.xlsx",
            zipped(&xlsx_parts(
                &[("Cards", "visible", &shared)],
                &"a".repeat(MEGABYTE),
            )),
        ),
        ("styled.xlsx", zipped(&styled)),
        (
            "far.xlsx",
            xlsx(&(rows.clone() + &xlsx_row(&[r#"<c r="XFD1048576"><v>1</v></c>"#]))),
        ),
        ("tall.ods", repeated(u64::MAX, 1)),
        ("wide.ods", repeated(1, 1 << 40)),
        ("both.ods", repeated(900_000, 900)),
    ] {
        let folder = Folder::new();
        folder.write(name, bytes);
        is_refused(&folder, name);
    }

    let folder = Folder::new();
    folder.write("modest.xlsx", modest_bomb);
    build_capped(&folder, "modest.xlsx").fails_with(&["modest.xlsx"]);
    std::fs::File::create(folder.path("long.csv"))
        .unwrap()
        .set_len(257 * MEGABYTE as u64)
        .unwrap();
    is_refused(&folder, "long.csv");
    folder.write(
        "low.xlsx",
        xlsx(&(rows + &xlsx_row(&[r#"<c r="A1048576"><v>1</v></c>"#]))),
    );
    build_capped(&folder, "low.xlsx").succeeds();
}
