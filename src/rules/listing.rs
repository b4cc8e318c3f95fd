//! Lists any table as text: the common zones and notes, then each player's, with their account.

use std::collections::{BTreeMap, HashMap};

use super::wording::{Noun, Thing};
use super::{
    Diagram, Earning, Item, MessageId, Note, PieceView, Place, PlaceForm, Reason, Term, Tint, View,
    Wording,
};
use crate::game::{Choice as _, ComponentKind};

/// An open grid is also drawn, if it has no more columns and rows than this.
const MAX_SKETCH_CELLS: i64 = 15;
/// The letters of a tile's name in that sketch.
const SKETCH_LETTERS: usize = 3;

struct Listing<'a> {
    view: &'a View,
    places: &'a [Place],
    wording: &'a Wording,
    /// The notes that are shown on each piece, by its zone and index.
    piece_notes: HashMap<(usize, usize), Vec<&'a Note>>,
    diagram: Diagram,
    indent: &'static str,
}

/// Empty zones of a list, a map or an open grid are left out.
pub fn list(view: &View, places: &[Place], wording: &Wording) -> Diagram {
    let mut listing = Listing {
        view,
        places,
        wording,
        piece_notes: HashMap::new(),
        diagram: Diagram::default(),
        indent: "",
    };
    for note in &view.notes {
        if let Item::Piece { zone, index, .. } = note.on
            && listing.is_shown(note)
        {
            let notes = listing.piece_notes.entry((zone, index)).or_default();
            notes.push(note);
        }
    }
    listing.add_zones(None);
    listing.add_notes(None);
    listing.indent = "  ";
    for seat in 0..view.scores.len() {
        listing.add_player(seat);
    }
    listing.diagram
}

