//! How a game is laid over a kit. What each kit plays is tested elsewhere.

use serde_json::{Value, json};

use crate::support::Folder;

const GOOSE: &str = "space,name,art,text\n4,Bridge,🌉,Go to 12.\n9,Mud,🐷,Miss a turn.\n\
                     15,Goose,🦢,Roll again.\n20,Home,🏠,\n";
const GAME: &str = "[game]\nkit = 'race'\n[board.track]\ndata = 'goose.csv'\n";

const OWN_KIT: &str = "\
[kit]
about = 'Turn a card over.'
main = 'deck.cards'
columns.points = { about = 'What it scores.', also = 'score', required = true }
options.bonus = { about = 'Added to a score', min = 0, max = 2 }
options.mode = { about = 'Who wins', values = ['high', 'low'] }

[game]
title = 'The kit'

[deck.cards]
data = 'sample.csv'
back = 'back.svg'

[deck.extras]
optional = true
cards = [{ name = 'Sample' }]

[zone.pile]
starts = ['cards', 'extras']

[zone.spare]
seen = 'all'

[rules]
script = 'rules.luau'
bonus = 0
mode = 'high'
";
const OWN_SCRIPT: &str = "\
local rules = {}
function rules.turn(game: Game, player: Player)
	player.score = game.pile:deal(game.spare).points + game.rules.bonus
	game:finish(if game.rules.mode == 'high' then player else player.left)
end
return rules
";

fn goose(more: &str) -> Folder {
    let game = format!("{GAME}{more}");
    Folder::with(&[("goose.csv", GOOSE), ("game.toml", &game)])
}

fn with_own_kit() -> Folder {
    let back = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 63.5 88.9'/>";
    Folder::with(&[
        ("flip/game.toml", OWN_KIT),
        ("flip/rules.luau", OWN_SCRIPT),
        ("flip/back.svg", back),
        ("flip/sample.csv", "name,points\nSample,1\n"),
        ("mine.csv", "Name,Score\nImp,2\nElf,3\n"),
    ])
}

/// What `list --json` says of each component.
fn components(folder: &Folder, game: &str) -> Vec<Value> {
    let listed = folder.run(&format!("list {game} --json")).succeeds().json();
    listed["components"].as_array().unwrap().clone()
}

/// One field of each row of the first component, with `""` where a row lacks it.
fn column(folder: &Folder, game: &str, field: &str) -> Vec<String> {
    let first = components(folder, game).remove(0);
    let cell = |row: &Value| row["fields"][field].as_str().unwrap_or_default().to_owned();
    first["rows"].as_array().unwrap().iter().map(cell).collect()
}

fn names(folder: &Folder, game: &str) -> Vec<String> {
    let name = |component: &Value| component["name"].as_str().unwrap().to_owned();
    components(folder, game).iter().map(name).collect()
}

/// The actions and result of a few seeded games.
fn games(folder: &Folder, game: &str) -> Vec<Value> {
    let _ = std::fs::remove_file(folder.path("games.jsonl"));
    let command =
        format!("simulate {game} --games 8 --players 2 --bots random --record games.jsonl");
    folder.run(&command).succeeds();
    let records = String::from_utf8(folder.read("games.jsonl")).unwrap();
    let played = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        json!([record["actions"], record["result"]])
    };
    records.lines().map(played).collect()
}

#[test]
fn a_list_alone_is_the_main_component_and_a_file_says_the_same() {
    let folder = goose("");
    assert_eq!(
        names(&folder, "goose.csv --kit race"),
        ["track", "pawns", "die"]
    );
    assert_eq!(
        components(&folder, "goose.csv --kit race"),
        components(&folder, ".")
    );
    assert_eq!(games(&folder, "goose.csv --kit race"), games(&folder, "."));
    let spaces = column(&folder, ".", "name");
    assert_eq!(
        (spaces.len(), spaces[3].as_str(), spaces[6].as_str()),
        (20, "Bridge", "")
    );
    assert_eq!(column(&folder, ". --set rules.spaces=30", "name").len(), 30);
    folder
        .run("build goose.csv --kit race --lang bg")
        .succeeds();
}

#[test]
fn rows_from_any_layer_replace_the_sample() {
    let folder = Folder::with(&[
        ("goose.csv", GOOSE),
        (
            "game.toml",
            "[game]\nkit = 'race'\n[variants.short]\nboard.track.cards = [{ space = 7 }]\n",
        ),
    ]);
    assert!(column(&folder, ".", "name").len() > 20);
    assert_eq!(column(&folder, ". --variant short", "name").len(), 7);
    assert_eq!(
        column(&folder, ". --set board.track.each.space=[3,5]", "name").len(),
        5
    );
    assert_eq!(
        column(&folder, ". --set board.track.data=goose.csv", "name").len(),
        20
    );
    // A list keeps its rows under additions, which may name the kit.
    folder.write(
        "goose.csv.toml",
        "game.kit = 'race'\nboard.track.cards = [{ space = 22 }]\n",
    );
    let spaces = column(&folder, "goose.csv", "name");
    assert_eq!((spaces.len(), spaces[3].as_str()), (22, "Bridge"));
}

