//! The files that give a script completion and types in an editor.

use std::path::Path;

use serde_json::json;

use super::Contents;
use crate::rules::LUAU_TYPES;

const TYPES_FILE: &str = "gamepress.d.luau";
const SETTINGS_FILE: &str = ".vscode/settings.json";

/// Sets up luau-lsp, if the game has a script. These are extras, so one that `folder` already has
/// is left out, and stops nothing.
pub fn add_luau_settings(folder: &Path, contents: &mut Contents) {
    let is_script = |place: &Path| place.extension().is_some_and(|ending| ending == "luau");
    if !contents.keys().any(|place| is_script(place)) {
        return;
    }
    let settings = json!({
        "luau-lsp.platform.type": "standard",
        "luau-lsp.types.definitionFiles": { "@gamepress": TYPES_FILE },
    });
    for (place, text) in [
        (TYPES_FILE, LUAU_TYPES.into()),
        (SETTINGS_FILE, format!("{settings:#}\n")),
    ] {
        if folder.join(place).symlink_metadata().is_err() {
            contents.entry(place.into()).or_insert(text.into());
        }
    }
}
