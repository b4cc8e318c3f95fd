//! What a sheet says of itself, and the code that carries it. Like the layout, this format may not change.
//!
//! 260 bits, the last 24 a checksum, go through the usual convolutional code of rate 1/3 and length 7. That restores
//! them from a strip that is wholly lost, or from cells that are all faint.

use xxhash_rust::xxh3::xxh3_64;

use super::layout::{self, GRIDS};
use crate::sheet::Area;

const VERSION: u32 = 0;
pub const MOST_FRAMES: usize = 4;
pub const NAME_BITS: u32 = 12;
pub const KEY_BITS: u32 = 22;
pub const LIKENESS_BITS: u32 = 14;
pub const GUIDE_BITS: u32 = 4;
const CHECK_BITS: u32 = 24;
const MESSAGE_BITS: usize = 260;
/// The code remembers this many bits, and as many zeros follow the message.
const MEMORY: usize = 6;
const GENERATORS: [u32; 3] = [0o133, 0o171, 0o165];
pub const CODE_BITS: usize = (MESSAGE_BITS + MEMORY) * GENERATORS.len();

#[derive(Clone, Debug, PartialEq)]
pub struct SheetCode {
    /// Hashes of the game's title and of its file's name.
    pub title: u32,
    pub name: u32,
    /// An index into `GRIDS`.
    pub grid: usize,
    pub frames: Vec<FrameCode>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameCode {
    pub aspect: Aspect,
    /// Whether it is for a card that does not exist yet.
    pub is_new: bool,
    /// A hash of the row's or icon's name. For a new card, of its deck's.
    pub key: u32,
    /// A hash that tells the row by other means than its name. For a new card, its number.
    pub likeness: u32,
    /// A hash of the guides that are dotted in; 0 for none.
    pub guides: u32,
}

/// Width over height, from 1:8 to 8:1 in steps of 0.4%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aspect(u32);

impl Aspect {
    pub fn nearest(ratio: f64) -> Aspect {
        Aspect(((ratio.log2() * 170.0).round().clamp(-510.0, 510.0) + 512.0) as u32)
    }

    pub fn ratio(self) -> f64 {
        ((f64::from(self.0) - 512.0) / 170.0).exp2()
    }
}

/// The lowest bits of a hash of these texts.
pub fn hash<'a>(parts: impl IntoIterator<Item = &'a str>, bits: u32) -> u32 {
    (xxh3_64(parts.into_iter().collect::<Vec<_>>().join("\0").as_bytes()) % (1 << bits)) as u32
}

pub enum Unread {
    Garbled,
    LaterRelease,
}

impl SheetCode {
    pub fn frame(&self, place: usize) -> Area {
        layout::frame(GRIDS[self.grid], place, self.frames[place].aspect.ratio())
    }

    /// Whether each cell of the code is black.
    pub fn cells(&self) -> Vec<bool> {
        let mut bits = Vec::new();
        let mut put =
            |value: u32, count: u32| bits.extend((0..count).map(|bit| value >> bit & 1 == 1));
        for (value, count) in [
            (VERSION, 4),
            (self.title, NAME_BITS),
            (self.name, NAME_BITS),
            (self.grid as u32, 4),
        ] {
            put(value, count);
        }
        let none = FrameCode {
            aspect: Aspect(0),
            is_new: false,
            key: 0,
            likeness: 0,
            guides: 0,
        };
        for frame in self
            .frames
            .iter()
            .chain(std::iter::repeat(&none))
            .take(MOST_FRAMES)
        {
            put(frame.aspect.0, 10);
            put(frame.is_new.into(), 1);
            put(frame.key, KEY_BITS);
            put(frame.likeness, LIKENESS_BITS);
            put(frame.guides, GUIDE_BITS);
        }
        bits.extend(checksum(&bits));
        let states = bits
            .into_iter()
            .chain([false; MEMORY])
            .scan(0, |state, bit| {
                *state = (*state << 1 | u32::from(bit)) & 0x7f;
                Some(*state)
            });
        states
            .flat_map(outputs)
            .enumerate()
            .map(|(cell, bit)| bit ^ is_inverted(cell))
            .collect()
    }

