//! Each distinct face on its own: as a PNG, an SVG, or a page of a PDF.

use rayon::prelude::*;

use super::Export;
use super::bleed::with_bleed;
use super::faces::{Face, FacePair, Faces};
use super::pixels::{pixel_size, to_png};
use crate::diag::Result;
use crate::face::{self, Piece};
use crate::game::{Game, Shape};
use crate::output::draw::{to_rect, translated};
use crate::output::pdf::{Document, Page};
use crate::units::Size;

/// A PNG of each face as it is cut, at the game's resolution. Round pieces have transparent
/// corners.
pub fn png<'a>(game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
    let dpi = f64::from(game.print.dpi);
    one_file_per_face(Faces::of(game, pieces, |_| true), "png", move |face| {
        let size = pixel_size(face.area(), dpi);
        to_png(
            &face.cut_out(),
            face.area(),
            size,
            face.component.shape != Shape::Rectangle,
            dpi,
        )
        .map_err(|findings| findings.or_at(&game.locate("print.dpi")))
    })
}

/// An SVG of each face as it is cut.
pub fn svg<'a>(game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
    let draw = |face: &Face| Ok(face::to_svg(&face.cut_out(), to_rect(face.area())).into_bytes());
    one_file_per_face(Faces::of(game, pieces, |_| true), "svg", draw)
}

/// One PDF with a page for each face, with its bleed and a trim box.
pub fn pdf<'a>(game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
    let Faces { faces, pairs } = Faces::of(game, pieces, |_| true);
    let file = format!("{}-faces.pdf", game.stem());
    let listed = |pair: &FacePair| {
        let mut entry = pair.listed(&file, pair.back.map(|_| file.as_str()));
        entry["page"] = (pair.front + 1).into();
        entry["back_page"] = pair.back.map(|back| back + 1).into();
        entry
    };
    let mut export = Export {
        contents: pairs.iter().map(listed).collect(),
        ..Export::default()
    };
    export.add(file, move || {
        let pages = faces.par_iter().map(page).collect::<Result<_>>()?;
        Document::of(game, pages).to_bytes()
    });
    export
}

/// A page of the face's size plus its bleed.
fn page(face: &Face) -> Result<Page> {
    let Size { width, height } = face.component.size;
    let bleed = face.component.layout.bleed;
    let nodes = vec![translated([bleed; 2], with_bleed(face, bleed)?)];
    Ok(Page {
        size: Size::new(width + 2.0 * bleed, height + 2.0 * bleed),
        nodes,
        bookmark: Some(face.name.clone()),
        bleed,
    })
}

/// An export in which `make` gives the bytes of each face's file.
pub(super) fn one_file_per_face<'a>(
    faces: Faces<'a>,
    ending: &str,
    make: impl Fn(&Face) -> Result<Vec<u8>> + Copy + Send + Sync + 'a,
) -> Export<'a> {
    let mut export = Export {
        contents: faces.listed(ending),
        ..Export::default()
    };
    for face in faces.faces {
        export.add(format!("{}.{ending}", face.name), move || make(&face));
    }
    export
}
