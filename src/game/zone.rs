//! `[zone.NAME]`: the places where pieces lie in play, and what lies in each at the start.
//!
//! Zones are read in two passes, since `refill` may name one that comes later in the file.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::component::{Component, ComponentKind, Declared, PieceId, Row};
use super::key::{
    Flag, Key, Name, Named, OneOrMany, TableOf, integer_schema, key_type, one_or_list_schema,
};
use super::part::Board;
use super::read::choice;
use super::sides::PlayerSides;
use super::tree::{Located, Value};
use crate::diag::{Finding, Findings, Location, Result, counted, suggest};

/// The most zones in a game, counting each of a list and each player's.
const ZONE_LIMIT: u32 = 50_000;
/// What a script finds on `game`, and on a player, beside the zones.
const GAME_NAMES: [&str; 7] = [
    "players",
    "rules",
    "box",
    "roll",
    "finish",
    "say",
    "pick_together",
];
const PLAYER_NAMES: [&str; 7] = ["seat", "left", "right", "score", "out", "choose", "pick"];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct ZoneKeys {
    /// Its first pieces: a component or a `pile`, or a list of them.
    starts: Key<OneOrMany<Name>>,
    /// With `false`, the first pieces lie in the file's order, the first row at the bottom.
    shuffle: Key<Flag>,
    /// "player" makes one for each player.
    each: Key<Each>,
    /// Who sees its pieces. Everyone sees how many there are.
    seen: Key<Seen>,
    /// The zone that is shuffled into this one when a deal finds it empty.
    refill: Key<Name>,
    /// Makes a list of zones: how many, or [columns, rows], "open" for a grid with no edge, or "pieces" for one with a cell for each piece.
    count: Key<Count>,
    /// Makes one stack for each value of this field.
    piles: Key<Name>,
    /// The board that the zones are drawn on, or "NAME.links" for the links of a map.
    on: Key<Name>,
}

choice!(Each { Player = "player" });
choice!(Seen { Nobody = "nobody", Owner = "owner", Others = "others", Top = "top", All = "all" });
key_type!(
    Count: WrittenCount = read_count,
    json!({"anyOf": [one_or_list_schema(integer_schema(1..=ZONE_LIMIT), 2..=2), {"enum": ["open", "pieces"]}]})
);

/// What `count` says.
pub enum WrittenCount {
    Fixed(ZoneCount),
    Open,
    /// A grid with a cell for each piece of the game.
    Pieces,
}

/// One `[zone.NAME]`. It stands for several zones if it has a `count`, or each player has one.
#[derive(Clone, Debug)]
pub struct Zone {
    pub name: String,
    pub each_player: bool,
    pub seen: Seen,
    /// From the bottom up, before any shuffle.
    pub starts: Vec<Start>,
    pub shuffle: bool,
    /// An index into the game's zones: a single zone, which is common if this one is.
    pub refill: Option<usize>,
    /// `None` for a single zone.
    pub count: Option<ZoneCount>,
    /// The index of a board among the game's components.
    pub on: Option<usize>,
    /// Whether there is one for each link of that board, which is a map, and not each place.
    pub is_on_links: bool,
    /// Whether it is a grid with no edge. It then has no `count`.
    pub is_open: bool,
    pub piles: Option<Piles>,
}

/// The stacks of a zone that has one for each value of a field.
#[derive(Clone, Debug)]
pub struct Piles {
    /// In the order of the rows.
    pub values: Vec<String>,
    /// By component and row, the index of the stack that it belongs on.
    pub of_row: HashMap<(usize, usize), usize>,
}

/// A piece that lies in a zone at the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub piece: PieceId,
    /// From 0, in a zone that each player has. The piece stays in the box if that seat is empty.
    pub seat: Option<usize>,
    /// In place of a seat, the index of the side that gets it.
    pub side: Option<usize>,
}

impl Start {
    fn at_seat(piece: PieceId, seat: Option<usize>) -> Start {
        Start {
            piece,
            seat,
            side: None,
        }
    }
}

/// The shape of a list of zones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneCount {
    Line(usize),
    /// Numbered row by row.
    Grid {
        columns: usize,
        rows: usize,
    },
}

impl Zone {
    /// An open grid is reckoned as this many zones, which is more than an engine gives it.
    pub const OPEN_GRID_ZONES: usize = 8000;

