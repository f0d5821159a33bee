//! The thresholds and switches of the audit and the log.

use std::cell::RefCell;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

use super::Store;
use crate::sys::fields::Fields;
use crate::sys::problem::Problem;
use crate::sys::{json, paths};

/// Beneath a `.claude` folder.
const PEER_FILE: &str = "evolving-claude-md/config.json";
const MANIFEST_KEY: &str = "audit";

/// Each field has the name of its key. A `warn`, `recommend` or `mega` limit is passed by a greater
/// value; the other numbers are reached by an equal one.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Config {
    /// A KB is 1,024 bytes.
    pub file_warn_kb: f64,
    pub file_recommend_kb: f64,
    pub lines_warn: usize,
    pub lines_recommend: usize,
    pub entries_warn: usize,
    pub entries_recommend: usize,
    pub mega_entry_chars: usize,
    /// Entries with one tag that make it a candidate for graduation.
    pub topic_cluster: usize,
    /// Entries on one area within two days that should become one.
    pub merge_cluster: usize,
    /// The age at which an entry is no longer recent.
    pub recent_days: usize,
    /// Entries from finished quarters that make an archive due.
    pub archive_min_entries: usize,
    pub layout_min_dirs: usize,
    pub drift_min_files: usize,
    pub empty_log_commits: usize,
    pub empty_log_docs_ratio: f64,
    pub coverage: bool,
    pub nested: bool,
    pub adoption_check: bool,
    pub docs_recurrence: bool,
    pub layout_drift: bool,
    /// The key is `session-end` rather than `off`.
    pub capture_prompt: bool,
    pub commit_mining: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            file_warn_kb: 25.0,
            file_recommend_kb: 40.0,
            lines_warn: 200,
            lines_recommend: 300,
            entries_warn: 25,
            entries_recommend: 35,
            mega_entry_chars: 800,
            topic_cluster: 3,
            merge_cluster: 4,
            recent_days: 14,
            archive_min_entries: 5,
            layout_min_dirs: 5,
            drift_min_files: 3,
            empty_log_commits: 20,
            empty_log_docs_ratio: 5.0,
            coverage: true,
            nested: true,
            adoption_check: true,
            docs_recurrence: true,
            layout_drift: true,
            capture_prompt: false,
            commit_mining: false,
        }
    }
}

impl Config {
    /// The defaults, then the user's settings, then the repository's, and what was wrong with them.
    /// At each level the manifest's `audit` is laid over evolving-claude-md's file.
    pub fn load(store: &Store) -> (Self, Vec<Problem>) {
        let problems = RefCell::default();
        let mut config = Self::default();
        if let Some(folder) = paths::claude_folder() {
            config.apply_file(Ok(folder.join(PEER_FILE)), &problems);
        }
        config.apply_manifests(store, true, &problems);
        let own = paths::inside(&store.project.root, format!(".claude/{PEER_FILE}"));
        // A `.claude` that links to a dotfiles folder is no fault unless it has this file.
        if own
            .as_ref()
            .err()
            .is_none_or(|refusal| refusal.file.exists())
        {
            config.apply_file(own, &problems);
        }
        config.apply_manifests(store, false, &problems);
        (config, problems.into_inner())
    }

    fn apply_file(&mut self, file: Result<PathBuf, Problem>, problems: &RefCell<Vec<Problem>>) {
        match file.and_then(|file| Ok((json::read(&file)?, file))) {
            Ok((Some(object), file)) => self.apply(Fields::new(&object, &file, problems)),
            Ok((None, _)) => {}
            Err(problem) => problems.borrow_mut().push(problem),
        }
    }

    fn apply_manifests(&mut self, store: &Store, users: bool, problems: &RefCell<Vec<Problem>>) {
        for manifest in store.manifests.iter().rev() {
            if manifest.layer.is_users() == users
                && let Some(object) = &manifest.object
                && let Some(fields) =
                    Fields::new(object, &manifest.file, problems).nested(MANIFEST_KEY)
            {
                self.apply(fields);
            }
        }
    }

    fn apply(&mut self, fields: Fields<'_>) {
        for (key, setting) in [
            ("file_warn_kb", &mut self.file_warn_kb),
            ("file_recommend_kb", &mut self.file_recommend_kb),
            ("empty_log_docs_ratio", &mut self.empty_log_docs_ratio),
        ] {
            let amount = |value: &Value| value.as_f64().filter(|number| *number >= 0.0);
            *setting = fields.get(key, "a number", amount).unwrap_or(*setting);
        }
        for (key, setting) in [
            ("lines_warn", &mut self.lines_warn),
            ("lines_recommend", &mut self.lines_recommend),
            ("entries_warn", &mut self.entries_warn),
            ("entries_recommend", &mut self.entries_recommend),
            ("mega_entry_chars", &mut self.mega_entry_chars),
            ("topic_cluster", &mut self.topic_cluster),
            ("merge_cluster", &mut self.merge_cluster),
            ("recent_days", &mut self.recent_days),
            ("archive_min_entries", &mut self.archive_min_entries),
            ("layout_min_dirs", &mut self.layout_min_dirs),
            ("drift_min_files", &mut self.drift_min_files),
            ("empty_log_commits", &mut self.empty_log_commits),
        ] {
            *setting = fields.count(key).unwrap_or(*setting);
        }
        for (key, setting) in [
            ("coverage", &mut self.coverage),
            ("nested", &mut self.nested),
            ("adoption_check", &mut self.adoption_check),
            ("docs_recurrence", &mut self.docs_recurrence),
            ("layout_drift", &mut self.layout_drift),
            ("commit_mining", &mut self.commit_mining),
        ] {
            *setting = fields.flag(key).unwrap_or(*setting);
        }
        self.capture_prompt = fields
            .get("capture_prompt", "off or session-end", capture_mode)
            .unwrap_or(self.capture_prompt);
    }
}

fn capture_mode(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| {
        let mode = value.as_str()?.trim().to_lowercase();
        match mode.replace(['_', ' '], "-").as_str() {
            "off" => Some(false),
            "session-end" => Some(true),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::json;

    use super::*;

    fn applied(settings: &Value) -> (Config, Vec<Problem>) {
        let (mut config, problems) = (Config::default(), RefCell::default());
        let object = settings.as_object().unwrap();
        config.apply(Fields::new(object, Path::new("config.json"), &problems));
        (config, problems.into_inner())
    }

    #[test]
    fn every_field_is_set_by_the_key_of_its_name() {
        let mut settings = json!(Config::default());
        for value in settings.as_object_mut().unwrap().values_mut() {
            *value = match value.as_bool() {
                Some(flag) => json!(!flag),
                None if value.is_f64() => json!(0.5),
                None => json!(77),
            };
        }
        assert_eq!(json!(applied(&settings).0), settings);
    }

    #[test]
    fn a_value_of_the_wrong_type_costs_only_its_own_key() {
        let (config, problems) =
            applied(&json!({"lines_warn": "many", "capture_prompt": " Session-End", "other": 1}));
        assert_eq!((config.lines_warn, config.capture_prompt), (200, true));
        assert_eq!(problems.len(), 1);
        assert!(problems[0].message.contains("lines_warn"));
    }
}
