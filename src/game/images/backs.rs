//! Tells the backs among a pattern's pictures by their names: `back.png` is that of all in its
//! folder and below, and `fox-back.png` that of `fox.png`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

/// The words for a back, the least doubtful first.
const BACKS: [&str; 22] = [
    "back",
    "cardback",
    "backside",
    "backs",
    "cardbacks",
    "rückseite",
    "rueckseite",
    "ruckseite",
    "kartenrückseite",
    "рубашка",
    "гръб",
    "achterkant",
    "baksida",
    "bakside",
    "bagside",
    "rewers",
    "reverso",
    "dorso",
    "verso",
    "оборот",
    "retro",
    "dos",
];
const FRONTS: [&str; 17] = [
    "front",
    "cardfront",
    "frontside",
    "fronts",
    "face",
    "vorderseite",
    "лицо",
    "лице",
    "voorkant",
    "framsida",
    "forside",
    "awers",
    "anverso",
    "frente",
    "fronte",
    "recto",
    "avers",
];
/// A back of one of these is everyone's, as in `card back` and `dos de carte`.
const EVERYONE: [&str; 17] = [
    "",
    "card",
    "cards",
    "deck",
    "all",
    "common",
    "default",
    "karte",
    "karten",
    "carte",
    "cartes",
    "de carte",
    "carta",
    "cartas",
    "карт",
    "карты",
    "карта",
];

/// A picture that may be a back or have one.
pub struct Candidate<'a> {
    pub folder: &'a Path,
    pub stem: &'a str,
    /// Whether the game names it, as a file or as a row, and so means it as a piece.
    pub is_named: bool,
}

/// What a picture turns out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// With the index of its back.
    Front(Option<usize>),
    Back,
}

/// The side of each candidate. A back that has no front is a front.
pub fn pair(candidates: &[Candidate]) -> Vec<Side> {
    let names: Vec<Vec<String>> = candidates.iter().map(|one| words(one.stem)).collect();
    let lettered = lettered_pairs(candidates, &names);
    // The backs, by folder and owner, each with the rank of its word.
    let mut backs: HashMap<(&Path, String), (usize, usize)> = HashMap::new();
    let mut is_marked = vec![false; names.len()];
    let counts_in_spanish = names
        .iter()
        .any(|name| name == &["uno"] || name == &["tres"]);
    for (index, (candidate, name)) in candidates.iter().zip(&names).enumerate() {
        let by_letter = || {
            let (_, owner) = owner(name, &["b"])?;
            let is_paired = lettered.contains(&(candidate.folder, owner.clone()));
            is_paired.then_some((BACKS.len(), owner))
        };
        let Some((rank, owner)) = owner(name, &BACKS).or_else(by_letter) else {
            continue;
        };
        if candidate.is_named || counts_in_spanish && BACKS.get(rank) == Some(&"dos") {
            continue;
        }
        is_marked[index] = true;
        let best = backs.entry((candidate.folder, owner));
        let best = best.or_insert((rank, index));
        *best = (rank, index).min(*best);
    }

    let find = |folder: &Path, owner: &str| backs.get(&(folder, owner.into())).copied();
    let own_back = |index: usize| {
        let name = &names[index];
        let unmarked = owner(name, &FRONTS).or_else(|| owner(name, &["f"]));
        let folder = candidates[index].folder;
        find(folder, &name.join(" ")).or_else(|| find(folder, &unmarked?.1))
    };
    let mut sides = vec![Side::Front(None); names.len()];
    let mut owned = HashSet::new();
    for index in (0..names.len()).filter(|index| !is_marked[*index]) {
        if let Some((_, back)) = own_back(index) {
            sides[index] = Side::Front(Some(back));
            sides[back] = Side::Back;
            // `back` goes with `front`, and still with all the others.
            if names[back].len() > 1 {
                owned.insert(back);
            }
        }
    }

    let shared_in = |folder: &Path| {
        let found = EVERYONE.iter().filter_map(|owner| find(folder, owner));
        let (_, back) = found.filter(|(_, back)| !owned.contains(back)).min()?;
        Some(back)
    };
    let nearest = |one: &Candidate| one.folder.ancestors().find_map(shared_in);
    let shared: Vec<Option<usize>> = candidates.iter().map(nearest).collect();
    let is_shared = |index: usize| shared[index] == Some(index);
    for index in (0..names.len()).filter(|index| !is_shared(*index)) {
        let Some(back) = shared[index] else { continue };
        sides[back] = Side::Back;
        if sides[index] == Side::Front(None) {
            sides[index] = Side::Front(Some(back));
        }
    }
    sides
}

