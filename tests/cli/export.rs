use std::collections::BTreeSet;

use image::{ColorType, DynamicImage, GenericImageView};
use serde_json::{Value, json};

use crate::pages::{Rgb, assert_near, is_like, page_count, render};
use crate::support::Folder;
use crate::swatches::{colour, deck, rows, spot};

fn read_json(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

fn picture(folder: &Folder, name: &str) -> DynamicImage {
    image::load_from_memory(&folder.read(name)).unwrap()
}

fn rgb(picture: &DynamicImage, x: u32, y: u32) -> Rgb {
    let [red, green, blue, _] = picture.get_pixel(x, y).0;
    [red, green, blue]
}

fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    let names = std::fs::read_dir(folder.path(name))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.collect::<BTreeSet<_>>().into_iter().collect()
}

/// A cut file's size, and the points of each path that it cuts.
fn cuts(svg: &[u8]) -> ([String; 2], Vec<Vec<[f64; 2]>>) {
    let svg = roxmltree::Document::parse(std::str::from_utf8(svg).unwrap()).unwrap();
    let layer = svg
        .descendants()
        .find(|node| node.attribute("id") == Some("cut"))
        .unwrap();
    let end = |segment| match segment {
        Ok(
            svgtypes::SimplePathSegment::MoveTo { x, y }
            | svgtypes::SimplePathSegment::LineTo { x, y },
        ) => Some([x, y]),
        Ok(svgtypes::SimplePathSegment::CurveTo { x, y, .. }) => Some([x, y]),
        _ => None,
    };
    let paths = layer.children().filter_map(|path| path.attribute("d"));
    let paths = paths
        .map(|data| {
            svgtypes::SimplifyingPathParser::from(data)
                .filter_map(end)
                .collect()
        })
        .collect();
    (
        ["width", "height"].map(|name| svg.root_element().attribute(name).unwrap().into()),
        paths,
    )
}

#[test]
fn png_gives_each_distinct_face_once_at_its_cut_size_with_its_dpi() {
    let folder = deck(0);
    folder.write(
        "cards.csv",
        rows([(0, 2), (1, 1), (0, 3)]).replace("Card 1", "../CON: <Дом>?"),
    );
    folder.run("export deck.toml --to png").succeeds();
    let names = [
        "cards-card-0-back.png",
        "cards-card-0.png",
        "cards-con-дом-back.png",
        "cards-con-дом.png",
        "manifest.json",
    ];
    assert_eq!(names_in(&folder, "out/deck-png"), names);
    let entry = &read_json(&folder, "out/deck-png/manifest.json")["files"][0];
    assert_eq!(
        [&entry["file"], &entry["count"], &entry["back"]],
        [&json!(names[1]), &json!(5), &json!(names[0])]
    );
    let front = picture(&folder, "out/deck-png/cards-card-0.png");
    assert_eq!(
        (front.dimensions(), rgb(&front, 0, 0), rgb(&front, 225, 260)),
        ((750, 1050), colour(0), spot(0))
    );
    let decoder = png::Decoder::new(std::io::Cursor::new(
        folder.read("out/deck-png/cards-card-0.png"),
    ));
    assert_eq!(
        decoder.read_info().unwrap().info().pixel_dims.unwrap().xppu,
        11811
    );

    folder
        .run("export deck.toml --to png --set deck.cards.shape=circle --set deck.cards.size=1in --set print.dpi=100")
        .succeeds();
    let round = picture(&folder, "out/deck-png/cards-card-0.png");
    assert_eq!(
        (
            round.dimensions(),
            round.get_pixel(5, 5)[3],
            round.get_pixel(50, 5)[3]
        ),
        ((100, 100), 0, 255)
    );
}

#[test]
fn an_svg_stands_alone_at_its_true_size() {
    let folder = deck(1);
    folder.run("export deck.toml --to svg").succeeds();
    let tree = usvg::Tree::from_data(
        &folder.read("out/deck-svg/cards-card-0.svg"),
        &Default::default(),
        &Default::default(),
    )
    .unwrap();
    assert_near(
        [tree.size().width(), tree.size().height()].map(f64::from),
        [240.0, 336.0],
    );
    assert!(tree.root().has_children());
}

