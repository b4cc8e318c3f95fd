//! `gamepress replay`

use std::cell::Cell;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::game_args::GameArgs;
use super::paint;
use super::play::web::{Guests, TableArgs};
use super::terminal::{report, say, say_json, tell};
use crate::diag::{Code, Finding, Location, Result, counted};
use crate::playtest::{Replayed, Told, read_entries, replay};
use crate::rules::{End, Ruleset};
use crate::web::table::{Purpose, Recorded};

/// `--only` opens any later one.
const MOST_GAMES_AT_THE_TABLE: usize = 100;

/// Check recorded games, and show them move by move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress replay build-your-house games.jsonl --only 3 --web\n  \
    gamepress replay reversi tournament.pgn --positions"
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Records, the output of `check --json`, or for Reversi transcripts or PGN; - for standard input
    file: PathBuf,
    /// Replay only this game of the file, counting from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    only: Option<u64>,
    /// Show the position after every turn, not only the first and the last
    #[arg(long)]
    positions: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.load()?;
        let ruleset = Ruleset::load(&game)?;
        let name = self.file.display().to_string();
        let mut in_file = 0;
        let entries = (1..)
            .zip(read_entries(&ruleset, &name, open(&self.file)?))
            .inspect(|_| in_file += 1);
        let most = if self.table.web {
            MOST_GAMES_AT_THE_TABLE
        } else {
            usize::MAX
        };
        let entries = entries.take(self.only.map_or(most, |only| only as usize));
        let entries =
            entries.filter(|(number, _)| self.only.is_none_or(|only| only == *number as u64));

        let is_first = Cell::new(true);
        let was_shown = Cell::new(false);
        let reader = |event| match event {
            Told::Game(number, about) => {
                say(format!(
                    "{}Game {number}: {about}",
                    if is_first.replace(false) { "" } else { "\n" }
                ));
                was_shown.set(false);
            }
            Told::Words(words) => {
                say(words);
                was_shown.set(false);
            }
            Told::Position(diagram, is_first_or_last)
                if (is_first_or_last || self.positions) && !was_shown.get() =>
            {
                paint::show(&diagram);
                was_shown.set(true);
            }
            Told::Position(..) => {}
        };
        let mut games = 0;
        let mut legal = 0;
        let mut objects = Vec::new();
        let mut recorded = Vec::new();
        replay(
            &game,
            entries,
            if self.json || self.table.web {
                None
            } else {
                Some(&reader)
            },
            |replayed| {
                games += 1;
                legal += usize::from(replayed.faults.is_empty());
                report(&replayed.faults);
                objects.extend(self.json.then(|| game_json(&replayed)));
                if let Some((selection, record)) = replayed.start.filter(|_| self.table.web) {
                    let number = self.only.map_or(games, |only| only as usize);
                    let fault = replayed
                        .faults
                        .iter()
                        .next()
                        .map(|fault| fault.message.clone());
                    recorded.push(Recorded {
                        number,
                        selection,
                        record,
                        steps: replayed.steps,
                        fault,
                    });
                }
            },
        );

        if games == 0 {
            let finding = match in_file {
                0 => Finding::invalid("this file holds no games")
                    .hint("`simulate --record FILE` writes some"),
                _ => Finding::invalid(format!("this file holds only {}", counted(in_file, "game")))
                    .hint("lower --only"),
            };
            return Err(finding.at(&Location::file_named(name)).into());
        }
        if !recorded.is_empty() {
            if games == MOST_GAMES_AT_THE_TABLE {
                tell(format!(
                    "The table has the first {games} games. --only opens any other."
                ));
            }
            return self.table.serve(
                &self.game,
                Purpose::Replay(recorded),
                self.json,
                Guests::default(),
            );
        } else if self.json {
            say_json(&json!({"format": 1, "games": objects}));
        } else if games > 1 {
            say(format!("\n{legal} of {games} games are legal."));
        }
        Ok(if legal == games {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    match std::fs::File::open(path) {
        Ok(file) => Ok(Box::new(file)),
        Err(error) => {
            let finding = Finding::new(Code::MissingFile, format!("cannot read this: {error}"));
            Err(finding
                .at(&Location::file_named(path.display().to_string()))
                .hint("name a file of recorded games")
                .into())
        }
    }
}

fn game_json(replayed: &Replayed) -> serde_json::Value {
    let number = |score: &f64| {
        if score.fract() == 0.0 && score.abs() < 9e15 {
            json!(*score as i64)
        } else {
            json!(score)
        }
    };
    let mut object = json!({
        "legal": replayed.faults.is_empty(),
        "finished": matches!(replayed.end, Some(End::Over(_))),
        "scores": replayed.scores.as_ref().map(|scores| scores.iter().map(number).collect::<Vec<_>>()),
        "winner": replayed.end.and_then(End::winner),
        "winners": replayed.end.map(End::winners).unwrap_or_default(),
        "turns": replayed.turns,
        "stranded": replayed.stranded,
    });
    if let Some(fault) = replayed.faults.iter().next() {
        object["error"] = fault.message.as_str().into();
        object["code"] = fault.code.name().into();
    }
    object
}
