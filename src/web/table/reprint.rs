//! Draws a face again with other figures, for a note that is shown `over` a printed one.
//!
//! So the figure takes its place in any design or template, and nothing need say where that is.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::art::{Picture, RowArt};
use crate::diag::{Finding, Findings, Result};
use crate::face::{Renderer, draw_pieces};
use crate::game::{Field, Game};

/// Past this many, the faces drawn so far are forgotten.
const MAX_FACES: usize = 2000;

/// Columns, each with the text to print for it.
pub type Figures = Vec<(String, String)>;

pub struct Reprinter {
    salt: String,
    state: Mutex<State>,
}

struct State {
    /// A copy of the edition's, whose rows are changed for the time that one is drawn.
    game: Game,
    /// By component and row.
    faces: HashMap<(usize, usize, Figures), Option<Arc<Picture>>>,
}

impl Reprinter {
    /// `None` if no note of the game needs one.
    pub fn of(game: &Game, salt: &str) -> Result<Option<Reprinter>> {
        if game.note_styles.iter().all(|style| style.over.is_none()) {
            return Ok(None);
        }
        let state = State {
            game: game.changed(|_| {})?,
            faces: HashMap::new(),
        };
        Ok(Some(Reprinter {
            salt: salt.into(),
            state: state.into(),
        }))
    }

    /// `None` if the face cannot be drawn with these figures.
    pub fn front(&self, art: &RowArt, figures: Figures) -> Option<Arc<Picture>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let State { game, faces } = &mut *state;
        if faces.len() > MAX_FACES {
            faces.clear();
        }
        let face = faces.entry((art.component, art.row, figures));
        face.or_insert_with_key(|(.., figures)| self.draw(game, art, figures))
            .clone()
    }

    fn draw(&self, game: &mut Game, art: &RowArt, figures: &Figures) -> Option<Arc<Picture>> {
        let rows = &mut game.components.get_mut(art.component)?.rows;
        let printed = rows.clone();
        let fields = &mut Arc::make_mut(rows).get_mut(art.row)?.fields;
        for (column, text) in figures {
            fields.insert(column.as_str(), Field::Cell(text.clone()));
        }
        let renderer = Renderer::of(game, &mut Findings::default());
        let (pieces, findings) = draw_pieces(game, &renderer, &[(art.component, art.row)]);
        game.components[art.component].rows = printed;
        if findings.iter().any(Finding::blocks_rendering) {
            return None;
        }
        let front = pieces.first()?.on_table().front;
        Some(Picture::of(&front, art.shape, &self.salt))
    }
}
