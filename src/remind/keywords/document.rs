//! What the matcher reads of a domain, a decision or an archived entry.

use serde::{Deserialize, Serialize};

use crate::remind::guidance::Kind;
use crate::store::stance::Statement;
use crate::store::{Decision, Domain};

/// A rejected option of more words than this is a sentence, and not a name.
const MAX_OPTION_WORDS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Field {
    Name,
    Keyword,
    Alias,
    Tag,
    Rejected,
    /// What a title names as chosen.
    Choice,
    Title,
    Description,
    /// A domain's rules, or a decision's reason and constraints.
    Body,
}

impl Field {
    /// Whether the entry is one term of one or more words, rather than a sentence.
    pub fn is_term(self) -> bool {
        matches!(
            self,
            Self::Name | Self::Keyword | Self::Alias | Self::Tag | Self::Rejected
        )
    }

    /// Whether a person put it there in order to be matched.
    pub fn is_trigger(self) -> bool {
        matches!(self, Self::Name | Self::Keyword | Self::Alias)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Keyword => "keyword",
            Self::Alias => "alias",
            Self::Tag => "tag",
            Self::Rejected => "rejected",
            Self::Choice | Self::Title => "title",
            Self::Description => "description",
            Self::Body => "text",
        }
    }
}

pub struct Document<'a> {
    pub kind: Kind,
    pub entries: Vec<(Field, &'a str)>,
}

impl<'a> Document<'a> {
    pub fn of_domain(domain: &'a Domain) -> Self {
        let mut document = Self {
            kind: Kind::Domain,
            entries: Vec::new(),
        };
        if domain.is_document() {
            return document;
        }
        document.add(Field::Name, [&domain.name]);
        let is_new = |keyword: &&String| !keyword.eq_ignore_ascii_case(&domain.name);
        document.add(
            Field::Keyword,
            domain.trigger.keywords.iter().filter(is_new),
        );
        document.add(Field::Description, [&domain.description]);
        document
            .entries
            .push((Field::Body, domain.text().unwrap_or_default()));
        document
    }

    /// The title and reason of a decision that `has_record` are matched as part of that record.
    pub fn of_decision(decision: &'a Decision, has_record: bool) -> Self {
        let title = if has_record { "" } else { &decision.title };
        let mut document = Self::titled(Kind::Decision, title);
        document.add(Field::Alias, &decision.aliases);
        document.add(Field::Tag, &decision.tags);
        let is_name = |option: &&String| option.split(' ').count() <= MAX_OPTION_WORDS;
        let rejected = decision.rejected.iter();
        document.add(
            Field::Rejected,
            rejected.filter(|own| !has_record || is_name(own)),
        );
        let body = [&decision.reason].into_iter().chain(&decision.constraints);
        document.add(Field::Body, body.filter(|_| !has_record));
        document
    }

    pub fn of_archived(tag: &'a str, text: &'a str) -> Self {
        let (what, why) = text.split_once("Why:").unwrap_or((text, ""));
        let mut document = Self::titled(Kind::Archive, what);
        document
            .entries
            .extend([(Field::Tag, tag), (Field::Body, why)]);
        document
    }

    fn titled(kind: Kind, title: &'a str) -> Self {
        let mut entries = vec![(Field::Title, title)];
        entries.extend(
            Statement::of(title)
                .names()
                .map(|name| (Field::Choice, name)),
        );
        Self { kind, entries }
    }

    fn add(&mut self, field: Field, texts: impl IntoIterator<Item = &'a String>) {
        self.entries
            .extend(texts.into_iter().map(|text| (field, text.as_str())));
    }
}
