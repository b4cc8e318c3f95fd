//! Runs a game for the people and bots around one keyboard.

use super::prompt::{self, Menu, Reply};
use super::{Seat, rulebook};
use crate::cli::paint;
use crate::cli::terminal::{report, say};
use crate::diag::Result;
use crate::game::Game;
use crate::playtest::{Agent, Record, Scratch};
use crate::rules::{Engine, Event, Line, Match, Phrase, Rng, Stream, Term, View, Viewer, Wording};

struct Table<'a, E: Engine> {
    game: &'a Game,
    current: Match<'a, E>,
    /// `None` for a person.
    agents: &'a [Option<Agent>],
    wording: Wording,
    scratch: Scratch<E>,
    rng: Rng,
    /// The index of the action of each step so far. With the seed, these give the position.
    steps: Vec<usize>,
    /// Where `undo` goes back to, the latest last.
    asked: Vec<Asked>,
    /// Who the screen is for. Where several people have secrets, it passes from one to the next.
    audience: Viewer,
    /// Only where several people have secrets: for each seat, what happened since it last had the screen.
    news: Option<Vec<Vec<String>>>,
    /// What everyone may know of that which the screen has shown to one person.
    public: Vec<String>,
    stranded: Vec<usize>,
    has_bot_failed: bool,
}

/// How things stood when a person made a choice.
struct Asked {
    steps: usize,
    recorded: usize,
    rng: Rng,
}

enum Answer {
    Action(usize),
    Undo,
    Leave,
}

/// Plays the game that `record` heads, and fills the record in. It stops early if someone leaves.
pub fn play<E: Engine>(
    engine: &E,
    game: &Game,
    seats: &[Seat],
    agents: &[Option<Agent>],
    record: &mut Record,
) -> Result<()> {
    let people: Vec<usize> = (0..seats.len())
        .filter(|seat| seats[*seat] == Seat::Human)
        .collect();
    let mut table = Table {
        game,
        current: Match::start_with_events(
            engine,
            seats.len(),
            record.seed,
            record.number,
            game.rules.turn_limit,
        )?,
        agents,
        wording: Wording::new(game),
        scratch: Scratch::new(),
        rng: Rng::new(record.seed, record.number, Stream::Bots),
        steps: Vec::new(),
        asked: Vec::new(),
        audience: match people[..] {
            [] => Viewer::Referee,
            [only] => Viewer::Seat(only),
            _ => Viewer::Table,
        },
        news: (people.len() > 1 && engine.game_type().has_hidden_information)
            .then(|| vec![Vec::new(); seats.len()]),
        public: Vec::new(),
        stranded: Vec::new(),
        has_bot_failed: false,
    };
    table.say(Phrase::Seeded.with([
        Term::Text(game.title.clone()),
        Term::Text(record.seed.to_string()),
    ]));
    let seated = seats.iter().enumerate().map(|(seat, who)| {
        let who = if *who == Seat::Human {
            table.wording.term(&Phrase::Human.into())
        } else {
            who.name()
        };
        format!("{}: {who}", table.wording.term(&table.current.seat(seat)))
    });
    say(seated.collect::<Vec<_>>().join(", "));
    if !people.is_empty() {
        table.say(Phrase::TerminalHelp.with([]));
    }
    // The deal is seen on the table, so of the setup only what the rules say aloud is told.
    let mut is_setup = true;
    table.current.events.retain(|event| {
        is_setup &= !matches!(event, Event::Turn(_));
        !is_setup || matches!(event, Event::Said(_))
    });
    table.tell_what_happened();

    while table.current.end.is_none() && !table.current.is_deadlocked() && table.step(record)? {}
    record.result = table.current.end.map(Into::into);
    let is_deadlocked = table.current.is_deadlocked();
    if table.current.end.is_some() || is_deadlocked {
        table.show(Viewer::Referee)?;
    }
    if is_deadlocked {
        table.say(
            if table.current.nobody_can_win() {
                Phrase::NobodyCanWin
            } else {
                Phrase::NothingCanChange
            }
            .with([]),
        );
    }
    table.current.ending().map(|ending| table.say(ending))
}

