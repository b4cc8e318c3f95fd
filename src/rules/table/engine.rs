//! Implements the engine's traits for a table script.

use std::collections::HashSet;

use super::action::{Action, ActionOption};
use super::events::EventEmitter;
use super::offer::Pick;
use super::play::Phase;
use super::run::{Resume, State, TableEngine};
use crate::diag::{Code, Finding, Result};
use crate::game::PieceId;
use crate::rules::narration::LogStyle;
use crate::rules::{
    Choice, ChoiceStep, Event, GameType, Outcome, Place, Playable, Rng, Searchable, Seats, Stream,
    View, Viewable, Viewer,
};

/// How many of a choice's actions an audit has each strategy rate.
const AUDITED_ACTIONS: usize = 40;

impl TableEngine<'_> {
    fn set_up(
        &self,
        players: usize,
        number: u64,
        chance: &mut Rng,
        events: Option<&mut Vec<Event>>,
    ) -> Result<State> {
        if !(1..=self.layout().max_players).contains(&players) {
            let finding = Finding::invalid(format!("the game has no zones for {players} players"));
            return Err(finding.hint("raise `players` under [game]").into());
        }
        let mut state = self.start(players, number)?;
        state.play.get_mut().strategy_rng = Rng::new(chance.clone().next_u64(), 0, Stream::Bots);
        self.run(
            &mut state,
            Resume::NewTurn,
            chance,
            EventEmitter { events, emitted: 0 },
        )?;
        Ok(state)
    }

    /// Runs the script on, unless other seats have yet to pick together with this one.
    #[inline]
    fn take_action(
        &self,
        state: &mut State,
        action: &Action,
        chance: &mut Rng,
        events: Option<&mut Vec<Event>>,
    ) -> Result<()> {
        *state.sampler.get_mut() = None;
        let emitter = EventEmitter {
            events,
            emitted: state.play.get_mut().log.entries.len(),
        };
        if state.play.get_mut().phase == Phase::Pause {
            return self.run(state, Resume::NewTurn, chance, emitter);
        }
        let pick = self.pick(state, action)?;
        let is_answered = state.play.get_mut().answer(pick, self.layout());
        if is_answered {
            self.run(state, Resume::Answer, chance, emitter)
        } else {
            Ok(())
        }
    }

    /// Advances the game on the caller's stream of chance.
    #[inline]
    fn run(
        &self,
        state: &mut State,
        from: Resume,
        chance: &mut Rng,
        mut emitter: EventEmitter,
    ) -> Result<()> {
        state.play.get_mut().chance.clone_from(chance);
        // A copy has played its turn's sentences again.
        state.play.get_mut().announcements.clear();
        let run = self.advance(state, from, &mut emitter);
        chance.clone_from(&state.play.get_mut().chance);
        // Also what led up to a fault, which may be its cause.
        emitter.catch_up(self, state.play.get_mut());
        run
    }

    #[inline]
    fn pick(&self, state: &State, action: &Action) -> Result<Pick> {
        let play = state.play.borrow();
        if play.phase == Phase::Choice
            && let Some(pick) = play.question.current().pick(action)
        {
            return Ok(pick);
        }
        let message = format!("`{}` is not on offer", self.name(action));
        Err(Finding::new(Code::ScriptError, message).into())
    }

    /// Two actions that differ may still be spelt alike, as the number 3 and the text "3" are.
    fn require_distinct_names(&self, actions: &[Action]) -> Result<()> {
        let is_free_text = |action: &Action| {
            matches!(
                action.option,
                ActionOption::Text(_) | ActionOption::Tuple { .. }
            ) || self.kind(action).contains(' ')
        };
        if actions.len() < 2 || !actions.iter().any(is_free_text) {
            return Ok(());
        }
        let mut names = HashSet::new();
        for action in actions {
            if let Some(name) = names.replace(self.name(action)) {
                let message = format!("two actions of one choice are called `{name}`");
                return Err(Finding::new(Code::ScriptError, message)
                    .at(&self.table.program.locate(None))
                    .hint("give one of them another verb")
                    .into());
            }
        }
        Ok(())
    }
}

