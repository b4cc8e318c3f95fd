//! Has printpdf make the document: its pages, fonts, images, forms, shadings and bookmarks.
//!
//! Content streams, font subsets and images are made and compressed in parallel first. What
//! printpdf cannot be told is kept in `Deferred`, for `finish`.

use std::cell::RefCell;
use std::collections::HashMap;

use flate2::{Compress, Compression, FlushCompress};
use lopdf::{Dictionary, Object, Stream, dictionary};
use printpdf::{
    DictItem, ExternalXObject, FontId, Mm, PageAnnotId, PageAnnotation, PdfDocument, PdfPage,
    PdfSaveOptions, ShadingId, XObject, XObjectId,
};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::content::{Content, ContentWriter, ExtGState, Form, Resource};
use super::finish::{Deferred, ResourceList};
use super::fonts::FontSubset;
use super::inventory::Inventory;
use super::{Document, Page, images};
use crate::diag::Result;
use crate::units::MM_PER_POINT;

/// A document with more pages is written for speed rather than size.
pub const MAX_SHORT_PAGES: usize = 64;
/// Deflate levels. The fast one takes a third less time, for a seventh more bytes.
const FAST_LEVEL: usize = 2;
const DEFAULT_LEVEL: usize = 5;
/// Short jobs keep all threads busy to the end.
const PAGES_PER_JOB: usize = 4;

/// Each page costs printpdf much time and memory, so of a long document's rest it makes only those
/// with bookmarks.
pub fn is_made_by_printpdf(index: usize, page: &Page) -> bool {
    index < MAX_SHORT_PAGES || page.bookmark.is_some()
}

/// The document's objects, with blank pages, and what `finish` must still add.
pub fn assemble(document: &Document) -> Result<(lopdf::Document, Deferred)> {
    let inventory = Inventory::of(&document.pages);
    let used: Vec<_> = inventory.fonts.values().collect();
    let fonts = used
        .par_iter()
        .enumerate()
        .map(|(index, used)| FontSubset::new(index, used))
        .collect::<Result<Vec<_>>>()?;
    let (pages, forms) = rayon::join(
        || page_contents(&document.pages, &inventory, &fonts),
        || shared_forms(&inventory, &fonts),
    );
    let rasters: Vec<_> = inventory.rasters.values().collect();
    let images: Vec<Stream> = rasters
        .par_iter()
        .map(|raster| images::image(raster))
        .collect();

    let mut assembler = Assembler {
        pdf: PdfDocument::new(&document.title),
        deferred: Deferred::default(),
        streams: HashMap::new(),
    };
    for (index, image) in images.into_iter().enumerate() {
        assembler.add_object(format!("I{index}"), image);
    }
    for (name, form) in forms {
        assembler.add_form(name, form, false);
    }
    for (index, (page, content)) in document.pages.iter().zip(pages).enumerate() {
        assembler.add_page(index, page, content);
    }
    for font in fonts {
        assembler.add_font(font);
    }

    // Both are done already.
    let options = PdfSaveOptions {
        optimize: false,
        subset_fonts: false,
        ..Default::default()
    };
    let pdf = assembler.pdf.to_lopdf_document(&options, &mut Vec::new());
    Ok((pdf, assembler.deferred))
}

/// A page's compressed stream and its resources. Thousands are held at once, and a list takes less
/// memory than a map.
type PageContent = (Vec<u8>, Vec<(String, Resource)>);

/// Writes and compresses each page's content stream, in parallel.
fn page_contents(pages: &[Page], inventory: &Inventory, fonts: &[FontSubset]) -> Vec<PageContent> {
    let level = if pages.len() > MAX_SHORT_PAGES {
        FAST_LEVEL
    } else {
        DEFAULT_LEVEL
    };
    pages
        .par_iter()
        .with_max_len(PAGES_PER_JOB)
        .map(|page| {
            let writer = ContentWriter::new(inventory, fonts);
            let content = writer.page(&page.nodes, 1.0 / MM_PER_POINT, page.size.height);
            let bytes = deflate_at(level, &content.bytes);
            (bytes, content.resources.into_iter().collect())
        })
        .collect()
}

