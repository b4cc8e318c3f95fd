//! Fits a picture, drawn or photographed, into its place.

mod decode;
mod edges;
mod heic;
mod jpeg;
mod misfit;
mod photo;
mod profile;
mod retouch;
mod shrink;
mod store;

use svgtypes::{Align, AspectRatio};

pub use decode::{PIXEL_LIMIT, Photo, Threads};
pub use jpeg::pack as to_jpeg;
pub use misfit::{lies_across, stretched};
pub use photo::{from_drawn, to_png};
pub use store::{Memo, Store};

use super::Renderer;
use super::scene::{Node, PathBuilder, Rect, Transform, onto};
use crate::diag::{Code, Finding, Result};
use crate::files::FilePath;
use crate::game::{Fit, Picture, Shape};
use crate::units::MM_PER_INCH;
use store::{Opened, PhotoFile, Vector};

/// Below this, a picture prints visibly blurred.
const LEAST_DPI: f32 = 150.0;
pub const DEPTH_LIMIT: usize = 32;

/// Where a picture goes.
pub struct Place<'a> {
    pub area: Rect,
    pub aspect: AspectRatio,
    /// The millimetres in one unit of `area`.
    pub scale: f32,
    /// For a whole face: how far past `area` to draw, extending the picture's edge if need be.
    pub bleed: f32,
    pub folders: &'a [&'a FilePath],
    /// How many pictures lie around this one.
    pub depth: usize,
}

#[derive(Clone)]
pub struct Fitted {
    pub node: Node,
    /// Those with no place belong to the line that names the picture.
    pub findings: Vec<Finding>,
    pub cost: Cost,
    pub depends_on_scale: bool,
}

/// What a picture amounts to with all that it holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub depth: usize,
    pub elements: usize,
}

impl Renderer {
    /// A picture's own width and height, after turning and cropping.
    pub fn picture_size(&self, picture: &Picture, folders: &[&FilePath]) -> Result<(f32, f32)> {
        if self.stand_ins.is_some() {
            return Ok((100.0, 100.0));
        }
        Ok(size_of(
            &*self.pictures.open(self, &picture.file, folders)?,
            picture,
        ))
    }

    pub fn fit_picture(&self, picture: &Picture, place: &Place) -> Result<Fitted> {
        self.fit_face(picture, place, Shape::Rectangle)
    }

    /// Fits a picture that is the whole face of a piece of this shape.
    pub fn fit_face(&self, picture: &Picture, place: &Place, shape: Shape) -> Result<Fitted> {
        let too_deep = || {
            Finding::limit(format!("pictures are nested more than {DEPTH_LIMIT} deep"))
                .hint("see whether one of them shows itself")
        };
        if place.depth >= DEPTH_LIMIT {
            return Err(too_deep().into());
        }
        if let Some(stand_ins) = &self.stand_ins {
            let node = stand_ins.place(&picture.file, place.area, place.scale);
            return Ok(Fitted {
                node,
                findings: Vec::new(),
                cost: Cost::default(),
                depends_on_scale: false,
            });
        }
        let opened = self.pictures.open(self, &picture.file, place.folders)?;
        let aspect = picture.fit.map_or(place.aspect, |fit| AspectRatio {
            defer: false,
            align: Align::XMidYMid,
            slice: fit == Fit::Cover,
        });
        let own_bleed = picture.bleed as f32 / place.scale;
        let area = place
            .area
            .outset(own_bleed, own_bleed)
            .unwrap_or(place.area);
        let size = size_of(&opened, picture);
        let target = fit(size, area, aspect);
        let mut fitted = match &*opened {
            Opened::Vector(vector) => self.fit_vector(vector, picture, target, place)?,
            Opened::Photo(file) => self.fit_photo(file, picture, target, place, shape)?,
        };
        fitted
            .findings
            .extend(misfit::warning(picture, size, target, area));
        if place.depth + fitted.cost.depth > DEPTH_LIMIT {
            return Err(too_deep().into());
        }
        if aspect.slice && place.bleed == 0.0 {
            fitted.node = Node::clipped(PathBuilder::from_rect(area), vec![fitted.node]);
        }
        Ok(fitted)
    }

