//! `gamepress preview`

mod server;
mod state;
mod view;
mod watch;

use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use super::STACK_SIZE;
use super::game_args::GameArgs;
use super::terminal::{say, tell};
use crate::check;
use crate::diag::{Finding, Findings, Result};
use crate::files::{FilePath, Files};
use crate::game::{Game, GameSource};
use state::Shared;
use view::Snapshot;
use watch::Watch;

/// Show a game in the browser, and redraw it whenever one of its files is saved
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress preview my-game\n  gamepress preview cards.xlsx --lang ru --port 8000")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The port on 127.0.0.1; 0 picks a free one [default: 4263, or a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let path = &self.game.game;
        if !path.is_file() && !path.join("game.toml").is_file() {
            // A fault in a file can be mended while the page is open, but a wrong name cannot.
            GameSource::open(path, Arc::default())?;
        }
        let server = server::listen(self.port)?;
        let shared = Arc::new(Shared::default());
        let to_play = play_in_background(shared.clone())?;
        let refresh = || {
            let files = Arc::new(Files::default());
            let game =
                GameSource::open(path, files.clone()).and_then(|source| source.resolve(&self.game.choices.selection()));
            let named = if path.is_dir() { path.join("game.toml") } else { path.clone() };
            // What a game that cannot be read lacks may be a whole folder.
            let folder = game.is_err().then(|| FilePath::Disk(named.clone()).parent());
            if let Some(update) = show(game, &shared) {
                // The thread that plays ends only with the program.
                let _ = to_play.send(update);
            }
            files.touched().into_iter().chain([FilePath::Disk(named)]).chain(folder).collect()
        };
        let mut watch = Watch::default();
        watch.follow(refresh);
        say(format!("http://{}/", server.server_addr()));
        tell("Open that address in a browser. The page follows your files as you save them. Press Ctrl+C to stop.");
        server::answer_in_background(server, &shared)?;
        loop {
            watch.wait_for_change();
            watch.follow(refresh);
        }
    }
}

/// Draws the game for the page. If it has rules to check, gives it back with the number of this update.
fn show(game: Result<Game>, shared: &Shared) -> Option<(u64, Game)> {
    match game {
        Ok(game) => {
            let (view, findings) = Snapshot::draw(&game);
            let has_rules = game.rules.engine.is_some();
            let update = shared.show(Some(view), findings, has_rules);
            has_rules.then_some((update, game))
        }
        Err(findings) => {
            shared.show(None, findings, false);
            None
        }
    }
}

/// Plays the games that are sent, on threads of its own, so that a save never waits for them.
fn play_in_background(shared: Arc<Shared>) -> Result<mpsc::Sender<(u64, Game)>> {
    let threads = rayon::current_num_threads().saturating_sub(1).max(1);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build().map_err(cannot_start)?;
    let (sender, receiver) = mpsc::channel::<(u64, Game)>();
    pool.spawn(move || {
        while let Ok(oldest) = receiver.recv() {
            let (update, game) = receiver.try_iter().last().unwrap_or(oldest);
            shared.add_play_findings(update, check::rules_and_play(&game).findings);
        }
    });
    Ok(sender)
}

fn cannot_start(error: impl std::fmt::Display) -> Findings {
    Finding::limit(format!("cannot start the preview: {error}")).hint("try --threads 1").into()
}
