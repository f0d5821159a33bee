//! Finds the texts that instruct a model: instruction files, the store, and what lies beside them.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::document::{Document, Origin};
use crate::agent::instructions::{File, Instructions, Loads, RULES_FOLDER, Scope};
use crate::agent::settings;
use crate::store::rule::Key;
use crate::store::{Decision, RULES, Store};
use crate::sys::relative::{extension, file_name, parent};
use crate::sys::words::listed;
use crate::sys::{paths, text};
use crate::tree::{self, Tree};

const PROSE_EXTENSIONS: &str = "md mdc markdown txt";
/// An instruction file in one of these is about some other project.
const FOREIGN_FOLDERS: &str = "vendor third_party fixtures __fixtures__ testdata templates archive";
/// What an agent reads when a task calls for it.
pub const ON_DEMAND_FOLDERS: [&str; 4] = [
    ".claude/skills/",
    ".claude/commands/",
    ".claude/agents/",
    ".agents/skills/",
];
/// Other agents' files and folders of rules.
const OTHER_AGENTS: &str = ".cursorrules .cursor/rules/ .cursor/commands/ .windsurfrules \
    .windsurf/rules/ .clinerules .clinerules/ .roo/rules/ .kiro/steering/ .junie/guidelines.md \
    .augment/rules/ .amazonq/rules/ .continue/rules/ .codex/skills/ .github/copilot-instructions.md \
    .github/instructions/ .github/prompts/ .github/agents/ .github/skills/ GEMINI.md";
const MAX_EXTRA_FILES: usize = 2000;
const MAX_EXTRA_BYTES: usize = 256 << 10;

/// Each text once, under the first origin that it has.
pub fn documents(instructions: &Instructions, store: &Store, tree: &Tree) -> Vec<Document> {
    let mut documents: Vec<Document> = instructions.own().filter_map(of_file).collect();
    documents.extend(of_store(store));
    documents.extend(of_hooks(&tree.root));
    let memory = instructions
        .files
        .iter()
        .find(|file| file.scope == Scope::Memory);
    documents.extend(
        memory
            .into_iter()
            .flat_map(|index| of_memory(&tree.root, &index.path)),
    );
    let extra = tree.files().filter_map(|file| of_extra_file(tree, file));
    documents.extend(extra.take(MAX_EXTRA_FILES));
    let mut seen = FxHashSet::default();
    documents.retain(|document| seen.insert(document.file.clone()));
    documents
}

fn of_file(file: &File) -> Option<Document> {
    let source = file.source.as_ref()?;
    let is_prose = extension(source).is_none_or(|own| listed(PROSE_EXTENSIONS, own));
    let origin = match file.loads {
        Loads::AtStart => Origin::Start,
        Loads::Never(_) => Origin::Dormant,
        _ => Origin::Later,
    };
    if origin != Origin::Start && source.split('/').any(|name| listed(FOREIGN_FOLDERS, name)) {
        return None;
    }
    let folder = match source
        .split_once(RULES_FOLDER)
        .or(source.split_once(".github/"))
    {
        Some((folder, _)) => folder,
        None => parent(source).trim_end_matches(".claude"),
    };
    let mut document = Document::new(
        source.clone(),
        file.text.clone().filter(|_| is_prose)?,
        origin,
    );
    document.is_shared = file.scope == Scope::Project;
    document.scope = folder.trim_end_matches('/').to_owned();
    Some(document)
}

/// A skill, command or agent, or another agent's rules.
fn of_extra_file(tree: &Tree, file: &str) -> Option<Document> {
    let is_page = matches!(extension(file), Some("md" | "mdc")) || file.ends_with("rules");
    let above = |place: &str| {
        let (folder, rest) = file.split_once(place)?;
        let is_whole =
            (folder.is_empty() || folder.ends_with('/')) && rest.is_empty() != place.ends_with('/');
        is_whole.then(|| folder.trim_end_matches('/'))
    };
    is_page.then_some(())?;
    let (origin, scope) = match ON_DEMAND_FOLDERS.into_iter().find_map(above) {
        Some(scope) => (Origin::OnDemand, scope),
        None => (
            Origin::OtherAgent,
            OTHER_AGENTS.split_whitespace().find_map(above)?,
        ),
    };
    // A link's target is read under its own name.
    if tree::is_aside(&format!("{scope}/")) || tree.root.join(file).is_symlink() {
        return None;
    }
    let text = tree
        .read(file)
        .filter(|text| text.len() <= MAX_EXTRA_BYTES)?;
    let mut document = Document::new(file.to_owned(), text, origin);
    document.scope = scope.to_owned();
    Some(document)
}

