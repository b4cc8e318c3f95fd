//! `layout = "map"`: its rows and links, its faults, and what is printed.

use serde_json::{Value, json};

use crate::card::text_of;
use crate::designs::DESIGNS;
use crate::support::Folder;

const MAP: &str = "[board.map]\nlayout = 'map'\nlinks = 'links.csv'\n";
const PLACES: &str = "name,art,text\nAsh,🏰,\nElm,🌳,Take a card.\n\
                      Kingston upon Thames,,\nПетропавловск-Камчатский,:anchor:,\n";
const LINKS: &str = "from,to,length,colour,toll\nAsh,Elm,2,red,\nelm,ash,2,ferry,7\n\
                     Elm,Kingston upon Thames,4,,\nAsh,Петропавловск-Камчатский,3,blue,\n";

fn map(keys: &str, places: &str, links: &str) -> Folder {
    let data = if places.is_empty() {
        ""
    } else {
        "data = 'places.csv'\n"
    };
    Folder::with(&[
        ("game.toml", &format!("{MAP}{data}{keys}")),
        ("places.csv", places),
        ("links.csv", links),
    ])
}

fn listed(folder: &Folder, args: &str) -> Value {
    let list = folder.run(&format!("list . --json {args}"));
    list.succeeds().json()["components"][0].take()
}

#[test]
fn every_design_prints_all_that_a_map_says() {
    let folder = map("", PLACES, LINKS);
    for design in DESIGNS {
        let check = format!("check . --strict --design {design}");
        folder.run(&check).succeeds();
    }
    let text = text_of(&folder.pdf("--design storybook"));
    for words in ["Ash", "Thames", "Камчатский", "card.", "ferry", "toll"] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert!(!text.contains("blue"), "{text}");
    let text = text_of(&map("columns = { hide = 'toll' }", PLACES, LINKS).pdf(""));
    assert!(!text.contains("toll"), "{text}");
}

#[test]
fn links_name_their_colours_where_the_ink_has_none() {
    for ink in ["grey", "outline"] {
        let folder = map(&format!("[print]\nink = '{ink}'"), PLACES, LINKS);
        let text = text_of(&folder.pdf("--design modern"));
        assert!(text.contains("red") && text.contains("blue"), "{text}");
    }
}

#[test]
fn links_imply_places_and_keep_their_columns() {
    let board = listed(&map("row.Elm.art = '🌳'", "", LINKS), "");
    assert_eq!(board["rows"].as_array().unwrap().len(), 4);
    assert_eq!(
        board["rows"][1]["fields"],
        json!({"name": "Elm", "art": "🌳"})
    );
    let link = json!({"from": "Elm", "to": "Ash", "length": 2, "colour": "ferry", "toll": "7"});
    assert_eq!(board["links"][1], link);
}

#[test]
fn links_find_translated_places() {
    let languages = "[game]\nlanguages = ['en', 'ru']";
    let listed_places = ("name,name.ru\nAsh,Ясень\nElm,Вяз\n", "from,to\nAsh,Elm\n");
    let implied_places = ("", "from,to,from.ru,to.ru\nAsh,Elm,Ясень,Вяз\n");
    for (places, links) in [listed_places, implied_places] {
        let board = listed(&map(languages, places, links), "--lang ru");
        assert_eq!(board["rows"][1]["fields"]["name"], "Вяз");
        assert_eq!(board["links"], json!([{"from": "Ясень", "to": "Вяз"}]));
    }
}

#[test]
fn a_fault_in_a_link_or_a_place_is_reported_at_its_line() {
    let places = "name,x,y\nAsh,0,0\nElm,1,0\n";
    for (link, words) in [
        ("Ash,Elmm,1", ["no place `Elmm`", "`Elm`"]),
        ("Ash,ash,1", ["to itself", "two different"]),
        ("Ash,,1", ["no `to`", "another"]),
        ("Ash,Elm,0", ["`0` is not the length", "1 to 20"]),
        ("Ash,Elm,2.5", ["`2.5` is not the length", "1 to 20"]),
        ("Ash,Elm,250", ["`250` is not the length", "miles"]),
    ] {
        let folder = map("", places, &format!("from,to,length\nAsh,Elm,1\n{link}\n"));
        let run = folder.run("check .").fails_with(&words);
        run.fails_with(&["links.csv:3"]);
    }
    for (place, words) in [
        ("ash,2,2", "two places called"),
        (",2,2", "no `name`"),
        ("Oak,1,0", "same spot as `Elm`"),
        ("Oak,2,", "only one of"),
        ("Oak,left,2", "`left` is not"),
    ] {
        let folder = map("", &format!("{places}{place}\n"), "from,to\nAsh,Elm\n");
        folder.run("check .").fails_with(&[words, "places.csv:4"]);
    }
    let chain = |count: usize| -> String {
        let link = |number: usize| format!("P{number},P{},\n", number + 1);
        (0..count).map(link).collect()
    };
    for (links, words) in [
        (format!("from,to,count\n{}", chain(200)), "201 places"),
        (format!("from,to,count\n{}", chain(401)), "401 links"),
        ("from,to,count\nAsh,Elm,5\n".into(), "more than 4 links"),
        ("from,dest\nAsh,Elm\n".into(), "have no `to`"),
    ] {
        map("", "", &links).run("check .").fails_with(&[words]);
    }
    for (game, words) in [
        ("[board.a]\nlinks = []", "`links` is for a map"),
        ("[board.a]\nlayout = 'map'", "no places"),
        ("[board.a]\nlayout = 'map'\nlinks = 3", "a list of links"),
        ("[board.a]\n[zone.b]\non = 'a.links'", "has no links"),
    ] {
        let folder = Folder::with(&[("game.toml", game)]);
        folder.run("check .").fails_with(&[words]);
    }
    let miscounted = map("[zone.route]\non = 'map.links'\ncount = 3", "", LINKS);
    miscounted.run("check .").fails_with(&["has 4 links"]);
}

#[test]
fn a_front_of_its_own_sees_the_places_and_links() {
    let keys = "size = '100x80mm'\nfront = 'map.svg'\n[zone.route]\non = 'map.links'";
    let places = "name,x,y\nAsh,20,30\nElm,80,55\n";
    let folder = map(keys, places, "from,to,length,toll\nElm,Ash,3,7\n");
    folder.write(
        "map.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 80'><text y='9' font-size='3'>\
         {% for one in piece.board.spaces %}{{ one.row.name }} {{ one.x | int }} \
         {{ one.y | int }}; {% endfor %}{% for link in piece.board.links %}{{ link.ids[0] }} \
         {{ link.from }} {{ link.row.toll }} {{ link.slots | length }}{% endfor %}</text></svg>",
    );
    let text = text_of(&folder.pdf(""));
    assert!(
        text.contains("Ash 20 30; Elm 80 55; route-1 2 7 3"),
        "{text}"
    );
}

#[test]
fn a_copy_of_the_game_has_its_links() {
    let folder = map("", "", LINKS);
    folder.run("new copy --from game.toml").succeeds();
    assert_eq!(folder.read("copy/links.csv"), LINKS.as_bytes());
}
