//! Runs through a PDF's page without painting it, to count what painting it would cost.
//!
//! hayro sets no bound on its work, and a few bytes can nest forms into billions of shapes.

use std::collections::HashSet;

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::pattern::Pattern;
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, RectExt, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath};

use super::decode::PIXEL_LIMIT;
use crate::guard::guarded;

/// The most path segments and glyphs on a page.
const STEP_LIMIT: usize = 3_000_000;
/// What a clip, a group or a picture counts as.
const LAYER_STEPS: usize = 20;
/// The most pixels in all of a page's pictures, counting each use.
const TOTAL_PIXEL_LIMIT: u64 = 4 * PIXEL_LIMIT;

#[derive(Default)]
pub struct PageCost {
    steps: usize,
    pixels: u64,
    /// hayro paints each mask once.
    masks: HashSet<u128>,
    pub is_over_limit: bool,
    /// The most pixels that any of its pictures has in one unit of the page.
    pub finest_picture: Option<f64>,
}

impl PageCost {
    /// `None` if the page is damaged.
    pub fn of(page: &Page) -> Option<PageCost> {
        let mut cost = PageCost::default();
        let is_whole = guarded(|| {
            let cache = InterpreterCache::new();
            let mut context = Context::new(
                Affine::IDENTITY,
                page.intersected_crop_box().to_kurbo(),
                &cache,
                page.xref(),
                InterpreterSettings::default(),
            );
            interpret_page(page, &mut context, &mut cost);
            let has_contents = page.raw().contains_key(b"Contents");
            !has_contents || page.page_stream().is_some()
        });
        (cost.is_over_limit || is_whole?).then_some(cost)
    }

    fn spend(&mut self, steps: usize) {
        self.steps += steps;
        self.is_over_limit |= self.steps > STEP_LIMIT || self.pixels > TOTAL_PIXEL_LIMIT;
        if self.is_over_limit {
            // A device has no other way to stop the interpreter. `guarded` catches it.
            std::panic::resume_unwind(Box::new(()));
        }
    }

    fn add_mask(&mut self, mask: Option<&SoftMask>) {
        if let Some(mask) = mask
            && self.masks.insert(mask.cache_key())
        {
            self.spend(LAYER_STEPS);
            mask.interpret(self);
        }
    }

    fn add_paint(&mut self, props: &DrawProps) {
        self.add_mask(props.soft_mask.as_ref());
        if let Paint::Pattern(pattern) = &props.paint
            && let Pattern::Tiling(tiling) = &**pattern
        {
            self.spend(LAYER_STEPS);
            tiling.interpret(self, Affine::IDENTITY);
        }
    }
}

impl<'a> Device<'a> for PageCost {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        self.spend(1 + path.elements().len());
        self.add_paint(&props);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.spend(LAYER_STEPS + clip.path.elements().len());
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        mask: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.spend(LAYER_STEPS);
        self.add_mask(mask.as_ref());
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.spend(1 + run.glyphs().len());
        self.add_paint(&props);
        for glyph in run.glyphs() {
            if let Glyph::Type3(drawn) = &**glyph {
                drawn.interpret(self, props.transform, glyph.transform(), &props.paint);
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = u64::from(image.width()) * u64::from(image.height());
        self.is_over_limit |= pixels > PIXEL_LIMIT;
        self.pixels = self.pixels.saturating_add(pixels);
        self.spend(LAYER_STEPS);
        self.add_mask(props.soft_mask.as_ref());
        // The transform leads from the picture's pixels to the page.
        let density = props.transform.determinant().abs().sqrt().recip();
        self.finest_picture = Some(density.max(self.finest_picture.unwrap_or(0.0)));
    }

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
