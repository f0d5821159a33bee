//! Small records that hooks carry from one call to the next, one JSON file each.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::State;
use crate::sys::{self, lock};

pub(super) const AREA: &str = "memory";
/// Stands beside the projects' folders, and is pruned as they are.
const SHARED: &str = "shared";
/// A holder needs well under a millisecond; this covers one that the system has paused.
const PATIENCE: Duration = Duration::from_millis(500);

/// A kind of record. Give it `#[serde(default)]`, so that it outlives an upgrade.
pub trait Record: Serialize + DeserializeOwned + Default {
    const NAME: &str;
}

/// The records of one agent, one conversation or the whole project. The default remembers nothing.
#[derive(Debug, Clone, Default)]
pub struct Memory {
    prefix: Option<PathBuf>,
}

pub struct Updated<R> {
    pub outcome: R,
    /// False when the change could not be kept, so the next call will not see it.
    pub saved: bool,
}

impl State {
    /// The memory of one subagent, or with no `agent`, of the conversation itself. It is the same
    /// in every project, since a conversation may move between them.
    pub fn memory(&self, session: &str, agent: Option<&str>) -> Memory {
        let owner = sys::hash(format!("{session}\0{}", agent.unwrap_or_default()));
        self.shared(&format!("{owner:016x}"))
    }

    /// The memory that all of the user's projects share.
    pub fn user_memory(&self) -> Memory {
        self.shared("user")
    }

    fn shared(&self, owner: &str) -> Memory {
        let folder = self.folder().map(|own| own.with_file_name(SHARED));
        Memory {
            prefix: folder.map(|folder| folder.join(AREA).join(owner)),
        }
    }

    /// The memory that all of the project's conversations share.
    pub fn project_memory(&self) -> Memory {
        Memory {
            prefix: self.path(AREA, "project"),
        }
    }
}

impl Memory {
    /// The record as it stands. This creates no file.
    pub fn read<T: Record>(&self) -> T {
        let bytes = self
            .file::<T>()
            .and_then(|path| read_locked(&mut File::open(path).ok()?).ok());
        bytes
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Runs `change` on the record under its lock; on a blank one if it cannot be read.
    pub fn update<T: Record, R>(&self, change: impl FnOnce(&mut T) -> R) -> Updated<R> {
        let opened = self.file::<T>().and_then(|path| {
            let mut file =
                super::open_private(&path, OpenOptions::new().read(true).write(true)).ok()?;
            Some((read_locked(&mut file).ok()?, file))
        });
        let stored = opened
            .as_ref()
            .and_then(|(bytes, _)| serde_json::from_slice(bytes).ok());
        let mut record: T = stored.unwrap_or_default();
        let outcome = change(&mut record);
        let saved =
            opened.is_some_and(|(old, mut file)| overwrite(&mut file, &old, &record).is_ok());
        Updated { outcome, saved }
    }

    /// The time by the clock that stamps files, in nanoseconds since 1970. That clock may lag the
    /// system's by a tick. Linux brings it up to date for a file whose stamp has just been looked at.
    pub fn file_time(&self) -> Option<i64> {
        let path = self.prefix.as_ref()?.with_extension("clock");
        let mut file = super::open_private(&path, OpenOptions::new().write(true)).ok()?;
        let mut stamp = || file.write_all(b" ").and_then(|()| file.metadata()).ok();
        stamp()
            .and(stamp())
            .map(|metadata| sys::files::changed_at(&metadata))
    }

    fn file<T: Record>(&self) -> Option<PathBuf> {
        Some(self.prefix.as_ref()?.with_extension(T::NAME))
    }
}

fn read_locked(file: &mut File) -> io::Result<Vec<u8>> {
    lock::file(file, PATIENCE)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// One write, padded to the old length: a kill cannot fall between it and a truncation, and a
/// rename over the old file would make ext4 flush to disk.
fn overwrite(file: &mut File, old: &[u8], record: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(record)?;
    bytes.resize(bytes.len().max(old.len()), b' ');
    if bytes == old {
        return Ok(());
    }
    file.rewind()?;
    file.write_all(&bytes)
}
