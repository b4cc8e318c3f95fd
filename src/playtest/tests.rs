use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::game::Game;
use crate::rules::{Engine, Event, Match, PieceView, Rng, Ruleset, Stream, View, Viewer};
use crate::testing::{house_settings, seeded, settings};

fn any_game() -> impl Strategy<Value = (&'static str, Vec<String>, usize)> {
    let reversi = settings(&[
        ("rules.size", "4 6 8 10"),
        ("rules.opening", "crossed parallel free"),
        ("rules.goal", "most fewest"),
        ("rules.handicap", "0 1 2 3 4"),
        ("rules.turn_limit", "30 1000 1000"),
    ]);
    prop_oneof![
        (Just("build-your-house"), house_settings(), 2..=6usize),
        (Just("reversi"), reversi, Just(2))
    ]
}

fn bundled(name: &str, settings: &[String]) -> Game {
    crate::testing::bundled_game(
        name,
        &settings.iter().map(String::as_str).collect::<Vec<_>>(),
    )
}

fn play(game: &Game, bots: &[Bot], games: u64, watch: Watch) -> Tally {
    let ruleset = Ruleset::load(game).unwrap();
    let agents = Agent::prepare(game, &ruleset, bots, bots.len(), 1, watch).unwrap();
    Series {
        game,
        ruleset: &ruleset,
        agents: &agents,
        seed: 1,
        audits_positions: false,
    }
    .play(0..games, watch)
    .unwrap()
}

fn recorded(game: &Game, bots: &[Bot], games: u64) -> (Tally, String) {
    let text = Mutex::new(Vec::new());
    let sink = |lines: &[u8]| {
        text.lock().unwrap().extend_from_slice(lines);
        Ok(())
    };
    let tally = play(
        game,
        bots,
        games,
        Watch {
            records: Some(&sink),
            ..Watch::default()
        },
    );
    (
        tally,
        String::from_utf8(text.into_inner().unwrap()).unwrap(),
    )
}

fn replayed(game: &Game, text: &str) -> Vec<Replayed> {
    let ruleset = Ruleset::load(game).unwrap();
    let mut all = Vec::new();
    replay(
        game,
        (1..).zip(read_entries(Some(&ruleset), "games", text.as_bytes())),
        Some(&|_| {}),
        |replayed| all.push(replayed),
    );
    all
}

proptest! {
    #![proptest_config(seeded(120))]

    /// `random` Reversi that is not recorded takes the vector path.
    #[test]
    fn every_record_replays_and_recording_changes_nothing(
        (name, settings, players) in any_game(),
        bot in select(vec![Bot::Random, Bot::Random, Bot::Greedy, Bot::Mcts(3)]),
    ) {
        let (game, bots, games) = (bundled(name, &settings), vec![bot; players], if name == "reversi" { 40 } else { 2 });
        let (tally, text) = recorded(&game, &bots, games);
        prop_assert_eq!(&tally, &play(&game, &bots, games, Watch::default()));
        let mut again = Tally::new(players);
        for replayed in replayed(&bundled(name, &[]), &text) {
            prop_assert!(replayed.faults.is_empty(), "{:?}", replayed.faults);
            again.add_game(replayed.end.unwrap(), replayed.turns);
        }
        prop_assert_eq!((again.games, again.wins, again.lengths), (games, tally.wins, tally.lengths));
    }
}

/// The rows in each zone.
fn rows_in(view: &View) -> Vec<Vec<(usize, usize)>> {
    let rows = |pieces: &[PieceView]| {
        let mut rows: Vec<_> = pieces
            .iter()
            .filter_map(|piece| piece.known())
            .map(|id| (id.component, id.row))
            .collect();
        rows.sort_unstable();
        rows
    };
    view.zones().map(rows).collect()
}

