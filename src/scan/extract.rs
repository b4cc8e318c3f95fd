//! Extracts a frame's drawing from a photo: upright, evenly lit, on white, and without its guides.
//!
//! The frame and a margin are resampled through the sheet's warp. Dividing by the estimated
//! illumination gives reflectance (flat-field correction). The guide dots are then erased, and a
//! soft threshold, set from the noise on bare paper, turns the rest of the paper white.

use image::RgbImage;
use rayon::prelude::*;

use super::illumination::{self, Illumination};
use super::layout::SURROUND;
use super::locate::LocatedSheet;
use super::plane::{Plane, neighbours, quantile};
use crate::sheet::{Area, Point, X, Y};

/// Pixels in a millimetre of the sheet. A card's picture, which prints smaller than its frame, has
/// over 300 dpi.
const PIXELS_PER_MM: usize = 9;
/// The millimetres around the frame from which the illumination is estimated.
const MARGIN: usize = 9;
const MARGIN_PIXELS: usize = MARGIN * PIXELS_PER_MM;
/// The lowest threshold for ink, as a share of the paper's brightness.
const MIN_INK: f32 = 0.045;
/// A frame with fewer square millimetres of ink has only specks.
const MIN_DRAWING_AREA: f32 = 8.0;
/// The highest threshold for ink, however noisy the photo is.
const MAX_INK_THRESHOLD: f32 = 0.12;
/// Over this range above the threshold, a pixel fades in from white.
const THRESHOLD_SOFTNESS: f32 = 0.03;
/// This far above the threshold, a pixel counts towards the area of the drawing.
const CLEAR_INK: f32 = 0.035;
/// So many pixels at the frame's edge may hold some of a blurred border.
const EDGE_PIXELS: usize = 4;

/// Where a frame has the dots of its guides.
pub enum Dots {
    /// From the frame's top left corner.
    At(Vec<Point>),
    /// The game has changed since the sheet was printed, so their places are unknown.
    Anywhere,
}

/// The rectified image divided by its illumination, so that bare paper is 1 in every channel.
struct Reflectance {
    width: usize,
    pixels: Vec<[f32; 3]>,
}

/// The drawing in `frame`, or `None` if that is blank.
pub fn drawing(
    photo: &RgbImage,
    sheet: &LocatedSheet,
    frame: Area,
    dots: &Dots,
) -> Option<RgbImage> {
    let size = [X, Y].map(|axis| (frame.length(axis) * PIXELS_PER_MM as f64).round() as usize);
    let rectified = rectify(photo, sheet, frame, size);
    let illumination = illumination::estimate(&rectified, PIXELS_PER_MM, |x, y| {
        let centre = |cell: usize| cell * PIXELS_PER_MM + PIXELS_PER_MM / 2;
        is_bare(centre(x), centre(y), size)
    });
    let mut reflectance = Reflectance::of(&rectified, &illumination);
    reflectance.erase(dots, size);
    let ink = reflectance.ink(&illumination[1]);
    let threshold = ink_threshold(&ink, size);
    if is_blank(&ink, size, threshold) {
        return None;
    }

    // Glare lifts every black alike, so the levels are stretched to put it back.
    let black = (0.7 * sheet.black).min(0.15);
    Some(paint(size, |x, y| {
        let at = inset(y, size[Y], EDGE_PIXELS) * ink.width + inset(x, size[X], EDGE_PIXELS);
        let opacity = ((ink.values[at] - threshold) / THRESHOLD_SOFTNESS).clamp(0.0, 1.0);
        let [red, green, blue] = reflectance.pixels[at];
        let strength = 255.0 * opacity / (1.0 - black);
        [
            255.0 - strength * (1.0 - red),
            255.0 - strength * (1.0 - green),
            255.0 - strength * (1.0 - blue),
        ]
    }))
}

/// Whether a pixel of the rectified image lies in the ring of clear paper around a frame of `size`
/// pixels.
fn is_bare(x: usize, y: usize, size: [usize; 2]) -> bool {
    let past = |at: usize, length: usize| {
        let before = MARGIN_PIXELS.saturating_sub(at);
        let after = (at + 1).saturating_sub(MARGIN_PIXELS + length);
        before.max(after)
    };
    let outside = past(x, size[X]).max(past(y, size[Y]));
    (outside as f64 / PIXELS_PER_MM as f64 - SURROUND).abs() <= 1.0
}

