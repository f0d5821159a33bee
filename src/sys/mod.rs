//! The machine: files, paths, git and the clock. Nothing here knows about rules.

pub mod arguments;
pub mod clock;
pub mod fields;
pub mod files;
pub mod finding;
pub mod git;
pub mod glob;
pub mod json;
pub mod lock;
pub mod parallel;
pub mod paths;
pub mod problem;
pub mod relative;
pub mod secrets;
pub mod text;
pub mod words;
pub mod wsl;

/// A fast hash that is the same in every process, for names and change detection.
pub fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes.as_ref())
}

pub fn hash_path(path: &std::path::Path) -> u64 {
    hash(path.as_os_str().as_encoded_bytes())
}
