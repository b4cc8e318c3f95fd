//! The print checks that compare faces. Those about one face are made as it is drawn.
//!
//! There are two: cards of one pile that can be told apart from behind, and tokens whose two sides
//! cannot be told apart. Fingerprints settle most cases, and only the rest are rendered.

use std::collections::HashMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::vision::{Thumbnail, Vision};
use crate::diag::{Code, Finding, Findings};
use crate::face::{Piece, fingerprint};
use crate::game::{Choice, Component, ComponentKind, Game, Ink, Sides};

/// A pile with more differently drawn backs than this is not one back drawn in several ways.
const MAX_BACKS_TO_RENDER: usize = 32;

/// Adds the findings of both checks to those of drawing the pieces.
pub fn check(game: &Game, pieces: &[Piece], findings: &mut Findings) {
    // A side that could not be drawn is blank, and says nothing of how sides compare.
    let all_drawn = !findings.iter().any(Finding::blocks_rendering);

    findings.extend(marked_piles(game, pieces, all_drawn));
    if all_drawn && game.print.ink != Ink::Outline {
        findings.extend(indistinct_sides(game, pieces));
    }
}

/// The dotted path of a component's key in the game file.
fn key_of(component: &Component, key: &str) -> String {
    format!("{}.{}.{key}", component.kind.name(), component.name)
}

/// Cards that differ from the most common of their pile can be told from behind.
fn marked_piles(game: &Game, pieces: &[Piece], compare_backs: bool) -> Vec<Finding> {
    let mut piles: IndexMap<&str, Vec<&Piece>> = IndexMap::new();
    for piece in pieces {
        if let Some(pile) = &game.components[piece.component].pile {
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

/// A finding for each of `pieces` that differs from the most common in size, shape or back. The
/// three words are for the message: what the pieces are, what holds them, and its name.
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
    for piece in pieces {
        *copies.entry(back(piece)).or_default() += component(piece).rows[piece.row].count
    }
    // Among pieces of one back, the usual size is that of the largest component.
    let commonness = |piece: &&&Piece| {
        (
            copies[&back(piece)],
            game.components[piece.component].pieces(),
        )
    };
    let Some(typical) = pieces.iter().rev().max_by_key(commonness) else {
        return findings;
    };
    let mut prints_the_same = HashMap::new();
    for piece in pieces {
        let own = &*piece.as_cut;
        let other = &*typical.as_cut;
        let mut has_typical_back = || match (&piece.back, &typical.back) {
            (Some(a), Some(b)) => {
                back(piece) == back(typical)
                    || *prints_the_same.entry(back(piece)).or_insert_with(|| {
                        copies.len() <= MAX_BACKS_TO_RENDER && Thumbnail::same(a, b, own.shape)
                    })
            }
            (a, b) => a.is_none() && b.is_none(),
        };
        let are_backs_printed = [own, other]
            .iter()
            .any(|one| one.layout.sides != Sides::FrontOnly);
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
        } else if compare_backs && are_backs_printed && !has_typical_back() {
            ("back", "have another back than the others".into())
        } else {
            continue;
        };
        let message = format!(
            "some {cards} of the {pile} `{name}` {what}, \
             so players can tell them when they are face down"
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

/// A token whose two sides differ only in hue is lost on a grey printer, and on one player in
/// twelve.
fn indistinct_sides(game: &Game, pieces: &[Piece]) -> Vec<Finding> {
    let mut pairs: IndexMap<(u64, u64), Vec<&Piece>> = IndexMap::new();
    for piece in pieces {
        let is_token = game.components[piece.component].kind == ComponentKind::Token;
        if is_token && let Some(back) = &piece.back {
            let front = fingerprint(&piece.front);
            let back = fingerprint(back);
            if front != back {
                pairs.entry((front, back)).or_default().push(piece);
            }
        }
    }
    let groups: Vec<_> = pairs.into_values().collect();
    groups
        .par_iter()
        .flat_map_iter(|pieces| match confusing_vision(game, pieces[0]) {
            Some(vision) => pieces
                .iter()
                .map(|piece| indistinct(game, piece, vision))
                .collect(),
            None => Vec::new(),
        })
        .collect()
}

/// The first way of seeing in which a piece's two sides look alike.
fn confusing_vision(game: &Game, piece: &Piece) -> Option<Vision> {
    let shape = game.components[piece.component].shape;
    let front = Thumbnail::of(&piece.front, shape)?;
    let back = Thumbnail::of(piece.back.as_ref()?, shape)?;
    Vision::ALL
        .into_iter()
        .find(|vision| front.is_confusable(&back, *vision))
}

fn indistinct(game: &Game, piece: &Piece, vision: Vision) -> Finding {
    let component = &game.components[piece.component];
    let message = format!(
        "a token's two sides look alike {}, so it is hard to tell which is up",
        vision.phrase()
    );
    Finding::new(Code::IndistinctColours, message)
        .at(&game.locate(&key_of(component, "back")))
        .hint("make one side much darker than the other, or give each a sign of its own")
        .piece(component.row_name(piece.row))
        .row(piece.component, piece.row)
}
