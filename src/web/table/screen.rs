//! What each screen may see and do, and all that its page is told.

use std::sync::Arc;

use serde_json::{Value, json};

use super::HUMAN;
use super::art::Picture;
use super::command::Screen;
use super::invitation::qr_svg;
use super::play::{Hint, Play};
use super::position::Painter;
use super::room::Room;
use crate::playtest::Bot;
use crate::rules::{Seen, Viewer};

impl Room<'_> {
    /// The people who play at this screen.
    pub fn seats_at(&self, screen: Screen) -> Vec<usize> {
        let is_here = |seat: &usize| match screen {
            Screen::Host => !self.joined.contains(seat),
            Screen::Seat(own) => *seat == own,
        };
        self.play
            .iter()
            .flat_map(Play::people)
            .filter(is_here)
            .collect()
    }

    fn viewer_at(&self, screen: Screen, play: &Play) -> Viewer {
        match (screen, &self.seats_at(screen)[..], play.people().count()) {
            (Screen::Host, _, 0) => Viewer::Referee,
            (Screen::Seat(_), [seat], _) | (Screen::Host, [seat], 1) => Viewer::Seat(*seat),
            (_, here, _) => play
                .revealed
                .filter(|seat| here.contains(seat))
                .map_or(Viewer::Table, Viewer::Seat),
        }
    }

    /// The person who may choose at this screen now.
    pub fn chooser_at(&self, screen: Screen) -> Option<usize> {
        let play = self.play.as_ref()?;
        let seat = play
            .asked()
            .filter(|seat| self.seats_at(screen).contains(seat))?;
        let viewer = self.viewer_at(screen, play);
        (viewer == Viewer::Seat(seat) || viewer == Viewer::Table && !self.has_secrets(play, seat))
            .then_some(seat)
    }

    /// Whether a shared screen needs the curtain before this seat chooses.
    fn has_secrets(&self, play: &Play, seat: usize) -> bool {
        let known = |viewer| {
            let mut painter = Painter::new(play, &self.edition);
            (
                painter.position(play.step.sight(viewer), &[]),
                painter.looks,
                &play.step.sight(viewer).log,
            )
        };
        play.step.is_secret
            || play
                .step
                .places
                .iter()
                .any(|place| matches!(place.seen, Seen::Owner | Seen::Others))
            || known(Viewer::Seat(seat)) != known(Viewer::Table)
    }

    fn have_rules_changed(&self) -> bool {
        self.recorded().is_empty()
            && self
                .play
                .as_ref()
                .is_some_and(|play| play.dealt.rules != self.edition.rules)
    }

    pub fn may_deal_again(&self, screen: Screen) -> bool {
        let takes_part = screen == Screen::Host || !self.seats_at(screen).is_empty();
        takes_part && (self.have_rules_changed() || self.play.as_ref().is_some_and(Play::is_over))
    }

    /// Also gives the pictures that it names.
    pub fn describe(&self, screen: Screen) -> (Value, Vec<Arc<Picture>>) {
        let game = &self.edition.game;
        let art = &self.edition.art;
        let mut pictures: Vec<_> = art
            .rulebook
            .iter()
            .map(|page| page.picture.clone())
            .collect();
        let rulebook = art
            .rulebook
            .iter()
            .map(|page| json!({"image": page.picture.name, "text": page.text}));
        let state = json!({
            "title": game.title,
            "lang": game.lang,
            "pace": self.pace,
            "isHost": screen == Screen::Host,
            "isStale": self.is_stale,
            "hasRefused": self.has_refused && screen == Screen::Host,
            "rulebook": rulebook.collect::<Vec<_>>(),
            "setup": (screen == Screen::Host && self.play.is_none()).then(|| self.setup()),
            "game": self.play.as_ref().map(|play| self.game(screen, play, &mut pictures)),
        });
        (state, pictures)
    }

    fn setup(&self) -> Value {
        let game = &self.edition.game;
        let wording = &self.edition.wording;
        let chosen = &self.options.selection.variants;
        let others = self
            .variants
            .iter()
            .filter(|name| !self.mending.contains(name));
        let mut all: Vec<Vec<String>> =
            self.mending.iter().map(|name| vec![name.clone()]).collect();
        all.extend(std::iter::once(Vec::new()).chain(others.map(|name| vec![name.clone()])));
        if !all.contains(chosen) {
            all.insert(0, chosen.clone());
        }
        let variant = |names: &Vec<String>| {
            let label = names
                .iter()
                .map(|name| wording.word(name).replace('-', " "))
                .collect::<Vec<_>>()
                .join(" + ");
            let mends = matches!(&names[..], [name] if self.mending.contains(name));
            json!({"names": names, "label": label, "mends": mends, "isChosen": names == chosen})
        };
        json!({
            "players": [game.players.start(), game.players.end()],
            "seats": self.seats.iter().map(|seat| seat.as_ref().map_or(HUMAN.into(), Bot::to_string)).collect::<Vec<_>>(),
            "strategies": self.edition.strategies,
            "variants": all.iter().map(variant).collect::<Vec<_>>(),
            "languages": game.languages,
        })
    }

    fn game(&self, screen: Screen, play: &Play, pictures: &mut Vec<Arc<Picture>>) -> Value {
        let step = &play.step;
        let own = self.seats_at(screen);
        let chooser = self.chooser_at(screen);
        let viewer = self.viewer_at(screen, play);
        let sight = step.sight(viewer);
        let choices = chooser.map_or(&[][..], |seat| &step.sight(Viewer::Seat(seat)).choices);
        let mut painter = Painter::new(play, &self.edition);
        let is_bot = |seat: usize| match self.recorded().get(self.opened) {
            Some(recorded) => recorded
                .record
                .bots
                .get(seat)
                .is_some_and(|name| name != HUMAN),
            None => !play.is_person(seat),
        };
        let mut player = |seat: usize| json!({"name": step.seat_names[seat], "isBot": is_bot(seat), "pawn": painter.pawn(seat, sight)});
        let players: Vec<Value> = (0..play.seats.len()).map(&mut player).collect();
        let thrower = play.held.as_ref().map(|(seat, ..)| *seat);
        let is_own = |seat: &usize| own.contains(seat);
        let mut game = json!({
            "deal": play.deal,
            "position": play.position,
            "you": if let Viewer::Seat(seat) = viewer { Some(seat) } else { None },
            "players": players,
            "mover": thrower.or(step.mover).filter(|_| !play.has_failed),
            "table": painter.position(sight, choices),
            "phases": painter.phases(sight),
            "choices": painter.choices(sight, choices),
            "log": sight.log.iter().map(|line| &**line).collect::<Vec<_>>(),
            "news": sight.news,
            "mayThrow": thrower.is_some_and(|seat| is_own(&seat)) && play.undo.is_none(),
            "curtain": play.asked().filter(|seat| is_own(seat) && chooser.is_none() && viewer == Viewer::Table),
            "hint": match play.hint {
                Hint::Thinking if chooser.is_some() => json!("thinking"),
                Hint::Given(choice) if chooser.is_some() => json!(choice),
                _ => Value::Null,
            },
            "mayUndo": play.undo.is_none() && play.last_to_decide(&own).is_some(),
            "undo": play.undo.as_ref().map(|undo| json!({"by": undo.by, "mayVote": undo.awaited.iter().any(is_own)})),
            "result": step.ending.as_ref().map(|(text, winners)| json!({"text": text, "winners": winners})),
            "hasFailed": play.has_failed,
            "haveRulesChanged": self.have_rules_changed(),
            "mayDealAgain": self.recorded().is_empty() && self.may_deal_again(screen),
            "invitations": self.invitations(screen, play, pictures),
            "replay": self.replay(play),
        });
        game["looks"] = painter.looks.into();
        pictures.extend(painter.pictures);
        game
    }

    fn invitations(
        &self,
        screen: Screen,
        play: &Play,
        pictures: &mut Vec<Arc<Picture>>,
    ) -> Vec<Value> {
        let invite = |seat: usize| {
            let url = self.url(Screen::Seat(seat));
            let code = Picture::from_svg(qr_svg(&url), &self.salt);
            let invitation = json!({"seat": seat, "url": url, "image": code.name, "hasJoined": self.joined.contains(&seat)});
            pictures.push(code);
            invitation
        };
        play.people()
            .filter(|_| screen == Screen::Host && self.options.lan.is_some())
            .map(invite)
            .collect()
    }

    fn replay(&self, play: &Play) -> Option<Value> {
        let recorded = self.recorded().get(self.opened)?;
        Some(json!({
            "games": self.recorded().iter().map(|game| game.number).collect::<Vec<_>>(),
            "opened": self.opened,
            "step": play.moves.len(),
            "steps": recorded.steps.len(),
            "fault": recorded.fault,
        }))
    }
}
