//! Where Claude Code keeps a project's transcripts.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::store::Project;
use crate::sys::paths::{self, children};
use crate::sys::text;

/// Claude Code cuts a longer folder name here and adds a hash.
const MAX_NAME_CHARS: usize = 200;
const NAME_VARIABLE: &str = "CLAUDE_CODE_PROJECT_DIR_NAME";

pub struct Transcript {
    pub path: PathBuf,
    pub bytes: u64,
    modified: Option<SystemTime>,
}

/// The project's root in each of the repository's work trees.
pub struct Places(Vec<PathBuf>);

impl Places {
    pub fn of(project: &Project) -> Self {
        let mut roots = vec![project.root.clone()];
        if let Some(checkout) = &project.checkout {
            let within = project
                .root
                .strip_prefix(&checkout.root)
                .unwrap_or(Path::new(""));
            let linked = children(&checkout.common_dir.join("worktrees")).filter_map(|entry| {
                let marker = text::read(&entry.join("gitdir")).ok()??;
                Some(entry.join(marker.trim()).parent()?.to_owned())
            });
            let tops = linked.chain(checkout.main_worktree().map(Path::to_owned));
            roots.extend(tops.map(|top| paths::normalize(&top.join(within))));
        }
        let real: Vec<PathBuf> = roots.iter().map(|root| paths::real(root)).collect();
        Self([roots, real].concat())
    }

    /// Whether a conversation that started in `cwd` is this project's.
    pub fn hold(&self, cwd: &str) -> bool {
        let cwd = paths::real(&paths::from_client(cwd));
        self.0.iter().any(|root| cwd.starts_with(root))
    }

    /// The newest first. Subagents' transcripts lie deeper, and hold nothing that the user typed.
    pub fn transcripts(&self) -> Vec<Transcript> {
        // A drive letter comes in either case.
        let names: Vec<String> = self
            .0
            .iter()
            .map(|root| folder_name(root).to_lowercase())
            .collect();
        let chosen_name = std::env::var_os(NAME_VARIABLE);
        let may_be_ours = |folder: &PathBuf| {
            let own = folder.file_name().unwrap_or_default();
            let lower = own.to_string_lossy().to_lowercase();
            let rests = names.iter().filter_map(|name| lower.strip_prefix(name));
            Some(own) == chosen_name.as_deref()
                || rests
                    .into_iter()
                    .any(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let projects = paths::claude_folder().map(|folder| folder.join("projects"));
        let folders = projects
            .iter()
            .flat_map(|projects| children(projects))
            .filter(may_be_ours);
        let files = folders
            .flat_map(|folder| children(&folder))
            .filter(|path| path.extension().is_some_and(|own| own == "jsonl"));
        let mut transcripts: Vec<Transcript> = files
            .filter_map(|path| {
                let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
                Some(Transcript {
                    path,
                    bytes: metadata.len(),
                    modified: metadata.modified().ok(),
                })
            })
            .collect();
        transcripts.sort_by_cached_key(|file| (Reverse(file.modified), file.path.clone()));
        transcripts
    }
}

/// Claude Code's folder for the conversations and memory of `root`.
pub fn folder_of(root: &Path) -> Option<PathBuf> {
    let projects = paths::claude_folder()?.join("projects");
    let name = std::env::var(NAME_VARIABLE).unwrap_or_else(|_| folder_name(root));
    let is_hashed = |own: &PathBuf| {
        own.file_name()
            .is_some_and(|own| own.to_string_lossy().starts_with(&name))
    };
    match name.len() {
        MAX_NAME_CHARS => children(&projects).find(is_hashed),
        _ => Some(projects.join(name)),
    }
}

fn folder_name(root: &Path) -> String {
    let unit = |unit: u16| {
        u8::try_from(unit)
            .ok()
            .filter(u8::is_ascii_alphanumeric)
            .unwrap_or(b'-')
    };
    let units = root
        .to_string_lossy()
        .encode_utf16()
        .take(MAX_NAME_CHARS)
        .map(unit)
        .collect::<Vec<u8>>();
    String::from_utf8_lossy(&units).into_owned()
}
