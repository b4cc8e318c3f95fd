//! All that one `simulate` plays: each number of players, for each combination of settings.

use super::agent::Agent;
use super::bots::{Bot, Lineup};
use super::census::{Census, TokenNeed};
use super::figures::{Estimate, ONE_LOOK};
use super::runner::{Series, Watch};
use super::tally::Tally;
use super::vary::{self, Axis};
use super::verdict::{Concern, judge};
use crate::diag::{Finding, Result, counted};
use crate::game::{ComponentKind, Game, Playtest, Setting};
use crate::rules::{Ruleset, player_counts};

/// What is left out comes from the game file.
pub struct Plan {
    pub players: Vec<usize>,
    pub bots: Option<Lineup>,
    pub games: Option<u64>,
    pub seed: u64,
    pub vary: Vec<Axis>,
    /// A bot to try in each seat against the others.
    pub skill: Option<Bot>,
}

pub struct Study {
    pub title: String,
    pub name: String,
    pub seed: u64,
    /// The variants and settings that all trials share, in words.
    pub choices: Vec<String>,
    /// One for each combination, in their order.
    pub trials: Vec<Trial>,
    /// Only where something varies.
    pub comparison: Option<Comparison>,
    pub was_stopped: bool,
}

pub struct Comparison {
    /// Indexes of the trials, the best first.
    pub ranking: Vec<usize>,
    /// The best on another seed, since the best of many owes something to luck.
    pub again: Option<Trial>,
    pub variant_block: String,
}

pub struct Trial {
    pub settings: Vec<Setting>,
    pub seed: u64,
    /// At least one, each of at least one game.
    pub runs: Vec<Run>,
}

pub struct Run {
    pub bots: Vec<Bot>,
    pub seats: Vec<String>,
    pub tally: Tally,
    pub targets: Playtest,
    pub concerns: Vec<Concern>,
    pub skill: Option<Skill>,
    /// Only for a table script.
    pub tokens: Vec<TokenNeed>,
}

pub struct Skill {
    pub bot: Bot,
    /// Its wins and its games in each seat.
    pub seats: Vec<(u64, u64)>,
}

impl Skill {
    pub fn wins(&self) -> Estimate {
        Estimate::share(
            self.seats.iter().map(|seat| seat.0).sum(),
            self.seats.iter().map(|seat| seat.1).sum(),
        )
    }
}

/// One combination, ready to play.
pub struct Setup {
    pub game: Game,
    pub ruleset: Ruleset,
    /// The bots for each number of players.
    pub tables: Vec<Vec<Bot>>,
}

pub fn require_players(game: &Game, ruleset: &Ruleset, players: usize) -> Result<()> {
    if !game.players.contains(&players) {
        let allowed = player_counts(&game.players.clone().collect::<Vec<_>>());
        let finding = Finding::invalid(format!(
            "this game is for {allowed}, not {}",
            counted(players, "player")
        ));
        let hint = "choose a number in that range, or change `players` under [game]";
        return Err(finding.at(&game.locate("game.players")).hint(hint).into());
    }
    ruleset.require_players(game, players)
}

impl Plan {
    /// How many games there are to play. It finds any combination that cannot be played, before time is spent on the rest.
    pub fn total_games(&self, game: &Game) -> Result<u64> {
        let mut total = 0;
        let mut again = 0;
        let mut skill = 0;
        for settings in vary::combinations(&self.vary)? {
            let tables = self.set_up(game, &settings)?.tables;
            again = tables.iter().map(|bots| self.games_for(bots)).sum();
            skill = tables
                .iter()
                .map(|bots| self.skill_games(bots) * bots.len() as u64)
                .sum();
            total += again;
        }
        Ok(total + skill + if self.vary.is_empty() { 0 } else { again })
    }

    pub fn play(&self, game: &Game, watch: Watch) -> Result<Study> {
        let mut trials = Vec::new();
        for settings in vary::combinations(&self.vary)?
            .into_iter()
            .take_while(|_| !watch.is_stopped())
        {
            trials.extend(self.trial(game, settings, self.seed, self.vary.is_empty(), watch)?);
        }
        let ranking = vary::rank(&trials);
        let comparison = match ranking.first().filter(|_| !self.vary.is_empty()) {
            None => None,
            Some(best) => {
                let settings = &trials[*best].settings;
                let unrecorded = Watch {
                    records: None,
                    ..watch
                };
                let again = self.trial(
                    game,
                    settings.clone(),
                    self.seed.wrapping_add(1),
                    true,
                    unrecorded,
                )?;
                Some(Comparison {
                    ranking,
                    again,
                    variant_block: vary::variant_block(game, settings),
                })
            }
        };
        let variants = game
            .selection
            .variants
            .iter()
            .map(|variant| format!("the variant {variant}"));
        let choices = variants
            .chain(vary::lines(&game.selection.settings))
            .collect();
        let title = game.title.clone();
        let name = game.source.name.clone();
        Ok(Study {
            title,
            name,
            seed: self.seed,
            choices,
            trials,
            comparison,
            was_stopped: watch.is_stopped(),
        })
    }

