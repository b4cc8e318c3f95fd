//! `game.phrases`: for each of the script's phrases, the rows that say it. A rulebook explains only
//! those that its game uses.

use std::sync::{Arc, OnceLock};

use minijinja::Value;
use minijinja::value::{Enumerator, Object};

use crate::game::jinja::Scope;
use crate::game::words::PhraseUse;
use crate::game::{Field, Fields, Game, GameSource, Selection};

/// Finding the phrases runs the script, so that waits until a template asks.
#[derive(Debug)]
struct Phrases {
    source: Arc<GameSource>,
    selection: Selection,
    uses: OnceLock<Vec<(String, Value)>>,
}

pub fn value(game: &Game) -> Value {
    Value::from_object(Phrases {
        source: game.source.clone(),
        selection: game.selection.clone(),
        uses: OnceLock::new(),
    })
}

impl Phrases {
    fn uses(&self) -> &[(String, Value)] {
        self.uses.get_or_init(|| {
            let Ok(game) = self.source.resolve(&self.selection) else {
                return Vec::new();
            };
            let list = |uses: Vec<PhraseUse>| uses.iter().map(|one| describe(one, &game)).collect();
            game.phrase_uses()
                .into_iter()
                .map(|(phrase, uses)| (phrase, list(uses)))
                .collect()
        })
    }
}

impl Object for Phrases {
    /// A phrase that the script lacks has no uses.
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let found = self
            .uses()
            .iter()
            .find(|(phrase, _)| Some(&**phrase) == key.as_str());
        Some(found.map_or_else(|| Vec::<Value>::new().into(), |(_, uses)| uses.clone()))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(
            self.uses()
                .iter()
                .map(|(phrase, _)| phrase.as_str().into())
                .collect(),
        )
    }
}

fn describe(one: &PhraseUse, game: &Game) -> Value {
    let component = &game.components[one.component];
    let row = Scope {
        fields: component.listed_rows()[one.row].fields.clone(),
        blank: component.field_names.clone(),
        ..Scope::default()
    };
    let fields = Fields::from_iter([
        ("component", Field::Text(component.name.clone())),
        ("row", Field::Int(one.row as i64 + 1)),
        ("name", Field::Text(component.listed_name(one.row))),
        ("sentence", Field::Text(one.sentence.to_string())),
        ("slots", Field::List(one.slots.clone())),
    ]);
    Value::from_object(Scope {
        fields,
        shared: vec![("fields", Value::from_object(row))],
        ..Scope::default()
    })
}
