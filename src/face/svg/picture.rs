//! A picture that has been lifted out of a document. How large it prints decides how many of its
//! pixels are kept.

use roxmltree::Node as Element;
use svgtypes::AspectRatio;

use super::DrawRequest;
use crate::diag::{Code, Finding, Result};
use crate::face::picture::{FittedPicture, PictureSlot};
use crate::face::scene::{Colour, Rect};
use crate::game::Picture;

/// A picture reference, and the area in which it is shown.
pub struct LiftedPicture {
    pub picture: Picture,
    pub area: Rect,
    pub aspect: AspectRatio,
    /// For an icon that takes the colour of text.
    pub colour: Colour,
    /// The scale that it was last fitted for, and the result.
    pub fitted: Option<(f32, Result<FittedPicture>)>,
}

impl LiftedPicture {
    /// Fits the picture where one unit is `scale` millimetres. A picture that cannot be shown gives
    /// only findings; only a limit stops the whole drawing.
    pub fn at_scale(
        &mut self,
        task: &DrawRequest,
        element: Element,
        scale: f32,
    ) -> Result<(Option<FittedPicture>, Vec<Finding>)> {
        let scale = scale.max(1e-9);
        let is_near = |known: f32| (known / scale - 1.0).abs() < 0.01;
        let fitted = match &self.fitted {
            Some((known, fitted)) if is_near(*known) => fitted.clone(),
            _ => {
                let fitted = self.fit(task, element, scale);
                self.fitted = Some((scale, fitted.clone()));
                fitted
            }
        };
        let is_limit = |finding: &Finding| finding.code == Code::LimitExceeded;
        match fitted {
            Ok(mut fitted) => {
                let findings = std::mem::take(&mut fitted.findings);
                Ok((Some(fitted), findings))
            }
            Err(findings) if findings.iter().any(is_limit) => {
                Err(findings.or_at(&task.locate(element)))
            }
            Err(findings) => Ok((None, findings.into_iter().collect())),
        }
    }

    fn fit(&self, task: &DrawRequest, element: Element, scale: f32) -> Result<FittedPicture> {
        task.with_folders(element, &self.picture, |folders| {
            let place = PictureSlot {
                area: self.area,
                aspect: self.aspect,
                scale,
                bleed: 0.0,
                folders,
                depth: task.depth,
            };
            task.renderer.show(&self.picture, &place, || self.colour)
        })
    }
}
