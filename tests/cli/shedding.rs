//! The `shedding` kit, mostly by games whose deal is known and whose every move is forced.

use serde_json::Value;

use crate::race::{assert_words, examples, rulebook, unplayed};
use crate::support::Folder;

/// The words of the cards with these ranks. The rank `X` has those that a test gives.
const ACTIONS: [(&str, &str); 3] = [
    ("+2", "The next player draws 2 cards."),
    ("+3", "The next player draws 3 cards and misses a turn."),
    ("W", "Choose a colour."),
];

struct Table {
    /// Each player's cards, such as `red 1, blue X`.
    hands: &'static [&'static str],
    /// The first discard, and then the pile from its top.
    rest: &'static str,
    words: &'static str,
    options: &'static str,
}

/// Player 1 must begin with red X. The others have one card that fits, and none that is drawn does.
const THREE: Table = Table {
    hands: &["red X, pink 1", "red 2, pink 2", "red 3, pink 3"],
    rest: "red 0, grey 7, grey 7, grey 7, grey 7, grey 7, grey 7, grey 7",
    words: "",
    options: "",
};

impl Table {
    /// The actions of the first turns as `seat action`, and how many cards each player then holds.
    fn play(&self, turns: u32) -> (String, Vec<i64>) {
        let cards = self.hands.iter().chain([&self.rest]);
        let mut list = "colour,rank,text\n".to_string();
        for card in cards
            .flat_map(|cards| cards.split(", ").collect::<Vec<_>>())
            .rev()
        {
            let (colour, rank) = card.split_once(' ').unwrap();
            let usual = ACTIONS.iter().find(|(known, _)| *known == rank);
            let usual = usual.map_or("", |(_, words)| words);
            let words = if rank == "X" { self.words } else { usual };
            list += &format!("{colour},{rank},\"{words}\"\n");
        }
        let hand_size = self.hands[0].split(", ").count() as i64;
        let game = format!(
            "[game]\nkit = 'shedding'\nplayers = {}\n[deck.cards]\ndata = 'c.csv'\n\
             [zone.pile]\nshuffle = false\n\
             [rules]\nhand_size = {hand_size}\nturn_limit = {turns}\n{}",
            self.hands.len(),
            self.options
        );
        let folder = Folder::with(&[("g.toml", &game), ("c.csv", &list)]);
        let report = folder.run("simulate g.toml --games 1 --record r.jsonl --json");
        assert_eq!(unplayed(&report.succeeds().json()), [""; 0]);

        let record: Value = serde_json::from_slice(&folder.read("r.jsonl")).unwrap();
        let seats = record["seats"].as_array().unwrap();
        let mut moves = Vec::new();
        for (seat, action) in seats.iter().zip(record["actions"].as_array().unwrap()) {
            let action = action.as_str().unwrap().split(" #").next().unwrap();
            moves.push(format!("{} {action}", seat.as_u64().unwrap() + 1));
        }
        let replayed = folder.run("replay g.toml r.jsonl --positions").succeeds();
        let lines = replayed.stdout.lines();
        let hands: Vec<_> = lines
            .filter_map(|line| line.strip_prefix("  hand: "))
            .collect();
        let copies = |run: &str| match run.split_once(" × ") {
            Some((_, copies)) => copies.parse().unwrap(),
            None => i64::from(run != "empty"),
        };
        let last = hands[hands.len() - self.hands.len()..].iter();
        let held = last.map(|hand| hand.split(", ").map(copies).sum());
        (moves.join(", "), held.collect())
    }

    #[track_caller]
    fn assert_game(&self, turns: u32, moves: &str, held: &[i64]) {
        let expected = (moves.to_string(), held.to_vec());
        assert_eq!(self.play(turns), expected, "{}", self.words);
    }
}

fn opening(words: &'static str) -> Table {
    Table { words, ..THREE }
}

#[test]
fn a_card_fits_by_colour_or_rank_in_any_letter_case() {
    let table = Table {
        hands: &["Red a, grey 1, ЖЁЛТЫЙ 9", "желтый A, pink 2, pink 3"],
        rest: "RED 0, teal 7, teal 8",
        ..THREE
    };
    let moves = "1 play Red a, 2 play желтый A, 1 play ЖЁЛТЫЙ 9, 2 draw, 1 draw";
    table.assert_game(5, moves, &[2, 3]);
}