    fn most_parts(&self) -> usize {
        match (&self.piles, self.count) {
            _ if self.is_open => Zone::OPEN_GRID_ZONES,
            (Some(piles), _) => piles.values.len(),
            (_, count) => count.map_or(1, ZoneCount::total),
        }
    }

    fn is_single(&self) -> bool {
        self.count.is_none() && !self.is_open && self.piles.is_none()
    }
}

impl ZoneCount {
    pub fn total(self) -> usize {
        match self {
            ZoneCount::Line(count) => count,
            ZoneCount::Grid { columns, rows } => columns * rows,
        }
    }

    /// A grid that is a little wider than high, and full if the number allows that.
    fn grid_for(pieces: usize) -> ZoneCount {
        let most_rows = pieces.isqrt().max(1);
        let mut near_square = (most_rows * 2).div_ceil(3)..=most_rows;
        let exact = near_square.rfind(|rows| pieces.is_multiple_of(*rows));
        let rows = exact.unwrap_or(most_rows);
        ZoneCount::Grid {
            columns: pieces.div_ceil(rows).max(1),
            rows,
        }
    }

    /// Two grids must have the same shape. Otherwise the totals must agree.
    fn fits(self, other: ZoneCount) -> bool {
        match (self, other) {
            (ZoneCount::Grid { .. }, ZoneCount::Grid { .. }) => self == other,
            _ => self.total() == other.total(),
        }
    }
}

impl std::fmt::Display for ZoneCount {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            ZoneCount::Line(count) => write!(f, "{count}"),
            ZoneCount::Grid { columns, rows } => write!(f, "{columns} × {rows}"),
        }
    }
}

/// What zones refer to.
pub struct ZoneContext<'a> {
    pub components: &'a [Component],
    /// Also those that are left out, which a zone may still name.
    pub declared: &'a [Declared],
    pub players: &'a RangeInclusive<usize>,
    pub sides: &'a PlayerSides,
    pub has_kit: bool,
}

/// Reads every zone, in the file's order.
pub fn read(
    tables: &Key<Named<TableOf<ZoneKeys>>>,
    context: &ZoneContext,
    findings: &mut Findings,
) -> Vec<Zone> {
    let tables: Vec<_> = tables
        .named()
        .filter_map(|(name, table)| Some((name, table.try_read().ok()??, table.at()?.clone())))
        .collect();
    let mut started = HashMap::new();
    let mut zones: Vec<Zone> = tables
        .iter()
        .map(|(name, keys, at)| read_zone(name, keys, at, context, &mut started, findings))
        .collect();
    let mut total = 0;
    for (index, (_, keys, at)) in tables.iter().enumerate() {
        let refill = keys
            .refill
            .located(findings)
            .and_then(|(name, at)| findings.keep(resolve_refill(index, &name, &at, &zones)));
        let zone = &mut zones[index];
        zone.refill = refill;
        let owners = if zone.each_player {
            *context.players.end()
        } else {
            1
        };
        total += zone.most_parts() * owners;
        if total > ZONE_LIMIT as usize {
            let finding = Finding::limit(format!("the game has more than {ZONE_LIMIT} zones"));
            findings.push(
                finding
                    .at(keys.count.at().unwrap_or(at))
                    .hint("lower `count`"),
            );
            break;
        }
    }
    zones
}

