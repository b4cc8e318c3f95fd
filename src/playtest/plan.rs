//! Plans: a few rules that a person could follow, laid over a bot that makes all other choices.
//!
//! Moves in order of priority, each with a limit, are the buy menus of Provincial (Fisher, 2012).
//! To bar a move, and see what that costs, is restricted play (Jaffe et al., "Evaluating Competitive
//! Game Balance with Restricted Play", 2012).

use std::sync::Arc;

use super::census::RowId;
use crate::diag::Result;
use crate::game::Game;
use crate::rules::{Choice, Engine, Item, Match, Place, Rng, Viewer, join_with_and};

/// From this step of a turn on a plan is set aside, since it may be keeping the turn from ending.
const MAX_PLANNED_STEPS: u32 = 100;

/// A kind of action that means the same in every game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub verb: Arc<str>,
    pub object: Object,
}

/// What a verb is done with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Object {
    /// Whichever option, or one that cannot be told from game to game.
    Any,
    Nothing,
    Row(RowId),
    Text(Arc<str>),
    /// The bits of an `f64`.
    Number(u64),
    Zone(usize),
}

impl Move {
    pub fn of(choice: &Choice) -> Move {
        let object = match (&choice.option, choice.face.or(choice.option.piece())) {
            (_, Some(piece)) => Object::Row((piece.component, piece.row)),
            (Item::Nothing, _) => Object::Nothing,
            (Item::Text(text), _) => Object::Text(text.clone()),
            (Item::Number(number), _) => Object::Number(number.to_bits()),
            (Item::Zone(zone), _) => Object::Zone(*zone),
            _ => Object::Any,
        };
        Move {
            verb: choice.verb.clone(),
            object,
        }
    }

    /// The same verb, with whichever option.
    pub fn with_any_option(&self) -> Move {
        Move {
            verb: self.verb.clone(),
            object: Object::Any,
        }
    }

    pub fn covers(&self, other: &Move) -> bool {
        self.verb == other.verb && (self.object == Object::Any || self.object == other.object)
    }

    pub fn row(&self) -> Option<RowId> {
        match self.object {
            Object::Row(row) => Some(row),
            _ => None,
        }
    }

    /// "`buy` Forge"
    pub fn in_words(&self, game: &Game, places: &[Place]) -> String {
        let verb = &self.verb;
        let object = match &self.object {
            Object::Any | Object::Nothing => return format!("`{verb}`"),
            Object::Row((component, row)) => game.components[*component].listed_name(*row),
            Object::Text(text) => format!("\"{text}\""),
            Object::Number(bits) => f64::from_bits(*bits).to_string(),
            Object::Zone(zone) => match &places[*zone] {
                Place {
                    title: Some(title), ..
                } => title.clone(),
                Place {
                    name,
                    number: Some(number),
                    ..
                } => format!("{name} {number}"),
                place => place.name.clone(),
            },
        };
        format!("`{verb}` {object}")
    }
}

/// A move that a plan makes whenever it can, up to so many times in a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Want {
    pub what: Move,
    pub limit: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// In order of priority.
    pub wants: Vec<Want>,
    /// Whether the move that was made least comes first, so that a whole set is gathered.
    pub is_set: bool,
    /// Whether the wanted verbs are used for nothing else.
    pub is_exclusive: bool,
    /// Whether it wants anything only while another seat has a higher score.
    pub only_when_behind: bool,
    /// Moves that it makes only where there is no other.
    pub barred: Vec<Move>,
    /// Whether they are barred at only every other choice, at random.
    pub is_half_barred: bool,
}

impl Plan {
    /// Always makes the first of these that it can.
    pub fn always(moves: impl IntoIterator<Item = Move>) -> Plan {
        Plan::up_to(moves, None)
    }

    pub fn up_to(moves: impl IntoIterator<Item = Move>, limit: Option<u32>) -> Plan {
        let want = |what| Want { what, limit };
        Plan {
            wants: moves.into_iter().map(want).collect(),
            ..Plan::default()
        }
    }

    pub fn never(moves: impl IntoIterator<Item = Move>) -> Plan {
        Plan {
            barred: moves.into_iter().collect(),
            ..Plan::default()
        }
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move> + Clone {
        self.wants.iter().map(|want| &want.what)
    }

    /// Narrows `offered`, which are all the match's actions, to those that it allows. `made` counts
    /// how often the mover has made each wanted move in this game.
    pub(super) fn narrow<E: Engine>(
        &self,
        current: &Match<E>,
        made: &mut Vec<u32>,
        offered: &mut Vec<usize>,
        rng: &mut Rng,
    ) -> Result<()> {
        if current.steps_this_turn >= MAX_PLANNED_STEPS {
            return Ok(());
        }
        let viewer = Viewer::Seat(current.mover);
        let move_of = |action| Move::of(&current.engine.choice(&current.state, action, viewer));
        let moves: Vec<Move> = current.actions.iter().map(move_of).collect();
        made.resize(self.wants.len(), 0);
        let mut open: Vec<usize> = (0..self.wants.len())
            .filter(|index| {
                let Want { what, limit } = &self.wants[*index];
                limit.is_none_or(|limit| made[*index] < limit)
                    && moves.iter().any(|offer| what.covers(offer))
            })
            .collect();
        if self.is_set {
            open.sort_by_key(|index| made[*index]);
        }
        if let Some(first) = open.first()
            && (!self.only_when_behind || is_behind(current)?)
        {
            made[*first] += 1;
            offered.retain(|index| self.wants[*first].what.covers(&moves[*index]));
            return Ok(());
        }
        let is_allowed = |index: &usize| {
            let offer = &moves[*index];
            let is_excluded = self.is_exclusive && self.moves().any(|own| own.verb == offer.verb);
            !is_excluded && !self.barred.iter().any(|barred| barred.covers(offer))
        };
        let is_waived = self.is_half_barred && rng.below(2) == 0;
        if !is_waived && offered.iter().any(is_allowed) {
            offered.retain(is_allowed);
        }
        Ok(())
    }

    /// What it wants: "always `buy` Shire, or else `buy` Hag (up to 2 times)".
    pub fn in_words(&self, game: &Game, places: &[Place]) -> String {
        let words = |want: &Want| {
            let what = want.what.in_words(game, places);
            match want.limit {
                None => what,
                Some(1) => format!("{what} once"),
                Some(limit) => format!("{what} up to {limit} times"),
            }
        };
        if self.is_set {
            return join_with_and(self.wants.iter().map(words));
        }
        let list: Vec<String> = self.wants.iter().map(words).collect();
        let ending = if self.is_exclusive {
            ", and nothing else"
        } else {
            ""
        };
        format!("always {}{ending}", list.join(", or else "))
    }
}

fn is_behind<E: Engine>(current: &Match<E>) -> Result<bool> {
    let scores = current.engine.scores(&current.state)?.unwrap_or_default();
    let own = scores.get(current.mover);
    Ok(scores.iter().any(|other| Some(other) > own))
}
