//! The sections of a long text that bear most on the work.

use rustc_hash::FxHashMap;

use super::guidance::Guidance;
use super::term::Term;
use super::words::{Terms, Vocabulary};
use crate::markdown::FrontMatter;
use crate::state::State;
use crate::state::packed::Numbers;
use crate::store::Fingerprint;
use crate::sys::{self, text};

/// Guidance of more bytes than this is long.
const LONG_BYTES: usize = 2600;
const MAX_EXCERPT_BYTES: usize = 1900;
/// A longer section is cut into pieces, where it can be at an empty line.
const MAX_PIECE_BYTES: usize = 900;
/// A piece is worth sending if it scores this share of the best.
const MIN_SHARE: f32 = 0.4;

/// A section, or a part of a long one.
struct Piece<'a> {
    /// Of the section that it continues.
    heading: &'a str,
    text: &'a str,
}

impl Guidance {
    pub(super) fn is_long(&self) -> bool {
        self.text.len() > LONG_BYTES
    }

    /// `body` is the text to choose from, and `lead` says what it is and where the rest can be read.
    pub(super) fn excerpt(
        &self,
        lead: &str,
        body: &str,
        work: &FxHashMap<Term, f32>,
        state: &State,
    ) -> Self {
        let pieces = pieces(FrontMatter::split(body).1);
        let (name, mut inputs) = (
            format!("sections-{:x}", sys::hash(&self.key.id)),
            Fingerprint::default(),
        );
        inputs.add(body);
        let terms = state.cached(&name, inputs, || terms_of(&pieces));
        let mut ranked = Vec::from_iter(scores(&pieces, &terms, work).into_iter().enumerate());
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        let least = ranked.first().map_or(0.0, |best| best.1 * MIN_SHARE);
        let mut room = MAX_EXCERPT_BYTES;
        ranked.retain(|(place, score)| {
            let size = pieces[*place].heading.len() + pieces[*place].text.len();
            let left = room.checked_sub(size).filter(|_| *score >= least);
            left.inspect(|left| room = *left).is_some()
        });
        let versions = ranked
            .iter()
            .map(|(place, _)| sys::hash([lead, pieces[*place].text].concat()));
        let versions = versions.collect();
        ranked.sort_by_key(|(place, _)| *place);
        let (mut text, mut next) = (lead.to_owned(), 0);
        for (place, _) in ranked {
            let piece = &pieces[place];
            if place != next {
                text.push_str(fence_after(&text));
                text.push_str("\n[…]");
                if !piece.heading.is_empty() {
                    text.extend(["\n", piece.heading]);
                }
                text.push_str(fence_after(&body[..text::span_of(body, piece.text).start]));
            }
            text.extend([
                "\n",
                &piece.text.trim_matches(['\r', '\n']).replace("\n\n", "\n"),
            ]);
            next = place + 1;
        }
        text.push_str(fence_after(&text));
        Self {
            key: self.key.clone(),
            text,
            versions,
            shorter: None,
        }
    }
}

/// A fence if `text` ends inside a block of code, so that a cut there leaves the Markdown whole.
fn fence_after(text: &str) -> &'static str {
    let fences = text
        .lines()
        .filter(|line| line.trim_start().starts_with("```"));
    if fences.count() % 2 == 1 { "\n```" } else { "" }
}

/// Goes by lines, which costs a hook far less than an outline does.
fn pieces(body: &str) -> Vec<Piece<'_>> {
    let mut pieces: Vec<Piece<'_>> = Vec::new();
    let (mut start, mut gap, mut at) = (0, 0, 0);
    let (mut heading, mut heading_at, mut is_fenced, mut has_words) = ("", 0, false, false);
    let mut cut = |start: &mut usize, end: usize, heading, heading_at: usize| {
        let heading = if heading_at < *start { heading } else { "" };
        let text = &body[std::mem::replace(start, end)..end];
        pieces.extend((!text.trim().is_empty()).then_some(Piece { heading, text }));
    };
    for line in body.split_inclusive('\n') {
        is_fenced ^= line.trim_start().starts_with("```");
        let is_heading = !is_fenced && line.starts_with('#');
        if is_heading {
            if std::mem::take(&mut has_words) {
                cut(&mut start, at, heading, heading_at);
            }
            (heading, heading_at) = (text::head(line.trim_end(), 200), at);
        } else if !line.trim().is_empty() {
            has_words = true;
        } else if has_words && !is_fenced {
            gap = at;
        }
        while at + line.len() - start > MAX_PIECE_BYTES {
            let within = || {
                let head = text::head(&body[start..], MAX_PIECE_BYTES);
                let end = head.rfind(". ").or(head.rfind(' '));
                start + end.map_or(head.len(), |end| end + 1)
            };
            let end = [gap, at]
                .into_iter()
                .find(|end| *end > start.max(heading_at + heading.len() + 2));
            let end = end.unwrap_or_else(within);
            cut(&mut start, end, heading, heading_at);
        }
        at += line.len();
    }
    cut(&mut start, body.len(), heading, heading_at);
    pieces
}

fn terms_of(pieces: &[Piece<'_>]) -> Vec<Numbers> {
    let mut vocabulary = Vocabulary::default();
    let terms = pieces.iter().map(|piece| {
        let Terms { words, pairs } = vocabulary.terms(&[piece.heading, piece.text].join("\n"));
        words
            .iter()
            .chain(&pairs)
            .map(|own| own.term.into())
            .collect()
    });
    terms.collect()
}

/// BM25, with the pieces as the documents.
fn scores(pieces: &[Piece<'_>], terms: &[Numbers], work: &FxHashMap<Term, f32>) -> Vec<f32> {
    let mut spread: FxHashMap<Term, f32> = FxHashMap::default();
    let counts = terms.iter().map(|terms| {
        let mut counts: FxHashMap<Term, f32> = FxHashMap::default();
        for term in terms
            .iter()
            .map(Term::from)
            .filter(|term| work.contains_key(term))
        {
            *counts.entry(term).or_default() += 1.0;
        }
        for term in counts.keys() {
            *spread.entry(*term).or_default() += 1.0;
        }
        counts
    });
    let counts: Vec<FxHashMap<Term, f32>> = counts.collect();
    let score = |(piece, counts): (&Piece<'_>, &FxHashMap<Term, f32>)| {
        let saturation = 0.6 + piece.text.len() as f32 / MAX_PIECE_BYTES as f32;
        let parts = counts.iter().map(|(term, count)| {
            let rarity = (pieces.len() as f32 / spread[term]).ln_1p();
            work[term] * rarity * count / (count + saturation)
        });
        parts.sum()
    };
    pieces.iter().zip(&counts).map(score).collect()
}
