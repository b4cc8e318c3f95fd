//! Cuts a frame out of a photo: upright, evenly lit, on white, and without its guides.

use image::RgbImage;
use rayon::prelude::*;

use super::layout::SURROUND;
use super::light;
use super::locate::Sheet;
use super::plane::{Plane, quantile, split};
use crate::sheet::{Area, Point, X, Y};

/// Pixels in a millimetre of the sheet. A card's picture, which prints smaller than its frame, has over 300 dpi.
const SHARPNESS: usize = 9;
/// The millimetres around the frame that are looked at to learn the light.
const MARGIN: usize = 9;
/// Paper that is this little darker than the light is bare, even in a photo with no noise.
const LEAST_INK: f32 = 0.045;
/// A frame with fewer square millimetres of ink has only specks.
const LEAST_DRAWING: f32 = 8.0;

/// Where a frame has the dots of its guides.
pub enum Dots {
    /// From the frame's top left corner.
    At(Vec<Point>),
    /// The game no longer says.
    Anywhere,
}

/// Colours as shares of the paper's, with the margin.
struct Tints {
    width: usize,
    pixels: Vec<[f32; 3]>,
}

/// `None` if nothing is drawn in it.
pub fn drawing(photo: &RgbImage, sheet: &Sheet, frame: Area, dots: &Dots) -> Option<RgbImage> {
    let (size, margin) = (
        [X, Y].map(|axis| (frame.length(axis) * SHARPNESS as f64).round() as usize),
        MARGIN * SHARPNESS,
    );
    let seen = straightened(photo, sheet, frame, size);
    // How many pixels a place lies outside the frame.
    let outside = |x: usize, y: usize| {
        let past = |at: usize, axis: usize| {
            margin
                .saturating_sub(at)
                .max((at + 1).saturating_sub(margin + size[axis]))
        };
        past(x, X).max(past(y, Y))
    };
    let is_bare =
        |x: usize, y: usize| (outside(x, y) as f64 / SHARPNESS as f64 - SURROUND).abs() <= 1.0;
    let light = light::measure(&seen, SHARPNESS, |x, y| {
        is_bare(x * SHARPNESS + SHARPNESS / 2, y * SHARPNESS + SHARPNESS / 2)
    });
    let mut tints = Tints::of(&seen, &light);
    tints.erase(dots, size);
    let ink = tints.ink(&light[1]);

    let bare = (0..ink.values.len())
        .step_by(17)
        .filter(|at| is_bare(at % ink.width, at / ink.width));
    let noise = quantile(bare.map(|at| ink.values[at]).collect(), 0.7);
    let least = (2.2 * noise).clamp(LEAST_INK, 0.12);
    // The very edge may hold some of a blurred border, so it repeats what lies just inside.
    let inside = |at: usize, axis: usize, by: usize| {
        margin + at.min(size[axis].saturating_sub(by + 1)).max(by)
    };
    let well_inside = |axis: usize| inside(0, axis, SHARPNESS)..inside(size[axis], axis, SHARPNESS);
    let row = |y: usize| {
        ink.values[y * ink.width..][well_inside(X)]
            .iter()
            .filter(|ink| **ink > least + 0.035)
            .count()
    };
    if (well_inside(Y).map(row).sum::<usize>() as f32)
        < LEAST_DRAWING * (SHARPNESS * SHARPNESS) as f32
    {
        return None;
    }
    // Glare lifts every black alike.
    let black = (0.7 * sheet.black).min(0.15);
    Some(paint(size, |x, y| {
        let at = inside(y, Y, 4) * ink.width + inside(x, X, 4);
        let shown = ((ink.values[at] - least) / 0.03).clamp(0.0, 1.0);
        let ([red, green, blue], strength) = (tints.pixels[at], 255.0 * shown / (1.0 - black));
        [
            255.0 - strength * (1.0 - red),
            255.0 - strength * (1.0 - green),
            255.0 - strength * (1.0 - blue),
        ]
    }))
}

fn paint(
    [width, height]: [usize; 2],
    colour: impl Fn(usize, usize) -> [f32; 3] + Sync,
) -> RgbImage {
    let mut image = RgbImage::new(width as u32, height as u32);
    image
        .par_chunks_mut(3 * width)
        .enumerate()
        .for_each(|(y, row)| {
            for (x, pixel) in row.as_chunks_mut::<3>().0.iter_mut().enumerate() {
                let [red, green, blue] = colour(x, y);
                *pixel = [(red + 0.5) as u8, (green + 0.5) as u8, (blue + 0.5) as u8];
            }
        });
    image
}

/// The frame as `size` pixels, and the margin around it.
fn straightened(photo: &RgbImage, sheet: &Sheet, frame: Area, size: [usize; 2]) -> RgbImage {
    let margin =
        [X, Y].map(|axis| frame.length(axis) / size[axis] as f64 * (MARGIN * SHARPNESS) as f64);
    let start = [X, Y].map(|axis| frame.start[axis] - margin[axis]);
    let area = Area::new(
        start,
        [X, Y].map(|axis| frame.length(axis) + 2.0 * margin[axis]),
    );
    let size = size.map(|pixels| pixels + 2 * MARGIN * SHARPNESS);
    let (place, pixels) = (sheet.warp.over(area, size), photo.as_chunks::<3>().0);
    let (width, height) = (photo.width() as usize, photo.height() as usize);
    paint(size, |x, y| {
        let [across, down] = place(x, y);
        let ([left, right], across) = split(across * sheet.scale, width);
        let ([top, bottom], down) = split(down * sheet.scale, height);
        let (top, bottom) = (top * width, bottom * width);
        let (a, b, c, d) = (
            pixels[top + left],
            pixels[top + right],
            pixels[bottom + left],
            pixels[bottom + right],
        );
        let blend = |at: usize| {
            let above = f32::from(a[at]) * (1.0 - across) + f32::from(b[at]) * across;
            above * (1.0 - down)
                + (f32::from(c[at]) * (1.0 - across) + f32::from(d[at]) * across) * down
        };
        [blend(0), blend(1), blend(2)]
    })
}

