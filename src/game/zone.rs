//! `[zone.NAME]`: the places where pieces lie in play, and what lies in each at the start.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::component::{Component, ComponentKind, Declared, PieceId, Row};
use super::field::parse_number;
use super::key::{Flag, Key, Many, Name, Named, Table, key_type, list_schema, whole_schema};
use super::read::choice;
use super::tree::Located;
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
    starts: Key<Many<Name>>,
    /// With `false`, the first pieces lie in the file's order, the first row at the bottom.
    shuffle: Key<Flag>,
    /// "player" makes one for each player.
    each: Key<Each>,
    /// Who sees its pieces. Everyone sees how many there are.
    seen: Key<Seen>,
    /// The zone that is shuffled into this one when a deal finds it empty.
    refill: Key<Name>,
    /// Makes a list of zones: how many, or [columns, rows].
    count: Key<Count>,
    /// The board that the zones are drawn on.
    on: Key<Name>,
}

choice!(Each { Player = "player" });
choice!(Seen { Nobody = "nobody", Owner = "owner", Others = "others", Top = "top", All = "all" });
key_type!(
    Count: ZoneCount = read_count,
    json!({"anyOf": [whole_schema(1..=ZONE_LIMIT), list_schema(whole_schema(1..=ZONE_LIMIT), 2..=2)]})
);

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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub piece: PieceId,
    /// From 0, in a zone that each player has. The piece stays in the box if that seat is empty.
    pub seat: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneCount {
    Line(usize),
    /// Numbered row by row.
    Grid {
        columns: usize,
        rows: usize,
    },
}

impl ZoneCount {
    pub fn total(self) -> usize {
        match self {
            ZoneCount::Line(count) => count,
            ZoneCount::Grid { columns, rows } => columns * rows,
        }
    }

