//! Where a record stands: its status, and the records that it replaces or is replaced by.

use once_cell::sync::Lazy;
use regex::Regex;

use super::document::Document;
use super::labels::{self, Labels};
use crate::sys::text::clip;
use crate::sys::words::listed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Accepted,
    Open,
    Ended,
    Refused,
}

/// How the words for each stage start, in the languages of `labels`.
const STEMS: [(Stage, &str); 4] = [
    (
        Stage::Accepted,
        "accept approv adopt active agreed decided implemented done complete final amended ratified current \
         aceit acept aprov aprob vigente approuv accett akzeptiert angenommen beschlossen принят утвержд \
         承認 採用 採択 已接受 已采纳 已批准 接受 승인 채택",
    ),
    (
        Stage::Open,
        "propos draft pending review open tentative discuss deferred wip propuest rascunho borrador brouillon \
         vorgeschlagen entwurf предлож черновик 提案 草案 提议 제안",
    ),
    (
        Stage::Ended,
        "supersed superced deprecat obsolet replaced reverted retired archived substituíd reemplazad remplac \
         ersetzt veraltet замен устарел 廃止 置換 已废弃 已取代 폐기 대체",
    ),
    (
        Stage::Refused,
        "reject declined withdrawn abandon cancel rejeit rechaz rejet abgelehnt отклон 却下 已拒绝 거부",
    ),
];

/// "Superseded by …" and "Supersedes …", with what follows on the line.
static RELATION: Lazy<Option<Regex>> = Lazy::new(|| {
    let by = r"(?:super[sc]eded|replaced|obsoleted|deprecated)[\s*_]+(?:on \S+ |\(?[0-9-]{10}\)? )?(?:by|in favou?r of)";
    Regex::new(&format!(
        r"(?i)(?:({by})|super[sc]edes|replaces|obsoletes)\b"
    ))
    .ok()
});
/// "This ADR supersedes …", anywhere in a record, where a record's name or a link comes next.
static CLAIM: Lazy<Option<Regex>> = Lazy::new(|| {
    let object = r"(?:\[[^\]]*\]\([^)]*\)|ADR[ #-]*[0-9]+)";
    let subject = r"\bThis (?:ADR |decision |record )?(?:super[sc]edes|replaces)";
    Regex::new(&format!(
        r"{subject}\s+({object}(?:(?:,| and)\s+{object})*)(?:[.,;]|\s*$|\s+\()"
    ))
    .ok()
});
static BADGE: Lazy<Option<Regex>> = Lazy::new(|| Regex::new(r"(?i)/badge/status-([a-z]+)").ok());

pub struct Standing {
    /// As it is written.
    pub said: Option<String>,
    /// `None` if nothing is said, or it is not understood.
    pub stage: Option<Stage>,
    /// Texts that name the records which this one replaces.
    pub predecessors: Vec<String>,
    /// Texts that may name the record which replaced this one.
    pub successors: Vec<String>,
}

impl Standing {
    /// `marks` are the remark in the title and the name of the folder, either of which may be a status.
    pub fn of(document: &Document<'_>, marks: [&str; 2]) -> Self {
        let mut said = document.field(labels::STATUS);
        let preamble = document.preamble();
        let badge = |text| Some(BADGE.as_ref()?.captures(text)?[1].to_owned());
        said.extend(
            preamble
                .iter()
                .filter_map(|own| badge(document.written(own))),
        );
        // A banner, a title or a folder that ends a record is later than the status beneath it.
        let banners = preamble
            .iter()
            .flat_map(|own| own.text.lines())
            .filter_map(banner);
        let marks = Vec::from_iter(
            marks
                .into_iter()
                .filter(|own| !own.trim().contains([' ', '-']))
                .chain(banners),
        );
        let is_over = |text: &&str| matches!(stage_of(text), Some(Stage::Ended | Stage::Refused));
        let is_understood = |text: &&str| stage_of(text).is_some();
        let stated = || said.iter().map(String::as_str);
        let text = (stated().find(is_understood).filter(is_over))
            .or_else(|| marks.iter().copied().find(is_over))
            .or_else(|| stated().find(is_understood))
            .or_else(|| stated().next())
            .or_else(|| marks.iter().copied().find(is_understood));
        let mut standing = Self {
            said: text.map(|own| clip(own, 60).into_owned()),
            stage: text.and_then(stage_of),
            predecessors: whole_relations(document, labels::SUPERSEDES),
            successors: whole_relations(document, labels::SUPERSEDED_BY),
        };
        let status = document.section(labels::STATUS);
        let passages = preamble
            .iter()
            .chain(status)
            .chain(document.section(labels::LINKS));
        let written = passages.flat_map(|own| document.written(own).lines());
        written
            .chain(stated())
            .for_each(|line| standing.note_relations(line));
        let listed = document
            .section(labels::SUPERSEDES)
            .iter()
            .map(|own| document.written(own));
        let claims = CLAIM.iter().flat_map(|pattern| {
            document
                .paragraphs()
                .flat_map(|own| pattern.captures_iter(own))
        });
        let claims = claims.filter_map(|found| Some(found.get(1)?.as_str()));
        standing.predecessors.extend(
            listed
                .chain(claims)
                .filter(|own| !is_partial(own))
                .map(str::to_owned),
        );
        if standing.stage == Some(Stage::Ended) {
            // "Deprecated, see ADR 15"
            let is_status = |line: &&str| is_over(line) && relations(line).next().is_none();
            let lines = status
                .iter()
                .chain(preamble)
                .flat_map(|own| document.written(own).lines());
            standing
                .successors
                .extend(lines.filter(is_status).map(str::to_owned));
        }
        standing
    }

