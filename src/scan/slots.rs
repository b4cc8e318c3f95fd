//! The pictures that a game can take: each row's art, each icon, and new cards.
//!
//! Templates decide where a picture shows and how large, so each slot is found by drawing the game
//! with a `probe` in the picture's place.

use std::collections::HashSet;

use indexmap::IndexSet;
use toml_edit::InlineTable;

use super::code::{Aspect, FrameCode};
use super::guides;
use super::identity::{self, Identity};
use super::probe::{self, ArtField, ProbeWindows, probe};
use crate::diag::{Finding, Result};
use crate::face::scene::Path;
use crate::face::{Window, symbol};
use crate::files::FileKind;
use crate::game::design::Role;
use crate::game::{Component, ComponentKind, Field, Game, Setting, quote_key, same_name};
use crate::output::reprint;
use crate::sheet::{Area, Point};
use crate::units::Size;

/// The deck for new cards in a game that has none to take them.
const NEW_DECK: &str = "new-cards";

/// A place in a game that a drawing can fill.
pub struct Slot {
    pub name: String,
    pub target: Target,
    /// What the template puts before the picture's name.
    pub prefix: String,
    /// The picture that it has now. Blank for none.
    pub current: String,
    /// The size at which the picture is printed on its piece.
    pub size: Size,
    /// Where the picture is cut or clipped, in the unit square.
    outlines: Vec<Path>,
    pub identity: Identity,
}

/// Where the game file names a slot's picture.
pub enum Target {
    Icon,
    /// The index of a component, the index of a listed row, and the field.
    Row(usize, usize, String),
    /// A deck's name, a row to add to it, and the field.
    New(String, InlineTable, String),
}

/// All of a game's slots.
pub struct Slots<'a> {
    pub game: &'a Game,
    /// The game in its first language, so that a sheet scans whichever it was printed in.
    pub plain: Game,
    /// The hashes of its title and its name.
    pub game_hashes: [u32; 2],
    pub all: Vec<Slot>,
}

impl Slot {
    /// The slot of the probe with this number, if a window shows it.
    fn shown(number: usize, windows: &ProbeWindows) -> Option<Slot> {
        let (prefix, windows) = windows.get(&number)?;
        let area = |window: &&Window| window.size.width * window.size.height;
        let largest = windows
            .iter()
            .rev()
            .max_by(|a, b| area(a).total_cmp(&area(b)))?;
        // A picture that is larger than its pieces is shared out among them, like a house among its
        // four cards.
        let is_part = |window: &&Window| {
            let cut = window.cut.as_ref().map(Path::bounds);
            window.size.matches(largest.size)
                && cut.is_some_and(|cut| cut.width().min(cut.height()) < 0.8)
        };
        let mut outlines: Vec<Path> = largest.clips.clone();
        let parts = windows.iter().filter(is_part).chain([largest]);
        for cut in parts.filter_map(|window| window.cut.as_ref()) {
            if !outlines.contains(cut) {
                outlines.push(cut.clone());
            }
        }
        Some(Slot {
            prefix: prefix.clone(),
            size: largest.size,
            outlines,
            ..Slot::square()
        })
    }

    /// A square slot with no guides, as for an icon that no piece shows.
    fn square() -> Slot {
        Slot {
            name: String::new(),
            target: Target::Icon,
            prefix: String::new(),
            current: String::new(),
            size: Size::new(10.0, 10.0),
            outlines: Vec::new(),
            identity: Identity::default(),
        }
    }

    /// The shape of its frame, rounded as a sheet's code carries it.
    pub fn aspect(&self) -> Aspect {
        Aspect::nearest(self.size.width / self.size.height)
    }

    /// The guide dots for a frame, from its top left corner.
    pub fn dots(&self, frame: Area) -> Vec<Point> {
        guides::dots(&self.outlines, frame)
    }

    /// What a sheet says about this slot's frame.
    pub fn code(&self, frame: Area) -> FrameCode {
        FrameCode {
            aspect: self.aspect(),
            is_new: matches!(self.target, Target::New(..)),
            key: self.identity.key,
            signature: self.identity.signatures[0],
            guides: guides::hash(&self.dots(frame)),
        }
    }
}

