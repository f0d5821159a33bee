//! `Forbid-read`: files that may not be read.

use std::path::{Path, PathBuf};

use super::{Checked, Judge};
use crate::agent::action::{Action, ToolCall};
use crate::guard::line::Line;
use crate::guard::violation::Violation;
use crate::shell::reads;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::{glob, paths};

pub struct ForbidRead<'r>(pub &'r [String]);

impl Judge for ForbidRead<'_> {
    fn may_stop(&self, _: &Checked, line: &str) -> bool {
        reads::are_possible(line)
    }

    fn line(&self, rule: &Checked, line: &Line) -> Vec<Violation> {
        let commands = &line.script.commands;
        let judge = |index: usize| {
            let paths = line.reads(&commands[index]);
            let violation = paths
                .iter()
                .find_map(|path| self.judge(rule, line.project, path))?;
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
        paths
            .iter()
            .find_map(|path| judge(path).or_else(|| judge(&self.found_by(path)?)))
    }
}

impl ForbidRead<'_> {
    /// A search of a folder is stopped only if all of the folder is forbidden.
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
