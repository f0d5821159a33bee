//! The check that fits a typed sentence, by the forms that are read on sight.

use crate::directives::{Document, Surroundings};
use crate::guard::is_library;
use crate::remind::lexicon;
use crate::remind::words::Word;
use crate::store::rule::Key;
use crate::store::{Project, Rule};
use crate::sys::words::listed;

const MAX_CODE_WORDS: usize = 4;

/// The flags of `rule add`. People seldom type backticks, so each run of words that could be a
/// command, a path or a name is tried in them, the shortest first.
pub fn flags_for(project: &Project, sentence: &str) -> Vec<String> {
    let surroundings = Surroundings {
        folder: &project.root,
        is_library,
    };
    let read = |text: &str| {
        Document::of(text)
            .rules("", surroundings)
            .into_iter()
            .next()
    };
    let words: Vec<&str> = sentence.trim_end_matches(['.', '!']).split(' ').collect();
    let runs = (1..=MAX_CODE_WORDS)
        .flat_map(|length| (length + 1..=words.len()).map(move |end| end - length..end));
    let mut marked = runs
        .filter(|run| may_be_code(&words[run.clone()]))
        .map(|run| {
            let (code, after) = (words[run.clone()].join(" "), words[run.end..].join(" "));
            let comma = if code.ends_with(',') { "," } else { "" };
            format!(
                "{} `{}`{comma} {after}",
                words[..run.start].join(" "),
                code.trim_end_matches(',')
            )
        });
    let rule: Option<Rule> = read(sentence).or_else(|| marked.find_map(|text| read(&text)));
    let entries = rule.iter().flat_map(Rule::entries);
    let checks = entries.filter(|(key, _)| !matches!(key, Key::Source | Key::Why));
    checks
        .map(|(key, value)| format!("--{}={value}", key.flag()))
        .collect()
}

fn may_be_code(words: &[&str]) -> bool {
    let first = words[0].trim_end_matches(',');
    let is_rare = lexicon::rarity(&Word::new(first).stem) == lexicon::RARE;
    let is_name =
        first.contains(['/', '.', '_', '*', '(']) || first.starts_with('-') || is_library(first);
    let is_program = words.len() > 1 && (is_rare || which::which(first).is_ok());
    let is_grammar = |word: &&str| {
        listed(
            "a an the in on to of for with and or here before after",
            word,
        )
    };
    (is_name || is_program)
        && !words
            .iter()
            .any(|word| word.contains('`') || is_grammar(word))
}
