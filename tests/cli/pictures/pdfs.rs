//! A PDF's pages as cards and as pictures.

use std::io::Write;

use image::{ImageFormat, RgbImage};
use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use serde_json::{Value, json};

use super::{colour_at, encoded, red_and_blue};
use crate::card::*;
use crate::pages::{Rgb, render};
use crate::support::Folder;

const GREEN: Rgb = [0, 255, 0];
const MAGENTA: Rgb = [255, 0, 255];

/// A PDF of these pages, each as its keys and its content.
pub fn pdf_of(mut document: Document, pages: Vec<(Dictionary, String)>) -> Vec<u8> {
    let tree = document.new_object_id();
    let mut kids = Vec::new();
    for (mut page, content) in pages {
        let content = document.add_object(Stream::new(dictionary! {}, content.into()));
        page.extend(&dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content });
        kids.push(Object::from(document.add_object(page)));
    }
    let pages = dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids };
    document.set_object(tree, pages);
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

pub fn points(sides: [i64; 4]) -> Vec<Object> {
    sides.map(Object::from).into()
}

fn filled([red, green, blue]: Rgb, area: &str) -> String {
    format!(
        "{} {} {} rg {area} re f\n",
        red / 255,
        green / 255,
        blue / 255
    )
}

fn page(width: i64, height: i64, colour: Rgb) -> (Dictionary, String) {
    let keys = dictionary! { "MediaBox" => points([0, 0, width, height]) };
    (keys, filled(colour, &format!("0 0 {width} {height}")))
}

pub fn poker_pages(colours: &[Rgb]) -> Vec<u8> {
    let pages = colours.iter().map(|colour| page(180, 252, *colour));
    pdf_of(Document::new(), pages.collect())
}

fn with_pdf(bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("cards.pdf", bytes);
    folder
}

fn deck(folder: &Folder, game: &str) -> Value {
    let listed = folder.run(&format!("list {game} --json")).succeeds();
    listed.json()["components"][0].take()
}

fn middles(folder: &Folder, game: &str) -> Vec<Rgb> {
    let faces = folder.exported_faces(game);
    let middle = |(front, _): &(RgbImage, _)| colour_at(front, 0.5, 0.5);
    faces.iter().map(middle).collect()
}

#[test]
fn a_pdf_is_a_deck_of_its_pages_size() {
    let pages = vec![page(198, 342, RED), page(342, 198, BLUE)];
    let folder = with_pdf(pdf_of(Document::new(), pages));
    let listed = deck(&folder, "cards.pdf");
    assert_eq!(listed["size_mm"], json!([69.85, 120.65]));
    assert_eq!(listed["rows"][1]["fields"]["name"], "cards 2");
    assert_eq!(middles(&folder, "cards.pdf"), [RED, BLUE]);
    folder.run("build cards.pdf").succeeds();
    let sheet = render(&folder.read("out/cards.pdf")).remove(0);
    assert!(sheet.find(RED).is_some() && sheet.find(BLUE).is_some());

    let smaller = deck(&folder, "cards.pdf --set deck.cards.size=mini-us");
    assert_eq!(smaller["size_mm"], json!([41.0, 63.0]));
    folder.run("new copy --from cards.pdf").succeeds();
    assert_eq!(middles(&folder, "copy"), [RED, BLUE]);
}

#[test]
fn pages_of_different_sizes_keep_them() {
    let pages = vec![page(180, 252, RED), page(144, 144, BLUE)];
    let listed = deck(&with_pdf(pdf_of(Document::new(), pages)), "cards.pdf");
    assert_eq!(listed["rows"][0]["size_mm"], json!([63.5, 88.9]));
    assert_eq!(listed["rows"][1]["size_mm"], json!([50.8, 50.8]));
}

