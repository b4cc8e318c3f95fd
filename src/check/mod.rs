//! Gathers the findings about a game's print, its pieces and its play.
//!
//! The print is drawn while the rules are examined. Four checks need both the games and more, so
//! they come last: the backs of pieces that meet in hidden zones, the effects of cards, plans that
//! break the game, and what nothing has read.

mod backs;
mod examine;
mod out_players;
mod passed_over;
mod play;
mod repair;
mod table;

use indexmap::IndexSet;

use crate::balance;
use crate::balance::breaking::{self, Attempt, Depth};
use crate::diag::{Code, Finding, Findings, Result, counted};
use crate::game::words::mismatched_numbers;
use crate::game::{Game, kit};
use crate::playtest::{Coverage, Roster, Series, Watch, league, player_counts, thousands};
use crate::press::{PressJob, Proof, press};
use crate::rules::Ruleset;
use examine::{Examination, Played, SEED, Seating};
pub use passed_over::{Playthroughs, outside_kit, passed_over, unmatched_sentences};
use passed_over::{never_reached, words_notice};
use repair::Case;

#[derive(Default)]
pub struct Checked {
    pub findings: Findings,
    /// What was looked at, and what was not, a line for each sort of check.
    pub scope: Vec<String>,
    /// Whether some target is neither surely met nor surely missed.
    pub is_unsettled: bool,
    /// The variants that remove a finding and bring no other.
    mending_variants: Vec<String>,
}

impl Checked {
    fn add_attempt(&mut self, attempt: Attempt) {
        self.scope.push(format!(
            "Plans: {} tried against the bots, in {} games of {}. Only a glaring one would show: \
             `gamepress balance` tries more.",
            counted(attempt.plans, "short one"),
            thousands(attempt.games),
            player_counts(&[attempt.players]),
        ));
        let found = attempt.diagnoses.into_iter();
        self.findings.extend(found.map(|found| found.finding));
    }
}

/// Every finding, the errors first.
pub fn everything(game: &Game) -> Checked {
    let (mut proof, (mut checked, played)) =
        rayon::join(|| press(game, PressJob::EVERYTHING), || examine_rules(game));
    if let Some((ruleset, played)) = &played {
        backs::check(game, ruleset, played, &mut proof);
        if let Some((findings, scope)) = checked.findings.keep(glaring_cards(game, ruleset, played))
        {
            checked.findings.extend(findings);
            checked.scope.extend(scope);
        }
        if let Some(Some(attempt)) = checked.findings.keep(try_to_break(game, ruleset, played)) {
            checked.add_attempt(attempt);
        }
    }
    let mut unplayed = match &played {
        Some((ruleset, _)) => ruleset.unmatched_sentences(game),
        None => Findings::default(),
    };
    unplayed.extend(mismatched_numbers(game));
    if let Some((ruleset, played)) = &played {
        unplayed.extend(not_played(game, ruleset, played));
        if !played.seatings.is_empty() {
            checked
                .scope
                .extend(words_notice(game, ruleset).map(String::from));
        }
    }
    let of_rules = unplayed.into_iter().chain(checked.findings);
    let printed = on_paper(game, proof);
    let mut findings: Vec<_> = printed
        .findings
        .into_iter()
        .chain(of_rules.map(|finding| outside_kit(game, finding)))
        .collect();
    findings.sort_by_key(|finding| finding.code.severity());
    Checked {
        findings: findings.into_iter().collect(),
        scope: [printed.scope, checked.scope].concat(),
        ..checked
    }
}

/// What the games never came to. There is nothing to say if none could be played.
fn not_played(game: &Game, ruleset: &Ruleset, played: &Played) -> Findings {
    if played.seatings.is_empty() {
        return Findings::default();
    }
    never_reached(game, Coverage::of(game, ruleset))
}

/// Adds to a game file's own faults the errors of what could still be drawn, so that one run finds
/// them all.
pub fn with_faults_of_print(game: &Game, mut faults: Findings) -> Findings {
    if faults.iter().all(|fault| fault.code != Code::LimitExceeded) {
        faults.extend(
            press(game, PressJob::EVERYTHING)
                .findings
                .into_iter()
                .filter(Finding::is_error),
        );
    }
    faults
}

/// Only a table script's cards are measured, by the bots that have played it.
fn glaring_cards(
    game: &Game,
    ruleset: &Ruleset,
    played: &Played,
) -> Result<(Vec<Finding>, Option<String>)> {
    let limited = game.with_turn_limit()?;
    let game = limited.as_ref().unwrap_or(game);
    let seatings = played
        .seatings
        .iter()
        .filter(|seating| !seating.censuses.is_empty());
    let series = seatings.map(|seating| Series::new(game, ruleset, &seating.agents, SEED));
    balance::glaring_cards(&series.collect::<Vec<_>>())
}

