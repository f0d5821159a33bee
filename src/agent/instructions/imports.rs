//! `@path` imports and HTML comments, as Claude Code finds them.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::markdown::FrontMatter;

const MAX_TARGET_CHARS: usize = 512;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Import {
    /// The path, without its `@`, escapes or fragment.
    pub target: String,
    /// Where the path is written.
    pub span: Range<usize>,
}

/// What may be an import. Whether it is one depends on whether the file exists.
pub fn find(text: &str) -> Vec<Import> {
    let imports = signs(text).filter(|sign| sign.starts_word);
    imports
        .filter_map(|sign| import_at(&text[sign.rest.clone()], sign.rest.start))
        .collect()
}

/// An `@` outside code and comments.
pub struct Sign {
    /// The text after it, up to the next markup.
    pub rest: Range<usize>,
    /// It follows a blank or markup. No other starts an import.
    pub starts_word: bool,
}

pub fn signs(text: &str) -> impl Iterator<Item = Sign> {
    let runs = text.contains('@').then(|| plain_runs(text));
    runs.into_iter().flatten().flat_map(move |run| {
        let written = &text[run.clone()];
        written.match_indices('@').map(move |(at, _)| Sign {
            rest: run.start + at + 1..run.end,
            starts_word: at == 0 || written[..at].ends_with(char::is_whitespace),
        })
    })
}

/// The stretches of text that no code, markup or comment interrupts.
fn plain_runs(text: &str) -> Vec<Range<usize>> {
    let start = text.len() - FrontMatter::split(text).1.len();
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut in_code = false;
    for (event, span) in Parser::new_ext(&text[start..], Options::ENABLE_TABLES).into_offset_iter()
    {
        let span = span.start + start..span.end + start;
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(_) if !in_code => match runs.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => runs.push(span),
            },
            Event::Start(Tag::HtmlBlock) => {
                runs.extend(comment_end(&text[span.clone()]).map(|end| span.start + end..span.end));
            }
            _ => {}
        }
    }
    runs
}

fn import_at(rest: &str, start: usize) -> Option<Import> {
    let mut escaped = false;
    let ends_path = |letter: char| {
        let ends = letter == '#' || letter.is_whitespace() && !(escaped && letter == ' ');
        escaped = letter == '\\';
        ends
    };
    let cap = rest.char_indices().nth(MAX_TARGET_CHARS);
    let rest = cap.map_or(rest, |(end, _)| &rest[..end]);
    let written = rest[..rest.find(ends_path).unwrap_or(rest.len())]
        .trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']']);
    let starts_well = |letter: char| letter.is_ascii_alphanumeric() || "._-/".contains(letter);
    (written.starts_with(starts_well) || written.starts_with("~/")).then(|| Import {
        target: written.replace("\\ ", " "),
        span: start..start + written.len(),
    })
}

fn comment_end(block: &str) -> Option<usize> {
    let end = block.find("-->")? + "-->".len();
    block.trim_start().starts_with("<!--").then_some(end)
}

/// The text that reaches the model: comments that stand as blocks are stripped.
pub(super) fn without_comments(text: &str) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    if text.contains("<!--") {
        for (event, span) in Parser::new(text).into_offset_iter() {
            if event == Event::Start(Tag::HtmlBlock)
                && span.start >= from
                && let Some(end) = comment_end(&text[span.clone()])
            {
                kept.push_str(&text[from..span.start]);
                from = span.start + end;
            }
        }
    }
    kept + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_where_the_client_finds_them() {
        let text = "See @a.md. **@b_c_.md** (@no.md) me@no.md `@no.md` @d.md#top @my\\ e.md\n\n\
            \x20   @no.md\n\n<!-- @no.md --> @~/f.md\n\n```\n@no.md\n```\n";
        let targets: Vec<String> = find(text).into_iter().map(|one| one.target).collect();
        assert_eq!(targets, ["a.md", "b_c_.md", "d.md", "my e.md", "~/f.md"]);
    }

    #[test]
    fn only_block_comments_are_stripped() {
        assert_eq!(
            without_comments("<!-- gone -->\nA <!-- kept --> B\n"),
            "\nA <!-- kept --> B\n"
        );
    }
}
