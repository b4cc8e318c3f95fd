//! All that one `simulate` plays: each number of players, for each combination of settings.
//!
//! The combinations run as a race of one round, on the same deals, and the winner is measured
//! again on fresh ones.

use std::cell::Cell;

use super::agent::Agent;
use super::bots::{Bot, Lineup};
use super::census::TokenNeed;
use super::coverage::{Coverage, PassedOver};
use super::experiment::{Budget, Experiment, Race, Run, Sample, Verdict, presets};
use super::figures::{Estimate, Z_95};
use super::league::{self, Bout};
use super::roster::Roster;
use super::runner::{Series, Watch};
use super::unread_keys::{ChangedKeys, UnreadKey, play_alike};
use super::vary::{self, Axis, Score};
use super::without::Without;
use crate::diag::{Finding, Result, counted};
use crate::game::{ComponentKind, Game, Setting};
use crate::rules::{Ruleset, Vocabulary, player_counts};

/// What the command line asks to be played. What is left out comes from the game file.
pub struct StudyOptions {
    pub players: Vec<usize>,
    pub bots: Option<Lineup>,
    pub games: Option<u64>,
    pub seed: u64,
    pub vary: Vec<Axis>,
    /// It stands in place of `vary`.
    pub without: Option<Without>,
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
    /// Whether the trials were played to be compared.
    pub is_varied: bool,
    /// Only then, and only if the games read all that varies.
    pub comparison: Option<Comparison>,
    pub unread_keys: Vec<UnreadKey>,
    /// With `--without`, the name of the second trial. The first is the game as printed.
    pub without: Option<String>,
    /// It is empty until `check` has filled it in, since it takes the templates too.
    pub passed_over: PassedOver,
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
    pub runs: Vec<Simulation>,
}

/// A run, with what only `simulate` measures.
pub struct Simulation {
    pub run: Run,
    pub skill: Option<Skill>,
    /// Only for a table script.
    pub tokens: Vec<TokenNeed>,
    /// The games that decided which bot sat, where none was named.
    pub bouts: Vec<Bout>,
}

pub struct Skill {
    pub bot: Bot,
    /// Its wins and its games in each seat.
    pub seats: Vec<(u64, u64)>,
}

impl Study {
    /// The trials that findings are about.
    pub fn printed_trials(&self) -> &[Trial] {
        if self.without.is_some() {
            &self.trials[..self.trials.len().min(1)]
        } else {
            &self.trials
        }
    }

    /// Of those trials. `None` if no game ended.
    pub fn coverage(&self) -> Option<Coverage> {
        coverage_of(self.printed_trials())
    }
}

fn coverage_of(trials: &[Trial]) -> Option<Coverage> {
    let runs = trials.iter().flat_map(Trial::plain_runs);
    Coverage::union(runs.map(|run| &run.coverage))
}

impl Trial {
    pub fn plain_runs(&self) -> impl DoubleEndedIterator<Item = &Run> {
        self.runs.iter().map(|simulation| &simulation.run)
    }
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
    pub lineups: Vec<Vec<Bot>>,
    /// Whether those were asked for. If not, a stronger bot may take their seats.
    pub are_named: bool,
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

impl StudyOptions {
    fn is_varied(&self) -> bool {
        !self.vary.is_empty() || self.without.is_some()
    }

    /// The share of its usual training that `learnt` gets in each trial. Up to a point, the trials
    /// share that of one.
    pub fn training_per_cent(&self) -> u64 {
        const MAX_SHARES: usize = 4;
        let trials = self.combinations().map_or(1, |all| all.len());
        100 / trials.clamp(1, MAX_SHARES) as u64
    }

    /// The settings of each trial.
    fn combinations(&self) -> Result<Vec<Vec<Setting>>> {
        match &self.without {
            Some(without) => Ok(vec![Vec::new(), vec![without.setting.clone()]]),
            None => vary::combinations(&self.vary),
        }
    }

    /// The keys of `--vary` that none of the games of `coverage` read.
    pub fn unread_keys(&self, game: &Game, coverage: Option<&Coverage>) -> Vec<UnreadKey> {
        match coverage {
            Some(coverage) if !self.vary.is_empty() => {
                let keys = ChangedKeys {
                    game,
                    options: self,
                    axes: self.vary.iter().map(Axis::values).collect(),
                    flag: "--vary",
                };
                keys.unread(Some(&coverage.read_options))
            }
            _ => Vec::new(),
        }
    }

    /// How many games there are to play. It finds any combination that cannot be played, before
    /// time is spent on the rest.
    pub fn total_games(&self, game: &Game) -> Result<u64> {
        let mut total = 0;
        let mut lineups = Vec::new();
        for settings in self.combinations()? {
            lineups = self.set_up(game, &settings)?.lineups;
            total += lineups
                .iter()
                .map(|bots| self.budget(bots).max_games)
                .sum::<u64>();
        }
        for bots in &lineups {
            total += self.skill_games(bots) * bots.len() as u64;
            if self.is_varied() {
                // The winner is measured again.
                total += self.budget(bots).max_games;
            }
        }
        Ok(total)
    }

