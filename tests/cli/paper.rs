//! Shared sheets, pre-cut sheets and low ink, measured on the rendered pages.

use crate::pages::{Page, Rgb, assert_near, page_count, render};
use crate::support::Folder;

const RED: Rgb = [255, 0, 0];
const BLUE: Rgb = [0, 0, 255];
const GREEN: Rgb = [0, 255, 0];
const YELLOW: Rgb = [255, 255, 0];

/// A game whose templates `red.svg` and so on are one colour all over.
fn game(text: &str) -> Folder {
    let folder = Folder::with(&[("game.toml", text)]);
    for colour in ["red", "blue", "lime", "yellow"] {
        let svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' \
             viewBox='0 0 {{{{ piece.width }}}} {{{{ piece.height }}}}'>\
             <rect width='100%' height='100%' fill='{colour}'/></svg>"
        );
        folder.write(&format!("{colour}.svg"), svg);
    }
    folder
}

fn pages(folder: &Folder, game: &str, args: &str) -> Vec<Page> {
    folder.run(&format!("build {game} {args}")).succeeds();
    let written = std::fs::read_dir(folder.path("out")).unwrap();
    let names: Vec<_> = written.map(|file| file.unwrap().file_name()).collect();
    let is_pieces = |name: &&str| !name.contains("-rules") && name.ends_with(".pdf");
    let name = names
        .iter()
        .filter_map(|name| name.to_str())
        .find(is_pieces);
    render(&folder.read(&format!("out/{}", name.unwrap())))
}

/// The pages' ink as cyan, magenta and yellow, in pages of solid black.
fn ink(pages: &[Page]) -> f64 {
    let cover = |page: &Page| {
        let parts = page.pixels.as_raw();
        let sum: u64 = parts.iter().map(|part| u64::from(255 - part)).sum();
        sum as f64 / 255.0 / parts.len() as f64
    };
    pages.iter().map(cover).sum()
}

#[test]
fn winter_pantry_takes_five_sheets_in_place_of_seven() {
    let folder = Folder::new();
    for (args, sheets) in [
        ("", 5),
        ("--paper letter", 5),
        ("--sets 2", 10),
        ("--only snowflake --only weather --only sunshine", 1),
        ("--set print.pack=false", 7),
    ] {
        folder
            .run(&format!("build winter-pantry {args}"))
            .succeeds();
        let pages = page_count(&folder.read("out/winter-pantry.pdf"));
        assert_eq!(pages, 2 * sheets, "{args}");
    }
}

const TWO_SIZES: &str = "[deck.big]\nfront = 'red.svg'\nback = 'blue.svg'\ncount = 2\n\
    [deck.small]\nsize = '30x40'\nfront = 'lime.svg'\nback = 'yellow.svg'\n";

#[test]
fn backs_lie_behind_their_fronts_on_a_shared_sheet() {
    let folder = game(TWO_SIZES);
    for sides in ["long-edge", "short-edge"] {
        let pages = pages(&folder, "game.toml", &format!("--sides {sides}"));
        assert_eq!(pages.len(), 2);
        for (front, back) in [(RED, BLUE), (GREEN, YELLOW)] {
            let [left, top, right, bottom] = pages[0].find(front).unwrap();
            let behind = match sides {
                "long-edge" => [210.0 - right, top, 210.0 - left, bottom],
                _ => [left, 297.0 - bottom, right, 297.0 - top],
            };
            assert_near(pages[1].find(back).unwrap(), behind);
        }
    }
}

#[test]
fn cutter_files_and_reprints_share_sheets_too() {
    let folder = game("");
    folder.write("sizes.toml", TWO_SIZES);
    folder.run("export sizes.toml --to cut").succeeds();
    assert!(folder.path("out/sizes-cut/sheet-01.dxf").exists());
    assert!(!folder.path("out/sizes-cut/sheet-02.dxf").exists());

    let build = folder.run("build sizes.toml -o old").succeeds();
    assert!(build.stdout.contains("cut along the long grey lines first"));
    let more = "--set deck.big.count=3 --set deck.small.count=2";
    let reprint = format!("build sizes.toml {more} --changed-since old/sizes.pdf");
    let reprint = folder.run(&reprint).succeeds();
    assert!(reprint.stdout.contains("1 sheet of A4 with 2 pieces"));
}

const CARDS: &str = "[deck.cards]\nfront = 'red.svg'\nback = 'blue.svg'\ncount = 3\n";

#[test]
fn a_deck_takes_the_size_and_places_of_a_precut_sheet_and_has_no_marks() {
    let pages = pages(&game(CARDS), "game.toml", "--paper avery-5371");
    assert_near([pages[0].width, pages[0].height], [215.9, 279.4]);
    for page in &pages {
        assert_near(page.ink().unwrap(), [19.05, 12.7, 196.85, 114.3]);
    }
    assert_eq!(pages[0].at(60.0, 90.0), RED);
    assert_eq!(pages[1].at(215.9 - 60.0, 90.0), BLUE);
}

