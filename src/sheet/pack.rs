//! Lets different pieces share a sheet, by guillotine bin packing: first fit decreasing.
//!
//! The pieces of each planned sheet either all move to room that other sheets have to spare, or all
//! stay. So every change saves a sheet, and a sheet that takes in nothing is left as it was. Each
//! block gets a cell with room for its own bleed and crop marks, and free room is only ever split
//! from edge to edge, so straight cuts part the cells.

use super::grid::Grid;
use super::marks::{CAPTION_HEIGHT, border};
use super::plan::{Batch, PieceCopy};
use super::{Area, Axis, Sheet, SheetFormat, X, Y};
use crate::game::Sides;

/// Between two cells, for the line that parts them.
const KERF: f64 = 1.5;
/// Room is sought on so many of the latest sheets, which keeps the work linear.
const MAX_OPEN_BINS: usize = 100;

/// The pieces of one planned sheet.
#[derive(Clone, Copy)]
pub struct Load<'a> {
    /// An index into the planned sheets.
    pub sheet: usize,
    pub batch: &'a Batch,
    pub grid: Grid,
    pub copies: &'a [PieceCopy],
}

/// A sheet that is being filled.
struct Bin<'a> {
    /// The load whose sheet it is.
    host: Load<'a>,
    free: Vec<Area>,
    cells: Vec<Cell<'a>>,
}

/// A block of like pieces, and the room that it has to itself.
struct Cell<'a> {
    load: Load<'a>,
    room: Area,
}

/// The planned sheets, with as many of `loads` as possible moved onto the sheets of others.
pub fn pack(sheets: Vec<Sheet>, loads: &[Load]) -> Vec<Sheet> {
    // No one order suits every game, so a few are tried.
    let measures: [fn(&Load) -> f64; 3] = [
        |load| load.grid.cell[X] * load.grid.cell[Y],
        |load| load.grid.cell[X].max(load.grid.cell[Y]),
        |load| load.grid.cell[X] * load.grid.cell[Y] * load.copies.len() as f64,
    ];
    let mut best: Option<Vec<Bin>> = None;
    for measure in measures {
        let mut loads = loads.to_vec();
        // Those with backs go first, since they decide how a sheet turns over.
        loads.sort_by(|a, b| {
            let by_backs = a.is_one_sided().cmp(&b.is_one_sided());
            by_backs.then(measure(b).total_cmp(&measure(a)))
        });
        for shelves in [Y, X] {
            let bins = first_fit(&loads, shelves);
            if best.as_ref().is_none_or(|best| bins.len() < best.len()) {
                best = Some(bins);
            }
        }
    }

    let mut is_kept = vec![true; sheets.len()];
    for load in loads {
        is_kept[load.sheet] = false;
    }
    let mut sheets = sheets;
    for bin in best.unwrap_or_default() {
        is_kept[bin.host.sheet] = true;
        if bin.cells.len() > 1 {
            sheets[bin.host.sheet] = bin.to_sheet();
        }
    }
    let marked = sheets.into_iter().zip(is_kept);
    marked
        .filter_map(|(sheet, is_kept)| is_kept.then_some(sheet))
        .collect()
}

/// Puts each load in the first bins with room, or else in its own. Blocks are kept short along
/// `shelves`.
fn first_fit<'a>(loads: &[Load<'a>], shelves: Axis) -> Vec<Bin<'a>> {
    let mut bins: Vec<Bin> = Vec::new();
    for &load in loads {
        let first_open = bins.len().saturating_sub(MAX_OPEN_BINS);
        if !spread(load, &mut bins[first_open..], shelves) {
            bins.push(Bin::open(load, shelves));
        }
    }
    bins
}

/// Moves the whole load into free room, as one block if it can. False if there is too little.
fn spread<'a>(load: Load<'a>, bins: &mut [Bin<'a>], shelves: Axis) -> bool {
    let mut offers = Vec::new();
    for (bin_index, bin) in bins.iter().enumerate() {
        if !bin.takes(&load) {
            continue;
        }
        for (free_index, free) in bin.free.iter().enumerate() {
            if let Some(grid) = load.grid_in(*free, shelves) {
                offers.push((bin_index, free_index, grid));
            }
        }
    }
    let wanted = load.copies.len();
    if let Some(&whole) = offers.iter().find(|(.., grid)| grid.capacity() >= wanted) {
        offers = vec![whole];
    }
    let offered: usize = offers.iter().map(|(.., grid)| grid.capacity()).sum();
    if offered < wanted {
        return false;
    }
    let mut rest = load;
    for (bin_index, free_index, _) in offers {
        if !rest.copies.is_empty() {
            rest.copies = bins[bin_index].put(rest, free_index, shelves);
        }
    }
    true
}

