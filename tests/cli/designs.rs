//! Every design takes any columns and any size, and drops nothing.

use serde_json::json;

use crate::card::text_of;
use crate::pages::{Page, page_count, render};
use crate::support::Folder;

pub const DESIGNS: [&str; 6] = [
    "plain",
    "storybook",
    "fantasy",
    "modern",
    "playing",
    "party",
];
const CARDS: &str = "id,name,type,art,cost,attack,health,range,rarity,colour,text,flavour,answer,_draft\n\
    X17,Дракон,Wyrm,🐉,0,61,72,83,Mythic,red,Deal 3 :sword: to all.,Smoky.,Riddle,Secret\n";

fn game(keys: &str) -> Folder {
    let game = format!("[game]\ntitle = 'Hoard'\n[deck.cards]\ndata = 'cards.csv'\n{keys}");
    Folder::with(&[("game.toml", &game), ("cards.csv", CARDS)])
}

/// The first card's front, on paper of its own size.
pub fn front(folder: &Folder, options: &str) -> Page {
    folder.first_page(&format!(
        "--paper 63.5x88.9 --set print.margin=0 --set print.marks=none {options}"
    ))
}

#[test]
fn every_value_is_printed_but_the_hidden_ones() {
    for design in DESIGNS {
        let pdf = game("columns = { hide = 'rarity' }").pdf(&format!("--design {design}"));
        let text = text_of(&pdf).replace(' ', "").to_lowercase();
        for word in [
            "x17",
            "дракон",
            "wyrm",
            "61",
            "72",
            "83",
            "range",
            "deal3",
            "smoky",
            "riddle",
        ] {
            assert!(text.contains(word), "{design} drops {word}: {text}");
        }
        assert!(
            text.replace("x17", "").contains('0'),
            "{design} drops a cost of 0"
        );
        for word in ["mythic", "secret", "colour"] {
            assert!(!text.contains(word), "{design} prints {word}: {text}");
        }
        assert_eq!(
            page_count(&pdf),
            if design == "plain" { 1 } else { 2 },
            "{design}"
        );
    }
    assert!(
        text_of(&game("").pdf("")).contains("Secret"),
        "only a named design hides `_` columns"
    );
}

#[test]
fn small_large_and_landscape_pieces_raise_no_finding() {
    let rows = "cards = [{ name = 'Lucky Penny', art = '🪙', cost = 0, text = 'Gain 1 :coin:.' }, { name = 'Snowman' }]";
    let decks: String = ["mini-us", "jumbo", "88.9x50.8mm"]
        .iter()
        .enumerate()
        .map(|(index, size)| format!("[deck.d{index}]\nsize = '{size}'\n{rows}\n"))
        .collect();
    let folder = Folder::with(&[(
        "game.toml",
        &format!("{decks}[token.gold]\nfields = {{ art = ':coin:', value = 5 }}"),
    )]);
    for design in DESIGNS {
        folder
            .run(&format!("check . --strict --design {design}"))
            .succeeds();
    }
}

#[test]
fn the_edge_is_one_colour_and_the_colour_column_shows() {
    for design in DESIGNS {
        let folder = game("back = ''");
        let red = front(&folder, &format!("--design {design}"));
        for (x, y) in [(2.0, 44.0), (61.5, 30.0), (31.0, 2.0), (31.0, 86.9)] {
            assert_eq!(red.at(x, y), red.at(0.5, 44.0), "{design} at {x}, {y}");
        }
        folder.write("cards.csv", CARDS.replace("red", "#0000ff"));
        assert!(
            front(&folder, &format!("--design {design}")).pixels != red.pixels,
            "{design}"
        );
    }
}

