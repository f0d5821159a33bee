//! A domain that no prompt has called for.

use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::{Check, Found};
use crate::audit::Audit;
use crate::state::events::{Kind, Logged, Subject};
use crate::sys::finding::Severity;

pub const CHECK: Check = Check {
    name: "dead-rule",
    severity: Severity::Advice,
    run,
};

const MIN_CONVERSATIONS: usize = 5;
/// Only the newest events are read.
const MAX_BYTES: usize = 16 << 20;

fn run(audit: &Audit<'_>, found: &mut Found) {
    let domains = audit
        .own_domains()
        .filter(|(domain, _)| !domain.is_standing());
    let mut unused: FxHashMap<&str, String> = domains
        .map(|(domain, file)| (domain.name.as_str(), file))
        .collect();
    let mut last_prompts: FxHashMap<u64, i64> = FxHashMap::default();
    let mut bytes = 0;
    for file in audit.state.event_files().into_iter().rev() {
        if unused.is_empty() || bytes > MAX_BYTES || audit.store.settings.decisions_only {
            break;
        }
        let day = std::fs::read(file).unwrap_or_default();
        bytes += day.len();
        for logged in String::from_utf8_lossy(&day)
            .lines()
            .filter_map(Logged::parse)
        {
            if logged.event.subject == Subject::Domain {
                unused.remove(&*logged.event.id);
            } else if logged.event.kind == Kind::Prompt {
                let last = last_prompts.entry(logged.conversation).or_default();
                *last = logged.time.max(*last);
            }
        }
    }
    for (name, file) in unused {
        // Conversations from before it was written could not have called for it.
        let written = audit
            .tree
            .root
            .join(&file)
            .metadata()
            .and_then(|metadata| metadata.modified());
        let since = written
            .ok()
            .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let since = since.map_or(0, |since| since.as_secs() as i64);
        let conversations = last_prompts.values().filter(|time| **time >= since).count();
        if conversations >= MIN_CONVERSATIONS {
            found
                .at(&file, 1, name, format!("the domain {name} has not come up in {conversations} conversations"))
                .remedy("Give it the keywords that people really use, or remove it; `precept suggest` helps.");
        }
    }
}
