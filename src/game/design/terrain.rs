//! Recognises a deck of tiles with edges, and reads what lies along each.
//!
//! Its four columns must hold nothing but terrains and colours. Any other deck that has such
//! columns, with numbers or words of its own, prints them as it does any figures.

use super::{Design, Rgb};
use crate::diag::{Finding, Findings, did_you_mean};
use crate::game::columns::ColumnChoice;
use crate::game::read::choice;
use crate::game::{Choice, Component, ComponentKind, Field, Fields, Shape, same_name};

/// The headings of the edges, clockwise from the top.
const HEADINGS: [[&str; 4]; 2] = [["n", "e", "s", "w"], ["north", "east", "south", "west"]];
const JOINED: &str = "joined";

choice!(Terrain {
    Field = "field",
    Road = "road",
    River = "river",
    Lake = "lake",
    Forest = "forest",
    Town = "town",
    Mountain = "mountain",
    Sand = "sand",
});

/// The other words for each. The Russian and Bulgarian ones are model-written.
const WORDS: [(Terrain, &str); 8] = [
    (Terrain::Field, "meadow grass поле луг ливада"),
    (Terrain::Road, "path lane дорога тропа път пътека"),
    (Terrain::River, "water stream река ручей вода"),
    (Terrain::Lake, "sea ocean озеро море езеро"),
    (Terrain::Forest, "wood лес гора"),
    (Terrain::Town, "city wall castle город стена град"),
    (Terrain::Mountain, "hill rock горы планина"),
    (Terrain::Sand, "desert beach песок пустыня пясък"),
];

/// What lies along one edge of a tile.
#[derive(Clone, Debug, PartialEq)]
pub enum TileEdge {
    Terrain(Terrain),
    /// As it is written, in lower case.
    Colour(String),
}

impl TileEdge {
    pub fn is(&self, terrain: Terrain) -> bool {
        *self == TileEdge::Terrain(terrain)
    }
}

/// Where a deck of tiles keeps its edges.
#[derive(Clone, Copy, Debug)]
pub struct TileColumns {
    headings: [&'static str; 4],
    has_joined: bool,
    /// Whether any edge is a terrain. If none is, the tiles show colours alone.
    pub is_landscape: bool,
    /// Whether `columns` asks for a title, which a tile otherwise leaves off.
    pub shows_title: bool,
}

fn known_words() -> impl Iterator<Item = (Terrain, &'static str)> {
    WORDS.iter().flat_map(|&(terrain, others)| {
        let words = std::iter::once(terrain.name()).chain(others.split(' '));
        words.map(move |word| (terrain, word))
    })
}

fn terrain(word: &str) -> Option<Terrain> {
    let is_meant = |known: &str| word == known || word.strip_suffix('s') == Some(known);
    known_words().find_map(|(terrain, known)| is_meant(known).then_some(terrain))
}

/// A cell in lower case. A blank one is empty.
fn word(fields: &Fields, heading: &str) -> String {
    let field = fields.get(heading).map(Field::to_string);
    field.unwrap_or_default().trim().to_lowercase()
}

impl TileColumns {
    /// Clockwise from the top. A blank is a field.
    pub fn edges(&self, fields: &Fields) -> [TileEdge; 4] {
        self.headings.map(|heading| {
            let word = word(fields, heading);
            match terrain(&word) {
                Some(terrain) => TileEdge::Terrain(terrain),
                None if word.is_empty() => TileEdge::Terrain(Terrain::Field),
                None => TileEdge::Colour(word),
            }
        })
    }

    /// Whether the edges of one terrain are one area. With no such column, only four alike are.
    pub fn is_joined(&self, fields: &Fields) -> bool {
        if !self.has_joined {
            let edges = self.edges(fields);
            return edges.iter().all(|edge| *edge == edges[0]);
        }
        let word = word(fields, JOINED);
        !["", "0"].contains(&&*word) && super::profile::read_flag(&word) != Some(false)
    }
}

/// If the design is to draw this component as tiles with edges, hides the columns that shape them.
pub fn recognise(
    component: &mut Component,
    design: &Design,
    has_shape: bool,
    findings: &mut Findings,
) -> Option<TileColumns> {
    let is_square = matches!(component.shape, Shape::Rectangle | Shape::Rounded) || !has_shape;
    let may_be_tiles = matches!(component.kind, ComponentKind::Deck | ComponentKind::Token)
        && component.front.is_none()
        && !component.is_standee
        && is_square
        && (0..component.rows.len()).all(|row| {
            let size = component.size_of(row);
            size.width == size.height
        });
    if !may_be_tiles {
        return None;
    }
    let has = |heading: &str| (component.field_names.iter()).any(|own| same_name(own, heading));
    let headings = HEADINGS
        .into_iter()
        .find(|all| all.iter().all(|one| has(one)))?;
    let is_edge = |column: &String| headings.iter().any(|heading| same_name(heading, column));
    if (component.columns.iter()).any(|choice| choice.columns.iter().any(is_edge)) {
        return None;
    }

    let mut is_landscape = false;
    let mut has_colours = false;
    let mut unknown = None;
    for row in component.rows.iter() {
        for heading in headings {
            let word = word(&row.fields, heading);
            if terrain(&word).is_some() {
                is_landscape = true;
            } else if design.colours.contains_key(&word) || Rgb::try_from(word.clone()).is_ok() {
                has_colours = true;
            } else if !word.is_empty() && unknown.replace((word, &row.at)).is_some() {
                return None;
            }
        }
    }
    if let Some((word, at)) = unknown {
        // A slip in one cell would otherwise turn the whole deck into figures, and not say why.
        let is_near = |(_, known): &(Terrain, &str)| strsim::damerau_levenshtein(known, &word) == 1;
        let (_, meant) = known_words().find(is_near).filter(|_| is_landscape)?;
        let finding = Finding::invalid(format!("`{word}` is not a terrain"));
        findings.push(finding.at(&at.narrowed(&word, 1)).hint(did_you_mean(meant)));
    }
    if !is_landscape && !has_colours {
        return None;
    }

    let columns = TileColumns {
        headings,
        has_joined: has(JOINED),
        is_landscape,
        shows_title: (component.columns.iter())
            .any(|choice| ["title", "name"].contains(&choice.part.as_str())),
    };
    component.columns.push(ColumnChoice {
        part: "hide".into(),
        columns: headings
            .into_iter()
            .chain([JOINED])
            .map(String::from)
            .collect(),
        at: component.at.clone(),
    });
    if !has_shape {
        component.shape = Shape::Rectangle;
    }
    Some(columns)
}