#[test]
fn each_phrase_does_what_it_says_in_every_wording() {
    #[rustfmt::skip]
    let cases: [(&[&str], &str, [i64; 3]); 11] = [
        (&["", "Oh no!"], "2 play red 2", [1, 1, 2]),
        (
            &["The next player draws 2 cards.", "+2", "Draw Two", "Pick up 2. Next player takes two.",
              "Следующий игрок берёт две карты", "Следващият тегли 2 карти"],
            "2 play red 2", [1, 3, 2],
        ),
        (
            &["The next player misses a turn.", "Skip", "Skip! The next player loses their turn.",
              "Пропусти ход", "Следващият играч пропуска ход"],
            "2 miss_a_turn", [1, 2, 2],
        ),
        (
            &["The next player draws 2 cards and misses a turn.", "Draw 2 and skip a turn",
              "Следующий игрок берёт 2 карты и пропускает ход", "Следващият тегли 2 и пропуска ход"],
            "2 miss_a_turn", [1, 4, 2],
        ),
        (
            &["Reverse", "Reverse direction", "Reverse! Play changes direction.", "Смена направления",
              "Обърни посоката"],
            "3 play red 3", [1, 2, 1],
        ),
        (
            &["Play again", "Take another turn", "Ходи ещё раз", "Играй отново"],
            "1 draw", [2, 2, 2],
        ),
        (
            &["Everyone else draws a card.", "Все остальные берут по карте", "Всички други теглят по 1 карта"],
            "2 play red 2", [1, 2, 3],
        ),
        (
            &["Everyone else draws a card. Play again", "Everyone else must draw 1 card and miss a turn"],
            "1 draw", [2, 3, 3],
        ),
        (
            &["Swap hands with the next player.", "Поменяйся картами со следующим", "Размени картите си със следващия"],
            "2 draw", [2, 2, 2],
        ),
        (
            &["Everyone passes their hand to the left.", "Pass hands", "Все передают карты налево",
              "Всички подават картите си наляво"],
            "2 draw", [2, 2, 2],
        ),
        (&["Everyone passes their hand to the right."], "2 play red 3", [2, 1, 1]),
    ];
    for (wordings, second_move, held) in cases {
        for words in wordings {
            opening(words).assert_game(2, &format!("1 play red X, {second_move}"), &held);
        }
    }
}

#[test]
fn hands_go_where_they_are_sent() {
    for (words, moves, held) in [
        (
            "Pass hands to the left.",
            "2 draw, 3 play red 2, 1 play red 3",
            [1, 2, 1],
        ),
        (
            "Reverse, then pass hands.",
            "3 draw, 2 play red 3, 1 play red 2",
            [1, 1, 2],
        ),
        (
            "Swap hands with the next player.",
            "2 draw, 3 play red 3, 1 play red 2",
            [1, 2, 1],
        ),
    ] {
        opening(words).assert_game(4, &format!("1 play red X, {moves}"), &held);
    }
    // The bot takes the smaller of the other hands.
    let swap = opening("+2. Swap hands with another player.");
    swap.assert_game(1, "1 play red X, 1 swap_with player 3", &[2, 4, 1]);
}

#[test]
fn between_two_players_a_reverse_comes_straight_back() {
    let table = Table {
        hands: &["red X, pink 1", "red 2, pink 2"],
        ..opening("Reverse")
    };
    table.assert_game(3, "1 play red X, 1 draw, 2 play red 2", &[2, 1]);
}

#[test]
fn a_wild_card_fits_anything_and_names_a_colour_of_the_deck() {
    const HANDS: [&[&str]; 4] = [
        &["wild W, pink 1", "red 2, pink 2"],
        &["black W, pink 1", "red 2, pink 2"],
        &["Any X, pink 1", "red 2, pink 2"],
        &[" W, pink 1", "red 2, pink 2"],
    ];
    for hands in HANDS {
        let (moves, held) = Table { hands, ..THREE }.play(3);
        let ending = "1 name pink, 2 play pink 2, 1 play pink 1";
        assert!(moves.ends_with(ending), "{moves}");
        assert_eq!(held, [0, 1]);
    }
    for words in [
        "Wild draw four",
        "Wild. Choose a color. +4",
        "Выбери цвет и возьми 4",
        "Жокер +4",
    ] {
        let table = Table {
            hands: &["blue X, pink 1", "red 2, pink 2"],
            ..opening(words)
        };
        table.assert_game(1, "1 play blue X, 1 name pink", &[1, 6]);
    }
}

