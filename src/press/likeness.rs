//! Whether two faces can be told apart, by every kind of eye and in grey print.

use crate::face::ink::brightness;
use crate::face::scene::{Node, Rgb, Scene, bled};
use crate::face::{outline, to_pixels};
use crate::game::Shape;

/// The faces are compared as squares of this many pixels.
const SIDE: u32 = 64;
/// The least distance in CIELAB that tells two colours apart across a table.
const CLEAR_DIFFERENCE: f32 = 14.0;
/// The least share of a face that must differ so. A digit on a token is about this much.
const CLEAR_SHARE: f32 = 0.012;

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

    pub fn phrase(self) -> &'static str {
        match self {
            Vision::Grey => "in grey print",
            Vision::Deuteranopia | Vision::Protanopia => {
                "to a player who is red-green colour-blind"
            }
            Vision::Tritanopia => "to a player who is blue-yellow colour-blind",
        }
    }

    /// In linear RGB. The matrices are those of Machado, Oliveira and Fernandes (2009), at full severity.
    fn sees(self, rgb: Rgb) -> [f32; 3] {
        let matrix = match self {
            Vision::Grey => return [linear(brightness(rgb)); 3],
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

/// A face's colours on white paper, and whether each pixel lies inside the cut.
pub struct Look(Vec<(Rgb, bool)>);

impl Look {
    pub fn of(scene: &Scene, shape: Shape) -> Option<Look> {
        Look::sized(scene, shape, SIDE)
    }

    fn sized(scene: &Scene, shape: Shape, side: u32) -> Option<Look> {
        let cut = outline(shape, scene.size, 0.0);
        let paper = Node::filled(cut.clone(), crate::face::scene::Colour::WHITE);
        let nodes = [paper, Node::clipped(cut, scene.nodes.clone())];
        let pixels = to_pixels(&nodes, bled(scene.size, 0.0), side, side).ok()?;
        Some(Look(
            pixels
                .pixels()
                .map(|pixel| ([pixel[0], pixel[1], pixel[2]], pixel[3] == 255))
                .collect(),
        ))
    }

    /// Whether two faces print the same, however they were drawn.
    pub fn same(a: &Scene, b: &Scene, shape: Shape) -> bool {
        const FINE: u32 = 256;
        let close = |((a, inside), (b, _)): (&(Rgb, bool), &(Rgb, bool))| {
            !inside || (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= 2)
        };
        Look::sized(a, shape, FINE)
            .zip(Look::sized(b, shape, FINE))
            .is_some_and(|(a, b)| a.0.iter().zip(&b.0).all(close))
    }

    /// Two sides that are the very same are meant to be, and do not count.
    pub fn is_alike(&self, other: &Look, vision: Vision) -> bool {
        let pairs = || {
            self.0
                .iter()
                .zip(&other.0)
                .filter(|((_, inside), _)| *inside)
                .map(|((a, _), (b, _))| (*a, *b))
        };
        let differs = |(a, b): &(Rgb, Rgb)| {
            let a = lab(vision.sees(*a));
            let b = lab(vision.sees(*b));
            (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>() > CLEAR_DIFFERENCE.powi(2)
        };
        pairs().any(|(a, b)| a != b)
            && (pairs().filter(differs).count() as f32) < CLEAR_SHARE * pairs().count() as f32
    }
}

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
