//! Turns the events of any game into the lines of a log, for one viewer, as a rulebook would put
//! them.
//!
//! `choices` tells what a player chose, which often says where a piece went too. `moves` tells the
//! other moves, by the `roles` of their zones, and `scores` the points. A piece that the viewer does
//! not know is only counted, so the log gives away no more than the table would.

mod backstory;
mod choices;
mod moves;
mod roles;
mod scores;

use std::collections::HashMap;
use std::sync::Arc;

pub use backstory::Backstory;

use super::wording::{Clause, Landmark, Noun, Preposition, ScriptedLine, Site, Thing};
use super::{Event, LogLine, MessageId, Place, PlaceForm, Seats, Term, Throw, View, Viewer};
use crate::game::{ComponentKind, PieceId};
use roles::Role;
use scores::ScoreKeeper;

/// Icons whose names take an -s after a number, as "gold" and "wood" do not.
const COUNTABLE_ICONS: [&str; 9] = [
    "card", "coin", "crown", "gem", "heart", "key", "shield", "star", "sword",
];

/// What narration needs to know of a table script, beyond its events and places.
#[derive(Default)]
pub struct LogStyle {
    /// By component.
    pub kinds: Vec<ComponentKind>,
    /// `rules.lines`, by verb.
    pub lines: HashMap<String, Arc<ScriptedLine>>,
}

/// The setting of one step's events.
pub struct Scene<'a> {
    pub viewer: Viewer,
    pub players: usize,
    pub places: &'a [Place],
    pub backstory: &'a Backstory,
    pub style: &'a LogStyle,
    /// The position after the step, as the viewer knows it. Only an open grid needs it.
    pub table: Option<&'a View>,
}

struct Narrator<'a> {
    scene: &'a Scene<'a>,
    events: &'a [Event],
    /// The events that some line has told already.
    is_told: Vec<bool>,
    lines: Vec<LogLine>,
    /// Whose turn it is. `None` in the setup.
    turn: Option<usize>,
    /// Who chose last in this step and turn.
    chooser: Option<usize>,
    scores: ScoreKeeper,
    /// The latest line of a printed sentence: its index, the sentence, and how often it was played.
    latest_sentence: Option<(usize, &'a str, usize)>,
}

pub fn narrate(events: &[Event], scene: &Scene) -> Vec<LogLine> {
    let mut narrator = Narrator {
        scene,
        events,
        is_told: vec![false; events.len()],
        lines: Vec::new(),
        turn: scene.backstory.turn,
        chooser: None,
        latest_sentence: None,
        scores: ScoreKeeper::new(events, &scene.backstory.scores),
    };
    for index in 0..events.len() {
        if !narrator.is_told[index] {
            narrator.tell(index);
        }
    }
    narrator.lines
}

/// "Worth 2 :coin:." as "Worth 2 coins."
fn with_icons_as_words(printed: &str) -> String {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    };
    let mut text = String::new();
    let mut rest = printed;
    while let Some((before, after)) = rest.split_once(':') {
        text += before;
        rest = after;
        let Some((name, after)) = after.split_once(':').filter(|(name, _)| is_name(name)) else {
            text.push(':');
            continue;
        };
        let last_word = text.split_whitespace().next_back().unwrap_or_default();
        let is_several = last_word.parse::<i64>().is_ok_and(|count| count.abs() != 1);
        if text.ends_with(char::is_alphanumeric) {
            text.push(' ');
        }
        let is_countable = COUNTABLE_ICONS.contains(&name) && printed.is_ascii();
        text += &name.replace(['-', '_'], " ");
        if is_several && is_countable {
            text.push('s');
        }
        rest = after;
    }
    text + rest
}

impl<'a> Narrator<'a> {
    fn tell(&mut self, index: usize) {
        match &self.events[index] {
            Event::Turn(seat) => {
                self.turn = Some(*seat);
                self.chooser = None;
            }
            Event::Chose {
                seat,
                choice,
                known,
            } => {
                self.chooser = Some(*seat);
                self.tell_choice(index, *seat, choice, *known);
            }
            Event::Revealed { seat, choice } => self.tell_revealed(index, *seat, choice),
            Event::Moved { .. } => self.tell_moves(index),
            Event::Shown { zone, known, .. } => self.tell_shown(index, *zone, *known),
            Event::Shuffled { zone } => self.tell_shuffle(*zone),
            Event::Refilled { zone, from } => self.tell_refill(*zone, *from),
            Event::DealtShort {
                zone,
                wanted,
                dealt,
                ..
            } => self.tell_short_deal(*zone, *dealt, *wanted),
            Event::Threw(_) | Event::Rolled { .. } => self.tell_throws(index),
            Event::Earned { .. } => self.tell_earnings(index),
            Event::Scored { seat, score } => self.tell_score(index, *seat, *score),
            Event::Played { piece, text, known } => {
                let is_revealed = |piece| self.is_revealed(piece, index);
                if self.hears(*known) || piece.is_some_and(is_revealed) {
                    self.tell_sentence(text);
                }
            }
            Event::Said(text) => {
                let line = MessageId::Bare.with([Term::Text(text.clone())]);
                self.lines.push(line);
            }
            _ => {}
        }
    }

