//! What the page shows at this moment, shared by the threads that draw, play and serve.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::snapshot::Snapshot;
use crate::diag::{Finding, Findings};
use crate::web::identity::Identities;

#[derive(Default)]
pub struct Shared(Mutex<State>);

#[derive(Default)]
struct State {
    /// Grows with each change. It starts from the clock, so that an open page notices a restart.
    version: u64,
    snapshot: Option<Arc<Snapshot>>,
    /// Whether `snapshot` was drawn with no file missing or damaged, and so is worth keeping beside an error.
    is_good: bool,
    /// Whether `snapshot` is older than the files.
    is_stale: bool,
    of_print: Vec<Value>,
    /// These stand until the games have been played again, since a save seldom mends them.
    of_play: Vec<Value>,
    is_playing: bool,
    is_unreadable: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no holder panics")
    }

    /// Takes a new drawing of the game, and gives its version.
    pub fn show(
        &self,
        snapshot: Snapshot,
        findings: Findings,
        identities: &Identities,
        has_rules: bool,
    ) -> u64 {
        let is_good = !findings.iter().any(Finding::spoils_drawing);
        let mut state = self.lock();
        state.is_stale = state.is_good && !is_good;
        if !state.is_stale {
            state.snapshot = Some(Arc::new(snapshot));
            state.is_good = is_good;
        }
        if !has_rules {
            state.of_play.clear();
        }
        state.of_print = describe(&findings, identities);
        state.is_playing = has_rules;
        state.is_unreadable = false;
        state.advance()
    }

    pub fn show_unreadable(&self, findings: Findings) {
        let mut state = self.lock();
        state.of_print = describe(&findings, &Identities::default());
        state.is_stale = true;
        state.is_playing = false;
        state.is_unreadable = true;
        state.advance();
    }

    /// Findings about files that have been saved again since are dropped.
    pub fn show_played(&self, version: u64, findings: Findings, identities: &Identities) {
        let mut state = self.lock();
        if state.version == version {
            state.of_play = describe(&findings, identities);
            state.is_playing = false;
            state.advance();
        }
    }

    pub fn snapshot(&self) -> Option<Arc<Snapshot>> {
        self.lock().snapshot.clone()
    }

    /// All that the page needs, unless it has this version already.
    pub fn json_unless(&self, known: Option<u64>) -> Option<String> {
        let state = self.lock();
        let shown = || {
            let of_play = state
                .of_play
                .iter()
                .filter(|found| !state.is_unreadable && !state.of_print.contains(found));
            let mut findings: Vec<&Value> = state.of_print.iter().chain(of_play).collect();
            findings.sort_by_key(|finding| finding["severity"] != "error");
            json!({
                "version": state.version,
                "stale": state.is_stale,
                "playing": state.is_playing,
                "findings": findings,
                "view": state.snapshot.as_ref().map(|snapshot| &snapshot.json),
            })
        };
        (known != Some(state.version)).then(|| shown().to_string())
    }
}

impl State {
    fn advance(&mut self) -> u64 {
        let clock = SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_millis() as u64);
        self.version = clock.max(self.version + 1);
        self.version
    }
}

fn describe(findings: &Findings, identities: &Identities) -> Vec<Value> {
    let describe = |finding: &Finding| {
        let excerpt = finding.at.as_ref().and_then(|at| at.excerpt());
        let mut described = finding.to_json();
        described["excerpt"] = excerpt
            .map(|(line, _)| line.trim().chars().take(200).collect::<String>())
            .into();
        described["ids"] = identities
            .in_finding(finding)
            .iter()
            .map(u64::to_string)
            .collect();
        described
    };
    findings.iter().map(describe).collect()
}
