//! An agent's own program, which alone changes that agent's plugin records.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use semver::Version;
use serde_json::{Value, json};

use super::{NAME, VERSION};
use crate::agent::Host;
use crate::sys::{paths, wsl};

/// The first Claude Code to pass a hook its `args`.
const OLDEST: Version = Version::new(2, 1, 139);
const PATIENCE: Duration = Duration::from_secs(15);

pub struct Client {
    host: Host,
    program: PathBuf,
}

impl Client {
    /// WSL's PATH includes Windows', whose programs would register the bundle on the wrong side.
    pub fn find(host: Host) -> Option<Self> {
        let drives = wsl::Drives::mounted();
        let mut found = which::which_all_global(host.id()).ok()?;
        let program = found.find(|path| path.is_absolute() && !drives.hold(path))?;
        Some(Self { host, program })
    }

    pub fn ensure_recent(&self) -> Result<()> {
        if self.host != Host::Claude {
            return Ok(());
        }
        let printed = self.run(&["--version"])?;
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

    /// Runs its `plugin` command.
    pub fn plugin(&self, arguments: &[&str]) -> Result<()> {
        self.run(&[&["plugin"], arguments].concat()).map(drop)
    }

    /// Codex's list of the hooks for `root`, each with its `pluginId`, `enabled` and `trustStatus`.
    pub fn codex_hooks(&self, root: &Path) -> Result<Vec<Value>> {
        let mut command = self.command(&["app-server"])?;
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = piped.stderr(Stdio::null()).spawn()?;
        let pipes = server.stdin.take().zip(server.stdout.take());
        let (mut input, output) = pipes.context("no pipe to Codex")?;
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            let messages = lines.flat_map(|line| serde_json::from_str::<Value>(&line));
            let mut replies = messages.filter(|message| message["method"].is_null());
            replies.try_for_each(|reply| sender.send(reply))
        });
        let mut call = |method: &str, params: Value| -> Result<Value> {
            let request = json!({"id": method, "method": method, "params": params});
            writeln!(input, "{request}")?;
            Ok(answers.recv_timeout(PATIENCE)?["result"].take())
        };
        let caller = json!({"clientInfo": {"name": NAME, "version": VERSION}});
        let listed =
            call("initialize", caller).and_then(|_| call("hooks/list", json!({"cwds": [root]})));
        drop(input);
        let _ = server.kill().and_then(|()| server.wait());
        Ok(serde_json::from_value(listed?["data"][0]["hooks"].clone())?)
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        let output = (self.command(arguments)?.stdin(Stdio::null()).output())
            .with_context(|| format!("cannot run {}", self.program.display()))?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success(),
            "`{} {}` failed: {}",
            self.host.id(),
            arguments.join(" "),
            format!("{stdout} {}", String::from_utf8_lossy(&output.stderr)).trim(),
        );
        Ok(stdout.into_owned())
    }

    /// From the home folder, so that no project's settings are read or changed.
    #[expect(clippy::disallowed_methods, reason = "not git")]
    fn command(&self, arguments: &[&str]) -> Result<Command> {
        let mut command = Command::new(&self.program);
        let home = paths::home().context("there is no home folder")?;
        command.args(arguments).current_dir(home);
        Ok(command)
    }
}
