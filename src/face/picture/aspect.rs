//! Pictures whose shape is not that of their place.

use std::fmt::Display;

use crate::diag::{Code, Finding};
use crate::face::scene::Rect;
use crate::game::Picture;

/// The share of a picture that may be cut off, and by which it may be stretched, without a warning.
const MOST_LOST: f32 = 0.25;
const MOST_STRETCHED: f32 = 0.05;

/// How many times wider, for its height, the wider of two shapes is.
fn mismatch((width, height): (f32, f32), (other_width, other_height): (f32, f32)) -> f32 {
    let ratio = width / height / (other_width / other_height);
    ratio.max(1.0 / ratio)
}

/// Whether a quarter turn brings a picture clearly nearer to its piece's shape.
pub fn lies_across(picture: (f32, f32), piece: (f32, f32)) -> bool {
    mismatch(picture, piece) > mismatch((picture.1, picture.0), piece) * 1.2
}

/// The warning, if any, for a picture of `size` that lies at `target` and is seen through `area`.
pub fn warning(picture: &Picture, size: (f32, f32), target: Rect, area: Rect) -> Option<Finding> {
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
    if 1.0 - kept > MOST_LOST + 1e-3 {
        let turn = if lies_across(size, (area.width(), area.height())) {
            "turn it with `rotate = 90`, "
        } else {
            ""
        };
        let hint = format!(
            "{name} loses {:.0}%: {turn}show it all with `fit = \"contain\"`, choose the part with `crop`, or accept \
             it with `fit = \"cover\"`",
            100.0 * (1.0 - kept)
        );
        let message =
            "a picture has another shape than its place, and over a quarter of it is cut off";
        return Some(Finding::new(Code::PictureCropped, message).hint(hint));
    }
    let mend = "remove preserveAspectRatio=\"none\", or give the picture a `fit`";
    stretched(&name, size, (target.width(), target.height()), mend)
}

/// The warning, if any, for a drawing of one size that is stretched to another.
pub fn stretched(
    name: impl Display,
    from: (f32, f32),
    to: (f32, f32),
    mend: impl Display,
) -> Option<Finding> {
    let stretch = mismatch(from, to) - 1.0;
    (stretch > MOST_STRETCHED + 1e-3).then(|| {
        Finding::new(
            Code::PictureStretched,
            "a picture has another shape than its place, and is stretched to fill it",
        )
        .hint(format!(
            "{name} is stretched by {:.0}%: {mend}",
            100.0 * stretch
        ))
    })
}
