//! One type for every engine, so that code outside the hot loops is compiled once.
//!
//! Each call is handed on to the engine inside, with its state and action unwrapped.

use std::any::Any;
use std::rc::Rc;

use super::house::{self, House};
use super::narration::LogStyle;
use super::reversi::{self, Reversi};
use super::script::ScriptEngine;
use super::table::{self, TableEngine};
use super::{
    Choice, Diagram, Event, GameType, LogLine, Outcome, Place, Playable, Rng, Searchable, View,
    Viewable, Viewer,
};
use crate::diag::Result;
use crate::game::PieceId;

const MIXED_UP: &str = "a state or an action goes only to the engine that made it";

/// The engine of any `Ruleset`.
pub enum AnyEngine<'r> {
    House(&'r House),
    Reversi(&'r Reversi<u64>),
    WideReversi(&'r Reversi<u128>),
    Script(Box<ScriptEngine<'r>>),
    Table(Box<TableEngine<'r>>),
}

macro_rules! dispatch {
    ($any:expr, |$engine:ident| $body:expr) => {
        match $any {
            AnyEngine::House($engine) => $body,
            AnyEngine::Reversi($engine) => $body,
            AnyEngine::WideReversi($engine) => $body,
            AnyEngine::Script($engine) => $body,
            AnyEngine::Table($engine) => $body,
        }
    };
}

pub struct AnyState(Box<dyn Any>);

impl AnyState {
    fn new(state: impl Any) -> AnyState {
        AnyState(Box::new(state))
    }

    fn get<S: Any>(&self) -> &S {
        self.0.downcast_ref().expect(MIXED_UP)
    }

    fn get_mut<S: Any>(&mut self) -> &mut S {
        self.0.downcast_mut().expect(MIXED_UP)
    }

    fn into_inner<S: Any>(self) -> S {
        *self.0.downcast().expect(MIXED_UP)
    }
}

/// An enum and not a box, since every step lists many.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyAction {
    House(house::Action),
    Reversi(reversi::Move),
    Script(Rc<str>),
    Table(table::Action),
}

/// The action of one engine.
trait ActionVariant: Sized {
    fn wrap(self) -> AnyAction;
    fn unwrap(action: &AnyAction) -> &Self;
}

macro_rules! action_variant {
    ($variant:ident, $action:ty) => {
        impl ActionVariant for $action {
            fn wrap(self) -> AnyAction {
                AnyAction::$variant(self)
            }

            fn unwrap(action: &AnyAction) -> &Self {
                match action {
                    AnyAction::$variant(action) => action,
                    _ => unreachable!("{MIXED_UP}"),
                }
            }
        }
    };
}

action_variant!(House, house::Action);
action_variant!(Reversi, reversi::Move);
action_variant!(Script, Rc<str>);
action_variant!(Table, table::Action);

impl AnyAction {
    fn get<A: ActionVariant>(&self) -> &A {
        A::unwrap(self)
    }
}

impl Playable for AnyEngine<'_> {
    type State = AnyState;
    type Action = AnyAction;

    fn game_type(&self) -> GameType {
        dispatch!(self, |engine| engine.game_type())
    }

    fn setup(&self, players: usize, chance: &mut Rng) -> Result<AnyState> {
        dispatch!(self, |engine| {
            engine.setup(players, chance).map(AnyState::new)
        })
    }

    fn result(&self, state: &AnyState) -> Result<Option<Outcome>> {
        dispatch!(self, |engine| engine.result(state.get()))
    }

    fn turn(&self, state: &AnyState) -> Result<usize> {
        dispatch!(self, |engine| engine.turn(state.get()))
    }

    fn actions(&self, state: &AnyState, actions: &mut Vec<AnyAction>) -> Result<()> {
        dispatch!(self, |engine| {
            let mut own = Vec::with_capacity(32);
            engine.actions(state.get(), &mut own)?;
            actions.extend(own.into_iter().map(ActionVariant::wrap));
            Ok(())
        })
    }

    fn apply(&self, state: &mut AnyState, action: &AnyAction, chance: &mut Rng) -> Result<()> {
        dispatch!(self, |engine| {
            engine.apply(state.get_mut(), action.get(), chance)
        })
    }

    fn turns(&self, state: &AnyState) -> Option<u32> {
        dispatch!(self, |engine| engine.turns(state.get()))
    }

    fn is_pause(&self, action: &AnyAction) -> bool {
        dispatch!(self, |engine| engine.is_pause(action.get()))
    }

    fn scores(&self, state: &AnyState) -> Result<Option<Vec<f64>>> {
        dispatch!(self, |engine| engine.scores(state.get()))
    }

    fn name(&self, action: &AnyAction) -> String {
        dispatch!(self, |engine| engine.name(action.get()))
    }

    fn kind<'a>(&'a self, action: &'a AnyAction) -> &'a str {
        dispatch!(self, |engine| engine.kind(action.get()))
    }

    fn audit(&self, state: &AnyState, actions: &[AnyAction], rng: &mut Rng) -> Result<()> {
        dispatch!(self, |engine| {
            let own: Vec<_> = actions.iter().map(AnyAction::get).cloned().collect();
            engine.audit(state.get(), &own, rng)
        })
    }

    fn work(&self) -> u64 {
        dispatch!(self, |engine| engine.work())
    }
}

impl Searchable for AnyEngine<'_> {
    fn copy(&self, state: &AnyState) -> Result<AnyState> {
        dispatch!(self, |engine| engine.copy(state.get()).map(AnyState::new))
    }

    fn determinize<'s>(
        &self,
        state: &AnyState,
        seat: usize,
        slot: &'s mut Option<AnyState>,
        rng: &mut Rng,
    ) -> Result<&'s mut AnyState> {
        let sample = dispatch!(self, |engine| {
            let mut own = slot.take().map(AnyState::into_inner);
            engine.determinize(state.get(), seat, &mut own, rng)?;
            own.map(AnyState::new)
        });
        Ok(slot.insert(sample.expect("`determinize` fills its slot")))
    }

    fn is_secret(&self, state: &AnyState) -> bool {
        dispatch!(self, |engine| engine.is_secret(state.get()))
    }

    fn cannot_win(&self, state: &AnyState, seat: usize) -> bool {
        dispatch!(self, |engine| engine.cannot_win(state.get(), seat))
    }

    fn rate(&self, state: &AnyState, action: &AnyAction) -> Result<f64> {
        dispatch!(self, |engine| engine.rate(state.get(), action.get()))
    }

    fn value(&self, state: &AnyState, seat: usize) -> Result<Option<f64>> {
        dispatch!(self, |engine| engine.value(state.get(), seat))
    }

    fn strategies(&self) -> &[String] {
        dispatch!(self, |engine| engine.strategies())
    }

    fn rate_by(&self, strategy: usize, state: &AnyState, action: &AnyAction) -> Result<f64> {
        dispatch!(self, |engine| {
            engine.rate_by(strategy, state.get(), action.get())
        })
    }

    fn rollout(&self, state: &AnyState, turns: usize, rng: &mut Rng) -> Option<Outcome> {
        dispatch!(self, |engine| engine.rollout(state.get(), turns, rng))
    }
}

