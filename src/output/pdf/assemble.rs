//! Has printpdf make the document: its pages, fonts, images, forms, shadings and bookmarks.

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

use super::content::{Content, Form, Resource, State, Writer};
use super::finish::{Missing, Uses};
use super::fonts::Subset;
use super::inventory::Inventory;
use super::{Document, Page, images};
use crate::diag::Result;
use crate::units::MM_PER_POINT;

/// A longer document is made for speed.
pub const FEW_PAGES: usize = 64;
/// Levels of packing. The quick one takes a third less time, for a seventh more bytes.
const QUICK: usize = 2;
const TIGHT: usize = 5;

/// Each page costs printpdf much time and memory, so of a long document's rest it makes only those with bookmarks.
pub fn is_made_here(index: usize, page: &Page) -> bool {
    index < FEW_PAGES || page.bookmark.is_some()
}

pub fn assemble(document: &Document) -> Result<(lopdf::Document, Missing)> {
    let inventory = Inventory::of(&document.pages);
    let used: Vec<_> = inventory.fonts.values().collect();
    let fonts = used
        .par_iter()
        .enumerate()
        .map(|(index, used)| Subset::new(index, used))
        .collect::<Result<Vec<_>>>()?;
    let writer = || Writer::new(&inventory, &fonts);
    let level = if document.pages.len() > FEW_PAGES {
        QUICK
    } else {
        TIGHT
    };
    let page = |page: &Page| {
        let content = writer().page(&page.nodes, 1.0 / MM_PER_POINT, page.size.height);
        (
            deflate_at(level, &content.bytes),
            content.resources.into_iter().collect::<Vec<_>>(),
        )
    };
    let pages: Vec<_> = document.pages.par_iter().map(page).collect();
    let shared: Vec<_> = inventory
        .scenes
        .values()
        .enumerate()
        .filter(|(_, (_, uses))| *uses > 1)
        .collect();
    let forms: Vec<(String, Form)> = shared
        .par_iter()
        .map(|(index, (scene, _))| {
            let form = writer().form(&scene.nodes);
            (
                format!("S{index}"),
                Form {
                    content: packed(form.content),
                    ..form
                },
            )
        })
        .collect();
    let rasters: Vec<_> = inventory.rasters.values().collect();
    let images: Vec<Stream> = rasters
        .par_iter()
        .map(|raster| images::image(raster))
        .collect();

    let mut parts = Parts {
        pdf: PdfDocument::new(&document.title),
        missing: Missing::default(),
    };
    for (index, image) in images.into_iter().enumerate() {
        parts.add_object(format!("I{index}"), image);
    }
    for (name, form) in forms {
        parts.add_form(name, form, false);
    }
    let mut distinct = HashMap::new();
    for (index, (page, (bytes, resources))) in document.pages.iter().zip(pages).enumerate() {
        if is_made_here(index, page) {
            parts.pdf.pages.push(PdfPage::new(
                Mm(page.size.width as f32),
                Mm(page.size.height as f32),
                Vec::new(),
            ));
        }
        if let Some(name) = &page.bookmark {
            let bookmark = PageAnnotation {
                name: name.clone(),
                page: parts.pdf.pages.len(),
            };
            parts
                .pdf
                .bookmarks
                .map
                .insert(PageAnnotId(index.to_string()), bookmark);
        }
        let stream = *distinct.entry(xxh3_128(&bytes)).or_insert_with(|| {
            let uses = parts.add_resources(resources);
            parts
                .missing
                .contents
                .push((flate_stream(Dictionary::new(), bytes), uses));
            parts.missing.contents.len() - 1
        });
        parts.missing.page_contents.push(stream);
    }
    for font in fonts {
        parts
            .pdf
            .resources
            .fonts
            .map
            .insert(FontId(font.name), font.font);
        for page in parts.pdf.pages.iter_mut().take(1) {
            page.ops.extend(font.specimen.clone());
        }
    }
    let options = PdfSaveOptions {
        optimize: false,
        subset_fonts: false,
        ..Default::default()
    };
    Ok((
        parts.pdf.to_lopdf_document(&options, &mut Vec::new()),
        parts.missing,
    ))
}

