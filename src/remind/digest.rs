//! The titles of the active decisions, so that the model can connect a paraphrase by itself.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Item};
use super::guidance::{Guidance, Key, Kind};
use crate::state::State;
use crate::state::events::{self, Logged, Subject};
use crate::sys::{self, text};

const MAX_CHARS: usize = 600 * 4;
const HEADING: &str = "The team's decisions:";
/// Room for the line that counts the rest.
const FOOTER_CHARS: usize = 70;
const MAX_TITLE_CHARS: usize = 200;
/// How much of the end of the event log shows which decisions are in use.
const RECENT_EVENT_BYTES: u64 = 64 << 10;

/// Of the decisions that are `wanted`. `None` when there is none.
pub fn digest(state: &State, catalog: &Catalog, wanted: impl Fn(&Key) -> bool) -> Option<Guidance> {
    let items = catalog.items.iter();
    let mut decisions: Vec<Item> = items
        .filter(|item| item.key.kind == Kind::Decision && wanted(&item.key))
        .collect();
    if decisions.is_empty() {
        return None;
    }
    let uses = recent_uses(state);
    decisions.sort_by_cached_key(|item| std::cmp::Reverse(uses.get(&item.key.id).copied()));
    let (mut text, mut version, mut listed) = (String::from(HEADING), 0_u64, 0);
    let mut room = MAX_CHARS - HEADING.len() - FOOTER_CHARS;
    for decision in &decisions {
        let line = format!(
            "\n- {}",
            text::clip(&decision.title, MAX_TITLE_CHARS).replace('\n', " ")
        );
        let Some(left) = room.checked_sub(line.chars().count()) else {
            break;
        };
        text.push_str(&line);
        (room, version, listed) = (left, version.wrapping_add(sys::hash(&line)), listed + 1);
    }
    if listed < decisions.len() {
        text.push_str(&format!(
            "\n{} more are sent when their topic comes up.",
            decisions.len() - listed
        ));
    }
    Some(Guidance {
        // The same for the same titles in any order.
        versions: vec![version],
        ..Guidance::new(Key::new(Kind::Digest, ""), text)
    })
}

fn recent_uses(state: &State) -> FxHashMap<String, usize> {
    let mut bytes = Vec::new();
    for path in state.event_files().iter().rev() {
        let wanted = RECENT_EVENT_BYTES.saturating_sub(bytes.len() as u64);
        if wanted == 0 {
            break;
        }
        let _ = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(
                file.metadata()?.len().saturating_sub(wanted),
            ))?;
            file.read_to_end(&mut bytes)
        });
    }
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for Logged { event, .. } in String::from_utf8_lossy(&bytes)
        .lines()
        .filter_map(Logged::parse)
    {
        if event.subject == Subject::Decision
            && matches!(event.kind, events::Kind::Match | events::Kind::Violation)
        {
            *uses.entry(event.id.into_owned()).or_default() += 1;
        }
    }
    uses
}
