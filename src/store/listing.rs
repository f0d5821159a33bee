//! The files in one of a store's folders, and the stamps that tell when any has changed.

use std::ffi::OsString;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::project::Layer;
use crate::sys::problem::Problem;
use crate::sys::{self, clock};

/// Longer than one tick of the clock that stamps files.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);

/// Stands for the state of a set of files: equal fingerprints mean equal content.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fingerprint {
    pub value: u64,
    /// A file changed so lately that a further change might leave its stamp as it is.
    pub unsettled: bool,
}

impl Fingerprint {
    /// Adds something that has no file stamp. Order does not matter.
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.value = self.value.wrapping_add(sys::hash(bytes));
    }

    /// Adds everything that `other` stands for.
    pub fn absorb(&mut self, other: Self) {
        self.value = self.value.wrapping_add(other.value);
        self.unsettled |= other.unsettled;
    }

    /// Adds a file, or its absence.
    pub fn add_file(&mut self, path: &Path) {
        let name = path.as_os_str().as_encoded_bytes();
        match path.metadata() {
            Ok(metadata) => self.add_stamp(name, &metadata, clock::now().into()),
            Err(_) => self.add(name),
        }
    }

    fn add_stamp(&mut self, name: &[u8], metadata: &Metadata, now: SystemTime) {
        let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        let stamp = modified
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        let tick = if stamp.subsec_nanos() == 0 {
            COARSE_TICK
        } else {
            FINE_TICK
        };
        self.unsettled |= now
            .duration_since(modified)
            .unwrap_or_else(|ahead| ahead.duration())
            < tick;
        let parts = [
            sys::hash(name),
            metadata.len(),
            stamp.as_nanos() as u64,
            sys::files::changed_at(metadata) as u64,
        ];
        self.add(parts.map(u64::to_le_bytes).as_flattened());
    }
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// In order.
    pub names: Vec<OsString>,
    pub problems: Vec<Problem>,
}

impl Listing {
    /// The files in `folder` of `layer` that end in `extension`, stamped into `fingerprint`.
    pub fn of(
        layer: &Layer,
        folder: &str,
        extension: &str,
        mut fingerprint: Option<&mut Fingerprint>,
    ) -> Self {
        let mut listing = Self::default();
        let entries = layer
            .path(folder)
            .and_then(|path| match std::fs::read_dir(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                other => other
                    .map(Some)
                    .map_err(|error| Problem::new(&path, None, error)),
            });
        let entries = entries.unwrap_or_else(|problem| {
            listing.problems.push(problem);
            None
        });
        let now = clock::now().into();
        for entry in entries.into_iter().flatten().flatten() {
            let name = entry.file_name();
            let wanted = Path::new(&name)
                .extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(extension));
            // Dot files are editors' locks and macOS's `._` companions.
            if !wanted || name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            let linked = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if linked && let Err(problem) = layer.admit(entry.path()) {
                listing.problems.push(problem);
                continue;
            }
            if let Some(fingerprint) = fingerprint.as_deref_mut() {
                match entry.metadata() {
                    Ok(metadata) if !linked => {
                        fingerprint.add_stamp(name.as_encoded_bytes(), &metadata, now)
                    }
                    _ => fingerprint.add_file(&entry.path()),
                }
            }
            listing.names.push(name);
        }
        listing.names.sort_unstable();
        listing
    }
}
