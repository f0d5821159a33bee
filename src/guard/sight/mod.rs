//! Rules that hold on sight: the directives of the instruction files that are in a stock form.

mod cache;
mod scope;
mod vetting;

use std::path::Path;

use serde::Serialize;

pub use self::cache::rules_for;
use self::scope::Scope;
use super::rejected;
use crate::agent::instructions::{self, File, Instructions, Loads};
use crate::directives::{Document, Sentence, Surroundings};
use crate::store::rule::Key;
use crate::store::set_aside::SetAside;
use crate::store::{Enforce, Part, Project, Rule, Store};
use crate::sys::paths;
use crate::tree::Tree;

/// A sentence that directs the agent, and what holds it.
#[derive(Debug, Serialize)]
pub struct Directive {
    pub file: String,
    pub line: usize,
    pub sentence: String,
    pub heading: Option<String>,
    /// Its file is one person's, so nothing of it belongs in the project's store.
    pub is_personal: bool,
    pub standing: Standing,
    /// The labels of the stored rules that quote it.
    pub checked_by: Vec<String>,
    /// Why a reading of it was not taken up.
    pub note: Option<String>,
    /// What holds on sight. Its globs start at the top of the work tree.
    #[serde(rename = "checks", serialize_with = "as_summaries")]
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Checked,
    OnSight,
    Open,
    SetAside,
}

/// The directives of every instruction file that loads, nested ones too.
pub fn directives(store: &Store) -> Vec<Directive> {
    let project = store.project.rooted_at(store.project.top());
    let tree = Tree::of(&project, project.repository().as_ref());
    let own = tree.files().filter(|file| !crate::tree::is_aside(file));
    let mut directives = read(store, &resolve(&store.project, own));
    vetting::vet(&store.project, &mut directives);
    directives
}

/// The rules of `directives`, each once.
pub fn rules(directives: Vec<Directive>) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    for rule in directives.into_iter().flat_map(|own| own.rules) {
        let checks = summary(&rule);
        if rules.iter().all(|earlier| summary(earlier) != checks) {
            rules.push(rule);
        }
    }
    rules
}

/// How many directives of the project's own files nothing holds. It looks at no history or subfolder.
pub fn count_open(store: &Store) -> usize {
    let directives = read(store, &resolve(&store.project, []));
    let is_open = |own: &&Directive| own.standing == Standing::Open && !own.is_personal;
    directives.iter().filter(is_open).count()
}

/// For each rule, the place in the project's own instructions that asks for what it forbids.
pub fn contradictions(project: &Project, rules: &[Rule]) -> Vec<Option<String>> {
    let instructions = resolve(project, []);
    let files = instructions.own().filter(|file| file.ever_loads());
    let documents: Vec<_> = files
        .filter_map(|file| Some((&file.name, Document::of(file.text.as_deref()?))))
        .collect();
    let against = |rule: &Rule| {
        let mut documents = documents.iter();
        documents
            .find_map(|(name, document)| Some(format!("{name}:{}", document.line_against(rule)?)))
    };
    rules.iter().map(against).collect()
}

/// A rule's keys and values on one line.
pub fn summary(rule: &Rule) -> String {
    let keys = Key::ALL
        .iter()
        .filter(|key| !matches!(key, Key::Why | Key::Source | Key::Enforce));
    let entry = |key: &Key| {
        let values = rule.values(*key);
        (!values.is_empty()).then(|| format!("{key}: {}", values.join(", ")))
    };
    keys.filter_map(entry).collect::<Vec<_>>().join("; ")
}

fn as_summaries<S: serde::Serializer>(rules: &[Rule], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rules.iter().map(summary))
}

fn resolve<'a>(project: &Project, listing: impl IntoIterator<Item = &'a str>) -> Instructions {
    Instructions::resolve(project.top(), project.top(), listing)
}

fn read(store: &Store, instructions: &Instructions) -> Vec<Directive> {
    let set_aside = SetAside::of(store);
    let (mut directives, mut scope) = (Vec::new(), Scope::default());
    for file in &instructions.files {
        // An import has the scope of the file that leads to it.
        if file.hops == 0 {
            scope = Scope::of(file);
        }
        if file.ever_loads() && file.loads != Loads::IfApproved {
            directives.extend(read_file(store, file, &scope, &set_aside));
        }
    }
    directives
}

fn read_file(store: &Store, file: &File, scope: &Scope, set_aside: &SetAside) -> Vec<Directive> {
    let text = file.text.as_deref().unwrap_or_default();
    let document = Document::of(text);
    let is_personal = file.scope != instructions::Scope::Project;
    let surroundings = Surroundings {
        folder: &store.project.top().join(scope.folder()),
        is_library: rejected::is_library,
    };
    let mut readings = match store.settings.enables(Part::Instructions) {
        true => document.rules(&file.name, surroundings),
        false => Vec::new(),
    };
    let quoted = |rule: &Rule| {
        let source = rule
            .source
            .as_ref()
            .filter(|_| quotes(store, rule, &file.path))?;
        Some((rule.label(), source.place_in(text)?))
    };
    let quoted: Vec<_> = store.rules().iter().filter_map(quoted).collect();
    let directive = |sentence: &Sentence| {
        let overlapping = quoted.iter().filter(|(_, place)| {
            place.start < sentence.span.end && sentence.span.start < place.end
        });
        let checked_by: Vec<String> = overlapping.map(|(label, _)| label.clone()).collect();
        let own = readings.extract_if(.., |rule| {
            rule.line == sentence.line && rule.text == sentence.text
        });
        let complete = |rule: Rule| Rule {
            file: file.path.clone(),
            enforce: Some(Enforce::Confirm),
            ..rule
        };
        let mut rules: Vec<Rule> = own
            .filter_map(|rule| scope.confine(rule))
            .map(complete)
            .collect();
        let standing = match () {
            () if !checked_by.is_empty() => Standing::Checked,
            () if set_aside.has(&file.name, &sentence.text) => Standing::SetAside,
            () if !rules.is_empty() => Standing::OnSight,
            () if document.is_directive(sentence) => Standing::Open,
            () => return None,
        };
        rules.retain(|_| standing == Standing::OnSight);
        Some(Directive {
            file: file.name.clone(),
            line: sentence.line,
            sentence: sentence.text.clone(),
            heading: document.heading_of(sentence),
            is_personal,
            standing,
            checked_by,
            note: None,
            rules,
        })
    };
    document.sentences.iter().filter_map(directive).collect()
}

/// Whether the `Source` of a stored rule names this file, or a link to it.
fn quotes(store: &Store, rule: &Rule, file: &Path) -> bool {
    let name = rule.source.as_ref().map_or("", |source| &source.file);
    let named = match name.strip_prefix("~/").zip(paths::home()) {
        Some((rest, home)) => home.join(rest),
        None => store.project.base_of(&rule.file).join(name),
    };
    named == file || paths::real(&named) == paths::real(file)
}
