//! `[rules]` and `[playtest]`: the engines' options with their defaults, and what the designer wants of a game.

use super::field::{Field, Fields};
use super::language::Language;
use super::read::{Choice, choice};
use super::tree::Node;
use crate::diag::{Findings, Result};

choice!(EngineName { House = "build-your-house", Reversi = "reversi" });
choice!(NumberCardGoesTo { Box = "box", Discard = "discard", Victim = "victim" });
choice!(StolenPart { Hand = "hand", Mat = "mat" });
choice!(EmptyPile { Reshuffle = "reshuffle", Pull = "pull" });
choice!(Pull { Take = "take", Trade = "trade" });
choice!(PullFrom { Any = "any", Previous = "previous" });
choice!(Opening { Crossed = "crossed", Parallel = "parallel", Free = "free" });
choice!(Goal { Most = "most", Fewest = "fewest" });

#[derive(Clone, Debug)]
pub struct Rules {
    /// `None` for a game that is only printed.
    pub engine: Option<Engine>,
    pub turn_limit: u32,
    /// Every key of `[rules]` with the defaults filled in, as templates and scripts see them.
    pub values: Fields,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Engine {
    House(HouseOptions),
    Reversi(ReversiOptions),
    /// The script's path, relative to the game file.
    Script(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HouseOptions {
    pub hand_size: u32,
    pub mixed_houses: bool,
    pub draw_after_build: bool,
    pub draw_when_robbed: bool,
    pub number_card_goes_to: NumberCardGoesTo,
    pub stolen_part: StolenPart,
    pub empty_pile: EmptyPile,
    pub pull: Pull,
    pub pull_from: PullFrom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReversiOptions {
    pub size: u32,
    pub opening: Opening,
    pub goal: Goal,
    pub handicap: u32,
}

/// Reads options, and notes each value in force.
struct Options<'a> {
    table: &'a Node,
    findings: &'a mut Findings,
    values: Fields,
}

impl Options<'_> {
    fn whole(&mut self, key: &str, default: u32, read: impl FnOnce(&Node) -> Result<u32>) -> u32 {
        let whole = self.table.key(key, self.findings, read).unwrap_or(default);
        self.values.insert(key, Field::Int(whole.into()));
        whole
    }

    fn flag(&mut self, key: &str) -> bool {
        let flag = self.table.key(key, self.findings, Node::flag).unwrap_or(false);
        self.values.insert(key, Field::Bool(flag));
        flag
    }

    /// The first of a key's words is its default.
    fn choice<T: Choice>(&mut self, key: &str) -> T {
        let choice = self.table.key(key, self.findings, Node::choice).unwrap_or(T::ALL[0].1);
        self.values.insert(key, Field::Text(choice.name().into()));
        choice
    }
}

impl Rules {
    pub(super) fn read(table: &Node, language: &Language, findings: &mut Findings) -> Rules {
        let name = table.key("engine", findings, Node::choice);
        let script = table.key("script", findings, Node::text);
        if let (Some(_), Some(node)) = (name, table.get("script")) {
            findings.extend(node.wrong("of use beside `engine`", "keep either `engine` or `script`"));
        }
        let values = findings.keep(language.fields(table)).unwrap_or_default();
        let mut options = Options { table, findings, values };
        let engine = match name {
            Some(EngineName::House) => Some(Engine::House(HouseOptions {
                hand_size: options.whole("hand_size", 6, |node| node.whole(1..=u32::MAX)),
                mixed_houses: options.flag("mixed_houses"),
                draw_after_build: options.flag("draw_after_build"),
                draw_when_robbed: options.flag("draw_when_robbed"),
                number_card_goes_to: options.choice("number_card_goes_to"),
                stolen_part: options.choice("stolen_part"),
                empty_pile: options.choice("empty_pile"),
                pull: options.choice("pull"),
                pull_from: options.choice("pull_from"),
            })),
            Some(EngineName::Reversi) => Some(Engine::Reversi(ReversiOptions {
                size: options.whole("size", 8, read_board_size),
                opening: options.choice("opening"),
                goal: options.choice("goal"),
                handicap: options.whole("handicap", 0, |node| node.whole(0..=4)),
            })),
            None => script.map(Engine::Script),
        };
        let turn_limit = options.whole("turn_limit", 1000, |node| node.whole(1..=u32::MAX));
        Rules { engine, turn_limit, values: options.values }
    }
}

fn read_board_size(node: &Node) -> Result<u32> {
    let size = node.whole(4..=10).ok().filter(|size| size % 2 == 0);
    size.ok_or_else(|| node.wrong("a size of Reversi board", "use 4, 6, 8 or 10"))
}

#[derive(Clone, Debug)]
pub struct Playtest {
    /// As for `--bots`: one name, or one for each seat with commas between.
    pub bots: String,
    pub finish_rate: f64,
    /// The fewest and most rounds of the median game.
    pub rounds: Option<[f64; 2]>,
    pub seat_gap: f64,
}

impl Playtest {
    pub(super) fn read(table: &Node, findings: &mut Findings) -> Playtest {
        let share = |node: &Node| node.number(0.0..=1.0);
        let bots = |node: &Node| Ok(node.items().iter().map(Node::text).collect::<Result<Vec<_>>>()?.join(","));
        let rounds = |node: &Node| match node.array("[fewest, most]", |bound| bound.number(0.0..=1e9))? {
            [fewest, most] if fewest > most => Err(node.wrong("in order", "write it as [fewest, most]")),
            rounds => Ok(rounds),
        };
        Playtest {
            bots: table.key("bots", findings, bots).unwrap_or_else(|| "greedy".into()),
            finish_rate: table.key("finish_rate", findings, share).unwrap_or(0.99),
            rounds: table.key("rounds", findings, rounds),
            seat_gap: table.key("seat_gap", findings, share).unwrap_or(0.10),
        }
    }
}