/// A named, compressed form for each scene that is drawn more than once.
fn shared_forms(inventory: &Inventory, fonts: &[FontSubset]) -> Vec<(String, Form)> {
    let shared: Vec<_> = inventory
        .scenes
        .values()
        .enumerate()
        .filter(|(_, (_, uses))| *uses > 1)
        .collect();
    shared
        .par_iter()
        .map(|(index, (scene, _))| {
            let mut form = ContentWriter::new(inventory, fonts).form(&scene.nodes);
            form.content = compressed(form.content);
            (format!("S{index}"), form)
        })
        .collect()
}

/// A document under construction.
struct Assembler {
    pdf: PdfDocument,
    deferred: Deferred,
    /// Indices into `deferred.contents` by hash, so that equal pages share one stream.
    streams: HashMap<u128, usize>,
}

impl Assembler {
    /// Adds a page and its bookmark. Its content is kept for `finish`.
    fn add_page(&mut self, index: usize, page: &Page, (bytes, resources): PageContent) {
        if is_made_by_printpdf(index, page) {
            let width = Mm(page.size.width as f32);
            let height = Mm(page.size.height as f32);
            self.pdf.pages.push(PdfPage::new(width, height, Vec::new()));
        }
        if let Some(name) = &page.bookmark {
            let bookmark = PageAnnotation {
                name: name.clone(),
                page: self.pdf.pages.len(),
            };
            let id = PageAnnotId(index.to_string());
            self.pdf.bookmarks.map.insert(id, bookmark);
        }
        let next = self.deferred.contents.len();
        let stream = *self.streams.entry(xxh3_128(&bytes)).or_insert(next);
        if stream == next {
            let uses = self.add_resources(resources);
            let content = flate_stream(Dictionary::new(), bytes);
            self.deferred.contents.push((content, uses));
        }
        self.deferred.page_contents.push(stream);
    }

    /// Adds a font, and shows its specimen on the first page, whose content `finish` replaces.
    fn add_font(&mut self, font: FontSubset) {
        let fonts = &mut self.pdf.resources.fonts.map;
        fonts.insert(FontId(font.name), font.font);
        if let Some(first) = self.pdf.pages.first_mut() {
            first.ops.extend(font.specimen);
        }
    }

    /// Adds a stream as a named XObject.
    fn add_object(&mut self, name: String, mut stream: Stream) {
        let content = std::mem::take(&mut stream.content);
        let dict = stream
            .dict
            .iter()
            .map(|(key, value)| {
                (
                    String::from_utf8_lossy(key).into(),
                    DictItem::from_lopdf(value),
                )
            })
            .collect();
        let stream = printpdf::ExternalStream {
            dict,
            content,
            compress: false,
        };
        self.pdf.resources.xobjects.map.insert(
            XObjectId(name),
            XObject::External(ExternalXObject {
                stream,
                width: None,
                height: None,
                dpi: None,
            }),
        );
    }

    /// Adds a form XObject, once. A layer is a transparency group, and is not yet compressed.
    fn add_form(&mut self, name: String, form: Form, is_layer: bool) {
        if self.deferred.forms.contains_key(&name) {
            return;
        }
        let corners = [
            form.bounds.left().floor(),
            form.bounds.top().floor(),
            form.bounds.right().ceil(),
            form.bounds.bottom().ceil(),
        ];
        let bounding_box = corners.map(|corner| Object::from(corner as i32)).to_vec();
        let mut entries =
            dictionary! { "Type" => "XObject", "Subtype" => "Form", "BBox" => bounding_box };
        if is_layer {
            entries.set(
                "Group",
                dictionary! { "S" => "Transparency", "CS" => "DeviceRGB", "I" => true },
            );
        }
        let content = if is_layer {
            compressed(form.content)
        } else {
            form.content
        };
        let uses = self.add_resources(content.resources);
        self.deferred.forms.insert(name.clone(), uses);
        self.add_object(name, flate_stream(entries, content.bytes));
    }

