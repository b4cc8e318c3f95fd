//! Renders the pages of a PDF, and measures what is on them in millimetres.

use hayro::hayro_syntax::Pdf;

pub type Rgb = [u8; 3];
/// Left, top, right, bottom.
pub type Bounds = [f64; 4];

const PIXELS_PER_MM: f64 = 4.0;
const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// How closely a rendered page can be measured.
const TOLERANCE: f64 = 0.3;

pub struct Page {
    pub width: f64,
    pub height: f64,
    pub pixels: image::RgbImage,
}

pub fn page_count(pdf: &[u8]) -> usize {
    Pdf::new(pdf.to_vec()).unwrap().pages().len()
}

pub fn render(pdf: &[u8]) -> Vec<Page> {
    let pdf = Pdf::new(pdf.to_vec()).unwrap();
    let scale = (PIXELS_PER_MM / POINTS_PER_MM) as f32;
    let pixmaps =
        hayro::render_pdf(&pdf, scale, Default::default(), &Default::default(), None).unwrap();
    let page = |(page, pixmap): (&hayro::hayro_syntax::page::Page, hayro::vello_cpu::Pixmap)| {
        let (width, height) = page.render_dimensions();
        let rgb = pixmap
            .data()
            .iter()
            .map(|pixel| [pixel.r, pixel.g, pixel.b])
            .collect::<Vec<_>>()
            .into_flattened();
        let pixels =
            image::RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), rgb).unwrap();
        Page {
            width: f64::from(width) / POINTS_PER_MM,
            height: f64::from(height) / POINTS_PER_MM,
            pixels,
        }
    };
    pdf.pages().iter().zip(pixmaps).map(page).collect()
}

impl Page {
    /// The box around everything of this colour.
    pub fn find(&self, colour: Rgb) -> Option<Bounds> {
        self.bounds(|_, pixel| is_like(pixel, colour))
    }

    /// The box around all that is printed.
    pub fn ink(&self) -> Option<Bounds> {
        self.bounds(|_, pixel| !is_like(pixel, [255; 3]))
    }

    /// The box around the pixels, other than white, that pass a test of their place and colour.
    pub fn bounds(&self, counts: impl Fn([f64; 2], Rgb) -> bool) -> Option<Bounds> {
        let mut found = None;
        let step = 1.0 / PIXELS_PER_MM;
        let mut x = 0.0;
        let mut y = 0.0;
        let width = f64::from(self.pixels.width()) * step;
        for pixel in self.pixels.as_raw().as_chunks::<3>().0 {
            if *pixel != [255; 3] && counts([x, y], *pixel) {
                let [left, top, right, _]: Bounds = found.unwrap_or([x, y, x, y]);
                found = Some([left.min(x), top, right.max(x + step), y + step]);
            }
            (x, y) = if x + step < width {
                (x + step, y)
            } else {
                (0.0, y + step)
            };
        }
        found
    }
}

pub fn is_like(a: Rgb, b: Rgb) -> bool {
    a[0].abs_diff(b[0]) < 12 && a[1].abs_diff(b[1]) < 12 && a[2].abs_diff(b[2]) < 12
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= TOLERANCE),
        "{found:?} is not {expected:?}"
    );
}
