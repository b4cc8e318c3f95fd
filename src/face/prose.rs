//! What setting a rulebook needs of a game: its text, its fonts and its pictures.
//!
//! The rulebook's layout lives in `output`. This is its one way into the renderer.

use std::sync::Arc;

use super::Renderer;
use super::fonts::{FontList, FontVariant};
use super::picture::PictureSlot;
use super::scene::{Colour, Node, PathBuilder, with_bleed};
use super::svg::{self, DrawRequest, Origin};
use super::symbol;
use super::template::{Language, Templates};
use super::variables::Variables;
use crate::diag::{Finding, Location, Result};
use crate::files::{FileKind, FilePath, extension};
use crate::game::{Fields, Game, Ink, Picture, Shape, jinja};
use crate::units::Size;

/// The largest that an emoji or icon is shown, in millimetres.
const MAX_SYMBOL_SIZE: f64 = 25.0;

/// A rulebook's Markdown, with the resources to draw it.
pub struct Prose {
    /// With its tags filled in.
    pub markdown: String,
    origin: Origin,
    renderer: Renderer,
    names: Variables,
}

/// A picture drawn for a rulebook.
pub struct Illustration {
    /// With its top left corner at the origin.
    pub node: Node,
    pub size: Size,
    pub findings: Vec<Finding>,
}

impl Prose {
    /// `path` may hold Jinja tags.
    pub fn open(game: &Game, renderer: &Renderer, path: &str) -> Result<Prose> {
        // Pictures this small would clog as outlines.
        let ink = if game.print.ink == Ink::Colour {
            Ink::Colour
        } else {
            Ink::Grey
        };
        let renderer = renderer.with_ink(ink);
        let names = Variables::of(game);
        let path = renderer.files.find(
            &jinja::render_in(path, names.general())?,
            &[&renderer.folder],
            FileKind::Rulebook,
        )?;
        let templates = Templates::new(
            renderer.files.clone(),
            renderer.folder.clone(),
            Language::Markdown,
        );
        let (markdown, origin) = templates.render(&path, FileKind::Rulebook, names.general())?;
        Ok(Prose {
            markdown,
            origin,
            renderer,
            names,
        })
    }

    /// Where the text at `offset` in `markdown` was written.
    pub fn locate(&self, offset: usize) -> Location {
        self.origin.locate(&self.markdown, offset)
    }

    pub fn fonts(&self, families: &str, wanted: FontVariant) -> Arc<FontList> {
        self.renderer.fonts.list(families, wanted)
    }

    pub fn icons(&self) -> &Fields {
        &self.renderer.icons
    }

    pub fn ink(&self) -> Ink {
        self.renderer.ink
    }

    /// The design's back at any size, with a title. `unit` is the design's, in mm.
    pub fn cover(&self, game: &Game, title: &str, size: Size, unit: f64) -> Option<Node> {
        let scene =
            super::design::cover(game, &self.renderer, &game.base_design, title, size, unit)?;
        Some(Node::clipped(
            super::outline(Shape::Rounded, size, 0.0),
            vec![Node::Scene(scene)],
        ))
    }

    /// A picture as large as fits in `room`. An SVG is a template.
    pub fn illustration(&self, picture: &Picture, room: Size) -> Result<Illustration> {
        let folders: &[&FilePath] = if picture.beside_game {
            &[&self.renderer.folder]
        } else {
            &[&self.origin.folder, &self.renderer.folder]
        };
        let fitting = |width: f64, height: f64| {
            let scale = (room.width / width).min(room.height / height);
            Size::new(width * scale, height * scale)
        };
        if extension(&picture.file) != "svg" || picture.beside_game {
            let (width, height) = self.renderer.shown_size(picture, folders)?;
            let size = fitting(width.into(), height.into());
            let size = if symbol::is_built_in(picture) && size.width > MAX_SYMBOL_SIZE {
                Size::new(MAX_SYMBOL_SIZE, MAX_SYMBOL_SIZE)
            } else {
                size
            };
            let place = PictureSlot {
                area: with_bleed(size, 0.0),
                aspect: Default::default(),
                scale: 1.0,
                bleed: 0.0,
                folders,
                depth: 0,
            };
            let fitted = self.renderer.show(picture, &place, || Colour::BLACK)?;
            return Ok(Illustration {
                node: fitted.node,
                size,
                findings: fitted.findings,
            });
        }
        let path = self
            .renderer
            .files
            .find(&picture.file, folders, FileKind::Picture)?;
        let (text, origin) =
            self.renderer
                .templates
                .render(&path, FileKind::Picture, self.names.general())?;
        let natural = svg::natural_size(&text, &origin)?;
        let size = fitting(natural.width, natural.height);
        let task = DrawRequest::new(&self.renderer, &origin, Some(size));
        let drawing = svg::draw(&text, &task)?;
        let node = Node::clipped(
            PathBuilder::from_rect(with_bleed(size, 0.0)),
            vec![Node::Scene(drawing.scene)],
        );
        Ok(Illustration {
            node,
            size,
            findings: drawing.findings,
        })
    }
}
