//! A table script against its cards: deals that come up short, and cards that are never used.

use indexmap::IndexMap;

use super::examine::{Played, SEED, witness};
use super::repair::{Case, Change};
use crate::diag::{Code, Finding, Location, Result, counted};
use crate::game::{Choice, ComponentKind, Field, Game, Setting, quote_key};
use crate::playtest::{Moment, Record, RowId};
use crate::rules::{Engine, Event, Playable, Rng, Ruleset, Stream, player_counts};

/// A setup may depend on chance and on choices, so several are tried, until they have taken this much `Engine::work`.
const SETUPS: u64 = 100;
const SETUP_WORK: u64 = 2_000_000;
const MOST_SETUP_STEPS: usize = 10_000;
/// A card that was held in fewer games may only have been unlucky.
const FEWEST_GAMES_HELD: u64 = 20;
const MOST_ROWS_TO_REMOVE: usize = 8;

pub struct ShortDeal {
    pub players: usize,
    zone: String,
    wanted: usize,
    dealt: usize,
    at: Option<Box<Location>>,
    record: Record,
}

/// The first short deal in the setup, for each number of players that has one.
pub fn short_deals(game: &Game, ruleset: &Ruleset) -> Result<Vec<ShortDeal>> {
    if !ruleset.game_type().logs_every_piece {
        return Ok(Vec::new());
    }
    let engine = &ruleset.engine()?;
    let first = |players| {
        let until = engine.work() + SETUP_WORK;
        let setups = (0..SETUPS).take_while(|_| engine.work() < until);
        setups
            .into_iter()
            .find_map(|number| short_deal(game, engine, players, number))
    };
    Ok(game.players.clone().filter_map(first).collect())
}

/// Plays one setup without a `Match`, to keep its events: a short deal often makes the script fail soon after.
fn short_deal<E: Engine>(
    game: &Game,
    engine: &E,
    players: usize,
    number: u64,
) -> Option<ShortDeal> {
    let mut chance = Rng::new(SEED, number, Stream::Chance);
    let mut rng = Rng::new(SEED, number, Stream::Bots);
    let mut record = Record {
        number,
        ..Record::heading(game, vec!["random".into(); players], SEED)
    };
    let mut events = Vec::new();
    let mut actions = Vec::new();
    let mut state = engine
        .setup_with_events(players, &mut chance, &mut events)
        .ok();
    for _ in 0..MOST_SETUP_STEPS {
        for event in events.drain(..) {
            match event {
                Event::Turn(_) => return None,
                Event::DealtShort {
                    zone,
                    wanted,
                    dealt,
                    at,
                } => {
                    let zone = engine.places(players).swap_remove(zone).name;
                    return Some(ShortDeal {
                        players,
                        zone,
                        wanted,
                        dealt,
                        at,
                        record,
                    });
                }
                _ => {}
            }
        }
        let mut current = state.filter(|state| matches!(engine.result(state), Ok(None)))?;
        actions.clear();
        engine.actions(&current, &mut actions).ok()?;
        let action = &actions[rng.below(actions.len())];
        record.actions.push(engine.name(action));
        record.seats.push(engine.turn(&current).ok()?);
        state = engine
            .apply_with_events(&mut current, action, &mut chance, &mut events)
            .ok()
            .map(|()| current);
    }
    None
}

pub fn too_few_cards(game: &Game, deals: &[ShortDeal]) -> Option<Case> {
    let ShortDeal {
        players,
        zone,
        wanted,
        dealt,
        at,
        record,
    } = deals.first()?;
    let others: Vec<usize> = deals[1..].iter().map(|deal| deal.players).collect();
    let also = if others.is_empty() {
        String::new()
    } else {
        format!("; it also happens with {}", player_counts(&others))
    };
    let message = format!(
        "with {} the setup cannot be dealt: a deal of {wanted} finds only {} in `{zone}`{also}",
        counted(*players, "player"),
        counted(*dealt, "piece"),
    );
    let finding = Finding::new(Code::TooFewCards, message).at(&at
        .as_deref()
        .cloned()
        .unwrap_or_else(|| game.locate("rules")));
    let finding = finding
        .hint("print more, deal fewer, or lower `players`")
        .witness(record.to_json());

    let whole = game
        .rules
        .values
        .iter()
        .filter_map(|(key, value)| match value {
            Field::Int(int) if key != "turn_limit" => {
                Some((format!("rules.{}", quote_key(key)), *int))
            }
            _ => None,
        });
    let whole: Vec<(String, i64)> = whole.collect();
    let lower = (1..=12).flat_map(|less| {
        whole
            .iter()
            .filter(move |(_, int)| *int > less)
            .map(move |(path, int)| Setting::new(path, int - less))
    });
    let fewest = *game.players.start();
    let fewer = (*players > fewest)
        .then(|| Setting::new("game.players", format!("[{fewest},{}]", players - 1)));
    let starters = game
        .zones
        .iter()
        .filter(|declared| declared.name == *zone)
        .flat_map(|declared| declared.starts.first());
    let more = starters.flat_map(|start| {
        let path = path_of(game, start.piece.component);
        let count = game.row(start.piece).count;
        [count + 1, count * 2, count * 4].map(|count| Setting::new(&format!("{path}.count"), count))
    });
    Some(
        Case::new(finding, None).trying(
            lower
                .take(48)
                .chain(fewer)
                .chain(more)
                .map(|setting| Change::Options(vec![setting])),
        ),
    )
}