impl<E: Engine> Table<'_, E> {
    fn say(&self, line: Line) {
        say(self.wording.line(&line));
    }

    /// Whether the game goes on.
    fn step(&mut self, record: &mut Record) -> Result<bool> {
        let agents = self.agents;
        let index = match &agents[self.current.mover] {
            Some(agent) => self.bots_choice(agent),
            None if self.current.is_automatic() => 0,
            None => match self.ask()? {
                Answer::Action(index) => {
                    self.asked.push(Asked {
                        steps: self.steps.len(),
                        recorded: record.actions.len(),
                        rng: self.rng.clone(),
                    });
                    index
                }
                Answer::Undo => return self.undo(record).map(|()| true),
                Answer::Leave => return Ok(false),
            },
        };
        record.add(&self.current, index);
        self.steps.push(index);
        self.current.act(index)?;
        self.tell_what_happened();
        Ok(true)
    }

    /// A fault that a bot meets only in a position that it imagines does not end the game.
    fn bots_choice(&mut self, agent: &Agent) -> usize {
        self.scratch
            .choose(agent, &self.current, &mut self.rng)
            .unwrap_or_else(|findings| {
                if !std::mem::replace(&mut self.has_bot_failed, true) {
                    report(&findings);
                    self.say(Phrase::BotFailed.with([]));
                }
                self.rng.below(self.current.actions.len())
            })
    }

    fn tell_what_happened(&mut self) {
        let stranded: Vec<usize> = self.current.stranded().collect();
        let lost = stranded.iter().filter(|seat| !self.stranded.contains(seat));
        let lost: Vec<Line> = lost
            .map(|seat| Phrase::Stranded.with([self.current.seat(*seat)]))
            .collect();
        self.stranded = stranded;
        let told = |viewer| -> Vec<String> {
            self.current
                .narrate(viewer)
                .iter()
                .chain(&lost)
                .map(|line| self.wording.line(line))
                .collect()
        };
        told(self.audience).into_iter().for_each(say);
        for (seat, lines) in self.news.iter_mut().flatten().enumerate() {
            match self.audience {
                Viewer::Seat(looking) if looking == seat => self.public.extend(told(Viewer::Table)),
                _ if self.agents[seat].is_none() => lines.extend(told(Viewer::Seat(seat))),
                _ => {}
            }
        }
    }

    /// Takes back the latest choice that a person made, and all that followed.
    fn undo(&mut self, record: &mut Record) -> Result<()> {
        let Some(Asked {
            steps,
            recorded,
            rng,
        }) = self.asked.pop()
        else {
            return Ok(());
        };
        let Match {
            engine,
            players,
            turn_limit,
            ..
        } = self.current;
        self.current =
            Match::start_with_events(engine, players, record.seed, record.number, turn_limit)?;
        self.steps.truncate(steps);
        self.steps
            .iter()
            .try_for_each(|index| self.current.act(*index))?;
        (self.rng, self.stranded) = (rng, self.current.stranded().collect());
        record.actions.truncate(recorded);
        record.seats.truncate(recorded);
        let undone = self
            .wording
            .line(&Phrase::TakenBack.with([self.current.seat(self.current.mover)]));
        if let Some(news) = &mut self.news {
            let others = news
                .iter_mut()
                .enumerate()
                .filter(|(seat, _)| self.audience != Viewer::Seat(*seat));
            for (_, lines) in others {
                lines.push(undone.clone());
            }
            self.public = vec![undone.clone()];
        }
        say(undone);
        Ok(())
    }

    /// Wipes what one person has seen before the next looks. False if someone leaves instead.
    fn hand_over(&mut self, seat: usize) -> bool {
        let Some(news) = self
            .news
            .as_mut()
            .filter(|_| self.audience != Viewer::Seat(seat))
        else {
            return true;
        };
        let wait = |line: Line, start: &str| {
            let typed = prompt::ask(&format!("{start}{} ", self.wording.line(&line)));
            typed.is_some_and(|typed| Menu::default().understand(&typed) != Reply::Quit)
        };
        if self.audience != Viewer::Table {
            let stays = wait(Phrase::HideCards.with([]), "");
            prompt::clear_screen();
            self.audience = Viewer::Table;
            self.public.drain(..).for_each(say);
            if !stays {
                return false;
            }
        }
        if !wait(Phrase::TakeKeyboard.with([self.current.seat(seat)]), "\n") {
            return false;
        }
        prompt::clear_screen();
        self.audience = Viewer::Seat(seat);
        news[seat].drain(..).for_each(say);
        true
    }

    fn menu(&self) -> Result<Menu> {
        let names = self.current.names();
        let places = self.current.places();
        let mut view = View::default();
        if self.wording.is_english() || places.is_empty() {
            // A record tells rows of one name apart by a number, which means nothing to a player.
            let is_row_number = |word: &&str| {
                !places.is_empty()
                    && word
                        .strip_prefix('#')
                        .is_some_and(|rest| rest.parse::<u32>().is_ok())
            };
            let label = |name: &String| {
                name.split(' ')
                    .filter(|word| !is_row_number(word))
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let labels = names.iter().map(label).collect();
            return Ok(Menu::new(names, labels));
        }
        self.current
            .view(Viewer::Seat(self.current.mover), &mut view)?;
        Ok(Menu::new(
            names,
            view.choices
                .iter()
                .map(|choice| self.wording.choice(choice, &places))
                .collect(),
        ))
    }

    fn ask(&mut self) -> Result<Answer> {
        let mover = self.current.mover;
        if !self.hand_over(mover) {
            return Ok(Answer::Leave);
        }
        let menu = self.menu()?;
        let question = format!("{}> ", self.wording.term(&self.current.seat(mover)));
        self.show(Viewer::Seat(mover))?;
        menu.list(0..menu.labels.len(), &self.wording);
        loop {
            match prompt::ask(&question).map_or(Reply::Quit, |line| menu.understand(&line)) {
                Reply::Action(index) => return Ok(Answer::Action(index)),
                Reply::Quit => return Ok(Answer::Leave),
                Reply::Undo if self.asked.is_empty() => self.say(Phrase::NothingToUndo.with([])),
                Reply::Undo => return Ok(Answer::Undo),
                Reply::Rules => rulebook::text(self.game, &self.wording).map_or_else(
                    |findings| report(&findings),
                    |text| say(format!("\n{text}\n")),
                ),
                Reply::Hint => {
                    // A stream of its own, so that asking does not change what the bots do.
                    let mut rng = Rng::new(0, self.current.turns.into(), Stream::Bots);
                    match self
                        .scratch
                        .choose(&Agent::SEARCHER, &self.current, &mut rng)
                    {
                        Ok(index) => {
                            self.say(Phrase::Try.with([Term::Text(menu.labels[index].clone())]))
                        }
                        Err(findings) => report(&findings),
                    }
                }
                Reply::Help => {
                    self.say(Phrase::TerminalHelp.with([]));
                    menu.list(0..menu.labels.len(), &self.wording);
                }
                Reply::Unclear(several) => {
                    self.say(Phrase::WhichOfThese.with([]));
                    menu.list(several.into_iter(), &self.wording);
                }
                Reply::Unknown(typed) => {
                    let why = self.current.engine.why_not(&self.current.state, &typed);
                    let why = why.map_or(Phrase::HelpListsThem.into(), Term::Line);
                    self.say(
                        Phrase::NotLegal.with([Term::Text(typed.chars().take(60).collect()), why]),
                    );
                }
            }
        }
    }

    fn show(&self, viewer: Viewer) -> Result<()> {
        self.current
            .show(viewer, &self.wording)
            .map(|diagram| diagram.iter().for_each(paint::show))
    }
}
