//! Unified diffs, with git's headers for new, deleted, renamed and binary files.

use super::{FilePatch, Hunk, Line, added_text};

const NO_FILE: &str = "/dev/null";
const GIT_HEADER: &str = "diff --git ";

#[derive(Default)]
struct Section {
    old: String,
    new: String,
    /// `rename from` and its kin give paths that have no prefix.
    from: Option<String>,
    to: Option<String>,
    is_copy: bool,
    is_binary: bool,
    /// Its `---` and `+++` lines have been read.
    is_named: bool,
    hunks: Vec<Hunk>,
}

pub fn parse(text: &str, strip: Option<usize>) -> Vec<FilePatch> {
    let lines: Vec<&str> = text.lines().collect();
    let mut sections: Vec<Section> = Vec::new();
    let mut rest = &lines[..];
    while let Some(line) = rest.first() {
        let mut taken = 1;
        if let Some(names) = line.strip_prefix(GIT_HEADER) {
            sections.push(Section::of_git(names));
        } else if let Some((old, new)) = file_names(rest) {
            let mut section = sections.pop_if(|own| !own.is_named).unwrap_or_default();
            (section.old, section.new, section.is_named) = (name(old), name(new), true);
            sections.push(section);
            taken = 2;
        } else if let Some(section) = sections.last_mut() {
            if line.starts_with("@@") {
                let (hunk, length) = hunk(line, &rest[1..]);
                section.hunks.push(hunk);
                taken += length;
            } else if !section.is_named {
                section.read_header(line);
            }
        }
        rest = &rest[taken..];
    }
    let files = sections.into_iter();
    files.filter_map(|section| section.finish(strip)).collect()
}

impl Section {
    fn of_git(names: &str) -> Self {
        // The two names differ only in a rename, which has headers of its own.
        let (old, new) = names.split_at_checked(names.len() / 2).unwrap_or_default();
        Self {
            old: name(old),
            new: name(new),
            ..Self::default()
        }
    }

    fn read_header(&mut self, line: &str) {
        match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["new", "file", _] => self.old = NO_FILE.into(),
            ["deleted", "file", _] => self.new = NO_FILE.into(),
            ["rename" | "copy", "from", path] => self.from = Some(name(path)),
            [verb @ ("rename" | "copy"), "to", path] => {
                (self.to, self.is_copy) = (Some(name(path)), verb == "copy");
            }
            ["Binary", "files", _] | ["GIT", "binary", _] => self.is_binary = true,
            _ => {}
        }
    }

    fn finish(self, strip: Option<usize>) -> Option<FilePatch> {
        let has = |name: &str, prefix| name == NO_FILE || name.starts_with(prefix);
        let strip = strip.unwrap_or(usize::from(has(&self.old, "a/") && has(&self.new, "b/")));
        let stripped = |name: &str| {
            let path = name.splitn(strip.saturating_add(1), '/').nth(strip)?;
            (!path.is_empty()).then(|| path.to_owned())
        };
        if self.new == NO_FILE {
            return stripped(&self.old).map(|path| FilePatch::Delete { path });
        }
        let path = self.to.or_else(|| stripped(&self.new))?;
        Some(if self.is_binary || self.is_copy {
            FilePatch::Opaque { path }
        } else if self.old == NO_FILE {
            let text = added_text(&self.hunks);
            FilePatch::Add { path, text }
        } else {
            FilePatch::Update {
                moved_to: self.from.is_some().then(|| path.clone()),
                path: self.from.unwrap_or(path),
                hunks: self.hunks,
            }
        })
    }
}

/// The third line tells a file's header from the removal of a line that starts with `-- `.
fn file_names<'a>(lines: &[&'a str]) -> Option<(&'a str, &'a str)> {
    match lines {
        [old, new, next, ..] if next.starts_with("@@") => {
            Some((old.strip_prefix("--- ")?, new.strip_prefix("+++ ")?))
        }
        _ => None,
    }
}

/// A hunk and its number of lines. Models miscount, so the header's counts do not end it.
fn hunk(header: &str, body: &[&str]) -> (Hunk, usize) {
    let range = header.split(' ').find_map(|word| word.strip_prefix('-'));
    let mut numbers = range.unwrap_or("").split(',').map(str::parse::<usize>);
    let start = numbers.next().and_then(Result::ok);
    let mut old_left = numbers.next().and_then(Result::ok).unwrap_or(1);
    let mut hunk = Hunk {
        // An empty range names the line before it.
        offset: start.map(|start| start.saturating_sub(usize::from(old_left > 0))),
        ..Hunk::default()
    };
    let mut length = 0;
    while let Some(text) = body.get(length) {
        let is_mail_signature = *text == "-- " && old_left == 0;
        if is_mail_signature || file_names(&body[length..]).is_some() {
            break;
        }
        match Line::parse(text) {
            Some(line) => {
                old_left = old_left.saturating_sub(usize::from(!matches!(line, Line::Added(_))));
                hunk.lines.push(line);
            }
            None if text.starts_with('\\') => {}
            None => break,
        }
        length += 1;
    }
    hunk.drop_trailing_blanks();
    (hunk, length)
}

/// A name without its date, and without the quotes and escapes that git gives an unusual one.
fn name(text: &str) -> String {
    let text = text.split('\t').next().unwrap_or("").trim();
    let Some(quoted) = text.strip_prefix('"').and_then(|own| own.strip_suffix('"')) else {
        return text.to_owned();
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', escaped, ..] => (escaped, 2),
            [plain, ..] => (plain, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