/// The commands of the project's hooks, each as a block of its own.
fn of_hooks(root: &Path) -> impl Iterator<Item = Document> {
    let users = settings::file(settings::Scope::User, root).ok();
    let files = settings::read_each(settings::files(root));
    files.filter_map(move |(path, object)| {
        let file = paths::relative(root, &path).filter(|_| Some(&path) != users.as_ref())?;
        let handlers = settings::handlers(&object).into_iter();
        let text: String = handlers
            .map(|(_, line)| format!("~~~~sh\n{line}\n~~~~\n"))
            .collect();
        let saved = text::read(&path).ok().filter(|_| !text.is_empty())??;
        Some(Document::drawn_from(file, text, saved, Origin::Hooks))
    })
}

fn of_memory(root: &Path, index: &Path) -> Vec<Document> {
    let mut notes: Vec<_> = index
        .parent()
        .into_iter()
        .flat_map(paths::children)
        .collect();
    notes.retain(|path| path.extension().is_some_and(|own| own == "md"));
    notes.sort_unstable();
    let document = |path: &std::path::PathBuf| {
        let text = text::read(path)
            .ok()?
            .filter(|text| text.len() <= MAX_EXTRA_BYTES)?;
        // The model often writes a path whole.
        let mut text = text.replace(&format!("{}/", root.display()), "");
        // Its links lead to the other notes.
        for note in &notes {
            text = text.replace(&format!("]({})", file_name(&note.to_string_lossy())), "]()");
        }
        let origin = if path == index {
            Origin::MemoryIndex
        } else {
            Origin::MemoryNote
        };
        Some(Document::new(paths::display(root, path), text, origin))
    };
    notes
        .iter()
        .take(MAX_EXTRA_FILES)
        .filter_map(document)
        .collect()
}

fn of_store(store: &Store) -> Vec<Document> {
    let Some(layer) = store.project.own_layer() else {
        return Vec::new();
    };
    let named = |path: &Path| {
        let within = path.starts_with(&layer.folder) || !is_users(store, path);
        paths::relative(&store.project.root, path).filter(|_| within)
    };
    let read = |path: &Path| Some((named(path)?, text::read(path).ok()??));
    let domains = store.domains().iter().filter(|domain| domain.active);
    let files = domains
        .filter_map(|domain| domain.file().ok())
        .chain(store.commands().iter().map(|command| command.file.clone()));
    let mut documents: Vec<Document> = files
        .filter_map(|path| read(&path))
        .map(|(file, text)| Document::new(file, text, Origin::Store))
        .collect();
    if let Some((file, saved)) = layer.path(RULES).ok().and_then(|path| read(&path)) {
        documents.push(Document::drawn_from(
            file,
            claims_of_rules(&saved),
            saved,
            Origin::Store,
        ));
    }
    for decision in store.active_decisions() {
        if let Some((file, saved)) = read(&decision.file) {
            documents.push(Document::drawn_from(
                file,
                claims_of_decision(decision),
                saved,
                Origin::Store,
            ));
        }
    }
    documents
}

fn is_users(store: &Store, path: &Path) -> bool {
    let mut layers = store.project.layers.iter();
    layers.any(|layer| layer.is_users() && path.starts_with(&layer.folder))
}

/// The rules file with its patterns blanked and each `Require` marked as code, line for line.
fn claims_of_rules(text: &str) -> String {
    let claim = |line: &str| {
        let (key, value) = line.split_once(':').unwrap_or_default();
        match (Key::named(key.trim()), value.strip_prefix(' ')) {
            (Some(Key::Require), Some(command)) if !command.contains('`') => {
                format!("{}`{command}`\n", ".".repeat(key.len() + 1))
            }
            (Some(key), _) if !matches!(key, Key::Require | Key::Why) => "\n".to_owned(),
            _ => format!("{line}\n"),
        }
    };
    text.lines().map(claim).collect()
}

/// What was rejected, and why, tells of things that need not exist.
fn claims_of_decision(decision: &Decision) -> String {
    let claims = std::iter::once(&decision.title).chain(&decision.constraints);
    claims.map(|claim| format!("{claim}\n\n")).collect()
}
