//! `play --web` and `replay --web`, over plain HTTP.

use serde_json::{Value, json};

use crate::play::{move_counts, records};
use crate::served::{Served, body, wait_for};
use crate::support::Folder;

/// One screen of a table.
pub struct Screen<'a> {
    served: &'a Served,
    path: String,
}

/// The addresses that `--json` gave: the seats', or else the shared screen's.
pub fn urls(served: &Served) -> Vec<String> {
    let said: Value = serde_json::from_str(&served.said)
        .unwrap_or_else(|_| json!({"url": served.said, "seats": []}));
    let seats = said["seats"]
        .as_array()
        .unwrap()
        .iter()
        .map(|seat| &seat["url"]);
    seats
        .chain(said.get("url"))
        .map(|url| url.as_str().unwrap().into())
        .collect()
}

impl<'a> Screen<'a> {
    /// With no waits between moves.
    pub fn at(served: &'a Served, url: &str) -> Screen<'a> {
        let screen = Screen {
            served,
            path: url.split_once(&served.address).unwrap().1.into(),
        };
        screen.send(json!({"do": "pace", "pace": 0}));
        screen
    }

    fn all(served: &'a Served) -> Vec<Screen<'a>> {
        urls(served)
            .iter()
            .map(|url| Screen::at(served, url))
            .collect()
    }

    pub fn send(&self, command: Value) -> Value {
        let path = &self.path;
        let host = &self.served.address;
        let command = command.to_string();
        let head = format!(
            "POST {path}do HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}",
            command.len()
        );
        body(&self.served.send(&format!("{head}\r\n\r\n{command}")))["state"].take()
    }

    /// Sends a command about the position as it stands.
    pub fn tap(&self, mut command: Value) -> Value {
        command["position"] = self.game()["position"].take();
        self.send(command)["game"].take()
    }

    #[track_caller]
    pub fn when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.served
            .json_when(&format!("{}state", self.path), |news| {
                is_wanted(&news["state"])
            })["state"]
            .take()
    }

    pub fn game(&self) -> Value {
        self.when(|_| true)["game"].take()
    }

    #[track_caller]
    pub fn turn(&self) -> Value {
        self.when(|state| is_asked(&state["game"]) || !state["game"]["result"].is_null())["game"]
            .take()
    }

    pub fn play_to_the_end(&self) -> Value {
        loop {
            let game = self.turn();
            if !is_asked(&game) {
                return game;
            }
            self.tap(json!({"do": "act", "choice": 0}));
        }
    }

    fn picture(&self, name: &Value) -> String {
        self.served
            .get(&format!("{}{}", self.path, name.as_str().unwrap()))
    }
}

fn is_asked(game: &Value) -> bool {
    !game["choices"][0].is_null()
}

/// The looks of the pieces whose faces a screen is told of.
fn faces(game: &Value) -> Vec<&Value> {
    let looks = game["looks"].as_array().unwrap().iter();
    looks
        .filter(|look| look["isCard"] == true && !look["name"].is_null())
        .collect()
}

/// Each player is dealt three of twelve beasts, and lays them on the table one by one.
pub fn beasts() -> Folder {
    const NAMES: &str =
        "Aardvark Bison Cheetah Dingo Egret Ferret Gibbon Heron Ibex Jackal Koala Lemur";
    let game = "[game]\nplayers = [2, 3]\n[deck.cards]\ndata = 'cards.csv'\n[zone.pile]\nstarts = 'cards'\n\
        [zone.hand]\neach = 'player'\nseen = 'owner'\n[zone.table]\nseen = 'all'\n[rules]\nscript = 'rules.luau'";
    let rules = "local rules = {}
        function rules.setup(game) for _, player in game.players do game.pile:deal(player.hand, 3) end end
        function rules.turn(game, player)
            player:pick('play', player.hand):to(game.table)
            if #player.left.hand == 0 then game:finish(player) end
        end
        return rules";
    let cards: String = NAMES.split(' ').map(|name| format!("{name},1\n")).collect();
    Folder::with(&[
        ("game.toml", game),
        ("rules.luau", rules),
        ("cards.csv", &format!("name,cost\n{cards}")),
    ])
}

#[test]
fn json_gives_each_person_an_address_with_a_secret() {
    let folder = Folder::new();
    let served = Served::start(
        &folder,
        "play build-your-house --web --json --bots human,greedy,human",
    );
    let said: Value = serde_json::from_str(&served.said).unwrap();
    let urls = urls(&served);
    assert_eq!(
        said,
        json!({"seats": [{"seat": 0, "url": urls[0]}, {"seat": 2, "url": urls[1]}]})
    );
    let secret = urls[0].trim_end_matches('/').rsplit('/').next().unwrap();
    assert!(secret.len() == 32 && u128::from_str_radix(secret, 16).is_ok() && urls[0] != urls[1]);

    assert!(
        served
            .get(&format!("/{secret}/"))
            .contains("Content-Security-Policy: default-src 'none'")
    );
    assert!(
        served
            .ask(&format!("GET /{secret}/state"), "games.invalid")
            .starts_with("HTTP/1.1 403")
    );
    let wrong = format!("/{}/state", "0".repeat(32));
    for path in [
        &wrong,
        "/state",
        "/page/../Cargo.toml",
        "/page/types.js",
        &format!("/{secret}/../game.toml"),
    ] {
        assert!(served.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    let post = |origin: &str, text: &str| {
        let head = format!(
            "POST /{secret}/do HTTP/1.1\r\nHost: {}\r\nOrigin: http://{origin}",
            served.address
        );
        served.send(&format!(
            "{head}\r\nContent-Length: {}\r\n\r\n{text}",
            text.len()
        ))[9..12]
            .to_owned()
    };
    assert_eq!(post("games.invalid", r#"{"do": "join"}"#), "403");
    assert_eq!(
        post(&served.address, r#"{"do": "act", "choice": -1}"#),
        "400"
    );
    assert_eq!(
        post(
            &served.address,
            r#"{"do": "act", "position": 1, "choice": 9999}"#
        ),
        "200"
    );
    assert_eq!(folder.run("play reversi --json").status, 2);
}

#[test]
fn a_seat_gets_neither_the_name_nor_the_picture_of_a_card_that_it_has_not_seen() {
    let folder = beasts();
    let served = Served::start(&folder, "play . --web --json --bots human,human");
    let screens = Screen::all(&served);
    let first = screens[0].turn();
    let second = screens[1].game();
    assert_eq!(
        (faces(&first).len(), faces(&second).len(), is_asked(&second)),
        (3, 3, false)
    );
    for face in faces(&first) {
        assert!(screens[0].picture(&face["image"]).contains("<svg"));
        assert!(
            screens[1]
                .picture(&face["image"])
                .starts_with("HTTP/1.1 404")
        );
        assert!(
            [&face["name"], &face["image"]]
                .iter()
                .all(|word| !second.to_string().contains(word.as_str().unwrap()))
        );
    }
    assert_eq!(
        screens[1].tap(json!({"do": "act", "choice": 0})),
        second,
        "it is not this seat's turn"
    );

    screens[0].tap(json!({"do": "act", "choice": 1}));
    let after = screens[1].turn();
    assert_eq!(faces(&after).len(), 4);
    assert_eq!(
        after["phases"][0]["motions"][0]["index"],
        Value::Null,
        "where it was in the hand"
    );
}

#[test]
fn what_a_seat_is_told_does_not_depend_on_the_hidden_cards() {
    let folder = beasts();
    let game = String::from_utf8(folder.read("game.toml")).unwrap();
    folder.write(
        "game.toml",
        game.replace("starts = 'cards'", "starts = 'cards'\nshuffle = false"),
    );
    let told = |hidden: &str| {
        folder.write(
            "cards.csv",
            format!(
                "name,cost\n{}Ibex,1\nKoala,1\nLemur,1",
                hidden.replace(' ', ",1\n")
            ),
        );
        let served = Served::start(&folder, "play . --web --json --bots human,human");
        let mut game = Screen::all(&served)[0].turn();
        for look in game["looks"].as_array_mut().unwrap().iter_mut() {
            look["image"] = Value::Null;
        }
        game
    };
    assert_eq!(
        told("Bison Dingo Egret Heron Jackal "),
        told("Jackal Egret Bison Gibbon Dingo ")
    );
}

#[test]
fn a_move_that_is_sent_twice_is_played_once_and_every_game_is_recorded() {
    let folder = Folder::new();
    let served = Served::start(
        &folder,
        "play reversi --set rules.size=4 --web --bots human,random --record games.jsonl",
    );
    let screen = &Screen::all(&served)[0];
    let first = json!({"do": "act", "choice": 0, "position": screen.turn()["position"]});
    screen.send(first.clone());
    let second_turn = screen.turn();
    assert_eq!(screen.send(first)["game"], second_turn);

    screen.tap(json!({"do": "hint"}));
    screen.when(|state| state["game"]["hint"].is_number());
    assert_eq!(screen.tap(json!({"do": "undo"}))["log"], json!([]));
    assert_eq!(
        screen.tap(json!({"do": "rematch"}))["deal"],
        0,
        "the game is not over"
    );
    let result = screen.play_to_the_end()["result"]["text"].take();
    screen.tap(json!({"do": "rematch"}));
    screen.play_to_the_end();
    let replayed = || {
        folder
            .run("replay reversi games.jsonl --json")
            .succeeds()
            .json()["games"]
            .take()
    };
    wait_for(|| replayed()[1]["finished"] == true);

    let served = Served::start(&folder, "replay reversi games.jsonl --web");
    let screen = &Screen::all(&served)[0];
    assert_eq!(
        screen.send(json!({"do": "seek", "step": 999}))["game"]["result"]["text"],
        result
    );
    assert_eq!(
        screen.send(json!({"do": "seek", "step": 1}))["game"]["log"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        screen.send(json!({"do": "open", "game": 1}))["game"]["replay"]["opened"],
        1
    );
}

#[test]
fn undo_needs_the_other_people_to_agree() {
    let folder = beasts();
    let served = Served::start(&folder, "play . --web --json --bots human,human");
    let screens = Screen::all(&served);
    let before = screens[0].turn()["table"].take();
    let after = screens[0].tap(json!({"do": "act", "choice": 0}))["table"].take();
    for (agrees, table) in [(false, &after), (true, &before)] {
        screens[0].tap(json!({"do": "undo"}));
        assert_eq!(
            screens[0].tap(json!({"do": "vote", "agrees": true}))["table"],
            after
        );
        assert_eq!(screens[1].game()["undo"], json!({"by": 0, "mayVote": true}));
        screens[1].tap(json!({"do": "vote", "agrees": agrees}));
        assert_eq!(screens[0].game()["table"], *table);
    }
}

#[test]
fn a_shared_screen_has_a_curtain_only_where_there_are_secrets() {
    let folder = beasts();
    let served = Served::start(&folder, "play . --web --bots human,human");
    let screen = &Screen::all(&served)[0];
    for seat in [0, 1] {
        let behind = screen.when(|state| state["game"]["curtain"] == seat)["game"].take();
        assert_eq!((faces(&behind).len(), is_asked(&behind)), (seat, false));
        assert_eq!(screen.tap(json!({"do": "act", "choice": 0})), behind);
        assert_eq!(faces(&screen.tap(json!({"do": "reveal"}))).len(), seat + 3);
        screen.tap(json!({"do": "act", "choice": 0}));
    }
    let served = Served::start(
        &folder,
        "play reversi --set rules.size=4 --web --bots human,human",
    );
    assert!(Screen::all(&served)[0].play_to_the_end()["result"].is_object());
}

#[test]
fn the_start_screen_offers_the_mending_variant_first() {
    let folder = Folder::new();
    let served = Served::start(
        &folder,
        "play build-your-house --web --set game.players=[2,3]",
    );
    let screen = &Screen::all(&served)[0];
    let variants =
        screen.when(|state| state["setup"]["variants"][0]["mends"] == true)["setup"]["variants"]
            .take();
    assert_eq!(
        (&variants[0]["names"], &variants[0]["isChosen"]),
        (&json!(["refill"]), &json!(true))
    );
    assert!(
        !variants.to_string().contains("draw-your-own"),
        "it has no pieces to play with"
    );

    assert_eq!(
        screen.send(json!({"do": "prepare", "variants": [], "lang": "bg"}))["title"],
        "Построй своя дом"
    );
    for seats in [
        json!([]),
        json!(["human", "nobody"]),
        json!(["human", "mcts:0"]),
    ] {
        assert_eq!(
            screen.send(json!({"do": "start", "seats": seats}))["hasRefused"],
            true
        );
    }
    let game =
        screen.send(json!({"do": "start", "seats": ["human", "random", "greedy"]}))["game"].take();
    assert_eq!(game["players"][2]["name"], "Играч 3");
}

#[test]
fn lan_shows_a_code_for_each_seat_to_the_shared_screen_alone() {
    let folder = beasts();
    let served = Served::start(
        &folder,
        "play . --web --lan=127.0.0.1 --bots human,random,human",
    );
    let host = &Screen::all(&served)[0];
    let invitation = host.game()["invitations"][1].take();
    let code = host.picture(&invitation["image"]);
    let modules: Vec<(usize, usize)> =
        (code.rsplit("<path d=\"").next().unwrap().split('M').skip(1))
            .map(|square| square.split_once('h').unwrap().0.split_once(' ').unwrap())
            .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
            .collect();
    let shade = |x, y| {
        if modules.contains(&(x / 4, y / 4)) {
            0
        } else {
            255
        }
    };
    let url = rqrr::PreparedImage::prepare_from_greyscale(220, 220, shade).detect_grids()[0]
        .decode()
        .unwrap()
        .1;
    assert_eq!(url, invitation["url"]);

    let phone = Screen::at(&served, &url).game();
    assert_eq!(
        (&phone["you"], &phone["invitations"]),
        (&json!(2), &json!([]))
    );
    assert_eq!(host.game()["invitations"][1]["hasJoined"], true);
}

#[test]
fn art_follows_a_save_and_changed_rules_offer_a_new_game() {
    let folder = beasts();
    let card = |fill| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 5 7"><circle r="4" fill="{fill}"/></svg>"#
        )
    };
    folder.write("card.svg", card("#aa0000"));
    let served = Served::start(
        &folder,
        "play . --set deck.cards.front=card.svg --web --bots human,random",
    );
    let screen = &Screen::all(&served)[0];
    let before = screen.turn();
    folder.write("card.svg", card("#0000bb"));
    let after = screen.when(|state| faces(&state["game"]) != faces(&before))["game"].take();
    assert!(
        screen
            .picture(&faces(&after)[0]["image"])
            .contains("#0000bb")
    );
    assert_eq!(
        (&after["position"], &after["haveRulesChanged"]),
        (&before["position"], &json!(false))
    );

    let rules = String::from_utf8(folder.read("rules.luau")).unwrap();
    folder.write("rules.luau", "this is no script");
    screen.when(|state| state["isStale"] == true);
    folder.write("rules.luau", rules.replace("hand, 3", "hand, 5"));
    folder.write(
        "cards.csv",
        [b"name,cost\nZebra,1\n", &folder.read("cards.csv")[10..]].concat(),
    );
    let offered =
        screen.when(|state| state["game"]["haveRulesChanged"] == true && state["isStale"] == false);
    let names = |game: &Value| {
        faces(game)
            .iter()
            .map(|face| face["name"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(&offered["game"]), names(&before));
    assert_eq!(faces(&screen.tap(json!({"do": "rematch"}))).len(), 5);
}

#[test]
fn a_bot_that_fails_plays_on_but_rules_that_fail_stop_the_game() {
    let folder = beasts();
    let rules = String::from_utf8(folder.read("rules.luau")).unwrap();
    folder.write(
        "rules.luau",
        rules.replace(
            "return rules",
            "rules.bots = { bad = function() error('no') end } return rules",
        ),
    );
    let served = Served::start(&folder, "play . --web --bots human,bad");
    assert_eq!(
        Screen::all(&served)[0].play_to_the_end()["result"]["winners"],
        json!([1])
    );

    folder.write(
        "rules.luau",
        rules.replace("if #player", "error(game.pile:top().name) if #player"),
    );
    let served = Served::start(&folder, "play . --web --bots human,random");
    let screen = &Screen::all(&served)[0];
    let mut before = screen.turn();
    let mut after = screen.tap(json!({"do": "act", "choice": 0}));
    assert_eq!(
        (after["hasFailed"].take(), after["looks"].take()),
        (json!(true), before["looks"].take())
    );
}

#[test]
fn a_turn_with_no_choice_waits_for_its_throw() {
    let folder = beasts();
    let turn = "player.score += game:roll(6) if player.score > 12 then game:finish(player) end";
    folder.write(
        "rules.luau",
        format!("return {{ turn = function(game, player) {turn} end }}"),
    );
    let served = Served::start(&folder, "play . --web --bots human,random");
    let screen = &Screen::all(&served)[0];
    let mut score = json!(0.0);
    for _ in 0..2 {
        let before = screen.when(|state| state["game"]["mayThrow"] == true)["game"].take();
        assert_eq!(before["table"]["scores"][0], score);
        let mut after = screen.tap(json!({"do": "throw"}));
        assert_eq!(after["phases"][0]["motions"][0]["kind"], "throw");
        score = after["table"]["scores"][0].take();
    }
    assert!(score.as_f64() >= Some(2.0));
}

#[test]
fn a_script_with_apply_and_secrets_does_not_announce_its_actions() {
    let folder = Folder::new();
    let served = Served::start(&folder, "play starter --web --json --bots human,human");
    let screens = Screen::all(&served);
    let name = screens[0].turn()["choices"][0]["verb"].take();
    let own = screens[0].tap(json!({"do": "act", "choice": 0}))["log"].take();
    assert!(
        own[0].as_str().unwrap().contains(name.as_str().unwrap()),
        "{own}"
    );
    assert_eq!(
        screens[1].game()["log"],
        json!(["Player 1 chooses in secret."])
    );
}

#[test]
fn games_are_added_to_the_file_and_one_that_was_killed_is_resumed() {
    let folder = beasts();
    folder
        .run("simulate . --players 2 --games 1 --bots random --record games")
        .succeeds();
    let earlier = folder.read("games");
    let served = Served::start(&folder, "play . --web --bots human,random --record games");
    let screen = &Screen::all(&served)[0];
    screen.tap(json!({"do": "act", "choice": 0}));
    screen.turn();
    screen.tap(json!({"do": "leave"}));
    screen.send(json!({"do": "start", "seats": ["random", "human", "greedy"]}));
    screen.turn();
    screen.tap(json!({"do": "act", "choice": 1}));
    let before = screen.turn();
    drop(served);
    assert!(folder.read("games").starts_with(&earlier));
    assert_eq!(move_counts(&folder, "games")[1..], [2, 4]);

    let served = Served::start(&folder, "play . --web --record games --resume");
    let screen = &Screen::all(&served)[0];
    let after = screen.turn();
    for key in ["you", "players", "table", "choices", "log", "mayUndo"] {
        assert_eq!(after[key], before[key], "{key}");
    }
    screen.tap(json!({"do": "undo"}));
    assert_eq!(move_counts(&folder, "games")[1..], [2, 1]);
    screen.play_to_the_end();
    assert_eq!(records(&folder, "games")[2]["result"]["finished"], true);
    screen.tap(json!({"do": "rematch"}));
    assert_eq!(records(&folder, "games").len(), 4);
    folder.run("replay . games").succeeds();
}

#[test]
fn a_game_with_no_choices_is_resumed_at_its_throw() {
    let folder = beasts();
    let turn = "player.score += game:roll(6) if player.score > 50 then game:finish(player) end";
    let rules = format!("return {{ turn = function(game, player) {turn} end }}");
    folder.write("rules.luau", rules);
    let scores_at_throw = |screen: &Screen| {
        screen.when(|state| state["game"]["mayThrow"] == true)["game"]["table"]["scores"].take()
    };
    let served = Served::start(&folder, "play . --web --bots human,random --record games");
    let screen = &Screen::all(&served)[0];
    for _ in 0..2 {
        scores_at_throw(screen);
        screen.tap(json!({"do": "throw"}));
    }
    let before = scores_at_throw(screen);
    drop(served);

    folder.run("replay . games").succeeds();
    let served = Served::start(&folder, "play . --web --record games --resume");
    assert_eq!(scores_at_throw(&Screen::all(&served)[0]), before);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_told_to_the_page_and_the_terminal_and_fails_the_command() {
    let folder = Folder::new();
    let args = "play reversi --web --port 0 --seed 1 --bots human,random --record games";
    let served = Served::spawn(&mut crate::served::on_a_small_disk(&folder, args));
    let screen = &Screen::all(&served)[0];
    assert_eq!(screen.when(|_| true).get("isUnsaved"), None);
    screen.play_to_the_end();
    assert_eq!(screen.when(|_| true)["isUnsaved"], true);

    let (status, said) = served.interrupt();
    assert_eq!(status, Some(1), "{said}");
    assert!(
        said.contains("cannot write this") && !said.contains("Wrote"),
        "{said}"
    );
    assert!(move_counts(&folder, "games")[0] > 0);
    folder.run("replay reversi games").succeeds();
}
