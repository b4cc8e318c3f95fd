//! The `duel` kit, mostly by a few turns whose cards are known.

use serde_json::Value;

use crate::kit_probe::{assert_wordings, codes, probed, rules_shown, state};
use crate::race::{assert_words, examples};
use crate::support::Folder;

const SCRIPT: &str = include_str!("../../templates/kits/duel/rules.luau");
const SAMPLE: &str = include_str!("../../templates/kits/duel/cards.csv");

/// Player 1 plays Pal, 1/2, and Player 2 plays Foe, 2/3. Then Player 1 plays X. Only X and a Foe with
/// words attack, a creature if they can. Of all targets, the bot likes Foe best.
const PROBE: &str = r#"
local turn, count = rules.turn, 0
function rules.turn(game, player)
	turn(game, player)
	count += 1
	if count < game.rules.last_turn then return end
	local sides = {}
	for _, one in game.players do
		local words = { `life {one.life} hand {#one.hand}` }
		for _, card in one.field do
			table.insert(words, `{card.name} {card.attack_now or card.attack}/{card.health_now or card.health}`)
		end
		sides[one.seat] = table.concat(words, " ")
	end
	error(`<{table.concat(sides, ", ")}>`, 0)
end
rules.bots.probe = function(game, player, verb, option)
	if verb == "end_turn" then return 0 end
	if verb == "attack" then
		return if option[1].name ~= "X" and not option[1].text then -1 elseif option[2] == player.left then 1 else 2
	end
	return if option == player or option == player.left then 1 elseif option.name == "Foe" then 9 else 3
end
"#;

const PLAIN: &str = "life 20 hand 4 Pal 1/2, life 20 hand 4 Foe 2/3";

/// X is a creature with these `figures`, or with "," a spell.
fn game(figures: &str, text: &str, foe: &str, last_turn: u32) -> String {
    let list = format!(
        "name,side,cost,attack,health,count,text\nRock,A,99,1,1,9,\nX,A,2,{figures},1,\"{text}\"\n\
         Pal,A,1,1,2,1,\nStone,B,99,1,1,9,\nFoe,B,1,2,3,1,\"{foe}\"\nImp,,,1,1,3,\n"
    );
    let game = format!(
        "[game]\nkit = 'duel'\n[deck.cards]\ndata = 'c.csv'\n[zone.deck]\nshuffle = false\n\
         [rules]\nscript = 'p.luau'\nhand_size = 4\nsecond_player_cards = 0\nlast_turn = {last_turn}"
    );
    let script = probed(SCRIPT, PROBE);
    state(&Folder::with(&[
        ("g.toml", &game),
        ("c.csv", &list),
        ("p.luau", &script),
    ]))
}

/// Each case has a spell's text, and the parts of `PLAIN` that it changes, as `old>new`.
#[track_caller]
fn assert_spells(cases: &[(&str, &str)]) {
    for (text, changes) in cases {
        let mut expected = PLAIN.to_owned();
        for (old, new) in changes
            .split("; ")
            .filter_map(|change| change.split_once('>'))
        {
            expected = expected.replacen(old, new, 1);
        }
        assert_eq!(game(",", text, "", 3), expected, "{text}");
    }
}

#[test]
fn damage_and_healing_reach_their_targets() {
    assert_spells(&[
        ("Deal 2 damage to any target", "2/3>2/1"),
        ("Deal 3 damage to a creature", " Foe 2/3>"),
        (
            "Deal 1 damage to each enemy",
            ", life 20>, life 19; 2/3>2/2",
        ),
        ("Deal 1 damage to each creature", "1/2>1/1; 2/3>2/2"),
        ("Deal 1 damage to a random friendly creature", "1/2>1/1"),
        (
            "Deal 5 damage to each hero. Heal your hero by 9",
            ", life 20>, life 15",
        ),
        (
            "Deal 2 damage to a creature, then heal it by 1. Gain 3 life",
            "life 20>life 23; 2/3>2/2",
        ),
    ]);
}

#[test]
fn creatures_are_boosted_removed_and_summoned() {
    assert_spells(&[
        ("Give a friendly creature +2/+1", "1/2>3/3"),
        ("Your creatures get +2/+2 this turn", ""),
        ("Give each enemy creature -3/-1", "2/3>0/2"),
        ("Destroy all creatures", " Pal 1/2>;  Foe 2/3>"),
        (
            "Return an enemy creature to its owner's hand",
            "hand 4 Foe 2/3>hand 5",
        ),
        ("Summon four 1/1 Imps", "1/2>1/2 Imp 1/1 Imp 1/1 Imp 1/1"),
        (
            "Draw 2 cards. Your opponent discards a card",
            "hand 4>hand 6; hand 4 Foe>hand 3 Foe",
        ),
    ]);
}

