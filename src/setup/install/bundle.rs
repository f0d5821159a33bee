//! The plugin's files, carried in the binary, and written out with the binary as `bin/precept`.

use std::collections::HashSet;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};
use serde_json::{Value, json};

use crate::sys::{self, files};

const MANIFEST: &str = ".claude-plugin/plugin.json";
static FOLDERS: [(&str, Dir<'_>); 3] = [
    ("commands", include_dir!("$CARGO_MANIFEST_DIR/commands")),
    ("references", include_dir!("$CARGO_MANIFEST_DIR/references")),
    ("skills", include_dir!("$CARGO_MANIFEST_DIR/skills")),
];

macro_rules! embedded {
    ($($file:literal),*) => {
        [$(($file, &include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $file))[..])),*]
    };
}

pub fn executable(bundle: &Path) -> PathBuf {
    bundle.join("bin").join(format!("precept{EXE_SUFFIX}"))
}

/// The version of the plugin in `folder`, if one is there.
pub fn version(folder: &Path) -> Option<String> {
    let manifest = sys::json::read(&folder.join(MANIFEST)).ok()??;
    Some(manifest.get("version")?.as_str()?.to_owned())
}

/// Writes a bundle to a folder of the user's choice, which must be new or empty.
pub fn create(folder: &Path) -> Result<()> {
    fs_err::create_dir_all(folder)?;
    let is_empty = fs_err::read_dir(folder)?.next().is_none();
    ensure!(is_empty, "{} is not empty", folder.display());
    replace(folder)
}

/// Makes `folder` hold this version's bundle and nothing else. It changes one whole file at a
/// time, because open conversations run their hooks from there.
pub(super) fn replace(folder: &Path) -> Result<()> {
    let mut current = HashSet::from([executable(folder)]);
    copy_self(&executable(folder))?;
    for (name, content) in contents()? {
        let path = folder.join(name);
        files::write(&path, &content)?;
        current.insert(path);
    }
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build();
    let mut stale: Vec<_> = walk
        .flatten()
        .filter(|entry| !current.contains(entry.path()))
        .collect();
    // Deepest first, so that emptied folders go. Windows keeps a running program until next time.
    while let Some(entry) = stale.pop().filter(|entry| entry.depth() > 0) {
        let _ = std::fs::remove_file(entry.path()).or_else(|_| std::fs::remove_dir(entry.path()));
    }
    Ok(())
}

fn copy_self(destination: &Path) -> Result<()> {
    let own = std::env::current_exe().context("cannot find this program's own file")?;
    let incoming = destination.with_extension("new");
    fs_err::create_dir_all(destination.parent().unwrap_or(destination))?;
    fs_err::copy(own, &incoming)?;
    if cfg!(windows) && destination.exists() {
        // Windows can rename a running program, but not replace it.
        let aside = destination.with_extension(format!("old-{}", std::process::id()));
        fs_err::rename(destination, aside)?;
    }
    Ok(fs_err::rename(incoming, destination)?)
}

fn contents() -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let as_they_are = embedded![
        "LICENSE",
        ".claude-plugin/marketplace.json",
        ".codex-plugin/plugin.json",
        ".github/plugin/plugin.json",
        "hooks/portable.json"
    ];
    let mut contents = Vec::from(as_they_are.map(|(name, bytes)| (name.into(), bytes.to_vec())));
    for (name, bytes) in embedded!["hooks/hooks.json", ".claude-plugin/plugin.json"] {
        contents.push((name.into(), spawning_directly(bytes)?));
    }
    for (name, folder) in &FOLDERS {
        collect(Path::new(name), folder, &mut contents);
    }
    Ok(contents)
}

fn collect(prefix: &Path, folder: &Dir<'_>, contents: &mut Vec<(PathBuf, Vec<u8>)>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect(prefix, inner, contents),
            DirEntry::File(file) => {
                contents.push((prefix.join(file.path()), file.contents().to_vec()))
            }
        }
    }
}

/// In git the hooks go through a shell, since Windows cannot spawn the launcher script. A bundle
/// has a real executable, so it saves that process and needs no Git Bash. Codex and Copilot
/// CLI ignore `args`, so their manifests name other hooks.
fn spawning_directly(source: &[u8]) -> Result<Vec<u8>> {
    fn rewrite(value: &mut Value) {
        match value {
            Value::Object(entry) if entry.contains_key("command") => {
                entry["command"] =
                    json!(format!("${{CLAUDE_PLUGIN_ROOT}}/bin/precept{EXE_SUFFIX}"));
                if entry.shift_remove("shell").is_some() {
                    entry.insert("args".into(), json!(["hook"]));
                }
            }
            Value::Object(fields) => fields.values_mut().for_each(rewrite),
            Value::Array(items) => items.iter_mut().for_each(rewrite),
            _ => {}
        }
    }
    let mut document = serde_json::from_slice(source)?;
    rewrite(&mut document);
    Ok(format!("{document:#}\n").into_bytes())
}
