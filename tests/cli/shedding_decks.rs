//! A deck of colours and ranks has large ranks, corner indices, and wild cards in all its colours.

use crate::card::text_of;
use crate::designs::{DESIGNS, front};
use crate::pages::{Page, is_like};
use crate::support::Folder;

const CARDS: &str = "red,6,\nжълт,10,\n#2f7040,Skip,The next player misses a turn.\n\
    синий,Reverse,Play changes direction.\nred,Draw Two,The next player draws two cards.\n\
    Cats,Banana,\"Everyone sings a song, and then the player on your left tells a long joke.\"\n\
    red,Переворачивание,Все хлопают в ладоши.\nwild,Wild,Choose a colour.\n\
    ,Wild Draw Four,Choose a colour. The next player draws 4 cards.\n";

fn deck(rows: &str, keys: &str) -> Folder {
    let game = format!("[deck.cards]\ndata = 'cards.csv'\nback = ''\n{keys}");
    Folder::with(&[
        ("game.toml", &game),
        ("cards.csv", &format!("colour,rank,text\n{rows}")),
    ])
}

fn shows(page: &Page, colour: [u8; 3]) -> bool {
    page.pixels
        .pixels()
        .filter(|pixel| is_like(pixel.0, colour))
        .count()
        > 200
}

#[test]
fn ranks_are_indices_and_never_labelled_lines() {
    for design in DESIGNS {
        let text = text_of(&deck(CARDS, "").pdf(&format!("--design {design}")));
        assert!(
            !text.contains("rank") && !text.contains("colour:"),
            "{design}: {text}"
        );
        // In the middle and at both ends. A known word has a sign there, and is named once.
        for (word, times) in [
            ("Banana", 3),
            ("+2", 3),
            ("+4", 3),
            ("Reverse", 1),
            ("Cats", 1),
        ] {
            assert_eq!(
                text.matches(word).count(),
                times,
                "{design}, {word}: {text}"
            );
        }
    }
}

#[test]
fn it_fits_at_any_size_and_in_any_ink() {
    for design in DESIGNS {
        for (size, ink) in [
            ("mini-us", "colour"),
            ("poker", "grey"),
            ("88.9x63.5mm", "outline"),
        ] {
            let check = format!("check . --strict --design {design} --set print.ink={ink}");
            deck(CARDS, &format!("size = '{size}'"))
                .run(&check)
                .succeeds();
        }
    }
}

#[test]
fn a_wild_card_has_all_the_decks_colours() {
    let colours = [[255, 0, 255], [0, 255, 255], [0, 0, 255]];
    let rest = "#ff00ff,1,\n#00ffff,1,\n#0000ff,1,\n";
    for (wild, design) in ["", "Wild", "any", "black", "любой", "черен"]
        .into_iter()
        .zip(DESIGNS)
    {
        let page = front(
            &deck(&format!("{wild},Wild,\n{rest}"), ""),
            &format!("--design {design}"),
        );
        assert!(
            colours.iter().all(|colour| shows(&page, *colour)),
            "`{wild}` in {design}"
        );
    }
    // With the same ranks as the others, black is a colour.
    let page = front(
        &deck("black,1,\nblack,2,\n#ff00ff,1,\n#ff00ff,2,\n", ""),
        "--design modern",
    );
    assert!(!shows(&page, colours[0]));
}

#[test]
fn an_icon_is_large_and_in_both_corners() {
    let page = front(&deck("#0000ff,Skip,\n", ""), "");
    let blue = |from: [f64; 2], to: [f64; 2]| {
        let is_within =
            |at: [f64; 2]| (0..2).all(|axis| (from[axis]..to[axis]).contains(&at[axis]));
        let found = page.bounds(|at, colour| is_within(at) && is_like(colour, [0, 0, 255]));
        found.map_or(0.0, |[_, top, _, bottom]| bottom - top)
    };
    assert!(blue([18.0, 22.0], [46.0, 56.0]) > 22.0);
    assert!(blue([6.0, 6.0], [15.0, 15.5]) > 7.0 && blue([48.5, 73.5], [57.5, 83.0]) > 7.0);
}

#[test]
fn colours_that_print_alike_differ_by_their_signs() {
    // These two are the same grey.
    let first = |rows: &str| {
        let page = deck(rows, "").first_page(
            "--paper 127x88.9 --set print.margin=0 --set print.marks=none --set print.ink=grey",
        );
        let (width, height) = page.pixels.dimensions();
        let dark = |x: u32, y: u32| page.pixels[(x, y)].0[0] < 170;
        let differ = |(x, y)| dark(x, y) != dark(x + width / 2, y);
        let differ_down = |(x, y)| dark(x, y) != dark(x, y + height / 2);
        let points = |w: u32, h: u32| (0..w).flat_map(move |x| (0..h).map(move |y| (x, y)));
        if width > height {
            points(width / 2, height)
                .filter(|point| differ(*point))
                .count()
        } else {
            points(width, height / 2)
                .filter(|point| differ_down(*point))
                .count()
        }
    };
    assert!(first("#ff0000,5,\n#008200,5,\n") > first("#ff0000,5,\n#ff0000,5,\n") + 100);
}

#[test]
fn other_decks_keep_their_own_fronts() {
    let is_shedding = |rows: &str| {
        let game = "[deck.a]\ndata = 'a.csv'";
        let text = text_of(&Folder::with(&[("game.toml", game), ("a.csv", rows)]).pdf(""));
        text.matches("77").count() == 3
    };
    assert!(is_shedding("colour,number\nred,77"));
    assert!(is_shedding("цвет,ранг,points\nкрасный,77,5"));
    assert!(!is_shedding("name,colour,value\nRuby,red,77"));
    assert!(!is_shedding("colour,rank,cost\nred,77,2"));
    assert!(!is_shedding("colour,rank,suit\nred,77,hearts"));
}
