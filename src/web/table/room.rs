//! The table's event loop: it reads the game, starts and ends games, and keeps the time.
//!
//! Each turn of the loop takes one message, one move that is due, or one change of the files.
//! A move is saved before it is published, so a kill loses none that a screen has shown.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use super::command::{Message, Screen};
use super::edition::Edition;
use super::game::TableGame;
use super::invitation::secret;
use super::phones::Phones;
use super::site::TableSite;
use super::variants::{Variant, playable_variants};
use super::{Addresses, Hooks, RecordedGame, TableMode, TableOptions};
use crate::check;
use crate::diag::{Finding, Findings, Result};
use crate::game::Selection;
use crate::master::{Occupant, SavedGame};
use crate::playtest::{Bot, Record, require_players};
use crate::web::identity::Identities;
use crate::web::watch::FileWatcher;
use crate::web::{Server, background_threads, cannot_start};

/// How often the game's files are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The start screen waits this long to learn which variant to offer first. A later answer still
/// reaches it.
const VARIANT_SEARCH_WAIT: Duration = Duration::from_secs(4);
/// Too many seeds to try against one's own hand, and few enough for any reader of JSON.
const SEED_BITS: u32 = 53;

pub struct Room<'a> {
    pub options: TableOptions,
    /// The newest that could be read.
    pub edition: Arc<Edition>,
    /// Whether the files on disk have an error.
    pub is_stale: bool,
    /// Whether the last save of the records failed.
    pub is_unsaved: bool,
    pub game: Option<TableGame>,
    /// Those of the last game, or for the start screen to propose.
    pub seats: Vec<Occupant>,
    /// The people who have none share the host's screen.
    pub phones: Phones,
    /// Whether a page has opened. A program that only posts moves is not waited for when it is
    /// shown a card.
    pub waits_for_readers: bool,
    /// What every wait is multiplied by.
    pub pace: f64,
    /// The playable variants, and those of them that mend a flaw.
    pub variants: Vec<Variant>,
    pub mending: Vec<String>,
    /// Whether someone has chosen the variant, so that a mending one must not replace it.
    pub is_variant_chosen: bool,
    /// Whether the start screen's last try came to nothing.
    pub has_refused: bool,
    /// In a replay, which of the games is open.
    pub opened: usize,
    /// Goes into pictures' names.
    pub salt: String,
    pub hooks: Hooks<'a>,
    /// The host's, then each seat's.
    secrets: Vec<String>,
    address: SocketAddr,
    seed: u64,
    /// The next game's number among those of the seed.
    next_deal: u64,
    /// The games before this one.
    earlier_records: Vec<Record>,
    /// The last position of the game before this one.
    last_position: u64,
    /// The faults that the terminal has been shown.
    reported: Findings,
    watcher: FileWatcher,
    site: Arc<TableSite>,
    messages: Sender<Message>,
}

/// Serves the table until `hooks.stop`. It fails if the records cannot be saved at the start or at
/// the end. In between, the game goes on, and each move tries again.
pub fn run(server: Server, options: TableOptions, hooks: Hooks) -> Result<()> {
    let (messages, inbox) = mpsc::channel();
    let mut room = Room::open(server.address, options, hooks, messages)?;
    room.save()?;
    if room.should_look_for_mending_variants() {
        room.look_for_mending_variants()?;
        if let Ok(message) = inbox.recv_timeout(VARIANT_SEARCH_WAIT) {
            room.handle(message);
        }
    }
    room.publish();
    server.serve(room.site.clone())?;
    (room.hooks.ready)(&room.addresses())?;

    let mut next_poll = Instant::now();
    while !room.hooks.stop.load(Ordering::Relaxed) {
        let due = room.next_due();
        let wake = due.map_or(next_poll, |due| due.min(next_poll));
        let mut waiting_page = None;
        if let Ok(message) = inbox.recv_timeout(wake.saturating_duration_since(Instant::now())) {
            waiting_page = room.handle(message);
        } else if due.is_some_and(|due| (due..next_poll).contains(&Instant::now())) {
            room.advance();
        } else {
            // No save here: it touches a folder that may be watched, so one that keeps failing
            // would bring on reload after reload.
            // A record's steps are of the rules that it was opened with.
            if !room.is_replay() && room.watcher.has_changed() {
                room.reload(room.options.selection.clone());
                room.publish();
            }
            if room.phones.release_silent() {
                room.publish();
            }
            next_poll = Instant::now() + POLL_INTERVAL;
            continue;
        }
        room.save_and_report();
        room.publish();
        drop(waiting_page);
    }
    room.save()
}

