//! Rules written in Luau as a state machine, with `actions` and `apply`.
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
use call::{Caller, Entry};
pub use engine::Scripted;

/// A compiled script and what its `setup` is given. Each thread makes its own engine from it.
pub struct Script {
    program: Program,
    game: Field,
    pub game_type: GameType,
}

impl Script {
    pub fn new(game: &Game, program: Program) -> Result<Script> {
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

    pub fn engine(&self) -> Result<Scripted<'_>> {
        let vm = Vm::new(&self.program, &[], |stack| stack.push_field(&self.game));
        let vm = vm.map_err(|fault| self.program.explain(*fault, None))?;
        let caller = Caller::new(&vm);
        for (index, function) in caller.functions.iter().enumerate() {
            if function.kind != Type::Function
                && (function.kind != Type::Nil || index < Entry::REQUIRED)
            {
                let usual = "end it with: return { setup = …, turn = …, actions = …, apply = …, result = … }";
                return Err(self
                    .program
                    .lacks(&vm, Entry::NAMES[index], &Entry::NAMES, usual)
                    .into());
            }
        }
        Ok(Scripted {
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
