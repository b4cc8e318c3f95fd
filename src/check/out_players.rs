//! `out-player`: a player with `out = true` gets a turn, or wins.
//!
//! The engine allows both, since records of such games must replay. The games here are played apart
//! from the rest of the check, because a turn that should not be often makes the script fail.

use super::examine::SEED;
use crate::diag::{Code, Finding, Location, Result, counted};
use crate::game::Game;
use crate::playtest::Record;
use crate::playtest::experiment::presets::CHECK_OUT_PLAYERS;
use crate::rules::{
    AnyEngine, Event, Item, Match, Playable, Rng, Ruleset, Seats, Stream, View, Viewer,
};

#[derive(Clone, Copy, PartialEq)]
enum Slip {
    Turn,
    Win,
}

struct Sighting {
    slip: Slip,
    seat: usize,
    record: Record,
}

/// At most one finding of each kind, from games between random players.
pub fn findings(game: &Game, ruleset: &Ruleset, counts: &[usize]) -> Result<Vec<Finding>> {
    let Some(at) = ruleset.locate_name("out") else {
        return Ok(Vec::new());
    };
    let engine = ruleset.engine()?;
    let budget = CHECK_OUT_PLAYERS.share(counts.len().max(1));
    let mut sightings = Vec::new();
    for &players in counts {
        let until = engine.work() + budget.work;
        for number in 0..budget.max_games {
            let start =
                Match::start_with_events(&engine, players, SEED, number, game.rules.turn_limit);
            // The examination reports a setup that fails.
            let Ok(current) = start else { break };
            let record = Record {
                number,
                ..Record::heading(game, vec!["random".into(); players], SEED)
            };
            watch_game(current, record, until, &mut sightings);
            if engine.work() >= until {
                break;
            }
        }
    }
    Ok(sightings.iter().map(|seen| finding(seen, &at)).collect())
}

/// Plays until the game ends or fails, or the engine's work reaches `until`.
fn watch_game(
    mut current: Match<AnyEngine>,
    mut record: Record,
    until: u64,
    sightings: &mut Vec<Sighting>,
) {
    let mut rng = Rng::new(SEED, record.number, Stream::Bots);
    let mut note = |slip, seat, record: &Record| {
        if sightings.iter().all(|seen| seen.slip != slip) {
            let record = record.clone();
            sightings.push(Sighting { slip, seat, record });
        }
    };
    loop {
        for event in &current.events {
            if let Event::TurnWhileOut(seat) = event {
                note(Slip::Turn, *seat, &record);
            }
        }
        if record.fails || current.end.is_some() || current.engine.work() >= until {
            break;
        }
        let index = rng.below(current.actions.len());
        record.add(&current, index);
        record.fails = current.act(index).is_err();
    }
    let Some(end) = current.end else { return };
    let out = seats_out(&current);
    let winners = end.winners();
    // A team wins with its fallen, and where all are out somebody must still win.
    if let Some(&seat) = winners.first()
        && winners.iter().all(|winner| out.has(*winner))
        && out.len() < current.players
    {
        record.result = Some(end.into());
        note(Slip::Win, seat, &record);
    }
}

fn seats_out(current: &Match<AnyEngine>) -> Seats {
    let mut view = View::default();
    if current.view(Viewer::Referee, &mut view).is_err() {
        return Seats::NONE;
    }
    let notes = view.notes.iter().filter(|note| &*note.name == "out");
    let seats = notes.filter_map(|note| match note.on {
        Item::Seat(seat) => Some(seat),
        _ => None,
    });
    seats.collect()
}

fn finding(sighting: &Sighting, at: &Location) -> Finding {
    let (what, hint) = match sighting.slip {
        Slip::Turn => (
            "gets a turn",
            "`rules.turn` returned that player: read `player.left` last, when it can pass over \
             whoever has just gone out",
        ),
        Slip::Win => (
            "wins",
            "`game:finish()` compares every score, so name the winner among those who are still \
             in. If going out is the way to win, keep that in a note of another name",
        ),
    };
    let message = format!(
        "a player who is out {what}: with {}, Player {} does",
        counted(sighting.record.players, "player"),
        sighting.seat + 1
    );
    Finding::new(Code::OutPlayer, message)
        .at(at)
        .hint(hint)
        .witness(sighting.record.to_json())
}
