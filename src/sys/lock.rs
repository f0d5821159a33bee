//! Locks between processes. The system drops them when their holder dies, so none goes stale.

use std::cell::RefCell;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

const FOLDER_PATIENCE: Duration = Duration::from_secs(20);
const RETRY_PAUSE: Duration = Duration::from_micros(500);

thread_local! {
    static HELD: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

/// Locks `file` until it is closed, giving up after `patience`.
pub fn file(file: &File, patience: Duration) -> io::Result<()> {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                std::thread::sleep(RETRY_PAUSE);
            }
            Err(TryLockError::WouldBlock) => {
                return Err(io::Error::new(
                    io::ErrorKind::TimedOut,
                    "another process holds the lock",
                ));
            }
            // Some network file systems have no locks; writes there are still atomic.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(()),
        }
    }
}

/// The sole right to change the files of one folder, until dropped.
#[must_use]
pub struct FolderLock(Option<(PathBuf, File)>);

/// Creates `path` if need be, and locks it. A thread may lock a folder that it already holds.
pub fn folder(path: &Path) -> Result<FolderLock> {
    fs_err::create_dir_all(path)?;
    let path = dunce::canonicalize(path)?;
    if HELD.with_borrow(|held| held.contains(&path)) {
        return Ok(FolderLock(None));
    }
    let handle = open_handle(&path)
        .and_then(|handle| file(&handle, FOLDER_PATIENCE).map(|()| handle))
        .with_context(|| format!("cannot lock {}", path.display()))?;
    HELD.with_borrow_mut(|held| held.push(path.clone()));
    Ok(FolderLock(Some((path, handle))))
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.0 {
            HELD.with_borrow_mut(|held| held.retain(|other| other != path));
        }
    }
}

/// Locking the folder itself leaves no file in the user's tree.
#[cfg(unix)]
fn open_handle(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder, so a file in the user's temporary folder stands for it.
#[cfg(not(unix))]
fn open_handle(folder: &Path) -> io::Result<File> {
    let name = format!("precept-{:016x}.lock", super::hash_path(folder));
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(std::env::temp_dir().join(name))
}
