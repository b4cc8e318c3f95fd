//! `gamepress balance`

use std::process::ExitCode;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::playtest_args::PlaytestArgs;
use super::terminal::{findings_json, print_findings, print_json, print_line};
use crate::balance::report::{self, Report};
use crate::balance::{self, Assessment, Parameter};
use crate::check::{Playthroughs, outside_kit, passed_over};
use crate::diag::{Findings, Result};
use crate::face::scene::with_bleed;
use crate::face::{self, Piece};
use crate::game::Game;
use crate::playtest::{Coverage, RowId, StudyOptions, Watch};
use crate::press::{PressJob, press};

/// The longer side of a card's picture in the report, in pixels.
const PICTURE_SIDE: f64 = 300.0;

/// Find the cards that are too strong or dead, a strategy that beats all, a leader who runs away, and what mends them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress balance dragon-market --players 2 --report balance.html\n  \
    gamepress balance winter-pantry --tune rules.snowflakes=4..12 --tune rules.hand_size=2,3,4"
)]
pub struct Args {
    #[command(flatten)]
    playtest: PlaytestArgs,
    /// Search these values for the setting that best meets [playtest]; may be repeated
    #[arg(long, value_name = "PATH=1..40|PATH=A,B", conflicts_with = "vary")]
    tune: Vec<Parameter>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (game, options) = match self.playtest.load()? {
            Ok(loaded) => loaded,
            Err(refusal) => return Ok(refusal),
        };
        let style = ProgressStyle::with_template(
            "{spinner} {human_pos} games; Ctrl-C tells what is known so far",
        );
        let found = self.playtest.play(
            ProgressBar::new_spinner().with_style(style.expect("a valid template")),
            |watch| self.assess(&game, &options, watch),
            |found| !found.assessment.trials.is_empty(),
            |found| report::html(&game.title, found, &pictures),
        )?;
        let trials = found.assessment.trials.iter();
        let diagnosed: Findings = trials
            .flat_map(|trial| &trial.diagnoses)
            .map(|diagnosis| outside_kit(&game, diagnosis.finding.clone()))
            .collect();
        if self.playtest.json {
            let mut findings = found.passed_over.findings.clone();
            findings.extend(diagnosed);
            let mut object = findings_json(&findings);
            object["game"] = game.source.name.as_str().into();
            for (key, value) in report::json(&found).as_object().into_iter().flatten() {
                object[key] = value.clone();
            }
            print_json(&object);
        } else {
            print_findings(&found.passed_over.findings);
            let gap = if diagnosed.is_empty() { "" } else { "\n" };
            print_line(report::text(&game.title, &found) + gap);
            print_findings(&diagnosed);
        }
        Ok(ExitCode::SUCCESS)
    }

    fn assess(&self, game: &Game, options: &StudyOptions, watch: Watch) -> Result<Report> {
        let (assessment, mut unread_keys) = if self.tune.is_empty() {
            (balance::assess(game, options, watch)?, Vec::new())
        } else {
            balance::tune(game, options, &self.tune, watch)?
        };
        let coverage = coverage_of(&assessment);
        unread_keys.extend(options.unread_keys(game, coverage.as_ref()));
        let trials = assessment.trials.iter();
        let played = Playthroughs {
            settings: trials.map(|trial| &trial.settings[..]).collect(),
            coverage,
            unread_keys: &unread_keys,
        };
        let passed_over = passed_over(game, played);
        Ok(Report {
            assessment,
            passed_over,
            unread_keys,
        })
    }
}

fn coverage_of(assessment: &Assessment) -> Option<Coverage> {
    let runs = assessment.trials.iter().flat_map(|trial| &trial.runs);
    Coverage::union(runs.map(|measured| &measured.run.coverage))
}

/// Each front as a data URL. One that cannot be drawn is left blank: telling why is for `check`.
fn pictures(game: &Game, rows: &[RowId]) -> Vec<String> {
    let address = |piece: &Piece| {
        let size = piece.front.size;
        let [width, height] = [size.width, size.height]
            .map(|side| (PICTURE_SIDE * side / size.width.max(size.height)).ceil() as u32);
        let pixels =
            face::to_pixels(&piece.front.nodes, with_bleed(size, 0.0), width, height).ok()?;
        Some(format!(
            "data:image/png;base64,{}",
            STANDARD.encode(face::to_png(&pixels.into()).ok()?)
        ))
    };
    let pieces = press(
        game,
        PressJob {
            rows: Some(rows.to_vec()),
            ..PressJob::FACES
        },
    )
    .pieces;
    pieces
        .par_iter()
        .map(|piece| address(piece).unwrap_or_else(|| "data:,".into()))
        .collect()
}
