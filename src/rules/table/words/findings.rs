//! The findings about sentences: those that match no phrase or several, and those never played.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::{IndexMap, IndexSet};

use super::playbook::Playbook;
use crate::diag::{Code, Finding, Findings, Location};
use crate::game::Game;
use crate::game::design::Role;
use crate::game::words::sentences;
use crate::rules::join_with_and;
use crate::rules::phrases::{Likeness, Matcher, Mismatch, Suggestion, nearest};
use crate::rules::sandbox::truncate;
use crate::rules::table::layout::TableLayout;

/// Only so many different sentences get the nearest phrase, which is slow to find.
const MAX_SUGGESTIONS: usize = 100;
/// A sentence is looked for within so many lines of its row's start.
const ROW_LINES: usize = 3;
/// How many cells one message quotes.
const MAX_LISTED: usize = 5;

impl Playbook {
    /// The sentences that stop the game from being played at all.
    pub(super) fn errors(&self, game: &Game, layout: &TableLayout) -> Findings {
        let mut findings = Findings::default();
        for (sentence, mismatch) in &self.mismatches {
            let words = quote(&self.sentences[*sentence].words);
            match mismatch {
                Mismatch::Tie(one, other) => {
                    let phrases =
                        [one, other].map(|entry| quote(&self.phrasebook.pattern(*entry).source));
                    let message = format!(
                        "{words} matches both {} and {}, which have as many fixed words",
                        phrases[0], phrases[1]
                    );
                    let finding = Finding::new(Code::ScriptError, message)
                        .hint("take one of them out, or give it one more word");
                    let finding = self.about(*sentence, finding, game, layout);
                    findings.push(finding.at(&self.locations[*other]));
                }
                Mismatch::Limit(limit) => {
                    let finding = Finding::limit(format!("the sentence {words} {limit}"))
                        .hint("write it as several shorter sentences, or simplify the phrases");
                    findings.push(self.about(*sentence, finding, game, layout));
                    // Once the game's limit is passed, every later sentence passes it too.
                    break;
                }
                Mismatch::Unknown | Mismatch::UnknownMeaning { .. } => {}
            }
        }
        findings
    }

    /// `unplayed-text`, for each sentence that matches no phrase. Rows that say the same share one.
    pub fn unmatched(&self, game: &Game, layout: &TableLayout) -> Findings {
        let mut findings = Findings::default();
        let mut known = HashMap::<&str, Finding>::new();
        for (sentence, mismatch) in &self.mismatches {
            let words = self.sentences[*sentence].words.as_str();
            let may_suggest = known.len() < MAX_SUGGESTIONS;
            let suggestion = |words| {
                may_suggest
                    .then(|| nearest(&self.phrasebook, words))
                    .flatten()
            };
            let first = known.entry(words).or_insert_with(|| match mismatch {
                Mismatch::UnknownMeaning { alias, sentence } => {
                    unknown_meaning(words, sentence, suggestion(sentence))
                        .at(&self.locations[*alias])
                }
                _ => unknown(words, suggestion(words)).at(&self.locate(*sentence, game, layout)),
            });
            findings.push(self.about(*sentence, first.clone(), game, layout));
        }
        findings.extend(self.misplaced(game, layout));
        findings
    }

    /// The rows with no text, whose name or another cell says what a phrase would play. Those of one
    /// column share a finding.
    fn misplaced(&self, game: &Game, layout: &TableLayout) -> Findings {
        let mut matcher = Matcher::new(&self.phrasebook);
        let mut is_rule = |words: &str| matcher.read(words).is_ok_and(|calls| !calls.is_empty());
        let mut has_text = vec![false; layout.kinds.len()];
        for sentence in self.sentences.iter() {
            has_text[sentence.kind as usize] = true;
        }
        let mut cells = IndexMap::<(usize, &str), Vec<(usize, String)>>::new();
        for (kind, has_text) in layout.kinds.iter().zip(has_text) {
            let component = &game.components[kind.id.component];
            if has_text || !kind.is_listed {
                continue;
            }
            let row = &component.listed_rows()[kind.id.row];
            for (column, role) in &component.styling.columns {
                let may_hold_rules =
                    matches!(role, Role::Title | Role::Rank | Role::Figure | Role::Line);
                let Some(cell) = row.fields.get(column).filter(|_| may_hold_rules) else {
                    continue;
                };
                let cell = cell.to_string();
                if sentences(&cell).iter().any(|one| is_rule(one.words())) {
                    let of_column = cells.entry((kind.id.component, column.as_str()));
                    of_column.or_default().push((kind.id.row, cell));
                    break;
                }
            }
        }
        let mut findings = Findings::default();
        for ((component, column), cells) in cells {
            findings.push(in_wrong_column(game, component, column, &cells));
        }
        findings
    }

    /// `unplayed-text`, at the first sentence that waits for a `play` which the script never calls.
    pub fn never_called(&self, game: &Game, layout: &TableLayout) -> Findings {
        let mut occasions = self.rows.iter().flat_map(|row| &row.occasions);
        let first = occasions.find(|occasion| occasion.on.is_none());
        let finding = first.map(|occasion| {
            let message = "no sentence is played, since the script never calls `play`";
            let finding = Finding::new(Code::UnplayedText, message)
                .hint("have the script call `piece:play(player)` when a piece is played");
            self.about(occasion.sentences[0], finding, game, layout)
        });
        finding.into_iter().collect()
    }