    fn fits(self, other: ZoneCount) -> bool {
        let are_grids = matches!(
            (self, other),
            (ZoneCount::Grid { .. }, ZoneCount::Grid { .. })
        );
        if are_grids {
            self == other
        } else {
            self.total() == other.total()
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
}

pub fn read(
    tables: &Key<Named<Table<ZoneKeys>>>,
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
            .and_then(|(name, at)| findings.keep(refill(index, &name, &at, &zones)));
        let zone = &mut zones[index];
        zone.refill = refill;
        total += zone.count.map_or(1, ZoneCount::total)
            * if zone.each_player {
                *context.players.end()
            } else {
                1
            };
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

fn read_zone<'a>(
    name: &'a str,
    keys: &ZoneKeys,
    at: &Location,
    context: &ZoneContext,
    started: &mut HashMap<usize, &'a str>,
    findings: &mut Findings,
) -> Zone {
    let each_player = keys.each.read(findings).is_some();
    let (owner, taken) = if each_player {
        ("player", PLAYER_NAMES)
    } else {
        ("game", GAME_NAMES)
    };
    if taken.contains(&name) {
        let hint = if name == "box" {
            "pieces that start nowhere lie there already"
        } else {
            "rename the zone"
        };
        findings.push(
            Finding::invalid(format!(
                "`{owner}.{name}` already means something to a script"
            ))
            .at(at)
            .hint(hint),
        );
    }
    let seen = keys.seen.read(findings).unwrap_or(Seen::Nobody);
    if let (Seen::Owner | Seen::Others, false, Some(entry)) =
        (seen, keys.each.is_set(), keys.seen.entry())
    {
        findings.extend(entry.wrong(
            "for a zone that nobody owns",
            "add `each = \"player\"`, or write \"all\" or \"nobody\"",
        ));
    }
    let on = keys
        .on
        .located(findings)
        .and_then(|(board, at)| findings.keep(context.board(&board, &at))?);
    let written = keys.count.read(findings);
    let spaces = on
        .and_then(|board| context.components[board].board())
        .map(|board| match board.cells {
            Some([columns, rows]) => ZoneCount::Grid { columns, rows },
            None => ZoneCount::Line(board.spaces.len()),
        });
    let count = match (written, spaces, keys.count.at()) {
        (Some(own), Some(spaces), Some(at)) if !own.fits(spaces) => {
            let message =
                format!("there are {own} of these zones, and their board has {spaces} spaces");
            findings.push(
                Finding::invalid(message)
                    .at(at)
                    .hint("leave `count` out, and there is one for each space"),
            );
            Some(spaces)
        }
        _ => written.or(spaces),
    };
    if let (Some(_), Some(at)) = (count, keys.starts.at()) {
        let hint = "start them in a zone of their own, and move them in `rules.setup`";
        findings.push(
            Finding::invalid("`starts` does not say which of these zones the pieces lie in")
                .at(at)
                .hint(hint),
        );
    }
    let mut starts = Vec::new();
    for item in keys.starts.items() {
        let Some((source, at)) = item.located(findings) else {
            continue;
        };
        for index in findings
            .keep(context.sources(&source, &at))
            .into_iter()
            .flatten()
        {
            if let Some(other) = started.insert(index, name) {
                let message = format!(
                    "`{}` starts in the zone `{other}` already",
                    context.components[index].name
                );
                let hint = "a piece lies in one place: deal some in `rules.setup`, or split the component with `where`";
                findings.push(Finding::invalid(message).at(&at).hint(hint));
            } else {
                starts.extend(
                    findings
                        .keep(context.starts(index, each_player, &at))
                        .into_iter()
                        .flatten(),
                );
            }
        }
    }
    Zone {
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

    fn starts(&self, component: usize, each_player: bool, at: &Location) -> Result<Vec<Start>> {
        let seats = *self.players.end();
        let mut starts = Vec::new();
        let mut has_seats = false;
        let Component { name, rows, .. } = &self.components[component];
        for (index, row) in rows.iter().enumerate() {
            let own = if each_player { own_seat(row)? } else { None };
            has_seats |= own.is_some();
            let share = row.count as usize / seats;
            for copy in 0..row.count {
                let seat = own
                    .or((copy as usize).checked_div(share))
                    .filter(|seat| each_player && *seat < seats);
                if seat.is_some() || !each_player {
                    starts.push(Start {
                        piece: PieceId {
                            component,
                            row: index,
                            copy,
                        },
                        seat,
                    });
                }
            }
        }
        if starts.is_empty() && !has_seats {
            let message = format!(
                "no row of `{name}` has enough copies to share among {}",
                counted(seats, "player")
            );
            let hint = "raise its `count`, give each row a `seat`, or start it in a common zone and deal in `rules.setup`";
            return Err(Finding::invalid(message).at(at).hint(hint).into());
        }
        Ok(starts)
    }

    /// `None` if the board is left out.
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

fn own_seat(row: &Row) -> Result<Option<usize>> {
    let Some(seat) = row.fields.get("seat").filter(|seat| !seat.is_blank()) else {
        return Ok(None);
    };
    match seat.number().or_else(|| parse_number(&seat.to_string())) {
        Some(number) if number >= 1.0 && number.fract() == 0.0 => Ok(Some(number as usize - 1)),
        _ => Err(Finding::invalid(format!("`{seat}` is not a seat"))
            .at(&row.at)
            .hint("seats count from 1")
            .into()),
    }
}

fn refill(index: usize, name: &str, at: &Location, zones: &[Zone]) -> Result<usize> {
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
    } else if zones[found].count.is_some() {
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

fn read_count(entry: &Located) -> Result<ZoneCount> {
    let side = |entry: &Located| entry.whole(1..=ZONE_LIMIT).map(|side| side as usize);
    match entry.items() {
        [count] => side(count).map(ZoneCount::Line),
        _ => entry
            .array("a number, or [columns, rows]", side)
            .map(|[columns, rows]| ZoneCount::Grid { columns, rows }),
    }
}
