//! Build Your House in words: the names of actions, what happened, and the table as one seat sees it.

use super::cards::{Card, Deck, SLOTS};
use super::options::Pull;
use super::position::Position;
use super::{Action, House, Verb, view};
use crate::rules::{Diagram, Event, Item, Line, Phrase, Seats, Term, Tint, Viewer};

const PLACES: [&str; 4] = ["foundation", "left wall", "right wall", "roof"];

pub fn name(
    deck: &Deck,
    &Action {
        verb, card, other, ..
    }: &Action,
) -> String {
    let other = other + 1;
    match verb {
        Verb::Build => format!("build {}", deck.name(card)),
        Verb::Swap => format!("swap {}", deck.name(card)),
        Verb::Steal => format!(
            "steal {} from player {other}",
            SLOTS[card.steals().unwrap_or_default()]
        ),
        Verb::Pull => format!("pull from player {other}"),
        Verb::Trade => format!("trade {} with player {other}", deck.name(card)),
        Verb::Pass => "pass".into(),
    }
}

/// One turn in one sentence.
pub fn narrate(deck: &Deck, events: &[Event], viewer: Viewer) -> Option<Line> {
    let (mover, choice) = events.iter().find_map(|event| match event {
        Event::Chose { seat, choice, .. } => Some((*seat, choice)),
        _ => None,
    })?;
    let moves = events.iter().filter_map(|event| match event {
        Event::Moved {
            piece,
            from,
            to,
            known,
        } => Some((deck.card(*piece), *from, *to, *known)),
        _ => None,
    });
    let moves: Vec<(Card, usize, usize, Seats)> = moves.collect();
    let told = |index: usize, vaguely: Term| match moves.get(index) {
        Some((card, .., known))
            if viewer == Viewer::Referee
                || matches!(viewer, Viewer::Seat(seat) if known.has(seat)) =>
        {
            Phrase::The.with([Term::Name(deck.name(*card))]).into()
        }
        _ => vaguely,
    };
    let (other, slot) = match (&choice.target, &choice.option) {
        (Item::Zone(zone), _) | (_, Item::Zone(zone)) => view::owner(*zone)?,
        _ => (mover, moves.first().and_then(|(card, ..)| card.slot())),
    };
    let player = Term::Player(mover);
    let other = Term::Number(other as f64 + 1.0);
    let part = || {
        told(
            0,
            Phrase::A
                .with([Term::Name(PLACES[slot.unwrap_or_default()].into())])
                .into(),
        )
    };
    let card = |index| told(index, Phrase::ACard.into());
    let another = |index| told(index, Phrase::Another.into());
    let draws = moves.iter().any(|(_, from, ..)| *from == view::PILE);
    let clause = |holds: bool, phrase: Phrase| {
        if holds {
            phrase.into()
        } else {
            Term::Text(String::new())
        }
    };
    Some(match &*choice.verb {
        "build" if draws => Phrase::BuildsAndDraws.with([player, part(), card(1)]),
        "build" => Phrase::Builds.with([player, part()]),
        "swap" => Phrase::Swaps.with([player, card(1), another(0)]),
        "steal" => {
            let number = Term::Number(slot? as f64 + 1.0);
            let lays = moves.first()?.2 != view::hand(mover);
            let draws = clause(draws, Phrase::WhoDraws);
            let lays = clause(lays, Phrase::AndLays);
            Phrase::Steals.with([player, number, part(), other, draws, lays])
        }
        "pull" => Phrase::Pulls.with([player, card(0), other]),
        "trade" => Phrase::Trades.with([player, card(1), other, another(0)]),
        _ => Phrase::HasNothingToDo.with([player]),
    })
}

pub fn why_not(house: &House, position: &Position, name: &str) -> Option<Line> {
    let player = &position.players[position.mover];
    let (verb, rest) = name.split_once(' ').unwrap_or((name, ""));
    let card_name = rest.split(" with player").next().unwrap_or(rest);
    let card = house
        .deck
        .rows
        .iter()
        .map(|row| row.card)
        .find(|card| house.deck.name(*card) == card_name);
    let stolen = SLOTS[..3].iter().position(|slot| rest.starts_with(slot));
    Some(match (verb, card) {
        ("swap", _) if position.drawable() == 0 => Phrase::NoneToDraw.with([]),
        ("pull" | "trade", _) if position.drawable() > 0 => Phrase::StillToDraw.with([]),
        ("pull", _) if house.options.pull == Pull::Trade => Phrase::TradesInstead.with([]),
        ("build" | "swap" | "trade", Some(card)) if !player.hand.contains(&card) => {
            Phrase::NotInHand.with([])
        }
        ("build", Some(card)) if card.slot().is_none() => Phrase::NoPart.with([]),
        ("build", Some(card)) if player.mat.open() & card.role_bit() == 0 => {
            Phrase::OutOfOrder.with([])
        }
        ("build", Some(_)) => Phrase::OtherKind.with([]),
        ("steal", _) if !player.hand.contains(&Card::number(stolen?)) => {
            Phrase::TakesNumber.with([Term::Number(stolen? as f64 + 1.0)])
        }
        ("steal", _) if rest.contains("player") => Phrase::NoSuchPart.with([]),
        ("pass", _) => Phrase::MustAct.with([]),
        _ => return None,
    })
}

pub fn show(deck: &Deck, position: &Position, viewer: Viewer) -> Diagram {
    let mut diagram = Diagram::default();
    let list = |diagram: &mut Diagram, cards: &mut dyn Iterator<Item = Card>, open: bool| {
        let mut count = 0;
        for card in cards {
            diagram.push(Tint::Plain, if count == 0 { "" } else { ", " });
            match card.slot() {
                Some(slot) if !open => diagram.say(Tint::Plain, Term::Name(PLACES[slot].into()), 0),
                Some(_) => diagram.say(Tint::Suit(card.kind()), Term::Name(deck.name(card)), 0),
                None => diagram.say(Tint::Strong, Term::Name(deck.name(card)), 0),
            }
            count += 1;
        }
        if count == 0 {
            diagram.say(Tint::Faint, Phrase::Empty.into(), 0);
        }
        diagram.push(Tint::Faint, "\n");
    };
    for (seat, player) in position.players.iter().enumerate() {
        let open = viewer.sees_cards_of(seat);
        let heading = |zone: &str| Term::from(Phrase::Heading.with([Term::Name(zone.into())]));
        diagram.say(Tint::Strong, Term::Player(seat), 10);
        diagram.say(Tint::Faint, heading("mat"), 6);
        list(
            &mut diagram,
            &mut player.mat.parts(),
            open || position.winner == Some(seat),
        );
        diagram.push(Tint::Faint, " ".repeat(10));
        diagram.say(Tint::Faint, heading("hand"), 6);
        if open {
            list(&mut diagram, &mut player.hand.iter().copied(), true);
        } else {
            diagram.say(
                Tint::Plain,
                Term::Count(player.hand.len(), Phrase::Cards),
                0,
            );
            diagram.push(Tint::Plain, "\n");
        }
    }
    let counts =
        [position.pile.len(), position.discards.len()].map(|count| Term::Number(count as f64));
    diagram.say(Tint::Faint, Phrase::PileAndDiscards.with(counts).into(), 0);
    diagram
}
