//! What a document's pages use, so that each font, picture and shared scene is stored once.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Page;
use crate::face::fonts::Font;
use crate::face::scene::{GlyphRun, Node, Paint, Raster, Scene};

/// Everything is in the order of first use, which fixes the names in the file.
#[derive(Default)]
pub struct Inventory<'a> {
    /// By address, with the number of places where each is drawn.
    pub scenes: IndexMap<usize, (&'a Scene, usize)>,
    pub rasters: IndexMap<u64, &'a Raster>,
    /// By serial.
    pub fonts: IndexMap<u64, UsedFont<'a>>,
}

pub struct UsedFont<'a> {
    pub font: &'a Font,
    /// The text that each used glyph stands for, by its id, for the font's map to Unicode.
    texts: Vec<Option<&'a str>>,
}

impl<'a> Inventory<'a> {
    pub fn of(pages: &'a [Page]) -> Inventory<'a> {
        let mut inventory = Inventory::default();
        for page in pages {
            inventory.add(&page.nodes);
        }
        inventory
    }

    /// Walks nodes, and into each scene the first time that it is met.
    fn add(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Group(group) => {
                    if let Some(mask) = &group.mask {
                        self.add(&mask.nodes);
                    }
                    self.add(&group.nodes);
                }
                Node::Path(shape) => {
                    if let Some((Paint::Pattern(pattern), _)) = &shape.fill {
                        self.add(&pattern.tile.nodes);
                    }
                }
                Node::Text(run) => self.add_text(run),
                Node::Raster(raster) => {
                    self.rasters.insert(raster.id, raster);
                }
                Node::Scene(scene) => {
                    let (_, uses) = self.scenes.entry(address(scene)).or_insert((scene, 0));
                    *uses += 1;
                    if *uses == 1 {
                        self.add(&scene.nodes);
                    }
                }
            }
        }
    }

    /// Notes a run's font, and the text of each of its glyphs.
    fn add_text(&mut self, run: &'a GlyphRun) {
        let used = self
            .fonts
            .entry(run.font.serial)
            .or_insert_with(|| UsedFont {
                font: &run.font,
                texts: Vec::new(),
            });
        let mut start = 0;
        for glyph in &run.glyphs {
            let id = usize::from(glyph.id);
            let range = start..start + usize::from(glyph.text_len);
            start = range.end;
            if id >= used.texts.len() {
                used.texts.resize(id + 1, None);
            }
            let known = used.texts[id];
            // This runs for every glyph drawn, and most repeat one ASCII letter.
            if let Some([byte]) = known.map(str::as_bytes)
                && let [own] = &run.text.as_bytes()[range.clone()]
                && byte == own
            {
                continue;
            }
            // One glyph may serve several characters, as a mirrored bracket does. It is then mapped
            // to its own.
            let text = &run.text[range];
            if known.is_none_or(|known| {
                known.is_empty() || (known != text && run.font.is_glyph_of(glyph.id, text))
            }) {
                used.texts[id] = Some(text);
            }
        }
    }

    /// The number of a scene's form. One that is drawn only once has none.
    pub fn form_of(&self, scene: &Arc<Scene>) -> Option<usize> {
        self.scenes
            .get_full(&address(scene))
            .filter(|(_, _, (_, uses))| *uses > 1)
            .map(|(index, ..)| index)
    }
}

impl<'a> UsedFont<'a> {
    /// The id and text of each used glyph.
    pub fn glyphs(&self) -> BTreeMap<u16, &'a str> {
        self.texts
            .iter()
            .enumerate()
            .filter_map(|(id, texts)| Some((id as u16, (*texts)?)))
            .collect()
    }
}

/// Scenes are the same if they are one allocation.
fn address(scene: &Arc<Scene>) -> usize {
    Arc::as_ptr(scene) as usize
}
