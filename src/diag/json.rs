//! Findings for other programs to read.

use serde_json::{Value, json};

use super::{Finding, Location};

impl Finding {
    /// The first few of the pieces concerned, and how many more there are.
    pub fn name_pieces(&self) -> Option<String> {
        const SHOWN: usize = 4;
        let shown = self
            .pieces
            .iter()
            .take(SHOWN)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(", ");
        match self.pieces.len() {
            0 => None,
            count if count > SHOWN => Some(format!("{shown} and {} more", count - SHOWN)),
            _ => Some(shown),
        }
    }

    /// As `--json` gives it. The message names the pieces too, since some readers show nothing else.
    pub fn to_json(&self) -> Value {
        let message = self.name_pieces().map_or_else(
            || self.message.clone(),
            |pieces| format!("{} (on: {pieces})", self.message),
        );
        let mut object = json!({
            "severity": self.code.severity().name(),
            "code": self.code.name(),
            "message": message,
            "file": self.at.as_ref().map(Location::file),
            "line": self.at.as_ref().and_then(Location::line),
            "hint": self.hint,
            "pieces": self.pieces,
        });
        if let Some(witness) = &self.witness {
            object["witness"] = witness.clone();
        }
        object
    }
}
