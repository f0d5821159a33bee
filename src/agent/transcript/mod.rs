//! What the end of Claude Code's transcript says about the context: how full it is, and whether
//! the user has rewound. The cost does not depend on the transcript's length.

mod codex;
mod copilot;
pub(super) mod record;

use std::cmp::Reverse;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use memchr::memmem;

use self::record::Record;
use super::Host;
use crate::sys::paths;

const MAX_FORK_CANDIDATES: usize = 50;
const FIRST_WINDOW_BYTES: u64 = 16 << 10;
/// How far back to look for the latest usage, and for a rewind that has just happened.
const NEAR_BYTES: u64 = 2 << 20;
const NEW_BYTES: u64 = 256 << 10;
/// How far back to look for the place that a rewind went to.
const FAR_BYTES: u64 = 16 << 20;

/// The default has no records: the file does not exist before the first prompt.
#[derive(Default)]
pub struct Transcript {
    file: Option<File>,
    pub length: u64,
    is_subagents: bool,
}

impl Transcript {
    /// The transcript of the conversation at `path`, or of its subagent.
    pub fn open(path: Option<&Path>, agent: Option<&str>) -> Self {
        let opened = path.and_then(|path| {
            let own = agent.map(|agent| {
                path.with_extension("")
                    .join("subagents")
                    .join(format!("agent-{agent}.jsonl"))
            });
            let path = own.as_deref().unwrap_or(path);
            let length = path
                .metadata()
                .ok()
                .filter(|metadata| metadata.is_file())?
                .len();
            Some(Self {
                file: Some(File::open(path).ok()?),
                length,
                is_subagents: agent.is_some(),
            })
        });
        opened.unwrap_or_default()
    }

    /// The tokens in the context at the latest reply or compaction.
    pub fn fill(&self) -> Option<usize> {
        if Host::current() == Host::Codex {
            return self.codex_fill();
        }
        self.find_back(self.length, NEAR_BYTES, |_, line| {
            if !has(line, "\"usage\"") && !has(line, "\"compactMetadata\"") {
                return None;
            }
            self.parse(line)?.fill()
        })
    }

    /// The id of the conversation that the one at `path` was forked from. The client does not say,
    /// so it is the latest beside it whose context is exactly as full.
    pub fn forked_from(path: &Path, fill: usize) -> Option<String> {
        let mut others: Vec<PathBuf> = paths::children(path.parent()?).collect();
        others.retain(|other| other != path && other.extension() == path.extension());
        others.sort_by_cached_key(|other| {
            Reverse(other.metadata().and_then(|own| own.modified()).ok())
        });
        let mut latest = others.iter().take(MAX_FORK_CANDIDATES);
        let parent = latest.find(|other| Self::open(Some(other), None).fill() == Some(fill))?;
        Some(parent.file_stem()?.to_str()?.to_owned())
    }

    /// The stretches of the file that rewinds recorded after byte `since` took out of the context.
    /// A rewind shows as a prompt whose parent is not the record before it, or as such a record of
    /// a SessionStart hook, which comes first on a resume.
    pub fn abandoned_since(&self, since: u64) -> Vec<RangeInclusive<u64>> {
        let mut openings: Vec<(u64, Option<String>)> = Vec::new();
        let reach = self
            .length
            .saturating_sub(since.saturating_sub(1))
            .min(NEW_BYTES);
        self.find_back(self.length, reach, |start, line| {
            let is_prompt = has(line, "\"user\"") && !has(line, "\"tool_result\"");
            if has(line, "\"parentUuid\"") && (is_prompt || has(line, "\"SessionStart\"")) {
                openings.extend(
                    self.parse(line)
                        .filter(|record| matches!(record.kind.as_str(), "user" | "attachment"))
                        .map(|record| (start, record.parent_uuid)),
                );
            }
            None::<()>
        });
        let spans = openings.into_iter().filter_map(|(start, parent)| {
            let uuid_of = |line: &[u8]| self.parse(line)?.uuid;
            let (last, uuid) = self.find_back(start, NEAR_BYTES, |at, line| {
                Some((at, has(line, "\"parentUuid\"").then(|| uuid_of(line))??))
            })?;
            if parent.as_ref() == Some(&uuid) {
                return None;
            }
            let is_parent = |parent: &String, line: &[u8]| {
                has(line, parent) && uuid_of(line).as_ref() == Some(parent)
            };
            let kept = parent.and_then(|parent| {
                self.find_back(last, FAR_BYTES, |at, line| {
                    is_parent(&parent, line).then_some(at)
                })
            });
            Some(kept.map_or(0, |kept| kept + 1)..=last)
        });
        spans.collect()
    }

    fn parse<'a>(&self, line: &'a [u8]) -> Option<Record<'a>> {
        Record::parse(line).filter(|record| self.is_subagents || record.is_sidechain != Some(true))
    }

    /// The first thing that `visit` finds in the whole lines before byte `end`, the last first,
    /// within `reach` bytes. It gets each line's offset.
    fn find_back<T>(
        &self,
        mut end: u64,
        reach: u64,
        mut visit: impl FnMut(u64, &[u8]) -> Option<T>,
    ) -> Option<T> {
        let mut file = self.file.as_ref()?;
        let floor = end.saturating_sub(reach);
        let mut window = FIRST_WINDOW_BYTES;
        let mut bytes = Vec::new();
        while end > floor {
            let start = end.saturating_sub(window).max(floor);
            bytes.resize((end - start) as usize, 0);
            file.seek(SeekFrom::Start(start))
                .and_then(|_| file.read_exact(&mut bytes))
                .ok()?;
            let mut line_end = bytes.len();
            let line_starts = memchr::memrchr_iter(b'\n', &bytes).map(|newline| newline + 1);
            for line_start in line_starts.chain((start == 0).then_some(0)) {
                if let Some(found) = visit(start + line_start as u64, &bytes[line_start..line_end])
                {
                    return Some(found);
                }
                line_end = line_start;
            }
            if start == floor {
                break;
            }
            end = start + line_end as u64;
            window *= 4;
        }
        None
    }
}

fn has(line: &[u8], text: &str) -> bool {
    memmem::find(line, text.as_bytes()).is_some()
}
