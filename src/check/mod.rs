//! Gathers the findings about a game's print, its pieces and its play.

mod play;
mod repair;

use crate::diag::{Code, Finding, Findings, counted};
use crate::game::{EngineChoice, Game};
use crate::playtest::player_counts;
use crate::press::{Job, Proof, press};
use crate::rules::Ruleset;

#[derive(Default)]
pub struct Checked {
    pub findings: Findings,
    /// What was looked at, and what was not, a line for each sort of check.
    pub scope: Vec<String>,
}

/// Every finding, the errors first.
pub fn everything(game: &Game) -> Checked {
    let (printed, played) = rayon::join(|| on_paper(game), || rules_and_play(game));
    let mut findings: Vec<_> = printed.findings.into_iter().chain(played.findings).collect();
    findings.sort_by_key(|finding| finding.code.severity());
    Checked { findings: findings.into_iter().collect(), scope: [printed.scope, played.scope].concat() }
}

/// Adds to a game file's own faults the errors of what could still be drawn, so that one run finds them all.
pub fn with_faults_of_print(game: &Game, mut faults: Findings) -> Findings {
    if faults.iter().all(|fault| fault.code != Code::LimitExceeded) {
        faults.extend(on_paper(game).findings.into_iter().filter(Finding::is_error));
    }
    faults
}

fn on_paper(game: &Game) -> Checked {
    let Proof { pieces, rulebook, findings, .. } = press(game, Job::EVERYTHING);
    let rulebook = if rulebook.is_some() { " and the rulebook" } else { "" };
    let (pieces, paper) = (counted(pieces.len(), "distinct piece"), game.print.paper);
    Checked { findings, scope: vec![format!("Print: {pieces}{rulebook}, in `{}`, on paper of {paper}.", game.lang)] }
}

/// The rules against the pieces, then in play, with the repairs that work. It draws nothing, and takes about a second.
pub fn rules_and_play(game: &Game) -> Checked {
    let skipped =
        |why: &str| Checked { scope: vec![format!("Rules and play: not checked, since {why}.")], ..Checked::default() };
    if game.rules.engine.is_none() {
        return skipped("[rules] names no engine or script");
    }
    let mut faults = Findings::default();
    let Some(ruleset) = faults.keep(Ruleset::load(game)) else {
        return Checked { findings: faults, ..skipped("the rules could not be read") };
    };
    if ruleset.lacks_all_pieces(game) {
        return skipped("none of the pieces to play with are printed");
    }
    let counts: Vec<usize> = game.players.clone().collect();
    let what =
        if matches!(game.rules.engine, Some(EngineChoice::Script(_))) { "the script" } else { "against the pieces" };
    let mut scope = vec![format!("Rules: {what}, for {}.", player_counts(&counts))];
    let played = faults.keep(play::examine(game, &ruleset, &counts));
    scope.push(played.as_ref().map_or_else(|| "Play: stopped at a fault.".into(), play::Played::scope));
    let findings = repair::with_repairs(game, ruleset.against_pieces(game), played.unwrap_or_default());
    Checked { findings: findings.into_iter().chain(faults).collect(), scope }
}
