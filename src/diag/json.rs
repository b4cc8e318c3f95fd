//! Findings as JSON, for other programs to read.

use serde_json::{Value, json};

use super::{Finding, Location};

impl Finding {
    /// The first few of the pieces concerned, and how many more there are.
    pub fn name_pieces(&self) -> Option<String> {
        const MAX_SHOWN: usize = 4;
        match self.pieces.len() {
            0 => None,
            1..=MAX_SHOWN => Some(self.pieces.join(", ")),
            count => {
                let shown = self.pieces[..MAX_SHOWN].join(", ");
                Some(format!("{shown} and {} more", count - MAX_SHOWN))
            }
        }
    }

    /// As `--json` gives it. The message names the pieces too, since some readers show nothing
    /// else.
    pub fn to_json(&self) -> Value {
        let mut message = match self.name_pieces() {
            Some(pieces) => format!("{} (on: {pieces})", self.message),
            None => self.message.clone(),
        };
        let worksheet = self.at.as_ref().and_then(Location::worksheet);
        if let Some(worksheet) = worksheet {
            message += &format!(" (worksheet: {worksheet})");
        }
        let mut object = json!({
            "severity": self.code.severity().name(),
            "code": self.code.name(),
            "message": message,
            "file": self.at.as_ref().map(Location::file),
            "line": self.at.as_ref().and_then(Location::line),
            "hint": self.hint,
            "pieces": self.pieces,
        });
        if let Some(worksheet) = worksheet {
            object["worksheet"] = worksheet.into();
        }
        if let Some(witness) = &self.witness {
            object["witness"] = witness.clone();
        }
        object
    }
}