#[test]
fn pdf_has_one_face_a_page_with_bleed_and_a_trim_box() {
    let folder = deck(2);
    folder
        .run("export deck.toml --to pdf --set print.bleed=3")
        .succeeds();
    let bytes = folder.read("out/deck-pdf/deck-faces.pdf");
    let pages = render(&bytes);
    assert_eq!(pages.len(), 4);
    assert_near(pages[2].find(colour(1)).unwrap(), [0.0, 0.0, 69.5, 94.9]);
    let pdf = lopdf::Document::load_mem(&bytes).unwrap();
    let page = pdf.get_dictionary(pdf.get_pages()[&1]).unwrap();
    let corners = |key: &[u8]| {
        [0, 1, 2, 3].map(|at| {
            f64::from(
                page.get(key).unwrap().as_array().unwrap()[at]
                    .as_float()
                    .unwrap(),
            ) * 25.4
                / 72.0
        })
    };
    assert_near(corners(b"TrimBox"), [3.0, 3.0, 66.5, 91.9]);
    assert_near(corners(b"BleedBox"), [0.0, 0.0, 69.5, 94.9]);
}

#[test]
fn shops_get_upright_rgb_cards_with_bleed_even_from_a_template_that_draws_none() {
    let halves = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 70 50'>\
        <rect width='35' height='50' fill='red'/><rect x='35' width='35' height='50' fill='blue'/></svg>";
    let game =
        "[deck.wide]\nsize = '3.5x2.5in'\nfront = 'halves.svg'\n[deck.odd]\nsize = '60x80mm'";
    let folder = Folder::with(&[("g.toml", game), ("halves.svg", halves)]);
    for (shop, (width, height)) in [
        ("thegamecrafter", (825, 1125)),
        ("makeplayingcards", (822, 1122)),
    ] {
        let run = folder.run(&format!("export g.toml --to {shop}")).succeeds();
        assert!(run.stderr.contains("Left out `odd`"), "{}", run.stderr);
        let card = picture(&folder, &format!("out/g-{shop}/wide-front.png"));
        assert_eq!(
            (card.dimensions(), card.color()),
            ((width, height), ColorType::Rgb8)
        );
        for (x, y, pixel) in card.pixels().filter(|(_, y, _)| y.abs_diff(height / 2) > 4) {
            assert_eq!(
                pixel.0,
                if y < height / 2 {
                    [255, 0, 0, 255]
                } else {
                    [0, 0, 255, 255]
                },
                "at {x}, {y}"
            );
        }
    }
    folder
        .run("export reversi --to thegamecrafter")
        .fails_with(&["`chip`", "`board`"]);
}

#[test]
fn a_landscape_back_is_turned_against_its_front_for_a_shop() {
    let top = "<svg viewBox='0 0 70 50'><rect width='70' height='10' fill='red'/></svg>";
    let game = "[deck.wide]\nsize = '3.5x2.5in'\nfront = 'top.svg'\nback = 'top.svg'";
    let folder = Folder::with(&[("g.toml", game), ("top.svg", top)]);
    folder.run("export g.toml --to makeplayingcards").succeeds();
    let entry = &read_json(&folder, "out/g-makeplayingcards/manifest.json")["files"][0];
    let edges = ["file", "back"].map(|side| {
        let card = picture(
            &folder,
            &format!("out/g-makeplayingcards/{}", entry[side].as_str().unwrap()),
        );
        [100, 720].map(|x| rgb(&card, x, 500) == [255, 0, 0])
    });
    assert_eq!(edges, [[false, true], [true, false]]);
}

