//! The pass over printpdf's document that adds what printpdf lacks, and mends what it gets wrong.
//!
//! It puts in the pages' contents, gives each stream its own resources, compresses what is left,
//! and writes metadata with no date in it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary};
use rayon::prelude::*;

use super::assemble::{MAX_SHORT_PAGES, deflate, flate_stream, is_made_by_printpdf};
use super::{Document, Duplex, KIT_KEY, NOTE_KEY, PRODUCER, Page};
use crate::face::symbol::Credits;
use crate::units::MM_PER_POINT;

/// The category and name of each resource that a stream uses.
pub type ResourceList = Vec<(&'static str, String)>;

/// What printpdf has no way to be told.
#[derive(Default)]
pub struct Deferred {
    /// Each distinct page's content.
    pub contents: Vec<(Stream, ResourceList)>,
    /// For each page, an index into `contents`.
    pub page_contents: Vec<usize>,
    /// The resources of each form and pattern, by its name.
    pub forms: BTreeMap<String, ResourceList>,
    /// Each graphics state, or a soft mask and the name of its form.
    pub states: BTreeMap<String, (Dictionary, Option<String>)>,
}

/// Completes the assembled document, and returns its bytes.
pub fn finish(
    mut pdf: lopdf::Document,
    deferred: Deferred,
    document: &Document,
) -> lopdf::Result<Vec<u8>> {
    let pages: Vec<ObjectId> = pdf.page_iter().collect();
    let mut resources = Resources {
        named: take_resources(&mut pdf, pages.first())?,
        dictionaries: HashMap::new(),
    };
    for (name, (mut state, mask)) in deferred.states {
        if let Some(form) = mask {
            state.set("G", resources.named[&form].clone());
            state = dictionary! { "SMask" => state };
        }
        resources.named.insert(name, pdf.add_object(state).into());
    }
    for (name, uses) in deferred.forms {
        let dictionary = resources.dictionary(&mut pdf, uses);
        let form = pdf.get_object_mut(resources.named[&name].as_reference()?)?;
        form.as_stream_mut()?.dict.set("Resources", dictionary);
    }

    let shared = shared_uses(&deferred.contents).map(|uses| resources.dictionary(&mut pdf, uses));
    let mut contents = Vec::new();
    for (stream, uses) in deferred.contents {
        let stream = pdf.add_object(stream);
        let dictionary = shared.unwrap_or_else(|| resources.dictionary(&mut pdf, uses));
        contents.push((stream, dictionary));
    }
    let page_contents = deferred.page_contents.iter().map(|&index| contents[index]);
    write_pages(&mut pdf, &document.pages, pages, page_contents)?;

    let streams = pdf.objects.values_mut().flat_map(Object::as_stream_mut);
    let plain: Vec<_> = streams
        .filter(|stream| !stream.dict.has(b"Filter"))
        .collect();
    plain.into_par_iter().for_each(|stream| {
        *stream = flate_stream(stream.dict.clone(), deflate(&stream.content));
    });
    describe(&mut pdf, document)?;
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes)?;
    Ok(bytes)
}

/// Makes resource dictionaries. printpdf gives each page all of the document's resources, and a
/// form none.
struct Resources {
    /// A reference to each resource, by name.
    named: HashMap<String, Object>,
    dictionaries: HashMap<ResourceList, ObjectId>,
}

impl Resources {
    /// The dictionary of exactly these resources. Streams that use the same ones share it.
    fn dictionary(&mut self, pdf: &mut lopdf::Document, uses: ResourceList) -> ObjectId {
        *self.dictionaries.entry(uses).or_insert_with_key(|uses| {
            let mut categories: BTreeMap<&str, Dictionary> = BTreeMap::new();
            for (category, name) in uses {
                let reference = self.named.get(name).cloned().unwrap_or(Object::Null);
                categories
                    .entry(category)
                    .or_default()
                    .set(name.as_str(), reference);
            }
            let mut dictionary = Dictionary::new();
            for (category, entries) in categories {
                dictionary.set(category, entries);
            }
            pdf.add_object(dictionary)
        })
    }
}

/// Rebuilds the page tree. `made` are printpdf's pages, whose ids the bookmarks refer to.
/// `contents` has each page's stream and resource dictionary.
fn write_pages(
    pdf: &mut lopdf::Document,
    pages: &[Page],
    made: Vec<ObjectId>,
    contents: impl Iterator<Item = (ObjectId, ObjectId)>,
) -> lopdf::Result<()> {
    let tree = pdf.catalog()?.get(b"Pages")?.as_reference()?;
    let mut made = made.into_iter();
    let mut kids = Vec::new();
    for (index, (page, content)) in pages.iter().zip(contents).enumerate() {
        let id = if is_made_by_printpdf(index, page)
            && let Some(id) = made.next()
        {
            empty_page(pdf, id)?
        } else {
            pdf.new_object_id()
        };
        pdf.set_object(id, page_entries(page, tree, content));
        kids.push(Object::Reference(id));
    }
    let tree = pdf.get_dictionary_mut(tree)?;
    tree.set("Count", kids.len() as i64);
    tree.set("Kids", kids);
    Ok(())
}

