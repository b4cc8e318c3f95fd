//! What an engine can do, declared once, after OpenSpiel's `GameType`.
//!
//! Code outside `rules` asks these questions, and never which engine it has.

/// How `greedy` tells actions apart, unless the rules have a strategy of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rating {
    /// It takes a win in one move, or else plays at random.
    #[default]
    Absent,
    /// It looks one choice ahead, and takes a win, or else the most score.
    Score,
    /// By `rate`, which reads only what the mover knows, so it may be given the real position.
    Blind,
    /// By `rate`, which is given only a determinized copy.
    MayPeek,
}

/// The capabilities of an engine. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GameType {
    /// The rules are a user's script, so their options have no declared range.
    pub is_scripted: bool,
    /// There may be something that a seat cannot know.
    pub has_hidden_information: bool,
    /// A turn may hold any number of steps, or none, and `turns` counts the turns.
    pub has_multi_step_turns: bool,
    /// Every position has scores, which stay at zero in a game that keeps none.
    pub always_has_scores: bool,
    /// A view says where the printed pieces lie.
    pub knows_pieces: bool,
    /// Every deal and move of a piece is an event, those of the setup too.
    pub logs_every_piece: bool,
    /// `cannot_win` can tell when a player is stranded.
    pub detects_stranding: bool,
    /// An audit plays its step again from a copy, which about triples the cost of a game.
    pub audit_repeats_step: bool,
    pub rating: Rating,
    /// A search learns more from rollouts that follow `rate` than from random ones.
    pub rating_guides_rollouts: bool,
    /// The cost of running a script, relative to that of a state machine. Zero for native code.
    pub script_cost: u64,
}

impl GameType {
    /// The cost of `steps` and of `Playable::work`, in steps of a built-in engine. Budgets count
    /// this and not time, so that a result is the same on every machine.
    pub fn work(self, steps: u64, script_work: u64) -> u64 {
        const SCRIPT_STEP: u64 = 20;
        const SCRIPT_WORK_PER_STEP: u64 = 6;
        if !self.is_scripted {
            return steps;
        }
        self.script_cost * (steps * SCRIPT_STEP + script_work / SCRIPT_WORK_PER_STEP)
    }
}
