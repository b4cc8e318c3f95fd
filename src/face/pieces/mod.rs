//! Draws both sides of every row.
//!
//! Rows are drawn in parallel. Faces are memoised by their rendered text, so equal cards share one
//! scene; and a back that reads nothing of its row is rendered once for the whole component.

mod assembly;
mod overflow;
mod sides;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use svgtypes::AspectRatio;
use xxhash_rust::xxh3::Xxh3;

use super::faults;
use super::memo::Memo;
use super::outline::safe_margin;
use super::picture::{PictureSlot, fits_better_turned};
use super::scene::{Scene, with_bleed};
use super::svg::{self, CutShape, DrawRequest};
use super::symbol::Symbol;
use super::variables::{Variables, varies_by_row};
use super::{Piece, Renderer, fingerprint};
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::{FileKind, FilePath, extension};
use crate::game::{BACK_FIELD, Component, Field, Game, Picture, jinja};
use sides::Sides;

/// Print shops want an eighth of an inch, whatever the game's own bleed.
const MIN_BLEED: f64 = 3.2;

/// Rayon would split a deck into a few long runs, and one thread would finish the last alone.
const ROWS_PER_JOB: usize = 8;

/// A drawn side, and what was found on it.
type Face = (Arc<Scene>, Vec<Finding>);

/// The caches that the rows of one call share.
struct PieceRenderer<'a> {
    game: &'a Game,
    renderer: &'a Renderer,
    names: Variables,
    /// Template files, by component and reference.
    paths: Memo<(usize, String), Result<FilePath>>,
    /// By a hash of all that decides how a face looks.
    faces: Memo<u128, Result<Face>>,
    /// For each component, once a row of its own size has been drawn: the back of all such rows, if
    /// they cannot differ.
    backs: Vec<OnceLock<Option<Result<Option<Face>>>>>,
    /// For each component: itself at the cut size of the first row drawn, which most rows share.
    as_cut: Vec<OnceLock<Arc<Component>>>,
}

/// Draws these rows, each given as a component's index and a row's. The pieces keep their order. A
/// side that cannot be drawn is blank and has an error.
pub fn draw_pieces(
    game: &Game,
    renderer: &Renderer,
    rows: &[(usize, usize)],
) -> (Vec<Piece>, Findings) {
    let mut findings = missing_icons(game);
    let piece_renderer = PieceRenderer {
        game,
        renderer,
        names: Variables::of(game),
        paths: Memo::default(),
        faces: Memo::default(),
        backs: vec![OnceLock::new(); game.components.len()],
        as_cut: vec![OnceLock::new(); game.components.len()],
    };
    // Running into a limit takes time, so the rows after one that does are not tried.
    let first_over_limit = AtomicUsize::new(usize::MAX);
    let draw = |(order, &(index, row)): (usize, &(usize, usize))| {
        let was_over_limit = order > first_over_limit.load(Ordering::Relaxed);
        let mut sides = Sides {
            piece_renderer: &piece_renderer,
            index,
            is_over_limit: was_over_limit,
            findings: Vec::new(),
        };
        let piece = sides.piece(row);
        if sides.is_over_limit {
            first_over_limit.fetch_min(order, Ordering::Relaxed);
        }
        (piece, sides.findings)
    };
    let (pieces, found): (Vec<Piece>, Vec<Vec<Finding>>) = rows
        .par_iter()
        .with_max_len(ROWS_PER_JOB)
        .enumerate()
        .map(draw)
        .unzip();
    let tried = pieces
        .iter()
        .zip(found)
        .take(first_over_limit.into_inner().saturating_add(1));
    let found = tried.flat_map(|(piece, found)| {
        found
            .into_iter()
            .map(|finding| (finding, piece.component, piece.row))
    });
    faults::gather(game, found, &mut findings);
    (pieces, findings)
}

/// An icon's file must be there even if no piece shows it.
fn missing_icons(game: &Game) -> Findings {
    let folder = game.folder();
    let mut findings = Findings::default();
    for (name, icon) in game.icons.iter() {
        let file = icon.to_string();
        if file.starts_with("data:") || Symbol::of(&file).is_some() {
            continue;
        }
        let found = game.files().find(&file, &[&folder], FileKind::Picture);
        let locate = |missing: Findings| missing.or_at(&game.locate(&format!("icons.{name}")));
        findings.keep(found.map_err(locate));
    }
    findings
}

