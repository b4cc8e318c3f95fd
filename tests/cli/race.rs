//! The `race` kit, held against the exact lengths of its games.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::card::text_of;
use crate::pages::page_count;
use crate::support::Folder;

const GAMES: u32 = 20_000;
/// Chances below this are left out of the Markov chain.
const NEGLIGIBLE: f64 = 1e-13;

#[derive(Clone, Copy)]
enum Effect {
    Move(i32),
    GoTo(i32),
    /// Moves by the throw times this.
    Repeat(i32),
    Miss(u32),
    Again,
    Wait(i32),
}

use Effect::*;

/// A space, its words, and what they should do.
type Space = (i32, &'static str, &'static [Effect]);

/// A race in which pawns do not affect each other, as a Markov chain over one pawn's states.
#[derive(Clone, Copy)]
struct Race {
    length: i32,
    spaces: &'static [Space],
    finish: &'static str,
    dice: u32,
    chain: bool,
    players: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pawn {
    space: i32,
    to_miss: u32,
    waits_for: Option<i32>,
    throws_again: bool,
}

const PLAIN: Race = Race {
    length: 20,
    spaces: &[],
    finish: "reach",
    dice: 1,
    chain: false,
    players: 1,
};

impl Race {
    fn destination(&self, from: i32, steps: i32) -> Option<i32> {
        let excess = from + steps - self.length;
        match self.finish {
            _ if excess <= 0 => Some((from + steps).max(1)),
            "reach" => Some(self.length),
            "bounce" => Some((self.length - excess).max(1)),
            _ => None,
        }
    }

    fn effects(&self, space: i32) -> &'static [Effect] {
        let found = self.spaces.iter().find(|(number, ..)| *number == space);
        found.map_or(&[], |(.., effects)| effects)
    }

    fn after_throw(&self, mut pawn: Pawn, thrown: i32) -> Pawn {
        pawn.throws_again = false;
        if pawn.waits_for.is_some_and(|awaited| awaited != thrown) {
            return pawn;
        }
        pawn.waits_for = None;
        let Some(landing) = self.destination(pawn.space, thrown) else {
            return pawn;
        };
        pawn.space = landing;
        let mut played = Vec::new();
        while !played.contains(&pawn.space) && (self.chain || played.is_empty()) {
            played.push(pawn.space);
            for effect in self.effects(pawn.space) {
                let moved = |steps| self.destination(pawn.space, steps).unwrap_or(pawn.space);
                match *effect {
                    Move(steps) => pawn.space = moved(steps),
                    Repeat(times) => pawn.space = moved(times * thrown),
                    GoTo(space) => pawn.space = space,
                    Miss(turns) => pawn.to_miss += turns,
                    Again => pawn.throws_again = true,
                    Wait(number) => pawn.waits_for = Some(number),
                }
            }
        }
        pawn
    }

    /// The chance that a pawn has not finished after each number of its turns, from 0.
    fn survival(&self) -> Vec<f64> {
        let mut throws = vec![0];
        for _ in 0..self.dice {
            let totals = throws.iter().flat_map(|sum| (1..=6).map(move |n| sum + n));
            throws = totals.collect();
        }
        let start = Pawn {
            space: 1,
            to_miss: 0,
            waits_for: match self.effects(1) {
                [Wait(number)] => Some(*number),
                _ => None,
            },
            throws_again: false,
        };
        let mut chances = BTreeMap::from([(start, 1.0)]);
        let mut survival = vec![1.0];
        while !chances.is_empty() {
            let mut next = BTreeMap::new();
            while let Some((mut pawn, chance)) = chances.pop_first() {
                if chance < NEGLIGIBLE {
                    continue;
                }
                if pawn.to_miss > 0 && !pawn.throws_again {
                    pawn.to_miss -= 1;
                    *next.entry(pawn).or_insert(0.0) += chance;
                    continue;
                }
                for thrown in &throws {
                    let after = self.after_throw(pawn, *thrown);
                    let share = chance / throws.len() as f64;
                    if after.space == self.length {
                        continue;
                    } else if after.throws_again {
                        *chances.entry(after).or_insert(0.0) += share;
                    } else {
                        *next.entry(after).or_insert(0.0) += share;
                    }
                }
            }
            survival.push(next.values().sum());
            chances = next;
        }
        survival
    }

