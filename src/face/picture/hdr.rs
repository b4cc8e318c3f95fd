//! Brings an HDR photo, in PQ or HLG, down to sRGB.
//!
//! Paper white lies at 203 nits. What is darker keeps its tone, and what is brighter prints white.

use super::heic::{BT2020_PRIMARIES, DISPLAY_P3_PRIMARIES};

// Transfer functions, by their numbers in ITU-T H.273.
const PQ: u16 = 16;
const HLG: u16 = 18;

const PAPER_WHITE_NITS: f32 = 203.0;
const PQ_PEAK_NITS: f32 = 10_000.0;
/// HLG is relative to its display. On one of this peak, a signal of 75% is paper white.
const HLG_PEAK_NITS: f32 = 1_000.0;
const HLG_SYSTEM_GAMMA: f32 = 1.2;
/// The steps of linear light in the table of sRGB levels: enough to tell the darkest apart.
const LIGHT_STEPS: usize = 1 << 13;

type Matrix = [[f32; 3]; 3];

// From linear light in these primaries to linear sRGB.
const FROM_BT2020: Matrix = [
    [1.6605, -0.5876, -0.0728],
    [-0.1246, 1.1329, -0.0083],
    [-0.0182, -0.1006, 1.1187],
];
const FROM_DISPLAY_P3: Matrix = [
    [1.2249, -0.2249, 0.0],
    [-0.0421, 1.0421, 0.0],
    [-0.0196, -0.0786, 1.0983],
];
const FROM_SRGB: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const BT2020_LUMINANCE: [f32; 3] = [0.2627, 0.678, 0.0593];

pub struct ToneMap {
    is_hlg: bool,
    primaries: Matrix,
}

impl ToneMap {
    /// `None` unless the transfer function is one of HDR's.
    pub fn of(transfer: u16, primaries: u16) -> Option<ToneMap> {
        let primaries = match primaries {
            BT2020_PRIMARIES => FROM_BT2020,
            DISPLAY_P3_PRIMARIES => FROM_DISPLAY_P3,
            _ => FROM_SRGB,
        };
        matches!(transfer, PQ | HLG).then_some(ToneMap {
            is_hlg: transfer == HLG,
            primaries,
        })
    }

    /// Takes RGB or RGBA with 16 bits a channel, in the machine's byte order, and gives 8.
    pub fn to_srgb(&self, pixels: &[u8], has_alpha: bool) -> Vec<u8> {
        let curve = if self.is_hlg { hlg_light } else { pq_light };
        let lights: Vec<f32> = (0..=u16::MAX)
            .map(|signal| curve(f32::from(signal) / f32::from(u16::MAX)))
            .collect();
        let levels: Vec<u8> = (0..=LIGHT_STEPS)
            .map(|step| srgb_level(step as f32 / LIGHT_STEPS as f32))
            .collect();

        let channels = 3 + usize::from(has_alpha);
        let mut converted = Vec::with_capacity(pixels.len() / 2);
        for pixel in pixels.as_chunks::<2>().0.chunks_exact(channels) {
            let sample = |channel: usize| u16::from_ne_bytes(pixel[channel]);
            let light = [0, 1, 2].map(|channel| lights[usize::from(sample(channel))]);
            let nits = if self.is_hlg {
                HLG_PEAK_NITS * dot(BT2020_LUMINANCE, light).powf(HLG_SYSTEM_GAMMA - 1.0)
            } else {
                PQ_PEAK_NITS
            };
            for row in self.primaries {
                let share = (dot(row, light) * nits / PAPER_WHITE_NITS).clamp(0.0, 1.0);
                converted.push(levels[(share * LIGHT_STEPS as f32 + 0.5) as usize]);
            }
            if has_alpha {
                converted.push((sample(3) >> 8) as u8);
            }
        }
        converted
    }
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// PQ's EOTF: the display's light, as a share of the peak.
fn pq_light(signal: f32) -> f32 {
    let power = signal.powf(1.0 / 78.84375);
    let ratio = (power - 0.8359375).max(0.0) / (18.851_563 - 18.6875 * power);
    ratio.powf(1.0 / 0.159_301_76)
}

/// HLG's inverse OETF: the scene's light, as a share of the peak.
fn hlg_light(signal: f32) -> f32 {
    if signal <= 0.5 {
        return signal * signal / 3.0;
    }
    (((signal - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0
}

fn srgb_level(light: f32) -> u8 {
    let level = if light <= 0.003_130_8 {
        12.92 * light
    } else {
        1.055 * light.powf(1.0 / 2.4) - 0.055
    };
    (level * 255.0).round() as u8
}
