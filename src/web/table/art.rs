//! The printed faces and the rulebook, as pictures for the table.
//!
//! A picture is named by a salted hash of what it shows, so its address gives nothing away.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::face::scene::{Colour, Node, Scene, with_bleed};
use crate::face::{self, Piece};
use crate::game::part::{Part, PartForm, Space};
use crate::game::{Component, ComponentKind, Game, PieceId, Shape, same_name};
use crate::press::Proof;
use crate::rules::{Place, PlaceForm, Wording};
use crate::units::Size;
use crate::web::identity::Identities;

/// The columns that change how a piece looks, and not what it does.
const PICTURE_COLUMNS: [&str; 8] = [
    "art", "picture", "image", "back", "fit", "crop", "flavour", "flavor",
];

/// It becomes SVG only when a page asks for it.
pub struct Picture {
    /// The same for all that look the same, and another at every table. It says nothing of a row
    /// or its place.
    pub name: String,
    scene: Option<(Arc<Scene>, Shape)>,
    svg: OnceLock<String>,
}

impl Picture {
    pub fn of(scene: &Arc<Scene>, shape: Shape, salt: &str) -> Arc<Picture> {
        let content = format!("{} {}", face::fingerprint(scene), shape as u8);
        Arc::new(Picture {
            name: file_name(&content, salt),
            scene: Some((scene.clone(), shape)),
            svg: OnceLock::new(),
        })
    }

    pub fn from_svg(svg: String, salt: &str) -> Arc<Picture> {
        Arc::new(Picture {
            name: file_name(&svg, salt),
            scene: None,
            svg: svg.into(),
        })
    }

    /// On white paper, as cut.
    pub fn svg(&self) -> &str {
        self.svg.get_or_init(|| {
            let Some((scene, shape)) = &self.scene else {
                return String::new();
            };
            let cut = face::outline(*shape, scene.size, 0.0);
            let nodes = vec![
                Node::filled(cut.clone(), Colour::WHITE),
                Node::Scene(scene.clone()),
            ];
            face::to_svg(&[Node::clipped(cut, nodes)], with_bleed(scene.size, 0.0))
        })
    }
}

fn file_name(content: &str, salt: &str) -> String {
    let hash = xxh3_128(format!("{salt} {content}").as_bytes());
    format!("{hash:032x}.svg")
}

/// How the pieces of one row look.
pub struct RowArt {
    pub name: String,
    /// `None` if it could not be drawn.
    pub front: Option<Arc<Picture>>,
    pub back: Option<Arc<Picture>>,
    /// Of a die, one for each of its rows.
    pub faces: Vec<Option<Arc<Picture>>>,
    pub size: Size,
    pub shape: Shape,
    pub is_card: bool,
    /// A hash of the cells and options that it may print and the rules may read.
    pub terms_hash: u64,
    /// A hand is sorted by these two.
    pub component: usize,
    pub row: usize,
    scene: Arc<Scene>,
    part: Option<Arc<Part>>,
    has_own_front: bool,
}

impl RowArt {
    fn of(piece: &Piece, game: &Game, wording: &Wording, salt: &str) -> RowArt {
        let component = &game.components[piece.component];
        let picture = |scene: &Arc<Scene>| {
            (!scene.nodes.is_empty()).then(|| Picture::of(scene, component.shape, salt))
        };
        RowArt {
            name: wording.piece(PieceId {
                component: piece.component,
                row: piece.row,
                copy: 0,
            }),
            front: picture(&piece.front),
            back: piece.back.as_ref().and_then(picture),
            faces: piece.panels.iter().map(picture).collect(),
            size: match component.kind {
                ComponentKind::Die => piece.panels.first().unwrap_or(&piece.front).size,
                _ => piece.front.size,
            },
            terms_hash: hash_terms(game, component, piece.row),
            shape: component.shape,
            is_card: component.kind == ComponentKind::Deck,
            component: piece.component,
            row: piece.row,
            scene: piece.front.clone(),
            part: component.part.clone(),
            has_own_front: component.front.is_some(),
        }
    }

