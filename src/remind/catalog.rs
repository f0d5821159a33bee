//! The guidance that a topic can call up, with its indexes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::archive;
use super::fulltext::{Source, Texts};
use super::guidance::{Guidance, Key, Kind};
use super::keywords::{Document, Index};
use super::triggers::{self, Scoped};
use super::words::Word;
use crate::learnings::archives::Archives;
use crate::state::State;
use crate::state::packed::{Numbers, PackedList};
use crate::store::{Decision, Fingerprint, Store};
use crate::sys::problem::Problem;
use crate::sys::{self, paths, text};

const CACHE: &str = "catalog";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Item {
    pub key: Key,
    /// For a decision, what `Store::decision_at` takes, and its title.
    pub position: usize,
    pub title: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// Domains, then decisions from the newest, then archived entries.
    pub(super) items: PackedList<Item>,
    /// The hash of each item's id.
    ids: Numbers,
    /// `None` when nothing has keywords.
    pub keywords: Option<Index>,
    /// Cached apart, since most tool calls need nothing else.
    #[serde(skip)]
    pub texts: Texts,
    /// What `texts` is cached under.
    #[serde(skip)]
    pub(super) version: u64,
    /// The records that decisions were imported from.
    records: Vec<PathBuf>,
    pub(super) scoped: Scoped,
    /// What sending every domain and decision would cost.
    pub tokens: usize,
    pub problems: Vec<Problem>,
}

impl Catalog {
    /// From the cache, unless a file has changed.
    pub fn load(store: &Store, state: &State) -> Self {
        let mut inputs = store.fingerprint();
        inputs.absorb(Archives::of(&store.project.root).fingerprint());
        let cached = state.load(CACHE, inputs.value).and_then(|catalog: Self| {
            let version = catalog.with_records(inputs).value;
            Some(Self {
                texts: Texts::load(state, version)?,
                version,
                ..catalog
            })
        });
        cached.unwrap_or_else(|| {
            let catalog = Self::build(store);
            let whole = catalog.with_records(inputs);
            if !whole.unsettled {
                catalog.texts.save(state, whole.value);
                state.save(CACHE, inputs.value, &catalog);
            }
            Self {
                version: whole.value,
                ..catalog
            }
        })
    }

    /// Enough to match a tool call, with the texts as the turn's prompt found them. That spares
    /// each call a look at every file.
    pub(super) fn for_call(state: &State, version: u64, scoped: Scoped) -> Option<Self> {
        Some(Self {
            texts: Texts::load(state, version)?,
            scoped,
            ..Self::default()
        })
    }

    fn with_records(&self, mut inputs: Fingerprint) -> Fingerprint {
        self.records.iter().for_each(|file| inputs.add_file(file));
        inputs
    }

    pub fn build(store: &Store) -> Self {
        let (archived, unreadable) = archive::entries(&store.project);
        let mut decisions: Vec<&Decision> = store.active_decisions().collect();
        decisions.sort_by(|one, other| other.date.cmp(&one.date));
        let domains = || store.domains().iter().filter(|domain| domain.active);
        let (mut items, mut documents, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |key: Key, decision: Option<&Decision>, document, title, text| {
            items.push(Item {
                key: key.clone(),
                position: decision.map_or(0, |own| own.position),
                title: decision.map(|own| own.title.clone()).unwrap_or_default(),
            });
            documents.push(document);
            sources.push(Source { key, title, text });
        };
        for domain in domains().filter(|own| !own.is_standing() && !triggers::is_literal(own)) {
            let names = [&domain.name, &domain.description].into_iter();
            add(
                Key::new(Kind::Domain, &domain.name),
                None,
                Document::of_domain(domain),
                lines(names.chain(&domain.trigger.keywords)),
                domain.text().unwrap_or_default().to_owned(),
            );
        }
        let mut records = Vec::new();
        for decision in &decisions {
            let record = decision
                .source_file()
                .and_then(|file| paths::inside(store.project.base_of(&decision.file), file).ok());
            let read = record.as_ref().and_then(|file| text::read(file).ok()?);
            records.extend(record);
            let names = [&decision.title].into_iter().chain(&decision.aliases);
            let own = [&decision.reason].into_iter().chain(&decision.rejected);
            add(
                Key::new(Kind::Decision, &decision.id),
                Some(decision),
                Document::of_decision(decision, read.is_some()),
                lines(names.chain(&decision.tags)),
                read.unwrap_or_else(|| lines(own.chain(&decision.constraints))),
            );
        }
        for archive::Entry { guidance, archived } in &archived {
            let document = Document::of_archived(&archived.tag, &archived.text);
            let (title, text) = (archived.tag.clone(), archived.text.clone());
            add(guidance.key.clone(), None, document, title, text);
        }
        let all = domains().filter_map(Guidance::of_domain);
        let all = all.chain(decisions.iter().copied().map(Guidance::of_decision));
        let has_keywords = documents.iter().any(|own| !own.entries.is_empty());
        Self {
            ids: items.iter().map(|item| hash_of(&item.key)).collect(),
            items: items.into_iter().collect(),
            keywords: has_keywords.then(|| Index::build(&documents)),
            texts: Texts::build(sources),
            version: 0,
            records,
            scoped: Scoped::of(store),
            tokens: all.map(|guidance| guidance.tokens()).sum(),
            problems: [store.guidance_problems(), unreadable].concat(),
        }
    }

    /// The word that the matcher takes `typed` for.
    pub fn respelled(&self, typed: Word) -> Word {
        match &self.keywords {
            Some(index) => index.respelled(typed),
            None => typed,
        }
    }

    pub(super) fn item(&self, key: &Key) -> Option<Item> {
        let wanted = hash_of(key);
        let places = self.ids.iter().enumerate().filter(|(_, id)| *id == wanted);
        let mut items = places.filter_map(|(place, _)| self.items.get(place));
        items.find(|item| item.key == *key)
    }
}

fn lines<'a>(texts: impl Iterator<Item = &'a String>) -> String {
    texts.flat_map(|text| [text, "\n"]).collect()
}

fn hash_of(key: &Key) -> u32 {
    sys::hash(&key.id) as u32
}
