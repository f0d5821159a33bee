//! The marks that give a line of the rules file its meaning: bullets, tags, keys and code spans.

use crate::store::rule::Key;

const MAX_TAG_BYTES: usize = 80;
const MAX_KEY_BYTES: usize = 24;

/// A blank line, a ruler or a conflict marker.
pub fn is_decoration(line: &str) -> bool {
    let mut markers = ["<<<<<<<", "|||||||", ">>>>>>>", "==="].iter();
    markers.any(|marker| line.starts_with(marker)) || !line.chars().any(char::is_alphanumeric)
}

pub fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

/// Whether the line is a list item or heading, and the line without that mark.
pub fn strip_bullet(line: &str) -> (bool, &str) {
    let unnumbered = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let rest = match unnumbered.len() < line.len() {
        true => unnumbered.strip_prefix(['.', ')']),
        false => line
            .strip_prefix(['-', '*', '+', '•', '#'])
            .map(|rest| rest.trim_start_matches('#')),
    };
    match rest.filter(|rest| rest.starts_with(char::is_whitespace)) {
        Some(rest) => (true, rest.trim_start()),
        None => (false, line),
    }
}

/// `[TAG] text` or `**[TAG]** text`, but not a link or a check box. Some formatters write `\[TAG\]`.
pub fn split_tag(line: &str) -> Option<(String, &str)> {
    let opened = line.trim_start_matches("**").trim_start_matches('\\');
    let (tag, rest) = opened.strip_prefix('[')?.split_once(']')?;
    let tag = tag.replace('\\', "");
    let shouted = tag.chars().any(char::is_uppercase) && !tag.chars().any(char::is_lowercase);
    let fits =
        |sign: char| sign.is_alphanumeric() || "-_./:+&".contains(sign) || sign == ' ' && shouted;
    let valid = (1..=MAX_TAG_BYTES).contains(&tag.len()) && tag != "x" && tag.chars().all(fits);
    let rest = match line.starts_with("**") {
        true => rest.trim_start_matches("**"),
        false => rest,
    };
    (valid && !rest.starts_with('('))
        .then(|| (tag.trim().to_owned(), rest.trim_start_matches(':').trim()))
}

/// `Name: value`, with or without an arrow before it and bold or backticks around the name.
pub fn split_key(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '：'])?;
    let name = name.trim_start_matches(['←', '→', '<', '-', '>', ' ', '\t']);
    let unclosed = |mark: &&str| name.starts_with(mark) && !name.ends_with(mark);
    let value = match ["**", "__", "`"].into_iter().find(unclosed) {
        Some(mark) => value
            .strip_prefix(mark)
            .or_else(|| value.strip_suffix(mark))?,
        None => value,
    };
    let name = name.trim_matches(['*', '_', '`']).trim();
    (name.len() <= MAX_KEY_BYTES).then(|| (name, value.trim()))
}

/// What is inside the code span that `text` starts with, and what follows it.
pub fn split_span(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches('`');
    let fence = &text[..text.len() - rest.len()];
    let is_whole_run =
        |at: &usize| !rest[..*at].ends_with('`') && !rest[at + fence.len()..].starts_with('`');
    let mut runs = rest.match_indices(fence).map(|(at, _)| at);
    let end = (!fence.is_empty()).then(|| runs.find(is_whole_run))??;
    let inner = &rest[..end];
    let unpadded = inner
        .strip_prefix(' ')
        .and_then(|rest| rest.strip_suffix(' '));
    let inner = unpadded
        .filter(|_| !inner.trim().is_empty())
        .unwrap_or(inner);
    Some((inner, &rest[end + fence.len()..]))
}

/// Each key, spelled exactly, that stands after other words and outside code spans: the text before
/// it, the key, and the text after its colon.
pub fn inner_keys(line: &str) -> impl Iterator<Item = (&str, Key, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += line[at..].find(['`', ':'])?;
            let (before, rest) = line.split_at(at);
            at = split_span(rest).map_or(at + 1, |(_, after)| line.len() - after.len());
            if let Some(after) = rest.strip_prefix(':')
                && let Some((head, name)) = before.rsplit_once([' ', '←'])
                && let Some(key) = Key::named(name).filter(|key| key.name() == name)
                && !is_decoration(head)
            {
                return Some((head.trim_end_matches([' ', '←']), key, after.trim_start()));
            }
        }
    })
}
