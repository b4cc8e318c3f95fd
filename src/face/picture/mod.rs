//! Fits a picture, drawn or photographed, into its place.
//!
//! The `store` reads each file once. An SVG becomes a shared scene. A raster image is decoded,
//! converted to sRGB, scaled down if it has far more pixels than will print, and compressed again;
//! a JPEG that needs none of that is embedded as it is. A PDF's page is painted as pixels.

mod aspect;
mod bleed;
mod decode;
mod ground;
mod hdr;
mod heic;
mod hevc;
mod jpeg;
mod page;
mod page_cost;
mod page_pixels;
mod photo;
mod profile;
mod resample;
mod retouch;
mod store;

use svgtypes::{Align, AspectRatio};

pub use aspect::{fits_better_turned, stretched};
pub use decode::{PIXEL_LIMIT, Photo, Threads};
pub use ground::Ground;
pub use jpeg::encode as to_jpeg;
pub use page_pixels::{PagePainter, pixels_for};
pub use photo::{from_drawn, to_png};
pub use store::PictureStore;

use super::Renderer;
use super::scene::{Node, PathBuilder, Rect, Transform, onto};
use crate::diag::{Code, Finding, Result};
use crate::files::{FileKind, FilePath};
use crate::game::{Fit, Picture, Shape, shop_bleed};
use crate::units::{MM_PER_INCH, Size};
use photo::PreparedPhoto;
use store::{OpenedPicture, PhotoFile, SvgFile};

/// Below this, a picture prints visibly blurred.
const MIN_DPI: f32 = 150.0;
/// The resolution that a hint asks for.
const RECOMMENDED_DPI: f32 = 300.0;
/// The resolutions at which pictures are made for print shops.
const SHOP_DPIS: [f64; 4] = [300.0, 600.0, 800.0, 1200.0];
/// How deep SVG pictures may include one another.
pub const DEPTH_LIMIT: usize = 32;

/// Where a picture goes, and where to look for its file.
pub struct PictureSlot<'a> {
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

/// A picture drawn in its place.
#[derive(Clone)]
pub struct FittedPicture {
    pub node: Node,
    /// Those with no location belong to the line that names the picture.
    pub findings: Vec<Finding>,
    pub cost: PictureCost,
    /// Whether it would come out differently at another printed size.
    pub depends_on_scale: bool,
}

/// A picture's nesting depth and element count, including the pictures within it. Both have limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct PictureCost {
    pub depth: usize,
    pub elements: usize,
}

impl Renderer {
    /// A picture's own width and height, after turning and cropping.
    pub fn picture_size(&self, picture: &Picture, folders: &[&FilePath]) -> Result<(f32, f32)> {
        if self.placeholders.is_some() {
            return Ok((100.0, 100.0));
        }
        Ok(own_size(
            &*self.pictures.open(self, &picture.file, folders)?,
            picture,
        ))
    }

    /// What lies around the subject of a picture of pixels. `None` for any other picture, and for
    /// one that cannot be read.
    pub fn picture_ground(&self, picture: &Picture, folders: &[&FilePath]) -> Option<Ground> {
        // Looking for an icon as a file would cost a search of the folders.
        let is_file =
            picture.file.starts_with("data:") || FileKind::Picture.accepts(picture.file.trim());
        if self.placeholders.is_some() || !is_file {
            return None;
        }
        match &*self.pictures.open(self, &picture.file, folders).ok()? {
            OpenedPicture::Photo(_) if picture.whiten => Some(Ground::Bare),
            OpenedPicture::Photo(file) => file.ground(self),
            _ => None,
        }
    }

    /// Fits a picture file into a rectangular place.
    pub fn fit_picture(&self, picture: &Picture, place: &PictureSlot) -> Result<FittedPicture> {
        self.fit_face(picture, place, Shape::Rectangle)
    }

