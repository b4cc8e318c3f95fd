//! The rows of `images`: one for each picture that a pattern matches, and each page of a PDF.

mod backs;
mod pages;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::component::{ComponentKeys, ComponentKind, Row};
use super::field::{Field, Fields, same_name};
use super::key::KeyType;
use super::language::Language;
use super::picture::Picture;
use super::rows::{IMAGE_FIELD, RowContext, RowRequest};
use super::tree::Located;
use super::{Choice, Game};
use crate::diag::{Location, Result};
use crate::files::FileKind;
use crate::files::pdf::{is_pdf_name, split_page};
use backs::{Candidate, Side};
pub use pages::size_by_pages;

/// The field that holds a row's back, if one of the pictures is that.
pub const BACK_FIELD: &str = "back_image";

/// One file that an entry of `images` has led to.
struct Match<'a> {
    folder: PathBuf,
    /// Its name without folder or ending.
    stem: String,
    /// One, or each page of a PDF.
    pictures: Vec<Picture>,
    /// Whether the entry is its name, and no pattern.
    is_named: bool,
    at: &'a Location,
}

/// The rows, each named after its file.
pub fn rows(
    entries: &[Located],
    request: &RowRequest,
    language: &Language,
    context: &RowContext,
) -> Result<Vec<(Fields, Location)>> {
    let mut matches = Vec::new();
    for entry in entries {
        let found = find(entry, language, context);
        matches.extend(found.map_err(|findings| findings.or_at(&entry.at))?);
    }
    let mut rows = Vec::new();
    for (found, side) in matches.iter().zip(sides(&matches, request)) {
        let Side::Front(back) = side else { continue };
        for (index, picture) in found.pictures.iter().enumerate() {
            let name = match split_page(&picture.file).1 {
                Some(page) => format!("{} {page}", found.stem),
                None => found.stem.clone(),
            };
            let image = Field::Picture(Box::new(picture.clone()));
            let mut fields = Fields::from_iter([("name", Field::Text(name)), (IMAGE_FIELD, image)]);
            if let Some(back) = back {
                // Two PDFs of one length go together page by page.
                let pages = &matches[back].pictures;
                let is_matched = pages.len() == found.pictures.len();
                let page = &pages[if is_matched { index } else { 0 }];
                fields.insert(BACK_FIELD, Field::Picture(Box::new(page.clone())));
            }
            rows.push((fields, found.at.clone()));
        }
    }
    Ok(rows)
}

/// Whether each picture of `images` is one whole piece, which may have a back. Otherwise they are
/// a list to combine, or lie on spaces, sectors or a die's faces.
pub fn are_pieces(kind: ComponentKind, keys: &ComponentKeys) -> bool {
    let is_part = matches!(kind, ComponentKind::Spinner | ComponentKind::Die);
    keys.images.is_set() && !is_part && !keys.layout.is_set() && !keys.combine.is_set()
}

fn sides(matches: &[Match], request: &RowRequest) -> Vec<Side> {
    if !request.takes_backs {
        return vec![Side::Front(None); matches.len()];
    }
    let mut candidates = Vec::new();
    for found in matches {
        let mut changed = request.changes.iter().map(|(name, _)| name);
        candidates.push(Candidate {
            folder: &found.folder,
            stem: &found.stem,
            is_named: found.is_named || changed.any(|name| same_name(name, &found.stem)),
        });
    }
    backs::pair(&candidates)
}

/// Gives each component the backs that were found among its pictures. They win over its design's,
/// but not over a `back` of its own.
pub fn use_backs(game: &mut Game) {
    for component in &mut game.components {
        let table = game.root.at_path(&[component.kind.name(), &component.name]);
        let is_written = |key| table.is_some_and(|table| table.get(key).is_some());
        let has_back = |row: &Row| matches!(row.fields.get(BACK_FIELD), Some(Field::Picture(_)));
        if !is_written("images") || is_written("back") || !component.rows.iter().any(has_back) {
            continue;
        }
        let picture = Picture {
            file: format!("{{{{ {BACK_FIELD} }}}}"),
            ..Picture::default()
        };
        component.back = Some((picture, component.at.clone()));
        Arc::make_mut(&mut component.styling).has_back = false;
    }
}

fn find<'a>(
    entry: &'a Located,
    language: &Language,
    context: &RowContext,
) -> Result<Vec<Match<'a>>> {
    let RowContext { files, folder, .. } = *context;
    let pattern = Picture::read(language.pick(entry))?;
    let (wanted, page) = split_page(&pattern.file);
    let mut matches = Vec::new();
    for file in files.glob(wanted, folder, FileKind::Picture)? {
        let stem = Path::new(&file).file_stem().unwrap_or_default();
        let stem = stem.to_string_lossy().nfc().collect();
        let own_folder = Path::new(&file).parent().unwrap_or(Path::new("")).into();
        let references = if is_pdf_name(&file) {
            let pdf = files.pdf(&files.find(&file, &[folder], FileKind::Picture)?)?;
            pages::references(&file, &pdf, page)?
        } else {
            vec![file]
        };
        let with_options = |file| Picture {
            file,
            ..pattern.clone()
        };
        matches.push(Match {
            folder: own_folder,
            is_named: !wanted.contains(['*', '?']),
            stem,
            pictures: references.into_iter().map(with_options).collect(),
            at: &entry.at,
        });
    }
    Ok(matches)
}
