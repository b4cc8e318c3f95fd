//! How PNG and JPEG pictures are prepared and placed.

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use crate::card::*;
use crate::pages::assert_near;
use crate::support::Folder;

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn red_and_blue(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, _| Rgb(if x < width / 2 { RED } else { BLUE }))
}

fn with_picture(options: &str, bytes: Vec<u8>) -> Folder {
    let folder = card("", "");
    let game = String::from_utf8(folder.read("game.toml")).unwrap();
    folder.write("game.toml", game.replace("'card.svg'", &format!("{{ file = 'Art\\p.jpg', {options} }}")));
    folder.write("art/P.JPG", bytes);
    folder
}

/// The size and bytes of each image in a PDF.
fn images(pdf: &[u8]) -> Vec<(i64, i64, Vec<u8>)> {
    let streams = lopdf::Document::load_mem(pdf)
        .unwrap()
        .objects
        .into_values()
        .filter_map(|object| object.as_stream().ok().cloned());
    let side = |stream: &lopdf::Stream, key: &str| stream.dict.get(key.as_bytes()).and_then(lopdf::Object::as_i64).ok();
    streams.filter_map(|stream| Some((side(&stream, "Width")?, side(&stream, "Height")?, stream.content))).collect()
}

#[test]
fn a_picture_is_turned_cropped_and_fitted() {
    let png = encoded(red_and_blue(800, 400), ImageFormat::Png);
    let red = |options: &str| with_picture(options, png.clone()).first_page("").find(RED);
    assert_near(red("fit = 'cover'").unwrap(), [0.0, 0.0, 31.75, 88.9]);
    assert_near(red("fit = 'contain'").unwrap(), [0.0, 28.6, 31.75, 60.3]);
    assert_near(red("rotate = 90").unwrap(), [0.0, 0.0, 63.5, 44.45]);
    assert_near(red("rotate = -90").unwrap(), [0.0, 44.45, 63.5, 88.9]);
    assert_eq!(red("rotate = 90, crop = [0, 55, 0, 0]"), None);
}

#[test]
fn a_face_has_bleed_whether_or_not_its_file_does() {
    let framed = RgbImage::from_fn(695, 949, |x, y| {
        Rgb(if (30..665).contains(&x) && (30..919).contains(&y) { BLUE } else { RED })
    });
    let folder = with_picture("bleed = '3mm'", encoded(framed, ImageFormat::Png));
    let page = folder.first_page("--set print.paper=83.5x108.9");
    assert_near(page.find(BLUE).unwrap(), [10.0, 10.0, 73.5, 98.9]);
    assert_near(page.find(RED).unwrap(), [8.0, 8.0, 75.5, 100.9]);

    let page = with_picture("rotate = 0", encoded(red_and_blue(635, 889), ImageFormat::Png))
        .first_page("--set print.paper=83.5x108.9");
    assert_near(page.find(RED).unwrap(), [8.0, 8.0, 41.75, 100.9]);
    assert_near(page.find(BLUE).unwrap(), [41.75, 8.0, 75.5, 100.9]);
}

#[test]
fn a_jpeg_is_stored_once_as_it_is_but_for_its_metadata() {
    let plain = encoded(red_and_blue(750, 1050), ImageFormat::Jpeg);
    let folder = card(
        r#"<image href="p.jpg" width="63.5" height="88.9"/><text x="5" y="9">{{ n }}</text>"#,
        "each = { n = [1, 2, 3] }",
    );
    folder.write("p.jpg", [&plain[..2], b"\xff\xfe\x00\x0cmy address", &plain[2..]].concat());
    assert_eq!(images(&folder.pdf("")), [(750, 1050, plain)]);
}

#[test]
fn only_a_picture_of_over_twice_the_dpi_is_scaled_down() {
    for (width, height, kept) in [(500, 700, (500, 700)), (550, 770, (250, 350))] {
        let pdf = with_picture("rotate = 0", encoded(red_and_blue(width, height), ImageFormat::Jpeg))
            .pdf("--set print.dpi=100");
        assert_eq!(images(&pdf).iter().map(|(width, height, _)| (*width, *height)).collect::<Vec<_>>(), [kept]);
    }
}

#[test]
fn whiten_clears_unevenly_lit_paper_and_keeps_the_crayon() {
    let photo = RgbImage::from_fn(500, 700, |x, y| {
        let (light, colour) = (
            0.6 + 0.3 * x as f32 / 500.0,
            if (150..350).contains(&x) && (200..500).contains(&y) { [220, 30, 30] } else { [250, 238, 215] },
        );
        Rgb(colour.map(|channel: u8| (f32::from(channel) * light) as u8))
    });
    let page = with_picture("whiten = true", encoded(photo, ImageFormat::Jpeg)).first_page("");
    [(3.0, 5.0), (60.0, 80.0), (3.0, 45.0)].into_iter().for_each(|(x, y)| assert_colour(page.at(x, y), WHITE));
    let [red, green, _] = page.at(32.0, 45.0);
    assert!(red > 200 && green < 70, "{red} {green}");
}

#[test]
fn transparency_survives_sixteen_bits() {
    let half_clear =
        image::ImageBuffer::from_fn(400, 400, |x, _| image::Rgba([0, 0, u16::MAX, if x < 200 { 0 } else { u16::MAX }]));
    let folder = card(r#"<rect width="60" height="60" fill="red"/><image href="p.png" width="60" height="60"/>"#, "");
    folder.write("p.png", encoded(half_clear, ImageFormat::Png));
    let page = folder.first_page("");
    assert_colour(page.at(10.0, 30.0), RED);
    assert_colour(page.at(50.0, 30.0), BLUE);
}

#[test]
fn a_file_that_is_no_whole_picture_is_refused() {
    let jpeg = encoded(red_and_blue(750, 1050), ImageFormat::Jpeg);
    for (bytes, words) in [
        (&jpeg[..jpeg.len() / 2], "cut short"),
        (b"\0\0\0\x18ftypheic", "convert the HEIC"),
        (b"hello", "not a PNG or JPEG"),
    ] {
        with_picture("rotate = 0", bytes.into()).run("build .").fails_with(&[words, "game.toml:6"]);
    }
}
