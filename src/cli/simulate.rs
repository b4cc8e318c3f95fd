//! `gamepress simulate`

use std::process::ExitCode;

use super::playtest_args::PlaytestArgs;
use super::terminal::{print_json, print_line, progress};
use crate::diag::Result;
use crate::playtest::report;

/// Play many games with bots, and tell whether the game ends, how long it takes and how fair it is
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress simulate build-your-house --report report.html\n  \
    gamepress simulate reversi --bots mcts,greedy --games 100\n  \
    gamepress simulate build-your-house --players 2-4 --vary rules.hand_size=5,6,7"
)]
pub struct Args {
    #[command(flatten)]
    playtest: PlaytestArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (game, options) = match self.playtest.load()? {
            Ok(loaded) => loaded,
            Err(refusal) => return Ok(refusal),
        };
        let bar = progress(options.total_games(&game)?, "games");
        let study = self.playtest.play(
            bar,
            |watch| options.play(&game, watch),
            |study| !study.trials.is_empty(),
            report::html,
        )?;
        if self.playtest.json {
            print_json(&report::json(&study))
        } else {
            print_line(report::text(&study))
        }
        Ok(ExitCode::SUCCESS)
    }
}
