//! Finds where a game would show a picture, by giving it a numbered probe in the picture's stead and drawing its faces.

use std::collections::{HashMap, HashSet};

use crate::diag::Result;
use crate::face::{Window, windows};
use crate::files::names_picture;
use crate::game::design::Role;
use crate::game::{Choice, Field, Game, Picture, Setting, quote_key, same_name};

const PROBE: &str = "probe-";
const ENDING: &str = "-of-gamepress.jpg";
/// The most rows of a component in which icons are looked for.
const MOST_SEARCHED: usize = 200;

/// The windows of each probe by its number, with what the template puts before its name.
pub type Probed = HashMap<usize, (String, Vec<Window>)>;

/// How a component takes art.
pub struct Art {
    pub field: String,
    /// The game with a probe in that field of each row.
    pub trial: Game,
    pub windows: Probed,
}

pub fn probe(number: usize) -> String {
    format!("{PROBE}{number}{ENDING}")
}

pub fn find(game: &Game, rows: &[(usize, usize)], with_backs: bool) -> Probed {
    let mut found = Probed::new();
    for window in windows(game, rows)
        .into_iter()
        .filter(|window| with_backs || !window.is_on_back)
    {
        let Some((prefix, number)) = window
            .file
            .trim()
            .strip_suffix(ENDING)
            .and_then(|file| file.rsplit_once(PROBE))
        else {
            continue;
        };
        // A drawing is saved under the prefix, which must not lead out of the game's folder.
        let stays_inside =
            !prefix.starts_with(['/', '\\']) && !prefix.contains("..") && !prefix.contains(':');
        if let Some(number) = number.parse().ok().filter(|_| stays_inside) {
            found
                .entry(number)
                .or_insert_with(|| (prefix.into(), Vec::new()))
                .1
                .push(window);
        }
    }
    found
}

/// The probes go in the way that a scan's drawings will, so they show just as those will.
pub fn with_probes(game: &Game, index: usize, field: &str) -> Option<Game> {
    let component = &game.components[index];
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
            Setting::new(
                &format!("{rows}.{}.{}", quote_key(&row.key), quote_key(field)),
                probe(number),
            )
        });
    let trial = game
        .changed(|selection| selection.settings.extend(settings))
        .ok()?;
    (trial.components.get(index)?.listed_rows().len() == component.listed_rows().len())
        .then_some(trial)
}

pub fn art(game: &Game, index: usize) -> Option<Art> {
    let component = &game.components[index];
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
        component
            .styling
            .columns
            .iter()
            .any(|(own, role)| own == name && *role == Role::Art)
            || component.front.is_some()
                && (values.is_empty() || values.iter().any(|value| names_picture(value)))
    };
    let mut candidates: Vec<&str> = component
        .field_names
        .iter()
        .map(String::as_str)
        .filter(may_be_art)
        .collect();
    // Of several pictures on a card, its art is the one that is called so, or else that differs most from card to card.
    let is_called_art = |name: &str| {
        ["art", "artwork", "picture", "image"]
            .iter()
            .any(|usual| same_name(usual, name))
    };
    candidates
        .sort_by_cached_key(|name| std::cmp::Reverse((is_called_art(name), values(name).len())));
    let rows: Vec<_> = (0..component.rows.len()).map(|row| (index, row)).collect();
    candidates.into_iter().chain(["art"]).find_map(|field| {
        let trial = with_probes(game, index, field)?;
        let windows = find(&trial, &rows, false);
        (!windows.is_empty()).then(|| Art {
            field: field.into(),
            trial,
            windows,
        })
    })
}

/// The icons are numbered in their order.
pub fn icons(game: &Game) -> Result<Probed> {
    if game.icons.iter().next().is_none() {
        return Ok(Probed::new());
    }
    let stand_in = |(number, (name, _))| {
        (
            name,
            Field::Picture(Box::new(Picture {
                file: probe(number),
                beside_game: true,
                ..Picture::default()
            })),
        )
    };
    let mut trial = game.changed(|_| {})?;
    trial.icons = game.icons.iter().enumerate().map(stand_in).collect();
    let rows: Vec<_> = game
        .all_rows()
        .into_iter()
        .filter(|(_, row)| *row < MOST_SEARCHED)
        .collect();
    Ok(find(&trial, &rows, true))
}
