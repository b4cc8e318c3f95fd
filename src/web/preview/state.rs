//! What the page shows at this moment, shared by the threads that draw, play and serve.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::snapshot::Snapshot;
use crate::diag::{Finding, Findings};
use crate::web::identity::Identities;

/// How much of a line of source a finding quotes, in characters.
const MAX_EXCERPT: usize = 200;

#[derive(Default)]
pub struct SharedState(Mutex<PreviewState>);

#[derive(Default)]
struct PreviewState {
    /// Grows with each change. It starts from the clock, so that an open page notices a restart.
    version: u64,
    snapshot: Option<Arc<Snapshot>>,
    /// How many files were missing or damaged when `snapshot` was drawn. It is kept beside more.
    faults: usize,
    /// Whether `snapshot` is older than the files.
    is_stale: bool,
    print_findings: Vec<Value>,
    /// These stand until the games have been played again, since a save seldom mends them.
    play_findings: Vec<Value>,
    has_rules: bool,
    is_playing: bool,
    is_unreadable: bool,
}

impl SharedState {
    fn lock(&self) -> MutexGuard<'_, PreviewState> {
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
        let faults = findings
            .iter()
            .filter(|finding| finding.blocks_rendering())
            .count();
        let mut state = self.lock();
        state.is_stale = state.snapshot.is_some() && faults > state.faults;
        let mut replaced = None;
        if !state.is_stale {
            replaced = state.snapshot.replace(Arc::new(snapshot));
            state.faults = faults;
        }
        if !has_rules {
            state.play_findings.clear();
        }
        state.print_findings = describe(&findings, identities);
        state.has_rules = has_rules;
        state.is_playing = has_rules;
        state.is_unreadable = false;
        let version = state.bump_version();
        // The page need not wait while thousands of scenes are freed.
        drop(state);
        drop(replaced);
        version
    }

    pub fn show_unreadable(&self, findings: Findings) {
        let mut state = self.lock();
        state.print_findings = describe(&findings, &Identities::default());
        state.is_stale = true;
        state.is_playing = false;
        state.is_unreadable = true;
        state.bump_version();
    }

    /// Findings about files that have been saved again since are dropped.
    pub fn show_played(&self, version: u64, findings: Findings, identities: &Identities) {
        let mut state = self.lock();
        if state.version == version {
            state.play_findings = describe(&findings, identities);
            state.is_playing = false;
            state.bump_version();
        }
    }

    pub fn snapshot(&self) -> Option<Arc<Snapshot>> {
        self.lock().snapshot.clone()
    }

    /// All that the page needs, unless it has this version already.
    pub fn json_unless(&self, known: Option<u64>) -> Option<String> {
        let state = self.lock();
        if known == Some(state.version) {
            return None;
        }
        let mut findings: Vec<&Value> = state.print_findings.iter().collect();
        if !state.is_unreadable {
            let of_play = state.play_findings.iter();
            findings.extend(of_play.filter(|finding| !state.print_findings.contains(finding)));
        }
        findings.sort_by_key(|finding| finding["severity"] != "error");
        let json = json!({
            "version": state.version,
            "stale": state.is_stale,
            "playing": state.is_playing,
            "hasRules": state.has_rules,
            "findings": findings,
            "view": state.snapshot.as_ref().map(|snapshot| &snapshot.json),
        });
        Some(json.to_string())
    }
}

impl PreviewState {
    fn bump_version(&mut self) -> u64 {
        let clock = SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_millis() as u64);
        self.version = clock.max(self.version + 1);
        self.version
    }
}

/// Each finding as `check --json` has it, with its line of source and the ids of its rows.
fn describe(findings: &Findings, identities: &Identities) -> Vec<Value> {
    let describe = |finding: &Finding| {
        let excerpt = finding.at.as_ref().and_then(|at| at.excerpt());
        let mut described = finding.to_json();
        described["excerpt"] = excerpt
            .map(|(line, _)| line.trim().chars().take(MAX_EXCERPT).collect::<String>())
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