#[test]
fn the_words_of_the_first_discard_and_of_the_last_card_are_not_played() {
    let first = Table {
        hands: &["red 1, pink 1", "red 2, pink 2"],
        rest: "red +3, grey 7, grey 7, grey 7",
        ..THREE
    };
    first.assert_game(2, "1 play red 1, 2 play red 2", &[1, 1]);
    let wild = Table {
        hands: &["teal X", "red 2"],
        rest: "wild W",
        ..opening("Swap hands.")
    };
    wild.assert_game(9, "1 play teal X", &[0, 1]);
}

#[test]
fn draws_stack_only_with_the_option() {
    let table = Table {
        hands: &["red +3, pink 1", "red +2, pink 2", "red 3, pink 3"],
        ..THREE
    };
    table.assert_game(3, "1 play red +3, 2 miss_a_turn, 3 play red 3", &[1, 5, 1]);
    let stacked = Table {
        // The last player holds a card that draws, but it does not fit.
        hands: &["red +3, pink 1", "red +2, pink 2", "red 3, pink +3"],
        options: "stack_draws = true",
        ..table
    };
    stacked.assert_game(3, "1 play red +3, 2 play red +2, 3 miss_a_turn", &[1, 1, 7]);
}

#[test]
fn a_player_with_no_fit_draws_as_the_options_say() {
    for (options, rest, moves, held) in [
        ("", "red 0, red 9", "1 draw", 2),
        (
            "play_drawn_card = true",
            "red 0, red 9",
            "1 draw, 1 play red 9",
            1,
        ),
        (
            "play_drawn_card = true",
            "red 0, grey 7, red 9",
            "1 draw",
            2,
        ),
        (
            "draw_until_playable = true",
            "red 0, grey 7, grey 8, red 9, red 8",
            "1 draw, 1 play red 9",
            3,
        ),
        (
            "draw_until_playable = true",
            "red 0, grey 7, grey 8",
            "1 draw",
            3,
        ),
    ] {
        let table = Table {
            hands: &["pink 1", "pink 2"],
            rest,
            words: "",
            options,
        };
        table.assert_game(1, moves, &[held, 1]);
    }
}

#[test]
fn an_empty_pile_is_refilled_and_a_blocked_game_ends() {
    let refilled = Table {
        hands: &["red 1, pink 4", "pink 2, pink 3"],
        rest: "red 0",
        ..THREE
    };
    refilled.assert_game(2, "1 play red 1, 2 draw", &[1, 3]);
    let blocked = Table {
        hands: &["pink 1", "pink 2"],
        rest: "red 0, grey 7",
        ..THREE
    };
    blocked.assert_game(99, "1 draw, 2 pass, 1 pass", &[2, 1]);
}

/// A deck of three colours, with a card in each for each of these sentences.
fn deck_with(sentences: &[&str]) -> Folder {
    let mut list = "colour,rank,text,count\n".to_string();
    for colour in ["red", "teal", "pink"] {
        for rank in 1..=7 {
            list += &format!("{colour},{rank},,3\n");
        }
        for (letter, sentence) in ('A'..).zip(sentences) {
            list += &format!("{colour},{letter},\"{sentence}\",1\n");
        }
    }
    Folder::with(&[("c.csv", &list)])
}

#[test]
fn all_the_examples_of_the_kit_play_together_under_every_option() {
    let examples = examples(include_str!("../../templates/kits/shedding/game.toml"));
    let sentences: Vec<&str> = examples.iter().map(String::as_str).collect();
    let report = deck_with(&sentences).run(
        "simulate c.csv --kit shedding --json --games 100 --players 2,3,8 --bots random \
         --set rules.turn_limit=20000 \
         --vary rules.stack_draws=false,true --vary rules.draw_until_playable=false,true",
    );
    let report = report.succeeds().json();
    assert_eq!(unplayed(&report), [""; 0]);
    for run in report["runs"].as_array().unwrap() {
        assert_eq!(run["won"], 100, "{run}");
    }
}

#[test]
fn a_near_miss_is_reported() {
    let sentences = [
        "Draw a card",
        "You draw 2",
        "Lose your next turn",
        "The previous player draws 2",
        "The next player draws 2 or misses a turn",
        "The next player chooses a colour",
        "Everyone passes a card to the left",
        "Do not reverse",
        "Возьми карту",
    ];
    let report = deck_with(&sentences).run("simulate c.csv --kit shedding --json --games 10");
    let unplayed = unplayed(&report.succeeds().json());
    for sentence in sentences {
        let is_reported = unplayed.iter().any(|finding| finding.contains(sentence));
        assert!(is_reported, "{sentence}");
    }
}