    /// The mean and the standard deviation of a game's turns.
    fn exact_length(&self) -> (f64, f64) {
        let mut mean = 0.0;
        let mut mean_square = 0.0;
        for (round, pair) in self.survival().windows(2).enumerate() {
            for seat in 0..self.players {
                let later = self.players - 1 - seat;
                let chance =
                    pair[1].powi(seat as i32) * (pair[0] - pair[1]) * pair[0].powi(later as i32);
                let turns = (round * self.players + seat + 1) as f64;
                mean += chance * turns;
                mean_square += chance * turns * turns;
            }
        }
        (mean, (mean_square - mean * mean).max(0.0).sqrt())
    }

    #[track_caller]
    fn assert_length_of(&self, folder: &Folder, game: &str) {
        let Race {
            finish,
            dice,
            chain,
            players,
            ..
        } = self;
        let report = folder.run(&format!(
            "simulate {game} --json --games {GAMES} --players {players} \
             --set rules.finish={finish} --set rules.dice={dice} --set rules.chain={chain}"
        ));
        let report = report.succeeds().json();
        let run = &report["runs"][0];
        let (mean, deviation) = self.exact_length();
        let found = run["turns"]["mean"].as_f64().unwrap();
        assert_eq!(run["won"], GAMES);
        assert!(
            (found - mean).abs() <= 4.0 * deviation / f64::from(GAMES).sqrt() + 1e-9,
            "{finish}, {dice} dice, chain {chain}, {players} players: {found}, not {mean}"
        );
    }

    #[track_caller]
    fn assert_length(&self) {
        let rows = self
            .spaces
            .iter()
            .map(|(space, words, _)| format!("{space},\"{words}\"\n"));
        let list = format!("space,text\n{}{},\n", rows.collect::<String>(), self.length);
        self.assert_length_of(&Folder::with(&[("t.csv", &list)]), "t.csv --kit race");
    }
}

const BUSY: &[Space] = &[
    (3, "Go back 5 spaces.", &[Move(-5)]),
    (4, "Go to 9.", &[GoTo(9)]),
    (6, "Go forward 2. Roll again.", &[Move(2), Again]),
    (8, "Miss 2 turns.", &[Miss(2)]),
    (9, "Go forward 3 spaces.", &[Move(3)]),
    (11, "Go back 2 and miss a turn.", &[Move(-2), Miss(1)]),
    (12, "Roll again.", &[Again]),
    (14, "Go forward as far again.", &[Repeat(1)]),
    (15, "Go back as far as you threw.", &[Repeat(-1)]),
    (17, "Go forward 5 spaces.", &[Move(5)]),
    (19, "Go back to the start.", &[GoTo(1)]),
];

#[test]
fn the_chain_gives_lengths_that_are_known_by_hand() {
    // Any throw ends a track of two, and an exact finish from there takes a 1.
    let short = Race { length: 2, ..PLAIN };
    let exact = Race {
        finish: "exact",
        ..short
    };
    assert!((short.exact_length().0 - 1.0).abs() < 1e-9);
    assert!((exact.exact_length().0 - 6.0).abs() < 1e-9);
}

#[test]
fn each_finish_takes_its_exact_length() {
    for finish in ["reach", "exact", "bounce"] {
        Race { finish, ..PLAIN }.assert_length();
        for chain in [false, true] {
            let spaces = BUSY;
            Race {
                spaces,
                finish,
                chain,
                ..PLAIN
            }
            .assert_length();
        }
    }
}

#[test]
fn each_effect_alone_takes_its_exact_length() {
    const TRACKS: [&[Space]; 6] = [
        &[(5, "Miss a turn.", &[Miss(1)])],
        &[(5, "Miss three turns.", &[Miss(3)])],
        &[(5, "Roll again.", &[Again])],
        &[(5, "Miss a turn. Roll again.", &[Miss(1), Again])],
        &[(5, "Wait for a 6.", &[Wait(6)])],
        &[(1, "Throw a 6 to start.", &[Wait(6)])],
    ];
    for spaces in TRACKS {
        Race { spaces, ..PLAIN }.assert_length();
    }
}

