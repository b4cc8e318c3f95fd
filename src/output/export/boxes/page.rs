//! A net on its sheet, with the title, pictures and marks.

use super::net::{Net, Panel, PanelRole};
use crate::diag::Findings;
use crate::face::scene::{Colour, Node, Path, PathBuilder, Transform};
use crate::face::{self, Renderer};
use crate::game::{Game, Ink, Print};
use crate::output::draw::{GREY, box_path, centred, centred_text, lines, placed, translated};
use crate::output::export::faces::Face;
use crate::output::export::vector::{self, CutFile};
use crate::output::pdf::Page;
use crate::output::words::Words;
use crate::sheet::{Area, Point, TOLERANCE, X, Y};
use crate::units::{POKER, Size};

/// The strip at the foot of the sheet that says what the marks mean.
const LEGEND_HEIGHT: f64 = 6.0;
const CUT_WIDTH: f32 = 0.25;
const FOLD_WIDTH: f32 = 0.2;
const FOLD_DASHES: [f32; 2] = [2.0, 1.5];
const FOLD_COLOUR: Colour = Colour::opaque([0, 0, 255]);
const HATCH_PITCH: f64 = 2.5;

/// One part of a box, with what is printed on it.
pub struct BoxDesign<'a> {
    pub name: String,
    pub net: Net,
    /// For the covers, in order. With none, the net is left white.
    pub pictures: Vec<Face<'a>>,
}

/// The net's lines alone, for a cutting machine.
pub fn cut_file(net: &Net) -> CutFile {
    CutFile {
        size: net.size(),
        cuts: vec![vector::polygon(&net.outline())],
        folds: net.folds().collect(),
    }
}

/// Takes a net to the middle of the paper, turned if it must be. `None` if it does not fit.
pub fn position(print: &Print, net: &Net) -> Option<Transform> {
    let mut room = Area::printable(print);
    room.end[Y] -= LEGEND_HEIGHT;
    let size = net.size();
    let fits = |size: &Size| {
        size.width < room.length(X) + TOLERANCE && size.height < room.length(Y) + TOLERANCE
    };
    let turns = [size, size.rotated()].iter().position(fits)?;
    Some(centred(placed(turns as u8, room.centre()), size))
}

impl BoxDesign<'_> {
    /// The art, then the hatching, folds and cuts over it, and the legend.
    pub fn page(&self, game: &Game) -> Page {
        let words = Words::of(&game.lang);
        let mut nodes = if self.pictures.is_empty() {
            Vec::new()
        } else {
            self.themed_art(game)
                .unwrap_or_else(|| self.plain_art(game))
        };
        for panel in self
            .net
            .panels
            .iter()
            .filter(|panel| panel.role == PanelRole::Glue)
        {
            nodes.extend(polygon(&panel.corners).map(|outline| hatched(outline, panel.area())));
        }
        nodes.extend(lines(
            self.net.folds(),
            FOLD_COLOUR,
            FOLD_WIDTH,
            &FOLD_DASHES,
        ));
        nodes.extend(
            polygon(&self.net.outline())
                .map(|outline| Node::stroked(outline, Colour::BLACK, CUT_WIDTH, &[])),
        );
        let mut nodes = vec![Node::transformed(
            position(&game.print, &self.net).unwrap_or_default(),
            nodes,
        )];
        nodes.extend(legend(Area::printable(&game.print), words));
        Page {
            bookmark: Some(self.name.clone()),
            ..Page::new(game.print.paper, nodes)
        }
    }

    /// Art in the pieces' design, if that has a back: the back on the first cover and the walls,
    /// and a piece on the other cover.
    fn themed_art(&self, game: &Game) -> Option<Vec<Node>> {
        /// The design is at most this many units across a wall, which leaves room for the title.
        const WALL_UNITS: f64 = 26.0;
        let design = &self.pictures[0].component.styling.design;
        if !design.has_back() {
            return None;
        }
        let renderer = Renderer::of(game, &mut Findings::default());
        let mut bleeds = Vec::new();
        let mut nodes = Vec::new();
        let mut covers = 0;
        for panel in self.outer_panels() {
            let area = panel.area();
            let is_cover = panel.role == PanelRole::Cover;
            let turns = if is_cover { 0 } else { self.turns(panel) };
            let size = Size::new(area.length(X), area.length(Y));
            let size = if turns % 2 == 1 { size.rotated() } else { size };
            let unit = if is_cover {
                size.width.min(size.height) / POKER.width
            } else {
                (size.height / WALL_UNITS).min(1.0)
            };
            covers += usize::from(is_cover);
            let shows_a_piece = is_cover && covers == 2;
            let title = if shows_a_piece {
                ""
            } else {
                &game.printed_title
            };
            let scene = face::design::cover(game, &renderer, design, title, size, unit)?;
            let place = centred(placed(turns, area.centre()), size);
            let art = || vec![Node::transformed(place, vec![Node::Scene(scene.clone())])];
            bleeds.push(Node::clipped(box_path(area.grown(1.0)), art()));
            nodes.push(Node::clipped(box_path(area), art()));
            if shows_a_piece {
                nodes.push(fitted(&self.pictures[0], area.grown(-0.11 * size.width)));
            }
        }
        // Every panel's bleed lies under all of the panels.
        bleeds.append(&mut nodes);
        Some(bleeds)
    }

    /// The panels that are seen when the box is closed.
    fn outer_panels(&self) -> impl Iterator<Item = &Panel> {
        self.net
            .panels
            .iter()
            .filter(|panel| matches!(panel.role, PanelRole::Cover | PanelRole::Wall))
    }

    /// The quarter turns of a wall's words. Their tops are towards the first cover, so that they
    /// are upright when that is uppermost.
    fn turns(&self, wall: &Panel) -> u8 {
        let across = if wall.hinge()[0][X] == wall.hinge()[1][X] {
            X
        } else {
            Y
        };
        let is_after = wall.area().centre()[across] > self.net.panels[0].area().centre()[across];
        match (across, is_after) {
            (X, false) => 1,
            (X, true) => 3,
            (_, false) => 2,
            (_, true) => 0,
        }
    }

    /// Art for a design with no back: a tint, the title on every outer panel, and a piece on each
    /// cover.
    fn plain_art(&self, game: &Game) -> Vec<Node> {
        let (ink, tint) = match game.print.ink {
            Ink::Colour if game.print.is_low_ink => {
                (game.accent.map(|part| part / 4 * 3), [255; 3])
            }
            Ink::Colour => (
                game.accent.map(|part| part / 4 * 3),
                game.accent.map(|part| 255 - (255 - part) / 5),
            ),
            Ink::Grey | Ink::Outline => ([0; 3], [255; 3]),
        };
        let title = |size: f64, centre: Point, turns: u8, length: f64| {
            centred_text(
                &game.printed_title,
                size as f32,
                Colour::opaque(ink),
                centre,
                turns,
                0.86 * length,
            )
        };
        let tinted =
            |panel: &Panel| Node::filled(box_path(panel.area().grown(1.0)), Colour::opaque(tint));
        let mut nodes: Vec<Node> = self.outer_panels().map(tinted).collect();
        let mut pictures = self.pictures.iter();
        for panel in self.outer_panels() {
            let mut area = panel.area();
            let width = area.length(X);
            let height = area.length(Y);
            if panel.role == PanelRole::Cover
                && let Some(picture) = pictures.next()
            {
                let centre = [area.centre()[X], area.start[Y] + height * 0.17];
                nodes.push(title(height * 0.1, centre, 0, width));
                area.start[Y] += height * 0.22;
                nodes.push(fitted(picture, area.grown(-0.07 * width.min(height))));
                continue;
            }
            let turns = self.turns(panel);
            let across = if turns % 2 == 1 { X } else { Y };
            nodes.push(title(
                (area.length(across) * 0.45).min(7.0),
                area.centre(),
                turns,
                area.length(1 - across),
            ));
        }
        nodes
    }
}

