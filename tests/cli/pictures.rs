//! How pictures of pixels are prepared and placed.

mod camera;
mod drawings;
mod folders;
mod formats;
mod frames;
mod pdfs;

use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use crate::card::*;
use crate::pages::assert_near;
use crate::support::Folder;

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

impl Folder {
    /// Each row's front and back, as `export --to png` gives them.
    #[track_caller]
    fn exported_faces(&self, game: &str) -> Vec<(RgbImage, Option<RgbImage>)> {
        let out = tempfile::tempdir_in(self.root()).unwrap();
        let name = out.path().file_name().unwrap().to_str().unwrap();
        self.run(&format!("export {game} --to png -o {name}"))
            .succeeds();
        let export = out.path().read_dir().unwrap().next().unwrap().unwrap();
        let read = |name: &str| std::fs::read(export.path().join(name)).unwrap();
        let manifest: serde_json::Value = serde_json::from_slice(&read("manifest.json")).unwrap();
        let face = |name: &serde_json::Value| {
            let picture = image::load_from_memory(&read(name.as_str()?)).unwrap();
            Some(picture.into_rgb8())
        };
        let rows = manifest["files"].as_array().unwrap().iter();
        rows.map(|row| (face(&row["file"]).unwrap(), face(&row["back"])))
            .collect()
    }
}

/// The colour at these shares of the width and the height.
fn colour_at(image: &RgbImage, x: f64, y: f64) -> [u8; 3] {
    let pixel = |share: f64, side: u32| (share * f64::from(side)) as u32;
    image[(pixel(x, image.width()), pixel(y, image.height()))].0
}

fn red_and_blue(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, _| {
        Rgb(if x < width / 2 { RED } else { BLUE })
    })
}

fn with_picture(options: &str, bytes: Vec<u8>) -> Folder {
    let folder = card("", "");
    let game = String::from_utf8(folder.read("game.toml")).unwrap();
    folder.write(
        "game.toml",
        game.replace(
            "'card.svg'",
            &format!("{{ file = 'Art\\p.jpg', {options} }}"),
        ),
    );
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
    let side = |stream: &lopdf::Stream, key: &str| {
        stream
            .dict
            .get(key.as_bytes())
            .and_then(lopdf::Object::as_i64)
            .ok()
    };
    streams
        .filter_map(|stream| {
            Some((
                side(&stream, "Width")?,
                side(&stream, "Height")?,
                stream.content,
            ))
        })
        .collect()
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
        Rgb(if (30..665).contains(&x) && (30..919).contains(&y) {
            BLUE
        } else {
            RED
        })
    });
    let folder = with_picture("bleed = '3mm'", encoded(framed, ImageFormat::Png));
    let page = folder.first_page("--set print.paper=83.5x108.9");
    assert_near(page.find(BLUE).unwrap(), [10.0, 10.0, 73.5, 98.9]);
    assert_near(page.find(RED).unwrap(), [8.0, 8.0, 75.5, 100.9]);

    let page = with_picture(
        "rotate = 0",
        encoded(red_and_blue(635, 889), ImageFormat::Png),
    )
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
    folder.write(
        "p.jpg",
        [&plain[..2], b"\xff\xfe\x00\x0cmy address", &plain[2..]].concat(),
    );
    assert_eq!(images(&folder.pdf("")), [(750, 1050, plain)]);
}

#[test]
fn only_a_picture_of_over_twice_the_dpi_is_scaled_down() {
    for (width, height, kept) in [(500, 700, (500, 700)), (550, 770, (250, 350))] {
        let pdf = with_picture(
            "rotate = 0",
            encoded(red_and_blue(width, height), ImageFormat::Jpeg),
        )
        .pdf("--set print.dpi=100");
        assert_eq!(
            images(&pdf)
                .iter()
                .map(|(width, height, _)| (*width, *height))
                .collect::<Vec<_>>(),
            [kept]
        );
    }
}

#[test]
fn whiten_clears_unevenly_lit_paper_and_keeps_the_crayon() {
    let photo = RgbImage::from_fn(500, 700, |x, y| {
        let light = 0.6 + 0.3 * x as f32 / 500.0;
        let colour = if (150..350).contains(&x) && (200..500).contains(&y) {
            [220, 30, 30]
        } else {
            [250, 238, 215]
        };
        Rgb(colour.map(|channel: u8| (f32::from(channel) * light) as u8))
    });
    let page = with_picture("whiten = true", encoded(photo, ImageFormat::Jpeg)).first_page("");
    for (x, y) in [(3.0, 5.0), (60.0, 80.0), (3.0, 45.0)] {
        assert_colour(page.at(x, y), WHITE);
    }
    let [red, green, _] = page.at(32.0, 45.0);
    assert!(red > 200 && green < 70, "{red} {green}");
}