#[test]
fn dice_are_added_up_and_players_take_turns() {
    let busy = Race {
        spaces: BUSY,
        ..PLAIN
    };
    let waiting = Race {
        spaces: &[(8, "Wait for a 7.", &[Wait(7)])],
        dice: 2,
        ..PLAIN
    };
    waiting.assert_length();
    Race { dice: 3, ..busy }.assert_length();
    Race { players: 2, ..busy }.assert_length();
    Race { players: 6, ..busy }.assert_length();
}

#[test]
fn a_chain_that_loops_stops_where_it_has_been() {
    let looping = Race {
        spaces: &[
            (5, "Go forward 3.", &[Move(3)]),
            (8, "Go back 3. Miss a turn.", &[Move(-3), Miss(1)]),
            (12, "Go to 12.", &[GoTo(12)]),
        ],
        chain: true,
        ..PLAIN
    };
    looping.assert_length();
}

#[test]
fn names_the_column_to_and_cards_move_a_pawn() {
    let game = "[game]\nkit = 'race'\n[board.track]\ndata = 't.csv'\n\
        [deck.cards]\ncards = [{ text = 'Go back 3 spaces and miss a turn.' }]";
    let list = "space,name,text,to\n3,Goose,Fly to the next Goose.,\n4,,,15\n\
        6,,Go forward 6.,12\n8,,Advance to the old mill.,\n10,Goose,Fly to the next Goose.,\n\
        11,,Take a card.,\n13,Old Mill,,\n17,,Go back to the previous Goose.,\n\
        18,,You win!,\n20,,You win!,\n";
    let race = Race {
        spaces: &[
            (3, "", &[GoTo(10)]),
            (4, "", &[GoTo(15)]),
            (6, "", &[GoTo(12)]),
            (8, "", &[GoTo(13)]),
            (11, "", &[Move(-3), Miss(1)]),
            (17, "", &[GoTo(10)]),
            (18, "", &[GoTo(20)]),
        ],
        ..PLAIN
    };
    let folder = Folder::with(&[("g.toml", game), ("t.csv", list)]);
    for chain in [false, true] {
        Race { chain, ..race }.assert_length_of(&folder, "g.toml");
    }
}

/// A race with a die that shows only 1, so that every game is the same.
fn walk(spaces: &str, more: &str) -> Value {
    let game = format!(
        "[game]\nkit = 'race'\n[die.die]\ncards = [{{ value = 1, count = 6 }}]\n\
         [board.track]\ndata = 't.csv'\n{more}"
    );
    let list = format!("space,text\n{spaces}\n");
    let folder = Folder::with(&[("g.toml", &game), ("t.csv", &list)]);
    let report = folder.run("simulate g.toml --json --games 2 --players 3");
    report.succeeds().json()["runs"][0].clone()
}

/// Where three pawns stand after so many turns. The cards are drawn in the order given.
fn positions(spaces: &str, cards: &[&str], turns: u32, options: &str) -> Vec<u64> {
    let rows = cards.iter().map(|text| format!("{{ text = '{text}' }},"));
    let game = format!(
        "[game]\nkit = 'race'\n[die.die]\ncards = [{{ value = 1, count = 6 }}]\n\
         [board.track]\ndata = 't.csv'\n[deck.cards]\ncards = [{}]\n\
         [zone.pile]\nshuffle = false\n[rules]\nturn_limit = {turns}\n{options}",
        rows.rev().collect::<String>()
    );
    let list = format!("space,text\n{spaces}\n30,\n");
    let folder = Folder::with(&[("g.toml", &game), ("t.csv", &list)]);
    folder
        .run("simulate g.toml --games 1 --players 3 --record r.jsonl")
        .succeeds();
    let replayed = folder.run("replay g.toml r.jsonl --json").succeeds().json();
    let scores = replayed["games"][0]["scores"].as_array().unwrap().iter();
    scores.map(|score| score.as_f64().unwrap() as u64).collect()
}

#[test]
fn the_printed_die_is_the_one_that_is_thrown() {
    assert_eq!(walk("10,", "")["turns"]["mean"], 25.0);
}