#[test]
fn keywords_change_the_fight() {
    #[rustfmt::skip]
    let cases = [
        ("", "", 3, "life 20 hand 4 Pal 1/2 X 1/4, life 20 hand 4 Foe 2/3"),
        ("Can attack at once", "", 3, "life 20 hand 4 Pal 1/2 X 1/2, life 20 hand 4 Foe 2/2"),
        ("Charge, shield, can attack twice", "", 3, "life 20 hand 4 Pal 1/2 X 1/2, life 20 hand 4 Foe 2/1"),
        ("Charge, poison", "", 3, "life 20 hand 4 Pal 1/2 X 1/2, life 20 hand 4"),
        ("Charge, lifesteal. Lose 5 life", "", 3, "life 16 hand 4 Pal 1/2 X 1/2, life 20 hand 4 Foe 2/2"),
        ("Guard", "No effect", 4, "life 20 hand 4 Pal 1/2 X 1/2, life 20 hand 5 Foe 2/2"),
        ("Freeze an enemy creature", "No effect", 4, "life 20 hand 4 Pal 1/2 X 1/4, life 20 hand 5 Foe 2/3"),
        ("Cannot attack", "", 5, "life 20 hand 5 Pal 1/2 X 1/4, life 20 hand 5 Foe 2/3"),
    ];
    for (text, foe, last_turn, expected) in cases {
        assert_eq!(game("1,4", text, foe, last_turn), expected, "{text}");
    }
}

#[test]
fn triggers_and_standing_boosts_come_at_their_time() {
    #[rustfmt::skip]
    let cases = [
        ("When played, deal 1 damage to any target", 3, "life 20 hand 4 Pal 1/2 X 1/1, life 20 hand 4 Foe 2/2"),
        ("Your other creatures have +1/+2", 3, "life 20 hand 4 Pal 2/4 X 1/1, life 20 hand 4 Foe 2/3"),
        ("Other creatures you control get +1/+2", 5, "life 20 hand 5 Pal 1/2, life 20 hand 5 Foe 2/2"),
        ("When this dies, summon an Imp", 5, "life 20 hand 5 Pal 1/2 Imp 1/1, life 20 hand 5 Foe 2/2"),
        // It dies in its attack, and is played again.
        ("When this dies, return it to its owner's hand", 5, "life 20 hand 5 Pal 1/2 X 1/1, life 20 hand 5 Foe 2/2"),
        ("At the start of your turn, gain 2 life", 5, "life 22 hand 5 Pal 1/2, life 20 hand 5 Foe 2/2"),
        ("At the end of your turn, gain +1/+1", 3, "life 20 hand 4 Pal 1/2 X 2/2, life 20 hand 4 Foe 2/3"),
        ("When this attacks, draw a card. When this takes damage, gain 1 life", 5, "life 21 hand 6 Pal 1/2, life 20 hand 5 Foe 2/2"),
    ];
    for (text, last_turn, expected) in cases {
        assert_eq!(game("1,1", text, "", last_turn), expected, "{text}");
    }
}

fn folder(list: &str) -> Folder {
    let game = "[game]\nkit = 'duel'\n[deck.cards]\ndata = 'c.csv'";
    Folder::with(&[("g.toml", game), ("c.csv", list)])
}

fn run_of(folder: &Folder, flags: &str) -> Value {
    let report = folder.run(&format!("simulate g.toml --games 8 --json {flags}"));
    report.succeeds().json()["runs"][0].clone()
}

/// With no sides, and with nothing to choose: each turn's new Dart attacks, and so do the others.
const DARTS: &str = "name,cost,attack,health,count,text\nDart,1,1,9,61,Charge\nImp,,1,1,2,\n";

#[test]
fn a_list_with_no_sides_is_shared_and_the_options_set_its_pace() {
    let folder = folder(DARTS);
    let turns = |options: &str| {
        let flags = format!("--set rules.second_player_mana=0 --set rules.{options}");
        run_of(&folder, &flags)["turns"]["mean"].as_f64().unwrap()
    };
    // 1, 3 and 6 Darts attack in the first three turns, and then the 7 that have room.
    assert_eq!(turns("life=10"), 5.0);
    assert_eq!(turns("max_mana=1"), 11.0);
    assert_eq!(turns("field_size=2"), 21.0);
    assert_eq!(turns("rounds=1"), 2.0);
}

#[test]
fn figures_that_disagree_with_the_summoned_row_are_a_warning() {
    let list = format!("{DARTS}Nest,1,,,2,Summon two 1/1 Imps.\n");
    assert_eq!(codes(&folder(&list), "g.toml"), [""; 0]);
    let list = list.replace("1/1", "1/2");
    assert_eq!(codes(&folder(&list), "g.toml"), ["mismatched-number"]);
    let spell = folder(&list.replace("1/2 Imps", "Nests"));
    spell
        .run("simulate g.toml --games 1")
        .fails_with(&["c.csv:4", "no creature"]);
}