fn random_seed() -> Result<u64> {
    let bits = getrandom::u64().map_err(cannot_start)?;
    Ok(bits >> (u64::BITS - SEED_BITS))
}

impl<'a> Room<'a> {
    fn open(
        address: SocketAddr,
        options: TableOptions,
        hooks: Hooks<'a>,
        messages: Sender<Message>,
    ) -> Result<Room<'a>> {
        let mut watcher = FileWatcher::default();
        let salt = secret()?;
        let edition = watcher.read_game(&options.game, &options.selection, |game| {
            Edition::of(game?, Identities::default(), &salt)
        })?;
        (hooks.report)(&edition.faults);
        let mut room = Room {
            variants: playable_variants(&edition.game, &edition.wording),
            edition: Arc::new(edition),
            is_stale: false,
            is_unsaved: false,
            game: None,
            seats: Vec::new(),
            phones: Phones::default(),
            waits_for_readers: false,
            pace: 1.0,
            mending: Vec::new(),
            is_variant_chosen: !options.selection.variants.is_empty(),
            has_refused: false,
            opened: 0,
            secrets: vec![secret()?],
            seed: options.seed.map_or_else(random_seed, Ok)?,
            next_deal: 0,
            earlier_records: Vec::new(),
            last_position: 0,
            reported: Findings::default(),
            site: Arc::new(TableSite::new(messages.clone())),
            options,
            salt,
            address,
            watcher,
            messages,
            hooks,
        };
        match &room.options.mode {
            TableMode::Play {
                seats,
                starts_at_once,
            } => {
                room.seats = seats.clone();
                if *starts_at_once {
                    room.deal()?;
                }
            }
            TableMode::Resume(saved) => room.start(SavedGame::clone(saved))?,
            TableMode::Replay(_) => room.open_recorded(0)?,
        }
        Ok(room)
    }

    /// The games of a replay.
    pub fn recorded(&self) -> &[RecordedGame] {
        match &self.options.mode {
            TableMode::Replay(games) => games,
            _ => &[],
        }
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.options.mode, TableMode::Replay(_))
    }

    pub fn url(&self, screen: Screen) -> String {
        let own: IpAddr = match self.address.ip() {
            ip if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            ip => ip,
        };
        let (ip, secret) = match screen {
            Screen::Host => (own, &self.secrets[0]),
            Screen::Seat(seat) => (self.options.lan.unwrap_or(own), &self.secrets[seat + 1]),
        };
        let address = SocketAddr::new(ip, self.address.port());
        format!("http://{address}/{secret}/")
    }

    fn addresses(&self) -> Addresses {
        let people = self.game.iter().flat_map(TableGame::people);
        Addresses {
            host: self.url(Screen::Host),
            seats: people
                .map(|seat| (seat, self.url(Screen::Seat(seat))))
                .collect(),
        }
    }

    fn publish(&self) {
        for (index, secret) in self.secrets.iter().enumerate() {
            let screen = index.checked_sub(1).map_or(Screen::Host, Screen::Seat);
            let (json, pictures) = self.state_json(screen);
            self.site
                .publish(secret, screen, json.to_string(), pictures);
        }
    }

    /// Hands on the records of all games so far.
    fn save(&mut self) -> Result<()> {
        if self.is_replay() {
            return Ok(());
        }
        let mut records = self.earlier_records.clone();
        records.extend(self.game.as_ref().map(|game| game.step.record.clone()));
        let outcome = (self.hooks.save)(&records);
        self.is_unsaved = outcome.is_err();
        outcome
    }

    /// Saves, and shows in the terminal each fault that it has not shown before.
    fn save_and_report(&mut self) {
        let mut faults = Findings::default();
        if let Some(game) = &mut self.game {
            faults = std::mem::take(&mut game.faults);
        }
        faults.keep(self.save());
        let line_of = |fault: &Finding| fault.at.as_ref().and_then(|at| at.line());
        let is_new = |fault: &Finding| {
            self.reported
                .iter()
                .all(|old| old.message != fault.message || line_of(old) != line_of(fault))
        };
        let new: Findings = faults.into_iter().filter(is_new).collect();
        (self.hooks.report)(&new);
        self.reported.extend(new);
    }

    /// Reads the files again. If they have an error, the last good edition stays.
    pub fn reload(&mut self, selection: Selection) {
        let earlier = &self.edition;
        let edition = self
            .watcher
            .read_game(&self.options.game, &selection, |game| {
                let edition = Edition::of(game?, earlier.identities.clone(), &self.salt)?;
                // An edition with something undrawn replaces only another such.
                if !edition.faults.is_empty() && earlier.faults.is_empty() {
                    return Err(edition.faults);
                }
                Ok(edition)
            });
        self.is_stale = edition.is_err();
        match edition {
            Ok(edition) => {
                self.variants = playable_variants(&edition.game, &edition.wording);
                self.has_refused = false;
                self.options.selection = selection;
                self.edition = Arc::new(edition);
            }
            Err(faults) => (self.hooks.report)(&faults),
        }
    }

    fn should_look_for_mending_variants(&self) -> bool {
        self.game.is_none() && !self.variants.is_empty() && !self.is_variant_chosen
    }

    /// Plays the variants in the background. Those that mend a flaw come back as a message.
    fn look_for_mending_variants(&self) -> Result<()> {
        let edition = self.edition.clone();
        let room = self.messages.clone();
        background_threads()?.spawn(move || {
            let variants = check::mending_variants(&edition.game);
            // The table may have closed.
            let _ = room.send(Message::MendingVariants(variants));
        });
        Ok(())
    }

    fn next_due(&self) -> Option<Instant> {
        let game = self.game.as_ref()?;
        let mut screens = game.people().map(|seat| {
            if self.phones.has(seat) {
                Screen::Seat(seat)
            } else {
                Screen::Host
            }
        });
        let is_reading = |screen| game.peeks.awaits(self.viewer_at(screen, game));
        if self.waits_for_readers && screens.any(is_reading) {
            return None;
        }
        game.next_due(self.pace, self.must_hide_hand())
    }

    /// Whether the shared screen shows one person's hand, and the next move is that of another
    /// person who sits at it. That move may be a forced one.
    fn must_hide_hand(&self) -> bool {
        let Some(game) = &self.game else {
            return false;
        };
        let here = self.seats_at(Screen::Host);
        let is_another = |seat| game.revealed != Some(seat) && here.contains(&seat);
        game.revealed.is_some() && game.thrower().or(game.step.mover).is_some_and(is_another)
    }

    /// Does what `next_due` gave the time for.
    fn advance(&mut self) {
        let must_hide_hand = self.must_hide_hand();
        match &mut self.game {
            Some(game) if must_hide_hand => game.revealed = None,
            Some(game) => game.advance(),
            None => {}
        }
    }

    /// Clears the table, and keeps the game's record as far as it goes.
    pub fn end_game(&mut self) {
        if let Some(game) = self.game.take() {
            self.last_position = game.position;
            self.earlier_records.push(game.step.record);
            self.phones.start_roll_call();
        }
    }

    /// Starts a new game for `seats`.
    pub fn deal(&mut self) -> Result<()> {
        let edition = &self.edition;
        require_players(&edition.game, &edition.ruleset, self.seats.len())?;
        for bot in self.seats.iter().filter_map(Occupant::bot) {
            bot.require_known(&edition.strategies)
                .map_err(|why| Finding::invalid(why).hint("choose another bot"))?;
        }
        let record = Record {
            number: self.next_deal,
            ..Record::heading(&edition.game, Occupant::names(&self.seats), self.seed)
        };
        self.start(SavedGame {
            record,
            seats: self.seats.clone(),
            steps: Vec::new(),
        })
    }

    /// Puts a game on the table, in place of any other. If it cannot be dealt, the other stays.
    fn start(&mut self, start: SavedGame) -> Result<()> {
        self.seats = start.seats.clone();
        while self.secrets.len() <= self.seats.len() {
            self.secrets.push(secret()?);
        }
        self.next_deal = start.record.number.wrapping_add(1);
        let room = Some(self.messages.clone());
        let on_show = self.game.as_ref();
        let position = on_show.map_or(self.last_position, |game| game.position);
        let game = TableGame::new(self.edition.clone(), start, position, room)?;
        self.end_game();
        self.phones.start_roll_call();
        self.game = Some(game);
        Ok(())
    }

    /// Puts the first position of a replay's game on the table, if there is a game `index`.
    pub fn open_recorded(&mut self, index: usize) -> Result<()> {
        let Some(recorded) = self.recorded().get(index) else {
            return Ok(());
        };
        let record = recorded.record.clone();
        if recorded.selection != self.options.selection {
            self.reload(recorded.selection.clone());
        }
        require_players(&self.edition.game, &self.edition.ruleset, record.players)?;
        let start = SavedGame {
            // With no person at the table, nobody is asked anything and nothing is hidden.
            seats: vec![Occupant::Bot(Bot::Random); record.players],
            record,
            steps: Vec::new(),
        };
        let position = self.game.as_ref().map_or(0, |game| game.position);
        self.game = Some(TableGame::new(self.edition.clone(), start, position, None)?);
        self.opened = index;
        Ok(())
    }
}
