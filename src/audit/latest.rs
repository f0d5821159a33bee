//! The last audit of a work tree, and how a hook gets one without holding up the conversation.

use std::fs::TryLockError;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::briefing::Briefing;
use super::watch::{self, Watch};
use crate::agent::{Host, host};
use crate::state::State;
use crate::store::Store;
use crate::sys::clock;

/// The flag of `precept audit` that runs `refresh_once`.
pub const BACKGROUND_FLAG: &str = "background";
const DEADLINE: Duration = Duration::from_millis(220);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Latest {
    pub briefing: Briefing,
    /// In milliseconds since 1970.
    pub finished: i64,
    /// The fingerprints of its inputs; `None` if they changed as it ran.
    inputs: Option<(u64, u64)>,
    watch: Watch,
    /// It missed the deadline even with the history already read, so waiting is no use.
    is_slow: bool,
}

impl Latest {
    pub fn load(state: &State) -> Option<Self> {
        state.load(&cache_name(), 0)
    }

    pub fn still_holds(&self, store: &Store) -> bool {
        self.inputs.is_some_and(|(basis, watched)| {
            basis == watch::basis(store).value && watched == self.watch.fingerprint().value
        })
    }

    /// The audit as things stand, if that can be had by the deadline.
    pub fn promptly(store: &Store, state: &State) -> Option<Self> {
        let begun = Instant::now();
        match Self::load(state) {
            Some(latest) if latest.still_holds(store) => return Some(latest),
            Some(latest) if latest.is_slow => return None,
            _ if is_running(state) => return None,
            _ => {}
        }
        let (project, state) = (store.project.clone(), state.clone());
        let (sender, receiver) = mpsc::channel();
        let audit = move || {
            sender
                .send(Self::refresh(&Store::open(project), &state))
                .is_ok()
        };
        std::thread::Builder::new().spawn(audit).ok()?;
        receiver
            .recv_timeout(DEADLINE.saturating_sub(begun.elapsed()))
            .ok()
    }

    fn refresh(store: &Store, state: &State) -> Self {
        let (start, begun) = (clock::now().into(), Instant::now());
        let basis = watch::basis(store);
        let mut report = super::run(store, state);
        let watch = std::mem::take(&mut report.watch);
        let watched = watch.fingerprint();
        let is_settled = !basis.unsettled && !watched.unsettled && !watch.was_touched_since(start);
        let latest = Self {
            briefing: Briefing::of(report),
            finished: clock::now().timestamp_millis(),
            inputs: is_settled.then_some((basis.value, watched.value)),
            watch,
            is_slow: begun.elapsed() > DEADLINE && Self::load(state).is_some(),
        };
        state.save(&cache_name(), 0, &latest);
        latest
    }
}

/// Audits and keeps the result, unless another process has just done so.
pub fn refresh_once(store: &Store, state: &State) {
    let _turn = state
        .lock_file(&cache_name())
        .inspect(|file| _ = file.lock());
    if !Latest::load(state).is_some_and(|latest| latest.still_holds(store)) {
        Latest::refresh(store, state);
    }
}

fn cache_name() -> String {
    format!("audit-{}", Host::current().id())
}

fn is_running(state: &State) -> bool {
    let file = state.lock_file(&cache_name());
    file.is_some_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Leaves `refresh_once` to a process that outlives this one. Returns whether one is at work.
#[expect(clippy::disallowed_methods, reason = "not git")]
pub fn hand_over(store: &Store, state: &State) -> bool {
    if is_running(state) {
        return true;
    }
    let spawned = std::env::current_exe().and_then(|program| {
        let mut command = Command::new(program);
        command
            .args(["audit", &format!("--{BACKGROUND_FLAG}")])
            .env(host::VARIABLE, Host::current().id())
            .current_dir(&store.project.cwd)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        detach(&mut command).spawn()
    });
    spawned.is_ok()
}

#[cfg(unix)]
fn detach(command: &mut Command) -> &mut Command {
    std::os::unix::process::CommandExt::process_group(command, 0)
}

#[cfg(windows)]
fn detach(command: &mut Command) -> &mut Command {
    const DETACHED_PROCESS: u32 = 0x8;
    std::os::windows::process::CommandExt::creation_flags(command, DETACHED_PROCESS)
}
