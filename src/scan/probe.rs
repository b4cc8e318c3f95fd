//! Finds where a game would show a picture.
//!
//! A template can do anything with a field, so it is tried: a numbered file name, the probe, takes
//! the picture's place, the faces are drawn, and the windows that ask for that file are noted.

use std::collections::{HashMap, HashSet};

use crate::diag::Result;
use crate::face::{Window, windows};
use crate::files::is_picture_name;
use crate::game::design::Role;
use crate::game::{Choice, Field, Game, Picture, Setting, quote_key, same_name};

/// A probe's number stands between these two.
const PROBE: &str = "probe-";
const ENDING: &str = "-of-gamepress.jpg";
/// The most rows of a component in which icons are looked for.
const MAX_SEARCHED_ROWS: usize = 200;

/// The windows of each probe by its number, with what the template puts before its name.
pub type ProbeWindows = HashMap<usize, (String, Vec<Window>)>;

/// How a component takes art.
pub struct ArtField {
    pub field: String,
    /// The game with a probe in that field of each row.
    pub trial: Game,
    pub windows: ProbeWindows,
}

/// The file name of the probe with this number.
pub fn probe(number: usize) -> String {
    format!("{PROBE}{number}{ENDING}")
}

/// What stands before a probe in a file name, and the probe's number.
fn parse_probe(file: &str) -> Option<(&str, usize)> {
    let (prefix, number) = file.trim().strip_suffix(ENDING)?.rsplit_once(PROBE)?;
    // A drawing is saved under the prefix, which must not lead out of the game's folder.
    if prefix.starts_with(['/', '\\']) || prefix.contains("..") || prefix.contains(':') {
        return None;
    }
    Some((prefix, number.parse().ok()?))
}

/// Draws `rows`, each a component and a row of it, and gathers the windows that show probes.
pub fn find(game: &Game, rows: &[(usize, usize)], with_backs: bool) -> ProbeWindows {
    let mut found = ProbeWindows::new();
    for window in windows(game, rows) {
        if window.is_on_back && !with_backs {
            continue;
        }
        if let Some((prefix, number)) = parse_probe(&window.file) {
            let (_, windows) = found
                .entry(number)
                .or_insert_with(|| (prefix.into(), Vec::new()));
            windows.push(window);
        }
    }
    found
}

/// The game with a probe in `field` of each row of one component, unless that changes its rows.
/// They are set just as a scan's drawings will be, so they show just as those will.
pub fn with_probes(game: &Game, index: usize, field: &str) -> Option<Game> {
    let component = game.components[index].as_written();
    let rows = format!(
        "{}.{}.row",
        component.kind.name(),
        quote_key(&component.name)
    );
    let settings = component
        .listed_rows()
        .iter()
        .enumerate()
        .map(|(number, row)| {
            let key = format!("{rows}.{}.{}", quote_key(&row.key), quote_key(field));
            Setting::new(&key, probe(number))
        });
    let trial = game
        .changed(|selection| selection.settings.extend(settings))
        .ok()?;
    let rows = trial.components.get(index)?.as_written().listed_rows();
    (rows.len() == component.listed_rows().len()).then_some(trial)
}

/// Finds the field that holds a component's art: the likeliest one whose probes are shown.
pub fn art(game: &Game, index: usize) -> Option<ArtField> {
    let component = game.components[index].as_written();
    let values = |name: &str| -> HashSet<String> {
        let fields = component
            .listed_rows()
            .iter()
            .filter_map(|row| row.fields.get(name));
        fields
            .filter(|field| !field.is_blank())
            .map(Field::to_string)
            .collect()
    };
    let may_be_art = |name: &&str| {
        let values = values(name);
        let has_art_role = component
            .styling
            .columns
            .iter()
            .any(|(own, role)| own == name && *role == Role::Art);
        let may_hold_pictures =
            values.is_empty() || values.iter().any(|value| is_picture_name(value));
        has_art_role || (component.front.is_some() && may_hold_pictures)
    };
    let mut candidates: Vec<&str> = component
        .field_names
        .iter()
        .map(String::as_str)
        .filter(may_be_art)
        .collect();
    // Of several pictures on a card, its art is the one that is called so, or else that differs
    // most from card to card.
    let is_called_art = |name: &str| {
        ["art", "artwork", "picture", "image"]
            .iter()
            .any(|usual| same_name(usual, name))
    };
    candidates
        .sort_by_cached_key(|name| std::cmp::Reverse((is_called_art(name), values(name).len())));
    candidates.into_iter().chain(["art"]).find_map(|field| {
        let trial = with_probes(game, index, field)?;
        let mut rows = trial.all_rows();
        rows.retain(|(component, _)| *component == index);
        let windows = find(&trial, &rows, false);
        (!windows.is_empty()).then(|| ArtField {
            field: field.into(),
            trial,
            windows,
        })
    })
}

/// Where the game's icons are shown. Their probes are numbered in the icons' order.
pub fn icons(game: &Game) -> Result<ProbeWindows> {
    if game.icons.iter().next().is_none() {
        return Ok(ProbeWindows::new());
    }
    let stand_in = |(number, (name, _))| {
        let picture = Picture {
            file: probe(number),
            beside_game: true,
            ..Picture::default()
        };
        (name, Field::Picture(Box::new(picture)))
    };
    let mut trial = game.changed(|_| {})?;
    trial.icons = game.icons.iter().enumerate().map(stand_in).collect();
    let rows: Vec<_> = game
        .all_rows()
        .into_iter()
        .filter(|(_, row)| *row < MAX_SEARCHED_ROWS)
        .collect();
    Ok(find(&trial, &rows, true))
}