    pub fn set_up(&self, game: &Game, settings: &[Setting]) -> Result<Setup> {
        let game = game.changed(|selection| selection.settings.extend_from_slice(settings))?;
        let ruleset = Ruleset::load(&game)?;
        let lineup = self
            .bots
            .clone()
            .map_or_else(|| Lineup::of(&game, &ruleset), Ok)?;
        let counts = match lineup.players() {
            _ if !self.players.is_empty() => self.players.clone(),
            Some(players) => vec![players],
            None => game.players.clone().collect(),
        };
        let seat = |players| {
            require_players(&game, &ruleset, players).and_then(|()| lineup.seated(players))
        };
        let tables = counts.into_iter().map(seat).collect::<Result<_>>()?;
        Ok(Setup {
            game,
            ruleset,
            tables,
        })
    }

    fn games_for(&self, bots: &[Bot]) -> u64 {
        self.games
            .unwrap_or(if bots.iter().any(|bot| bot.effort() > 1) {
                200
            } else {
                10_000
            })
    }

    /// For each seat.
    fn skill_games(&self, bots: &[Bot]) -> u64 {
        self.skill.clone().map_or(0, |bot| {
            self.games_for(&[bots, &[bot]].concat())
                .div_ceil(bots.len() as u64)
        })
    }

    /// `None` if it was stopped before any game ended.
    fn trial(
        &self,
        game: &Game,
        settings: Vec<Setting>,
        seed: u64,
        with_skill: bool,
        watch: Watch,
    ) -> Result<Option<Trial>> {
        let Setup {
            game,
            ruleset,
            tables,
        } = self.set_up(game, &settings)?;
        let has_tokens = game
            .components
            .iter()
            .any(|component| component.kind == ComponentKind::Token);
        let counts_tokens = has_tokens && ruleset.game_type().logs_every_piece;
        let mut runs = Vec::new();
        for bots in tables {
            let wanted: Vec<Bot> = bots
                .iter()
                .chain(self.skill.iter().filter(|_| with_skill))
                .cloned()
                .collect();
            let mut agents = Agent::prepare(&game, &ruleset, &wanted, bots.len(), seed, watch)?;
            let skilled = agents.drain(bots.len()..).next();
            let series = Series {
                game: &game,
                ruleset: &ruleset,
                agents: &agents,
                seed,
                examines: false,
            };
            let games = 0..self.games_for(&bots);
            let seats = series.seat_names()?;
            let (tally, tokens) = if counts_tokens {
                let mut censuses = series.censuses()?;
                (
                    series.play_with_listeners(games, watch, &mut censuses)?,
                    Census::merged(censuses).tokens(&game),
                )
            } else {
                (series.play(games, watch)?, Vec::new())
            };
            if tally.games == 0 {
                break;
            }
            let skill = skilled
                .map(|agent| self.try_skill(series, agent, watch))
                .transpose()?;
            let skill = skill.filter(|skill| skill.seats.iter().all(|(_, games)| *games > 0));
            let concerns = judge(&tally, &bots, &seats, &game.playtest, ONE_LOOK);
            runs.push(Run {
                bots,
                seats,
                tally,
                targets: game.playtest.clone(),
                concerns,
                skill,
                tokens,
            });
        }
        Ok((!runs.is_empty()).then_some(Trial {
            settings,
            seed,
            runs,
        }))
    }

    fn try_skill(&self, series: Series, agent: Agent, watch: Watch) -> Result<Skill> {
        let games = self.skill_games(&series.bots());
        let in_seat = |seat: usize| {
            let mut agents = series.agents.to_vec();
            agents[seat] = agent.clone();
            let first = seat as u64 * games;
            let tally = Series {
                agents: &agents,
                ..series
            }
            .play(
                first..first + games,
                Watch {
                    records: None,
                    ..watch
                },
            )?;
            Ok((tally.wins[seat], tally.games))
        };
        Ok(Skill {
            bot: agent.bot.clone(),
            seats: (0..series.agents.len())
                .map(in_seat)
                .collect::<Result<_>>()?,
        })
    }
}