impl Playable for TableEngine<'_> {
    type State = State;
    type Action = Action;

    #[inline]
    fn game_type(&self) -> GameType {
        super::GAME_TYPE
    }

    fn setup(&self, players: usize, chance: &mut Rng) -> Result<State> {
        self.set_up(players, 0, chance, None)
    }

    #[inline]
    fn result(&self, state: &State) -> Result<Option<Outcome>> {
        match state.play.borrow().phase {
            Phase::Over(outcome) => Ok(Some(outcome)),
            _ => Ok(None),
        }
    }

    #[inline]
    fn turn(&self, state: &State) -> Result<usize> {
        let play = state.play.borrow();
        Ok(if play.phase == Phase::Choice {
            play.question.current().seat
        } else {
            play.board.player.unwrap_or(0)
        })
    }

    #[inline]
    fn actions(&self, state: &State, actions: &mut Vec<Action>) -> Result<()> {
        let play = state.play.borrow();
        if play.phase == Phase::Choice {
            actions.extend_from_slice(&play.question.current().actions);
        } else {
            actions.push(Action::pause(play.board.player.unwrap_or(0)));
        }
        Ok(())
    }

    #[inline]
    fn apply(&self, state: &mut State, action: &Action, chance: &mut Rng) -> Result<()> {
        self.take_action(state, action, chance, None)
    }

    #[inline]
    fn turns(&self, state: &State) -> Option<u32> {
        Some(state.play.borrow().board.turns)
    }

    #[inline]
    fn is_pause(&self, action: &Action) -> bool {
        action.option == ActionOption::Pause
    }

    fn scores(&self, state: &State) -> Result<Option<Vec<f64>>> {
        Ok(Some(state.play.borrow().board.scores.clone()))
    }

    /// Random bots neither look ahead nor rate, so a fault in either might go unseen.
    fn audit(&self, state: &State, actions: &[Action], _rng: &mut Rng) -> Result<()> {
        self.require_distinct_names(actions)?;
        // Once a turn is enough, since only the position between two turns is ever copied.
        if state.play.borrow().questions <= 1 {
            self.table.program.or_explain(state.position.copy())?;
        }
        if actions.len() > 1 {
            self.value_of(state, self.turn(state)?)?;
            for strategy in 0..self.strategy_names.len() {
                for action in actions.iter().take(AUDITED_ACTIONS) {
                    self.rate_by(strategy, state, action)?;
                }
            }
        }
        Ok(())
    }

    fn work(&self) -> u64 {
        // What the engine charges for, such as one piece of a list, takes far less time than a
        // pass through a loop does.
        let host = self.vm.host();
        host.work() / 3 + 3 * host.own_steps()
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

impl Searchable for TableEngine<'_> {
    fn copy(&self, state: &State) -> Result<State> {
        self.copy_exactly(state)
    }

    fn determinize<'m>(
        &self,
        state: &State,
        seat: usize,
        slot: &'m mut Option<State>,
        rng: &mut Rng,
    ) -> Result<&'m mut State> {
        // Dropping the last sample first returns its buffers to the pool.
        *slot = None;
        Ok(slot.insert(self.sample_determinization(state, seat, rng)?))
    }

    fn is_secret(&self, state: &State) -> bool {
        let play = state.play.borrow();
        play.phase == Phase::Choice && play.question.is_secret()
    }

    fn value(&self, state: &State, seat: usize) -> Result<Option<f64>> {
        self.value_of(state, seat)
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

impl Viewable for TableEngine<'_> {
    fn is_automatic(&self, action: &Action) -> bool {
        // Until a selection is confirmed, a person may change it.
        action.step != ChoiceStep::Confirm
    }

    fn setup_game(
        &self,
        players: usize,
        number: u64,
        chance: &mut Rng,
        events: Option<&mut Vec<Event>>,
    ) -> Result<State> {
        self.set_up(players, number, chance, events)
    }

    fn apply_with_events(
        &self,
        state: &mut State,
        action: &Action,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        // The log gets a secret pick only when all have picked, so its event is made here.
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
        self.take_action(state, action, chance, Some(events))
    }

    fn waive_secrecy(&self, state: &mut State) {
        state.play.get_mut().is_secrecy_waived = true;
    }

    fn log_style(&self) -> Option<&LogStyle> {
        Some(&self.table.log_style)
    }

    fn places(&self, players: usize) -> Vec<Place> {
        let layout = self.layout();
        layout
            .zones_for(players.min(layout.max_players))
            .map(|zone| layout.zones[zone].place.clone())
            .collect()
    }

    fn view(&self, state: &State, viewer: Viewer, view: &mut View) -> Result<()> {
        self.with_perspective(state, viewer, |perspective, play| {
            for pieces in play.board.zones.iter() {
                view.add_zone(
                    pieces
                        .iter()
                        .map(|piece| self.piece_view(perspective, play, *piece)),
                );
            }
            self.read_notes(state, perspective, play, &mut view.notes);
            self.add_poses(play, view);
            view.far_cells.extend(self.layout().far_cells(&play.board));
            view.accounts = self.accounts(perspective, play);
            view.selection = self.selection(perspective, play);
            view.throws.extend_from_slice(&play.board.throws);
            self.vm.host().count(play.board.locations.len() as u64 / 2);
        });
        Ok(())
    }

    fn holdings(&self, state: &State, seat: usize, held: &mut Vec<(usize, PieceId)>) {
        let layout = self.layout();
        let mut play = state.play.borrow_mut();
        play.knowledge(seat, layout);
        if let Some(knowledge) = &play.knowledge[seat] {
            knowledge.holdings(&play.board, layout, held);
        }
    }

    fn choice(&self, state: &State, action: &Action, viewer: Viewer) -> Choice {
        let pick = self.pick(state, action).ok();
        let Some(pick) = pick.filter(|pick| pick.piece.or(pick.tuple).is_some()) else {
            return self.choice_of(*action, []);
        };
        self.with_perspective(state, viewer, |perspective, play| {
            let pieces = play.question.current().pieces(pick);
            self.known_choice(*action, pieces, perspective, play)
        })
    }
}