#[test]
fn a_tts_token_with_no_back_is_white_underneath() {
    let folder = Folder::with(&[("g.toml", "[token.coin]\nfields.value = 5")]);
    folder
        .run("export g.toml --to tts --base-url https://example.org")
        .succeeds();
    let tile = &read_json(&folder, "out/g-tts/g-object.json")["ObjectStates"][0]["CustomImage"];
    let [is_top_white, is_bottom_white] = ["ImageURL", "ImageSecondaryURL"].map(|side| {
        let file = tile[side]
            .as_str()
            .unwrap()
            .replace("https://example.org", "out/g-tts");
        picture(&folder, &file)
            .as_bytes()
            .iter()
            .all(|byte| *byte == 255)
    });
    assert!(!is_top_white && is_bottom_white);
}

#[test]
fn a_dxf_has_the_svg_s_closed_outlines_and_marks_at_the_page_s_corners() {
    let folder = deck(2);
    folder
        .run("export deck.toml --to cut --set deck.cards.shape=circle --set deck.cards.size=50 --set print.gap=3")
        .succeeds();
    let text = String::from_utf8(folder.read("out/deck-cut/sheet-01.dxf")).unwrap();
    let value = |entity: &str, code: &str| {
        let lines: Vec<&str> = entity.lines().skip(1).map(str::trim).collect();
        lines.chunks(2).find(|pair| pair[0] == code).unwrap()[1].to_owned()
    };
    let on_layer = |layer: &str| -> Vec<(bool, Vec<[f64; 2]>)> {
        let point = |vertex| ["10", "20"].map(|code| value(vertex, code).parse().unwrap());
        let paths = text
            .split("POLYLINE")
            .skip(1)
            .filter(|path| value(path, "8") == layer);
        paths
            .map(|path| {
                (
                    value(path, "70") == "1",
                    path.split("VERTEX").skip(1).map(point).collect(),
                )
            })
            .collect()
    };
    let corners: Vec<[f64; 2]> = on_layer("corners")
        .iter()
        .map(|(_, mark)| mark[1])
        .collect();
    assert_eq!(
        corners,
        [[0.0, 297.0], [210.0, 297.0], [210.0, 0.0], [0.0, 0.0]]
    );
    let circles = on_layer("cut");
    let (_, drawn) = cuts(&folder.read("out/deck-cut/sheet-01.svg"));
    assert_eq!(circles.len(), 2);
    for ((is_closed, points), drawn) in circles.iter().zip(drawn) {
        let [x, y] =
            [0, 1].map(|axis| drawn.iter().map(|at| at[axis]).fold(f64::MAX, f64::min) + 25.0);
        assert!(*is_closed && points.len() > 60);
        assert!(
            points
                .iter()
                .all(|at| ((at[0] - x).hypot(297.0 - at[1] - y) - 25.0).abs() < 0.05)
        );
    }
}

#[test]
fn every_card_of_a_large_tts_deck_is_in_the_cell_that_its_id_names() {
    let folder = deck(75);
    folder
        .run("export deck.toml --to tts --base-url https://example.org/art/ --set print.dpi=170")
        .succeeds();
    let deck = &read_json(&folder, "out/deck-tts/deck-object.json")["ObjectStates"][0];
    assert_eq!(deck["DeckIDs"].as_array().unwrap().len(), 75);
    for (key, sheet) in deck["CustomDeck"].as_object().unwrap() {
        let [columns, rows] =
            ["NumWidth", "NumHeight"].map(|name| sheet[name].as_u64().unwrap() as u32);
        assert!(columns <= 10 && rows <= 7 && sheet["UniqueBack"] == true);
        for (side, spot_at) in [("FaceURL", 0.3), ("BackURL", 0.7)] {
            let cells = picture(
                &folder,
                &sheet[side]
                    .as_str()
                    .unwrap()
                    .replace("https://example.org/art", "out/deck-tts"),
            );
            let (width, height) = cells.dimensions();
            assert!(
                width.max(height) <= 4096
                    && width % columns == 0
                    && height % rows == 0
                    && cells.color() == ColorType::Rgb8
            );
            for (card, id) in deck["DeckIDs"]
                .as_array()
                .unwrap()
                .iter()
                .map(|id| id.as_u64().unwrap() as u32)
                .enumerate()
            {
                if (id / 100).to_string() == *key {
                    assert!(
                        id % 100 < columns * rows - 1,
                        "the last cell is the hidden card's"
                    );
                    let width = width / columns;
                    let height = height / rows;
                    let x = id % 100 % columns * width;
                    let y = id % 100 / columns * height;
                    assert_eq!(
                        [
                            rgb(&cells, x, y),
                            rgb(&cells, x + width - 1, y + height - 1)
                        ],
                        [colour(card); 2]
                    );
                    assert_eq!(
                        rgb(
                            &cells,
                            x + (f64::from(width) * spot_at) as u32,
                            y + height / 4
                        ),
                        spot(card)
                    );
                }
            }
        }
    }
}