#[test]
fn a_page_is_turned_and_cut_as_its_boxes_say() {
    // It is stored on its side, with a green slug around its bleed.
    let keys = dictionary! {
        "MediaBox" => points([-20, -20, 300, 220]),
        "BleedBox" => points([1, 1, 271, 199]),
        "TrimBox" => points([10, 10, 262, 190]),
        "Rotate" => 90,
    };
    let content = [
        filled(GREEN, "-20 -20 320 240"),
        filled(MAGENTA, "1 1 270 198"),
        filled(BLUE, "10 10 252 180"),
        filled(RED, "10 10 50 50"),
    ];
    let folder = with_pdf(pdf_of(Document::new(), vec![(keys, content.concat())]));
    assert_eq!(deck(&folder, "cards.pdf")["size_mm"], json!([63.5, 88.9]));
    let (face, _) = &folder.exported_faces("cards.pdf")[0];
    assert_colour(colour_at(face, 0.01, 0.01), RED);
    assert_colour(colour_at(face, 0.99, 0.99), BLUE);

    folder.run("build cards.pdf --set print.bleed=3").succeeds();
    let sheet = render(&folder.read("out/cards.pdf")).remove(0);
    let [left, top, right, bottom] = sheet.find(MAGENTA).unwrap();
    crate::pages::assert_near([right - left, bottom - top], [69.5, 94.9]);
    assert_eq!(sheet.find(GREEN), None);
}

#[test]
fn a_page_stands_wherever_a_picture_does() {
    let folder = with_pdf(poker_pages(&[RED, GREEN, BLUE]));
    let shown = "<image href='cards.pdf#2' width='63.5' height='88.9'/>";
    folder.write("card.svg", svg(shown));
    folder.write("cards.csv", "name,art\nFox,cards.pdf#3\n");
    let game = "print.dpi = 72\n\
        deck.a.front = 'cards.pdf'\n\
        deck.b.front = 'cards.pdf#2'\n\
        deck.c.front = 'Cards.PDF#page=3'\n\
        deck.d.front = { file = 'cards.pdf', page = 2 }\n\
        deck.e.images = { file = 'cards.pdf', page = 3 }\n\
        deck.f.front = 'card.svg'\n\
        deck.g.data = 'cards.csv'\n";
    folder.write("g.toml", game);
    let expected = [RED, GREEN, BLUE, GREEN, BLUE, GREEN, BLUE];
    assert_eq!(middles(&folder, "g.toml"), expected);

    folder.write("g.toml", "deck.a.front = 'cards.pdf#4'");
    let words = ["has no page 4", "3 pages", "g.toml:1"];
    folder.run("build g.toml").fails_with(&words);
    folder.write("g.toml", "deck.a.front = { file = 'card.svg', page = 2 }");
    folder.run("build g.toml").fails_with(&["a whole PDF"]);
}

#[test]
fn text_in_a_font_that_is_not_embedded_prints() {
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" };
    let (mut keys, _) = page(180, 252, WHITE);
    keys.set(
        "Resources",
        dictionary! { "Font" => dictionary! { "F" => font } },
    );
    let text = "1 0 0 rg BT /F 200 Tf 62 60 Td (I) Tj ET".into();
    let folder = with_pdf(pdf_of(Document::new(), vec![(keys, text)]));
    assert_eq!(middles(&folder, "cards.pdf"), [RED]);
}

#[test]
fn a_pdf_that_a_game_is_made_from_is_never_written_over() {
    let folder = with_pdf(poker_pages(&[RED]));
    folder.run("export cards.pdf --to pdf").succeeds();
    // An export bears gamepress's mark, which would otherwise allow it.
    let exported = "out/cards-pdf/cards-faces.pdf";
    folder.write("cards.toml", format!("deck.cards.images = '{exported}'"));
    for (file, command) in [
        ("cards.pdf", "build cards.pdf -o .".into()),
        (exported, format!("build {exported} -o out/cards-pdf")),
        (exported, "export cards.toml --to pdf".into()),
    ] {
        let before = folder.read(file);
        folder.run(&command).fails_with(&["written over", "-o"]);
        assert_eq!(folder.read(file), before);
    }
}

