//! How pieces and dice look.

use std::sync::Arc;

use serde_json::{Value, json};

use super::ViewSerializer;
use crate::game::{Choice as _, ComponentKind, PieceId};
use crate::rules::{PieceView, Term, Throw};
use crate::web::table::art::{Picture, RowArt};
use crate::web::table::edition::Edition;

/// A piece's sort key is its component times this, plus its row.
const ROWS_PER_COMPONENT: usize = 1_000_000;
/// A die with more sides shows numbers.
const MAX_SIDES_WITH_PIPS: u32 = 6;

impl<'a> ViewSerializer<'a> {
    /// The row as it is drawn now, and the edition that drew it. It is as it was dealt if it has
    /// since been deleted, or now says something that this game does not play by.
    fn edition_and_art(&self, piece: PieceId) -> Option<(&'a Edition, &'a RowArt)> {
        let dealt: &Edition = &self.game.dealt;
        let id = dealt.identities.of(piece.component, piece.row)?;
        let old = dealt.art.rows.get(&id)?;
        match self.newest.art.rows.get(&id) {
            Some(new) if new.terms_hash == old.terms_hash => Some((self.newest, new)),
            _ => Some((dealt, old)),
        }
    }

    pub(super) fn art(&self, piece: PieceId) -> Option<&'a RowArt> {
        self.edition_and_art(piece).map(|(_, art)| art)
    }

    fn is_die(&self, piece: PieceId) -> bool {
        self.game.dealt.game.components[piece.component].kind == ComponentKind::Die
    }

    /// An index into `looks`. A piece that is only remembered lies face down: remembering is the
    /// player's job.
    pub(super) fn look(&mut self, piece: PieceView) -> Option<usize> {
        match piece {
            PieceView::Seen(id) if self.is_die(id) => self.die_look(id, PieceId { row: 0, ..id }),
            PieceView::Seen(id) => {
                let art = self.art(id)?;
                Some(self.add_look(id, art, art.front.clone(), Some(&art.name), false))
            }
            PieceView::Turned(id) => {
                let art = self.art(id)?;
                Some(self.add_look(id, art, art.back.clone(), Some(&art.name), true))
            }
            PieceView::Remembered(id) | PieceView::Unknown { back: id } => {
                let art = self.art(id)?;
                Some(self.add_look(id, art, art.back.clone(), None, true))
            }
        }
    }

    /// The look of the piece at `index` of `zone`, with the face that is up and the figures that its
    /// notes give it.
    pub(super) fn look_in_place(&mut self, zone: usize, index: usize) -> Option<usize> {
        let id = match self.view.zones[zone][index] {
            PieceView::Seen(id) => id,
            PieceView::Remembered(id) if self.game.peeks.shows(self.view.viewer, id) => id,
            other => return self.look(other),
        };
        if let Some(face) = self.view.pose(zone, index).and_then(|pose| pose.face) {
            return self.die_look(id, face);
        }
        let (edition, art) = self.edition_and_art(id)?;
        let figures = self.changed_figures(id, zone, index);
        if !figures.is_empty()
            && let Some(reprinter) = &edition.reprinter
            && let Some(front) = reprinter.front(art, figures)
        {
            return Some(self.add_look(id, art, Some(front), Some(&art.name), false));
        }
        self.look(PieceView::Seen(id))
    }

    pub(super) fn die_look(&mut self, die: PieceId, face: PieceId) -> Option<usize> {
        let art = self.art(die)?;
        let picture = art.faces.get(face.row).cloned().flatten();
        let name = format!("{} {}", art.name, self.wording.term(&Term::Side(face)));
        Some(self.add_look(die, art, picture, Some(&name), false))
    }

    fn add_look(
        &mut self,
        piece: PieceId,
        art: &RowArt,
        picture: Option<Arc<Picture>>,
        name: Option<&str>,
        is_back: bool,
    ) -> usize {
        let look = json!({
            "image": picture.as_ref().map(|picture| &picture.name),
            "name": name,
            "isBack": is_back,
            "width": art.size.width,
            "height": art.size.height,
            "shape": art.shape.name(),
            "order": name.map(|_| art.component * ROWS_PER_COMPONENT + art.row),
            "isCard": art.is_card,
            "isDie": self.is_die(piece),
        });
        let index = self.look_indexes.entry(look.to_string());
        *index.or_insert_with(|| {
            self.pictures.extend(picture);
            self.looks.push(look);
            self.looks.len() - 1
        })
    }

    /// The look of a piece's face, if the viewer is shown which piece it is.
    pub(super) fn face(&mut self, piece: Option<PieceId>) -> Option<usize> {
        self.look(PieceView::Seen(piece?))
    }

    /// Whether `piece` is a token whose `seat` field, which counts from 1, names this seat.
    pub(super) fn is_pawn_of(&self, seat: usize, piece: PieceId) -> bool {
        let game = &self.game.dealt.game;
        if game.components[piece.component].kind != ComponentKind::Token {
            return false;
        }
        let field = game.row(piece).fields.get("seat");
        field.and_then(|field| field.number()) == Some(seat as f64 + 1.0)
    }

    /// What stands for a seat, if that is in sight: its own token, or its side of a two-sided one.
    pub fn pawn(&mut self, seat: usize) -> Option<usize> {
        let pieces = self.view.zones.iter().flatten().copied();
        let is_own =
            |piece: &PieceView| matches!(*piece, PieceView::Seen(id) if self.is_pawn_of(seat, id));
        if let Some(own) = pieces.clone().find(is_own) {
            return self.look(own);
        }
        for piece in pieces {
            if let PieceView::Turned(id) = piece {
                return self.look(if seat == 0 {
                    PieceView::Seen(id)
                } else {
                    piece
                });
            }
        }
        None
    }

    pub(super) fn throw(&mut self, throw: Throw) -> Value {
        match throw {
            Throw::Plain { sides, value } => {
                json!({"label": value.to_string(), "hasPips": sides <= MAX_SIDES_WITH_PIPS})
            }
            Throw::Printed(face) => {
                let component = &self.game.dealt.game.components[face.component];
                let label = self.wording.word(&component.listed_name(face.row));
                let die = self.art(PieceId { row: 0, ..face });
                let picture = die.and_then(|die| die.faces.get(face.row)?.as_ref());
                self.pictures.extend(picture.cloned());
                let image = picture.map(|picture| &picture.name);
                json!({"label": label, "hasPips": false, "image": image})
            }
        }
    }
}
