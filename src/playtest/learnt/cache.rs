//! Keeps trained members in the user's cache folder, by a hash of all that they depend on.
//!
//! Training is deterministic, so the cache changes no answer. Whatever goes wrong here is passed
//! over, and only costs the time of training again.

use std::io::Write;
use std::path::PathBuf;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::{Limits, MEMBERS, Member};
use crate::files::FileKind;
use crate::game::Game;

/// The files that can bear on how a game is played.
const KINDS: [FileKind; 3] = [FileKind::Game, FileKind::Spreadsheet, FileKind::Script];
/// The oldest are removed beyond so many. Each takes about a megabyte.
const MAX_ENTRIES: usize = 100;
const CHECKSUM_BYTES: usize = 16;

pub struct Entry {
    folder: PathBuf,
    key: u128,
}

impl Entry {
    /// `game` must have had its rules loaded, so that its script is among its files.
    pub fn of(game: &Game, counts: &[usize], seed: u64, limits: Limits) -> Option<Entry> {
        let mut hash = Xxh3::new();
        let mut add = |bytes: &[u8]| hash.update(&xxh3_128(bytes).to_le_bytes());
        // Any other build of the program may learn otherwise.
        let program = std::env::current_exe().ok()?.metadata().ok()?;
        let build = (program.len(), program.modified().ok()?);
        add(format!("{:?}", (build, &game.selection, counts, seed, limits)).as_bytes());
        for path in game.files().touched() {
            let name = path.to_string();
            if let Some(kind) = KINDS.into_iter().find(|kind| kind.accepts(&name))
                && let Ok(bytes) = game.files().read(&path, kind)
            {
                add(&bytes);
            }
        }
        // Rows may also come from the names of pictures.
        for row in game.components.iter().flat_map(|part| part.rows.iter()) {
            add(format!("{} {} {}", row.key, row.count, row.fields.to_json()).as_bytes());
        }
        let folder = match std::env::var_os("GAMEPRESS_CACHE") {
            Some(folder) if !folder.is_empty() => folder.into(),
            _ => dirs::cache_dir()?.join("gamepress"),
        };
        Some(Entry {
            folder: folder.join("bots"),
            key: hash.digest128(),
        })
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{:032x}.bot", self.key))
    }

    /// It covers the key too, so that a file under another's name is not taken for it.
    fn checksum(&self, body: &[u8]) -> [u8; CHECKSUM_BYTES] {
        (xxh3_128(body) ^ self.key).to_le_bytes()
    }

    pub fn load(&self) -> Option<Vec<Member>> {
        let bytes = std::fs::read(self.path()).ok()?;
        let (checksum, body) = bytes.split_at_checked(CHECKSUM_BYTES)?;
        if checksum != self.checksum(body) {
            return None;
        }
        let members: Vec<Member> = postcard::from_bytes(body).ok()?;
        (members.len() == MEMBERS).then_some(members)
    }

    pub fn store(&self, members: &[Member]) {
        if self.try_store(members).is_some() {
            self.remove_oldest();
        }
    }

    fn try_store(&self, members: &[Member]) -> Option<()> {
        let body = postcard::to_allocvec(members).ok()?;
        std::fs::create_dir_all(&self.folder).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder).ok()?;
        file.write_all(&self.checksum(&body)).ok()?;
        file.write_all(&body).ok()?;
        file.persist(self.path()).ok().map(drop)
    }

    fn remove_oldest(&self) {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten();
        let mut dated: Vec<_> = entries
            .flatten()
            .filter(|entry| entry.path().extension().is_some_and(|end| end == "bot"))
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        dated.sort();
        for (_, path) in dated.iter().rev().skip(MAX_ENTRIES) {
            let _ = std::fs::remove_file(path);
        }
    }
}

/// Serialises a table with a value for each row of the network, nearly all of which are zero.
pub mod sparse {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::playtest::learnt::features::ROWS_PER_TABLE;

    pub fn serialize<T, S>(table: &[T], serializer: S) -> Result<S::Ok, S::Error>
    where
        T: Serialize + Default + PartialEq,
        S: Serializer,
    {
        let rows = table.iter().enumerate();
        let used: Vec<_> = rows.filter(|(_, value)| **value != T::default()).collect();
        used.serialize(serializer)
    }

    pub fn deserialize<'de, T, D>(deserializer: D) -> Result<Vec<T>, D::Error>
    where
        T: Deserialize<'de> + Default + Clone,
        D: Deserializer<'de>,
    {
        let mut table = vec![T::default(); 2 * ROWS_PER_TABLE];
        for (row, value) in Vec::<(usize, T)>::deserialize(deserializer)? {
            let slot = table.get_mut(row);
            *slot.ok_or_else(|| D::Error::custom("no such row"))? = value;
        }
        Ok(table)
    }
}
