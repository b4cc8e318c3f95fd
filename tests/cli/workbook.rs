//! Small XLSX and ODS files, made from their XML.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

pub type Parts = Vec<(String, Vec<u8>)>;

pub fn zipped(parts: &Parts) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive
            .start_file(
                name,
                SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each worksheet is its name, its state (`visible` or `hidden`) and its `<row>` elements.
/// Style 1 is a percentage, 2 a date, 3 the format `000` and 4 a time. The one shared string is `shared`.
pub fn xlsx_parts(sheets: &[(&str, &str, &str)], shared: &str) -> Parts {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut parts = Vec::new();
    let mut listed = String::new();
    let mut links = String::new();
    for (id, (name, state, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" state="{state}" sheetId="{id}" r:id="s{id}"/>"#);
        links += &format!(
            r#"<Relationship Id="s{id}" Type="{KIND}/worksheet" Target="worksheets/{id}.xml"/>"#
        );
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root =
        format!(r#"<Relationship Id="w" Type="{KIND}/officeDocument" Target="xl/workbook.xml"/>"#);
    let styles = [0, 9, 14, 164, 20]
        .map(|format| format!(r#"<xf numFmtId="{format}"/>"#))
        .concat();
    let formats = r#"<numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>"#;
    parts.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{KIND}"><sheets>{listed}</sheets></workbook>"#),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{links}</Relationships>"),
        ),
        (
            "xl/styles.xml".into(),
            format!("<styleSheet>{formats}<cellXfs>{styles}</cellXfs></styleSheet>"),
        ),
        (
            "xl/sharedStrings.xml".into(),
            format!("<sst><si><t>{shared}</t></si></sst>"),
        ),
    ]);
    parts
        .into_iter()
        .map(|(name, xml)| (name, xml.into_bytes()))
        .collect()
}

pub fn xlsx(rows: &str) -> Vec<u8> {
    zipped(&xlsx_parts(&[("Cards", "visible", rows)], ""))
}

/// A row for each number, in its format, under the headings `name` and `value`.
pub fn xlsx_formatted(cells: &[(&str, &str)]) -> Vec<u8> {
    let mut rows = xlsx_row(&["name", "value"]);
    let mut formats = String::new();
    let mut styles = "<xf/>".to_owned();
    for (style, (value, format)) in (1..).zip(cells) {
        let id = 170 + style;
        let code = format.replace('"', "&quot;").replace('>', "&gt;");
        rows += &xlsx_row(&["Elf", &format!(r#"<c s="{style}"><v>{value}</v></c>"#)]);
        formats += &format!(r#"<numFmt numFmtId="{id}" formatCode="{code}"/>"#);
        styles += &format!(r#"<xf numFmtId="{id}" applyNumberFormat="1"/>"#);
    }
    let mut parts = xlsx_parts(&[("Cards", "visible", &rows)], "");
    for (name, xml) in &mut parts {
        if name.ends_with("styles.xml") {
            *xml = format!(
                "<styleSheet><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>"
            )
            .into();
        }
        // LibreOffice opens only a workbook that declares its namespaces and types.
        let space = if name.ends_with(".rels") {
            "package/2006/relationships"
        } else {
            "spreadsheetml/2006/main"
        };
        let end = xml.iter().position(|byte| b" >".contains(byte)).unwrap();
        xml.splice(
            end..end,
            format!(r#" xmlns="http://schemas.openxmlformats.org/{space}""#).into_bytes(),
        );
    }
    let styles = r#"<Relationship Id="y" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles" Target="styles.xml"/>"#;
    let (_, links) = parts
        .iter_mut()
        .find(|(name, _)| name.ends_with("workbook.xml.rels"))
        .unwrap();
    *links = String::from_utf8_lossy(links)
        .replace("</Rel", &format!("{styles}</Rel"))
        .into();
    let types = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>"#;
    parts.push(("[Content_Types].xml".into(), types.into()));
    zipped(&parts)
}

/// A cell that starts with `<` is XML; any other is text.
pub fn xlsx_row(cells: &[&str]) -> String {
    format!(
        "<row>{}</row>",
        marked_up(cells, r#"<c t="inlineStr"><is><t>"#, "</t></is></c>")
    )
}

/// Each worksheet is its name and its `<table:table-row>` elements.
pub fn ods_parts(sheets: &[(&str, &str)]) -> Parts {
    let tables: String = sheets
        .iter()
        .map(|(name, rows)| format!(r#"<table:table table:name="{name}">{rows}</table:table>"#))
        .collect();
    let content = format!(
        "<office:document-content><office:body>{tables}</office:body></office:document-content>"
    );
    vec![
        (
            "mimetype".into(),
            "application/vnd.oasis.opendocument.spreadsheet".into(),
        ),
        ("content.xml".into(), content.into()),
    ]
}

pub fn ods(rows: &str) -> Vec<u8> {
    zipped(&ods_parts(&[("Cards", rows)]))
}

/// A cell that starts with `<` is XML; any other is text.
pub fn ods_row(repeated: u64, cells: &[&str]) -> String {
    let cells = marked_up(
        cells,
        r#"<table:table-cell office:value-type="string"><text:p>"#,
        "</text:p></table:table-cell>",
    );
    format!(r#"<table:table-row table:number-rows-repeated="{repeated}">{cells}</table:table-row>"#)
}

fn marked_up(cells: &[&str], open: &str, close: &str) -> String {
    cells
        .iter()
        .map(|cell| {
            if cell.starts_with('<') {
                cell.to_string()
            } else {
                format!("{open}{cell}{close}")
            }
        })
        .collect()
}
