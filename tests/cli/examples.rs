//! The bundled table games.

use crate::support::Folder;

const GAMES: [&str; 7] = [
    "crazy-eights",
    "snakes-and-ladders",
    "memory",
    "whist",
    "dragon-market",
    "tiny-town",
    "winter-pantry",
];
/// Their bots think for longer.
const LARGER_GAMES: [&str; 3] = ["far-and-wide", "lantern-lanes", "jam-day"];

#[test]
fn each_is_clean_under_a_strict_check() {
    for game in GAMES {
        Folder::new()
            .run(&format!("check {game} --strict"))
            .succeeds();
    }
}

#[test]
#[ignore = "each spends the whole budget of a check, which is minutes in a test build"]
fn each_larger_one_is_clean_under_a_strict_check() {
    for game in LARGER_GAMES {
        Folder::new()
            .run(&format!("check {game} --strict"))
            .succeeds();
    }
}

#[test]
fn their_printed_words_are_their_rules() {
    for (game, change) in [
        (
            "dragon-market",
            "deck.helpers.row.Witch.text=You may put 2 starting cards that you played back in the box.",
        ),
        (
            "tiny-town",
            "deck.cards.row.Cottage.text=Gain 3 points for each Shop in your town.",
        ),
        (
            "winter-pantry",
            "deck.sunshine.row.Sunshine.text=Melt two snowflakes.",
        ),
        (
            "lantern-lanes",
            "deck.nights.row.Starlight.text=Take 6 steps.",
        ),
    ] {
        let play = |more: &[&str]| {
            let command = "--players 2 --bots random --games 200 --json";
            let mut arguments = vec!["simulate", game];
            arguments.extend(command.split(' ').chain(more.iter().copied()));
            let played = Folder::new().run_with_input(&arguments, "").succeeds();
            assert!(!played.stdout.contains("unplayed-text"), "{game}");
            let run = &played.json()["runs"][0];
            [run["wins"].clone(), run["turns"].clone()]
        };
        assert_ne!(play(&[]), play(&["--set", change]), "{game}");
    }
}

#[test]
fn skill_wins_the_tile_map_and_dice_games() {
    for game in LARGER_GAMES {
        let command = format!("simulate {game} --players 2 --bots random,greedy --games 20 --json");
        let run = &Folder::new().run(&command).succeeds().json()["runs"][0];
        assert!(run["wins"][1].as_u64() >= Some(18), "{game}: {run}");
    }
}

#[test]
fn learnt_finds_the_pairs_in_memory() {
    let played = Folder::new()
        .run("simulate memory --players 2 --bots learnt:2000 --games 50 --json")
        .succeeds()
        .json();
    // At random it takes 144 turns.
    assert!(
        played["runs"][0]["unfinished"] == 0
            && played["runs"][0]["turns"]["mean"].as_f64().unwrap() < 30.0
    );
}

#[test]
fn learnt_favours_no_seat_of_a_game_in_which_all_pick_together() {
    let played =
        Folder::new().run("simulate tiny-town --players 4 --bots learnt:2000 --games 2000 --json");
    let wins: Vec<u64> =
        serde_json::from_value(played.succeeds().json()["runs"][0]["wins"].take()).unwrap();
    assert!(
        wins.iter().max().unwrap() - wins.iter().min().unwrap() < 110,
        "{wins:?}"
    );
}

#[test]
fn each_is_copied_with_a_short_script_prints_with_one_page_of_rules_and_plays_to_its_end() {
    for game in GAMES.into_iter().chain(LARGER_GAMES) {
        let folder = Folder::new();
        folder.run(&format!("new own --from {game}")).succeeds();
        let script =
            String::from_utf8(folder.read(&format!("own/templates/{game}/rules.luau"))).unwrap();
        assert!(script.lines().count() <= 100, "{game}");
        let built = folder.run("build own").succeeds();
        assert!(
            built.stdout.contains("the rulebook, 1 page.") && built.stderr.is_empty(),
            "{game}: {}",
            built.stderr
        );
        let played = folder
            .run("simulate own --bots greedy --games 10 --json")
            .succeeds()
            .json();
        assert!(
            played["runs"]
                .as_array()
                .unwrap()
                .iter()
                .all(|run| run["unfinished"] == 0),
            "{game}"
        );
    }
}
