//! Rulebooks.

use crate::card::{RED, text_of};
use crate::pages::{page_count, render};
use crate::support::Folder;

fn with_rules(markdown: &str) -> Folder {
    let game = "[game]\ntitle = 'A *starry* <b>game</b>'\nrulebook = 'rules.md'\n[rules]\ncards = 5\n[deck.a]";
    Folder::with(&[("g.toml", game), ("rules.md", markdown)])
}

fn rules_pdf(folder: &Folder, args: &str) -> Vec<u8> {
    folder.run(&format!("build g.toml {args}")).succeeds();
    folder.read("out/g-rules.pdf")
}

#[test]
fn every_block_is_set_and_follows_the_rules_in_force() {
    let markdown = "# {{ game.title }}\n\n## Play\nDeal **{{ rules.cards }}** cards.\n\n3. one\n   - two\n\n> three\n\n\
        | four | five |\n|---|--:|\n| `six` | [seven](x) |\n\n<!-- unseen -->\n\n---\n\n![eight](p.svg)";
    let folder = with_rules(markdown);
    folder.write(
        "p.svg",
        r#"<svg viewBox="0 0 10 1"><rect width="{{ rules.cards }}" height="1" fill="red"/></svg>"#,
    );
    let pdf = rules_pdf(&folder, "--set rules.cards=2");
    assert_eq!(
        text_of(&pdf),
        "A *starry* <b>game</b> Play Deal 2 cards. 3. one • two three four five six seven eight"
    );
    let [left, _, right, _] = render(&pdf)[0].find(RED).unwrap();
    assert!(
        (right - left - 88.5 * 0.2).abs() < 0.6,
        "the picture is a template, and as wide as a column"
    );
}

#[test]
fn a_long_rulebook_loses_no_word_and_keeps_to_the_margins() {
    let words: Vec<String> = (0..2500).map(|number| format!("w{number}")).collect();
    let markdown = words
        .chunks(50)
        .map(|chunk| format!("## {}\n{}\n\n", chunk[0], chunk[1..].join(" ")))
        .collect::<String>();
    let pdf = rules_pdf(&with_rules(&markdown), "--paper letter");
    assert_eq!(
        text_of(&pdf)
            .split(' ')
            .filter(|word| word.starts_with('w'))
            .collect::<Vec<_>>(),
        words
    );
    for page in render(&pdf) {
        let [left, top, right, bottom] = page.ink().unwrap();
        assert!(
            left > 12.0 && top > 12.0 && right < page.width - 12.0 && bottom < page.height - 12.0
        );
    }
}

#[test]
fn a_fault_names_its_line() {
    with_rules("# Rules\n\n{{ rules.crads }}")
        .run("build g.toml")
        .fails_with(&["rules.md:3", "did you mean `cards`?"]);
    with_rules("# Rules\n\nText.\n\n![](gone.png)")
        .run("build g.toml")
        .fails_with(&["rules.md:5", "missing-file"]);
}

#[test]
fn the_bundled_rulebooks_take_a_page_or_two_in_every_language() {
    let folder = Folder::new();
    for (game, lang, word) in [
        ("build-your-house", "ru", "Построй"),
        ("build-your-house", "bg", "Построй"),
        ("reversi", "en", "Reversi"),
    ] {
        folder
            .run(&format!("build {game} --lang {lang} --paper letter"))
            .succeeds();
        let pdf = folder.read(&format!("out/{game}-{lang}-rules.pdf"));
        assert!(
            page_count(&pdf) <= 2 && text_of(&pdf).contains(word),
            "{game} in {lang}"
        );
    }
}

#[test]
fn words_between_comments_are_set() {
    let folder = with_rules("<!-- checked --> Draw five. <!-- was four -->");
    assert!(text_of(&rules_pdf(&folder, "")).ends_with("Draw five."));
}

#[test]
fn a_row_that_is_too_tall_for_a_leaflet_is_an_error() {
    let cell = "Draw a card and then discard one. ".repeat(40);
    let folder = with_rules(&format!("| Card | Rule |\n|---|---|\n| Imp | {cell} |"));
    folder.run("build g.toml").succeeds();
    folder
        .run("build g.toml --set print.rulebook=leaflet")
        .fails_with(&["too tall for the leaflet"]);
}
