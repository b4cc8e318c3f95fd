//! What a sheet says about itself, and the error-correcting code that carries it. Like the layout,
//! this format is released and must not change.
//!
//! The message is 260 bits, the last 24 a checksum. It goes through a convolutional code of rate
//! 1/3 and constraint length 7, and is then whitened. Soft-decision Viterbi decoding restores it
//! though a strip is wholly lost, or all the cells are faint.

use xxhash_rust::xxh3::xxh3_64;

use super::layout::{self, GRIDS};
use crate::sheet::Area;

/// A sheet with another version is refused as a later release's.
const VERSION: u32 = 0;
/// The widths of the message's fields.
const VERSION_BITS: u32 = 4;
const GRID_BITS: u32 = 4;
const ASPECT_BITS: u32 = 10;
pub const MAX_FRAMES: usize = 4;
pub const NAME_BITS: u32 = 12;
pub const KEY_BITS: u32 = 22;
pub const SIGNATURE_BITS: u32 = 14;
pub const GUIDE_BITS: u32 = 4;
const CHECK_BITS: u32 = 24;
const MESSAGE_BITS: usize = 260;
/// The encoder's memory in bits. As many zeros follow the message, to flush it.
const MEMORY: usize = 6;
const REGISTER_MASK: u32 = (1 << (MEMORY + 1)) - 1;
/// The generator polynomials, in octal as is the custom.
const GENERATORS: [u32; 3] = [0o133, 0o171, 0o165];
/// The number of cells that the encoded message takes.
pub const CODE_BITS: usize = (MESSAGE_BITS + MEMORY) * GENERATORS.len();

/// The message that a sheet carries.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetCode {
    /// Hashes of the game's title and of its file's name.
    pub title: u32,
    pub name: u32,
    /// An index into `GRIDS`.
    pub grid: usize,
    pub frames: Vec<FrameCode>,
}

/// What one frame is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameCode {
    pub aspect: Aspect,
    /// Whether it is for a card that does not exist yet.
    pub is_new: bool,
    /// A hash of the row's or icon's name. For a new card, of its deck's.
    pub key: u32,
    /// A hash that tells the row by other means than its name. For a new card, its number.
    pub signature: u32,
    /// A hash of the guides that are dotted in; 0 for none.
    pub guides: u32,
}

/// Width over height on a logarithmic scale, from 1:8 to 8:1 in steps of 0.4%. 0 is no frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// Why a sheet's cells give no message.
pub enum DecodeError {
    BadChecksum,
    /// The checksum is right, but the version or the grid is unknown.
    LaterRelease,
}

impl SheetCode {
    /// Where frame number `place` lies on the sheet.
    pub fn frame(&self, place: usize) -> Area {
        layout::frame(GRIDS[self.grid], place, self.frames[place].aspect.ratio())
    }

    /// Whether each cell of the code is black.
    pub fn cells(&self) -> Vec<bool> {
        let mut bits = self.message();
        bits.extend(checksum(&bits));
        bits.extend([false; MEMORY]);

        let mut cells = Vec::with_capacity(CODE_BITS);
        let mut register = 0;
        for bit in bits {
            register = (register << 1 | u32::from(bit)) & REGISTER_MASK;
            for output in outputs(register) {
                cells.push(output ^ is_inverted(cells.len()));
            }
        }
        cells
    }

    /// The fields as bits, each with its lowest bit first. Unused frames are zeros.
    fn message(&self) -> Vec<bool> {
        let mut bits = Vec::new();
        let mut put =
            |value: u32, count: u32| bits.extend((0..count).map(|bit| value >> bit & 1 == 1));
        put(VERSION, VERSION_BITS);
        put(self.title, NAME_BITS);
        put(self.name, NAME_BITS);
        put(self.grid as u32, GRID_BITS);
        for place in 0..MAX_FRAMES {
            let frame = self.frames.get(place).copied().unwrap_or_default();
            put(frame.aspect.0, ASPECT_BITS);
            put(frame.is_new.into(), 1);
            put(frame.key, KEY_BITS);
            put(frame.signature, SIGNATURE_BITS);
            put(frame.guides, GUIDE_BITS);
        }
        bits
    }

