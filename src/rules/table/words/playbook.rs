//! Every row's sentences, matched to the script's phrases and compiled into steps.
//!
//! A *step* is one call of a phrase's function. The steps that a row runs on one occasion are a
//! linked list, and so is each `{effect}`, so that a script holds nothing but a step's number.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::declare::{Declaration, PhraseKind, malformed, read_declarations};
use crate::diag::{Code, Findings, Location, Result};
use crate::game::words::{MatchKey, PhraseUse, PhraseUses};
use crate::game::{Field, Game};
use crate::rules::phrases::{
    AliasOrigin, Argument, Call, Matcher, Mismatch, Pattern, Phrasebook, ValuePart,
};
use crate::rules::sandbox::{Program, Type, Vm};
use crate::rules::table::layout::{IdVec, TableLayout};

/// Aliases within effects can make many steps of few words.
const MAX_STEPS: usize = 2_000_000;

pub struct Playbook {
    /// The script's phrases. They are the first entries of `phrasebook`, in this order.
    pub phrases: Vec<Declaration>,
    pub phrasebook: Phrasebook,
    /// Where each entry of `phrasebook` is written.
    pub locations: Vec<Location>,
    pub steps: IdVec<Step>,
    /// By kind.
    pub rows: IdVec<RowRules>,
    pub sentences: IdVec<PrintedSentence>,
    /// The sentences that cannot be played.
    pub mismatches: Vec<(u32, Mismatch)>,
}

pub struct Step {
    pub phrase: usize,
    pub slots: Vec<Filling>,
    pub next: Option<u32>,
    /// The sentence that it comes from, and whether it is the one to announce that.
    pub sentence: u32,
    pub is_first: bool,
}

pub enum Filling {
    Value(Field),
    /// The first step, unless an alias stands for nothing.
    Effect(Option<u32>),
}

#[derive(Default)]
pub struct RowRules {
    /// What it does when it is played, and then on each trigger.
    pub occasions: Vec<Occasion>,
    /// For each phrase that it says, the step that holds the slots.
    pub says: Vec<(usize, u32)>,
}

pub struct Occasion {
    pub on: Option<String>,
    pub first: Option<u32>,
    last: Option<u32>,
    pub sentences: Vec<u32>,
    /// Whether any game on any thread has come to it.
    pub has_come: AtomicBool,
}

pub struct PrintedSentence {
    pub kind: u32,
    /// In the first language, without what ends it.
    pub words: String,
    /// In the printed language, with what ends it.
    pub printed: Arc<str>,
}

impl Playbook {
    /// `None` if neither the script nor the game file has phrases. `vm` has run the script's top
    /// level.
    pub fn of(
        game: &Game,
        layout: &TableLayout,
        program: &Program,
        vm: &Vm,
    ) -> Result<Option<Arc<Playbook>>> {
        if vm.export("phrases").kind != Type::Table && game.aliases.is_empty() {
            return Ok(None);
        }
        let memo = &game.source.matches;
        let key = MatchKey::new(game, &program.source.text);
        if let Some(known) = memo.get::<Playbook>(&key) {
            return Ok(Some(known));
        }
        let playbook = Playbook::new(game, layout, program, vm)?.map(Arc::new);
        if let Some(playbook) = &playbook {
            memo.put(key, playbook.clone());
        }
        Ok(playbook)
    }

    fn new(
        game: &Game,
        layout: &TableLayout,
        program: &Program,
        vm: &Vm,
    ) -> Result<Option<Playbook>> {
        let phrases = match read_declarations(vm, program)? {
            Some(phrases) => phrases,
            None if game.aliases.is_empty() => return Ok(None),
            None => Vec::new(),
        };
        let first_language = game.in_first_language()?;
        let source = first_language
            .as_ref()
            .filter(|first| has_same_rows(first, game))
            .unwrap_or(game);
        let (mut phrasebook, locations) = read_phrasebook(&phrases, source)?;
        let mut values = PrintedValues::default();
        phrasebook.read_columns(|column| values.read(column, source, game));

        let mut playbook = Playbook {
            phrases,
            phrasebook: Phrasebook::default(),
            locations,
            steps: IdVec::default(),
            rows: IdVec::default(),
            sentences: IdVec::default(),
            mismatches: Vec::new(),
        };
        let mut matcher = Matcher::new(&phrasebook);
        for kind in layout.kinds.numbers() {
            playbook.rows.push(RowRules::default());
            for sentence in sentences_of(kind, layout, source, game) {
                let number = playbook.sentences.len() as u32;
                let calls = match matcher.read(&sentence.words) {
                    Ok(_) if playbook.steps.len() > MAX_STEPS => Err(Mismatch::Limit(format!(
                        "takes the game past {MAX_STEPS} effects"
                    ))),
                    calls => calls,
                };
                playbook.sentences.push(sentence);
                match calls {
                    Ok(calls) => playbook.add_sentence(kind, number, &calls, &values),
                    Err(mismatch) => playbook.mismatches.push((number, mismatch)),
                }
            }
        }
        playbook.phrasebook = phrasebook;
        playbook.errors(game, layout).into_result(Some(playbook))
    }

