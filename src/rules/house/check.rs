//! Checks the rules of Build Your House against its printed cards and mats: that there are enough
//! of them, that a house can be finished, and that it fits on a mat.

use std::collections::HashMap;

use super::House;
use super::cards::{Card, Deck, SLOTS, decks, filled};
use crate::diag::{Code, Finding, Findings, Result, counted};
use crate::game::{Component, ComponentKind, Game, Shape};
use crate::rules::{Match, join_with_and, player_counts};
use crate::units::Size;

/// In millimetres. Lengths that differ by less count as equal.
const TOLERANCE: f64 = 0.01;

pub(super) fn mats(game: &Game) -> Option<&Component> {
    game.component(ComponentKind::Board, "mat")
}

pub fn lacks_all_pieces(game: &Game) -> bool {
    decks(game).next().is_none() && mats(game).is_none()
}

impl House {
    pub fn require_cards(&self, game: &Game, players: usize) -> Result<()> {
        let cards = self.deck.cards.len();
        let hand = self.options.hand_size as usize;
        let needed = hand.saturating_mul(players);
        if needed <= cards {
            return Ok(());
        }
        let message = format!(
            "dealing {} each to {} takes {needed}, and the decks hold {cards}, \
             so the game cannot start",
            counted(hand, "card"),
            counted(players, "player"),
        );
        let mut fixes = vec![format!("print {}", counted(needed - cards, "more card"))];
        if cards >= players {
            fixes.push(format!("lower `hand_size` to {}", cards / players));
        }
        if cards / hand > 1 {
            fixes.push(format!("play with at most {}", cards / hand));
        }
        let hint = if cards == 0 {
            "give a deck rows with `kind` and `slot`, or choose a variant that has the cards".into()
        } else {
            fixes.join(", or ")
        };
        Err(Finding::new(Code::TooFewCards, message)
            .at(&game.locate("rules.hand_size"))
            .hint(hint)
            .into())
    }
}

pub fn check(game: &Game, house: &House, findings: &mut Findings) {
    let missing = missing_slots(&house.deck, house.options.mixed_houses);
    if missing.iter().any(Vec::is_empty) {
        findings.extend(too_few_to_hold(game, house));
        findings.extend(useless_cards(game, &house.deck, &missing));
    } else {
        // This one error says more than a warning about each part would.
        findings.push(no_house(game, house, &missing));
        findings.extend(useless_cards(game, &house.deck, &[]));
    }
    findings.extend(too_few_mats(game));
    findings.extend(mats(game).and_then(|mats| mat_too_small(game, &house.deck, mats)));
}

/// For each kind, the slots that no card can fill.
fn missing_slots(deck: &Deck, mixed_houses: bool) -> Vec<Vec<&'static str>> {
    // Where houses may mix, all parts count as being of the first kind.
    let group = |kind: usize| if mixed_houses { 0 } else { kind };
    let mut missing = vec![SLOTS.to_vec(); deck.kinds.len()];
    for row in &deck.rows {
        if let Some(slot) = row.card.slot() {
            missing[group(row.card.kind())].retain(|name| *name != SLOTS[slot]);
        }
    }
    (0..deck.kinds.len())
        .map(|kind| missing[group(kind)].clone())
        .collect()
}

fn quoted(slots: &[&str]) -> String {
    join_with_and(slots.iter().map(|slot| format!("`{slot}`")))
}

/// The error for cards that make no whole house. It names the kind that comes nearest.
fn no_house(game: &Game, house: &House, missing: &[Vec<&str>]) -> Finding {
    let nearest = missing
        .iter()
        .enumerate()
        .min_by_key(|(_, slots)| slots.len());
    let (why, hint) = match nearest {
        None => (
            "no card is a part of one".into(),
            format!(
                "give a deck rows with a `kind`, and a `slot` for each of {}",
                quoted(&SLOTS)
            ),
        ),
        Some((_, slots)) if house.options.mixed_houses => (
            format!("the cards lack {}", quoted(slots)),
            "add those parts".into(),
        ),
        Some((kind, slots)) => (
            format!(
                "even the `{}` house lacks {}",
                house.deck.kinds[kind],
                quoted(slots)
            ),
            "give at least one kind a card for each of the four slots".into(),
        ),
    };
    let parts = house
        .deck
        .rows
        .iter()
        .find(|row| row.card.slot().is_some())
        .map(|row| &game.components[row.component]);
    let at = parts
        .or(decks(game).next().map(|(_, deck)| deck))
        .map_or_else(|| game.locate("rules"), |deck| deck.at.clone());
    Finding::new(
        Code::Unwinnable,
        format!("no house can be finished, so nobody can win: {why}"),
    )
    .at(&at)
    .hint(hint)
}

