//! What an OpenDocument workbook's styles tell: which worksheets are hidden, and which dates have
//! the default format.

use std::collections::{HashMap, HashSet};

use quick_xml::events::Event;

use super::date;
use super::ods::attribute;

// These bound the memory and time that a hostile file can take.
const MAX_STYLES: usize = 20_000;
const MAX_NAME_BYTES: usize = 200;
const MAX_CODE_BYTES: usize = 100;
const MAX_CHAIN_LENGTH: usize = 8;

#[derive(Default)]
pub struct OdsStyles {
    /// The table styles that hide their worksheet.
    hidden: HashSet<String>,
    /// Each style's data style, or else its parent.
    next: HashMap<String, String>,
    dates: HashMap<String, DateStyle>,
    /// The style that is being read.
    current: String,
}

#[derive(Default)]
struct DateStyle {
    /// As Excel would write it.
    code: String,
    /// The order of day, month and year is the locale's.
    automatic_order: bool,
    /// The whole format is the system's.
    from_system: bool,
}

impl OdsStyles {
    /// Takes in the next event of the XML stream.
    pub fn read(&mut self, event: &Event) {
        if self.hidden.len() + self.next.len() + self.dates.len() > MAX_STYLES {
            return;
        }
        let tag = match event {
            Event::Start(tag) => tag,
            Event::Text(text) => return self.add_to_date(&text.xml10_content()),
            Event::End(tag) if tag.local_name().as_ref().ends_with("style") => {
                return self.current.clear();
            }
            _ => return,
        };
        let value = |name| attribute(tag, name).filter(|value| value.len() < MAX_NAME_BYTES);
        let is = |name, wanted: &str| value(name).as_deref() == Some(wanted);
        let short_or = |short, long| if is("style", "long") { long } else { short };
        match tag.local_name().as_ref() {
            "style" => {
                self.current = value("name").unwrap_or_default();
                let next = value("data-style-name").or_else(|| value("parent-style-name"));
                if let Some(next) = next {
                    self.next.insert(self.current.clone(), next);
                }
            }
            "table-properties" if is("display", "false") => {
                self.hidden.insert(self.current.clone());
            }
            "date-style" => {
                self.current = value("name").unwrap_or_default();
                let automatic_order = is("automatic-order", "true");
                let from_system = is("format-source", "language");
                self.dates.insert(
                    self.current.clone(),
                    DateStyle {
                        code: String::new(),
                        automatic_order,
                        from_system,
                    },
                );
            }
            "month" if is("textual", "true") => self.add_to_date("mmm"),
            "day-of-week" => self.add_to_date("ddd"),
            "day" => self.add_to_date(short_or("d", "dd")),
            "month" | "minutes" => self.add_to_date(short_or("m", "mm")),
            "year" => self.add_to_date(short_or("yy", "yyyy")),
            "hours" => self.add_to_date(short_or("h", "hh")),
            _ => {}
        }
    }

    /// Appends to the code of the date style that is being read, if one is.
    fn add_to_date(&mut self, part: &str) {
        if let Some(date) = self
            .dates
            .get_mut(&self.current)
            .filter(|date| date.code.len() + part.len() < MAX_CODE_BYTES)
        {
            date.code += part;
        }
    }

    /// Whether a worksheet with this table style is hidden.
    pub fn hides(&self, style: &str) -> bool {
        self.hidden.contains(style)
    }

    /// Whether a cell's style shows dates in a default format. `None` if it leads to no format for
    /// dates.
    pub fn is_default_date(&self, style: &str) -> Option<bool> {
        let mut chain = std::iter::successors(Some(style), |style| {
            self.next.get(*style).map(String::as_str)
        })
        .take(MAX_CHAIN_LENGTH);
        let DateStyle {
            code,
            automatic_order,
            from_system,
        } = chain.find_map(|style| self.dates.get(style))?;
        let is_all_digits = code.contains('d')
            && code.contains('y')
            && !code.contains("mmm")
            && !code.contains("ddd");
        Some(
            *from_system || *automatic_order && is_all_digits || date::is_libreoffice_default(code),
        )
    }
}
