//! Which pieces go on a pre-cut sheet.
//!
//! Those of its size and shape do. A deck of any other is an error, since the sheet was bought for
//! the cards. Boards, dice and other tokens go on plain paper.

use super::is_round;
use crate::diag::{Finding, Result};
use crate::game::{Choice, Component, ComponentKind, Game, Precut, Shape, Sides};
use crate::units::rounded;

/// Whether pieces of this component, as cut, go on the sheet.
pub fn takes(game: &Game, precut: &Precut, component: &Component, sides: Sides) -> Result<bool> {
    let Component {
        kind,
        name,
        size,
        shape,
        ..
    } = component;
    let table = format!("{}.{name}", kind.name());
    let title = precut.title();
    let is_flat = !component.is_standee && *kind != ComponentKind::Die;
    let has_size = size.portrait().matches(precut.piece.portrait());
    let has_shape = if precut.is_round {
        *shape == Shape::Circle
    } else {
        !is_round(*shape)
    };
    let fits = is_flat && has_size && has_shape;
    let (key, message, hint) = if fits && sides == Sides::Fold {
        let message = format!("`{name}` is to be folded, and {title} cannot be");
        let hint = "use --sides long-edge, separate or front-only";
        ("sides", message, hint.into())
    } else if fits || !is_flat || *kind != ComponentKind::Deck {
        return Ok(fits);
    } else if has_size {
        let own = if precut.is_round {
            "circle"
        } else {
            "rectangle"
        };
        let shape = shape.name();
        let message = format!("`{name}` has the shape `{shape}`, and {title} is cut to `{own}`");
        let hint = format!("add --set {table}.shape={own}, or print on plain paper");
        ("shape", message, hint)
    } else {
        let own = if size.width > size.height {
            precut.piece.portrait().rotated()
        } else {
            precut.piece.portrait()
        };
        let message = format!("`{name}` is {size}, and {title} is cut to {own}");
        let hint = format!(
            "take out its `size`, add --set {table}.size={}x{}mm, or print on plain paper",
            rounded(own.width),
            rounded(own.height),
        );
        ("size", message, hint)
    };
    let at = game.locate(&format!("{table}.{key}"));
    Err(Finding::invalid(message).at(&at).hint(hint).into())
}