impl Listing<'_> {
    fn add_row(&mut self, name: &str, value: &str) {
        let indent = self.indent;
        self.diagram.push(Tint::Faint, format!("{indent}{name}: "));
        self.diagram.push(Tint::Plain, format!("{value}\n"));
    }

    fn is_shown(&self, note: &Note) -> bool {
        let style = self.wording.note_style(&note.name);
        style.is_none_or(|style| !style.is_hidden)
    }

    /// Whether it stands beside a player's name.
    fn is_main(&self, note: &Note) -> bool {
        let style = self.wording.note_style(&note.name);
        matches!(note.on, Item::Seat(_)) && style.is_some_and(|style| style.is_main)
    }

    fn add_player(&mut self, seat: usize) {
        let view = self.view;
        let main_notes = view
            .notes
            .iter()
            .filter(|note| note.on == Item::Seat(seat) && self.is_main(note));
        let main: Vec<String> = main_notes.map(|note| self.brief(note)).collect();
        let mut heading = self.wording.term(&Term::Player(seat));
        if !main.is_empty() {
            heading = format!("{heading} ({})", main.join(", "));
        }
        let before = self.diagram.clone();
        self.diagram.push(Tint::Strong, heading + "\n");
        let bare_length = self.diagram.spans().count();

        self.add_zones(Some(seat));
        self.add_notes(Some(seat));
        let mut accounts = view.accounts.iter();
        let has_account = accounts.any(|earning| earning.seat == seat);
        let keeps_score = view.scores.iter().any(|score| *score != 0.0);
        if has_account || keeps_score && main.is_empty() {
            let score = self.wording.term(&Term::Number(view.scores[seat]));
            self.add_row(&self.wording.word("score"), &score);
        }
        if has_account {
            self.add_account(seat);
        }
        if main.is_empty() && self.diagram.spans().count() == bare_length {
            self.diagram = before;
        }
    }

    /// A line for each reason, and one for any points that the script set without a reason.
    fn add_account(&mut self, seat: usize) {
        let view = self.view;
        let mut rest = view.scores[seat];
        for earning in view.accounts.iter().filter(|own| own.seat == seat) {
            if earning.reason != Reason::Unstated {
                rest -= earning.points;
                self.add_earning(earning.points, &self.reason(earning));
            }
        }
        if rest.abs() > 1e-9 {
            self.add_earning(rest, &MessageId::OtherPoints.into());
        }
    }

    fn add_earning(&mut self, points: f64, reason: &Term) {
        let points = crate::units::rounded(points) + 0.0;
        let line = format!("  {points:>+6}  {}\n", self.wording.term(reason));
        self.diagram.push(Tint::Plain, line);
    }

    fn reason(&self, earning: &Earning) -> Term {
        match &earning.reason {
            Reason::Unstated => MessageId::OtherPoints.into(),
            Reason::Hidden => MessageId::HiddenPieces.into(),
            Reason::Words(words) => Term::Name(words.to_string()),
            Reason::Zone(zone) => Term::Text(self.wording.zone(&self.places[*zone])),
            Reason::Piece(piece) => {
                Term::Bare(Noun::Pieces(vec![Thing::Piece(*piece); earning.count]))
            }
        }
    }

    fn add_zones(&mut self, owner: Option<usize>) {
        let places = self.places;
        // The parts of one declared zone, which need not be neighbours among the places.
        let mut declared = indexmap::IndexMap::<&str, Vec<usize>>::new();
        for (zone, place) in places.iter().enumerate() {
            if place.owner == owner {
                declared.entry(&place.name).or_default().push(zone);
            }
        }
        for zones in declared.values() {
            match places[zones[0]].form {
                PlaceForm::Pile => self.add_piles(zones),
                PlaceForm::OpenCell(_) | PlaceForm::FarCell => self.add_open_grid(zones),
                _ => {
                    for zone in zones {
                        self.add_zone(*zone);
                    }
                }
            }
        }
    }

    fn add_zone(&mut self, zone: usize) {
        let place = &self.places[zone];
        let is_single = place.form == PlaceForm::Plain && place.number.is_none();
        let mut pieces = self.view.zone(zone).iter();
        let has_pieces = pieces.any(|piece| !self.is_board_in_use(*piece, zone));
        if is_single && place.name != Place::BOX || has_pieces {
            self.add_row(&self.wording.zone(place), &self.contents(zone));
        }
    }

    /// A board starts in no zone, and so counts as lying in the box, though it is on the table.
    fn is_board_in_use(&self, piece: PieceView, zone: usize) -> bool {
        let kind = piece.known().map(|id| self.wording.kind_of(id.component));
        self.places[zone].name == Place::BOX && kind == Some(ComponentKind::Board)
    }

    /// Stacks of like pieces go in one row. A stack that is mixed, or face down, gets its own.
    fn add_piles(&mut self, zones: &[usize]) {
        let mut stacks = Vec::new();
        let mut mixed = Vec::new();
        for &zone in zones {
            let title = self.places[zone].title.clone().unwrap_or_default();
            let pieces = self.view.zone(zone);
            let top = pieces.last().and_then(|piece| piece.known());
            if pieces.is_empty() || top.is_some_and(|top| self.wording.piece(top) == title) {
                stacks.push(format!("{title} × {}", pieces.len()));
            } else {
                mixed.push(zone);
            }
        }
        if !stacks.is_empty() {
            let name = self.wording.word(&self.places[zones[0]].name);
            self.add_row(&name, &stacks.join(", "));
        }
        for zone in mixed {
            self.add_zone(zone);
        }
    }

    fn add_open_grid(&mut self, zones: &[usize]) {
        let name = self.wording.word(&self.places[zones[0]].name);
        // By row and then column.
        let mut cells = BTreeMap::new();
        for &zone in zones {
            let mut far_cells = self.view.far_cells.iter();
            let cell = match self.places[zone].form {
                PlaceForm::OpenCell(cell) => Some(cell),
                _ => far_cells
                    .find(|(far, _)| *far == zone)
                    .map(|(_, cell)| *cell),
            };
            if let Some([column, row]) = cell
                && !self.view.zone(zone).is_empty()
            {
                cells.insert([i64::from(row), i64::from(column)], zone);
            }
        }
        if cells.is_empty() {
            return self.add_row(&name, &self.wording.term(&MessageId::Empty.into()));
        }
        for ([row, column], zone) in &cells {
            self.add_row(&format!("{name} {column},{row}"), &self.contents(*zone));
        }
        self.add_sketch(&cells);
    }

    /// The grid with its columns and rows, and for each tile its first letters and where its top
    /// points.
    fn add_sketch(&mut self, cells: &BTreeMap<[i64; 2], usize>) {
        let [rows, columns] = [0, 1].map(|axis| {
            let values = || cells.keys().map(move |cell| cell[axis]);
            values().min().unwrap_or(0)..=values().max().unwrap_or(0)
        });
        if [&rows, &columns]
            .iter()
            .any(|range| range.end() - range.start() >= MAX_SKETCH_CELLS)
        {
            return;
        }
        let heads: String = columns
            .clone()
            .map(|column| format!(" {column:<4}"))
            .collect();
        self.diagram
            .push(Tint::Faint, format!("    {}\n", heads.trim_end()));
        for row in rows {
            let mut line = String::new();
            for column in columns.clone() {
                let tile = cells.get(&[row, column]).map(|zone| self.thumbnail(*zone));
                line += &format!(" {:<4}", tile.as_deref().unwrap_or("·"));
            }
            self.diagram.push(Tint::Faint, format!("{row:>4}"));
            self.diagram
                .push(Tint::Plain, format!("{}\n", line.trim_end()));
        }
    }

    fn thumbnail(&self, zone: usize) -> String {
        let tile = self.view.zone(zone)[0].known();
        let name = tile.map_or("?".into(), |tile| self.wording.piece(tile));
        let arrow = match self.view.pose(zone, 0).map(|pose| pose.turn) {
            Some(90) => '→',
            Some(180) => '↓',
            Some(270) => '←',
            None | Some(0) => '↑',
            Some(_) => '°',
        };
        name.chars().take(SKETCH_LETTERS).chain([arrow]).collect()
    }

    /// The notes on `owner` and on its zones. Those on pieces stand beside them.
    fn add_notes(&mut self, owner: Option<usize>) {
        let view = self.view;
        for note in &view.notes {
            let word = self.wording.word(&note.name);
            let name = match note.on {
                _ if !self.is_shown(note) || self.is_main(note) => continue,
                Item::Nothing if owner.is_none() => word,
                Item::Seat(seat) if owner == Some(seat) => word,
                Item::Zone(zone) if self.places[zone].owner == owner => {
                    format!("{}, {word}", self.value(&note.on))
                }
                _ => continue,
            };
            self.add_row(&name, &self.value(&note.value));
        }
    }

    /// A table with keys is a list of pairs: "ones 3, twos 6".
    fn value(&self, item: &Item) -> String {
        let Item::List(items) = item else {
            return self.wording.term(&Term::of_item(item, self.places));
        };
        if items.is_empty() {
            return self.wording.term(&MessageId::Empty.into());
        }
        let entry = |item: &Item| match item {
            Item::List(pair) if pair.len() == 2 => {
                format!("{} {}", self.value(&pair[0]), self.value(&pair[1]))
            }
            other => self.value(other),
        };
        items.iter().map(entry).collect::<Vec<_>>().join(", ")
    }

    /// "life 20", or "tired" for a flag that is set.
    fn brief(&self, note: &Note) -> String {
        let name = self.wording.word(&note.name);
        match &note.value {
            Item::Flag(true) => name,
            value => format!("{name} {}", self.value(value)),
        }
    }

    /// How a piece lies, and its notes.
    fn remarks(&self, zone: usize, index: usize) -> Vec<String> {
        let mut terms = Vec::new();
        if let Some(pose) = self.view.pose(zone, index) {
            terms.extend(Term::of_turn(pose.turn.into()));
            terms.extend(pose.spot.map(|spot| Term::of_spot(spot.name())));
        }
        let notes = self.piece_notes.get(&(zone, index)).into_iter().flatten();
        let terms = terms.iter().map(|term| self.wording.term(term));
        terms.chain(notes.map(|note| self.brief(note))).collect()
    }

    /// A zone's pieces from the bottom up, with each run of equal ones given as a count. Dice are
    /// given by their faces.
    fn contents(&self, zone: usize) -> String {
        let pieces = self.view.zone(zone);
        if pieces.is_empty() {
            return self.wording.term(&MessageId::Empty.into());
        }
        let mut described = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            if self.is_board_in_use(*piece, zone) {
                continue;
            }
            let face = self.view.pose(zone, index).and_then(|pose| pose.face);
            described.push((*piece, face, self.remarks(zone, index)));
        }
        let row = |piece: PieceView| piece.known().map(|id| (id.component, id.row));
        let runs = described.chunk_by(|a, b| a.1.is_none() && row(a.0) == row(b.0) && a.2 == b.2);
        let mut words = Vec::new();
        for run in runs {
            let (piece, face, remarks) = &run[0];
            let mut text = match (*piece, *face) {
                (_, Some(face)) => format!("[{}]", self.wording.term(&Term::Side(face))),
                (PieceView::Unknown { back }, _) => {
                    self.wording.term(&Term::Unnamed(run.len(), back))
                }
                _ if run.len() == 1 => self.wording.term(&Term::of_piece(*piece)),
                _ => format!(
                    "{} × {}",
                    self.wording.term(&Term::of_piece(*piece)),
                    run.len()
                ),
            };
            if !remarks.is_empty() {
                text = format!("{text} ({})", remarks.join(", "));
            }
            words.push(text);
        }
        words.join(", ")
    }
}
