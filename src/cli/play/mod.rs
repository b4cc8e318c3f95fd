//! `gamepress play`

mod prompt;
mod rulebook;
mod table;
pub mod web;

use std::hash::BuildHasher;
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use super::bot_args::refuse_unknown;
use super::game_args::GameArgs;
use super::terminal::tell;
use super::training::TrainingBar;
use super::write::Pending;
use crate::diag::{Finding, Result, counted};
use crate::game::Game;
use crate::playtest::{Agent, Bot, Lineup, Record, Watch, require_players};
use crate::rules::Ruleset;
use crate::web::table::{HUMAN, Purpose};
use web::{Guests, TableArgs, write_records};

/// Play a game in the browser or the terminal, against bots or other people
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress play build-your-house --web --open\n  gamepress play reversi --bots mcts\n  \
    gamepress play build-your-house --variant refill --bots human,human,greedy"
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The number of players [default: the fewest that the game allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    players: Option<u16>,
    /// Who you play against; or who takes each seat, with `human` for a person [default: from the game file]
    #[arg(long, value_name = "BOT,…", value_delimiter = ',', value_parser = seat)]
    bots: Vec<Seat>,
    /// The same seed gives the same deal [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the game to this file, for `replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    /// For --web: let phones on your network join by QR code; --lan=ADDRESS says which of this computer's they use
    #[arg(long, value_name = "ADDRESS", requires = "web", require_equals = true)]
    lan: Option<Option<IpAddr>>,
    /// For --web: print the seats' addresses as one line of JSON
    #[arg(long, requires = "web")]
    json: bool,
}

#[derive(Clone, PartialEq)]
enum Seat {
    Human,
    Bot(Bot),
}

fn seat(text: &str) -> std::result::Result<Seat, String> {
    match text.trim().eq_ignore_ascii_case(HUMAN) {
        true => Ok(Seat::Human),
        false => text
            .parse()
            .map(Seat::Bot)
            .map_err(|why| format!("{why} (a person is `{HUMAN}`)")),
    }
}

impl Seat {
    fn bot(&self) -> Option<&Bot> {
        if let Seat::Bot(bot) = self {
            Some(bot)
        } else {
            None
        }
    }

    fn name(&self) -> String {
        match self {
            Seat::Human => HUMAN.into(),
            Seat::Bot(bot) => bot.to_string(),
        }
    }
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.load()?;
        let ruleset = Ruleset::load(&game)?;
        let seats = self.seats(&game, &ruleset)?;
        let bots: Vec<Bot> = seats.iter().filter_map(Seat::bot).cloned().collect();
        if let Some(refusal) = refuse_unknown(&ruleset, &bots)? {
            return Ok(refusal);
        }
        require_players(&game, &ruleset, seats.len())?;
        // Only tried for now: a file left open through the game would be left behind by Ctrl-C.
        self.record
            .as_ref()
            .map(|path| Pending::create(path, Record::is_ours))
            .transpose()?;
        if self.table.web {
            let at_once = self.bots.len() == seats.len();
            let seats = seats.iter().map(|seat| seat.bot().cloned()).collect();
            let guests = Guests {
                lan: self.lan,
                record: self.record.as_deref(),
            };
            return self.table.serve(
                &self.game,
                Purpose::Play {
                    seats,
                    at_once,
                    seed: self.seed,
                },
                self.json,
                guests,
            );
        }
        let seed = self
            .seed
            .unwrap_or_else(|| std::hash::RandomState::new().hash_one(()) % 1_000_000_000);
        let mut record = Record::heading(&game, seats.iter().map(Seat::name).collect(), seed);
        let training = TrainingBar::default();
        let watch = Watch {
            training: Some(&|done| training.show(done)),
            ..Watch::default()
        };
        let mut agents =
            Agent::prepare(&game, &ruleset, &bots, seats.len(), seed, watch)?.into_iter();
        let agents: Vec<Option<Agent>> = seats
            .iter()
            .map(|seat| seat.bot().and_then(|_| agents.next()))
            .collect();

        let played = table::play(&ruleset.engine()?, &game, &seats, &agents, &mut record);
        if let Some(path) = &self.record {
            write_records(path, &[record])?;
            tell(format!("Wrote {}", path.display()));
        }
        played.map(|()| ExitCode::SUCCESS)
    }

    fn seats(&self, game: &Game, ruleset: &Ruleset) -> Result<Vec<Seat>> {
        let asked = self.players.map(usize::from);
        let opponent = match &self.bots[..] {
            [] => Seat::Bot(
                Lineup::of(game, ruleset)?
                    .0
                    .pop()
                    .expect("a lineup has a bot"),
            ),
            [opponent] => opponent.clone(),
            _ if asked.is_none_or(|players| players == self.bots.len()) => {
                return Ok(self.bots.clone());
            }
            _ => {
                let named = self.bots.len();
                let players = counted(asked.unwrap_or_default(), "player");
                let finding = Finding::invalid(format!(
                    "--bots names {named} seats, and there are to be {players}"
                ));
                return Err(finding
                    .hint("name one opponent, or who takes each seat")
                    .into());
            }
        };
        let players = asked.unwrap_or(*game.players.start());
        Ok(std::iter::once(Seat::Human)
            .chain(std::iter::repeat(opponent))
            .take(players)
            .collect())
    }
}
