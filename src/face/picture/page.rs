//! A PDF's page as a picture. It is painted at `print.dpi`, and from there on is treated as a photo.

use std::sync::Arc;

use image::DynamicImage;

use super::page_pixels::{PagePainter, pixels_for};
use super::photo::{PreparedPhoto, Treatment};
use super::store::{Recipe, check_size_count, recent, recipe};
use super::{FittedPicture, PictureSlot, cropped_size, placed};
use crate::diag::{Finding, Result};
use crate::face::Renderer;
use crate::face::memo::Memo;
use crate::face::scene::Rect;
use crate::files::pdf::{PageBoxes, PdfFile};
use crate::game::{Fit, Picture, Shape};
use crate::units::MM_PER_INCH;

/// More of a page's bleed than this is never printed, in millimetres.
const MAX_BLEED: f64 = 10.0;

/// One page, with each version of it that has been prepared.
pub struct PageFile {
    file: Arc<PdfFile>,
    index: usize,
    prepared: Memo<(u128, Recipe), Result<Arc<PreparedPhoto>>>,
}

impl PageFile {
    pub fn new(file: Arc<PdfFile>, index: usize) -> PageFile {
        PageFile {
            file,
            index,
            prepared: Memo::default(),
        }
    }

    pub fn boxes(&self) -> &PageBoxes {
        &self.file.pages[self.index]
    }

    /// Places what lies within the page's cut at `target`. A whole face gets its bleed too.
    pub fn fit(
        &self,
        renderer: &Renderer,
        picture: &Picture,
        target: Rect,
        place: &PictureSlot,
        shape: Shape,
    ) -> Result<FittedPicture> {
        let boxes = self.boxes();
        let is_face = place.bleed > 0.0;
        let is_bled = is_face && picture.crop == [0.0; 4] && picture.fit != Some(Fit::Contain);
        let bleed = if is_bled {
            boxes.bleed.min(MAX_BLEED)
        } else {
            0.0
        };
        // The units of the place in one millimetre of the page.
        let scale = target.width() / cropped_size(boxes.size(), picture).0;
        let reach = bleed as f32 * scale;
        let target = target.outset(reach, reach).unwrap_or(target);
        let area = boxes.trim.inflate(bleed / boxes.unit, bleed / boxes.unit);
        let dots_per_mm = f64::from(renderer.dpi) / MM_PER_INCH;
        let size = pixels_for(
            area,
            f64::from(scale * place.scale) * boxes.unit * dots_per_mm,
        );

        let version = (self.index as u128) << 2 | u128::from(is_face) << 1 | u128::from(is_bled);
        let key = (
            self.file.hash ^ version,
            recipe(picture, size, renderer.ink),
        );
        let prepared = self.prepared.get(key.clone(), || {
            check_size_count(&self.file.name, self.prepared.count(), size)?;
            recent(key, || {
                let painted =
                    PagePainter::new(&self.file, self.index)?.paint(area, size, is_face)?;
                if painted.has_lost_picture {
                    return Err(self.incomplete("picture").into());
                }
                if painted.has_lost_font {
                    return Err(self.incomplete("font").into());
                }
                let treatment = Treatment {
                    options: picture,
                    ink: renderer.ink,
                    is_lossy: is_photographic(&painted.image),
                    original: None,
                };
                treatment.apply(&self.file.name, painted.image)
            })
        })?;
        Ok(placed(&prepared, target, place, shape))
    }

    fn incomplete(&self, what: &str) -> Finding {
        let message = format!(
            "page {} of `{}` has a {what} that cannot be read",
            self.index + 1,
            self.file.name
        );
        Finding::invalid(message).hint("export it again, flattened or as PNG")
    }
}

/// Whether a good part of it has no flat colour. JPEG is then several times smaller than PNG.
fn is_photographic(image: &DynamicImage) -> bool {
    let pixels = image
        .as_bytes()
        .chunks(image.color().bytes_per_pixel().into());
    let pairs = pixels.clone().zip(pixels.clone().skip(1));
    pairs.filter(|(left, right)| left != right).count() > pixels.len() / 3
}
