//! One condition of a hookify rule, restated as commands, globs, keywords or a regex.

use super::spellings::{self, EDGE, END, GAP, START};
use crate::shell::{family, has_subcommands};
use crate::store::rule::MAX_REGEX_BYTES;
use crate::sys::words::listed;

/// With those that have subcommands, these are surely programs, and not words of another command.
const PROGRAMS: &str = "rm chmod chown sudo gh make npx pytest mvn gradle";

pub struct Condition<'a> {
    pub field: &'a str,
    pub operator: &'a str,
    pub pattern: &'a str,
}

/// One command that a pattern spells.
pub struct Spelled {
    pub program: String,
    pub text: String,
    /// `text` says all that the pattern does.
    pub is_exact: bool,
}

/// Why a condition has no counterpart.
pub type Unfit = String;

impl Condition<'_> {
    pub fn is_negated(&self) -> bool {
        self.operator == "not_contains"
    }

    fn regex(&self) -> Result<String, Unfit> {
        if self.pattern.len() > MAX_REGEX_BYTES / 2 {
            return Err(format!("its pattern is over {} bytes", MAX_REGEX_BYTES / 2));
        }
        let literal = regex::escape(self.pattern);
        Ok(match self.operator {
            "regex_match" => from_python(self.pattern),
            "contains" | "not_contains" => literal,
            "equals" => format!("^{literal}$"),
            "starts_with" => format!("^{literal}"),
            "ends_with" => format!("{literal}$"),
            other => return Err(format!("\"{other}\" is not one of hookify's operators")),
        })
    }

    fn too_free(&self, what: &str) -> Unfit {
        format!("`{}` cannot be restated as {what}", self.pattern)
    }

    /// The whole condition as one regex. Hookify's own regexes ignore case.
    pub fn full_regex(&self) -> Result<String, Unfit> {
        let flags = if self.operator == "regex_match" {
            "(?i)"
        } else {
            ""
        };
        let regex = format!("{flags}{}", self.regex()?);
        match regex_syntax::parse(&regex) {
            _ if self.is_negated() => {
                Err(format!("no check wants `{}` to be absent", self.pattern))
            }
            Ok(_) => Ok(regex),
            Err(_) => Err(self.too_free("a regex without look-around or back-references")),
        }
    }

    pub fn matches_anything(&self) -> bool {
        self.operator == "regex_match" && listed(r". .* .+ ^.*$ [\s\S]* [\s\S]+", self.pattern)
    }

    /// The commands that it spells, if each is a well-known program with plain words, at any place in a line.
    pub fn commands(&self) -> Option<Vec<Spelled>> {
        let spellings = spellings::of(&self.regex().ok()?)?;
        let commands = spellings.iter().map(|spelling| {
            let text = plain(spelling);
            // With nothing to end it, `docker` is also the start of `docker-compose`.
            let (program, _) = spelling
                .trim_start()
                .trim_start_matches(EDGE)
                .split_once([' ', EDGE])?;
            // `git push --force` is also the start of `git push --force-with-lease`.
            let last = text.rsplit(' ').next().unwrap_or("");
            let is_ended = spelling.ends_with(' ')
                || last.len() > 1
                    && last.starts_with('-')
                    && last[1..].bytes().all(|byte| byte.is_ascii_alphabetic())
                || last.bytes().all(|byte| byte.is_ascii_digit());
            (is_command(&text) && text.split(' ').next() == Some(program)).then(|| Spelled {
                program: program.to_owned(),
                is_exact: is_ended && !spelling.contains([GAP, END]),
                text,
            })
        });
        commands.collect()
    }

    /// Hookify searches the absolute path; globs count from the project's root.
    pub fn globs(&self) -> Result<Vec<String>, Unfit> {
        let spellings = spellings::of(&self.regex()?).ok_or_else(|| self.too_free("globs"))?;
        let mut globs: Vec<String> = Vec::new();
        for spelling in spellings {
            let glob = glob(&spelling).ok_or_else(|| self.too_free("globs"))?;
            let glob = if self.is_negated() {
                format!("!{glob}")
            } else {
                glob
            };
            if !globs.contains(&glob) {
                globs.push(glob);
            }
        }
        Ok(globs)
    }

    pub fn keywords(&self) -> Result<Vec<String>, Unfit> {
        let is_whole = |all: &Vec<String>| {
            !all.iter()
                .any(|own| own.trim_matches(GAP).contains([GAP, START, END]))
        };
        let spellings =
            spellings::of(&self.regex()?).filter(|all| !self.is_negated() && is_whole(all));
        let keywords: Vec<String> = spellings
            .iter()
            .flatten()
            .map(|spelling| plain(spelling))
            .collect();
        match keywords.is_empty() || keywords.iter().any(String::is_empty) {
            true => Err(self.too_free("keywords")),
            false => Ok(keywords),
        }
    }
}

fn plain(spelling: &str) -> String {
    let spelling = spelling.replace(EDGE, "");
    let words = spelling.split([' ', GAP, START, END]);
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Whether it is a well-known program with plain words.
pub fn is_command(text: &str) -> bool {
    let program = text.split(' ').next().unwrap_or(text);
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || " -_./:@+~=".contains(sign);
    (has_subcommands(family(program)) || listed(PROGRAMS, program)) && text.chars().all(is_plain)
}

/// Python's regex in Rust's syntax. A look-ahead is restated where it is plain text that ends a branch,
/// as in `--force(?!-with-lease)`.
fn from_python(pattern: &str) -> String {
    let pattern = pattern
        .replace(r"\<", "<")
        .replace(r"\>", ">")
        .replace(r"\Z", r"\z");
    let restated = pattern.split_once("(?!").and_then(|(before, rest)| {
        let (text, after) = rest.split_once(')')?;
        let open = before
            .matches('(')
            .count()
            .saturating_sub(before.matches(')').count());
        let is_last = after.trim_start_matches(')').is_empty()
            || after.starts_with('|')
                && (open == 0 || open == 1 && after.find(')') == Some(after.len() - 1));
        let is_plain = text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b" -_".contains(&byte));
        let differs = |at: usize| format!("{}(?:[^{}]|$)", &text[..at], &text[at..=at]);
        (is_last && is_plain && !text.is_empty()).then(|| {
            let ways: Vec<String> = (0..text.len()).map(differs).collect();
            format!("{before}(?:{}){after}", ways.join("|"))
        })
    });
    restated.unwrap_or(pattern)
}

fn glob(spelling: &str) -> Option<String> {
    let inner = spelling.trim_start_matches(START).trim_end_matches(END);
    if inner.contains(['*', '?', '[', '{', ',', '!', '\\', ' ', START, END, EDGE]) {
        return None;
    }
    let mut glob = inner
        .replace(&format!("/{GAP}"), "/**/*")
        .replace(&format!("{GAP}/"), "*/**/")
        .replace(GAP, "*");
    if !spelling.ends_with(END) && !glob.ends_with(['*', '/']) {
        glob.push('*');
    }
    if glob.ends_with('/') {
        glob.push_str("**");
    }
    let anchored = spelling.starts_with(START);
    let glob = match glob.strip_prefix('/') {
        Some(_) if anchored => return None,
        Some(rest) => format!("**/{rest}"),
        None if glob.contains('/') && !anchored => format!("**/{glob}"),
        None if anchored || glob.starts_with('*') => glob,
        None => format!("*{glob}"),
    };
    Some(glob.replace("/**/*/**/", "/**/").replace("/**/**/", "/**/"))
}
