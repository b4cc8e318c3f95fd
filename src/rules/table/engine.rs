//! A table script as an engine.

use std::collections::HashSet;

use super::action::{Action, Named};
use super::offer::Pick;
use super::play::Step;
use super::run::{Runner, State};
use super::view::Listener;
use crate::diag::{Code, Finding, Result};
use crate::rules::{
    Choice, Event, GameType, Outcome, Place, Playable, Rng, Searchable, Seats, Stream, View,
    Viewable, Viewer,
};

/// How many of a choice's actions an audit has each strategy rate.
const AUDITED_ACTIONS: usize = 40;

impl Runner<'_> {
    fn set_up(
        &self,
        players: usize,
        chance: &mut Rng,
        events: Option<&mut Vec<Event>>,
    ) -> Result<State> {
        if !(1..=self.layout().most_players).contains(&players) {
            let finding = Finding::invalid(format!("the game has no zones for {players} players"));
            return Err(finding.hint("raise `players` under [game]").into());
        }
        let mut state = self.start(players)?;
        state.play.get_mut().spare = Rng::new(chance.clone().bits(), 0, Stream::Bots);
        self.run(&mut state, true, chance, Listener { events, told: 0 })
            .map(|()| state)
    }

    #[inline]
    fn take(
        &self,
        state: &mut State,
        action: &Action,
        chance: &mut Rng,
        events: Option<&mut Vec<Event>>,
    ) -> Result<()> {
        *state.search.get_mut() = None;
        let listener = Listener {
            events,
            told: state.play.get_mut().log.entries.len(),
        };
        if state.play.get_mut().step == Step::Pause {
            return self.run(state, true, chance, listener);
        }
        let pick = self.pick(state, action)?;
        let is_answered = state.play.get_mut().answer(pick, self.layout());
        if is_answered {
            self.run(state, false, chance, listener)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn run(
        &self,
        state: &mut State,
        begins: bool,
        chance: &mut Rng,
        mut listener: Listener,
    ) -> Result<()> {
        state.play.get_mut().chance.clone_from(chance);
        let run = self.advance(state, begins, &mut listener);
        chance.clone_from(&state.play.get_mut().chance);
        // Also what led up to a fault, which may be its cause.
        listener.catch_up(self, state.play.get_mut());
        run
    }

    #[inline]
    fn pick(&self, state: &State, action: &Action) -> Result<Pick> {
        let play = state.play.borrow();
        let pick = (play.step == Step::Choice)
            .then(|| play.question.current().pick(action))
            .flatten();
        pick.ok_or_else(|| {
            Finding::new(
                Code::ScriptError,
                format!("`{}` is not on offer", self.name(action)),
            )
            .into()
        })
    }

    /// Two actions that differ may still be spelt alike, as the number 3 and the text "3" are.
    fn require_distinct_names(&self, actions: &[Action]) -> Result<()> {
        let is_free_text = |action: &Action| {
            matches!(action.option, Named::Text(_)) || self.kind(action).contains(' ')
        };
        let mut names = HashSet::new();
        let mut all = actions
            .iter()
            .filter(|_| actions.len() > 1)
            .map(|action| self.name(action));
        match actions
            .iter()
            .any(is_free_text)
            .then(|| all.find(|name| !names.insert(name.clone())))
            .flatten()
        {
            Some(name) => {
                let finding = Finding::new(
                    Code::ScriptError,
                    format!("two actions of one choice are called `{name}`"),
                );
                Err(finding
                    .at(&self.table.program.locate(None))
                    .hint("give one of them another verb")
                    .into())
            }
            None => Ok(()),
        }
    }
}

impl Playable for Runner<'_> {
    type State = State;
    type Action = Action;

    #[inline]
    fn game_type(&self) -> GameType {
        super::GAME_TYPE
    }

    fn setup(&self, players: usize, chance: &mut Rng) -> Result<State> {
        self.set_up(players, chance, None)
    }

    #[inline]
    fn result(&self, state: &State) -> Result<Option<Outcome>> {
        Ok(if let Step::Over(outcome) = state.play.borrow().step {
            Some(outcome)
        } else {
            None
        })
    }

    #[inline]
    fn turn(&self, state: &State) -> Result<usize> {
        let play = state.play.borrow();
        Ok(if play.step == Step::Choice {
            play.question.current().seat
        } else {
            play.board.player.unwrap_or(0)
        })
    }

    #[inline]
    fn actions(&self, state: &State, actions: &mut Vec<Action>) -> Result<()> {
        match state.play.borrow() {
            play if play.step == Step::Choice => {
                actions.extend_from_slice(&play.question.current().actions)
            }
            play => actions.push(Action::pause(play.board.player.unwrap_or(0))),
        }
        Ok(())
    }

    #[inline]
    fn apply(&self, state: &mut State, action: &Action, chance: &mut Rng) -> Result<()> {
        self.take(state, action, chance, None)
    }

    #[inline]
    fn turns(&self, state: &State) -> Option<u32> {
        Some(state.play.borrow().board.turns)
    }

    #[inline]
    fn is_pause(&self, action: &Action) -> bool {
        action.option == Named::Pause
    }

    fn scores(&self, state: &State) -> Result<Option<Vec<f64>>> {
        Ok(Some(state.play.borrow().board.scores.clone()))
    }

    /// Random bots neither look ahead nor rate, so a fault in either might go unseen.
    fn audit(&self, state: &State, actions: &[Action], _rng: &mut Rng) -> Result<()> {
        self.require_distinct_names(actions)?;
        if state.play.borrow().questions <= 1 {
            state
                .position
                .copy()
                .map_err(|fault| self.table.program.explain(*fault, None))?;
        }
        for strategy in (0..self.strategy_names.len()).filter(|_| actions.len() > 1) {
            actions
                .iter()
                .take(AUDITED_ACTIONS)
                .try_for_each(|action| self.rate_by(strategy, state, action).map(drop))?;
        }
        Ok(())
    }

    fn work(&self) -> u64 {
        self.vm.host().work()
    }

    fn name(&self, action: &Action) -> String {
        action.name(self.layout(), &self.world.words)
    }

    #[inline]
    fn kind<'a>(&'a self, action: &'a Action) -> &'a str {
        if self.is_pause(action) {
            "pause"
        } else {
            self.world.words.text(action.verb)
        }
    }
}

