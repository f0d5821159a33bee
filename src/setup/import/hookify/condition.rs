//! One condition of a hookify rule, restated as commands, globs, keywords or a regex.

use super::spellings::{self, END, GAP, START};
use crate::store::rule::MAX_REGEX_BYTES;

pub struct Condition<'a> {
    pub field: &'a str,
    pub operator: &'a str,
    pub pattern: &'a str,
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
            "regex_match" => self.pattern.to_owned(),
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

    /// For `Forbid-text`. Hookify's regexes ignore case.
    pub fn text_regex(&self) -> Result<String, Unfit> {
        let flags = if self.operator == "regex_match" {
            "(?i)"
        } else {
            ""
        };
        let regex = format!("{flags}{}", self.regex()?);
        match regex_syntax::parse(&regex) {
            Ok(_) if !self.is_negated() => Ok(regex),
            _ => Err(self.too_free("a regex that added lines must not match")),
        }
    }

    /// The commands that it names, and the spellings that are not commands.
    pub fn commands(&self) -> Result<(Vec<String>, Vec<String>), Unfit> {
        let spellings = spellings::of(&without_word_lookahead(&self.regex()?))
            .ok_or_else(|| self.too_free("commands"))?;
        let (mut commands, mut others) = (Vec::new(), Vec::new());
        for spelling in spellings {
            let plain = plain(&spelling);
            // `^` and `;` are two ways to say that the command starts here.
            let command = plain.trim_start_matches([';', '&', '|', ' ']);
            let list = if is_command(command) {
                &mut commands
            } else {
                &mut others
            };
            if !list.iter().any(|known| known == command) {
                list.push(command.to_owned());
            }
            // `rm -rf /` also matches `rm -rf /usr`, which is another word to a check.
            if is_command(command) && spelling.ends_with(['/', '~', '.']) {
                others.push(format!("{command}…"));
            }
        }
        match commands.is_empty() {
            true => Err(self.too_free("commands")),
            false => Ok((commands, others)),
        }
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
        let spellings = spellings::of(&self.regex()?).filter(|_| !self.is_negated());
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
    let words = spelling.split([' ', GAP, START, END]);
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A program with its words and flags: no pipe, redirection, half a word or SQL.
fn is_command(text: &str) -> bool {
    let is_word = |word: &str| {
        word.chars()
            .all(|own| own.is_ascii_alphanumeric() || "-_./:@+~=".contains(own))
            && !word.ends_with(['=', '-', ':'])
    };
    text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.split(' ').all(is_word)
        && !["drop ", "delete from", "truncate table"]
            .iter()
            .any(|sql| text.starts_with(sql))
}

/// `--force(?!-with-lease)` says where a word ends, which a parsed command knows already.
fn without_word_lookahead(pattern: &str) -> String {
    match pattern
        .split_once("(?!-")
        .and_then(|(before, rest)| Some((before, rest.split_once(')')?.1)))
    {
        Some((before, after)) if before.ends_with(char::is_alphanumeric) => {
            format!("{before}{after}")
        }
        _ => pattern.to_owned(),
    }
}

fn glob(spelling: &str) -> Option<String> {
    let inner = spelling.trim_start_matches(START).trim_end_matches(END);
    if inner.contains(['*', '?', '[', '{', ',', '!', '\\', START, END]) {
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
