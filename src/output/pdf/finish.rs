//! The pass over printpdf's document that adds what printpdf lacks, and mends what it gets wrong.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary};

use super::assemble::{FEW_PAGES, deflate, flate_stream, is_made_here};
use super::{Document, Duplex, NOTE_KEY, PRODUCER, Page};
use crate::face::symbol::Credits;
use crate::units::MM_PER_POINT;

/// The category and name of each resource that a stream uses.
pub type Uses = Vec<(&'static str, String)>;

/// What printpdf has no way to be told.
#[derive(Default)]
pub struct Missing {
    /// Each distinct page's content.
    pub contents: Vec<(Stream, Uses)>,
    /// For each page, an index into `contents`.
    pub page_contents: Vec<usize>,
    pub forms: BTreeMap<String, Uses>,
    /// Each graphics state, or a soft mask and the name of its form.
    pub states: BTreeMap<String, (Dictionary, Option<String>)>,
}

pub fn finish(
    mut pdf: lopdf::Document,
    missing: Missing,
    document: &Document,
) -> lopdf::Result<Vec<u8>> {
    let pages: Vec<ObjectId> = pdf.page_iter().collect();
    let mut named = take_resources(&mut pdf, pages.first())?;
    for (name, (mut state, mask)) in missing.states {
        if let Some(form) = mask {
            state.set("G", named[&form].clone());
            state = dictionary! { "SMask" => state };
        }
        named.insert(name, pdf.add_object(state).into());
    }
    // printpdf gives each page all of the document's resources, and a form none.
    let mut distinct: HashMap<Uses, ObjectId> = HashMap::new();
    let mut resources = |pdf: &mut lopdf::Document, uses: Uses| {
        *distinct.entry(uses).or_insert_with_key(|uses| {
            let mut categories: BTreeMap<&str, Dictionary> = BTreeMap::new();
            for (category, name) in uses {
                categories.entry(category).or_default().set(
                    name.as_str(),
                    named.get(name).cloned().unwrap_or(Object::Null),
                );
            }
            pdf.add_object(
                categories
                    .into_iter()
                    .map(|(category, entries)| (category, entries.into()))
                    .collect::<Dictionary>(),
            )
        })
    };
    for (name, uses) in missing.forms {
        let own = resources(&mut pdf, uses);
        pdf.get_object_mut(named[&name].as_reference()?)?
            .as_stream_mut()?
            .dict
            .set("Resources", own);
    }
    let shared = shared_uses(&missing.contents).map(|uses| resources(&mut pdf, uses));
    let contents: Vec<_> = missing
        .contents
        .into_iter()
        .map(|(stream, uses)| {
            (
                pdf.add_object(stream),
                shared.unwrap_or_else(|| resources(&mut pdf, uses)),
            )
        })
        .collect();
    let tree = pdf.catalog()?.get(b"Pages")?.as_reference()?;
    let mut made = pages.into_iter();
    let mut kids = Vec::new();
    for (index, (page, content)) in document.pages.iter().zip(missing.page_contents).enumerate() {
        let id = match is_made_here(index, page).then(|| made.next()).flatten() {
            Some(id) => empty_page(&mut pdf, id)?,
            None => pdf.new_object_id(),
        };
        pdf.set_object(id, page_entries(page, tree, contents[content]));
        kids.push(Object::Reference(id));
    }
    let tree = pdf.get_dictionary_mut(tree)?;
    tree.set("Count", kids.len() as i64);
    tree.set("Kids", kids);
    for object in pdf.objects.values_mut() {
        if let Object::Stream(stream) = object
            && !stream.dict.has(b"Filter")
        {
            *stream = flate_stream(stream.dict.clone(), deflate(&stream.content));
        }
    }
    describe(&mut pdf, document)?;
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes)?;
    Ok(bytes)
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

/// One table for all the pages of a long document, if they use so little that a reader will not mind.
fn shared_uses(contents: &[(Stream, Uses)]) -> Option<Uses> {
    const MOST_SHARED: usize = 200;
    let all: BTreeSet<_> = contents
        .iter()
        .filter(|_| contents.len() > FEW_PAGES)
        .flat_map(|(_, uses)| uses)
        .collect();
    (1..=MOST_SHARED)
        .contains(&all.len())
        .then(|| all.into_iter().cloned().collect())
}

fn empty_page(pdf: &mut lopdf::Document, id: ObjectId) -> lopdf::Result<ObjectId> {
    for key in [&b"Contents"[..], b"Resources"] {
        let part = pdf.get_dictionary(id)?.get(key)?.as_reference()?;
        pdf.objects.remove(&part);
    }
    Ok(id)
}

/// printpdf writes a box as x, y, width and height, where PDF wants two corners.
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
    let mut new = dictionary! {
        "Type" => "Page", "Parent" => parent, "MediaBox" => inset(0.0), "Resources" => resources, "Contents" => content,
    };
    if page.bleed > 0.0 {
        new.set("TrimBox", inset(page.bleed));
        new.set("BleedBox", inset(0.0));
    }
    new
}

/// Asks for actual size and the right flip edge. No date or counter is left, so the same input gives the same bytes.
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
    pdf.set_object(info, about);
    if !document.note.is_empty() {
        let note = pdf.add_object(Stream::new(Dictionary::new(), document.note.clone()));
        pdf.catalog_mut()?.set(NOTE_KEY, note);
    }
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for stream in pdf
        .objects
        .values()
        .filter_map(|object| object.as_stream().ok())
    {
        hash.update(&stream.content);
    }
    let id = Object::String(
        hash.digest128().to_le_bytes().into(),
        lopdf::StringFormat::Hexadecimal,
    );
    pdf.trailer.set("ID", vec![id.clone(), id]);

    let duplex = match document.duplex {
        Duplex::OneSided => "Simplex",
        Duplex::LongEdge => "DuplexFlipLongEdge",
        Duplex::ShortEdge => "DuplexFlipShortEdge",
    };
    let catalog = pdf.catalog_mut()?;
    catalog.set("ViewerPreferences", dictionary! { "PrintScaling" => "None", "Duplex" => duplex, "PickTrayByPDFSize" => true, "DisplayDocTitle" => true });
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
