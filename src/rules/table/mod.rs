//! Table scripts: the engine owns the zones and who has seen what, and the script says what happens in a turn.
//!
//! A turn runs as a coroutine, which stops at each choice. What it does goes into a log, from which knowledge, events
//! and look-ahead are all worked out.
#![forbid(unsafe_code)]

mod action;
mod board;
mod calls;
mod choices;
mod deal;
mod engine;
mod handles;
mod imagine;
mod knowledge;
mod layout;
mod log;
mod notes;
mod offer;
mod play;
mod reading;
mod replay;
mod run;
mod spelling;
#[cfg(test)]
mod tests;
mod view;
mod words;
mod world;

use std::sync::Arc;

use super::sandbox::{Bytecode, Export, Program, Type, Vm};
use super::{GameType, Rating};
use crate::diag::{Code, Finding, Result};
use crate::game::{Field, Game};
pub use action::Action;
use layout::Layout;
pub use run::Runner;
use spelling::Spelling;

/// What `gamepress schema --luau` prints.
pub const LUAU_TYPES: &str = include_str!("gamepress.d.luau");

pub const GAME_TYPE: GameType = GameType {
    is_scripted: true,
    has_hidden_information: true,
    has_multi_step_turns: true,
    always_has_scores: true,
    knows_pieces: true,
    logs_every_piece: true,
    detects_stranding: false,
    audit_repeats_step: false,
    rating: Rating::Score,
    rating_guides_rollouts: false,
    // Much of the time is the engine's, which moves the pieces and follows who knows them.
    script_cost: 3,
};

/// A compiled table script, with its game's pieces and zones. Each thread makes its own engine from it.
pub struct Table {
    program: Program,
    prelude: Bytecode,
    layout: Arc<Layout>,
    spelling: Arc<Spelling>,
    /// `game.rules`.
    options: Field,
}

impl Table {
    /// Whether a script is a table script, and not a state machine, even one whose `apply` is misspelt.
    pub fn is_meant(game: &Game, program: &Program) -> Result<bool> {
        let vm = Vm::new(program, &[], |stack| stack.push_nil())
            .map_err(|fault| program.explain(*fault, None))?;
        let has = |name| vm.export(name).kind != Type::Nil;
        Ok(!has("apply") && (!game.zones.is_empty() || !has("actions")))
    }

    pub fn new(game: &Game, program: Program) -> Result<Table> {
        let prelude =
            Bytecode::compile(include_str!("prelude.luau"), false).expect("the prelude is valid");
        let layout = Arc::new(Layout::new(game));
        let spelling = Arc::new(Spelling::new(&program.source.text, &layout));
        let table = Table {
            program,
            prelude,
            layout,
            spelling,
            options: Field::Table(game.rules.values.clone()),
        };
        table.engine()?;
        Ok(table)
    }

    pub fn engine(&self) -> Result<Runner<'_>> {
        const NAMES: [&str; 3] = ["setup", "turn", "bots"];
        let vm = Vm::new(&self.program, &reading::REPLACED, |stack| {
            handles::install(stack, self)
        });
        let vm = vm.map_err(|fault| self.program.explain(*fault, None))?;
        let [setup, turn, bots] = NAMES.map(|name| vm.export(name));
        let usual = "begin it with `local rules = {}`, write `function rules.turn(game, player)`, and end it with `return rules`";
        if turn.kind != Type::Function {
            return Err(self.program.lacks(&vm, "turn", &NAMES, usual).into());
        }
        let is_slip = |name: &String| {
            strsim::damerau_levenshtein(&name.to_lowercase().replace('_', ""), "setup") <= 1
        };
        if setup.kind != Type::Function
            && (setup.kind != Type::Nil || vm.exports().iter().any(is_slip))
        {
            return Err(self.program.lacks(&vm, "setup", &NAMES, usual).into());
        }
        let strategies = self.strategies(&vm, bots)?;
        Ok(Runner::new(
            self,
            vm,
            (setup.kind == Type::Function).then_some(setup),
            turn,
            strategies,
        ))
    }

    /// In the order of their names.
    fn strategies(&self, vm: &Vm, bots: Export) -> Result<Vec<(String, Export)>> {
        let strategies = vm.enter(|stack| match stack.push_slot(bots.slot) {
            Type::Nil => Some(Vec::new()),
            Type::Table => {
                let bots = stack.top();
                let cursors = stack.sorted_cursors(stack.top());
                let read = |cursor| {
                    stack.set_top(bots);
                    stack.push_entry(bots, cursor);
                    let name = stack.get(bots + 1).text()?.into_owned();
                    Some((name, Export::take(stack)))
                        .filter(|(_, function)| function.kind == Type::Function)
                };
                cursors.into_iter().map(read).collect()
            }
            _ => None,
        });
        strategies.ok_or_else(|| {
            let hint = "write it as `rules.bots = { high = function(game, player, verb, option) return 1 end }`";
            let finding =
                Finding::new(Code::ScriptError, "`rules.bots` must be a table of functions, each with a name");
            let at = self.program.source.text.find("bots").map(|at| self.program.source.span(at..at + 4));
            finding.at(&at.unwrap_or_else(|| self.program.locate(None))).hint(hint).into()
        })
    }
}
