//! The rows of `images`: one for each picture that a pattern matches, and each page of a PDF.

mod pages;

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::field::{Field, Fields};
use super::key::KeyType;
use super::language::Language;
use super::picture::Picture;
use super::rows::{IMAGE_FIELD, RowContext};
use super::tree::Located;
use crate::diag::{Location, Result};
use crate::files::FileKind;
use crate::files::pdf::{is_pdf_name, split_page};
pub use pages::size_by_pages;

/// One file that an entry of `images` has led to.
struct Match<'a> {
    /// Its name without folder or ending.
    stem: String,
    /// One, or each page of a PDF.
    pictures: Vec<Picture>,
    at: &'a Location,
}

/// The rows, each named after its file.
pub fn rows(
    entries: &[Located],
    language: &Language,
    context: &RowContext,
) -> Result<Vec<(Fields, Location)>> {
    let mut matches = Vec::new();
    for entry in entries {
        let found = find(entry, language, context);
        matches.extend(found.map_err(|findings| findings.or_at(&entry.at))?);
    }
    let mut rows = Vec::new();
    for found in &matches {
        for picture in &found.pictures {
            let name = match split_page(&picture.file).1 {
                Some(page) => format!("{} {page}", found.stem),
                None => found.stem.clone(),
            };
            let image = Field::Picture(Box::new(picture.clone()));
            let fields = Fields::from_iter([("name", Field::Text(name)), (IMAGE_FIELD, image)]);
            rows.push((fields, found.at.clone()));
        }
    }
    Ok(rows)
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
            stem,
            pictures: references.into_iter().map(with_options).collect(),
            at: &entry.at,
        });
    }
    Ok(matches)
}
