//! Draws the sides of one piece: a front and a back, or the panels of one that folds.

use std::sync::Arc;

use super::{Drawer, assembly};
use crate::diag::{Code, Finding, Location};
use crate::face::scene::{Path, Scene};
use crate::face::{Piece, outline};
use crate::game::part::Net;
use crate::game::{Component, Picture, Row, Shape};
use crate::units::Size;

pub struct Sides<'a> {
    pub drawer: &'a Drawer<'a>,
    /// The component's.
    pub index: usize,
    /// Once a limit is met, the other sides stay blank.
    pub is_over_limit: bool,
    pub findings: Vec<Finding>,
}

impl Sides<'_> {
    pub fn piece(&mut self, row: usize) -> Piece {
        let whole = &self.drawer.game.components[self.index];
        let component = match whole.size_of(row) {
            size if size == whole.size => whole,
            size => &Component {
                size,
                ..whole.clone()
            },
        };
        let (front, back, panels) = if let Some(net) = component.net() {
            let faces = self.faces(component, net);
            let repeated =
                |(face, row): (&Arc<Scene>, &Row)| vec![face.clone(); row.count as usize];
            let all: Vec<_> = faces
                .iter()
                .zip(component.listed_rows())
                .flat_map(repeated)
                .collect();
            (Arc::new(assembly::die(net, &all)), None, faces)
        } else if let Some(depth) = component.foot(row) {
            let front = self.front(component, row);
            let back = self.back(component, row).unwrap_or_else(|| front.clone());
            let foot = Component {
                size: Size::new(component.size.width, depth),
                ..component.clone()
            };
            let foot = self
                .side(&foot, row, "foot", None)
                .expect("a design always gives a face");
            (
                Arc::new(assembly::standee(component, row, [&front, &back, &foot])),
                None,
                vec![front, back],
            )
        } else {
            (
                self.front(component, row),
                self.back(component, row),
                Vec::new(),
            )
        };
        let own = || Arc::new(whole.as_cut(row));
        let usual = self.drawer.as_cut[self.index].get_or_init(own);
        let as_cut = if usual.size == whole.cut_size(row) {
            usual.clone()
        } else {
            own()
        };
        Piece {
            component: self.index,
            row,
            front,
            back,
            panels,
            as_cut,
        }
    }

    /// One for each of a die's rows, as a square that holds the face however it is turned.
    fn faces(&mut self, die: &Component, net: &Net) -> Vec<Arc<Scene>> {
        let is_cube = net.faces[0].corners.len() == 4;
        let (side, shape) = if is_cube {
            (net.edge, Shape::Rectangle)
        } else {
            (2.0 * net.radii()[1], Shape::Circle)
        };
        let faces = Component {
            size: Size::new(side, side),
            shape,
            rows: die.listed_rows().into(),
            part: None,
            ..die.clone()
        };
        let face = |row: usize| {
            let known = self.findings.len();
            let scene = self.front(&faces, row);
            for finding in self.findings[known..].iter_mut() {
                finding.listed_row = Some(row);
            }
            scene
        };
        (0..faces.rows.len()).map(face).collect()
    }

    fn front(&mut self, component: &Component, row: usize) -> Arc<Scene> {
        let own = self.side(component, row, "front", component.front.as_ref());
        own.or_else(|| self.side(component, row, "front", None))
            .expect("a design always gives a face")
    }

    fn back(&mut self, component: &Component, row: usize) -> Option<Arc<Scene>> {
        let back = component.back.as_ref()?;
        self.side(
            component,
            row,
            "back",
            Some(back).filter(|_| !component.styling.has_back),
        )
    }

    /// `None` if the row leaves the side's path blank. One that cannot be drawn is blank, and has an error.
    fn side(
        &mut self,
        component: &Component,
        row: usize,
        side: &str,
        named: Option<&(Picture, Location)>,
    ) -> Option<Arc<Scene>> {
        let blank = || Arc::new(Scene::new(component.size, Vec::new()));
        if self.is_over_limit {
            return Some(blank());
        }
        let face = self
            .drawer
            .side(self.index, component, row, side, named)
            .transpose()?;
        let (scene, found) = face.unwrap_or_else(|found| (blank(), found.into_iter().collect()));
        self.is_over_limit = found
            .iter()
            .any(|finding| finding.code == Code::LimitExceeded);
        self.findings.extend(found);
        Some(scene)
    }
}

impl Piece {
    /// As it is seen in play: a standee's figure in place of its unfolded paper.
    pub fn on_table(&self) -> Piece {
        let ([front, back], true) = (&self.panels[..], self.as_cut.is_standee) else {
            return self.clone();
        };
        let as_cut = Arc::new(Component {
            size: front.size,
            ..(*self.as_cut).clone()
        });
        Piece {
            front: front.clone(),
            back: Some(back.clone()),
            as_cut,
            ..self.clone()
        }
    }

    /// The line along which it is cut out.
    pub fn cut_line(&self) -> Path {
        let Component { shape, size, .. } = *self.as_cut;
        self.as_cut.net().map_or_else(
            || outline(shape, size, 0.0),
            |net| assembly::polygon(&net.cut),
        )
    }
}
