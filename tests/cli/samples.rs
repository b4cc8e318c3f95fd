//! Templates and pictures to build small games from.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use crate::support::Folder;

pub const RED: [u8; 3] = [255, 0, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// A poker card's template.
pub fn svg(body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63.5 88.9" font-size="4">{body}</svg>"#
    )
}

pub fn image(href: &str) -> String {
    format!(r#"<image href="{href}" width="63.5" height="88.9"/>"#)
}

/// A game of one card whose front is `card.svg`.
pub fn one_card(template: &str) -> Folder {
    Folder::with(&[
        ("game.toml", "[deck.cards]\nfront = 'card.svg'\n"),
        ("card.svg", template),
    ])
}

/// Red on the left and blue on the right.
pub fn halves(width: u32, height: u32) -> DynamicImage {
    RgbImage::from_fn(width, height, |x, _| {
        Rgb(if x < width / 2 { RED } else { BLUE })
    })
    .into()
}

pub fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A JPEG as a camera saves it, with an EXIF orientation.
pub fn photo(picture: &DynamicImage, orientation: u8) -> Vec<u8> {
    let jpeg = encoded(picture, ImageFormat::Jpeg);
    let exif = b"\xff\xe1\x00\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [&jpeg[..2], exif, &[orientation], &[0; 6], &jpeg[2..]].concat()
}

/// The words in a PDF. It needs `pdftotext`.
pub fn text(pdf: &[u8]) -> String {
    let output = assert_cmd::Command::new("pdftotext")
        .args(["-raw", "-", "-"])
        .write_stdin(pdf)
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}
