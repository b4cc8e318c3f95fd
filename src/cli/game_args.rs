//! The arguments of every command that takes a game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diag::Result;
use crate::game::{Game, GameSource, Selection, Setting};
use crate::rules::ENGINES;

#[derive(clap::Args, Clone)]
pub struct GameArgs {
    /// A TOML file, a folder with a game.toml, a bundled game's name, a spreadsheet, a PDF, or a
    /// folder of pictures
    pub game: PathBuf,
    #[command(flatten)]
    pub choices: SelectionArgs,
}

#[derive(clap::Args, Clone)]
pub struct SelectionArgs {
    /// Lay one of the file's [variants] over it; may be repeated
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// The language to use, such as ru
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
    /// The look of every piece that has no `front`, such as storybook; see `gamepress designs`
    #[arg(long, value_name = "NAME")]
    design: Option<String>,
    /// The kind of game that the pieces make, such as race; see `gamepress kits`
    #[arg(long, value_name = "NAME")]
    kit: Option<String>,
    /// The game's title, as its backs and its box say it
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Change any key of the file, such as print.paper=letter; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<Setting>,
}

impl GameArgs {
    pub fn load(&self) -> Result<Game> {
        self.choices.load(&self.game)
    }
}

impl SelectionArgs {
    pub fn selection(&self) -> Selection {
        let quoted = self.title.as_deref().map(toml_edit::Value::from);
        let title = quoted.map(|title| Setting::new("game.title", title));
        Selection {
            variants: self.variant.clone(),
            lang: self.lang.clone(),
            settings: title.into_iter().chain(self.set.clone()).collect(),
            design: self.design.clone(),
            kit: self.kit.clone(),
        }
    }

    pub fn load(&self, game: &Path) -> Result<Game> {
        GameSource::open(game, Arc::default(), ENGINES)?.resolve(&self.selection())
    }

    /// `--kit` with a space before it, for a command that the user will copy. Empty without one.
    pub fn kit_flag(&self) -> String {
        let flag = |kit: &String| format!(" --kit {}", super::scan::shell_word(kit));
        self.kit.as_ref().map(flag).unwrap_or_default()
    }

    /// Each `--variant`, likewise.
    pub fn variant_flags(&self) -> String {
        let flag = |name: &String| format!(" --variant {}", super::scan::shell_word(name));
        self.variant.iter().map(flag).collect()
    }

    /// Adds a setting that a shorter flag stands for. An explicit `--set` still wins.
    pub fn imply(&mut self, path: &str, value: Option<&String>) {
        if let Some(value) = value {
            self.set.insert(0, Setting::new(path, value));
        }
    }
}
