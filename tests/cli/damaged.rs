//! Damaged files get a message or a PDF, never a crash. `PROPTEST_CASES=5000` searches for longer.

use image::ImageFormat;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::limits::build_capped;
use crate::samples::{encoded, halves, image, one_card, photo, svg};
use crate::support::Folder;
use crate::workbook::{Parts, ods_parts, ods_row, xlsx_parts, xlsx_row, zipped};

const CASES: u32 = 40;
const NUMBERS: &[&str] = &[
    "0",
    "-1",
    "0.0000001",
    "1e30",
    "1e999",
    "65536",
    "4294967296",
    "99999999999999999999",
    "nan",
];
const SCRAPS: &[&str] = &[
    "\"", "'", "\n", "\r", "\0", ",", "<", "&", "{{", "%}", "[", "**", ":", "é", "\u{202e}",
    "\u{feff}", "😀",
];

#[derive(Clone, Debug)]
enum Damage {
    Cut(Index),
    Remove(Index, usize),
    Overwrite(Index, u8),
    Insert(Index, &'static str),
    Copy(Index, usize, Index),
    /// Leaves the file well formed, so that the reader gets further into it.
    Renumber(Index, &'static str),
}

impl Damage {
    fn any() -> impl Strategy<Value = Damage> {
        let at = any::<Index>;
        prop_oneof![
            1 => at().prop_map(Damage::Cut),
            2 => (at(), 1..40usize).prop_map(|(at, length)| Damage::Remove(at, length)),
            4 => (at(), prop_oneof![Just(0), Just(255), any::<u8>()]).prop_map(|(at, byte)| Damage::Overwrite(at, byte)),
            2 => (at(), select(SCRAPS)).prop_map(|(at, scrap)| Damage::Insert(at, scrap)),
            1 => (at(), 1..80usize, at()).prop_map(|(from, length, to)| Damage::Copy(from, length, to)),
            8 => (at(), select(NUMBERS)).prop_map(|(at, number)| Damage::Renumber(at, number)),
        ]
    }

    fn apply(&self, bytes: &mut Vec<u8>) {
        let span = |at: &Index, length: usize| {
            let start = at.index(bytes.len() + 1);
            start..bytes.len().min(start.saturating_add(length))
        };
        let (range, new) = match self {
            Damage::Cut(at) => (span(at, usize::MAX), Vec::new()),
            Damage::Remove(at, length) => (span(at, *length), Vec::new()),
            Damage::Overwrite(at, byte) => (span(at, 1), vec![*byte]),
            Damage::Insert(at, scrap) => (span(at, 0), scrap.as_bytes().into()),
            Damage::Copy(from, length, to) => (span(to, 0), bytes[span(from, *length)].into()),
            Damage::Renumber(at, number) => {
                let Some(start) = span(at, usize::MAX).find(|&at| bytes[at].is_ascii_digit())
                else {
                    return;
                };
                let length = bytes[start..]
                    .iter()
                    .take_while(|byte| byte.is_ascii_digit() || **byte == b'.')
                    .count();
                (start..start + length, number.as_bytes().into())
            }
        };
        bytes.splice(range, new);
    }
}

/// Builds the game in `folder` many times, with `name` made by `pack` from parts of which one is damaged.
fn survives_with(folder: &Folder, name: &str, parts: Parts, pack: impl Fn(&Parts) -> Vec<u8>) {
    folder.write(name, pack(&parts));
    build_capped(folder, ".").succeeds();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() {
        Config::default().cases
    } else {
        CASES
    };
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(
        &(any::<Index>(), prop::collection::vec(Damage::any(), 1..4)),
        |(part, damages)| {
            let mut parts = parts.clone();
            for damage in damages.iter() {
                damage.apply(&mut part.get_mut(&mut parts).1);
            }
            folder.write(name, pack(&parts));
            let run = build_capped(folder, ". --force");
            let is_orderly = run.status == 0 || run.status == 1 && run.stderr.contains("error[");
            prop_assert!(
                is_orderly && !run.stderr.contains("panicked"),
                "{}\n{:.4000}",
                run.stderr,
                String::from_utf8_lossy(&part.get(&parts).1)
            );
            Ok(())
        },
    );
    outcome.unwrap_or_else(|failure| panic!("{name}: {failure}"));
}

fn survives(folder: &Folder, name: &str, bytes: impl Into<Vec<u8>>) {
    survives_with(folder, name, vec![(name.into(), bytes.into())], |parts| {
        parts[0].1.clone()
    });
}

#[test]
fn game_files() {
    let game = r#"format = 1
        game = { title = { en = "A", ru = "Б" }, players = [2, 4] }
        print = { paper = "210x297mm", margin = [5, 5, 5, 5], gap = 1, bleed = 2, safe = 3, dpi = 300, back_offset = [1, -1] }
        icons.coin = { file = "a.png", rotate = 90, crop = [1, 2, 3, 4], bleed = 1, whiten = true }
        deck.a = { size = "63x88mm", cards = [{ text = "1 :coin:", count = 2 }], back = { file = "a.png", bleed = 3 } }
        token.b = { size = "{{ 160 / rules.n }}mm", shape = "hexagon", each.n = [1, 2.5], count = "rules.n - 4" }
        board.c = { size = [300, 100], sides = "fold", gap = 2, bleed = 1 }
        rules = { n = 6, turn_limit = 9 }"#;
    let folder = Folder::new();
    folder.write("a.png", encoded(&halves(8, 8), ImageFormat::Png));
    survives(&folder, "game.toml", game);
}

#[test]
fn spreadsheets() {
    let reading = |name: &str| Folder::with(&[("game.toml", &format!("deck.a.data = '{name}'"))]);
    survives(
        &reading("a.csv"),
        "a.csv",
        "sep=;\r\nTitle\r\nname;name.ru;cost;qty\r\n\"a \"\"b\"\"\r\nc\";Эльф;1,5;2\r\nImp;;007;1",
    );
    let cells = r#"<c r="A2" t="s"><v>0</v></c><c s="2"><v>45352.5</v></c><c s="3"><v>7</v></c><c s="4"><v>0.5</v></c><c s="1"/>"#;
    let excel = xlsx_parts(
        &[(
            "Cards",
            "visible",
            &(xlsx_row(&["name", "a", "b", "c"]) + &xlsx_row(&[cells])),
        )],
        "Elf",
    );
    let cell = r#"<table:table-cell office:value-type="percentage" office:value="0.5" table:number-columns-repeated="2"/>"#;
    let open = ods_parts(&[(
        "Cards",
        &(ods_row(1, &["name", "a", "b"]) + &ods_row(2, &["a<text:s text:c=\"2\"/>&#233;", cell])),
    )]);
    for (name, parts) in [("a.xlsx", excel), ("a.ods", open)] {
        survives(&reading(name), name, zipped(&parts));
        survives_with(&reading(name), name, parts, zipped);
    }
}

#[test]
fn templates() {
    let body = r##"<linearGradient id="g" x2="1"><stop offset="0" stop-color="red"/><stop offset="1" stop-opacity="0.5"/></linearGradient>
        <pattern id="p" width="4" height="4" patternUnits="userSpaceOnUse"><circle r="2"/></pattern>
        <filter id="f"><feGaussianBlur stdDeviation="1"/></filter><clipPath id="c"><circle r="30"/></clipPath>
        <rect id="r" x="5" y="5" width="50" height="30" fill="url(#g)" stroke="red" stroke-width="1" stroke-dasharray="2 1"/>
        <path d="M1 1h9a4 4 0 1 1 2 2z" fill="url(#p)" transform="scale(2) rotate(5)" clip-path="url(#c)"/>
        <circle r="5" filter="url(#f)"/><image href="a.png" x="1" width="9" height="9"/>
        <text style="shape-inside:url(#r);line-height:1.2;font-size:4px">{{ "**Bold** and *not*\n" * 2 }}</text>
        {% for n in range(3) %}<text x="9" y="{{ 50 + n * 5 }}" letter-spacing="1">a<tspan dx="1" font-size="3">b</tspan></text>{% endfor %}
        <text x="9" y="70" style="inline-size:20">some words to wrap</text>"##;
    let folder = one_card("");
    folder.write("a.png", encoded(&halves(8, 8), ImageFormat::Png));
    survives(&folder, "card.svg", svg(body));
}

#[test]
fn pictures() {
    let picture = halves(24, 16);
    for (name, bytes) in [
        (
            "a.png",
            encoded(&picture.to_rgba16().into(), ImageFormat::Png),
        ),
        ("a.jpg", photo(&picture, 6)),
    ] {
        let folder = one_card(&svg(&image(name)));
        folder.write(
            "game.toml",
            format!("[deck.a]\nfront = 'card.svg'\nback = {{ file = '{name}', whiten = true }}"),
        );
        survives(&folder, name, bytes);
    }
}

#[test]
fn fonts() {
    let folder = one_card(&svg(
        "<text x='9' y='20' font-family='Noto Sans'>Affix é Ж</text>",
    ));
    folder.write(
        "game.toml",
        "print.fonts = ['a.ttf']\ndeck.a.front = 'card.svg'",
    );
    // Cut into its tables, so that the small ones that steer a reader are damaged as often as the outlines.
    let font = notosans::REGULAR_TTF;
    let offset = |table: usize| {
        u32::from_be_bytes(font[20 + 16 * table..][..4].try_into().unwrap()) as usize
    };
    let mut cuts: Vec<usize> = (0..font[5].into())
        .map(offset)
        .chain([0, font.len()])
        .collect();
    cuts.sort();
    let tables: Parts = cuts
        .windows(2)
        .map(|cut| (String::new(), font[cut[0]..cut[1]].into()))
        .collect();
    let in_place = |parts: &Parts| {
        let sized = |((_, bytes), cut): (&(String, Vec<u8>), &[usize])| {
            [bytes.clone(), vec![0; cut[1] - cut[0]]].concat()[..cut[1] - cut[0]].to_vec()
        };
        parts.iter().zip(cuts.windows(2)).flat_map(sized).collect()
    };
    survives_with(&folder, "a.ttf", tables, in_place);
    survives(&folder, "a.ttf", font);
}
