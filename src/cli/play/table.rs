//! Runs a game for the people and bots around one keyboard.

use super::Seat;
use super::prompt::{self, Reply};
use crate::cli::paint;
use crate::cli::terminal::say;
use crate::diag::Result;
use crate::game::Game;
use crate::playtest::{Agent, Record, Scratch};
use crate::rules::{Engine, Match, Rng, Stream, Viewer, Wording};

struct Table<'a, E: Engine> {
    current: Match<'a, E>,
    /// `None` for a person.
    agents: &'a [Option<Agent>],
    wording: Wording,
    scratch: Scratch<E>,
    rng: Rng,
    /// Who the screen is for, between people's turns.
    audience: Viewer,
    /// Where several people hold hidden cards: for each seat, what happened since it last had the screen.
    news: Option<Vec<Vec<String>>>,
    stranded: Vec<usize>,
}

/// Plays the game that `record` heads, and fills the record in. It stops early if someone leaves.
pub fn play<E: Engine>(
    engine: &E,
    game: &Game,
    seats: &[Seat],
    agents: &[Option<Agent>],
    record: &mut Record,
) -> Result<()> {
    let people: Vec<usize> = (0..seats.len()).filter(|seat| seats[*seat] == Seat::Human).collect();
    let mut table = Table {
        current: Match::start_aloud(engine, seats.len(), record.seed, record.number, game.rules.turn_limit)?,
        agents,
        wording: Wording::english(game),
        scratch: Scratch::new(),
        rng: Rng::new(record.seed, record.number, Stream::Bots),
        audience: match people[..] {
            [] => Viewer::Referee,
            [only] => Viewer::Seat(only),
            _ => Viewer::Table,
        },
        news: (people.len() > 1 && engine.hides()).then(|| vec![Vec::new(); seats.len()]),
        stranded: Vec::new(),
    };
    let seated = seats.iter().enumerate().map(|(seat, who)| format!("{}: {}", engine.seat_name(seat), who.name()));
    say(seated.collect::<Vec<_>>().join(", "));
    if !people.is_empty() {
        say(prompt::HELP);
    }
    while table.current.end.is_none() && !table.current.is_deadlocked() && table.take_turn(record)? {}
    record.result = table.current.end.map(Into::into);
    if table.current.end.is_some() || table.current.is_deadlocked() {
        table.show(Viewer::Referee)?;
    }
    if table.current.is_deadlocked() {
        let why =
            if table.current.nobody_can_win() { "everyone has too few cards to win" } else { "nothing can change" };
        say(format!("The game is deadlocked: {why}."));
    }
    table.current.standing().map(say)
}

impl<E: Engine> Table<'_, E> {
    /// Whether the game goes on.
    fn take_turn(&mut self, record: &mut Record) -> Result<bool> {
        let (engine, mover, names) = (self.current.engine, self.current.mover, self.current.names());
        let is_asked = self.agents[mover].is_none() && !self.current.is_automatic();
        let index = match &self.agents[mover] {
            Some(agent) => Some(self.scratch.choose(agent, &self.current, &mut self.rng)?),
            None if is_asked => self.ask(&names)?,
            None => Some(0),
        };
        let Some(index) = index else { return Ok(false) };
        record.add(&self.current, index);
        self.current.act(index)?;

        let stranded: Vec<usize> = self.current.stranded().collect();
        let lost = stranded.iter().filter(|seat| !self.stranded.contains(seat));
        let lost: String =
            lost.map(|seat| format!("\n{} now has too few cards ever to win.", engine.seat_name(*seat))).collect();
        self.stranded = stranded;
        let told = |viewer| {
            let lines: Vec<String> = self.current.narrate(viewer).iter().map(|line| self.wording.line(line)).collect();
            lines.join("\n") + &lost
        };
        if let Some(news) = &mut self.news {
            news.iter_mut().enumerate().for_each(|(seat, lines)| lines.push(told(Viewer::Seat(seat))));
            if is_asked && self.current.end.is_none() {
                say(told(Viewer::Seat(mover)));
                let stays = prompt::ask("Press Enter to hide your cards. ").is_some();
                prompt::clear_screen();
                if !stays {
                    return Ok(false);
                }
            }
        }
        say(told(self.audience));
        Ok(true)
    }

    /// `None` if the person leaves.
    fn ask(&mut self, names: &[String]) -> Result<Option<usize>> {
        let (engine, mover) = (self.current.engine, self.current.mover);
        let name = engine.seat_name(mover);
        if let Some(news) = &mut self.news {
            let line = prompt::ask(&format!("\n{name}, take the keyboard and press Enter. "));
            if line.is_none_or(|line| prompt::understand(&line, &[]) == Reply::Quit) {
                return Ok(None);
            }
            prompt::clear_screen();
            news[mover].drain(..).for_each(say);
        }
        self.show(Viewer::Seat(mover))?;
        prompt::list(names, 0..names.len());
        loop {
            match prompt::ask(&format!("{name}> ")).map_or(Reply::Quit, |line| prompt::understand(&line, names)) {
                Reply::Action(index) => return Ok(Some(index)),
                Reply::Quit => return Ok(None),
                Reply::Hint => {
                    // A stream of its own, so that asking does not change what the bots do.
                    let mut rng = Rng::new(0, self.current.turns.into(), Stream::Bots);
                    say(format!("Try {}.", names[self.scratch.choose(&Agent::SEARCHER, &self.current, &mut rng)?]));
                }
                Reply::Help => {
                    say(prompt::HELP);
                    prompt::list(names, 0..names.len());
                }
                Reply::Unclear(several) => {
                    say("Which of these?");
                    prompt::list(names, several.into_iter());
                }
                Reply::Unknown(typed) => {
                    let why = engine.why_not(&self.current.state, &typed).unwrap_or_else(|| "`help` lists them".into());
                    say(format!("`{}` is not a legal move: {why}.", typed.chars().take(60).collect::<String>()));
                }
            }
        }
    }

    fn show(&self, viewer: Viewer) -> Result<()> {
        self.current.show(viewer, &self.wording).map(|diagram| diagram.iter().for_each(paint::show))
    }
}
