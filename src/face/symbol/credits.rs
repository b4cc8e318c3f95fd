//! Whose drawings a scene shows, since their licences ask to be named.

use crate::face::scene::{Node, Paint};

/// Which sets of built-in drawings are used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Credits {
    pub emoji: bool,
    pub icons: bool,
}

impl Credits {
    /// For where there is room for only a few words.
    pub const EMOJI_IN_SHORT: &str = "Twemoji, CC BY 4.0";

    pub fn of(nodes: &[Node]) -> Credits {
        let own = |node: &Node| match node {
            Node::Scene(scene) => scene.credits,
            Node::Group(group) => Credits::of(&group.nodes),
            Node::Path(shape) => match &shape.fill {
                Some((Paint::Pattern(pattern), _)) => pattern.tile.credits,
                _ => Credits::default(),
            },
            _ => Credits::default(),
        };
        nodes.iter().map(own).collect()
    }

    /// A sentence for each set. They are plain ASCII, which any file can hold.
    pub fn lines(self) -> Vec<&'static str> {
        const EMOJI: &str = "Emoji: Twemoji (https://github.com/jdecked/twemoji), \
            copyright Twitter, Inc and other contributors, under CC BY 4.0 \
            (https://creativecommons.org/licenses/by/4.0/); any in grey or outline are changed.";
        const ICONS: &str = "Icons: Material Design Icons (https://pictogrammers.com), \
            by Pictogrammers, under the Apache License 2.0 \
            (https://www.apache.org/licenses/LICENSE-2.0).";
        let mut lines = Vec::new();
        if self.emoji {
            lines.push(EMOJI);
        }
        if self.icons {
            lines.push(ICONS);
        }
        lines
    }
}

impl FromIterator<Credits> for Credits {
    fn from_iter<I: IntoIterator<Item = Credits>>(all: I) -> Credits {
        let mut total = Credits::default();
        for credits in all {
            total.emoji |= credits.emoji;
            total.icons |= credits.icons;
        }
        total
    }
}
