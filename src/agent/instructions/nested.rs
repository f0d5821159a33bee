//! The instruction files in folders beneath the one where the conversation starts.

use std::collections::BTreeSet;

use super::resolver::Resolver;
use super::{AGENTS_FILES, CLAUDE_FILES, CODEX_FILES, LOCAL_FILE, Loads};

const NAMES: [&str; 4] = [CLAUDE_FILES[0], LOCAL_FILE, AGENTS_FILES[0], CODEX_FILES[0]];

impl Resolver<'_> {
    pub(super) fn add_nested_files<'a>(&mut self, listing: impl IntoIterator<Item = &'a str>) {
        let mut folders = BTreeSet::new();
        let mut misnamed = BTreeSet::new();
        for path in listing {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            match NAMES.iter().find(|known| known.eq_ignore_ascii_case(name)) {
                // Deeper down, `docs/claude.md` is as likely to be a page about Claude.
                Some(right) if *right != name && folder.is_empty() => {
                    misnamed.insert((path, *right));
                }
                Some(right) if *right == name => {
                    folders.insert(folder.trim_end_matches(".claude").trim_end_matches('/'));
                }
                _ if name == ".claude" || name == ".claude.local.md" => {
                    folders.insert(folder);
                }
                _ => {}
            }
        }
        for folder in folders {
            let path = self.root.join(folder);
            if path.starts_with(self.launch) && path != self.launch {
                self.add_folder(&path, &Loads::InFolder(format!("{folder}/")));
            }
        }
        // Where the file system ignores case, these have been seen already.
        for (path, right) in misnamed {
            self.pass_over_misnamed(self.root.join(path), &self.root.join(right));
        }
    }
}
