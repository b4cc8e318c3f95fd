//! `piece.face`, `piece.spinner` and `piece.board`: the geometry of a part, in millimetres, as
//! templates see it.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Write;
use std::sync::Arc;

use minijinja::{Value, context};

use super::area::{Area, Rounded};
use super::card::Card;
use super::{Canvas, Parts, colour, links, list, map, race, tile};
use crate::game::design::Role;
use crate::game::jinja::Scope;
use crate::game::part::plane::{Point, step};
use crate::game::part::{Board, Net, PartForm, ScoreSheet};
use crate::game::{Choice, Component, Field, Game, Row};
use crate::units::rounded;

/// The extra fields of `piece`, if the game's component at `index` is a part, a standee, a
/// shedding deck, a deck of tiles, or a deck that is combined from a list.
pub fn names(
    game: &Game,
    index: usize,
    row: usize,
    canvas: &Arc<Canvas>,
) -> Vec<(&'static str, Value)> {
    let component = &game.components[index];
    let style = || ("style", component.styling.design.parts_style_file().into());
    let land_style = || {
        (
            "land_style",
            component.styling.design.land_style_file().into(),
        )
    };
    if let Some(made) = &component.combination {
        let style = component.styling.design.shedding_style_file();
        return vec![
            ("style", style.into()),
            ("list", list::value(made, row, canvas)),
        ];
    }
    if let Some(columns) = &component.styling.tile {
        let tile = tile::value(columns, &component.rows[row], canvas);
        return vec![land_style(), ("tile", tile)];
    }
    let Some(part) = &component.part else {
        return if component.is_standee {
            vec![style()]
        } else if component.styling.is_shedding {
            vec![(
                "style",
                component.styling.design.shedding_style_file().into(),
            )]
        } else {
            Vec::new()
        };
    };
    let zones = |is_on_links: bool| {
        game.zones
            .iter()
            .filter(|zone| zone.on == Some(index) && zone.is_on_links == is_on_links)
            .map(|zone| zone.name.clone())
            .collect::<Vec<_>>()
    };
    let form = match &part.form {
        PartForm::Die(net) => ("face", face(net, &part.rows, row, canvas)),
        PartForm::Spinner => ("spinner", spinner(component, canvas)),
        PartForm::Board(plan) => {
            let own = match (&plan.map, &plan.sheet) {
                (Some(details), _) => map::value(plan, details, component, &zones(true), canvas),
                (_, Some(sheet)) => score_sheet(sheet),
                _ => ladders_and_gaps(plan, component, canvas),
            };
            (
                "board",
                context! { ..board(plan, component, &zones(false), canvas), ..own },
            )
        }
    };
    vec![style(), land_style(), form]
}

/// SVG path data for a polyline.
pub fn line(points: impl IntoIterator<Item = Point>) -> String {
    let mut path = String::new();
    for [x, y] in points {
        let command = if path.is_empty() { 'M' } else { 'L' };
        let _ = write!(path, "{command}{} {}", Rounded(x), Rounded(y));
    }
    path
}

/// Whether the row has a value in any column of a wanted role.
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

