//! A script's phrases play the sentences that are printed.

use serde_json::{Value, json};

use crate::support::Folder;

const GAME: &str = "[game]\nplayers = 2\n\n[deck.cards]\ndata = 'cards.csv'\n\n\
    [zone.pile]\nstarts = 'cards'\nshuffle = false\n\n[zone.table]\nseen = 'all'\n\n\
    [rules]\nscript = 'rules.luau'\n";

const PHRASES: &str = r#"
    ["Gain(s) {n} point(s)"] = function(game, player, piece, n) player.score += n end,
    ["Each other player {effect}"] = function(game, player, piece, effect) effect(player.left) end,
    ["You may {effect}"] = function(game, player, piece, effect)
        if player:choose { accept = true, refuse = true } == "accept" then effect(player) end
    end,
    ["Copy the {name}"] = function(game, player, piece, name)
        for _, card in game.table do if card.name == name then card:play(player) end end
    end,
    ["When this dies, {effect}"] = { on = "death" },
    ["Give +{n}/+{n}"] = true,
    ["Guard"] = true,
"#;

const PLAY_ALL: &str = "game.pile:deal(game.table, #game.pile)
    for _, card in game.table do card:play(player) end";

/// A game of one turn. `more` goes at the end of the game file, where `[rules]` is still open.
fn game(cards: &str, more: &str, phrases: &str, turn: &str) -> Folder {
    let script = format!(
        "local rules = {{}}\nrules.phrases = {{{phrases}}}\n\
         function rules.turn(game, player)\n{turn}\ngame:finish()\nend\n\
         rules.bots = {{ greedy = function(_, _, verb) return if verb == 'accept' then 1 else 0 end }}\n\
         return rules"
    );
    Folder::with(&[
        ("game.toml", &format!("{GAME}{more}")),
        ("cards.csv", cards),
        ("rules.luau", &script),
    ])
}

#[track_caller]
fn scores(folder: &Folder, flags: &str) -> Value {
    let run = folder.run(&format!("simulate . --games 2 --json {flags}"));
    run.succeeds().json()["runs"][0]["scores"].clone()
}

#[track_caller]
fn findings(folder: &Folder) -> Vec<Value> {
    let run = folder.run("simulate . --games 2 --json");
    run.json()["findings"].as_array().unwrap().clone()
}

#[test]
fn a_cell_is_what_is_played() {
    for (text, expected) in [
        ("Gain three points.", [3.0, 0.0]),
        (
            "**GAIN**  a point! Gain -4 points; gain 10 points",
            [7.0, 0.0],
        ),
        ("Gain 1 point (gain 5 points). *Gain 7 points.*", [1.0, 0.0]),
        ("Each other player gains 2 points.", [0.0, 2.0]),
        ("You may gain 2 points. Gain 1 point.", [3.0, 0.0]),
        ("Guard. When this dies, gain 9 points.", [0.0, 0.0]),
        ("Gain 2 pints.", [0.0, 0.0]),
    ] {
        let cards = format!("name,text,flavour\nImp,\"{text}\",Gain 100 points.\n");
        let folder = game(&cards, "", PHRASES, PLAY_ALL);
        assert_eq!(scores(&folder, ""), json!(expected), "{text}");
    }
}

#[test]
fn says_gives_the_slots_and_a_trigger_runs_its_effect() {
    let cards = "name,text\nRat,\"Guard. Give +2/+3. When this dies, gain 4 points.\"\nOx,\n";
    let turn = r#"local rat, ox = game.pile[1], game.pile[2]
        assert(rat:says("Guard") == true and ox:says("Guard") == nil)
        local attack, health = rat:says("Give +{n}/+{n}")
        assert(attack == 2 and health == 3)
        rat:play(player, "death")
        rat:play(player, "birth")
        ox:play(player, "death")
        rat:says("When this dies, {effect}")(player.left)"#;
    let folder = game(cards, "", PHRASES, turn);
    assert_eq!(scores(&folder, ""), json!([4.0, 4.0]));
    assert_eq!(findings(&folder), Vec::<Value>::new());

    let misspelt = game(cards, "", PHRASES, "game.pile[1]:says('Gaurd')");
    misspelt
        .run("simulate .")
        .fails_with(&["rules.luau:", "did you mean `Guard`?"]);
}

