//! Finds where faces show their pictures, by drawing them with a placeholder for each.
//!
//! Each placeholder is a one-pixel raster whose id is a hash of the file's name. Walking the scene
//! then gives its transform and clips.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::xxh3_64;

use super::scene::{Node, Path, Pixels, Raster, Rect, Transform, onto};
use super::{Renderer, draw_pieces, outline, to_png};
use crate::diag::Findings;
use crate::game::{Game, Ink};
use crate::units::Size;

/// The place that a picture is fitted into.
pub struct Window {
    /// The picture as the face names it.
    pub file: String,
    /// As printed.
    pub size: Size,
    pub is_on_back: bool,
    /// The piece's cut line, in coordinates where the window is the unit square.
    pub cut: Option<Path>,
    /// The clip paths around the window, in the same coordinates.
    pub clips: Vec<Path>,
}

/// The name and size of each picture that was asked for, by its placeholder's id.
#[derive(Default)]
pub struct Placeholders(Mutex<HashMap<u64, (String, Size)>>);

impl Placeholders {
    /// One pixel that fills `area`, whose unit is `scale` millimetres.
    pub fn place(&self, file: &str, area: Rect, scale: f32) -> Node {
        let id = xxh3_64(file.as_bytes());
        let size = Size::new(
            (area.width() * scale).into(),
            (area.height() * scale).into(),
        );
        self.0
            .lock()
            .expect("no holder panics")
            .entry(id)
            .or_insert((file.into(), size));
        let bytes =
            to_png(&image::GrayImage::new(1, 1).into()).expect("packing to memory cannot fail");
        let raster = Raster {
            width: 1,
            height: 1,
            id,
            pixels: Pixels::Png {
                bytes,
                grey: true,
                alpha: false,
            },
        };
        Node::transformed(onto(area), vec![Node::Raster(Arc::new(raster))])
    }
}

/// The windows of these rows' faces. No picture is read, so none need exist.
pub fn windows(game: &Game, rows: &[(usize, usize)]) -> Vec<Window> {
    let placeholders = Arc::new(Placeholders::default());
    let renderer = Renderer {
        placeholders: Some(placeholders.clone()),
        ink: Ink::Colour,
        is_low_ink: false,
        ..Renderer::of(game, &mut Findings::default())
    };
    let (pieces, _) = draw_pieces(game, &renderer, rows);
    let asked = placeholders.0.lock().expect("no holder panics");
    let mut windows = Vec::new();
    let mut unseen = asked.clone();
    for piece in &pieces {
        let component = &game.components[piece.component];
        // A die or a board is not cut around any one of its pictures.
        let cut = component
            .part
            .is_none()
            .then(|| outline(component.shape, component.size_of(piece.row), 0.0));
        for (scene, is_on_back) in [(Some(&piece.front), false), (piece.back.as_ref(), true)] {
            let Some(scene) = scene else { continue };
            let mut add_window = |id: u64, to_face: Transform, clips: &[Path]| {
                let (Some((file, _)), Some(to_unit)) = (asked.get(&id), to_face.invert()) else {
                    return;
                };
                unseen.remove(&id);
                let width = to_face.sx.hypot(to_face.ky);
                let height = to_face.kx.hypot(to_face.sy);
                windows.push(Window {
                    file: file.clone(),
                    size: Size::new(width.into(), height.into()),
                    is_on_back,
                    cut: cut.clone().and_then(|cut| cut.transform(to_unit)),
                    clips: clips
                        .iter()
                        .filter_map(|clip| clip.clone().transform(to_unit))
                        .collect(),
                });
            };
            visit(
                &scene.nodes,
                Transform::identity(),
                &mut Vec::new(),
                &mut add_window,
            );
        }
    }
    // A picture under a filter is painted into other pixels, so only its size is known.
    let painted = |(file, size)| Window {
        file,
        size,
        is_on_back: false,
        cut: None,
        clips: Vec::new(),
    };
    windows.extend(unseen.into_values().map(painted));
    windows
}

/// Calls `found` for each raster, with its id, its transform to the face, and the clips around it
/// in the face's coordinates.
fn visit(
    nodes: &[Node],
    to_face: Transform,
    clips: &mut Vec<Path>,
    found: &mut dyn FnMut(u64, Transform, &[Path]),
) {
    for node in nodes {
        match node {
            Node::Group(group) => {
                let to_face = to_face.pre_concat(group.transform);
                let outer = clips.len();
                if let Some((clip, _)) = &group.clip {
                    clips.extend(clip.clone().transform(to_face));
                }
                visit(&group.nodes, to_face, clips, found);
                clips.truncate(outer);
            }
            Node::Scene(scene) => visit(&scene.nodes, to_face, clips, found),
            Node::Raster(raster) => found(raster.id, to_face, clips),
            _ => {}
        }
    }
}
