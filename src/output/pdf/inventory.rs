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
    /// What each glyph says, by its id.
    says: Vec<Option<&'a str>>,
}

impl<'a> Inventory<'a> {
    pub fn of(pages: &'a [Page]) -> Inventory<'a> {
        let mut inventory = Inventory::default();
        for page in pages.iter() {
            inventory.add(&page.nodes);
        }
        inventory
    }

    fn add(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Group(group) => {
                    for mask in group.mask.iter() {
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
                Node::Raster(raster) => drop(self.rasters.insert(raster.id, raster)),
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

    fn add_text(&mut self, run: &'a GlyphRun) {
        let used = self
            .fonts
            .entry(run.font.serial)
            .or_insert_with(|| UsedFont {
                font: &run.font,
                says: Vec::new(),
            });
        let mut start = 0;
        for glyph in &run.glyphs {
            let id = usize::from(glyph.id);
            let end = start + usize::from(glyph.text_len);
            if id >= used.says.len() {
                used.says.resize(id + 1, None);
            } else if used.says[id].is_some_and(
                |known| matches!((known.as_bytes(), &run.text.as_bytes()[start..end]), ([a], [b]) if a == b),
            ) {
                start = end;
                continue;
            }
            // One glyph may serve several characters, as a mirrored bracket does. It then says its own.
            let says = &run.text[start..end];
            if used.says[id].is_none_or(|known| {
                known.is_empty() || known != says && run.font.is_glyph_of(glyph.id, says)
            }) {
                used.says[id] = Some(says);
            }
            start = end;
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
    pub fn glyphs(&self) -> BTreeMap<u16, &'a str> {
        self.says
            .iter()
            .enumerate()
            .filter_map(|(id, says)| Some((id as u16, (*says)?)))
            .collect()
    }
}

fn address(scene: &Arc<Scene>) -> usize {
    Arc::as_ptr(scene) as usize
}
