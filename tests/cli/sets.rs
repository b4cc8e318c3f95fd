//! `--sets`, and the rulebook as a leaflet.

use crate::list_games::page_texts;
use crate::pages::{Rgb, assert_near, page_count, render};
use crate::support::Folder;

const FIRST_COLOURS: [Rgb; 3] = [[0xd9, 0x2b, 0x2b], [0x1f, 0x63, 0xd6], [0x1e, 0x96, 0x3c]];
const BLANK: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 63.5 88.9'/>";

#[test]
fn each_set_starts_a_sheet_and_has_its_own_colour_on_both_sides() {
    let game = "[deck.a]\nfront = 'a.svg'\nback = 'a.svg'\ncount = 2";
    let folder = Folder::with(&[("g.toml", game), ("a.svg", BLANK)]);
    let built = folder.run("build g.toml --sets 3").succeeds();
    assert!(
        built
            .stdout
            .contains("3 sheets of A4 with 3 sets of 2 pieces")
    );
    let pages = render(&folder.read("out/g.pdf"));
    assert_eq!(pages.len(), 6);
    for (index, page) in pages.iter().enumerate() {
        let has = FIRST_COLOURS.map(|colour| page.find(colour).is_some());
        assert_eq!(has, [0, 1, 2].map(|set| set == index / 2));
    }
    let again = folder.run("build g.toml --sets 3 --changed-since out/g.pdf");
    assert!(again.succeeds().stdout.contains("Nothing has changed"));
    folder
        .run("build g.toml --sets 41")
        .fails_with(&["1 to 40"]);
    let many = folder.run("build g.toml --sets 40 --set deck.a.count=2000");
    many.fails_with(&["limit-exceeded"]);
}

#[test]
fn with_no_colour_the_sign_alone_tells_sets_apart_and_it_keeps_off_the_words() {
    let corner = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 63.5 88.9'>\
                  <text x='54' y='85' font-size='8' fill='#fff'>9</text></svg>";
    let game = "[print]\nsets = 2\nink = 'grey'\nmarks = 'none'\n[deck.a]\nfront = 'a.svg'";
    let folder = Folder::with(&[("g.toml", game), ("a.svg", corner)]);
    folder.run("build g.toml").succeeds();
    let pages = render(&folder.read("out/g.pdf"));
    assert!(pages[0].pixels != pages[1].pixels);
    folder.write("a.svg", BLANK);
    folder.run("build g.toml").succeeds();
    let [moved, ..] = pages[0].ink().unwrap();
    let [usual, ..] = render(&folder.read("out/g.pdf"))[0].ink().unwrap();
    assert!(usual - moved > 50.0, "{usual} {moved}");
}

#[test]
fn a_leaflet_has_panels_of_the_cards_size_and_all_of_the_rulebook() {
    let game =
        "[game]\nrulebook = 'r.md'\n[print]\nrulebook = 'leaflet'\n[deck.a]\nsize = '60x80mm'";
    for (paragraphs, pages) in [(12, 1), (400, 4)] {
        let rules: String = (0..paragraphs)
            .map(|n| format!("Rule {n} is here.\n\n"))
            .collect();
        let folder = Folder::with(&[("g.toml", game), ("r.md", &rules)]);
        folder.run("build g.toml").succeeds();
        let pdf = folder.read("out/g-rules.pdf");
        assert_eq!(page_count(&pdf), pages);
        if pages == 1 {
            // The line to cut along, which is above the advice.
            let page = &render(&pdf)[0];
            let [left, top, right, _] = page.bounds(|[_, y], _| y < 84.0).unwrap();
            assert_near([(right - left) % 60.0, top], [0.2, 5.0]);
        }
        let Some(texts) = page_texts(&folder, "out/g-rules.pdf") else {
            return;
        };
        let text = texts.concat();
        assert!((0..paragraphs).all(|n| text.contains(&format!("Rule{n}ishere."))));
    }
}
