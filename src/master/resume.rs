//! Turns the record of an unfinished game back into a game that can go on.

use super::{GameMaster, MasterOptions, Occupant};
use crate::diag::{Finding, Result, counted};
use crate::game::Game;
use crate::playtest::{Record, recorded_selection, recorded_steps};
use crate::rules::Ruleset;

/// A game that was cut short, and that still replays.
#[derive(Clone)]
pub struct SavedGame {
    pub record: Record,
    pub seats: Vec<Occupant>,
    /// The index of each step's action, up to where it stopped.
    pub steps: Vec<usize>,
}

impl SavedGame {
    /// Replays `record`, which is game `ordinal` of its file. Also returns `game` with the record's
    /// variants and settings. `None` if the game stopped in a deadlock, where it cannot go on.
    pub fn restore(
        game: &Game,
        mut record: Record,
        ordinal: usize,
    ) -> Result<Option<(Game, SavedGame)>> {
        let mut selection = recorded_selection(game, &record)?;
        selection.design = game.selection.design.clone();
        let game = game.source.resolve(&selection)?;
        let ruleset = Ruleset::load(&game)?;
        let seats = recorded_seats(&record, &ruleset.strategies()?)?;

        // If the rules failed here, they may have been mended since.
        record.fails = false;
        let engine = ruleset.engine()?;
        let steps = recorded_steps(&game, &ruleset, &engine, &record, ordinal)?;

        // A replay runs on through turns that hold no choice, past where the players stopped.
        let options = MasterOptions::default();
        let mut master = GameMaster::new(&engine, &game, seats.clone(), record.clone(), options)?;
        for index in steps {
            let reached = master.record();
            if reached.actions.len() >= record.actions.len()
                && reached.paused_at == record.paused_at
            {
                break;
            }
            master.act(index)?;
        }
        if master.current().end.is_none() && master.is_over() {
            return Ok(None);
        }
        let steps = master.history().steps().to_vec();
        let saved = SavedGame {
            record,
            seats,
            steps,
        };
        Ok(Some((game, saved)))
    }
}

fn recorded_seats(record: &Record, strategies: &[String]) -> Result<Vec<Occupant>> {
    let invalid = |why: String| Finding::invalid(why).hint("correct `bots` in the record");
    if record.bots.len() != record.players {
        let named = counted(record.bots.len(), "seat");
        let players = counted(record.players, "player");
        return Err(invalid(format!("this record names {named} for {players}")).into());
    }
    let seats = Occupant::parse_all(&record.bots).map_err(invalid)?;
    for bot in seats.iter().filter_map(Occupant::bot) {
        bot.require_known(strategies).map_err(invalid)?;
    }
    Ok(seats)
}
