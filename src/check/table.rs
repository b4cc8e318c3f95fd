//! A table script against its cards: deals that come up short, and cards that are never used.

use indexmap::IndexMap;

use super::examine::{Played, SEED, witness};
use super::repair::{Case, Change};
use crate::diag::{Code, Finding, Location, Result, counted};
use crate::game::{Choice, ComponentKind, Field, Game, Setting, quote_key};
use crate::playtest::experiment::presets::CHECK_SETUPS;
use crate::playtest::{Moment, Record, RowId};
use crate::rules::{Engine, Event, Playable, Rng, Ruleset, Stream, player_counts};

/// A setup that takes more steps than this is given up.
const MAX_SETUP_STEPS: usize = 10_000;
/// A card that was held in fewer games may only have been unlucky.
const MIN_GAMES_HELD: u64 = 20;
const MAX_ROWS_TO_REMOVE: usize = 8;

/// How far an option is lowered to make a deal fit, and how many such changes are tried in all.
const MAX_DECREMENT: i64 = 12;
const MAX_LOWERINGS: usize = 48;

/// A deal in the setup that finds fewer pieces than it asks for.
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
    // A setup may depend on chance and on choices, so several are tried.
    let first = |players| {
        let until = engine.work() + CHECK_SETUPS.work;
        (0..CHECK_SETUPS.max_games)
            .take_while(|_| engine.work() < until)
            .find_map(|number| short_deal(game, engine, players, number))
    };
    Ok(game.player_counts().into_iter().filter_map(first).collect())
}

/// Plays one setup without a `Match`, to keep its events: a short deal often makes the script fail
/// soon after.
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
        .setup_game(players, number, &mut chance, Some(&mut events))
        .ok();
    for _ in 0..MAX_SETUP_STEPS {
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
        let applied = engine.apply_with_events(&mut current, action, &mut chance, &mut events);
        state = applied.is_ok().then_some(current);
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

    let changes = deal_repairs(game, *players, zone)
        .into_iter()
        .map(|setting| Change::Options(vec![setting]));
    Some(Case::new(finding, None).trying(changes))
}

/// What may make a deal from `zone` fit: a lower option, fewer players, or more copies.
fn deal_repairs(game: &Game, players: usize, zone: &str) -> Vec<Setting> {
    let mut settings = Vec::new();
    for less in 1..=MAX_DECREMENT {
        for (key, value) in game.rules.values.iter() {
            if let Field::Int(int) = value
                && *int > less
                && key != "turn_limit"
            {
                settings.push(Setting::new(
                    &format!("rules.{}", quote_key(key)),
                    int - less,
                ));
            }
        }
    }
    settings.truncate(MAX_LOWERINGS);
    let fewest = *game.players.start();
    if players > fewest {
        settings.push(Setting::new(
            "game.players",
            format!("[{fewest},{}]", players - 1),
        ));
    }
    let zones = game.zones.iter().filter(|declared| declared.name == zone);
    for start in zones.filter_map(|declared| declared.starts.first()) {
        let path = format!("{}.count", path_of(game, start.piece.component));
        let count = game.row(start.piece).count;
        settings.extend([count + 1, count * 2, count * 4].map(|count| Setting::new(&path, count)));
    }
    settings
}

/// A component's path in the game file, such as `deck.cards`.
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
            .seatings
            .iter()
            .flat_map(|seating| &seating.censuses)
            .map(|(_, census)| census)
    };
    let usage =
        |(component, row): RowId| censuses().map(move |census| &census.usage[component][row]);
    let is_offered = |row: RowId| usage(row).any(|usage| usage.is_offered);
    let mut useless = IndexMap::<_, Vec<usize>>::new();
    if censuses().next().is_none() {
        return useless;
    }
    let decks = game
        .components
        .iter()
        .enumerate()
        .filter(|(_, component)| component.kind == ComponentKind::Deck);
    for (index, deck) in decks {
        let rows = || (0..deck.rows.len()).map(|row| (index, row));
        let has_offers = rows().any(is_offered);
        // A kit's starting cards may be played without a choice, and be for sale nowhere.
        let is_used = |row: RowId| {
            deck.rows[row.1].set_aside > 0
                || is_offered(row)
                || usage(row).any(|usage| usage.has_other_use)
        };
        for row in rows().filter(|row| !is_used(*row)) {
            let is_held = usage(row).map(|usage| usage.games_held).sum::<u64>() >= MIN_GAMES_HELD;
            if is_held && has_offers || usage(row).all(|usage| !usage.has_left_box) {
                useless.entry((index, is_held)).or_default().push(row.1);
            }
        }
    }
    useless
}

