//! One face of one font file.
//!
//! A game's fonts are untrusted input, so calls into the font parsers run under `guarded`, which
//! catches their panics.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, RwLock};

use harfrust::font::attribute::Style;
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use harfrust::font::name::NameId;
use harfrust::{GlyphId, ShaperFont, Tag};

use super::{FontVariant, coverage};
use crate::face::scene::{Path, PathBuilder};
use crate::guard::guarded;

/// A font file: borrowed if it is built in, and shared by its faces and instances.
pub type FontData = Arc<Cow<'static, [u8]>>;

/// A parsed face, or one instance of a variable face.
pub struct Font {
    /// Unique in this process, for caches.
    pub serial: u64,
    pub data: FontData,
    /// Which face of a collection it is.
    pub index: u32,
    pub shaping: harfrust::Font,
    pub postscript_name: String,
    /// The typographic family, then the older name that may include the weight.
    pub families: Vec<String>,
    pub weight: u16,
    pub italic: bool,
    /// In ems, and both positive.
    pub ascent: f32,
    pub descent: f32,
    /// For one style of a variable font: where it lies on each axis that is not at its default.
    pub variations: Vec<([u8; 4], f32)>,
    /// The instances of a variable font that have been made.
    styles: RwLock<HashMap<FontVariant, Arc<Font>>>,
    /// The character blocks that have been looked up.
    coverage: RwLock<HashMap<u32, u128>>,
}