    /// `blackness` is above 0 for a cell that looks black, and further from 0 the clearer it is.
    pub fn read(blackness: &[f32]) -> Result<SheetCode, Unread> {
        let upright =
            |(cell, &value): (usize, &f32)| if is_inverted(cell) { -value } else { value };
        let bits = likeliest_message(
            &blackness
                .iter()
                .enumerate()
                .map(upright)
                .collect::<Vec<_>>(),
        );
        let (message, check) = bits[..MESSAGE_BITS].split_at(MESSAGE_BITS - CHECK_BITS as usize);
        if checksum(message) != check {
            return Err(Unread::Garbled);
        }
        let mut bits = message.iter();
        let mut take = |count: u32| {
            (0..count)
                .zip(&mut bits)
                .map(|(at, &bit)| u32::from(bit) << at)
                .sum::<u32>()
        };
        let version = take(4);
        let title = take(NAME_BITS);
        let name = take(NAME_BITS);
        let grid = take(4) as usize;
        let Some([columns, rows]) = GRIDS.get(grid).filter(|_| version == VERSION) else {
            return Err(Unread::LaterRelease);
        };
        let frame = |_| FrameCode {
            aspect: Aspect(take(10)),
            is_new: take(1) == 1,
            key: take(KEY_BITS),
            likeness: take(LIKENESS_BITS),
            guides: take(GUIDE_BITS),
        };
        let frames = (0..columns * rows)
            .map(frame)
            .take_while(|frame| frame.aspect.0 != 0)
            .collect();
        Ok(SheetCode {
            title,
            name,
            grid,
            frames,
        })
    }
}

fn checksum(bits: &[bool]) -> Vec<bool> {
    let sum = xxh3_64(&bits.iter().map(|&bit| u8::from(bit)).collect::<Vec<_>>());
    (0..CHECK_BITS).map(|bit| sum >> bit & 1 == 1).collect()
}

/// Half of the cells are, at random, so that every strip is half black whatever it says.
fn is_inverted(cell: usize) -> bool {
    xxh3_64(&(cell as u32).to_le_bytes()) & 1 == 1
}

fn outputs(state: u32) -> [bool; 3] {
    GENERATORS.map(|generator| (state & generator).count_ones() % 2 == 1)
}

/// Viterbi's algorithm.
fn likeliest_message(values: &[f32]) -> Vec<bool> {
    const STATES: usize = 1 << MEMORY;
    let mut scores = [f32::NEG_INFINITY; STATES];
    let mut choices = Vec::new();
    scores[0] = 0.0;
    for step in values.chunks(GENERATORS.len()) {
        let via = |long: usize| {
            let agreement = outputs(long as u32)
                .into_iter()
                .zip(step)
                .map(|(bit, &value)| if bit { value } else { -value });
            scores[long >> 1] + agreement.sum::<f32>()
        };
        let best: [usize; STATES] = std::array::from_fn(|state| {
            if via(state + STATES) > via(state) {
                state + STATES
            } else {
                state
            }
        });
        scores = best.map(via);
        choices.push(best);
    }
    let backwards = choices.iter().rev().scan(0, |state, best| {
        let bit = *state & 1 == 1;
        *state = best[*state] >> 1;
        Some(bit)
    });
    let mut bits: Vec<bool> = backwards.collect();
    bits.reverse();
    bits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_a_lost_strip_and_wrong_cells_but_noise_is_no_code() {
        let frame = |key| FrameCode {
            aspect: Aspect::nearest(0.6),
            is_new: key == 7,
            key,
            likeness: 9,
            guides: 15,
        };
        let code = SheetCode {
            title: 4095,
            name: 1,
            grid: 0,
            frames: [7, 4_000_000, 0].map(frame).into(),
        };
        let seen = |(cell, is_black): (usize, bool)| match cell {
            _ if cell % 4 == 1 => 0.0,
            _ if is_black != (cell % 29 == 0) => 1.0,
            _ => -1.0,
        };
        let mut cells: Vec<f32> = code.cells().into_iter().enumerate().map(seen).collect();
        assert_eq!(cells.len(), CODE_BITS);
        assert_eq!(SheetCode::read(&cells).ok(), Some(code));
        cells.reverse();
        assert!(SheetCode::read(&cells).is_err());
    }
}