    fn add_sentence(&mut self, kind: u32, sentence: u32, calls: &[Call], values: &PrintedValues) {
        for call in calls {
            let step = self.add_step(call, sentence, values);
            let row = &mut self.rows[kind];
            if row.says.iter().all(|(phrase, _)| *phrase != call.phrase) {
                row.says.push((call.phrase, step));
            }
            let on = match &self.phrases[call.phrase].kind {
                PhraseKind::Keyword => continue,
                PhraseKind::Action => None,
                PhraseKind::Trigger(on) => Some(on),
            };
            let known = row
                .occasions
                .iter()
                .position(|occasion| occasion.on.as_ref() == on);
            let place = known.unwrap_or_else(|| {
                row.occasions.push(Occasion {
                    on: on.cloned(),
                    first: None,
                    last: None,
                    sentences: Vec::new(),
                    has_come: AtomicBool::new(false),
                });
                row.occasions.len() - 1
            });
            let occasion = &mut row.occasions[place];
            if occasion.sentences.last() != Some(&sentence) {
                occasion.sentences.push(sentence);
                self.steps[step].is_first = true;
            }
            match occasion.last.replace(step) {
                Some(last) => self.steps[last].next = Some(step),
                None => occasion.first = Some(step),
            }
        }
    }

    /// Adds a call and the effects in it, linked to nothing yet.
    fn add_step(&mut self, call: &Call, sentence: u32, values: &PrintedValues) -> u32 {
        let mut slots = Vec::with_capacity(call.arguments.len());
        for argument in &call.arguments {
            slots.push(match argument {
                Argument::Number(number) => Filling::Value(Field::Int(*number)),
                Argument::Value { column, value } => Filling::Value(values.get(column, value)),
                Argument::Listed(parts) => Filling::Value(values.join(parts)),
                Argument::Effect(calls) => {
                    Filling::Effect(self.add_effect(calls, sentence, values))
                }
            });
        }
        self.steps.push(Step {
            phrase: call.phrase,
            slots,
            next: None,
            sentence,
            is_first: false,
        });
        self.steps.len() as u32 - 1
    }

    fn add_effect(&mut self, calls: &[Call], sentence: u32, values: &PrintedValues) -> Option<u32> {
        let steps: Vec<u32> = calls
            .iter()
            .map(|call| self.add_step(call, sentence, values))
            .collect();
        for pair in steps.windows(2) {
            self.steps[pair[0]].next = Some(pair[1]);
        }
        steps.first().copied()
    }

    pub fn uses(&self, layout: &TableLayout) -> PhraseUses {
        let patterns = self
            .phrases
            .iter()
            .map(|phrase| (phrase.pattern.clone(), Vec::new()));
        let mut uses: PhraseUses = patterns.collect();
        for step in self.steps.iter() {
            let sentence = &self.sentences[step.sentence];
            let id = layout.kinds[sentence.kind].id;
            let values = step.slots.iter().filter_map(|slot| match slot {
                Filling::Value(value) => Some(value.clone()),
                Filling::Effect(_) => None,
            });
            uses[step.phrase].push(PhraseUse {
                component: id.component,
                row: id.row,
                sentence: sentence.printed.clone(),
                slots: values.collect(),
            });
        }
        uses
    }
}

/// A game may have a spreadsheet of its own for each language, with other rows.
fn has_same_rows(a: &Game, b: &Game) -> bool {
    let lengths = |game: &Game| -> Vec<usize> {
        game.components
            .iter()
            .map(|component| component.listed_rows().len())
            .collect()
    };
    lengths(a) == lengths(b)
}