#[test]
fn headings_are_read_as_people_type_them() {
    for (headings, row) in [
        ("space,text\n", "{},{text}"),
        ("Square,Effect\n", "{},{text}"),
        ("No.,What happens?\n", "{},{text}"),
        ("#,Action\n", "{},{text}"),
        ("Клетка;Действие\n", "{};{text}"),
        ("Casilla,text\n", "{},{text}"),
        ("Text,Space,Number\n", "{text},Mud,{}"),
        ("", "{},{text}"),
    ] {
        let line = |space, text| row.replace("{}", space).replace("{text}", text) + "\n";
        let list = [
            headings.into(),
            line("2", "Go forward 2 spaces."),
            line("5", "Miss a turn."),
            line("6", ""),
        ];
        let folder = Folder::with(&[("list.csv", &list.concat())]);
        assert_eq!(
            column(&folder, "list.csv --kit race", "text"),
            ["", "Go forward 2 spaces.", "", "", "Miss a turn.", ""],
            "{headings}"
        );
    }
    let folder = Folder::with(&[
        ("order.csv", "name,text\nStart,\nMud,Miss a turn.\nHome,\n"),
        (
            "two.csv",
            "No,Effect,text.ru\n2,Roll again.,Брось ещё раз.\n3,,\n",
        ),
    ]);
    assert_eq!(
        column(&folder, "order.csv --kit race", "name"),
        ["Start", "Mud", "Home"]
    );
    assert_eq!(
        column(&folder, "two.csv --kit race", "text")[1],
        "Roll again."
    );
    assert_eq!(
        column(&folder, "two.csv --kit race --lang ru", "text")[1],
        "Брось ещё раз."
    );
    let changed = "two.csv --kit race --set board.track.row.2.effect=Restart";
    assert_eq!(column(&folder, changed, "text")[1], "Restart");
}

#[test]
fn a_list_that_does_not_fit_is_told_so_at_its_own_file() {
    let folder = Folder::with(&[
        ("plain.csv", "name,cost\nImp,1\nElf,2\n"),
        ("one.csv", "name,text\nMud,Miss a turn.\n"),
        ("half.csv", "space,text\n2.5,Miss a turn.\n9,\n"),
        ("odd.csv", "space,Forfeit\n2,Miss a turn.\n9,\n"),
    ]);
    for (command, words) in [
        (
            "plain.csv --kit shedding",
            ["plain.csv", "no column `colour`"],
        ),
        ("one.csv --kit race", ["one.csv", "1 space"]),
        ("half.csv --kit race", ["half.csv:2", "`2.5`"]),
        ("one.csv --kit rase", ["--kit rase", "did you mean `race`"]),
        ("one.csv", ["no rules to play by", "--kit shedding"]),
        ("race", ["is a kit", "--kit race"]),
    ] {
        let run = folder
            .run(&format!("simulate {command}"))
            .fails_with(&words);
        assert!(!run.stderr.contains("templates/kits"), "{}", run.stderr);
    }
    let built = folder.run("build odd.csv --kit race").succeeds();
    assert!(
        built
            .stderr
            .contains("`Forfeit` is printed, but not played")
    );
}

#[test]
fn a_component_under_another_name_is_not_left_unplayed_in_silence() {
    let folder = goose("[spinner.wheel]\n");
    let built = folder.run("build .").succeeds();
    assert!(built.stderr.contains("never plays it") && built.stderr.contains("[die.die]"));
    for heading in ["board.board", "deck.mine"] {
        folder.write("game.toml", GAME.replace("board.track", heading));
        folder
            .run("simulate .")
            .fails_with(&["game.toml:3", "[board.track]"]);
    }
}

#[test]
fn options_are_held_to_their_types_and_values() {
    for (option, words) in [
        ("finish = 'exakt'", "did you mean `exact`"),
        ("dice = 9", "from 1 to 4"),
        ("dice = 1.5", "whole number"),
        ("chain = 'no'", "true or false"),
    ] {
        let folder = goose(&format!("[rules]\n{option}\n"));
        folder.run("list .").fails_with(&["game.toml:6", words]);
    }
    let folder = goose("");
    folder
        .run("list . --set rules.dice=0")
        .fails_with(&["--set rules.dice=0"]);
    folder
        .run("simulate . --set rules.finsh=exact")
        .fails_with(&["did you mean `finish`"]);
    folder
        .run("simulate . --vary rules.player=1,2")
        .fails_with(&["the race kit"]);
    let exact = games(&folder, ". --set rules.finish=exact");
    assert_eq!(games(&folder, ". --set rules.finish=Exact"), exact);
    assert_ne!(games(&folder, "."), exact);
}

#[test]
fn optional_components_and_own_pawns() {
    let folder = goose(
        "[token.pawns]\ncards = [{ name = 'Mum' }, { name = 'Dad' }, { name = 'Bo' }]\n\
         [deck.cards]\ncards = [{ text = 'Roll again.' }]\n",
    );
    assert_eq!(names(&folder, "."), ["track", "cards", "pawns", "die"]);
    assert_eq!(
        folder.run("list . --json").json()["game"]["players"],
        json!([1, 3])
    );
    folder.run("simulate . --players 3 --games 4").succeeds();
    folder
        .run("list . --set game.players=4")
        .fails_with(&["pieces for 3 players"]);
}

