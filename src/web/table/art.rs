//! The printed faces and the rulebook, as pictures for the table.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use crate::face::scene::{Colour, Node, Scene, bled};
use crate::face::{self, Piece};
use crate::game::part::{Form, Part, Space};
use crate::game::{Component, ComponentKind, Game, PieceId, Shape};
use crate::press::Proof;
use crate::rules::{Place, Wording};
use crate::units::Size;
use crate::web::identity::Identities;

/// It becomes SVG only when a page asks for it.
pub struct Picture {
    /// The same for all that look the same, and another at every table. It says nothing of a row or its place.
    pub name: String,
    scene: Option<(Arc<Scene>, Shape)>,
    svg: OnceLock<String>,
}

impl Picture {
    fn of(scene: &Arc<Scene>, shape: Shape, salt: &str) -> Arc<Picture> {
        let name = name(
            &format!("{} {}", face::fingerprint(scene), shape as u8),
            salt,
        );
        Arc::new(Picture {
            name,
            scene: Some((scene.clone(), shape)),
            svg: OnceLock::new(),
        })
    }

    pub fn from_svg(svg: String, salt: &str) -> Arc<Picture> {
        Arc::new(Picture {
            name: name(&svg, salt),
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
            face::to_svg(&[Node::clipped(cut, nodes)], bled(scene.size, 0.0))
        })
    }
}

fn name(content: &str, salt: &str) -> String {
    format!(
        "{:032x}.svg",
        xxh3_128(format!("{salt} {content}").as_bytes())
    )
}

/// One row.
pub struct Look {
    pub name: String,
    /// `None` if it could not be drawn.
    pub front: Option<Arc<Picture>>,
    pub back: Option<Arc<Picture>>,
    /// Of a die, one for each of its rows.
    pub faces: Vec<Option<Arc<Picture>>>,
    pub size: Size,
    pub shape: Shape,
    pub is_card: bool,
    /// Its component and row, by which a hand is sorted.
    pub order: [usize; 2],
    scene: Arc<Scene>,
    part: Option<Arc<Part>>,
}

impl Look {
    /// Where a zone lies on this board: left, top, width and height, as shares of it.
    pub fn space(&self, place: &Place) -> Option<[f64; 4]> {
        let number = place.number.unwrap_or(1);
        let [left, top, width, height] = match self.part.as_ref().map(|part| &part.form) {
            Some(Form::Board(board)) => {
                let Space {
                    centre: [x, y],
                    room,
                    ..
                } = board.spaces.get(number - 1)?;
                [x - room / 2.0, y - room / 2.0, *room, *room]
            }
            _ => {
                let area = self.scene.space(&format!("{}-{number}", place.name))?;
                [area.x(), area.y(), area.width(), area.height()].map(f64::from)
            }
        };
        let Size {
            width: across,
            height: down,
        } = self.size;
        Some([left / across, top / down, width / across, height / down])
    }
}

pub struct Art {
    /// By the id that a row keeps from one save to the next.
    pub looks: HashMap<u64, Look>,
    pub rulebook: Vec<Page>,
}

pub struct Page {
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
        let look = |piece: &Piece| {
            let piece = piece.on_table();
            let Component {
                shape, kind, part, ..
            } = &game.components[piece.component];
            let picture = |scene: &Arc<Scene>| {
                (!scene.nodes.is_empty()).then(|| Picture::of(scene, *shape, salt))
            };
            let look = Look {
                name: wording.piece(PieceId {
                    component: piece.component,
                    row: piece.row,
                    copy: 0,
                }),
                front: picture(&piece.front),
                back: piece.back.as_ref().and_then(picture),
                faces: piece.panels.iter().map(picture).collect(),
                size: piece.front.size,
                shape: *shape,
                order: [piece.component, piece.row],
                scene: piece.front.clone(),
                part: part.clone(),
                is_card: *kind == ComponentKind::Deck,
            };
            Some((identities.of(piece.component, piece.row)?, look))
        };
        let pages = proof
            .rulebook
            .into_iter()
            .flat_map(|rulebook| rulebook.pages)
            .map(|page| {
                let mut text = String::new();
                read(&page.nodes, &mut text);
                Page {
                    picture: Picture::of(
                        &Arc::new(Scene::new(page.size, page.nodes)),
                        Shape::Rectangle,
                        salt,
                    ),
                    text,
                }
            });
        Art {
            rulebook: pages.collect(),
            looks: proof.pieces.par_iter().filter_map(look).collect(),
        }
    }
}

/// Leaves out the words within pictures.
fn read(nodes: &[Node], text: &mut String) {
    for node in nodes {
        match node {
            Node::Text(run) => text.extend([run.text.trim(), " "]),
            Node::Group(group) => read(&group.nodes, text),
            _ => {}
        }
    }
}
