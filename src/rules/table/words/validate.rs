//! Runs each phrase's `check` on each sentence that uses it, once, before any game. So "Go to 99"
//! on a board of 40 spaces is a finding on its cell, and not a fault of the script in some game.

use super::playbook::Filling;
use crate::diag::{Finding, Findings, Result};
use crate::game::Game;
use crate::rules::sandbox::{ScriptResult, Stack, Value};
use crate::rules::table::run::TableEngine;
use crate::rules::table::world::Handle;

/// How much of what `check` returns is shown.
const MAX_PROBLEM_CHARS: usize = 300;
/// Each call has a turn's limit of steps, and all together have this.
const MAX_WORK: u64 = 100_000_000;

impl TableEngine<'_> {
    pub(in crate::rules::table) fn check_sentences(&self, game: &Game) -> Result<()> {
        let Some(bindings) = &self.world.phrases else {
            return Ok(());
        };
        let playbook = &*bindings.playbook;
        if !playbook.phrases.iter().any(|phrase| phrase.has_check) {
            return Ok(());
        }
        let layout = self.layout();
        let mut spaces = vec![None; layout.kinds.len()];
        for zone in layout.zones.numbers().rev() {
            if let Some(kind) = layout.zones[zone].space {
                spaces[kind as usize] = Some(zone);
            }
        }
        let state = self.start(layout.max_players, 0)?;
        let mut findings = Findings::default();
        for (number, step) in (0..).zip(playbook.steps.iter()) {
            if !playbook.phrases[step.phrase].has_check {
                continue;
            }
            let sentence = &playbook.sentences[step.sentence];
            let space = spaces[sentence.kind as usize];
            let problem = state.position.enter_frozen(|stack| {
                self.with_game(stack, &state, |stack| self.call_check(stack, number, space))
            });
            let problem = problem.map_err(|fault| self.explain(*fault, &state, "check", false))?;
            if let Some(problem) = problem {
                let message = format!("\"{}\" cannot be played: {problem}", sentence.words);
                let finding = Finding::invalid(message).hint("change the sentence, or take it out");
                findings.push(playbook.about(step.sentence, finding, game, layout));
            }
            if self.vm.host().work() > MAX_WORK {
                let finding =
                    Finding::limit(format!("the phrases' checks take over {MAX_WORK} steps"));
                let finding = finding.at(&playbook.phrases[step.phrase].at);
                return Err(finding.hint("look for a long loop in this `check`").into());
            }
        }
        findings.into_result(())
    }

    /// Calls `check(game, piece, …slots)`, where `piece` is a space or else the row's fields.
    fn call_check(
        &self,
        stack: &mut Stack,
        step: u32,
        space: Option<u32>,
    ) -> ScriptResult<Option<String>> {
        let world = &*self.world;
        let bindings = world.phrases.as_ref().expect("it has phrases");
        let step = &bindings.playbook.steps[step];
        stack.reserve(step.slots.len() as u16 + 4);
        stack.push_slot(bindings.check_slot(step.phrase));
        world.push(stack, Handle::Game);
        match space {
            Some(zone) => stack.push_slot(world.slot(Handle::Zone(zone))),
            None => {
                stack.push_slot(world.kind_slot(bindings.playbook.sentences[step.sentence].kind))
            }
        };
        for slot in &step.slots {
            match slot {
                Filling::Value(value) => stack.push_field(value),
                // An effect has a check of its own, and cannot be played here.
                Filling::Effect(_) => stack.push_boolean(true),
            }
        }
        // Like a strategy, it may only read.
        world.strategy_seat.set(Some(0));
        let result = stack.run(2 + step.slots.len() as i32);
        world.strategy_seat.set(None);
        result?;
        Ok(match stack.last() {
            problem @ Value::String(_) => problem
                .text()
                .map(|text| text.chars().take(MAX_PROBLEM_CHARS).collect()),
            _ => None,
        })
    }
}