    /// Decodes a sheet's cells. `blackness` is above 0 for a cell that looks black, and further
    /// from 0 the clearer it is.
    pub fn read(blackness: &[f32]) -> Result<SheetCode, DecodeError> {
        let mut soft_bits = blackness.to_vec();
        for (cell, value) in soft_bits.iter_mut().enumerate() {
            if is_inverted(cell) {
                *value = -*value;
            }
        }
        let bits = viterbi(&soft_bits);
        let (message, check) = bits[..MESSAGE_BITS].split_at(MESSAGE_BITS - CHECK_BITS as usize);
        if checksum(message) != check {
            return Err(DecodeError::BadChecksum);
        }

        let mut bits = message.iter();
        let mut take = |count: u32| {
            (0..count)
                .zip(&mut bits)
                .map(|(at, &bit)| u32::from(bit) << at)
                .sum::<u32>()
        };
        let version = take(VERSION_BITS);
        let title = take(NAME_BITS);
        let name = take(NAME_BITS);
        let grid = take(GRID_BITS) as usize;
        if version != VERSION || grid >= GRIDS.len() {
            return Err(DecodeError::LaterRelease);
        }
        let [columns, rows] = GRIDS[grid];
        let mut frames = Vec::new();
        for _ in 0..columns * rows {
            let frame = FrameCode {
                aspect: Aspect(take(ASPECT_BITS)),
                is_new: take(1) == 1,
                key: take(KEY_BITS),
                signature: take(SIGNATURE_BITS),
                guides: take(GUIDE_BITS),
            };
            if frame.aspect.0 == 0 {
                break;
            }
            frames.push(frame);
        }
        Ok(SheetCode {
            title,
            name,
            grid,
            frames,
        })
    }
}

/// The lowest bits of an XXH3 hash of the message, taken as one byte a bit.
fn checksum(bits: &[bool]) -> Vec<bool> {
    let sum = xxh3_64(&bits.iter().map(|&bit| u8::from(bit)).collect::<Vec<_>>());
    (0..CHECK_BITS).map(|bit| sum >> bit & 1 == 1).collect()
}

/// Whitening: a pseudo-random half of the cells are inverted, so that every strip is about half
/// black whatever it says.
fn is_inverted(cell: usize) -> bool {
    xxh3_64(&(cell as u32).to_le_bytes()) & 1 == 1
}

/// The three bits that the encoder sends for the contents of its shift register.
fn outputs(register: u32) -> [bool; 3] {
    GENERATORS.map(|generator| (register & generator).count_ones() % 2 == 1)
}

/// The likeliest message, by the Viterbi algorithm (Viterbi, 1967) with soft decisions: a path's
/// score is the correlation of its output with `soft_bits`.
fn viterbi(soft_bits: &[f32]) -> Vec<bool> {
    const STATES: usize = 1 << MEMORY;
    let mut scores = [f32::NEG_INFINITY; STATES];
    scores[0] = 0.0;
    // For each step and state, the register on the best path there. Its upper bits are the state
    // before, and its lower bits the state after.
    let mut survivors = Vec::new();
    for received in soft_bits.chunks(GENERATORS.len()) {
        let score = |register: usize| {
            let agreement = outputs(register as u32)
                .into_iter()
                .zip(received)
                .map(|(bit, &value)| if bit { value } else { -value });
            scores[register >> 1] + agreement.sum::<f32>()
        };
        let best: [usize; STATES] = std::array::from_fn(|state| {
            if score(state + STATES) > score(state) {
                state + STATES
            } else {
                state
            }
        });
        scores = best.map(score);
        survivors.push(best);
    }

    // Trace back from state 0, where the trailing zeros leave the encoder.
    let mut bits = Vec::with_capacity(survivors.len());
    let mut state = 0;
    for best in survivors.iter().rev() {
        bits.push(state & 1 == 1);
        state = best[state] >> 1;
    }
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
            signature: 9,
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
