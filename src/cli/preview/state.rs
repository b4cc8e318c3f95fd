//! What the page shows at this moment, shared by the threads that draw, play and serve.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use serde_json::json;

use super::view::Snapshot;
use crate::cli::terminal::finding_json;
use crate::diag::{Finding, Findings};

#[derive(Default)]
pub struct Shared(Mutex<State>);

#[derive(Default)]
struct State {
    /// Grows with each change. It starts from the clock, so that an open page notices a restart.
    version: u64,
    view: Option<Arc<Snapshot>>,
    /// Whether `view` was drawn with no file missing or damaged, and so is worth keeping beside an error.
    is_good: bool,
    /// Whether `view` is older than the files.
    is_stale: bool,
    findings: Findings,
    is_playing: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no holder panics")
    }

    /// Takes the outcome of reading the files, and gives its version.
    pub fn show(&self, view: Option<Snapshot>, findings: Findings, is_playing: bool) -> u64 {
        let is_good = view.is_some() && !findings.iter().any(Finding::spoils_drawing);
        let mut state = self.lock();
        state.is_stale = view.is_none() || state.is_good && !is_good;
        if !state.is_stale {
            (state.view, state.is_good) = (view.map(Arc::new), is_good);
        }
        (state.findings, state.is_playing) = (findings, is_playing);
        let clock = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        state.version = clock.max(state.version + 1);
        state.version
    }

    /// Findings about files that have been saved again since are dropped.
    pub fn add_play_findings(&self, version: u64, findings: Findings) {
        let mut state = self.lock();
        if state.version == version {
            state.findings.extend(findings);
            (state.is_playing, state.version) = (false, version + 1);
        }
    }

    pub fn view(&self) -> Option<Arc<Snapshot>> {
        self.lock().view.clone()
    }

    /// All that the page needs, unless it has this version already.
    pub fn json_unless(&self, known: Option<u64>) -> Option<String> {
        let state = self.lock();
        let shown = || {
            let mut findings: Vec<&Finding> = state.findings.iter().collect();
            findings.sort_by_key(|finding| finding.code.severity());
            json!({
                "version": state.version,
                "stale": state.is_stale,
                "playing": state.is_playing,
                "findings": findings.into_iter().map(describe).collect::<Vec<_>>(),
                "view": state.view.as_ref().map(|view| &view.json),
            })
        };
        (known != Some(state.version)).then(|| shown().to_string())
    }
}

fn describe(finding: &Finding) -> serde_json::Value {
    let excerpt = finding.at.as_ref().and_then(|at| at.excerpt());
    let mut described = finding_json(finding);
    described["excerpt"] = excerpt.map(|(line, _)| line.trim().chars().take(200).collect::<String>()).into();
    described
}
