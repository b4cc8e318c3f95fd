//! Where play and print meet: pieces that lie hidden together must look alike from behind.

use std::collections::{BTreeMap, HashMap};

use super::examine::{Played, witness};
use super::repair::Change;
use super::table::path_of;
use crate::diag::{Code, Finding, Findings};
use crate::face::Piece;
use crate::game::{Choice, Component, Game, Setting};
use crate::playtest::{Agent, Moment, RowId};
use crate::press::{PressJob, Proof, marked_backs, press};
use crate::rules::Ruleset;

/// When two rows first lay together, in a game between these agents.
type Meeting<'a> = ([RowId; 2], Moment, &'a [Agent]);

/// Adds the findings about hidden zones to those of print, in place of any that say the same of a
/// `pile`.
pub fn check(game: &Game, ruleset: &Ruleset, played: &Played, proof: &mut Proof) {
    let mut zones = BTreeMap::<&str, Vec<Meeting>>::new();
    for (agents, census) in played.seatings.iter().flat_map(|seating| &seating.censuses) {
        for (pair, (moment, zone)) in &census.hidden_pairs {
            zones
                .entry(census.zone_name(*zone))
                .or_default()
                .push((*pair, *moment, &agents[..]));
        }
    }
    // The zone where pieces meet soonest is where to mend it, and other zones need not tell of them
    // again.
    for meetings in zones.values_mut() {
        meetings.sort_by_key(|(pair, moment, agents)| (*moment, agents.len(), *pair))
    }
    let mut zones: Vec<_> = zones.into_iter().collect();
    zones.sort_by_key(|(name, meetings)| {
        (
            meetings[0].1,
            game.zones.iter().position(|zone| zone.name == *name),
        )
    });
    let mut found = Vec::<Finding>::new();
    for (zone, meetings) in &zones {
        for rows in groups(meetings) {
            for finding in compare(game, proof, zone, &rows) {
                if finding
                    .rows
                    .iter()
                    .all(|row| found.iter().any(|earlier| earlier.rows.contains(row)))
                {
                    continue;
                }
                let is_mixed =
                    |([a, b], ..): &&Meeting| finding.rows.contains(a) != finding.rows.contains(b);
                let meeting = meetings.iter().find(is_mixed);
                let shown =
                    meeting.and_then(|(_, moment, agents)| witness(game, ruleset, agents, *moment));
                let repair = repair(game, proof, zone, &rows, &finding);
                let hint = repair.map(|repair| {
                    format!(
                        "{repair}. Or else {}",
                        finding.hint.clone().unwrap_or_default()
                    )
                });
                found.push(Finding {
                    witness: shown,
                    hint: hint.or(finding.hint.clone()),
                    ..finding
                });
            }
        }
    }
    let is_told = |finding: &Finding| {
        finding.code == Code::MarkedBack
            && finding
                .rows
                .iter()
                .all(|row| found.iter().any(|new| new.rows.contains(row)))
    };
    let others: Vec<Finding> = std::mem::take(&mut proof.findings)
        .into_iter()
        .filter(|finding| !is_told(finding))
        .collect();
    proof.findings = others.into_iter().chain(found).collect();
}

/// The connected components of the graph in which meetings link rows.
fn groups(meetings: &[Meeting]) -> Vec<Vec<RowId>> {
    let mut neighbours = BTreeMap::<RowId, Vec<RowId>>::new();
    for ([a, b], ..) in meetings {
        neighbours.entry(*a).or_default().push(*b);
        neighbours.entry(*b).or_default().push(*a);
    }
    let mut groups = Vec::new();
    while let Some((first, mut waiting)) = neighbours.pop_first() {
        let mut rows = vec![first];
        while let Some(row) = waiting.pop() {
            if let Some(more) = neighbours.remove(&row) {
                rows.push(row);
                waiting.extend(more);
            }
        }
        rows.sort_unstable();
        groups.push(rows);
    }
    groups
}

/// The findings about those of `rows` whose backs stand out.
fn compare(game: &Game, proof: &Proof, zone: &str, rows: &[RowId]) -> Findings {
    let drawn: HashMap<RowId, &Piece> = proof
        .pieces
        .iter()
        .map(|piece| ((piece.component, piece.row), piece))
        .collect();
    let pieces: Vec<&Piece> = rows
        .iter()
        .filter_map(|row| drawn.get(row).copied())
        .collect();
    let all_drawn = !proof.findings.iter().any(Finding::blocks_rendering);
    marked_backs(game, ["pieces", "zone", zone], &pieces, all_drawn)
        .into_iter()
        .collect()
}

/// Gives the odd pieces the size, shape and back of the others, and draws them again.
fn repair(
    game: &Game,
    proof: &Proof,
    zone: &str,
    rows: &[RowId],
    finding: &Finding,
) -> Option<String> {
    let marked: Vec<RowId> = compare(game, proof, zone, rows)
        .into_iter()
        .flat_map(|finding| finding.rows)
        .collect();
    let usual = &game.components[rows.iter().find(|row| !marked.contains(row))?.0];
    let mut odd: Vec<usize> = finding
        .rows
        .iter()
        .map(|(component, _)| *component)
        .collect();
    odd.dedup();
    let back = |component: &Component| {
        component
            .back
            .as_ref()
            .map_or(String::new(), |(picture, _)| picture.file.clone())
    };
    let mut settings = Vec::new();
    for index in odd {
        let own = &game.components[index];
        let mut set = |key: &str, value: String| {
            settings.push(Setting::new(
                &format!("{}.{key}", path_of(game, index)),
                value,
            ))
        };
        if !own.size.matches(usual.size) {
            set(
                "size",
                format!("{}x{}mm", usual.size.width, usual.size.height),
            );
        }
        if own.shape != usual.shape {
            set("shape", usual.shape.name().into());
        }
        if back(own) != back(usual) {
            set("back", serde_json::Value::from(back(usual)).to_string());
        }
    }
    let change = Change::Options(settings);
    let changed = change
        .applied(game)
        .filter(|changed| changed.all_rows() == game.all_rows())?;
    let proof = press(
        &changed,
        PressJob {
            rows: Some(rows.to_vec()),
            ..PressJob::FACES
        },
    );
    let is_mended = compare(&changed, &proof, zone, rows)
        .iter()
        .all(|left| left.rows.iter().all(|row| !finding.rows.contains(row)));
    (is_mended && !proof.findings.iter().any(Finding::blocks_rendering)).then(|| change.words())
}
