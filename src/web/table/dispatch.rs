//! What the room does with each message.
//!
//! A command that its screen may not give, or that comes too late, does nothing.

use std::sync::mpsc::Sender;

use super::command::{Command, Message, Screen};
use super::room::Room;
use crate::diag::{Finding, Result};
use crate::game::Selection;
use crate::master::Occupant;

/// The most that a page may stretch the waits by.
const MAX_PACE: f64 = 3.0;

impl Room<'_> {
    /// Returns a command's sender, for the caller to drop once the outcome is published.
    pub fn handle(&mut self, message: Message) -> Option<Sender<()>> {
        match message {
            Message::Command(screen, command, sender) => {
                if let Screen::Seat(seat) = screen {
                    self.phones.hear_from(seat);
                }
                let is_join = matches!(command, Command::Join { .. });
                let outcome = self.run_command(screen, command);
                if !is_join {
                    self.has_refused = outcome.is_err();
                }
                if let Err(faults) = outcome {
                    (self.hooks.report)(&faults);
                }
                return Some(sender);
            }
            Message::Chosen { position, choice } => {
                if let Some(game) = &mut self.game
                    && game.position == position
                {
                    game.take_choice(choice);
                }
            }
            Message::MendingVariants(variants) => {
                self.mending = variants;
                if !self.is_variant_chosen
                    && self.game.is_none()
                    && let Some(best) = self.mending.first()
                {
                    self.reload(Selection {
                        variants: vec![best.clone()],
                        ..self.options.selection.clone()
                    });
                }
            }
        }
        None
    }

    fn run_command(&mut self, screen: Screen, command: Command) -> Result<()> {
        let is_replay = self.is_replay();
        let is_host = screen == Screen::Host;
        let sets_up = is_host && self.game.is_none();
        let on_show = self.game.as_ref().map(|game| game.position);
        let is_current = |position: u64| !is_replay && on_show == Some(position);
        match command {
            Command::Join { proceeds } => self.waits_for_readers |= proceeds,
            Command::Recall { seat } if is_host => self.phones.release(seat),
            Command::Pace { pace } => self.pace = pace.clamp(0.0, MAX_PACE),
            Command::Prepare { variants, lang } if sets_up => self.prepare(variants, lang),
            Command::Start { seats } if sets_up => {
                self.seats = Occupant::parse_all(&seats).map_err(Finding::invalid)?;
                // The error may have been only in a variant that was then not chosen.
                if self.is_stale {
                    self.reload(self.options.selection.clone());
                }
                self.deal()?;
            }
            Command::Rematch { position }
                if is_current(position) && self.may_deal_again(screen) =>
            {
                self.deal()?;
            }
            Command::Leave { position } if is_current(position) && is_host => self.end_game(),
            Command::Open { game } => self.open_recorded(game)?,
            Command::Seek { step } if is_replay => {
                let all = &self.recorded()[self.opened].steps;
                let steps = all[..step.min(all.len())].to_vec();
                if let Some(game) = &mut self.game {
                    game.seek(steps);
                }
            }
            Command::Act { position, .. }
            | Command::Untick { position, .. }
            | Command::Proceed { position }
            | Command::Throw { position }
            | Command::Reveal { position }
            | Command::Hint { position }
            | Command::Undo { position }
            | Command::Vote { position, .. }
                if is_current(position) =>
            {
                self.run_player_command(screen, command);
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads the game as the start screen has chosen it.
    fn prepare(&mut self, variants: Vec<String>, lang: String) {
        let mut selection = self.options.selection.clone();
        self.is_variant_chosen |= variants != selection.variants;
        selection.variants = variants;
        if lang != self.edition.game.lang {
            selection.lang = Some(lang);
        }
        self.reload(selection);
    }

    fn run_player_command(&mut self, screen: Screen, command: Command) {
        let own = self.seats_at(screen);
        let may_choose = self.chooser_at(screen).is_some();
        let undoers = self.undoers_at(screen);
        let viewer = self.game.as_ref().map(|game| self.viewer_at(screen, game));
        let (Some(game), Some(viewer)) = (&mut self.game, viewer) else {
            return;
        };
        let is_own = |seat: &usize| own.contains(seat);
        match command {
            Command::Act { choice, .. } if may_choose => game.act(choice),
            Command::Untick { tick, .. } if may_choose => game.untick(tick),
            Command::Proceed { .. } => game.peeks.dismiss(viewer, &own),
            Command::Hint { .. } if may_choose => game.ask_for_hint(),
            Command::Throw { .. } if game.thrower().is_some_and(|seat| is_own(&seat)) => {
                game.throw();
            }
            Command::Reveal { .. } if !may_choose && screen == Screen::Host => {
                game.revealed = game.asked().filter(is_own);
            }
            Command::Undo { .. } if game.undo.is_none() => {
                game.request_undo(&undoers);
                // Whoever must agree will look at this screen.
                if screen == Screen::Host
                    && game
                        .undo
                        .as_ref()
                        .is_some_and(|undo| undo.awaits_any_of(&own))
                {
                    game.revealed = None;
                }
            }
            Command::Vote { agrees: true, .. } => game.agree_to_undo(&own),
            Command::Vote { agrees: false, .. } if !own.is_empty() => game.undo = None,
            _ => {}
        }
    }
}