impl<'a> Slots<'a> {
    /// Finds a game's slots: the rows of each component in order, and then the icons.
    pub fn of(game: &'a Game) -> Result<Slots<'a>> {
        let plain = game.changed(|selection| selection.lang = None)?;
        let mut all = Vec::new();
        for index in 0..game.components.len() {
            all.extend(row_slots(game, &plain, index));
        }
        all.extend(icon_slots(game)?);
        Ok(Slots {
            game,
            game_hashes: identity::of_game(&plain),
            plain,
            all,
        })
    }

    /// Whether a slot has a picture that exists.
    pub fn is_filled(&self, slot: &Slot) -> bool {
        let folder = self.game.folder();
        let file = format!("{}{}", slot.prefix, slot.current);
        let mut folders = vec![folder.clone()];
        if let Target::Row(index, ..) = slot.target {
            let component = &self.game.components[index];
            folders.extend(component.data_folder.clone());
            folders.extend(
                component
                    .front
                    .as_ref()
                    .map(|(front, _)| folder.join(&front.file).parent()),
            );
        }
        let exists = || {
            self.game
                .files()
                .find(
                    &file,
                    &folders.iter().collect::<Vec<_>>(),
                    FileKind::Picture,
                )
                .is_ok()
        };
        let is_symbol = symbol::is_symbol(&file, &self.game.icons)
            || symbol::find(&file, &self.game.icons).is_some();
        !slot.current.is_empty() && (is_symbol || file.starts_with("data:") || exists())
    }

    /// Whether it is a space or a face that is only a number.
    fn is_numeral(&self, slot: &Slot) -> bool {
        let Target::Row(index, row, _) = slot.target else {
            return false;
        };
        let component = self.game.components[index].as_written();
        let fields = &component.listed_rows()[row].fields;
        let styling = &component.styling;
        component.part.is_some()
            && (styling.is_blank(fields) || styling.bare_number(fields).is_some())
    }

    /// Those that any of `choices` names: an icon, `icons`, or what `build --only` takes. With no
    /// choices, all but mere numbers, unless there is nothing else.
    pub fn chosen(&self, choices: &[String]) -> Result<Vec<&Slot>> {
        if choices.is_empty() {
            let has_others = self.all.iter().any(|slot| !self.is_numeral(slot));
            return Ok(self
                .all
                .iter()
                .filter(|slot| !has_others || !self.is_numeral(slot))
                .collect());
        }
        // Icons, and the faces and spaces of a die or board, are no pieces that `build` would know.
        let is_named = |slot: &Slot, name: &str| match slot.target {
            Target::Row(index, ..) => {
                self.game.components[index].part.is_some() && same_name(&slot.name, name)
            }
            _ => same_name(&slot.name, name) || same_name("icons", name),
        };
        let mut rows = HashSet::new();
        let mut names = Vec::new();
        for choice in choices {
            let pieces = |choice: &str| reprint::chosen(self.game, &[choice.into()]);
            let is_whole = choice.contains('=') || pieces(choice).is_ok();
            if !choice.contains('=') {
                names.extend(choice.split(','));
            }
            let parts = if is_whole {
                vec![choice.as_str()]
            } else {
                choice.split(',').map(str::trim).collect()
            };
            for part in parts {
                match pieces(part) {
                    Ok(found) => rows.extend(found),
                    Err(_) if self.all.iter().any(|slot| is_named(slot, part)) => {}
                    Err(unknown) => return Err(unknown),
                }
            }
        }
        let is_chosen = |slot: &&Slot| {
            if names.iter().any(|name| is_named(slot, name)) {
                return true;
            }
            let Target::Row(index, row, _) = slot.target else {
                return false;
            };
            // The faces of a die are listed rows of one piece.
            let last_row = self.game.components[index].rows.len() - 1;
            rows.contains(&(index, row.min(last_row)))
        };
        Ok(self.all.iter().filter(is_chosen).collect())
    }

    /// New cards for the first deck among `beside` that can take one, numbered on from those that
    /// the game has.
    pub fn new_cards(&self, beside: &[&Slot], count: u32) -> Result<Vec<Slot>> {
        let deck = |slot: &&Slot| match slot.target {
            Target::Row(index, ..) if count > 0 => Some(self.game.components[index].name.as_str()),
            _ => None,
        };
        let decks: IndexSet<&str> = beside.iter().filter_map(deck).collect();
        let last = self
            .all
            .iter()
            .filter_map(super::attach::new_card_number)
            .max()
            .unwrap_or(0);
        let deck = decks
            .into_iter()
            .find(|deck| self.new_card_in(deck, 1).is_some())
            .unwrap_or(NEW_DECK);
        (last + 1..=last + count)
            .map(|number| self.new_card(identity::of_deck(deck), number))
            .collect()
    }

    /// A new card for the deck with this key or, if that can take none, for a deck of new cards.
    pub fn new_card(&self, key: u32, number: u32) -> Result<Slot> {
        let decks = self
            .game
            .components
            .iter()
            .filter(|component| component.kind == ComponentKind::Deck);
        let deck = decks
            .map(|deck| deck.name.as_str())
            .filter(|deck| identity::of_deck(deck) == key);
        deck.chain([NEW_DECK])
            .find_map(|deck| self.new_card_in(deck, number))
            .ok_or_else(|| {
                let hint = format!("give it a [deck.{NEW_DECK}] whose front shows the field `art`");
                Finding::invalid("the game has no deck that can take a new card")
                    .hint(hint)
                    .into()
            })
    }

    /// Tries the card out: `each` would multiply it, `where` might drop it, and a template may show
    /// no picture.
    fn new_card_in(&self, deck: &str, number: u32) -> Option<Slot> {
        let existing = self.game.component(ComponentKind::Deck, deck);
        let field = self.all.iter().find_map(|slot| match &slot.target {
            Target::Row(index, _, field) if self.game.components[*index].name == deck => {
                Some(field.as_str())
            }
            _ => None,
        });
        let title = existing
            .and_then(|deck| deck.styling.column(Role::Title))
            .unwrap_or("name");
        let name = format!("New card {number}");
        let field = field.unwrap_or("art");
        let mut row = InlineTable::from_iter([(title, name.as_str()), (field, &probe(0))]);
        if existing.is_some_and(|deck| deck.rows.iter().any(|row| row.count != 1)) {
            row.insert("count", 1.into());
        }
        // An earlier new card is left in the list, since a row that is changed by name must be
        // there.
        let mut cards = super::edit::listed_cards(self.game, deck).unwrap_or_default();
        cards.push(row.clone());
        let setting = Setting::new(&format!("deck.{}.cards", quote_key(deck)), cards);
        let trial = self
            .game
            .changed(|selection| selection.settings.push(setting))
            .ok()?;
        let index = trial
            .components
            .iter()
            .position(|component| component.name == deck)?;
        let rows = &trial.components[index].rows;
        let own = rows.iter().position(|row| {
            row.fields
                .get(field)
                .is_some_and(|art| art.to_string() == probe(0))
        })?;
        let slot = Slot::shown(0, &probe::find(&trial, &[(index, own)], false))?;
        let identity = Identity {
            key: identity::of_deck(deck),
            signatures: [number; 2],
        };
        if rows.len() != existing.map_or(0, |deck| deck.rows.len()) + 1 {
            return None;
        }
        Some(Slot {
            name,
            target: Target::New(deck.into(), row, field.into()),
            identity,
            ..slot
        })
    }
}

/// A slot for each row of a component that shows art. `plain` is the game in its first language.
fn row_slots(game: &Game, plain: &Game, index: usize) -> Vec<Slot> {
    let Some(ArtField {
        field,
        trial,
        windows,
    }) = probe::art(game, index)
    else {
        return Vec::new();
    };
    let component = game.components[index].as_written();
    let untranslated = if game.selection.lang.is_some() {
        probe::with_probes(plain, index, &field)
    } else {
        None
    };
    let probed = untranslated.as_ref().unwrap_or(&trial).components[index].as_written();
    let descriptions: Vec<_> = (0..component.listed_rows().len())
        .map(|row| describe(probed, row))
        .collect();
    let identities = identity::of_rows(&component.name, &descriptions);

    let mut slots = Vec::new();
    for (row, identity) in identities.into_iter().enumerate() {
        let Some(slot) = Slot::shown(row, &windows) else {
            continue;
        };
        let picture = component.listed_rows()[row].fields.get(&field);
        let current = picture.map(Field::to_string).unwrap_or_default();
        slots.push(Slot {
            name: name_of(trial.components[index].as_written(), row),
            target: Target::Row(index, row, field.clone()),
            current: current.trim().into(),
            identity,
            ..slot
        });
    }
    slots
}

/// A slot for each of the game's icons, shown or not.
fn icon_slots(game: &Game) -> Result<Vec<Slot>> {
    let windows = probe::icons(game)?;
    let descriptions: Vec<_> = game
        .icons
        .iter()
        .map(|(name, _)| (name.to_owned(), String::new()))
        .collect();
    let identities = identity::of_rows("[icons]", &descriptions);
    let mut slots = Vec::new();
    for (number, (name, icon)) in game.icons.iter().enumerate() {
        let slot = Slot::shown(number, &windows).unwrap_or_else(Slot::square);
        slots.push(Slot {
            name: name.into(),
            current: icon.to_string(),
            prefix: String::new(),
            identity: identities[number],
            ..slot
        });
    }
    Ok(slots)
}

/// A row's name without its art, which a scan changes. `component` has probes in the art's place.
fn name_of(component: &Component, row: usize) -> String {
    let name = component
        .listed_name(row)
        .replace(&probe(row), "")
        .trim()
        .to_owned();
    if name.is_empty() {
        format!("{} {}", component.name, row + 1)
    } else {
        name
    }
}

/// A row's name, and its other values in an order that moving a column does not change.
fn describe(component: &Component, row: usize) -> (String, String) {
    let name = name_of(component, row);
    let values = component.listed_rows()[row]
        .fields
        .iter()
        .map(|(_, field)| field.to_string().trim().to_owned());
    let mut values: Vec<String> = values
        .filter(|value| !["", &name, &probe(row)].contains(&value.as_str()))
        .collect();
    values.sort();
    (name, values.join("\n"))
}
