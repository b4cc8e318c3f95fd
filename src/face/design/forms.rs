//! `piece.face`, `piece.spinner` and `piece.board`: the geometry of a part, in millimetres, as templates see it.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Write;
use std::sync::Arc;

use minijinja::{Value, context};

use super::area::{Area, Rounded};
use super::card::Card;
use super::{Canvas, Parts, colour, links};
use crate::game::design::Role;
use crate::game::jinja::Scope;
use crate::game::part::plane::{Point, step};
use crate::game::part::{Board, Form, Net};
use crate::game::{Choice, Component, Field, Fields, Game, Row};
use crate::units::rounded;

/// What `piece` has besides, if the game's component at `index` is a part or a standee.
pub fn names(
    game: &Game,
    index: usize,
    row: usize,
    canvas: &Arc<Canvas>,
) -> Vec<(&'static str, Value)> {
    let component = &game.components[index];
    let style = || ("style", component.styling.design.style_of_parts().into());
    let Some(part) = &component.part else {
        return component.is_standee.then(style).into_iter().collect();
    };
    let zones = || {
        game.zones
            .iter()
            .filter(|zone| zone.on == Some(index))
            .map(|zone| zone.name.clone())
            .collect::<Vec<_>>()
    };
    let form = match &part.form {
        Form::Die(net) => ("face", face(net, &part.rows, row, canvas)),
        Form::Spinner => ("spinner", spinner(component, canvas)),
        Form::Board(plan) => ("board", board(plan, component, &zones(), canvas)),
    };
    vec![style(), form]
}

/// A path through the points.
pub fn line(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().fold(String::new(), |mut path, [x, y]| {
        let _ = write!(
            path,
            "{}{} {}",
            if path.is_empty() { 'M' } else { 'L' },
            Rounded(x),
            Rounded(y)
        );
        path
    })
}

fn has(row: &Row, canvas: &Canvas, wanted: impl Fn(Role) -> bool) -> bool {
    let mut columns = canvas
        .styling
        .columns
        .iter()
        .filter(|(_, role)| wanted(*role));
    columns.any(|(column, _)| {
        row.fields
            .get(column)
            .is_some_and(|field| !field.is_blank())
    })
}

fn is_blank(row: &Row, canvas: &Canvas) -> bool {
    !has(row, canvas, |role| role != Role::Hidden)
}

/// What a face, a sector or a space has of its row.
fn contents(row: &Row, canvas: &Arc<Canvas>) -> Value {
    let own = has(row, canvas, |role| {
        matches!(role, Role::Colour | Role::Type | Role::Suit)
    });
    context! {
        row => Scope::of(row.fields.clone()),
        parts => Parts::value(&row.fields, canvas),
        numeral => bare_number(&row.fields, canvas).map(|number| number.to_string()).unwrap_or_default(),
        is_blank => is_blank(row, canvas),
        colour => if own { colour::hex(Card::of(&row.fields, canvas).colour) } else { String::new() },
    }
}

/// The number that is all a row shows, if that is so.
fn bare_number(fields: &Fields, canvas: &Canvas) -> Option<f64> {
    let shown = canvas
        .styling
        .columns
        .iter()
        .filter(|(_, role)| !matches!(role, Role::Hidden | Role::Colour));
    let mut filled = shown
        .filter_map(|(column, _)| fields.get(column))
        .filter(|field| !field.is_blank());
    let only = filled.next().filter(|_| filled.next().is_none())?;
    only.number().filter(|number| {
        *only == Field::Int(*number as i64) || only.to_string() == number.to_string()
    })
}

