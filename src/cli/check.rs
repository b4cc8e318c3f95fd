//! `gamepress check`

use std::process::ExitCode;

use serde_json::json;

use super::paper_args::PaperArgs;
use super::terminal::{findings_json, print_findings, print_json, print_line};
use crate::check::{self, Checked};
use crate::diag::{Result, counted};
use crate::game::GameSource;
use crate::rules::ENGINES;

/// Find what is wrong with a game's print, its pieces and its play, before it is made
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress check build-your-house\n  \
    gamepress check my-game --strict --paper letter")]
pub struct Args {
    #[command(flatten)]
    game: PaperArgs,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let named = self.game.to_game_args();
        let source = GameSource::open(&named.game, Default::default(), ENGINES)?;
        let (game, faults) = source.resolve_partial(&named.choices.selection())?;
        if !faults.is_empty() {
            return Err(check::with_faults_of_print(&game, faults));
        }
        let checked = check::everything(&game);
        let findings = &checked.findings;
        if self.json {
            let mut object = findings_json(findings);
            object["checked"] = json!(checked.scope);
            print_json(&object);
        } else {
            print_findings(findings);
            print_line(summary(&checked));
        }
        let fails = findings.has_errors() || self.strict && !findings.is_empty();
        Ok(if fails {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

/// What was checked, and the verdict.
fn summary(checked: &Checked) -> String {
    let findings = &checked.findings;
    let mut lines = checked.scope.clone();
    if findings.iter().any(|finding| finding.witness.is_some()) {
        lines.push(
            "To watch a finding happen, save the output of `check --json` and give that file to \
             `replay`."
                .into(),
        );
    }
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    lines.push(match (errors, findings.iter().count() - errors) {
        (0, 0) if checked.is_unsettled => {
            "No fault was found, but not every target is settled. `simulate --games N` plays more."
                .into()
        }
        (0, 0) => "Nothing is wrong.".into(),
        (errors, warnings) => format!(
            "{} and {}.",
            counted(errors, "error"),
            counted(warnings, "warning")
        ),
    });
    lines.join("\n")
}
