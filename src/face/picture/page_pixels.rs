//! Paints a part of a PDF's page as pixels, with hayro.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning, TransformExt};
use hayro::kurbo::{Affine, Rect};
use hayro::vello_cpu::color::palette::css::{TRANSPARENT, WHITE};
use hayro::vello_cpu::peniko::ImageAlphaType;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use image::{DynamicImage, RgbaImage};

use super::page_cost::PageCost;
use crate::diag::{Finding, Findings, Result};
use crate::files::pdf::{PdfFile, unreadable};
use crate::guard::guarded;

/// A page that would have more pixels, or more along one side, is painted more coarsely.
const MAX_PIXELS: f64 = 64e6;
const MAX_SIDE: f64 = 16_000.0;

/// A page that has been found cheap enough to paint.
pub struct PagePainter<'a> {
    file: &'a PdfFile,
    index: usize,
    /// The most pixels that any of its pictures has in one unit of the page.
    pub finest_picture: Option<f64>,
}

pub struct PaintedPage {
    pub image: DynamicImage,
    /// Whether something is missing from it, since it could not be read.
    pub has_lost_picture: bool,
    pub has_lost_font: bool,
}

/// What hayro has warned of.
#[derive(Default)]
struct Losses {
    picture: AtomicBool,
    font: AtomicBool,
}

/// The pixels for an area of this size, at `density` pixels a unit or as near as the limits allow.
pub fn pixels_for(area: Rect, density: f64) -> (u32, u32) {
    let density = density
        .min((MAX_PIXELS / area.area()).sqrt())
        .min(MAX_SIDE / area.width().max(area.height()));
    let pixels = |length: f64| ((length * density).round() as u32).max(1);
    (pixels(area.width()), pixels(area.height()))
}

impl<'a> PagePainter<'a> {
    pub fn new(file: &'a PdfFile, index: usize) -> Result<PagePainter<'a>> {
        let cost = PageCost::of(&file.parsed.pages()[index]);
        let cost = cost.ok_or_else(|| damaged(file, index))?;
        if cost.is_over_limit {
            let message = format!(
                "page {} of `{}` has too many shapes or pixels to paint",
                index + 1,
                file.name
            );
            let hint = "export it flattened, or as PNG";
            return Err(Finding::limit(message).hint(hint).into());
        }
        Ok(PagePainter {
            file,
            index,
            finest_picture: cost.finest_picture,
        })
    }

    /// Paints `area`, in the units of the page's `trim`, at a size from `pixels_for`. Unless it is
    /// `on_paper`, it is transparent where the page is bare.
    pub fn paint(&self, area: Rect, size: (u32, u32), on_paper: bool) -> Result<PaintedPage> {
        let page = &self.file.parsed.pages()[self.index];
        let (width, height) = size;
        let across = f64::from(width) / area.width();
        let down = f64::from(height) / area.height();
        let transform = Affine::scale_non_uniform(across, down)
            * Affine::translate((-area.x0, -area.y0))
            * page.initial_transform(true).to_kurbo();

        let lost = Arc::new(Losses::default());
        let noted = lost.clone();
        let interpreter = InterpreterSettings {
            warning_sink: Arc::new(move |warning| {
                let is_lost = match warning {
                    InterpreterWarning::UnsupportedFont => &noted.font,
                    InterpreterWarning::ImageDecodeFailure => &noted.picture,
                    _ => return,
                };
                is_lost.store(true, Ordering::Relaxed);
            }),
            ..InterpreterSettings::default()
        };
        // Hinting and cached glyphs move letters onto the pixels of a screen.
        let settings = RenderSettings {
            force_image_interpolation: true,
            hinting: false,
            glyph_caching: false,
            ..RenderSettings::default()
        };
        let ground = RasterizerSettings {
            target_init: TargetInit::Clear(if on_paper { WHITE } else { TRANSPARENT }),
            ..RasterizerSettings::default()
        };
        let pixmap = guarded(|| {
            let mut context = RenderContext::new(width as u16, height as u16);
            let cache = RenderCache::new();
            hayro::render_into(
                page,
                &cache,
                &interpreter,
                &settings,
                &mut context,
                transform,
            );
            context.flush();
            let mut pixmap = Pixmap::new(context.width(), context.height());
            context.render_with(&mut pixmap, &mut Resources::default(), ground);
            pixmap
        });
        let bytes = pixmap
            .ok_or_else(|| damaged(self.file, self.index))?
            .take_rgba8(ImageAlphaType::Alpha);
        let mut image: DynamicImage = RgbaImage::from_raw(width, height, bytes)
            .expect("it has that size")
            .into();
        if on_paper {
            // Blending leaves the alpha a little short of opaque.
            image = image.into_rgb8().into();
        }
        Ok(PaintedPage {
            image,
            has_lost_picture: lost.picture.load(Ordering::Relaxed),
            has_lost_font: lost.font.load(Ordering::Relaxed),
        })
    }
}

fn damaged(file: &PdfFile, index: usize) -> Findings {
    unreadable(&file.name, &format!("page {} is damaged", index + 1))
}
