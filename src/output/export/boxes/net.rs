//! The flat shapes that fold up into boxes.
//!
//! A net is a tree of panels, each attached by a fold to an edge of its parent. Its outline is
//! found by walking round that tree.

use crate::sheet::{Area, Line, Point, TOLERANCE, X, Y, closed_edges};
use crate::units::Size;

const GLUE_FLAP: f64 = 10.0;
/// The length of the flap that tucks in to close a box.
const TUCK: f64 = 14.0;
/// How far a flap's sides slope in, so that it slides past its neighbours.
const TAPER: f64 = 2.0;
const NOTCH_RADIUS: f64 = 8.0;

/// The edges of the first panel.
const TOP: usize = 0;
const RIGHT: usize = 1;
const BOTTOM: usize = 2;
const LEFT: usize = 3;
/// The edges of any other panel, counted from its fold: the one across from it, and the two at its
/// ends.
const OPPOSITE: usize = 2;
const ENDS: [usize; 2] = [1, 3];

/// Width, height and depth, inside.
pub type InnerSize = [f64; 3];

/// What a panel is for, which decides its shape and what is printed on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelRole {
    /// A large outer panel, with a picture.
    Cover,
    /// A narrow outer panel, with the title.
    Wall,
    /// Goes inside, loose.
    Flap,
    /// Goes inside, glued by its printed side.
    Glue,
}

/// One flat part of a box, bounded by cuts and folds.
#[derive(Debug)]
pub struct Panel {
    /// Clockwise. But for the first panel, the first two are the ends of the fold that it hangs
    /// from.
    pub corners: Vec<Point>,
    pub role: PanelRole,
}

/// A box unfolded. The first panel is the root of the tree, and each other comes after its parent.
#[derive(Debug)]
pub struct Net {
    pub panels: Vec<Panel>,
}

impl Panel {
    pub fn edges(&self) -> impl Iterator<Item = Line> {
        closed_edges(&self.corners)
    }

    pub fn area(&self) -> Area {
        bounds(self.corners.iter())
    }

    /// The fold that joins it to its parent.
    pub fn hinge(&self) -> Line {
        [self.corners[0], self.corners[1]]
    }
}

impl Net {
    /// Closed at the bottom with glue, and at the top with a lid that tucks in behind a thumb
    /// notch.
    pub fn tuck_box([width, height, depth]: InnerSize) -> Net {
        let mut net = Net::starting_with(width, height);
        let side = net.attach(0, RIGHT, depth, PanelRole::Wall);
        let front = net.attach(side, OPPOSITE, width, PanelRole::Cover);
        let far_side = net.attach(front, OPPOSITE, depth, PanelRole::Wall);
        net.attach(0, LEFT, GLUE_FLAP.min(depth - 0.5), PanelRole::Glue);
        for (edge, role) in [(TOP, PanelRole::Flap), (BOTTOM, PanelRole::Glue)] {
            let lid = net.attach(0, edge, depth, PanelRole::Wall);
            net.attach(lid, OPPOSITE, TUCK.min(height / 3.0), role);
        }
        let dust_flap = depth.min(TUCK).min(width / 2.0 - 0.5);
        for wall in [side, far_side] {
            for edge in ENDS {
                net.attach(wall, edge, dust_flap, PanelRole::Flap);
            }
        }
        net.notch(front, NOTCH_RADIUS.min(width / 5.0).min(height / 4.0));
        net.moved_to_origin()
    }

    /// Open at the top. A lid is a slightly larger one.
    pub fn tray([width, height, depth]: InnerSize) -> Net {
        let mut net = Net::starting_with(width, height);
        let walls =
            [TOP, RIGHT, BOTTOM, LEFT].map(|edge| net.attach(0, edge, depth, PanelRole::Wall));
        let flap = GLUE_FLAP.min(depth).min(height / 2.0);
        for wall in [walls[TOP], walls[BOTTOM]] {
            for edge in ENDS {
                net.attach(wall, edge, flap, PanelRole::Glue);
            }
        }
        net.moved_to_origin()
    }

    pub fn size(&self) -> Size {
        let [width, height] = self.bounds().end;
        Size::new(width, height)
    }

    pub fn folds(&self) -> impl Iterator<Item = Line> {
        self.panels[1..].iter().map(Panel::hinge)
    }

    /// The edge of the whole net, as one closed line.
    pub fn outline(&self) -> Vec<Point> {
        let mut outline = Vec::new();
        for edge in self.panels[0].edges() {
            self.trace(edge, &mut outline);
        }
        outline
    }

    /// Follows an edge, or else goes round the panel that hangs from it.
    fn trace(&self, [from, to]: Line, outline: &mut Vec<Point>) {
        let is_attached =
            |panel: &&Panel| same(panel.corners[0], to) && same(panel.corners[1], from);
        let Some(child) = self.panels[1..].iter().find(is_attached) else {
            outline.push(from);
            return;
        };
        for edge in child.edges().skip(1) {
            self.trace(edge, outline);
        }
    }

    /// A net of one cover.
    fn starting_with(width: f64, height: f64) -> Net {
        Net {
            panels: vec![Panel {
                corners: Area::new([0.0; 2], [width, height]).corners().into(),
                role: PanelRole::Cover,
            }],
        }
    }

