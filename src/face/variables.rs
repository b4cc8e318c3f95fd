//! The variables that templates and rulebooks see.
//!
//! Those of the whole game (`game`, `rules`, `labels` and so on) are built once. Each side of a
//! piece adds its row's fields, `row` and `piece`.

use std::collections::HashMap;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object};

use super::design::{Canvas, Parts, forms};
use super::phrases;
use crate::game::jinja::Scope;
use crate::game::{
    COUNT_NAMES, Choice, Component, EngineChoice, Field, Fields, Game, OptionReads, Row, Sides,
    same_name,
};

pub struct Variables {
    /// The variables that are the same everywhere.
    shared: Vec<(&'static str, Value)>,
    /// By component name.
    canvases: HashMap<String, Arc<Canvas>>,
}

impl Variables {
    /// Builds the variables of the whole game.
    pub fn of(game: &Game) -> Variables {
        let text = |text: &str| Field::Text(text.into());
        let texts = |items: &[String]| Field::List(items.iter().map(|item| text(item)).collect());
        let players =
            [game.players.start(), game.players.end()].map(|count| Field::Int(*count as i64));
        let pieces = game.components.iter().map(|component| {
            (
                component.name.as_str(),
                Field::Int(component.pieces() as i64),
            )
        });
        let about = Fields::from_iter([
            ("title", text(&game.printed_title)),
            ("name", text(&game.source.name)),
            ("players", Field::List(players.into())),
            ("languages", texts(&game.languages)),
            ("variants", texts(&game.selection.variants)),
            ("pieces", Field::Table(pieces.collect())),
        ]);
        let list = |component: &Component| {
            component
                .listed_rows()
                .iter()
                .map(|row| Value::from_object(row_scope(row, component)))
                .collect::<Value>()
        };
        let rows = game
            .components
            .iter()
            .map(|component| (component.name.as_str(), list(component)))
            .collect();
        let shared = vec![("rows", rows), ("phrases", phrases::value(game))];
        let about = Value::from_object(Scope {
            fields: about,
            shared,
            ..Scope::default()
        });
        let shared = vec![
            ("game", about.clone()),
            ("_game", about),
            ("rules", options(game)),
            ("labels", Scope::of(game.labels.clone())),
            ("icons", Scope::of(game.icons.clone())),
            (
                "print",
                Scope::of(Fields::from_iter([("ink", text(game.print.ink_name()))])),
            ),
            ("lang", game.lang.as_str().into()),
        ];
        Variables {
            shared,
            canvases: Canvas::all(game),
        }
    }

    /// For a rulebook and its pictures.
    pub fn general(&self) -> Value {
        Value::from_object(Scope {
            shared: self.shared.clone(),
            ..Scope::default()
        })
    }

    /// The scope for one side of the row at `index`. `component` is the game's component at
    /// `component_index`, resized to this side.
    pub fn for_side(
        &self,
        game: &Game,
        component_index: usize,
        component: &Component,
        index: usize,
        side: &str,
    ) -> Value {
        let row = &component.rows[index];
        let text = |text: &str| Value::from(text);
        let canvas = &self.canvases[&component.name].fitted(component);
        let has_back = component.back.is_some() && component.layout.sides != Sides::FrontOnly;
        // A design's back would show a row's answer, and give a memory game away.
        let shown = match component.combination {
            Some(_) if side == "back" => Fields::default(),
            _ => row.fields_to_show(&component.styling),
        };
        let piece = [
            ("width", component.size.width.into()),
            ("height", component.size.height.into()),
            ("bleed", component.layout.bleed.into()),
            ("safe", game.print.safe.into()),
            ("shape", text(component.shape.name())),
            ("side", text(side)),
            ("has_back", has_back.into()),
            ("component", text(&component.name)),
            ("number", (index + 1).into()),
            ("name", text(&component.row_name(index))),
            ("design", Value::from_dyn_object(canvas.clone())),
            ("parts", Parts::value(&shown, canvas)),
        ];
        let piece = piece
            .into_iter()
            .chain(forms::names(game, component_index, index, canvas))
            .collect();
        let piece = Value::from_object(Scope {
            shared: piece,
            ..Scope::default()
        });
        let own = row_scope(row, component);
        let as_row = Value::from_object(own.clone());
        // The second names are for the designs, which must work whatever the columns are called.
        let named = [
            ("row", as_row.clone()),
            ("_row", as_row),
            ("piece", piece.clone()),
            ("_piece", piece),
        ];
        let shared = own
            .shared
            .into_iter()
            .chain(named)
            .chain(self.shared.iter().cloned())
            .collect();
        Value::from_object(Scope { shared, ..own })
    }
}

/// `rules`. Only a script's options can go unread, so only those are watched.
fn options(game: &Game) -> Value {
    let fields = game.rules.values.clone();
    if !matches!(game.rules.engine, Some(EngineChoice::Script(_))) {
        return Scope::of(fields);
    }
    Value::from_object(WatchedOptions {
        scope: Arc::new(Scope {
            fields,
            ..Scope::default()
        }),
        reads: game.rules.reads.clone(),
    })
}

/// Notes each option that a template looks up, for the finding `unread-option`.
#[derive(Debug)]
struct WatchedOptions {
    scope: Arc<Scope>,
    reads: Arc<OptionReads>,
}

impl Object for WatchedOptions {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let value = self.scope.get_value(key)?;
        self.reads.mark(&key.to_string());
        Some(value)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.scope.enumerate()
    }
}

/// Whether a name, at the top or in `piece`, may stand for something else in another of the
/// component's rows.
pub fn varies_by_row(name: &str, component: &Component) -> bool {
    [
        "row", "_row", "number", "name", "parts", "face", "tile", "list",
    ]
    .contains(&name)
        || COUNT_NAMES.contains(&name)
        || component
            .field_names
            .iter()
            .any(|field| same_name(field, name))
}

/// A row's fields. A column that the row lacks is blank, not undefined.
fn row_scope(row: &Row, component: &Component) -> Scope {
    let shared = COUNT_NAMES.map(|name| (name, row.count.into())).into();
    Scope {
        fields: row.fields.clone(),
        blank: component.field_names.clone(),
        shared,
    }
}