/// `deck.cards`
pub fn path_of(game: &Game, component: usize) -> String {
    format!(
        "{}.{}",
        game.components[component].kind.name(),
        quote_key(&game.components[component].name)
    )
}

/// By deck and by whether they are held, the rows that no game used.
pub fn useless_rows(game: &Game, played: &Played) -> IndexMap<(usize, bool), Vec<usize>> {
    let censuses = || {
        played
            .tables
            .iter()
            .flat_map(|table| &table.censuses)
            .map(|(_, census)| census)
    };
    let usage =
        |(component, row): RowId| censuses().map(move |census| &census.usage[component][row]);
    let is_offered = |row: RowId| usage(row).any(|usage| usage.is_offered);
    let mut useless = IndexMap::<_, Vec<usize>>::new();
    let decks = game
        .components
        .iter()
        .enumerate()
        .filter(|(_, component)| component.kind == ComponentKind::Deck);
    for (index, deck) in decks.filter(|_| censuses().next().is_some()) {
        let rows = || (0..deck.rows.len()).map(|row| (index, row));
        let has_offers = rows().any(is_offered);
        for row in rows().filter(|row| !is_offered(*row)) {
            let is_held =
                usage(row).map(|usage| usage.games_held).sum::<u64>() >= FEWEST_GAMES_HELD;
            if is_held && has_offers || usage(row).all(|usage| !usage.has_left_box) {
                useless.entry((index, is_held)).or_default().push(row.1);
            }
        }
    }
    useless
}

pub fn useless_cards(game: &Game, ruleset: &Ruleset, played: &Played) -> Vec<Case> {
    let case = |((index, is_held), rows): ((usize, bool), Vec<usize>)| {
        let deck = &game.components[index];
        let path = path_of(game, index);
        let is_whole = rows.len() == deck.rows.len();
        let (message, hint) = match is_held {
            true => (
                format!(
                    "some cards of `{}` are held and never once offered, while its other cards are, so they only clog a hand",
                    deck.name
                ),
                "let the script offer them, look for a misspelt value in their rows, or take them out",
            ),
            false => (
                format!(
                    "{} `{}` never leave the box, so they are printed for nothing",
                    if is_whole {
                        "the cards of"
                    } else {
                        "some cards of"
                    },
                    deck.name
                ),
                "name them in a zone's `starts`, or take them out; make a player aid a [board.NAME]",
            ),
        };
        let mut censuses = played.tables.iter().flat_map(|table| &table.censuses);
        let shown = censuses.find_map(|(agents, census)| {
            let number = if is_held {
                census.usage[index][rows[0]].first_held?
            } else {
                0
            };
            witness(
                game,
                ruleset,
                agents,
                Moment {
                    step: u32::MAX,
                    game: number,
                },
            )
        });
        let finding = Finding::new(Code::UselessCard, message)
            .at(if is_whole {
                &deck.at
            } else {
                &deck.rows[rows[0]].at
            })
            .hint(hint);
        let finding = rows.iter().fold(finding, |finding, row| {
            finding.piece(deck.row_name(*row)).row(index, *row)
        });
        let without = |row: &usize| {
            Setting::new(
                &format!("{path}.row.{}.count", quote_key(&deck.rows[*row].key)),
                0,
            )
        };
        let removal = match rows.len() {
            _ if is_whole => Some(vec![Setting::new(&format!("{path}.count"), 0)]),
            ..=MOST_ROWS_TO_REMOVE => Some(rows.iter().map(without).collect()),
            _ => None,
        };
        Case::new(
            Finding {
                witness: shown,
                ..finding
            },
            None,
        )
        .or_else_trying(removal.map(Change::Options))
    };
    useless_rows(game, played).into_iter().map(case).collect()
}
