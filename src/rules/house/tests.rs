use std::collections::HashSet;

use proptest::prelude::*;

use super::options::EmptyPile;
use super::*;
use crate::rules::{Match, Playable, Rng, Searchable, Stream, Viewable, Viewer};
use crate::testing::{house_settings, seeded};

fn house(settings: &[impl AsRef<str>]) -> House {
    let game = crate::testing::bundled_game(
        "build-your-house",
        &settings.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
    );
    House::new(&game, game.rules.options())
}

fn all_cards(position: &Position) -> Vec<Card> {
    let held = position
        .players
        .iter()
        .flat_map(|player| player.hand.iter().copied().chain(player.mat.parts()));
    let mut cards: Vec<Card> = held
        .chain([&position.pile[..], &position.discards, &position.boxed].concat())
        .collect();
    cards.sort();
    cards
}

fn redealt(house: &House, position: &Position, seat: usize, seed: u64) -> Position {
    let mut rng = Rng::new(seed, 0, Stream::Bots);
    let mut slot = None;
    let sample = house.determinize(position, seat, &mut slot, &mut rng);
    sample.unwrap().clone()
}

fn successors(house: &House, position: &Position) -> Vec<Position> {
    let mut actions = Vec::new();
    house.actions(position, &mut actions).unwrap();
    let tries = actions
        .iter()
        .flat_map(|action| (0..4).map(move |luck| (action, luck)));
    let after = |(action, luck)| {
        let mut next = position.clone();
        house
            .apply(&mut next, action, &mut Rng::new(luck, 0, Stream::Chance))
            .unwrap();
        next
    };
    tries.map(after).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn cards_are_kept_redeals_are_blind_and_the_stranded_stay_so(
        settings in house_settings(), players in 2..=6usize, seed: u64,
    ) {
        let house = house(&settings);
        let mut current = Match::start(&house, players, seed, 0, 150).unwrap();
        let mut rng = Rng::new(seed, 0, Stream::Bots);
        let (cards, mut stranded) = (all_cards(&current.state), Vec::new());
        prop_assert_eq!(cards.len(), house.deck.cards.len());
        while current.end.is_none() {
            let (position, seat) = (&current.state, rng.below(players));
            let guess = redealt(&house, position, seat, seed);
            prop_assert_eq!(house.show(&guess, Viewer::Seat(seat)).unwrap(), house.show(position, Viewer::Seat(seat)).unwrap());
            // Two tables that look alike from a seat are redealt alike, so nothing hidden leaks
            // through.
            prop_assert_eq!(&redealt(&house, &redealt(&house, position, seat, !seed), seat, seed), &guess);
            for position in [position, &guess] {
                prop_assert_eq!(&all_cards(position), &cards);
                for mat in position.players.iter().map(|player| player.mat) {
                    prop_assert!(mat.filled == 0 || mat.has(0) && mat.parts().all(|part| mat.suits(part, house.options.mixed_houses)));
                }
            }
            for next in successors(&house, position).iter().filter(|_| !stranded.is_empty()) {
                prop_assert!(stranded.iter().all(|seat| house.cannot_win(next, *seat)));
            }
            // Building and stealing whenever it can reaches the rare positions sooner.
            let eager = current.actions.iter().position(|action| matches!(action.verb, Verb::Build | Verb::Steal));
            current.act(eager.unwrap_or(rng.below(current.actions.len()))).unwrap();
            stranded = current.stranded().collect();
        }
    }
}

#[test]
fn a_redeal_changes_what_is_hidden() {
    let house = house(&["rules.hand_size=6"]);
    let position = house.setup(3, &mut Rng::new(1, 0, Stream::Chance)).unwrap();
    let hands: HashSet<_> = (0..20)
        .map(|seed| redealt(&house, &position, 0, seed).players[1].hand.clone())
        .collect();
    assert_eq!(hands.len(), 20);
}

/// A table from each player's `hand / mat` and the pile, top card last. `hf` is the hat's
/// foundation, and `2` a number.
struct Scene(House, Position);

impl Scene {
    fn new(settings: &[&str], players: &[&str], pile: &str) -> Scene {
        let cards = |text: &str| -> Vec<Card> {
            let card = |word: &str| match word.as_bytes() {
                [kind, slot] => Card::part(
                    "shp".find(*kind as char).unwrap(),
                    "flrt".find(*slot as char).unwrap(),
                ),
                _ => Card::number(word.parse::<usize>().unwrap() - 1),
            };
            text.split_whitespace().map(card).collect()
        };
        let player = |text: &&str| {
            let (hand, mat) = text.split_once('/').unwrap();
            let mut player = Player::default();
            for card in cards(hand) {
                player.receive(card);
            }
            for card in cards(mat) {
                player.mat.lay(card);
            }
            player
        };
        let house = house(settings);
        let players = players.iter().map(player).collect();
        let reshuffles = !pile.is_empty() && house.options.empty_pile == EmptyPile::Reshuffle;
        let position = Position {
            players,
            pile: cards(pile),
            reshuffles,
            ..Position::default()
        };
        let numbers = all_cards(&position)
            .iter()
            .filter(|card| card.steals().is_some())
            .count();
        Scene(
            house,
            Position {
                numbers,
                ..position
            },
        )
    }

