//! `gamepress simulate`

use std::process::ExitCode;

use super::playtest_args::PlaytestArgs;
use super::terminal::{print_findings, print_json, print_line, progress};
use crate::check::{Playthroughs, passed_over};
use crate::diag::Result;
use crate::game::Game;
use crate::playtest::{Study, StudyOptions, Watch, Without, report};

/// Play many games with bots, and tell whether the game ends, how long it takes and how fair it is
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress simulate build-your-house --report report.html\n  \
    gamepress simulate reversi --bots mcts,greedy --games 100\n  \
    gamepress simulate build-your-house --players 2-4 --vary rules.hand_size=5,6,7\n  \
    gamepress simulate my-game --without \"swap hands\""
)]
pub struct Args {
    #[command(flatten)]
    playtest: PlaytestArgs,
    /// Compare the game as printed with the game without each sentence that holds these words; may be repeated
    #[arg(long, value_name = "WORDS", conflicts_with = "vary")]
    without: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (game, mut options) = match self.playtest.load()? {
            Ok(loaded) => loaded,
            Err(refusal) => return Ok(refusal),
        };
        if !self.without.is_empty() {
            options.without = Some(Without::new(&game, &self.without)?);
        }
        let bar = progress(options.total_games(&game)?, "games");
        let study = self.playtest.play(
            bar,
            |watch| study(&game, &options, watch),
            |study| !study.trials.is_empty(),
            report::html,
        )?;
        if self.playtest.json {
            print_json(&report::json(&study))
        } else {
            print_findings(&study.passed_over.findings);
            print_line(report::text(&study))
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn study(game: &Game, options: &StudyOptions, watch: Watch) -> Result<Study> {
    let mut study = options.play(game, watch)?;
    let trials = study.printed_trials().iter();
    let played = Playthroughs {
        settings: trials.map(|trial| &trial.settings[..]).collect(),
        coverage: study.coverage(),
        unread_keys: &study.unread_keys,
    };
    study.passed_over = passed_over(game, played);
    Ok(study)
}