pub fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Font {
    /// `None` if the data has no readable face at `index`.
    pub fn parse(data: FontData, index: u32) -> Option<Arc<Font>> {
        let (ascent, descent) = coverage::line_metrics(&data, index)?;
        guarded(|| {
            let shared: Arc<dyn AsRef<[u8]> + Send + Sync> = data.clone();
            let shaping =
                harfrust::Font::new(shared, index).filter(|font| font.units_per_em() > 0)?;
            let name = |id| {
                let names = shaping.names();
                let record = names.get(id)?.english_or_first()?;
                Some(record.name().to_string())
            };
            let attributes = shaping.default_attributes();
            Some(Arc::new(Font {
                serial: next_serial(),
                postscript_name: name(NameId::POSTSCRIPT_NAME).unwrap_or_else(|| "Font".into()),
                families: [NameId::TYPOGRAPHIC_FAMILY_NAME, NameId::FAMILY_NAME]
                    .into_iter()
                    .filter_map(name)
                    .collect(),
                weight: attributes.weight.value() as u16,
                italic: attributes.style != Style::Normal,
                variations: Vec::new(),
                styles: RwLock::default(),
                coverage: RwLock::default(),
                data,
                index,
                shaping,
                ascent,
                descent,
            }))
        })?
    }

    /// The style of a variable font that is nearest to `wanted`. Any other font has only one.
    pub fn styled(self: &Arc<Self>, wanted: FontVariant) -> Arc<Font> {
        if let Some(known) = self.styles.read().expect("no holder panics").get(&wanted) {
            return known.clone();
        }
        let Some(Some(style)) = guarded(|| self.instantiate(wanted)) else {
            return self.clone();
        };
        let mut styles = self.styles.write().expect("no holder panics");
        // Requests that clamp to the same instance share it, so that a PDF embeds it once.
        let same = styles
            .values()
            .find(|known| known.variations == style.variations)
            .cloned();
        let style = same.unwrap_or_else(|| Arc::new(style));
        styles.entry(wanted).or_insert(style).clone()
    }

    /// The instance of a variable font for `wanted`. `None` if that is its default, or it has no
    /// axes.
    fn instantiate(&self, wanted: FontVariant) -> Option<Font> {
        /// In degrees, which run anticlockwise.
        const SLANT: f32 = -12.0;
        let on_axis = |tag: &[u8; 4], value: f32| {
            let axis = self.shaping.axes().get_by_tag(Tag::new(tag))?;
            let value = value.max(axis.min_value()).min(axis.max_value());
            (value != axis.default_value()).then_some((*tag, value))
        };
        let weight = on_axis(b"wght", wanted.weight.into());
        let slant = if wanted.italic && !self.italic {
            on_axis(b"ital", 1.0).or(on_axis(b"slnt", SLANT))
        } else {
            None
        };
        let variations: Vec<_> = [weight, on_axis(b"wdth", 100.0), slant]
            .into_iter()
            .flatten()
            .collect();
        if variations.is_empty() {
            return None;
        }
        let settings = variations
            .iter()
            .map(|(tag, value)| (Tag::new(tag), *value));
        let weight = weight.map_or(self.weight, |(_, value)| value as u16);
        let italic = self.italic || slant.is_some();
        let (family, _) = self
            .postscript_name
            .split_once('-')
            .unwrap_or((&self.postscript_name, ""));
        let weight_name = match weight {
            400 => "Regular".into(),
            700 => "Bold".into(),
            other => format!("W{other}"),
        };
        Some(Font {
            serial: next_serial(),
            data: self.data.clone(),
            shaping: self.shaping.instance_builder().variations(settings).build(),
            postscript_name: format!(
                "{family}-{weight_name}{}",
                if italic { "Italic" } else { "" }
            ),
            families: self.families.clone(),
            weight,
            italic,
            variations,
            styles: RwLock::default(),
            coverage: RwLock::default(),
            ..*self
        })
    }

    /// Whether the font maps this character to a glyph.
    pub fn has(&self, c: char) -> bool {
        let block = c as u32 / coverage::BLOCK;
        let known = self
            .coverage
            .read()
            .expect("no holder panics")
            .get(&block)
            .copied();
        let bits = known.unwrap_or_else(|| {
            let bits = coverage::block(&self.data, self.index, block);
            self.coverage
                .write()
                .expect("no holder panics")
                .insert(block, bits);
            bits
        });
        coverage::contains(bits, c)
    }

    /// Whether the character's glyph is a plain outline. A PDF's font cannot hold a bitmap or
    /// colours.
    pub fn draws(&self, c: char) -> bool {
        let is_plain = |glyph: u16| {
            guarded(|| self.shaping.color_glyphs().get(glyph.into()).is_none()) == Some(true)
        };
        self.glyph(c)
            .is_some_and(|glyph| self.outline(glyph).is_some() && is_plain(glyph))
    }

    /// Whether `text` is one character, which the font maps to `glyph`.
    pub fn is_glyph_of(&self, glyph: u16, text: &str) -> bool {
        text.parse().is_ok_and(|c| self.glyph(c) == Some(glyph))
    }

    pub fn glyph(&self, c: char) -> Option<u16> {
        Some(guarded(|| self.shaping.charmap().map_unicode(c))??.to_u32() as u16)
    }

    pub fn units_per_em(&self) -> f32 {
        self.shaping.units_per_em().into()
    }

    /// In ems.
    pub fn advance(&self, glyph: u16) -> f32 {
        let units = guarded(|| ShaperFont::new(&self.shaping).glyph_h_advance(glyph.into()));
        units.unwrap_or(0) as f32 / self.units_per_em()
    }

    /// In ems, with y running down from the baseline. A space has none.
    pub fn outline(&self, glyph: u16) -> Option<Path> {
        let mut pen = Pen {
            path: PathBuilder::new(),
            scale: 1.0 / self.units_per_em(),
        };
        guarded(|| {
            let outlines = self.shaping.outline_glyphs();
            outlines
                .get(GlyphId::from(glyph))?
                .draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen)
                .ok()
        })??;
        pen.path.finish()
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.postscript_name)
    }
}

/// Builds a path from an outline, scaled to ems and with y flipped.
struct Pen {
    path: PathBuilder,
    scale: f32,
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(x * self.scale, -y * self.scale);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(x * self.scale, -y * self.scale);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(
            x1 * self.scale,
            -y1 * self.scale,
            x * self.scale,
            -y * self.scale,
        );
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(
            x1 * self.scale,
            -y1 * self.scale,
            x2 * self.scale,
            -y2 * self.scale,
            x * self.scale,
            -y * self.scale,
        );
    }

    fn close(&mut self) {
        self.path.close();
    }
}
