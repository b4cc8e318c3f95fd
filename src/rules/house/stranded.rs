//! Whether a player can ever hold the four cards of a house again.
//!
//! Every bound here errs on the player's side, so that whoever is called stranded truly is.

use super::options::{EmptyPile, HouseOptions, NumberCardGoesTo, Pull};
use super::position::Position;

const CARDS_IN_HOUSE: usize = 4;

pub fn is_stranded(options: &HouseOptions, position: &Position, seat: usize) -> bool {
    let player = &position.players[seat];
    if player.cards() >= CARDS_IN_HOUSE {
        return false;
    }
    if position.players.iter().all(|player| player.hand.is_empty()) {
        return true;
    }
    let numbers = if position.players.len() > 1 {
        position.numbers
    } else {
        0
    };
    if options.pull == Pull::Take
        && position.players.len() > 1
        && draws_can_run_out(options, position, numbers)
    {
        return false;
    }
    // Without pulls, only a draw adds to a player's cards: after building, or on top of a victim's
    // number card.
    let to_victim = options.number_card_goes_to == NumberCardGoesTo::Victim;
    let can_be_robbed = numbers > 0 && player.cards() > 0;
    let can_hold_a_card =
        !player.hand.is_empty() || (can_be_robbed && (to_victim || options.draw_when_robbed));
    let gains = (options.draw_after_build && can_hold_a_card)
        || (options.draw_when_robbed && to_victim && can_be_robbed);
    let restocked = position.reshuffles && options.number_card_goes_to == NumberCardGoesTo::Discard;
    let drawable = position.drawable() + if restocked { numbers } else { 0 };
    !gains || player.cards() + drawable < CARDS_IN_HOUSE
}

/// Whether the pile can be exhausted, after which players may pull cards. A swap leaves as many
/// cards to draw as before, unless the discards are never reshuffled.
fn draws_can_run_out(options: &HouseOptions, position: &Position, numbers: usize) -> bool {
    if options.empty_pile == EmptyPile::Pull {
        return true;
    }
    let empty_places: usize = position
        .players
        .iter()
        .map(|player| (CARDS_IN_HOUSE - 1).saturating_sub(player.mat.len()))
        .sum();
    let by_building = if options.draw_after_build {
        empty_places
    } else {
        0
    };
    // A theft draws for the victim, and empties a place to build on again.
    let draws = usize::from(options.draw_when_robbed) + usize::from(options.draw_after_build);
    // A number card that stays in the game can steal again and again.
    let unbounded = if numbers > 0 { position.drawable() } else { 0 };
    let by_theft = match options.number_card_goes_to {
        NumberCardGoesTo::Box => draws * numbers,
        NumberCardGoesTo::Discard => draws.saturating_sub(1) * unbounded,
        NumberCardGoesTo::Victim => draws * unbounded,
    };
    position.drawable() <= by_building + by_theft
}
