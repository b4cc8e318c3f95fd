//! `gamepress replay`: checks the games of a file, and shows them as text, as JSON or at the table.

use std::cell::Cell;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::game_args::GameArgs;
use super::paint;
use super::play::record_file::read_consistently;
use super::play::web::{ServeOptions, TableArgs};
use super::terminal::{eprint_line, print_json, print_line, report};
use crate::diag::{Code, Finding, Location, Result, counted};
use crate::playtest::{ReplayEvent, Replayed, read_entries, replay};
use crate::rules::{End, Ruleset};
use crate::web::table::{RecordedGame, TableMode};

/// `--only` opens any later one.
const MAX_GAMES_AT_THE_TABLE: usize = 100;
/// Below this, an `f64` holds every whole number exactly.
const MAX_EXACT_INTEGER: f64 = 9e15;

/// Check recorded games, and show them move by move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress replay build-your-house games.jsonl --only 3 --web\n  \
    gamepress replay reversi tournament.pgn --positions"
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Records, the output of `check --json`, or for Reversi transcripts or PGN; - for standard
    /// input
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
        // A list given alone has no rules until its records name their kit.
        let ruleset = match game.rules.engine {
            None => None,
            Some(_) => Some(Ruleset::load(&game)?),
        };
        let name = self.file.display().to_string();
        let only = self.only.map(|only| only as usize);
        let limit = match only {
            Some(only) => only,
            None if self.table.web => MAX_GAMES_AT_THE_TABLE,
            None => usize::MAX,
        };
        let mut games_read = 0;
        let entries = read_entries(ruleset.as_ref(), &name, open(&self.file)?)
            .take(limit)
            .map(|entry| {
                games_read += 1;
                (games_read, entry)
            })
            .filter(|(number, _)| only.is_none_or(|only| only == *number));

        let printer = ReplayPrinter {
            shows_every_position: self.positions,
            ..ReplayPrinter::default()
        };
        let print: &dyn Fn(ReplayEvent) = &|event| printer.print(event);
        let listener = (!self.json && !self.table.web).then_some(print);
        let mut games = 0;
        let mut legal = 0;
        let mut objects = Vec::new();
        let mut recorded = Vec::new();
        replay(&game, entries, listener, |replayed| {
            games += 1;
            legal += usize::from(replayed.faults.is_empty());
            report(&replayed.faults);
            if self.json {
                objects.push(game_json(&replayed));
            }
            if self.table.web {
                recorded.extend(recorded_game(only.unwrap_or(games), replayed));
            }
        });

        if games == 0 {
            let at = Location::file_named(name);
            return Err(no_such_game(games_read).at(&at).into());
        }
        if !recorded.is_empty() {
            if games == MAX_GAMES_AT_THE_TABLE {
                eprint_line(format!(
                    "The table has the first {games} games. --only opens any other."
                ));
            }
            return self.serve(recorded);
        }
        if self.json {
            print_json(&json!({"format": 1, "games": objects}));
        } else if games > 1 {
            print_line(format!("\n{legal} of {games} games are legal."));
        }
        Ok(if legal == games {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }

    fn serve(&self, games: Vec<RecordedGame>) -> Result<ExitCode> {
        let mut selection = self.game.choices.selection();
        selection.kit = games.first().and_then(|game| game.selection.kit.clone());
        self.table.serve(ServeOptions {
            game: self.game.game.clone(),
            selection,
            mode: TableMode::Replay(games),
            json: self.json,
            seed: None,
            lan: None,
            file: None,
        })
    }
}

/// Prints replays as text.
#[derive(Default)]
struct ReplayPrinter {
    shows_every_position: bool,
    has_printed_a_game: Cell<bool>,
    /// Whether the last thing printed is a position, which need not be shown twice.
    is_position_shown: Cell<bool>,
}

impl ReplayPrinter {
    fn print(&self, event: ReplayEvent) {
        match event {
            ReplayEvent::Game(number, about) => {
                if self.has_printed_a_game.replace(true) {
                    print_line("");
                }
                print_line(format!("Game {number}: {about}"));
                self.is_position_shown.set(false);
            }
            ReplayEvent::Words(words) => {
                print_line(words);
                self.is_position_shown.set(false);
            }
            ReplayEvent::Position(diagram, is_first_or_last) => {
                let is_wanted = is_first_or_last || self.shows_every_position;
                if is_wanted && !self.is_position_shown.replace(true) {
                    paint::show(&diagram);
                }
            }
        }
    }
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    let reader = std::fs::File::open(path).and_then(read_consistently);
    reader.map_err(|error| {
        Finding::new(Code::MissingFile, format!("cannot read this: {error}"))
            .at(&super::write::location_of(path))
            .hint("name a file of recorded games")
            .into()
    })
}

fn no_such_game(games_in_file: usize) -> Finding {
    if games_in_file == 0 {
        return Finding::invalid("this file holds no games")
            .hint("`simulate --record FILE` writes some");
    }
    let games = counted(games_in_file, "game");
    Finding::invalid(format!("this file holds only {games}")).hint("lower --only")
}

/// A game for the table, unless it could not even be set up.
fn recorded_game(number: usize, replayed: Replayed) -> Option<RecordedGame> {
    let (selection, record) = replayed.start?;
    let first_fault = replayed.faults.into_iter().next();
    Some(RecordedGame {
        number,
        selection,
        record,
        steps: replayed.steps,
        fault: first_fault.map(|fault| fault.message),
    })
}

/// A whole score is written without a fraction.
fn score_json(score: f64) -> serde_json::Value {
    if score.fract() == 0.0 && score.abs() < MAX_EXACT_INTEGER {
        json!(score as i64)
    } else {
        json!(score)
    }
}

fn game_json(replayed: &Replayed) -> serde_json::Value {
    let scores = replayed.scores.as_ref();
    let scores: Option<Vec<_>> = scores.map(|all| all.iter().copied().map(score_json).collect());
    let mut object = json!({
        "legal": replayed.faults.is_empty(),
        "finished": matches!(replayed.end, Some(End::Over(_))),
        "scores": scores,
        "winner": replayed.end.and_then(End::winner),
        "winners": replayed.end.map(End::winners).unwrap_or_default(),
        "leaders": replayed.end.map(End::leaders).unwrap_or_default(),
        "turns": replayed.turns,
        "stranded": replayed.stranded,
    });
    if let Some(fault) = replayed.faults.iter().next() {
        object["error"] = fault.message.as_str().into();
        object["code"] = fault.code.name().into();
    }
    object
}