    pub fn play(&self, game: &Game, watch: Watch) -> Result<Study> {
        let is_varied = self.is_varied();
        let combinations = self.combinations()?;
        // Both sides of `--without` are told in full.
        let with_skill = self.vary.is_empty();
        let mut trials = Vec::new();
        let can_be_lost = Cell::new(false);
        // A heat's games depend on its bots, so it takes its own budget.
        let standings = Race::exhaustive(Budget::UNLIMITED).run(
            combinations.clone(),
            watch,
            |settings, _| {
                let Some(trial) = self.trial(game, settings, self.seed, with_skill, watch)? else {
                    return Ok((Verdict::Eliminated, 0));
                };
                // One that was cut short may lack some numbers of players, and so cannot be ranked.
                if watch.is_stopped() && !trials.is_empty() && self.without.is_none() {
                    return Ok((Verdict::Eliminated, 0));
                }
                if trial.plain_runs().any(|run| run.tally.lost > 0) {
                    can_be_lost.set(true);
                }
                let entry = (trials.len(), Score::of(&trial));
                trials.push(trial);
                Ok((Verdict::Scored(entry), 0))
            },
            |(_, a), (_, b)| a.compare(b, can_be_lost.get()),
        )?;
        let unread_keys = self.unread_keys(game, coverage_of(&trials).as_ref());
        let takes_out_nothing_played =
            self.without.is_some() && play_alike(game, self, &combinations, &Vocabulary::of(game));
        let has_best = is_varied && unread_keys.is_empty() && !takes_out_nothing_played;
        // With no best, the first combination is the one that is told in full.
        if !unread_keys.is_empty()
            && self.skill.is_some()
            && !watch.is_stopped()
            && let Some(trial) =
                self.trial(game, &combinations[0], self.seed, true, watch.unrecorded())?
        {
            trials[0] = trial;
        }
        let comparison = match standings.first() {
            Some((best, _)) if has_best => Some(Comparison {
                ranking: standings.iter().map(|(_, (index, _))| *index).collect(),
                again: self.trial(
                    game,
                    best,
                    self.seed.wrapping_add(1),
                    true,
                    watch.unrecorded(),
                )?,
                variant_block: vary::variant_block(game, best),
            }),
            _ => None,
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
            is_varied,
            comparison,
            unread_keys,
            without: self.without.as_ref().map(|without| without.name.clone()),
            passed_over: PassedOver::default(),
            was_stopped: watch.is_stopped(),
        })
    }

    /// Reads the game again with `settings`, and seats the bots.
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
            None => game.player_counts(),
        };
        let mut lineups = Vec::new();
        for players in counts {
            require_players(&game, &ruleset, players)?;
            lineups.push(lineup.seated(players)?);
        }
        Ok(Setup {
            are_named: self.bots.is_some() || game.playtest.has_bots,
            game,
            ruleset,
            lineups,
        })
    }

    fn budget(&self, bots: &[Bot]) -> Budget {
        match self.games {
            Some(games) => Budget::games(games),
            None if bots.iter().any(|bot| bot.effort() > 1) => presets::SIMULATE_SLOW,
            None => presets::SIMULATE,
        }
    }

    /// The games of `--skill` in each seat.
    fn skill_games(&self, bots: &[Bot]) -> u64 {
        let Some(skilled) = self.skill.clone() else {
            return 0;
        };
        let budget = self.budget(&[bots, &[skilled]].concat());
        budget.max_games.div_ceil(bots.len() as u64)
    }

    /// Plays one combination. `None` if it was stopped before any game ended.
    fn trial(
        &self,
        game: &Game,
        settings: &[Setting],
        seed: u64,
        with_skill: bool,
        watch: Watch,
    ) -> Result<Option<Trial>> {
        let Setup {
            game,
            ruleset,
            lineups,
            are_named,
        } = self.set_up(game, settings)?;
        let has_tokens = game
            .components
            .iter()
            .any(|component| component.kind == ComponentKind::Token);
        let mut runs = Vec::new();
        let counts = lineups.iter().map(Vec::len);
        let mut roster = Roster::new(&game, &ruleset, counts, seed, watch)
            .with_training(self.training_per_cent());
        for bots in &lineups {
            let budget = presets::LEAGUE.share(lineups.len());
            let (agents, bouts) = league::fill_seats(&mut roster, bots, are_named, budget)?;
            let skilled = match self.skill.as_ref().filter(|_| with_skill) {
                Some(bot) => Some(roster.agent(bot, bots.len())?),
                None => None,
            };
            let series = Series::new(&game, &ruleset, &agents, seed);
            let mut sample = Sample::new(series, has_tokens)?;
            sample.play(self.budget(bots), watch)?;
            if sample.games() == 0 {
                break;
            }
            let run = Run::new(series, &sample.tally, Z_95)?;
            let tokens = sample
                .into_census()
                .map_or_else(Vec::new, |census| census.tokens(&game));
            let skill = match &skilled {
                Some(agent) => self.measure_skill(series, agent, watch.unrecorded())?,
                None => None,
            };
            runs.push(Simulation {
                run,
                skill,
                tokens,
                bouts,
            });
        }
        Ok((!runs.is_empty()).then(|| Trial {
            settings: settings.to_vec(),
            seed,
            runs,
        }))
    }

    /// Puts `agent` in each seat in turn. The seats' games are pooled, so each gets deals of its
    /// own. `None` if it was stopped before every seat had a game.
    fn measure_skill(&self, series: Series, agent: &Agent, watch: Watch) -> Result<Option<Skill>> {
        let games = self.skill_games(&series.bots());
        let mut seats = Vec::new();
        for seat in 0..series.agents.len() {
            let mut agents = series.agents.to_vec();
            agents[seat] = agent.clone();
            let first = seat as u64 * games;
            let reseated = Series {
                agents: &agents,
                ..series
            };
            let tally = reseated.play(first..first + games, watch)?;
            if tally.games == 0 {
                return Ok(None);
            }
            seats.push((tally.wins[seat], tally.games));
        }
        Ok(Some(Skill {
            bot: agent.bot.clone(),
            seats,
        }))
    }
}
