//! `[note.NAME]`: how the table shows a script's note. It changes no game.

use schemars::JsonSchema;
use serde::Deserialize;

use super::component::Component;
use super::field::same_name;
use super::key::{Flag, Key, Name, Named, TableOf, key_type, number_schema};
use super::tree::Located;
use crate::diag::{Finding, Findings, suggest};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct NoteKeys {
    /// The column whose printed figure it is shown in place of.
    over: Key<Name>,
    /// The degrees by which a piece lies turned while it is set.
    turn: Key<Degrees>,
    /// Whether it stands beside the player's name, in place of the score.
    main: Key<Flag>,
    /// Whether the table leaves it out. It is still public, and bots read it.
    hide: Key<Flag>,
}

key_type!(
    Degrees: f64 = |entry: &Located| entry.number(-360.0..=360.0),
    number_schema(-360.0..=360.0)
);

/// `NoteKeys` says what each field means.
#[derive(Clone, Debug)]
pub struct NoteStyle {
    pub name: String,
    pub over: Option<String>,
    pub turn: Option<f64>,
    pub is_main: bool,
    pub is_hidden: bool,
}

pub(super) fn read(
    tables: &Key<Named<TableOf<NoteKeys>>>,
    components: &[Component],
    findings: &mut Findings,
) -> Vec<NoteStyle> {
    let columns = || components.iter().flat_map(|own| own.field_names.iter());
    let mut styles = Vec::new();
    for (name, table) in tables.named() {
        let keys = table.keys();
        let over = keys.over.located(findings);
        if let Some((column, at)) = &over
            && !findings.has_errors()
            && !columns().any(|own| same_name(own, column))
        {
            let finding = Finding::invalid(format!("no piece has a column `{column}`"));
            findings.push(finding.at(at).hint(suggest(column, columns())));
        }
        styles.push(NoteStyle {
            name: name.into(),
            over: over.map(|(column, _)| column),
            turn: keys.turn.read(findings),
            is_main: keys.main.read(findings).unwrap_or(false),
            is_hidden: keys.hide.read(findings).unwrap_or(false),
        });
    }
    styles
}