#[test]
fn records_keep_their_kit() {
    let folder = goose("");
    games(&folder, "goose.csv --kit race --set rules.finish=bounce");
    folder.run("new copy --from .").succeeds();
    for game in ["goose.csv", "goose.csv --kit race", ".", "copy"] {
        let replayed = folder.run(&format!("replay {game} games.jsonl")).succeeds();
        assert!(replayed.stdout.contains("8 of 8 games are legal"), "{game}");
    }
    // A race can be left unfinished only where somebody has a choice.
    let swaps = (2..40).map(|space| format!("{space},Swap places with any player.\n"));
    let swaps: String = swaps.collect();
    folder.write("swaps.csv", format!("space,text\n{swaps}40,\n"));
    let play = |flags: &str| {
        let command = format!("play swaps.csv --record saved.jsonl {flags}");
        folder.run_with_input(&command.split(' ').collect::<Vec<_>>(), "1\n")
    };
    play("--kit race --seed 1 --bots human,human,human");
    assert!(
        play("--resume")
            .succeeds()
            .stderr
            .contains("Resuming game 1")
    );
}

#[test]
fn every_kit_is_described_and_starts_a_game_that_works() {
    let folder = Folder::new();
    let listed = folder.run("kits --json").succeeds().json();
    let kits = listed["kits"].as_array().unwrap();
    assert!(kits.len() >= 2);
    for kit in kits {
        let name = kit["name"].as_str().unwrap();
        assert!(folder.run("kits").stdout.contains(name));
        let described = folder.run(&format!("kits {name}")).succeeds().stdout;
        for option in kit["options"].as_array().unwrap() {
            let line = format!(
                "{} = {}",
                option["name"].as_str().unwrap(),
                option["default"]
            );
            assert!(
                described
                    .replace(", ", ",")
                    .contains(&line.replace(", ", ",")),
                "{line}"
            );
        }
        folder.run(&format!("new {name} --kit {name}")).succeeds();
        assert!(!folder.path(&format!("{name}/templates")).exists());
        folder.run(&format!("build {name}")).succeeds();
        if ["loop", "spot", "flash"].contains(&name) {
            let simulated = folder.run(&format!("simulate {name}"));
            simulated.fails_with(&["nothing for a bot to decide"]);
        } else {
            games(&folder, name);
        }
        folder
            .run(&format!("new {name} --kit {name}"))
            .fails_with(&["already exists"]);
    }
}

#[test]
fn a_copy_has_its_own_kit_and_plays_the_same_games() {
    let folder = goose("[phrases]\n'Miss a turn' = 'Miss 2 turns'\n");
    folder.run("new copy --from .").succeeds();
    folder.run("new again --from copy").succeeds();
    folder
        .run("new listed --from goose.csv --kit race")
        .succeeds();
    assert_eq!(games(&folder, "copy"), games(&folder, "."));
    assert_eq!(games(&folder, "again"), games(&folder, "."));
    assert_eq!(
        games(&folder, "listed"),
        games(&folder, "goose.csv --kit race")
    );
    assert!(folder.path("again/templates/race/rules.ru.md").exists());
    folder.write("copy/templates/race/rules.luau", "not Luau");
    folder.run("simulate copy").fails_with(&["rules.luau:1"]);
}

#[test]
fn a_folder_beside_the_game_is_a_kit() {
    let folder = with_own_kit();
    let game = "mine.csv --kit flip";
    assert_eq!(names(&folder, game), ["cards"]);
    assert_eq!(column(&folder, game, "points"), ["2", "3"]);
    assert_eq!(
        folder.run(&format!("list {game} --json")).json()["game"]["title"],
        "mine"
    );
    folder.run(&format!("build {game}")).succeeds();
    assert!(
        folder
            .run("kits flip")
            .stdout
            .contains("\"high\" or \"low\"")
    );

    folder.run("new started --kit flip").succeeds();
    folder.run(&format!("new copied --from {game}")).succeeds();
    let played = games(&folder, game);
    std::fs::remove_dir_all(folder.path("flip")).unwrap();
    assert_eq!(games(&folder, "copied"), played);
    folder.run("build started").succeeds();
}

#[test]
fn a_broken_kit_is_reported_at_its_line() {
    for (from, to, words) in [
        (
            "main = 'deck.cards'",
            "main = 'deck.card'",
            "did you mean `deck.cards`",
        ),
        ("bonus = 0\n", "", "has no default"),
        ("min = 0", "least = 0", "no key `least`"),
        ("title =", "kit =", "another kit"),
    ] {
        let folder = with_own_kit();
        folder.write("flip/game.toml", OWN_KIT.replace(from, to));
        folder
            .run("list mine.csv --kit flip")
            .fails_with(&["game.toml:", words]);
    }
    let folder = Folder::with(&[("game.toml", "kit = 'race'\n")]);
    folder.run("list .").fails_with(&["game.toml:1", "[game]"]);
}
