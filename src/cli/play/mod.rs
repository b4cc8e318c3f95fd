//! `gamepress play`: settles who sits where and which game is played, and hands over to the
//! terminal `session` or to the table in the browser.

mod prompt;
pub mod record_file;
mod resume;
mod rulebook;
mod session;
pub mod web;

use std::hash::BuildHasher;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::bot_args::refuse_unknown;
use super::game_args::GameArgs;
use super::terminal::eprint_line;
use crate::diag::{Finding, Result, counted};
use crate::game::Game;
use crate::master::{HUMAN, Occupant, SavedGame};
use crate::playtest::{Lineup, Record, require_players};
use crate::rules::Ruleset;
use crate::web::table::TableMode;
use record_file::RecordFile;
use web::{ServeOptions, TableArgs};

/// A seed that the terminal picks is below this, so that it is easy to type again.
const SEED_LIMIT: u64 = 1_000_000_000;

/// Play a game in the browser or the terminal, against bots or other people
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress play build-your-house --web --open\n  \
    gamepress play reversi --bots mcts\n  \
    gamepress play build-your-house --variant refill --bots human,human,greedy"
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The number of players [default: the fewest that the game allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    players: Option<u16>,
    /// Who you play against; or who takes each seat, with `human` for a person [default: from the
    /// game file]
    #[arg(long, value_name = "BOT,…", value_delimiter = ',', value_parser = parse_occupant)]
    bots: Vec<Occupant>,
    /// The same seed gives the same deal [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add the game to this file, for `replay`; it is saved after every move
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Go on with the last unfinished game in the file of --record
    #[arg(long, requires = "record")]
    resume: bool,
    #[command(flatten)]
    table: TableArgs,
    /// For --web: let phones on your network join by QR code; --lan=ADDRESS says which of this
    /// computer's they use
    #[arg(long, value_name = "ADDRESS", requires = "web", require_equals = true)]
    lan: Option<Option<IpAddr>>,
    /// For --web: print the seats' addresses as one line of JSON
    #[arg(long, requires = "web")]
    json: bool,
}

fn parse_occupant(text: &str) -> std::result::Result<Occupant, String> {
    text.parse()
        .map_err(|why| format!("{why} (a person is `{HUMAN}`)"))
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.load()?;
        match &self.record {
            Some(path) if self.resume => self.resume_game(&game, path),
            _ => self.start_game(&game),
        }
    }

    fn start_game(&self, game: &Game) -> Result<ExitCode> {
        let ruleset = Ruleset::load(game)?;
        let seats = self.seats(game, &ruleset)?;
        if let Some(refusal) = refuse_unknown(&ruleset, seats.iter().filter_map(Occupant::bot))? {
            return Ok(refusal);
        }
        require_players(game, &ruleset, seats.len())?;
        let file = self.record.as_deref().map(RecordFile::open).transpose()?;
        if self.table.web {
            let mode = TableMode::Play {
                starts_at_once: self.bots.len() == seats.len(),
                seats,
            };
            return self.serve(game, mode, file);
        }
        let random_seed = || std::hash::RandomState::new().hash_one(()) % SEED_LIMIT;
        let seed = self.seed.unwrap_or_else(random_seed);
        let start = SavedGame {
            record: Record::heading(game, Occupant::names(&seats), seed),
            seats,
            steps: Vec::new(),
        };
        play_in_terminal(game, &ruleset, start, file)
    }

    fn resume_game(&self, game: &Game, path: &Path) -> Result<ExitCode> {
        let conflict = |record: &Record| {
            self.conflicting_flag(record)
                .or_else(|| resume::conflicting_choice(&game.selection, record))
        };
        let (game, saved, file) = resume::resume(game, path, conflict)?;
        if self.table.web {
            return self.serve(&game, TableMode::Resume(Box::new(saved)), Some(file));
        }
        play_in_terminal(&game, &Ruleset::load(&game)?, saved, Some(file))
    }

    /// The first of `--seed`, `--players` and `--bots` that `record` was not played with. Flags
    /// that agree may stay, so that `--resume` can be added to the command that began the game.
    fn conflicting_flag(&self, record: &Record) -> Option<String> {
        if let Some(seed) = self.seed
            && seed != record.seed
        {
            return Some(format!("--seed {seed}"));
        }
        if let Some(players) = self.players
            && usize::from(players) != record.players
        {
            return Some(format!("--players {players}"));
        }
        let seats = match &self.bots[..] {
            [] => return None,
            [opponent] => one_person_against(opponent, record.players),
            all => all.to_vec(),
        };
        if Occupant::names(&seats) != record.bots {
            return Some(format!("--bots {}", Occupant::names(&self.bots).join(",")));
        }
        None
    }

    fn serve(&self, game: &Game, mode: TableMode, file: Option<RecordFile>) -> Result<ExitCode> {
        self.table.serve(ServeOptions {
            game: self.game.game.clone(),
            selection: game.selection.clone(),
            mode,
            json: self.json,
            seed: self.seed,
            lan: self.lan,
            file,
        })
    }

    fn seats(&self, game: &Game, ruleset: &Ruleset) -> Result<Vec<Occupant>> {
        let asked = self.players.map(usize::from);
        let opponent = match &self.bots[..] {
            [] => {
                let mut usual = Lineup::of(game, ruleset)?.0;
                Occupant::Bot(usual.pop().expect("a lineup has a bot"))
            }
            [opponent] => opponent.clone(),
            all if asked.is_none_or(|players| players == all.len()) => return Ok(all.to_vec()),
            all => {
                let named = all.len();
                let players = counted(asked.unwrap_or_default(), "player");
                let message = format!("--bots names {named} seats, and there are to be {players}");
                let hint = "name one opponent, or who takes each seat";
                return Err(Finding::invalid(message).hint(hint).into());
            }
        };
        let players = asked.unwrap_or(*game.players.start());
        Ok(one_person_against(&opponent, players))
    }
}

/// A person in the first seat, and `opponent` in every other.
fn one_person_against(opponent: &Occupant, players: usize) -> Vec<Occupant> {
    std::iter::once(Occupant::Human)
        .chain(std::iter::repeat(opponent.clone()))
        .take(players)
        .collect()
}

fn play_in_terminal(
    game: &Game,
    ruleset: &Ruleset,
    start: SavedGame,
    mut file: Option<RecordFile>,
) -> Result<ExitCode> {
    let outcome = session::play(game, ruleset, start, file.as_mut());
    tell_if_written(file.as_ref());
    outcome?;
    Ok(ExitCode::SUCCESS)
}

fn tell_if_written(file: Option<&RecordFile>) {
    if let Some(file) = file
        && file.is_up_to_date()
    {
        eprint_line(format!("Wrote {}", file.path().display()));
    }
}
