//! `export --to vtt`, held to what VirtualTabletop's loader asks of a file.

use std::io::Read;

use serde_json::{Map, Value, json};

use crate::support::Folder;

type Widgets = Map<String, Value>;

/// The widgets, once all that they refer to has been found in the file.
fn table(folder: &Folder, game: &str, stem: &str) -> Widgets {
    folder.run(&format!("export {game} --to vtt")).succeeds();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(
        folder.read(&format!("out/{stem}-vtt/{stem}.vtt")),
    ))
    .unwrap();
    let mut text = String::new();
    zip.by_name("0.json")
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    for address in text.split('"').filter(|part| part.starts_with("/assets/")) {
        let file = zip.by_name(&address[1..]).unwrap();
        assert_eq!(
            address,
            format!("/assets/{}_{}", file.crc32() as i32, file.size())
        );
    }
    let mut widgets: Widgets = serde_json::from_str(&text).unwrap();
    assert_eq!(widgets.remove("_meta").unwrap()["version"], 13);
    for (id, widget) in &widgets {
        assert_eq!(widget["id"], **id);
        let steps = widget["clickRoutine"].as_array().into_iter().flatten();
        let named = steps.flat_map(|step| [&step["holder"], &step["from"], &step["to"]]);
        for other in named
            .chain([&widget["parent"], &widget["hand"]])
            .filter_map(Value::as_str)
        {
            assert!(widgets.contains_key(other), "{id} names {other}");
        }
        if let Some(deck) = widget["deck"].as_str() {
            assert!(
                widgets[deck]["cardTypes"][widget["cardType"].as_str().unwrap()].is_object(),
                "{id}"
            );
        }
    }
    // Only a board's spaces lie on anything.
    let is_space = |widget: &Value| widget["dropOffsetX"].is_number();
    let boxes: Vec<_> = widgets
        .values()
        .filter(|widget| widget["parent"].is_null() && !is_space(widget))
        .map(area)
        .collect();
    for (index, [left, top, right, bottom]) in boxes.iter().enumerate() {
        assert!(
            *left >= 0.0 && *top >= 0.0 && *right <= 1600.0 && *bottom <= 1000.0,
            "{:?}",
            boxes[index]
        );
        assert!(boxes[..index].iter().all(|other| other[2] <= *left
            || other[0] >= *right
            || other[3] <= *top
            || other[1] >= *bottom));
    }
    widgets
}

fn area(widget: &Value) -> [f64; 4] {
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| widget[key].as_f64().unwrap());
    [x, y, x + width, y + height]
}

fn count(widgets: &Widgets, is_counted: impl Fn(&Value) -> bool) -> usize {
    widgets.values().filter(|widget| is_counted(widget)).count()
}

#[test]
fn a_game_with_no_zones_gets_a_pile_a_hand_and_its_boards() {
    let house = table(&Folder::new(), "build-your-house", "build-your-house");
    assert_eq!(
        count(&house, |widget| widget["parent"] == "stack-pile-main"
            && widget["activeFace"] == 0),
        36
    );
    assert_eq!(
        count(&house, |widget| widget["movable"] == false
            && widget["image"].is_string()),
        6
    );
    assert_eq!(
        (
            count(&house, |widget| widget["type"] == "seat"),
            &house["hand"]["childrenPerOwner"]
        ),
        (6, &json!(true))
    );
    let reversi = table(&Folder::new(), "reversi", "reversi");
    let has_two_sides =
        |widget: &Value| widget["faces"].is_array() && widget["faces"][0] != widget["faces"][1];
    assert!(count(&reversi, has_two_sides) >= 64 && !reversi.contains_key("hand"));
}

#[test]
fn zones_lay_out_the_table() {
    let game = r#"
        game.players = 2
        deck.cards.each.rank = [1, 2, 3, 4]
        deck.roles.cards = [{ name = "Spy", seat = 1 }, { name = "Guard", seat = 2 }]
        token.pawn.count = 2
        board.map = { size = "200x100mm", front = "map.svg" }
        die.roll.faces = 6
        zone.pile = { starts = "cards", refill = "discard" }
        zone.discard.seen = "top"
        zone.hand = { each = "player", seen = "owner" }
        zone.role = { each = "player", seen = "owner", starts = "roles" }
        zone.square = { count = 2, seen = "all", on = "map" }
    "#;
    let map = "<svg viewBox='0 0 20 10'><rect id='square-1' width='5' height='5'/>
        <g id='square-2' transform='translate(10 5)'><rect x='5' width='5' height='5' fill='none'/><text x='6' y='3' font-size='1'>2</text></g></svg>";
    let widgets = table(
        &Folder::with(&[("g.toml", game), ("map.svg", map)]),
        "g.toml --force",
        "g",
    );
    assert_eq!(
        count(&widgets, |widget| widget["parent"] == "stack-zone-pile"),
        4
    );
    assert_eq!(
        widgets["button-zone-pile"]["clickRoutine"][0]["from"],
        "zone-discard"
    );
    assert_eq!(widgets["zone-discard"]["onEnter"]["activeFace"], 1);
    assert_eq!(
        widgets["seat2-zone-role"]["showInactiveFaceToSeat"],
        json!(["seat2"])
    );
    let guard = widgets
        .values()
        .find(|widget| widget["parent"] == "seat2-zone-role" && widget["type"] == "card")
        .unwrap();
    assert_eq!(
        widgets["deck-roles"]["cardTypes"][guard["cardType"].as_str().unwrap()]["name"],
        "Guard"
    );
    assert_eq!(guard["activeFace"], 0);
    assert_eq!(
        count(&widgets, |widget| widget["type"] == "dice"
            && widget["faces"].as_array().unwrap().len() == 6),
        1
    );

    let [left, top, right, bottom] = area(
        widgets
            .values()
            .find(|widget| widget["layer"] == -4)
            .unwrap(),
    );
    let corner = [
        left + 0.75 * (right - left),
        (top + bottom) / 2.0,
        right,
        bottom,
    ];
    assert!(
        area(&widgets["zone-square-2"])
            .iter()
            .zip(corner)
            .all(|(found, wanted)| (found - wanted).abs() <= 1.5)
    );
}

