use std::process::Command;

use crate::pages::{Bounds, Page, assert_near, is_like, page_count, render};
use crate::support::{Folder, has_program};
use crate::swatches::{colour, deck, spot};

const BARE: &str = "--set print.bleed=0 --set print.marks=none";

fn pages(folder: &Folder, options: &str) -> Vec<Page> {
    folder.run(&format!("build deck.toml {options}")).succeeds();
    render(&folder.read("out/deck.pdf"))
}

/// Where something lies when the sheet is seen from its other side.
fn turned_over(page: &Page, [left, top, right, bottom]: Bounds, about_long_edge: bool) -> Bounds {
    match about_long_edge {
        true => [page.width - right, top, page.width - left, bottom],
        false => [left, page.height - bottom, right, page.height - top],
    }
}

fn bundled_games() -> Vec<String> {
    let games = Folder::new().run("list --json").json();
    games["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(|game| game["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn cards_have_their_true_size_in_a_centred_grid_on_every_paper() {
    let folder = deck(5);
    for (paper, size, first) in [
        ("a4", [210.0, 297.0], [9.75, 15.15, 73.25, 104.05]),
        ("letter", [215.9, 279.4], [12.7, 6.35, 76.2, 95.25]),
        ("a5", [148.0, 210.0], [10.5, 16.1, 74.0, 105.0]),
        ("legal", [215.9, 355.6], [19.05, 19.05, 107.95, 82.55]),
    ] {
        let page = &pages(
            &folder,
            &format!("{BARE} --paper {paper} --sides front-only"),
        )[0];
        assert_near([page.width, page.height], size);
        assert_near(page.find(colour(0)).unwrap(), first);
    }
}

#[test]
fn each_back_lies_upright_behind_its_front() {
    let folder = deck(11);
    for layout in [
        "",
        "--set deck.cards.size=88.9x63.5",
        "--set print.margin=[3,4,20,9] --set deck.cards.shape=hexagon",
    ] {
        for sides in ["long-edge", "short-edge", "separate"] {
            folder
                .run(&format!("build deck.toml {BARE} {layout} --sides {sides}"))
                .succeeds();
            let sheets: Vec<(Page, Page)> = if sides == "separate" {
                render(&folder.read("out/deck-fronts.pdf"))
                    .into_iter()
                    .zip(render(&folder.read("out/deck-backs.pdf")))
                    .collect()
            } else {
                let mut pages = render(&folder.read("out/deck.pdf")).into_iter();
                std::iter::from_fn(|| pages.next().zip(pages.next())).collect()
            };
            assert_eq!(sheets.len(), 2);
            for (card, (front, back)) in [(0, &sheets[0]), (5, &sheets[0]), (10, &sheets[1])] {
                let behind = turned_over(
                    front,
                    front.find(spot(card)).unwrap(),
                    sides != "short-edge",
                );
                assert_near(back.find(spot(card)).unwrap(), behind);
            }
        }
    }
}

#[test]
fn a_fold_brings_each_back_behind_its_front() {
    let folder = deck(3);
    for (size, about_long_edge) in [
        ("poker", true),
        ("95x55", true),
        ("60x130", false),
        ("130x60", false),
    ] {
        let pages = pages(
            &folder,
            &format!("{BARE} --sides fold --set deck.cards.size={size}"),
        );
        let page = &pages[0];
        let half = |first: bool| {
            let is_first = |[x, y]: [f64; 2]| {
                if about_long_edge {
                    x < page.width / 2.0
                } else {
                    y < page.height / 2.0
                }
            };
            page.bounds(|at, pixel| is_first(at) == first && is_like(pixel, spot(2)))
                .unwrap()
        };
        assert_eq!(pages.len(), 1);
        assert_near(half(false), turned_over(page, half(true), about_long_edge));
    }
}

#[test]
fn bleed_and_marks_stay_out_of_the_margin_and_off_the_neighbours() {
    let folder = deck(9);
    let page = &pages(&folder, "--set print.marks=none")[0];
    assert_near(page.find(colour(0)).unwrap(), [7.75, 13.15, 73.25, 104.05]);
    assert_near(
        page.find(colour(4)).unwrap(),
        [73.25, 104.05, 136.75, 192.95],
    );
    for paper in ["a4", "letter"] {
        for page in pages(&folder, &format!("--paper {paper}")) {
            let [left, top, right, bottom] = page.ink().unwrap();
            assert!(
                [left, top, page.width - right, page.height - bottom]
                    .iter()
                    .all(|margin| *margin > 4.7)
            );
        }
    }
    let marked = &pages(&folder, "")[0];
    let mark = marked
        .bounds(|[x, y], pixel| (60.0..90.0).contains(&x) && y < 13.0 && !is_like(pixel, [255; 3]));
    assert_near(
        mark.unwrap(),
        [73.25, 8.65, 73.25, 12.65].map(|at| at + 0.05),
    );
}

#[test]
fn back_offset_moves_only_the_backs_and_back_order_reverses_them() {
    let folder = deck(10);
    let plain = pages(&folder, BARE);
    let moved = pages(&folder, &format!("{BARE} --set print.back_offset=[1.5,-2]"));
    let [left, top, right, bottom] = plain[1].find(colour(4)).unwrap();
    assert_near(
        moved[1].find(colour(4)).unwrap(),
        [left + 1.5, top - 2.0, right + 1.5, bottom - 2.0],
    );
    assert!(moved[0].pixels == plain[0].pixels);

    let run = folder
        .run("build deck.toml --sides separate --set print.back_order=reverse")
        .succeeds();
    assert!(
        run.stdout.contains("Feed sheets 1 to 2 again"),
        "{}",
        run.stdout
    );
    assert!(
        render(&folder.read("out/deck-backs.pdf"))[0]
            .find(colour(9))
            .is_some()
    );
}

#[test]
fn a_one_sided_sheet_gets_a_blank_back_only_among_two_sided_ones() {
    let folder = deck(1);
    let mat = "--set board.mat.cards=[{name='Mat'}] --set print.pack=false";
    let inked = |options: &str| {
        pages(&folder, options)
            .iter()
            .map(|page| page.ink().is_some())
            .collect::<Vec<_>>()
    };
    assert_eq!(inked(mat), [true, true, true, false]);
    assert_eq!(inked(&format!("{mat} --sides front-only")), [true, true]);
}

#[test]
fn a_round_piece_has_its_cut_line_on_the_front_only() {
    let pages = pages(
        &deck(1),
        "--set deck.cards.shape=circle --set deck.cards.size=40",
    );
    let line =
        |page: &Page| page.bounds(|[_, y], [red, _, blue]| y < 100.0 && red < 220 && blue < 10);
    let [left, top, right, bottom] = line(&pages[0]).unwrap();
    assert_near([(right - left) / 2.0, (bottom - top) / 2.0], [20.0, 20.0]);
    assert_near(
        pages[0].find(colour(0)).unwrap(),
        [left - 1.8, top - 1.8, right + 1.8, bottom + 1.8],
    );
    assert_eq!(line(&pages[1]), None);
}

#[test]
fn the_tiles_of_a_large_board_add_up_to_it() {
    let folder = deck(1);
    folder.write(
        "deck.toml",
        "[board.map]\nsize = '300x420mm'\nfront = 'front.svg'\ndata = 'cards.csv'",
    );
    let tiles: Vec<Bounds> = pages(&folder, BARE)
        .iter()
        .map(|page| page.find(colour(0)).unwrap())
        .collect();
    let sizes: Vec<_> = tiles
        .iter()
        .map(|[left, top, right, bottom]| [right - left, bottom - top])
        .collect();
    assert_eq!(sizes.len(), 4);
    // The art runs 1.5 mm onto each flap.
    for (size, expected) in sizes.into_iter().zip([
        [151.5, 211.5],
        [150.0, 211.5],
        [151.5, 210.0],
        [150.0, 210.0],
    ]) {
        assert_near(
            size.map(|length| length / 2.0),
            expected.map(|length| length / 2.0),
        );
    }
}

#[test]
fn a_failed_build_leaves_the_last_good_pdf_and_a_users_file_alone() {
    let folder = deck(2);
    folder.run("build deck.toml").succeeds();
    let good = folder.read("out/deck.pdf");
    folder
        .run("build deck.toml --set deck.cards.size=250mm")
        .fails_with(&["piece-too-large", "--paper a3"]);
    folder
        .run("build deck.toml --set deck.cards.count=0")
        .fails_with(&["no pieces"]);
    folder
        .run("export deck.toml --to pdf --set deck.cards.count=0")
        .fails_with(&["no piece"]);
    folder.write("front.svg", "<svg");
    folder
        .run("build deck.toml")
        .fails_with(&["front.svg", "--force"]);
    assert_eq!(folder.read("out/deck.pdf"), good);
    folder.run("build deck.toml --force").succeeds();
    assert_ne!(folder.read("out/deck.pdf"), good);

    folder.write("out/deck.pdf", "%PDF-1.4 my own");
    folder
        .run("build deck.toml --force")
        .fails_with(&["did not write it"]);
    assert_eq!(folder.read("out/deck.pdf"), b"%PDF-1.4 my own");
}

#[test]
fn the_pdf_asks_for_actual_size_and_the_flip_edge() {
    let folder = deck(1);
    for (sides, duplex) in [
        ("long-edge", "DuplexFlipLongEdge"),
        ("short-edge", "DuplexFlipShortEdge"),
        ("fold", "Simplex"),
    ] {
        folder
            .run(&format!("build deck.toml --sides {sides}"))
            .succeeds();
        let pdf = lopdf::Document::load_mem(&folder.read("out/deck.pdf")).unwrap();
        let preferences = pdf
            .get_dict_in_dict(pdf.catalog().unwrap(), b"ViewerPreferences")
            .unwrap();
        assert_eq!(
            preferences.get(b"Duplex").unwrap().as_name().unwrap(),
            duplex.as_bytes()
        );
        assert_eq!(
            preferences.get(b"PrintScaling").unwrap().as_name().unwrap(),
            b"None"
        );
        assert_eq!(pdf.get_toc().unwrap().toc[0].title, "cards");
    }
}

#[test]
fn bundled_games_are_small_valid_and_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    for game in bundled_games() {
        folder
            .run(&format!("build {game} --threads 1 -o one"))
            .succeeds();
        folder.run(&format!("build {game}")).succeeds();
    }
    for entry in std::fs::read_dir(folder.path("out"))
        .unwrap()
        .map(Result::unwrap)
    {
        let name = entry.file_name().into_string().unwrap();
        let bytes = std::fs::read(entry.path()).unwrap();
        assert!(bytes.len() < 2_000_000, "{name} has {} bytes", bytes.len());
        assert!(
            bytes == folder.read(&format!("one/{name}")),
            "{name} differs"
        );
        if has_program("qpdf") {
            let checked = Command::new("qpdf")
                .arg("--check")
                .arg(entry.path())
                .output()
                .unwrap();
            assert!(checked.status.success(), "{checked:?}");
        }
    }
    assert_eq!(page_count(&folder.read("out/build-your-house.pdf")), 20);
    assert_eq!(page_count(&folder.read("out/reversi.pdf")), 4);
    assert!(page_count(&folder.read("out/reversi-rules.pdf")) > 0);
}

#[test]
fn the_sheets_speak_the_games_language_in_real_text() {
    if !has_program("pdftotext") {
        return;
    }
    let folder = Folder::new();
    for (options, file, words) in [
        (
            "build-your-house --lang en",
            "build-your-house-en",
            ["Sheet 1 of 10 · back", "Pumpkin"],
        ),
        (
            "build-your-house --lang ru",
            "build-your-house-ru",
            ["Лист 2 из 10 · лицо", "Тыква"],
        ),
        (
            "reversi --variant large --lang bg",
            "reversi-large-bg",
            ["част 4 от 4", "залепете тук част 2"],
        ),
    ] {
        folder.run(&format!("build {options}")).succeeds();
        let output = Command::new("pdftotext")
            .arg(folder.path(&format!("out/{file}.pdf")))
            .arg("-")
            .output()
            .unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        for word in words.iter() {
            assert!(text.contains(word), "no `{word}` in {text}");
        }
    }
}

#[test]
fn the_calibration_steps_meet_the_front_lines_at_their_own_offsets() {
    let folder = Folder::new();
    for sides in ["long-edge", "short-edge"] {
        folder.run(&format!("calibrate --sides {sides}")).succeeds();
        let [front, back] = &render(&folder.read("out/calibration.pdf"))[..] else {
            panic!("a sheet has two pages")
        };
        let is_red = |[red, green, _]: [u8; 3]| red > green.saturating_add(80);
        // The last step of each row is labelled 5, and the first -5.
        let last_a = back
            .bounds(|[_, y], pixel| (128.0..132.0).contains(&y) && is_red(pixel))
            .unwrap();
        let first_b = back
            .bounds(|[x, _], pixel| x < 50.0 && is_red(pixel))
            .unwrap();
        let line_behind = |step: Bounds| {
            let [left, top, right, bottom] = turned_over(back, step, sides == "long-edge");
            let is_near = |[x, y]: [f64; 2]| {
                (left - 6.0..right + 6.0).contains(&x) && (top - 6.0..bottom + 6.0).contains(&y)
            };
            turned_over(
                front,
                front
                    .bounds(|at, pixel| is_near(at) && pixel[0] < 160)
                    .unwrap(),
                sides == "long-edge",
            )
        };
        assert_near(
            [
                last_a[0] - line_behind(last_a)[0],
                first_b[1] - line_behind(first_b)[1],
            ],
            [5.0, -5.0],
        );
    }
    assert_eq!(folder.run("calibrate --paper 10x10mm").status, 2);
}
