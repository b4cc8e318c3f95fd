//! Warns of a picture whose aspect ratio is far from that of its place, so that it is cropped or
//! stretched.

use std::fmt::Display;

use crate::diag::{Code, Finding};
use crate::face::scene::Rect;
use crate::game::Picture;

/// The share of a picture that may be cut off, and by which it may be stretched, without a warning.
const MAX_CROP: f32 = 0.25;
const MAX_STRETCH: f32 = 0.05;

/// The quotient of two aspect ratios, taken so that it is at least 1.
fn mismatch((width, height): (f32, f32), (other_width, other_height): (f32, f32)) -> f32 {
    let ratio = width / height / (other_width / other_height);
    ratio.max(1.0 / ratio)
}

/// Whether a quarter turn brings a picture clearly nearer to its piece's shape.
pub fn fits_better_turned(picture: (f32, f32), piece: (f32, f32)) -> bool {
    mismatch(picture, piece) > mismatch((picture.1, picture.0), piece) * 1.2
}

/// The warning, if any, for a picture of `size` that lies at `target` and is seen through `area`.
pub fn warning(picture: &Picture, size: (f32, f32), target: Rect, area: Rect) -> Option<Finding> {
    // The game has said what it wants.
    if picture.fit.is_some() || picture.crop != [0.0; 4] {
        return None;
    }
    let name = if picture.file.starts_with("data:") {
        "an embedded picture".into()
    } else {
        format!("`{}`", picture.file)
    };
    let kept =
        (area.width() / target.width()).min(1.0) * (area.height() / target.height()).min(1.0);
    if 1.0 - kept > MAX_CROP + 1e-3 {
        let turn = if fits_better_turned(size, (area.width(), area.height())) {
            "turn it with `rotate = 90`, "
        } else {
            ""
        };
        let hint = format!(
            "{name} loses {:.0}%: {turn}show it all with `fit = \"contain\"`, choose the part \
             with `crop`, or accept it with `fit = \"cover\"`",
            100.0 * (1.0 - kept)
        );
        let message =
            "a picture has another shape than its place, and over a quarter of it is cut off";
        return Some(Finding::new(Code::PictureCropped, message).hint(hint));
    }
    let fix = "remove preserveAspectRatio=\"none\", or give the picture a `fit`";
    stretched(&name, size, (target.width(), target.height()), fix)
}

/// The warning, if any, for a drawing of one size that is stretched to another.
pub fn stretched(
    name: impl Display,
    from: (f32, f32),
    to: (f32, f32),
    fix: impl Display,
) -> Option<Finding> {
    let stretch = mismatch(from, to) - 1.0;
    if stretch > MAX_STRETCH + 1e-3 {
        let message = "a picture has another shape than its place, and is stretched to fill it";
        let hint = format!("{name} is stretched by {:.0}%: {fix}", 100.0 * stretch);
        return Some(Finding::new(Code::PictureStretched, message).hint(hint));
    }
    None
}
