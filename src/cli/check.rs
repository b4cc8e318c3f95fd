//! `gamepress check`

use std::process::ExitCode;

use serde_json::json;

use super::game_args::GameArgs;
use super::terminal::{finding_json, say, say_json, write_findings};
use crate::check::{self, Checked};
use crate::diag::{Result, counted};

/// Find what is wrong with a game's print, its pieces and its play, before it is made
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress check build-your-house\n  \
    gamepress check my-game --strict --set print.paper=letter")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let checked = match self.game.load() {
            Ok(game) => check::everything(&game),
            Err(findings) if self.json => Checked { findings, scope: Vec::new() },
            Err(findings) => return Err(findings),
        };
        let Checked { findings, scope } = &checked;
        if self.json {
            let findings: Vec<_> = findings.iter().map(finding_json).collect();
            say_json(&json!({"format": 1, "findings": findings, "checked": scope}));
        } else {
            write_findings(findings, &mut std::io::stdout());
            say(summary(&checked));
        }
        let fails = findings.has_errors() || self.strict && !findings.is_empty();
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn summary(Checked { findings, scope }: &Checked) -> String {
    let mut lines = scope.clone();
    if findings.iter().any(|finding| finding.witness.is_some()) {
        lines.push(
            "To watch a finding happen, save the output of `check --json` and give that file to `replay`.".into(),
        );
    }
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    lines.push(match (errors, findings.iter().count() - errors) {
        (0, 0) => "Nothing is wrong.".into(),
        (errors, warnings) => format!("{} and {}.", counted(errors, "error"), counted(warnings, "warning")),
    });
    lines.join("\n")
}
