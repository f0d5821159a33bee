//! Drives the real Claude Code client against a scripted Messages API on loopback.
//!
//! The client gets an emptied environment, the sandbox's home and a dummy key, in a network
//! namespace that has only loopback. That needs Linux, so modules of client tests are declared
//! with `#[cfg(target_os = "linux")]`.

mod api;
mod conversation;
mod isolation;
pub mod others;
mod pinned;
mod script;
mod session;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use conversation::Conversation;
pub use isolation::offline;
pub use script::{Reply, Turn};
pub use session::{Request, Session};

use super::{Ran, Sandbox};

/// The client, set up to start in a sandbox's project. Its runs share the sandbox's home.
#[derive(Clone)]
pub struct Client {
    directory: PathBuf,
    env: BTreeMap<OsString, OsString>,
    args: Vec<OsString>,
    permission_mode: String,
    approves: bool,
    allows_bash: bool,
}

impl Client {
    /// A client that loads the plugin from a bundle around the binary under test.
    pub fn new(sandbox: &Sandbox) -> Self {
        let bundle = sandbox.home.join("plugin bundle");
        if !bundle.exists() {
            sandbox
                .run(&["install", "--bundle-only", bundle.to_str().unwrap()])
                .ok();
        }
        Self::without_plugin(sandbox)
            .arg("--plugin-dir")
            .arg(bundle)
    }

    /// A client that has only the plugins installed in the sandbox's home.
    pub fn without_plugin(sandbox: &Sandbox) -> Self {
        isolation::assert_offline();
        let (config, scratch) = (sandbox.home.join(".claude"), sandbox.home.join("tmp"));
        fs::create_dir_all(&config).unwrap();
        fs::create_dir_all(&scratch).unwrap();
        Self {
            directory: sandbox.root.clone(),
            env: BTreeMap::new(),
            args: Vec::new(),
            permission_mode: "acceptEdits".into(),
            approves: false,
            allows_bash: true,
        }
        .env("PATH", "/usr/bin:/bin")
        .env("HOME", &sandbox.home)
        .env("TMPDIR", scratch)
        .env("CLAUDE_CONFIG_DIR", config)
        .env("ANTHROPIC_API_KEY", "dummy")
        // A closed port, until a conversation puts its scripted API here.
        .env("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        .env("DISABLE_AUTOUPDATER", "1")
    }

    /// The pinned client's executable.
    pub fn executable() -> PathBuf {
        pinned::executable()
    }

    /// Adds a command-line argument to every conversation.
    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.args.push(arg.as_ref().into());
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.insert(name.into(), value.as_ref().into());
        self
    }

    /// Starts in a folder of the project instead of its root.
    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.directory.push(folder);
        self
    }

    /// Lets a tool run without a prompt, as Bash does already.
    pub fn allow(self, tool: &str) -> Self {
        self.arg(format!("--allowedTools={tool}"))
    }

    /// Leaves Bash to the usual permission checks, as it is for a new user.
    pub fn without_bash_allowed(mut self) -> Self {
        self.allows_bash = false;
        self
    }

    /// Replaces the default, `acceptEdits`.
    pub fn permission_mode(mut self, mode: &str) -> Self {
        self.permission_mode = mode.into();
        self
    }

    /// Answers permission prompts with yes instead of no.
    pub fn approving(mut self) -> Self {
        self.approves = true;
        self
    }

    /// Continues an earlier conversation.
    pub fn resume(self, earlier: &Session) -> Self {
        self.arg("--resume").arg(earlier.id())
    }

    /// Plays `turns` as one conversation.
    pub fn run<T: Into<Turn>>(&self, turns: impl IntoIterator<Item = T>) -> Session {
        let mut conversation = self.start();
        for turn in turns {
            conversation.say(turn);
        }
        conversation.end()
    }

    /// Opens a conversation, for a test that acts between turns.
    pub fn start(&self) -> Conversation {
        let mut command = self.command(Self::executable());
        command
            .args(["--print", "--verbose", "--include-hook-events"])
            .args(&self.args)
            .args(["--input-format=stream-json", "--output-format=stream-json"])
            .arg("--permission-prompt-tool=stdio")
            .args(self.allows_bash.then_some("--allowedTools=Bash"))
            .arg(format!("--permission-mode={}", self.permission_mode));
        Conversation::open(command, self.approves)
    }

    /// Runs a subcommand, such as `plugin install`.
    pub fn cli(&self, args: &[&str]) -> Ran {
        Ran::of(self.command(Self::executable()).args(args), "")
    }

    /// Any program, in the client's folder and environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.directory)
            .env_clear()
            .envs(&self.env)
            .stdin(Stdio::null());
        command
    }
}
