//! `gamepress completions`: prints clap's completion script for a shell.

use std::process::ExitCode;

use clap::CommandFactory;

use super::terminal::print_line;
use crate::diag::Result;

/// Print a script that lets your shell complete gamepress's commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  source <(gamepress completions bash)\n  \
    gamepress completions fish > ~/.config/fish/completions/gamepress.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        // Written to memory first, since clap panics when the reader of its output has gone away.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut super::Cli::command(),
            "gamepress",
            &mut script,
        );
        print_line(String::from_utf8_lossy(&script).trim_end());
        Ok(ExitCode::SUCCESS)
    }
}
