//! Turns one side of one piece into a scene, and reports what would print badly.
//!
//! A row fills in a Jinja template (`template`), or one of a `design`'s. `svg` draws the result as
//! a [`Scene`], with text laid out by `text` and pictures fitted by `picture`. Every output draws
//! that same scene; `to_svg` and `to_pixels` are two of them.

pub mod design;
mod faults;
mod fingerprint;
pub mod fonts;
pub mod ink;
mod low_ink;
mod memo;
mod outline;
mod phrases;
mod picture;
mod pieces;
mod pixel_cost;
pub mod prose;
pub mod scene;
mod svg;
pub mod symbol;
mod template;
pub mod text;
mod to_pixels;
mod to_svg;
mod variables;
mod windows;

use std::sync::{Arc, LazyLock};

pub use fingerprint::fingerprint;
pub use outline::{outline, rounded_rect};
pub use picture::{PagePainter, Photo, Threads, pixels_for, to_jpeg, to_png};
pub use pieces::draw_pieces;
pub use template::escape_xml;
pub use to_pixels::{Rasteriser, to_pixels};
pub use to_svg::to_svg;
pub use windows::{Window, windows};

use crate::diag::Findings;
use crate::files::{FilePath, Files};
use crate::game::{Component, Fields, Game, Ink};
use fonts::{FontBook, FontVariant};
use scene::{Colour, Node, Scene, Transform};
use template::{Language, Templates, VALUE_LINE_BREAK};
use text::{Layout, Paragraph, Span, SpanBody, TextStyle};

/// One row of one component, drawn. Sides that look the same share one scene.
#[derive(Clone, Debug)]
pub struct Piece {
    /// An index into the game's components.
    pub component: usize,
    /// An index into that component's rows.
    pub row: usize,
    pub front: Arc<Scene>,
    pub back: Option<Arc<Scene>>,
    /// What was folded into `front`, each upright: a face for each of a die's rows, or a standee's
    /// two sides.
    pub panels: Vec<Arc<Scene>>,
    /// Its component, resized to the paper that is cut out.
    pub as_cut: Arc<Component>,
}

/// What all of a game's drawings share: its fonts, templates and pictures, each read once.
#[derive(Clone)]
pub struct Renderer {
    files: Arc<Files>,
    /// The game's folder, from which relative paths start.
    folder: FilePath,
    fonts: Arc<FontBook>,
    templates: Arc<Templates>,
    pictures: Arc<picture::PictureStore>,
    /// If set, each picture is drawn as a placeholder, and no file is read.
    placeholders: Option<Arc<windows::Placeholders>>,
    budget: Arc<svg::Budget>,
    icons: Fields,
    ink: Ink,
    is_low_ink: bool,
    dpi: u32,
}

impl Renderer {
    /// Loads the game's fonts, and adds any faults in them to `findings`. Templates and pictures
    /// are read on demand.
    pub fn of(game: &Game, findings: &mut Findings) -> Renderer {
        let files = game.source.files.clone();
        let folder = game.folder();
        Renderer {
            fonts: Arc::new(FontBook::of(game, findings)),
            templates: Arc::new(Templates::new(files.clone(), folder.clone(), Language::Svg)),
            pictures: Arc::default(),
            budget: Arc::default(),
            placeholders: None,
            icons: game.icons.clone(),
            ink: game.print.ink,
            is_low_ink: game.print.is_low_ink,
            dpi: game.print.dpi,
            files,
            folder,
        }
    }

    /// The same renderer in another ink. Cached pictures have their ink applied, so they are not
    /// shared with it.
    fn with_ink(&self, ink: Ink) -> Renderer {
        let pictures = if ink == self.ink {
            self.pictures.clone()
        } else {
            Arc::default()
        };
        Renderer {
            ink,
            pictures,
            ..self.clone()
        }
    }
}

/// One line of text in the built-in font, starting at the origin on its baseline, and its width.
/// `size` is in mm.
pub fn label(text: &str, size: f32, colour: Colour) -> (Node, f32) {
    static FONTS: LazyLock<FontBook> = LazyLock::new(FontBook::default);
    let style = TextStyle::new(FONTS.list("", FontVariant::REGULAR), size);
    let spans = [Span {
        content: SpanBody::Text(text.replace(char::is_control, " ")),
        style,
    }];
    let paragraph = Paragraph::new(&spans, None);
    let mut placed = Layout::default();
    let mut nodes = Vec::new();
    let line = paragraph.single_line();
    if let Some(line) = &line {
        paragraph.place(line, 0.0, 0.0, 1.0, 0.0, &mut placed);
    }
    for run in placed.runs.iter() {
        run.draw(colour, &mut nodes);
    }
    (
        Node::transformed(Transform::identity(), nodes),
        line.map_or(0.0, |line| line.width),
    )
}
