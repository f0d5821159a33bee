//! The tools that Precept replaces, where they are still wired in and so say everything twice.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::hookify::{self, Converted};
use super::sources;
use crate::agent::instructions;
use crate::agent::settings;
use crate::setup::wiring;
use crate::setup::wiring::{Scope, mcp};
use crate::setup::writer::has_rule;
use crate::store::{Domain, MANIFEST, Store};
use crate::sys::json::Object;
use crate::sys::{paths, text};

/// What a hook's command names, and what that hook is.
const SCRIPTS: [(&str, &str); 4] = [
    ("chuck-hook.py", "Chuck's prompt hook"),
    ("chuck-monitor.py", "Chuck's monitor"),
    ("audit-claude-md.py", "evolving-claude-md's audit hook"),
    ("lint-claude-md.py", "evolving-claude-md's lint hook"),
];
const CHUCK_SERVER: &str = "chuck";
const CHUCK_COPY_MARKER: &str = "<!-- Auto-migrated by chuck init.";
const PLUGINS: &str = "enabledPlugins";
const OLD_PLUGIN: &str = "evolving-claude-md@";

#[derive(Debug, Serialize)]
pub struct OldTool {
    pub what: String,
    pub file: PathBuf,
    /// Precept does all that it does, so removing it loses nothing.
    pub replaced: bool,
    #[serde(skip)]
    wiring: Wiring,
}

#[derive(Debug, PartialEq, Eq)]
enum Wiring {
    Hook(String),
    Server,
    Plugin(String),
    HookifyRule,
    Domain(String),
}

impl OldTool {
    fn new(what: impl Into<String>, file: &Path, replaced: bool, wiring: Wiring) -> Self {
        Self {
            what: what.into(),
            file: file.to_owned(),
            replaced,
            wiring,
        }
    }

    /// What to do about it.
    pub fn remedy(&self) -> &'static str {
        match self.wiring {
            _ if self.replaced => "Run `precept import --remove-hooks`.",
            Wiring::Domain(_) => {
                "It has lines that CLAUDE.md lacks. Move those that still hold, then set its \"state\" to \"disabled\"."
            }
            _ => {
                "Run `precept import`. If the store words one of its rules differently, keep the right wording and remove this by hand."
            }
        }
    }

    /// Takes it out of Claude Code's way. No rule or script is deleted.
    pub fn remove(&self) -> Result<()> {
        if self.wiring == Wiring::HookifyRule {
            return hookify::switch_off(&self.file);
        }
        let set = |object: &mut Object, list: &str, name: &str, change: fn(&mut Value)| {
            object
                .get_mut(list)
                .and_then(|list| list.get_mut(name))
                .into_iter()
                .for_each(change);
        };
        wiring::edit_existing(&self.file, |object| match &self.wiring {
            Wiring::Hook(line) => settings::remove_handlers(object, |own| own == line),
            Wiring::Server => mcp::remove_server(object, CHUCK_SERVER),
            Wiring::Plugin(id) => set(object, PLUGINS, id, |enabled| *enabled = false.into()),
            Wiring::Domain(name) => set(object, "domains", name, |entry| {
                entry["state"] = "disabled".into()
            }),
            Wiring::HookifyRule => {}
        })?;
        Ok(())
    }
}

pub fn find(store: &Store) -> Vec<OldTool> {
    let root = &store.project.root;
    let mut found: Vec<OldTool> = Vec::new();
    let mut plugins = BTreeMap::new();
    for (file, object) in settings::read_each(settings::files(root)) {
        for (_, line) in settings::handlers(&object) {
            let hook = old_hook(store, &file, line);
            let is_new = |hook: &OldTool| {
                !found
                    .iter()
                    .any(|known| known.file == hook.file && known.wiring == hook.wiring)
            };
            found.extend(hook.filter(is_new));
        }
        let listed = object
            .get(PLUGINS)
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        for (id, enabled) in listed.filter(|(id, _)| id.starts_with(OLD_PLUGIN)) {
            plugins.insert(id.clone(), (*enabled == true).then(|| file.clone()));
        }
    }
    for (id, file) in plugins {
        found.extend(
            file.map(|file| {
                OldTool::new(format!("The plugin {id}"), &file, true, Wiring::Plugin(id))
            }),
        );
    }
    for (file, object) in settings::read_each([settings::files(root), mcp::files(root)].concat()) {
        if object
            .get(mcp::SERVERS)
            .is_some_and(|servers| servers.get(CHUCK_SERVER).is_some())
        {
            found.push(OldTool::new(
                "Chuck's MCP server",
                &file,
                true,
                Wiring::Server,
            ));
        }
    }
    found.extend(
        sources::hookify_files(root)
            .iter()
            .filter_map(|file| hookify_rule(store, file)),
    );
    found.extend(
        store
            .domains()
            .iter()
            .filter_map(|domain| copied_instructions(root, domain)),
    );
    found
}