    /// printpdf knows no patterns, but one is a stream like a form.
    fn add_tiling(&mut self, name: String, tile: Form) {
        if self.deferred.forms.contains_key(&name) {
            return;
        }
        let width = tile.bounds.width();
        let height = tile.bounds.height();
        // Where the box is exactly the step, Poppler rounds the tile to whole pixels, and the
        // pattern drifts.
        let corners = [0.0, 0.0, width * 1.0002, height * 1.0002];
        let entries = dictionary! {
            "Type" => "Pattern", "PatternType" => 1, "PaintType" => 1, "TilingType" => 2,
            "BBox" => corners.map(Object::from).to_vec(), "XStep" => width, "YStep" => height,
        };
        let uses = self.add_resources(tile.content.resources);
        self.deferred.forms.insert(name.clone(), uses);
        self.add_object(name, flate_stream(entries, deflate(&tile.content.bytes)));
    }

    /// Adds the objects that a stream refers to, and lists them by category.
    fn add_resources(
        &mut self,
        resources: impl IntoIterator<Item = (String, Resource)>,
    ) -> ResourceList {
        let add = |(name, resource): (String, Resource)| {
            let category = match resource {
                Resource::Font => "Font",
                Resource::XObject => "XObject",
                Resource::Layer(form) => {
                    self.add_form(name.clone(), *form, true);
                    "XObject"
                }
                Resource::Tiling(form) => {
                    self.add_tiling(name.clone(), *form);
                    "Pattern"
                }
                Resource::Shading(shading) => {
                    self.pdf
                        .resources
                        .shadings
                        .map
                        .insert(ShadingId(name.clone()), shading);
                    "Shading"
                }
                Resource::ExtGState(state) => {
                    let state = self.state(state);
                    self.deferred.states.insert(name.clone(), state);
                    "ExtGState"
                }
            };
            (category, name)
        };
        resources.into_iter().map(add).collect()
    }

    /// A state's entries, and the name of its mask's form if it has one.
    fn state(&mut self, state: ExtGState) -> (Dictionary, Option<String>) {
        match state {
            ExtGState::Opacity { fill, stroke } => {
                (dictionary! { "ca" => fill, "CA" => stroke }, None)
            }
            ExtGState::Blend(mode) => (
                dictionary! { "BM" => format!("{mode:?}").replace("PlusLighter", "Screen") },
                None,
            ),
            ExtGState::Mask {
                layer,
                form,
                by_brightness,
            } => {
                self.add_form(layer.clone(), *form, true);
                (
                    dictionary! { "S" => if by_brightness { "Luminosity" } else { "Alpha" } },
                    Some(layer),
                )
            }
        }
    }
}

fn compressed(content: Content) -> Content {
    Content {
        bytes: deflate(&content.bytes),
        ..content
    }
}

/// A stream of bytes that are deflated already.
pub fn flate_stream(mut entries: Dictionary, compressed: Vec<u8>) -> Stream {
    entries.set("Filter", "FlateDecode");
    Stream::new(entries, compressed)
}

/// Compresses a stream. printpdf would do one after another, at the slowest level.
pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    deflate_at(DEFAULT_LEVEL, bytes)
}

fn deflate_at(level: usize, bytes: &[u8]) -> Vec<u8> {
    // Setting a compressor up is costly, so each thread keeps one for each level.
    thread_local! {
        static COMPRESSORS: RefCell<[Option<Compress>; DEFAULT_LEVEL + 1]> = RefCell::default();
    }
    COMPRESSORS.with_borrow_mut(|compressors| {
        let compressor = compressors[level]
            .get_or_insert_with(|| Compress::new(Compression::new(level as u32), true));
        let mut out = Vec::with_capacity(bytes.len() + bytes.len() / 8 + 128);
        compressor.reset();
        compressor
            .compress_vec(bytes, &mut out, FlushCompress::Finish)
            .expect("packing to memory cannot fail");
        out.shrink_to_fit();
        out
    })
}