/// A name's words and numbers, in lower case: `FoxBack`, `fox_back` and `Fox.back` have the same.
fn words(stem: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for next in stem.chars() {
        if last.is_lowercase() && next.is_uppercase() || last.is_numeric() != next.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(next);
        last = next;
    }
    let lower = spaced.to_lowercase();
    let mut words: Vec<String> = Vec::new();
    // An emoji or a mark may be all that tells two names apart.
    for word in lower.split(|c: char| c.is_whitespace() || "-_.,()[]".contains(c)) {
        match words.last_mut() {
            Some(last) if word == "side" && (last == "back" || last == "front") => *last += word,
            _ if word.is_empty() => {}
            _ => words.push(word.into()),
        }
    }
    words
}

/// If a name ends or starts with one of `markers`: that one's rank, and the rest of the name.
fn owner(name: &[String], markers: &[&str]) -> Option<(usize, String)> {
    [name.split_last()?, name.split_first()?]
        .into_iter()
        .find_map(|(word, rest)| {
            let rank = markers.iter().position(|marker| marker == word)?;
            Some((rank, rest.join(" ")))
        })
}

/// The owners for which `-b` means a back: they have a `-f` or a `-front`, and are no series of
/// letters such as `card-a` to `card-f`.
fn lettered_pairs<'a>(
    candidates: &[Candidate<'a>],
    names: &[Vec<String>],
) -> HashSet<(&'a Path, String)> {
    let mut with_front = HashSet::new();
    let mut in_series = HashSet::new();
    for (candidate, name) in candidates.iter().zip(names) {
        let marked = owner(name, &FRONTS).or_else(|| owner(name, &["f"]));
        with_front.extend(marked.map(|(_, owner)| (candidate.folder, owner)));
        let lettered = owner(name, &["a", "c", "d", "e", "g", "h"]);
        in_series.extend(lettered.map(|(_, owner)| (candidate.folder, owner)));
    }
    with_front.retain(|key| !key.1.is_empty() && !in_series.contains(key));
    with_front
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fronts among these names, each with `>` and its back if it has one.
    fn paired(names: &str) -> String {
        let names: Vec<&str> = names.split(", ").collect();
        let mut candidates = Vec::new();
        for name in &names {
            let (folder, stem) = name.rsplit_once('/').unwrap_or(("", name));
            candidates.push(Candidate {
                folder: Path::new(folder),
                stem,
                is_named: false,
            });
        }
        let mut fronts = Vec::new();
        for (name, side) in names.iter().zip(pair(&candidates)) {
            match side {
                Side::Front(Some(back)) => fronts.push(format!("{name}>{}", names[back])),
                Side::Front(None) => fronts.push(name.to_string()),
                Side::Back => {}
            }
        }
        fronts.join(", ")
    }

    #[test]
    fn a_shared_back_has_many_spellings() {
        let spellings = "back,Back,_back,card back,CardBack,cardback,backside,back side,Рубашка,\
                         гръб,Rückseite,dos,dos de carte,reverso,retro";
        for back in spellings.split(',') {
            let expected = format!("fox>{back}, hen>{back}");
            assert_eq!(paired(&format!("fox, {back}, hen")), expected);
        }
    }

    #[test]
    fn a_piece_s_own_back_wins() {
        for back in [
            "fox-back", "fox_back", "fox back", "Fox.back", "back-fox", "FoxBack",
        ] {
            let expected = format!("fox>{back}, hen>back");
            assert_eq!(paired(&format!("back, {back}, fox, hen")), expected);
        }
        assert_eq!(paired("fox-b, fox-f"), "fox-f>fox-b");
        assert_eq!(paired("fox-back, fox-front"), "fox-front>fox-back");
        assert_eq!(
            paired("back1, back2, front1, front2"),
            "front1>back1, front2>back2"
        );
        assert_eq!(paired("card, card-back, fox"), "card>card-back, fox");
        assert_eq!(paired("back, fox, front"), "fox>back, front>back");
    }

    #[test]
    fn a_back_serves_its_folder_and_those_below() {
        let names = "a/back, a/fox, a/deep/hen, b/owl";
        assert_eq!(paired(names), "a/fox>a/back, a/deep/hen>a/back, b/owl");
    }

    #[test]
    fn a_name_that_only_looks_like_a_back_is_a_piece() {
        for names in [
            "back",
            "fox, horse-back",
            "fox, feedback, backpack, reverse",
            "uno, dos, tres",
            "fox, fox-b",
            "card-a, card-b, card-f",
            "b, f",
        ] {
            assert_eq!(paired(names), names);
        }
        assert_eq!(paired("back, fox, retro"), "fox>back, retro>back");
        assert_eq!(paired("back, horse-back"), "horse-back>back");
    }
}
