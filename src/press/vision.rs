//! Whether two faces can be told apart in grey print, and with each kind of colour blindness.
//!
//! Both are rendered small, each pixel is simulated as that viewer sees it, and the two are
//! compared in CIELAB. They are distinct if enough pixels differ clearly.

use image::{Rgba, RgbaImage};

use crate::face::ink::luma;
use crate::face::scene::{Colour, Node, Rgb, Scene, with_bleed};
use crate::face::{outline, to_pixels};
use crate::game::Shape;

/// The faces are compared as squares of this many pixels.
const SIDE: u32 = 64;
/// The least colour difference (CIE76) that tells two colours apart across a table.
const MIN_DELTA_E: f32 = 14.0;
/// The least share of a face that must differ so. A digit on a token is about this much.
const MIN_DISTINCT_SHARE: f32 = 0.012;

/// A way of seeing a face in which some colours are lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vision {
    Grey,
    Deuteranopia,
    Protanopia,
    Tritanopia,
}

impl Vision {
    pub const ALL: [Vision; 4] = [
        Vision::Grey,
        Vision::Deuteranopia,
        Vision::Protanopia,
        Vision::Tritanopia,
    ];

    /// How a finding names it.
    pub fn phrase(self) -> &'static str {
        match self {
            Vision::Grey => "in grey print",
            Vision::Deuteranopia | Vision::Protanopia => {
                "to a player who is red-green colour-blind"
            }
            Vision::Tritanopia => "to a player who is blue-yellow colour-blind",
        }
    }

    /// A colour as it is seen, in linear RGB. The matrices are those of Machado, Oliveira and
    /// Fernandes (2009), at full severity.
    fn simulate(self, rgb: Rgb) -> [f32; 3] {
        let matrix = match self {
            Vision::Grey => return [linear(luma(rgb)); 3],
            Vision::Deuteranopia => [
                [0.367, 0.861, -0.228],
                [0.280, 0.673, 0.047],
                [-0.012, 0.043, 0.969],
            ],
            Vision::Protanopia => [
                [0.152, 1.053, -0.205],
                [0.115, 0.786, 0.099],
                [-0.004, -0.048, 1.052],
            ],
            Vision::Tritanopia => [
                [1.256, -0.077, -0.179],
                [-0.078, 0.931, 0.148],
                [0.005, 0.691, 0.304],
            ],
        };
        multiply(matrix, rgb.map(linear)).map(|channel| channel.clamp(0.0, 1.0))
    }
}

/// A face rendered small, on white paper.
pub struct Thumbnail(RgbaImage);

impl Thumbnail {
    pub fn of(scene: &Scene, shape: Shape) -> Option<Thumbnail> {
        Thumbnail::render(scene, shape, SIDE)
    }

    fn render(scene: &Scene, shape: Shape, side: u32) -> Option<Thumbnail> {
        let cut = outline(shape, scene.size, 0.0);
        let paper = Node::filled(cut.clone(), Colour::WHITE);
        let nodes = [paper, Node::clipped(cut, scene.nodes.clone())];
        let pixels = to_pixels(&nodes, with_bleed(scene.size, 0.0), side, side).ok()?;
        Some(Thumbnail(pixels))
    }

    /// The colours of both at each pixel that is wholly inside the cut.
    fn pairs(&self, other: &Thumbnail) -> impl Iterator<Item = (Rgb, Rgb)> {
        let rgb = |pixel: &Rgba<u8>| [pixel[0], pixel[1], pixel[2]];
        self.0
            .pixels()
            .zip(other.0.pixels())
            .filter(|(own, _)| own[3] == u8::MAX)
            .map(move |(a, b)| (rgb(a), rgb(b)))
    }

    /// Whether two faces print the same, however they were drawn.
    pub fn same(a: &Scene, b: &Scene, shape: Shape) -> bool {
        const FINE_SIDE: u32 = 256;
        const MAX_ROUNDING: u8 = 2;
        let Some(a) = Thumbnail::render(a, shape, FINE_SIDE) else {
            return false;
        };
        let Some(b) = Thumbnail::render(b, shape, FINE_SIDE) else {
            return false;
        };
        a.pairs(&b)
            .all(|(a, b)| (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= MAX_ROUNDING))
    }

    /// Whether two faces differ, but not clearly to this viewer. Two that are the very same are
    /// meant to be.
    pub fn is_confusable(&self, other: &Thumbnail, vision: Vision) -> bool {
        if self.pairs(other).all(|(a, b)| a == b) {
            return false;
        }
        let differs_clearly = |(a, b): &(Rgb, Rgb)| {
            let a = lab(vision.simulate(*a));
            let b = lab(vision.simulate(*b));
            (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>() > MIN_DELTA_E.powi(2)
        };
        let distinct = self.pairs(other).filter(differs_clearly).count();
        (distinct as f32) < MIN_DISTINCT_SHARE * self.pairs(other).count() as f32
    }
}

/// Decodes an sRGB channel to linear light.
fn linear(channel: u8) -> f32 {
    let value = f32::from(channel) / 255.0;
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

fn multiply(matrix: [[f32; 3]; 3], vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum())
}

/// Converts to CIELAB.
fn lab(linear_rgb: [f32; 3]) -> [f32; 3] {
    /// To CIE XYZ, with each axis divided by the D65 white's.
    const TO_XYZ: [[f32; 3]; 3] = [
        [0.4339, 0.3762, 0.1899],
        [0.2126, 0.7152, 0.0722],
        [0.0177, 0.1095, 0.8728],
    ];
    let [x, y, z] = multiply(TO_XYZ, linear_rgb).map(|axis| {
        if axis > 0.008856 {
            axis.cbrt()
        } else {
            7.787 * axis + 16.0 / 116.0
        }
    });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}
