//! Table scripts: the engine owns the zones and who has seen what, and the script says what happens
//! in a turn.
//!
//! A turn runs as a coroutine, which yields at each choice (`run`). The script works on *handles*
//! (`handles`, `world`), whose methods (`calls`, `choices`, `notes`, `query` and others) change a
//! `Playthrough` and append to its `log`. All else is derived from that log on demand:
//!
//! - what each seat knows (`knowledge`);
//! - events and views (`events`, `view`);
//! - copies and determinizations, which replay the turn from a checkpoint, because a coroutine
//!   cannot be copied (`determinize`, `replay`).
#![forbid(unsafe_code)]

mod account;
mod action;
mod answer;
mod board;
mod calls;
mod choices;
mod deal;
mod determinize;
mod engine;
mod events;
mod geometry;
mod handles;
mod interner;
mod knowledge;
mod layout;
mod lines;
mod lists;
mod log;
mod notes;
mod offer;
mod options;
mod play;
mod query;
mod reading;
mod replay;
mod reword;
mod run;
mod several;
mod spelling;
mod strategy;
#[cfg(test)]
mod tests;
mod tuples;
mod view;
mod words;
mod world;
mod zones;

use std::sync::Arc;

use super::narration::LogStyle;
use super::sandbox::{Bytecode, Export, Program, Stack, Type, Vm, tokens};
use super::{GameType, Rating};
use crate::diag::{Code, Finding, Location, Result};
use crate::game::{Field, Game, OptionReads};
pub use action::Action;
pub use layout::TableLayout;
pub use run::TableEngine;
use spelling::SpellChecker;
pub use words::Playbook;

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
    script_cost: 5,
};

/// A compiled table script, with its game's pieces and zones. Each thread makes its own engine from
/// it.
pub struct TableScript {
    program: Program,
    /// The methods that are written in Luau.
    prelude: Bytecode,
    pub(super) layout: Arc<TableLayout>,
    /// `None` if it has no phrases.
    pub(super) playbook: Option<Arc<Playbook>>,
    spelling: Arc<SpellChecker>,
    log_style: LogStyle,
    /// `game.rules`.
    options: Field,
    option_reads: Arc<OptionReads>,
    /// `game.has`.
    components: Field,
    /// Whether the script calls `rules.value` itself. That may be an older script's own helper, which
    /// takes other arguments, so a fault in it is then passed over.
    calls_own_value: bool,
}

impl TableScript {
    /// Whether a script is a table script, and not a state machine, even one whose `apply` is
    /// misspelt. `vm` has run its top level.
    pub fn is_table_script(game: &Game, vm: &Vm) -> bool {
        let has = |name| vm.export(name).kind != Type::Nil;
        !has("apply") && (!game.zones.is_empty() || !has("actions"))
    }

    pub fn new(game: &Game, program: Program, vm: &Vm) -> Result<TableScript> {
        let prelude =
            Bytecode::compile(include_str!("prelude.luau"), false).expect("the prelude is valid");
        let layout = Arc::new(TableLayout::new(game));
        let spelling = Arc::new(SpellChecker::new(&program, &layout));
        let playbook = Playbook::of(game, &layout, &program, vm)?;
        let components = game
            .components
            .iter()
            .map(|component| (component.name.as_str(), Field::Bool(true)));
        let table = TableScript {
            playbook,
            log_style: lines::log_style(game, vm),
            calls_own_value: calls_value(&program),
            components: Field::Table(components.collect()),
            option_reads: game.rules.reads.clone(),
            program,
            prelude,
            layout,
            spelling,
            options: Field::Table(game.rules.values.clone()),
        };
        // A faulty top level is reported once, here, and not by every thread.
        table.engine()?.check_sentences(game)?;
        Ok(table)
    }

    pub fn engine(&self) -> Result<TableEngine<'_>> {
        const NAMES: [&str; 3] = ["setup", "turn", "bots"];
        let vm = Vm::new(&self.program, &reading::REPLACED, |stack| {
            handles::install(stack, self)
        });
        let vm = self.program.or_explain(vm)?;
        let [setup, turn, bots] = NAMES.map(|name| vm.export(name));
        let missing = |name| {
            let hint = "begin it with `local rules = {}`, \
                        write `function rules.turn(game, player)`, and end it with `return rules`";
            Err(self
                .program
                .missing_function(&vm, name, &NAMES, hint)
                .into())
        };
        if turn.kind != Type::Function {
            return missing("turn");
        }
        // `setup` is optional, so a misspelt one would silently never run.
        let setup = match setup.kind {
            Type::Function => Some(setup),
            Type::Nil if !vm.exports().iter().any(|name| resembles_setup(name)) => None,
            _ => return missing("setup"),
        };
        let Some(strategies) = vm.enter(|stack| read_strategies(stack, bots)) else {
            return Err(self.invalid_bots().into());
        };
        let value = Some(vm.export("value")).filter(|value| value.kind == Type::Function);
        Ok(TableEngine::new(self, vm, setup, turn, value, strategies))
    }

    /// Whether the script has either of the calls that act on a piece's sentences.
    pub fn may_play_sentences(&self) -> bool {
        let members = &self.program.outline.member_names;
        members.contains("play") || members.contains("says")
    }

    /// Where the script first has this name, in code or as a string.
    pub fn locate_name(&self, name: &str) -> Option<Location> {
        let source = &self.program.source;
        let token = tokens(&source.text).find(|token| token.spells(name))?;
        Some(source.span(token.span()))
    }

    fn invalid_bots(&self) -> Finding {
        let at = self.locate_name("bots");
        let at = at.unwrap_or_else(|| self.program.source.whole());
        let message = "`rules.bots` must be a table of functions, each with a name";
        let hint = "write it as \
                    `rules.bots = { high = function(game, player, verb, option) return 1 end }`";
        Finding::new(Code::ScriptError, message).at(&at).hint(hint)
    }
}

/// Whether the script has `.value(` or `:value(` other than where it defines that function.
fn calls_value(program: &Program) -> bool {
    let words: Vec<&str> = tokens(&program.source.text)
        .map(|token| token.text)
        .collect();
    let is_call = |words: &[&str]| matches!(words, [before, _, "." | ":", "value", "("] if *before != "function");
    words.windows(5).any(is_call)
}

fn resembles_setup(name: &str) -> bool {
    strsim::damerau_levenshtein(&name.to_lowercase().replace('_', ""), "setup") <= 1
}

/// The functions of `rules.bots`, in the order of their names. `None` if it holds anything else.
fn read_strategies(stack: &mut Stack, bots: Export) -> Option<Vec<(String, Export)>> {
    match stack.push_slot(bots.slot) {
        Type::Nil => return Some(Vec::new()),
        Type::Table => {}
        _ => return None,
    }
    let table = stack.top();
    let mut strategies = Vec::new();
    for cursor in stack.sorted_cursors(table) {
        stack.set_top(table);
        stack.push_entry(table, cursor);
        let name = stack.get(table + 1).text()?.into_owned();
        let function = Export::take(stack);
        if function.kind != Type::Function {
            return None;
        }
        strategies.push((name, function));
    }
    Some(strategies)
}
