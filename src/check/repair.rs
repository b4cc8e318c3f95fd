//! Looks for a change that removes each finding: the file's variants, then changes to one option.
//!
//! The changes race in that order, each against all the findings that are still open, on the deals
//! that showed those findings. The race is won when none is left open.

use super::examine::{Examination, Played};
use super::table::{short_deals, useless_rows};
use crate::diag::{Code, Finding, Result};
use crate::game::{Field, Game, Setting};
use crate::playtest::experiment::{Budget, Verdict, presets};
use crate::playtest::{Agent, Flaw, Watch, join_with_and};
use crate::rules::Ruleset;

/// Each may take as long to play as the game itself.
const MAX_CHANGES: usize = 24;
/// A game is too slow to try changes on if a quarter of the budget gave fewer games than this.
const MIN_GAMES_TO_REPAIR: u64 = 100;
/// The ratios by which a script's number is also changed, since it may need more than a nudge.
const RATIOS: [[i64; 2]; 4] = [[3, 4], [4, 3], [1, 2], [2, 1]];
/// With this many games, a figure that meets its target is believed even if its interval is not yet
/// clear of it.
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

/// A finding, and the search for its repair.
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

    /// Whether it still lacks a repair that brings no other flaw.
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
            join_with_and(brought.into_iter().map(Flaw::in_brief))
        ))
    }
}

/// A change in the race.
#[derive(Clone)]
struct Candidate {
    change: Change,
    /// Whether it is tried on every finding, and not only on those that suggested it.
    is_general: bool,
}

struct Repairer<'a> {
    game: &'a Game,
    played: &'a Played,
    has_census: bool,
    /// The codes of the findings before any change.
    known: Vec<Code>,
    /// Whether findings about play are worth trying changes on.
    tries_play: bool,
}

pub fn find_repairs(
    game: &Game,
    ruleset: &Ruleset,
    played: &Played,
    cases: &mut [Case],
) -> Result<()> {
    let known: Vec<Code> = cases.iter().map(|case| case.finding.code).collect();
    let is_slow = played.work > presets::CHECK.work / 4
        && played
            .seatings
            .iter()
            .any(|seating| seating.games < MIN_GAMES_TO_REPAIR);
    let repairer = Repairer {
        game,
        played,
        has_census: ruleset.game_type().logs_every_piece,
        // How a game that nobody can win plays is no guide to mending it.
        tries_play: !is_slow && !known.contains(&Code::Unwinnable),
        known,
    };
    let mut race = presets::REPAIR;
    // Those in doubt all score alike, and so keep their order of preference.
    race.run(
        candidates(game, ruleset, cases),
        Watch::default(),
        |candidate, budget| Ok(repairer.run_heat(candidate, budget, cases)),
        Ord::cmp,
    )?;
    Ok(())
}

