//! The lines about what players choose.
//!
//! "Player 1 plays the Ace" also says that the Ace has left the hand, so a choice takes in the moves
//! that follow from it at once. They may also show the viewer a card that was hidden when it was
//! chosen.

use std::collections::HashMap;

use super::Narrator;
use super::backstory::Pick;
use super::roles::Role;
use crate::game::{ComponentKind, PieceId};
use crate::rules::wording::{Clause, Noun, Preposition, Scripted, Thing};
use crate::rules::{
    Choice, ChoiceStep, Event, Item, MessageId, PieceView, Reason, Seats, Seen, Term,
};

/// With these a piece in play acts, or is acted on, and stays where it is. If it moves after all,
/// that is news.
const COMBAT_VERBS: [&str; 13] = [
    "activate", "attack", "bite", "block", "damage", "defend", "guard", "heal", "hit", "protect",
    "shoot", "strike", "target",
];
const TRAVEL_VERBS: [&str; 12] = [
    "advance", "drive", "fly", "go", "hop", "jump", "move", "run", "sail", "step", "travel", "walk",
];
const PLACING_VERBS: [&str; 5] = ["drop", "lay", "place", "play", "put"];
const GIVING_VERBS: [&str; 9] = [
    "give", "lend", "offer", "pass", "pay", "return", "sell", "send", "show",
];
const TAKING_VERBS: [&str; 7] = ["borrow", "buy", "draw", "pick", "pull", "steal", "take"];
/// With these the first part of an option is only the means, and the second is the object.
const CLAIMING_VERBS: [&str; 4] = ["capture", "claim", "mark", "occupy"];
const TRADING_VERBS: [&str; 3] = ["exchange", "swap", "trade"];

/// For each chosen piece, the index of the event that moves or shows it.
type Sequels = HashMap<PieceId, usize>;

fn is_among(verb: &str, verbs: &[&str]) -> bool {
    verbs.iter().any(|own| own.eq_ignore_ascii_case(verb))
}

/// How a verb leads on to a player, a zone or a piece.
fn preposition(verb: &str, noun: &Noun) -> Preposition {
    match noun {
        Noun::Player(_) if is_among(verb, &TRADING_VERBS) => Preposition::With,
        Noun::Pieces(_) if is_among(verb, &TRADING_VERBS) => Preposition::For,
        Noun::Pieces(_) if is_among(verb, &TAKING_VERBS) => Preposition::With,
        _ if is_among(verb, &TAKING_VERBS) => Preposition::From,
        _ if is_among(verb, &GIVING_VERBS) || is_among(verb, &TRAVEL_VERBS) => Preposition::To,
        _ => Preposition::On,
    }
}