    /// Fits a picture that is the whole face of a piece of this shape.
    pub fn fit_face(
        &self,
        picture: &Picture,
        place: &PictureSlot,
        shape: Shape,
    ) -> Result<FittedPicture> {
        let too_deep = || {
            Finding::limit(format!("pictures are nested more than {DEPTH_LIMIT} deep"))
                .hint("see whether one of them shows itself")
        };
        if place.depth >= DEPTH_LIMIT {
            return Err(too_deep().into());
        }
        if let Some(placeholders) = &self.placeholders {
            let node = placeholders.place(&picture.file, place.area, place.scale);
            return Ok(FittedPicture {
                node,
                findings: Vec::new(),
                cost: PictureCost::default(),
                depends_on_scale: false,
            });
        }
        let opened = self.pictures.open(self, &picture.file, place.folders)?;
        let aspect = picture.fit.map_or(place.aspect, |fit| AspectRatio {
            defer: false,
            align: Align::XMidYMid,
            slice: fit == Fit::Cover,
        });
        // A picture that has its own bleed reaches that far past its place.
        let own_bleed = included_bleed(&opened, picture, place) as f32 / place.scale;
        let area = place
            .area
            .outset(own_bleed, own_bleed)
            .unwrap_or(place.area);
        let size = own_size(&opened, picture);
        let target = fit(size, area, aspect);
        let mut fitted = match &*opened {
            OpenedPicture::SvgFile(vector) => self.fit_vector(vector, picture, target, place)?,
            OpenedPicture::Photo(file) => self.fit_photo(file, picture, target, place, shape)?,
            OpenedPicture::Page(page) => page.fit(self, picture, target, place, shape)?,
        };
        fitted
            .findings
            .extend(aspect::warning(picture, size, target, area));
        if place.depth + fitted.cost.depth > DEPTH_LIMIT {
            return Err(too_deep().into());
        }
        if aspect.slice && place.bleed == 0.0 {
            fitted.node = Node::clipped(PathBuilder::from_rect(area), vec![fitted.node]);
        }
        Ok(fitted)
    }

    /// Places an SVG picture at `target`, as a shared scene under a transform and a clip.
    fn fit_vector(
        &self,
        vector: &SvgFile,
        picture: &Picture,
        target: Rect,
        place: &PictureSlot,
    ) -> Result<FittedPicture> {
        let [left, top, right, bottom] = picture.crop.map(|per_cent| per_cent as f32 / 100.0);
        let across = 1.0 / (1.0 - left - right);
        let down = 1.0 / (1.0 - top - bottom);
        // From the picture's units to the unit square, then turned, cropped and placed.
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
                f32::from(picture.quarter_turns) * 90.0,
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
        Ok(FittedPicture {
            node: Node::clipped(
                PathBuilder::from_rect(shown),
                vec![Node::transformed(
                    transform,
                    vec![Node::Scene(drawing.scene.clone())],
                )],
            ),
            findings: drawing.findings.clone(),
            cost: PictureCost {
                depth: drawing.cost.depth + 1,
                ..drawing.cost
            },
            depends_on_scale: drawing.depends_on_scale,
        })
    }

    /// Places a raster image at `target`, and warns if its resolution is too low.
    fn fit_photo(
        &self,
        file: &PhotoFile,
        picture: &Picture,
        target: Rect,
        place: &PictureSlot,
        shape: Shape,
    ) -> Result<FittedPicture> {
        let (width, height) = file.photo.size(picture);
        let inches = |length: f32| length * place.scale / MM_PER_INCH as f32;
        let dpi =
            (width as f32 / inches(target.width())).min(height as f32 / inches(target.height()));
        // Resampling costs time and sharpness, so it is done only where it saves much.
        let mut size = (width, height);
        if dpi > 2.0 * self.dpi as f32 {
            let factor = self.dpi as f32 / dpi;
            let scaled = |pixels: u32| ((pixels as f32 * factor).round() as u32).max(1);
            size = (scaled(width), scaled(height));
        }
        let prepared = file.prepare(self, picture, size)?;
        let mut fitted = placed(&prepared, target, place, shape);
        if dpi < MIN_DPI - 0.5 {
            let needed = |length| (inches(length) * RECOMMENDED_DPI).round();
            let message = format!(
                "a picture has under {MIN_DPI} dots an inch as printed, and will look blurred"
            );
            let hint = format!(
                "`{}` prints at {dpi:.0} dpi: use one of {} × {} pixels, or print it smaller",
                file.name,
                needed(target.width()),
                needed(target.height())
            );
            let blurred = Finding::new(Code::LowResolution, message).hint(hint);
            fitted.findings.push(blurred);
        }
        Ok(fitted)
    }
}