/// Reads one zone, all but its `refill`. `started` has the zone that each component starts in, so
/// far.
fn read_zone<'a>(
    name: &'a str,
    keys: &ZoneKeys,
    at: &Location,
    context: &ZoneContext,
    started: &mut HashMap<usize, &'a str>,
    findings: &mut Findings,
) -> Zone {
    let each_player = keys.each.read(findings).is_some();
    findings.keep(check_name(name, each_player, at));

    let seen = keys.seen.read(findings).unwrap_or(Seen::Nobody);
    if matches!(seen, Seen::Owner | Seen::Others)
        && !keys.each.is_set()
        && let Some(entry) = keys.seen.entry()
    {
        let hint = "add `each = \"player\"`, or write \"all\" or \"nobody\"";
        findings.extend(entry.expected("for a zone that nobody owns", hint));
    }

    let target = keys
        .on
        .located(findings)
        .and_then(|(board, at)| findings.keep(context.board_or_links(&board, &at))?);
    let on = target.map(|(board, _)| board);
    let is_on_links = target.is_some_and(|(_, is_on_links)| is_on_links);
    let board = on.and_then(|board| context.components[board].board());
    let count = count_on_board(keys, board, is_on_links, context, findings);
    let is_open = matches!(keys.count.try_read(), Ok(Some(WrittenCount::Open)));
    if is_open {
        let hint = "take out `on`, or give `count` as [columns, rows]";
        keys.on
            .forbid("an open grid lies on no board", hint, findings);
    }
    if count.is_some() || is_open {
        let hint = "take out `count`: there is a stack for each value";
        keys.piles
            .forbid("`piles` is for a single zone", hint, findings);
    }
    if is_open || keys.piles.is_set() {
        let hint = "move the pieces in the script";
        keys.refill
            .forbid("this kind of zone is never refilled", hint, findings);
    }
    if (count.is_some() || is_open)
        && let Some(at) = keys.starts.at()
    {
        let message = "`starts` does not say which of these zones the pieces lie in";
        let hint = "start them in a zone of their own, and move them in `rules.setup`";
        findings.push(Finding::invalid(message).at(at).hint(hint));
    }

    let mut starts = Vec::new();
    for item in keys.starts.items() {
        let Some((source, at)) = item.located(findings) else {
            continue;
        };
        let components = findings.keep(context.sources(&source, &at));
        for index in components.unwrap_or_default() {
            if let Some(other) = started.insert(index, name) {
                let component = &context.components[index].name;
                let message = format!("`{component}` starts in the zone `{other}` already");
                let hint = "a piece lies in one place: deal some in `rules.setup`, \
                            or split the component with `where`";
                findings.push(Finding::invalid(message).at(&at).hint(hint));
            } else if let Some(pieces) = findings.keep(context.starts(index, each_player, &at)) {
                starts.extend(pieces);
            }
        }
    }
    let piles = keys
        .piles
        .located(findings)
        .and_then(|(field, at)| findings.keep(context.piles(&field, &starts, &at)));
    Zone {
        is_on_links,
        is_open,
        piles,
        name: name.into(),
        each_player,
        seen,
        starts,
        shuffle: keys.shuffle.read(findings).unwrap_or(true),
        refill: None,
        count,
        on,
    }
}

/// Refuses a name that would hide a member of a script's `game` or `player`.
fn check_name(name: &str, each_player: bool, at: &Location) -> Result<()> {
    let (owner, reserved) = if each_player {
        ("player", PLAYER_NAMES)
    } else {
        ("game", GAME_NAMES)
    };
    if !reserved.contains(&name) {
        return Ok(());
    }
    let message = format!("`{owner}.{name}` already means something to a script");
    let hint = if name == "box" {
        "pieces that start nowhere lie there already"
    } else {
        "rename the zone"
    };
    Err(Finding::invalid(message).at(at).hint(hint).into())
}

/// The zone's `count`. On a generated board it must fit the spaces, and follows them if it is not
/// written.
fn count_on_board(
    keys: &ZoneKeys,
    board: Option<&Board>,
    is_on_links: bool,
    context: &ZoneContext,
    findings: &mut Findings,
) -> Option<ZoneCount> {
    let own = match keys.count.read(findings) {
        Some(WrittenCount::Fixed(count)) => Some(count),
        Some(WrittenCount::Pieces) => {
            let pieces = context.components.iter().map(Component::pieces).sum();
            Some(ZoneCount::grid_for(pieces))
        }
        Some(WrittenCount::Open) | None => None,
    };
    let Some(board) = board else {
        return own;
    };
    let spaces = match board.cells {
        Some([columns, rows]) => ZoneCount::Grid { columns, rows },
        None if is_on_links => ZoneCount::Line(board.link_paths.len()),
        None => ZoneCount::Line(board.spaces.len()),
    };
    let noun = if is_on_links { "link" } else { "space" };
    if let Some((own, at)) = own.zip(keys.count.at()) {
        if own.fits(spaces) {
            return Some(own);
        }
        let message =
            format!("there are {own} of these zones, and their board has {spaces} {noun}s");
        let hint = format!("leave `count` out, and there is one for each {noun}");
        findings.push(Finding::invalid(message).at(at).hint(hint));
    }
    Some(spaces)
}

