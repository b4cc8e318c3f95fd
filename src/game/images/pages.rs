//! A PDF as a deck: its pages are the faces, and give the pieces their size.

use std::sync::Arc;

use crate::diag::Result;
use crate::files::FileKind;
use crate::files::pdf::{PdfFile, is_pdf_name};
use crate::game::component::{Component, Row};
use crate::game::field::Field;
use crate::game::included_bleed::{named_sizes, shop_size};
use crate::game::rows::{IMAGE_FIELD, RowContext};
use crate::units::Size;

/// Pages that differ by less than this, in millimetres, were meant to be of one size: programs
/// round them to points or pixels.
const ROUNDING: f64 = 0.2;

/// How to name the one `page` that is asked for, or else each page of `file`.
pub fn references(file: &str, pdf: &PdfFile, page: Option<usize>) -> Result<Vec<String>> {
    let reference = |page| format!("{file}#{page}");
    if let Some(page) = page {
        pdf.index_of(&reference(page))?;
        return Ok(vec![reference(page)]);
    }
    Ok(match pdf.pages.len() {
        1 => vec![file.into()],
        count => (1..=count).map(reference).collect(),
    })
}

/// Gives each piece that is a page the size of that page. The other pieces keep the component's.
pub fn size_by_pages(component: &mut Component, context: &RowContext) {
    let mut known: Vec<Size> = named_sizes().collect();
    let mut sizes = Vec::new();
    for row in component.rows.iter() {
        let Some(size) = page_size(row, context) else {
            sizes.push(component.size);
            continue;
        };
        let is_near = |other: &&Size| {
            (other.width - size.width).abs() < ROUNDING
                && (other.height - size.height).abs() < ROUNDING
        };
        let hundredths = |side: f64| (side * 100.0).round() / 100.0;
        let rounded = Size::new(hundredths(size.width), hundredths(size.height));
        let size = known.iter().find(is_near).copied().unwrap_or_else(|| {
            known.push(rounded);
            rounded
        });
        sizes.push(size);
    }
    // A page that lies across the first is the same card, and is turned to fit it.
    let Some(&first) = sizes.first() else { return };
    for size in &mut sizes {
        if size.rotated().matches(first) {
            *size = first;
        }
    }

    let area = |size: &Size| size.width * size.height;
    let largest = sizes.iter().max_by(|a, b| area(a).total_cmp(&area(b)));
    component.size = *largest.unwrap_or(&first);
    if sizes.iter().any(|size| *size != first) {
        for (row, size) in Arc::make_mut(&mut component.rows).iter_mut().zip(sizes) {
            row.size = Some(size);
        }
    }
}

/// What is left of a row's page once it is turned, cropped and cut. `None` if its picture is no
/// page, or cannot be read, which drawing it will report.
fn page_size(row: &Row, context: &RowContext) -> Option<Size> {
    let RowContext { files, folder, .. } = *context;
    let Some(Field::Picture(picture)) = row.fields.get(IMAGE_FIELD) else {
        return None;
    };
    if !is_pdf_name(&picture.file) {
        return None;
    }
    let path = files.find(&picture.file, &[folder], FileKind::Picture);
    let pdf = files.pdf(&path.ok()?).ok()?;
    let page = pdf.pages[pdf.index_of(&picture.file).ok()?];
    let size = picture.turned_and_cropped(page.size());
    // The page's own boxes say what `bleed` would.
    if page.bleed > 0.0 {
        return Some(size);
    }
    if picture.may_have_shop_bleed() {
        return Some(shop_size(size).unwrap_or(size));
    }
    let cut = |side: f64| (side - 2.0 * picture.bleed.unwrap_or(0.0)).max(1.0);
    Some(Size::new(cut(size.width), cut(size.height)))
}
