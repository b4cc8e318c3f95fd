//! Calls the script's strategies and `rules.value`.
//!
//! Both run on the true position, frozen, and each of their reads is checked against what one seat
//! knows.

use super::choices::push_option;
use super::handles::guard_piece_fields;
use super::offer::{Pick, Question, QuestionKind};
use super::run::{State, TableEngine};
use super::tuples::protect_last;
use super::world::Handle;
use crate::diag::Result;
use crate::rules::sandbox::{Cause, Export, ScriptResult, Stack, Value};

/// What a call adds to `Playable::work`, besides the script's own steps.
const CALL_WORK: u64 = 40;

impl TableEngine<'_> {
    /// How one of the script's strategies rates a pick.
    pub(super) fn rate_pick(&self, strategy: usize, state: &State, pick: Pick) -> Result<f64> {
        let world = &*self.world;
        let seat = state.play.borrow().question.current().seat;
        let name = &self.strategy_names[strategy];
        self.consult(self.strategies[strategy], name, state, seat, |stack| {
            let play = world.play.borrow();
            let offer = play.question.current();
            stack.push_slot(world.words.slot(offer.actions[pick.action].verb));
            push_option(stack, world, &play, offer, pick, false);
            if pick.tuple.is_some() {
                protect_last(stack, world);
            }
            if matches!(play.question.kind, QuestionKind::Several { .. }) {
                play.push_held(stack, Question::TICKED_LIST);
                protect_last(stack, world);
            }
        })
    }

    /// What `rules.value` gives for a seat, if the script has it.
    pub(super) fn value_of(&self, state: &State, seat: usize) -> Result<Option<f64>> {
        let Some(function) = self.value else {
            return Ok(None);
        };
        match self.consult(function, "value", state, seat, |_| {}) {
            Err(_) if self.table.calls_own_value => Ok(None),
            value => value.map(Some),
        }
    }

    /// Calls `function(game, player, …)`, where `push_rest` pushes the further arguments.
    #[inline]
    fn consult(
        &self,
        function: Export,
        name: &str,
        state: &State,
        seat: usize,
        push_rest: impl FnOnce(&mut Stack),
    ) -> Result<f64> {
        let result = state.position.enter_frozen(|stack| {
            guard_piece_fields(stack, &self.world);
            self.with_game(stack, state, |stack| {
                self.call_as_seat(stack, function, seat, push_rest)?;
                self.read_rating(stack, name)
            })
        });
        result.map_err(|mut fault| {
            fault.line = fault.line.or(function.line);
            self.explain(*fault, state, name, true)
        })
    }

    #[inline]
    fn call_as_seat(
        &self,
        stack: &mut Stack,
        function: Export,
        seat: usize,
        push_rest: impl FnOnce(&mut Stack),
    ) -> ScriptResult<()> {
        let world = &*self.world;
        stack.push_slot(function.slot);
        let callee = stack.top();
        world.push(stack, Handle::Game);
        world.push(stack, Handle::Player(seat));
        push_rest(stack);

        let far_cells = world.play.borrow().board.far_cells.len();
        world.strategy_seat.set(Some(seat));
        let result = stack.run(stack.top() - callee);
        world.strategy_seat.set(None);
        // The cells that it looked at must not change which the rules get next.
        world.play.borrow_mut().board.far_cells.truncate(far_cells);
        stack.host().count(CALL_WORK);
        result
    }

    #[inline]
    fn read_rating(&self, stack: &Stack, name: &str) -> ScriptResult<f64> {
        match stack.last() {
            Value::Number(rating) if !rating.is_nan() => Ok(rating),
            other => {
                let given = self.world.describe(other);
                let (message, hint) = match name {
                    "value" => (format!("`rules.value` returned {given}"), "return a number"),
                    _ => (
                        format!("the strategy `{name}` returned {given}"),
                        "return a number for every action",
                    ),
                };
                Err(Cause::Misuse(message, hint.into()).at(None))
            }
        }
    }
}
