//! Build Your House in words: the names of actions, what happened, and the table as one seat sees
//! it.

use super::cards::{Card, Deck, ROOF, SLOTS};
use super::options::Pull;
use super::position::Position;
use super::{Action, House, Verb, view};
use crate::rules::{Diagram, Event, Item, LogLine, MessageId, Seats, Term, Tint, Viewer};

/// The slots as the log names them.
const PLACES: [&str; 4] = ["foundation", "left wall", "right wall", "roof"];

/// An action's name in records, which must never change.
pub fn name(deck: &Deck, action: &Action) -> String {
    let Action {
        verb, card, other, ..
    } = *action;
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
pub fn narrate(deck: &Deck, events: &[Event], viewer: Viewer) -> Option<LogLine> {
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
    let may_know = |known: Seats| match viewer {
        Viewer::Referee => true,
        Viewer::Seat(seat) => known.has(seat),
        Viewer::Table => false,
    };
    // The card of one of the moves by its name, or else as `unknown`.
    let describe = |index: usize, unknown: Term| match moves.get(index) {
        Some((card, .., known)) if may_know(*known) => {
            MessageId::The.with([Term::Name(deck.name(*card))]).into()
        }
        _ => unknown,
    };
    let (other, slot) = match (&choice.target, &choice.option) {
        (Item::Zone(zone), _) | (_, Item::Zone(zone)) => view::owner(*zone)?,
        _ => (mover, moves.first().and_then(|(card, ..)| card.slot())),
    };
    let player = Term::Player(mover);
    let other = Term::Number(other as f64 + 1.0);
    let part = || {
        let place = Term::Name(PLACES[slot.unwrap_or_default()].into());
        describe(0, MessageId::A.with([place]).into())
    };
    let card = |index| describe(index, MessageId::ACard.into());
    let another = |index| describe(index, MessageId::Another.into());
    let draws = moves.iter().any(|(_, from, ..)| *from == view::PILE);
    let clause = |holds: bool, message: MessageId| {
        if holds {
            message.into()
        } else {
            Term::Text(String::new())
        }
    };
    Some(match &*choice.verb {
        "build" if draws => MessageId::BuildsAndDraws.with([player, part(), card(1)]),
        "build" => MessageId::Builds.with([player, part()]),
        "swap" => MessageId::Swaps.with([player, card(1), another(0)]),
        "steal" => {
            let number = Term::Number(slot? as f64 + 1.0);
            let lays = moves.first()?.2 != view::hand(mover);
            let draws = clause(draws, MessageId::WhoDraws);
            let lays = clause(lays, MessageId::AndLays);
            MessageId::Steals.with([player, number, part(), other, draws, lays])
        }
        "pull" => MessageId::Pulls.with([player, card(0), other]),
        "trade" => MessageId::Trades.with([player, card(1), other, another(0)]),
        _ => MessageId::HasNothingToDo.with([player]),
    })
}

/// Why the action of this name is not legal.
pub fn why_not(house: &House, position: &Position, name: &str) -> Option<LogLine> {
    let player = &position.players[position.mover];
    let (verb, rest) = name.split_once(' ').unwrap_or((name, ""));
    let card_name = rest.split(" with player").next().unwrap_or(rest);
    let card = house
        .deck
        .rows
        .iter()
        .map(|row| row.card)
        .find(|card| house.deck.name(*card) == card_name);
    let stolen = SLOTS[..ROOF].iter().position(|slot| rest.starts_with(slot));
    Some(match (verb, card) {
        ("swap", _) if position.drawable() == 0 => MessageId::NoneToDraw.with([]),
        ("pull" | "trade", _) if position.drawable() > 0 => MessageId::StillToDraw.with([]),
        ("pull", _) if house.options.pull == Pull::Trade => MessageId::TradesInstead.with([]),
        ("build" | "swap" | "trade", Some(card)) if !player.hand.contains(&card) => {
            MessageId::NotInHand.with([])
        }
        ("build", Some(card)) if card.slot().is_none() => MessageId::NoPart.with([]),
        ("build", Some(card)) if player.mat.open() & card.role_bit() == 0 => {
            MessageId::OutOfOrder.with([])
        }
        ("build", Some(_)) => MessageId::OtherKind.with([]),
        ("steal", _) if !player.hand.contains(&Card::number(stolen?)) => {
            MessageId::TakesNumber.with([Term::Number(stolen? as f64 + 1.0)])
        }
        ("steal", _) if rest.contains("player") => MessageId::NoSuchPart.with([]),
        ("pass", _) => MessageId::MustAct.with([]),
        _ => return None,
    })
}

/// Each player's mat and hand, and then the sizes of the pile and the discards.
pub fn show(deck: &Deck, position: &Position, viewer: Viewer) -> Diagram {
    const NAME_WIDTH: usize = 10;
    const HEADING_WIDTH: usize = 6;
    let heading = |zone: &str| Term::from(MessageId::Heading.with([Term::Name(zone.into())]));
    let mut diagram = Diagram::default();
    for (seat, player) in position.players.iter().enumerate() {
        let is_own = viewer.sees_cards_of(seat);
        let parts: Vec<Card> = player.mat.parts().collect();
        diagram.push_term(Tint::Strong, Term::Player(seat), NAME_WIDTH);
        diagram.push_term(Tint::Faint, heading("mat"), HEADING_WIDTH);
        list_cards(
            &mut diagram,
            deck,
            &parts,
            is_own || position.winner == Some(seat),
        );
        diagram.push(Tint::Faint, " ".repeat(NAME_WIDTH));
        diagram.push_term(Tint::Faint, heading("hand"), HEADING_WIDTH);
        if is_own {
            list_cards(&mut diagram, deck, &player.hand, true);
        } else {
            let count = Term::Count(player.hand.len(), MessageId::Cards);
            diagram.push_term(Tint::Plain, count, 0);
            diagram.push(Tint::Plain, "\n");
        }
    }
    let pile = Term::Number(position.pile.len() as f64);
    let discards = Term::Number(position.discards.len() as f64);
    let counts = MessageId::PileAndDiscards.with([pile, discards]);
    diagram.push_term(Tint::Faint, counts.into(), 0);
    diagram
}

/// Adds a line of cards. Of a part that is face down, only the slot is told.
fn list_cards(diagram: &mut Diagram, deck: &Deck, cards: &[Card], is_face_up: bool) {
    for (index, card) in cards.iter().enumerate() {
        diagram.push(Tint::Plain, if index == 0 { "" } else { ", " });
        let (tint, name) = match card.slot() {
            Some(slot) if !is_face_up => (Tint::Plain, PLACES[slot].into()),
            Some(_) => (Tint::Suit(card.kind()), deck.name(*card)),
            None => (Tint::Strong, deck.name(*card)),
        };
        diagram.push_term(tint, Term::Name(name), 0);
    }
    if cards.is_empty() {
        diagram.push_term(Tint::Faint, MessageId::Empty.into(), 0);
    }
    diagram.push(Tint::Faint, "\n");
}