    fn fit_vector(
        &self,
        vector: &Vector,
        picture: &Picture,
        target: Rect,
        place: &Place,
    ) -> Result<Fitted> {
        let [left, top, right, bottom] = picture.crop.map(|per_cent| per_cent as f32 / 100.0);
        let across = 1.0 / (1.0 - left - right);
        let down = 1.0 / (1.0 - top - bottom);
        let transform = onto(target)
            .pre_concat(Transform::from_row(
                across,
                0.0,
                0.0,
                down,
                -left * across,
                -top * down,
            ))
            .pre_concat(Transform::from_rotate_at(
                f32::from(picture.turns) * 90.0,
                0.5,
                0.5,
            ))
            .pre_scale(
                1.0 / vector.size.width as f32,
                1.0 / vector.size.height as f32,
            );
        let drawing = vector.draw(
            self,
            place.scale * super::scene::scale_of(transform),
            place.depth + 1,
        )?;
        let shown = if picture.crop == [0.0; 4] {
            target.outset(place.bleed, place.bleed).unwrap_or(target)
        } else {
            target
        };
        Ok(Fitted {
            node: Node::clipped(
                PathBuilder::from_rect(shown),
                vec![Node::moved(
                    transform,
                    vec![Node::Scene(drawing.scene.clone())],
                )],
            ),
            findings: drawing.findings.clone(),
            cost: Cost {
                depth: drawing.cost.depth + 1,
                ..drawing.cost
            },
            depends_on_scale: drawing.depends_on_scale,
        })
    }

    fn fit_photo(
        &self,
        file: &PhotoFile,
        picture: &Picture,
        target: Rect,
        place: &Place,
        shape: Shape,
    ) -> Result<Fitted> {
        let (width, height) = file.photo.size(picture);
        let inches = |length: f32| length * place.scale / MM_PER_INCH as f32;
        let dpi =
            (width as f32 / inches(target.width())).min(height as f32 / inches(target.height()));
        let kept = if dpi > 2.0 * self.dpi as f32 {
            self.dpi as f32 / dpi
        } else {
            1.0
        };
        let side = |pixels: u32| {
            if kept < 1.0 {
                ((pixels as f32 * kept).round() as u32).max(1)
            } else {
                pixels
            }
        };
        let prepared = file.prepare(self, picture, (side(width), side(height)))?;
        let mut nodes = if place.bleed > 0.0 {
            prepared.edges.extend(target, place, shape)
        } else {
            Vec::new()
        };
        nodes.push(Node::moved(
            onto(target),
            vec![Node::Raster(prepared.raster.clone())],
        ));
        let blurred = (dpi < LEAST_DPI - 0.5).then(|| {
            let needed = |length| (inches(length) * 300.0).round();
            Finding::new(
                Code::LowResolution,
                format!(
                    "a picture has under {LEAST_DPI} dots an inch as printed, and will look blurred"
                ),
            )
            .hint(format!(
                "`{}` prints at {dpi:.0} dpi: use one of {} × {} pixels, or print it smaller",
                file.name,
                needed(target.width()),
                needed(target.height())
            ))
        });
        let node = Node::moved(Transform::identity(), nodes);
        let cost = Cost {
            depth: 1,
            elements: 1,
        };
        Ok(Fitted {
            node,
            findings: blurred.into_iter().collect(),
            cost,
            depends_on_scale: true,
        })
    }
}

fn size_of(opened: &Opened, picture: &Picture) -> (f32, f32) {
    match opened {
        Opened::Photo(file) => {
            let (width, height) = file.photo.size(picture);
            (width as f32, height as f32)
        }
        Opened::Vector(vector) => {
            let size = if picture.turns % 2 == 1 {
                vector.size.turned()
            } else {
                vector.size
            };
            let [left, top, right, bottom] = picture.crop;
            (
                (size.width * (1.0 - (left + right) / 100.0)) as f32,
                (size.height * (1.0 - (top + bottom) / 100.0)) as f32,
            )
        }
    }
}

/// Where a picture of this size lies, by SVG's rules for `preserveAspectRatio`.
fn fit((width, height): (f32, f32), area: Rect, aspect: AspectRatio) -> Rect {
    use Align::*;
    let across = area.width() / width;
    let down = area.height() / height;
    let scale = if aspect.slice {
        across.max(down)
    } else {
        across.min(down)
    };
    let order = [
        XMinYMin, XMidYMin, XMaxYMin, XMinYMid, XMidYMid, XMaxYMid, XMinYMax, XMidYMax, XMaxYMax,
    ];
    let Some(position) = order.iter().position(|align| *align == aspect.align) else {
        return area;
    };
    let width = width * scale;
    let height = height * scale;
    let x = area.x() + (area.width() - width) * (position % 3) as f32 / 2.0;
    let y = area.y() + (area.height() - height) * (position / 3) as f32 / 2.0;
    Rect::from_xywh(x, y, width, height).unwrap_or(area)
}
