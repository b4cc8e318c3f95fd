//! The table's one thread: it reads the game, starts and ends games, and keeps the time.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use super::command::{Message, Screen};
use super::edition::Edition;
use super::invitation::secret;
use super::play::Play;
use super::site::TableSite;
use super::{Addresses, HUMAN, Hooks, Occupant, Options, Purpose, Recorded};
use crate::check;
use crate::diag::{Finding, Findings, Result};
use crate::game::Selection;
use crate::playtest::{Bot, Record, require_players};
use crate::web::identity::Identities;
use crate::web::watch::Watch;
use crate::web::{Server, background_threads, cannot_start};

/// How often the game's files are looked at.
const INTERVAL: Duration = Duration::from_millis(100);
/// The start screen waits this long to learn which variant to offer first. Later news still reaches it.
const TIME_TO_WEIGH: Duration = Duration::from_secs(4);

pub struct Room<'a> {
    pub options: Options,
    /// The newest that could be read.
    pub edition: Arc<Edition>,
    /// Whether the files now have an error.
    pub is_stale: bool,
    pub play: Option<Play>,
    /// Those of the last game, or for the start screen to propose.
    pub seats: Vec<Occupant>,
    /// Seats whose own address has been opened. The other people share the host's screen.
    pub joined: BTreeSet<usize>,
    pub pace: f64,
    /// The playable variants, and those of them that mend a flaw.
    pub variants: Vec<String>,
    pub mending: Vec<String>,
    /// Whether the start screen's last try came to nothing.
    pub has_refused: bool,
    /// In a replay, which of the games is open.
    pub opened: usize,
    /// Goes into pictures' names.
    pub salt: String,
    /// The host's, then each seat's.
    secrets: Vec<String>,
    address: SocketAddr,
    pub is_variant_chosen: bool,
    seed: u64,
    /// The games before this one.
    records: Vec<Record>,
    deals: u64,
    position: u64,
    watch: Watch,
    site: Arc<TableSite>,
    messages: Sender<Message>,
    pub hooks: Hooks<'a>,
}

/// Serves the table until `hooks.stop`.
pub fn run(server: Server, options: Options, hooks: Hooks) -> Result<()> {
    let (messages, inbox) = mpsc::channel();
    let mut room = Room::open(server.address, options, hooks, messages)?;
    if room.play.is_none() && room.weigh_variants()? {
        for weighed in inbox.recv_timeout(TIME_TO_WEIGH) {
            room.hear(weighed);
        }
    }
    room.publish();
    server.serve(room.site.clone())?;
    let seats = room
        .play
        .iter()
        .flat_map(Play::people)
        .map(|seat| (seat, room.url(Screen::Seat(seat))))
        .collect();
    (room.hooks.ready)(&Addresses {
        host: room.url(Screen::Host),
        seats,
    })?;

    let mut next_look = Instant::now();
    let mut kept = Vec::new();
    let mut told = Findings::default();
    while !room.hooks.stop.load(Ordering::Relaxed) {
        let wake = room.due().map_or(next_look, |due| due.min(next_look));
        let mut answered = None;
        if let Ok(message) = inbox.recv_timeout(wake.saturating_duration_since(Instant::now())) {
            answered = room.hear(message);
        } else if room.due().is_some_and(|due| due <= Instant::now()) && Instant::now() < next_look
        {
            room.play.iter_mut().for_each(Play::go_on);
        } else {
            next_look = Instant::now() + INTERVAL;
            if !room.watch.has_changed() {
                continue;
            }
            room.read(room.options.selection.clone());
        }
        room.publish();
        drop(answered);
        room.write_down(&mut kept, &mut told);
    }
    Ok(())
}

