//! Reads each picture once, however many pieces show it.
//!
//! Three caches stand in a row: references resolve to opened files, an opened file keeps each size
//! that it was drawn at, and prepared photos outlive the game that asked for them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use indexmap::IndexMap;
use xxhash_rust::xxh3::xxh3_128;

use super::decode::{PIXEL_LIMIT, Photo, run_codec};
use super::ground::Ground;
use super::page::PageFile;
use super::photo::PreparedPhoto;
use crate::diag::{Finding, Result, Source};
use crate::face::Renderer;
use crate::face::memo::Memo;
use crate::face::svg::{self, DrawRequest, Drawing, Origin};
use crate::files::pdf::is_pdf_name;
use crate::files::{FileKind, FilePath, TEXT_LIMIT, decode_text, extension};
use crate::game::{Ink, Picture};
use crate::units::Size;

/// The pictures of one game, in one ink. Failures are cached too.
#[derive(Default)]
pub struct PictureStore {
    /// By a hash of the reference and the folders searched.
    found: Memo<u128, Result<Arc<OpenedPicture>>>,
    /// By file, since several references may lead to one.
    opened: Memo<FilePath, Result<Arc<OpenedPicture>>>,
}

pub enum OpenedPicture {
    SvgFile(SvgFile),
    Photo(PhotoFile),
    Page(PageFile),
}

/// An SVG picture.
pub struct SvgFile {
    origin: Origin,
    pub size: Size,
    /// By the scale that they were drawn for, or by `None` if that made no difference.
    drawings: Mutex<HashMap<Option<u32>, Arc<Drawing>>>,
}

/// A raster image, with each version of it that has been prepared.
pub struct PhotoFile {
    pub name: String,
    pub photo: Photo,
    data: PhotoData,
    ground: OnceLock<Option<Ground>>,
    prepared: Memo<Recipe, Result<Arc<PreparedPhoto>>>,
}

enum PhotoData {
    Embedded(Vec<u8>),
    /// Read again when its pixels are needed, so that a deck's photos are not all in memory at
    /// once.
    File(FilePath),
}

impl PictureStore {
    /// `file` is a path, to be looked for in `folders`, or a `data:` address.
    pub fn open(
        &self,
        renderer: &Renderer,
        file: &str,
        folders: &[&FilePath],
    ) -> Result<Arc<OpenedPicture>> {
        let key = folders
            .iter()
            .fold(xxh3_128(file.as_bytes()), |key, folder| {
                key.rotate_left(7) ^ xxh3_128(folder.as_bytes())
            });
        self.found
            .get(key, || self.resolve(renderer, file, folders))
    }

    /// Opens a reference that has not been seen before.
    fn resolve(
        &self,
        renderer: &Renderer,
        file: &str,
        folders: &[&FilePath],
    ) -> Result<Arc<OpenedPicture>> {
        if file.starts_with("data:") {
            return open_embedded(file, folders[0]);
        }
        let find = |name: &str| renderer.files.find(name, folders, FileKind::Picture);
        if let Some((name, values)) = renderer.templates.filled_arguments.get(file) {
            let path = find(name)?;
            let (text, origin) = renderer
                .templates
                .render(&path, FileKind::Picture, values)?;
            let text = text + crate::face::design::filled::TRAILER;
            return open_vector(&origin.source.name, text.as_bytes(), origin.folder.clone());
        }
        // An SVG editor writes a space in a file's name as %20.
        let path = find(file).or_else(|missing| {
            let decoded = percent_encoding::percent_decode_str(file).decode_utf8_lossy();
            find(&decoded).map_err(|_| missing)
        })?;
        if is_pdf_name(file) {
            let pdf = renderer.files.pdf(&path)?;
            let index = pdf.index_of(file)?;
            return Ok(Arc::new(OpenedPicture::Page(PageFile::new(pdf, index))));
        }
        self.opened
            .get(path.resolved(), || open_file(renderer, &path))
    }
}

fn open_file(renderer: &Renderer, path: &FilePath) -> Result<Arc<OpenedPicture>> {
    let name = path.to_string();
    let bytes = renderer.files.read(path, FileKind::Picture)?;
    match extension(&name).as_str() {
        "svg" => open_vector(&name, &bytes, path.parent()),
        "svgz" => open_vector(&name, &gunzip(&name, &bytes)?, path.parent()),
        _ => {
            let photo = Photo::open(&name, &bytes)?;
            Ok(Arc::new(OpenedPicture::Photo(PhotoFile {
                name,
                photo,
                data: PhotoData::File(path.clone()),
                ground: OnceLock::new(),
                prepared: Memo::default(),
            })))
        }
    }
}

/// Decompresses an `.svgz` file, up to the limit on text.
fn gunzip(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    run_codec(name, || {
        Ok(flate2::read::GzDecoder::new(bytes)
            .take(TEXT_LIMIT as u64 + 1)
            .read_to_end(&mut text)?)
    })?;
    if text.len() > TEXT_LIMIT {
        return Err(
            Finding::limit(format!("`{name}` unpacks to more than 32 MB"))
                .hint("make it simpler")
                .into(),
        );
    }
    Ok(text)
}

/// Opens a `data:` URL. An SVG in it looks for its own pictures in `folder`.
fn open_embedded(address: &str, folder: &FilePath) -> Result<Arc<OpenedPicture>> {
    const NAME: &str = "the embedded picture";
    let damaged = || {
        Finding::invalid("the embedded picture is damaged")
            .hint("embed it again, or link to its file")
    };
    let url = data_url::DataUrl::process(address).map_err(|_| damaged())?;
    let (bytes, _) = url.decode_to_vec().map_err(|_| damaged())?;
    if url.mime_type().subtype.starts_with("svg") {
        return open_vector(NAME, &bytes, folder.clone());
    }
    let photo = Photo::open(NAME, &bytes)?;
    Ok(Arc::new(OpenedPicture::Photo(PhotoFile {
        name: NAME.into(),
        photo,
        data: PhotoData::Embedded(bytes),
        ground: OnceLock::new(),
        prepared: Memo::default(),
    })))
}