impl PieceRenderer<'_> {
    /// Draws one side of a row, from the picture or template `named`, or else from the design.
    /// `component` is the game's at `index`, resized to this side. `None` if the row leaves the
    /// side's path blank.
    fn side(
        &self,
        index: usize,
        component: &Component,
        row: usize,
        side: &str,
        named: Option<&(Picture, Location)>,
    ) -> Result<Option<Face>> {
        let draw = || self.draw_side(index, component, row, side, named);
        // A picture from `images` may be turned for its own row.
        let may_share = side == "back"
            && component.size == self.game.components[index].size
            && !varies_by_row("image", component);
        match self.backs[index].get() {
            Some(Some(back)) if may_share => back.clone(),
            None if may_share => {
                // The variables that the template reads tell whether other rows could differ.
                let (back, names) = jinja::record_lookups(draw);
                let is_alike = !names.iter().any(|name| varies_by_row(name, component));
                self.backs[index].get_or_init(|| is_alike.then(|| back.clone()));
                back
            }
            _ => draw(),
        }
    }

    /// [`Self::side`], without the sharing of backs.
    fn draw_side(
        &self,
        index: usize,
        component: &Component,
        row: usize,
        side: &str,
        named: Option<&(Picture, Location)>,
    ) -> Result<Option<Face>> {
        let scope = self.names.for_side(self.game, index, component, row, side);
        let Some((picture, at)) = named else {
            return self
                .template(component, &component.design_template(side), scope, true)
                .map(Some)
                .map_err(|findings| findings.or_at(&component.at));
        };
        let draw = || {
            // The path is a template too, and what it gives may bring options of its own.
            let filled = Picture::from_reference(&jinja::render_in(&picture.file, scope.clone())?);
            let picture = if filled.has_options() {
                filled
            } else {
                Picture {
                    file: filled.file,
                    ..picture.clone()
                }
            };
            let folders: Vec<&FilePath> = std::iter::once(&self.renderer.folder)
                .chain(&component.data_folder)
                .collect();
            let picture = self.turned_to_fit(component, row, picture, &folders);
            if picture.file.trim().is_empty() {
                return Ok(None);
            }
            if extension(picture.file.trim()) != "svg" || picture.has_options() {
                return self
                    .whole_picture(component, &picture, &folders, at)
                    .map(Some);
            }
            let path = self.paths.get((index, picture.file.clone()), || {
                self.renderer
                    .files
                    .find(&picture.file, &folders, FileKind::Picture)
            })?;
            self.template(component, &path, scope, false).map(Some)
        };
        draw().map_err(|findings| findings.or_at(at))
    }

    /// Turns a picture from `images` that lies across its piece, unless the game says how to fit
    /// it.
    fn turned_to_fit(
        &self,
        component: &Component,
        row: usize,
        mut picture: Picture,
        folders: &[&FilePath],
    ) -> Picture {
        let is_in = |field: &str| {
            let own = component.rows[row].fields.get(field);
            matches!(own, Some(Field::Picture(own)) if own.file == picture.file)
        };
        let is_back = is_in(BACK_FIELD);
        let is_free = (is_in("image") || is_back)
            && (picture.fit, picture.quarter_turns, picture.crop) == (None, 0, [0.0; 4]);
        let piece = (component.size.width as f32, component.size.height as f32);
        let must_turn = is_free
            && self
                .renderer
                .picture_size(&picture, folders)
                .is_ok_and(|size| fits_better_turned(size, piece));
        if must_turn {
            // Turned the other way, a back has its top behind that of its front.
            picture.quarter_turns = if is_back { 3 } else { 1 };
        }
        picture
    }

    /// Draws a side from an SVG template.
    fn template(
        &self,
        component: &Component,
        path: &FilePath,
        scope: minijinja::Value,
        is_design: bool,
    ) -> Result<Face> {
        let (text, origin) = self
            .renderer
            .templates
            .render(path, FileKind::Picture, scope)?;
        let safe = safe_margin(self.game, component);
        let key = face_key(
            component,
            safe,
            &[path.as_bytes(), text.as_bytes(), &[is_design.into()]],
        );
        self.faces.get(key, || {
            let folders: Vec<_> = component.data_folder.iter().collect();
            let task = DrawRequest {
                piece: Some(CutShape {
                    shape: component.shape,
                    safe,
                }),
                folders: &folders,
                is_design,
                ..DrawRequest::new(self.renderer, &origin, Some(component.size))
            };
            let drawing = svg::draw(&text, &task)?;
            // The scene remembers it. Now it is in the processor's cache, and later it would not be.
            fingerprint(&drawing.scene);
            Ok((drawing.scene, drawing.findings))
        })
    }

    /// Draws a side that is one picture, which covers it and its bleed.
    fn whole_picture(
        &self,
        component: &Component,
        picture: &Picture,
        folders: &[&FilePath],
        at: &Location,
    ) -> Result<Face> {
        let bleed = component.layout.bleed.max(MIN_BLEED);
        let key = face_key(component, bleed, &[picture.reference().as_bytes()]);
        self.faces.get(key, || {
            let aspect = AspectRatio {
                slice: true,
                ..Default::default()
            };
            let place = PictureSlot {
                area: with_bleed(component.size, 0.0),
                aspect,
                scale: 1.0,
                bleed: bleed as f32,
                folders,
                depth: 0,
            };
            let fitted = self.renderer.show_face(picture, &place, component.shape)?;
            let findings = fitted.findings.into_iter().collect::<Findings>().or_at(at);
            Ok((
                Arc::new(Scene::new(component.size, vec![fitted.node])),
                findings.into_iter().collect(),
            ))
        })
    }
}

/// A hash of all that decides how a face looks. `parts` is its content.
fn face_key(component: &Component, margin: f64, parts: &[&[u8]]) -> u128 {
    let mut hash = Xxh3::new();
    for length in [component.size.width, component.size.height, margin] {
        hash.update(&length.to_le_bytes());
    }
    hash.update(&[component.shape as u8]);
    for part in parts {
        hash.update(part);
    }
    if let Some(folder) = &component.data_folder {
        hash.update(folder.as_bytes());
    }
    hash.digest128()
}
