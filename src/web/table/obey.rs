//! What the room does with each command.

use std::sync::mpsc::Sender;

use super::HUMAN;
use super::command::{Command, Message, Screen};
use super::room::Room;
use crate::diag::{Finding, Result};
use crate::game::Selection;

impl Room<'_> {
    /// Gives back a command's sender.
    pub fn hear(&mut self, message: Message) -> Option<Sender<()>> {
        match message {
            Message::Command(screen, command, sender) => {
                if let Screen::Seat(seat) = screen {
                    self.joined.insert(seat);
                }
                let outcome = self.obey(screen, command);
                self.has_refused = outcome.is_err();
                for faults in outcome.err().iter() {
                    (self.hooks.report)(faults);
                }
                return Some(sender);
            }
            Message::Thought { position, choice } => {
                self.play
                    .as_mut()
                    .filter(|play| play.position == position)?
                    .take_thought(choice);
            }
            Message::Weighed(mending) => {
                self.mending = mending;
                if let Some(best) = self
                    .mending
                    .first()
                    .filter(|_| !self.is_variant_chosen && self.play.is_none())
                {
                    self.read(Selection {
                        variants: vec![best.clone()],
                        ..self.options.selection.clone()
                    });
                }
            }
        }
        None
    }

    /// A command that this screen may not give, or that comes too late, does nothing.
    fn obey(&mut self, screen: Screen, command: Command) -> Result<()> {
        let is_replay = !self.recorded().is_empty();
        let sets_up = screen == Screen::Host && self.play.is_none();
        let is_now = |position: u64| {
            !is_replay
                && self
                    .play
                    .as_ref()
                    .is_some_and(|play| play.position == position)
        };
        match command {
            Command::Pace { pace } => self.pace = pace.clamp(0.0, 3.0),
            Command::Prepare { variants, lang } if sets_up => {
                self.is_variant_chosen |= variants != self.options.selection.variants;
                let lang = if lang == self.edition.game.lang {
                    self.options.selection.lang.clone()
                } else {
                    Some(lang)
                };
                self.read(Selection {
                    variants,
                    lang,
                    ..self.options.selection.clone()
                });
            }
            Command::Start { seats } if sets_up => {
                let occupant = |name: &String| (name != HUMAN).then(|| name.parse()).transpose();
                self.seats = seats
                    .iter()
                    .map(occupant)
                    .collect::<std::result::Result<_, String>>()
                    .map_err(Finding::invalid)?;
                self.deal()?;
            }
            Command::Rematch { position } if is_now(position) && self.may_deal_again(screen) => {
                self.deal()?
            }
            Command::Leave { position } if is_now(position) && screen == Screen::Host => {
                self.clear_away()
            }
            Command::Open { game } => self.open_recorded(game)?,
            Command::Seek { step } if is_replay => {
                let steps = self.recorded()[self.opened]
                    .steps
                    .iter()
                    .copied()
                    .take(step)
                    .collect::<Vec<_>>();
                for play in self.play.iter_mut() {
                    play.go_to(&steps);
                }
            }
            Command::Act { position, .. }
            | Command::Throw { position }
            | Command::Reveal { position }
            | Command::Hint { position }
            | Command::Undo { position }
            | Command::Vote { position, .. }
                if is_now(position) =>
            {
                self.obey_player(screen, command)
            }
            _ => {}
        }
        Ok(())
    }

    fn obey_player(&mut self, screen: Screen, command: Command) {
        let own = self.seats_at(screen);
        let chooser = self.chooser_at(screen);
        let Some(play) = &mut self.play else { return };
        let is_own = |seat: &usize| own.contains(seat);
        match (command, chooser) {
            (Command::Act { choice, .. }, Some(seat)) => play.decide(seat, choice),
            (Command::Hint { .. }, Some(_)) => play.ask_for_hint(),
            (Command::Throw { .. }, _)
                if play.held.as_ref().is_some_and(|(seat, ..)| is_own(seat)) =>
            {
                play.throw()
            }
            (Command::Reveal { .. }, None) if screen == Screen::Host => {
                play.revealed = play.asked().filter(is_own)
            }
            (Command::Undo { .. }, _) if play.undo.is_none() => play
                .last_to_decide(&own)
                .into_iter()
                .for_each(|seat| play.ask_to_undo(seat)),
            (Command::Vote { agrees: true, .. }, _) => play.agree_to_undo(&own),
            (Command::Vote { agrees: false, .. }, _) if !own.is_empty() => play.undo = None,
            _ => {}
        }
    }
}