impl Load<'_> {
    fn is_one_sided(&self) -> bool {
        self.grid.frame.sides == Sides::FrontOnly
    }

    /// The paper that its block needs on each side.
    fn border(&self) -> f64 {
        border(self.batch.component.shape, self.batch.layout)
    }

    /// The smallest grid in the corner of `free` that holds the most of these pieces, if any.
    fn grid_in(&self, free: Area, shelves: Axis) -> Option<Grid> {
        let room = free.grown(-self.border());
        self.grid.within(room, self.copies.len(), shelves)
    }
}

impl<'a> Bin<'a> {
    /// The load's own sheet. If the load leaves no room for its marks, nothing may join it.
    fn open(host: Load<'a>, shelves: Axis) -> Bin<'a> {
        let room = beside_caption(host.grid.frame);
        let mut bin = Bin {
            host,
            free: Vec::new(),
            cells: Vec::new(),
        };
        let grid = host.grid_in(room, shelves);
        if grid.is_some_and(|grid| grid.capacity() >= host.copies.len()) {
            bin.free.push(room);
            bin.put(host, 0, shelves);
        }
        bin
    }

    /// Whether the load is of other pieces, and can go through the printer as this sheet does.
    fn takes(&self, load: &Load) -> bool {
        let sides = self.host.grid.frame.sides;
        let sides_agree =
            sides == load.grid.frame.sides || (load.is_one_sided() && sides != Sides::Fold);
        sides_agree && !std::ptr::eq(self.host.batch, load.batch)
    }

    /// Puts what fits in one free area, and returns the rest. Other areas keep their indices.
    fn put(&mut self, load: Load<'a>, free_index: usize, shelves: Axis) -> &'a [PieceCopy] {
        let free = self.free[free_index];
        let Some(grid) = load.grid_in(free, shelves) else {
            return load.copies;
        };
        let (copies, rest) = load.copies.split_at(grid.capacity().min(load.copies.len()));
        let room = grid.block().grown(load.border());
        let [beside, beyond] = split(free, room, shelves);
        self.free[free_index] = beside;
        self.free.push(beyond);
        let load = Load {
            grid,
            copies,
            ..load
        };
        self.cells.push(Cell { load, room });
        rest
    }

    /// The sheet, with its cells centred from side to side.
    fn to_sheet(&self) -> Sheet {
        let frame = self.host.grid.frame;
        let rooms = self.cells.iter().map(|cell| cell.room);
        let used = rooms.fold(self.cells[0].room, Area::union);
        let shift = [(frame.room.end[X] - used.end[X]) / 2.0, 0.0];
        let mut sheet = Sheet::empty(frame);
        for Cell { load, room } in &self.cells {
            let grid = load.grid.moved(frame, shift);
            load.batch
                .add_block(&mut sheet, grid, load.copies, room.moved(shift));
        }
        sheet
    }
}

/// The room for fronts, less a strip for the caption.
fn beside_caption(frame: SheetFormat) -> Area {
    let mut room = frame.room;
    if frame.folds_across(Y) {
        // The foot of the page is the mirror image of its head.
        room.start[Y] += CAPTION_HEIGHT;
    } else {
        room.end[Y] -= CAPTION_HEIGHT;
    }
    room
}

/// What two straight cuts leave of `free` once `taken` is out of its corner: the rest of the shelf,
/// and all that lies beyond the shelf. Either may have a negative length, and then holds nothing.
fn split(free: Area, taken: Area, shelves: Axis) -> [Area; 2] {
    let along = 1 - shelves;
    let mut beside = free;
    beside.start[along] = taken.end[along] + KERF;
    beside.end[shelves] = taken.end[shelves];
    let mut beyond = free;
    beyond.start[shelves] = taken.end[shelves] + KERF;
    [beside, beyond]
}
