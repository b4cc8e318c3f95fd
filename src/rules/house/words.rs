//! Build Your House in words: the names of actions, what happened, and the table as one seat sees it.

use super::cards::{Card, Deck, SLOTS};
use super::table::Table;
use super::{Action, House, Verb};
use crate::diag::counted;
use crate::game::Pull;
use crate::rules::{Diagram, Tint, Viewer};

const PLACES: [&str; 4] = ["foundation", "left wall", "right wall", "roof"];

pub fn name(deck: &Deck, &Action { verb, card, other, .. }: &Action) -> String {
    let other = other + 1;
    match verb {
        Verb::Build => format!("build {}", deck.name(card)),
        Verb::Swap => format!("swap {}", deck.name(card)),
        Verb::Steal => format!("steal {} from player {other}", SLOTS[card.steals().unwrap_or_default()]),
        Verb::Pull => format!("pull from player {other}"),
        Verb::Trade => format!("trade {} with player {other}", deck.name(card)),
        Verb::Pass => "pass".into(),
    }
}

pub fn narrate(house: &House, before: &Table, action: &Action, after: &Table, viewer: Viewer) -> String {
    let deck = &house.deck;
    let (mover, other) = (before.mover, usize::from(action.other));
    let with_other = matches!(action.verb, Verb::Steal | Verb::Pull | Verb::Trade);
    let is_known = viewer.sees_cards_of(mover) || with_other && viewer.sees_cards_of(other);
    let told = |card: Card, vaguely: &str| if is_known { format!("the {}", deck.name(card)) } else { vaguely.into() };
    let given = told(action.card, "a card");
    let gained = gained(before, action, after);
    let opponent = format!("Player {}", other + 1);
    match action.verb {
        Verb::Build => {
            let built = told(action.card, &format!("a {}", PLACES[action.card.slot().unwrap_or_default()]));
            let drawn = gained.map(|card| format!(" and draws {}", told(card, "a card")));
            format!("builds {built}{}", drawn.unwrap_or_default())
        }
        Verb::Swap => {
            format!("swaps {given}{}", gained.map(|card| format!(" for {}", told(card, "another"))).unwrap_or_default())
        }
        Verb::Steal => {
            let slot = action.card.steals().unwrap_or_default();
            let part = told(before.players[other].mat.part(slot).unwrap_or_default(), &format!("a {}", PLACES[slot]));
            let draws = if house.options.draw_when_robbed && before.stock() > 0 { ", who draws a card" } else { "" };
            let lays = if after.players[mover].mat != before.players[mover].mat { ", and lays it" } else { "" };
            format!("plays a {} and steals {part} from {opponent}{draws}{lays}", slot + 1)
        }
        Verb::Pull => format!("pulls {} from {opponent}", told(gained.unwrap_or_default(), "a card")),
        Verb::Trade => format!("trades {given} with {opponent} for {}", told(gained.unwrap_or_default(), "another")),
        Verb::Pass => "has nothing to do, and passes".into(),
    }
}

/// The card that came into the mover's hand.
fn gained(before: &Table, action: &Action, after: &Table) -> Option<Card> {
    let mut kept = before.players[before.mover].clone();
    if !matches!(action.verb, Verb::Pull | Verb::Pass) {
        kept.give_up(action.card);
    }
    let mut hand = after.players[before.mover].hand.iter().enumerate();
    hand.find(|(index, card)| kept.hand.get(*index) != Some(card)).map(|(_, card)| *card)
}

pub fn why_not(house: &House, table: &Table, name: &str) -> Option<String> {
    let player = &table.players[table.mover];
    let (verb, rest) = name.split_once(' ').unwrap_or((name, ""));
    let card_name = rest.split(" with player").next().unwrap_or(rest);
    let card = house.deck.rows.iter().map(|row| row.card).find(|card| house.deck.name(*card) == card_name);
    let stolen = SLOTS[..3].iter().position(|slot| rest.starts_with(slot));
    Some(match (verb, card) {
        ("swap", _) if table.stock() == 0 => "no card can be drawn".into(),
        ("pull" | "trade", _) if table.stock() > 0 => "cards can still be drawn".into(),
        ("pull", _) if house.options.pull == Pull::Trade => "these rules trade cards instead".into(),
        ("build" | "swap" | "trade", Some(card)) if !player.hand.contains(&card) => {
            "that card is not in the hand".into()
        }
        ("build", Some(card)) if card.slot().is_none() => "that card is no part of a house".into(),
        ("build", Some(card)) if player.mat.open() & card.role_bit() == 0 => {
            "a house takes one foundation, then its two walls, then its roof".into()
        }
        ("build", Some(_)) => "the foundation is of another kind".into(),
        ("steal", _) if !player.hand.contains(&Card::number(stolen?)) => format!("that takes a number {}", stolen? + 1),
        ("steal", _) if rest.contains("player") => "that player has no such part, or a wall stands on it".into(),
        ("pass", _) => "a player passes only when nothing else is legal".into(),
        _ => return None,
    })
}

pub fn show(deck: &Deck, table: &Table, viewer: Viewer) -> Diagram {
    let mut view = Diagram::default();
    let list = |view: &mut Diagram, cards: &mut dyn Iterator<Item = Card>, open: bool| {
        let mut count = 0;
        for card in cards {
            view.push(Tint::Plain, if count == 0 { "" } else { ", " });
            match card.slot() {
                Some(slot) if !open => view.push(Tint::Plain, PLACES[slot]),
                Some(_) => view.push(Tint::Suit(card.kind()), deck.name(card)),
                None => view.push(Tint::Strong, deck.name(card)),
            }
            count += 1;
        }
        view.push(Tint::Faint, if count == 0 { "empty\n" } else { "\n" });
    };
    for (seat, player) in table.players.iter().enumerate() {
        let open = viewer.sees_cards_of(seat);
        view.push(Tint::Strong, format!("Player {:<3}", seat + 1));
        view.push(Tint::Faint, "mat:  ");
        list(&mut view, &mut player.mat.parts(), open || table.winner == Some(seat));
        view.push(Tint::Faint, "          hand: ");
        if open {
            list(&mut view, &mut player.hand.iter().copied(), true);
        } else {
            view.push(Tint::Plain, counted(player.hand.len(), "card") + "\n");
        }
    }
    view.push(Tint::Faint, format!("Pile {}, discards {}", table.pile.len(), table.discards.len()));
    view
}