impl<'a> Room<'a> {
    fn open(
        address: SocketAddr,
        options: Options,
        hooks: Hooks<'a>,
        messages: Sender<Message>,
    ) -> Result<Room<'a>> {
        let mut watch = Watch::default();
        let salt = secret()?;
        let edition = watch.read_game(&options.game, &options.selection, |game| {
            Edition::of(game?, Identities::default(), &salt)
        })?;
        (hooks.report)(&edition.faults);
        let (seats, at_once, seed) = match &options.purpose {
            Purpose::Play {
                seats,
                at_once,
                seed,
            } => (seats.clone(), *at_once, *seed),
            Purpose::Replay(_) => (Vec::new(), false, None),
        };
        let mut room = Room {
            variants: edition.variants(),
            edition: Arc::new(edition),
            is_stale: false,
            play: None,
            joined: BTreeSet::new(),
            pace: 1.0,
            mending: Vec::new(),
            has_refused: false,
            opened: 0,
            secrets: vec![secret()?],
            is_variant_chosen: !options.selection.variants.is_empty(),
            // Too many to try against one's own hand, and few enough for any reader of JSON.
            seed: seed.map_or_else(
                || {
                    getrandom::u64()
                        .map(|bits| bits >> 11)
                        .map_err(cannot_start)
                },
                Ok,
            )?,
            records: Vec::new(),
            deals: 0,
            position: 0,
            site: Arc::new(TableSite::new(messages.clone())),
            options,
            seats,
            salt,
            address,
            watch,
            messages,
            hooks,
        };
        match room.recorded() {
            [] if at_once => room.deal()?,
            [] => {}
            _ => room.open_recorded(0)?,
        }
        Ok(room)
    }

    /// The games of a replay.
    pub fn recorded(&self) -> &[Recorded] {
        if let Purpose::Replay(games) = &self.options.purpose {
            games
        } else {
            &[]
        }
    }

    pub fn url(&self, screen: Screen) -> String {
        let own = Some(self.address.ip())
            .filter(|ip| !ip.is_unspecified())
            .unwrap_or(Ipv4Addr::LOCALHOST.into());
        let (ip, index): (IpAddr, _) = match screen {
            Screen::Host => (own, 0),
            Screen::Seat(seat) => (self.options.lan.unwrap_or(own), seat + 1),
        };
        format!(
            "http://{}/{}/",
            SocketAddr::new(ip, self.address.port()),
            self.secrets[index]
        )
    }

    fn publish(&self) {
        for (index, secret) in self.secrets.iter().enumerate() {
            let screen = index.checked_sub(1).map_or(Screen::Host, Screen::Seat);
            let (json, pictures) = self.describe(screen);
            self.site
                .publish(secret, screen, json.to_string(), pictures);
        }
    }

    /// Hands on the records if they differ from `kept`, and the faults that are not in `told`.
    fn write_down(&mut self, kept: &mut Vec<Record>, told: &mut Findings) {
        let mut faults = self
            .play
            .as_mut()
            .map(|play| std::mem::take(&mut play.faults))
            .unwrap_or_default();
        let all: Vec<Record> = self
            .records
            .iter()
            .cloned()
            .chain(self.play.as_ref().map(Play::record))
            .collect();
        if all != *kept && self.recorded().is_empty() {
            faults.keep((self.hooks.keep)(&all));
            *kept = all;
        }
        let is_new = |fault: &Finding| told.iter().all(|other| other.message != fault.message);
        let new: Findings = faults.into_iter().filter(is_new).collect();
        (self.hooks.report)(&new);
        told.extend(new);
    }

    /// Reads the files again. The last good edition stands beside an error.
    pub fn read(&mut self, selection: Selection) {
        let earlier = &self.edition;
        let salt = &self.salt;
        let read = |game: Result<_>| Edition::of(game?, earlier.identities.clone(), salt);
        let edition = self
            .watch
            .read_game(&self.options.game, &selection, read)
            .and_then(|edition| {
                if edition.faults.is_empty() || !earlier.faults.is_empty() {
                    Ok(edition)
                } else {
                    Err(edition.faults)
                }
            });
        self.is_stale = edition.is_err();
        match edition {
            Ok(edition) => {
                self.variants = edition.variants();
                self.options.selection = selection;
                self.edition = Arc::new(edition);
            }
            Err(faults) => (self.hooks.report)(&faults),
        }
    }

    /// Starts to look for variants that mend a flaw, if there could be any.
    fn weigh_variants(&self) -> Result<bool> {
        let is_worth_it =
            !self.variants.is_empty() && !self.is_variant_chosen && self.recorded().is_empty();
        if is_worth_it {
            let edition = self.edition.clone();
            let room = self.messages.clone();
            background_threads()?.spawn(move || {
                _ = room.send(Message::Weighed(check::mending_variants(&edition.game)))
            });
        }
        Ok(is_worth_it)
    }

    fn due(&self) -> Option<Instant> {
        let play = self.play.as_ref()?;
        let is_anothers_turn = play
            .awaited()
            .is_some_and(|seat| play.revealed != Some(seat) && !self.joined.contains(&seat));
        play.due(self.pace, is_anothers_turn && play.revealed.is_some())
    }

    pub fn clear_away(&mut self) {
        if let Some(play) = self.play.take() {
            self.records.push(play.record());
            self.position = play.position;
        }
    }

    pub fn deal(&mut self) -> Result<()> {
        let Edition {
            game,
            ruleset,
            strategies,
            ..
        } = &*self.edition;
        require_players(game, ruleset, self.seats.len())?;
        if let Some(why) = self
            .seats
            .iter()
            .flatten()
            .find_map(|bot| bot.require_known(strategies).err())
        {
            return Err(Finding::invalid(why).hint("choose another bot").into());
        }
        let names = self
            .seats
            .iter()
            .map(|seat| seat.as_ref().map_or(HUMAN.into(), Bot::to_string))
            .collect();
        let heading = Record {
            number: self.deals,
            ..Record::heading(game, names, self.seed)
        };
        while self.secrets.len() <= self.seats.len() {
            self.secrets.push(secret()?);
        }
        self.deals += 1;
        self.clear_away();
        let room = Some(self.messages.clone());
        self.play = Some(Play::new(
            self.edition.clone(),
            self.seats.clone(),
            heading,
            self.position,
            room,
        )?);
        Ok(())
    }

    pub fn open_recorded(&mut self, index: usize) -> Result<()> {
        let Some(Recorded {
            selection, record, ..
        }) = self.recorded().get(index)
        else {
            return Ok(());
        };
        let selection = selection.clone();
        let heading = Record {
            actions: Vec::new(),
            ..record.clone()
        };
        if selection != self.options.selection {
            self.read(selection);
        }
        let position = self.play.as_ref().map_or(0, |play| play.position);
        require_players(&self.edition.game, &self.edition.ruleset, heading.players)?;
        // Nobody is asked anything.
        let seats = vec![Some(Bot::Random); heading.players];
        self.play = Some(Play::new(
            self.edition.clone(),
            seats,
            heading,
            position,
            None,
        )?);
        self.opened = index;
        Ok(())
    }
}
