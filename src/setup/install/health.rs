//! `doctor`'s checks of the installation: the plugin, its binary's version, and WSL.

use std::path::Path;
use std::process::{Command, Stdio};

use serde::Serialize;

use super::registry::{self, Copy, Registry};
use super::{VERSION, bundle};
use crate::agent::Host;
use crate::sys::wsl::{self, Drives};

const REINSTALL: &str = "Run `precept install`.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warning,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct Check {
    /// What is checked, such as `plugin` or `store`.
    pub name: &'static str,
    pub status: Status,
    pub message: String,
    pub remedy: Option<String>,
}

impl Check {
    pub fn ok(name: &'static str, message: String) -> Self {
        Self {
            name,
            status: Status::Ok,
            message,
            remedy: None,
        }
    }

    pub fn warning(name: &'static str, message: String, remedy: &str) -> Self {
        Self {
            name,
            status: Status::Warning,
            message,
            remedy: Some(remedy.into()),
        }
    }

    pub fn failed(name: &'static str, message: String, remedy: &str) -> Self {
        Self {
            status: Status::Failed,
            ..Self::warning(name, message, remedy)
        }
    }
}

/// Whether an enabled copy of the plugin serves the project at `root`.
pub fn is_installed(root: &Path) -> bool {
    copies_for(root).is_ok_and(|copies| copies.iter().any(|copy| copy.enabled))
}

/// The checks for the project at `root`. A missing plugin is only a warning, since the hooks can
/// be registered without it.
pub fn checks(root: &Path) -> Vec<Check> {
    let copies = match copies_for(root) {
        Ok(copies) => copies,
        Err(error) => {
            let remedy = "Repair that file; Claude Code needs it too.";
            return vec![Check::failed("plugin", format!("{error:#}"), remedy)];
        }
    };
    let mut checks = vec![plugin(&copies)];
    let usable = |copy: &&Copy| copy.enabled && !is_foreign(copy);
    checks.extend(copies.iter().find(usable).map(binary));
    if wsl::is_active() || copies.iter().any(is_foreign) {
        checks.push(under_wsl(&copies, &Drives::mounted()));
    }
    checks
}

fn copies_for(root: &Path) -> anyhow::Result<Vec<Copy>> {
    let mut copies = Registry::read(Host::Claude)?.copies;
    copies.retain(|copy| {
        let related = |project: &Path| root.starts_with(project) || project.starts_with(root);
        copy.project.as_deref().is_none_or(related)
    });
    copies.extend(registry::enabled_by_settings(root)?);
    copies.sort_by(|one, other| one.id.cmp(&other.id));
    copies.dedup_by(|one, other| one.id == other.id);
    Ok(copies)
}

fn is_foreign(copy: &Copy) -> bool {
    cfg!(unix) && wsl::is_windows_path(&copy.folder)
}

fn plugin(copies: &[Copy]) -> Check {
    let enabled = copies.iter().filter(|copy| copy.enabled);
    let enabled: Vec<_> = enabled.map(|copy| copy.id.as_str()).collect();
    match (&enabled[..], copies.first()) {
        ([], None) => Check::warning("plugin", "The plugin is not installed.".into(), REINSTALL),
        ([], Some(Copy { id, .. })) => Check::warning(
            "plugin",
            format!("{id} is installed but disabled."),
            &format!("Run `claude plugin enable {id}`."),
        ),
        ([id], _) => Check::ok("plugin", format!("{id} is installed and enabled.")),
        (several, _) => Check::warning(
            "plugin",
            format!(
                "{} are enabled, so each hook runs more than once.",
                several.join(" and ")
            ),
            "Keep one, and remove the rest with `claude plugin uninstall`.",
        ),
    }
}

fn binary(copy: &Copy) -> Check {
    let folder = Path::new(&copy.folder);
    let Some(wanted) = bundle::version(folder) else {
        let message = format!("The plugin's files are missing from {}.", copy.folder);
        return Check::failed("binary", message, REINSTALL);
    };
    match reported_version(folder) {
        Err(reason) => {
            let message = format!("The plugin's binary does not run: {reason}");
            Check::failed("binary", message, REINSTALL)
        }
        Ok(found) if found != wanted => {
            let message = format!("The plugin is {wanted}, but its binary is {found}.");
            Check::failed("binary", message, REINSTALL)
        }
        Ok(found) if found != VERSION => Check::warning(
            "binary",
            format!("Claude Code runs Precept {found}, but this command is {VERSION}."),
            &format!("Run `precept install` to use {VERSION} in both."),
        ),
        Ok(found) => Check::ok("binary", format!("The plugin runs Precept {found}.")),
    }
}

/// Asks what the hooks run, which is the binary or the launcher.
#[expect(clippy::disallowed_methods, reason = "not git")]
fn reported_version(folder: &Path) -> Result<String, String> {
    let mut program = bundle::executable(folder);
    if cfg!(windows) && !program.exists() {
        program.set_extension("cmd");
    }
    let output = Command::new(&program)
        .arg("--version")
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|error| format!("{}: {error}", program.display()))?;
    match String::from_utf8_lossy(&output.stdout)
        .trim()
        .strip_prefix("precept ")
    {
        Some(version) => Ok(version.into()),
        None => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
    }
}

fn under_wsl(copies: &[Copy], drives: &Drives) -> Check {
    if let Some(copy) = copies.iter().find(|copy| is_foreign(copy)) {
        return Check::failed(
            "wsl",
            format!(
                "{} is registered at {}, which Linux cannot run.",
                copy.id, copy.folder
            ),
            "Run `precept install` inside WSL, and give each system a .claude folder of its own.",
        );
    }
    let mounts = drives.iter().map(|(drive, mount)| {
        format!(
            r"{}:\ maps to {}",
            drive.to_ascii_uppercase(),
            mount.display()
        )
    });
    match mounts.collect::<Vec<_>>().join(", ") {
        mounts if mounts.is_empty() => Check::warning(
            "wsl",
            r"No Windows drive is mounted, so rules cannot apply to a C:\ path.".into(),
            "If you keep projects on a Windows drive, enable automount in /etc/wsl.conf.",
        ),
        mounts => Check::ok("wsl", format!("Only Linux paths are registered; {mounts}.")),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn under_wsl_the_drives_are_named_and_a_windows_path_fails() {
        let drives = Drives::from_table(r"C:\134 /c 9p rw 0 0");
        let at = |folder: &str| {
            [Copy {
                id: "precept@precept".into(),
                folder: folder.into(),
                ..Copy::default()
            }]
        };
        let healthy = under_wsl(&at("/home/me/plugin"), &drives);
        assert_eq!(
            healthy.message,
            r"Only Linux paths are registered; C:\ maps to /c."
        );
        assert_eq!(
            under_wsl(&at(r"C:\Users\me"), &drives).status,
            Status::Failed
        );
        assert_eq!(under_wsl(&[], &Drives::default()).status, Status::Warning);
    }
}
