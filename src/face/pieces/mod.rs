//! Draws both sides of every row.

mod assembly;
mod sides;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use svgtypes::AspectRatio;
use xxhash_rust::xxh3::Xxh3;

use super::faults;
use super::names::{Names, varies_by_row};
use super::picture::{Memo, Place, lies_across};
use super::scene::{Scene, bled};
use super::svg::{self, Cut, Task};
use super::symbol::Symbol;
use super::{Piece, Renderer};
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::{FilePath, Kind, extension};
use crate::game::{Component, ComponentKind, Field, Game, Picture, jinja};
use sides::Sides;

/// Print shops want an eighth of an inch, whatever the game's own bleed.
const LEAST_BLEED: f64 = 3.2;

type Face = (Arc<Scene>, Vec<Finding>);

struct Drawer<'a> {
    game: &'a Game,
    renderer: &'a Renderer,
    names: Names,
    paths: Memo<(usize, String), Result<FilePath>>,
    /// By a hash of all that decides how a face looks.
    faces: Memo<u128, Result<Face>>,
    /// For each component, once a row of its own size has been drawn: the back of all such rows, if they cannot differ.
    backs: Vec<OnceLock<Option<Result<Option<Face>>>>>,
    /// Each component as its first row drawn is cut, which is how most are.
    as_cut: Vec<OnceLock<Arc<Component>>>,
}

/// Draws these rows, in order and in parallel. A side that cannot be drawn is blank and has an error.
pub fn draw_pieces(
    game: &Game,
    renderer: &Renderer,
    rows: &[(usize, usize)],
) -> (Vec<Piece>, Findings) {
    let mut findings = missing_icons(game);
    let drawer = Drawer {
        game,
        renderer,
        names: Names::of(game),
        paths: Memo::default(),
        faces: Memo::default(),
        backs: vec![OnceLock::new(); game.components.len()],
        as_cut: vec![OnceLock::new(); game.components.len()],
    };
    // Meeting a limit takes time, so the rows after one that does are not tried.
    let first_over_limit = AtomicUsize::new(usize::MAX);
    let draw = |(order, &(index, row)): (usize, &(usize, usize))| {
        let was_over_limit = order > first_over_limit.load(Ordering::Relaxed);
        let mut sides = Sides {
            drawer: &drawer,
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
    let (pieces, found): (Vec<Piece>, Vec<Vec<Finding>>) =
        rows.par_iter().enumerate().map(draw).unzip();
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
    let files = game
        .icons
        .iter()
        .map(|(name, icon)| (name, icon.to_string()));
    for (name, file) in
        files.filter(|(_, file)| !file.starts_with("data:") && Symbol::of(file).is_none())
    {
        let found = game.files().find(&file, &[&folder], Kind::Picture);
        findings
            .keep(found.map_err(|missing| missing.or_at(&game.locate(&format!("icons.{name}")))));
    }
    findings
}

impl Drawer<'_> {
    /// `component` is the game's at `index`, at the size of this side. `None` if the row leaves the side's path blank.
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
                let (back, names) = jinja::watching(draw);
                let is_alike = !names.iter().any(|name| varies_by_row(name, component));
                self.backs[index].get_or_init(|| is_alike.then(|| back.clone()));
                back
            }
            _ => draw(),
        }
    }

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
                .template(component, &component.design_template(side), scope)
                .map(Some)
                .map_err(|findings| findings.or_at(&component.at));
        };
        let draw = || {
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
            } else if extension(picture.file.trim()) != "svg" || picture.has_options() {
                return self
                    .whole_picture(component, &picture, &folders, at)
                    .map(Some);
            }
            let path = self.paths.get((index, picture.file.clone()), || {
                self.renderer
                    .files
                    .find(&picture.file, &folders, Kind::Picture)
            })?;
            self.template(component, &path, scope).map(Some)
        };
        draw().map_err(|findings| findings.or_at(at))
    }

    /// Turns a picture from `images` that lies across its piece, unless the game says how to fit it.
    fn turned_to_fit(
        &self,
        component: &Component,
        row: usize,
        picture: Picture,
        folders: &[&FilePath],
    ) -> Picture {
        let own = component.rows[row].fields.get("image");
        let is_free = matches!(own, Some(Field::Picture(own)) if own.file == picture.file)
            && (picture.fit, picture.turns, picture.crop) == (None, 0, [0.0; 4]);
        let piece = (component.size.width as f32, component.size.height as f32);
        let must_turn = is_free
            && self
                .renderer
                .picture_size(&picture, folders)
                .is_ok_and(|size| lies_across(size, piece));
        if must_turn {
            Picture {
                turns: 1,
                ..picture
            }
        } else {
            picture
        }
    }

    fn template(
        &self,
        component: &Component,
        path: &FilePath,
        scope: minijinja::Value,
    ) -> Result<Face> {
        let (text, origin) = self.renderer.templates.render(path, Kind::Picture, scope)?;
        let safe = if component.kind == ComponentKind::Deck {
            self.game.print.safe
        } else {
            0.0
        };
        self.faces.get(
            key(component, safe, &[path.as_bytes(), text.as_bytes()]),
            || {
                let piece = Some(Cut {
                    shape: component.shape,
                    safe,
                });
                let folders = &component.data_folder.iter().collect::<Vec<_>>();
                let task = Task {
                    renderer: self.renderer,
                    origin: &origin,
                    size: Some(component.size),
                    scale: 1.0,
                    depth: 0,
                    piece,
                    folders,
                };
                svg::draw(&text, &task).map(|drawing| (drawing.scene, drawing.findings))
            },
        )
    }

    fn whole_picture(
        &self,
        component: &Component,
        picture: &Picture,
        folders: &[&FilePath],
        at: &Location,
    ) -> Result<Face> {
        let bleed = component.layout.bleed.max(LEAST_BLEED);
        self.faces.get(
            key(component, bleed, &[picture.reference().as_bytes()]),
            || {
                let aspect = AspectRatio {
                    slice: true,
                    ..Default::default()
                };
                let place = Place {
                    area: bled(component.size, 0.0),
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
            },
        )
    }
}

fn key(component: &Component, margin: f64, parts: &[&[u8]]) -> u128 {
    let mut hash = Xxh3::new();
    for length in [component.size.width, component.size.height, margin].iter() {
        hash.update(&length.to_le_bytes());
    }
    hash.update(&[component.shape as u8]);
    for part in parts
        .iter()
        .copied()
        .chain(component.data_folder.iter().map(FilePath::as_bytes))
    {
        hash.update(part);
    }
    hash.digest128()
}