#[test]
fn a_game_describes_its_own_precut_sheet() {
    let sheet = "[print.paper]\npiece = '50x70'\ngrid = [2, 3]\ngap = [3, 1]\ncorner = [4, 20]\n";
    let pages = pages(&game(&format!("{sheet}{CARDS}")), "game.toml", "");
    assert_near(pages[0].ink().unwrap(), [4.0, 20.0, 107.0, 161.0]);
    assert_near(pages[1].ink().unwrap(), [103.0, 20.0, 206.0, 161.0]);
}

#[test]
fn what_does_not_suit_a_precut_sheet_is_explained() {
    let sized = game(&format!("{CARDS}size = 'poker'"));
    sized
        .run("build game.toml --paper avery-5371")
        .fails_with(&[
            "game.toml:5",
            "`cards` is 63.5 × 88.9 mm, and Avery 5371 is cut to 50.8 × 88.9 mm",
            "--set deck.cards.size=50.8x88.9mm",
        ]);
    let folder = game(CARDS);
    for (args, words) in [
        ("--paper avery-5371 --sides fold", "Avery 5371 cannot be"),
        ("--paper avery-1", "avery-5371"),
        ("--set print.paper.piece=50", "needs `piece` and `grid`"),
        ("--set print.paper.colums=2", "has no key `colums`"),
        (
            "--set print.paper.piece=80 --set print.paper.grid=[3,3]",
            "reach 240 mm across",
        ),
        ("--set print.gap=[1,2,3]", "[across, down]"),
    ] {
        folder
            .run(&format!("build game.toml {args}"))
            .fails_with(&[words]);
    }
}

#[test]
fn dragon_market_in_low_ink_takes_under_a_third_of_its_ink() {
    let folder = Folder::new();
    let colour = ink(&pages(&folder, "dragon-market", ""));
    let low = ink(&pages(&folder, "dragon-market", "--ink low"));
    assert!(low < colour / 3.0, "{low} of {colour}");
}

#[test]
fn low_ink_whitens_a_background_and_darkens_only_the_words_that_lay_on_it() {
    let folder = game("[deck.cards]\nfront = 'card.svg'\n[print]\nmarks = 'none'");
    folder.write(
        "card.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 63.5 88.9' font-size='14'>\
         <rect width='63.5' height='88.9' fill='navy'/>\
         <rect x='5' y='5' width='30' height='20' fill='red'/>\
         <image href='lime.png' x='5' y='65' width='20' height='20'/>\
         <g fill='white' font-weight='bold'><text x='10' y='20'>H</text>\
         <text x='10' y='50'>H</text></g></svg>",
    );
    let picture = image::RgbImage::from_pixel(300, 300, image::Rgb(GREEN));
    picture.save(folder.path("lime.png")).unwrap();
    let page = &pages(&folder, "game.toml", "--ink low")[0];
    let plate = page.find(RED).unwrap();
    let [left, top, right, bottom] = plate;
    assert_near([right - left, bottom - top], [30.0, 20.0]);
    assert_eq!(page.at(left + 45.0, top + 45.0), [255; 3]);
    assert_eq!(page.at(left + 10.0, top + 70.0), GREEN);

    let word = page.find([0, 0, 128]).expect("the lower word is navy");
    assert!(word[1] > bottom && word[3] - word[1] < 12.0, "{word:?}");
    // The stem of the upper H.
    assert_eq!(page.at(left + 7.3, top + 12.0), [255; 3]);
}

#[test]
fn every_design_has_light_fronts_and_backs_in_low_ink() {
    let folder = Folder::with(&[(
        "cards.csv",
        "name,art,type,cost,text,count\nImp,👿,Monster,1,Deal 1.,5\nOwl,🦉,Helper,2,Draw.,4\n",
    )]);
    for design in ["storybook", "fantasy", "modern", "playing", "party"] {
        for page in pages(
            &folder,
            "cards.csv",
            &format!("--design {design} --ink low"),
        ) {
            let cover = ink(&[page]);
            assert!((0.02..0.17).contains(&cover), "{design}: {cover}");
        }
    }
}

#[test]
fn the_two_sides_of_a_reversi_chip_differ_in_every_ink() {
    let folder = Folder::new();
    for choice in ["low", "grey", "outline"] {
        let pages = pages(&folder, "reversi", &format!("--only chip --ink {choice}"));
        let [red, white] = [ink(&pages[..1]), ink(&pages[1..2])];
        assert!(red > 1.5 * white, "{choice}: {red} and {white}");
    }
}

#[test]
fn low_ink_brings_no_finding_to_any_design() {
    let folder = game(
        "[deck.plain]\ncards = [{ name = 'Imp', type = 'Monster', cost = 1, hp = 2 }]\n\
         [deck.ranks]\ncards = [{ colour = 'red', rank = 6 }, { colour = 'wild', rank = 'Wild' }]\n\
         [token.coin]\n[die.luck]\nfaces = 8\n[spinner.turn]\nspaces = 4\n\
         [board.race]\nlayout = 'track'\nspaces = 20\n",
    );
    for design in [
        "plain",
        "storybook",
        "fantasy",
        "modern",
        "playing",
        "party",
    ] {
        let build = folder.run(&format!("build game.toml --design {design} --ink low"));
        assert_eq!(build.succeeds().stderr, "", "{design}");
    }
}