/// One face of a die, about its own centre.
fn face(net: &Net, rows: &[Row], index: usize, canvas: &Arc<Canvas>) -> Value {
    let sides = net.faces[0].corners.len();
    let [inner, outer] = net.radii();
    let corner = |number: usize| {
        step(
            [0.0; 2],
            FRAC_PI_2 + (2 * number + 1) as f64 * PI / sides as f64,
            outer,
        )
    };
    let number = |row: &Row| bare_number(&row.fields, canvas);
    let pips =
        |row: &Row| number(row).filter(|pips| (1.0..=6.0).contains(pips) && pips.fract() == 0.0);
    let has_pips = sides == 4
        && rows
            .iter()
            .all(|row| pips(row).is_some() || number(row).is_none());
    let places: &[[i8; 2]] = match pips(&rows[index])
        .filter(|_| has_pips)
        .map_or(0, |pips| pips as u8)
    {
        0 => &[],
        1 => &[[0, 0]],
        2 => &[[-1, 1], [1, -1]],
        3 => &[[-1, 1], [0, 0], [1, -1]],
        4 => &[[-1, -1], [1, -1], [-1, 1], [1, 1]],
        5 => &[[-1, -1], [1, -1], [0, 0], [-1, 1], [1, 1]],
        _ => &[[-1, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [1, 1]],
    };
    let [w, h] = match sides {
        3 => [1.5, 1.3],
        4 => [1.42, 1.42],
        _ => [1.36, 1.3],
    };
    let room = Area {
        x: 0.0,
        y: 0.0,
        w: 0.0,
        h: 0.0,
    }
    .middle(w * inner, h * inner);
    context! {
        sides, radius => inner, pips => places,
        path => line((0..sides).map(corner)) + "z",
        room => Value::from(room),
        ..contents(&rows[index], canvas)
    }
}

/// A spinner, about its centre. The first sector starts at the top, and they run clockwise.
fn spinner(component: &Component, canvas: &Arc<Canvas>) -> Value {
    /// Under this angle, a sector's words run along its radius.
    const NARROW: f64 = TAU / 10.5;
    let rows = component.listed_rows();
    let outer = component.size.width.min(component.size.height) / 2.0;
    let radius = outer * 0.88;
    let total = rows.iter().map(|row| f64::from(row.count)).sum::<f64>();
    let mut start = -FRAC_PI_2;
    let sector = |(row, number): (&Row, usize)| {
        let (from, angle) = (start, TAU * f64::from(row.count) / total);
        start += angle;
        // In two arcs, since one cannot be a whole circle.
        let arc = |to: f64| {
            let [x, y] = step([0.0; 2], to, radius).map(Rounded);
            format!("A{0} {0} 0 0 1 {x} {y}", Rounded(radius))
        };
        let spoke = [[0.0; 2], step([0.0; 2], from, radius)];
        let path = line(spoke.into_iter().skip(usize::from(rows.len() == 1)))
            + &arc(from + angle / 2.0)
            + &arc(start)
            + "z";
        let breadth = |at: f64| (2.0 * at * (angle / 2.0).min(1.0).tan()).min(0.66 * radius);
        let (room, turn) = if angle < NARROW {
            let h = breadth(0.5 * radius);
            (
                Area {
                    x: 0.46 * radius,
                    y: -h / 2.0,
                    w: 0.49 * radius,
                    h,
                },
                from + angle / 2.0,
            )
        } else {
            let (near, w) = if angle < TAU / 6.5 {
                (0.48 * radius, breadth(0.48 * radius))
            } else {
                (0.36 * radius, breadth(0.38 * radius))
            };
            let far = (radius.powi(2) - (w / 2.0).powi(2)).sqrt() - 0.04 * radius;
            (
                Area {
                    x: -w / 2.0,
                    y: -far,
                    w,
                    h: far - near,
                },
                from + angle / 2.0 + FRAC_PI_2,
            )
        };
        let turn = rounded(turn.to_degrees());
        let room = Value::from(room);
        context! { number, path, turn, room, angle => angle.to_degrees(), ..contents(row, canvas) }
    };
    context! { radius, outer, sectors => rows.iter().zip(1..).map(sector).collect::<Value>() }
}

/// `zones` names the lists of zones that lie on it.
fn board(board: &Board, component: &Component, zones: &[String], canvas: &Arc<Canvas>) -> Value {
    let names: Vec<&str> = zones
        .iter()
        .map(String::as_str)
        .chain(zones.is_empty().then_some("space"))
        .collect();
    let columns = board
        .cells
        .map_or(board.spaces.len(), |[columns, _]| columns);
    let space = |(index, row): (usize, &Row)| {
        let space = &board.spaces[index];
        let number = index + 1;
        let [x, y] = space.centre;
        let to = row
            .fields
            .get("to")
            .and_then(Field::number)
            .map(|to| to as usize)
            .filter(|to| *to != number);
        context! {
            number, x => rounded(x), y => rounded(y), to => to.unwrap_or(0),
            column => index % columns + 1, line => index / columns + 1,
            ids => names.iter().map(|name| format!("{name}-{number}")).collect::<Value>(),
            path => line(space.outline.iter().copied()) + "z",
            room => Value::from(Area { x, y, w: 0.0, h: 0.0 }.middle(space.room, space.room)),
            ..contents(row, canvas)
        }
    };
    let pitch = board
        .spaces
        .iter()
        .map(|space| space.room)
        .fold(f64::MAX, f64::min);
    let head = board.head.map(|([x, y], size)| {
        Value::from(Area {
            x,
            y,
            w: size.width,
            h: size.height,
        })
    });
    let gap = |([x, y], radius): (Point, f64)| context! { x => rounded(x), y => rounded(y), radius => rounded(radius) };
    context! {
        pitch, head => head.unwrap_or(false.into()), layout => board.layout.name(),
        area => Value::from(Area { x: 0.0, y: 0.0, w: component.size.width, h: component.size.height }),
        spaces => component.listed_rows().iter().enumerate().map(space).collect::<Value>(),
        links => board.links.iter().map(|link| links::link(board, *link, link.map(|end| is_blank(&component.listed_rows()[end], canvas)), pitch)).collect::<Value>(),
        gaps => links::gaps(board, component).into_iter().map(gap).collect::<Value>(),
    }
}
