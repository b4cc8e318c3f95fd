use crate::pages::render;
use crate::support::Folder;
use crate::swatches::{deck, rows, spot};

/// Which cards the PDF shows.
fn printed(folder: &Folder, file: &str) -> Vec<usize> {
    let fronts: Vec<_> = render(&folder.read(file)).into_iter().step_by(2).collect();
    (0..12)
        .filter(|card| fronts.iter().any(|page| page.find(spot(*card)).is_some()))
        .collect()
}

#[test]
fn only_takes_components_pieces_and_fields() {
    let folder = deck(5);
    for (options, cards) in [
        ("--only cards", &[0, 1, 2, 3, 4][..]),
        ("--only card_1,card_3", &[1, 3]),
        ("--only card-4 --only colour=#f88000", &[0, 4]),
    ] {
        folder.run(&format!("build deck.toml {options}")).succeeds();
        assert_eq!(printed(&folder, "out/deck.pdf"), cards);
    }
    folder
        .run("build deck.toml --only crads")
        .fails_with(&["`crads`", "did you mean `cards`"]);
    folder
        .run("build deck.toml --only card_1,dragon")
        .fails_with(&["`dragon`"]);
    folder
        .run("build deck.toml --only color=red")
        .fails_with(&["did you mean `colour`"]);
}

#[test]
fn a_reprint_has_new_cards_and_added_copies_and_is_the_next_baseline() {
    let folder = deck(5);
    folder.run("build deck.toml").succeeds();
    let full = folder.read("out/deck.pdf");
    folder.write("cards.csv", rows([(4, 1), (7, 1), (2, 3), (0, 1), (1, 1)]));
    let run = folder
        .run("build deck.toml --changed-since out/deck.pdf")
        .succeeds();
    assert!(
        run.stdout
            .contains("deck-changes.pdf: 1 sheet of A4 with 3 pieces"),
        "{}",
        run.stdout
    );
    assert_eq!(printed(&folder, "out/deck-changes.pdf"), [2, 7]);

    let again = "build deck.toml --changed-since out/deck-changes.pdf";
    assert!(
        folder
            .run(&format!("{again} --paper letter"))
            .succeeds()
            .stdout
            .contains("Nothing has changed")
    );
    folder.write("cards.csv", rows([(4, 1), (7, 1), (9, 1)]));
    folder.run(again).succeeds();
    assert_eq!(printed(&folder, "out/deck-changes.pdf"), [9]);
    assert_eq!(folder.read("out/deck.pdf"), full);
}

#[test]
fn a_changed_picture_reprints_the_cards_that_show_it() {
    let icon = |colour: &str| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><circle r='9' fill='{colour}'/></svg>"
        )
    };
    let folder = deck(4);
    let image = "{% if name == 'Card 2' %}<image href='icon.svg' y='90' width='9' height='9'/>{% endif %}</svg>";
    folder.write(
        "back.svg",
        String::from_utf8(folder.read("back.svg"))
            .unwrap()
            .replace("</svg>", image),
    );
    folder.write("icon.svg", icon("black"));
    folder.run("build deck.toml -o old").succeeds();
    folder.write("icon.svg", icon("white"));
    folder
        .run("build deck.toml --changed-since old/deck.pdf")
        .succeeds();
    assert_eq!(printed(&folder, "out/deck.pdf"), [2]);
}

#[test]
fn a_partial_build_vouches_only_for_what_it_printed() {
    let folder = deck(3);
    folder
        .run("build deck.toml --only card_1 -o old")
        .succeeds();
    folder
        .run("build deck.toml --changed-since old/deck.pdf")
        .succeeds();
    assert_eq!(printed(&folder, "out/deck.pdf"), [0, 2]);
    folder
        .run("build deck.toml --changed-since cards.csv")
        .fails_with(&["cards.csv", "earlier `gamepress build`"]);
    folder
        .run("build deck.toml --changed-since gone.pdf")
        .fails_with(&["missing-file", "gone.pdf"]);
}

#[test]
fn a_reprint_renews_the_rules_when_only_they_have_changed() {
    let game = "game.rulebook = 'rules.md'\nrules.cards = 5\n[deck.a]";
    let folder = Folder::with(&[("g.toml", game), ("rules.md", "Deal {{ rules.cards }}.")]);
    folder.run("build g.toml").succeeds();
    let again = |flags: &str| {
        let run = folder.run(&format!("build g.toml --changed-since out/g.pdf {flags}"));
        run.succeeds().stdout
    };
    assert!(again("").contains("Nothing has changed"));
    assert!(again("--set rules.cards=7").contains("the rulebook differs"));
    assert!(crate::card::text_of(&folder.read("out/g-rules.pdf")).contains("Deal 7."));
}
