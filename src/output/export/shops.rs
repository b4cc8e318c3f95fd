//! Card faces in the sizes that print shops ask for.
//!
//! Each face is an upright PNG at 300 dpi, with the shop's own bleed. Components of a size that the
//! shop does not print are left out, with the reason.

use indexmap::IndexSet;

use super::Export;
use super::bleed::with_bleed;
use super::faces::{Face, Faces};
use super::pictures::one_file_per_face;
use super::pixels::{encode, on_white, pixel_size};
use crate::diag::Result;
use crate::face::Piece;
use crate::face::scene::Node;
use crate::game::{Choice, Component, Game};
use crate::output::draw::placed;
use crate::sheet::{Area, is_round};
use crate::units::{MM_PER_INCH, PIECE_SIZES};

const DPI: f64 = 300.0;

/// What a print shop asks of the files that it is sent.
pub struct Shop {
    name: &'static str,
    /// In pixels, on each side.
    bleed: f64,
    /// The named sizes that it prints.
    sizes: &'static [&'static str],
}

pub const THE_GAME_CRAFTER: Shop = Shop {
    name: "The Game Crafter",
    bleed: 37.5,
    sizes: &["poker", "bridge", "tarot", "jumbo"],
};
pub const MAKE_PLAYING_CARDS: Shop = Shop {
    name: "MakePlayingCards",
    bleed: 36.0,
    sizes: &["poker", "bridge", "tarot", "business"],
};

impl Shop {
    pub fn export<'a>(&'a self, game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
        let faces = Faces::with_backs_apart(
            game,
            pieces,
            |component| self.prints(component),
            is_landscape,
        );
        // By the pieces, since the rows of one component may differ in size.
        let refused: IndexSet<(String, String)> = pieces
            .iter()
            .map(|piece| &*piece.as_cut)
            .filter(|component| !self.prints(component))
            .map(|component| (component.name.clone(), self.refusal(component)))
            .collect();
        Export {
            left_out: refused.into_iter().collect(),
            ..one_file_per_face(faces, "png", |face| self.picture(face))
        }
    }

    /// Why a component is left out.
    fn refusal(&self, component: &Component) -> String {
        format!(
            "it is {} ({}), and the presets for {} are cards of these sizes: {}",
            component.size,
            component.shape.name(),
            self.name,
            self.sizes.join(", ")
        )
    }

    /// Whether the shop has cards of this component's size and shape.
    fn prints(&self, component: &Component) -> bool {
        let mut sizes = PIECE_SIZES
            .iter()
            .filter(|(name, _)| self.sizes.contains(name));
        !is_round(component.shape) && sizes.any(|(_, size)| size.matches(component.size.portrait()))
    }

    /// A face with the shop's bleed, turned upright, as a PNG file.
    fn picture(&self, face: &Face) -> Result<Vec<u8>> {
        let size = face.component.size;
        let bleed = self.bleed / DPI * MM_PER_INCH;
        let mut nodes = with_bleed(face, bleed)?;
        if is_landscape(face.component) {
            // A shop turns the upright card over like a book's page, which takes the front's top to
            // the other side.
            nodes = if face.is_back {
                vec![Node::transformed(placed(3, [0.0, size.width]), nodes)]
            } else {
                face.turned(nodes)
            };
        }
        let view = Area::of(size.portrait()).grown(bleed);
        encode(on_white(nodes, view, pixel_size(view, DPI))?, Some(DPI))
    }
}

fn is_landscape(component: &Component) -> bool {
    component.size != component.size.portrait()
}