    fn note_relations(&mut self, line: &str) {
        // In "[ADR 3](3.md), superseded by [ADR 4](4.md)", both are other records.
        let start = RELATION.as_ref().and_then(|own| own.find(line));
        if is_partial(line) || start.is_some_and(|own| line[..own.start()].contains("](")) {
            return;
        }
        for (is_passive, rest) in relations(line) {
            let list = if is_passive {
                &mut self.successors
            } else {
                &mut self.predecessors
            };
            list.push(rest.to_owned());
        }
    }
}

/// For each "superseded by" (true) and "supersedes" in the line, what follows it.
fn relations(line: &str) -> impl Iterator<Item = (bool, &str)> {
    RELATION.iter().flat_map(|pattern| {
        let kinds = pattern
            .captures_iter(line)
            .map(|found| found.get(1).is_some());
        kinds.zip(pattern.split(line).skip(1))
    })
}

fn whole_relations(document: &Document<'_>, names: Labels) -> Vec<String> {
    let mut values = document.field(names);
    values.retain(|value| !is_partial(value));
    values
}

/// What is replaced in part still stands.
fn is_partial(text: &str) -> bool {
    let prose = text
        .split('[')
        .map(|piece| piece.rsplit(')').next().unwrap_or(piece));
    let mut words = prose.flat_map(|piece| piece.split(|own: char| !own.is_alphabetic()));
    let is_cue = |word: &str| {
        listed(
            "part parts partly partial partially section sections portion",
            word,
        )
    };
    words.any(|word| is_cue(&word.to_lowercase())) || text.contains('§')
}

/// The status in a line such as "Superseded by 12", "DEPRECATED" or "Note: this ADR is obsolete".
fn banner(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|own: char| !own.is_alphabetic());
    let lower = line.to_ascii_lowercase();
    let subjects = [
        "this adr ",
        "this decision ",
        "this record ",
        "this document ",
    ];
    let told = subjects.iter().find_map(|subject| {
        let rest = &lower[lower.find(subject)? + subject.len()..];
        ["is now ", "is ", "was ", "has been "]
            .iter()
            .find_map(|verb| rest.strip_prefix(verb))
    });
    let rest = &line[line.len() - told.map_or(line.len(), str::len)..];
    let (first, after) = rest
        .split_once(|own: char| !own.is_alphabetic())
        .unwrap_or((rest, ""));
    let is_alone = told.is_some()
        || !rest[first.len()..].starts_with(' ')
        || !after.starts_with(char::is_alphabetic);
    // A template leaves "Superseded by: N/A" in every record.
    let names_successor =
        after.starts_with("by") && after.contains(|own: char| own.is_ascii_digit());
    (stage_of(first).is_some() && (is_alone || names_successor)).then_some(rest)
}

fn stage_of(written: &str) -> Option<Stage> {
    let lower = written.to_lowercase();
    let stage = |word: &str| {
        let has = |stems: &str| stems.split_whitespace().any(|stem| word.starts_with(stem));
        let is_verb = word.ends_with("sedes") || word.ends_with("cedes");
        let negated = ["not", "não", "не"].contains(&word).then_some(Stage::Open);
        negated.or_else(|| Some(STEMS.iter().find(|(_, stems)| has(stems) && !is_verb)?.0))
    };
    let mut stages = lower
        .split(|own: char| !own.is_alphabetic())
        .filter_map(stage);
    // "Proposed → Accepted", and a list of dates, tell a history.
    let steps = lower.split(['→', ';']).flat_map(|own| own.split("->"));
    let steps = steps.map_while(|step| {
        stage(
            step.split(|own: char| !own.is_alphabetic())
                .find(|word| !word.is_empty())?,
        )
    });
    let is_history = lower.contains(['→', '>']) || lower.contains(|own: char| own.is_ascii_digit());
    let Some(first) = steps
        .last()
        .filter(|_| is_history)
        .or_else(|| stages.next())
    else {
        // "Supersedes 3" says that this one stands.
        return lower.starts_with("supersedes").then_some(Stage::Accepted);
    };
    // "Accepted. Superseded by 12" is a history; "Accepted, supersedes 3" is not.
    let has_successor = relations(&lower)
        .any(|(is_passive, rest)| is_passive && rest.contains(|own: char| own.is_ascii_digit()));
    Some(match first {
        // The template's list of choices was left in.
        _ if lower.matches(" | ").count() > 1 || lower.matches(" / ").count() > 1 => return None,
        Stage::Ended if is_partial(written) => Stage::Accepted,
        Stage::Accepted | Stage::Open if has_successor && !is_partial(written) => Stage::Ended,
        _ => first,
    })
}
