//! What `build` says of a list's columns: what each became, and where that is in doubt.

use super::profile::Profile;
use super::{Role, headings};
use crate::game::spreadsheet::HeadingRow;
use crate::game::{Choice, Component, Setting, plain_name, quote_key, same_name};

impl Component {
    /// The flag that gives `column` this role.
    pub fn flag_for_role(&self, column: &str, role: Role) -> String {
        self.flag(&format!("columns.{}", role.key()), column)
    }

    /// The flag that sets one of its keys to a text.
    pub fn flag(&self, key: &str, text: &str) -> String {
        let path = format!("{}.{}.{key}", self.kind.name(), quote_key(&self.name));
        let is_bare = text.starts_with(char::is_alphabetic)
            && !["true", "false", "inf", "nan"].contains(&text);
        let value = if is_bare {
            text.into()
        } else {
            toml_edit::Value::from(text).to_string()
        };
        Setting::new(&path, value).flag()
    }

    /// Whether `columns` in the game file gives this column a role.
    pub fn has_chosen_role(&self, column: &str) -> bool {
        let mut chosen = self.columns.iter().flat_map(|choice| &choice.columns);
        chosen.any(|own| same_name(own, column))
    }

    /// Whether its design draws its front.
    pub fn is_designed(&self) -> bool {
        self.front.is_none() || self.styling.column(Role::Front).is_some()
    }

    /// One line with each column's role, and one for each doubt.
    pub fn remarks_on_columns(&self) -> Vec<String> {
        let list = self.as_written();
        let profiles = Profile::of_columns(list);
        let is_filled = |column: &str| profiles.get(column).is_some_and(|cells| cells.filled > 0);
        let mut columns: Vec<&(String, Role)> = self.styling.columns.iter().collect();
        columns.retain(|(column, _)| is_filled(column));
        let Some((example, _)) = columns.last() else {
            return Vec::new();
        };
        let roles: Vec<String> = columns
            .iter()
            .map(|(column, role)| format!("{column} → {}", role.name()))
            .collect();
        let mut remarks = vec![format!(
            "Columns of {}: {}. To change one, add the like of {}, with any part for `hide`.",
            self.name,
            roles.join(", "),
            self.flag_for_role(example, Role::Hidden),
        )];

        let has_counts = list.rows.iter().any(|row| row.count != 1);
        for (column, role) in columns
            .iter()
            .filter(|(column, _)| !self.has_chosen_role(column))
        {
            let cells = &profiles[column.as_str()];
            let is_amount = cells.is_all(cells.counts) && !cells.is_counter();
            if is_amount
                && !has_counts
                && self.combination.is_none()
                && headings::may_be_copies(column)
            {
                remarks.push(self.doubt_of_amount(column));
            }
            let meaning = headings::meaning(column)
                .filter(|meaning| meaning.is_exact)
                .map(|meaning| meaning.role);
            if meaning == Some(Role::Answer)
                && matches!(role, Role::Line | Role::Table | Role::Figure)
            {
                remarks.push(format!(
                    "`{column}` is on the front. For the back, add --design party, or --kit flash."
                ));
            }
        }
        let has_labels = columns
            .iter()
            .any(|(_, role)| matches!(role, Role::Line | Role::Table | Role::Figure));
        match list.heading_row {
            HeadingRow::Doubtful => remarks.push("The first row is taken as headings. If it is a card, add a row of headings above it.".into()),
            HeadingRow::MadeUp if has_labels => remarks.push("The list has no headings, so its figures are labelled `value`. Add a row of headings to name them.".into()),
            _ => {}
        }
        remarks
    }

    fn doubt_of_amount(&self, column: &str) -> String {
        let name: String = plain_name(column).collect();
        let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let flag = if is_identifier {
            format!(", or add {}", self.flag("count", &name))
        } else {
            String::new()
        };
        format!(
            "`{column}` may be a number of copies, but each card is printed once. \
             If it is, head it `count`{flag}."
        )
    }
}
