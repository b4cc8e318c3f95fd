//! What the log and the terminal say of a table script: its words, and what they keep secret.

use crate::support::Folder;

const CARDS: &str = r#"
[game]
players = 2
languages = ["en", "ru", "bg"]
[deck.cards]
each = { suit = ["spades", "hearts"], rank = [4, "Q"] }
[zone.pile]
starts = "cards"
shuffle = false
[zone.discard]
seen = "top"
[zone.hand]
each = "player"
seen = "owner"
"#;

const BEASTS: &str = r#"
[game]
players = 2
languages = ["en", "ru", "bg"]
[deck.beasts]
cards = [{ name = "Wolf" }, { name = "Bear" }, { name = "Owl" }, { name = "Penny", count = 3 }]
[zone.supply]
starts = "beasts"
piles = "name"
seen = "all"
[zone.hand]
each = "player"
seen = "owner"
[zone.field]
each = "player"
seen = "all"
[zone.grave]
each = "player"
seen = "top"
"#;

const DICE: &str = r#"
[game]
players = 1
[die.bone]
count = 3
[zone.tray]
starts = "bone"
seen = "all"
"#;

const TILES: &str = r#"
[game]
players = 1
[deck.tiles]
cards = [{ name = "Bend" }, { name = "Gate" }]
[token.meeples]
cards = [{ name = "Red", count = 2 }]
[zone.bag]
starts = "tiles"
shuffle = false
seen = "all"
[zone.camp]
each = "player"
starts = "meeples"
seen = "all"
[zone.map]
count = "open"
seen = "all"
"#;

/// A game of one turn, in which `p` and `q` are the players.
fn game(keys: &str, turn: &str) -> Folder {
    game_with(keys, "", turn)
}

fn game_with(keys: &str, top_level: &str, turn: &str) -> Folder {
    let script = format!(
        "local rules = {{}}\n{top_level}\nfunction rules.turn(game, p)\nlocal q = p.left\n{turn}\n\
         game:finish()\nend\nreturn rules"
    );
    let file = format!("{keys}\n[rules]\nscript = \"rules.luau\"\n");
    Folder::with(&[("game.toml", &file), ("rules.luau", &script)])
}

#[track_caller]
fn play(folder: &Folder, args: &str, input: &str) -> String {
    let args = format!("play . --seed 1 {args}");
    let args: Vec<&str> = args.split_whitespace().collect();
    folder.run_with_input(&args, input).succeeds().stdout
}

#[track_caller]
fn assert_has_lines(screen: &str, lines: &[&str]) {
    for line in lines {
        let is_there = screen.lines().any(|own| own.trim() == *line);
        assert!(is_there, "no line `{line}` in:\n{screen}");
    }
}

const DRAW_AND_PLAY: &str =
    "game.pile:deal(p.hand, 2) p:pick('play', { p.hand[2] }):to(game.discard) p:earn(3)";

#[test]
fn cards_are_drawn_and_played_as_a_rulebook_says_in_each_language() {
    let folder = game(CARDS, DRAW_AND_PLAY);
    let told = |lang: &str| play(&folder, &format!("--bots random,human --lang {lang}"), "");
    let english = [
        "Player 1 draws 2 cards.",
        "Player 1 plays the four of hearts.",
        "Player 1 scores 3 points.",
    ];
    assert!(told("en").contains(&english.join("\n")), "{}", told("en"));
    let russian = [
        "Игрок 1 берёт 2 карты.",
        "Игрок 1 играет четвёрку червей.",
        "Игрок 1 получает 3 очка.",
    ];
    assert_has_lines(&told("ru"), &russian);
    let bulgarian = ["Играч 1 тегли 2 карти.", "Играч 1 изиграва четворка купа."];
    assert_has_lines(&told("bg"), &bulgarian);
    let own = "Player 1 draws the queen of hearts and the four of hearts.";
    assert_has_lines(&play(&folder, "--bots human,random", ""), &[own]);
}

const FIGHT: &str = "
    local wolf, bear = game.supply:pile('Wolf'):top(), game.supply:pile('Bear'):top()
    p:pick('buy', { wolf }):to(p.field)
    bear:to(q.field)
    game.supply:pile('Penny'):deal(p.field, 2)
    wolf.hp, wolf.tired, p.life, p.tally = 2, true, 20, 7
    p:pick('attack', { { wolf, bear } })
    bear:to(q.grave)
    for _, card in p.field do p:earn(1, card) end
    p:earn(-4, 'cruelty')";

#[test]
fn an_attack_is_one_line_and_its_victim_another() {
    let keys = format!("{BEASTS}[note.life]\nmain = true\n[note.tally]\nhide = true\n");
    let screen = play(&game(&keys, FIGHT), "--bots random,random", "");
    let log = [
        "Player 1 buys the Wolf.",
        "Player 2 gets the Bear.",
        "Player 1 gets 2 Pennies.",
        "Player 1's Wolf attacks the Bear.",
        "Player 2 loses the Bear.",
        "Player 1 scores 1 for the Wolf.",
        "Player 1 scores 2 for 2 Pennies.",
        "Player 1 loses 4 for cruelty.",
    ];
    assert!(screen.contains(&log.join("\n")), "{screen}");
    let position = [
        "supply: Wolf × 0, Bear × 0, Owl × 1, Penny × 1",
        "Player 1 (life 20)",
        "field: Wolf (hp 2, tired), Penny × 2",
        "+2  2 Pennies",
        "-4  cruelty",
    ];
    assert_has_lines(&screen, &position);
    assert!(
        !screen.contains("tally") && !screen.contains("now has"),
        "{screen}"
    );
}

