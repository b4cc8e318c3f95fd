//! What holds at every step of every table game, under random play.

use std::path::{Path, PathBuf};

use super::*;
use crate::game::{GameSource, PieceId, Selection};
use crate::rules::ENGINES;
use crate::rules::Ruleset;

const GAMES: u64 = 2;
const STEPS: u32 = 70;

/// The bundled games, and those of the tests.
fn all_games() -> Vec<PathBuf> {
    let folders =
        ["decks", "tests/games"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    folders
        .iter()
        .flat_map(|folder| folder.read_dir().unwrap())
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn no_piece_is_made_or_lost_a_redeal_keeps_what_is_known_and_a_record_replays() {
    let mut tables = 0;
    let mut redealt = 0;
    for path in all_games() {
        let game = GameSource::open(&path, Arc::default(), ENGINES)
            .unwrap()
            .resolve(&Selection::default())
            .unwrap();
        let Ruleset::Table(table) = Ruleset::load(&game).unwrap() else {
            continue;
        };
        let engine = table.engine().unwrap();

        let games = if game.title == "Medley" {
            10 * GAMES
        } else {
            GAMES
        };
        for number in 0..games {
            let players = if number % 2 == 0 {
                *game.players.start()
            } else {
                *game.players.end()
            };
            println!("{path:?}, game {number}");
            redealt += play(&game, &engine, players, number);
        }
        tables += 1;
    }
    assert!(tables >= 7 && redealt > 100, "{tables} {redealt}");
}

#[test]
fn the_log_names_to_each_seat_only_pieces_that_it_has_seen() {
    let mut named = 0;
    for path in all_games() {
        let source = GameSource::open(&path, Arc::default(), ENGINES).unwrap();
        let game = source.resolve(&Selection::default()).unwrap();
        let Ruleset::Table(table) = Ruleset::load(&game).unwrap() else {
            continue;
        };
        let engine = table.engine().unwrap();
        let players = *game.players.end();
        let mut rng = Rng::new(1, 0, Stream::Bots);
        let mut current = Match::start_with_events(&engine, players, 1, 0, 1000).unwrap();
        let mut before = vec![Vec::new(); players];
        loop {
            for (seat, before) in before.iter_mut().enumerate() {
                let mut seen = std::mem::replace(before, known_pieces(&current, seat));
                seen.extend(&*before);
                for event in &current.events {
                    if let Event::Moved { piece, known, .. } | Event::Shown { piece, known, .. } =
                        event
                        && known.has(seat)
                    {
                        seen.push(*piece);
                    }
                }
                // An account names a row by its first copy, so only rows are compared.
                let row =
                    |id: &PieceId| format!(" {{ component: {}, row: {},", id.component, id.row);
                let rows: Vec<String> = seen.iter().map(row).collect();
                let log = format!("{:?}", current.narrate(Viewer::Seat(seat)));
                for mention in log.split("Piece(PieceId").skip(1) {
                    let is_seen = rows.iter().any(|row| mention.starts_with(row));
                    assert!(is_seen, "{path:?} tells seat {seat}: {log}");
                    named += 1;
                }
            }
            if current.end.is_some() || current.steps == STEPS {
                break;
            }
            current.act(rng.below(current.actions.len())).unwrap();
        }
    }
    assert!(named > 1000, "{named}");
}

fn known_pieces(current: &Current, seat: usize) -> Vec<PieceId> {
    let mut view = View::default();
    current.view(Viewer::Seat(seat), &mut view).unwrap();
    let pieces = view.zones().flatten();
    pieces.filter_map(|piece| piece.known()).collect()
}

/// Returns how many redeals differed from the truth.
fn play(game: &Game, engine: &TableEngine, players: usize, number: u64) -> u32 {
    let mut rng = Rng::new(1, number, Stream::Bots);
    let mut record = Vec::new();
    let mut redealt = 0;
    let mut current = Match::start_with_events(engine, players, 1, number, 1000).unwrap();
    while current.end.is_none() && current.steps < STEPS {
        current.audit().unwrap();
        let truth = checked_view(game, engine, &current.state);
        assert_eq!(
            checked_view(game, engine, &engine.copy(&current.state).unwrap()),
            truth
        );
        let seat = if rng.below(2) == 0 {
            current.mover
        } else {
            rng.below(players)
        };
        let mut state = redeal(engine, &current.state, seat, &mut rng);
        redealt += u32::from(checked_view(game, engine, &state) != truth);
        // A redealt game is a game like any other.
        for _ in 0..rng.below(4) {
            if engine.result(&state).unwrap().is_none() {
                let actions = actions(engine, &state);
                engine
                    .apply(&mut state, &actions[rng.below(actions.len())], &mut rng)
                    .unwrap();
            }
        }
        assert_eq!(
            checked_view(game, engine, &engine.copy(&state).unwrap()),
            checked_view(game, engine, &state)
        );
        checked_view(
            game,
            engine,
            &redeal(engine, &state, rng.below(players), &mut rng),
        );

        let index = rng.below(current.actions.len());
        record.push(current.names().swap_remove(index));
        current.act(index).unwrap();
    }
    let mut again = Match::start(engine, players, 1, number, 1000).unwrap();
    for name in record.iter() {
        act(&mut again, name);
    }
    assert_eq!(again.end, current.end);
    for viewer in (0..players).map(Viewer::Seat).chain([Viewer::Referee]) {
        assert_eq!(
            view_of(engine, &again.state, viewer),
            view_of(engine, &current.state, viewer)
        );
    }
    redealt
}

fn actions(engine: &TableEngine, state: &run::State) -> Vec<action::Action> {
    let mut actions = Vec::new();
    engine.actions(state, &mut actions).unwrap();
    actions
}

/// The referee's view, in which every piece lies once.
fn checked_view(game: &Game, engine: &TableEngine, state: &run::State) -> View {
    let view = view_of(engine, state, Viewer::Referee);
    let mut pieces: Vec<PieceId> = view
        .zones()
        .flatten()
        .map(|piece| piece.known().unwrap())
        .collect();
    pieces.sort();
    assert!(pieces.into_iter().eq(game.pieces()));
    view
}

fn redeal(engine: &TableEngine, state: &run::State, seat: usize, rng: &mut Rng) -> run::State {
    let known = |state: &run::State| {
        let mover = engine
            .result(state)
            .unwrap()
            .is_none()
            .then(|| engine.turn(state).unwrap());
        let actions = (mover == Some(seat)).then(|| actions(engine, state));
        (
            view_of(engine, state, Viewer::Seat(seat)),
            engine.scores(state).unwrap(),
            engine.turns(state),
            mover,
            actions,
        )
    };
    let redealt = engine.sample_determinization(state, seat, rng).unwrap();
    assert_eq!(known(&redealt), known(state), "seat {seat}");
    redealt
}
