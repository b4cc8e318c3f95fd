//! What the pieces of a game with no title say in its place.

use std::path::Path;

use super::GameSource;
use super::kit::Kit;
use crate::files::FilePath;

/// Names of files and folders that tell nothing of the game in them.
const GENERAL_NAMES: &str = "cards card deck decks cardlist card-list list lists data game items \
    words sheet book table export untitled new test karten cartes cartas carte kaarten karty kort \
    карты карти карточки downloads download desktop documents home users root tmp temp src assets \
    resources public static files csv json input out work загрузки документы";

fn is_general(name: &str) -> bool {
    let name = name.to_lowercase().replace([' ', '_'], "-");
    let stem = name.trim_end_matches(|c: char| !c.is_alphabetic());
    let is_temporary = name.starts_with('.') || name.starts_with("tmp");
    is_temporary || GENERAL_NAMES.split(' ').any(|general| general == stem)
}

impl GameSource {
    /// The title to write into a game file that is made of this list.
    pub fn title_of_list(&self, kit: Option<&Kit>) -> String {
        let printed = for_untitled(self, kit);
        if printed.is_empty() {
            self.name.clone()
        } else {
            printed
        }
    }
}

/// The file's name, or else its folder's, or else the kit's, or else nothing.
pub fn for_untitled(source: &GameSource, kit: Option<&Kit>) -> String {
    if !is_general(&source.name) {
        return source.name.replace('_', " ");
    }
    let folder = match source.path.parent().resolved() {
        FilePath::Disk(folder) if std::env::home_dir().as_ref() != Some(&folder) => folder,
        _ => Path::new("").into(),
    };
    let name = folder
        .file_name()
        .map(|name| name.to_string_lossy().into_owned());
    let of_kit = kit.map(|kit| {
        let (initial, rest) = kit.name.split_at(kit.name.ceil_char_boundary(1));
        initial.to_uppercase() + rest
    });
    name.filter(|name| !is_general(name))
        .or(of_kit)
        .unwrap_or_default()
}
