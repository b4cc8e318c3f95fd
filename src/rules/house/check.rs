//! The rules of Build Your House against its cards and mats.

use super::House;
use super::cards::{Card, Deck, SLOTS};
use crate::diag::{Code, Finding, Findings, Result, counted};
use crate::game::{Component, ComponentKind, Game, Shape};
use crate::rules::{Match, listed, player_counts};
use crate::units::Size;

/// Lengths that differ by less are the same to scissors.
const SLACK: f64 = 0.01;

fn decks(game: &Game) -> impl Iterator<Item = (usize, &Component)> {
    game.components
        .iter()
        .enumerate()
        .filter(|(_, component)| component.kind == ComponentKind::Deck)
}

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
            "dealing {} each to {} takes {needed}, and the decks hold {cards}, so the game cannot start",
            counted(hand, "card"),
            counted(players, "player"),
        );
        let mut mends = vec![format!("print {}", counted(needed - cards, "more card"))];
        mends.extend(
            (cards >= players).then(|| format!("lower `hand_size` to {}", cards / players)),
        );
        mends.extend((cards / hand > 1).then(|| format!("play with at most {}", cards / hand)));
        let hint = match cards {
            0 => "give a deck rows with `kind` and `slot`, or choose a variant that has the cards"
                .into(),
            _ => mends.join(", or "),
        };
        Err(Finding::new(Code::TooFewCards, message)
            .at(&game.locate("rules.hand_size"))
            .hint(hint)
            .into())
    }
}

pub fn check(game: &Game, house: &House, findings: &mut Findings) {
    let missing = missing_slots(&house.deck, house.options.mixed_houses);
    let can_finish = missing.iter().any(Vec::is_empty);
    findings.extend(if can_finish {
        too_few_to_hold(game, house)
    } else {
        Some(no_house(game, house, &missing))
    });
    // Where no house can be finished, that one error says more than a warning about each part.
    findings.extend(useless_cards(
        game,
        &house.deck,
        if can_finish { &missing } else { &[] },
    ));
    findings.extend(too_few_mats(game));
    findings.extend(mats(game).and_then(|mats| mat_too_small(game, &house.deck, mats)));
}

/// For each kind, the slots that no card can fill.
fn missing_slots(deck: &Deck, mixed_houses: bool) -> Vec<Vec<&'static str>> {
    let mut filled = vec![[false; 4]; deck.kinds.len()];
    for (card, slot) in deck
        .rows
        .iter()
        .filter_map(|row| Some((row.card, row.card.slot()?)))
    {
        filled[if mixed_houses { 0 } else { card.kind() }][slot] = true;
    }
    let lacking = |has: [bool; 4]| {
        SLOTS
            .into_iter()
            .zip(has)
            .filter(|(_, has)| !has)
            .map(|(slot, _)| slot)
            .collect()
    };
    (0..deck.kinds.len())
        .map(|kind| lacking(filled[if mixed_houses { 0 } else { kind }]))
        .collect()
}

fn quoted(slots: &[&str]) -> String {
    listed(slots.iter().map(|slot| format!("`{slot}`")))
}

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

/// Whether everyone starts stranded does not depend on the deal.
fn too_few_to_hold(game: &Game, house: &House) -> Option<Finding> {
    let starts_deadlocked = |players: &usize| {
        house.require_cards(game, *players).is_ok()
            && Match::start(house, *players, 0, 0, 0).is_ok_and(|start| start.nobody_can_win())
    };
    let counts: Vec<usize> = game.players.clone().filter(starts_deadlocked).collect();
    let hand = counted(house.options.hand_size as usize, "card");
    let message = format!(
        "with {} nobody can win: a house takes 4 cards, and a hand of {hand} can never grow",
        player_counts(&counts)
    );
    let finding = Finding::new(Code::Unwinnable, message).at(&game.locate("rules.hand_size"));
    (!counts.is_empty()).then(|| finding.hint("deal at least 4 cards, or let players draw more"))
}

fn useless_cards(game: &Game, deck: &Deck, missing: &[Vec<&str>]) -> Vec<Finding> {
    let fault = |card: Card, has_number: bool| match (card.slot(), card.steals()) {
        (Some(_), _) => missing
            .get(card.kind())
            .filter(|slots| !slots.is_empty())
            .map(|slots| {
                let message = format!(
                    "a house that lacks {} can never be finished, so its parts only mislead",
                    quoted(slots)
                );
                (message, "add the missing parts, or take these out")
            }),
        (None, Some(_)) if *game.players.end() > 1 => None,
        (None, Some(_)) => Some((
            "a lone player has nobody to steal from".into(),
            "take the number cards out",
        )),
        (None, None) if has_number => Some((
            "a number card other than 1, 2 or 3 steals nothing, and only clogs a hand".into(),
            "use 1 for the foundation, 2 for the left wall and 3 for the right",
        )),
        (None, None) => Some((
            "a card that is neither a part nor a number does nothing, and only clogs a hand".into(),
            "give it a `number`, or a `kind` and a `slot` (foundation, left, right or roof), or take it out",
        )),
    };
    let dealt = deck.rows.iter().filter_map(|dealt| {
        let component = &game.components[dealt.component];
        let row = &component.rows[dealt.row];
        let (message, hint) = fault(
            dealt.card,
            row.fields
                .get("number")
                .is_some_and(|number| !number.is_blank()),
        )?;
        Some((
            Finding::new(Code::UselessCard, message)
                .hint(hint)
                .piece(component.row_name(dealt.row)),
            &row.at,
        ))
    });
    // Rows with one fault are one finding, at the first of them.
    let mut places = std::collections::HashMap::new();
    let dealt = dealt.map(|(finding, at)| {
        let first = *places.entry(finding.message.clone()).or_insert(at);
        finding.at(first)
    });
    let undealt =
        decks(game).filter(|(index, _)| !deck.rows.iter().any(|row| row.component == *index)).map(|(_, deck)| {
            let message =
                format!("the rules never deal the deck `{}`: none of its cards is a part or a number", deck.name);
            let hint =
                "give its rows `kind` and `slot`, or `number`; if it only helps the players, make it a [board.NAME]";
            Finding::new(Code::UselessCard, message).at(&deck.at).hint(hint).piece(&deck.name)
        });
    dealt.chain(undealt).collect()
}

fn too_few_mats(game: &Game) -> Option<Finding> {
    let count = mats(game).map_or(0, Component::pieces);
    let players = *game.players.end();
    let message = format!(
        "{} cannot serve {}, who each build on their own",
        counted(count, "mat"),
        counted(players, "player")
    );
    let finding = Finding::new(Code::TooFewMats, message).at(&game.locate("board.mat.count"));
    (count < players).then(|| {
        finding.hint(format!(
            "write `count = {players}` under [board.mat], or lower `players`"
        ))
    })
}

fn mat_too_small(game: &Game, deck: &Deck, mats: &Component) -> Option<Finding> {
    let parts = deck
        .rows
        .iter()
        .filter(|row| row.card.slot().is_some())
        .map(|row| game.components[row.component].size.upright());
    let card = parts.reduce(|a, b| Size::new(a.width.max(b.width), a.height.max(b.height)))?;
    // Two walls stand side by side, between a foundation and a roof that lie flat.
    let mut house = Size::new(
        card.height.max(2.0 * card.width),
        card.height + 2.0 * card.width,
    );
    let mut room = mats.size.upright();
    if matches!(mats.shape, Shape::Circle | Shape::Hexagon) {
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
    (house.width > room.width + SLACK || house.height > room.height + SLACK).then_some(finding)
}