/// The fields that a die's face, a sector and a space all take from their row.
fn contents(row: &Row, canvas: &Arc<Canvas>) -> Value {
    let has_colour = has(row, canvas, |role| {
        matches!(role, Role::Colour | Role::Type | Role::Suit)
    });
    let colour = if has_colour {
        colour::hex(Card::of(&row.fields, canvas).colour)
    } else {
        String::new()
    };
    let numeral = canvas
        .styling
        .bare_number(&row.fields)
        .map(|number| number.to_string());
    context! {
        row => Scope::of(row.fields.clone()),
        parts => Parts::value(&row.fields_to_show(&canvas.styling), canvas),
        numeral => numeral.unwrap_or_default(),
        is_blank => canvas.styling.is_blank(&row.fields),
        colour,
    }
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
    let number = |row: &Row| canvas.styling.bare_number(&row.fields);
    let pips =
        |row: &Row| number(row).filter(|pips| (1.0..=6.0).contains(pips) && pips.fract() == 0.0);
    // A cube has pips only if all of its numbers can be shown that way.
    let has_pips = sides == 4
        && rows
            .iter()
            .all(|row| pips(row).is_some() || number(row).is_none());
    let places = match pips(&rows[index]) {
        Some(count) if has_pips => pip_places(count as u8),
        _ => &[],
    };
    // The room for content, in radii of the inscribed circle.
    let (w, h) = match sides {
        3 => (1.5, 1.3),
        4 => (1.42, 1.42),
        _ => (1.36, 1.3),
    };
    let room = Area::centred_at([0.0; 2], w * inner, h * inner);
    context! {
        sides, radius => inner, pips => places,
        path => line((0..sides).map(corner)) + "z",
        room => Value::from(room),
        ..contents(&rows[index], canvas)
    }
}

/// Where one to six pips lie, on a grid from -1 to 1.
fn pip_places(count: u8) -> &'static [[i8; 2]] {
    match count {
        1 => &[[0, 0]],
        2 => &[[-1, 1], [1, -1]],
        3 => &[[-1, 1], [0, 0], [1, -1]],
        4 => &[[-1, -1], [1, -1], [-1, 1], [1, 1]],
        5 => &[[-1, -1], [1, -1], [0, 0], [-1, 1], [1, 1]],
        _ => &[[-1, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [1, 1]],
    }
}

/// A spinner, about its centre. The first sector starts at the top, and they run clockwise.
fn spinner(component: &Component, canvas: &Arc<Canvas>) -> Value {
    let rows = component.listed_rows();
    let outer = component.size.width.min(component.size.height) / 2.0;
    let radius = outer * 0.88;
    let total = rows.iter().map(|row| f64::from(row.count)).sum::<f64>();
    let mut sectors = Vec::new();
    let mut from = -FRAC_PI_2;
    for (index, row) in rows.iter().enumerate() {
        let angle = TAU * f64::from(row.count) / total;
        let (room, turn) = sector_room(from, angle, radius);
        sectors.push(context! {
            number => index + 1,
            path => sector_path(from, angle, radius, rows.len() == 1),
            turn => rounded(turn.to_degrees()),
            room => Value::from(room),
            angle => angle.to_degrees(),
            ..contents(row, canvas)
        });
        from += angle;
    }
    context! { radius, outer, sectors => Value::from(sectors) }
}

/// SVG path data for the sector that spans `angle` radians from `from`.
fn sector_path(from: f64, angle: f64, radius: f64, is_whole_circle: bool) -> String {
    let arc = |to: f64| {
        let [x, y] = step([0.0; 2], to, radius).map(Rounded);
        format!("A{0} {0} 0 0 1 {x} {y}", Rounded(radius))
    };
    let on_rim = step([0.0; 2], from, radius);
    let spoke = if is_whole_circle {
        line([on_rim])
    } else {
        line([[0.0; 2], on_rim])
    };
    // In two arcs, since one cannot be a whole circle.
    spoke + &arc(from + angle / 2.0) + &arc(from + angle) + "z"
}

/// The box for a sector's content, and the angle by which to turn it about the centre.
fn sector_room(from: f64, angle: f64, radius: f64) -> (Area, f64) {
    /// Under this angle, a sector's words run along its radius.
    const NARROW: f64 = TAU / 10.5;
    /// Under this one, they keep farther from the centre.
    const MEDIUM: f64 = TAU / 6.5;
    let middle = from + angle / 2.0;
    let breadth = |at: f64| (2.0 * at * (angle / 2.0).min(1.0).tan()).min(0.66 * radius);
    if angle < NARROW {
        let h = breadth(0.5 * radius);
        return (Area::new(0.46 * radius, -h / 2.0, 0.49 * radius, h), middle);
    }
    let (near, w) = if angle < MEDIUM {
        (0.48 * radius, breadth(0.48 * radius))
    } else {
        (0.36 * radius, breadth(0.38 * radius))
    };
    // The box's outer corners stay just inside the rim.
    let far = (radius.powi(2) - (w / 2.0).powi(2)).sqrt() - 0.04 * radius;
    (Area::new(-w / 2.0, -far, w, far - near), middle + FRAC_PI_2)
}