/// Takes a coordinate in a frame of `length` pixels to the rectified image, keeping it `by` pixels
/// from the frame's edges.
fn inset(at: usize, length: usize, by: usize) -> usize {
    MARGIN_PIXELS + at.min(length.saturating_sub(by + 1)).max(by)
}

/// The level of ink that stands out from the noise, which is sampled on bare paper.
fn ink_threshold(ink: &Plane, size: [usize; 2]) -> f32 {
    const SAMPLE_STRIDE: usize = 17;
    let samples = (0..ink.values.len())
        .step_by(SAMPLE_STRIDE)
        .filter(|at| is_bare(at % ink.width, at / ink.width, size))
        .map(|at| ink.values[at]);
    let noise = quantile(samples.collect(), 0.7);
    (2.2 * noise).clamp(MIN_INK, MAX_INK_THRESHOLD)
}

/// Whether the frame, less a millimetre at each edge, holds no more than specks.
fn is_blank(ink: &Plane, size: [usize; 2], threshold: f32) -> bool {
    let interior =
        |length: usize| inset(0, length, PIXELS_PER_MM)..inset(length, length, PIXELS_PER_MM);
    let mut inked = 0;
    for y in interior(size[Y]) {
        let row = &ink.values[y * ink.width..][interior(size[X])];
        inked += row
            .iter()
            .filter(|ink| **ink > threshold + CLEAR_INK)
            .count();
    }
    (inked as f32) < MIN_DRAWING_AREA * (PIXELS_PER_MM * PIXELS_PER_MM) as f32
}

/// Makes an image from a colour for each pixel, with the rows in parallel.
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

/// Resamples the frame to `size` pixels, plus the margin, by bilinear interpolation.
fn rectify(photo: &RgbImage, sheet: &LocatedSheet, frame: Area, size: [usize; 2]) -> RgbImage {
    let margin = [X, Y].map(|axis| frame.length(axis) / size[axis] as f64 * MARGIN_PIXELS as f64);
    let start = [X, Y].map(|axis| frame.start[axis] - margin[axis]);
    let area = Area::new(
        start,
        [X, Y].map(|axis| frame.length(axis) + 2.0 * margin[axis]),
    );
    let size = size.map(|pixels| pixels + 2 * MARGIN_PIXELS);
    let to_photo = sheet.warp.pixel_map(area, size);
    let pixels = photo.as_chunks::<3>().0;
    let width = photo.width() as usize;
    let height = photo.height() as usize;
    paint(size, |x, y| {
        let [across, down] = to_photo(x, y);
        let ([left, right], across) = neighbours(across * sheet.scale, width);
        let ([top, bottom], down) = neighbours(down * sheet.scale, height);
        let top = top * width;
        let bottom = bottom * width;
        let a = pixels[top + left];
        let b = pixels[top + right];
        let c = pixels[bottom + left];
        let d = pixels[bottom + right];
        let blend = |at: usize| {
            let above = f32::from(a[at]) * (1.0 - across) + f32::from(b[at]) * across;
            above * (1.0 - down)
                + (f32::from(c[at]) * (1.0 - across) + f32::from(d[at]) * across) * down
        };
        [blend(0), blend(1), blend(2)]
    })
}

/// How many pixels from its expected place a dot is looked for, and its background is taken.
const DOT_REACH: usize = 12;

impl Dots {
    /// The indices of the pixels that may be part of a dot, in a rectified image `width` across.
    fn pixels(&self, frame_size: [usize; 2], width: usize) -> Vec<usize> {
        let block = |[left, top]: [usize; 2], [across, down]: [usize; 2]| {
            (top..top + down).flat_map(move |y| (left..left + across).map(move |x| y * width + x))
        };
        let Dots::At(dots) = self else {
            return block([MARGIN_PIXELS; 2], frame_size).collect();
        };
        let corner = |dot: &Point| {
            dot.map(|mm| MARGIN_PIXELS + (mm * PIXELS_PER_MM as f64) as usize - DOT_REACH)
        };
        dots.iter()
            .flat_map(|dot| block(corner(dot), [2 * DOT_REACH; 2]))
            .collect()
    }
}

/// Index offsets to points on a half circle of radius `DOT_REACH`, in an image `width` across.
fn ring_offsets(width: usize) -> Vec<isize> {
    const DIRECTIONS: u8 = 16;
    let offset = |direction: u8| {
        let angle = f32::from(direction) * std::f32::consts::PI / f32::from(DIRECTIONS);
        let (sin, cos) = angle.sin_cos();
        let down = (sin * DOT_REACH as f32).round() as isize;
        let across = (cos * DOT_REACH as f32).round() as isize;
        down * width as isize + across
    };
    (0..DIRECTIONS).map(offset).collect()
}

