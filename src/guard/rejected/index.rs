//! Finds the few decisions that a text could bear on, without reading or compiling the others.

use once_cell::sync::OnceCell;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Watch;
use super::needles::Needles;
use super::scope::Scope;
use crate::state::packed::PackedList;
use crate::store::{Decision, Enforce};
use crate::sys::words::{listed, singular, squeeze};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Index {
    needles: Needles,
    watches: PackedList<Watch>,
    #[serde(skip)]
    decoded: OnceCell<Vec<OnceCell<Option<Box<Watch>>>>>,
}

impl Index {
    pub fn of<'a>(decisions: impl IntoIterator<Item = &'a Decision>) -> Self {
        Self::of_watches(watches(decisions))
    }

    pub(super) fn of_watches(watches: Vec<Watch>) -> Self {
        let mut all_needles = Vec::new();
        for (place, watch) in watches.iter().enumerate() {
            let mut needles: Vec<String> = watch
                .options
                .iter()
                .flat_map(|option| option.needles())
                .collect();
            needles.extend(Some(watch.chosen.clone()).filter(|chosen| chosen.len() > 1));
            needles.sort_unstable();
            needles.dedup();
            all_needles.extend(needles.into_iter().map(|needle| (needle, place as u32)));
        }
        Self {
            needles: Needles::of(all_needles),
            watches: watches.into_iter().collect(),
            decoded: OnceCell::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.needles.is_empty()
    }

    /// The watches whose rejected or chosen names occur in any of the texts.
    pub fn named_in(&self, texts: &[&str]) -> Vec<&Watch> {
        self.needles
            .owners_in(texts)
            .into_iter()
            .filter_map(|place| self.watch(place as usize))
            .collect()
    }

    fn watch(&self, place: usize) -> Option<&Watch> {
        let slots = self
            .decoded
            .get_or_init(|| vec![OnceCell::new(); self.watches.len()]);
        slots[place]
            .get_or_init(|| self.watches.get(place).map(Box::new))
            .as_deref()
    }
}

impl Watch {
    /// `decision` as `Index` would compile it, without compiling those that have no effect on it.
    pub fn among(decision: &Decision, others: &[Decision]) -> Self {
        let alone = Self::of(decision);
        let may_choose_an_option = |other: &&Decision| {
            let text = squeeze(other.chosen.as_ref().unwrap_or(&other.title));
            let mut names = alone.options.iter().filter_map(|own| own.names.first());
            other.is_active() && other.id != decision.id && names.any(|own| text.contains(&own.key))
        };
        let rivals = others.iter().filter(may_choose_an_option);
        let mut compiled = watches([decision].into_iter().chain(rivals)).into_iter();
        compiled.find(|own| own.id == decision.id).unwrap_or(alone)
    }
}

/// The decisions that are enforced, each compiled in the light of the others.
pub(super) fn watches<'a>(decisions: impl IntoIterator<Item = &'a Decision>) -> Vec<Watch> {
    let decisions: Vec<&Decision> = decisions
        .into_iter()
        .filter(|decision| decision.enforcement() != Enforce::Off)
        .collect();
    let mut watches: Vec<Watch> = decisions.iter().map(|own| Watch::of(own)).collect();
    narrow_contested(&decisions, &mut watches);
    watches
}

/// "Keep tokens in the keychain" may reject the store that "Persist data in MMKV" chose. Such an option
/// is rejected for one purpose only, so it counts in files that speak of that purpose.
fn narrow_contested(decisions: &[&Decision], watches: &mut [Watch]) {
    const VAGUE: &str = "keep store into data code";
    let mut choosers: FxHashMap<String, usize> = FxHashMap::default();
    for (place, watch) in watches
        .iter()
        .enumerate()
        .filter(|(_, watch)| watch.paths.is_empty())
    {
        choosers.insert(watch.chosen.clone(), place);
    }
    for (place, decision) in decisions
        .iter()
        .enumerate()
        .filter(|(_, decision)| decision.paths.is_empty())
    {
        for option in 0..watches[place].options.len() {
            let own = &watches[place];
            let rival = own.options[option]
                .names
                .first()
                .and_then(|name| choosers.get(&name.key))
                .filter(|&&rival| rival != place);
            let Some(&rival) = rival else { continue };
            let shares_ecosystem = own.ecosystems.is_empty()
                || own
                    .ecosystems
                    .iter()
                    .any(|&ecosystem| watches[rival].covers(ecosystem));
            let is_mutual = decisions[rival]
                .rejected
                .iter()
                .any(|typed| squeeze(typed) == own.chosen);
            if shares_ecosystem && !is_mutual {
                let (scope, rivals) = (Scope::of(decision), Scope::of(decisions[rival]));
                let words = scope
                    .words()
                    .iter()
                    .chain(&decision.tags)
                    .map(|word| squeeze(word));
                let telling = words.filter(|word| {
                    word.len() > 3 && !listed(VAGUE, word) && !rivals.mentions(word)
                });
                watches[place].options[option].purpose =
                    telling.map(|word| singular(&word).to_owned()).collect();
            }
        }
    }
}
