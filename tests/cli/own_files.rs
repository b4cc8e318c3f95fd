//! People's own spreadsheets, photos and templates, from the file to the printed page.

use std::process::Command;

use image::ImageFormat;

use crate::pages::{assert_near, render};
use crate::samples::{BLUE, RED, encoded, halves, one_card, photo, svg, text};
use crate::support::{Folder, has_program};

#[test]
fn markup_characters_in_a_name_print_as_typed() {
    if !has_program("pdftotext") {
        return;
    }
    for style in ["", "inline-size:50"] {
        let folder = one_card(&svg(&format!(
            "<text x='6' y='20' style='{style}'>{{{{ name }}}}</text>"
        )));
        folder.write("cards.csv", "name\nSpell & Trap <2>");
        folder
            .run("build game.toml --set deck.cards.data=cards.csv -o own")
            .succeeds();
        folder.run("build cards.csv").succeeds();
        let own = folder
            .path("own")
            .read_dir()
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        for pdf in [std::fs::read(own).unwrap(), folder.read("out/cards.pdf")] {
            assert!(
                text(&pdf).replace('\n', " ").contains("Spell & Trap <2>"),
                "{}",
                text(&pdf)
            );
        }
    }
}

#[test]
fn a_photo_taken_sideways_prints_upright() {
    let folder = Folder::with(&[(
        "a.toml",
        "[print]\nbleed = 0\nmarks = 'none'\n[deck.cards]\nfront = 'photo.jpg'",
    )]);
    folder.write("photo.jpg", photo(&halves(1050, 750), 6));
    folder.run("build a.toml").succeeds();
    let page = &render(&folder.read("out/a.pdf"))[0];
    let [left, top, right, middle] = page.find(RED).unwrap();
    let blue = page.find(BLUE).unwrap();
    assert_near([right - left], [63.5]);
    assert!(
        (middle - top - 44.45).abs() < 1.0 && (blue[1] - middle).abs() < 1.0,
        "{top} {middle} {blue:?}"
    );
}

#[test]
fn one_line_puts_a_photo_on_the_cards_of_one_house() {
    let folder = Folder::new();
    folder.run("new ours --from build-your-house").succeeds();
    folder.run("build ours").succeeds();
    let game = String::from_utf8(folder.read("ours/game.toml")).unwrap();
    let with = |line| game.replace("shoe = \"templates/house/shoe.svg\"", line);
    folder.write(
        "ours/game.toml",
        with("shoe = { file = 'My Shoe.jpg', whiten = true, crop = [5, 5, 5, 5] }"),
    );
    folder.write("ours/my shoe.JPG", photo(&halves(2000, 1200), 6));
    let reprint = folder
        .run("build ours --changed-since out/ours.pdf")
        .succeeds();
    assert!(reprint.stdout.contains("parts × 8)"), "{}", reprint.stdout);

    folder.write("ours/game.toml", with("shoe = 'IMG_1.avif'"));
    folder.run("build ours").fails_with(&["IMG_1.avif", "JPEG"]);
}

#[test]
fn the_plain_design_sets_every_field_at_every_size_without_a_finding() {
    if !has_program("pdftotext") {
        return;
    }
    let folder = Folder::with(&[(
        "cards.csv",
        "ID,Name,Type,Cost,Text,Flavour,Attack,Home town,Art,piece,row\n\
         007,Hedge Knight,Ally,3,**Deal** two damage.,Mostly saucepans.,12,Little Snoring,a.png,red,melee\n\
         ,Goblin,,,,,,,,,\n,,,,Only words here?,,,,,,\n,,,,,,,,a.png,,\n,,,,,,5,,,,\n,Эльф,Spell,10,,Тише едешь.,,,,,",
    )]);
    folder.write("a.png", encoded(&halves(1200, 1200), ImageFormat::Png));
    let cards = ["poker", "bridge", "tarot", "mini-us", "jumbo", "'88x63mm'"]
        .map(|size| format!("size={size}"));
    let shapes = ["rounded", "circle", "hexagon"]
        .map(|shape| format!("size=80 --set deck.cards.shape={shape}"));
    for setting in cards.iter().chain(&shapes) {
        let run = folder
            .run(&format!("build cards.csv --set deck.cards.{setting}"))
            .succeeds();
        assert_eq!(run.stderr, "", "{setting}");
        let printed = text(&folder.read("out/cards.pdf")).replace(char::is_whitespace, "");
        for words in [
            "007",
            "HedgeKnight",
            "Ally",
            "Dealtwo",
            "saucepans",
            "12",
            "LittleSnoring",
            "melee",
            "Goblin",
            "Onlywords",
            "Эльф",
        ] {
            assert!(
                printed.contains(words),
                "no {words} at {setting}: {printed}"
            );
        }
    }
    for size in [10, 16, 25, 40] {
        for shape in ["circle", "hexagon", "rectangle"] {
            folder.write(
                "t.toml",
                format!(
                    "[token.gold]\nsize = {size}\nshape = '{shape}'\ncards = [{{}}, {{ n = 10 }}, {{ name = 'Fire' }}]"
                ),
            );
            assert_eq!(
                folder.run("build t.toml").succeeds().stderr,
                "",
                "{size} {shape}"
            );
        }
    }
}

#[test]
fn the_starters_templates_print_the_same_after_inkscape_has_saved_them() {
    if !has_program("inkscape") {
        return;
    }
    let folder = Folder::new();
    folder.run("new mine").succeeds();
    folder.run("build mine -o before").succeeds();
    for name in ["card.svg", "back.svg"] {
        let mut inkscape = Command::new("inkscape");
        inkscape
            .current_dir(folder.path("mine/templates"))
            .env("INKSCAPE_PROFILE_DIR", folder.path("profile"));
        assert!(
            inkscape
                .args([name, "--export-overwrite", "--export-type=svg"])
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(
            String::from_utf8(folder.read(&format!("mine/templates/{name}")))
                .unwrap()
                .contains("inkscape")
        );
    }
    assert_eq!(folder.run("build mine -o after").succeeds().stderr, "");
    let [before, after] =
        ["before", "after"].map(|out| render(&folder.read(&format!("{out}/mine.pdf"))));
    assert!(
        before
            .iter()
            .map(|page| &page.pixels)
            .eq(after.iter().map(|page| &page.pixels))
    );
}
