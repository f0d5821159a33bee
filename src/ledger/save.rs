//! Writing changed decisions to their files. Only the keys that differ are rewritten.

use anyhow::{Result, ensure};

use crate::store::{Decision, Project};
use crate::sys::{files, json, paths};

/// Saves pairs of a decision as it was and as it is.
pub(super) fn all(
    project: &Project,
    changed: &[(Option<Decision>, Option<&Decision>)],
) -> Result<()> {
    // No file may change if another cannot.
    for file in changed.iter().filter_map(|(_, new)| Some(&(*new)?.file)) {
        let is_read_only = file
            .metadata()
            .is_ok_and(|own| own.permissions().readonly());
        ensure!(!is_read_only, "{} is read-only", file.display());
    }
    for pair in changed {
        match pair {
            (Some(old), Some(new)) => update(project, old, new)?,
            (Some(old), None) => fs_err::remove_file(&old.file)?,
            (None, Some(new)) => create(new, &(serde_json::to_string_pretty(new)? + "\n"))?,
            (None, None) => {}
        }
    }
    Ok(())
}

fn create(decision: &Decision, content: &str) -> Result<()> {
    let file = &decision.file;
    ensure!(
        files::create(file, content)?,
        "{} is in the way",
        file.display()
    );
    Ok(())
}

fn update(project: &Project, old: &Decision, new: &Decision) -> Result<()> {
    if new.file != old.file {
        paths::inside(project.top(), &new.file)?;
        new.file.parent().map(fs_err::create_dir_all).transpose()?;
        create(new, &crate::sys::text::read(&old.file)?.unwrap_or_default())?;
    }
    let (before, after) = (keys_of(old)?, keys_of(new)?);
    json::update(&new.file, |object| {
        object.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
        let changed = after.into_iter();
        object.extend(changed.filter(|(key, value)| before.get(key) != Some(value)));
        Ok(())
    })?;
    Ok(())
}

fn keys_of(decision: &Decision) -> Result<json::Object> {
    Ok(serde_json::from_value(serde_json::to_value(decision)?)?)
}