#[test]
fn spaces_and_thrown_faces_are_played_too() {
    let more = "[board.track]\nlayout = 'track'\nspaces = 3\nrow.2.text = 'Gain 5 points.'\n\
        [zone.space]\non = 'track'\n\
        [die.die]\ncards = [{ text = 'Gain 20 points. Guard.', count = 6 }]";
    let turn = "for _, space in game.space do space:play(player) end
        local face = game:roll('die')
        face:play(player.left)
        assert(face:says('Guard') and not game.space[2]:says('Guard'))
        assert(game.has.track and not game.has.dragons)";
    let folder = game("name\nImp\n", more, PHRASES, turn);
    assert_eq!(scores(&folder, ""), json!([5.0, 20.0]));
}

#[test]
fn the_first_language_is_played_and_the_printed_one_is_logged() {
    let cards = "name,name.ru,text,text.ru\n\
        Imp,Бес,Gain 2 points.,Получи 2 очка.\nEcho,Эхо,Copy the Imp.,Повтори Беса.\n";
    let folder = game(cards, "", PHRASES, PLAY_ALL);
    assert_eq!(scores(&folder, "--lang ru"), json!([4.0, 0.0]));
    let log = folder
        .run("play . --lang ru --bots human,greedy")
        .succeeds()
        .stdout;
    assert!(log.contains("Эхо: Повтори Беса."), "{log}");
}

#[test]
fn a_game_file_adds_wordings_and_cells_name_cells() {
    let cards = "name,bonus,text\nImp,3,Hop {{ bonus }}. Gain {{ rules.toll }} points. Yay!\n";
    let more = "toll = 10\n[phrases]\n'Hop {n}' = 'Gain {n} points. Each other player gains {n} points.'\nYay = ''";
    let folder = game(cards, more, PHRASES, PLAY_ALL);
    assert_eq!(scores(&folder, ""), json!([13.0, 3.0]));
    assert_eq!(findings(&folder), Vec::<Value>::new());
    let changed = "--set rules.toll=20 --set deck.cards.row.Imp.bonus=1";
    assert_eq!(scores(&folder, changed), json!([21.0, 1.0]));
}

#[test]
fn a_quoted_column_is_printed_once_and_other_braces_as_typed() {
    let cards =
        "name,bonus,text\nImp,37,\"Gain {{ bonus }}, {{ 1 + 1 }} or {{ luck }}\"\nOx,58,Rest.\n";
    let folder = Folder::with(&[("cards.csv", cards)]);
    let listed = folder.run("list cards.csv --json").succeeds().json();
    let text = &listed["components"][0]["rows"][0]["fields"]["text"];
    assert_eq!(text, "Gain 37, {{ 1 + 1 }} or {{ luck }}");

    folder.run("build cards.csv").succeeds();
    if crate::support::has_program("pdftotext") {
        let mut command = std::process::Command::new("pdftotext");
        let output = command
            .arg(folder.path("out/cards.pdf"))
            .arg("-")
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(
            [printed.matches("37").count(), printed.matches("58").count()],
            [1, 1]
        );
    }
}

#[test]
fn an_unknown_sentence_gets_the_nearest_phrase_at_its_line() {
    let cards =
        "name,text\nImp,Gain 1 point.\nOx,Gian 4 points.\nYak,Gian 4 points.\nGain 2 points,\n";
    let found = findings(&game(cards, "", PHRASES, PLAY_ALL));
    assert_eq!(found.len(), 2, "{found:?}");
    assert_eq!(found[0]["code"], "unplayed-text");
    assert_eq!(
        (&found[0]["line"], &found[0]["pieces"]),
        (&json!(3), &json!(["Ox", "Yak"]))
    );
    assert!(
        found[0]["hint"]
            .as_str()
            .unwrap()
            .contains("did you mean \"Gain 4 points\"")
    );
    assert!(
        found[1]["message"]
            .as_str()
            .unwrap()
            .contains("the column `name`")
    );
}

