//! Values that are costly to work out, kept for each work tree until their inputs change.
//!
//! The format is postcard, so a cached type cannot use serde's `skip_serializing_if`, `flatten`
//! or `untagged`. A file that is corrupt, or was written by another build, is a miss.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use once_cell::sync::Lazy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::State;
use crate::store::Fingerprint;
use crate::sys;

pub(super) const AREA: &str = "cache";

/// The version alone would not tell two builds from a checkout apart.
static BUILD: Lazy<u64> = Lazy::new(|| {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add_file(&std::env::current_exe().unwrap_or_default());
    fingerprint.value
});

impl State {
    /// The value kept as `name` if its inputs still have this fingerprint; else `build`'s, kept.
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        inputs: Fingerprint,
        build: impl FnOnce() -> T,
    ) -> T {
        self.load(name, inputs.value).unwrap_or_else(|| {
            let value = build();
            if !inputs.unsettled {
                self.save(name, inputs.value, &value);
            }
            value
        })
    }

    /// What `save` kept under this name and key.
    pub fn load<T: DeserializeOwned>(&self, name: &str, key: u64) -> Option<T> {
        let bytes = std::fs::read(self.cache_file(name)?).ok()?;
        let (body, stored) = bytes.split_last_chunk::<8>()?;
        (*stored == seal(body, key)).then(|| postcard::from_bytes(body).ok())?
    }

    /// Keeps `value` in place of whatever had this name. Returns whether it could.
    pub fn save<T: Serialize>(&self, name: &str, key: u64, value: &T) -> bool {
        postcard::to_stdvec(value).is_ok_and(|mut bytes| {
            bytes.extend(seal(&bytes, key));
            self.write_cache(name, &bytes).is_some()
        })
    }

    /// Keeps bytes that a hook streams, so that its memory need not hold them.
    pub fn save_bytes(&self, name: &str, key: u64, bytes: &[u8]) -> bool {
        let seal = seal(&(bytes.len() as u64).to_le_bytes(), key);
        self.write_cache(name, &[bytes, &seal].concat()).is_some()
    }

    /// The file that starts with what `save_bytes` kept, and the length of that.
    pub fn open_bytes(&self, name: &str, key: u64) -> Option<(File, u64)> {
        let (mut file, mut stored) = (File::open(self.cache_file(name)?).ok()?, [0; 8]);
        let length = file.seek(SeekFrom::End(-8)).ok()?;
        file.read_exact(&mut stored).ok()?;
        (stored == seal(&length.to_le_bytes(), key)).then_some((file, length))
    }

    fn write_cache(&self, name: &str, bytes: &[u8]) -> Option<File> {
        let path = self.cache_file(name)?;
        super::create_private_folder(path.parent()?).ok()?;
        let mut scratch = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
        scratch.write_all(bytes).ok()?;
        scratch.persist(path).ok()
    }

    /// An empty file to lock while the value called `name` is being made.
    pub fn lock_file(&self, name: &str) -> Option<std::fs::File> {
        let path = self.cache_file(&format!("{name}-lock"))?;
        super::open_private(&path, std::fs::File::options().create(true).append(true)).ok()
    }

    fn cache_file(&self, name: &str) -> Option<PathBuf> {
        self.path(AREA, &format!("{name}-{:016x}", self.worktree))
    }
}

fn seal(body: &[u8], key: u64) -> [u8; 8] {
    sys::hash(
        [sys::hash(body), key, *BUILD]
            .map(u64::to_le_bytes)
            .as_flattened(),
    )
    .to_le_bytes()
}
