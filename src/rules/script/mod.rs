//! Rules written in Luau: `[rules] script = "rules.luau"`.

mod answers;
mod audit;
mod compile;
mod engine;
mod fault;
mod options;
#[cfg(test)]
mod tests;
mod tokens;
mod vm;

use std::sync::Arc;

use crate::diag::{Code, Finding, Result, Source, suggest};
use crate::files::Kind;
use crate::game::{Field, Fields, Game, plain_name};
use crate::rules::{Engine, Rng, Stream};
pub use engine::Scripted;
use vm::{Entry, Program, Vm};

/// A compiled script and what its `setup` is given. Each thread makes its own engine from it.
pub struct Script {
    source: Arc<Source>,
    program: Program,
    game: Field,
    fewest_players: usize,
}

impl Script {
    pub fn load(game: &Game, name: &str) -> Result<Script> {
        let path = game.files().find(name, &[&game.folder()], Kind::Script);
        let source = path.and_then(|path| game.files().read_text(&path, Kind::Script));
        let source = source.map_err(|findings| findings.or_at(&game.locate("rules.script")))?;
        let script = Script::new(game, source)?;
        options::require_known(game, &script.source)?;
        Ok(script)
    }

    fn new(game: &Game, source: Arc<Source>) -> Result<Script> {
        let program = compile::compile(&source)?;
        let script = Script { source, program, game: game_table(game), fewest_players: *game.players.start() };
        script.engine()?;
        Ok(script)
    }

    pub fn engine(&self) -> Result<Scripted<'_>> {
        let vm = Vm::new(&self.program, &self.game).map_err(|fault| self.explain(*fault, None))?;
        let missing = Entry::ALL.into_iter().filter(|entry| match vm.type_of(*entry) {
            "nil" => entry.is_required(),
            other => other != "function",
        });
        let finding = |entry: Entry| {
            let message = format!("the script must return a table with the function `{}`", entry.name());
            let mut others =
                vm.exports().into_iter().filter(|name| Entry::ALL.iter().all(|known| known.name() != name));
            let near = others.find(|name| suggest(name, [entry.name()]).starts_with("did you"));
            let hint = match near {
                Some(name) => format!("rename `{name}`"),
                None => "end it with: return { setup = …, turn = …, actions = …, apply = …, result = … }".into(),
            };
            let last_return = tokens::tokens(&self.source.text).filter(|token| token.text == "return").last();
            let at = last_return.map_or_else(|| self.source.whole(), |token| self.source.span(token.at..token.at + 6));
            Finding::new(Code::ScriptError, message).at(&at).hint(hint)
        };
        match missing.map(finding).next() {
            Some(finding) => Err(finding.into()),
            None => Ok(Scripted { script: self, vm }),
        }
    }

    /// How long a turn takes, a built-in engine's being 1, judged by the steps of a few turns and not by a clock.
    pub fn turn_cost(&self) -> u64 {
        const CROSSINGS: u64 = 30;
        const STEPS_OF_A_BUILT_IN_TURN: u64 = 10;
        const TURNS: u64 = 8;
        let Ok(engine) = self.engine() else { return CROSSINGS };
        let (mut rng, mut actions, mut turns) = (Rng::new(0, 0, Stream::Audit), Vec::new(), 0);
        let mut play = || -> Result<()> {
            let mut state = engine.setup(self.fewest_players, &mut rng)?;
            while turns < TURNS && engine.result(&state)?.is_none() {
                turns += 1;
                actions.clear();
                engine.actions(&state, &mut actions)?;
                engine.audit(&state, &actions, &mut rng)?;
                engine.apply(&mut state, &actions[rng.below(actions.len())], &mut rng)?;
            }
            Ok(())
        };
        // A fault is for the games themselves to find, with a witness.
        play().map_or(CROSSINGS, |()| CROSSINGS.max(engine.vm.steps_taken() / turns.max(1) / STEPS_OF_A_BUILT_IN_TURN))
    }
}

/// The `game` that `setup` is given.
fn game_table(game: &Game) -> Field {
    let pieces = game.components.iter().map(|component| {
        let copies = component
            .rows
            .iter()
            .flat_map(|row| std::iter::repeat_n(Field::Table(piece_fields(&row.fields)), row.count as usize));
        (component.name.as_str(), Field::List(copies.collect()))
    });
    let (rules, pieces) = (Field::Table(game.rules.values.clone()), Field::Table(pieces.collect()));
    Field::Table(Fields::from_iter([("rules", rules), ("pieces", pieces)]))
}

/// As in a template, the column `Card Name` is also `card_name`.
fn piece_fields(fields: &Fields) -> Fields {
    let mut named: indexmap::IndexMap<_, _> =
        fields.iter().map(|(name, field)| (name.to_owned(), field.clone())).collect();
    for (name, field) in fields.iter() {
        named.entry(plain_name(name).collect()).or_insert_with(|| field.clone());
    }
    named.into_iter().collect()
}
