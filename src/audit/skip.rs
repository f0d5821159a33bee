//! `<!-- audit-skip: check, check subject -->`.

use super::document::{Document, Origin};
use crate::sys::finding::Finding;
use crate::sys::glob;

const MARKER: &str = "audit-skip";
const MAX_SKIPS: usize = 1000;

#[derive(Debug, PartialEq, Eq)]
struct Skip {
    /// A check's name, or the first word of several, such as `stale`.
    check: String,
    /// A subject, a file, or a glob of either.
    subject: Option<String>,
    /// A comment in a file that always loads speaks for the project; any other, for its own file.
    file: Option<String>,
}

#[derive(Debug)]
pub struct Skips(Vec<Skip>);

impl Skips {
    pub fn of(documents: &[Document]) -> Self {
        let mut skips = Vec::new();
        for document in documents {
            if !document.text.contains("<!--") {
                continue;
            }
            let file = (document.origin != Origin::Start).then(|| document.file.clone());
            let html = document.reading().outline.html.iter();
            let comments = html.flat_map(|span| document.text[span.clone()].split("<!--"));
            let items = comments
                .filter_map(list_in)
                .flat_map(|list| list.split([',', '\n']));
            skips.extend(items.filter_map(|item| Skip::parse(item, &file)));
        }
        skips.truncate(MAX_SKIPS);
        Self(skips)
    }

    pub fn silence_all(&self, check: &str) -> bool {
        let is_total = |skip: &&Skip| skip.subject.is_none() && skip.file.is_none();
        self.0.iter().filter(is_total).any(|skip| skip.names(check))
    }

    pub fn silence(&self, finding: &Finding) -> bool {
        let covers = |pattern: &String| {
            let bare = |text: &str| {
                text.trim_start_matches("./")
                    .trim_matches(['/', '@'])
                    .to_owned()
            };
            [&finding.subject, &finding.file].into_iter().any(|own| {
                bare(own).eq_ignore_ascii_case(&bare(pattern))
                    || glob::matches_path(pattern, &bare(own))
            })
        };
        self.0.iter().any(|skip| {
            skip.names(&finding.check)
                && skip.file.as_ref().is_none_or(|file| *file == finding.file)
                && skip.subject.as_ref().is_none_or(covers)
        })
    }
}

fn list_in(comment: &str) -> Option<&str> {
    let (key, list) = comment.split_once("-->")?.0.split_once(':')?;
    key.trim().eq_ignore_ascii_case(MARKER).then_some(list)
}

impl Skip {
    fn parse(item: &str, file: &Option<String>) -> Option<Self> {
        let item = item.trim();
        let (check, subject) = item
            .split_once([' ', '\t', ':', '=', '('])
            .unwrap_or((item, ""));
        let subject = subject.trim_matches([' ', '\t', ':', '=', '`', '"', '\'', ')']);
        (!check.is_empty()).then(|| Self {
            check: check.to_lowercase().replace('_', "-"),
            subject: (!subject.is_empty()).then(|| subject.to_owned()),
            file: file.clone(),
        })
    }

    fn names(&self, check: &str) -> bool {
        self.check == check || self.check == "stale" && check.starts_with("stale-")
    }
}
