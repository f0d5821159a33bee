//! The places in which each agent looks, in its order.

use std::path::{Path, PathBuf};

use super::resolver::Resolver;
use super::{
    AGENTS_FILES, CLAUDE_FILES, CODEX_FILES, COPILOT_FILES, COPILOT_RULES_FOLDER, LOCAL_FILE,
    Loads, Obstacle, RULES_FOLDER, Scope, WRONG_NAMES, is_filled,
};
use crate::agent::Host;
use crate::sys::git::Checkout;
use crate::sys::paths;

const MANAGED_FILE: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/CLAUDE.md"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\CLAUDE.md"
} else {
    "/etc/claude-code/CLAUDE.md"
};
/// Codex reads only so much of a project's files together.
const CODEX_BYTES: usize = 32 << 10;

impl Resolver<'_> {
    pub(super) fn add_starting_files(&mut self) {
        let start = Loads::AtStart;
        let home = |variable, name| {
            let chosen = std::env::var_os(variable).map(PathBuf::from);
            chosen.or_else(|| Some(paths::home()?.join(name)))
        };
        match Host::current() {
            Host::Claude => {
                self.add(Path::new(MANAGED_FILE), Scope::Managed, &start);
                if let Some(folder) = paths::claude_folder() {
                    self.add(&folder.join(CLAUDE_FILES[0]), Scope::User, &start);
                    self.add_rules(&folder.join("rules"), "", Scope::User, &start);
                }
            }
            Host::Codex => {
                if let Some(folder) = home("CODEX_HOME", ".codex") {
                    self.add_first_of(&folder, CODEX_FILES, Scope::User, &start);
                }
            }
            Host::Copilot => {
                if let Some(folder) = home("COPILOT_HOME", ".copilot") {
                    self.add(&folder.join("copilot-instructions.md"), Scope::User, &start);
                }
            }
        }
        // Only Claude Code looks above the repository.
        let top = self.checkout.as_ref().map_or(self.launch, |own| &own.root);
        let is_read = |folder: &&Path| Host::current() == Host::Claude || folder.starts_with(top);
        let folders: Vec<&Path> = self.launch.ancestors().filter(is_read).collect();
        for folder in folders.into_iter().rev() {
            self.add_folder(folder, &start);
        }
        let mut left = CODEX_BYTES;
        for file in &mut self.found.files {
            if Host::current() == Host::Codex && file.scope != Scope::User {
                file.limit = left;
                left = left.saturating_sub(file.bytes as usize);
            }
        }
    }

    /// The instruction files of one folder.
    pub(super) fn add_folder(&mut self, folder: &Path, loads: &Loads) {
        let within = paths::relative(self.root, folder);
        let scope = within.as_ref().map_or(Scope::Parent, |_| Scope::Project);
        let base = within.as_deref().unwrap_or_default();
        match Host::current() {
            Host::Claude => return self.add_for_claude(folder, within.as_deref(), loads),
            Host::Codex if *loads == Loads::AtStart => {
                self.add_first_of(folder, CODEX_FILES, scope, loads);
            }
            Host::Codex => {
                for name in CODEX_FILES {
                    self.pass_over(folder.join(name), Obstacle::StartedAbove);
                }
            }
            Host::Copilot => {
                for name in COPILOT_FILES {
                    self.add(&folder.join(name), scope, loads);
                }
                self.add_first_of(folder, CLAUDE_FILES, scope, loads);
                for name in [COPILOT_RULES_FOLDER, RULES_FOLDER] {
                    self.add_rules(&folder.join(name), base, scope, loads);
                }
            }
        }
        for name in CLAUDE_FILES.into_iter().chain([LOCAL_FILE]) {
            self.pass_over(folder.join(name), Obstacle::ForAnotherAgent);
        }
    }

    fn add_for_claude(&mut self, folder: &Path, within: Option<&str>, loads: &Loads) {
        let (shared, local) = match within {
            Some(_) => (Scope::Project, Scope::Local),
            None => (Scope::Parent, Scope::Parent),
        };
        if is_copied_by_worktree(folder, self.checkout.as_ref()) {
            return self.add(&folder.join(LOCAL_FILE), local, loads);
        }
        for name in CLAUDE_FILES {
            self.add(&folder.join(name), shared, loads);
        }
        let base = within.unwrap_or_default();
        self.add_rules(&folder.join(RULES_FOLDER), base, shared, loads);
        self.add(&folder.join(LOCAL_FILE), local, loads);
        for path in AGENTS_FILES.map(|name| folder.join(name)) {
            // The search for what takes its place is needless where there is none.
            match path.exists().then(|| self.obstacle_to_agents_file(folder)) {
                Some(Some(obstacle)) => self.pass_over(path, obstacle),
                _ => self.add(&path, shared, loads),
            }
        }
        for (wrong, right) in WRONG_NAMES {
            self.pass_over_misnamed(folder.join(wrong), &folder.join(right));
        }
    }

    fn obstacle_to_agents_file(&self, folder: &Path) -> Option<Obstacle> {
        let users = paths::claude_folder().map(|folder| folder.join(CLAUDE_FILES[0]));
        let places = std::iter::once(folder).chain(self.launch.ancestors());
        let mut rivals = places.flat_map(|place| {
            let is_copied = is_copied_by_worktree(place, self.checkout.as_ref());
            let shared = CLAUDE_FILES.into_iter().filter(move |_| !is_copied);
            shared.chain([LOCAL_FILE]).map(|name| place.join(name))
        });
        rivals
            .find(|file| is_filled(file) && Some(file) != users.as_ref())
            .filter(|_| !self.options.loads_both())
            .map(|file| Obstacle::ShadowedBy(paths::display(self.root, &file)))
            .or_else(|| self.options.obstacle_to_agents_files())
    }

    /// Adds the first of two names that `folder` has, which takes the place of the other.
    fn add_first_of(&mut self, folder: &Path, names: [&str; 2], scope: Scope, loads: &Loads) {
        let [first, second] = names.map(|name| folder.join(name));
        self.add(&first, scope, loads);
        let by = paths::display(self.root, &first);
        match is_filled(&first) {
            true => self.pass_over(second, Obstacle::ShadowedBy(by)),
            false => self.add(&second, scope, loads),
        }
    }
}

/// Whether `folder` is the main checkout's, above a work tree that has its own copy of the files.
fn is_copied_by_worktree(folder: &Path, checkout: Option<&Checkout>) -> bool {
    let outside = checkout.filter(|own| own.git_dir != own.common_dir);
    let main = outside.and_then(|own| {
        own.main_worktree()
            .filter(|_| !folder.starts_with(&own.root))
    });
    main.is_some_and(|main| paths::real(folder).starts_with(paths::real(main)))
}
