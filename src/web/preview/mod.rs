//! The live preview: a game's pieces, pages and findings, redrawn whenever one of its files is
//! saved.
//!
//! The calling thread watches and draws, a background pool plays the game for the findings of
//! play, and the server answers from the state that both write to.

mod snapshot;
mod state;

use std::convert::Infallible;
use std::path::Path;
use std::sync::{Arc, mpsc};

use hyper::StatusCode;

use super::http::{Reply, Request, Site};
use super::identity::Identities;
use super::watch::{self, FileWatcher};
use super::{Server, background_threads};
use crate::check;
use crate::diag::Result;
use crate::game::words::mismatched_numbers;
use crate::game::{Game, Selection, design};
use snapshot::Snapshot;
use state::SharedState;

/// Serves the game at `path` until the program ends. `ready` is called once there is something to
/// see.
pub fn run(
    server: Server,
    path: &Path,
    selection: &Selection,
    ready: impl FnOnce() -> Result<()>,
) -> Result<Infallible> {
    let shared = Arc::new(SharedState::default());
    let to_play = play_in_background(shared.clone())?;
    let mut watcher = FileWatcher::default();
    let mut identities = Identities::default();
    let mut show = |game: Result<Game>| match game {
        Ok(game) => {
            identities.follow(&game);
            let ((snapshot, mut findings), unplayed) = rayon::join(
                || Snapshot::draw(&game, &identities),
                || check::unmatched_sentences(&game),
            );
            findings.extend(unplayed);
            findings.extend(mismatched_numbers(&game));
            let has_rules = game.rules.engine.is_some();
            let version = shared.show(snapshot, findings, &identities, has_rules);
            if has_rules {
                // The thread that plays ends only with the program.
                let _ = to_play.send((version, game, identities.clone()));
            }
        }
        Err(findings) => shared.show_unreadable(findings),
    };
    let mut selection = selection.clone();
    watcher.read_game(path, &selection, &mut show);
    let (designs, asked_designs) = mpsc::channel();
    server.serve(Arc::new(PreviewSite {
        shared: shared.clone(),
        designs,
    }))?;
    ready()?;
    loop {
        match asked_designs.recv_timeout(watch::POLL_INTERVAL) {
            Ok(design) => selection.design = design,
            Err(_) if watcher.has_changed() => {}
            Err(_) => continue,
        }
        watcher.read_game(path, &selection, &mut show);
    }
}

/// Plays the newest of the games that are sent.
fn play_in_background(shared: Arc<SharedState>) -> Result<mpsc::Sender<(u64, Game, Identities)>> {
    let (sender, receiver) = mpsc::channel::<(u64, Game, Identities)>();
    background_threads()?.spawn(move || {
        while let Ok(oldest) = receiver.recv() {
            let (version, game, identities) = receiver.try_iter().last().unwrap_or(oldest);
            shared.show_played(version, check::rules_and_play(&game).findings, &identities);
        }
    });
    Ok(sender)
}

struct PreviewSite {
    shared: Arc<SharedState>,
    /// Takes the design that the page switches to. `None` is the file's own.
    designs: mpsc::Sender<Option<String>>,
}

impl Site for PreviewSite {
    fn answer(&self, request: &Request) -> Option<Reply> {
        Some(match request.path.as_str() {
            "/design" if request.is_post => {
                let named = design::all()
                    .iter()
                    .find(|design| design.name.as_bytes() == request.body);
                let _ = self.designs.send(named.map(|design| design.name.clone()));
                Reply::bare(StatusCode::NO_CONTENT)
            }
            _ if request.is_post => Reply::bare(StatusCode::METHOD_NOT_ALLOWED),
            "/" => Reply::file("index.html", include_str!("page/index.html")),
            name @ "/preview.css" => Reply::file(name, include_str!("page/preview.css")),
            name @ "/preview.js" => Reply::file(name, include_str!("page/preview.js")),
            "/state" => Reply::json(self.shared.json_unless(request.parameter("known"))?),
            path => match path
                .strip_prefix("/image/")
                .and_then(|name| self.shared.snapshot()?.svg(name))
            {
                Some(svg) => Reply::svg(svg),
                None => Reply::bare(StatusCode::NOT_FOUND),
            },
        })
    }
}