#[test]
fn a_script_words_a_verbs_line() {
    let lines = "rules.lines = { attack = '{player} sends {1} against {2}',
        buy = { en = '{player} tames a {1}!', ru = '{player} приручает: {1}' } }";
    let folder = game_with(BEASTS, lines, FIGHT);
    assert_has_lines(
        &play(&folder, "--bots random,random", ""),
        &[
            "Player 1 tames a Wolf!",
            "Player 1 sends the Wolf against the Bear.",
        ],
    );
    assert_has_lines(
        &play(&folder, "--bots random,random --lang ru", ""),
        &[
            "Игрок 1 приручает: «Wolf».",
            "«Wolf» игрока 1 атакует карту «Bear».",
        ],
    );
}

#[test]
fn a_scripts_own_table_of_lines_is_left_alone() {
    for lines in [
        "{ { 1, 2, 3 } }",
        "3",
        "{ buy = '{player} gets {card}', attack = { 1 } }",
    ] {
        let folder = game_with(BEASTS, &format!("rules.lines = {lines}"), FIGHT);
        assert_has_lines(
            &play(&folder, "--bots random,random", ""),
            &[
                "Player 1 buys the Wolf.",
                "Player 1's Wolf attacks the Bear.",
            ],
        );
    }
}

/// The lines between the first draw and the last position, which shows everything.
fn log_of_the_other_seat(turn: &str) -> Vec<String> {
    let turn = format!("game.pile:deal(p.hand, 3) local a, b = p.hand[1], p.hand[2] {turn}");
    let screen = play(&game(CARDS, &turn), "--bots random,human", "");
    let lines = screen
        .lines()
        .skip_while(|line| !line.contains("draws 3 cards"));
    let lines = lines.skip(1).take_while(|line| line.ends_with('.'));
    lines.map(String::from).collect()
}

#[test]
fn a_hidden_option_hides_its_targets_and_a_shown_one_only_those_that_are_hidden() {
    assert_eq!(
        log_of_the_other_seat("p:pick('aim', { { a, q, power = 3 } })"),
        ["Player 1 aims a card."]
    );
    assert_eq!(
        log_of_the_other_seat("p:pick('play', { { a, b } }) a:to(game.discard)"),
        ["Player 1 plays the queen of hearts on a card."]
    );
    assert_eq!(
        log_of_the_other_seat("p:pick_some('keep', { a, b }, { min = 2 }) p:earn(2, a)"),
        ["Player 1 keeps 2 cards.", "Player 1 scores 2 points."]
    );
}

#[test]
fn a_score_that_is_worked_out_afresh_is_told_only_if_it_changes() {
    let count = "p:earn(nil) p:earn(2, 'roads') p:earn(1, 'towns') q.score = 0 q.score += 3";
    let script = format!(
        "return {{ turn = function(game)\nlocal p, q = game.players[1], game.players[2]\n{count}\n\
         game.n = (game.n or 0) + 1 if game.n == 3 then game:finish() end end }}"
    );
    let folder = game(CARDS, "");
    folder.write("rules.luau", script);
    let screen = play(&folder, "--bots random,random", "");
    let about_points = screen
        .lines()
        .filter(|line| line.ends_with('.') && line.starts_with("Player"));
    assert_eq!(
        about_points.collect::<Vec<_>>(),
        ["Players 1 and 2 now have 3 points."]
    );
}

#[test]
fn several_ticks_are_typed_at_once_and_told_in_one_line() {
    let folder = game(
        BEASTS,
        "for _, name in { 'Wolf', 'Bear', 'Owl' } do game.supply:pile(name):deal(p.hand) end
        for _, card in p:pick_some('play', p.hand, { max = 2 }) do card:to(p.field) end
        p:pick_some('sell', p.hand)",
    );
    let at_once = play(&folder, "--bots human,random", "wolf, owl\ndone\n");
    assert_has_lines(
        &at_once,
        &[
            "Player 1 plays the Wolf and the Owl.",
            "Player 1 sells nothing.",
        ],
    );
    assert_eq!(at_once.matches("Player 1> ").count(), 2, "{at_once}");
    let undone = play(
        &folder,
        "--bots human,random",
        "wolf\nundo\nbear\nwolf\nundo\n",
    );
    assert_has_lines(
        &undone,
        &[
            "Pick 0 to 2. Picked so far: Wolf.",
            "Player 1 plays the Bear and the Wolf.",
        ],
    );
    let (_, after_undo) = undone.rsplit_once("takes a move back").unwrap();
    assert!(after_undo.contains("play Owl"), "{undone}");
}