#[test]
fn pawns_swap_and_push_each_other() {
    for (third_card, expected) in [
        ("Swap places with the leader.", [2, 5, 9]),
        // After a choice a game runs on through one more turn, in which the first pawn steps to 3.
        ("Swap places with any player.", [3, 5, 9]),
        ("Swap places with the last player.", [9, 5, 2]),
        ("Go to 20. Swap places with the last player.", [9, 20, 5]),
        ("Go to 20. Swap places with the leader.", [9, 5, 20]),
        ("The leader goes back 3.", [6, 5, 2]),
        ("Go to 9. The leader goes back 20.", [1, 5, 1]),
    ] {
        let cards = ["Go to 9.", "Go to 5.", third_card];
        let found = positions("2,Draw a card.", &cards, 3, "");
        assert_eq!(found, expected, "{third_card}");
    }
}

#[test]
fn a_pawn_bumps_another_where_it_comes_to_rest() {
    let cards = ["Go to 9.", "Go to 5.", "Go to 9."];
    assert_eq!(positions("2,Draw a card.", &cards, 3, ""), [9, 5, 9]);
    let bumped = positions("2,Draw a card.", &cards, 3, "bump = true");
    assert_eq!(bumped, [1, 5, 9]);
}

#[test]
fn a_turn_that_could_go_on_for_ever_ends() {
    let options = "[rules]\nchain = true\nturn_limit = 5";
    let run = walk("2,Go back 1. Roll again.\n10,", options);
    assert_eq!(run["unfinished"], 2);
    let cards = ["Draw two cards."];
    assert_eq!(positions("2,Draw a card.", &cards, 3, ""), [2, 2, 2]);
}

#[test]
fn words_that_make_no_sense_are_an_error_at_their_cell() {
    for (row, words) in [
        ("5,,Go to 99.,", "no space 99"),
        ("5,,Go to 0.,", "no space 0"),
        ("5,,Wait for a 7.,", "nobody can throw 7"),
        ("5,,Draw a card.,", "no cards"),
        ("5,,Go back -2.,", "below 0"),
        ("5,,Go to the Goose.,", "both called Goose"),
        ("5,,Go to 12.,14", "says 14"),
        ("25,,Miss a turn.,", "the finish"),
    ] {
        let list = format!("space,name,text,to\n2,Goose,,\n{row}\n9,Goose,,\n20,,,\n");
        let folder = Folder::with(&[("t.csv", &list)]);
        let report = folder.run("check t.csv --kit race --json");
        assert_eq!(report.status, 1, "{row}");
        let finding = &report.json()["findings"][0];
        assert!(finding.to_string().contains(words), "{row}: {finding}");
        assert_eq!(finding["file"], "t.csv", "{finding}");
        assert_eq!(finding["line"], 3, "{finding}");
    }
}

/// The figures of a race with these sentences on its spaces, and the sentences that are not played.
fn figures(sentences: &[&str]) -> (Value, Vec<String>) {
    let mut list = "space,name,text\n2,Bridge,\n4,Goose,\n".to_string();
    for (index, sentence) in sentences.iter().enumerate() {
        list += &format!("{},,\"{sentence}\"\n", 6 + 2 * index);
    }
    list += &format!("{},Goose,\n", 8 + 2 * sentences.len());
    let game = "[game]\nkit = 'race'\n[board.track]\ndata = 't.csv'\n\
        [deck.cards]\ncards = [{ text = 'Go forward 1.' }]\n[rules]\nturn_limit = 150";
    let folder = Folder::with(&[("g.toml", game), ("t.csv", &list)]);
    let report = folder.run("simulate g.toml --json --games 300 --players 3");
    let report = report.succeeds().json();
    (report["runs"][0].clone(), unplayed(&report))
}

pub fn unplayed(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    let unplayed = findings.filter(|finding| finding["code"] == "unplayed-text");
    unplayed.map(Value::to_string).collect()
}

/// The keys of a kit's `[kit.phrases]`.
pub fn examples(game_file: &str) -> Vec<String> {
    let file: toml_edit::DocumentMut = game_file.parse().unwrap();
    let phrases = file["kit"]["phrases"].as_table().unwrap();
    phrases.iter().map(|(key, _)| key.into()).collect()
}

#[test]
fn each_example_of_the_kit_is_played() {
    let examples = examples(include_str!("../../templates/kits/race/game.toml"));
    let sentences: Vec<&str> = examples.iter().map(String::as_str).collect();
    assert_eq!(figures(&sentences).1, [""; 0]);
}