impl Viewable for AnyEngine<'_> {
    fn setup_game(
        &self,
        players: usize,
        number: u64,
        chance: &mut Rng,
        events: Option<&mut Vec<Event>>,
    ) -> Result<AnyState> {
        dispatch!(self, |engine| {
            let state = engine.setup_game(players, number, chance, events)?;
            Ok(AnyState::new(state))
        })
    }

    fn apply_with_events(
        &self,
        state: &mut AnyState,
        action: &AnyAction,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        dispatch!(self, |engine| {
            engine.apply_with_events(state.get_mut(), action.get(), chance, events)
        })
    }

    fn narrate(&self, events: &[Event], viewer: Viewer) -> Option<Vec<LogLine>> {
        dispatch!(self, |engine| engine.narrate(events, viewer))
    }

    fn log_style(&self) -> Option<&LogStyle> {
        dispatch!(self, |engine| engine.log_style())
    }

    fn places(&self, players: usize) -> Vec<Place> {
        dispatch!(self, |engine| engine.places(players))
    }

    fn view(&self, state: &AnyState, viewer: Viewer, view: &mut View) -> Result<()> {
        dispatch!(self, |engine| {
            Viewable::view(&**engine, state.get(), viewer, view)
        })
    }

    fn waive_secrecy(&self, state: &mut AnyState) {
        dispatch!(self, |engine| engine.waive_secrecy(state.get_mut()))
    }

    fn holdings(&self, state: &AnyState, seat: usize, held: &mut Vec<(usize, PieceId)>) {
        dispatch!(self, |engine| engine.holdings(state.get(), seat, held))
    }

    fn choice(&self, state: &AnyState, action: &AnyAction, viewer: Viewer) -> Choice {
        dispatch!(self, |engine| {
            engine.choice(state.get(), action.get(), viewer)
        })
    }

    fn show(&self, state: &AnyState, viewer: Viewer) -> Result<Option<Diagram>> {
        dispatch!(self, |engine| engine.show(state.get(), viewer))
    }

    fn is_automatic(&self, action: &AnyAction) -> bool {
        dispatch!(self, |engine| engine.is_automatic(action.get()))
    }

    fn seat_name(&self, seat: usize) -> String {
        dispatch!(self, |engine| engine.seat_name(seat))
    }

    fn why_not(&self, state: &AnyState, name: &str) -> Option<LogLine> {
        dispatch!(self, |engine| engine.why_not(state.get(), name))
    }
}