/// How much of a picture lies outside its place, in millimetres.
fn included_bleed(opened: &OpenedPicture, picture: &Picture, place: &PictureSlot) -> f64 {
    let (width, height) = own_size(opened, picture);
    let piece = Size::new(
        (place.area.width() * place.scale).into(),
        (place.area.height() * place.scale).into(),
    );
    // `unit` is the millimetres in one of the picture's own.
    let of_shop = |unit: f64| {
        let size = Size::new(f64::from(width) * unit, f64::from(height) * unit);
        shop_bleed(size, piece)
    };
    let is_face = place.bleed > 0.0;
    let bleed = match opened {
        // Its boxes say where it is cut.
        OpenedPicture::Page(page) if page.boxes().bleed > 0.0 => None,
        _ if !is_face || !picture.may_have_shop_bleed() => picture.bleed,
        OpenedPicture::Page(_) => of_shop(1.0),
        OpenedPicture::Photo(_) => SHOP_DPIS.iter().find_map(|dpi| of_shop(MM_PER_INCH / dpi)),
        OpenedPicture::SvgFile(_) => None,
    };
    bleed.unwrap_or(0.0)
}

/// Pixels at `target`, with their edges extended into any bleed.
fn placed(photo: &PreparedPhoto, target: Rect, place: &PictureSlot, shape: Shape) -> FittedPicture {
    let mut nodes = if place.bleed > 0.0 {
        photo.edges.extend(target, place, shape)
    } else {
        Vec::new()
    };
    nodes.push(Node::transformed(
        onto(target),
        vec![Node::Raster(photo.raster.clone())],
    ));
    FittedPicture {
        node: Node::transformed(Transform::identity(), nodes),
        findings: Vec::new(),
        cost: PictureCost {
            depth: 1,
            elements: 1,
        },
        depends_on_scale: true,
    }
}

/// A picture's width and height after turning and cropping, in its own units.
fn own_size(opened: &OpenedPicture, picture: &Picture) -> (f32, f32) {
    match opened {
        OpenedPicture::Photo(file) => {
            let (width, height) = file.photo.size(picture);
            (width as f32, height as f32)
        }
        OpenedPicture::SvgFile(vector) => cropped_size(vector.size, picture),
        OpenedPicture::Page(page) => cropped_size(page.boxes().size(), picture),
    }
}

fn cropped_size(size: Size, picture: &Picture) -> (f32, f32) {
    let size = picture.turned_and_cropped(size);
    (size.width as f32, size.height as f32)
}

/// Where a picture of this size lies, by SVG's rules for `preserveAspectRatio`.
fn fit((width, height): (f32, f32), area: Rect, aspect: AspectRatio) -> Rect {
    let Some((left_share, top_share)) = alignment(aspect.align) else {
        return area;
    };
    let across = area.width() / width;
    let down = area.height() / height;
    let scale = if aspect.slice {
        across.max(down)
    } else {
        across.min(down)
    };
    let width = width * scale;
    let height = height * scale;
    let x = area.x() + (area.width() - width) * left_share;
    let y = area.y() + (area.height() - height) * top_share;
    Rect::from_xywh(x, y, width, height).unwrap_or(area)
}

/// The fractions of the spare room that lie to the left of a picture and above it. `None` if it is
/// stretched to fill the room.
pub fn alignment(align: Align) -> Option<(f32, f32)> {
    Some(match align {
        Align::None => return None,
        Align::XMinYMin => (0.0, 0.0),
        Align::XMidYMin => (0.5, 0.0),
        Align::XMaxYMin => (1.0, 0.0),
        Align::XMinYMid => (0.0, 0.5),
        Align::XMidYMid => (0.5, 0.5),
        Align::XMaxYMid => (1.0, 0.5),
        Align::XMinYMax => (0.0, 1.0),
        Align::XMidYMax => (0.5, 1.0),
        Align::XMaxYMax => (1.0, 1.0),
    })
}
