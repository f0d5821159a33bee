//! A rule that is read on sight holds where its file loads.

use crate::agent::instructions::{File, Loads};
use crate::store::Rule;
use crate::store::rule::{Check, Key};
use crate::sys::{glob, relative};

#[derive(Default)]
pub struct Scope {
    /// From the top of the work tree, with no slash at its end.
    folder: String,
    /// They count from `folder`. With none, all of it is meant.
    globs: Vec<String>,
}

impl Scope {
    pub fn of(file: &File) -> Self {
        let (folder, globs) = match &file.loads {
            Loads::InFolder(folder) => (folder.as_str(), Vec::new()),
            Loads::OnPaths { folder, globs } => (folder.as_str(), globs.clone()),
            _ => ("", Vec::new()),
        };
        let folder = folder.trim_end_matches('/').to_owned();
        Self { folder, globs }
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// The rule with its globs counted from the top, and held to this scope.
    /// `None` if it would then hold nowhere, or says nothing of files.
    pub fn confine(&self, mut rule: Rule) -> Option<Rule> {
        if self.folder.is_empty() && self.globs.is_empty() {
            return Some(rule);
        }
        let whole = match &self.globs[..] {
            [] => vec![self.rooted("/**")],
            globs => globs.iter().map(|own| self.rooted(own)).collect(),
        };
        let mut names_files = false;
        for check in &mut rule.checks {
            if let Check::Protect(globs) | Check::Freeze(globs) = check {
                *globs = globs.iter().map(|own| self.rooted(own)).collect();
                names_files = true;
            }
        }
        let is_of_messages = [Key::Subject, Key::RequireMessage, Key::ForbidMessage]
            .iter()
            .any(|key| rule.has(*key));
        if rule.has(Key::Before) {
            rule.if_changed = whole;
        } else if !self.globs.is_empty() && (is_of_messages || !rule.branches.is_empty()) {
            return None;
        } else if !names_files {
            let (excluded, kinds): (Vec<String>, Vec<String>) =
                rule.paths.into_iter().partition(|own| own.starts_with('!'));
            let narrowed = match &kinds[..] {
                [] => whole,
                kinds => kinds
                    .iter()
                    .flat_map(|kind| self.narrowed(&whole, kind))
                    .collect(),
            };
            rule.paths = [&narrowed[..], &excluded].concat();
            return (!narrowed.is_empty()).then_some(rule);
        }
        Some(rule)
    }

    /// A glob of this scope's folder, as seen from the top.
    fn rooted(&self, glob: &str) -> String {
        let (sign, glob) = glob
            .strip_prefix('!')
            .map_or(("", glob), |rest| ("!", rest));
        match glob.trim_end_matches('/').contains('/') {
            _ if self.folder.is_empty() => format!("{sign}{glob}"),
            true => format!(
                "{sign}{}/{}",
                self.folder,
                glob.trim_start_matches("./").trim_start_matches('/')
            ),
            false => format!("{sign}{}/**/{glob}", self.folder),
        }
    }

    /// The part of `whole` that has files of this kind, such as `*.{ts,tsx}`.
    fn narrowed(&self, whole: &[String], kind: &str) -> Vec<String> {
        if kind.contains('/') {
            return vec![self.rooted(kind)];
        }
        let narrow = |own: &String| match relative::extension(own) {
            _ if own.starts_with('!') => Some(own.clone()),
            None => Some(format!("{}/**/{kind}", own.trim_end_matches(['*', '/']))),
            Some(choices) => {
                let mut extensions = choices.trim_matches(['{', '}']).split(',');
                extensions
                    .all(|own| glob::matches_name(kind, &format!("a.{own}")))
                    .then(|| own.clone())
            }
        };
        whole.iter().filter_map(narrow).collect()
    }
}
