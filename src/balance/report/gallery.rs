//! The printed cards, ranked, each beside its interval.

use super::{Pictures, effect_words, name, pick_rate};
use crate::balance::assessment::Measurement;
use crate::balance::cards::Card;
use crate::game::Game;
use crate::playtest::report::{Block, element};
use crate::playtest::{Estimate, RowId, tenths};

/// The key, and then the cards. Nothing if no card was measured.
pub fn of(game: &Game, measured: &Measurement, pictures: Pictures) -> Vec<Block> {
    let Some(cards) = cards(game, measured, pictures) else {
        return Vec::new();
    };
    let key = format!(
        "The dot is a card's effect, and the line through it is how far that may be out. The shaded \
         band is what this game allows: {} wins in 100 either way. A card is at fault only if its \
         whole line lies outside the band.",
        tenths(game.playtest.card_gap * 100.0)
    );
    vec![Block::Paragraph(key), cards]
}

fn cards(game: &Game, measured: &Measurement, pictures: Pictures) -> Option<Block> {
    let changes = || {
        measured
            .cards
            .iter()
            .filter_map(|card| Some(card.effect.as_ref()?.change))
    };
    let gap = game.playtest.card_gap;
    let end = changes()
        .map(|change| change.high.max(-change.low))
        .reduce(f64::max)?
        .max(gap)
        .max(0.01)
        * 1.1;
    let rows: Vec<RowId> = measured.cards.iter().map(|card| card.row).collect();
    let item = |(card, picture): (&Card, String)| {
        let (class, figure, bar) = match &card.effect {
            Some(effect) => (
                if card.is_at_fault(game) {
                    " class=\"fault\""
                } else {
                    ""
                },
                effect_words(effect),
                whisker(effect.change, gap, end),
            ),
            None => ("", "not measured".into(), String::new()),
        };
        let uses = pick_rate(card).map(|picked| {
            let offered = card.offered * 100.0;
            element(
                "small",
                &format!("On offer in {offered:.0}% of games, and {picked}"),
            )
        });
        format!(
            "<li{class}><img alt=\"\" src=\"{picture}\"><div>{}{bar}{}{}</div></li>\n",
            element("h3", &name(game, card.row)),
            element("p", &figure),
            uses.unwrap_or_default()
        )
    };
    let items: String = measured
        .cards
        .iter()
        .zip(pictures(game, &rows))
        .map(item)
        .collect();
    Some(Block::Markup(format!(
        "<ol class=\"cards\">\n{items}</ol>\n"
    )))
}

/// On a scale from `-end` to `end`, over a band for what is allowed.
fn whisker(change: Estimate, gap: f64, end: f64) -> String {
    let x = |change: f64| 100.0 + 100.0 * change / end;
    format!(
        "<svg viewBox=\"0 0 200 20\" aria-hidden=\"true\"><rect class=\"band\" x=\"{:.1}\" width=\"{:.1}\" height=\"20\"/>\
         <path class=\"mark\" d=\"M100 0v20\"/><path class=\"whisker\" d=\"M{:.1} 5v10m0-5H{:.1}m0-5v10\"/>\
         <circle class=\"spot\" cx=\"{:.1}\" cy=\"10\" r=\"3.5\"/></svg>",
        x(-gap),
        x(gap) - x(-gap),
        x(change.low),
        x(change.high),
        x(change.value)
    )
}