#[test]
fn a_pattern_takes_pdfs_only_if_it_asks_for_them() {
    let folder = with_pdf(poker_pages(&[RED, BLUE]));
    folder.write("fox.png", encoded(red_and_blue(50, 70), ImageFormat::Png));
    assert_eq!(deck(&folder, ".")["pieces"], 1);
    let pdfs = deck(&folder, ". --set deck.cards.images=*.pdf");
    assert_eq!(pdfs["pieces"], 2);
}

#[test]
fn a_damaged_or_encrypted_pdf_is_refused() {
    let whole = poker_pages(&[RED, BLUE]);
    let mut locked = Document::load_mem(&whole).unwrap();
    let id = Object::string_literal("0123456789abcdef");
    locked.trailer.set("ID", vec![id.clone(), id]);
    let version = lopdf::EncryptionVersion::V2 {
        document: &locked,
        owner_password: "owner",
        user_password: "user",
        key_length: 128,
        permissions: lopdf::Permissions::all(),
    };
    let state = version.try_into().unwrap();
    locked.encrypt(&state).unwrap();
    let mut encrypted = Vec::new();
    locked.save_to(&mut encrypted).unwrap();
    for (bytes, why) in [
        (&whole[..whole.len() / 2], "cut short"),
        (b"hello", "it is no PDF"),
        (b"%PDF-1.4\nnonsense\n%%EOF", "damaged"),
        (&encrypted, "without a password"),
    ] {
        let run = with_pdf(bytes).run("build cards.pdf");
        run.fails_with(&["cards.pdf", why]);
    }
}

#[test]
fn a_pdf_that_would_cost_too_much_meets_a_limit() {
    let showing = |document, object: lopdf::ObjectId| {
        let (mut keys, _) = page(180, 252, RED);
        keys.set(
            "Resources",
            dictionary! { "XObject" => dictionary! { "X" => object } },
        );
        pdf_of(document, vec![(keys, "/X Do".into())])
    };
    // Each form shows the one before it twice.
    let mut document = Document::new();
    let form = dictionary! { "Subtype" => "Form", "BBox" => points([0, 0, 9, 9]) };
    let mut inner = document.add_object(Stream::new(form.clone(), Vec::new()));
    for _ in 0..40 {
        let mut keys = form.clone();
        keys.set(
            "Resources",
            dictionary! { "XObject" => dictionary! { "X" => inner } },
        );
        inner = document.add_object(Stream::new(keys, b"/X Do /X Do".into()));
    }
    let nested = showing(document, inner);

    let mut document = Document::new();
    let picture = dictionary! {
        "Subtype" => "Image", "Width" => 60_000, "Height" => 60_000,
        "ColorSpace" => "DeviceRGB", "BitsPerComponent" => 8,
    };
    let picture = document.add_object(Stream::new(picture, vec![0; 9]));
    let huge = showing(document, picture);

    let deflated = |bytes: &[u8], times: usize| {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        for _ in 0..times {
            packer.write_all(bytes).unwrap();
        }
        packer.finish().unwrap()
    };
    let mut document = Document::new();
    let filters = dictionary! { "Filter" => vec!["FlateDecode".into(), "FlateDecode".into()] };
    let twice = deflated(&deflated(&vec![0; 1 << 20], 513), 1);
    let stream = document.add_object(Stream::new(filters, twice));
    let bomb = showing(document, stream);

    for (bytes, why) in [
        (nested, "too many shapes"),
        (huge, "too many shapes or pixels"),
        (bomb, "unpacks to over"),
        (poker_pages(&[RED; 2001]), "more than 2000 pages"),
        (pdf_of(Document::new(), vec![page(1, 1, RED)]), "under 1 mm"),
    ] {
        let run = with_pdf(bytes).run("build cards.pdf");
        run.fails_with(&["limit-exceeded", why]);
    }
}