impl Searchable for Runner<'_> {
    fn copy(&self, state: &State) -> Result<State> {
        self.copy_exactly(state)
    }

    fn determinize<'m>(
        &self,
        state: &State,
        seat: usize,
        memory: &'m mut Option<State>,
        rng: &mut Rng,
    ) -> Result<&'m mut State> {
        // Its memory serves the next one.
        *memory = None;
        Ok(memory.insert(self.redealt(state, seat, rng)?))
    }

    fn is_secret(&self, state: &State) -> bool {
        let play = state.play.borrow();
        play.step == Step::Choice && play.question.is_secret()
    }

    fn strategies(&self) -> &[String] {
        &self.strategy_names
    }

    fn rate_by(&self, strategy: usize, state: &State, action: &Action) -> Result<f64> {
        if self.is_pause(action) {
            Ok(0.0)
        } else {
            self.rate_pick(strategy, state, self.pick(state, action)?)
        }
    }
}

impl Viewable for Runner<'_> {
    fn is_automatic(&self, _action: &Action) -> bool {
        true
    }

    fn setup_with_events(
        &self,
        players: usize,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<State> {
        self.set_up(players, chance, Some(events))
    }

    fn apply_with_events(
        &self,
        state: &mut State,
        action: &Action,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        if self.is_secret(state) {
            let seat = action.seat();
            let choice = self.choice(state, action, Viewer::Referee);
            let is_known = self.choice(state, action, Viewer::Seat(seat)) == choice;
            events.push(Event::Chose {
                seat,
                choice,
                known: if is_known {
                    Seats::only(seat)
                } else {
                    Seats::NONE
                },
            });
        }
        self.take(state, action, chance, Some(events))
    }

    fn places(&self, players: usize) -> Vec<Place> {
        let layout = self.layout();
        layout
            .zones_for(players.min(layout.most_players))
            .map(|zone| layout.zones[zone].place.clone())
            .collect()
    }

    fn view(&self, state: &State, viewer: Viewer, view: &mut View) -> Result<()> {
        self.with_sight(state, viewer, |sight, play| {
            for pieces in play.board.zones.iter() {
                view.add_zone(
                    pieces
                        .iter()
                        .map(|piece| self.piece_view(sight, play, *piece)),
                );
            }
            self.read_notes(state, sight, play, &mut view.notes);
            view.throws.extend_from_slice(&play.board.throws);
            self.vm.host().count(play.board.spots.len() as u64);
        });
        Ok(())
    }

    fn choice(&self, state: &State, action: &Action, viewer: Viewer) -> Choice {
        let piece = self.pick(state, action).ok().and_then(|pick| pick.piece);
        let seen = |piece| {
            self.with_sight(state, viewer, |sight, play| {
                (self.piece_view(sight, play, piece), play.board.spots[piece])
            })
        };
        self.choice_of(*action, piece.map(seen))
    }
}