    /// Adds a panel that folds along one edge of another, and gives its index.
    fn attach(&mut self, parent: usize, edge: usize, reach: f64, role: PanelRole) -> usize {
        let corners = &self.panels[parent].corners;
        let to = corners[edge];
        let from = corners[(edge + 1) % 4];
        let length = (to[X] - from[X]).hypot(to[Y] - from[Y]);
        let [x, y] = [X, Y].map(|axis| (to[axis] - from[axis]) / length);
        let taper = if matches!(role, PanelRole::Flap | PanelRole::Glue) {
            TAPER.min(length / 4.0)
        } else {
            0.0
        };
        let far = |near: Point, inward: f64| {
            [
                near[X] - y * reach + x * inward,
                near[Y] + x * reach + y * inward,
            ]
        };
        self.panels.push(Panel {
            corners: vec![from, to, far(to, -taper), far(from, taper)],
            role,
        });
        self.panels.len() - 1
    }

    /// Cuts a half circle from the top edge of a panel that hangs by its left.
    fn notch(&mut self, panel: usize, radius: f64) {
        const STEPS: u32 = 24;
        let area = self.panels[panel].area();
        let point = |step| {
            let (sin, cos) = (std::f64::consts::PI * f64::from(step) / f64::from(STEPS)).sin_cos();
            [
                area.centre()[X] - radius * cos,
                area.start[Y] + radius * sin,
            ]
        };
        self.panels[panel]
            .corners
            .splice(2..2, (0..=STEPS).map(point));
    }

    fn bounds(&self) -> Area {
        bounds(self.panels.iter().flat_map(|panel| &panel.corners))
    }

    /// Shifts the net so that its bounding box starts at (0, 0).
    fn moved_to_origin(mut self) -> Net {
        let start = self.bounds().start;
        for corner in self.panels.iter_mut().flat_map(|panel| &mut panel.corners) {
            *corner = [X, Y].map(|axis| corner[axis] - start[axis]);
        }
        self
    }
}

fn same(a: Point, b: Point) -> bool {
    (a[X] - b[X]).hypot(a[Y] - b[Y]) < TOLERANCE
}

fn bounds<'a>(points: impl Iterator<Item = &'a Point>) -> Area {
    points
        .map(|point| Area::new(*point, [0.0; 2]))
        .reduce(Area::union)
        .expect("a panel has corners")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a panel's corners go when every fold between it and the first panel is bent square.
    fn folded(net: &Net, mut index: usize) -> Vec<[f64; 3]> {
        let mut points: Vec<[f64; 3]> = net.panels[index]
            .corners
            .iter()
            .map(|[x, y]| [*x, *y, 0.0])
            .collect();
        while index > 0 {
            let [from, to] = net.panels[index].hinge();
            let across = if (from[X] - to[X]).abs() < TOLERANCE {
                X
            } else {
                Y
            };
            let outward = (net.panels[index].area().centre()[across] - from[across]).signum();
            for point in &mut points {
                (point[across], point[2]) = (
                    from[across] - outward * point[2],
                    outward * (point[across] - from[across]),
                );
            }
            index = net
                .panels
                .iter()
                .position(|panel| panel.edges().any(|[a, b]| same(a, to) && same(b, from)))
                .unwrap();
        }
        let [x, y] = net.panels[0].corners[0];
        points
            .iter()
            .map(|point| [point[X] - x, point[Y] - y, point[2]])
            .collect()
    }

    /// The sides of a box of this size that the outer panels cover exactly, each as an axis and
    /// whether at its end.
    fn closed_sides(net: &Net, inside: InnerSize) -> Vec<(usize, bool)> {
        let mut sides = Vec::new();
        for (index, panel) in net.panels.iter().enumerate() {
            let points = folded(net, index);
            let span = |axis: usize| {
                points
                    .iter()
                    .fold([f64::MAX, f64::MIN], |[low, high], point| {
                        [low.min(point[axis]), high.max(point[axis])]
                    })
            };
            assert!(
                (0..3)
                    .all(|axis| span(axis)[0] > -TOLERANCE
                        && span(axis)[1] < inside[axis] + TOLERANCE),
                "{panel:?} sticks out"
            );
            let flat = (0..3)
                .find(|axis| span(*axis)[1] - span(*axis)[0] < TOLERANCE)
                .unwrap();
            assert!(
                [0.0, inside[flat]]
                    .iter()
                    .any(|side| (span(flat)[0] - side).abs() < TOLERANCE),
                "{panel:?} is in the way"
            );
            if matches!(panel.role, PanelRole::Cover | PanelRole::Wall) {
                assert!(
                    (0..3).all(|axis| axis == flat || same(span(axis), [0.0, inside[axis]])),
                    "{panel:?} leaves a gap"
                );
                sides.push((flat, span(flat)[0] > TOLERANCE));
            }
        }
        sides.sort();
        sides
    }

    #[test]
    fn nets_fold_into_boxes_whose_edges_meet() {
        let all: Vec<_> = (0..3)
            .flat_map(|axis| [(axis, false), (axis, true)])
            .collect();
        for inside in [[65.0, 90.4, 12.3], [42.5, 64.5, 60.0], [15.0, 15.0, 6.0]] {
            assert_eq!(closed_sides(&Net::tuck_box(inside), inside), all);
            assert_eq!(closed_sides(&Net::tray(inside), inside), all[..5]);
        }
    }

    #[test]
    fn the_outline_holds_every_panel_once() {
        // Twice the area, by the shoelace formula.
        let area = |points: &[Point]| {
            points
                .iter()
                .zip(points.iter().cycle().skip(1))
                .map(|(a, b)| a[X] * b[Y] - b[X] * a[Y])
                .sum::<f64>()
        };
        for net in [
            Net::tuck_box([65.0, 90.4, 12.3]),
            Net::tray([50.0, 50.0, 20.0]),
        ] {
            let panels: f64 = net.panels.iter().map(|panel| area(&panel.corners)).sum();
            assert!((area(&net.outline()) - panels).abs() < 0.01);
        }
    }
}
