//! The table's routes. Each starts with a screen's secret, and gives only what was published for
//! that screen. A page follows the game by long polling on `state`, and posts commands to `do`.

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard};

use hyper::StatusCode;
use tokio::sync::watch;

use super::art::Picture;
use super::command::{Message, Screen};
use crate::web::http::{Reply, Request, Site};

/// Past this many, a screen keeps only the pictures that it shows now.
const MAX_PICTURES: usize = 5000;

/// For whoever comes with no secret, or a wrong one.
const DOOR: &str = include_str!("page/door.html");

macro_rules! page_files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("page/", $name))),)*] };
}

const FILES: &[(&str, &str)] = &page_files! {
    "table.css" "pieces.css" "account.js" "area.js" "blocks.js" "choices.js" "dialogs.js" "dice.js"
    "dom.js" "input.js" "layout.js" "lights.js" "main.js" "motion.js" "pieces.js" "placing.js"
    "recap.js" "replay.js" "seat.js" "server.js" "start.js" "status.js" "surfaces.js" "table.js"
    "viewport.js" "words.js" "zones.js"
};

pub struct TableSite {
    /// By secret.
    screens: Mutex<HashMap<String, Published>>,
    /// Wakes the requests that wait for a change.
    news: watch::Sender<()>,
    room: Sender<Message>,
}

struct Published {
    screen: Screen,
    /// Grows only when `json` changes, so it tells nothing of what others do in secret.
    version: u64,
    json: String,
    /// Those that this screen has been told of.
    pictures: HashMap<String, Arc<Picture>>,
}

impl TableSite {
    pub fn new(room: Sender<Message>) -> TableSite {
        TableSite {
            screens: Mutex::default(),
            news: watch::Sender::new(()),
            room,
        }
    }

    fn screens(&self) -> MutexGuard<'_, HashMap<String, Published>> {
        self.screens.lock().expect("no holder panics")
    }

    pub fn publish(&self, secret: &str, screen: Screen, json: String, pictures: Vec<Arc<Picture>>) {
        let mut screens = self.screens();
        let new = || Published {
            screen,
            version: 0,
            json: String::new(),
            pictures: HashMap::new(),
        };
        let published = screens.entry(secret.into()).or_insert_with(new);
        if published.json == json {
            return;
        }
        if published.pictures.len() > MAX_PICTURES {
            published.pictures.clear();
        }
        for picture in pictures {
            published.pictures.insert(picture.name.clone(), picture);
        }
        published.json = json;
        published.version += 1;
        self.news.send_replace(());
    }

    /// `None` if the page has this version already.
    fn state(&self, secret: &str, known: Option<u64>) -> Option<Reply> {
        let screens = self.screens();
        let Published { version, json, .. } = screens
            .get(secret)
            .filter(|now| known != Some(now.version))?;
        Some(Reply::json(format!(
            "{{\"version\":{version},\"state\":{json}}}"
        )))
    }

    /// Hands a command to the room, and answers with the state that it leads to.
    fn command(&self, secret: &str, screen: Screen, body: &[u8]) -> Option<Reply> {
        let Ok(command) = serde_json::from_slice(body) else {
            return Some(Reply::bare(StatusCode::BAD_REQUEST));
        };
        let (done, outcome) = mpsc::channel();
        // Both fail once the room has dealt with the command, or has closed.
        let _ = self.room.send(Message::Command(screen, command, done));
        let _ = outcome.recv();
        self.state(secret, None)
    }
}

impl Site for TableSite {
    fn answer(&self, request: &Request) -> Option<Reply> {
        let missing = || Reply::page(StatusCode::NOT_FOUND, DOOR);
        let path = request.path.strip_prefix('/').unwrap_or_default();
        let (secret, rest) = path.split_once('/').unwrap_or((path, ""));
        if let Some((name, text)) = FILES
            .iter()
            .find(|(name, _)| secret == "page" && *name == rest)
        {
            return Some(Reply::file(name, text));
        }
        if path.is_empty() {
            return Some(Reply::page(StatusCode::OK, DOOR));
        }
        let Some(screen) = self.screens().get(secret).map(|published| published.screen) else {
            return Some(missing());
        };
        match (request.is_post, rest) {
            (true, "do") => self.command(secret, screen, &request.body),
            (true, _) => Some(Reply::bare(StatusCode::METHOD_NOT_ALLOWED)),
            (false, "") => Some(Reply::file("index.html", include_str!("page/index.html"))),
            (false, "state") => self.state(secret, request.parameter("known")),
            (false, name) => {
                let picture = self
                    .screens()
                    .get(secret)
                    .and_then(|published| published.pictures.get(name).cloned());
                Some(picture.map_or_else(missing, |picture| Reply::svg(picture.svg().into())))
            }
        }
    }

    fn news(&self) -> Option<watch::Receiver<()>> {
        Some(self.news.subscribe())
    }
}
