//! A project's first store: the packs for its stack, and the decisions that its files suggest.

use anyhow::Result;
use serde::Serialize;

use super::import;
use super::item::Item;
use super::pack::{self, Mode, Pack, Placing};
use super::proposals;
use super::survey::Survey;
use super::writer::Writer;
use crate::guard::sight;
use crate::store::{DOMAINS, Project};

const GIT_PACK: &str = "git";

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub global: bool,
    pub native: bool,
    pub dry_run: bool,
}

#[derive(Debug, Serialize)]
pub struct Stack {
    pub pack: String,
    /// Where it is used. The project's root is ".".
    pub folders: Vec<String>,
    /// Whether the store had its guidance before this run.
    pub present: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub store: String,
    pub dry_run: bool,
    /// The store was set up before, and is left as it is.
    pub existed: bool,
    pub stacks: Vec<Stack>,
    pub items: Vec<Item>,
    /// Manifests that could not be read, so that their stacks may have been missed.
    pub unreadable: Vec<String>,
    /// What `import` would take in.
    pub importable: Vec<String>,
    /// What `adopt` would offer.
    pub open_directives: usize,
}

pub fn run(project: &Project, options: Options) -> Result<Report> {
    let mut writer = Writer::new(project, options.global, options.dry_run)?;
    let manifest = writer.manifest()?;
    let existed = [DOMAINS, pack::ADDED]
        .iter()
        .any(|key| manifest.contains_key(*key));
    let is_users = writer.layer.is_users();
    let survey = Survey::for_layer(project, &writer.layer);
    let placing = match options.native || writer.store.settings.decisions_only {
        true => Placing::Native(&survey),
        false => Placing::Store,
    };
    if options.native && !existed {
        writer.edit_manifest(|manifest| {
            manifest.insert("injection_mode".into(), "decisions_only".into());
            Ok(())
        })?;
    }
    let mut stacks = Vec::new();
    for pack in Pack::built_in()? {
        let mut homes = pack.homes(&survey);
        homes.extend(
            (pack.name == GIT_PACK && (is_users || project.checkout.is_some())).then_some(""),
        );
        if homes.is_empty() {
            continue;
        }
        let has_domain = writer
            .store
            .domains()
            .iter()
            .any(|domain| domain.name.eq_ignore_ascii_case(&pack.name));
        stacks.push(Stack {
            pack: pack.name.clone(),
            folders: homes
                .iter()
                .map(|home| if home.is_empty() { "." } else { home }.to_owned())
                .collect(),
            present: has_domain || pack.is_among(&manifest),
        });
        if !existed {
            pack.add(&mut writer, placing, Mode::Add)?;
        }
    }
    if !existed {
        writer.edit_manifest(|manifest| {
            manifest.entry(DOMAINS).or_insert(serde_json::json!({}));
            Ok(())
        })?;
        for proposal in proposals::from_evidence(&survey, writer.decisions()) {
            writer.add_decision(proposal, None)?;
        }
    }
    let sources = import::sources::discover(project);
    Ok(Report {
        store: project.display(&writer.layer.folder),
        dry_run: options.dry_run,
        existed,
        stacks,
        open_directives: if is_users {
            0
        } else {
            sight::count_open(&writer.store)
        },
        items: writer.items,
        importable: sources
            .iter()
            .filter(|source| source.personal || !is_users)
            .filter(|source| source.format != import::sources::Format::Samples)
            .map(|source| project.display(&source.path))
            .collect(),
        unreadable: survey.unreadable,
    })
}
