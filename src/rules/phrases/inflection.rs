//! The regular endings of Russian and Bulgarian, so that "два Ростка" names the row "Росток".

/// Of nouns and adjectives, as a name has them.
const PLAIN_ENDINGS: [&str; 15] = [
    "ый", "ий", "ой", "ая", "яя", "ое", "ее", "а", "я", "о", "е", "ь", "й", "ы", "и",
];
/// Of the cases and plurals that rules use, and Bulgarian's articles.
const ENDINGS: [&str; 38] = [
    "", "а", "я", "у", "ю", "ы", "и", "е", "о", "ь", "й", "ов", "ев", "ей", "ам", "ям", "ом", "ем",
    "ой", "ами", "ями", "ую", "юю", "ого", "его", "ому", "ему", "ые", "ие", "ых", "их", "ым", "им",
    "ове", "та", "ът", "ата", "ите",
];
/// Shorter stems would make different names alike.
const MIN_STEM_LETTERS: usize = 3;

pub(super) fn is_cyrillic(word: &str) -> bool {
    word.starts_with(|c| ('а'..='я').contains(&c))
}

/// Whether `typed` is `word` with any regular ending. Both are in lower case.
pub(super) fn is_form_of(typed: &str, word: &str) -> bool {
    let has_stem = |stem: &str| {
        let ending = typed.strip_prefix(stem);
        ending.is_some_and(|ending| ENDINGS.contains(&ending))
    };
    typed == word || is_cyrillic(word) && stems(word).iter().any(|stem| has_stem(stem))
}

fn stems(word: &str) -> Vec<String> {
    let mut stems = vec![word.to_owned()];
    let cut = PLAIN_ENDINGS
        .iter()
        .filter_map(|ending| word.strip_suffix(ending));
    stems.extend(cut.map(String::from));
    // The vowel of the last syllable may drop out: "росток", "ростка"; "малък", "малки".
    let letters: Vec<char> = word.chars().collect();
    if let [head @ .., 'о' | 'е' | 'ъ', last] = &letters[..] {
        stems.push(head.iter().chain([last]).collect());
    }
    stems.retain(|stem| stem.chars().count() >= MIN_STEM_LETTERS);
    stems
}

#[cfg(test)]
mod tests {
    use super::is_form_of;

    #[test]
    fn a_name_is_known_by_its_stem_and_no_other_name_is() {
        let forms = [
            ("ростков", "росток"),
            ("порчу", "порча"),
            ("злую", "злую"),
            ("кълна", "кълн"),
        ];
        assert!(forms.iter().all(|(typed, word)| is_form_of(typed, word)));
        let others = [("волчица", "волк"), ("рост", "росток"), ("hexa", "hex")];
        assert!(!others.iter().any(|(typed, word)| is_form_of(typed, word)));
    }
}
