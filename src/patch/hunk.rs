//! One run of changed lines, and where it fits in a file.

#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    Kept(String),
    Removed(String),
    Added(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hunk {
    /// A line that comes somewhere before it, such as a function's first.
    pub heading: Option<String>,
    /// How many lines of the old file a diff says come before it.
    pub offset: Option<usize>,
    pub ends_file: bool,
    pub lines: Vec<Line>,
}

/// From strict to loose: the programs that apply patches forgive white space, too.
const TRIMS: [fn(&str) -> &str; 3] = [|line| line, str::trim_end, str::trim];

impl Line {
    /// An empty line is a kept one whose space an editor has trimmed.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let rest = || line[1..].to_owned();
        match line.bytes().next() {
            None => Some(Self::Kept(String::new())),
            Some(b' ') => Some(Self::Kept(rest())),
            Some(b'-') => Some(Self::Removed(rest())),
            Some(b'+') => Some(Self::Added(rest())),
            Some(_) => None,
        }
    }

    fn in_old(&self) -> Option<&str> {
        match self {
            Self::Kept(text) | Self::Removed(text) => Some(text),
            Self::Added(_) => None,
        }
    }

    fn in_new(&self) -> Option<&str> {
        match self {
            Self::Kept(text) | Self::Added(text) => Some(text),
            Self::Removed(_) => None,
        }
    }
}

impl Hunk {
    /// The text that it replaces.
    pub fn before(&self) -> String {
        joined(self.lines.iter().filter_map(Line::in_old))
    }

    /// The text that it leaves.
    pub fn after(&self) -> String {
        joined(self.lines.iter().filter_map(Line::in_new))
    }

    /// Blank lines that part it from what follows are not its own.
    pub(super) fn drop_trailing_blanks(&mut self) {
        while matches!(self.lines.last(), Some(Line::Kept(text)) if text.is_empty()) {
            self.lines.pop();
        }
    }

    /// The line of `file`, at or after `from`, at which it starts.
    fn place(&self, file: &[&str], mut from: usize) -> Option<usize> {
        if let Some(heading) = &self.heading {
            let is_heading = |line: &&str| line.trim() == heading.trim();
            from += file[from..].iter().position(is_heading)? + 1;
        }
        let old: Vec<&str> = self.lines.iter().filter_map(Line::in_old).collect();
        let last = file.len().checked_sub(old.len())?;
        if last < from {
            return None;
        }
        let at_end = self.ends_file || old.is_empty() && !self.lines.is_empty();
        let expected = self.offset.unwrap_or(if at_end { last } else { from });
        let expected = expected.clamp(from, last);
        TRIMS.iter().find_map(|trim| {
            let fits = |at: &usize| {
                old.iter()
                    .zip(&file[*at..])
                    .all(|(a, b)| trim(a) == trim(b))
            };
            (expected..=last)
                .find(fits)
                .into_iter()
                .chain((from..expected).rev().find(fits))
                .min_by_key(|at| at.abs_diff(expected))
        })
    }
}

/// `text` once `hunks` are applied in order, or `None` if one of them fits nowhere.
pub fn apply(text: &str, hunks: &[Hunk]) -> Option<String> {
    let file: Vec<&str> = text.lines().collect();
    let (mut result, mut next) = (Vec::new(), 0);
    for hunk in hunks {
        let start = hunk.place(&file, next)?;
        result.extend(&file[next..start]);
        next = start;
        for line in &hunk.lines {
            match line {
                Line::Kept(_) => result.push(file[next]),
                Line::Added(text) => result.push(text),
                Line::Removed(_) => {}
            }
            next += usize::from(line.in_old().is_some());
        }
    }
    result.extend(&file[next..]);
    Some(joined(result.into_iter()))
}

fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| [line, "\n"]).collect()
}
