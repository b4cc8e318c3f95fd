//! Tells what a verb does with the card that it picks, from where its cards go and not from its
//! name: taking a card, playing it, throwing it away and aiming at it all look alike in a choice.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::draws::row_of;
use crate::game::PieceId;
use crate::playtest::RowId;
use crate::rules::{Choice, Event, Item, Place, Seen};

/// Whose zone a card lies in, as the chooser sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Own,
    Common,
    Rival,
}

/// One use of a verb. The same word may mean something else for a card that lies elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Usage {
    pub verb: Arc<str>,
    pub origin: Origin,
    pub component: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The card becomes the chooser's.
    Gain,
    /// It is used where it lies, or put away, and is never anyone's.
    Spend,
    /// The chooser's own card is laid out in front of them, or its words are played.
    Play,
    /// What is most often done with a player's own cards, though it may be to get rid of them.
    Use,
}

/// The card that a choice picks, and how. A die is worth what it shows, and is no card.
pub fn picked_card(choice: &Choice, seat: usize, places: &[Place]) -> Option<(PieceId, Usage)> {
    let (Item::Piece { piece, zone, .. }, None) = (&choice.option, choice.face) else {
        return None;
    };
    let piece = piece.known()?;
    let usage = Usage {
        verb: choice.verb.clone(),
        origin: match places[*zone].owner {
            Some(owner) if owner == seat => Origin::Own,
            Some(_) => Origin::Rival,
            None => Origin::Common,
        },
        component: piece.component,
    };
    Some((piece, usage))
}

/// What became of the cards that one usage picked.
#[derive(Clone, Copy, Default)]
struct Fates {
    picks: u64,
    /// Those that a player had put where they lay.
    placed: u64,
    /// Those that went to a zone of the chooser's, and those that were played there or by words.
    kept: u64,
    played: u64,
}

/// The evidence of some games.
#[derive(Clone, Default)]
pub struct Evidence {
    fates: BTreeMap<Usage, Fates>,
    /// The rows that have lain in a player's zone.
    owned: BTreeSet<RowId>,
    /// By component: how often a player's card that was not picked was next offered to that player,
    /// and to another.
    next_offers: BTreeMap<usize, [u64; 2]>,
}

impl Evidence {
    pub fn merge(&mut self, other: Evidence) {
        for (usage, more) in other.fates {
            let fates = self.fates.entry(usage).or_default();
            fates.picks += more.picks;
            fates.placed += more.placed;
            fates.kept += more.kept;
            fates.played += more.played;
        }
        self.owned.extend(other.owned);
        for (component, [kept, passed]) in other.next_offers {
            let counts = self.next_offers.entry(component).or_default();
            *counts = [counts[0] + kept, counts[1] + passed];
        }
    }

    pub fn roles(&self) -> Roles {
        let mut by_usage = BTreeMap::new();
        for (usage, fates) in &self.fates {
            let is_usual = |count: u64| 2 * count > fates.picks;
            // In a draft a hand is only lent, so to keep one of its cards is to take it.
            let offers = self.next_offers.get(&usage.component);
            let is_drafted = offers.is_some_and(|[kept, passed]| passed > kept);
            let is_commonest = self.fates.iter().all(|(other, theirs)| {
                (other.origin, other.component) != (Origin::Own, usage.component)
                    || theirs.picks <= fates.picks
            });
            let role = match usage.origin {
                Origin::Own if is_drafted && is_usual(fates.kept) => Some(Role::Gain),
                Origin::Own if is_usual(fates.played) => Some(Role::Play),
                Origin::Own => is_commonest.then_some(Role::Use),
                _ if is_usual(fates.kept) => Some(Role::Gain),
                Origin::Common => (!is_usual(fates.placed)).then_some(Role::Spend),
                Origin::Rival => None,
            };
            by_usage.insert(usage.clone(), role);
        }
        Roles {
            by_usage,
            owned: self.owned.clone(),
        }
    }
}

