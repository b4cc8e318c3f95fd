//! Tries to break a game, with short plans that a person could follow.
//!
//! A `survey` of random games and of the strongest bot's suggests plans. Each kind of fault then has
//! a cheap search among them, and a dearer proof of what that finds, on other deals.

mod combination;
mod dominance;
mod improvement;
mod links;
mod stalling;
mod survey;

use super::findings::Diagnosis;
use crate::diag::{Code, Finding, Result};
use crate::game::Game;
use crate::playtest::experiment::{Budget, Contest, Duel, Experiment, Race, Verdict, presets};
use crate::playtest::league::{Bout, quoted};
use crate::playtest::{Agent, Plan, Record, Roster, Series, Z_95, player_counts};
use crate::rules::{Place, Viewable};
use survey::Survey;

/// A larger table is too slow for this, and one player's plan counts for little there.
const MAX_PLAYERS: usize = 8;
/// A race has room for a plan if it can pay for so many games of it.
const GAMES_PER_ENTRANT: u64 = 20;
const MIN_ENTRANTS: usize = 4;

/// What the search tried, and what it found.
pub struct Attempt {
    pub players: usize,
    pub plans: usize,
    pub games: u64,
    pub diagnoses: Vec<Diagnosis>,
    /// How the best plan did against the strongest bot.
    pub nearest: Option<Bout>,
    /// That bot with that plan, if it is surely the stronger for it.
    pub improved: Option<Agent>,
}

/// How far to search.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Glaring,
    Thorough,
}

struct Breaker<'a> {
    contest: Contest<'a>,
    /// The strongest bot that is known.
    champion: &'a Agent,
    /// The script's strategies, and the built-in `greedy`.
    written: Vec<Agent>,
    one_ply: Agent,
    places: Vec<Place>,
    /// Of games between random players, and between champions.
    random: Survey,
    strong: Survey,
    tried: Vec<Plan>,
    games: u64,
    /// What the search under way may still spend.
    budget: Budget,
    /// What each of its proofs may spend.
    proof: Budget,
}

/// `None` for a game that has no plans to try: one with no rivals or no choices, or no table script.
pub fn attempt(
    contest: Contest,
    champion: &Agent,
    roster: &mut Roster,
    depth: Depth,
) -> Result<Option<Attempt>> {
    let players = contest.series.agents.len();
    let is_table_script = contest.series.ruleset.game_type().logs_every_piece;
    if !is_table_script || !contest.has_rivals || players > MAX_PLAYERS {
        return Ok(None);
    }
    let limited = contest.series.game.with_turn_limit()?;
    let series = Series {
        game: limited.as_ref().unwrap_or(contest.series.game),
        ..contest.series
    };
    let contest = Contest { series, ..contest };
    let budget = match depth {
        Depth::Glaring => presets::CHECK_PLANS,
        Depth::Thorough => presets::PLANS,
    };
    let random = Survey::of(contest, &Agent::RANDOM, budget.share(4))?;
    if random.moves.is_empty() {
        return Ok(None);
    }
    let strong = Survey::of(contest, champion, budget.share(12))?;
    let mut breaker = Breaker {
        contest,
        champion,
        written: roster.strategies(players)?,
        one_ply: roster.one_ply(),
        places: series.ruleset.engine()?.places(players),
        games: random.games() + strong.games(),
        random,
        strong,
        tried: Vec::new(),
        budget,
        proof: presets::LINKED_PROOF,
    };
    let mut broken = combination::search_linked(&mut breaker, depth)?;
    breaker.proof = presets::PROOF;
    if broken.is_none() {
        breaker.budget = budget.share(5);
        broken = combination::search(&mut breaker)?;
    }
    let mut nearest = None;
    if broken.is_none() {
        breaker.budget = budget.share(4);
        (broken, nearest) = dominance::search(&mut breaker)?;
    }
    let mut improved = None;
    if broken.is_none() && depth == Depth::Thorough {
        breaker.budget = budget.share(3);
        if let Some(best) = improvement::search(&mut breaker)? {
            broken = best.diagnosis;
            nearest = Some(best.bout);
            improved = best.agent.filter(|_| broken.is_none());
        }
    }
    breaker.budget = budget.share(8);
    let stalling = stalling::search(&mut breaker)?;
    Ok((!contest.watch.is_stopped()).then(|| Attempt {
        players,
        plans: breaker.tried.len(),
        games: breaker.games,
        diagnoses: broken.into_iter().chain(stalling).collect(),
        nearest,
        improved,
    }))
}

