//! The script's calls on lists of zones, on boards and on zones with piles. They only read.

use super::calls::{fail_argument, fail_needs_colon};
use super::world::{Handle, World};
use super::zones::LinkEnd;
use crate::game::same_name;
use crate::rules::sandbox::{NativeReturn, Stack, Type, Value};

/// Far enough from the ends of `i32` that a neighbour's coordinates fit.
const MAX_COORDINATE: f64 = 1e9;

fn self_group(stack: &mut Stack, world: &World, example: &str) -> u32 {
    let Some(Handle::List(group)) = world.handle_at(stack, 1) else {
        fail_needs_colon(stack, example)
    };
    group
}

/// Returns a new list, which has `where`, `count` and `sum`.
pub fn return_list(
    stack: &mut Stack,
    world: &World,
    handles: impl IntoIterator<Item = Handle, IntoIter: ExactSizeIterator>,
) -> NativeReturn {
    let handles = handles.into_iter();
    stack.charge(handles.len() as u64);
    stack.push_list(handles.map(|handle| world.slot(handle)));
    with_methods(stack)
}

/// An empty list with room for some of its argument's items, since growing a table is slow.
pub fn new_list(stack: &mut Stack) -> NativeReturn {
    const MAX_ROOM: usize = 16;
    let room = match stack.type_of(1) {
        Type::Table => stack.length(1).min(MAX_ROOM),
        _ => 0,
    };
    stack.push_table(room, 0);
    with_methods(stack)
}

/// Returns the table on top of the stack, with `where`, `count` and `sum`.
#[inline]
fn with_methods(stack: &mut Stack) -> NativeReturn {
    let list = stack.top();
    stack.push_slot(World::current(stack).list_metatable);
    stack.set_metatable(list);
    NativeReturn::Values(1)
}

/// `list:at(column, row)`, which is nil outside the grid.
pub fn at(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "game.square:at(column, row)";
    let world = World::current(stack);
    let layout = &*world.layout;
    let group = self_group(stack, world, EXAMPLE);
    let place = layout.group_place(group);
    let Some([columns, rows]) = place.grid else {
        let hint = format!(
            "give [zone.{}] a `count` such as [7, 6], or write `{0}[3]`",
            place.name
        );
        stack.fail_with_hint(format!("`{}` has no columns and rows", place.name), hint)
    };
    let [column, row] = [2, 3].map(|index| match stack.get(index) {
        Value::Number(number) => number,
        _ => fail_argument(stack, index, "`at` needs a column and a row", EXAMPLE),
    });
    let is_within =
        |number: f64, min: f64, max: f64| (min..=max).contains(&number) && number.fract() == 0.0;
    let zone = if layout.open_grid(group).is_some() {
        let is_valid = |at: &f64| is_within(*at, -MAX_COORDINATE, MAX_COORDINATE);
        [column, row].iter().all(is_valid).then(|| {
            let cell = [column as i32, row as i32];
            let zone = layout.open_cell(&mut world.play.borrow_mut().board, group, cell);
            zone.unwrap_or_else(|| fail_too_far(stack, world, group))
        })
    } else {
        let is_inside = is_within(column, 1.0, columns as f64) && is_within(row, 1.0, rows as f64);
        let index = (row - 1.0) * columns as f64 + column - 1.0;
        is_inside.then(|| layout.groups[group].zones.start + index as u32)
    };
    world.push_or_nil(stack, zone.map(Handle::Zone));
    NativeReturn::Values(1)
}

#[cold]
fn fail_too_far(stack: &mut Stack, world: &World, group: u32) -> ! {
    let name = &world.layout.group_place(group).name;
    let limit = world
        .layout
        .open_grid(group)
        .map_or(0, |grid| grid.spare_cells);
    stack.fail_limit(
        format!("the script asks for over {limit} cells far from the middle of `{name}`"),
        "begin at 0, 0, and look only at the cells that `frontier` and `neighbours` give",
    )
}

/// `cell:neighbours()`.
pub fn neighbours(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let layout = &*world.layout;
    let Some(Handle::Zone(zone)) = world.handle_at(stack, 1) else {
        fail_needs_colon(stack, "cell:neighbours()")
    };
    let info = &layout.zones[zone];
    if info.place.number.is_none() {
        stack.fail_with_hint(
            format!(
                "`{}` is a single zone, and has no neighbours",
                info.place.name
            ),
            "give it a `count`, or put it `on` a board",
        );
    }
    let mut found = Vec::new();
    let result = layout.neighbours(&mut world.play.borrow_mut().board, zone, &mut found);
    if result.is_none() {
        fail_too_far(stack, world, info.group);
    }
    return_list(stack, world, found.into_iter().map(Handle::Zone))
}

