//! The `claude` program, which alone changes Claude Code's plugin records.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use semver::Version;

use crate::sys::{paths, wsl};

/// The first version to pass a hook its `args`.
const OLDEST: Version = Version::new(2, 1, 139);

pub struct Claude(PathBuf);

impl Claude {
    /// WSL's PATH includes Windows', whose `claude` would register the bundle on the wrong side.
    pub fn find() -> Option<Self> {
        let drives = wsl::Drives::mounted();
        let mut found = which::which_all_global("claude").ok()?;
        found
            .find(|path| path.is_absolute() && !drives.hold(path))
            .map(Self)
    }

    pub fn ensure_recent(&self) -> Result<()> {
        let printed = self.run(&["--version".as_ref()])?;
        let version = printed
            .split_whitespace()
            .find_map(|word| Version::parse(word).ok());
        ensure!(
            version.is_none_or(|version| version >= OLDEST),
            "Precept needs Claude Code {OLDEST} or later, and this is {}: run `claude update`",
            printed.trim(),
        );
        Ok(())
    }

    /// Runs `claude plugin ...`.
    pub fn plugin<const N: usize>(
        &self,
        arguments: [&(impl AsRef<OsStr> + ?Sized); N],
    ) -> Result<()> {
        let arguments = [&["plugin".as_ref()], &arguments.map(AsRef::as_ref)[..]].concat();
        self.run(&arguments).map(drop)
    }

    /// From the home folder, so that no project's settings are read or changed.
    #[expect(clippy::disallowed_methods, reason = "not git")]
    fn run(&self, arguments: &[&OsStr]) -> Result<String> {
        let output = Command::new(&self.0)
            .args(arguments)
            .current_dir(paths::home().context("there is no home folder")?)
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {}", self.0.display()))?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success(),
            "`claude {}` failed: {}",
            arguments.join(" ".as_ref()).display(),
            format!("{stdout} {}", String::from_utf8_lossy(&output.stderr)).trim(),
        );
        Ok(stdout.into_owned())
    }
}
