//! Tiles whose edges are terrains.

use std::collections::HashMap;

use crate::card::text_of;
use crate::designs::DESIGNS;
use crate::pages::{Rgb, is_like};
use crate::support::Folder;

const TILES: [&str; 8] = [
    "town,road,field,road,,",
    "town,town,road,road,true,",
    "river,road,river,road,,",
    "lake,field,river,mountain,,",
    "lake,lake,sand,sand,true,",
    "forest,town,forest,town,true,",
    "mountain,mountain,road,mountain,true,",
    "road,river,forest,field,,⛪",
];

fn tiles(keys: &str, rows: &[&str]) -> Folder {
    let game = format!("[deck.tiles]\nsize = '50mm'\ndata = 'tiles.csv'\nback = ''\n{keys}");
    let row = |(index, row): (usize, &&str)| format!("Tile{index},{row}\n");
    let rows: String = rows.iter().enumerate().map(row).collect();
    let rows = format!("name,n,e,s,w,joined,art\n{rows}");
    Folder::with(&[("game.toml", &game), ("tiles.csv", &rows)])
}

/// Each tile as 200 pixels square.
fn pictures(folder: &Folder, design: &str) -> Vec<image::RgbImage> {
    let export = format!("export . --to png --design {design} --set print.dpi=102");
    folder.run(&export).succeeds();
    let paths = |folder| {
        let entries = std::fs::read_dir(folder).unwrap();
        entries.map(|entry| entry.unwrap().path())
    };
    let mut files: Vec<_> = paths(folder.path("out")).flat_map(paths).collect();
    files.retain(|path| path.extension().is_some_and(|own| own == "png"));
    files.sort();
    let open = |path| image::open(path).unwrap().to_rgb8();
    files.iter().map(open).collect()
}

#[test]
fn like_edges_match_at_any_turn_and_others_do_not() {
    let mut by_terrain: HashMap<&str, [Rgb; 4]> = HashMap::new();
    let pictures = pictures(&tiles("", &TILES), "storybook");
    assert_eq!(pictures.len(), TILES.len());
    for (row, mut picture) in TILES.iter().zip(pictures) {
        for terrain in row.split(',').take(4) {
            let along = [20, 46, 54, 80].map(|share| picture[(picture.width() * share / 100, 0)].0);
            let known = by_terrain.entry(terrain).or_insert(along);
            let are_alike = known.iter().zip(along).all(|(a, b)| is_like(*a, b));
            assert!(are_alike, "{terrain} of {row}: {along:?}, {known:?}");
            picture = image::imageops::rotate270(&picture);
        }
    }
    for (terrain, along) in &by_terrain {
        let alike = by_terrain.values().filter(|other| *other == along);
        assert_eq!(alike.count(), 1, "{terrain}");
    }
}

#[test]
fn only_joined_areas_meet_in_the_middle() {
    let rows = ["red,field,red,field,true,", "red,field,red,field,,"];
    let reds: Vec<bool> = pictures(&tiles("", &rows), "modern")
        .iter()
        .map(|picture| picture[(picture.width() / 2, picture.height() / 2)].0)
        .map(|middle| is_like(middle, [0xe2, 0x50, 0x3f]))
        .collect();
    assert_eq!(reds, [true, false]);
}

#[test]
fn every_design_prints_tiles_without_their_words() {
    let folder = tiles("", &TILES);
    for design in DESIGNS {
        let check = format!("check . --strict --design {design}");
        folder.run(&check).succeeds();
    }
    let text = text_of(&tiles("fields = { points = 7 }", &TILES).pdf(""));
    assert!(text.contains("points"), "{text}");
    assert!(!text.contains("town") && !text.contains("Tile1"), "{text}");
    let text = text_of(&tiles("columns = { title = 'name' }", &TILES).pdf(""));
    assert!(text.contains("Tile1"), "{text}");
}

#[test]
fn other_decks_with_such_columns_print_their_cells() {
    for (keys, row, shown) in [
        ("", "11,22,33,44,,", "33"),
        ("", "wall,door,door,wall,,", "door"),
        ("columns = { figure = 'n' }", TILES[0], "road"),
    ] {
        let text = text_of(&tiles(keys, &[row]).pdf(""));
        assert!(text.contains(shown) && text.contains("Tile0"), "{text}");
    }
    let slip = tiles("", &[TILES[0], "town,raod,field,road,,"]);
    slip.run("check .")
        .fails_with(&["`raod`", "`road`", "tiles.csv:3"]);
}
