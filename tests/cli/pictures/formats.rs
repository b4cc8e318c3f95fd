//! One picture, as cameras and editors store it. `photos/make.py` writes the files.

use image::RgbImage;

use crate::pages::render;
use crate::support::Folder;

const LIMITED_RANGE: &[u8] = include_bytes!("photos/limited-range.heic");

/// The file with the first `from` changed to `to`.
fn patched(file: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let at = memchr::memmem::find(file, from).unwrap();
    [&file[..at], to, &file[at + from.len()..]].concat()
}

/// A red corner at the top left, and a blue disc below it, on light grey.
#[track_caller]
fn assert_is_the_picture(found: &RgbImage, what: &str) {
    let grey = [233_u8; 3];
    let blue = [20, 60, 160];
    for (x, y, expected) in [
        (15, 15, [200, 30, 30]),
        (65, 15, grey),
        (8, 100, grey),
        (74, 106, grey),
        (45, 75, blue),
        (33, 63, blue),
        (57, 87, blue),
    ] {
        let colour = found[(x * found.width() / 80, y * found.height() / 112)].0;
        let is_near = colour.iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 6);
        assert!(
            is_near,
            "{what}: {colour:?} at {x}, {y} is not {expected:?}"
        );
    }
}

#[track_caller]
fn assert_prints_and_exports(name: &str, bytes: &[u8]) {
    let game = format!(
        "[print]\npaper = '63.5x88.9'\nmargin = 0\nmarks = 'none'\ndpi = 72\n\
         [deck.cards]\nimages = '{name}'"
    );
    let folder = Folder::with(&[("g.toml", &game)]);
    folder.write(name, bytes);
    folder.run("build g.toml").succeeds();
    assert_is_the_picture(&render(&folder.read("out/g.pdf"))[0].pixels, name);
    assert_is_the_picture(&folder.exported_faces("g.toml")[0].0, name);
}

#[test]
fn a_mirrored_heic_is_the_right_way_round() {
    assert_prints_and_exports("2.heic", include_bytes!("photos/mirrored-2.heic"));
    assert_prints_and_exports("4.heic", include_bytes!("photos/mirrored-4.heic"));
    assert_prints_and_exports("5.heic", include_bytes!("photos/mirrored-5.heic"));
}

#[test]
fn a_heic_with_finer_colour_is_read() {
    assert_prints_and_exports("422.heic", include_bytes!("photos/chroma-422.heic"));
    assert_prints_and_exports("444.heic", include_bytes!("photos/chroma-444.heic"));
}

#[test]
fn an_hdr_heic_has_the_tones_of_a_plain_one() {
    assert_prints_and_exports("pq.heic", include_bytes!("photos/hdr-pq.heic"));
    assert_prints_and_exports("hlg.hif", include_bytes!("photos/hdr-hlg.heic"));
}

#[test]
fn a_heic_with_no_colr_box_takes_its_range_and_matrix_from_the_stream() {
    assert_prints_and_exports("stated.heic", LIMITED_RANGE);
    assert_prints_and_exports("bare.heic", &patched(LIMITED_RANGE, b"colr", b"free"));
    let hdr = include_bytes!("photos/hdr-pq.heic");
    assert_prints_and_exports("bare-hdr.heic", &patched(hdr, b"colr", b"free"));
}

#[test]
fn a_jpeg_that_is_stored_as_rgb_is_not_blank() {
    assert_prints_and_exports("rgb.jpg", include_bytes!("photos/stored-as-rgb.jpg"));
}

#[test]
fn a_heic_of_another_kind_is_not_called_damaged() {
    let mut ictcp = LIMITED_RANGE.to_vec();
    let coding = memchr::memmem::find(&ictcp, b"nclx").unwrap();
    ictcp[coding + 9] = 14;
    for (bytes, why) in [
        (
            patched(LIMITED_RANGE, b"hvcC", b"vvcC"),
            "not packed as HEVC",
        ),
        (ictcp, "not YCbCr or RGB"),
    ] {
        let folder = Folder::new();
        folder.write("art/a.heic", bytes);
        let words = ["a kind of HEIC", why, "save it as PNG or JPEG"];
        folder.run("build art").fails_with(&words);
    }
}