/// Takes the document's tables of resources apart, and returns a reference for each name.
fn take_resources(
    pdf: &mut lopdf::Document,
    page: Option<&ObjectId>,
) -> lopdf::Result<HashMap<String, Object>> {
    let Some(page) = page else {
        return Ok(HashMap::new());
    };
    let mut named = HashMap::new();
    let tables = pdf
        .get_dict_in_dict(pdf.get_dictionary(*page)?, b"Resources")?
        .clone();
    for (_, table) in tables {
        let Some(Object::Dictionary(entries)) = pdf.objects.remove(&table.as_reference()?) else {
            continue;
        };
        for (name, object) in entries {
            let reference = object
                .as_reference()
                .unwrap_or_else(|_| pdf.add_object(object));
            named.insert(String::from_utf8_lossy(&name).into(), reference.into());
        }
    }
    Ok(named)
}

/// One table for all the pages of a long document, if they use so little that a reader will not
/// mind.
fn shared_uses(contents: &[(Stream, ResourceList)]) -> Option<ResourceList> {
    const MAX_SHARED: usize = 200;
    if contents.len() <= MAX_SHORT_PAGES {
        return None;
    }
    let all: BTreeSet<_> = contents.iter().flat_map(|(_, uses)| uses).collect();
    (1..=MAX_SHARED)
        .contains(&all.len())
        .then(|| all.into_iter().cloned().collect())
}

/// Removes the content and resources that printpdf gave a page, and returns the page's id.
fn empty_page(pdf: &mut lopdf::Document, id: ObjectId) -> lopdf::Result<ObjectId> {
    for key in [&b"Contents"[..], b"Resources"] {
        let part = pdf.get_dictionary(id)?.get(key)?.as_reference()?;
        pdf.objects.remove(&part);
    }
    Ok(id)
}

/// A page's dictionary. It replaces printpdf's, which has a box as x, y, width and height where PDF
/// wants two corners.
fn page_entries(
    page: &Page,
    parent: ObjectId,
    (content, resources): (ObjectId, ObjectId),
) -> Dictionary {
    let inset = |by: f64| {
        [by, by, page.size.width - by, page.size.height - by]
            .map(|mm| Object::Real((mm / MM_PER_POINT) as f32))
            .to_vec()
    };
    let mut entries = dictionary! {
        "Type" => "Page",
        "Parent" => parent,
        "MediaBox" => inset(0.0),
        "Resources" => resources,
        "Contents" => content,
    };
    if page.bleed > 0.0 {
        entries.set("TrimBox", inset(page.bleed));
        entries.set("BleedBox", inset(0.0));
    }
    entries
}

/// Asks for actual size and the right flip edge. No date or counter is left, so the same input
/// gives the same bytes.
fn describe(pdf: &mut lopdf::Document, document: &Document) -> lopdf::Result<()> {
    pdf.version = "1.7".into();
    let info = pdf.trailer.get(b"Info")?.as_reference()?;
    let title = pdf.get_dictionary(info)?.get(b"Title")?.clone();
    let mut about =
        dictionary! { "Producer" => Object::string_literal(PRODUCER), "Title" => title };
    let credits = document
        .pages
        .iter()
        .map(|page| Credits::of(&page.nodes))
        .collect::<Credits>()
        .lines();
    if !credits.is_empty() {
        about.set("Subject", Object::string_literal(credits.join(" ")));
    }
    if let Some(kit) = &document.kit {
        about.set(KIT_KEY, Object::string_literal(kit.as_str()));
    }
    pdf.set_object(info, about);
    if !document.note.is_empty() {
        let note = pdf.add_object(Stream::new(Dictionary::new(), document.note.clone()));
        pdf.catalog_mut()?.set(NOTE_KEY, note);
    }
    let id = content_id(pdf);
    pdf.trailer.set("ID", vec![id.clone(), id]);

    let duplex = match document.duplex {
        Duplex::OneSided => "Simplex",
        Duplex::LongEdge => "DuplexFlipLongEdge",
        Duplex::ShortEdge => "DuplexFlipShortEdge",
    };
    let catalog = pdf.catalog_mut()?;
    let preferences = dictionary! {
        "PrintScaling" => "None",
        "Duplex" => duplex,
        "PickTrayByPDFSize" => true,
        "DisplayDocTitle" => true,
    };
    catalog.set("ViewerPreferences", preferences);
    // printpdf writes this name as a string.
    catalog.set(
        "PageMode",
        if catalog.has(b"Outlines") {
            "UseOutlines"
        } else {
            "UseNone"
        },
    );
    if !document.lang.is_empty() {
        catalog.set("Lang", Object::string_literal(document.lang.as_str()));
    }
    Ok(())
}

/// A file identifier that depends on the streams alone.
fn content_id(pdf: &lopdf::Document) -> Object {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for object in pdf.objects.values() {
        if let Ok(stream) = object.as_stream() {
            hash.update(&stream.content);
        }
    }
    Object::String(
        hash.digest128().to_le_bytes().into(),
        lopdf::StringFormat::Hexadecimal,
    )
}
