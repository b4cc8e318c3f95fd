//! `draw` and `scan`.

use image::{ImageFormat, RgbImage, imageops};
use lopdf::{Document, Object, Stream, dictionary};
use serde_json::Value;

use super::camera::{ink, kitchen_photo};
use super::pdfs::{pdf_of, points};
use crate::pages::{Page, Rgb, render};
use crate::pictures::encoded;
use crate::support::Folder;

const GAME: &str = "# Our game\r\n[game]\r\ntitle = 'Market'\r\n\r\n[deck.goods] # from the spreadsheet\r\ndata = 'cards.csv'\r\n";
const CARDS: &str = "name,text\nOld Mill,Grind.\nPedlar,Buy.\nPedlar,Sell.\nТроль,Roar.\n";
const RED: Rgb = [220, 20, 20];
const GREEN: Rgb = [20, 160, 20];
const BLUE: Rgb = [20, 20, 220];

fn market() -> Folder {
    Folder::with(&[("g/game.toml", GAME), ("g/cards.csv", CARDS)])
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["name"].as_str().unwrap())
        .collect()
}

impl Folder {
    /// The first page that `draw` makes, and the frames of all.
    #[track_caller]
    fn sheet(&self, args: &str) -> (Page, Value) {
        let mut drawn = self.run(&format!("draw {args} --json")).succeeds().json();
        (
            render(&self.read(drawn["file"].as_str().unwrap())).remove(0),
            drawn["frames"].take(),
        )
    }

    /// A scanner's file of that page, with a disc of each colour in a frame of its own.
    fn with_discs(&self, args: &str, file: &str, colours: &[Rgb]) {
        let (mut page, frames) = self.sheet(args);
        for (frame, &colour) in frames.as_array().unwrap().iter().zip(colours) {
            ink(&mut page, frame, colour, |x, y| {
                (x - 0.5).hypot(y - 0.5) < 0.3
            });
        }
        self.write(
            file,
            encoded(page.pixels, ImageFormat::from_path(file).unwrap()),
        );
    }

    fn drawing(&self, entry: &Value) -> RgbImage {
        image::load_from_memory(&self.read(entry["file"].as_str().unwrap()))
            .unwrap()
            .into_rgb8()
    }

    /// The colour in the middle of each row's art, by its text.
    fn art_of(&self, game: &str, folder: &str) -> Vec<(String, Option<Rgb>)> {
        let listed = self.run(&format!("list {game} --json")).succeeds().json();
        let art = |row: &Value| {
            let file = row["fields"]["art"]
                .as_str()
                .filter(|file| !file.is_empty())?;
            let found = at(
                &image::open(self.path(folder).join(file))
                    .unwrap()
                    .into_rgb8(),
                0.5,
                0.5,
            );
            [RED, GREEN, BLUE]
                .into_iter()
                .find(|colour| is_near(found, *colour, 25))
        };
        let rows = listed["components"][0]["rows"].as_array().unwrap().iter();
        rows.map(|row| {
            (
                row["fields"]["text"]
                    .as_str()
                    .unwrap_or_default()
                    .to_owned(),
                art(row),
            )
        })
        .collect()
    }
}

fn at(image: &RgbImage, x: f64, y: f64) -> Rgb {
    image[(
        (x * f64::from(image.width())) as u32,
        (y * f64::from(image.height())) as u32,
    )]
        .0
}

fn is_near(found: Rgb, expected: Rgb, by: u8) -> bool {
    found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= by)
}

/// A photo's noise leaves faint specks in deep shadow, on at most this share of the paper. A line would be darker.
#[track_caller]
fn assert_white(paper: impl Iterator<Item = Rgb>, share: f64) {
    let paper: Vec<Rgb> = paper.collect();
    let beyond = |by| {
        paper
            .iter()
            .filter(|pixel| !is_near(**pixel, [255; 3], by))
            .count()
    };
    assert!(
        beyond(12) as f64 <= share * paper.len() as f64 && beyond(64) == 0,
        "{} and {}",
        beyond(12),
        beyond(64)
    );
}

