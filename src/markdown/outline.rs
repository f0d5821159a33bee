//! A Markdown text as a flat list of passages that know what introduces them.

use std::iter::successors;
use std::ops::Range;

use crate::sys::text::one_line;
use crate::sys::words::listed;

/// Stands in `Outline::prose` for each byte of inline code and of a link.
pub const CODE: char = '\u{1}';
/// Ends each cell in the `text` of a table's row.
pub const CELL: char = '\t';

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Kind {
    /// With its level.
    Heading(usize),
    /// Also a further paragraph of a list item, which has a `depth`.
    #[default]
    Paragraph,
    /// The first paragraph of a list item.
    Item,
    Row,
    /// With its language, in lower case.
    Code(String),
}

/// Passages refer to each other by their place in `Outline::passages`.
#[derive(Debug, Clone, Default)]
pub struct Passage {
    pub kind: Kind,
    /// From its first word to its last.
    pub span: Range<usize>,
    /// With its marker or fences and, for an item, all that is nested in it.
    pub whole: Range<usize>,
    /// The line on which `whole` starts, counted from 1.
    pub line: usize,
    /// Its words with no markup, struck words or images. Lines are kept apart.
    pub text: String,
    /// The bold words that it starts with.
    pub bold_start: Option<String>,
    /// How many lists it is in.
    pub depth: usize,
    /// It is in a block quote.
    pub is_quoted: bool,
    /// It is the first row of a table.
    pub is_header: bool,
    /// The heading that it stands under.
    pub heading: Option<usize>,
    /// The paragraph, outer list item or header row that introduces it.
    pub lead_in: Option<usize>,
    /// Shared by the items of a list and the rows of a table.
    pub group: usize,
    /// The content of inline code, outside links and struck text.
    pub code: Vec<Range<usize>>,
    /// The destinations of links and images, outside struck text.
    pub links: Vec<Range<usize>>,
}

impl Passage {
    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Code(_))
    }

    /// A code block in a shell's language, or in none.
    pub fn may_be_shell(&self) -> bool {
        const SHELLS: &str =
            "bash sh shell zsh fish console shell-session terminal powershell pwsh ps1 cmd";
        matches!(&self.kind, Kind::Code(own) if own.is_empty() || listed(SHELLS, own))
    }

    pub fn is_top_item(&self) -> bool {
        self.kind == Kind::Item && self.depth == 1
    }

    /// Its `text` on one line.
    pub fn plain(&self) -> String {
        one_line(&self.text)
    }
}

/// Offsets are those of the whole text. Front matter is in no passage.
#[derive(Debug, Default)]
pub struct Outline {
    pub passages: Vec<Passage>,
    /// The text with inline code and links masked, and with markup, code blocks, HTML and struck
    /// words blanked.
    pub prose: String,
    /// HTML outside code, where comments live.
    pub html: Vec<Range<usize>>,
}

impl Outline {
    /// Any text parses, in time linear in its length.
    pub fn of(text: &str) -> Self {
        super::parse::outline(text)
    }

    /// The passage's part of `prose`.
    pub fn words_of(&self, place: usize) -> &str {
        &self.prose[self.passages[place].span.clone()]
    }

    /// The lead-ins of a passage and then its headings, nearest first.
    pub fn enclosing(&self, place: usize) -> impl Iterator<Item = usize> {
        let above = |place: &usize| {
            let passage = &self.passages[*place];
            passage.lead_in.or(passage.heading)
        };
        successors(above(&place), above)
    }

    /// What stands under the heading at `place`, subsections included.
    pub fn section(&self, place: usize) -> &[Passage] {
        let rest = &self.passages[place + 1..];
        let is_under = |passage: &Passage| passage.heading.is_some_and(|own| own >= place);
        &rest[..rest.iter().take_while(|passage| is_under(passage)).count()]
    }
}
