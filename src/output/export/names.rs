//! File names that are readable, and safe on every system whatever a piece is called.

use std::collections::HashMap;

/// In bytes, so that a name of three parts stays well under any system's limit.
const MAX_PART_BYTES: usize = 60;

/// The names given out so far, each with the last number tried after it.
#[derive(Default)]
pub struct FileNames(HashMap<String, usize>);

impl FileNames {
    /// Joins two or more parts with hyphens, which also keeps clear of Windows' device names. A
    /// repeat gets a number.
    pub fn unique(&mut self, parts: &[&str]) -> String {
        let plain = parts
            .iter()
            .map(|part| slug(part))
            .collect::<Vec<_>>()
            .join("-");
        let mut name = plain.clone();
        while self.0.contains_key(&name) {
            let number = self.0.entry(plain.clone()).or_insert(1);
            *number += 1;
            name = format!("{plain}-{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// The letters and digits of a text, with hyphens between its words. It is in lower case, since
/// some file systems tell no cases apart.
pub fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let slug = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    match slug[..slug.floor_char_boundary(MAX_PART_BYTES)].trim_end_matches('-') {
        "" => "piece".into(),
        slug => slug.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_plain_one_of_its_own() {
        let mut names = FileNames::default();
        let given = ["Imp 2", "../Imp", "IMP", "Дом: <1>", "***", "imp?"]
            .map(|name| names.unique(&["cards", name]));
        assert_eq!(
            given,
            [
                "cards-imp-2",
                "cards-imp",
                "cards-imp-3",
                "cards-дом-1",
                "cards-piece",
                "cards-imp-4"
            ]
        );
        assert_eq!(names.unique(&["a", &"я".repeat(200)]).len(), 62);
    }
}
