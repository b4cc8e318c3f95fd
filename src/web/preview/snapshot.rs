//! One drawing of a game: a list for the page, and scenes that become SVG only when the page
//! asks for them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::diag::Findings;
use crate::face::scene::{
    Colour, FillRule, Node, Paint, PaintedPath, PathBuilder, Scene, Stroke, with_bleed,
};
use crate::face::{self, Piece};
use crate::game::{Choice, Game, design};
use crate::output::pdf::Page;
use crate::output::sheets::SheetPainter;
use crate::press::{PressJob, Proof, press};
use crate::units::Size;
use crate::web::identity::Identities;

pub struct Snapshot {
    pub json: Value,
    images: Images,
}

/// Scenes with their bleeds, by name. A name always stands for the same picture, so the browser may
/// keep it.
#[derive(Default)]
struct Images(HashMap<String, (Arc<Scene>, f64)>);

impl Snapshot {
    /// Also gives all that the print checks find.
    pub fn draw(game: &Game, identities: &Identities) -> (Snapshot, Findings) {
        let Proof {
            pieces,
            stacks,
            rulebook: rules,
            findings,
            ..
        } = press(game, PressJob::EVERYTHING);
        let mut images = Images::default();
        let components: Vec<Value> = pieces
            .chunk_by(|a, b| a.component == b.component)
            .map(|pieces| images.component(game, pieces, identities))
            .collect();
        let painter = SheetPainter::new(game, &pieces, &stacks);
        let mut sheets = Vec::new();
        for sheet in stacks.iter().flat_map(|stack| &stack.sheets) {
            let front = images.page(format!("Sheet {}", sheet.number), painter.front(sheet));
            let back = painter
                .back(sheet)
                .map(|page| images.page(format!("Sheet {}, back", sheet.number), page));
            sheets.extend(std::iter::once(front).chain(back));
        }
        let pages = rules.into_iter().flat_map(|rules| rules.pages).zip(1..);
        let rulebook: Vec<Value> = pages
            .map(|(page, number)| images.page(format!("Page {number}"), page))
            .collect();
        // A component with no copies has no pieces, and a design would change nothing of it.
        let is_designed = pieces
            .iter()
            .any(|piece| game.components[piece.component].front.is_none());
        let mut designs = Vec::new();
        if is_designed {
            designs.extend(design::all().iter().map(|design| &design.name));
        }
        let json = json!({
            "title": game.title,
            "designs": designs,
            "design": game.selection.design,
            "components": components,
            "sheets": sheets,
            "rulebook": rulebook,
        });
        (Snapshot { json, images }, findings)
    }

    pub fn svg(&self, name: &str) -> Option<String> {
        let (scene, bleed) = self.images.0.get(name)?;
        Some(face::to_svg(&scene.nodes, with_bleed(scene.size, *bleed)))
    }
}

impl Images {
    /// Adds the pieces of one component, and returns its JSON.
    fn component(&mut self, game: &Game, pieces: &[Piece], identities: &Identities) -> Value {
        let component = &game.components[pieces[0].component];
        let bleed = component.layout.bleed;
        let mut add = |scene: &Arc<Scene>| {
            let fingerprint = face::fingerprint(scene);
            let name = format!(
                "{fingerprint:016x}-{bleed}-{}-{}.svg",
                scene.size.width, scene.size.height
            );
            self.0.insert(name.clone(), (scene.clone(), bleed));
            name
        };
        let mut overlays = HashMap::new();
        let describe = |piece: &Piece| {
            let Size { width, height } = piece.as_cut.size;
            let overlay = overlays.entry([width, height].map(f64::to_bits));
            let overlay = overlay.or_insert_with(|| add(&Arc::new(guides(piece, game.print.safe))));
            let front = add(&piece.front);
            let back = piece.back.as_ref().map(&mut add);
            json!({
                "id": identities.of(piece.component, piece.row).map(|id| id.to_string()),
                "name": component.row_name(piece.row),
                "count": component.rows[piece.row].count,
                "front": front,
                "back": back,
                "width": width + 2.0 * bleed,
                "height": height + 2.0 * bleed,
                "guides": overlay,
            })
        };
        let rows: Vec<Value> = pieces.iter().map(describe).collect();
        json!({
            "name": component.name,
            "kind": component.kind.name(),
            "size": component.size.to_string(),
            "width": rows[0]["width"],
            "height": rows[0]["height"],
            "guides": rows[0]["guides"],
            "rows": rows,
        })
    }

    /// Hashing every page would slow each save, and a save changes most of them, so a page is
    /// named by the clock.
    fn page(&mut self, label: String, page: Page) -> Value {
        let clock = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_micros();
        let name = format!("page-{clock:x}-{}.svg", self.0.len());
        self.0.insert(
            name.clone(),
            (Arc::new(Scene::new(page.size, page.nodes)), 0.0),
        );
        json!({"label": label, "image": name, "width": page.size.width, "height": page.size.height})
    }
}

/// What lies over a piece: a veil on the bleed, the cut line and the dashed safe line.
fn guides(piece: &Piece, safe: f64) -> Scene {
    const CUT_COLOUR: [u8; 3] = [0xe0, 0x21, 0x8a];
    const SAFE_COLOUR: [u8; 3] = [0x00, 0x9e, 0xd8];
    const VEIL: Colour = Colour {
        rgb: [255; 3],
        opacity: 0.55,
    };
    // A line is this many times thinner than the piece is long, and at least so many millimetres.
    const LINES_PER_PIECE: f64 = 400.0;
    const MIN_LINE_WIDTH: f64 = 0.2;
    const DASH_IN_WIDTHS: f32 = 5.0;

    let component = &piece.as_cut;
    let longer_side = component.size.width.max(component.size.height);
    let width = (longer_side / LINES_PER_PIECE).max(MIN_LINE_WIDTH) as f32;
    let line = |path, rgb, dashes| {
        let stroke = Stroke {
            width,
            ..Stroke::default()
        };
        PaintedPath {
            path,
            fill: None,
            stroke: Some((Colour::opaque(rgb), stroke)),
            dashes,
        }
    };

    let mut shapes = Vec::new();
    let mut bleed = PathBuilder::new();
    bleed.push_rect(with_bleed(component.size, component.layout.bleed));
    bleed.push_path(&piece.cut_line());
    if let Some(path) = bleed.finish() {
        shapes.push(PaintedPath {
            path,
            fill: Some((Paint::Solid(VEIL), FillRule::EvenOdd)),
            stroke: None,
            dashes: None,
        });
    }
    shapes.push(line(piece.cut_line(), CUT_COLOUR, None));
    if component.net().is_none() {
        let path = face::outline(component.shape, component.size, -safe);
        let dashes = Some((vec![width * DASH_IN_WIDTHS; 2], 0.0));
        shapes.push(line(path, SAFE_COLOUR, dashes));
    }
    let nodes = shapes.into_iter().map(|shape| Node::Path(Box::new(shape)));
    Scene::new(component.size, nodes.collect())
}
