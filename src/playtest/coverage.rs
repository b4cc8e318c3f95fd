//! Which of a game's options and sentences its games have come to, and what they passed over.

use std::collections::{BTreeSet, HashSet};

use super::experiment::{Budget, Experiment, Sample};
use super::{Agent, Series, Tally, Watch};
use crate::diag::{Finding, Findings, Location, Result, closest_match, did_you_mean};
use crate::game::{Game, quote_key};
use crate::rules::{Ruleset, Vocabulary};

const PROBE_SEED: u64 = 1;

/// What some games came to. Threads only ever add to that, so their number changes nothing.
#[derive(Clone)]
pub struct Coverage {
    /// The keys of `[rules]` that the games read, or a cell, count or size.
    pub read_options: BTreeSet<String>,
    /// `unplayed-text`, for each sentence whose `on` never came.
    pub untriggered: Findings,
}

impl Coverage {
    /// Of all games so far on `ruleset`, which was loaded from `game`.
    pub fn of(game: &Game, ruleset: &Ruleset) -> Coverage {
        Coverage {
            read_options: read_options(game),
            untriggered: ruleset.untriggered_sentences(game),
        }
    }

    /// Of several sets of games together. `None` if there are none.
    pub fn union<'a>(all: impl IntoIterator<Item = &'a Coverage>) -> Option<Coverage> {
        let mut all = all.into_iter();
        let mut union = all.next()?.clone();
        for other in all {
            union
                .read_options
                .extend(other.read_options.iter().cloned());
            let in_other: HashSet<_> = other.untriggered.iter().map(identity).collect();
            union.untriggered = union
                .untriggered
                .into_iter()
                .filter(|finding| in_other.contains(&identity(finding)))
                .collect();
        }
        Some(union)
    }
}

/// What a command says before any verdict.
#[derive(Default)]
pub struct PassedOver {
    /// `unplayed-text`, `unread-option` and `mismatched-number`.
    pub findings: Findings,
    /// The line that says so, if the pieces have text and the rules have no phrases.
    pub unplayed_words: Option<&'static str>,
}

/// What is the same in one finding under different settings.
pub fn identity(finding: &Finding) -> (Option<String>, String) {
    let at = finding.at.as_ref().map(Location::to_string);
    (at, finding.message.clone())
}

/// The keys of `[rules]` that have been read so far.
pub fn read_options(game: &Game) -> BTreeSet<String> {
    let mut read: BTreeSet<String> = game
        .rules
        .values
        .iter()
        .map(|(name, _)| name.into())
        .collect();
    for name in game.rules.reads.unread() {
        read.remove(name);
    }
    read
}

/// Plays games between `random` bots, always on the same deals.
pub fn play_at_random(
    game: &Game,
    ruleset: &Ruleset,
    players: usize,
    budget: Budget,
) -> Result<Tally> {
    let agents = vec![Agent::RANDOM; players];
    let mut sample = Sample::new(Series::new(game, ruleset, &agents, PROBE_SEED), false)?;
    sample.play(budget, Watch::default())?;
    Ok(sample.tally)
}

pub fn locate_option(game: &Game, option: &str) -> Location {
    game.locate(&format!("rules.{}", quote_key(option)))
}

/// The hint for an option that no game read.
pub fn unread_option_hint(game: &Game, vocabulary: &Vocabulary, option: &str) -> String {
    let kit = game.kit.as_ref().filter(|_| game.has_script_of_kit());
    let known: Vec<&String> = match kit {
        Some(kit) => kit.options.iter().map(|option| &option.name).collect(),
        None => vocabulary.options.iter().collect(),
    };
    let is_known = known.iter().any(|name| *name == option);
    let mut advice = match (is_known, kit) {
        (true, Some(_)) => {
            "the kit has this option, but with these cells and options it never comes into play"
                .into()
        }
        (true, None) => {
            "the script names it, but no game came to that line: see what leads there".into()
        }
        (false, Some(kit)) => format!(
            "see the options that `gamepress kits {}` lists, or write the rule in a piece's text, \
             where {{{{ rules.{option} }}}} stands for this value; or take it out",
            kit.reference
        ),
        (false, None) => format!("have the script read `game.rules.{option}`, or take it out"),
    };
    if let Some(name) = closest_match(option, &known).filter(|name| *name != option) {
        advice = format!("{} If not, {advice}", did_you_mean(name));
    }
    format!("{advice}. This is about the games that were played")
}