/// `list:frontier()`: the empty zones beside a piece, row by row. With no piece, it is the middle.
pub fn frontier(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let layout = &*world.layout;
    let group = self_group(stack, world, "game.map:frontier()");
    let zones = layout.groups[group].zones.clone();
    let board = &mut world.play.borrow_mut().board;
    stack.charge(zones.len() as u64 / 16);
    let mut found = Vec::new();
    let mut is_empty = true;
    for zone in zones.clone() {
        if board.zones[zone].is_empty() {
            continue;
        }
        is_empty = false;
        if layout.neighbours(board, zone, &mut found).is_none() {
            fail_too_far(stack, world, group);
        }
    }
    if is_empty {
        let [columns, rows] = layout.group_place(group).grid.unwrap_or([zones.len(), 1]);
        found.push(zones.start + ((rows - 1) / 2 * columns + (columns - 1) / 2) as u32);
    }
    found.retain(|zone| board.zones[*zone].is_empty());
    found.sort_unstable_by_key(|zone| {
        let cell = layout.coordinates(board, *zone);
        (cell.map(|[column, row]| [row, column]), *zone)
    });
    found.dedup();
    return_list(stack, world, found.into_iter().map(Handle::Zone))
}

/// `list:named(name)`: the first zone whose space has that name, or nil. `links:named(from, to)` is
/// the first link between two places, which are given by name or as zones.
pub fn named(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "game.town:named(\"Elm\")";
    let world = World::current(stack);
    let layout = &*world.layout;
    let group = self_group(stack, world, EXAMPLE);
    let name_of = |zone: u32| Some(&layout.kinds[layout.zones[zone].space?].name);
    let has_two = stack.top() > 2;
    let mut argument = |index| {
        let name = match world.handle_at(stack, index) {
            Some(Handle::Zone(zone)) => name_of(zone).cloned(),
            _ => as_text(stack.get(index)),
        };
        name.unwrap_or_else(|| fail_argument(stack, index, "`named` needs a name", EXAMPLE))
    };
    let first = argument(2);
    let second = has_two.then(|| argument(3));
    let is_called = |end: LinkEnd, name: &str| match end {
        LinkEnd::Zone(zone) => name_of(zone).is_some_and(|own| same_name(own, name)),
        LinkEnd::Row(kind) => same_name(&layout.kinds[kind].name, name),
    };
    let is_it = |zone: &u32| {
        let info = &layout.zones[*zone];
        match (&second, info.ends) {
            (Some(second), Some([from, to])) => {
                is_called(from, &first) && is_called(to, second)
                    || is_called(to, &first) && is_called(from, second)
            }
            (Some(_), None) => false,
            (None, _) => {
                let column = info
                    .space
                    .and_then(|kind| layout.kinds[kind].fields.get("name"));
                is_called(LinkEnd::Zone(*zone), &first)
                    || column.is_some_and(|name| name.matches(&first))
            }
        }
    };
    let mut zones = layout.groups[group].zones.clone();
    stack.charge(zones.len() as u64);
    world.push_or_nil(stack, zones.find(is_it).map(Handle::Zone));
    NativeReturn::Values(1)
}

fn as_text(value: Value) -> Option<String> {
    match value {
        Value::Number(number) => Some(number.to_string()),
        Value::Boolean(flag) => Some(flag.to_string()),
        _ => value.text().map(String::from),
    }
}

/// `zone:tops()`, for the piles that are not empty.
pub fn tops(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let group = self_group(stack, world, "game.supply:tops()");
    let play = world.play.borrow();
    let piles = world.layout.groups[group].zones.clone();
    let tops: Vec<u32> = piles
        .filter_map(|pile| play.board.zones[pile].last().copied())
        .collect();
    return_list(stack, world, tops.into_iter().map(Handle::Piece))
}

/// `zone:piles()`, the empty ones too.
pub fn piles(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let group = self_group(stack, world, "game.supply:piles()");
    let piles: Vec<u32> = world.layout.groups[group].zones.clone().collect();
    return_list(stack, world, piles.into_iter().map(Handle::Zone))
}

/// `zone:pile(value)`, which is nil if no pile is for that value.
pub fn pile(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "game.supply:pile(\"Forge\")";
    let world = World::current(stack);
    let layout = &*world.layout;
    let group = self_group(stack, world, EXAMPLE);
    let Some(value) = as_text(stack.get(2)) else {
        fail_argument(stack, 2, "`pile` needs the value that it is for", EXAMPLE)
    };
    let piles = &layout.groups[group].zones;
    let find = |is_same: fn(&str, &str) -> bool| {
        piles.clone().find(|pile| {
            let title = layout.zones[*pile].place.title.as_deref();
            title.is_some_and(|title| is_same(title, &value))
        })
    };
    let found = find(str::eq).or_else(|| find(same_name));
    stack.charge(piles.len() as u64 / 4);
    world.push_or_nil(stack, found.map(Handle::Zone));
    NativeReturn::Values(1)
}