    /// Where a zone lies on this board. A front of the game's own has the say, through its element
    /// `NAME-NUMBER`.
    pub fn space(&self, place: &Place) -> Option<BoardSpace> {
        let number = place.number.unwrap_or(1);
        let drawn = || self.drawn_space(&format!("{}-{number}", place.name));
        let Some(PartForm::Board(board)) = self.part.as_ref().map(|part| &part.form) else {
            return drawn();
        };
        if self.has_own_front
            && let Some(drawn) = drawn()
        {
            return Some(drawn);
        }
        if place.form == PlaceForm::MapLink {
            let link = board.link_paths.get(number - 1)?;
            let [x, y] = *link.points.first()?;
            let route = Route {
                points: link.points.clone(),
                width: link.width,
                slots: link.slots.iter().map(|(centre, _)| *centre).collect(),
            };
            return Some(self.board_space([x, y, 0.0, 0.0], Some(route)));
        }
        let Space {
            centre: [x, y],
            inner_diameter: room,
            ..
        } = *board.spaces.get(number - 1)?;
        Some(self.board_space([x - room / 2.0, y - room / 2.0, room, room], None))
    }

    fn drawn_space(&self, id: &str) -> Option<BoardSpace> {
        let area = self.scene.space(id)?;
        let route = self.scene.space_line(id).map(|line| Route {
            points: line
                .points
                .iter()
                .map(|point| [point.x.into(), point.y.into()])
                .collect(),
            width: line.width.into(),
            slots: Vec::new(),
        });
        let area = [area.x(), area.y(), area.width(), area.height()];
        Some(self.board_space(area.map(f64::from), route))
    }

    fn board_space(&self, [left, top, across, down]: [f64; 4], route: Option<Route>) -> BoardSpace {
        let Size { width, height } = self.size;
        BoardSpace {
            area: [left / width, top / height, across / width, down / height],
            route,
        }
    }
}

pub struct BoardSpace {
    /// Left, top, width and height, as shares of the board.
    pub area: [f64; 4],
    pub route: Option<Route>,
}

/// A space that is a line, in millimetres.
#[derive(Serialize)]
pub struct Route {
    points: Vec<[f64; 2]>,
    width: f64,
    /// The middle of each box that takes one piece.
    slots: Vec<[f64; 2]>,
}

fn hash_terms(game: &Game, component: &Component, row: usize) -> u64 {
    let rows = match component.part {
        Some(_) => component.listed_rows(),
        None => &component.rows[row..=row],
    };
    let links = component.map_links().iter().map(|link| &link.row);
    let mut terms = game.rules.values.to_json().to_string();
    for (column, field) in rows.iter().chain(links).flat_map(|row| row.fields.iter()) {
        if !field.is_blank() && !PICTURE_COLUMNS.iter().any(|name| same_name(name, column)) {
            terms += &format!("\n{column}={field}");
        }
    }
    xxh3_64(terms.as_bytes())
}

pub struct Art {
    /// By the id that a row keeps from one save to the next.
    pub rows: HashMap<u64, RowArt>,
    pub rulebook: Vec<RulebookPage>,
}

pub struct RulebookPage {
    pub picture: Arc<Picture>,
    /// Its words, for a screen reader.
    pub text: String,
}

impl Art {
    pub fn of(
        game: &Game,
        proof: Proof,
        identities: &Identities,
        wording: &Wording,
        salt: &str,
    ) -> Art {
        let row_art = |piece: &Piece| {
            let id = identities.of(piece.component, piece.row)?;
            Some((id, RowArt::of(&piece.on_table(), game, wording, salt)))
        };
        let mut rulebook = Vec::new();
        for page in proof.rulebook.into_iter().flat_map(|book| book.pages) {
            let mut text = String::new();
            collect_text(&page.nodes, &mut text);
            let scene = Arc::new(Scene::new(page.size, page.nodes));
            let picture = Picture::of(&scene, Shape::Rectangle, salt);
            rulebook.push(RulebookPage { picture, text });
        }
        Art {
            rows: proof.pieces.par_iter().filter_map(row_art).collect(),
            rulebook,
        }
    }
}

/// Appends the words of `nodes` to `text`, but for those within pictures.
fn collect_text(nodes: &[Node], text: &mut String) {
    for node in nodes {
        match node {
            Node::Text(run) => text.extend([run.text.trim(), " "]),
            Node::Group(group) => collect_text(&group.nodes, text),
            _ => {}
        }
    }
}