fn follow_events<E: Engine>(engine: &E, players: usize, seed: u64) -> crate::diag::Result<()> {
    let mut current = Match::start_with_events(engine, players, seed, 0, 80)?;
    let mut rng = Rng::new(seed, 0, Stream::Bots);
    let mut view = View::default();
    let mut other = View::default();
    let mut memory = None;
    current.view(Viewer::Referee, &mut view)?;
    let mut zones = rows_in(&view);
    assert_eq!(zones.len(), current.places().len());
    while current.end.is_none() {
        // A seat's view is the same in any position that it could take for this one.
        let seat = rng.below(players);
        view.clear();
        other.clear();
        engine.view(&current.state, Viewer::Seat(seat), &mut view)?;
        engine.view(
            engine.determinize(&current.state, seat, &mut memory, &mut rng)?,
            Viewer::Seat(seat),
            &mut other,
        )?;
        assert_eq!(view, other);

        let index = rng.below(current.actions.len());
        current.act(index)?;
        for event in &current.events {
            match *event {
                Event::Moved {
                    piece, from, to, ..
                } => {
                    let place = zones[from]
                        .iter()
                        .position(|row| *row == (piece.component, piece.row));
                    let row =
                        zones[from].remove(place.expect("a piece leaves the zone that it lies in"));
                    zones[to].push(row);
                }
                Event::Refilled { zone, from } => zones.swap(zone, from),
                _ => {}
            }
        }
        for rows in zones.iter_mut() {
            rows.sort_unstable();
        }
        current.view(Viewer::Referee, &mut view)?;
        assert_eq!(zones, rows_in(&view));
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn views_hide_what_they_should_and_events_lead_from_one_to_the_next((name, settings, players) in any_game(), seed: u64) {
        let ruleset = Ruleset::load(&bundled(name, &settings)).unwrap();
        follow_events(&ruleset.engine().unwrap(), players, seed).unwrap();
    }
}

#[test]
fn a_damaged_file_is_refused_or_replayed_and_never_panics() {
    let house = bundled("build-your-house", &["rules.hand_size=5".into()]);
    let reversi = bundled("reversi", &[]);
    let samples = [
        (&house, recorded(&house, &[const { Bot::Greedy }; 3], 2).1),
        (
            &reversi,
            recorded(&reversi, &[const { Bot::Greedy }; 2], 2).1,
        ),
        (
            &reversi,
            "[Event \"Club\"]\n\n1. F5 d6 {a note} 2. c3 (2. c5) d3 -- 33-31\nf5f6e6f4 1-0\n"
                .into(),
        ),
    ];
    let scraps = [
        "",
        "\"",
        "{",
        "}",
        "[",
        "(",
        "\n",
        "\r",
        "-",
        "0",
        "9",
        "99999999999999999999",
        "½",
        "с",
        "pa",
        ".",
        "null",
        ",",
    ];
    let damage = prop::collection::vec(
        (
            any::<prop::sample::Index>(),
            0..12usize,
            select(scraps.to_vec()),
        ),
        1..4,
    );
    let refused = std::cell::Cell::new(0);
    proptest!(seeded(1500), |(sample in 0..samples.len(), damage in damage)| {
        let (game, text) = &samples[sample];
        let mut chars: Vec<char> = text.chars().collect();
        for (at, length, scrap) in damage {
            let at = at.index(chars.len());
            chars.splice(at..chars.len().min(at + length), scrap.chars());
        }
        let games = replayed(game, &chars.into_iter().collect::<String>());
        for fault in games.iter().flat_map(|game| game.faults.iter()) {
            prop_assert!(fault.at.is_some() && fault.hint.is_some(), "{fault:?}");
            refused.set(refused.get() + 1);
        }
    });
    assert!(refused.get() > 1000, "only {} were refused", refused.get());
}

#[test]
fn threads_change_nothing() {
    let game = bundled("build-your-house", &[]);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| recorded(&game, &[Bot::Greedy, Bot::Mcts(2), Bot::Random], 60))
    };
    assert!(on(1) == on(5));
}