/// Plans meet the bots that have played the game, at the smallest table that has rivals.
fn try_to_break(game: &Game, ruleset: &Ruleset, played: &Played) -> Result<Option<Attempt>> {
    let mut seatings = played.seatings.iter();
    let Some(Seating { agents, .. }) = seatings.find(|seating| seating.agents.len() > 1) else {
        return Ok(None);
    };
    if !ruleset.game_type().logs_every_piece {
        return Ok(None);
    }
    let limited = game.with_turn_limit()?;
    let game = limited.as_ref().unwrap_or(game);
    let watch = Watch::default();
    let contest = league::contest(Series::new(game, ruleset, agents, SEED), watch)?;
    let mut roster = Roster::new(game, ruleset, [agents.len()], SEED, watch);
    breaking::attempt(contest, &agents[0], &mut roster, Depth::Glaring)
}

fn on_paper(game: &Game, proof: Proof) -> Checked {
    let Proof {
        pieces,
        rulebook,
        findings,
        ..
    } = proof;
    let rulebook = if rulebook.is_some() {
        " and the rulebook"
    } else {
        ""
    };
    let pieces = counted(pieces.len(), "distinct piece");
    let paper = game.print.paper;
    Checked {
        findings,
        scope: vec![format!(
            "Print: {pieces}{rulebook}, in `{}`, on paper of {paper}.",
            game.lang
        )],
        ..Checked::default()
    }
}

/// The rules against the pieces, then in play, with the repairs that work. It may take ten seconds.
pub fn rules_and_play(game: &Game) -> Checked {
    let (mut checked, played) = examine_rules(game);
    if let Some((ruleset, played)) = &played {
        checked.findings.extend(not_played(game, ruleset, played));
    }
    let findings = checked.findings.into_iter();
    Checked {
        findings: findings.map(|finding| outside_kit(game, finding)).collect(),
        ..checked
    }
}

/// The file's variants that mend a flaw of the game as it stands.
pub fn mending_variants(game: &Game) -> Vec<String> {
    if game.source.variants().is_empty() {
        Vec::new()
    } else {
        examine_rules(game).0.mending_variants
    }
}

/// How a game with no rules gets some.
fn kits_notice() -> String {
    format!(
        "A kit can play the words on its pieces: add {}. `gamepress kits` describes them.",
        kit::flags_for_phrases()
    )
}

fn examine_rules(game: &Game) -> (Checked, Option<(Ruleset, Played)>) {
    let skipped = |why: &str| Checked {
        scope: vec![format!("Rules and play: not checked, since {why}.")],
        ..Checked::default()
    };
    if game.rules.engine.is_none() {
        if let Some(kit) = &game.kit {
            let why = format!("the {} kit has nothing for a bot to decide", kit.name);
            return (skipped(&why), None);
        }
        let mut checked = skipped("this game has no rules to play by");
        checked.scope.push(kits_notice());
        return (checked, None);
    }
    let mut faults = Findings::default();
    let Some(ruleset) = faults.keep(Ruleset::load(game)) else {
        return (
            Checked {
                findings: faults,
                ..skipped("the rules could not be read")
            },
            None,
        );
    };
    if ruleset.lacks_all_pieces(game) {
        return (skipped("none of the pieces to play with are printed"), None);
    }
    let mut counts = game.player_counts();
    let game_type = ruleset.game_type();
    let what = if !game_type.is_scripted {
        "against the pieces"
    } else if game_type.knows_pieces {
        "the script against the pieces"
    } else {
        "the script"
    };
    let mut scope = vec![format!("Rules: {what}, for {}.", player_counts(&counts))];
    let short = faults
        .keep(table::short_deals(game, &ruleset))
        .unwrap_or_default();
    counts.retain(|players| short.iter().all(|deal| deal.players != *players));
    let played = faults.keep(Examination::FIRST.play(game, &ruleset, &counts));
    scope.extend(
        played
            .as_ref()
            .map_or_else(|| vec!["Play: stopped at a fault.".into()], Played::scope),
    );
    let played = played.unwrap_or_default();

    let of_pieces = ruleset
        .check_pieces(game)
        .into_iter()
        .map(|finding| Case::new(finding, None));
    let in_play = played
        .flaws()
        .into_iter()
        .filter_map(|flaw| Some(Case::new(played.finding(game, flaw)?, Some(flaw))));
    let mut cases: Vec<Case> = of_pieces
        .chain(table::too_few_cards(game, &short))
        .collect();
    // A card may be meant for a number of players that could not be played.
    if short.is_empty() {
        cases.extend(table::useless_cards(game, &ruleset, &played));
    }
    cases.extend(in_play);
    faults.keep(repair::find_repairs(game, &ruleset, &played, &mut cases));
    let mending: IndexSet<String> = cases.iter().filter_map(Case::mending_variant).collect();
    let of_out_players = faults.keep(out_players::findings(game, &ruleset, &counts));
    let findings = cases
        .into_iter()
        .map(Case::into_finding)
        .chain(of_out_players.unwrap_or_default())
        .chain(faults)
        .collect();
    let is_unsettled = !played.is_settled();
    let mending_variants = mending.into_iter().collect();
    (
        Checked {
            findings,
            scope,
            is_unsettled,
            mending_variants,
        },
        Some((ruleset, played)),
    )
}
