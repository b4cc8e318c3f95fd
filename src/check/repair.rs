//! Tries the file's variants, then changes to one option, and names the first that removes each finding.

use super::play::{self, Played};
use crate::diag::{Code, Finding, Findings};
use crate::game::{Game, Setting};
use crate::playtest::{Flaw, listed};
use crate::rules::Ruleset;

/// Each may take as long to play as the game itself.
const MOST_CHANGES: usize = 24;

enum Change {
    Variant(String),
    Option(Setting),
}

struct Case {
    finding: Finding,
    /// For a finding about play.
    flaw: Option<Flaw>,
    /// A change that removes it, in words, and whether it does so without bringing another.
    repair: Option<(String, bool)>,
}

impl Case {
    fn is_open(&self) -> bool {
        self.repair.as_ref().is_none_or(|(_, is_clean)| !is_clean)
    }
}

/// The findings about pieces and play, each hint led by a repair where one was found.
pub fn with_repairs(game: &Game, pieces: Findings, played: Played) -> Findings {
    let known: Vec<Code> = pieces.iter().map(|finding| finding.code).collect();
    let in_play = played.flaws().into_iter().filter_map(|flaw| Some((played.finding(game, flaw)?, Some(flaw))));
    let cases = pieces.into_iter().map(|finding| (finding, None)).chain(in_play);
    let mut cases: Vec<Case> = cases.map(|(finding, flaw)| Case { finding, flaw, repair: None }).collect();
    // How a game that nobody can win plays is no guide to mending it.
    let tries_play = !played.is_costly && !known.contains(&Code::Unwinnable);
    for change in changes(game).take(MOST_CHANGES) {
        let mut open: Vec<_> =
            cases.iter_mut().filter(|case| case.is_open() && (tries_play || case.flaw.is_none())).collect();
        if open.is_empty() {
            break;
        }
        attempt(game, &change, &known, &played, &mut open);
    }
    let hinted = |Case { finding, repair, .. }| match (repair, finding.hint.clone()) {
        (Some((repair, _)), Some(hint)) => finding.hint(format!("{repair}. Or else {hint}")),
        _ => finding,
    };
    cases.into_iter().map(hinted).collect()
}

/// `None` if the change makes no game to play.
fn attempt(game: &Game, change: &Change, known: &[Code], played: &Played, cases: &mut [&mut Case]) -> Option<()> {
    let changed = game.changed(|selection| match change {
        Change::Variant(name) => selection.variants.push(name.clone()),
        Change::Option(setting) => selection.settings.push(setting.clone()),
    });
    let changed = changed.ok()?;
    let ruleset = Ruleset::load(&changed).ok().filter(|ruleset| !ruleset.lacks_all_pieces(&changed))?;
    let codes: Vec<Code> = ruleset.against_pieces(&changed).iter().map(|finding| finding.code).collect();
    codes.iter().all(|code| known.contains(code)).then_some(())?;
    let words = match change {
        Change::Variant(name) => format!("the variant `{name}` removes this (--variant {name})"),
        Change::Option(Setting { path, value }) => format!("one option removes this (--set {path}={value})"),
    };
    for case in cases.iter_mut().filter(|case| case.flaw.is_none() && !codes.contains(&case.finding.code)) {
        case.repair = Some((words.clone(), true));
    }

    // Most changes do not help, which the worst number of players shows at a fraction of the cost.
    let is_gone = |flaw, after: &Played| after.misses.iter().all(|miss| miss.concern.flaw != flaw);
    let mut worst: Vec<usize> = cases.iter().filter_map(|case| Some(played.worst(case.flaw?)?.players)).collect();
    worst.sort_unstable();
    worst.dedup();
    let sample = play::examine(&changed, &ruleset, &worst)
        .ok()
        .filter(|sample| worst.iter().all(|count| sample.covers(*count)))?;
    cases.iter().filter_map(|case| case.flaw).find(|flaw| is_gone(*flaw, &sample))?;
    let others: Vec<usize> = changed.players.clone().filter(|count| !worst.contains(count)).collect();
    let mut after = play::examine(&changed, &ruleset, &others).ok()?;
    after.misses.extend(sample.misses);

    let is_new = |flaw: &Flaw| played.worst(*flaw).is_none();
    let brought: Vec<_> = after.flaws().into_iter().filter(is_new).map(Flaw::in_brief).collect();
    for case in cases.iter_mut().filter(|case| case.flaw.is_some_and(|flaw| is_gone(flaw, &after))) {
        if brought.is_empty() {
            case.repair = Some((words.clone(), true));
        } else {
            case.repair.get_or_insert_with(|| (format!("{words}, though the game then {}", listed(&brought)), false));
        }
    }
    Some(())
}

fn changes(game: &Game) -> impl Iterator<Item = Change> {
    let variants =
        game.source.variants().into_iter().filter(|name| !game.selection.variants.iter().any(|used| used == name));
    let options = game.rules.values.iter().flat_map(|(key, _)| {
        game.rules
            .alternatives(key)
            .into_iter()
            .map(move |other| Change::Option(Setting::new(&format!("rules.{key}"), other)))
    });
    variants.map(|name| Change::Variant(name.into())).chain(options)
}
