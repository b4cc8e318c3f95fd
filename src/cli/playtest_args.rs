//! The arguments of `simulate` and `balance`, and what both do around their games.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use super::bot_args::refuse_unknown;
use super::game_args::GameArgs;
use super::interrupt;
use super::launch::launch;
use super::play::record_file::holds_records;
use super::terminal::eprint_line;
use super::training::TrainingBar;
use super::write::{PendingFile, location_of};
use crate::diag::{Finding, Result};
use crate::game::Game;
use crate::playtest::{Axis, Bot, Lineup, StudyOptions, Watch, report};
use crate::rules::Ruleset;

const MAX_GAMES: u64 = 1_000_000_000_000;

#[derive(clap::Args)]
pub struct PlaytestArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The numbers of players, such as 4, 2,4 or 2-4 [default: all that the game allows]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = player_range)]
    players: Vec<RangeInclusive<usize>>,
    /// Games for each number of players and combination [default: 10000, or 200 with mcts; for balance, as many as it needs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// random, greedy, mcts[:ITERATIONS], learnt[:GAMES] or a script's strategy; one for all seats, or one for each [default: from the game file]
    #[arg(long, value_name = "BOT,…")]
    bots: Option<Lineup>,
    /// Play every combination of these values; may be repeated
    #[arg(long, value_name = "PATH=A,B")]
    vary: Vec<Axis>,
    /// Measure how much skill matters, by trying this stronger bot in each seat
    #[arg(long, value_name = "BOT")]
    skill: Option<Bot>,
    /// Write every game to this file, for `replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write a web page with charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Open that page when it is written
    #[arg(long, requires = "report")]
    open: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

fn player_range(text: &str) -> std::result::Result<RangeInclusive<usize>, String> {
    let (fewest, most) = text.split_once('-').unwrap_or((text, text));
    match [fewest, most].map(|count| count.trim().parse::<u16>().map(usize::from)) {
        [Ok(fewest @ 1..), Ok(most)] if fewest <= most => Ok(fewest..=most),
        _ => Err("write a number of players such as 4, or several such as 2,4 or 2-4".into()),
    }
}

impl PlaytestArgs {
    /// The game and what to play of it, or the exit code if a bot is unknown.
    pub fn load(&self) -> Result<std::result::Result<(Game, StudyOptions), ExitCode>> {
        let game = self.game.load()?;
        let named = self
            .bots
            .iter()
            .flat_map(|lineup| &lineup.0)
            .chain(&self.skill);
        if let Some(refusal) = refuse_unknown(&Ruleset::load(&game)?, named)? {
            return Ok(Err(refusal));
        }
        let mut players: Vec<usize> = self.players.iter().cloned().flatten().collect();
        players.sort_unstable();
        players.dedup();
        let options = StudyOptions {
            players,
            bots: self.bots.clone(),
            games: self.games,
            seed: self.seed,
            vary: self.vary.clone(),
            without: None,
            skill: self.skill.clone(),
        };
        Ok(Ok((game, options)))
    }

    /// Runs `play`, which Ctrl-C may stop early. If any game ended, it then writes the record and
    /// the `page`.
    pub fn play<T>(
        &self,
        bar: indicatif::ProgressBar,
        play: impl FnOnce(Watch) -> Result<T>,
        has_games: impl FnOnce(&T) -> bool,
        page: impl FnOnce(&T) -> String,
    ) -> Result<T> {
        if let Some(path) = &self.record
            && self.record == self.report
        {
            let finding = Finding::invalid("--record and --report name the same file")
                .hint("give each its own");
            return Err(finding.at(&location_of(path)).into());
        }
        let stop = interrupt::catch();
        // Both are opened now, so that a file that cannot be written does not cost a long run.
        let report = self
            .report
            .as_ref()
            .map(|path| PendingFile::create(path, report::is_ours))
            .transpose()?;
        let records = self
            .record
            .as_ref()
            .map(|path| {
                let is_ours = || File::open(path).and_then(|file| holds_records(&file));
                PendingFile::create_if(path, || is_ours().unwrap_or(false))
            })
            .transpose()?
            .map(Mutex::new);

        let training = TrainingBar::default();
        let write = |lines: &[u8]| match &records {
            Some(file) => file.lock().expect("no holder panics").append(lines),
            None => Ok(()),
        };
        let played = play(Watch {
            stop: Some(stop),
            progress: Some(&|games| bar.inc(games)),
            training: Some(&|done| training.show(done)),
            records: if records.is_some() {
                Some(&write)
            } else {
                None
            },
        });
        bar.finish_and_clear();
        let played = played?;

        if has_games(&played) {
            if let Some(file) = records {
                file.into_inner().expect("no holder panics").finish()?;
            }
            if let Some(mut file) = report {
                file.append(page(&played).as_bytes())?;
                file.finish()?;
            }
            for path in self.record.iter().chain(&self.report) {
                eprint_line(format!("Wrote {}", path.display()));
            }
            if self.open
                && let Some(path) = &self.report
            {
                launch(path);
            }
        }
        Ok(played)
    }
}