#[test]
fn spaces_and_faces_that_are_only_numbers_get_frames_when_asked_for() {
    let game = "board.road = { layout = 'track', spaces = 4, row.2.to = 4, row.3.name = 'Cave' }\ndie.die = {}";
    let folder = Folder::with(&[("game.toml", game)]);
    assert_eq!(names(&folder.sheet(".").1), ["Cave"]);
    assert_eq!(
        names(&folder.sheet(". --only road").1),
        ["1", "2", "Cave", "4"]
    );
    folder.write(
        "game.toml",
        game.replace("row.3.name = 'Cave'", "row.3 = { name = 'Cave' }"),
    );
    folder.with_discs(".", "scan.png", &[RED]);
    folder.run("scan . scan.png").succeeds();
    let edited = String::from_utf8(folder.read("game.toml")).unwrap();
    assert!(
        edited.contains("row.3 = { name = 'Cave', art = \"drawn/road-cave.jpg\" }"),
        "{edited}"
    );
}

#[test]
fn a_kitchen_photo_gives_each_drawing_where_it_was_drawn_on_white() {
    const SPOTS: [[f64; 2]; 4] = [[0.1, 0.1], [0.9, 0.15], [0.5, 0.45], [0.85, 0.9]];
    const PALE: Rgb = [255, 240, 190];
    let (mut page, frames) = market().sheet("g");
    assert_eq!(names(&frames), ["Old Mill", "Pedlar", "Pedlar", "Троль"]);
    for frame in [&frames[0], &frames[2], &frames[3]] {
        ink(&mut page, frame, BLUE, |x, y| {
            SPOTS
                .iter()
                .any(|spot| (x - spot[0]).hypot(y - spot[1]) < 0.03)
        });
        ink(&mut page, frame, PALE, |x, y| {
            (-0.04..0.4).contains(&x) && (0.6..0.9).contains(&y)
        });
        ink(&mut page, frame, [150; 3], |x, y| {
            (x - 0.7).abs() < 0.004 && (0.2..0.8).contains(&y)
        });
    }
    for seed in 0..4 {
        let folder = market();
        folder.write(
            "photo.jpg",
            encoded(kitchen_photo(&page, seed), ImageFormat::Jpeg),
        );
        let found = folder.run("scan g photo.jpg --json").succeeds().json();
        assert_eq!(
            names(&found["drawings"]),
            ["Old Mill", "Pedlar", "Троль"],
            "seed {seed}"
        );
        for drawing in found["drawings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| folder.drawing(entry))
        {
            let shares = |x, y| {
                [
                    f64::from(x) / f64::from(drawing.width()),
                    f64::from(y) / f64::from(drawing.height()),
                ]
            };
            let pixels = || {
                drawing
                    .enumerate_pixels()
                    .step_by(3)
                    .map(|(x, y, pixel)| (shares(x, y), pixel.0))
            };
            for spot in SPOTS {
                let is_spot = |([x, y], [red, ..]): &([f64; 2], Rgb)| {
                    *red < 110 && (x - spot[0]).hypot(y - spot[1]) < 0.08
                };
                let own: Vec<[f64; 2]> = pixels().filter(is_spot).map(|(place, _)| place).collect();
                let middle = [0, 1].map(|axis| {
                    own.iter().map(|place| place[axis]).sum::<f64>() / own.len() as f64
                });
                assert!(
                    (middle[0] - spot[0]).hypot(middle[1] - spot[1]) < 0.01,
                    "seed {seed}: {middle:?}"
                );
            }
            assert!(
                is_near(at(&drawing, 0.2, 0.75), PALE, 22),
                "seed {seed}: {:?}",
                at(&drawing, 0.2, 0.75)
            );
            assert!(
                (-6..6).any(|step| at(&drawing, 0.7 + f64::from(step) * 0.001, 0.6)[1] < 215),
                "seed {seed}"
            );
            let is_bare = |[x, y]: [f64; 2]| {
                !(0.04..0.96).contains(&y) || (0.2..0.4).contains(&x) && y < 0.55 || x > 0.97
            };
            assert_white(
                pixels()
                    .filter(|(place, _)| is_bare(*place))
                    .map(|(_, colour)| colour),
                0.02,
            );
        }
    }
}

#[test]
fn a_scan_reaches_the_cards_and_changes_nothing_else() {
    let folder = market();
    folder.with_discs("g", "in/a.png", &[RED, GREEN]);
    let photo = folder.read("in/a.png");
    folder.run("scan g in").succeeds();
    assert!(folder.read("g/game.toml").starts_with(GAME.as_bytes()));
    assert_eq!(
        (folder.read("g/cards.csv"), folder.read("in/a.png")),
        (CARDS.into(), photo)
    );
    folder.run("check g --strict").succeeds();
    folder.run("build g").succeeds();
    let page = render(&folder.read("out/g.pdf")).remove(0);
    assert!(
        [RED, GREEN]
            .iter()
            .all(|&colour| page.bounds(|_, pixel| is_near(pixel, colour, 20)).is_some())
    );
    assert_eq!(names(&folder.sheet("g --missing").1), ["Pedlar", "Троль"]);
    assert_eq!(
        names(&folder.sheet("g --only Троль,old-mill").1),
        ["Old Mill", "Троль"]
    );

    let game = folder.read("g/game.toml");
    let first = folder.read("g/drawn/goods-old-mill.jpg");
    folder.run("scan g in").succeeds();
    assert!(!folder.path("g/drawn/earlier").exists());
    folder.with_discs("g", "b.tif", &[BLUE]);
    folder.run("scan g b.tif").succeeds();
    assert_eq!(
        (
            folder.read("g/game.toml"),
            folder.read("g/drawn/earlier/goods-old-mill.jpg")
        ),
        (game, first)
    );
    assert_eq!(
        folder
            .art_of("g", "g")
            .iter()
            .map(|(_, art)| *art)
            .collect::<Vec<_>>(),
        [Some(BLUE), Some(GREEN), None, None]
    );
}

#[test]
fn a_drawing_finds_its_row_after_the_rows_have_changed() {
    let folder = market();
    folder.with_discs("g", "a.png", &[RED, GREEN, BLUE, RED]);
    folder.write(
        "g/cards.csv",
        "name,text\nElf,Sing.\nPedlar,Haggle.\nPedlar,Sell.\nPedlar,Buy.\nWindmill,Grind.\n",
    );
    folder
        .run("scan g a.png")
        .fails_with(&["a.png", "fourth frame"]);
    let expected = [
        ("Sing.", None),
        ("Haggle.", None),
        ("Sell.", Some(BLUE)),
        ("Buy.", Some(GREEN)),
        ("Grind.", Some(RED)),
    ];
    assert_eq!(
        folder.art_of("g", "g"),
        expected.map(|(text, art)| (text.to_owned(), art))
    );
}

#[test]
fn a_spreadsheet_alone_takes_drawings_and_new_cards() {
    let folder = Folder::with(&[("cards.csv", "name,text\nElf,Sing.\n")]);
    folder.with_discs("cards.csv", "a.png", &[RED]);
    folder.with_discs("cards.csv --blank 3", "b.png", &[GREEN]);
    folder.with_discs("cards.csv --blank 3", "c.png", &[BLUE]);
    let found = folder
        .run("scan cards.csv a.png b.png c.png b.png --json")
        .succeeds()
        .json();
    assert_eq!(
        names(&found["drawings"]),
        ["Elf", "New card 1", "New card 1 (2)", "New card 1"]
    );
    let art: Vec<_> = folder
        .art_of("cards.csv", "")
        .into_iter()
        .map(|(_, art)| art)
        .collect();
    assert_eq!(art, [Some(GREEN), Some(BLUE), Some(RED)]);
    assert_eq!(
        names(&folder.sheet("cards.csv --blank 1").1),
        ["New card 2"]
    );
}

#[test]
fn a_house_is_drawn_whole_and_its_guides_leave_no_trace() {
    let folder = Folder::new();
    let (mut page, frames) = folder.sheet("build-your-house --lang ru --paper letter");
    assert_eq!(names(&frames), ["shoe", "hat", "pumpkin"]);
    let [x, y, width, height] =
        ["x_mm", "y_mm", "width_mm", "height_mm"].map(|key| frames[0][key].as_f64().unwrap());
    assert!((width / height - 0.6).abs() < 0.005 && width > 100.0);
    let between_walls = |[at, down]: [f64; 2], _| {
        (at - x - width / 2.0).abs() < 1.0 && (down - y - height / 2.0).abs() < 9.0
    };
    assert!(
        page.bounds(between_walls).is_some(),
        "the cards are dotted in"
    );
    folder.write("empty.png", encoded(page.pixels.clone(), ImageFormat::Png));
    ink(&mut page, &frames[0], RED, |x, y| {
        (0.2..0.8).contains(&x) && (0.1..0.2).contains(&y)
    });
    folder.write(
        "photo.jpg",
        encoded(kitchen_photo(&page, 6), ImageFormat::Jpeg),
    );
    folder
        .run("scan build-your-house photo.jpg")
        .fails_with(&["gamepress new our-build-your-house --from build-your-house"]);

    folder.run("new ours --from build-your-house").succeeds();
    let before = String::from_utf8(folder.read("ours/game.toml")).unwrap();
    let found = folder
        .run("scan ours empty.png photo.jpg --json")
        .succeeds()
        .json();
    assert_eq!(names(&found["drawings"]), ["shoe"]);
    let house = folder.drawing(&found["drawings"][0]);
    assert_white(
        house
            .pixels()
            .skip(house.len() / 3 / 4)
            .map(|pixel| pixel.0),
        0.001,
    );
    let after = String::from_utf8(folder.read("ours/game.toml")).unwrap();
    let changed: Vec<&str> = after
        .lines()
        .zip(before.lines())
        .filter(|(a, b)| a != b)
        .map(|(line, _)| line)
        .collect();
    assert_eq!(changed, ["shoe = \"drawn/icon-shoe.jpg\""]);
}

#[test]
fn a_frame_has_the_shape_of_its_template_s_window() {
    let template = "<svg viewBox='0 0 63.5 88.9'><image href='{{ ground }}' width='60' height='80'/>\
        <image href='pictures/{{ portrait }}' width='20' height='25' transform='translate(30) rotate(20) scale(2)'/></svg>";
    let cards = "name,ground,portrait\nElf,sky.png,elf.png\nOrc,sky.png,orc.png\n";
    let game = "[deck.a]\ndata = 'a.csv'\nfront = 'a.svg'\n[deck.b]\nfront = 'b.svg'";
    let folder = Folder::with(&[
        ("g.toml", game),
        ("a.csv", cards),
        ("a.svg", template),
        ("b.svg", "<svg viewBox='0 0 5 7'/>"),
    ]);
    let (_, frames) = folder.sheet("g.toml --missing");
    assert_eq!(names(&frames), ["Elf", "Orc"]);
    assert!(
        (frames[0]["width_mm"].as_f64().unwrap() / frames[0]["height_mm"].as_f64().unwrap() - 0.8)
            .abs()
            < 0.005
    );
    folder.with_discs("g.toml", "a.png", &[RED, BLUE]);
    folder.run("scan g.toml a.png").succeeds();
    folder.write(
        "sky.png",
        encoded(RgbImage::new(600, 800), ImageFormat::Png),
    );
    folder.run("check g.toml --strict").succeeds();
    folder
        .run("draw g.toml --only b")
        .fails_with(&["shows a picture"]);
}

#[test]
fn an_unusable_photo_is_explained_and_the_others_still_count() {
    let folder = market();
    folder.write("other/game.toml", GAME.replace("Market", "Fair"));
    folder.write("other/cards.csv", CARDS);
    folder.with_discs("other", "other.png", &[RED]);
    folder.with_discs("g", "good.png", &[RED]);
    let good = image::open(folder.path("good.png")).unwrap().into_rgb8();
    let covered = RgbImage::from_fn(good.width(), good.height(), |x, y| {
        if x + y < 280 {
            [90, 60, 40].into()
        } else {
            good[(x, y)]
        }
    });
    for (file, photo, words) in [
        (
            "table.png",
            RgbImage::from_fn(600, 400, |x, y| {
                [((x / 20 + y / 20) % 2 * 255) as u8; 3].into()
            }),
            "no drawing sheet",
        ),
        ("dot.png", RgbImage::new(1, 1), "no drawing sheet"),
        (
            "cut.png",
            imageops::crop_imm(&good, 110, 0, 730, 1188).to_image(),
            "cut off",
        ),
        ("covered.png", covered, "cut off"),
        ("blurred.png", imageops::fast_blur(&good, 4.5), "blurred"),
    ] {
        folder.write(file, encoded(photo, ImageFormat::Png));
        folder
            .run(&format!("scan g {file}"))
            .fails_with(&[file, words]);
    }
    folder
        .run("scan g other.png g/cards.csv none.jpg")
        .fails_with(&["another game", "cards.csv", "none.jpg"]);
    assert!(folder.read("g/game.toml") == GAME.as_bytes() && !folder.path("g/drawn").exists());
    let found = folder
        .run("scan g cut.png good.png --json")
        .fails_with(&["cut.png"])
        .json();
    assert_eq!(names(&found["drawings"]), ["Old Mill"]);
}

#[test]
fn two_sheets_in_one_photo_and_a_scanner_s_pdf_are_read() {
    let folder = market();
    folder.with_discs("g --only old-mill", "a.png", &[RED]);
    folder.with_discs("g --only Троль", "b.png", &[BLUE]);
    let [a, b] = ["a.png", "b.png"].map(|file| image::open(folder.path(file)).unwrap().into_rgb8());
    let mut both = RgbImage::new(2 * a.width(), a.height());
    imageops::replace(&mut both, &a, 0, 0);
    imageops::replace(&mut both, &imageops::rotate180(&b), a.width().into(), 0);
    folder.write("both.png", encoded(both, ImageFormat::Png));
    folder.write("b.jpg", encoded(b, ImageFormat::Jpeg));
    folder.write(
        "pages.toml",
        "[print]\nmargin = 0\nmarks = 'none'\n[deck.a]\nsize = '210x297'\nimages = ['a.png', 'b.jpg']",
    );
    folder.run("build pages.toml").succeeds();
    for file in ["both.png", "out/pages.pdf"] {
        let found = folder
            .run(&format!("scan g {file} --json"))
            .succeeds()
            .json();
        let mut names = names(&found["drawings"]);
        names.sort();
        assert_eq!(names, ["Old Mill", "Троль"], "{file}");
    }
}

/// A scanner's PDF of one A4 page, in so many strips, as RGB or with a palette of 216 colours.
fn scanner_s_pdf(page: &RgbImage, strips: u32, has_palette: bool) -> Vec<u8> {
    let palette = (0..216).flat_map(|index: u8| [index / 36, index / 6 % 6, index % 6]);
    let palette = Object::string_literal(palette.map(|level| level * 51).collect::<Vec<_>>());
    let indexed = vec!["Indexed".into(), "DeviceRGB".into(), 215.into(), palette];
    let index = |pixel: &image::Rgb<u8>| {
        let levels = pixel.0.map(|channel| channel.saturating_add(25) / 51);
        36 * levels[0] + 6 * levels[1] + levels[2]
    };
    let mut document = Document::new();
    let mut objects = dictionary! {};
    let mut content = String::new();
    let rows = page.height().div_ceil(strips);
    let points_per_row = 842.0 / f64::from(page.height());
    for top in (0..page.height()).step_by(rows as usize) {
        let strip = imageops::crop_imm(page, 0, top, page.width(), rows).to_image();
        let (space, bytes) = if has_palette {
            (indexed.clone().into(), strip.pixels().map(index).collect())
        } else {
            (Object::from("DeviceRGB"), strip.to_vec())
        };
        let keys = dictionary! {
            "Subtype" => "Image", "Width" => strip.width(), "Height" => strip.height(),
            "ColorSpace" => space, "BitsPerComponent" => 8,
        };
        objects.set(
            format!("S{top}"),
            document.add_object(Stream::new(keys, bytes)),
        );
        let height = f64::from(strip.height()) * points_per_row;
        let y = 842.0 - f64::from(top) * points_per_row - height;
        content += &format!("q 595 0 0 {height:.4} 0 {y:.4} cm /S{top} Do Q\n");
    }
    let keys = dictionary! {
        "MediaBox" => points([0, 0, 595, 842]),
        "Resources" => dictionary! { "XObject" => objects },
    };
    pdf_of(document, vec![(keys, content)])
}

#[test]
fn a_scanner_s_pdf_in_strips_or_with_a_palette_is_read() {
    for (strips, has_palette) in [(13, false), (1, true)] {
        let folder = market();
        folder.with_discs("g --only old-mill", "a.png", &[RED]);
        let page = image::open(folder.path("a.png")).unwrap().into_rgb8();
        folder.write("scan.pdf", scanner_s_pdf(&page, strips, has_palette));
        let found = folder.run("scan g scan.pdf --json").succeeds().json();
        assert_eq!(names(&found["drawings"]), ["Old Mill"]);
        let drawing = folder.drawing(&found["drawings"][0]);
        // No seam crosses the disc.
        for row in drawing.height() * 3 / 10..drawing.height() * 7 / 10 {
            let colour = drawing[(drawing.width() / 2, row)].0;
            assert!(is_near(colour, RED, 30), "{colour:?} in row {row}");
        }
    }
}

#[test]
fn two_scans_at_once_keep_each_other_s_drawings() {
    let folder = market();
    folder.with_discs("g --only old-mill", "a.png", &[RED]);
    folder.with_discs("g --only Троль", "b.png", &[BLUE]);
    std::thread::scope(|scope| {
        scope.spawn(|| folder.run("scan g a.png").succeeds());
        scope.spawn(|| folder.run("scan g b.png").succeeds());
    });
    let game = String::from_utf8(folder.read("g/game.toml")).unwrap();
    assert!(
        game.contains("Old Mill") && game.contains("Троль"),
        "{game}"
    );
}

#[test]
fn a_sheet_that_was_printed_by_a_release_scans() {
    let folder = Folder::with(&[(
        "game.toml",
        include_str!("../../stored/drawing-sheet/game.toml"),
    )]);
    folder.write(
        "photo.jpg",
        include_bytes!("../../stored/drawing-sheet/photo.jpg"),
    );
    // As a shell of Windows passes it on.
    let found = folder.run("scan . *.JPG --json").succeeds().json();
    assert_eq!(names(&found["drawings"]), ["Old Mill", "Pedlar", "coin"]);
    for (entry, colour) in found["drawings"]
        .as_array()
        .unwrap()
        .iter()
        .zip([RED, GREEN, BLUE])
    {
        let drawing = folder.drawing(entry);
        assert!(
            is_near(at(&drawing, 0.3, 0.25), colour, 45) && at(&drawing, 0.7, 0.75) == [255; 3],
            "{entry}"
        );
    }
    assert!(
        String::from_utf8(folder.read("game.toml"))
            .unwrap()
            .contains("Pedlar#1")
    );
}

#[test]
fn a_scan_leaves_every_variant_whole() {
    let game = "[deck.cards]\ndata = 'a.csv'\n[variants.big.deck.cards]\ndata = 'b.csv'\n";
    let files = [
        ("game.toml", game),
        ("a.csv", "name\nElf"),
        ("b.csv", "name\nDragon"),
    ];
    let folder = Folder::with(&files);
    folder.with_discs(". --variant big", "p.png", &[RED]);
    let said = folder.run("scan . --variant big p.png").succeeds().stdout;
    assert!(said.contains("build . --variant big"), "{said}");
    assert!(
        !folder
            .run("list . --json")
            .succeeds()
            .stdout
            .contains("drawn/")
    );
    assert!(
        folder
            .run("list . --json --variant big")
            .stdout
            .contains("drawn/")
    );

    let folder = Folder::with(&files);
    folder.with_discs(".", "p.png", &[RED]);
    folder.run("scan . p.png").fails_with(&["`big`"]);
    assert_eq!(folder.read("game.toml"), game.as_bytes());
}

#[test]
fn a_row_that_has_become_like_a_deleted_one_keeps_its_own_drawing() {
    let folder = Folder::with(&[("c.csv", "name,cost\nTroll,3\nGoblin,2\nElf,1\nOrc,5")]);
    folder.with_discs("c.csv", "p.png", &[RED, GREEN, BLUE, BLUE]);
    folder.write("c.csv", "name,cost\nTroll,2\nElf,1\nOrc,5");
    let scanned = folder.run("scan c.csv p.png --json").json();
    assert_eq!(names(&scanned["drawings"]), ["Troll", "Elf", "Orc"]);
    assert!(is_near(
        at(&folder.drawing(&scanned["drawings"][0]), 0.5, 0.5),
        RED,
        40
    ));
}
