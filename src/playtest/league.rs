//! Decides which bot sits at the table, where none is named: the others challenge the one that
//! holds the seats, and take them only if they are surely stronger.

use serde_json::{Value, json};

use super::agent::Agent;
use super::bots::Bot;
use super::experiment::{Budget, Contest, Duel, Experiment, Sample, presets};
use super::figures::{Estimate, Z_95, tenths};
use super::report::{interval, rounded};
use super::roster::Roster;
use super::runner::{Series, Watch};
use crate::diag::Result;

/// How one bot did against another, or alone.
#[derive(Clone)]
pub struct Bout {
    /// As the report writes them. Without rivals there is no other.
    pub bot: String,
    pub against: Option<String>,
    pub wins: Estimate,
    /// In a game that is played for a score, and that nobody loses.
    pub score: Option<Estimate>,
    pub work: u64,
}

impl Bout {
    pub fn between(bot: String, against: String, duel: &Duel) -> Bout {
        Bout {
            bot,
            against: Some(against),
            wins: duel.share(Z_95),
            score: None,
            work: duel.work(),
        }
    }

    pub fn alone(bot: String, duel: &Duel) -> Bout {
        let wins = duel.share(Z_95);
        let score = duel.score(Z_95);
        Bout {
            bot,
            against: None,
            wins,
            score: (wins.value == 1.0 && score.value != 0.0).then_some(score),
            work: duel.work(),
        }
    }

    /// Whether it did surely better alone than the other did.
    pub fn is_above(&self, other: &Bout) -> bool {
        match (self.score, other.score) {
            (Some(own), Some(theirs)) => own.is_above(theirs),
            _ => self.wins.is_above(other.wins),
        }
    }

    /// "`hag` wins 38.0% (35.0 to 41.1) against `learnt`"
    pub fn in_words(&self) -> String {
        let bot = &self.bot;
        match (&self.against, self.score) {
            (Some(other), _) => format!("{bot} wins {} against {other}", self.wins.in_per_cent()),
            (None, Some(score)) => {
                let [value, low, high] = [score.value, score.low, score.high].map(tenths);
                format!("{bot} scores {value} ({low} to {high})")
            }
            (None, None) => format!("{bot} wins {}", self.wins.in_per_cent()),
        }
    }

    pub fn to_json(&self) -> Value {
        let plain = |name: &String| name.replace('`', "");
        json!({
            "bot": plain(&self.bot),
            "against": self.against.as_ref().map(plain),
            "wins": rounded(self.wins.value),
            "interval": interval(self.wins),
            "score": self.score.map(|score| rounded(score.value)),
        })
    }
}

/// A bot's name, as the report writes it.
pub fn quoted(agent: &Agent) -> String {
    format!("`{}`", agent.bot)
}

/// The series as a contest. Good players may always draw, so random ones are asked too whether
/// one seat can win and another lose.
pub fn contest<'a>(series: Series<'a>, watch: Watch<'a>) -> Result<Contest<'a>> {
    let watch = watch.unrecorded();
    let random = vec![Agent::RANDOM; series.agents.len()];
    let mut has_rivals = false;
    for agents in [&random[..], series.agents] {
        if has_rivals || agents.len() == 1 {
            break;
        }
        let mut sample = Sample::new(Series { agents, ..series }, false)?;
        sample.play(presets::GLANCE, watch)?;
        let tally = &sample.tally;
        has_rivals = tally.wins.iter().any(|wins| *wins != tally.won());
    }
    Ok(Contest {
        series,
        has_rivals,
        watch,
    })
}

/// An agent for each seat. `learnt` is only a default where `bots` are not named, and gives way to
/// a stronger strategy of the script's.
pub fn fill_seats(
    roster: &mut Roster,
    bots: &[Bot],
    are_named: bool,
    budget: Budget,
) -> Result<(Vec<Agent>, Vec<Bout>)> {
    let agents = roster.seat(bots)?;
    if are_named || bots[0] != Bot::Learnt(None) {
        return Ok((agents, Vec::new()));
    }
    let challengers = roster.strategies(bots.len())?;
    if challengers.is_empty() {
        return Ok((agents, Vec::new()));
    }
    let series = Series::new(roster.game, roster.ruleset, &agents, roster.seed);
    let contest = contest(series, roster.watch)?;
    let (winner, bouts) = strongest(contest, &agents[0], &challengers, budget)?;
    Ok((vec![winner; bots.len()], bouts))
}

/// Each challenger in turn meets the strongest so far.
pub fn strongest(
    contest: Contest,
    holder: &Agent,
    challengers: &[Agent],
    mut budget: Budget,
) -> Result<(Agent, Vec<Bout>)> {
    if !contest.has_rivals {
        return strongest_alone(contest, holder, challengers, budget);
    }
    let mut holder = holder;
    let mut bouts = Vec::new();
    for (index, challenger) in challengers.iter().enumerate() {
        let mut duel = contest.duel([challenger, holder]);
        let is_stronger = duel.settle(0.5, budget.share(challengers.len() - index))?;
        if contest.watch.is_stopped() {
            break;
        }
        budget.spend(duel.work());
        bouts.push(Bout::between(quoted(challenger), quoted(holder), &duel));
        if is_stronger {
            holder = challenger;
        }
    }
    Ok((holder.clone(), bouts))
}

/// Without rivals, each fills the table by itself.
fn strongest_alone(
    contest: Contest,
    holder: &Agent,
    challengers: &[Agent],
    budget: Budget,
) -> Result<(Agent, Vec<Bout>)> {
    let mut bouts = Vec::<Bout>::new();
    let mut best = (holder, 0);
    for agent in std::iter::once(holder).chain(challengers) {
        let Some(duel) = contest.play([agent, agent], budget.share(challengers.len() + 1))? else {
            break;
        };
        let bout = Bout::alone(quoted(agent), &duel);
        if bouts.get(best.1).is_some_and(|held| bout.is_above(held)) {
            best = (agent, bouts.len());
        }
        bouts.push(bout);
    }
    Ok((best.0.clone(), bouts))
}