/// The piece, as large as fits in the middle of `area`.
fn fitted(picture: &Face, area: Area) -> Node {
    let size = picture.component.size;
    let shape = picture.component.shape;
    let scale = (area.length(X) / size.width).min(area.length(Y) / size.height) as f32;
    let transform = centred(placed(0, area.centre()).pre_scale(scale, scale), size);
    Node::transformed(
        transform,
        vec![Node::clipped(
            face::outline(shape, size, 0.0),
            picture.cut_out(),
        )],
    )
}

fn polygon(corners: &[Point]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(corners[0][X] as f32, corners[0][Y] as f32);
    for [x, y] in &corners[1..] {
        path.line_to(*x as f32, *y as f32);
    }
    path.close();
    path.finish()
}

/// Diagonal hatching inside an outline, which marks where glue goes.
fn hatched(outline: Path, area: Area) -> Node {
    let strokes =
        (0..((area.length(X) + area.length(Y)) / HATCH_PITCH).ceil() as u32).map(|index| {
            let x = area.start[X] + f64::from(index) * HATCH_PITCH;
            [[x, area.start[Y]], [x - area.length(Y), area.end[Y]]]
        });
    Node::clipped(
        outline,
        lines(strokes, GREY, 0.12, &[]).into_iter().collect(),
    )
}

/// A sample and a word for each kind of mark, at the foot of the page.
fn legend(printable: Area, words: &Words) -> Vec<Node> {
    const ENTRY_WIDTH: f64 = 34.0;
    let sample = |index: u32| {
        Area::new(
            [
                printable.centre()[X] + (f64::from(index) - 1.5) * ENTRY_WIDTH,
                printable.end[Y] - 4.0,
            ],
            [12.0, 3.5],
        )
    };
    let line = |index: u32| [sample(index).line_at(Y, sample(index).centre()[Y])];
    let mut nodes = vec![hatched(box_path(sample(2)), sample(2))];
    nodes.extend(lines(line(0), Colour::BLACK, CUT_WIDTH, &[]));
    nodes.extend(lines(line(1), FOLD_COLOUR, FOLD_WIDTH, &FOLD_DASHES));
    for (word, index) in words.box_key.iter().zip(0..) {
        let [x, y] = sample(index).end;
        let (label, _) = face::label(word, 3.0, GREY);
        nodes.push(translated([x + 2.0, y - 0.7], vec![label]));
    }
    nodes
}