#[test]
fn tts_joins_a_pile_into_one_deck_and_keeps_relative_sizes() {
    let folder = Folder::new();
    let objects = |game: &str| {
        folder
            .run(&format!("export {game} --to tts --set print.dpi=30"))
            .succeeds();
        read_json(&folder, &format!("out/{game}-tts/{game}-object.json"))["ObjectStates"].take()
    };
    let house = objects("build-your-house");
    assert_eq!(
        (
            house.as_array().unwrap().len(),
            house[0]["ContainedObjects"].as_array().unwrap().len()
        ),
        (7, 36)
    );
    let reversi = objects("reversi");
    let board = &reversi[0];
    let chips = reversi[1]["ContainedObjects"].as_array().unwrap();
    let scale = |object: &Value| object["Transform"]["scaleZ"].as_f64().unwrap();
    assert!(chips.len() == 64 && (scale(board) / scale(&chips[0]) - 10.0).abs() < 0.01);
    let sides = ["ImageURL", "ImageSecondaryURL"].map(|side| {
        let path = chips[0]["CustomImage"][side]
            .as_str()
            .unwrap()
            .strip_prefix("file:///")
            .unwrap();
        std::fs::read(std::path::Path::new("/").join(path)).unwrap()
    });
    assert_ne!(sides[0], sides[1]);
}

#[test]
fn a_cut_file_lies_on_the_pieces_of_its_sheet_and_cuts_a_shared_edge_once() {
    let folder = deck(5);
    let sheet = |options: &str| {
        let options = format!("deck.toml --set print.bleed=0 --set print.marks=none {options}");
        folder.run(&format!("build {options}")).succeeds();
        folder.run(&format!("export --to cut {options}")).succeeds();
        (
            render(&folder.read("out/deck.pdf")).remove(0),
            cuts(&folder.read("out/deck-cut/sheet-01.svg")),
        )
    };
    let (page, (size, lines)) = sheet("");
    assert_eq!(size, ["210mm", "297mm"]);
    assert!(
        lines.len() < 7,
        "the 7 straight cuts are joined where their ends meet"
    );
    let lines: Vec<&[[f64; 2]]> = lines.iter().flat_map(|path| path.windows(2)).collect();
    let length: f64 = lines
        .iter()
        .map(|line| (line[1][0] - line[0][0]).hypot(line[1][1] - line[0][1]))
        .sum();
    assert_near([length], [8.0 * 63.5 + 7.0 * 88.9]);
    for [left, top, right, bottom] in (0..5).map(|card| page.find(colour(card)).unwrap()) {
        let x = (left + right) / 2.0;
        let y = (top + bottom) / 2.0;
        for point in [[left, y], [right, y], [x, top], [x, bottom]] {
            let is_on = |line: &&&[[f64; 2]]| {
                let ends = |axis: usize| {
                    line[0][axis].min(line[1][axis]) - 0.3..line[0][axis].max(line[1][axis]) + 0.3
                };
                [0, 1].iter().all(|&axis| ends(axis).contains(&point[axis]))
            };
            assert_eq!(lines.iter().filter(is_on).count(), 1, "{point:?}");
        }
    }

    let (page, (_, outlines)) = sheet(
        "--paper letter --set deck.cards.shape=circle --set deck.cards.size=50x36 --set print.gap=3",
    );
    assert_eq!(outlines.len(), 5);
    for (card, points) in outlines.iter().enumerate() {
        let extreme = |axis: usize, pick: fn(f64, f64) -> f64| {
            points.iter().map(|point| point[axis]).reduce(pick).unwrap()
        };
        let bounds = [
            extreme(0, f64::min),
            extreme(1, f64::min),
            extreme(0, f64::max),
            extreme(1, f64::max),
        ];
        assert_near(bounds, page.find(colour(card)).unwrap());
    }
}

