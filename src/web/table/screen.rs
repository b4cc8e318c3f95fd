//! What each screen may see and do, and the JSON that its page is sent.
//!
//! A phone shows one seat. The host's screen is shared by the people who have no phone, and shows
//! what all of them know until one lifts the curtain. `page/types.js` describes the JSON.

use std::sync::Arc;

use serde_json::{Value, json};

use super::RecordedGame;
use super::art::Picture;
use super::command::Screen;
use super::edition::Edition;
use super::game::{Hint, TableGame};
use super::invitation::qr_svg;
use super::room::Room;
use super::serializer::ViewSerializer;
use super::step::StepView;
use super::variants::Variant;
use crate::master::{HUMAN, Occupant, shared_screen_viewer};
use crate::rules::Viewer;

impl Room<'_> {
    /// The people who play at this screen.
    pub fn seats_at(&self, screen: Screen) -> Vec<usize> {
        let is_here = |seat: &usize| match screen {
            Screen::Host => !self.phones.has(*seat),
            Screen::Seat(own) => *seat == own,
        };
        let people = self.game.iter().flat_map(TableGame::people);
        people.filter(is_here).collect()
    }

    /// The people in whose name this screen may ask to undo. While it shows one person's hand, that
    /// is the one who asks.
    pub fn undoers_at(&self, screen: Screen) -> Vec<usize> {
        let mut seats = self.seats_at(screen);
        if let Some(game) = &self.game
            && let Viewer::Seat(shown) = self.viewer_at(screen, game)
        {
            seats.retain(|seat| *seat == shown);
        }
        seats
    }

    pub fn viewer_at(&self, screen: Screen, game: &TableGame) -> Viewer {
        match screen {
            Screen::Host => {
                shared_screen_viewer(game.people().count(), &self.seats_at(screen), game.revealed)
            }
            Screen::Seat(seat) if game.is_person(seat) => Viewer::Seat(seat),
            // A bot has taken this phone's seat in a later game.
            Screen::Seat(_) => Viewer::Table,
        }
    }

    /// The person who may choose at this screen now.
    pub fn chooser_at(&self, screen: Screen) -> Option<usize> {
        let game = self.game.as_ref()?;
        let seat = game.asked()?;
        if !self.seats_at(screen).contains(&seat) {
            return None;
        }
        let may_choose = match self.viewer_at(screen, game) {
            Viewer::Table => !self.needs_curtain(game, seat),
            viewer => viewer == Viewer::Seat(seat),
        };
        may_choose.then_some(seat)
    }

    /// Whether `seat` chooses in private, or its screen would show more than the table's does.
    fn needs_curtain(&self, game: &TableGame, seat: usize) -> bool {
        let shown_to = |viewer| {
            let view = game.step.view(viewer);
            let mut serializer = ViewSerializer::new(game, view, &self.edition);
            let awaits_tap = game.peeks.awaits(viewer);
            (
                serializer.position(&[]),
                serializer.looks,
                &view.log,
                awaits_tap,
            )
        };
        game.step.is_private || shown_to(Viewer::Seat(seat)) != shown_to(Viewer::Table)
    }

    fn have_rules_changed(&self) -> bool {
        let is_outdated = |game: &TableGame| game.dealt.rules_hash != self.edition.rules_hash;
        !self.is_replay() && self.game.as_ref().is_some_and(is_outdated)
    }

    pub fn may_deal_again(&self, screen: Screen) -> bool {
        let takes_part = screen == Screen::Host || !self.seats_at(screen).is_empty();
        let is_over = self.game.as_ref().is_some_and(TableGame::is_over);
        takes_part && (is_over || self.have_rules_changed())
    }

    /// All that a screen is told, and the pictures that this names.
    pub fn state_json(&self, screen: Screen) -> (Value, Vec<Arc<Picture>>) {
        let is_host = screen == Screen::Host;
        let mut pictures = Vec::new();
        let mut rulebook = Vec::new();
        // A rulebook prints the options, so it stays with the game that plays by them.
        let options = |edition: &Edition| edition.game.rules.values.to_json();
        let dealt = self.game.as_ref().map(|game| &game.dealt);
        let outdated = dealt.filter(|dealt| options(dealt) != options(&self.edition));
        for page in &outdated.unwrap_or(&self.edition).art.rulebook {
            pictures.push(page.picture.clone());
            rulebook.push(json!({"image": page.picture.name, "text": page.text}));
        }
        let game = self.game.as_ref();
        let mut state = json!({
            "title": self.edition.game.title,
            "lang": self.edition.game.lang,
            "pace": self.pace,
            "isHost": is_host,
            "isStale": self.is_stale,
            "hasRefused": self.has_refused && is_host,
            "rulebook": rulebook,
            "setup": (is_host && game.is_none()).then(|| self.setup_json()),
            "game": game.map(|game| self.game_json(screen, game, &mut pictures)),
        });
        if self.is_unsaved {
            state["isUnsaved"] = true.into();
        }
        (state, pictures)
    }

    /// What the start screen offers.
    fn setup_json(&self) -> Value {
        let game = &self.edition.game;
        let chosen = &self.options.selection.variants;

        // The variants that mend a flaw come first, then the standard game, then the rest.
        let mut offers: Vec<Vec<String>> = Vec::new();
        offers.extend(self.mending.iter().map(|name| vec![name.clone()]));
        offers.push(Vec::new());
        for Variant { name, .. } in &self.variants {
            if !self.mending.contains(name) {
                offers.push(vec![name.clone()]);
            }
        }
        if !offers.contains(chosen) {
            offers.insert(0, chosen.clone());
        }

        let offer_json = |names: &Vec<String>| {
            let label = |name: &String| match self.edition.wording.word(name) {
                word if word == *name => word.replace('-', " "),
                translated => translated,
            };
            let variants = self
                .variants
                .iter()
                .filter(|variant| names.contains(&variant.name));
            let about: Vec<&str> = variants.map(|variant| variant.about.as_str()).collect();
            json!({
                "names": names,
                "label": names.iter().map(label).collect::<Vec<_>>().join(" + "),
                "about": about.join(" "),
                "mends": matches!(&names[..], [name] if self.mending.contains(name)),
                "isChosen": names == chosen,
            })
        };
        json!({
            "players": [game.players.start(), game.players.end()],
            "seats": Occupant::names(&self.seats),
            "strategies": self.edition.strategies,
            "variants": offers.iter().map(offer_json).collect::<Vec<_>>(),
            "languages": game.languages,
        })
    }

    fn game_json(
        &self,
        screen: Screen,
        game: &TableGame,
        pictures: &mut Vec<Arc<Picture>>,
    ) -> Value {
        let step = &game.step;
        let own = self.seats_at(screen);
        let is_own = |seat: &usize| own.contains(seat);
        let viewer = self.viewer_at(screen, game);
        let view = step.view(viewer);
        let chooser = self.chooser_at(screen);
        let choices = chooser.map_or(&[][..], |seat| &step.view(Viewer::Seat(seat)).choices);

        let mut serializer = ViewSerializer::new(game, view, &self.edition);
        let mut players = Vec::new();
        for (seat, name) in step.seat_names.iter().enumerate() {
            let is_bot = self.is_bot(game, seat);
            players.push(json!({
                "name": name,
                "isBot": is_bot,
                "pawn": serializer.pawn(seat),
                "hasPicked": step.have_picked.contains(&seat),
                "hasPhone": screen == Screen::Host && game.is_person(seat) && self.phones.has(seat),
            }));
        }
        let you = match viewer {
            Viewer::Seat(seat) => Some(seat),
            _ => None,
        };
        let mover = if game.has_failed {
            None
        } else {
            game.thrower().or(step.mover)
        };
        let curtain = match (viewer, chooser) {
            (Viewer::Table, None) => game.asked().filter(is_own),
            _ => None,
        };
        let hint = match game.hint {
            Hint::Thinking if chooser.is_some() => json!("thinking"),
            Hint::Given(choice) if chooser.is_some() => json!(choice),
            _ => Value::Null,
        };
        let undo = game.undo.as_ref();
        let undo = undo.map(|undo| json!({"by": undo.by, "mayVote": undo.awaits_any_of(&own)}));
        let ending = step.ending.as_ref();

        let mut json = json!({
            "deal": game.deal,
            "position": game.position,
            "you": you,
            "players": players,
            "mover": mover,
            "table": serializer.position(choices),
            "phases": serializer.phases(),
            "choices": serializer.choices(choices),
            "log": view.log.iter().map(|line| &**line).collect::<Vec<_>>(),
            "news": view.news,
            "mayThrow": undo.is_none() && game.thrower().is_some_and(|seat| is_own(&seat)),
            "curtain": curtain,
            "hint": hint,
            "mayUndo": undo.is_none() && step.history.last_to_decide(&self.undoers_at(screen)).is_some(),
            "undo": undo,
            "result": ending.map(|(text, winners)| json!({"text": text, "winners": winners})),
            "hasFailed": game.has_failed,
            "haveRulesChanged": self.have_rules_changed(),
            "mayDealAgain": !self.is_replay() && self.may_deal_again(screen),
            "invitations": self.invitations(screen, game, pictures),
            "replay": self.replay_json(game),
        });
        json["seatsHere"] = json!(own);
        json["selection"] = json!(chooser.and_then(|seat| serializer.selection(seat)));
        json["secretPick"] = json!(serializer.secret_pick());
        json["mayProceed"] =
            (game.undo.is_none() && !own.is_empty() && game.peeks.awaits(viewer)).into();
        json["recap"] = recap_json(game, view, &self.undoers_at(screen));
        json["undoVote"] = json!(game.undo.as_ref().map(|undo| json!({
            "voters": undo.awaited(),
            "givesALook": step.history.would_undo_give_a_look(undo.by),
        })));
        json["takenBack"] = json!(
            game.taken_back
                .map(|undo| json!({"by": undo.by, "gaveALook": undo.gave_a_look}))
        );
        json["looks"] = serializer.looks.into();
        pictures.extend(serializer.pictures);
        json
    }

    /// In a replay, only the record knows who played.
    fn is_bot(&self, game: &TableGame, seat: usize) -> bool {
        let Some(recorded) = self.recorded().get(self.opened) else {
            return !game.is_person(seat);
        };
        let name = recorded.record.bots.get(seat);
        name.is_some_and(|name| name != HUMAN)
    }

    /// A QR code for each person's seat. They hold the seats' secrets, so only the host gets them.
    fn invitations(
        &self,
        screen: Screen,
        game: &TableGame,
        pictures: &mut Vec<Arc<Picture>>,
    ) -> Vec<Value> {
        let mut invitations = Vec::new();
        if screen != Screen::Host || self.options.lan.is_none() {
            return invitations;
        }
        for seat in game.people() {
            let url = self.url(Screen::Seat(seat));
            let code = Picture::from_svg(qr_svg(&url), &self.salt);
            invitations.push(json!({
                "seat": seat,
                "url": url,
                "image": code.name,
                "hasJoined": self.phones.has(seat),
            }));
            pictures.push(code);
        }
        invitations
    }

    fn replay_json(&self, game: &TableGame) -> Option<Value> {
        let recorded = self.recorded().get(self.opened)?;
        let finding = |game: &RecordedGame| {
            let (code, message) = game.record.witness_of.as_ref()?;
            // A witness is cut off where its finding comes true, unless it takes a whole game.
            let step = game.record.result.is_none().then_some(game.steps.len());
            Some(json!({"code": code, "message": message, "step": step}))
        };
        Some(json!({
            "findings": self.recorded().iter().map(finding).collect::<Vec<_>>(),
            "games": self.recorded().iter().map(|game| game.number).collect::<Vec<_>>(),
            "opened": self.opened,
            "step": game.step.history.steps().len(),
            "steps": recorded.steps.len(),
            "fault": recorded.fault,
        }))
    }
}

/// Where each step's lines start in the log, from the latest choice of one of `seats` on. The page
/// makes its account of the others' moves from these.
fn recap_json(game: &TableGame, view: &StepView, seats: &[usize]) -> Value {
    const MAX_STEPS: usize = 200;

    let own_step = game.step.history.steps_through_choice_of(seats);
    let first = own_step.max(view.log_starts.len().saturating_sub(MAX_STEPS));
    json!({
        "starts": view.log_starts.get(first..).unwrap_or_default(),
        "isFromSetup": first == 0,
    })
}