#[test]
fn types_differ_in_more_than_colour() {
    let folder = Folder::with(&[(
        "game.toml",
        "[deck.a]\neach = { type = ['Ab', 'Cd', 'Ef', 'Fire'] }\nfront = 'a.svg'",
    )]);
    let list = "{% set card = piece.parts %}{{ card.sign | replace(':', '') }}{{ card.colour }}";
    folder.write(
        "a.svg",
        crate::card::svg(&format!(r#"<text x="5" y="9">{list}</text>"#)),
    );
    let text = text_of(&folder.pdf(""));
    let marks: Vec<(&str, &str)> = text
        .split(' ')
        .filter_map(|word| word.split_once('#'))
        .collect();
    assert_eq!(marks.len(), 4, "{text}");
    for (index, (sign, colour)) in marks.iter().enumerate() {
        assert!(
            marks[..index]
                .iter()
                .all(|other| other.0 != *sign && other.1 != *colour),
            "{text}"
        );
    }
}

#[test]
fn a_playing_card_has_as_many_pips_as_its_rank() {
    let red_area = |rank: u32| {
        let game = format!(
            "[deck.a]\ndesign = 'playing'\nback = ''\ncards = [{{ rank = {rank}, suit = 'hearts' }}]"
        );
        let page = front(&Folder::with(&[("game.toml", &game)]), "");
        let middle = (130..505)
            .flat_map(|x| (0..888).map(move |y| (f64::from(x) / 10.0, f64::from(y) / 10.0)));
        middle.filter(|(x, y)| page.at(*x, *y)[1] < 100).count() as f64
    };
    let pip = red_area(2) / 2.0;
    assert_eq!(
        [7, 10].map(|rank| (red_area(rank) / pip).round()),
        [7.0, 10.0]
    );
}

#[test]
fn an_answer_is_on_the_back_or_else_on_the_front() {
    let folder = Folder::with(&[(
        "game.toml",
        "[deck.a]\ndesign = 'party'\ncards = [{ question = 'Why?', answer = 'Because' }]",
    )]);
    let page_text = |pdf: &[u8], page| {
        lopdf::Document::load_mem(pdf)
            .unwrap()
            .extract_text(&[page])
            .unwrap()
    };
    let pdf = folder.pdf("");
    assert!(!page_text(&pdf, 1).contains("Because") && page_text(&pdf, 2).contains("Because"));
    assert!(page_text(&folder.pdf("--sides front-only"), 1).contains("Because"));
}

#[test]
fn list_shows_what_each_column_became() {
    let folder = game("design = 'fantasy'\ncolumns = { title = 'rarity', hide = ['id'] }");
    let columns = folder.run("list . --json").succeeds().json()["components"][0]["columns"].take();
    let expected = json!({
        "id": "hidden", "name": "line", "type": "type", "art": "art", "cost": "cost", "attack": "attack", "health": "health",
        "range": "figure", "rarity": "title", "colour": "colour", "text": "text", "flavour": "flavour", "answer": "line",
        "_draft": "hidden",
    });
    assert_eq!(columns, expected);
    assert!(folder.run("list .").stdout.contains("rarity → title"));
}

#[test]
fn mistakes_are_named_where_the_user_can_mend_them() {
    game("design = 'fantsy'")
        .run("build .")
        .fails_with(&["game.toml:5", "did you mean `fantasy`"]);
    game("")
        .run("list . --design nope")
        .fails_with(&["no design `nope`", "`storybook`"]);
    game("columns = { titel = 'name' }")
        .run("build .")
        .fails_with(&["did you mean `title`"]);
    let folder = game("");
    folder.write(
        "cards.csv",
        format!("name,text\nImp,{}", "word ".repeat(900)),
    );
    let run = folder
        .run("build .")
        .fails_with(&["text-overflow", "cards.csv:2", "`size`"]);
    assert!(!run.stderr.contains(".svg"), "{}", run.stderr);
}

#[test]
fn designs_shows_a_games_cards_in_each() {
    let folder = game("");
    assert_eq!(
        folder.run("designs --json").succeeds().json()["designs"]
            .as_array()
            .unwrap()
            .len(),
        DESIGNS.len()
    );
    folder.run("designs cards.csv").succeeds();
    let pdf = folder.read("out/cards-designs.pdf");
    assert_eq!(
        (page_count(&pdf), text_of(&pdf).matches("Smoky").count()),
        (1, DESIGNS.len())
    );
}

#[test]
fn new_copies_a_design_that_prints_the_same_and_can_be_changed() {
    let folder = game("");
    folder.run("new copy --from . --design modern").succeeds();
    folder.run("build copy").succeeds();
    let copy = render(&folder.read("out/copy.pdf"));
    let original = render(&folder.pdf("--design modern"));
    assert!(copy[0].pixels == original[0].pixels);
    let template = String::from_utf8(folder.read("copy/templates/modern/front.svg")).unwrap();
    folder.write(
        "copy/templates/modern/front.svg",
        template.replace("{{ card.title }}", "Changed"),
    );
    folder.run("build copy").succeeds();
    assert!(text_of(&folder.read("out/copy.pdf")).contains("Changed"));
}

#[test]
fn a_filled_picture_cannot_multiply() {
    let picture =
        crate::card::svg(r#"<image href="{{ 'a.svg' | filled(n=n + 1) }}" width="9" height="9"/>"#);
    let folder = Folder::with(&[
        ("game.toml", "[deck.a]\nfront = 'a.svg'\nfields = { n = 1 }"),
        ("a.svg", &picture),
    ]);
    folder.run("build .").fails_with(&["limit-exceeded"]);
}