fn children<'a>(widgets: &'a Widgets, parent: &str) -> Vec<&'a Value> {
    let stack = format!("stack-{parent}");
    let is_child = |widget: &&Value| {
        widget["id"].as_str().unwrap().starts_with("piece-")
            && (widget["parent"] == parent || widget["parent"] == stack)
    };
    widgets.values().filter(is_child).collect()
}

#[test]
fn each_seat_gets_a_side_and_the_rest_wait_beside_the_table() {
    let folder = Folder::with(&[("duel.toml", crate::sides::DECKS), ("rules.luau", "")]);
    let widgets = table(&folder, "duel.toml", "duel");
    for (holder, label) in [
        ("seat1-zone-deck", "deck: Ember"),
        ("seat2-zone-deck", "deck: Grove"),
        ("side-3", "Tide"),
    ] {
        assert_eq!(widgets[&format!("label-{holder}")]["text"], label);
        assert_eq!(children(&widgets, holder).len(), 2, "{holder}");
    }
}

#[test]
fn piles_dice_open_grids_links_and_sheets_have_their_places() {
    let game = r#"
[game]
players = 2
[deck.cards]
cards = [{ name = "Forge", count = 3 }, { name = "Hag", count = 2 }]
[die.bone]
count = 3
[board.land]
layout = "map"
cards = [{ name = "Ayle" }, { name = "Brock" }]
links = [{ from = "Ayle", to = "Brock", length = 2 }]
[board.pad]
layout = "sheet"
cards = [{ name = "Ones" }, { name = "Twos" }]
[zone.supply]
starts = "cards"
piles = "name"
seen = "all"
[zone.tray]
starts = "bone"
seen = "all"
[zone.town]
on = "land"
seen = "all"
[zone.route]
on = "land.links"
seen = "all"
[zone.map]
count = "open"
seen = "all"
"#;
    let widgets = table(&Folder::with(&[("all.toml", game)]), "all.toml", "all");
    assert_eq!(widgets["label-zone-supply-2"]["text"], "Hag");
    assert_eq!(children(&widgets, "zone-supply-1").len(), 3);
    let dice = children(&widgets, "zone-tray");
    assert!(
        dice.iter()
            .all(|die| die["type"] == "dice" && die["activeFace"] == 0)
    );
    assert!(dice.len() == 3 && area(dice[0])[2] <= area(dice[1])[0]);
    for free in ["zone-map", "zone-route-1"] {
        assert_eq!(widgets[free]["alignChildren"], false, "{free}");
    }
    for space in ["zone-town-1", "zone-town-2", "zone-route-1"] {
        assert!(widgets[space]["dropOffsetX"].is_number(), "{space}");
    }
    let mut boxes = widgets.values().filter(|widget| widget["editable"] == true);
    assert_eq!(boxes.clone().count(), 8, "two lines of four columns");
    assert!(boxes.all(|own| own["parent"].is_string()));
}

#[test]
fn a_large_secret_hand_is_no_pile_and_a_stock_deals_and_leaves_the_top_discard() {
    let game = r#"
        game.players = 2
        deck.secrets = { each.rank = [1, 2], count = 14 }
        deck.cards.cards = [{ name = "Fox", art = "🦊" }, { name = "Owl" }]
        zone.secret = { each = "player", seen = "owner", starts = "secrets" }
        zone.hand = { each = "player", seen = "owner" }
        zone.stock = { starts = "cards", refill = "discard" }
        zone.discard.seen = "top"
    "#;
    let folder = Folder::with(&[("g.toml", game)]);
    let widgets = table(&folder, "g.toml", "g");
    let is_secret =
        |widget: &Value| widget["parent"] == "seat1-zone-secret" && widget["type"] == "card";
    assert_eq!(count(&widgets, is_secret), 14);
    let refill = &widgets["button-zone-stock"]["clickRoutine"];
    assert_eq!(
        refill[1],
        json!({"func": "MOVE", "from": "zone-stock", "to": "zone-discard", "count": 1, "face": 1})
    );
    assert_eq!(refill[2]["func"], "SHUFFLE");
    assert_eq!(
        widgets["deal-zone-stock"]["clickRoutine"][0]["to"],
        json!(["seat1", "seat2"])
    );

    let mut zip =
        zip::ZipArchive::new(std::io::Cursor::new(folder.read("out/g-vtt/g.vtt"))).unwrap();
    let state: Value = serde_json::from_reader(zip.by_name("0.json").unwrap()).unwrap();
    assert!(
        state["_meta"]["info"]["attribution"]
            .as_str()
            .unwrap()
            .contains("Twemoji")
    );
}
