//! A game as its files stood at one moment, ready to be played and shown.
//!
//! Each save makes a new edition. A game in progress keeps the rules of the one that dealt it.

use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::art::Art;
use super::reprint::Reprinter;
use crate::diag::{Finding, Findings, Result};
use crate::files::FileKind;
use crate::game::{EngineChoice, Game};
use crate::playtest::{Agent, Bot, Record, Watch};
use crate::press::{PressJob, press};
use crate::rules::{Ruleset, Wording};
use crate::units::Size;
use crate::web::background_threads;
use crate::web::identity::Identities;

/// One column, which a phone shows at a size to read.
const RULEBOOK_PAGE: Size = Size::new(100.0, 300.0);

pub struct Edition {
    pub game: Game,
    pub ruleset: Ruleset,
    pub wording: Wording,
    pub art: Art,
    /// Only if a note is shown in place of a printed figure.
    pub reprinter: Option<Reprinter>,
    pub identities: Identities,
    /// The script's own bots.
    pub strategies: Vec<String>,
    /// A hash of all that can change how the game plays.
    pub rules_hash: u64,
    /// What left something undrawn.
    pub faults: Findings,
    /// By the number of players. Training a bot takes seconds, so a rematch does not do it again.
    agents: Mutex<Vec<(usize, Agent)>>,
    trainers: rayon::ThreadPool,
}

impl Edition {
    /// `identities` are those of the edition before.
    pub fn of(mut game: Game, mut identities: Identities, salt: &str) -> Result<Edition> {
        let ruleset = Ruleset::load(&game)?;
        let strategies = ruleset.strategies()?;
        let wording = Wording::new(&game);
        identities.follow(&game);
        game.print.paper = RULEBOOK_PAGE;
        game.print.margin = [0.0; 4];
        let job = PressJob {
            sheets: false,
            ..PressJob::EVERYTHING
        };
        let mut proof = press(&game, job);
        let faults = std::mem::take(&mut proof.findings)
            .into_iter()
            .filter(Finding::blocks_rendering)
            .collect();
        let art = Art::of(&game, proof, &identities, &wording, salt);
        Ok(Edition {
            rules_hash: hash_rules(&game),
            reprinter: Reprinter::of(&game, salt)?,
            game,
            ruleset,
            wording,
            art,
            identities,
            strategies,
            faults,
            agents: Mutex::default(),
            trainers: background_threads()?,
        })
    }

    /// The agent that plays as `bot` in the game of `record`. The first call may train it.
    pub fn agent(&self, bot: &Bot, record: &Record) -> Result<Agent> {
        let Record { players, seed, .. } = *record;
        let mut agents = self.agents.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, agent)) = agents
            .iter()
            .find(|(seats, agent)| *seats == players && agent.bot == *bot)
        {
            return Ok(agent.clone());
        }
        let bots = std::slice::from_ref(bot);
        let prepare = || {
            Agent::prepare(
                &self.game,
                &self.ruleset,
                bots,
                players,
                seed,
                Watch::default(),
            )
        };
        let agent = self.trainers.install(prepare)?.remove(0);
        agents.push((players, agent.clone()));
        Ok(agent)
    }
}

/// Hashes the script, the options, the wordings, the zones and the rows.
/// Rows count, since a script may read any of their fields.
fn hash_rules(game: &Game) -> u64 {
    let script = match &game.rules.engine {
        Some(EngineChoice::Script(name)) => {
            let path = game.files().find(name, &[&game.folder()], FileKind::Script);
            path.and_then(|path| game.files().read(&path, FileKind::Script))
                .ok()
        }
        _ => None,
    };
    let mut all = format!(
        "{script:?} {} {:?} {:?}",
        game.rules.values.to_json(),
        game.players,
        game.sides
    );
    for alias in &game.aliases {
        all += &format!("{:?}", (&alias.pattern, &alias.meaning));
    }
    for zone in &game.zones {
        let layout = (
            zone.each_player,
            zone.seen,
            zone.shuffle,
            zone.refill,
            zone.count,
            zone.on,
            zone.is_on_links,
            zone.is_open,
            zone.piles.as_ref().map(|piles| &piles.values),
        );
        all += &format!("{} {:?} {layout:?}", zone.name, zone.starts);
    }
    for component in &game.components {
        all += &component.name;
        let links = component.map_links().iter().map(|link| &link.row);
        for row in component.listed_rows().iter().chain(links) {
            all += &format!("{} {}", row.count, row.fields.to_json());
        }
    }
    xxh3_64(all.as_bytes())
}
