//! Making a decision's id, and finding a decision by it.

use anyhow::{Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Decision;

const PREFIX: &str = "dec_";
/// As in Chuck, so that a title gives the id that its users expect.
const USUAL_WORDS: usize = 5;
const MOST_WORDS: usize = 9;
/// At four bytes each, still a valid file name.
const MAX_CHARS: usize = 56;
const MAX_LISTED: usize = 8;

/// The ids that `title` could have, the best first: more of its words, and then a number.
pub(super) fn candidates(title: &str) -> impl Iterator<Item = String> + use<> {
    let kept = |own: &char| own.is_alphanumeric() || own.is_whitespace() || is_combining_mark(*own);
    let plain: String = title.to_lowercase().nfc().filter(kept).collect();
    let mut words: Vec<&str> = plain.split_whitespace().collect();
    if words.is_empty() {
        words.push("untitled");
    }
    let of = |count: usize| {
        let joined = words[..count.min(words.len())].join("_");
        let cut: String = joined.chars().take(MAX_CHARS).collect();
        format!("{PREFIX}{}", cut.trim_end_matches('_'))
    };
    let worded: Vec<String> = (USUAL_WORDS..=MOST_WORDS).map(of).collect();
    let usual = of(USUAL_WORDS);
    let numbered = (2_usize..).map(move |number| format!("{usual}_{number}"));
    worded.into_iter().chain(numbered)
}

/// The decision whose id is `typed` or alone starts with it, with or without `dec_`, in any case.
pub fn find<'a>(decisions: &'a [Decision], typed: &str) -> Result<&'a Decision> {
    let typed = typed.trim();
    if let Some(exact) = decisions.iter().find(|decision| decision.id == typed) {
        return Ok(exact);
    }
    let wanted = bare(typed);
    ensure!(
        !wanted.is_empty(),
        "give a decision's id, or the start of one"
    );
    let keyed: Vec<(String, &Decision)> =
        decisions.iter().map(|own| (bare(&own.id), own)).collect();
    let those = |test: &dyn Fn(&str) -> bool| -> Vec<&'a Decision> {
        let passing = keyed.iter().filter(|(key, _)| test(key));
        passing.map(|(_, decision)| *decision).collect()
    };
    let mut found = those(&|key| key == wanted);
    if found.is_empty() {
        found = those(&|key| key.starts_with(&wanted));
    }
    match found.as_slice() {
        [one] => Ok(one),
        [] => {
            let near = those(&|key| key.contains(&wanted) || strsim::jaro(key, &wanted) > 0.9);
            ensure!(
                near.is_empty(),
                "no decision has the id \"{typed}\". Close to it:{}",
                listed(&near)
            );
            bail!("no decision has the id \"{typed}\"; `precept decide:list --all` shows them")
        }
        several => bail!(
            "\"{typed}\" is the start of {} ids:{}",
            several.len(),
            listed(several)
        ),
    }
}

/// The part of an id that tells it from others.
pub fn bare(id: &str) -> String {
    let id = id.to_lowercase();
    let id: String = if id.is_ascii() {
        id
    } else {
        id.nfc().collect()
    };
    id.strip_prefix(PREFIX).unwrap_or(&id).to_owned()
}

fn listed(decisions: &[&Decision]) -> String {
    let shown = decisions.iter().take(MAX_LISTED);
    let mut lines: String = shown
        .map(|decision| format!("\n  {}", decision.id))
        .collect();
    if decisions.len() > MAX_LISTED {
        lines += &format!("\n  and {} more", decisions.len() - MAX_LISTED);
    }
    lines
}
