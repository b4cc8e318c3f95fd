//! What the names and sizes of a folder's pictures say: backs, and a print shop's bleed.

use image::{ImageFormat, RgbImage};
use lopdf::{Document, dictionary};
use serde_json::json;

use super::pdfs::{pdf_of, points, poker_pages};
use super::{colour_at, encoded, red_and_blue};
use crate::card::*;
use crate::pages::Rgb;
use crate::support::Folder;

const GREEN: Rgb = [0, 255, 0];
const BLACK: Rgb = [0; 3];
const MAGENTA: Rgb = [255, 0, 255];

fn folder_of(pictures: &[(&str, Rgb)]) -> Folder {
    let folder = Folder::new();
    for (name, colour) in pictures {
        let picture = RgbImage::from_pixel(50, 70, (*colour).into());
        folder.write(
            &format!("art/{name}.png"),
            encoded(picture, ImageFormat::Png),
        );
    }
    folder
}

/// The colour of each card's front and back.
#[track_caller]
fn sides(folder: &Folder, args: &str) -> Vec<(Rgb, Option<Rgb>)> {
    let faces = folder.exported_faces(&format!("art --set print.dpi=72 {args}"));
    let middle = |face: &RgbImage| colour_at(face, 0.5, 0.5);
    faces
        .iter()
        .map(|(front, back)| (middle(front), back.as_ref().map(middle)))
        .collect()
}

#[test]
fn a_folder_s_backs_go_behind_its_cards() {
    let folder = folder_of(&[
        ("back", BLACK),
        ("fox", RED),
        ("Fox_back", GREEN),
        ("hen", BLUE),
    ]);
    let expected = [(RED, Some(GREEN)), (BLUE, Some(BLACK))];
    assert_eq!(sides(&folder, ""), expected);
    assert_eq!(sides(&folder, "--design fantasy"), expected);
    let written = sides(&folder, "--set deck.cards.back=hen.png");
    assert_eq!(written, [(RED, Some(BLUE)), (BLUE, Some(BLUE))]);
    let named = sides(&folder, "--set deck.cards.row.back.count=1");
    assert_eq!(named, [(BLACK, None), (RED, Some(GREEN)), (BLUE, None)]);

    folder.run("new copy --from art").succeeds();
    assert_eq!(folder.read("copy/back.png"), folder.read("art/back.png"));
}

#[test]
fn two_pdfs_are_fronts_and_backs_page_by_page() {
    let folder = Folder::new();
    folder.write("art/game.toml", "deck.cards.images = '*.pdf'");
    folder.write("art/fronts.pdf", poker_pages(&[RED, BLUE]));
    folder.write("art/backs.pdf", poker_pages(&[GREEN, BLACK]));
    assert_eq!(
        sides(&folder, ""),
        [(RED, Some(GREEN)), (BLUE, Some(BLACK))]
    );
}

#[test]
fn a_wide_back_has_its_top_behind_that_of_its_front() {
    let folder = Folder::new();
    for name in ["art/fox.png", "art/back.png"] {
        folder.write(name, encoded(red_and_blue(70, 50), ImageFormat::Png));
    }
    let (front, back) = folder.exported_faces("art --set print.dpi=72").remove(0);
    assert_eq!(colour_at(&front, 0.5, 0.1), RED);
    assert_eq!(colour_at(&back.unwrap(), 0.5, 0.1), BLUE);
}

#[test]
fn a_back_in_a_word_list_is_a_word() {
    let folder = folder_of(&[("arm", RED), ("back", GREEN), ("leg", BLUE), ("toe", BLACK)]);
    let listed = folder.run("list art --kit memory --json").succeeds().json();
    assert_eq!(listed["components"][0]["pieces"], 8);
}

/// A blue card in a black frame, with so many pixels of magenta around it.
fn with_bleed(width: u32, height: u32, bleed: u32) -> Vec<u8> {
    let picture = RgbImage::from_fn(width, height, |x, y| {
        let depth = x.min(y).min(width - 1 - x).min(height - 1 - y);
        [MAGENTA, BLACK, BLUE][(depth / bleed).min(2) as usize].into()
    });
    encoded(picture, ImageFormat::Png)
}

/// The colours just inside the cut, at the left and at the top.
#[track_caller]
fn edges(folder: &Folder, game: &str) -> [Rgb; 2] {
    let (face, _) = folder.exported_faces(game).remove(0);
    let middle = (face.width() / 2, face.height() / 2);
    [face[(3, middle.1)].0, face[(middle.0, 3)].0]
}

#[test]
fn a_print_shop_s_picture_is_cut_inside_its_bleed() {
    for (width, height, bleed, size) in [
        (816, 1110, 36, "poker"),
        (825, 1125, 37, "poker"),
        (1644, 2244, 72, "poker"),
        (900, 1500, 37, "tarot"),
    ] {
        let game = format!("[deck.cards]\nimages = '*.png'\nsize = '{size}'");
        let folder = Folder::with(&[("game.toml", &game)]);
        folder.write("fox.png", with_bleed(width, height, bleed));
        assert_eq!(edges(&folder, "."), [BLACK; 2], "{width}");
    }
}

#[test]
fn the_game_s_own_word_on_bleed_wins() {
    for option in ["bleed = 0", "fit = 'cover'", "crop = [0, 0, 0, 1]"] {
        let game = format!("deck.cards.images = {{ file = '*.png', {option} }}");
        let folder = Folder::with(&[("game.toml", &game)]);
        folder.write("fox.png", with_bleed(822, 1122, 36));
        assert_eq!(edges(&folder, "."), [MAGENTA; 2], "{option}");
    }
}

#[test]
fn a_page_of_a_print_shop_s_size_is_a_card_and_its_bleed() {
    let keys = dictionary! { "MediaBox" => points([0, 0, 198, 270]) };
    let content = "1 0 1 rg 0 0 198 270 re f 0 g 9 9 180 252 re f".into();
    let folder = Folder::new();
    folder.write("cards.pdf", pdf_of(Document::new(), vec![(keys, content)]));
    let listed = folder.run("list cards.pdf --json").succeeds().json();
    assert_eq!(listed["components"][0]["size_mm"], json!([63.5, 88.9]));
    assert_eq!(edges(&folder, "cards.pdf"), [BLACK; 2]);
}
