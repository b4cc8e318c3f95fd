//! What each command may spend. Unless it says otherwise, a budget's work is for all numbers of
//! players together, and its games are for each.

use super::{Budget, Race};

/// The work of about a second on two cores.
pub const SECOND: u64 = 30_000_000;
/// The work of reading a game again with a change, which a race charges for each heat.
pub const RELOAD_WORK: u64 = SECOND / 200;

/// The training of `learnt`: the work of all its members, and the games of each.
pub const TRAINING: Budget = Budget {
    max_games: 150_000,
    ..Budget::UNLIMITED.with_work(21 * SECOND)
};
/// Or so many decisions of each, which is enough for a small game.
pub const TRAINING_DECISIONS: u64 = 450_000;
/// A few games, to see what kind of game it is.
pub const GLANCE: Budget = Budget {
    pilot_games: 4,
    max_games: 32,
    ..Budget::UNLIMITED.with_work(SECOND / 20)
};
/// The games that decide which bot sits at the table.
pub const LEAGUE: Budget = Budget {
    pilot_games: 16,
    max_games: 2_000,
    ..Budget::UNLIMITED.with_work(SECOND)
};

pub const SIMULATE: Budget = Budget::games(10_000);
/// With a bot that searches.
pub const SIMULATE_SLOW: Budget = Budget::games(200);

/// `check` plays each number of players in three stages. First come the fewest games that tell
/// anything, unless even those would take far too long.
pub const CHECK_PILOT: Budget = Budget {
    max_games: 20,
    ..CHECK
};
/// Then come the games in which every position is audited, however dear that is.
pub const CHECK_AUDIT: Budget = Budget {
    max_games: 5_000,
    ..Budget::UNLIMITED.with_work(SECOND / 10)
};
/// Then it plays on until the targets are settled. With the audit, that makes ten looks.
pub const CHECK: Budget = Budget {
    max_games: 160_000,
    max_rounds: 9,
    ..Budget::UNLIMITED.with_work(6 * SECOND)
};
/// The z-score that gives each of those looks a tenth of the 5% chance to mislead (Bonferroni).
pub const CHECK_Z: f64 = 2.81;
/// The share of its usual training that `learnt` gets within `CHECK`.
pub const CHECK_TRAINING_PER_CENT: u64 = 14;
pub const CHECK_LEAGUE: Budget = LEAGUE.share(3);
/// Random players go where good ones never do, so a table script gets some games of theirs too.
pub const CHECK_RANDOM: Budget = Budget {
    max_games: 2_000,
    ..Budget::UNLIMITED.with_work(2 * SECOND / 5)
};
/// The setups that are searched for a short deal, at each number of players. This work is the
/// script's own, as `Playable::work` counts it.
pub const CHECK_SETUPS: Budget = Budget::games(100).with_work(2_000_000);
/// The random games that look for a player who is out and plays on. The work is counted likewise.
pub const CHECK_OUT_PLAYERS: Budget = Budget::games(300).with_work(4_000_000);
/// The search for glaring cards, and for numbers that mend them.
pub const CHECK_CARDS: Budget = CARDS.with_work(3 * SECOND / 2);
pub const CHECK_RESTRICTED: Budget = RESTRICTED.with_work(3 * SECOND / 4);
pub const CHECK_MEND: Mending = Mending {
    race: mend(SECOND),
    training_per_cent: 8,
    confirmation: CARDS.with_work(SECOND),
};
/// The search for plans that break the game. What it finds is confirmed on top of this.
pub const CHECK_PLANS: Budget = PLANS.with_work(5 * SECOND / 4);
/// The search for a change that removes a finding. One that its first heat leaves in doubt gets
/// a longer one, if there is work left.
pub const REPAIR: Race = Race {
    work: 5 * SECOND,
    heat: CHECK.share(8),
    rounds: 2,
};

/// The random games that look for an option which no other game has read.
pub const PROBE: Budget = Budget {
    max_games: 2_000,
    ..Budget::UNLIMITED.with_work(SECOND / 2)
};
/// The random games of each value that show whether a key changes anything.
pub const PAIRED: Budget = Budget {
    max_games: 500,
    ..Budget::UNLIMITED.with_work(SECOND / 10)
};

/// The effects of cards.
pub const CARDS: Budget = Budget {
    pilot_games: 8,
    min_games: 200,
    max_games: 2_000_000,
    ..Budget::UNLIMITED.with_work(10 * SECOND)
};
/// The same, with the games so far, while a card is nearly at fault.
pub const CARDS_IN_DOUBT: Budget = CARDS.with_work(30 * SECOND);
/// All pairs of strategies. The most games for a pair give about ±0.015.
pub const STRATEGIES: Budget = Budget {
    pilot_games: 16,
    max_games: 8_000,
    ..Budget::UNLIMITED.with_work(2 * SECOND)
};
pub const SKILL: Budget = STRATEGIES.with_work(SECOND / 2);
/// The games of players who may not take one card, for all cards together.
pub const RESTRICTED: Budget = STRATEGIES.with_work(3 * SECOND);
pub const PLANS: Budget = Budget {
    pilot_games: 8,
    max_games: 2_000,
    ..Budget::UNLIMITED.with_work(4 * SECOND)
};
/// Each of the duels that confirm a plan.
pub const PROOF: Budget = Budget {
    pilot_games: 16,
    max_games: 1_024,
    ..Budget::UNLIMITED.with_work(SECOND / 4)
};
/// The same for cards that their words link. Those are few, and their games are often long.
pub const LINKED_PROOF: Budget = PROOF.with_work(3 * SECOND / 2);
/// The share of its usual training that `learnt` gets in `balance`.
pub const BALANCE_TRAINING_PER_CENT: u64 = 55;
pub const MEND: Mending = Mending {
    race: mend(3 * SECOND),
    training_per_cent: 18,
    confirmation: CARDS.with_work(2 * SECOND),
};

/// The search for values that mend cards, and then the new bots and the games that confirm them.
#[derive(Clone, Copy)]
pub struct Mending {
    pub race: Race,
    pub training_per_cent: u64,
    pub confirmation: Budget,
}

/// A whole search of `--tune`. The games are those of a first heat, and the most of any heat.
pub const TUNE: Budget = Budget {
    max_games: 400,
    ..CARDS.with_work(45 * SECOND)
};
pub const TUNE_MAX_GAMES: u64 = 12_000;
/// The last measure of a search that Ctrl-C has stopped.
pub const TUNE_STOPPED: Budget = CARDS.with_work(SECOND / 2);

/// The search for values that mend cards, of which one value takes at most a sixth. There is one
/// round, since each value is chosen from the result of the last.
const fn mend(work: u64) -> Race {
    Race {
        work,
        heat: CARDS.with_work(work / 6),
        rounds: 1,
    }
}
