//! A game of one poker card on paper of its own size, so that a place on the page is a place on the card.

use crate::pages::{Page, Rgb, render};
use crate::support::Folder;

pub const RED: Rgb = [255, 0, 0];
pub const BLUE: Rgb = [0, 0, 255];
pub const WHITE: Rgb = [255; 3];

pub fn svg(body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 63.5 88.9\" font-size=\"4\">\n{body}\n</svg>"
    )
}

/// `body` starts on line 2 of `card.svg`, and `keys` follow `[deck.card]`.
pub fn card(body: &str, keys: &str) -> Folder {
    let game = format!(
        "[print]\npaper = '63.5x88.9'\nmargin = 0\nmarks = 'none'\n[deck.card]\nfront = 'card.svg'\n{keys}"
    );
    Folder::with(&[("game.toml", &game), ("card.svg", &svg(body))])
}

impl Folder {
    #[track_caller]
    pub fn pdf(&self, args: &str) -> Vec<u8> {
        self.run(&format!("build game.toml {args}")).succeeds();
        self.read(&format!(
            "out/{}.pdf",
            self.root().file_name().unwrap().to_str().unwrap()
        ))
    }

    #[track_caller]
    pub fn first_page(&self, args: &str) -> Page {
        render(&self.pdf(args)).remove(0)
    }
}

impl Page {
    pub fn at(&self, x: f64, y: f64) -> Rgb {
        let scale = f64::from(self.pixels.width()) / self.width;
        self.pixels[((x * scale) as u32, (y * scale) as u32)].0
    }
}

/// The text of all pages, with single spaces.
pub fn text_of(pdf: &[u8]) -> String {
    let document = lopdf::Document::load_mem(pdf).unwrap();
    let text = document
        .extract_text(&document.get_pages().into_keys().collect::<Vec<_>>())
        .unwrap();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_colour(found: Rgb, expected: Rgb) {
    assert!(
        crate::pages::is_like(found, expected),
        "{found:?} is not {expected:?}"
    );
}
