//! Native mode: a pack's guidance goes between markers in the instruction file of the folder that
//! it is about, and Claude Code loads it when a file there is touched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::pack::{Pack, PackDomain};
use super::survey::Survey;
use super::writer::Writer;
use crate::agent::instructions;
use crate::agent::instructions::{AGENTS_FILES, CLAUDE_FILES};
use crate::sys::paths;
use crate::sys::relative::parent;

/// With more members than this, one copy in the folder above them is easier to keep up.
const MAX_COPIES: usize = 3;
const CHUCK_MARKER: &str = "chuck init --native";

/// The files in which the pack's domains go.
pub fn targets(writer: &Writer<'_>, pack: &Pack, survey: &Survey) -> Result<Vec<PathBuf>> {
    Ok(match writer.layer.is_users() {
        true => vec![
            paths::claude_folder()
                .context("there is no home folder")?
                .join(CLAUDE_FILES[0]),
        ],
        false => {
            let root = &writer.project.root;
            let homes = pack.homes(survey);
            let file = |folder: &str| {
                let has_members = homes
                    .iter()
                    .any(|home| *home != folder && Path::new(home).starts_with(folder));
                instruction_file(
                    root,
                    folder,
                    pack.folder.as_deref().filter(|_| !has_members),
                )
            };
            folders(&homes)
                .into_iter()
                .map(file)
                .collect::<Result<_>>()?
        }
    })
}

/// At most `MAX_COPIES` folders that cover `homes` closely, with none inside another.
fn folders<'a>(homes: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let above = |home: &'a str| {
        std::iter::successors(Some(home), |folder| {
            (!folder.is_empty()).then(|| parent(folder))
        })
    };
    let mut folders = homes.clone();
    folders.extend(homes.is_empty().then_some(""));
    loop {
        let all = folders.clone();
        folders.retain(|folder| !above(folder).skip(1).any(|outer| all.contains(outer)));
        if folders.len() <= MAX_COPIES {
            return folders;
        }
        // The nearest folder that holds two of them stands for them.
        let mut seen = BTreeSet::new();
        let shared: Vec<&str> = folders
            .iter()
            .flat_map(|folder| above(folder))
            .filter(|outer| !seen.insert(*outer))
            .collect();
        let nearest = shared.iter().map(|outer| above(outer).count()).max();
        folders.extend(
            shared
                .into_iter()
                .filter(|outer| Some(above(outer).count()) == nearest),
        );
    }
}

fn instruction_file(root: &Path, home: &str, subfolder: Option<&str>) -> Result<PathBuf> {
    let whole = paths::inside(root, home)?;
    let narrower = subfolder.and_then(|name| paths::inside(&whole, name).ok());
    let folder = narrower.filter(|folder| folder.is_dir()).unwrap_or(whole);
    let file = instructions::main_file(&folder)?;
    // A project that keeps its instructions in AGENTS.md gets no CLAUDE.md at all.
    let keeps_agents = !instructions::preamble(root).is_empty() && !file.exists();
    Ok(paths::inside(
        root,
        if keeps_agents {
            folder.join(AGENTS_FILES[0])
        } else {
            file
        },
    )?)
}

/// What stands between the domain's markers. Chuck's own section counts as an empty one.
pub fn section<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let chucks_heading = format!("\n## {} rules", name.to_lowercase());
    match text.split_once(&marker(name, "begin")) {
        Some((_, rest)) => Some(
            rest.split_once(&marker(name, "end"))
                .map_or("", |(inside, _)| inside),
        ),
        None => (text.contains(CHUCK_MARKER) && text.to_lowercase().contains(&chucks_heading))
            .then_some(""),
    }
}

/// A domain's text as a section of another file.
pub fn body(domain: &PackDomain) -> String {
    match domain.text.trim() {
        text if text.starts_with("# ") => format!("#{text}"),
        text => format!("## {}\n{text}", domain.name),
    }
}

/// `old` with `body` as the domain's section, or without that section.
pub fn with_section(old: &str, name: &str, body: Option<&str>) -> String {
    let (begin, end) = (marker(name, "begin"), marker(name, "end"));
    let new = body.map_or_else(String::new, |body| format!("{begin}\n{body}\n\n{end}\n"));
    if let Some((before, rest)) = old.split_once(&begin)
        && let Some((_, after)) = rest.split_once(&end)
    {
        return format!("{before}{new}{}", after.strip_prefix('\n').unwrap_or(after));
    }
    let gap = match old {
        _ if new.is_empty() || old.is_empty() || old.ends_with("\n\n") => "",
        _ if old.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    format!("{old}{gap}{new}")
}

fn marker(name: &str, edge: &str) -> String {
    format!("<!-- precept:{edge} {name} -->")
}