/// What the script calls it, and other ways to say it in English, Russian and Bulgarian.
#[rustfmt::skip]
const WORDINGS: [[&str; 5]; 16] = [
    ["Go to the start", "Back to start", "Start again!", "Вернись на старт", "Върни се в началото"],
    ["Go to Bridge", "Back to the Bridge", "Return to bridge", "Иди на «Bridge»", "Отиди до Bridge"],
    ["Go to 14", "Go to space 14", "Climb up to 14", "Перейди на клетку 14", "Отиди на поле 14"],
    ["Go forward 2", "Move ahead two squares", "+2", "На две клетки вперёд", "Две полета напред"],
    ["Go forward 1", "Take a step forward", "Advance 1", "Шаг вперёд", "Напред с едно поле"],
    ["Go back 3", "Move 3 places back", "-3", "Вернись на 3 клетки", "Върни се с 3 полета"],
    ["Miss 1 turn", "Lose your next turn", "Skip a go", "Пропусти ход", "Пропускаш един ход"],
    ["Miss 2 turns", "Lose two turns", "Wait for 2 turns", "Пропусти два хода", "Пропусни 2 хода"],
    ["Roll again", "Have another go", "Throw again", "Брось кубик ещё раз", "Хвърли зара отново"],
    ["Wait for a 6", "Wait here until you roll a 6", "Roll a six to escape", "Жди шестёрку", "Чакай, докато хвърлиш 6"],
    ["Swap places with the leader", "Trade places with the leader", "Swap with whoever is in the lead", "Поменяйся с лидером", "Размени си мястото с първия"],
    ["Draw 1 card", "Take a card", "Pick a chance card", "Возьми карточку", "Изтегли карта"],
    ["Go back 2. Miss 1 turn", "Go back 2 and miss a turn", "Oh no, back 2, then lose a turn", "Назад на 2 и пропусти ход", "Назад с 2, после пропусни ход"],
    ["Go forward as far again", "Double your roll", "Move the same number again", "Иди ещё столько же", "Продължи още толкова"],
    ["The leader goes back 2", "The leader moves back two spaces", "Leader goes 2 back", "Лидер идёт на 2 клетки назад", "Водачът се връща с 2 полета"],
    ["", "Hooray!", "Oh no", "Ура!", "Браво!"],
];

#[test]
fn other_wordings_play_the_very_same_games() {
    let expected = figures(&WORDINGS.map(|row| row[0]));
    assert_eq!(expected.1, [""; 0]);
    for column in 1..5 {
        assert_eq!(figures(&WORDINGS.map(|row| row[column])), expected);
    }
}

#[test]
fn a_near_miss_is_reported_and_not_played() {
    let sentences = [
        "Do not go back 3 spaces",
        "Go back 3 spaces or miss a turn",
        "If you roll a 6, go forward 3",
        "Everyone goes back 2",
        "The leader must go back 2 and miss a turn",
        "The next player misses a turn",
        "Move 3",
        "Skip 2 spaces",
        "Go backk 3",
        "Roll again twice",
        "Вернись на 3",
        "Не пропускаш ход",
    ];
    let (run, unplayed) = figures(&sentences);
    assert_eq!(run, figures(&sentences.map(|_| "")).0);
    for sentence in sentences {
        let is_reported = unplayed.iter().any(|finding| finding.contains(sentence));
        assert!(is_reported, "{sentence}");
    }
}

/// The words of a rulebook, in lower case and without spaces, which a PDF does not keep.
pub fn rulebook(folder: &Folder, game: &str) -> String {
    let out = tempfile::tempdir().unwrap();
    let mut args: Vec<&str> = game.split_whitespace().collect();
    args.splice(0..0, ["build", "--out", out.path().to_str().unwrap()]);
    folder.run_with_input(&args, "").succeeds();
    let mut files = out.path().read_dir().unwrap().map(|file| file.unwrap());
    let file = files.find(|file| file.file_name().to_string_lossy().ends_with("-rules.pdf"));
    let pdf = std::fs::read(file.unwrap().path()).unwrap();
    assert_eq!(page_count(&pdf), 1, "{game}");
    text_of(&pdf).to_lowercase().split_whitespace().collect()
}

