//! Tries the file's variants, then changes to one option, and names the first that removes each finding.

use super::examine::{BUDGET, Examination, Played};
use super::table::{short_deals, useless_rows};
use crate::diag::{Code, Finding};
use crate::game::{Field, Game, Setting};
use crate::playtest::{Flaw, listed};
use crate::rules::Ruleset;

/// Each may take as long to play as the game itself.
const MOST_CHANGES: usize = 24;
/// The work for one change, and for all of them.
const CHANGE_BUDGET: u64 = BUDGET / 8;
const REPAIR_BUDGET: u64 = BUDGET / 2;
/// With this many games, a figure that meets its target is believed even if its interval is not yet clear of it.
const CONVINCING_GAMES: u64 = 1000;

#[derive(Clone, PartialEq)]
pub enum Change {
    Variant(String),
    Options(Vec<Setting>),
}

impl Change {
    /// `None` if that makes no game.
    pub fn applied(&self, game: &Game) -> Option<Game> {
        let changed = game.changed(|selection| match self {
            Change::Variant(name) => selection.variants.push(name.clone()),
            Change::Options(settings) => selection.settings.extend_from_slice(settings),
        });
        changed.ok()
    }

    pub fn words(&self) -> String {
        match self {
            Change::Variant(name) => {
                format!("the variant `{name}` removes this (--variant {name})")
            }
            Change::Options(settings) if settings.len() == 1 => {
                format!("one option removes this ({})", settings[0].flag())
            }
            Change::Options(settings) => {
                format!(
                    "these options remove this ({})",
                    settings
                        .iter()
                        .map(Setting::flag)
                        .collect::<Vec<_>>()
                        .join(" ")
                )
            }
        }
    }
}

pub struct Case {
    finding: Finding,
    /// For a finding about play.
    flaw: Option<Flaw>,
    /// Changes that suit this finding, to try after the game's variants, and last of all.
    likely: Vec<Change>,
    last_resort: Option<Change>,
    /// A change that removes it, and the flaws that it brings.
    repair: Option<(Change, Vec<Flaw>)>,
}

impl Case {
    pub fn new(finding: Finding, flaw: Option<Flaw>) -> Case {
        Case {
            finding,
            flaw,
            likely: Vec::new(),
            last_resort: None,
            repair: None,
        }
    }

    pub fn trying(self, likely: impl Iterator<Item = Change>) -> Case {
        Case {
            likely: likely.collect(),
            ..self
        }
    }

    pub fn or_else_trying(self, last_resort: Option<Change>) -> Case {
        Case {
            last_resort,
            ..self
        }
    }

    /// Whether only play shows it.
    fn needs_play(&self, has_census: bool) -> bool {
        self.flaw.is_some() || has_census && self.finding.code == Code::UselessCard
    }

    fn is_open(&self) -> bool {
        self.repair
            .as_ref()
            .is_none_or(|(_, brought)| !brought.is_empty())
    }

    pub fn mending_variant(&self) -> Option<String> {
        match &self.repair {
            Some((Change::Variant(name), _)) if !self.is_open() => Some(name.clone()),
            _ => None,
        }
    }

    /// With its hint led by the repair, where one was found.
    pub fn into_finding(self) -> Finding {
        let (Some((change, brought)), Some(hint)) = (self.repair, self.finding.hint.clone()) else {
            return self.finding;
        };
        let though = if brought.is_empty() {
            ""
        } else {
            ", though the game then "
        };
        self.finding.hint(format!(
            "{}{though}{}. Or else {hint}",
            change.words(),
            listed(brought.into_iter().map(Flaw::in_brief))
        ))
    }
}

struct Search<'a> {
    game: &'a Game,
    played: &'a Played,
    has_census: bool,
    known: Vec<Code>,
    work: u64,
}

pub fn find_repairs(game: &Game, ruleset: &Ruleset, played: &Played, cases: &mut [Case]) {
    let has_census = ruleset.game_type().logs_every_piece;
    let mut search = Search {
        game,
        played,
        has_census,
        known: cases.iter().map(|case| case.finding.code).collect(),
        work: 0,
    };
    let is_slow = played.work > BUDGET / 4 && played.tables.iter().any(|table| table.games < 100);
    // How a game that nobody can win plays is no guide to mending it.
    let tries_play = !is_slow && !search.known.contains(&Code::Unwinnable);
    let (variants, options): (Vec<_>, Vec<_>) = changes(game, ruleset.game_type().is_scripted)
        .take(MOST_CHANGES)
        .partition(|change| matches!(change, Change::Variant(_)));
    let likely: Vec<Change> = cases.iter().flat_map(|case| case.likely.clone()).collect();
    let last: Vec<Change> = cases
        .iter()
        .filter_map(|case| case.last_resort.clone())
        .collect();
    for (index, change) in variants
        .iter()
        .chain(&likely)
        .chain(&options)
        .chain(&last)
        .enumerate()
    {
        let is_general = variants.contains(change)
            || (variants.len() + likely.len()..).contains(&index) && options.contains(change);
        let can_play = tries_play && search.work < REPAIR_BUDGET;
        let is_for = |case: &&mut Case| {
            let is_own = case.last_resort.as_ref() == Some(change);
            let suits = is_general || case.likely.contains(change);
            case.is_open() && (is_own || suits && (can_play || !case.needs_play(has_census)))
        };
        let mut open: Vec<_> = cases.iter_mut().filter(is_for).collect();
        if !open.is_empty() {
            search.attempt(change, &mut open);
        }
    }
}

