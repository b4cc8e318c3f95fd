//! A game with the short flags for how it is printed, which `build`, `check` and `export` share.

use super::game_args::GameArgs;
use crate::diag::Result;
use crate::game::Game;

#[derive(clap::Args)]
pub struct PaperArgs {
    #[command(flatten)]
    game: GameArgs,
    /// a4, a3, a5, letter, legal, tabloid, a size such as 210x297mm, or a pre-cut sheet such as
    /// avery-5371
    #[arg(long)]
    paper: Option<String>,
    /// long-edge, short-edge, fold, separate or front-only
    #[arg(long)]
    sides: Option<String>,
    /// colour, low (colour pictures on white), grey, or outline (a colouring set)
    #[arg(long)]
    ink: Option<String>,
    /// Print the game so many times, each set with a colour and a sign of its own
    #[arg(long, value_name = "N")]
    sets: Option<String>,
}

impl PaperArgs {
    pub fn load(&self) -> Result<Game> {
        self.to_game_args().load()
    }

    /// With these flags as the `--set`s that they stand for.
    pub fn to_game_args(&self) -> GameArgs {
        let mut game = self.game.clone();
        game.choices.imply("print.paper", self.paper.as_ref());
        game.choices.imply("print.sides", self.sides.as_ref());
        game.choices.imply("print.sets", self.sets.as_ref());
        game.choices.imply("print.ink", self.ink.as_ref());
        game
    }
}