fn read_phrasebook(phrases: &[Declaration], game: &Game) -> Result<(Phrasebook, Vec<Location>)> {
    let mut phrasebook = Phrasebook::default();
    let mut locations = Vec::new();
    let mut findings = Findings::default();
    for phrase in phrases {
        if let Some(pattern) = findings.keep(phrase.parse()) {
            phrasebook.add_phrase(pattern, phrase.kind == PhraseKind::Action);
            locations.push(phrase.at.clone());
        }
    }
    for alias in &game.aliases {
        let origin = if alias.is_from_kit() {
            AliasOrigin::Kit
        } else {
            AliasOrigin::Game
        };
        let added = Pattern::parse(&alias.pattern)
            .and_then(|pattern| phrasebook.add_alias(pattern, &alias.meaning, origin));
        match added {
            Ok(_) => locations.push(alias.at.clone()),
            Err(error) => findings.extend(malformed(
                &alias.pattern,
                error,
                Code::InvalidFile,
                &alias.at,
            )),
        }
    }
    for list in game.kit.iter().flat_map(|kit| &kit.word_lists) {
        for wording in &list.wordings {
            let added = Pattern::parse(&wording.pattern)
                .and_then(|pattern| phrasebook.add_wording(&list.name, pattern, &wording.value));
            if let Err(error) = added {
                findings.extend(malformed(
                    &wording.pattern,
                    error,
                    Code::InvalidFile,
                    &wording.at,
                ));
            }
        }
    }
    findings.into_result((phrasebook, locations))
}

/// `source` is the game in its first language, and `game` the one that is printed.
fn sentences_of(
    kind: u32,
    layout: &TableLayout,
    source: &Game,
    game: &Game,
) -> Vec<PrintedSentence> {
    if !layout.kinds[kind].is_listed {
        return Vec::new();
    }
    let id = layout.kinds[kind].id;
    let rules = source.components[id.component].sentences(id.row);
    let mut translated = Vec::new();
    if !std::ptr::eq(source, game) {
        translated = game.components[id.component].sentences(id.row);
    }
    // Sentences pair up only if the translator kept their number.
    let printed = if translated.len() == rules.len() {
        &translated
    } else {
        &rules
    };
    let pairs = rules.iter().zip(printed);
    pairs
        .map(|(rule, printed)| PrintedSentence {
            kind,
            words: rule.words().into(),
            printed: printed.text.as_str().into(),
        })
        .collect()
}

/// A sentence names a value in the first language, and the script gets it as its pieces have it.
#[derive(Default)]
struct PrintedValues(HashMap<String, HashMap<String, Field>>);

impl PrintedValues {
    /// Returns the column's values in the first language.
    fn read(&mut self, column: &str, source: &Game, game: &Game) -> Vec<String> {
        let known = self.0.entry(column.into()).or_default();
        let mut of_kit = source.kit.iter().flat_map(|kit| &kit.columns);
        let has_several = of_kit.any(|own| own.has_several && own.name == column);
        let mut values = Vec::new();
        for (original, printed) in source.components.iter().zip(&game.components) {
            for (original, printed) in original.listed_rows().iter().zip(printed.listed_rows()) {
                let Some(field) = original
                    .fields
                    .get(column)
                    .filter(|field| !field.is_blank())
                else {
                    continue;
                };
                let printed = printed.fields.get(column).unwrap_or(field);
                let mut pairs = vec![(field.to_string(), printed.clone())];
                if has_several {
                    let printed = several_values(printed).into_iter().map(Field::Text);
                    pairs.extend(several_values(field).into_iter().zip(printed));
                }
                for (value, printed) in pairs {
                    if !known.contains_key(&value) {
                        known.insert(value.clone(), printed);
                        values.push(value);
                    }
                }
            }
        }
        values
    }

    fn get(&self, column: &str, value: &str) -> Field {
        self.0[column][value].clone()
    }

    fn join(&self, parts: &[ValuePart]) -> Field {
        let text = |part: &ValuePart| match part {
            ValuePart::Words(words) => words.clone(),
            ValuePart::Cell { column, value } => self.get(column, value).to_string(),
        };
        Field::Text(parts.iter().map(text).collect())
    }
}

/// The values of a cell such as "Action - Attack".
fn several_values(cell: &Field) -> Vec<String> {
    let text = cell.to_string();
    let values = text
        .split(['-', '–', '—', ',', '/', ';', ':'])
        .map(str::trim);
    values
        .filter(|value| !value.is_empty())
        .map(String::from)
        .collect()
}
