use super::*;
use crate::rules::Ruleset;
use crate::testing::bundled_game;

/// Runs `test` on a game of two people and a bot, with hidden hands.
fn with_master(test: impl FnOnce(&Game, &mut GameMaster)) {
    let game = bundled_game("build-your-house", &[]);
    let ruleset = Ruleset::load(&game).unwrap();
    let engine = ruleset.engine().unwrap();
    let seats = vec![Occupant::Human, Occupant::Human, Occupant::Bot(Bot::Random)];
    let heading = Record::heading(&game, Occupant::names(&seats), 1);
    let options = MasterOptions::default();
    let mut master = GameMaster::new(&engine, &game, seats, heading, options).unwrap();
    test(&game, &mut master);
}

/// People take their first action.
fn play(master: &mut GameMaster, steps: usize) {
    for _ in 0..steps {
        let index = if master.awaits_person() {
            0
        } else {
            master.bot_move(&Agent::RANDOM).unwrap()
        };
        master.act(index).unwrap();
    }
}

#[test]
fn undo_goes_back_to_that_seats_choice_and_the_same_moves_follow() {
    with_master(|_, master| {
        play(master, 3);
        let before = master.record().clone();
        let log_before = master.logs()[0].lines().to_vec();
        play(master, 3);
        let after = master.record().clone();

        assert_eq!(master.history().last_to_decide(&[0, 1]), Some(1));
        master.undo(0).unwrap();
        assert_eq!(*master.record(), before);
        assert_eq!(master.logs()[0].lines(), log_before);

        master.hint().unwrap();
        play(master, 3);
        assert_eq!(*master.record(), after);
    });
}

#[test]
fn a_record_restores_its_seats_and_steps() {
    with_master(|game, master| {
        play(master, 5);
        let restored = SavedGame::restore(game, master.record().clone(), 1);
        let (_, saved) = restored.unwrap().unwrap();
        assert_eq!(saved.seats, master.seats);
        assert_eq!(saved.steps, master.history().steps());
    });
}

#[test]
fn a_passed_screen_tells_each_person_only_their_own_news() {
    with_master(|_, master| {
        let mut hotseat = Hotseat::new(master);
        let lines_for = |viewer| vec![format!("{viewer:?}")];
        assert!(hotseat.must_pass_to(0));
        hotseat.reveal(0);
        assert_eq!(hotseat.distribute(lines_for), ["Seat(0)"]);
        assert_eq!(hotseat.hide(), ["Table"]);
        assert_eq!(hotseat.reveal(1), ["Seat(1)"]);
    });
}