#[track_caller]
pub fn assert_words(text: &str, present: &[&str], absent: &[&str]) {
    for words in present {
        assert!(text.contains(&words.replace(' ', "")), "{words}: {text}");
    }
    for words in absent {
        assert!(!text.contains(&words.replace(' ', "")), "{words}: {text}");
    }
}

#[test]
fn the_rulebook_follows_the_options_and_names_only_what_the_game_has() {
    let list = "space,text\n4,Stuck in the mud.\n6,Slip.\n25,You win!\n";
    let game = "[game]\nkit = 'race'\n[board.track]\ndata = 't.csv'\n\
        [phrases]\n'Stuck in the mud' = 'Miss a turn'\nSlip = 'Go back 3'";
    let folder = Folder::with(&[("g.toml", game), ("t.csv", list)]);
    let lacking = ["card", "swap", "roll again", "wait", "finish"];
    let plain = rulebook(&folder, "g.toml");
    let said = ["space 25", "miss a turn", "stuck in the mud", "(3)"];
    assert_words(&plain, &said, &lacking);
    assert_words(&plain, &["stop there"], &["bump", "bounce", "dice"]);

    let options = "--set rules.finish=bounce --set rules.dice=2 --set rules.bump=true \
        --set rules.chain=true";
    let changed = rulebook(&folder, &format!("g.toml {options}"));
    let said = ["bump", "bounce", "2 dice", "that one says too"];
    assert_words(&changed, &said, &lacking);

    let russian = rulebook(&folder, "g.toml --lang ru");
    assert_words(&russian, &["пропусти ход"], &["карт", "лидер"]);
    let bulgarian = rulebook(&folder, "g.toml --lang bg");
    assert_words(&bulgarian, &["пропусни ход"], &["карт", "водач"]);
}

#[test]
fn the_sample_and_the_bundled_race_pass_every_check() {
    let folder = Folder::new();
    folder.run("new sample --kit race").succeeds();
    folder.run("check sample --strict").succeeds();
    folder.run("check goose-post --strict").succeeds();
    for (lang, words) in [("en", "card"), ("ru", "карт"), ("bg", "карт")] {
        let game = format!("goose-post --lang {lang}");
        // The same games are played in every language, so only the print can differ.
        let built = folder.run(&format!("build {game}")).succeeds();
        assert!(!built.stderr.contains("warning"), "{}", built.stderr);
        assert_words(&rulebook(&folder, &game), &["48", words], &[]);
    }
}

#[test]
fn a_russian_list_is_told_of_its_rulebook_and_never_of_the_kits_wordings() {
    let list = "space,text\n3,Пропусти ход.\n5,−2 клетки назад.\n12,\n";
    let folder = Folder::with(&[("t.csv", list)]);
    let built = folder.run("build t.csv --kit race").succeeds();
    assert!(built.stdout.contains("--lang ru"), "{}", built.stdout);
    assert!(built.stderr.contains("t.csv:3"), "{}", built.stderr);
    assert!(!built.stderr.contains("templates"), "{}", built.stderr);
}

#[test]
fn the_next_space_of_a_name_is_found_in_any_case_and_must_agree_with_to() {
    let check = |rows: &str| {
        let list = format!("space,name,text,to\n{rows}\n20,Home,,");
        Folder::with(&[("t.csv", &list)]).run("simulate t.csv --kit race --games 20")
    };
    let rows = |to| format!("4,Гусь,Иди на следующую клетку Гусь.,{to}\n8,гусь,,");
    check(&rows(8)).succeeds();
    check(&rows(15)).fails_with(&["lead to space 8"]);
}

#[test]
fn a_list_that_would_be_played_as_another_game_is_told_so() {
    let run =
        |list: &str| Folder::with(&[("t.csv", list)]).run("simulate t.csv --kit race --games 20");
    let ladders = run("square,ladder,snake\n3,12,\n15,,4\n30,,").succeeds();
    assert!(
        ladders
            .stdout
            .contains("`snake` is printed, but not played"),
        "{}",
        ladders.stdout
    );
    run("space,to\n3,12\n28,9").fails_with(&["t.csv:3", "the last space is the finish"]);
    run("space,text\n3,You win! Move ahead 2.\n20,").fails_with(&["t.csv:2", "the whole game"]);
}
