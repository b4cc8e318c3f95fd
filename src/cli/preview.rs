//! `gamepress preview`: starts the preview server on the loopback address, and runs until Ctrl-C.

use std::net::Ipv4Addr;
use std::process::ExitCode;
use std::sync::Arc;

use super::game_args::GameArgs;
use super::launch::launch;
use super::terminal::{eprint_line, output_was_written, print_line};
use crate::diag::Result;
use crate::game::GameSource;
use crate::rules::ENGINES;
use crate::web::{Server, preview};

const DEFAULT_PORT: u16 = 4263;

/// Show a game in the browser, and redraw it whenever one of its files is saved
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress preview my-game --open\n  \
    gamepress preview cards.xlsx --lang ru --port 8000")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// colour, low (colour pictures on white), grey, or outline (a colouring set)
    #[arg(long)]
    ink: Option<String>,
    /// The port on 127.0.0.1; 0 picks a free one [default: 4263, or a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the page in your browser
    #[arg(long)]
    open: bool,
}

impl Args {
    pub fn run(mut self) -> Result<ExitCode> {
        self.game.choices.imply("print.ink", self.ink.as_ref());
        let path = &self.game.game;
        if !path.is_file() && !path.join("game.toml").is_file() {
            // A fault in a file can be mended while the page is open, but a wrong name cannot.
            GameSource::open(path, Arc::default(), ENGINES)?;
        }
        let server = Server::listen(Ipv4Addr::LOCALHOST.into(), self.port, DEFAULT_PORT)?;
        let url = format!("http://{}/", server.address);
        let ready = || {
            print_line(&url);
            output_was_written()?;
            eprint_line(
                "Open that address in a browser. \
                 The page follows your files as you save them. Press Ctrl+C to stop.",
            );
            if self.open {
                launch(&url);
            }
            Ok(())
        };
        match preview::run(server, path, &self.game.choices.selection(), ready)? {}
    }
}