impl Reflectance {
    /// Flat-field correction: divides each pixel by the illumination, which is upsampled to it.
    fn of(observed: &RgbImage, illumination: &Illumination) -> Reflectance {
        let width = observed.width() as usize;
        let mut pixels = vec![[0.0; 3]; observed.len() / 3];
        let rows = pixels
            .par_chunks_mut(width)
            .zip(observed.as_chunks::<3>().0.par_chunks(width));
        rows.enumerate().for_each(|(y, (row, observed))| {
            let [red, green, blue] = illumination
                .each_ref()
                .map(|plane| plane.upsampled_row(PIXELS_PER_MM, y));
            // Slices keep the indexing in the loop cheap.
            let red = &red[..];
            let green = &green[..];
            let blue = &blue[..];
            for (x, pixel) in row.iter_mut().enumerate() {
                let [r, g, b] = observed[x];
                *pixel = [
                    f32::from(r) / red[x],
                    f32::from(g) / green[x],
                    f32::from(b) / blue[x],
                ];
            }
        });
        Reflectance { width, pixels }
    }

    /// How clearly each pixel is drawn on: the most that a channel lacks, averaged with its
    /// neighbours against noise.
    fn ink(&self, illumination: &Plane) -> Plane {
        let width = self.width;
        let height = self.pixels.len() / self.width;
        // Beside a hard shadow, the light is not known to the pixel, and only a hue is surely ink.
        let dimmest = illumination.morphology(1, f32::min);
        let uncertainty = Plane::from_fn(illumination.width, illumination.height, |x, y| {
            (0.98
                - dimmest.values[y * illumination.width + x]
                    / illumination.values[y * illumination.width + x])
                .max(0.0)
        });
        let mut values = vec![0.0; width * height];
        values
            .par_chunks_mut(width)
            .enumerate()
            .take(height - 1)
            .skip(1)
            .for_each(|(y, row)| {
                let uncertainty = &uncertainty.upsampled_row(PIXELS_PER_MM, y)[..];
                let near = &self.pixels[(y - 1) * width..];
                for (x, ink) in row.iter_mut().enumerate().take(width - 1).skip(1) {
                    // The pixel and its four diagonal neighbours.
                    let own = width + x;
                    let below = 2 * width + x;
                    let sum = |at: usize| {
                        near[x - 1][at]
                            + near[x + 1][at]
                            + near[own][at]
                            + near[below - 1][at]
                            + near[below + 1][at]
                    };
                    let red = sum(0) / 5.0;
                    let green = sum(1) / 5.0;
                    let blue = sum(2) / 5.0;
                    let darkest = red.min(green).min(blue);
                    let brightest = red.max(green).max(blue);
                    // The larger of its darkness and its saturation, each less what the light may
                    // explain.
                    *ink = (1.0 - darkest - uncertainty[x])
                        .max(brightest.min(1.0) - darkest - 0.25 * uncertainty[x]);
                }
            });
        Plane {
            width,
            height,
            values,
        }
    }

    /// Gives each faint dot the colour around it. A line through the dot goes on to both sides of
    /// it, and so stays.
    fn erase(&mut self, dots: &Dots, size: [usize; 2]) {
        /// A dot has at least this share of the brightness around it.
        const MIN_DOT_BRIGHTNESS: f32 = 0.5;
        let offsets = ring_offsets(self.width);
        let brightness = |pixel: [f32; 3]| pixel[0] + pixel[1] + pixel[2];
        let erased = |&at: &usize| {
            // A morphological closing with pairs of opposite points: the darkest, over all
            // directions, of the lighter of the pair.
            let mut ground = [f32::MAX / 4.0; 3];
            for &offset in &offsets {
                let a = self.pixels[at.wrapping_add_signed(offset)];
                let b = self.pixels[at.wrapping_add_signed(-offset)];
                let lighter = if brightness(a) > brightness(b) { a } else { b };
                if brightness(lighter) < brightness(ground) {
                    ground = lighter;
                }
            }
            let faint = MIN_DOT_BRIGHTNESS * brightness(ground)..brightness(ground);
            faint
                .contains(&brightness(self.pixels[at]))
                .then_some((at, ground))
        };
        let candidates = dots.pixels(size, self.width);
        let changes: Vec<_> = candidates.par_iter().filter_map(erased).collect();
        for (at, ground) in changes {
            self.pixels[at] = ground;
        }
    }
}