    /// A printed sentence, which is counted if it is played several times running.
    fn tell_sentence(&mut self, printed: &'a str) {
        let mut times = 1;
        if let Some((line, text, before)) = self.latest_sentence
            && line + 1 == self.lines.len()
            && text == printed
        {
            self.lines.pop();
            times += before;
        }
        self.latest_sentence = Some((self.lines.len(), printed, times));
        let mut text = with_icons_as_words(printed);
        if times > 1 {
            text = format!("{text} (× {times})");
        }
        self.lines
            .push(MessageId::Capitalised.with([Term::Text(text)]));
    }

    fn add(&mut self, clause: Clause) {
        self.lines.push(clause.into());
    }

    fn hears(&self, known: Seats) -> bool {
        self.scene.viewer.may_know(known, self.scene.players)
    }

    fn thing(&self, piece: PieceId, known: Seats) -> Thing {
        if self.hears(known) {
            Thing::Piece(piece)
        } else {
            Thing::unknown(piece)
        }
    }

    fn place(&self, zone: usize) -> &'a Place {
        &self.scene.places[zone]
    }

    fn role(&self, zone: usize) -> Role {
        Role::of(self.place(zone))
    }

    fn is_kind(&self, piece: PieceId, kind: ComponentKind) -> bool {
        self.scene.style.kinds.get(piece.component) == Some(&kind)
    }

    /// Takes the events from `start` on, for as long as they `belong` together. It leaves out those
    /// that are told already.
    fn take_run(&mut self, start: usize, belongs: impl Fn(&Event) -> bool) -> Vec<&'a Event> {
        let mut run = Vec::new();
        for (index, event) in self.events.iter().enumerate().skip(start) {
            if !belongs(event) {
                break;
            }
            if !std::mem::replace(&mut self.is_told[index], true) {
                run.push(event);
            }
        }
        run
    }

    /// A zone, in a sentence about the player at `subject`.
    fn site(&self, zone: usize, subject: Option<usize>) -> Noun {
        self.site_for(zone, subject, None)
    }

    /// The same, as the place where `piece` comes to lie.
    fn site_for(&self, zone: usize, subject: Option<usize>, piece: Option<PieceId>) -> Noun {
        let place = self.place(zone);
        Noun::Site(Box::new(Site {
            place: place.clone(),
            is_own: subject.is_some() && place.owner == subject,
            landmark: self.landmark(zone, piece),
        }))
    }

    /// Nobody counts the cells of an open grid, so one goes by the tile on it or beside it.
    fn landmark(&self, zone: usize, newcomer: Option<PieceId>) -> Option<(Landmark, PieceId)> {
        let table = self.scene.table?;
        let place = self.place(zone);
        let PlaceForm::OpenCell([column, row]) = place.form else {
            return None;
        };
        let tile_at = |zone: usize| table.zone(zone).first()?.known();
        if let Some(tile) = tile_at(zone).filter(|tile| Some(*tile) != newcomer) {
            return Some((Landmark::On, tile));
        }
        let neighbours = [
            (Landmark::RightOf, [column - 1, row]),
            (Landmark::LeftOf, [column + 1, row]),
            (Landmark::Below, [column, row - 1]),
            (Landmark::Above, [column, row + 1]),
        ];
        neighbours.into_iter().find_map(|(landmark, cell)| {
            let is_there = |other: &Place| {
                other.form == PlaceForm::OpenCell(cell)
                    && other.name == place.name
                    && other.owner == place.owner
            };
            let neighbour = self.scene.places.iter().position(is_there)?;
            Some((landmark, tile_at(neighbour)?))
        })
    }

    /// Whether the viewer comes to see a piece after the event at `index`, as one that is played
    /// from a hand and then discarded.
    fn is_revealed(&self, played: PieceId, index: usize) -> bool {
        for event in &self.events[index + 1..] {
            match event {
                Event::Moved { piece, known, .. } | Event::Shown { piece, known, .. }
                    if *piece == played =>
                {
                    return self.hears(*known);
                }
                Event::Turn(_) => break,
                _ => {}
            }
        }
        false
    }

    fn tell_shown(&mut self, start: usize, zone: usize, known: Seats) {
        let is_alike = |event: &Event| match event {
            Event::Shown {
                zone: other,
                known: others,
                ..
            } => (*other, *others) == (zone, known),
            _ => false,
        };
        let mut things = Vec::new();
        for event in self.take_run(start, is_alike) {
            if let Event::Shown { piece, .. } = event {
                things.push(self.thing(*piece, known));
            }
        }
        let pieces = Noun::Pieces(things);
        let owner = self.place(zone).owner;
        let players = self.scene.players;
        let witnesses: Vec<usize> = (0..players)
            .filter(|seat| known.has(*seat) && Some(*seat) != owner)
            .collect();
        let is_public = Viewer::Table.may_know(known, players);
        let clause = match (owner, &witnesses[..]) {
            (Some(owner), []) => Clause::new(owner, "look at").object(pieces),
            (Some(owner), [only]) if !is_public => Clause::new(owner, "show")
                .object(pieces)
                .with(Preposition::To, Noun::Player(*only)),
            (Some(owner), _) => Clause::new(owner, "show").object(pieces),
            (None, [only]) if !is_public => Clause::new(*only, "look at").object(pieces),
            (None, _) => {
                let line = MessageId::IsShown.with([Term::Noun(pieces)]);
                return self.lines.push(line);
            }
        };
        self.add(clause);
    }

    /// In the setup a short deal is a fault of the game, so the numbers matter.
    fn tell_short_deal(&mut self, zone: usize, dealt: usize, wanted: usize) {
        let zone = Term::Noun(self.site(zone, None));
        let [dealt, wanted] = [dealt, wanted].map(|count| Term::Number(count as f64));
        self.lines.push(match self.turn {
            Some(_) => MessageId::RunsOut.with([zone]),
            None => MessageId::RunsShort.with([zone, dealt, wanted]),
        });
    }

    fn tell_shuffle(&mut self, zone: usize) {
        let owner = self.place(zone).owner;
        let site = self.site(zone, owner);
        self.lines.push(match owner {
            Some(seat) => Clause::new(seat, "shuffle").object(site).into(),
            None => MessageId::IsShuffled.with([Term::Noun(site)]),
        });
    }

    fn tell_refill(&mut self, zone: usize, from: usize) {
        let owner = self.place(zone).owner;
        let source = Term::Noun(self.site(from, owner));
        let name = Term::Word(self.place(zone).name.clone());
        self.lines.push(match owner {
            Some(seat) => MessageId::Reshuffles.with([source, name, Term::Player(seat)]),
            None => MessageId::IsRefilled.with([source, name]),
        });
    }

    fn tell_throws(&mut self, start: usize) {
        let places = self.scene.places;
        let owner_of = |event: &Event| match event {
            Event::Rolled { zone, .. } => Some(places[*zone].owner),
            Event::Threw(_) => Some(None),
            _ => None,
        };
        let owner = owner_of(&self.events[start]);
        // A script may gather each die just before it throws it.
        let kinds = &self.scene.style.kinds;
        let belongs = |event: &Event| match event {
            Event::Moved { piece, .. } => kinds.get(piece.component) == Some(&ComponentKind::Die),
            _ => owner_of(event) == owner,
        };
        let mut things = Vec::new();
        let mut verb = "throw";
        for event in self.take_run(start, belongs) {
            let thing = match *event {
                Event::Threw(Throw::Plain { value, .. }) => Thing::Number(value),
                Event::Threw(Throw::Printed(face)) => Thing::Face(face),
                Event::Rolled { face, known, .. } if self.hears(known) => Thing::Face(face),
                Event::Rolled { piece, .. } => Thing::unknown(piece),
                _ => continue,
            };
            if matches!(thing, Thing::Face(face) if self.is_kind(face, ComponentKind::Spinner)) {
                verb = "spin";
            }
            things.push(thing);
        }
        // After a choice out of turn, either player may be the one who throws.
        let mover = self
            .turn
            .filter(|turn| self.chooser.is_none_or(|chooser| chooser == *turn));
        let faces = Noun::Pieces(things);
        self.lines.push(match owner.flatten().or(mover) {
            Some(seat) => Clause::new(seat, verb).object(faces).into(),
            None => MessageId::Thrown.with([Term::Noun(faces)]),
        });
    }
}