/// The rules files that hooks print, and whether each hook is the user's own.
pub fn printed_files(root: &Path) -> Vec<(PathBuf, bool)> {
    let mut files = Vec::new();
    for (file, object) in settings::read_each(settings::files(root)) {
        let handlers = settings::handlers(&object);
        files.extend(
            handlers
                .iter()
                .filter_map(|(_, line)| printed_file(root, &file, line)),
        );
    }
    files
}

fn old_hook(store: &Store, file: &Path, line: String) -> Option<OldTool> {
    if let Some((_, what)) = SCRIPTS.iter().find(|(script, _)| line.contains(script)) {
        return Some(OldTool::new(*what, file, true, Wiring::Hook(line)));
    }
    let (printed, personal) = printed_file(&store.project.root, file, &line)?;
    // A hook for all projects is replaced only by rules for all projects.
    let mut project = store.project.clone();
    project.layers.retain(|layer| layer.is_users() || !personal);
    let known = Store::open(project);
    let source = text::read(&printed).ok()?.unwrap_or_default();
    let (rules, _) = super::rules_in(&printed, &source);
    let replaced = rules.iter().all(|rule| has_rule(&known, rule));
    let what = format!("The hook that prints {}", store.project.display(&printed));
    Some(OldTool::new(what, file, replaced, Wiring::Hook(line)))
}

/// The file in `cat FILE`, if it is named for rules and the hook does nothing else.
fn printed_file(root: &Path, settings_file: &Path, line: &str) -> Option<(PathBuf, bool)> {
    let words = shlex::split(line)?;
    let [program, file, rest @ ..] = words.as_slice() else {
        return None;
    };
    let is_inert = |word: &String| ["2>/dev/null", "||", "true", ":"].contains(&word.as_str());
    let is_rules = Path::new(file)
        .file_name()?
        .to_string_lossy()
        .to_lowercase()
        .contains("rules");
    if Path::new(program).file_name()? != "cat" || !is_rules || !rest.iter().all(is_inert) {
        return None;
    }
    let beneath = |prefixes: &[&str], folder: &Path| {
        Some(
            folder.join(
                prefixes
                    .iter()
                    .find_map(|prefix| file.strip_prefix(prefix))?,
            ),
        )
    };
    let in_home = beneath(&["~/", "$HOME/", "${HOME}/"], &paths::home()?)
        .or_else(|| Path::new(file).is_absolute().then(|| file.into()));
    let is_users = settings::file(Scope::User, root).is_ok_and(|own| own == settings_file);
    match in_home {
        Some(file) if is_users => Some((file, true)),
        // It prints each project's own file, so one project's store cannot stand in for it.
        None if is_users => None,
        other => {
            let file = other.or_else(|| {
                beneath(
                    &["$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/", ""],
                    root,
                )
            })?;
            Some((paths::inside(root, file).ok()?, false))
        }
    }
}

/// A rule that has no counterpart is hookify's alone, and is not reported.
fn hookify_rule(store: &Store, file: &Path) -> Option<OldTool> {
    let source = text::read(file)
        .ok()?
        .filter(|source| hookify::is_enabled(source))?;
    let replaced = match hookify::convert(file, &source).ok()? {
        Converted::Rule(rule) => has_rule(store, &rule),
        Converted::Domain { name, text, .. } => store
            .domains()
            .iter()
            .any(|domain| domain.name == name && domain.text() == Ok(text.trim())),
    };
    Some(OldTool::new(
        "A hookify rule",
        file,
        replaced,
        Wiring::HookifyRule,
    ))
}

/// Chuck's `init` copies CLAUDE.md into a domain, which Claude Code loads anyway.
fn copied_instructions(root: &Path, domain: &Domain) -> Option<OldTool> {
    let (_, copy) = domain
        .text()
        .ok()
        .filter(|_| domain.active && domain.always_on)?
        .split_once(CHUCK_COPY_MARKER)?;
    let original = text::read(&instructions::main_file(root).ok()?).ok()??;
    let lines: HashSet<&str> = original.lines().map(str::trim).collect();
    let replaced = copy
        .lines()
        .skip(1)
        .map(str::trim)
        .all(|line| line.is_empty() || lines.contains(line));
    let what = format!("Chuck's copy of CLAUDE.md, the domain \"{}\"", domain.name);
    Some(OldTool::new(
        what,
        &domain.layer.path(MANIFEST).ok()?,
        replaced,
        Wiring::Domain(domain.name.clone()),
    ))
}