#[test]
fn transparency_survives_sixteen_bits() {
    let half_clear = image::ImageBuffer::from_fn(400, 400, |x, _| {
        image::Rgba([0, 0, u16::MAX, if x < 200 { 0 } else { u16::MAX }])
    });
    let folder = card(
        r#"<rect width="60" height="60" fill="red"/><image href="p.png" width="60" height="60"/>"#,
        "",
    );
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
        (b"\0\0\0\x18ftypheic", "cannot be read"),
        (b"\0\0\0\x18ftypavif", "save it as PNG or JPEG"),
        (b"hello", "not a PNG or JPEG"),
    ] {
        with_picture("rotate = 0", bytes.into())
            .run("build .")
            .fails_with(&[words, "game.toml:6"]);
    }
}

/// A deck of `art/*`, one card a page, with `margin` millimetres of paper around it.
fn deck_of_images(margin: f64) -> Folder {
    let paper = format!("{}x{}", 63.5 + 2.0 * margin, 88.9 + 2.0 * margin);
    let game = format!(
        "[print]\npaper = '{paper}'\nmargin = 0\nmarks = 'none'\n[deck.cards]\nimages = 'art/*'"
    );
    Folder::with(&[("game.toml", &game)])
}

#[test]
fn every_usual_format_is_a_card() {
    use ImageFormat::*;
    let folder = deck_of_images(0.0);
    for (ending, format) in [
        ("webp", WebP),
        ("GIF", Gif),
        ("bmp", Bmp),
        ("tif", Tiff),
        ("jfif", Jpeg),
        ("png", WebP),
    ] {
        folder.write(
            &format!("art/a.{ending}"),
            encoded(red_and_blue(100, 140), format),
        );
    }
    // It lies on its side with a note to turn it, and states no colour coding, like a phone's.
    folder.write("art/z.HEIC", include_bytes!("turned.heic"));
    let pdf = folder.pdf("");
    let mut pages = crate::pages::render(&pdf);
    let photo = pages.pop().unwrap();
    for (x, colour) in [(10.0, [200_u8, 40, 40]), (55.0, [40, 40, 200])] {
        assert!(
            photo
                .at(x, 40.0)
                .iter()
                .zip(colour)
                .all(|(a, b)| a.abs_diff(b) < 5),
            "{:?}",
            photo.at(x, 40.0)
        );
    }
    assert_eq!(pages.len(), 6);
    for page in pages {
        assert_colour(page.at(10.0, 40.0), RED);
        assert_colour(page.at(55.0, 40.0), BLUE);
    }
}

#[test]
fn a_matched_file_that_is_no_picture_is_named() {
    let folder = deck_of_images(0.0);
    folder.write(
        "art/a.png",
        encoded(red_and_blue(500, 700), ImageFormat::Png),
    );
    for name in [
        "art/b.avif",
        "art/Thumbs.db",
        "art/.DS_Store",
        "art/old/c.txt",
    ]
    .iter()
    {
        folder.write(name, "x");
    }
    let run = folder.run("check . --json").succeeds();
    assert_eq!(run.codes(), ["unread-file"]);
    assert!(run.stdout.contains("b.avif"));
    folder.write("art/c.webp", "RIFF");
    folder.run("build .").fails_with(&["c.webp"]);
}

#[test]
fn a_name_matches_however_its_accents_are_spelt() {
    for (stored, typed) in [
        ("e\u{301}le\u{300}ve", "\u{e9}l\u{e8}ve"),
        ("\u{439}", "\u{438}\u{306}"),
    ] {
        let game = format!(
            "[deck.a]\nfront = '{typed}/{typed}.png'\n[deck.b]\nimages = '{typed}/{typed}*'"
        );
        let folder = Folder::with(&[("game.toml", &game)]);
        folder.write(
            &format!("{stored}/{stored}.png"),
            encoded(red_and_blue(500, 700), ImageFormat::Png),
        );
        folder.run("check . --strict").succeeds();
    }
}

#[test]
fn rounded_corners_are_filled_with_the_edge_but_a_clear_ground_is_not() {
    let with_corners = |radius: f32, inset: f32| {
        let folder = deck_of_images(10.0);
        let picture = RgbaImage::from_fn(500, 700, |x, y| {
            let past = |at: u32, half: f32| {
                ((at as f32 + 0.5 - half).abs() - (half - inset - radius)).max(0.0)
            };
            Rgba(if past(x, 250.0).hypot(past(y, 350.0)) <= radius {
                [0, 0, 255, 255]
            } else {
                [255, 255, 255, 0]
            })
        });
        folder.write("art/a.png", encoded(picture, ImageFormat::Png));
        folder.first_page("")
    };
    let page = with_corners(40.0, 0.0);
    for (x, y) in
        (33..302).flat_map(|x| (33..403).map(move |y| (f64::from(x) / 4.0, f64::from(y) / 4.0)))
    {
        assert_colour(page.at(x, y), BLUE);
    }
    assert_colour(with_corners(40.0, 30.0).at(11.0, 11.0), WHITE);
}

#[test]
fn images_turns_a_picture_that_lies_across_its_card() {
    let folder = deck_of_images(0.0);
    folder.write(
        "art/a.png",
        encoded(red_and_blue(700, 500), ImageFormat::Png),
    );
    let halves = "<path d='M0 0H7V10H0Z' fill='red'/><path d='M7 0H14V10H7Z' fill='blue'/>";
    folder.write(
        "art/b.svg",
        format!("<svg viewBox='0 0 14 10'>{halves}</svg>"),
    );
    folder.run("check . --strict").succeeds();
    for page in crate::pages::render(&folder.pdf("")) {
        assert_near(page.find(RED).unwrap(), [0.0, 0.0, 63.5, 44.45]);
    }
}