impl ZoneContext<'_> {
    /// The component of this name, and those of this pile.
    fn sources(&self, name: &str, at: &Location) -> Result<Vec<usize>> {
        let known = || {
            self.declared
                .iter()
                .flat_map(|declared| std::iter::once(&declared.name).chain(&declared.pile))
        };
        if !known().any(|known| known == name) {
            let finding = Finding::invalid(format!("the game has no component or pile `{name}`"));
            return Err(finding
                .at(at)
                .hint(suggest(name, known().collect::<indexmap::IndexSet<_>>()))
                .into());
        }
        let is_meant = |component: &Component| {
            component.name == name || component.pile.as_deref() == Some(name)
        };
        Ok((0..self.components.len())
            .filter(|index| is_meant(&self.components[*index]))
            .collect())
    }

    /// The pieces that a component puts into a zone.
    ///
    /// If each player has the zone, a row goes to its `seat`, or else its copies are shared equally
    /// among the seats. Any remainder stays in the box.
    fn starts(&self, component: usize, each_player: bool, at: &Location) -> Result<Vec<Start>> {
        let seats = *self.players.end();
        let mut starts = Vec::new();
        let mut has_seats = false;
        let whole = &self.components[component];
        let Component { name, rows, .. } = whole;
        let pieces = rows.iter().enumerate().flat_map(|(row, listed)| {
            (0..listed.count).map(move |copy| PieceId {
                component,
                row,
                copy,
            })
        });
        if each_player && self.sides.claims(whole) {
            let to_side = |piece: PieceId| {
                Some(Start {
                    piece,
                    seat: None,
                    side: Some(self.sides.of_row(whole, &rows[piece.row])?),
                })
            };
            return Ok(pieces.filter_map(to_side).collect());
        }
        for (index, row) in rows.iter().enumerate() {
            let own = if each_player { own_seat(row)? } else { None };
            has_seats |= own.is_some();
            let per_seat = row.count as usize / seats;
            for copy in 0..row.count - row.set_aside {
                let piece = PieceId {
                    component,
                    row: index,
                    copy,
                };
                if !each_player {
                    starts.push(Start::at_seat(piece, None));
                    continue;
                }
                let seat = own.or((copy as usize).checked_div(per_seat));
                if seat.is_some_and(|seat| seat < seats) {
                    starts.push(Start::at_seat(piece, seat));
                }
            }
        }
        // Someone who lists their own pawns for a kit knows nothing of `seat`.
        if starts.is_empty() && !has_seats && self.has_kit {
            let in_order = pieces
                .zip(0..seats)
                .map(|(piece, seat)| Start::at_seat(piece, Some(seat)));
            return Ok(in_order.collect());
        }
        if starts.is_empty() && !has_seats {
            let message = format!(
                "no row of `{name}` has enough copies to share among {}",
                counted(seats, "player")
            );
            let hint = "raise its `count`, give each row a `seat`, \
            or start it in a common zone and deal in `rules.setup`";
            return Err(Finding::invalid(message).at(at).hint(hint).into());
        }
        Ok(starts)
    }

    /// One stack for each value of `field` among `starts`, or with none among all rows.
    fn piles(&self, field: &str, starts: &[Start], at: &Location) -> Result<Piles> {
        let mut values = HashMap::new();
        let mut rows = Vec::new();
        for (index, component) in self.components.iter().enumerate() {
            for (number, row) in component.rows.iter().enumerate() {
                if let Some(value) = row.fields.get(field).filter(|value| !value.is_blank()) {
                    values.insert((index, number), value.to_string());
                    rows.push((index, number));
                }
            }
        }
        if values.is_empty() {
            let columns = self
                .components
                .iter()
                .flat_map(|own| own.field_names.iter());
            let finding = Finding::invalid(format!("no piece has a field `{field}`"));
            return Err(finding.at(at).hint(suggest(field, columns)).into());
        }
        if !starts.is_empty() {
            let row_of = |start: &Start| (start.piece.component, start.piece.row);
            rows = starts.iter().map(row_of).collect();
        }
        let mut stacks = IndexMap::new();
        for (index, number) in rows {
            let Some(value) = values.get(&(index, number)) else {
                let component = &self.components[index];
                let name = component.row_name(number);
                let message = format!("`{name}` has no `{field}`, so it belongs on no pile");
                let finding = Finding::invalid(message).at(&component.rows[number].at);
                return Err(finding.hint("fill in that cell").into());
            };
            stacks.entry(value.to_lowercase()).or_insert(value);
        }
        let stack_of = |(row, value): (&(usize, usize), &String)| {
            Some((*row, stacks.get_index_of(&value.to_lowercase())?))
        };
        Ok(Piles {
            of_row: values.iter().filter_map(stack_of).collect(),
            values: stacks.values().map(|value| (*value).clone()).collect(),
        })
    }

    /// The board that `on` names, unless it is left out, and whether its links are meant.
    fn board_or_links(&self, name: &str, at: &Location) -> Result<Option<(usize, bool)>> {
        let is_declared = self.declared.iter().any(|declared| declared.name == name);
        let map = name.strip_suffix(".links").filter(|_| !is_declared);
        let name = map.unwrap_or(name);
        let Some(index) = self.board(name, at)? else {
            return Ok(None);
        };
        let component = &self.components[index];
        let (message, hint) = if map.is_some() && component.map_links().is_empty() {
            (
                format!("the board `{name}` has no links"),
                "give it `layout = \"map\"` and `links`",
            )
        } else if component.board().is_some_and(|board| board.sheet.is_some()) {
            (
                format!("`{name}` is a score sheet, on which no zone can lie"),
                "give the sheet `note = \"sheet\"`, and keep each player's points in that note",
            )
        } else {
            return Ok(Some((index, map.is_some())));
        };
        Err(Finding::invalid(message).at(at).hint(hint).into())
    }

    /// The index of the board of this name, or `None` if it is left out.
    fn board(&self, name: &str, at: &Location) -> Result<Option<usize>> {
        let boards = || {
            self.declared
                .iter()
                .filter(|declared| declared.kind == ComponentKind::Board)
                .map(|board| &board.name)
        };
        if !boards().any(|board| board == name) {
            let hint = if boards().next().is_some() {
                suggest(name, boards())
            } else {
                format!("add [board.{name}]")
            };
            return Err(Finding::invalid(format!("the game has no board `{name}`"))
                .at(at)
                .hint(hint)
                .into());
        }
        Ok(self
            .components
            .iter()
            .position(|component| component.name == name))
    }
}