impl Narrator<'_> {
    pub(super) fn tell_choice(&mut self, index: usize, seat: usize, choice: &Choice, known: Seats) {
        let backstory = self.scene.backstory;
        let pick = Pick {
            seat,
            choice: choice.clone(),
            known,
        };
        if self.scene.places.is_empty() {
            let verb = Term::Text(choice.verb.to_string());
            let line = MessageId::Chooses.with([Term::Player(seat), verb]);
            return self.lines.push(line);
        }
        match choice.step {
            _ if backstory.is_secret => self.tell_secret_pick(index, pick),
            ChoiceStep::Tick => {}
            ChoiceStep::Confirm if backstory.ticks.is_empty() => self.tell_empty_selection(seat),
            ChoiceStep::Confirm => self.tell_picks(index, &backstory.ticks),
            ChoiceStep::Whole => self.tell_picks(index, &[pick]),
        }
    }

    pub(super) fn tell_revealed(&mut self, index: usize, seat: usize, choice: &Choice) {
        let pick = Pick {
            seat,
            choice: choice.clone(),
            known: Seats::ALL,
        };
        self.tell_picks(index, &[pick]);
    }

    /// The verb of a selection is that of the ticks that were on offer.
    fn tell_empty_selection(&mut self, seat: usize) {
        let verb = self.events.iter().find_map(|event| match event {
            Event::Offered { choice } if choice.step == ChoiceStep::Tick => Some(&*choice.verb),
            _ => None,
        });
        self.add(Clause::new(seat, verb.unwrap_or("pick")).object(Noun::Nothing));
    }

    /// Once all have picked, each piece that then moves gets the line of its pick.
    fn tell_secret_pick(&mut self, index: usize, pick: Pick) {
        let player = Term::Player(pick.seat);
        let option = self.noun(&pick.choice.option, pick.seat, None);
        self.lines.push(match option {
            Some(option) if self.hears(pick.known) => {
                MessageId::PicksInSecret.with([player, Term::Noun(option)])
            }
            _ => MessageId::ChoosesInSecret.with([player]),
        });
        let mut picks = self.scene.backstory.secret_picks.clone();
        picks.push(pick);
        picks.sort_by_key(|pick| pick.seat);
        let sequels = self.sequels(index, &picks);
        picks.retain(|pick| {
            let piece = pick.choice.option.piece();
            piece.is_some_and(|piece| sequels.contains_key(&piece))
        });
        for own in picks.chunk_by(|a, b| a.seat == b.seat) {
            self.tell_alike(index, own, &sequels);
        }
    }

    /// One seat's picks with one verb, which took effect with the event at `index`.
    fn tell_picks(&mut self, index: usize, picks: &[Pick]) {
        let sequels = self.sequels(index, picks);
        let is_plain = |pick: &Pick| pick.choice.targets().is_empty();
        for alike in picks.chunk_by(|a, b| is_plain(a) && is_plain(b)) {
            self.tell_alike(index, alike, &sequels);
        }
    }

    /// The moves of the chosen pieces that follow at once. A later move of a hidden piece is left
    /// out, since joining the two would tell that it is the same one.
    fn sequels(&self, index: usize, picks: &[Pick]) -> Sequels {
        let mut chosen = Vec::new();
        for Pick { choice, .. } in picks {
            chosen.extend(choice.option.piece());
            if is_among(&choice.verb, &TRADING_VERBS) {
                chosen.extend(choice.targets().iter().filter_map(Item::piece));
            }
        }
        let mut sequels = Sequels::new();
        let mut is_at_once = true;
        for (index, event) in self.events.iter().enumerate().skip(index + 1) {
            let (piece, is_in_plain_sight) = match event {
                Event::Moved { piece, from, .. } => {
                    let from = self.place(*from);
                    (piece, from.owner.is_none() && from.seen == Seen::All)
                }
                Event::Shown { piece, .. } => (piece, false),
                Event::Played { .. }
                | Event::Said(_)
                | Event::Earned { .. }
                | Event::Scored { .. } => continue,
                _ => break,
            };
            if sequels.len() == chosen.len() {
                break;
            }
            if !chosen.contains(piece) || sequels.contains_key(piece) {
                is_at_once = false;
            } else if is_at_once || is_in_plain_sight {
                sequels.insert(*piece, index);
            }
        }
        sequels
    }

    /// Whether the viewer knows what was picked, if only from what became of it.
    fn knows_option(&self, pick: &Pick, sequels: &Sequels) -> bool {
        let piece = pick.choice.option.piece();
        let sequel = piece.and_then(|piece| sequels.get(&piece));
        let is_shown = sequel.is_some_and(|index| match &self.events[*index] {
            Event::Moved { known, .. } | Event::Shown { known, .. } => self.hears(*known),
            _ => false,
        });
        self.hears(pick.known) || is_shown
    }

    /// One line, for one pick or for several that have no targets.
    fn tell_alike(&mut self, index: usize, picks: &[Pick], sequels: &Sequels) {
        let first = &picks[0];
        let Pick { seat, choice, .. } = first;
        let script = self.scene.style.lines.get(&*choice.verb);
        if script.is_none() && self.is_told_by_next(index, first) {
            return;
        }
        let is_bare = choice.option == Item::Nothing;
        if script.is_none() && is_bare && is_among(&choice.verb, &["done", "stop"]) {
            return self.tell_stop(index, *seat, &choice.verb);
        }
        let mut things = Vec::new();
        let mut others = Vec::new();
        for pick in picks {
            let is_known = self.knows_option(pick, sequels);
            match (&pick.choice.option, pick.choice.face) {
                (Item::Piece { piece, .. }, _) if !is_known => {
                    things.push(thing_of(*piece).unnamed())
                }
                (Item::Piece { .. }, Some(face)) => things.push(Thing::Face(face)),
                (Item::Piece { piece, .. }, None) => things.push(thing_of(*piece)),
                (option, _) if is_known => others.extend(self.noun(option, *seat, None)),
                _ => {
                    let line = MessageId::ChoosesInSecret.with([Term::Player(*seat)]);
                    return self.lines.push(line);
                }
            }
        }
        if !things.is_empty() {
            others.insert(0, Noun::Pieces(things));
        }
        let option = if others.len() > 1 {
            Some(Noun::Several(others))
        } else {
            others.pop()
        };
        let is_known = picks.len() == 1 && self.knows_option(first, sequels);
        let targets = if is_known {
            self.targets(first)
        } else {
            Vec::new()
        };
        let mut details = Vec::new();
        for (name, detail) in choice.details.iter().filter(|_| is_known) {
            details.extend(
                self.part(first, detail)
                    .map(|noun| (name.to_string(), noun)),
            );
        }

        let mut clause = self.clause(first, option.clone(), targets.clone());
        self.take_in_moves(index, picks, sequels, &mut clause);
        if is_known {
            clause.remarks.extend(remarks(choice, &details));
        }
        if script.is_some_and(|line| line.is_silent()) {
            return;
        }
        clause.script = script.map(|line| Scripted {
            line: line.clone(),
            player: *seat,
            parts: option.into_iter().chain(targets).collect(),
            details,
        });
        self.add(clause);
    }

    /// It ends the turn, or else only a part of it. That is no news if there was nothing else to do.
    fn tell_stop(&mut self, index: usize, seat: usize, verb: &str) {
        let is_turn = |event: &Event| matches!(event, Event::Turn(_));
        let is_offer = |event: &&Event| matches!(event, Event::Offered { .. });
        if self.turn == Some(seat) && self.events[index..].iter().any(is_turn) {
            self.add(Clause::new(seat, "end turn"));
        } else if self.events.iter().filter(is_offer).count() > 1 {
            self.add(Clause::new(seat, verb));
        }
    }

    /// Whether the next line says it all, as "Player 1 draws 2 cards" does for `draw`.
    fn is_told_by_next(&self, index: usize, pick: &Pick) -> bool {
        let is_bare = pick.choice.option == Item::Nothing;
        let draws = |zone: &usize| self.place(*zone).owner == Some(pick.seat);
        match (&*pick.choice.verb, self.events.get(index + 1)) {
            ("draw", Some(Event::Moved { to, .. })) => is_bare && draws(to),
            ("shuffle", Some(Event::Shuffled { zone })) => {
                is_bare || pick.choice.option == Item::Zone(*zone)
            }
            ("draw", Some(Event::Refilled { .. })) => is_bare,
            ("roll" | "throw" | "spin", Some(Event::Threw(_) | Event::Rolled { .. })) => {
                is_bare && self.turn == Some(pick.seat)
            }
            ("score", Some(Event::Earned { seat, reason, .. })) => {
                let words = match &pick.choice.option {
                    Item::Text(words) => words,
                    _ => return false,
                };
                *seat == pick.seat && *reason == Reason::Words(words.clone())
            }
            _ => false,
        }
    }

    /// An option or a part of one, in a sentence about `seat` in which `piece` may be laid there.
    fn noun(&self, item: &Item, seat: usize, piece: Option<PieceId>) -> Option<Noun> {
        Some(match item {
            Item::Nothing => return None,
            Item::Seat(other) if *other == seat => Noun::Oneself,
            Item::Seat(other) => Noun::Player(*other),
            Item::Zone(zone) => self.site_for(*zone, Some(seat), piece),
            Item::Piece { piece, .. } => Noun::Pieces(vec![thing_of(*piece)]),
            Item::List(items) => {
                let nouns = items.iter().filter_map(|item| self.noun(item, seat, piece));
                Noun::Several(nouns.collect())
            }
            _ => Noun::Words(Term::of_item(item, self.scene.places).into()),
        })
    }

    fn targets(&self, pick: &Pick) -> Vec<Noun> {
        let targets = pick.choice.targets().iter();
        targets.filter_map(|item| self.part(pick, item)).collect()
    }

    /// A target or a detail. The event of a secret pick names its pieces for the chooser, so a viewer
    /// who only learns the option later is told only of one that lies face up.
    fn part(&self, pick: &Pick, item: &Item) -> Option<Noun> {
        match item {
            Item::Piece { piece, zone, .. }
                if self.scene.backstory.is_secret
                    && !self.hears(pick.known)
                    && self.place(*zone).seen != Seen::All =>
            {
                Some(Noun::Pieces(vec![thing_of(*piece).unnamed()]))
            }
            Item::List(items) => {
                let nouns = items.iter().filter_map(|item| self.part(pick, item));
                Some(Noun::Several(nouns.collect()))
            }
            _ => self.noun(item, pick.seat, pick.choice.option.piece()),
        }
    }

    /// Who does what to whom.
    fn clause(&self, pick: &Pick, option: Option<Noun>, targets: Vec<Noun>) -> Clause {
        let Pick { seat, choice, .. } = pick;
        let verb = &*choice.verb;
        let mut clause = Clause::new(*seat, verb);
        let Some(option) = option else {
            return clause;
        };
        let holder = match choice.option {
            Item::Piece { zone, .. } => self.place(zone).owner,
            _ => None,
        };
        let named = match &option {
            Noun::Pieces(things) => match things[..] {
                [Thing::Piece(piece)] => Some(piece),
                _ => None,
            },
            _ => None,
        };
        let is_fight = is_among(verb, &COMBAT_VERBS) || verb == "fight";
        let mut targets = targets.into_iter();
        match (holder, named) {
            (_, Some(piece)) if is_fight && targets.len() > 0 => {
                clause.subject = Noun::Owned(holder.unwrap_or(*seat), piece);
                clause.object = targets.next();
            }
            (_, Some(_)) if is_among(verb, &CLAIMING_VERBS) && targets.len() > 0 => {
                clause.object = targets.next();
                clause = clause.with(Preposition::With, option);
            }
            (Some(holder), Some(_)) if is_fight && holder == *seat && verb == "attack" => {
                clause = clause.with(Preposition::With, option);
            }
            (Some(holder), _) if holder != *seat && is_among(verb, &TAKING_VERBS) => {
                clause = clause
                    .object(option)
                    .with(Preposition::From, Noun::Player(holder));
            }
            (Some(holder), Some(piece)) if holder != *seat => {
                clause = clause.object(Noun::Owned(holder, piece));
            }
            _ if matches!(option, Noun::Site(_)) && is_among(verb, &TRAVEL_VERBS) => {
                clause = clause.with(Preposition::To, option);
            }
            _ if matches!(option, Noun::Player(_)) && is_among(verb, &TRADING_VERBS) => {
                clause = clause.with(Preposition::With, option);
            }
            _ if matches!(option, Noun::Player(_)) && verb == "spy" => {
                clause = clause.with(Preposition::On, option);
            }
            _ => clause = clause.object(option),
        }
        let is_about_pieces = matches!(choice.option, Item::Piece { .. });
        for target in targets {
            match target {
                Noun::Words(_) | Noun::Several(_) => clause.remarks.push(Term::Bare(target)),
                Noun::Pieces(_) if !is_about_pieces => {
                    clause = clause.with(Preposition::With, target);
                }
                _ => clause = clause.with(preposition(verb, &target), target),
            }
        }
        clause
    }

    /// Marks the moves that go without saying as told, and adds where they lead if the choice
    /// leaves that open.
    fn take_in_moves(
        &mut self,
        index: usize,
        picks: &[Pick],
        sequels: &Sequels,
        clause: &mut Clause,
    ) {
        let Pick { seat, choice, .. } = &picks[0];
        let verb = &*choice.verb;
        if let Item::Zone(zone) = choice.option {
            return self.take_in_arrivals(index, zone, &picks[0], clause);
        }
        let mut destinations = Vec::new();
        for Pick { choice, .. } in picks {
            let Item::Piece { piece, zone, .. } = choice.option else {
                continue;
            };
            let is_fight =
                is_among(verb, &COMBAT_VERBS) || verb == "fight" && !choice.targets().is_empty();
            if is_fight && self.role(zone) != Role::Hand {
                continue;
            }
            let traded = choice.targets().iter().filter_map(Item::piece);
            for moved in piece.known().into_iter().chain(traded) {
                let Some(&sequel) = sequels.get(&moved) else {
                    continue;
                };
                self.is_told[sequel] = true;
                if let Event::Moved { to, .. } = self.events[sequel]
                    && !destinations.contains(&to)
                {
                    destinations.push(to);
                }
            }
        }
        let [to] = destinations[..] else {
            return;
        };
        if !clause.complements.is_empty() {
            return;
        }
        let noun = match self.place(to).owner {
            _ if self.role(to) == Role::Space => {
                self.site_for(to, Some(*seat), choice.option.piece())
            }
            Some(owner) if owner != *seat && !matches!(clause.object, Some(Noun::Owned(..))) => {
                Noun::Player(owner)
            }
            _ => return,
        };
        let preposition = match preposition(verb, &noun) {
            Preposition::From => Preposition::To,
            other => other,
        };
        clause.complements.push((preposition, noun));
    }

    /// To choose a zone is often to put tokens there, or to lay a card there.
    fn take_in_arrivals(&mut self, index: usize, zone: usize, pick: &Pick, clause: &mut Clause) {
        let is_placing = is_among(&pick.choice.verb, &PLACING_VERBS);
        let mut things = Vec::new();
        let mut first = None;
        for (index, event) in self.events.iter().enumerate().skip(index + 1) {
            let Event::Moved {
                piece, to, known, ..
            } = *event
            else {
                break;
            };
            let is_card = self.is_kind(piece, ComponentKind::Deck);
            if to == zone && (is_placing || !is_card) {
                self.is_told[index] = true;
                things.push(self.thing(piece, known));
                first = first.or(Some(piece));
            }
        }
        if is_placing && !things.is_empty() {
            let site = self.site_for(zone, Some(pick.seat), first);
            clause.object = Some(Noun::Pieces(things));
            clause.complements.insert(0, (Preposition::On, site));
        }
    }
}

fn thing_of(piece: PieceView) -> Thing {
    match piece {
        PieceView::Unknown { back } => Thing::unknown(back),
        PieceView::Seen(id) | PieceView::Remembered(id) | PieceView::Turned(id) => Thing::Piece(id),
    }
}

/// What goes in brackets: how a piece is turned, where it stands, and the other named parts.
fn remarks(choice: &Choice, details: &[(String, Noun)]) -> Vec<Term> {
    let mut remarks = Vec::new();
    for (name, noun) in details {
        let mut items = choice.details.iter();
        let item = items.find(|(own, _)| **own == **name).map(|(_, item)| item);
        match (name.as_str(), item) {
            ("turn", Some(Item::Number(degrees))) => remarks.extend(Term::of_turn(*degrees)),
            ("spot", Some(Item::Text(spot))) => remarks.push(Term::of_spot(spot)),
            (_, Some(Item::Flag(true))) => remarks.push(Term::Word(name.clone())),
            (_, Some(Item::Flag(false))) => {}
            _ => {
                let terms = [Term::Word(name.clone()), Term::Bare(noun.clone())];
                remarks.push(MessageId::Labelled.with(terms).into());
            }
        }
    }
    remarks
}