pub fn useless_cards(game: &Game, ruleset: &Ruleset, played: &Played) -> Vec<Case> {
    let mut cases = Vec::new();
    for ((deck, is_held), rows) in useless_rows(game, played) {
        let mut finding = useless_finding(game, deck, is_held, &rows);
        let mut censuses = played.seatings.iter().flat_map(|seating| &seating.censuses);
        finding.witness = censuses.find_map(|(agents, census)| {
            // Any game shows that a card stays in the box.
            let number = if is_held {
                census.usage[deck][rows[0]].first_held?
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
        // A repair leads its hint, and whoever printed a deck would sooner play it than lose it.
        let last_resort = if is_held {
            removal(game, deck, &rows).map(Change::Options)
        } else {
            None
        };
        cases.push(Case::new(finding, None).or_else_trying(last_resort));
    }
    cases
}

fn useless_finding(game: &Game, index: usize, is_held: bool, rows: &[usize]) -> Finding {
    let deck = &game.components[index];
    let name = &deck.name;
    let is_whole = rows.len() == deck.rows.len();
    let (message, hint) = if is_held {
        (
            format!(
                "some cards of `{name}` are held and never once offered, while its other cards \
                 are, so they only clog a hand"
            ),
            unoffered_hint(game).to_owned(),
        )
    } else {
        let which = if is_whole { "the" } else { "some" };
        (
            format!(
                "{which} cards of `{name}` never leave the box, so they are printed for nothing"
            ),
            undealt_hint(game, index, rows),
        )
    };
    let at = if is_whole {
        &deck.at
    } else {
        &deck.rows[rows[0]].at
    };
    let mut finding = Finding::new(Code::UselessCard, message).at(at).hint(hint);
    for row in rows {
        finding = finding.piece(deck.row_name(*row)).row(index, *row);
    }
    finding
}

fn unoffered_hint(game: &Game) -> &'static str {
    if game.has_script_of_kit() {
        "look for a misspelt or missing cell in their rows, or take them out"
    } else {
        "let the script offer them, look for a misspelt value in their rows, or take them out"
    }
}

fn undealt_hint(game: &Game, index: usize, rows: &[usize]) -> String {
    let to_play = if game.has_script_of_kit() {
        "list them among the kit's own cards, which `gamepress kits` describes".into()
    } else {
        let name = &game.components[index].name;
        format!("name `{name}` in a zone's `starts`")
    };
    let flags = removal(game, index, rows).map_or_else(String::new, |settings| {
        let flags: Vec<String> = settings.iter().map(Setting::flag).collect();
        format!(" ({})", flags.join(" "))
    });
    format!(
        "to play with them, {to_play}. If they only help the players, make them a [board.NAME]. \
         Or else take them out{flags}"
    )
}

/// The settings that leave `rows` of a deck out, unless they would take too many flags.
fn removal(game: &Game, index: usize, rows: &[usize]) -> Option<Vec<Setting>> {
    let deck = &game.components[index];
    let path = path_of(game, index);
    if rows.len() == deck.rows.len() {
        return Some(vec![Setting::new(&format!("{path}.count"), 0)]);
    }
    let without = |row: &usize| {
        Setting::new(
            &format!("{path}.row.{}.count", quote_key(&deck.rows[*row].key)),
            0,
        )
    };
    (rows.len() <= MAX_ROWS_TO_REMOVE).then(|| rows.iter().map(without).collect())
}