#[test]
fn a_tie_a_bad_phrase_and_a_failed_check_are_errors() {
    let cards = "name,text\nImp,Take 99 coins.\n";
    for (phrases, words) in [
        (
            "['Take {n} coins'] = true, ['Take {n} coin(s)'] = true",
            ["script-error", "matches both"],
        ),
        ("['Take {n'] = true", ["script-error", "rules.luau:2"]),
        ("['Take {n} coins'] = 3", ["script-error", "is given 3"]),
        (
            "['Take {n} coins'] = { on = 'death' }",
            ["script-error", "nothing to run"],
        ),
        (
            "[string.rep('(a)', 30)] = true",
            ["limit-exceeded", "256 ways"],
        ),
        (
            "['Take {n} coins'] = { play = print, check = function(game, row, n) \
             return if n > 9 then `the {row.name} has nine` else nil end }",
            ["cards.csv:2", "the Imp has nine"],
        ),
    ] {
        game(cards, "", phrases, "")
            .run("simulate . --games 1")
            .fails_with(&words);
    }
}

#[test]
fn a_hidden_piece_keeps_its_words_from_logs_and_strategies() {
    let cards = "name,text\nTrap,Gain 2 points.\nBell,Gain 3 points.\n";
    let turn = "game.pile:shuffle()
        for _, card in game.pile do card:play(player) if card.name == 'Bell' then card:to(game.table) end end";
    let folder = game(cards, "", PHRASES, turn);
    let log = folder.run("play . --bots human,greedy").succeeds().stdout;
    assert!(
        log.contains("Bell: Gain 3 points.") && !log.contains("Gain 2"),
        "{log}"
    );

    let script = "local rules = { phrases = { Guard = true } }
        function rules.turn(game, player) game.pile:shuffle() player:pick('bid', { 1, 2 }) game:finish() end
        rules.bots = { greedy = function(game) return if game.pile[1]:says('Guard') then 1 else 0 end }
        return rules";
    folder.write("rules.luau", script);
    folder
        .run("simulate . --games 1")
        .fails_with(&["reads the text of a hidden piece"]);
}

#[test]
fn bots_look_ahead_through_a_choice_within_a_sentence() {
    let cards = "name,text\nImp,You may gain 2 points. You may gain -5 points. Each other player gains 1 point.\n";
    let folder = game(cards, "", PHRASES, PLAY_ALL);
    assert_eq!(scores(&folder, "--bots mcts:50"), json!([2.0, 1.0]));
}

#[test]
fn a_released_scripts_own_names_win() {
    let script = "local rules = { phrases = { 'Hello', loud = 'HELLO' } }
        function rules.turn(game, player)
            local card = game.pile[1]
            card.says, game.has = 2, 4
            local total = 0
            for name, value in game.rules do if name == 'bonus' then total += value end end
            assert(next(game.rules) == 'bonus' and table.clone(game.rules).bonus == 8)
            player.score = card.play + card.says + game.has + total + rawget(game.rules, 'bonus')
            game:finish()
        end
        return rules";
    let folder = game("name,play\nImp,1\n", "bonus = 8", "", "");
    folder.write("rules.luau", script);
    assert_eq!(scores(&folder, "--bots random"), json!([23.0, 0.0]));
}

#[test]
fn a_template_sees_which_phrases_are_said() {
    let cards = "name,text\nImp,Each other player gains 7 points.\n";
    let folder = game(cards, "[token.aid]\nfront = 'aid.svg'", PHRASES, PLAY_ALL);
    let template = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 25 25">
        {% set use = game.phrases["Gain(s) {n} point(s)"][0] %}
        {% if use.name == "Imp" and use.slots == [7] and not game.phrases["Guard"] %}
        <rect width="25" height="25" fill="rgb(18, 52, 86)"/>{% endif %}</svg>"#;
    folder.write("aid.svg", template);
    folder.run("export . --to svg --out faces").succeeds();
    let mut exports = std::fs::read_dir(folder.path("faces")).unwrap();
    let export = exports.next().unwrap().unwrap().path();
    let face = std::fs::read_to_string(export.join("aid-front.svg")).unwrap();
    assert!(face.contains("#123456"), "{face}");
}

#[test]
fn a_script_that_never_plays_its_phrases_is_told_so() {
    let phrases = "['Gain {n}'] = function(_, player, _, n) player.score += n end";
    let cards = "name,text\nImp,Gain 2.\n";
    let found = findings(&game(cards, "", phrases, ""));
    assert_eq!(found[0]["code"], "unplayed-text");
    assert!(
        found[0]["message"]
            .to_string()
            .contains("never calls `play`")
    );
    for turn in [PLAY_ALL, "player.score += game.pile:top():says('Gain {n}')"] {
        assert_eq!(findings(&game(cards, "", phrases, turn)), [] as [Value; 0]);
    }
}