#[test]
fn games_end_whatever_the_cards_say() {
    let silly = "name,cost,attack,health,count,text\n\
        Phoenix,0,0,1,20,\"When this dies, summon two Phoenixes and deal 1 damage to each creature.\"\n\
        Yoyo,0,0,1,20,Return this to its owner's hand. Gain 999999 life. Deal 1 damage to each creature.\n";
    let run = run_of(&folder(silly), "--bots random --set rules.rounds=5");
    assert_eq!(run["unfinished"], 0);
}

#[test]
fn each_wording_is_played_as_its_phrase_and_no_near_miss_is() {
    let list = "name,type,cost,attack,health,text\nSprout,,,1,1,\nРосток,,,1,1,\n";
    let row =
        |number: usize, text: &str| format!("Row{number},Creature - Beast,0,1,1,\"{text}\"\n");
    assert_wordings("duel", include_str!("wordings/duel.txt"), list, row);
}

#[test]
fn the_sample_and_each_example_are_played_and_greedy_beats_random() {
    let mut list = SAMPLE.to_owned();
    let game_file = include_str!("../../templates/kits/duel/game.toml");
    for (number, example) in examples(game_file).iter().enumerate() {
        list += &format!("Row{number},Marsh,Creature,,1,1,1,2,\"{example}\"\n");
    }
    assert_eq!(codes(&folder(&list), "g.toml"), [""; 0]);
    let run = run_of(&folder(SAMPLE), "--bots random,greedy");
    assert!(run["wins"][1].as_u64().unwrap() >= 7, "{run}");
    assert_eq!(run["sides"][1]["name"], "Peak");
}

#[test]
fn the_rulebook_follows_the_options_and_names_only_what_the_game_has() {
    let plain = rules_shown(&folder(DARTS), "g.toml --set rules.life=33");
    let present = [
        "33 life",
        "share the cards",
        "charge.",
        "aside, face up: imp",
    ];
    assert_words(
        &plain,
        &present,
        &["spell", "guard", "summon", "heal.", "one side"],
    );

    let sample = folder(SAMPLE);
    let present = ["marsh or peak", "guard.", "summon.", "spell"];
    assert_words(
        &rules_shown(&sample, "g.toml"),
        &present,
        &["freeze", "lifesteal"],
    );
    assert_words(
        &rules_shown(&sample, "g.toml --lang ru"),
        &["призыв."],
        &["заморозка"],
    );
    assert_words(
        &rules_shown(&sample, "g.toml --lang bg"),
        &["призоваване."],
        &["замразяване"],
    );
}

/// The log of a few games between random bots.
fn log_of(folder: &Folder) -> String {
    folder
        .run("simulate g.toml --games 5 --bots random --record r")
        .succeeds();
    let game = |number| {
        folder
            .run(&format!("replay g.toml r --only {number} --positions"))
            .succeeds()
            .stdout
    };
    (1..=5).map(game).collect()
}

#[test]
fn a_type_is_a_whole_word_and_rules_may_be_in_a_second_column() {
    let list = "name,type,cost,attack,health,count,ability,text\nOgre,Giant,1,0,9,10,,\n\
        Drone,Creature — Ant,1,0,9,10,,\nSpray,Spell,1,,,10,,Destroy all Ants.\nWall,Thing,1,1,9,10,Cannot attack.,\n";
    let folder = folder(list);
    let game = String::from_utf8(folder.read("g.toml")).unwrap();
    let more = "\n[token.marker]\nfields.name = 'First player'\n[rules]\nturn_limit = 20";
    folder.write("g.toml", game + more);
    let log = log_of(&folder);
    let losses: Vec<&str> = log
        .lines()
        .filter(|line| line.contains(" loses "))
        .collect();
    assert!(losses.iter().any(|line| line.contains("Drone")), "{log}");
    assert!(!losses.iter().any(|line| line.contains("Ogre")), "{log}");
    assert!(
        !log.contains("Wall attacks") && !log.contains("plays First player"),
        "{log}"
    );
}

#[test]
fn playing_a_creature_and_attacking_with_it_is_no_combination() {
    let folder = folder("name,cost,attack,health,count\nOgre,1,2,3,20");
    let found = folder.run("check g.toml --json").codes();
    assert!(!found.contains(&"winning-combination".into()), "{found:?}");
}

#[test]
fn other_targets_are_not_the_first_and_a_spell_does_not_set_itself_off() {
    assert_spells(&[(
        "Deal 2 damage to an enemy creature and 1 damage to all other creatures",
        "1/2>1/1; 2/3>2/1",
    )]);
    assert!(game(",", "When you play a spell, gain 5 life", "", 3).starts_with("life 20"));
    let list = "name,cost,attack,health,count,text\nImp,,1,1,3,\nX,1,1,1,20,\"When this dies, summon an Imp. Give it Guard.\"";
    folder(list)
        .run("simulate g.toml --games 1")
        .fails_with(&["would be this card itself"]);
}