    /// `unplayed-text`, for each sentence whose `on` has not come in any game so far.
    pub fn untriggered(&self, game: &Game, layout: &TableLayout) -> Findings {
        let mut findings = Findings::default();
        for occasion in self.rows.iter().flat_map(|row| &row.occasions) {
            let Some(on) = occasion
                .on
                .as_ref()
                .filter(|_| !occasion.has_come.load(Relaxed))
            else {
                continue;
            };
            for sentence in &occasion.sentences {
                let message = format!(
                    "{} was never played: its `{on}` did not come in any game",
                    quote(&self.sentences[*sentence].words)
                );
                let hint = format!(
                    "have the script call `piece:play(player, \"{on}\")` when that happens, or see \
                     whether it can happen to this piece at all"
                );
                let finding = Finding::new(Code::UnplayedText, message).hint(hint);
                findings.push(self.about(*sentence, finding, game, layout));
            }
        }
        findings
    }

    /// Names a sentence's row in a finding, and places the finding there unless it has a place.
    pub(super) fn about(
        &self,
        sentence: u32,
        finding: Finding,
        game: &Game,
        layout: &TableLayout,
    ) -> Finding {
        let id = layout.kinds[self.sentences[sentence].kind].id;
        let at = finding
            .at
            .clone()
            .unwrap_or_else(|| self.locate(sentence, game, layout));
        let name = game.components[id.component].listed_name(id.row);
        finding.at(&at).piece(name).row(id.component, id.row)
    }

    fn locate(&self, sentence: u32, game: &Game, layout: &TableLayout) -> Location {
        let sentence = &self.sentences[sentence];
        let id = layout.kinds[sentence.kind].id;
        let row = &game.components[id.component].listed_rows()[id.row];
        let found = row.at.narrowed(&sentence.words, ROW_LINES);
        // The words of a later line may be another row's.
        if found.line() == row.at.line() {
            found
        } else {
            row.at.clone()
        }
    }
}

/// `cells` are rows of one component, each with what it says in `column`.
fn in_wrong_column(game: &Game, index: usize, column: &str, cells: &[(usize, String)]) -> Finding {
    let component = &game.components[index];
    let distinct: IndexSet<String> = cells.iter().map(|(_, cell)| quote(cell)).collect();
    let mut listed: Vec<String> = distinct.iter().take(MAX_LISTED).cloned().collect();
    if distinct.len() > MAX_LISTED {
        listed.push(format!("{} more", distinct.len() - MAX_LISTED));
    }
    let (is, stands) = match distinct.len() {
        1 => ("is", "it stands"),
        _ => ("are", "they stand"),
    };
    let message = format!(
        "{} {is} printed, and not played: {stands} in the column `{column}`, and rules are read \
         from `text`",
        join_with_and(&listed)
    );
    let hint = format!(
        "write what each does in a column called `text`, where the same words will do. Or, if \
         `{column}` holds nothing but rules, head it `text`"
    );
    let mut finding = Finding::new(Code::UnplayedText, message)
        .at(&component.listed_rows()[cells[0].0].at)
        .hint(hint);
    for (row, _) in cells {
        finding = finding.piece(component.listed_name(*row)).row(index, *row);
    }
    finding
}

fn unknown(words: &str, suggestion: Option<Suggestion>) -> Finding {
    let message = format!(
        "{} is printed, and not played: it is no phrase that the game knows",
        quote(words)
    );
    let own_line = |meaning: &str| {
        format!(
            "{} = {}",
            toml_string(&escape_pattern(words)),
            toml_string(meaning)
        )
    };
    let flavour = "If it is no rule, put *stars* round it";
    let hint = match suggestion {
        Some(Suggestion {
            sentence,
            likeness: Likeness::Close,
        }) => format!(
            "did you mean \"{sentence}\"? Write that, or keep your words and add {} under [phrases] \
             in the game file. {flavour}",
            own_line(&sentence)
        ),
        Some(Suggestion {
            sentence,
            likeness: Likeness::Part,
        }) => format!(
            "it knows \"{sentence}\", but not the rest. If the rest is only a story, put that in \
             (brackets), or add {} under [phrases] in the game file",
            own_line(&sentence)
        ),
        Some(Suggestion { sentence, .. }) => format!(
            "say what it means under [phrases] in the game file, in words that the game knows. The \
             nearest would be {}. {flavour}",
            own_line(&sentence)
        ),
        None => format!(
            "say what it means under [phrases] in the game file, as in {}. {flavour}",
            own_line("…")
        ),
    };
    Finding::new(Code::UnplayedText, message).hint(hint)
}

fn unknown_meaning(words: &str, meaning: &str, suggestion: Option<Suggestion>) -> Finding {
    let message = format!(
        "{} is printed, and not played: [phrases] says that it means {}, which is no phrase that the game knows",
        quote(words),
        quote(meaning)
    );
    let hint = match suggestion {
        Some(Suggestion { sentence, .. }) => format!("the nearest is \"{sentence}\""),
        None => "give the script a phrase for it".into(),
    };
    Finding::new(Code::UnplayedText, message).hint(hint)
}

/// A sentence as a phrase that matches only itself.
fn escape_pattern(words: &str) -> String {
    let mut escaped = String::new();
    for c in truncate(words).chars() {
        if "(){}/\\".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn toml_string(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

fn quote(words: &str) -> String {
    format!("\"{}\"", truncate(words))
}
