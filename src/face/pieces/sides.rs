//! Draws the sides of one piece: a front and a back, or the panels of one that folds.

use std::sync::Arc;

use super::{PieceRenderer, assembly, overflow};
use crate::diag::{Code, Finding, Location};
use crate::face::scene::{Path, Scene};
use crate::face::{Piece, outline};
use crate::game::design::Role;
use crate::game::part::Net;
use crate::game::{Component, Overflow, Picture, Shape, Sides as Printed};
use crate::units::Size;

/// Draws one row, and collects its findings.
pub struct Sides<'a> {
    pub piece_renderer: &'a PieceRenderer<'a>,
    /// An index into the game's components.
    pub index: usize,
    /// Once a limit is met, the other sides stay blank.
    pub is_over_limit: bool,
    pub findings: Vec<Finding>,
}

impl Sides<'_> {
    /// Draws the row at this index.
    pub fn piece(&mut self, row: usize) -> Piece {
        let whole = &self.piece_renderer.game.components[self.index];
        let size = whole.size_of(row);
        let component = if size == whole.size {
            whole
        } else {
            &Component {
                size,
                ..whole.clone()
            }
        };
        let (front, back, panels) = if let Some(net) = component.net() {
            let (front, panels) = self.die(component, net);
            (front, None, panels)
        } else if let Some(depth) = component.foot(row) {
            let (front, panels) = self.standee(component, row, depth);
            (front, None, panels)
        } else {
            let front = self.front(component, row);
            match self.divided(component, row) {
                Some([front, back]) => (front, Some(back), Vec::new()),
                None => (front, self.back(component, row), Vec::new()),
            }
        };
        let own = || Arc::new(whole.as_cut(row));
        let usual = self.piece_renderer.as_cut[self.index].get_or_init(own);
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

    /// Both sides, if the front that was just drawn overflows, and may go on to the back.
    fn divided(&mut self, component: &Component, row: usize) -> Option<[Arc<Scene>; 2]> {
        let overflows = |findings: &[Finding]| {
            findings
                .iter()
                .any(|found| found.code == Code::TextOverflow)
        };
        let has_back = component.layout.sides != Printed::FrontOnly;
        let is_back_taken = || {
            let column = component.styling.column(Role::Answer);
            let answer = column.and_then(|column| component.rows[row].fields.get(column));
            answer.is_some_and(|answer| !answer.is_blank())
        };
        if component.overflow != Overflow::Back
            || !has_back
            || is_back_taken()
            || !overflows(&self.findings)
        {
            return None;
        }
        let undivided = std::mem::take(&mut self.findings);
        for sides in overflow::divisions(component, row) {
            self.findings.clear();
            let scenes = sides.map(|side| self.front(&side, row));
            if !overflows(&self.findings) {
                return Some(scenes);
            }
        }
        self.findings = undivided;
        None
    }

    /// The unfolded die, and a panel for each of its rows.
    fn die(&mut self, component: &Component, net: &Net) -> (Arc<Scene>, Vec<Arc<Scene>>) {
        let panels = self.faces(component, net);
        let mut faces = Vec::new();
        for (panel, row) in panels.iter().zip(component.listed_rows()) {
            faces.extend(std::iter::repeat_n(panel.clone(), row.count as usize));
        }
        (Arc::new(assembly::die(net, &faces)), panels)
    }

    /// The unfolded standee, and its front and back. `depth` is that of its foot.
    fn standee(
        &mut self,
        component: &Component,
        row: usize,
        depth: f64,
    ) -> (Arc<Scene>, Vec<Arc<Scene>>) {
        let front = self.front(component, row);
        let back = self.back(component, row).unwrap_or_else(|| front.clone());
        let foot = Component {
            size: Size::new(component.size.width, depth),
            ..component.clone()
        };
        let foot = self
            .side(&foot, row, "foot", None)
            .expect("a design always gives a face");
        let unfolded = assembly::standee(component, row, [&front, &back, &foot]);
        (Arc::new(unfolded), vec![front, back])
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
        let mut scenes = Vec::new();
        for row in 0..faces.rows.len() {
            let known = self.findings.len();
            scenes.push(self.front(&faces, row));
            for finding in &mut self.findings[known..] {
                finding.listed_row = Some(row);
            }
        }
        scenes
    }

    fn front(&mut self, component: &Component, row: usize) -> Arc<Scene> {
        let own = self.side(component, row, "front", component.front.as_ref());
        own.or_else(|| self.side(component, row, "front", None))
            .expect("a design always gives a face")
    }

    fn back(&mut self, component: &Component, row: usize) -> Option<Arc<Scene>> {
        let back = component.back.as_ref()?;
        // With no file named, the design draws it.
        let named = if component.styling.has_back {
            None
        } else {
            Some(back)
        };
        self.side(component, row, "back", named)
    }

    /// `None` if the row leaves the side's path blank. One that cannot be drawn is blank, and has
    /// an error.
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
            .piece_renderer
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
        let [front, back] = &self.panels[..] else {
            return self.clone();
        };
        if !self.as_cut.is_standee {
            return self.clone();
        }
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
        match self.as_cut.net() {
            Some(net) => assembly::polygon(&net.cut),
            None => outline(shape, size, 0.0),
        }
    }
}
