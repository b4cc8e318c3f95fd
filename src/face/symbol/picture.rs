//! Resolves a picture reference to a file, a symbol or a QR code, and draws it.

use super::{Symbol, SymbolStyle, between_colons, find, qr};
use crate::diag::{Code, Finding, Result};
use crate::face::Renderer;
use crate::face::picture::{FittedPicture, PictureCost, PictureSlot, alignment};
use crate::face::scene::{Colour, Node, PathBuilder, Rect, Transform};
use crate::files::{FileKind, FilePath};
use crate::game::jinja::QR_SCHEME;
use crate::game::{Fit, Ink, Picture, Shape};

/// The share of a whole face that a symbol takes, which keeps it clear of a round cut too.
const SHARE_OF_FACE: f32 = 0.7;
/// The intrinsic size of a symbol or a QR code.
const SYMBOL_SIDE: f32 = 24.0;

/// What a picture reference stands for.
pub enum PictureSource<'a> {
    File(&'a Picture),
    Symbol(Symbol),
}

impl<'a> PictureSource<'a> {
    pub(super) fn of(picture: &'a Picture) -> PictureSource<'a> {
        Symbol::of(&picture.file).map_or(PictureSource::File(picture), PictureSource::Symbol)
    }
}

impl Renderer {
    /// Resolves a reference. An icon's name needs no colons, unless there is a file of that name.
    fn shown<'a>(
        &'a self,
        picture: &'a Picture,
        folders: &[&FilePath],
    ) -> Result<PictureSource<'a>> {
        let file = picture.file.trim();
        if let Some(name) = between_colons(file) {
            return find(name, &self.icons).ok_or_else(|| {
                let message = format!("`{file}` is not an icon");
                let hint = super::hint(name, &self.icons);
                Finding::new(Code::MissingFile, message).hint(hint).into()
            });
        }
        let is_name = file
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        if is_name
            && let Some(icon) = find(file, &self.icons)
            && self.files.find(file, folders, FileKind::Picture).is_err()
        {
            return Ok(icon);
        }
        Ok(PictureSource::of(picture))
    }

    /// The width and height of a file or a symbol.
    pub fn shown_size(&self, picture: &Picture, folders: &[&FilePath]) -> Result<(f32, f32)> {
        match self.shown(picture, folders)? {
            PictureSource::File(file) if !file.file.starts_with(QR_SCHEME) => {
                self.picture_size(file, folders)
            }
            _ => Ok((SYMBOL_SIDE, SYMBOL_SIDE)),
        }
    }

    /// A file or a symbol as the whole of a face.
    pub fn show_face(
        &self,
        picture: &Picture,
        place: &PictureSlot,
        shape: Shape,
    ) -> Result<FittedPicture> {
        match self.shown(picture, place.folders)? {
            PictureSource::File(file) if !file.file.starts_with(QR_SCHEME) => {
                self.fit_face(file, place, shape)
            }
            _ => self.show(picture, place, || Colour::BLACK),
        }
    }

    /// Fits a file or a symbol into its place. `colour` gives an icon's colour. A symbol is never
    /// cropped, unless its own `fit` asks for that.
    pub fn show(
        &self,
        picture: &Picture,
        place: &PictureSlot,
        colour: impl FnOnce() -> Colour,
    ) -> Result<FittedPicture> {
        let area = place.area;
        let covers = picture.fit == Some(Fit::Cover);
        let is_face = place.bleed > 0.0 && picture.fit.is_none();
        let side = if covers {
            area.width().max(area.height())
        } else {
            area.width().min(area.height())
        };
        let side = if is_face { side * SHARE_OF_FACE } else { side };
        let (across, down) = alignment(place.aspect.align).unwrap_or((0.5, 0.5));
        let x = area.x() + (area.width() - side) * across;
        let y = area.y() + (area.height() - side) * down;
        let square = Rect::from_xywh(x, y, side, side).unwrap_or(area);
        if let Some(text) = picture.file.strip_prefix(QR_SCHEME) {
            return qr::draw(text, square, place.scale, self.is_low_ink);
        }
        let symbol = match self.shown(picture, place.folders)? {
            PictureSource::File(file) => return self.fit_picture(file, place),
            PictureSource::Symbol(symbol) => symbol,
        };
        let colour = if matches!(symbol, Symbol::Icon(_)) {
            colour()
        } else {
            Colour::BLACK
        };
        let style = SymbolStyle {
            colour,
            ink: self.ink,
        };
        let mut node = symbol.draw(square, place.scale, style);
        if picture.quarter_turns != 0 {
            let turn = Transform::from_rotate_at(
                f32::from(picture.quarter_turns) * 90.0,
                x + side / 2.0,
                y + side / 2.0,
            );
            node = Node::transformed(turn, vec![node]);
        }
        if covers {
            node = Node::clipped(PathBuilder::from_rect(area), vec![node]);
        }
        let cost = PictureCost {
            depth: 1,
            elements: 10,
        };
        Ok(FittedPicture {
            node,
            findings: Vec::new(),
            cost,
            depends_on_scale: self.ink == Ink::Outline,
        })
    }
}
