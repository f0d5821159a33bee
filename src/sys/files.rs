//! Changing users' files: under a lock, atomically, and keeping their form, mode, owner and links.
//!
//! These follow symlinks. Pass a path in a project through `paths::inside` first.

use std::fs::{File, Metadata};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{lock, text};

/// One name serves a folder, whose lock is held, so a killed writer leaves at most one stray file.
const SCRATCH_NAME: &str = ".precept.tmp";

/// Replaces the file's text with what `change` makes of it (`None`: there is no file yet).
/// Returns whether anything changed.
pub fn update(path: &Path, change: impl FnOnce(Option<&str>) -> Result<String>) -> Result<bool> {
    let (folder, target) = destination(path)?;
    let _lock = lock::folder(&folder)?;
    let old = text::read_with_form(&target)?;
    let old_text = old.as_ref().map(|(text, _)| text.as_str());
    let new = change(old_text)?;
    if old_text == Some(&new) {
        return Ok(false);
    }
    let form = old.map(|(_, form)| form).unwrap_or_default();
    write(&target, &form.encode(&new))?;
    Ok(true)
}

/// Writes a new file, and leaves one that exists alone. Returns whether it wrote.
pub fn create(path: &Path, content: &str) -> Result<bool> {
    let (folder, target) = destination(path)?;
    let _lock = lock::folder(&folder)?;
    if target.symlink_metadata().is_ok() {
        return Ok(false);
    }
    write(&target, content.as_bytes())?;
    Ok(true)
}

/// Writes `bytes` whole or not at all, over whatever is there. A file that must stay the same file,
/// for its hard links or its owner, is overwritten in place once a full copy is safe beside it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let (folder, target) = destination(path)?;
    let _lock = lock::folder(&folder)?;
    let old = target.metadata().ok();
    let is_read_only = old.as_ref().is_some_and(|old| old.permissions().readonly());
    ensure!(!is_read_only, "{} is read-only", path.display());
    let scratch = folder.join(SCRATCH_NAME);
    let _ = std::fs::remove_file(&scratch);
    let written = File::create_new(&scratch).and_then(|mut file| {
        let can_replace = old.as_ref().is_none_or(|old| can_stand_in(&file, old));
        if let Some(old) = &old {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        if can_replace {
            return std::fs::rename(&scratch, &target);
        }
        let mut original = File::options().write(true).open(&target)?;
        // The part that needs more room goes first, so that a full disk changes none of the old text.
        let length = original.seek(SeekFrom::End(0))?;
        let added = bytes.get(length as usize..).unwrap_or_default();
        original
            .write_all(added)
            .inspect_err(|_| drop(original.set_len(length)))?;
        original.rewind()?;
        original.write_all(bytes)?;
        original.set_len(bytes.len() as u64)?;
        original.sync_all()?;
        std::fs::remove_file(&scratch)
    });
    if written.is_err() {
        let _ = std::fs::remove_file(&scratch);
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Gives `new` the old file's owner, and says whether that makes it a full replacement.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() < 2 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn can_stand_in(_: &File, _: &Metadata) -> bool {
    true
}

/// The folder and file that a write to `path` really changes.
fn destination(path: &Path) -> Result<(PathBuf, PathBuf)> {
    let target = if path.is_symlink() {
        dunce::canonicalize(path).with_context(|| format!("{} is a broken link", path.display()))?
    } else {
        std::path::absolute(path)?
    };
    let folder = target
        .parent()
        .with_context(|| format!("{} is not a file", path.display()))?;
    Ok((folder.to_owned(), target))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn an_update_keeps_the_link_the_mode_and_the_form() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        std::fs::write(&real, "\u{feff}one\r\n").unwrap();
        std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();

        assert!(update(&link, |old| Ok(format!("{}two\n", old.unwrap()))).unwrap());

        assert!(link.is_symlink());
        assert_eq!(
            std::fs::read_to_string(&real).unwrap(),
            "\u{feff}one\r\ntwo\r\n"
        );
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert!(!create(&link, "other").unwrap());
    }
}

/// When the file last changed, in nanoseconds since 1970. Unlike the modification time, this is not
/// set back by `cp -p`, `mv` or `tar`.
#[cfg(unix)]
pub fn changed_at(metadata: &std::fs::Metadata) -> i64 {
    use std::os::unix::fs::MetadataExt;
    metadata.ctime().saturating_mul(1_000_000_000) + metadata.ctime_nsec()
}

#[cfg(not(unix))]
pub fn changed_at(metadata: &std::fs::Metadata) -> i64 {
    let modified = metadata.modified().unwrap_or(std::time::UNIX_EPOCH);
    modified
        .duration_since(std::time::UNIX_EPOCH)
        .unwrap_or_default()
        .as_nanos() as i64
}
