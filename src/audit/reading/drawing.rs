//! Directory trees drawn in code blocks, with box characters or by indentation alone.

use std::ops::Range;

use super::wording::{self, Doubt};
use super::{Reading, paths};
use crate::markdown::Kind;
use crate::sys::text::span_of;
use crate::sys::words::listed;

const BRANCHES: [&str; 7] = ["├", "└", "┣", "┗", "|--", "`--", "+--"];
const TRUNK: &str = "│├└─┃┣┗━┬╰|`+-\\*📁📂📄 \t\u{a0}";
const PLAIN_LANGUAGES: &str = "text txt plain plaintext tree none";
pub const MAX_DEPTH: usize = 32;

#[derive(Debug)]
pub struct Drawing {
    pub passage: usize,
    /// Each after its parent.
    pub nodes: Vec<Node>,
    /// The nodes that have no parent.
    pub tops: Vec<usize>,
}

#[derive(Debug)]
pub struct Node {
    pub span: Range<usize>,
    pub children: Vec<usize>,
    pub doubt: Doubt,
}

pub(super) fn find(text: &str, reading: &Reading) -> Vec<Drawing> {
    let drawn = |(place, passage): (usize, &super::Passage)| {
        let Kind::Code(language) = &passage.kind else {
            return None;
        };
        let block = &text[passage.span.clone()];
        let has_branches = BRANCHES.iter().any(|branch| block.contains(branch));
        let is_plain = language.is_empty() || listed(PLAIN_LANGUAGES, language);
        (has_branches || is_plain).then(|| parse(text, block, place, reading.frame(place)))?
    };
    reading.passages().filter_map(drawn).collect()
}

fn parse(text: &str, block: &str, passage: usize, frame: Doubt) -> Option<Drawing> {
    let mut drawing = Drawing {
        passage,
        nodes: Vec::new(),
        tops: Vec::new(),
    };
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut named, mut other) = (0, 0);
    for line in block.lines() {
        let rest = line.trim_start_matches(|letter| TRUNK.contains(letter));
        // `+page.svelte` starts with its plus.
        let start = line.len() - rest.len();
        let rest = &line[start - usize::from(!rest.is_empty() && line[..start].ends_with('+'))..];
        if rest.is_empty() || rest.starts_with(['#', '.']) && !starts_a_dot_name(rest) {
            continue;
        }
        let trunk = &line[..line.len() - rest.len()];
        let name = rest.split_whitespace().next().unwrap_or_default();
        let remark = &rest[span_of(rest, name).end..];
        let name = name.trim_end_matches([',', ':', '*']);
        let is_branch = BRANCHES.iter().any(|branch| trunk.contains(branch));
        let is_named = name.ends_with('/') || name == "." || paths::has_file_name(name);
        let is_entry = is_named && (is_branch || is_remark(remark));
        named += usize::from(is_entry);
        other += usize::from(!is_entry);
        let is_top = trunk.is_empty() && is_remark(remark);
        if !(is_entry || is_branch || is_top) {
            continue;
        }
        let column = trunk.replace('\t', "    ").chars().count();
        // A branch hangs from whatever is above it, even one that starts in the same column.
        open.retain(|(outer, _)| *outer < column);
        if open.len() == MAX_DEPTH {
            continue;
        }
        let place = drawing.nodes.len();
        match open.last() {
            Some((_, parent)) => drawing.nodes[*parent].children.push(place),
            None => drawing.tops.push(place),
        }
        open.push((column, place));
        // "User Guide.md" is one name, and "Service layer" is none.
        let is_whole = is_named || is_remark(remark);
        drawing.nodes.push(Node {
            span: span_of(text, name),
            children: Vec::new(),
            doubt: match is_whole {
                true => frame.max(wording::of_tree_comment(remark)),
                false => Doubt::Strong,
            },
        });
    }
    (named >= 2 && named >= other).then_some(drawing)
}

fn starts_a_dot_name(rest: &str) -> bool {
    rest.starts_with('.') && !rest.starts_with("...")
}

/// Whether this, the rest of a line after a name, is a comment on it and not a command's arguments.
fn is_remark(rest: &str) -> bool {
    let words = rest.trim_start();
    let markers = ["#", "//", "<", "- ", "-- ", "->", "(", "←", "→", "—", "–"];
    words.is_empty()
        || rest.starts_with("  ")
        || rest.starts_with('\t')
        || markers.iter().any(|marker| words.starts_with(marker))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_in(block: &str) -> Vec<String> {
        let text = format!("```\n{block}\n```\n");
        let mut paths = Vec::new();
        for drawing in Reading::of(&text).drawings {
            let mut open: Vec<_> = drawing
                .tops
                .iter()
                .map(|top| (*top, String::new()))
                .collect();
            while let Some((place, folder)) = open.pop() {
                let node = &drawing.nodes[place];
                let path = folder + &text[node.span.clone()];
                open.extend(node.children.iter().map(|child| (*child, path.clone())));
                paths.push(path);
            }
        }
        paths.sort();
        paths
    }

    #[test]
    fn each_style_gives_the_same_tree() {
        for block in [
            "app/\n├── src/   # code\n│   ├── a.rs\n│   └── ...\n└── .env",
            "app/\n|-- src/\n|   `-- a.rs (entry)\n`-- .env",
            "app/\n  src/\n    a.rs - entry\n  .env",
        ] {
            let expected = ["app/", "app/.env", "app/src/", "app/src/a.rs"];
            assert_eq!(paths_in(block), expected, "{block}");
        }
    }

    #[test]
    fn commands_and_diagrams_are_not_trees() {
        assert!(paths_in("./run.sh fast\n./test.sh all").is_empty());
        assert!(paths_in("Request\n├── parse it\n└── answer it").is_empty());
    }
}