#[test]
fn a_picture_that_loses_much_or_is_stretched_unasked_is_reported() {
    let wide = encoded(red_and_blue(1400, 1000), ImageFormat::Jpeg);
    let codes = |folder: Folder| folder.run("check . --json").succeeds().codes().join(" ");
    for (options, expected) in [
        ("whiten = false", "picture-cropped"),
        ("fit = 'cover'", ""),
        ("rotate = 90", ""),
    ] {
        assert_eq!(
            codes(with_picture(options, wide.clone())),
            expected,
            "{options}"
        );
    }
    for (height, aspect, expected) in [
        (41, "none", ""),
        (44, "none", "picture-stretched"),
        (52, "xMidYMid slice", ""),
        (56, "xMidYMid slice", "picture-cropped"),
        (80, "xMidYMid meet", ""),
    ] {
        let folder = card(
            &format!(
                "<image href='p.jpg' width='56' height='{height}' preserveAspectRatio='{aspect}'/>"
            ),
            "",
        );
        folder.write("p.jpg", &wide);
        assert_eq!(codes(folder), expected, "{height} {aspect}");
    }
    assert_eq!(
        codes(card("<rect width='9' height='9'/>", "size = '40x60'")),
        "picture-stretched"
    );
}

#[test]
fn a_web_address_is_told_to_come_to_the_disk() {
    for address in ["https://example.org/a.png?size=2", "www.example.org/a"] {
        let folder = card(
            "<image href='{{ art }}' width='9' height='9'/>",
            &format!("fields.art = '{address}'"),
        );
        folder
            .run("build .")
            .fails_with(&["pictures must be on disk"]);
    }
}

#[test]
fn a_colour_profile_is_honoured() {
    use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
    fn write(mut encoder: impl ImageEncoder, profile: &moxcms::ColorProfile) {
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        RgbImage::from_pixel(400, 560, Rgb([200, 80, 60]))
            .write_with_encoder(encoder)
            .unwrap();
    }
    // The expected colour comes from the standard matrix between the two sets of primaries.
    let p3 = moxcms::ColorProfile::new_display_p3();
    let srgb = moxcms::ColorProfile::new_srgb();
    for (profile, expected) in [(p3, [216, 69, 50]), (srgb, [200, 80, 60])] {
        let mut files = [const { Vec::new() }; 3];
        write(JpegEncoder::new_with_quality(&mut files[0], 95), &profile);
        write(PngEncoder::new(&mut files[1]), &profile);
        write(WebPEncoder::new_lossless(&mut files[2]), &profile);
        for file in files {
            let found = with_picture("rotate = 0", file)
                .first_page("")
                .at(30.0, 40.0);
            assert!(
                found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 4),
                "{found:?} is not {expected:?}"
            );
        }
    }
}

#[test]
fn no_metadata_passes_from_anywhere_in_a_jpeg() {
    let mut plain = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut plain, 90);
    encoder.set_progressive(true);
    encoder
        .encode(
            &red_and_blue(500, 700),
            500,
            700,
            jpeg_encoder::ColorType::Rgb,
        )
        .unwrap();
    let last_scan = plain
        .windows(2)
        .rposition(|pair| pair == [0xff, 0xda])
        .unwrap();
    let note = |marker: u8| [&[0xff, marker, 0, 12][..], b"my address"].concat();
    let parts = [
        &plain[..20],
        &note(0xe0),
        &note(0xe1),
        &plain[20..last_scan],
        &note(0xfe),
        &plain[last_scan..],
        b"my address",
    ];
    let folder = with_picture("rotate = 0", parts.concat());
    assert_eq!(images(&folder.pdf("")), [(500, 700, plain.clone())]);
    folder.run("export game.toml --to svg -o svg").succeeds();
    let export = std::fs::read_dir(folder.path("svg"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let svg = std::fs::read_to_string(export.join("card-front.svg")).unwrap();
    assert!(svg.contains(&base64::Engine::encode(
        &base64::prelude::BASE64_STANDARD,
        &plain
    )));
}

#[test]
fn a_large_jpeg_is_the_same_picture_at_each_reduced_size() {
    let folder = with_picture(
        "rotate = 0",
        encoded(red_and_blue(1001, 1403), ImageFormat::Jpeg),
    );
    for dpi in [40, 90, 140, 190] {
        let pdf = folder.pdf(&format!("--set print.dpi={dpi}"));
        assert!((images(&pdf)[0].0 - dpi * 5 / 2).abs() <= 1);
        let page = crate::pages::render(&pdf).remove(0);
        for (x, y) in [(1.0, 1.0), (30.0, 87.0)] {
            assert_colour(page.at(x, y), RED);
        }
        for (x, y) in [(33.5, 1.0), (62.5, 88.0)] {
            assert_colour(page.at(x, y), BLUE);
        }
    }
}
