//! What setting a rulebook needs of a game: its text, its fonts and its pictures.

use std::sync::Arc;

use super::Renderer;
use super::fonts::{FontList, Wanted};
use super::names::Names;
use super::picture::Place;
use super::scene::{Colour, Node, PathBuilder, bled};
use super::svg::{self, Origin, Task};
use super::symbol;
use super::template::{Language, Templates};
use crate::diag::{Finding, Location, Result};
use crate::files::{FilePath, Kind, extension};
use crate::game::{Fields, Game, Ink, Picture, Shape, jinja};
use crate::units::Size;

/// The largest that an emoji or icon is shown, in millimetres.
const SYMBOL: f64 = 25.0;

pub struct Prose {
    /// With its tags filled in.
    pub markdown: String,
    origin: Origin,
    renderer: Renderer,
    names: Names,
}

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
        let names = Names::of(game);
        let path = renderer.files.find(
            &jinja::render_in(path, names.general())?,
            &[&renderer.folder],
            Kind::Rulebook,
        )?;
        let templates = Templates::new(
            renderer.files.clone(),
            renderer.folder.clone(),
            Language::Markdown,
        );
        let (markdown, origin) = templates.render(&path, Kind::Rulebook, names.general())?;
        Ok(Prose {
            markdown,
            origin,
            renderer,
            names,
        })
    }

    pub fn locate(&self, offset: usize) -> Location {
        self.origin.locate(&self.markdown, offset)
    }

    pub fn fonts(&self, families: &str, wanted: Wanted) -> Arc<FontList> {
        self.renderer.fonts.list(families, wanted)
    }

    pub fn icons(&self) -> &Fields {
        &self.renderer.icons
    }

    pub fn ink(&self) -> Ink {
        self.renderer.ink
    }

    /// The design's back as a strip with a title.
    pub fn cover(&self, game: &Game, title: &str, size: Size) -> Option<Node> {
        let scene = super::design::cover(
            game,
            &self.renderer,
            &game.look,
            title,
            size,
            size.height / 36.0,
        )?;
        Some(Node::clipped(
            super::outline(Shape::Rounded, size, 0.0),
            vec![Node::Scene(scene)],
        ))
    }

    /// A picture as large as fits in `room`. An SVG is a template.
    pub fn illustration(&self, picture: &Picture, room: Size) -> Result<Illustration> {
        let folders: &[&FilePath] =
            &[&self.origin.folder, &self.renderer.folder][usize::from(picture.beside_game)..];
        let fitting = |width: f64, height: f64| {
            let scale = (room.width / width).min(room.height / height);
            Size::new(width * scale, height * scale)
        };
        if extension(&picture.file) != "svg" || picture.beside_game {
            let (width, height) = self.renderer.shown_size(picture, folders)?;
            let size = fitting(width.into(), height.into());
            let size = if symbol::is_built_in(picture) && size.width > SYMBOL {
                Size::new(SYMBOL, SYMBOL)
            } else {
                size
            };
            let place = Place {
                area: bled(size, 0.0),
                aspect: Default::default(),
                scale: 1.0,
                bleed: 0.0,
                folders,
                depth: 0,
            };
            return self
                .renderer
                .show(picture, &place, || Colour::BLACK)
                .map(|fitted| Illustration {
                    node: fitted.node,
                    size,
                    findings: fitted.findings,
                });
        }
        let path = self
            .renderer
            .files
            .find(&picture.file, folders, Kind::Picture)?;
        let (text, origin) =
            self.renderer
                .templates
                .render(&path, Kind::Picture, self.names.general())?;
        let natural = svg::natural_size(&text, &origin)?;
        let size = fitting(natural.width, natural.height);
        let task = Task {
            renderer: &self.renderer,
            origin: &origin,
            size: Some(size),
            scale: 1.0,
            depth: 0,
            piece: None,
            folders: &[],
        };
        let drawing = svg::draw(&text, &task)?;
        let node = Node::clipped(
            PathBuilder::from_rect(bled(size, 0.0)),
            vec![Node::Scene(drawing.scene)],
        );
        Ok(Illustration {
            node,
            size,
            findings: drawing.findings,
        })
    }
}
