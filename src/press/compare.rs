//! The print checks that compare faces. Those about one face are made as it is drawn.

use std::collections::HashMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::likeness::{Look, Vision};
use crate::diag::{Code, Finding, Findings};
use crate::face::{Piece, fingerprint};
use crate::game::{Choice, Component, ComponentKind, Game, Ink, Sides};

/// A pile with more differently drawn backs than this is not one back drawn in several ways.
const MOST_BACKS_TO_PAINT: usize = 32;

/// `findings` are those of drawing the pieces.
pub fn check(game: &Game, pieces: &[Piece], findings: &mut Findings) {
    // A side that could not be drawn is blank, and says nothing of how sides compare.
    let all_drawn = !findings.iter().any(Finding::spoils_drawing);

    findings.extend(marked_piles(game, pieces, all_drawn));
    if all_drawn && game.print.ink != Ink::Outline {
        findings.extend(indistinct_sides(game, pieces));
    }
}

fn key_of(component: &Component, key: &str) -> String {
    format!("{}.{}.{key}", component.kind.name(), component.name)
}

/// Cards that differ from the most common of their pile can be told from behind.
fn marked_piles(game: &Game, pieces: &[Piece], compare_backs: bool) -> Vec<Finding> {
    let mut piles: IndexMap<&str, Vec<&Piece>> = IndexMap::new();
    for piece in pieces {
        for pile in game.components[piece.component].pile.iter() {
            piles.entry(pile).or_default().push(piece);
        }
    }
    piles
        .iter()
        .flat_map(|(pile, pieces)| {
            marked_backs(game, ["cards", "pile", pile], pieces, compare_backs)
        })
        .collect()
}

/// Those of `pieces` that differ from the most common. The words say what they are, and where they lie together.
pub fn marked_backs(
    game: &Game,
    [cards, pile, name]: [&str; 3],
    pieces: &[&Piece],
    compare_backs: bool,
) -> Vec<Finding> {
    let back = |piece: &Piece| piece.back.as_deref().map(fingerprint);
    let mut findings = Vec::new();
    let component = |piece: &Piece| &game.components[piece.component];
    let mut copies: HashMap<Option<u64>, u32> = HashMap::new();
    for piece in pieces.iter() {
        *copies.entry(back(piece)).or_default() += component(piece).rows[piece.row].count
    }
    // Among pieces of one back, the usual size is that of the largest component.
    let commonness = |piece: &&&Piece| {
        (
            copies[&back(piece)],
            game.components[piece.component].pieces(),
        )
    };
    let Some(usual) = pieces.iter().rev().max_by_key(commonness) else {
        return findings;
    };
    let mut same_look = HashMap::new();
    for piece in pieces {
        let own = &*piece.as_cut;
        let other = &*usual.as_cut;
        let mut looks_usual = || match (&piece.back, &usual.back) {
            (Some(a), Some(b)) => {
                back(piece) == back(usual)
                    || *same_look.entry(back(piece)).or_insert_with(|| {
                        copies.len() <= MOST_BACKS_TO_PAINT && Look::same(a, b, own.shape)
                    })
            }
            (a, b) => a.is_none() && b.is_none(),
        };
        let (key, what) = if !own.size.matches(other.size) {
            (
                "size",
                format!("are {} where the others are {}", own.size, other.size),
            )
        } else if own.shape != other.shape {
            ("shape", "have another shape than the others".into())
        } else if own.back.is_some()
            && (own.layout.sides == Sides::FrontOnly) != (other.layout.sides == Sides::FrontOnly)
        {
            ("sides", "are printed with backs and others without".into())
        } else if compare_backs && !looks_usual() {
            ("back", "have another back than the others".into())
        } else {
            continue;
        };
        let message = format!(
            "some {cards} of the {pile} `{name}` {what}, so players can tell them when they are face down"
        );
        let hint = format!(
            "give every {} of the {pile} the same `{key}`, or take these out of the {pile}",
            cards.trim_end_matches('s')
        );
        findings.push(
            Finding::new(Code::MarkedBack, message)
                .at(&game.locate(&key_of(own, key)))
                .hint(hint)
                .piece(component(piece).row_name(piece.row))
                .row(piece.component, piece.row),
        );
    }
    findings
}

/// A token whose two sides differ only in hue is lost on a grey printer, and on one player in twelve.
fn indistinct_sides(game: &Game, pieces: &[Piece]) -> Vec<Finding> {
    let mut pairs: IndexMap<(u64, u64), Vec<&Piece>> = IndexMap::new();
    for piece in pieces
        .iter()
        .filter(|piece| game.components[piece.component].kind == ComponentKind::Token)
    {
        if let Some(back) = piece
            .back
            .as_ref()
            .filter(|back| fingerprint(back) != fingerprint(&piece.front))
        {
            pairs
                .entry((fingerprint(&piece.front), fingerprint(back)))
                .or_default()
                .push(piece);
        }
    }
    let judge = |pieces: &Vec<&Piece>| {
        let shape = game.components[pieces[0].component].shape;
        let looks = Look::of(&pieces[0].front, shape).zip(
            pieces[0]
                .back
                .as_ref()
                .and_then(|back| Look::of(back, shape)),
        );
        let vision = looks.and_then(|(front, back)| {
            Vision::ALL
                .into_iter()
                .find(|vision| front.is_alike(&back, *vision))
        });
        let finding = |(vision, piece): (Vision, &&Piece)| {
            let component = &game.components[piece.component];
            Finding::new(
                Code::IndistinctColours,
                format!(
                    "a token's two sides look alike {}, so it is hard to tell which is up",
                    vision.phrase()
                ),
            )
            .at(&game.locate(&key_of(component, "back")))
            .hint("make one side much darker than the other, or give each a sign of its own")
            .piece(component.row_name(piece.row))
            .row(piece.component, piece.row)
        };
        vision
            .into_iter()
            .cycle()
            .zip(pieces)
            .map(finding)
            .collect::<Vec<_>>()
    };
    pairs
        .into_values()
        .collect::<Vec<_>>()
        .par_iter()
        .flat_map_iter(judge)
        .collect()
}
