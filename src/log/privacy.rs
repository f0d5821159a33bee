//! Keeps what is one person's out of git, and what is the team's in it.

use anyhow::{Result, bail, ensure};

use crate::store::Project;
use crate::sys::relative::file_name;
use crate::sys::{files, paths, secrets};

/// Refuses an entry for the shared log that gives away a secret or a home folder.
pub fn ensure_shareable(entry: &str) -> Result<()> {
    if let Some(secret) = secrets::find(entry).iter().find(|secret| secret.certain) {
        bail!(
            "the log is shared, and this looks like {}; say where it is kept instead",
            secret.kind
        );
    }
    // A home such as `/root` names nobody, and is as likely to be a container's.
    let home = paths::home().filter(|home| home.components().count() > 2);
    let is_named_in = |home: &str| {
        let mut rests = entry.split(home).skip(1);
        rests.any(|rest| !rest.starts_with(|next: char| next.is_alphanumeric()))
    };
    ensure!(
        !home.is_some_and(|home| is_named_in(&home.to_string_lossy())),
        "the log is shared, and this names your home folder; write `~`, or add `--local` if it is true of this machine only"
    );
    Ok(())
}

/// Has git ignore `name`, through the clone's own exclude file so that no shared file changes.
pub fn keep_out_of_git(project: &Project, name: &str) -> Result<()> {
    let Some(checkout) = &project.checkout else {
        return Ok(());
    };
    let path = project.root.join(name);
    if checkout.ignores(&path) {
        return Ok(());
    }
    ensure!(
        !checkout.tracks(&path),
        "git tracks {name}, so the entry would be shared; run `git rm --cached {name}` first"
    );
    let pattern = file_name(name);
    files::update(&checkout.common_dir.join("info/exclude"), |old| {
        let old = old.unwrap_or_default();
        Ok(match old.lines().any(|line| line.trim() == pattern) {
            true => old.to_owned(),
            false if old.is_empty() || old.ends_with('\n') => format!("{old}{pattern}\n"),
            false => format!("{old}\n{pattern}\n"),
        })
    })?;
    Ok(())
}

/// Refuses to create an archive that the team would never get, or that would replace theirs.
pub fn ensure_new_archive_is_kept(project: &Project, log: &str, archive: &str) -> Result<()> {
    let Some(checkout) = &project.checkout else {
        return Ok(());
    };
    let (path, log) = (project.root.join(archive), project.root.join(log));
    if checkout.tracks(&path) {
        bail!(
            "git has {archive} but this work tree does not; restore it, or add it to the sparse checkout"
        );
    }
    ensure!(
        !checkout.ignores(&path) || checkout.ignores(&log),
        "git ignores {archive}, so the entries would be lost to every other clone; stop ignoring it first"
    );
    Ok(())
}
