//! The options of Reversi, under `[rules]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{BuiltIn, choice};

pub const NAME: &str = "reversi";
pub const BUILT_IN: BuiltIn = BuiltIn::new::<ReversiOptions>(NAME, 2..=2);

choice!(Opening { Crossed = "crossed", Parallel = "parallel", Free = "free" });
choice!(Goal { Most = "most", Fewest = "fewest" });

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReversiOptions {
    /// The cells along a side of the board.
    // In the order in which `check` tries them as repairs.
    #[schemars(extend("enum" = [8, 6, 10, 4]))]
    pub size: u32,
    /// How the first four chips lie.
    pub opening: Opening,
    /// Whether the most chips win, or the fewest.
    pub goal: Goal,
    /// The corners that the first player starts with.
    #[schemars(range(max = 4))]
    pub handicap: u32,
}

impl Default for ReversiOptions {
    fn default() -> ReversiOptions {
        ReversiOptions {
            size: 8,
            opening: Opening::Crossed,
            goal: Goal::Most,
            handicap: 0,
        }
    }
}