#[test]
fn dice_are_told_and_shown_by_their_faces() {
    let folder = game(
        DICE,
        "local v = {} for i, die in game.tray do v[i] = die:roll().value end
        game:say(`={v[1]}, {v[2]} and {v[3]}=[{v[1]}], [{v[2]}], [{v[3]}]`)
        p:pick_some('keep', game.tray, { min = 3 })",
    );
    let screen = play(&folder, "--bots human", "1\n1\n1\n");
    let said = screen.lines().find(|line| line.starts_with('=')).unwrap();
    let said: Vec<&str> = said.split('=').collect();
    let lines = [
        format!("Player 1 throws {}.", said[1]),
        format!("tray: {}", said[2]),
    ];
    assert_has_lines(&screen, &[&lines[0], &lines[1]]);
    assert_eq!(screen.matches("Player 1 keeps ").count(), 1, "{screen}");
}

#[test]
fn a_cell_of_an_open_grid_goes_by_its_tiles_in_the_log_and_by_numbers_in_a_position() {
    let folder = game(
        TILES,
        "game.bag:deal(game.map:at(0, 0))
        local tile, cell = game.bag:top(), game.map:at(-1, 0)
        tile:to(cell, p:pick('place', { { tile, cell, turn = 90 } }))
        local meeple = p.camp:top()
        meeple:to(cell, p:pick('put', { { meeple, cell, spot = 'n' } }))",
    );
    assert_has_lines(
        &play(&folder, "--bots human", ""),
        &[
            "Player 1 places the Bend to the left of the Gate (turned right).",
            "Player 1 puts a red meeple on the Bend (at the top).",
            "map -1,0: Bend (turned right), Red (at the top)",
            "0 Ben→ Gat↑",
        ],
    );
}

#[test]
fn places_links_and_spaces_go_by_their_names() {
    let keys = r#"
[game]
players = 1
[board.land]
layout = "map"
cards = [{ name = "Ayle" }, { name = "Brock" }]
links = [{ from = "Ayle", to = "Brock", length = 2 }]
[board.road]
layout = "track"
cards = [{ name = "Start" }, { name = "Bridge" }]
[token.trains]
count = 4
[zone.town]
on = "land"
seen = "all"
[zone.route]
on = "land.links"
seen = "all"
[zone.space]
on = "road"
seen = "all"
[zone.depot]
each = "player"
starts = "trains"
seen = "all"
"#;
    let folder = game(
        keys,
        "local route = p:pick('claim', { game.route[1] })
        p.depot:deal(route, 2) p:earn(4, route)
        p.depot:deal(game.town:named('Brock'))
        p.depot:deal(p:pick('move', { game.space[2] }))",
    );
    let log = [
        "Player 1 claims Ayle-Brock.",
        "Player 1 scores 4 for Ayle-Brock.",
        "Player 1 puts a train on Brock.",
        "Player 1 moves to Bridge (space 2).",
    ];
    let screen = play(&folder, "--bots human", "");
    assert!(screen.contains(&log.join("\n")), "{screen}");
}

#[test]
fn cards_that_are_played_one_after_another_share_a_line() {
    let keys = BEASTS.replace("count = 3", "count = 3, text = 'Worth 2 :coin:.'");
    let folder = game_with(
        &keys,
        "rules.phrases = { ['Worth {n} :coin:'] = function() end }",
        "game.supply:pile('Penny'):deal(p.hand, 3)
        p:choose { done = true }
        for _, card in p.hand do card:to(p.field) card:play(p) end",
    );
    let log = "gets 3 Pennies.\nPlayer 1 lays down 3 Pennies.\nPenny: Worth 2 coins. (× 3)\n";
    let screen = play(&folder, "--bots random,random", "");
    assert!(screen.contains(log), "{screen}");
}

#[test]
fn tied_leaders_are_named_and_are_still_no_winners() {
    let folder = game(
        "[game]\nplayers = 3\n[token.coin]",
        "p.score = 5 q.score = 5",
    );
    let screen = play(
        &folder,
        "--bots random,human,random --record games.jsonl",
        "",
    );
    assert!(
        screen.contains("Players 1 and 2 share first place"),
        "{screen}"
    );
    let replayed = folder.run("replay . games.jsonl --json").succeeds().json();
    let game = &replayed["games"][0];
    assert_eq!(game["leaders"], serde_json::json!([0, 1]));
    assert_eq!(game["winners"], serde_json::json!([]));
    assert!(game["winner"].is_null());
}

#[test]
fn the_terminal_keeps_the_moves_of_a_state_machine_with_secrets_to_their_player() {
    let typed = "mouse\nfrog\npenguin\npig\nbear\nbunny\n".repeat(30);
    let run = Folder::new().run_with_input(&["play", "starter", "--seed", "1"], &typed);
    let screen = run.succeeds().stdout;
    assert!(screen.contains("Player 2 chooses in secret."), "{screen}");
    assert!(screen.contains("Player 1 chooses \"") && !screen.contains("Player 2 chooses \""));
}
