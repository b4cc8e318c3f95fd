use crate::support::Folder;

fn play(folder: &Folder, args: &str, input: &str) -> String {
    folder
        .run_with_input(
            &format!("play {args}").split(' ').collect::<Vec<_>>(),
            input,
        )
        .succeeds()
        .stdout
}

#[test]
fn two_people_play_to_the_end_past_their_slips_and_the_record_replays() {
    let folder = Folder::new();
    let screen = play(
        &folder,
        "reversi --bots human,human --record game",
        "hint\nE6\na1\n\nf4\ne3\nf6\ng5\nd6\ne7\nf5\nc5\n",
    );
    for words in [
        "Legal moves: d3, c4, f5, e6",
        "Try ",
        "`a1` is not a legal move: a chip there would turn none",
        "Red wins",
    ] {
        assert!(screen.contains(words), "no `{words}` in {screen}");
    }
    assert!(!screen.contains('\x1b'));
    assert_eq!(
        folder.run("replay reversi game --json").succeeds().json()["games"][0]["scores"],
        serde_json::json!([13, 0])
    );
}

#[test]
fn the_end_of_input_leaves_cleanly_after_the_bots_answer() {
    let screen = play(&Folder::new(), "reversi", "f5\n");
    assert!(
        screen.contains("White plays") && screen.contains("Left unfinished after 2 turns"),
        "{screen}"
    );
}

#[test]
fn a_person_never_sees_another_seats_cards() {
    let screen = play(
        &Folder::new(),
        "build-your-house --players 3 --seed 1",
        &"1\n".repeat(6),
    );
    let others: Vec<_> = screen
        .lines()
        .filter(|line| line.starts_with("Player 2") || line.starts_with("Player 3"))
        .collect();
    let names_a_kind = |line: &str| {
        ["shoe", "hat", "pumpkin"]
            .iter()
            .any(|kind| line.contains(kind))
    };
    assert!(
        others.len() > 12
            && others
                .iter()
                .all(|line| !names_a_kind(line) || line.contains("from Player 1")),
        "{screen}"
    );
    assert!(
        screen
            .lines()
            .any(|line| line.contains("hand:") && names_a_kind(line))
    );
}

#[test]
fn people_who_share_a_keyboard_see_their_hands_in_turn() {
    let screen = play(
        &Folder::new(),
        "build-your-house --bots human,human --seed 1",
        "\n1\n\n\n",
    );
    let views: Vec<_> = screen.split("take the keyboard").collect();
    let open_hands = |view: &str| {
        view.lines()
            .filter(|line| line.contains("hand:"))
            .map(|line| line.contains(','))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        views
            .iter()
            .map(|view| open_hands(view))
            .collect::<Vec<_>>(),
        [vec![], vec![true, false], vec![false, true]]
    );
}

#[test]
fn undo_takes_back_a_move_and_the_bots_answer_also_from_the_record() {
    let folder = Folder::new();
    let screen = play(
        &folder,
        "reversi --seed 1 --record undone",
        "undo\nf5\nundo\n1\n",
    );
    assert!(
        screen.contains("no move to take back") && screen.contains("Red takes a move back"),
        "{screen}"
    );
    play(&folder, "reversi --seed 1 --record straight", "d3\n");
    assert_eq!(folder.read("undone"), folder.read("straight"));
}

#[test]
fn the_terminal_speaks_the_games_language() {
    for (lang, words) in [
        (
            "ru",
            [
                "Возможные ходы: d3",
                "эта клетка занята",
                "Красные: ход c4",
                "Игра прервана",
            ],
        ),
        (
            "bg",
            [
                "Възможни ходове: d3",
                "това поле е заето",
                "Червените: ход c4",
                "Играта е прекъсната",
            ],
        ),
    ] {
        let screen = play(
            &Folder::new(),
            &format!("reversi --lang {lang}"),
            "е4\nс4\n",
        );
        for words in words.iter() {
            assert!(screen.contains(words), "no `{words}` in {screen}");
        }
        let house = play(
            &Folder::new(),
            &format!("build-your-house --lang {lang} --seed 1"),
            "правила\n1\n1\nназад\n",
        );
        let english = house
            .split(|c: char| !c.is_ascii_alphabetic())
            .find(|word| word.len() > 2 && !["greedy", "refill"].contains(word));
        assert_eq!(english, None, "{house}");
    }
}

#[test]
fn rules_shows_the_rulebook_for_the_options_in_force() {
    let screen = play(&Folder::new(), "reversi --set rules.size=6", "rules\n");
    let rules = screen.split("Red> ").nth(1).unwrap();
    assert!(
        rules.contains("REVERSI") && rules.contains("36") && !rules.contains(['{', '#', '*']),
        "{rules}"
    );
}

fn table_game(keys: &str, script: &str) -> Folder {
    let game = format!(
        "{keys}\n[deck.cards]\neach.name = ['Ant', 'Bee', 'Cat']\n[zone.pile]\nstarts = 'cards'\nshuffle = false\n[rules]\nscript = 'rules.luau'"
    );
    Folder::with(&[
        ("game.toml", &game),
        (
            "rules.luau",
            &format!(
                "local rules = {{}}\nfunction rules.turn(game, player)\n{script}\nend\nreturn rules"
            ),
        ),
    ])
}

#[test]
fn one_person_plays_a_table_script_alone() {
    let folder = table_game(
        "game.players = 1\nzone.row.seen = 'all'",
        "if player:choose { draw = true, stop = true } == 'draw' then game.pile:deal(game.row) else game:finish(player) end",
    );
    let screen = play(&folder, ".", "draw\nrules\ndraw\nundo\nstop\n");
    let rows: Vec<_> = screen
        .lines()
        .filter_map(|line| line.strip_prefix("row: "))
        .collect();
    assert_eq!(rows, ["empty", "Cat", "Cat, Bee", "Cat", "Cat"], "{screen}");
    assert!(
        screen.contains("no rulebook") && screen.contains("wins after 2 turns"),
        "{screen}"
    );
}

#[test]
fn a_secret_pick_is_told_only_once_all_have_picked() {
    let script = "game:pick_together('throw', function() return { 'rock', 'paper' } end) game:finish('draw')";
    let folder = table_game("game.players = 2", script);
    let tells = |screen: &str| screen.contains("throws rock") || screen.contains("throws paper");
    let against_a_bot = play(&folder, ". --bots random,human", "1\n");
    let (before, after) = against_a_bot.split_once("Player 2> ").unwrap();
    assert!(!tells(before) && tells(after), "{against_a_bot}");
    let shared = play(&folder, ". --bots human,human", "\n2\n\n\n1\n");
    let (before, after) = shared
        .split_once("hide your cards")
        .unwrap()
        .1
        .split_once("Player 2> ")
        .unwrap();
    assert!(
        !tells(before) && after.contains("Player 1 throws paper"),
        "{shared}"
    );
}