/// Finds the player counts at which everyone starts stranded, which does not depend on the deal.
fn too_few_to_hold(game: &Game, house: &House) -> Option<Finding> {
    let starts_deadlocked = |players: &usize| {
        house.require_cards(game, *players).is_ok()
            && Match::start(house, *players, 0, 0, 0).is_ok_and(|start| start.nobody_can_win())
    };
    let counts: Vec<usize> = game.players.clone().filter(starts_deadlocked).collect();
    if counts.is_empty() {
        return None;
    }
    let hand = counted(house.options.hand_size as usize, "card");
    let message = format!(
        "with {} nobody can win: a house takes 4 cards, and a hand of {hand} can never grow",
        player_counts(&counts)
    );
    let finding = Finding::new(Code::Unwinnable, message).at(&game.locate("rules.hand_size"));
    Some(finding.hint("deal at least 4 cards, or let players draw more"))
}

/// Why a dealt card can never help anyone, and a hint.
fn why_useless(
    game: &Game,
    card: Card,
    has_number: bool,
    missing: &[Vec<&str>],
) -> Option<(String, &'static str)> {
    if card.slot().is_some() {
        let slots = missing.get(card.kind()).filter(|slots| !slots.is_empty())?;
        let message = format!(
            "a house that lacks {} can never be finished, so its parts only mislead",
            quoted(slots)
        );
        return Some((message, "add the missing parts, or take these out"));
    }
    let (message, hint) = match card.steals() {
        Some(_) if *game.players.end() > 1 => return None,
        Some(_) => (
            "a lone player has nobody to steal from",
            "take the number cards out",
        ),
        None if has_number => (
            "a number card other than 1, 2 or 3 steals nothing, and only clogs a hand",
            "use 1 for the foundation, 2 for the left wall and 3 for the right",
        ),
        None => (
            "a card that is neither a part nor a number does nothing, and only clogs a hand",
            "give it a `number`, or a `kind` and a `slot` (foundation, left, right or roof), \
             or take it out",
        ),
    };
    Some((message.into(), hint))
}

fn useless_cards(game: &Game, deck: &Deck, missing: &[Vec<&str>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Rows with the same fault are all placed at the first of them, so that they merge.
    let mut first_rows = HashMap::new();
    for dealt in &deck.rows {
        let component = &game.components[dealt.component];
        let row = &component.rows[dealt.row];
        let has_number = filled(&row.fields, "number").is_some();
        let Some((message, hint)) = why_useless(game, dealt.card, has_number, missing) else {
            continue;
        };
        let finding = Finding::new(Code::UselessCard, message)
            .hint(hint)
            .piece(component.row_name(dealt.row));
        let at = *first_rows.entry(finding.message.clone()).or_insert(&row.at);
        findings.push(finding.at(at));
    }
    for (index, component) in decks(game) {
        if deck.rows.iter().any(|row| row.component == index) {
            continue;
        }
        let name = &component.name;
        let message = format!(
            "the rules never deal the deck `{name}`: none of its cards is a part or a number"
        );
        let hint = "give its rows `kind` and `slot`, or `number`; \
                    if it only helps the players, make it a [board.NAME]";
        let finding = Finding::new(Code::UselessCard, message).at(&component.at);
        findings.push(finding.hint(hint).piece(name));
    }
    findings
}

fn too_few_mats(game: &Game) -> Option<Finding> {
    let count = mats(game).map_or(0, Component::pieces);
    let players = *game.players.end();
    if count >= players {
        return None;
    }
    let message = format!(
        "{} cannot serve {}, who each build on their own",
        counted(count, "mat"),
        counted(players, "player")
    );
    let hint = format!("write `count = {players}` under [board.mat], or lower `players`");
    let finding = Finding::new(Code::TooFewMats, message).at(&game.locate("board.mat.count"));
    Some(finding.hint(hint))
}

fn mat_too_small(game: &Game, deck: &Deck, mats: &Component) -> Option<Finding> {
    let parts = deck
        .rows
        .iter()
        .filter(|row| row.card.slot().is_some())
        .map(|row| game.components[row.component].size.portrait());
    let card = parts.reduce(|a, b| Size::new(a.width.max(b.width), a.height.max(b.height)))?;
    // Two walls stand side by side, between a foundation and a roof that lie flat.
    let mut house = Size::new(
        card.height.max(2.0 * card.width),
        card.height + 2.0 * card.width,
    );
    let mut room = mats.size.portrait();
    if matches!(mats.shape, Shape::Circle | Shape::Hexagon) {
        // The diameter of the circle around the house.
        let across = (2.0 * card.width)
            .hypot(card.height)
            .max(card.height.hypot(house.height));
        house = Size::new(across, across);
        room = Size::new(room.width, room.width);
    }
    let message = format!(
        "a mat of {} is too small for four cards of {card}, which span {house} as a house",
        mats.size
    );
    let hint = format!(
        "make the mat at least {}x{}mm, or the cards smaller",
        house.width.ceil(),
        house.height.ceil()
    );
    let finding = Finding::new(Code::MatTooSmall, message)
        .at(&game.locate("board.mat.size"))
        .hint(hint)
        .piece(&mats.name);
    (house.width > room.width + TOLERANCE || house.height > room.height + TOLERANCE)
        .then_some(finding)
}