/// The seat, from 0, that a row's `seat` field names.
fn own_seat(row: &Row) -> Result<Option<usize>> {
    let Some(seat) = row.fields.get("seat").filter(|seat| !seat.is_blank()) else {
        return Ok(None);
    };
    match seat.coerce_number() {
        Some(number) if number >= 1.0 && number.fract() == 0.0 => Ok(Some(number as usize - 1)),
        _ => Err(Finding::invalid(format!("`{seat}` is not a seat"))
            .at(&row.at)
            .hint("seats count from 1")
            .into()),
    }
}

/// Resolves the `refill` of the zone at `index` to the index of the zone `name`.
fn resolve_refill(index: usize, name: &str, at: &Location, zones: &[Zone]) -> Result<usize> {
    let refuse =
        |message: String, hint: String| Err(Finding::invalid(message).at(at).hint(hint).into());
    let Some(found) = zones.iter().position(|zone| zone.name == name) else {
        let others = zones
            .iter()
            .map(|zone| &zone.name)
            .filter(|other| **other != zones[index].name);
        return refuse(
            format!("the game has no zone `{name}`"),
            suggest(name, others),
        );
    };
    if found == index {
        refuse(
            "a zone cannot be refilled from itself".into(),
            "name another, such as a discard pile".into(),
        )
    } else if !zones[found].is_single() {
        refuse(
            format!("`{name}` is a list of zones"),
            "refill from a single zone".into(),
        )
    } else if zones[found].each_player && !zones[index].each_player {
        let hint = "refill from a common zone, or add `each = \"player\"` to this one";
        refuse(
            format!("each player has a `{name}`, and this zone is common"),
            hint.into(),
        )
    } else {
        Ok(found)
    }
}

fn read_count(entry: &Located) -> Result<WrittenCount> {
    if matches!(&entry.value, Value::Text(text) if text.starts_with(char::is_alphabetic)) {
        return Ok(match entry.one_of(&["open", "pieces"])? {
            0 => WrittenCount::Open,
            _ => WrittenCount::Pieces,
        });
    }
    let side = |entry: &Located| -> Result<usize> {
        Ok(entry.count_within(ZONE_LIMIT, "zones")? as usize)
    };
    let count = match entry.items() {
        [count] => ZoneCount::Line(side(count)?),
        _ => {
            let [columns, rows] = entry.array("a number, or [columns, rows]", side)?;
            ZoneCount::Grid { columns, rows }
        }
    };
    Ok(WrittenCount::Fixed(count))
}
