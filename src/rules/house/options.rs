//! The options of Build Your House, under `[rules]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{BuiltIn, choice};

pub const NAME: &str = "build-your-house";
pub const BUILT_IN: BuiltIn = BuiltIn::new::<HouseOptions>(NAME, 2..=6);

choice!(NumberCardGoesTo { Box = "box", Discard = "discard", Victim = "victim" });
choice!(StolenPart { Hand = "hand", Mat = "mat" });
choice!(EmptyPile { Reshuffle = "reshuffle", Pull = "pull" });
choice!(Pull { Take = "take", Trade = "trade" });
choice!(PullFrom { Any = "any", Previous = "previous" });

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HouseOptions {
    /// The cards dealt to each player.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub hand_size: u32,
    /// Parts of different kinds fit together.
    pub mixed_houses: bool,
    /// Whoever builds draws a card.
    pub draw_after_build: bool,
    /// Whoever is robbed draws a card.
    pub draw_when_robbed: bool,
    /// Where a number card goes once it is played.
    pub number_card_goes_to: NumberCardGoesTo,
    /// "mat": the thief lays the part at once, if it fits.
    pub stolen_part: StolenPart,
    /// "pull": an empty pile stays empty.
    pub empty_pile: EmptyPile,
    /// "trade": whoever pulls a card gives one back.
    pub pull: Pull,
    /// "previous": cards are pulled only from the player before.
    pub pull_from: PullFrom,
}

impl Default for HouseOptions {
    fn default() -> HouseOptions {
        HouseOptions {
            hand_size: 6,
            mixed_houses: false,
            draw_after_build: false,
            draw_when_robbed: false,
            number_card_goes_to: NumberCardGoesTo::Box,
            stolen_part: StolenPart::Hand,
            empty_pile: EmptyPile::Reshuffle,
            pull: Pull::Take,
            pull_from: PullFrom::Any,
        }
    }
}
