//! Shows a symbol wherever a picture's file may be named.

use svgtypes::Align;

use super::{Look, Symbol, between_colons, find, qr};
use crate::diag::{Code, Finding, Result};
use crate::face::Renderer;
use crate::face::picture::{Cost, Fitted, Place};
use crate::face::scene::{Colour, Node, PathBuilder, Rect, Transform};
use crate::files::{FilePath, Kind};
use crate::game::jinja::QR_SCHEME;
use crate::game::{Fit, Ink, Picture, Shape};

/// The share of a whole face that a symbol takes, which keeps it clear of a round cut too.
const ON_A_FACE: f32 = 0.7;

pub enum Shown<'a> {
    File(&'a Picture),
    Symbol(Symbol),
}

impl<'a> Shown<'a> {
    pub(super) fn of(picture: &'a Picture) -> Shown<'a> {
        Symbol::of(&picture.file).map_or(Shown::File(picture), Shown::Symbol)
    }
}

impl Renderer {
    /// A name needs no colons unless there is a file of that name.
    fn shown<'a>(&'a self, picture: &'a Picture, folders: &[&FilePath]) -> Result<Shown<'a>> {
        let file = picture.file.trim();
        if let Some(name) = between_colons(file) {
            return find(name, &self.icons).ok_or_else(|| {
                let message = format!("`{file}` is not an icon");
                let hint = super::hint(name, &self.icons);
                Finding::new(Code::MissingFile, message).hint(hint).into()
            });
        }
        let named = file
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
            .then(|| find(file, &self.icons));
        let named = named
            .flatten()
            .filter(|_| self.files.find(file, folders, Kind::Picture).is_err());
        Ok(named.unwrap_or_else(|| Shown::of(picture)))
    }

    /// The width and height of a file or a symbol.
    pub fn shown_size(&self, picture: &Picture, folders: &[&FilePath]) -> Result<(f32, f32)> {
        match self.shown(picture, folders)? {
            Shown::File(file) if !file.file.starts_with(QR_SCHEME) => {
                self.picture_size(file, folders)
            }
            _ => Ok((24.0, 24.0)),
        }
    }

    /// A file or a symbol as the whole of a face.
    pub fn show_face(&self, picture: &Picture, place: &Place, shape: Shape) -> Result<Fitted> {
        match self.shown(picture, place.folders)? {
            Shown::File(file) if !file.file.starts_with(QR_SCHEME) => {
                self.fit_face(file, place, shape)
            }
            _ => self.show(picture, place, || Colour::BLACK),
        }
    }

    /// Puts a file or a symbol in its place. `colour` is an icon's. A symbol is whole unless its own `fit` says not.
    pub fn show(
        &self,
        picture: &Picture,
        place: &Place,
        colour: impl FnOnce() -> Colour,
    ) -> Result<Fitted> {
        let area = place.area;
        let covers = picture.fit == Some(Fit::Cover);
        let is_face = place.bleed > 0.0 && picture.fit.is_none();
        let side = if covers {
            area.width().max(area.height())
        } else {
            area.width().min(area.height())
        };
        let side = if is_face { side * ON_A_FACE } else { side };
        let (across, down) = shares(place.aspect.align);
        let x = area.x() + (area.width() - side) * across;
        let y = area.y() + (area.height() - side) * down;
        let square = Rect::from_xywh(x, y, side, side).unwrap_or(area);
        if let Some(text) = picture.file.strip_prefix(QR_SCHEME) {
            return qr::draw(text, square, place.scale);
        }
        let symbol = match self.shown(picture, place.folders)? {
            Shown::File(file) => return self.fit_picture(file, place),
            Shown::Symbol(symbol) => symbol,
        };
        let colour = if matches!(symbol, Symbol::Icon(_)) {
            colour()
        } else {
            Colour::BLACK
        };
        let mut node = symbol.draw(
            square,
            place.scale,
            Look {
                colour,
                ink: self.ink,
            },
        );
        if picture.turns != 0 {
            let turn = Transform::from_rotate_at(
                f32::from(picture.turns) * 90.0,
                x + side / 2.0,
                y + side / 2.0,
            );
            node = Node::moved(turn, vec![node]);
        }
        if covers {
            node = Node::clipped(PathBuilder::from_rect(area), vec![node]);
        }
        let cost = Cost {
            depth: 1,
            elements: 10,
        };
        Ok(Fitted {
            node,
            findings: Vec::new(),
            cost,
            depends_on_scale: self.ink == Ink::Outline,
        })
    }
}

/// How much of the spare room lies to the left and above.
fn shares(align: Align) -> (f32, f32) {
    use Align::*;
    let order = [
        XMinYMin, XMidYMin, XMaxYMin, XMinYMid, XMidYMid, XMaxYMid, XMinYMax, XMidYMax, XMaxYMax,
    ];
    let position = order.iter().position(|known| *known == align).unwrap_or(4);
    ((position % 3) as f32 / 2.0, (position / 3) as f32 / 2.0)
}
