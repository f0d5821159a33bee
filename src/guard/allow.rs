//! Comments of the form `precept: allow ID-OR-TAG`.

use crate::sys::text;

const COMMENT_MARKS: [&str; 7] = ["//", "#", "/*", "<!--", "--", ";", "%"];
/// A comment's mark and names are looked for within this many bytes.
const REACH: usize = 400;

/// Each allowance in a file: the lines that it covers, and a name that it gives.
#[derive(Debug, Default)]
pub struct Allowances<'a>(Vec<(usize, &'a str)>);

impl<'a> Allowances<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut found = Vec::new();
        let (mut counted, mut line) = (0, 1);
        for at in memchr::memmem::find_iter(source.as_bytes(), b"recept:") {
            line += text::line_at(&source[counted..], at - counted) - 1;
            counted = at;
            let lead = source.as_bytes()[at.saturating_sub(REACH)..at]
                .rsplit(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default();
            let lead = String::from_utf8_lossy(lead);
            let is_comment = lead.trim_start().starts_with('*')
                || COMMENT_MARKS.iter().any(|mark| lead.contains(mark));
            let rest = &source[at + "recept:".len()..];
            let end = rest
                .char_indices()
                .find(|&(at, sign)| sign == '\n' || at > REACH)
                .map_or(rest.len(), |(at, _)| at);
            if let Some(names) = rest[..end]
                .trim_start()
                .strip_prefix("allow")
                .filter(|_| is_comment)
            {
                let names = names
                    .split([' ', ',', '\t', '\r'])
                    .map(|name| name.trim_matches(|sign: char| !sign.is_alphanumeric()));
                found.extend(
                    names
                        .filter(|name| !name.is_empty())
                        .map(|name| (line, name)),
                );
            }
        }
        Self(found)
    }

    /// Whether a comment on this line, or on the one above, names the decision id or `[TAG]`.
    pub fn exempts(&self, line: usize, id: &str) -> bool {
        let start = self.0.partition_point(|(own, _)| own + 1 < line);
        self.0[start..]
            .iter()
            .take_while(|(own, _)| *own <= line)
            .any(|(_, name)| names(name, id))
    }

    /// How many of the comments name it.
    pub fn naming(&self, id: &str) -> usize {
        self.0.iter().filter(|(_, name)| names(name, id)).count()
    }

    /// Whether it gives the same names as the other, wherever they stand.
    pub fn is_like(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(|(_, name)| name)
            .eq(other.0.iter().map(|(_, name)| name))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub(super) fn names(typed: &str, id: &str) -> bool {
    let id = id.trim_matches(['[', ']']);
    [id, id.trim_start_matches("dec_"), &id.replace(' ', "-")]
        .iter()
        .any(|own| own.to_lowercase() == typed.to_lowercase())
}
