//! Implements the engine's traits by calling a state-machine script.

use std::rc::Rc;

use super::Script;
use super::answers::{self, Answer};
use super::call::{Argument, Caller, EntryPoint, State};
use crate::diag::{Finding, Findings, Result};
use crate::rules::sandbox::{Stack, Type, Vm, with_note};
use crate::rules::{
    Diagram, GameType, Outcome, Playable, Rating, Rng, Searchable, Tint, Viewable, Viewer,
};

/// A state-machine script in one thread's VM.
pub struct ScriptEngine<'a> {
    pub(super) script: &'a Script,
    pub(super) vm: Rc<Vm>,
    pub(super) caller: Caller,
}

impl ScriptEngine<'_> {
    /// Calls a function and reads its answer. Either kind of failure becomes a located finding.
    #[inline]
    fn call<T>(
        &self,
        entry: EntryPoint,
        state: &State,
        argument: Argument,
        rng: Option<&mut Rng>,
        read: impl FnOnce(&mut Stack) -> Answer<T>,
    ) -> Result<T> {
        let finding = match self.caller.call(entry, state, argument, rng, read) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(finding)) => self.locate_at(entry, *finding),
            Err(fault) => self.script.program.explain(*fault, Some(entry.name())),
        };
        Err(with_context(finding, state, argument))
    }

    /// Places a finding where a function starts.
    pub(super) fn locate_at(&self, entry: EntryPoint, finding: Finding) -> Finding {
        let line = self.caller.functions[entry as usize].line;
        finding.at(&self.script.program.locate(line))
    }

    pub(super) fn has(&self, entry: EntryPoint) -> bool {
        self.caller.functions[entry as usize].kind == Type::Function
    }

    /// A game is shown in one run and not in another, so `show` gets a copy, which it may spoil.
    pub(super) fn view(&self, copy: &State, seat: usize) -> Result<String> {
        self.call(
            EntryPoint::Show,
            copy,
            Argument::Number(seat + 1),
            None,
            answers::view,
        )
    }

    /// Has the script shuffle all that `seat` cannot know.
    pub(super) fn redeal(&self, state: &mut State, seat: usize, rng: &mut Rng) -> Result<()> {
        self.call(
            EntryPoint::Redeal,
            state,
            Argument::Number(seat + 1),
            Some(rng),
            |_| Ok(()),
        )
    }

    fn game_result(&self, state: &State) -> Result<Option<answers::GameResult>> {
        self.call(EntryPoint::Result, state, Argument::None, None, |stack| {
            answers::result(stack, state.players)
        })
    }
}

#[cold]
fn with_context(mut finding: Finding, state: &State, argument: Argument) -> Findings {
    if let Argument::Text(action) = argument {
        finding = with_note(finding, format!("the action was \"{action}\""));
    }
    state.position.with_printed(finding).into()
}

impl Playable for ScriptEngine<'_> {
    type State = State;
    type Action = Rc<str>;

    #[inline]
    fn game_type(&self) -> GameType {
        GameType {
            is_scripted: true,
            has_hidden_information: self.has(EntryPoint::Redeal),
            audit_repeats_step: true,
            rating: if self.has(EntryPoint::Rate) {
                Rating::MayPeek
            } else {
                Rating::Absent
            },
            script_cost: 1,
            ..GameType::default()
        }
    }

    fn setup(&self, players: usize, chance: &mut Rng) -> Result<State> {
        let position = self.script.program.or_explain(self.vm.start())?;
        let state = State {
            position,
            fallback_rng: chance.clone().into(),
            players,
        };
        self.call(
            EntryPoint::Setup,
            &state,
            Argument::Number(players),
            Some(chance),
            answers::state,
        )?;
        Ok(state)
    }

    fn result(&self, state: &State) -> Result<Option<Outcome>> {
        Ok(self
            .game_result(state)?
            .map(|game_result| game_result.outcome))
    }

    fn turn(&self, state: &State) -> Result<usize> {
        let read =
            |stack: &mut Stack| answers::seat(stack.last(), state.players, "`turn` returned");
        self.call(EntryPoint::Turn, state, Argument::None, None, read)
    }

    fn actions(&self, state: &State, actions: &mut Vec<Rc<str>>) -> Result<()> {
        let read = |stack: &mut Stack| answers::actions(stack, &self.caller.names, actions);
        self.call(EntryPoint::Actions, state, Argument::None, None, read)
    }

    fn apply(&self, state: &mut State, action: &Rc<str>, chance: &mut Rng) -> Result<()> {
        self.call(
            EntryPoint::Apply,
            state,
            Argument::Text(action),
            Some(chance),
            |_| Ok(()),
        )
    }

    fn scores(&self, state: &State) -> Result<Option<Vec<f64>>> {
        Ok(self
            .game_result(&self.copy(state)?)?
            .and_then(|game_result| game_result.scores))
    }

    fn audit(&self, state: &State, actions: &[Rc<str>], rng: &mut Rng) -> Result<()> {
        super::audit::audit(self, state, actions, rng)
    }

    fn work(&self) -> u64 {
        self.vm.host().work()
    }

    fn name(&self, action: &Rc<str>) -> String {
        action.to_string()
    }

    fn kind<'a>(&self, action: &'a Rc<str>) -> &'a str {
        action
            .split([' ', ':'])
            .find(|word| !word.is_empty())
            .unwrap_or(action)
    }
}

impl Searchable for ScriptEngine<'_> {
    fn copy(&self, state: &State) -> Result<State> {
        let position = self.script.program.or_explain(state.position.copy())?;
        Ok(State {
            position,
            fallback_rng: state.fallback_rng.clone(),
            players: state.players,
        })
    }

    fn determinize<'s>(
        &self,
        state: &State,
        seat: usize,
        slot: &'s mut Option<State>,
        rng: &mut Rng,
    ) -> Result<&'s mut State> {
        let sample = slot.insert(self.copy(state)?);
        if self.has(EntryPoint::Redeal) {
            self.redeal(sample, seat, rng)?;
        }
        Ok(sample)
    }

    fn rate(&self, state: &State, action: &Rc<str>) -> Result<f64> {
        self.call(
            EntryPoint::Rate,
            state,
            Argument::Text(action),
            None,
            answers::rating,
        )
    }
}

impl Viewable for ScriptEngine<'_> {
    fn show(&self, state: &State, viewer: Viewer) -> Result<Option<Diagram>> {
        let mut lines: Vec<_> = state
            .position
            .take_printed()
            .into_iter()
            .map(|line| (Tint::Faint, line))
            .collect();
        // `show` gives one seat's view, which the whole table must not see if anything is hidden.
        if self.has(EntryPoint::Show) && !(viewer == Viewer::Table && self.has(EntryPoint::Redeal))
        {
            let copy = self.copy(state)?;
            let seat = match viewer {
                Viewer::Seat(seat) => seat,
                _ if self.result(&copy)?.is_some() => 0,
                _ => self.turn(&copy)?,
            };
            lines.push((Tint::Plain, self.view(&copy, seat)?));
        }
        let mut view = Diagram::default();
        for (tint, line) in &lines {
            view.push(*tint, format!("{line}\n"));
        }
        Ok((!lines.is_empty()).then_some(view))
    }
}