#[test]
fn a_box_grows_with_its_deck_and_splits_when_the_paper_is_too_small() {
    let folder = deck(1);
    let boxed = |count: usize, options: &str| {
        folder.write("cards.csv", rows([(0, count)]));
        folder
            .run(&format!("export deck.toml --to box {options}"))
            .succeeds();
        read_json(&folder, "out/deck-box/manifest.json")["files"].take()
    };
    assert_eq!(
        boxed(50, "--thickness 0.4")[0]["inside_mm"],
        json!([65.0, 90.4, 21.5])
    );
    let page = &render(&folder.read("out/deck-box/deck-box.pdf"))[0];
    let [left, top, right, bottom] = page
        .bounds(|[_, y], pixel| y < 280.0 && pixel.iter().all(|part| *part < 150))
        .unwrap();
    assert_near(
        [(right - left) / 2.0, (bottom - top) / 2.0],
        [(10.0 + 2.0 * 86.5) / 2.0, (90.4 + 2.0 * 35.5) / 2.0],
    );
    assert!(page.bounds(|_, pixel| is_like(pixel, spot(0))).is_some());

    let entry = &boxed(300, "")[0];
    assert_eq!(
        (entry["count"].as_u64(), entry["holds"].as_u64()),
        (Some(3), Some(100))
    );
    assert_eq!(page_count(&folder.read("out/deck-box/deck-box.pdf")), 3);

    folder.run("export reversi --to box").succeeds();
    assert_eq!(
        names_in(&folder, "out/reversi-box"),
        [
            "chip-lid.dxf",
            "chip-lid.svg",
            "chip-tray.dxf",
            "chip-tray.svg",
            "manifest.json",
            "reversi-box.pdf"
        ]
    );
}

#[test]
fn an_export_replaces_only_its_own_files_and_a_failed_one_changes_nothing() {
    let folder = deck(2);
    folder
        .run("export deck.toml --to png --set deck.cards.size=5000mm")
        .fails_with(&["limit-exceeded"]);
    assert_eq!(names_in(&folder, "out"), [""; 0]);

    let export = || folder.run("export deck.toml --to svg --set deck.cards.back=''");
    export().succeeds();
    folder.write("out/deck-svg/notes.txt", "mine");
    folder.write("cards.csv", rows([(0, 1), (2, 1)]));
    export().succeeds();
    let names = [
        "cards-card-0.svg",
        "cards-card-2.svg",
        "manifest.json",
        "notes.txt",
    ];
    assert_eq!(names_in(&folder, "out/deck-svg"), names);

    folder.write("out/deck-svg/cards-card-0.svg", "touched up");
    folder.write("cards.csv", rows([(0, 1), (3, 1)]));
    export().fails_with(&["cards-card-0.svg", "move it away"]);
    assert_eq!(names_in(&folder, "out/deck-svg"), names);
    folder.write("cards.csv", rows([(3, 1)]));
    export().succeeds();
    assert_eq!(folder.read("out/deck-svg/cards-card-0.svg"), b"touched up");
}

#[test]
fn a_shop_names_the_rows_whose_size_it_lacks() {
    let game = "[deck.cards]\nsize = '{{ size }}'
        cards = [{ name = 'A', size = 'tarot' }, { name = 'B', size = 'mini-us' }]";
    let run = Folder::with(&[("g.toml", game)]).run("export g.toml --to thegamecrafter");
    let said = format!("{}{}", run.stdout, run.stderr);
    assert!(said.contains("41 × 63 mm"), "{said}");
}