#[test]
fn two_numbers_for_one_effect_are_an_error() {
    let folder = deck_with(&["+2. The next player draws 3 cards."]);
    let run = folder.run("simulate c.csv --kit shedding");
    run.fails_with(&["c.csv", "both 2 and 3"]);
}

#[test]
fn the_rulebook_follows_the_options_and_names_only_what_the_game_has() {
    let folder = deck_with(&["Draw two."]);
    let lacking = ["wild", "miss", "reverse", "swap", "again"];
    let plain = rulebook(&folder, "c.csv --kit shedding");
    assert_words(&plain, &["66 cards", "deal 7", "draw two"], &lacking);
    assert_words(&plain, &["ends your turn"], &["stacking", "until one does"]);

    let game = "c.csv --kit shedding --set rules.stack_draws=true --set rules.hand_size=5 \
        --set rules.draw_until_playable=true";
    let changed = rulebook(&folder, game);
    assert_words(
        &changed,
        &["deal 5", "stacking", "until one does"],
        &lacking,
    );
    let russian = rulebook(&folder, &format!("{game} --lang ru"));
    assert_words(&russian, &["перевод"], &["джокер", "пропуск"]);
    let bulgarian = rulebook(&folder, &format!("{game} --lang bg"));
    assert_words(&bulgarian, &["натрупване"], &["жокер", "пропуск"]);
}

#[test]
fn the_sample_and_the_bundled_game_pass_every_check() {
    let folder = Folder::new();
    folder.run("new sample --kit shedding").succeeds();
    folder.run("check sample --strict").succeeds();
    folder.run("check hullabaloo --strict").succeeds();
    for (lang, words) in [("en", "wild"), ("ru", "джокер"), ("bg", "жокер")] {
        let game = format!("hullabaloo --lang {lang}");
        // The same games are played in every language, so only the print can differ.
        let built = folder.run(&format!("build {game}")).succeeds();
        assert!(!built.stderr.contains("warning"), "{}", built.stderr);
        assert_words(&rulebook(&folder, &game), &[words], &[]);
    }
}

#[test]
fn ranks_with_no_text_get_one_warning_that_names_them_all() {
    let list = "Colour,Rank,Count\nred,1,9\nred,Skip,2\nred,Draw 2,2\nblue,1,9\nblue,Skip,2\n";
    let folder = Folder::with(&[("c.csv", list)]);
    let report = folder.run("simulate c.csv --kit shedding --players 2 --games 2 --json");
    let messages = unplayed(&report.succeeds().json());
    assert_eq!(messages.len(), 1, "{messages:?}");
    assert!(messages[0].contains(r#"\"Skip\" and \"Draw 2\" are printed"#));
}

#[test]
fn a_misspelt_colour_is_reported() {
    let list = "colour,rank,count\ngreen,1,6\nGreen,2,6\ngreen,3,6\ngren,4,6\nred,4,6\n";
    let folder = Folder::with(&[("c.csv", list)]);
    let report = folder.run("simulate c.csv --kit shedding --players 2 --games 2 --json");
    let messages = unplayed(&report.succeeds().json());
    assert_eq!(messages.len(), 1, "{messages:?}");
    assert!(messages[0].contains("did you mean `green`?"));
}

#[test]
fn black_is_wild_as_it_is_printed_and_an_animal_is_a_rank() {
    let table = Table {
        hands: &["black B, pink 1", "red 2, pink 2", "red 3, pink 3"],
        ..THREE
    };
    let moves = table.play(1).0;
    assert!(moves.starts_with("1 play black B, 1 name "), "{moves}");

    let list = "colour,animal,count\ngreen,cat,1\nred,cat,9";
    let folder = Folder::with(&[("c.csv", list)]);
    let flags = "--kit shedding --players 2 --set rules.hand_size=3 --games 20 --json";
    let report = folder
        .run(&format!("simulate c.csv {flags}"))
        .succeeds()
        .json();
    assert!(
        report["runs"][0]["actions"]["draw"].as_u64().unwrap_or(0) == 0,
        "{report}"
    );
}
