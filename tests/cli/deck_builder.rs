//! The `deck-builder` kit, mostly by one turn whose hand is known.

use serde_json::Value;

use crate::kit_probe::{assert_wordings, codes, probed, rules_shown, state};
use crate::race::{assert_words, examples};
use crate::support::Folder;

const SCRIPT: &str = include_str!("../../templates/kits/deck-builder/rules.luau");
const SAMPLE: &str = include_str!("../../templates/kits/deck-builder/cards.csv");

/// Player 1 holds X, Boost, two Pennies and a Hut, and Player 2 a Wall if it has words. Both decks
/// are Pennies. The bot plays X, takes all that it may, and tells the state when it could buy.
const PROBE: &str = r#"
local setup = rules.setup
function rules.setup(game)
	setup(game)
	for _, player in game.players do
		player.hand:deal(player.deck, #player.hand)
		for _, name in { "X", "Boost", "Hut", "Wall" } do
			local is_held = name ~= "Wall" or player.seat == 2
			player.deck:where({ name = name })[1]:to(if is_held then player.hand else player.discard)
		end
		player.deck:deal(player.hand, 5 - #player.hand)
	end
end
local LIKES = { X = 9, Hut = 5, Manor = 6, Penny = 3, Boost = 2 }
rules.bots.probe = function(game, player, verb, option)
	if verb == "end_turn" then
		local other = player.left
		error(`<coins {player.coins} buys {player.buys} hand {#player.hand} deck {#player.deck} discard {#player.discard} trash {#game.trash} score {player.score}, other hand {#other.hand} score {other.score}>`, 0)
	elseif verb == "play" then
		return if option.name == "X" then 9 elseif option.name == "Boost" then 2 else -1
	end
	return if type(option) == "table" then LIKES[option.name] or 1 elseif verb == "accept" or verb == "take_coins" then 1 else 0
end
"#;

const PLAIN: &str = "coins 2 buys 1 hand 2 deck 6 discard 1 trash 0 score 1, other hand 5 score 1";

fn one_turn(text: &str, wall: &str, options: &str) -> String {
    let list = format!(
        "name,type,cost,count,start,text\nPenny,Cash,0,5,8,Worth 1 coin.\nHut,Land,2,5,1,1 point.\n\
         Manor,Land,4,5,,3 points.\nHex,Curse,0,5,,-1 point.\nBoost,Action,9,0,1,+10 coins.\n\
         Wall,Deed,9,0,1,\"{wall}\"\nX,Action - Raid,9,0,1,\"{text}\"\n"
    );
    let game = format!(
        "[game]\nkit = 'deck-builder'\n[deck.cards]\ndata = 'c.csv'\n[rules]\nscript = 'p.luau'\n{options}"
    );
    let script = probed(SCRIPT, PROBE);
    state(&Folder::with(&[
        ("g.toml", &game),
        ("c.csv", &list),
        ("p.luau", &script),
    ]))
}

/// Each case has a text, and the parts of `PLAIN` that it changes, as `old>new`.
#[track_caller]
fn assert_changes(cases: &[(&str, &str)]) {
    for (text, changes) in cases {
        assert_eq!(one_turn(text, "", ""), changed(changes), "{text}");
    }
}

fn changed(changes: &str) -> String {
    let mut expected = PLAIN.to_owned();
    for (old, new) in changes
        .split(", ")
        .filter_map(|change| change.split_once('>'))
    {
        expected = expected.replacen(old, new, 1);
    }
    expected
}

#[test]
fn cards_actions_buys_and_coins_are_given() {
    assert_changes(&[
        ("+2 buys, +3 coins", "coins 2>coins 5, buys 1>buys 3"),
        ("Draw 2 cards", "coins 2>coins 4, deck 6>deck 4"),
        (
            "Draw until you have 7 cards",
            "coins 2>coins 5, deck 6>deck 3",
        ),
        ("+1 action", "coins 2>coins 12, hand 2>hand 1"),
        ("+1 card or +4 coins", "coins 2>coins 6"),
        ("+2 points", "score 1>score 3"),
        (
            "Play an Action from your hand twice",
            "coins 2>coins 22, hand 2>hand 1",
        ),
    ]);
}

#[test]
fn cards_are_discarded_trashed_and_gained() {
    assert_changes(&[
        (
            "Discard any number of cards, then draw as many",
            "coins 2>coins 4, hand 2>hand 0, deck 6>deck 2, discard 1>discard 5",
        ),
        (
            "Trash up to 2 cards",
            "coins 2>coins 1, hand 2>hand 1, trash 0>trash 2, score 1>score 0",
        ),
        (
            "Trash a Cash. If you do, +5 coins",
            "coins 2>coins 6, trash 0>trash 1",
        ),
        ("Trash a Hex. If you do, +5 coins", ""),
        (
            "Trash this. Gain two Manors",
            "discard 1>discard 3, trash 0>trash 1, score 1>score 7",
        ),
        (
            "Gain a card costing up to 3 onto your deck",
            "deck 6>deck 7, score 1>score 2",
        ),
        (
            "Trash a card. Gain a card costing up to 2 more",
            "hand 2>hand 1, discard 1>discard 2, trash 0>trash 1, score 1>score 3",
        ),
        (
            "Put a card from your hand onto your deck",
            "hand 2>hand 1, deck 6>deck 7",
        ),
        (
            "Put a card from your discard pile into your hand",
            "hand 2>hand 3, discard 1>discard 0",
        ),
    ]);
}

#[test]
fn an_attack_hits_whoever_shows_no_reaction_to_its_type() {
    assert_changes(&[
        (
            "Each other player discards down to 3 cards",
            "other hand 5>other hand 3",
        ),
        (
            "Each other player draws a card",
            "other hand 5>other hand 6",
        ),
        (
            "Each other player loses 2 points",
            "hand 5 score 1>hand 5 score -1",
        ),
    ]);
    let attack = "Each other player gains a Hex. +1 coin";
    let wall =
        |sort| format!("When another player plays {sort}, you may reveal this to be unaffected");
    let hit = changed("coins 2>coins 3, hand 5 score 1>hand 5 score 0");
    assert_eq!(one_turn(attack, &wall("a Land"), ""), hit);
    assert_eq!(
        one_turn(attack, &wall("a Raid"), ""),
        changed("coins 2>coins 3")
    );
    assert_eq!(
        one_turn(attack, &wall("an Attack"), ""),
        changed("coins 2>coins 3")
    );
}

#[test]
fn points_may_count_other_cards_and_options_give_more_actions_and_buys() {
    let counting = one_turn(
        "+1 coin",
        "1 point for every 3 Pennies",
        "actions = 2\nbuys = 3",
    );
    let changes =
        "coins 2>coins 13, buys 1>buys 3, hand 2>hand 1, score 1>score 3, score 1>score 3";
    assert_eq!(counting, changed(changes));
}

fn folder(list: &str) -> Folder {
    let game = "[game]\nkit = 'deck-builder'\n[deck.cards]\ndata = 'c.csv'";
    Folder::with(&[("g.toml", game), ("c.csv", list)])
}

fn run_of(folder: &Folder, flags: &str) -> Value {
    let report = folder.run(&format!(
        "simulate g.toml --players 2 --games 6 --json {flags}"
    ));
    report.succeeds().json()["runs"][0].clone()
}

const SMALL: &str = "name,cost,count,start,points,text\nPenny,,,5,,Worth 1 coin.\n\
                     Hut,1,3,2,1,1 point.\nManor,2,5,,3,\nFarm,2,9,,2,\n";

#[test]
fn starting_copies_are_printed_for_four_and_the_supply_has_exactly_its_count() {
    let folder = folder(SMALL);
    let listed = folder.run("list g.toml --json").succeeds().json();
    let rows = listed["components"][0]["rows"].as_array().unwrap().iter();
    let counts: Vec<_> = rows.map(|row| row["count"].as_u64().unwrap()).collect();
    assert_eq!(counts, [20, 11, 5, 9]);

    // All is bought, and a point that is both a column and a sentence counts once.
    let run = run_of(&folder, "--set rules.best_pile_ends=false");
    let scores = run["scores"].as_array().unwrap().iter();
    let total: f64 = scores.map(|score| score.as_f64().unwrap()).sum();
    assert_eq!(total.round(), 2.0 * 2.0 + 3.0 + 5.0 * 3.0 + 9.0 * 2.0);
}

#[test]
fn each_option_that_ends_the_game_ends_it() {
    let folder = folder(SMALL);
    let turns = |flags: &str| run_of(&folder, flags)["turns"]["p95"].as_f64().unwrap();
    assert!(turns("") < turns("--set rules.best_pile_ends=false"));
    assert_eq!(turns("--set rules.rounds=2"), 4.0);
    assert_eq!(turns("--set rules.points_to_end=5"), 2.0);
    let at_once = "--set rules.points_to_end=5 --set rules.finish_round=false";
    assert_eq!(turns(at_once), 1.0);
    // The stock has the Manors and Farms, of which ten lie in the market.
    assert_eq!(turns("--set rules.market=10"), 6.0);
}

#[test]
fn a_column_that_disagrees_with_its_sentence_is_a_warning_and_a_bad_cell_an_error() {
    assert_eq!(codes(&folder(SMALL), "g.toml"), [""; 0]);
    let disagreeing = folder(&SMALL.replace("1 point.", "2 points."));
    assert_eq!(codes(&disagreeing, "g.toml"), ["mismatched-number"]);
    let unreadable = folder(&SMALL.replace("Farm,2", "Farm,2X"));
    unreadable
        .run("list g.toml")
        .fails_with(&["c.csv:5", "`2X`"]);
}

#[test]
fn games_end_whatever_the_cards_say() {
    let silly = "name,cost,count,start,text\n\
        Loop,0,300,2,\"+9 actions, +999 buys. Gain two Loops to your hand. Draw 999 cards.\"\n\
        Echo,0,90,2,Play an Action 999 times. When you gain this: gain an Echo.\n";
    let idle = "name,cost,count,start,text\nRock,,,5,\nGem,9,9,,1 point.\n";
    for list in [silly, idle] {
        assert_eq!(run_of(&folder(list), "--bots random")["unfinished"], 0);
    }
}

#[test]
fn each_wording_is_played_as_its_phrase_and_no_near_miss_is() {
    let list =
        "name,type,cost,start,text\nPenny,Cash,0,5,$1\nGold,Cash,0,,\nHex,,0,,\nПорча,,0,,\n";
    let row = |number: usize, text: &str| format!("Row{number},Deed - Raid,1,,\"{text}\"\n");
    assert_wordings(
        "deck-builder",
        include_str!("wordings/deck-builder.txt"),
        list,
        row,
    );
}

#[test]
fn the_sample_and_each_example_are_played_and_greedy_beats_random() {
    let mut list = SAMPLE.to_owned();
    let game_file = include_str!("../../templates/kits/deck-builder/game.toml");
    for (number, example) in examples(game_file).iter().enumerate() {
        list += &format!("Row{number},Action,,1,2,,\"{example}\"\n");
    }
    assert_eq!(
        codes(
            &folder(&list),
            "g.toml --bots random --set rules.empty_piles=0"
        ),
        [""; 0]
    );
    assert_eq!(
        run_of(&folder(SAMPLE), "--bots random,greedy")["wins"][1],
        6
    );
}

#[test]
fn the_rulebook_follows_the_options_and_names_only_what_the_game_has() {
    let plain = rules_shown(&folder(SMALL), "g.toml");
    let lacking = ["action", "trash", "gain", "market", "attack"];
    assert_words(&plain, &["penny × 5, hut × 2", "all gone: manor"], &lacking);

    let sample = folder(SAMPLE);
    let options = "g.toml --set rules.market=4 --set rules.hand_size=6 --set rules.rounds=12";
    let present = ["market", "draw 6 new", "round 12", "trash.", "reveal."];
    assert_words(
        &rules_shown(&sample, options),
        &present,
        &["all gone", "play again"],
    );
    assert_words(
        &rules_shown(&sample, "g.toml --lang ru"),
        &["уничтожить."],
        &["рынок нечем"],
    );
    assert_words(
        &rules_shown(&sample, "g.toml --lang bg"),
        &["унищожаване."],
        &["пазарът"],
    );
}

#[test]
fn if_you_do_follows_a_draw_that_fills_the_hand() {
    let drawn = one_turn("Draw until you have 6 cards. If you do, +1 buy", "", "");
    assert_eq!(
        drawn,
        one_turn("Draw until you have 6 cards. +1 buy", "", "")
    );
}

#[test]
fn a_starting_card_that_is_not_for_sale_is_not_useless() {
    let list = "name,cost,count,start,text\nPenny,,,7,Worth 1 coin.\nHut,,,3,1 point.\n\
        Purse,3,20,,Worth 2 coins.\nManor,6,8,,6 points.\n";
    let run =
        folder(list).run("check g.toml --json --set game.players=2 --set playtest.bots=greedy");
    assert!(
        !run.codes().contains(&"useless-card".into()),
        "{}",
        run.stdout
    );
}

#[test]
fn a_column_counts_beside_what_others_draw_and_once_beside_a_choice() {
    let scores = |columns: &str, text: &str| {
        let list = format!(
            "name,cost,count,start,draw,coins,text\nPenny,0,9,7,,,Worth 1 coin.\nManor,5,8,,,,3 points.\n\
             X,3,5,3,{columns},\"{text}\"\n"
        );
        run_of(&folder(&list), "--bots random")["scores"].take()
    };
    let others = "Each other player draws a card.";
    assert_ne!(scores("4,", others), scores(",", others));
    let choice = "+2 cards or +2 coins.";
    assert_eq!(scores("2,2", choice), scores(",", choice));
}
