//! Finding what there is to import, and telling its format.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::adr::{self, find};
use super::{hookify, old_tools};
use crate::store::{Project, rules_file};
use crate::sys::{paths, text};
use crate::tree;

const RULES_FILE: &str = "hooks/inject-rules.txt";
/// How many of a folder's files are tried to learn whether it holds records.
const SAMPLED_FILES: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// An `inject-rules.txt`.
    Rules,
    Hookify,
    /// Architecture decision records.
    Records,
    /// Records among tests or samples, which are only named.
    Samples,
}

#[derive(Debug)]
pub struct Source {
    /// The file, or the folder of `files`.
    pub path: PathBuf,
    pub format: Format,
    pub files: Vec<PathBuf>,
    /// It is the user's own, so it goes to their store and not to one that the team shares.
    pub personal: bool,
}

impl Source {
    fn file(path: PathBuf, format: Format) -> Self {
        Self {
            personal: paths::claude_folder()
                .is_some_and(|folder| paths::real(&path).starts_with(paths::real(&folder))),
            files: vec![path.clone()],
            path,
            format,
        }
    }
}

/// What lies in the usual places, and what a `cat` hook prints.
pub fn discover(project: &Project) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    let hooked = old_tools::printed_files(&project.root);
    let users = paths::claude_folder().map(|folder| (folder.join(RULES_FILE), true));
    let projects = paths::inside(&project.root, Path::new(".claude").join(RULES_FILE))
        .map(|file| (file, false));
    for (file, personal) in hooked.into_iter().chain(users).chain(projects) {
        if file.is_file() && !sources.iter().any(|known| known.path == file) {
            sources.push(Source {
                personal,
                ..Source::file(file, Format::Rules)
            });
        }
    }
    sources.extend(
        hookify_files(&project.root)
            .into_iter()
            .map(|file| Source::file(file, Format::Hookify)),
    );

    let configured = paths::inside(&project.root, ".adr-dir")
        .ok()
        .and_then(|file| text::read(&file).ok()?);
    let configured = configured
        .as_deref()
        .map(|own| own.trim().trim_start_matches("./").trim_end_matches('/'));
    let files = Vec::from_iter(tree::files_under(&project.root, ""));
    for (folder, files) in find::collections(&files, configured) {
        let is_sample = find::is_sample(&folder) && Some(folder.as_str()) != configured;
        sources.extend(records(&project.root, &folder, files, is_sample));
    }
    sources
}

/// What a path on the command line holds.
pub fn named(project: &Project, typed: &Path) -> Result<Vec<Source>> {
    let path = paths::normalize(&project.cwd.join(typed));
    ensure!(
        path.exists(),
        "there is no file or folder {}",
        typed.display()
    );
    if path.starts_with(&project.root) {
        paths::inside(&project.root, &path)?;
    }
    if path.is_dir() {
        let hookified = plain_files(&path)
            .into_iter()
            .filter(|file| hookify::is_rule_file(file));
        let rules = [path.join("inject-rules.txt"), path.join(RULES_FILE)].into_iter();
        let rules = rules
            .flat_map(|file| paths::inside(&path, file))
            .filter(|file| file.is_file());
        let files = hookified
            .map(|file| Source::file(file, Format::Hookify))
            .chain(rules.map(|file| Source::file(file, Format::Rules)));
        return Ok(files.chain(records_in(&path)).collect());
    }
    let source = text::read(&path)?.unwrap_or_default();
    let is_tagged = || {
        rules_file::parse(&path, &source)
            .0
            .iter()
            .any(|rule| rule.tag.is_some())
    };
    let format = match path.extension() {
        _ if hookify::is_rule_file(&path) || hookify::convert(&path, &source).is_ok() => {
            Format::Hookify
        }
        _ if (is_markdown(&path) || has_extension(&path, &["rst", "adoc"])) && is_record(&path) => {
            Format::Records
        }
        Some(extension) if extension.eq_ignore_ascii_case("txt") => Format::Rules,
        _ if (is_markdown(&path) || path.extension().is_none()) && is_tagged() => Format::Rules,
        _ => return Ok(Vec::new()),
    };
    Ok(vec![Source::file(path, format)])
}

/// Hookify reads its rules from the project's `.claude` folder alone.
pub fn hookify_files(root: &Path) -> Vec<PathBuf> {
    let files = paths::inside(root, ".claude")
        .map(|folder| plain_files(&folder))
        .unwrap_or_default();
    files
        .into_iter()
        .filter(|file| hookify::is_rule_file(file))
        .collect()
}

fn is_markdown(file: &Path) -> bool {
    has_extension(file, &["md", "markdown", "mdx"])
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|known| own.eq_ignore_ascii_case(known))
    })
}

/// In order, and without links, which could lead anywhere.
fn plain_files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    files
        .map(|entry| entry.path())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// A file that cannot be read counts, so that the import names it and its fault.
fn is_record(file: &Path) -> bool {
    let Ok(source) = text::read(file) else {
        return true;
    };
    !matches!(
        adr::read(file, &source.unwrap_or_default()),
        Err(adr::NOT_A_RECORD)
    )
}

/// The documents in a folder that was named. Samples inside it are still passed over.
fn records_in(folder: &Path) -> Vec<Source> {
    let mut files =
        Vec::from_iter(tree::files_under(folder, "").filter(|file| find::may_be_record(file)));
    let mut samples = find::collections(&files, None);
    samples.retain(|inner, _| find::is_sample(inner));
    files.retain(|file| !file.starts_with('.') && !samples.values().any(|own| own.contains(file)));
    let samples = samples
        .into_iter()
        .map(|(inner, files)| records(folder, &inner, files, true));
    samples
        .chain([records(folder, "", files, false)])
        .flatten()
        .collect()
}

/// `None` if none of `files`, which count from `root`, reads as a record or is named as one.
fn records(root: &Path, folder: &str, mut files: Vec<String>, is_sample: bool) -> Option<Source> {
    files.sort_unstable();
    let files = Vec::from_iter(files.iter().map(|file| root.join(file)));
    let holds_records = files.iter().any(|file| find::is_numbered(file))
        || files.iter().take(SAMPLED_FILES).any(|file| is_record(file));
    let format = if is_sample {
        Format::Samples
    } else {
        Format::Records
    };
    holds_records.then(|| Source {
        files,
        ..Source::file(root.join(folder), format)
    })
}