#[test]
fn a_stopped_run_keeps_its_games() {
    let stop = AtomicBool::new(false);
    let watch = Watch {
        stop: Some(&stop),
        progress: Some(&|_| stop.store(true, Ordering::Relaxed)),
        ..Watch::default()
    };
    let tally = play(
        &bundled("reversi", &[]),
        &[const { Bot::Greedy }; 2],
        1 << 40,
        watch,
    );
    assert!(
        (1..1000).contains(&tally.games)
            && tally.games == tally.wins[0] + tally.wins[1] + tally.draws
    );
}

#[track_caller]
fn assert_near(value: f64, known: f64, within: f64) {
    assert!((value - known).abs() <= within, "{value} is not {known}");
}

#[test]
fn greedy_houses_have_the_known_rates() {
    for (players, refills, stranded, unfinished, turns) in [
        (2, false, 0.24, 0.034, 47.9),
        (4, false, 0.77, 0.0006, 90.2),
        (2, true, 0.0, 0.0, 48.4),
    ] {
        let game = bundled(
            "build-your-house",
            &[format!("rules.draw_when_robbed={refills}")],
        );
        let tally = play(&game, &vec![Bot::Greedy; players], 20_000, Watch::default());
        assert_near(
            tally.share(tally.stranded).value,
            stranded,
            if refills { 0.0 } else { 0.015 },
        );
        assert_near(
            tally.share(tally.unfinished).value,
            unfinished,
            3.0 * (unfinished / 20_000f64).sqrt(),
        );
        assert_near(tally.mean_turns().unwrap().value, turns, 0.8);
    }
    let game = bundled(
        "build-your-house",
        &["rules.number_card_goes_to=victim".into()],
    );
    let tally = play(&game, &[const { Bot::Greedy }; 4], 1000, Watch::default());
    assert_near(tally.share(tally.unfinished).value, 0.5, 0.06);
    assert_eq!(tally.stranded, 0);
}

#[test]
fn random_reversi_has_the_known_rates() {
    let tally = play(
        &bundled("reversi", &[]),
        &[const { Bot::Random }; 2],
        100_000,
        Watch::default(),
    );
    for (count, known) in [
        (tally.wins[0], 0.454),
        (tally.wins[1], 0.504),
        (tally.draws, 0.042),
    ] {
        assert_near(tally.share(count).value, known, 0.005);
    }
    assert_near(tally.mean_turns().unwrap().value, 60.4, 0.06);
}

#[test]
fn the_search_beats_greedy_from_either_seat() {
    let wins = |game: &Game, searcher: Bot, games| {
        let first = play(
            game,
            &[searcher.clone(), Bot::Greedy],
            games,
            Watch::default(),
        )
        .wins[0];
        first + play(game, &[Bot::Greedy, searcher], games, Watch::default()).wins[1]
    };
    assert!(wins(&bundled("reversi", &[]), Bot::DEFAULT_MCTS, 10) >= 19);
    assert!(
        wins(
            &bundled(
                "reversi",
                &["rules.size=6".into(), "rules.goal=fewest".into()]
            ),
            Bot::Mcts(200),
            10
        ) >= 17
    );
}

/// If this fails, records that people have kept no longer replay.
#[test]
fn a_record_from_the_first_release_still_replays() {
    let record = r#"{"format":1, "game":"build-your-house", "settings":{"rules.hand_size":17, "rules.turn_limit":14},
        "players":2, "seed":1, "number":1, "actions":["swap number 3", "build pumpkin foundation",
        "steal foundation from player 2", "swap pumpkin right", "swap hat roof", "swap shoe right",
        "swap number 3", "swap shoe roof", "build shoe foundation", "swap hat right", "swap \
         number 1",
        "build hat foundation", "swap hat roof", "swap pumpkin left"], "result":{"finished":false,
        "winner":null}}"#;
    let [replayed] = &replayed(&bundled("build-your-house", &[]), record)[..] else {
        panic!("it is one game")
    };
    assert!(
        replayed.faults.is_empty() && replayed.end.is_some(),
        "{replayed:?}"
    );
}