/// What every board has. `zones` names the lists of zones that lie on it, which give the spaces
/// their ids.
fn board(board: &Board, component: &Component, zones: &[String], canvas: &Arc<Canvas>) -> Value {
    let names: Vec<&str> = if zones.is_empty() {
        vec!["space"]
    } else {
        zones.iter().map(String::as_str).collect()
    };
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
        let label = board.map.as_ref().and_then(|map| map.labels.get(index));
        context! {
            label => label.map_or(Value::from(false), map::label),
            number, x => rounded(x), y => rounded(y), to => to.unwrap_or(0),
            column => index % columns + 1, line => index / columns + 1,
            ids => names.iter().map(|name| format!("{name}-{number}")).collect::<Value>(),
            path => line(space.outline.iter().copied()) + "z",
            room => Value::from(Area::centred_at(space.centre, space.inner_diameter, space.inner_diameter)),
            ..contents(row, canvas)
        }
    };
    let pitch = pitch(board);
    let head = match board.title_area {
        Some(([x, y], size)) => Area::new(x, y, size.width, size.height).into(),
        None => Value::from(false),
    };
    let rows = component.listed_rows();
    context! {
        pitch,
        head,
        layout => board.layout.name(),
        area => Value::from(Area::new(0.0, 0.0, component.size.width, component.size.height)),
        spaces => rows.iter().enumerate().map(space).collect::<Value>(),
    }
}

/// The width of the narrowest space.
fn pitch(board: &Board) -> f64 {
    let widths = board.spaces.iter().map(|space| space.inner_diameter);
    widths.fold(f64::MAX, f64::min)
}

/// The boxes of a score sheet.
fn score_sheet(sheet: &ScoreSheet) -> Value {
    let area = |bounds| Value::from(Area::from(bounds));
    let line = |line: Option<usize>| {
        let cell = |column: usize| area(sheet.bounds(line, Some(column)));
        context! {
            area => area(sheet.line(line)),
            words => area(sheet.bounds(line, None)),
            cells => (0..sheet.columns).map(cell).collect::<Value>(),
            is_total => line.is_some_and(|line| sheet.lines[line].eq_ignore_ascii_case("total")),
        }
    };
    context! {
        table => area(sheet.table),
        names => line(None),
        lines => (0..sheet.lines.len()).map(Some).map(line).collect::<Value>(),
        gaps => Vec::<Value>::new(),
    }
}

/// What a track or a board of cells has between its spaces.
fn ladders_and_gaps(board: &Board, component: &Component, canvas: &Canvas) -> Value {
    let rows = component.listed_rows();
    let pitch = pitch(board);
    let panels = board
        .race
        .as_ref()
        .map(|race| race::panels(board, race))
        .unwrap_or_default();
    let race = match &board.race {
        Some(race) => race::value(board, race, component),
        None => Value::from(false),
    };
    let link = |ends: &[usize; 2]| {
        let are_blank = ends.map(|end| canvas.styling.is_blank(&rows[end].fields));
        let stations = ends.map(|end| panels.get(end).copied().flatten());
        links::link(board, *ends, are_blank, stations, pitch)
    };
    let gap = |([x, y], radius): (Point, f64)| {
        context! { x => rounded(x), y => rounded(y), radius => rounded(radius) }
    };
    context! {
        race,
        links => board.links.iter().map(link).collect::<Value>(),
        gaps => links::gaps(board, component).into_iter().map(gap).collect::<Value>(),
    }
}