#[derive(Default)]
pub struct Roles {
    by_usage: BTreeMap<Usage, Option<Role>>,
    owned: BTreeSet<RowId>,
}

impl Roles {
    /// `None` where the card is only a target, or is got rid of.
    pub fn of(&self, usage: &Usage, row: RowId) -> Option<Role> {
        match self.by_usage.get(usage) {
            // To put away a card that could be someone's is to deny it to them.
            Some(Some(Role::Spend)) if self.owned.contains(&row) => None,
            Some(role) => *role,
            None => (usage.origin == Origin::Common).then_some(Role::Spend),
        }
    }
}

/// Follows the picked cards of one thread's games.
#[derive(Clone, Default)]
pub struct FateTracker {
    pub evidence: Evidence,
    /// The cards picked in this turn, each with its chooser, and whether it has been kept or played.
    pending: Vec<(PieceId, usize, Usage, [bool; 2])>,
    /// The pieces that have come from a player's zone to a common one.
    placed: BTreeSet<PieceId>,
    /// Each card that was left in a hand, and whose that was.
    left: BTreeMap<PieceId, usize>,
}

impl FateTracker {
    /// `mover` made the choice that these events start with.
    pub fn hear(&mut self, events: &[Event], mover: usize, places: &[Place]) {
        for event in events {
            match event {
                Event::Offered { choice } => self.offer(choice, mover, places),
                Event::Chose { seat, choice, .. } => {
                    if let Some((piece, usage)) = picked_card(choice, *seat, places) {
                        self.left.remove(&piece);
                        let fates = self.evidence.fates.entry(usage.clone()).or_default();
                        fates.picks += 1;
                        fates.placed += u64::from(self.placed.contains(&piece));
                        self.settle(|other| other == piece);
                        self.pending.push((piece, *seat, usage, [false; 2]));
                    }
                }
                Event::Moved {
                    piece, from, to, ..
                } => self.follow(*piece, &places[*from], &places[*to]),
                Event::Played {
                    piece: Some(piece), ..
                } => {
                    for (.., [_, is_played]) in
                        self.pending.iter_mut().filter(|one| one.0 == *piece)
                    {
                        *is_played = true;
                    }
                }
                Event::Turn(_) => self.settle(|_| true),
                _ => {}
            }
        }
    }

    pub fn end_game(&mut self) {
        self.settle(|_| true);
        self.placed.clear();
        self.left.clear();
    }

    fn offer(&mut self, choice: &Choice, mover: usize, places: &[Place]) {
        if let Some((piece, usage)) = picked_card(choice, mover, places)
            && usage.origin == Origin::Own
            && let Some(earlier) = self.left.insert(piece, mover)
        {
            let counts = self.evidence.next_offers.entry(piece.component);
            counts.or_default()[usize::from(earlier != mover)] += 1;
        }
    }

    fn follow(&mut self, piece: PieceId, from: &Place, to: &Place) {
        if to.owner.is_some() {
            self.evidence.owned.insert(row_of(piece));
        } else if from.owner.is_some() {
            self.placed.insert(piece);
        } else if to.seen == Seen::Nobody {
            self.placed.remove(&piece);
        }
        let picks = self.pending.iter_mut();
        for (.., [is_kept, is_played]) in
            picks.filter(|one| (one.0, Some(one.1)) == (piece, to.owner))
        {
            *is_played |= !*is_kept && to.seen == Seen::All;
            *is_kept = true;
        }
    }

    /// Counts the fates of the pending cards that are `done`.
    fn settle(&mut self, is_done: impl Fn(PieceId) -> bool) {
        for (_, _, usage, [is_kept, is_played]) in self.pending.extract_if(.., |one| is_done(one.0))
        {
            let fates = self.evidence.fates.entry(usage).or_default();
            fates.kept += u64::from(is_kept);
            fates.played += u64::from(is_played);
        }
    }
}