impl Search<'_> {
    /// `None` if the change makes no game to play, or mends nothing in play.
    fn attempt(&mut self, change: &Change, cases: &mut [&mut Case]) -> Option<()> {
        let Search {
            game,
            played,
            has_census,
            ..
        } = *self;
        let changed = change.applied(game)?;
        let ruleset = Ruleset::load(&changed)
            .ok()
            .filter(|ruleset| !ruleset.lacks_all_pieces(&changed))?;
        let short: Vec<usize> = short_deals(&changed, &ruleset)
            .ok()?
            .iter()
            .map(|deal| deal.players)
            .collect();
        let mut codes: Vec<Code> = ruleset
            .against_pieces(&changed)
            .iter()
            .map(|finding| finding.code)
            .collect();
        codes.extend((!short.is_empty()).then_some(Code::TooFewCards));
        codes
            .iter()
            .all(|code| self.known.contains(code))
            .then_some(())?;
        for case in cases
            .iter_mut()
            .filter(|case| !case.needs_play(has_census) && !codes.contains(&case.finding.code))
        {
            case.repair = Some((change.clone(), Vec::new()));
        }
        cases.iter().find(|case| case.needs_play(has_census))?;

        // Most changes do not help, which the worst number of players shows at a fraction of the cost.
        let flaws: Vec<Flaw> = cases.iter().filter_map(|case| case.flaw).collect();
        let mut worst: Vec<usize> = flaws
            .iter()
            .filter_map(|flaw| Some(played.worst(*flaw)?.players))
            .collect();
        worst.sort_unstable();
        worst.dedup();
        let mut examine = |counts: &[usize], flaws: &[Flaw]| {
            let after = Examination {
                budget: CHANGE_BUDGET,
                before: Some((played, flaws)),
            }
            .play(&changed, &ruleset, counts);
            self.work += after.as_ref().map_or(CHANGE_BUDGET / 4, |after| after.work);
            after.ok()
        };
        let is_gone = |flaw: Flaw, after: &Played| {
            let mut few = after
                .tables
                .iter()
                .filter(|table| table.games < CONVINCING_GAMES);
            let is_doubtful = few.any(|table| {
                table
                    .unsettled
                    .iter()
                    .any(|(open, _)| open.target() == flaw.target())
            });
            !is_doubtful
                && after
                    .misses
                    .iter()
                    .all(|miss| miss.concern.flaw.target() != flaw.target())
        };
        let sample = examine(&worst, &flaws)
            .filter(|sample| worst.iter().all(|count| sample.covers(*count)))?;
        cases.iter().find(|case| {
            case.needs_play(has_census) && case.flaw.is_none_or(|flaw| is_gone(flaw, &sample))
        })?;
        let others: Vec<usize> = changed
            .players
            .clone()
            .filter(|count| !worst.contains(count) && !short.contains(count))
            .collect();
        let mut after = examine(&others, &[])?;
        after.misses.extend(sample.misses);
        after.tables.extend(sample.tables);

        let brought: Vec<Flaw> = after
            .flaws()
            .into_iter()
            .filter(|flaw| played.worst(*flaw).is_none())
            .collect();
        let useless = useless_rows(&changed, &after);
        let useless = useless.iter().flat_map(|((deck, _), rows)| {
            rows.iter()
                .map(|row| changed.components[*deck].row_name(*row))
        });
        let useless: Vec<String> = useless.collect();
        for case in cases.iter_mut().filter(|case| case.needs_play(has_census)) {
            let is_mended = match case.flaw {
                Some(flaw) => is_gone(flaw, &after),
                None => {
                    !after.tables.is_empty()
                        && case
                            .finding
                            .pieces
                            .iter()
                            .all(|name| !useless.contains(name))
                }
            };
            if is_mended && (brought.is_empty() || case.repair.is_none()) {
                case.repair = Some((change.clone(), brought.clone()));
            }
        }
        Some(())
    }
}

fn changes(game: &Game, is_scripted: bool) -> impl Iterator<Item = Change> {
    let variants = game
        .source
        .variants()
        .into_iter()
        .filter(|name| !game.selection.variants.iter().any(|used| used == name));
    let options = game.rules.values.iter().flat_map(|(key, _)| {
        game.rules
            .alternatives(key)
            .into_iter()
            .map(move |other| Change::Options(vec![Setting::new(&format!("rules.{key}"), other)]))
    });
    // A script's number may need more than a nudge.
    let leaps = [[3, 4], [4, 3], [1, 2], [2, 1]]
        .into_iter()
        .filter(move |_| is_scripted)
        .flat_map(move |[times, over]| {
            game.rules
                .values
                .iter()
                .filter(|(key, _)| *key != "turn_limit")
                .filter_map(move |(key, value)| {
                    let Field::Int(int) = value else { return None };
                    let leap = Some(int.saturating_mul(times) / over)
                        .filter(|leap| leap.abs_diff(*int) > 1)?;
                    Some(Change::Options(vec![Setting::new(
                        &format!("rules.{key}"),
                        leap,
                    )]))
                })
        });
    variants
        .map(|name| Change::Variant(name.into()))
        .chain(options)
        .chain(leaps)
}
