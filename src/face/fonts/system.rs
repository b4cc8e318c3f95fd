//! The machine's own fonts. They are scanned only when a game needs one.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use fontdb::{Database, FaceInfo, ID};

use super::{Font, FontVariant, coverage};

static SYSTEM: LazyLock<Mutex<System>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    Mutex::new(System {
        database,
        coverage: HashMap::new(),
        loaded: HashMap::new(),
    })
});

/// The installed fonts. Coverage is read from the files in place, so only a face that is chosen
/// gets loaded.
struct System {
    database: Database,
    /// By face and block of characters.
    coverage: HashMap<(ID, u32), u128>,
    /// `None` for a face that cannot be parsed.
    loaded: HashMap<ID, Option<Arc<Font>>>,
}

/// The face of a family that is nearest to `wanted`.
pub fn by_family(family: &str, wanted: FontVariant) -> Option<Arc<Font>> {
    let mut system = SYSTEM.lock().expect("no holder panics");
    let named = |face: &FaceInfo| {
        face.families
            .iter()
            .any(|(name, _)| name.eq_ignore_ascii_case(family))
    };
    system
        .nearest_first(wanted, named)
        .into_iter()
        .find_map(|id| Some(system.load(id)?.styled(wanted)))
}

/// A font that has all of these characters.
pub fn by_characters(all: &[char], wanted: FontVariant) -> Option<Arc<Font>> {
    let mut system = SYSTEM.lock().expect("no holder panics");
    // A last-resort font has a box for every character.
    let mut faces =
        system.nearest_first(wanted, |face| !face.post_script_name.contains("LastResort"));
    // Kufi is for headings, and comes early in the alphabet.
    faces.sort_by_key(|id| {
        system
            .database
            .face(*id)
            .is_some_and(|face| face.post_script_name.contains("Kufi"))
    });
    for id in faces {
        if all.iter().all(|c| system.has(id, *c))
            && let Some(font) = system.load(id)
            && all.iter().any(|c| font.draws(*c))
        {
            return Some(font.styled(wanted));
        }
    }
    None
}

impl System {
    /// The faces that pass `keep`, best match first. Ties go by name, so that the choice does not
    /// depend on the order of a folder.
    fn nearest_first(&self, wanted: FontVariant, keep: impl Fn(&FaceInfo) -> bool) -> Vec<ID> {
        let mut faces: Vec<&FaceInfo> = self.database.faces().filter(|face| keep(face)).collect();
        faces.sort_by_key(|face| {
            let distance = wanted.distance(face.weight.0, face.style != fontdb::Style::Normal);
            (
                face.stretch != fontdb::Stretch::Normal,
                distance,
                &face.post_script_name,
            )
        });
        faces.iter().map(|face| face.id).collect()
    }

    fn has(&mut self, id: ID, c: char) -> bool {
        let block = c as u32 / coverage::BLOCK;
        let read = || {
            self.database
                .with_face_data(id, |data, index| coverage::block(data, index, block))
                .unwrap_or(0)
        };
        let bits = *self.coverage.entry((id, block)).or_insert_with(read);
        coverage::contains(bits, c)
    }

    fn load(&mut self, id: ID) -> Option<Arc<Font>> {
        let parse = |data: &[u8], index| Font::parse(Arc::new(Cow::Owned(data.to_vec())), index);
        self.loaded
            .entry(id)
            .or_insert_with(|| self.database.with_face_data(id, parse).flatten())
            .clone()
    }
}
