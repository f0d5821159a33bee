//! The index as records in the order of their terms. A hook streams them through a small buffer,
//! since fresh memory for a whole index would be most of its time.

use std::fs::File;
use std::io::{Read, Seek};

use crate::remind::term::Term;

const RECORD_BYTES: usize = 8;
const BUFFER_BYTES: usize = 16 << 10;

/// The weights are in 255ths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Posting {
    pub term: Term,
    pub item: u16,
    pub text: u8,
    pub title: u8,
}

#[derive(Debug)]
pub enum Postings {
    Built(Vec<u8>),
    /// With the number of bytes that the records take at its start.
    Cached(File, u64),
}

impl Default for Postings {
    fn default() -> Self {
        Self::Built(Vec::new())
    }
}

impl Postings {
    pub(super) fn of(mut postings: Vec<Posting>) -> Self {
        postings.sort_unstable();
        let record = |own: &Posting| {
            let ([a, b, c, d], [e, f]) =
                (u32::from(own.term).to_le_bytes(), own.item.to_le_bytes());
            [a, b, c, d, e, f, own.text, own.title]
        };
        Self::Built(postings.iter().flat_map(record).collect())
    }

    /// Those of `terms`, which are in order.
    pub(super) fn find(&self, mut terms: &[Term]) -> Vec<Posting> {
        let mut found = Vec::new();
        match self {
            Self::Built(bytes) => pick(bytes, &mut terms, &mut found),
            Self::Cached(file, length) => {
                let (mut file, mut buffer) = (file, [0; BUFFER_BYTES]);
                let mut left = file.rewind().map_or(0, |()| *length as usize);
                while left > 0 && !terms.is_empty() {
                    let part = &mut buffer[..left.min(BUFFER_BYTES)];
                    if file.read_exact(part).is_err() {
                        break;
                    }
                    left -= part.len();
                    pick(part, &mut terms, &mut found);
                }
            }
        }
        found
    }
}

/// Leaves in `terms` those that later records may have.
fn pick(bytes: &[u8], terms: &mut &[Term], found: &mut Vec<Posting>) {
    let posting = |&[a, b, c, d, e, f, text, title]: &[u8; RECORD_BYTES]| Posting {
        term: u32::from_le_bytes([a, b, c, d]).into(),
        item: u16::from_le_bytes([e, f]),
        text,
        title,
    };
    let mut records = bytes.as_chunks().0;
    while let Some((term, later)) = terms.split_first() {
        records = &records[records.partition_point(|own| posting(own).term < *term)..];
        let count = records
            .iter()
            .take_while(|own| posting(own).term == *term)
            .count();
        found.extend(records[..count].iter().map(posting));
        if count == records.len() {
            return;
        }
        *terms = later;
    }
}