fn open_vector(name: &str, bytes: &[u8], folder: FilePath) -> Result<Arc<OpenedPicture>> {
    let origin = Origin::new(Source::new(name, decode_text(bytes)), folder);
    let size = svg::natural_size(&origin.source.text, &origin)?;
    Ok(Arc::new(OpenedPicture::SvgFile(SvgFile {
        origin,
        size,
        drawings: Mutex::default(),
    })))
}

impl SvgFile {
    /// `scale` is the millimetres in one of its units, and `depth` the number of pictures around
    /// it.
    pub fn draw(&self, renderer: &Renderer, scale: f32, depth: usize) -> Result<Arc<Drawing>> {
        // Scales that differ only by rounding share a drawing, so the mantissa is cut short and
        // rounded up.
        const DROPPED_BITS: u32 = 11;
        let key = (scale.to_bits() >> DROPPED_BITS) + 1;
        let drawings = || self.drawings.lock().expect("no holder panics");
        let known = [None, Some(key)]
            .iter()
            .find_map(|key| drawings().get(key).cloned());
        if let Some(drawing) = known {
            return Ok(drawing);
        }
        // No lock is held while drawing: a picture may hold itself, and must then meet the limit on
        // depth.
        let task = DrawRequest {
            scale: f32::from_bits(key << DROPPED_BITS),
            depth,
            ..DrawRequest::new(renderer, &self.origin, None)
        };
        let drawing = Arc::new(svg::draw(&self.origin.source.text, &task)?);
        Ok(drawings()
            .entry(drawing.depends_on_scale.then_some(key))
            .or_insert(drawing)
            .clone())
    }
}

impl PhotoFile {
    fn bytes(&self, renderer: &Renderer) -> Result<Cow<'_, [u8]>> {
        match &self.data {
            PhotoData::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
            PhotoData::File(path) => renderer.files.read(path, FileKind::Picture),
        }
    }

    /// `None` if it cannot be read, which preparing it will report.
    pub fn ground(&self, renderer: &Renderer) -> Option<Ground> {
        // By a hash of the file, so that a preview does not decode it again on every save.
        static KNOWN: LazyLock<Memo<u128, Option<Ground>>> = LazyLock::new(Memo::default);
        *self.ground.get_or_init(|| {
            let bytes = self.bytes(renderer).ok()?;
            KNOWN.get(xxh3_128(&bytes), || {
                self.photo.ground(&self.name, &bytes).ok()
            })
        })
    }

    /// The photo at `size` pixels, with `options` and the renderer's ink applied.
    pub fn prepare(
        &self,
        renderer: &Renderer,
        options: &Picture,
        size: (u32, u32),
    ) -> Result<Arc<PreparedPhoto>> {
        let recipe = recipe(options, size, renderer.ink);
        self.prepared.get(recipe.clone(), || {
            check_size_count(&self.name, self.prepared.count(), self.photo.size)?;
            let bytes = self.bytes(renderer)?;
            recent((xxh3_128(&bytes), recipe), || {
                self.photo
                    .prepare(&self.name, &bytes, options, size, renderer.ink)
            })
        })
    }
}

/// Each of a picture's `sizes` costs a decoding, and a template can ask for thousands.
pub fn check_size_count(name: &str, sizes: usize, (width, height): (u32, u32)) -> Result<()> {
    const ALWAYS_ALLOWED: usize = 64;
    let pixels = sizes as u64 * u64::from(width) * u64::from(height);
    if sizes > ALWAYS_ALLOWED && pixels > 4 * PIXEL_LIMIT {
        let message = format!("`{name}` is shown at too many different sizes");
        let hint = "show it at a few sizes, or use a smaller picture";
        return Err(Finding::limit(message).hint(hint).into());
    }
    Ok(())
}

/// All that is done to a photo: its options, its new size and the ink.
pub type Recipe = (String, (u32, u32), Ink);

pub fn recipe(options: &Picture, size: (u32, u32), ink: Ink) -> Recipe {
    // These options move the picture, but do not change its pixels.
    let changes = Picture {
        file: String::new(),
        fit: None,
        bleed: None,
        ..options.clone()
    };
    (changes.reference(), size, ink)
}

/// By a hash of the file and the recipe, least recently used first.
type Recent = IndexMap<(u128, Recipe), Arc<PreparedPhoto>>;

/// An LRU cache that keeps photos from one reading of a game to the next, so that a preview does
/// not decode them again on every save.
pub fn recent(
    key: (u128, Recipe),
    prepare: impl FnOnce() -> Result<PreparedPhoto>,
) -> Result<Arc<PreparedPhoto>> {
    const CACHE_CAPACITY: usize = 500;
    static RECENT: LazyLock<Mutex<Recent>> = LazyLock::new(Mutex::default);
    let cache = || RECENT.lock().expect("no holder panics");
    let known = cache().shift_remove(&key);
    let prepared = match known {
        Some(known) => known,
        None => Arc::new(prepare()?),
    };
    let mut cache = cache();
    cache.insert(key, prepared.clone());
    if cache.len() > CACHE_CAPACITY {
        cache.shift_remove_index(0);
    }
    Ok(prepared)
}
