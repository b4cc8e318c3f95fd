//! How the designs place a photo, and art that is none.

use image::{ImageFormat, Rgba, RgbaImage};

use super::{colour_at, encoded};
use crate::pages::{Page, Rgb, render};
use crate::support::Folder;

const DESIGNS: [&str; 6] = [
    "plain",
    "fantasy",
    "modern",
    "party",
    "playing",
    "storybook",
];
const MAGENTA: Rgb = [255, 0, 255];
const GREEN: Rgb = [0, 255, 0];
const CYAN: Rgb = [0, 255, 255];

/// One card of this design for each picture, each on a page of its own.
fn cards(design: &str, pictures: &[RgbaImage]) -> Vec<Page> {
    let folder = Folder::new();
    let mut game = format!(
        "[game]\ndesign = '{design}'\n[print]\npaper = '63.5x88.9'\nmargin = 0\nmarks = 'none'\n\
         sides = 'front-only'\n"
    );
    for (index, picture) in pictures.iter().enumerate() {
        folder.write(
            &format!("{index}.png"),
            encoded(picture.clone(), ImageFormat::Png),
        );
        game += &format!(
            "[[deck.cards.cards]]\nname = 'Gran'\ntext = 'Bake a cake.'\nart = '{index}.png'\n"
        );
    }
    folder.write("g.toml", game);
    folder.run("build g.toml").succeeds();
    render(&folder.read("out/g.pdf"))
}

fn opaque([red, green, blue]: Rgb) -> Rgba<u8> {
    Rgba([red, green, blue, 255])
}

#[test]
fn an_upright_and_a_wide_photo_fill_the_same_frame() {
    // The head is near the top, where a crop about the middle would cut it.
    let upright = RgbaImage::from_fn(90, 160, |x, y| {
        let is_head = (35..55).contains(&x) && (26..46).contains(&y);
        opaque(if is_head { GREEN } else { MAGENTA })
    });
    let wide = RgbaImage::from_pixel(200, 90, opaque(MAGENTA));
    for design in DESIGNS {
        let pages = cards(design, &[upright.clone(), wide.clone()]);
        let frame = pages[1].find(MAGENTA).unwrap();
        crate::pages::assert_near(pages[0].find(MAGENTA).unwrap(), frame);
        let [left, top, right, bottom] = pages[0].find(GREEN).unwrap();
        assert!(
            (right - left - (bottom - top)).abs() < 0.6,
            "{design} cuts the head"
        );
    }
}

#[test]
fn a_figure_on_a_bare_ground_is_shown_whole() {
    let figure = |ground: Rgba<u8>| {
        RgbaImage::from_fn(90, 160, |x, y| match (x, y) {
            (35..55, 3..15) => opaque(GREEN),
            (35..55, 145..157) => opaque(CYAN),
            (10..80, 15..145) => opaque(MAGENTA),
            _ => ground,
        })
    };
    let pictures = [Rgba([0; 4]), opaque([255; 3]), opaque([236, 232, 222])].map(figure);
    for design in DESIGNS {
        for page in cards(design, &pictures) {
            let has_both_ends = page.find(GREEN).is_some() && page.find(CYAN).is_some();
            assert!(has_both_ends, "{design}");
        }
    }
}

#[test]
fn a_photo_fills_a_token_to_its_rim_and_clip_art_does_not() {
    let photo = RgbaImage::from_pixel(90, 160, opaque(MAGENTA));
    let mut clip_art = photo.clone();
    image::imageops::replace(&mut clip_art, &RgbaImage::new(90, 20), 0, 70);
    for design in DESIGNS {
        let game = format!(
            "game.design = '{design}'\nprint.dpi = 72\n\
             token.faces.cards = [{{ art = 'photo.png' }}, {{ art = 'clip.png' }}]"
        );
        let folder = Folder::with(&[("g.toml", &game)]);
        folder.write("photo.png", encoded(photo.clone(), ImageFormat::Png));
        folder.write("clip.png", encoded(clip_art.clone(), ImageFormat::Png));
        let faces = folder.exported_faces("g.toml");
        for (x, y) in [(0.18, 0.5), (0.82, 0.5), (0.5, 0.18), (0.5, 0.82)] {
            assert_eq!(colour_at(&faces[0].0, x, y), MAGENTA, "{design}");
        }
        assert_ne!(colour_at(&faces[0].0, 0.17, 0.17), MAGENTA, "{design}");
        assert_eq!(colour_at(&faces[1].0, 0.5, 0.35), MAGENTA, "{design}");
        assert_ne!(colour_at(&faces[1].0, 0.25, 0.35), MAGENTA, "{design}");
    }
}
