//! Reads each picture once, however many pieces show it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::Hash;
use std::io::Read;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use indexmap::IndexMap;
use xxhash_rust::xxh3::xxh3_128;

use super::decode::{PIXEL_LIMIT, Photo, attempt};
use super::photo::Prepared;
use crate::diag::{Finding, Result, Source};
use crate::face::Renderer;
use crate::face::svg::{self, Drawing, Origin, Task};
use crate::files::{FilePath, Kind, TEXT_LIMIT, decode_text, extension};
use crate::game::{Ink, Picture};
use crate::units::Size;

/// Values made at most once, by the first thread that asks.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `make` must not ask for the same key.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = self
            .0
            .lock()
            .expect("no holder panics")
            .entry(key)
            .or_default()
            .clone();
        slot.get_or_init(make).clone()
    }
}

#[derive(Default)]
pub struct Store {
    found: Memo<u128, Result<Arc<Opened>>>,
    opened: Memo<FilePath, Result<Arc<Opened>>>,
}

pub enum Opened {
    Vector(Vector),
    Photo(PhotoFile),
}

pub struct Vector {
    origin: Origin,
    pub size: Size,
    /// By the scale that they were drawn for, or by `None` if that made no difference.
    drawings: Mutex<HashMap<Option<u32>, Arc<Drawing>>>,
}

pub struct PhotoFile {
    pub name: String,
    pub photo: Photo,
    /// A file is read again when its pixels are needed, so that a deck's photos are not all in memory at once.
    bytes: std::result::Result<Vec<u8>, FilePath>,
    prepared: Memo<Recipe, Result<Arc<Prepared>>>,
}

impl Store {
    /// `file` is a path, to be looked for in `folders`, or a `data:` address.
    pub fn open(
        &self,
        renderer: &Renderer,
        file: &str,
        folders: &[&FilePath],
    ) -> Result<Arc<Opened>> {
        let key = folders
            .iter()
            .fold(xxh3_128(file.as_bytes()), |key, folder| {
                key.rotate_left(7) ^ xxh3_128(folder.as_bytes())
            });
        self.found.get(key, || {
            if file.starts_with("data:") {
                return open_embedded(file, folders[0]);
            }
            let find = |name: &str| renderer.files.find(name, folders, Kind::Picture);
            if let Some((name, values)) = renderer.templates.fillings.get(file) {
                let (text, origin) =
                    renderer
                        .templates
                        .render(&find(name)?, Kind::Picture, values)?;
                return open_vector(&origin.source.name, text.as_bytes(), origin.folder.clone());
            }
            // An SVG editor writes a space in a file's name as %20.
            let path = find(file).or_else(|missing| {
                find(&percent_encoding::percent_decode_str(file).decode_utf8_lossy())
                    .map_err(|_| missing)
            })?;
            self.opened.get(path.resolved(), || {
                let name = path.to_string();
                let bytes = renderer.files.read(&path, Kind::Picture)?;
                match extension(&name).as_str() {
                    "svg" => return open_vector(&name, &bytes, path.parent()),
                    "svgz" => return open_vector(&name, &unzipped(&name, &bytes)?, path.parent()),
                    _ => {}
                }
                let photo = Photo::open(&name, &bytes)?;
                Ok(Arc::new(Opened::Photo(PhotoFile {
                    name,
                    photo,
                    bytes: Err(path.clone()),
                    prepared: Memo::default(),
                })))
            })
        })
    }
}

fn unzipped(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    attempt(name, || {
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

fn open_embedded(address: &str, folder: &FilePath) -> Result<Arc<Opened>> {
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
    Ok(Arc::new(Opened::Photo(PhotoFile {
        name: NAME.into(),
        photo,
        bytes: Ok(bytes),
        prepared: Memo::default(),
    })))
}

fn open_vector(name: &str, bytes: &[u8], folder: FilePath) -> Result<Arc<Opened>> {
    let origin = Origin::new(Source::new(name, decode_text(bytes)), folder);
    let size = svg::natural_size(&origin.source.text, &origin)?;
    Ok(Arc::new(Opened::Vector(Vector {
        origin,
        size,
        drawings: Mutex::default(),
    })))
}

impl Vector {
    /// `scale` is the millimetres in one of its units, and `depth` the number of pictures around it.
    pub fn draw(&self, renderer: &Renderer, scale: f32, depth: usize) -> Result<Arc<Drawing>> {
        // Scales that differ only by rounding share a drawing.
        let key = (scale.to_bits() >> 11) + 1;
        let drawings = || self.drawings.lock().expect("no holder panics");
        let known = [None, Some(key)]
            .iter()
            .find_map(|key| drawings().get(key).cloned());
        if let Some(drawing) = known {
            return Ok(drawing);
        }
        // No lock is held while drawing: a picture may hold itself, and must then meet the limit on depth.
        let task = Task {
            renderer,
            origin: &self.origin,
            size: None,
            scale: f32::from_bits(key << 11),
            depth,
            piece: None,
            folders: &[],
        };
        let drawing = Arc::new(svg::draw(&self.origin.source.text, &task)?);
        Ok(drawings()
            .entry(drawing.depends_on_scale.then_some(key))
            .or_insert(drawing)
            .clone())
    }
}

impl PhotoFile {
    pub fn prepare(
        &self,
        renderer: &Renderer,
        options: &Picture,
        size: (u32, u32),
    ) -> Result<Arc<Prepared>> {
        let changes = Picture {
            file: String::new(),
            fit: None,
            bleed: 0.0,
            ..options.clone()
        };
        let recipe = (changes.reference(), size, renderer.ink);
        self.prepared.get(recipe.clone(), || {
            // Each size costs an unpacking, and a template can ask for thousands.
            let sizes = self.prepared.0.lock().expect("no holder panics").len() as u64;
            if sizes > 64
                && sizes * u64::from(self.photo.size.0) * u64::from(self.photo.size.1)
                    > 4 * PIXEL_LIMIT
            {
                let message = format!("`{}` is shown at too many different sizes", self.name);
                return Err(Finding::limit(message)
                    .hint("show it at a few sizes, or use a smaller picture")
                    .into());
            }
            let bytes = match &self.bytes {
                Ok(bytes) => Cow::Borrowed(&bytes[..]),
                Err(path) => renderer.files.read(path, Kind::Picture)?,
            };
            recent((xxh3_128(&bytes), recipe), || {
                self.photo
                    .prepare(&self.name, &bytes, options, size, renderer.ink)
            })
        })
    }
}

/// All that is done to a photo: its options, its new size and the ink.
type Recipe = (String, (u32, u32), Ink);
/// By a hash of the file and the recipe, the last used last.
type Recent = IndexMap<(u128, Recipe), Arc<Prepared>>;

/// Keeps photos from one reading of a game to the next, so that a preview does not unpack them again on every save.
fn recent(
    key: (u128, Recipe),
    prepare: impl FnOnce() -> Result<Prepared>,
) -> Result<Arc<Prepared>> {
    const MOST_KEPT: usize = 500;
    static RECENT: LazyLock<Mutex<Recent>> = LazyLock::new(Mutex::default);
    let kept = || RECENT.lock().expect("no holder panics");
    let known = kept().shift_remove(&key);
    let prepared = known.map_or_else(|| prepare().map(Arc::new), Ok)?;
    let mut kept = kept();
    kept.insert(key, prepared.clone());
    if kept.len() > MOST_KEPT {
        kept.shift_remove_index(0);
    }
    Ok(prepared)
}
