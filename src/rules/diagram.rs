//! A position as text, with hints of colour that the terminal may use or ignore.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Plain,
    Faint,
    Strong,
    /// One of a few colours that tell kinds of card apart.
    Suit(usize),
    /// The next three lie on a board's green.
    Board,
    RedChip,
    WhiteChip,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram(Vec<(Tint, String)>);

impl Diagram {
    pub fn push(&mut self, tint: Tint, text: impl Into<String>) {
        self.0.push((tint, text.into()));
    }

    pub fn spans(&self) -> impl Iterator<Item = (Tint, &str)> {
        self.0.iter().map(|(tint, text)| (*tint, text.as_str()))
    }
}
