use serde_json::{Value, json};

use crate::support::Folder;

fn simulate(args: &str) -> Value {
    Folder::new()
        .run(&format!("simulate {args} --json"))
        .succeeds()
        .json()
}

#[test]
fn every_player_count_is_played_and_every_game_is_counted() {
    let study = simulate("build-your-house --games 300 --seed 5");
    assert_eq!(
        (&study["game"], &study["seed"]),
        (&json!("build-your-house"), &json!(5))
    );
    let runs = study["runs"].as_array().unwrap();
    assert_eq!(
        runs.iter()
            .map(|run| run["players"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [2, 3, 4, 5, 6]
    );
    for run in runs {
        let ends = run["wins"]
            .as_array()
            .unwrap()
            .iter()
            .chain([&run["draws"], &run["unfinished"]]);
        assert_eq!(ends.map(|count| count.as_u64().unwrap()).sum::<u64>(), 300);
    }
    assert_eq!(
        study,
        simulate("build-your-house --games 300 --seed 5 --threads 1")
    );
    assert_ne!(
        study["runs"],
        simulate("build-your-house --games 300 --seed 6")["runs"]
    );
}

#[test]
fn the_cards_played_are_the_cards_printed() {
    // Thirty-six cards leave six players no pile to swap with; twelve more do.
    let actions = |more: &str| {
        simulate(&format!("build-your-house --games 20 --players 6 {more}"))["runs"][0]["actions"]
            .clone()
    };
    assert!(actions("")["swap"].is_null() && actions("--set deck.parts.count=3")["pull"].is_null());
    let folder = Folder::new();
    folder.run("simulate build-your-house --games 5 --record games --set deck.parts.each.kind=[\"igloo\",\"hat\",\"a\",\"b\"]").succeeds();
    assert!(
        folder
            .run("replay build-your-house games")
            .succeeds()
            .stdout
            .contains("igloo roof")
    );
}

#[test]
fn vary_ranks_the_repairs_and_prints_a_variant_that_works() {
    let vary =
        "--vary rules.number_card_goes_to=victim,box --vary rules.draw_when_robbed=false,true";
    let study = simulate(&format!("build-your-house --players 4 --games 400 {vary}"));
    assert_eq!(
        study["runs"][1]["settings"],
        json!({"rules.number_card_goes_to": "victim", "rules.draw_when_robbed": true})
    );
    assert_eq!(
        study["best"]["settings"],
        json!({"rules.number_card_goes_to": "box", "rules.draw_when_robbed": true})
    );
    assert_eq!(study["ranking"][1]["like_best"], false);
    assert_ne!(
        study["best"]["runs"][0]["wins"], study["runs"][3]["wins"],
        "it is measured again on fresh games"
    );

    let game = format!(
        "{}\n{}",
        include_str!("../../decks/build-your-house.toml"),
        study["best"]["variant"].as_str().unwrap()
    );
    let pasted = Folder::with(&[("game.toml", &game)])
        .run("simulate . --variant best --players 4 --games 400 --json");
    assert_eq!(
        pasted.succeeds().json()["runs"][0]["wins"],
        study["runs"][3]["wins"]
    );
}

#[test]
fn a_difference_that_is_none_is_called_noise() {
    let run = Folder::new()
        .run("simulate reversi --games 100 --vary rules.turn_limit=500,600")
        .succeeds();
    assert!(
        run.stdout.contains("Only noise tells it from the best."),
        "{}",
        run.stdout
    );
}

#[test]
fn skill_puts_the_stronger_bot_in_each_seat() {
    let skill =
        simulate("reversi --set rules.size=6 --bots random --skill mcts:100 --games 40")["runs"][0]
            ["skill"]
            .clone();
    assert_eq!(skill["games"], json!([20, 20]));
    assert!(skill["interval"][0].as_f64().unwrap() > 0.6, "{skill}");
}

#[test]
fn the_report_stands_alone_keeps_text_as_text_and_spares_other_files() {
    let folder = Folder::with(&[("mine.html", "<p>mine")]);
    let args =
        "simulate reversi --games 50 --set game.title=<script>&x --vary labels.a=<b>,c --report";
    for _ in 0..2 {
        folder.run(&format!("{args} report.html")).succeeds();
    }
    let page = String::from_utf8(folder.read("report.html")).unwrap();
    assert!(
        page.contains("&lt;script&gt;&amp;x") && !page.contains("<script") && !page.contains("<b>")
    );
    assert!(
        page.matches("<svg").count() >= 5
            && !page.contains("src=")
            && !page.contains("href=")
            && !page.contains("NaN")
    );
    folder
        .run(&format!("{args} mine.html"))
        .fails_with(&["did not write it"]);
    folder
        .run("simulate reversi --record mine.html")
        .fails_with(&["did not write it"]);
    assert_eq!(folder.read("mine.html"), b"<p>mine");
}

#[cfg(unix)]
#[test]
fn the_report_fits_a_phone_and_names_its_settings_and_targets() {
    let folder = Folder::new();
    let varied = "--vary rules.number_card_goes_to=box,discard --set playtest.rounds=[8,30] --set playtest.win_rate=[0.9,1]";
    folder
        .run(&format!(
            "simulate build-your-house --players 2 --games 40 {varied} --report r.html"
        ))
        .succeeds();
    let Some(mut browser) =
        crate::browser::Browser::open(&format!("file://{}", folder.path("r.html").display()))
    else {
        return;
    };
    browser.resize(375, 700);
    browser.wait_until("innerWidth == 375 && !!document.querySelector('table')");
    assert_eq!(
        browser.evaluate("document.documentElement.scrollWidth <= 375"),
        true
    );
    let setting = "number_card_goes_to = \"discard\"";
    for (part, words) in [
        ("table", setting),
        ("figure", setting),
        ("aside", "8 to 30"),
        (".key", "95% interval"),
    ] {
        let text = browser.evaluate(&format!("document.querySelector('{part}').textContent"));
        assert!(text.as_str().unwrap().contains(words), "{part}: {text}");
    }
}

#[test]
fn one_game_or_no_finished_game_still_makes_a_report() {
    for args in [
        "--games 1",
        "--games 9 --set rules.turn_limit=1",
        "--games 1 --vary rules.turn_limit=1,99",
    ] {
        let folder = Folder::new();
        let text = folder
            .run(&format!("simulate reversi {args} --report r.html"))
            .succeeds()
            .stdout;
        let all = text + &String::from_utf8(folder.read("r.html")).unwrap();
        assert!(
            !all.contains("NaN") && !all.contains("\"inf") && !all.contains(" inf "),
            "{all}"
        );
    }
}

#[test]
fn bad_input_is_explained() {
    let folder = Folder::with(&[("game.toml", "[deck.a]")]);
    for (args, words) in [
        ("build-your-house --players 7", "2 to 6 players, not 7"),
        ("build-your-house --set rules.hand_size=7", "too-few-cards"),
        (
            "build-your-house --variant draw-your-own",
            "choose a variant that has the cards",
        ),
        (
            "build-your-house --players 3 --bots greedy,random",
            "2 bots",
        ),
        ("reversi --set playtest.bots=gredy", "did you mean `greedy`"),
        ("reversi --set game.players=3", "two players"),
        ("reversi --vary rules.size=6,7", "4, 6, 8, 10"),
        (
            "reversi --vary rules.size=6 --vary rules.size=8",
            "varied twice",
        ),
        (".", "no rules to play by"),
    ] {
        folder.run(&format!("simulate {args}")).fails_with(&[words]);
    }
    let many = ["a", "b", "c", "d", "e"]
        .map(|key| format!("--vary labels.{key}=1,2,3,4"))
        .join(" ");
    folder
        .run(&format!("simulate reversi {many}"))
        .fails_with(&["limit-exceeded"]);
    for args in [
        "--bots clever",
        "--bots mcts:0",
        "--games 0",
        "--players 0",
        "--vary rules.size",
    ] {
        assert_eq!(
            folder.run(&format!("simulate reversi {args}")).status,
            2,
            "{args}"
        );
    }
}
