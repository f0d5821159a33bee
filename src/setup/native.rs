//! Native mode: a pack's guidance goes between markers in the instruction file of the folder that
//! it is about, and Claude Code loads it when a file there is touched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::item::{Effect, Kind};
use super::pack::{Pack, PackDomain};
use super::survey::{self, Survey};
use super::writer::Writer;
use crate::agent::instructions;
use crate::agent::instructions::{AGENTS_FILES, CLAUDE_FILES};
use crate::sys::{files, paths, text};

/// With more members than this, one copy in the folder above them is easier to keep up.
const MAX_COPIES: usize = 3;
const CHUCK_MARKER: &str = "chuck init --native";

pub fn add(
    writer: &mut Writer<'_>,
    pack: &Pack,
    domain: &PackDomain,
    survey: &Survey,
) -> Result<()> {
    let targets = match writer.layer.is_users() {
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
    };
    for file in targets {
        let is_new = !holds(&text::read(&file)?.unwrap_or_default(), domain);
        if is_new && !writer.dry_run {
            files::update(&file, |old| {
                Ok(with_section(old.unwrap_or_default(), domain))
            })?;
        }
        let effect = if is_new { Effect::Added } else { Effect::Kept };
        writer.report(effect, Kind::Domain, &domain.name, &file, None);
    }
    Ok(())
}

/// At most `MAX_COPIES` folders that cover `homes` closely, with none inside another.
fn folders<'a>(homes: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let above = |home: &'a str| {
        std::iter::successors(Some(home), |folder| {
            (!folder.is_empty()).then(|| survey::split(folder).0)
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

fn holds(text: &str, domain: &PackDomain) -> bool {
    let chucks_heading = format!("\n## {} rules", domain.name.to_lowercase());
    text.contains(&marker(domain, "begin"))
        || text.contains(CHUCK_MARKER) && text.to_lowercase().contains(&chucks_heading)
}

fn with_section(old: &str, domain: &PackDomain) -> String {
    if holds(old, domain) {
        return old.to_owned();
    }
    let gap = match old {
        _ if old.is_empty() || old.ends_with("\n\n") => "",
        _ if old.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let body = domain.text.trim();
    let heading = match body.starts_with("# ") {
        true => "#".to_owned(),
        false => format!("## {}\n", domain.name),
    };
    format!(
        "{old}{gap}{}\n{heading}{body}\n\n{}\n",
        marker(domain, "begin"),
        marker(domain, "end")
    )
}

fn marker(domain: &PackDomain, edge: &str) -> String {
    format!("<!-- precept:{edge} {} -->", domain.name)
}