struct Parts {
    pdf: PdfDocument,
    missing: Missing,
}

impl Parts {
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

    /// A layer is blended as a whole, and is not yet packed.
    fn add_form(&mut self, name: String, form: Form, is_layer: bool) {
        if self.missing.forms.contains_key(&name) {
            return;
        }
        let corners = [
            form.bounds.left().floor(),
            form.bounds.top().floor(),
            form.bounds.right().ceil(),
            form.bounds.bottom().ceil(),
        ];
        let mut entries = dictionary! { "Type" => "XObject", "Subtype" => "Form", "BBox" => corners.map(|corner| Object::from(corner as i32)).to_vec() };
        if is_layer {
            entries.set(
                "Group",
                dictionary! { "S" => "Transparency", "CS" => "DeviceRGB", "I" => true },
            );
        }
        let content = if is_layer {
            packed(form.content)
        } else {
            form.content
        };
        let uses = self.add_resources(content.resources);
        self.missing.forms.insert(name.clone(), uses);
        self.add_object(name, flate_stream(entries, content.bytes));
    }

    /// printpdf knows no patterns, but one is a stream like a form.
    fn add_tiling(&mut self, name: String, tile: Form) {
        if self.missing.forms.contains_key(&name) {
            return;
        }
        let width = tile.bounds.width();
        let height = tile.bounds.height();
        // Where the box is exactly the step, Poppler rounds the tile to whole pixels, and the pattern drifts.
        let corners = [0.0, 0.0, width * 1.0002, height * 1.0002];
        let entries = dictionary! {
            "Type" => "Pattern", "PatternType" => 1, "PaintType" => 1, "TilingType" => 2,
            "BBox" => corners.map(Object::from).to_vec(), "XStep" => width, "YStep" => height,
        };
        let uses = self.add_resources(tile.content.resources);
        self.missing.forms.insert(name.clone(), uses);
        self.add_object(name, flate_stream(entries, deflate(&tile.content.bytes)));
    }

    fn add_resources(&mut self, resources: impl IntoIterator<Item = (String, Resource)>) -> Uses {
        let add = |(name, resource): (String, Resource)| {
            let category = match resource {
                Resource::Font => "Font",
                Resource::Listed => "XObject",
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
                Resource::State(state) => {
                    let state = self.state(state);
                    self.missing.states.insert(name.clone(), state);
                    "ExtGState"
                }
            };
            (category, name)
        };
        resources.into_iter().map(add).collect()
    }

    /// A state's entries, and the name of its mask's form if it has one.
    fn state(&mut self, state: State) -> (Dictionary, Option<String>) {
        match state {
            State::Opacity { fill, stroke } => (dictionary! { "ca" => fill, "CA" => stroke }, None),
            State::Blend(mode) => (
                dictionary! { "BM" => format!("{mode:?}").replace("PlusLighter", "Screen") },
                None,
            ),
            State::Mask {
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

fn packed(content: Content) -> Content {
    Content {
        bytes: deflate(&content.bytes),
        ..content
    }
}

pub fn flate_stream(mut entries: Dictionary, packed: Vec<u8>) -> Stream {
    entries.set("Filter", "FlateDecode");
    Stream::new(entries, packed)
}

/// printpdf's own saving packs one stream after another, at the slowest level.
pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    deflate_at(TIGHT, bytes)
}

fn deflate_at(level: usize, bytes: &[u8]) -> Vec<u8> {
    thread_local! {
        static PACKERS: RefCell<[Option<Compress>; TIGHT + 1]> = RefCell::default();
    }
    PACKERS.with_borrow_mut(|packers| {
        let packer = packers[level]
            .get_or_insert_with(|| Compress::new(Compression::new(level as u32), true));
        let mut out = Vec::with_capacity(bytes.len() + bytes.len() / 8 + 128);
        packer.reset();
        packer
            .compress_vec(bytes, &mut out, FlushCompress::Finish)
            .expect("packing to memory cannot fail");
        out.shrink_to_fit();
        out
    })
}
