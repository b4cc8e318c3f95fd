//! Each distinct face on its own: as a PNG, an SVG, or a page of a PDF.

use rayon::prelude::*;

use super::Export;
use super::bleed::with_bleed;
use super::faces::{Face, Faces, Pair};
use super::pixels::{pixel_size, to_png};
use crate::diag::Result;
use crate::face::scene::Node;
use crate::face::{self, Piece};
use crate::game::{Game, Shape};
use crate::output::draw::{to_rect, turned_to};
use crate::output::pdf::{Document, Page};
use crate::units::Size;

pub fn png<'a>(game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
    let dpi = f64::from(game.print.dpi);
    one_file_a_face(Faces::of(game, pieces, |_| true), "png", move |face| {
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

pub fn svg<'a>(game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
    let draw = |face: &Face| Ok(face::to_svg(&face.cut_out(), to_rect(face.area())).into_bytes());
    one_file_a_face(Faces::of(game, pieces, |_| true), "svg", draw)
}

pub fn pdf<'a>(game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
    let Faces { faces, pairs } = Faces::of(game, pieces, |_| true);
    let file = format!("{}-faces.pdf", game.stem());
    let listed = |pair: &Pair| {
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
        Document {
            title: game.title.clone(),
            lang: game.lang.clone(),
            pages,
            ..Document::default()
        }
        .to_bytes()
    });
    export
}

fn page(face: &Face) -> Result<Page> {
    let Size { width, height } = face.component.size;
    let bleed = face.component.layout.bleed;
    let nodes = vec![Node::moved(
        turned_to(0, [bleed; 2]),
        with_bleed(face, bleed)?,
    )];
    Ok(Page {
        size: Size::new(width + 2.0 * bleed, height + 2.0 * bleed),
        nodes,
        bookmark: Some(face.name.clone()),
        bleed,
    })
}

pub(super) fn one_file_a_face<'a>(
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