impl Tints {
    fn of(seen: &RgbImage, light: &light::Light) -> Tints {
        let width = seen.width() as usize;
        let mut pixels = vec![[0.0; 3]; seen.len() / 3];
        let rows = pixels
            .par_chunks_mut(width)
            .zip(seen.as_chunks::<3>().0.par_chunks(width));
        rows.enumerate().for_each(|(y, (tints, seen))| {
            let [red, green, blue] = light
                .each_ref()
                .map(|plane| plane.enlarged_row(SHARPNESS, y));
            let (red, green, blue) = (&red[..], &green[..], &blue[..]);
            for (x, tint) in tints.iter_mut().enumerate() {
                let [r, g, b] = seen[x];
                *tint = [
                    f32::from(r) / red[x],
                    f32::from(g) / green[x],
                    f32::from(b) / blue[x],
                ];
            }
        });
        Tints { width, pixels }
    }

    /// How clearly each pixel is drawn on: the most that a channel lacks, averaged with its neighbours against noise.
    fn ink(&self, light: &Plane) -> Plane {
        let (width, height) = (self.width, self.pixels.len() / self.width);
        // Beside a hard shadow, the light is not known to the pixel, and only a hue is surely ink.
        let dimmest = light.extreme(1, f32::min);
        let doubt = Plane::from_fn(light.width, light.height, |x, y| {
            (0.98 - dimmest.values[y * light.width + x] / light.values[y * light.width + x])
                .max(0.0)
        });
        let mut values = vec![0.0; width * height];
        values
            .par_chunks_mut(width)
            .enumerate()
            .take(height - 1)
            .skip(1)
            .for_each(|(y, row)| {
                let (doubt, near) = (
                    &doubt.enlarged_row(SHARPNESS, y)[..],
                    &self.pixels[(y - 1) * width..],
                );
                for (x, ink) in row.iter_mut().enumerate().take(width - 1).skip(1) {
                    let (own, below) = (width + x, 2 * width + x);
                    let sum = |at: usize| {
                        near[x - 1][at]
                            + near[x + 1][at]
                            + near[own][at]
                            + near[below - 1][at]
                            + near[below + 1][at]
                    };
                    let (red, green, blue) = (sum(0) / 5.0, sum(1) / 5.0, sum(2) / 5.0);
                    let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
                    *ink = (1.0 - least - doubt[x]).max(most.min(1.0) - least - 0.25 * doubt[x]);
                }
            });
        Plane {
            width,
            height,
            values,
        }
    }

    /// Gives each faint dot the colour around it. A line through the dot goes on to both sides of it, and so stays.
    fn erase(&mut self, dots: &Dots, size: [usize; 2]) {
        const REACH: isize = 12;
        const DIRECTIONS: u8 = 16;
        /// A dot is no darker than this beside what lies around it.
        const DARKEST_DOT: f32 = 0.5;
        let (margin, width) = (MARGIN * SHARPNESS, self.width as isize);
        let square = |[left, top]: [usize; 2], [across, down]: [usize; 2]| {
            (top..top + down)
                .flat_map(move |y| (left..left + across).map(move |x| y * width as usize + x))
        };
        let suspects: Vec<usize> = match dots {
            Dots::Anywhere => square([margin; 2], size).collect(),
            Dots::At(dots) => {
                let corner = |dot: &Point| {
                    dot.map(|mm| margin + (mm * SHARPNESS as f64) as usize - REACH as usize)
                };
                dots.iter()
                    .flat_map(|dot| square(corner(dot), [2 * REACH as usize; 2]))
                    .collect()
            }
        };
        let step = |direction: u8| {
            let (sin, cos) =
                (f32::from(direction) * std::f32::consts::PI / f32::from(DIRECTIONS)).sin_cos();
            (sin * REACH as f32).round() as isize * width + (cos * REACH as f32).round() as isize
        };
        let (steps, sum) = (
            (0..DIRECTIONS).map(step).collect::<Vec<_>>(),
            |tint: [f32; 3]| tint[0] + tint[1] + tint[2],
        );
        let erased = |&at: &usize| {
            let mut ground = [f32::MAX / 4.0; 3];
            for &step in &steps {
                let (a, b) = (
                    self.pixels[at.wrapping_add_signed(step)],
                    self.pixels[at.wrapping_add_signed(-step)],
                );
                let lighter = if sum(a) > sum(b) { a } else { b };
                if sum(lighter) < sum(ground) {
                    ground = lighter;
                }
            }
            (DARKEST_DOT * sum(ground)..sum(ground))
                .contains(&sum(self.pixels[at]))
                .then_some((at, ground))
        };
        let changes: Vec<(usize, [f32; 3])> = suspects.par_iter().filter_map(erased).collect();
        changes
            .into_iter()
            .for_each(|(at, ground)| self.pixels[at] = ground);
    }
}
