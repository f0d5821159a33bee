//! Text files as people save them, and the measures of text.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::problem::Problem;

/// The largest store, settings or instruction file that is read.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// How a file was saved, so that a rewrite can save it the same way.
#[derive(Debug, Clone, Copy, Default)]
pub struct Form {
    bom: Option<&'static Encoding>,
    crlf: bool,
}

impl Form {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut text = Cow::Borrowed(text);
        if self.crlf {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n").into();
        }
        let Some(encoding) = self.bom else {
            return text.into_owned().into_bytes();
        };
        let marked = format!("\u{feff}{text}");
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}

/// The text of `bytes` and its form. A file that is CRLF throughout comes back with LF; one that
/// mixes the two comes back as it is, so that `Form::encode` always restores the same bytes.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<(String, Form), Problem> {
    let (text, _, malformed) = UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        let line = text.find(['\u{fffd}', '\0']).map(|at| line_at(&text, at));
        return Err(Problem::new(
            path,
            line,
            "this is not UTF-8 text; save the file as UTF-8",
        ));
    }
    let crlf = text.contains('\r') && {
        let pairs = text.matches("\r\n").count();
        pairs > 0 && pairs == text.matches('\n').count() && !text.contains("\r\r\n")
    };
    let form = Form {
        bom: Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
        crlf,
    };
    Ok((
        if crlf {
            text.replace("\r\n", "\n")
        } else {
            text.into_owned()
        },
        form,
    ))
}

/// The file's text and form, or `None` when there is no such file.
pub fn read_with_form(path: &Path) -> Result<Option<(String, Form)>, Problem> {
    let problem = |message: String| Problem::new(path, None, message);
    let metadata = match std::fs::metadata(path) {
        Ok(metadata) => metadata,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(problem(error.to_string())),
    };
    if !metadata.is_file() {
        return Err(problem("this is not a regular file".into()));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(problem(format!(
            "the file is over the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    let bytes = std::fs::read(path).map_err(|error| problem(error.to_string()))?;
    decode(path, &bytes).map(Some)
}

/// The file's text with LF line endings, or `None` when there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, Problem> {
    Ok(read_with_form(path)?.map(|(text, _)| {
        if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text
        }
    }))
}

/// The text of a project's file, if it can be read without leaving `root`.
pub fn read_inside(root: &Path, path: impl AsRef<Path>) -> Option<String> {
    read(&super::paths::inside(root, path).ok()?).ok()?
}

/// The line, counted from 1, that holds byte `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}

/// The estimate that every budget uses: four characters a token.
pub fn tokens(text: &str) -> usize {
    (text.chars().count() / 4).max(1)
}

/// The length as Claude Code measures hook output.
pub fn utf16_len(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// At most `limit` characters of `text`, ending in an ellipsis if any were cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let kept: String = text.chars().take(limit.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end()).into()
}

/// `text` with a space for each line break or other control character.
pub fn flat(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `text` with each control character but tabs and line ends written out, as `\u001b`, so that it
/// cannot drive a terminal. Inside a JSON string that means the same as the character.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let is_layout = matches!(letter, '\n' | '\t') || text[at..].starts_with("\r\n");
        match letter.is_control() && !is_layout {
            true => shown += &format!("\\u{:04x}", u32::from(letter)),
            false => shown.push(letter),
        }
    }
    shown
}

/// "1 rule", "2 rules".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// At most the first `bytes` of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rfind(|end| text.is_char_boundary(*end));
    &text[..end.unwrap_or(0)]
}

/// At most the last `bytes` of `text`.
pub fn tail(text: &str, bytes: usize) -> &str {
    let start = (text.len().saturating_sub(bytes)..).find(|start| text.is_char_boundary(*start));
    &text[start.unwrap_or(text.len())..]
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn span_of(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// `text` with one space for each run of blanks and line breaks.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// As `one_line`, for typed text that is to be stored: control characters count as blanks.
pub fn clean_line(text: &str) -> String {
    one_line(&flat(text).replace('\u{feff}', " "))
}

/// Whether the full stop that `text` ends in is an abbreviation's, and so ends no sentence.
pub fn ends_in_abbreviation(text: &str) -> bool {
    const ABBREVIATIONS: &str = "e.g. i.e. etc. vs. cf. approx. incl. ex. ej. z.b.";
    let word = tail(text, 16)
        .rsplit(|sign: char| !sign.is_alphanumeric() && !"._-/".contains(sign))
        .next();
    super::words::listed(
        ABBREVIATIONS,
        &word.unwrap_or("").trim_start_matches('_').to_lowercase(),
    )
}

/// `word` as it is typed in a shell: quoted only if it must be.
pub fn for_shell(word: &str) -> Cow<'_, str> {
    match !word.is_empty()
        && word
            .chars()
            .all(|sign| sign.is_alphanumeric() || "-_.:/".contains(sign))
    {
        true => word.into(),
        false => shlex::try_quote(word).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_decodes_and_encodes_back_to_the_same_bytes() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb\r\n"
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect();
        for bytes in ["é\nb\n".as_bytes(), "\u{feff}é\r\nb\r\n".as_bytes(), &utf16] {
            let (text, form) = decode(Path::new("f"), bytes).unwrap();
            assert_eq!(text, "é\nb\n");
            assert_eq!(form.encode(&text), bytes);
        }
        let (mixed, form) = decode(Path::new("f"), b"a\r\nb\n").unwrap();
        assert_eq!(form.encode(&mixed), b"a\r\nb\n");
    }

    #[test]
    fn a_legacy_code_page_is_refused_with_its_line() {
        let problem = decode(Path::new("f"), b"ok\ncaf\xe9\n").unwrap_err();
        assert_eq!(problem.line, Some(2));
        assert!(problem.message.contains("UTF-8"));
    }
}
