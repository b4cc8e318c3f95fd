//! Dice, spinners, standees and generated boards.

use serde_json::{Value, json};

use crate::card::assert_colour;
use crate::support::{Folder, has_program};

fn listed(game: &str) -> Value {
    Folder::with(&[("game.toml", game)])
        .run("list . --json")
        .succeeds()
        .json()["components"][0]
        .take()
}

fn column(component: &Value, field: &str) -> Value {
    component["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["fields"][field].clone())
        .collect()
}

/// The only piece of a game, exported at ten pixels a millimetre.
fn picture(files: &[(&str, &str)]) -> image::RgbImage {
    let folder = Folder::with(files);
    folder
        .run("export . --to png --set print.dpi=254")
        .succeeds();
    let out = std::fs::read_dir(folder.path("out"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut paths = std::fs::read_dir(out)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    image::open(
        paths
            .find(|path| path.extension().unwrap() == "png")
            .unwrap(),
    )
    .unwrap()
    .to_rgb8()
}

#[test]
fn a_parts_rows_lie_on_one_piece() {
    let dice = listed("[die.d]\ncount = 2");
    assert_eq!(
        (&dice["type"], &dice["pieces"], column(&dice, "value")),
        (&json!("die"), &json!(2), json!([1, 2, 3, 4, 5, 6]))
    );
    assert_eq!(
        column(&listed("[die.d]\nfaces = 4\nrow.4.value = 0"), "value"),
        json!([1, 2, 3, 0])
    );
    assert_eq!(
        column(&listed("[spinner.s]\nspaces = 3"), "value"),
        json!([1, 2, 3])
    );
}

#[test]
fn rows_find_their_spaces_and_lead_to_others() {
    let track = listed(
        "[board.b]\nlayout = 'track'\nspaces = 5\nrow.2.to = 'Inn'\n\
        cards = [{ name = 'Inn', number = 4 }, { name = 'Road', count = 2 }, { number = 5, to = 1 }]",
    );
    assert_eq!(
        column(&track, "name"),
        json!(["Road", "Road", null, "Inn", null])
    );
    assert_eq!(column(&track, "to"), json!([null, 4, null, null, 1]));
    let grid = listed(
        "[board.b]\nlayout = 'hex'\ncells = [3, 2]\ncards = [{ name = 'A', column = 2, row = 2 }, { name = 'B' }]",
    );
    assert_eq!(
        column(&grid, "name"),
        json!(["B", null, null, null, "A", null])
    );
}

#[test]
fn a_wrong_part_is_named_with_its_line_and_a_hint() {
    for (game, words) in [
        (
            "[die.d]\neach = { n = [1, 2, 3, 4, 5] }",
            "4, 6, 8, 12 or 20",
        ),
        ("[die.d]\nfaces = 10", "spinner"),
        ("[die.d]\nsize = '20x30mm'", "one length"),
        ("[die.d]\nsize = 200", "unfolded"),
        ("[die.d]\nback = 'a.svg'", "no back"),
        ("[deck.d]\nlayout = 'track'", "for a board"),
        ("[board.b]\nspaces = 9", "needs a `layout`"),
        ("[board.b]\nlayout = 'trak'", "did you mean `track`?"),
        ("[board.b]\nlayout = 'track'", "spaces = 40"),
        (
            "[board.b]\nlayout = 'track'\nspaces = 9\nrow.3.to = 10",
            "from 1 to 9",
        ),
        (
            "[board.b]\nlayout = 'track'\nspaces = 9\nrow.12.to = 1",
            "no space `12`",
        ),
        (
            "[board.b]\nlayout = 'grid'\ncells = [2, 1]\neach = { n = [1, 2, 3] }",
            "fill 3",
        ),
        (
            "[board.b]\nlayout = 'grid'\ncells = [900, 900]",
            "limit-exceeded",
        ),
    ] {
        Folder::with(&[("game.toml", game)])
            .run("build .")
            .fails_with(&["game.toml:", words, "hint: "]);
    }
}

#[test]
fn every_part_prints_all_its_words_in_every_design() {
    if !has_program("pdftotext") {
        return;
    }
    let rows = "cards = [{ name = 'Ox', art = '🐂', count = 3 }, { name = 'Кот', colour = 'red' }]";
    let game = format!(
        "[die.a]\n{rows}\n[die.b]\n[spinner.c]\n{rows}\n[token.d]\nshape = 'standee'\n{rows}\n\
        [board.e]\nlayout = 'track'\nspaces = 12\nrow.5.to = 11\nrow.10.to = 6\n{rows}\n[board.f]\nlayout = 'hex'\n{rows}"
    );
    let folder = Folder::with(&[("game.toml", &game)]);
    for design in [
        "plain",
        "storybook",
        "fantasy",
        "modern",
        "playing",
        "party",
    ] {
        folder
            .run(&format!("check . --design {design} --strict"))
            .succeeds();
        let text = crate::samples::text(&folder.pdf(&format!("--design {design}")))
            .replace(char::is_whitespace, "");
        assert_eq!(
            (text.matches("Ox").count(), text.matches("Кот").count()),
            (16, 6),
            "{design}: {text}"
        );
    }
}

#[test]
fn a_standee_is_upright_on_both_sides_of_its_fold() {
    let side = |top: &str| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><path d='M0 0h1v1H0z' fill='{top}'/></svg>"
        )
    };
    let game = "[token.t]\nshape = 'standee'\nsize = '20x40mm'\nfront = 'f.svg'\nback = 'b.svg'";
    let strip = picture(&[
        ("game.toml", game),
        ("f.svg", &side("#f00")),
        ("b.svg", &side("#00f")),
    ]);
    let fold = strip.height() / 2;
    // Each figure's top left corner touches the fold.
    for (x, y, colour) in [
        (50, fold + 50, [255, 0, 0]),
        (150, fold - 50, [0, 0, 255]),
        (150, fold + 50, [255; 3]),
    ] {
        assert_colour(strip.get_pixel(x, y).0, colour);
    }
}

#[test]
fn a_sector_is_as_wide_as_its_count() {
    let game = "[game]\ndesign = 'modern'\n[spinner.s]\nsize = 60\n\
        cards = [{ colour = '#ff0000', count = 3 }, { colour = '#0000ff' }]";
    let disc = picture(&[("game.toml", game)]);
    let colour_at = |degrees: i32| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        disc.get_pixel((300.0 + 65.0 * sin) as u32, (300.0 - 65.0 * cos) as u32)
            .0
    };
    for degrees in [10, 130, 260] {
        assert_colour(colour_at(degrees), [255, 0, 0]);
    }
    for degrees in [280, 350] {
        assert_colour(colour_at(degrees), [0, 0, 255]);
    }
}

#[test]
fn a_cutter_gets_a_nets_outline_and_its_folds() {
    let folder = Folder::with(&[("box.toml", "[die.d]")]);
    folder.run("export box.toml --to cut").succeeds();
    let drawing = String::from_utf8(folder.read("out/box-cut/sheet-01.svg")).unwrap();
    let (cuts, folds) = drawing.split_once("id=\"fold\"").unwrap();
    let folds = folds.split("</g>").next().unwrap();
    // Five folds between faces, and one for each of seven tabs.
    assert_eq!(
        (
            cuts.matches("<path").count(),
            folds.matches("<path").count()
        ),
        (1, 12),
        "{drawing}"
    );
}

#[test]
fn a_finding_names_the_space_or_the_face() {
    let long = "word ".repeat(200);
    let game = format!(
        "[board.b]\nlayout = 'track'\nspaces = 50\nrow.7.text = '{long}'\nrow.9.art = 'gone.png'\n[die.d]\nrow.2 = {{ name = 'Two', text = '{long}' }}"
    );
    let run = Folder::with(&[("game.toml", &game)]).run("build game.toml");
    run.fails_with(&["7 of b (game.toml:4)", "9 of b (game.toml:5)", "Two of d"]);
}
