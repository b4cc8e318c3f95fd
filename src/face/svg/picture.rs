//! A picture that has been lifted out of a document. How large it prints decides how many of its pixels are kept.

use roxmltree::Node as Element;
use svgtypes::AspectRatio;

use super::Task;
use crate::diag::{Code, Finding, Result};
use crate::face::picture::{Fitted, Place};
use crate::face::scene::{Colour, Rect};
use crate::game::Picture;

pub struct LiftedPicture {
    pub picture: Picture,
    pub area: Rect,
    pub aspect: AspectRatio,
    /// For an icon that takes the colour of text.
    pub colour: Colour,
    /// The scale that it was last fitted for, and how that came out.
    pub fitted: Option<(f32, Result<Fitted>)>,
}

impl LiftedPicture {
    /// `scale` is the millimetres in one unit. A picture that cannot be shown gives only findings.
    pub fn at_scale(
        &mut self,
        task: &Task,
        element: Element,
        scale: f32,
    ) -> Result<(Option<Fitted>, Vec<Finding>)> {
        let scale = scale.max(1e-9);
        let (_, fitted) = match self
            .fitted
            .take()
            .filter(|(known, _)| (known / scale - 1.0).abs() < 0.01)
        {
            Some(known) => self.fitted.insert(known),
            None => {
                let fitted = task.with_folders(element, &self.picture, |folders| {
                    let place = Place {
                        area: self.area,
                        aspect: self.aspect,
                        scale,
                        bleed: 0.0,
                        folders,
                        depth: task.depth,
                    };
                    task.renderer.show(&self.picture, &place, || self.colour)
                });
                self.fitted.insert((scale, fitted))
            }
        };
        match fitted.clone() {
            Ok(mut fitted) => {
                let findings = std::mem::take(&mut fitted.findings);
                Ok((Some(fitted), findings))
            }
            Err(findings)
                if findings
                    .iter()
                    .any(|finding| finding.code == Code::LimitExceeded) =>
            {
                Err(findings.or_at(&task.locate(element)))
            }
            Err(findings) => Ok((None, findings.into_iter().collect())),
        }
    }
}
