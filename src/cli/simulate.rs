//! `gamepress simulate`

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use super::bot_args::refuse_unknown;
use super::game_args::GameArgs;
use super::interrupt;
use super::launch::launch;
use super::terminal::{progress, say, say_json, tell};
use super::training::TrainingBar;
use super::write::Pending;
use crate::diag::{Finding, Location, Result};
use crate::playtest::{Axis, Bot, Lineup, Plan, Record, Watch, report};
use crate::rules::Ruleset;

const MOST_GAMES: u64 = 1_000_000_000_000;

/// Play many games with bots, and tell whether the game ends, how long it takes and how fair it is
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress simulate build-your-house --report report.html\n  \
    gamepress simulate reversi --bots mcts,greedy --games 100\n  \
    gamepress simulate build-your-house --players 2-4 --vary rules.hand_size=5,6,7")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The numbers of players, such as 4, 2,4 or 2-4 [default: all that the game allows]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = player_range)]
    players: Vec<RangeInclusive<usize>>,
    /// Games for each number of players and combination [default: 10000, or 200 with mcts]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// random, greedy, mcts[:ITERATIONS], learnt[:GAMES] or a script's strategy; one for all seats, or one for each [default: from the game file]
    #[arg(long, value_name = "BOT,…")]
    bots: Option<Lineup>,
    /// Play every combination of these values, and rank them; may be repeated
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
    json: bool,
}

fn player_range(text: &str) -> std::result::Result<RangeInclusive<usize>, String> {
    let (fewest, most) = text.split_once('-').unwrap_or((text, text));
    match [fewest, most].map(|count| count.trim().parse::<u16>().map(usize::from)) {
        [Ok(fewest @ 1..), Ok(most)] if fewest <= most => Ok(fewest..=most),
        _ => Err("write a number of players such as 4, or several such as 2,4 or 2-4".into()),
    }
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.load()?;
        let named = self.bots.iter().flat_map(|lineup| &lineup.0).chain(&self.skill);
        if let Some(refusal) = refuse_unknown(&Ruleset::load(&game)?, named)? {
            return Ok(refusal);
        }
        let mut players: Vec<usize> = self.players.into_iter().flatten().collect();
        players.sort_unstable();
        players.dedup();
        let plan =
            Plan { players, bots: self.bots, games: self.games, seed: self.seed, vary: self.vary, skill: self.skill };
        let total = plan.total_games(&game)?;
        if let Some(path) = self.record.as_ref().filter(|path| Some(*path) == self.report.as_ref()) {
            let finding = Finding::invalid("--record and --report name the same file").hint("give each its own");
            return Err(finding.at(&Location::file_named(path.display().to_string())).into());
        }
        let stop = interrupt::catch();
        // Both are opened now, so that a file that cannot be written does not cost a long run.
        let page = self.report.as_ref().map(|path| Pending::create(path, report::is_ours)).transpose()?;
        let records =
            self.record.as_ref().map(|path| Pending::create(path, Record::is_ours)).transpose()?.map(Mutex::new);

        let bar = progress(total, "games");
        let training = TrainingBar::default();
        let write =
            |lines: &[u8]| records.iter().try_for_each(|file| file.lock().expect("no holder panics").append(lines));
        let watch = Watch {
            stop: Some(stop),
            progress: Some(&|games| bar.inc(games)),
            training: Some(&|done| training.show(done)),
            records: if records.is_some() { Some(&write) } else { None },
        };
        let study = plan.play(&game, watch);
        bar.finish_and_clear();
        let study = study?;

        if !study.trials.is_empty() {
            if let Some(file) = records {
                file.into_inner().expect("no holder panics").finish()?;
            }
            if let Some(mut file) = page {
                file.append(report::html(&study).as_bytes())?;
                file.finish()?;
            }
            self.record.iter().chain(&self.report).for_each(|path| tell(format!("Wrote {}", path.display())));
            self.report.iter().filter(|_| self.open).for_each(launch);
        }
        if self.json {
            say_json(&report::json(&study))
        } else {
            say(report::text(&study))
        }
        Ok(ExitCode::SUCCESS)
    }
}
