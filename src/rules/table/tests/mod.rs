//! Small scripts on one small game, and what the tests share.
mod calls;
mod faults;
mod invariants;
mod knowing;
mod pieces;
mod selections;

use std::collections::BTreeMap;

use super::*;
use crate::diag::Source;
use crate::rules::{
    Event, Match, PieceView, Playable, Rng, Searchable, Stream, View, Viewable, Viewer,
};

/// Six cards, and a zone of each kind.
const GAME: &str = "game.players = [2, 3]
    deck.cards.each.rank = [1, 2, 3, 4, 5, 6]
    zone.pile = { starts = 'cards', refill = 'discard' }
    zone.discard.seen = 'top'
    zone.table = {}
    zone.market.seen = 'all'
    zone.hand = { each = 'player', seen = 'owner' }
    zone.deck.each = 'player'
    zone.square = { count = [3, 2], seen = 'all' }
    rules = { script = 'rules.luau', hand_size = 2 }";

/// `code` starts on line 2. `card(game, 3)` finds a card wherever it lies.
fn table(game: &str, settings: &[&str], code: &str) -> Result<TableScript> {
    let head = "local rules = {} function rules.turn(game, player) player:pick('wait', { 1, 2 }) \
        end \
        local function card(game, rank) for _, \
        zone in { game.pile, game.discard, game.market, game.table } do \
        for _, card in zone do if card.rank == rank then return card end end end end";
    let source = Source::new("rules.luau", format!("{head}\n{code}\nreturn rules"));
    let game = crate::testing::game_from_text(game, settings).unwrap();
    let program = Program::compile(source)?;
    let vm = program.run_top_level()?;
    TableScript::new(&game, program, &vm)
}

type Current<'a> = Match<'a, TableEngine<'a>>;

/// Gives `look` a game of two whose `setup` has this body, with `a` and `b` the players.
#[track_caller]
fn after<T>(settings: &[&str], body: &str, look: impl FnOnce(&mut Current) -> T) -> T {
    let code = format!("function rules.setup(game) local a, b = unpack(game.players) {body} end");
    let table = table(GAME, settings, &code).unwrap();
    let engine = table.engine().unwrap();
    look(&mut Match::start_with_events(&engine, 2, 1, 0, 1000).unwrap())
}

#[track_caller]
fn act(current: &mut Current, name: &str) {
    let index = current.names().iter().position(|own| own == name);
    current
        .act(index.unwrap_or_else(|| panic!("no {name} in {:?}", current.names())))
        .unwrap();
}

/// What the script said in the latest step.
fn said(current: &Current) -> String {
    let lines = current.events.iter().filter_map(|event| {
        if let Event::Said(text) = event {
            Some(&**text)
        } else {
            None
        }
    });
    lines.collect::<Vec<_>>().join("|")
}

fn view_of(engine: &TableEngine, state: &run::State, viewer: Viewer) -> View {
    let mut view = View::default();
    engine.view(state, viewer, &mut view).unwrap();
    view
}

/// A zone from the bottom up, as the numbers of its rows from 1, with `?` for an unknown piece.
fn zone_in(engine: &TableEngine, state: &run::State, viewer: Viewer, name: &str) -> String {
    let zone = engine
        .layout()
        .zones
        .iter()
        .position(|zone| zone.name_for(None) == name)
        .unwrap();
    let sign = |piece: &PieceView| {
        piece
            .known()
            .map_or("?".into(), |id| (id.row + 1).to_string())
    };
    view_of(engine, state, viewer)
        .zone(zone)
        .iter()
        .map(sign)
        .collect()
}

fn zone(current: &Current, seat: usize, name: &str) -> String {
    zone_in(current.engine, &current.state, Viewer::Seat(seat), name)
}

/// How often, in per cent, `read` gives each answer in a seat's redeals.
fn sample_shares(
    current: &Current,
    seat: usize,
    mut read: impl FnMut(&mut run::State) -> String,
) -> BTreeMap<String, f64> {
    const REDEALS: u32 = 600;
    let mut shares = BTreeMap::new();
    let mut memory = None;
    let mut rng = Rng::new(2, 0, Stream::Bots);
    for _ in 0..REDEALS {
        let state = current
            .engine
            .determinize(&current.state, seat, &mut memory, &mut rng)
            .unwrap();
        *shares.entry(read(state)).or_default() += 100.0 / f64::from(REDEALS);
    }
    shares
}