    fn actions(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        self.0.actions(&self.1, &mut actions).unwrap();
        actions
    }

    /// Each with its rating.
    fn legal(&self) -> String {
        let rated = |action: &Action| {
            format!(
                "{} {}",
                self.0.name(action),
                self.0.rate(&self.1, action).unwrap()
            )
        };
        self.actions()
            .iter()
            .map(rated)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The first player acts, and is then to move again.
    fn after(mut self, name: &str) -> Scene {
        let action = self
            .actions()
            .into_iter()
            .find(|action| self.0.name(action) == name)
            .unwrap();
        self.0
            .apply(&mut self.1, &action, &mut Rng::new(0, 0, Stream::Chance))
            .unwrap();
        self.1.mover = 0;
        self
    }

    /// Each player's hand and mat, then the pile and the discards.
    fn counts(&self) -> Vec<usize> {
        let held = self
            .1
            .players
            .iter()
            .flat_map(|player| [player.hand.len(), player.mat.len()]);
        held.chain([self.1.pile.len(), self.1.discards.len()])
            .collect()
    }
}

#[test]
fn legal_actions_and_greedys_groups_are_as_the_rules_say() {
    let legal =
        |settings: &[&str], players: &[&str], pile| Scene::new(settings, players, pile).legal();
    assert_eq!(
        legal(&[], &["hl hl ht sl 1 2 / hf", "/ sf sl", "/ pf"], "3"),
        "build hat left 3, steal foundation from player 3 0, steal left from player 2 2, swap shoe left 1, \
         swap hat left 1, swap hat roof 0, swap number 1 1, swap number 2 1"
    );
    assert_eq!(
        legal(&["rules.mixed_houses=true"], &["sl / hf", "/"], "3"),
        "build shoe left 3, swap shoe left 0"
    );
    let no_pile = ["/", "1 /", "2 /", "/"];
    assert_eq!(
        legal(&[], &no_pile, ""),
        "pull from player 3 1, pull from player 2 1"
    );
    assert_eq!(
        legal(&["rules.pull_from=previous"], &no_pile, ""),
        "pull from player 3 1"
    );
    assert_eq!(legal(&["rules.pull=trade"], &no_pile, ""), "pass 0");
    assert_eq!(
        legal(&["rules.pull=trade"], &["st 3 3 /", "1 /"], ""),
        "trade shoe roof with player 2 0, trade number 3 with player 2 1"
    );
}

#[test]
fn each_option_changes_where_the_cards_of_a_theft_go() {
    for (setting, counts) in [
        ("rules.hand_size=6", [1, 0, 0, 0, 2, 0]),
        ("rules.draw_when_robbed=true", [1, 0, 1, 0, 1, 0]),
        ("rules.number_card_goes_to=discard", [1, 0, 0, 0, 2, 1]),
        ("rules.number_card_goes_to=victim", [1, 0, 1, 0, 2, 0]),
        ("rules.stolen_part=mat", [0, 1, 0, 0, 2, 0]),
    ] {
        let scene = Scene::new(
            &[setting, "rules.draw_after_build=true"],
            &["1 /", "/ hf"],
            "2 3",
        );
        assert_eq!(
            scene.after("steal foundation from player 2").counts(),
            counts,
            "{setting}"
        );
    }
}

#[test]
fn a_swap_draws_first_and_an_empty_pile_is_made_again_only_if_the_rules_say() {
    let swapped =
        |settings: &[&str]| Scene::new(settings, &["1 /", "3 /"], "2").after("swap number 1");
    assert_eq!(
        swapped(&[]).after("swap number 2").legal(),
        "swap number 1 1"
    );
    assert_eq!(
        swapped(&["rules.empty_pile=pull"]).legal(),
        "pull from player 2 1"
    );
    let no_pile = Scene::new(
        &["rules.number_card_goes_to=discard"],
        &["1 /", "3 / hf"],
        "",
    );
    assert!(
        no_pile
            .after("steal foundation from player 2")
            .legal()
            .ends_with("pull from player 2 1")
    );
}

#[test]
fn three_cards_strand_a_player_unless_a_fourth_can_come() {
    let is_stranded = |settings: &[&str], pile| {
        let Scene(house, position) = Scene::new(settings, &["ht 1 / hf", "sf sl sr 2 /"], pile);
        house.cannot_win(&position, 0)
    };
    assert!(is_stranded(&[], "pf pl pr") && is_stranded(&["rules.pull=trade"], ""));
    assert!(is_stranded(&["rules.draw_when_robbed=true"], "pf pl pr"));
    assert!(
        !is_stranded(&["rules.draw_when_robbed=true"], "pf pl"),
        "two thefts can empty the pile"
    );
    assert!(!is_stranded(&[], "") && !is_stranded(&["rules.empty_pile=pull"], "pf"));
    assert!(!is_stranded(
        &["rules.draw_after_build=true", "rules.pull=trade"],
        "hl"
    ));
}