impl<'a> Breaker<'a> {
    fn game(&self) -> &'a Game {
        self.contest.series.game
    }

    /// The share of wins past which one side beats the other by `card_gap`.
    fn winning_share(&self) -> f64 {
        0.5 + self.game().playtest.card_gap / 2.0
    }

    fn words(&self, plan: &Plan) -> String {
        plan.in_words(self.game(), &self.places)
    }

    fn bout(&self, plan: &Plan, duel: &Duel) -> Bout {
        let name = format!("\"{}\"", self.words(plan));
        Bout::between(name, quoted(self.champion), duel)
    }

    fn count_plan(&mut self, plan: &Plan) {
        if !self.tried.contains(plan) {
            self.tried.push(plan.clone());
        }
    }

    fn count_games(&mut self, duel: &Duel) {
        self.games += duel.games();
        self.budget.spend(duel.work());
    }

    /// So many games, at any cost.
    fn screen(&mut self, pair: [&Agent; 2], games: u64) -> Result<Duel<'a>> {
        let mut duel = self.contest.duel(pair);
        duel.play_round(games, self.contest.watch)?;
        self.count_games(&duel);
        Ok(duel)
    }

    /// Whether the first of `pair` surely wins more than `share`, on deals that no search has used.
    fn prove(&mut self, pair: [&Agent; 2], share: f64) -> Result<(bool, Duel<'a>)> {
        let mut duel = self.contest.redealt().duel(pair);
        let is_sure = duel.settle(share, self.proof)?;
        self.count_games(&duel);
        Ok((is_sure, duel))
    }

    /// The plan that does best against the champion when `base` makes its other choices, with its
    /// share of the wins. Only the first of `plans` run, if `budget` cannot pay for all.
    fn race(
        &mut self,
        mut plans: Vec<Plan>,
        base: &Agent,
        budget: Budget,
    ) -> Result<Option<(Plan, f64)>> {
        let affordable = budget.work / (GAMES_PER_ENTRANT * self.strong.work_per_game());
        plans.truncate((affordable as usize).max(MIN_ENTRANTS));
        let budget = Budget {
            max_games: 64,
            ..budget
        };
        let contest = self.contest;
        let champion = self.champion;
        let mut race = Race::halving(budget, plans.len());
        let heat = |plan: &Plan, budget: Budget| {
            self.count_plan(plan);
            let mut duel = contest.duel([&base.following(plan.clone()), champion]);
            // It gives up at once on a plan that has no hope of holding its own.
            duel.play_round(budget.pilot_games, contest.watch)?;
            if duel.share(Z_95).high > 0.4 {
                duel.play(budget, contest.watch)?;
            }
            self.count_games(&duel);
            Ok((Verdict::Scored(duel.share(Z_95).value), duel.work()))
        };
        let standings = race.run(plans, contest.watch, heat, |a, b| b.total_cmp(a))?;
        Ok(standings.into_iter().next())
    }

    /// A finding about `plan`, which names its cards. `summary` follows "with 2 players".
    fn diagnosis(
        &self,
        (code, what): (Code, &str),
        summary: &str,
        hint: &str,
        plan: &Plan,
        witness: Option<Record>,
    ) -> Diagnosis {
        let game = self.game();
        let players = player_counts(&[self.contest.series.agents.len()]);
        let summary = format!("with {players}, {summary}");
        let mut rows = plan.moves().filter_map(|own| own.row()).peekable();
        let at = match rows.peek() {
            Some((component, row)) => game.components[*component].listed_rows()[*row].at.clone(),
            None => game.locate("rules.script"),
        };
        let mut finding = Finding::new(code, format!("{what}: {summary}"))
            .at(&at)
            .hint(hint);
        for (component, row) in rows {
            finding = finding.piece(game.components[component].listed_name(row));
        }
        finding.witness = witness.map(|record| record.to_json());
        Diagnosis { finding, summary }
    }
}
