//! Rules written in Luau as a state machine.
//!
//! The script owns the whole state, and returns one function for each question that an engine
//! answers: `setup`, `turn`, `actions`, `apply` and `result`, and optionally `redeal`, `rate` and
//! `show`. `call` calls them, `answers` validates what they return, and `audit` tests that they
//! agree with each other.
#![forbid(unsafe_code)]

mod answers;
mod audit;
mod call;
mod engine;
#[cfg(test)]
mod tests;

use super::sandbox::{Program, Type, Vm, piece_fields};
use super::{GameType, Playable};
use crate::diag::Result;
use crate::game::{Field, Fields, Game};
use call::{Caller, EntryPoint};
pub use engine::ScriptEngine;

/// A compiled script and what its `setup` is given. Each thread makes its own engine from it.
pub struct Script {
    program: Program,
    game: Field,
    pub game_type: GameType,
}

impl Script {
    pub fn new(game: &Game, program: Program) -> Result<Script> {
        // A state machine gets a plain table of its own, so only its text tells what it reads.
        for (option, _) in game.rules.values.iter() {
            if program.mentions(option) {
                game.rules.reads.mark(option);
            }
        }
        let mut script = Script {
            program,
            game: game_table(game),
            game_type: GameType::default(),
        };
        // What it can do depends on which functions it has.
        let game_type = script.engine()?.game_type();
        script.game_type = game_type;
        Ok(script)
    }

    pub fn engine(&self) -> Result<ScriptEngine<'_>> {
        let vm = Vm::new(&self.program, &[], |stack| stack.push_field(&self.game));
        let vm = self.program.or_explain(vm)?;
        let caller = Caller::new(&vm);
        for (index, function) in caller.functions.iter().enumerate() {
            let is_left_out = function.kind == Type::Nil && index >= EntryPoint::REQUIRED;
            if function.kind != Type::Function && !is_left_out {
                let names = &EntryPoint::NAMES;
                let hint = "end it with: \
                            return { setup = …, turn = …, actions = …, apply = …, result = … }";
                return Err(self
                    .program
                    .missing_function(&vm, names[index], names, hint)
                    .into());
            }
        }
        Ok(ScriptEngine {
            script: self,
            vm,
            caller,
        })
    }
}

/// The `game` that `setup` is given.
fn game_table(game: &Game) -> Field {
    let pieces = game.components.iter().map(|component| {
        let copies = component.rows.iter().flat_map(|row| {
            std::iter::repeat_n(Field::Table(piece_fields(&row.fields)), row.count as usize)
        });
        (component.name.as_str(), Field::List(copies.collect()))
    });
    let rules = Field::Table(game.rules.values.clone());
    let pieces = Field::Table(pieces.collect());
    Field::Table(Fields::from_iter([("rules", rules), ("pieces", pieces)]))
}
