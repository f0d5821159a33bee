//! `Forbid-read`: files that may not be read.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Checked, Judge};
use crate::agent::action::{Action, ToolCall};
use crate::guard::change::Content;
use crate::guard::line::Line;
use crate::guard::violation::Violation;
use crate::shell::reads::{self, Sweep};
use crate::store::Project;
use crate::store::rule::{Key, TextPattern};
use crate::sys::{glob, paths};

pub struct ForbidRead<'r>(pub &'r [String]);

impl Judge for ForbidRead<'_> {
    fn may_stop(&self, _: &Checked, line: &str) -> bool {
        reads::are_possible(line)
    }

    fn line(&self, rule: &Checked, line: &Line) -> Vec<Violation> {
        let commands = &line.script.commands;
        let judge = |index: usize| {
            let command = &commands[index];
            let swept = || {
                let sweep = reads::sweep(command)?;
                let folders = sweep
                    .folders
                    .iter()
                    .filter_map(|folder| line.resolve(command, folder));
                self.judge_sweep(rule, line.project, &sweep, &folders.collect::<Vec<_>>())
            };
            let paths = line.reads(command);
            let named = paths
                .iter()
                .find_map(|path| self.judge(rule, line.project, path));
            let violation = named.or_else(swept)?;
            (!rule.is_lifted(None, commands, index) && rule.holds_for(line, index))
                .then_some(violation)
        };
        (0..commands.len()).filter_map(judge).collect()
    }

    fn call(&self, rule: &Checked, project: &Project, call: &ToolCall) -> Option<Violation> {
        let Action::Read(paths) = &call.action else {
            return None;
        };
        let judge = |path: &Path| self.judge(rule, project, path);
        let swept = || {
            let sweep = Sweep {
                regex: call.searched_for()?,
                folders: Vec::new(),
                sees_hidden: true,
                sees_ignored: false,
            };
            let here = std::slice::from_ref(&project.cwd);
            self.judge_sweep(
                rule,
                project,
                &sweep,
                if paths.is_empty() { here } else { paths },
            )
        };
        let named = paths
            .iter()
            .find_map(|path| judge(path).or_else(|| judge(&self.found_by(path)?)));
        named.or_else(swept)
    }
}

impl ForbidRead<'_> {
    /// A file, or a folder of which all is forbidden.
    fn judge(&self, rule: &Checked, project: &Project, path: &Path) -> Option<Violation> {
        let linked = || paths::relative(&paths::real(&project.root), &paths::real(path));
        let as_folder = || {
            rule.named_by(self.0, project, &path.join("_"), || None)
                .filter(|_| path.is_dir())
        };
        let name = rule
            .named_by(self.0, project, path, linked)
            .or_else(as_folder)?;
        let name = name.strip_suffix("/_").unwrap_or(&name);
        let fault = format!("{name} may not be read.");
        let violation = rule.broken(Key::ForbidRead, name, fault);
        Some(violation.instead("go on without its text, or ask the user for what you need"))
    }

    /// A search of wider folders is stopped only if it would print a line of a forbidden file. To spare
    /// a walk, that is looked for directly in them and in the folder that each glob starts with.
    fn judge_sweep(
        &self,
        rule: &Checked,
        project: &Project,
        sweep: &Sweep,
        folders: &[PathBuf],
    ) -> Option<Violation> {
        let starts = self
            .0
            .iter()
            .map(|own| project.root.join(glob::fixed_folder(own)));
        let places: BTreeSet<PathBuf> = starts.chain(folders.iter().cloned()).collect();
        let mut files = places
            .into_iter()
            .flat_map(|place| paths::children(&place).chain([place]));
        let pattern = LazyCell::new(|| TextPattern::new(&sweep.regex, 0).ok());
        let is_printed = |file: &Path| {
            let inner = folders
                .iter()
                .find_map(|folder| paths::relative(folder, file));
            let is_hidden = |inner: &String| inner.split('/').any(|name| name.starts_with('.'));
            let is_ignored = || {
                project
                    .checkout
                    .as_ref()
                    .is_some_and(|own| own.ignores(file))
            };
            let has_match = |text: &str| {
                pattern
                    .as_ref()
                    .is_some_and(|pattern| pattern.find(text).is_some())
            };
            inner.is_some_and(|inner| sweep.sees_hidden || !is_hidden(&inner))
                && Content::read(file).as_text().is_some_and(has_match)
                && (sweep.sees_ignored || !is_ignored())
        };
        let name = files.find_map(|file| {
            rule.named_by(self.0, project, &file, || None)
                .filter(|_| is_printed(&file))
        })?;
        let fault = format!("The search would print lines of {name}, which may not be read.");
        let violation = rule.broken(Key::ForbidRead, &name, fault);
        Some(violation.instead("search a narrower folder, or only the kinds of file that you need"))
    }

    /// The forbidden file that a search aims at with a glob, as `.env*` does at `.env`.
    fn found_by(&self, search: &Path) -> Option<PathBuf> {
        let wanted = search.file_name()?.to_str()?;
        let is_narrow = wanted.contains(['*', '?', '{']) && !glob::matches_name(wanted, "any.file");
        let mut names = self
            .0
            .iter()
            .filter_map(|pattern| pattern.rsplit('/').next());
        let name = names.find(|name| is_narrow && glob::matches_name(wanted, name))?;
        Some(search.with_file_name(name))
    }
}