impl Repairer<'_> {
    fn run_heat(
        &self,
        candidate: &Candidate,
        budget: Budget,
        cases: &mut [Case],
    ) -> (Verdict<Candidate, ()>, u64) {
        let change = &candidate.change;
        let can_play = self.tries_play && !budget.is_spent();
        let applies = |case: &&mut Case| {
            let is_last_resort = case.last_resort.as_ref() == Some(change);
            let suits = candidate.is_general || case.likely.contains(change);
            let is_affordable = can_play || !case.needs_play(self.has_census);
            case.is_open() && (is_last_resort || suits && is_affordable)
        };
        let mut open: Vec<&mut Case> = cases.iter_mut().filter(applies).collect();
        let mut after = Played::default();
        if !open.is_empty() {
            // A last resort is played even when the work is spent.
            let budget = if budget.is_spent() {
                presets::REPAIR.heat
            } else {
                budget
            };
            self.attempt(change, budget, &mut open, &mut after);
        }
        // Its figure meets the target, but in too few games to be believed.
        let is_in_doubt = |flaw| !is_missed(flaw, &after) && is_doubtful(flaw, &after);
        let verdict = if open.iter().filter_map(|case| case.flaw).any(is_in_doubt) {
            Verdict::Scored(())
        } else if cases.iter().any(Case::is_open) {
            Verdict::Eliminated
        } else {
            Verdict::Won(())
        };
        (verdict, after.work)
    }

    /// Notes `change` as the repair of each case that it mends. Its games are added to `after`.
    fn attempt(
        &self,
        change: &Change,
        budget: Budget,
        cases: &mut [&mut Case],
        after: &mut Played,
    ) {
        let Some(changed) = Changed::new(self.game, change) else {
            return;
        };
        if changed.codes.iter().any(|code| !self.known.contains(code)) {
            return;
        }
        let (mut of_play, of_pieces): (Vec<_>, Vec<_>) = cases
            .iter_mut()
            .partition(|case| case.needs_play(self.has_census));
        for case in of_pieces {
            if !changed.codes.contains(&case.finding.code) {
                case.repair = Some((change.clone(), Vec::new()));
            }
        }
        if of_play.is_empty() {
            return;
        }

        // Most changes do not help, which the worst number of players shows at a fraction of the
        // cost.
        let flaws: Vec<Flaw> = of_play.iter().filter_map(|case| case.flaw).collect();
        let mut worst: Vec<usize> = flaws
            .iter()
            .filter_map(|flaw| Some(self.played.worst(*flaw)?.players))
            .collect();
        worst.sort_unstable();
        worst.dedup();
        let screening = Examination {
            budget,
            before: Some(self.played),
            flaws: &flaws,
        };
        let is_promising = changed.examine(screening, &worst, after)
            && worst.iter().all(|count| after.covers(*count))
            && of_play
                .iter()
                .any(|case| case.flaw.is_none_or(|flaw| is_gone(flaw, after)));
        let mut others = changed.game.player_counts();
        others.retain(|count| !worst.contains(count) && !changed.short_counts.contains(count));
        if !is_promising
            || !changed.examine(
                Examination {
                    flaws: &[],
                    ..screening
                },
                &others,
                after,
            )
        {
            return;
        }

        if !self.confirm(&changed, &flaws, &worst, after) {
            return;
        }

        let mut brought = after.flaws();
        brought.retain(|flaw| self.played.worst(*flaw).is_none());
        let useless = changed.useless_names(after);
        for case in &mut of_play {
            let is_mended = match case.flaw {
                Some(flaw) => is_gone(flaw, after),
                None => {
                    !after.seatings.is_empty()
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
    }
}

impl Repairer<'_> {
    /// Bots that learnt the game as it was may only be misled by a change. So new ones learn it,
    /// and play the numbers of players that were `worst`. Their games replace those in `after`.
    fn confirm(
        &self,
        changed: &Changed,
        flaws: &[Flaw],
        worst: &[usize],
        after: &mut Played,
    ) -> bool {
        let mut agents = after.seatings.iter().flat_map(|seating| &seating.agents);
        if worst.is_empty() || !agents.any(Agent::has_members) {
            return true;
        }
        after.misses.retain(|miss| !worst.contains(&miss.players));
        after
            .seatings
            .retain(|seating| !worst.contains(&seating.agents.len()));
        let examination = Examination {
            budget: presets::CHECK.share(2),
            before: None,
            flaws,
        };
        changed.examine(examination, worst, after)
    }
}

/// The game under one change, held against its pieces.
struct Changed {
    game: Game,
    ruleset: Ruleset,
    /// Those of the findings that need no play.
    codes: Vec<Code>,
    /// The numbers of players for which the deal comes up short.
    short_counts: Vec<usize>,
}

impl Changed {
    /// `None` if the change makes no game to play.
    fn new(game: &Game, change: &Change) -> Option<Changed> {
        let game = change.applied(game)?;
        let ruleset = Ruleset::load(&game).ok()?;
        if ruleset.lacks_all_pieces(&game) {
            return None;
        }
        let short = short_deals(&game, &ruleset).ok()?;
        let mut codes: Vec<Code> = ruleset
            .check_pieces(&game)
            .iter()
            .map(|finding| finding.code)
            .collect();
        if !short.is_empty() {
            codes.push(Code::TooFewCards);
        }
        let short_counts = short.iter().map(|deal| deal.players).collect();
        Some(Changed {
            game,
            ruleset,
            codes,
            short_counts,
        })
    }

    /// Adds the games of `counts` to `all`. False if play stops at a fault.
    fn examine(&self, examination: Examination, counts: &[usize], all: &mut Played) -> bool {
        let Ok(played) = examination.play(&self.game, &self.ruleset, counts) else {
            // The work before the fault is not known.
            all.work += examination.budget.work / 4;
            return false;
        };
        all.work += played.work;
        all.misses.extend(played.misses);
        all.seatings.extend(played.seatings);
        true
    }

    fn useless_names(&self, played: &Played) -> Vec<String> {
        let mut names = Vec::new();
        for ((deck, _), rows) in useless_rows(&self.game, played) {
            names.extend(
                rows.iter()
                    .map(|row| self.game.components[deck].row_name(*row)),
            );
        }
        names
    }
}

/// Whether the flaw's target is missed at either end, if only by noise.
fn is_missed(flaw: Flaw, played: &Played) -> bool {
    played
        .misses
        .iter()
        .any(|miss| miss.concern.flaw.target() == flaw.target())
}

fn is_doubtful(flaw: Flaw, played: &Played) -> bool {
    played
        .seatings
        .iter()
        .filter(|seating| seating.games < CONVINCING_GAMES)
        .flat_map(|seating| &seating.unsettled)
        .any(|(open, _)| open.target() == flaw.target())
}

fn is_gone(flaw: Flaw, played: &Played) -> bool {
    !is_missed(flaw, played) && !is_doubtful(flaw, played)
}

/// In order of preference: variants, what the cases suggest, single options, and last resorts.
fn candidates(game: &Game, ruleset: &Ruleset, cases: &[Case]) -> Vec<Candidate> {
    let mut variants = game.source.variants();
    variants.retain(|name| !game.selection.variants.iter().any(|used| used == name));
    variants.truncate(MAX_CHANGES);
    let mut options = option_changes(game, ruleset.game_type().is_scripted);
    options.truncate(MAX_CHANGES - variants.len());

    let general = |change| Candidate {
        change,
        is_general: true,
    };
    let particular = |change| Candidate {
        change,
        is_general: false,
    };
    let mut all = Vec::new();
    all.extend(
        variants
            .into_iter()
            .map(|name| general(Change::Variant(name.into()))),
    );
    all.extend(
        cases
            .iter()
            .flat_map(|case| case.likely.clone())
            .map(particular),
    );
    all.extend(
        options
            .into_iter()
            .map(|setting| general(Change::Options(vec![setting]))),
    );
    all.extend(
        cases
            .iter()
            .filter_map(|case| case.last_resort.clone())
            .map(particular),
    );
    all
}

/// Each other value of each option, the small steps first.
fn option_changes(game: &Game, is_scripted: bool) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (key, _) in game.rules.values.iter() {
        for other in game.rules.alternatives(key) {
            settings.push(Setting::new(&format!("rules.{key}"), other));
        }
    }
    if !is_scripted {
        return settings;
    }
    for [times, over] in RATIOS {
        for (key, value) in game.rules.values.iter() {
            let Field::Int(int) = value else { continue };
            let scaled = int.saturating_mul(times) / over;
            if key != "turn_limit" && scaled.abs_diff(*int) > 1 {
                settings.push(Setting::new(&format!("rules.{key}"), scaled));
            }
        }
    }
    settings
}
