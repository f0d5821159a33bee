//! A rule's values, read from text and written back.

use super::check::{CONVENTIONAL, NO_FILES};
use super::{
    Audience, Check, Clause, Key, Limit, Remind, Rule, Source, Subject, TextPattern, Value,
};
use crate::sys::{glob, text};

const REMINDS: [(&str, Remind); 3] = [
    ("always", Remind::Always),
    ("paths", Remind::Paths),
    ("never", Remind::Never),
];
const AUDIENCES: [(&str, Audience); 3] = [
    ("commit", Audience::Commit),
    ("pr", Audience::PullRequest),
    ("agent", Audience::Agent),
];

impl Rule {
    /// Adds one value, exactly as it stands. `line` is its place in the rules file.
    pub fn set(&mut self, key: Key, value: &str, line: usize) -> Result<(), String> {
        if value.is_empty() && key != Key::Why {
            return Err(format!("{key} has no value, so it is ignored"));
        }
        let command = || Clause {
            value: value.to_owned(),
            line,
        };
        let pattern = || {
            TextPattern::new(value, line)
                .map_err(|fault| format!("{key} {fault}, so it is ignored"))
        };
        let globs = || glob::split_list(value);
        match key {
            Key::Why => self.why = text::one_line(&format!("{} {value}", self.why)),
            Key::Source => {
                let form =
                    "Source takes a file and a quoted phrase, as in: CLAUDE.md \"never stash\"";
                self.source = Some(Source::parse(value).ok_or(form)?);
            }
            Key::Paths => self.paths.extend(globs()),
            Key::Branches => self.branches.extend(globs()),
            Key::Forbid => self.checks.push(Check::Forbid(command())),
            Key::ForbidTool => self.extend(Check::ForbidTool, globs()),
            Key::Before => self.checks.push(Check::Before(command())),
            Key::Matching => self.matching.push(pattern()?),
            Key::After => self.extend(Check::After, globs()),
            Key::IfChanged => self.if_changed.extend(globs()),
            Key::Require => self.require.push(command()),
            Key::AlsoChange => self.extend(Check::AlsoChange, globs()),
            Key::ForbidText => self.checks.push(Check::ForbidText(pattern()?)),
            Key::ForbidCode => self.checks.push(Check::ForbidCode(pattern()?)),
            Key::RequireText => self.checks.push(Check::RequireText(pattern()?)),
            Key::MaxLines => {
                let form = "Max-lines takes a number, as in \"Max-lines: 500\"";
                self.checks
                    .push(Check::MaxLines(number(value).ok_or(form)?));
            }
            Key::Protect => self.extend(Check::Protect, globs()),
            Key::Freeze => self.extend(Check::Freeze, globs()),
            Key::NewFiles if value.eq_ignore_ascii_case(NO_FILES) => {
                self.extend(Check::NewFiles, Vec::new());
            }
            Key::NewFiles => self.extend(Check::NewFiles, globs()),
            Key::Limit => {
                let form = "Limit takes a number and a glob, as in \"Limit: 50 api/*.ts\"";
                self.checks.push(Check::Limit(limit(value).ok_or(form)?));
            }
            Key::ForbidRead => self.extend(Check::ForbidRead, globs()),
            Key::Except => self.except.push(command()),
            Key::Subject if value.eq_ignore_ascii_case(CONVENTIONAL) => {
                self.checks.push(Check::Subject(Subject::Conventional));
            }
            Key::Subject => self
                .checks
                .push(Check::Subject(Subject::Matching(pattern()?))),
            Key::RequireMessage => self.checks.push(Check::RequireMessage(pattern()?)),
            Key::ForbidMessage => self.checks.push(Check::ForbidMessage(pattern()?)),
            Key::For => {
                for word in value.split(',') {
                    self.audiences.push(choice(key, &AUDIENCES, word)?);
                }
            }
            Key::Enforce => {
                self.enforce = Some(value.parse().map_err(|fault| format!("Enforce: {fault}"))?);
            }
            Key::Remind => self.remind = Some(choice(key, &REMINDS, value)?),
        }
        // A faulty glob is kept, so that it does not widen its scope.
        match key.value() == Value::Globs || key == Key::Limit {
            true => globs().iter().try_for_each(|own| glob::validate(own)),
            false => Ok(()),
        }
    }

    /// Adds globs to the rule's one check of this kind.
    fn extend(&mut self, check: fn(Vec<String>) -> Check, globs: Vec<String>) {
        let key = check(Vec::new()).key();
        match self.checks.iter_mut().find(|own| own.key() == key) {
            Some(own) => *own = check([own.globs(), &globs].concat()),
            None if globs.is_empty() && key != Key::NewFiles => {}
            None => self.checks.push(check(globs)),
        }
    }

    /// The values of one key, as `set` would read them.
    pub fn values(&self, key: Key) -> Vec<String> {
        let one = |value: String| Vec::from_iter((!value.is_empty()).then_some(value));
        let commands = |commands: &[Clause]| commands.iter().map(|own| own.value.clone()).collect();
        match key {
            Key::Why => one(text::one_line(&self.why)),
            Key::Source => self.source.iter().map(Source::value).collect(),
            Key::Paths => one(self.paths.join(", ")),
            Key::Branches => one(self.branches.join(", ")),
            Key::IfChanged => one(self.if_changed.join(", ")),
            Key::Matching => self.matching.iter().map(|own| own.value.clone()).collect(),
            Key::Require => commands(&self.require),
            Key::Except => commands(&self.except),
            Key::For => one(names(&AUDIENCES, &self.audiences).join(", ")),
            Key::Enforce => self.enforce.iter().map(ToString::to_string).collect(),
            Key::Remind => names(&REMINDS, self.remind.as_slice()),
            Key::Forbid
            | Key::ForbidTool
            | Key::Before
            | Key::After
            | Key::AlsoChange
            | Key::ForbidText
            | Key::ForbidCode
            | Key::RequireText
            | Key::MaxLines
            | Key::Protect
            | Key::Freeze
            | Key::NewFiles
            | Key::Limit
            | Key::ForbidRead
            | Key::Subject
            | Key::RequireMessage
            | Key::ForbidMessage => {
                let checks = self.checks.iter().filter(|check| check.key() == key);
                checks.map(Check::value).collect()
            }
        }
    }

    /// Every key and value, in the order in which they are written.
    pub fn entries(&self) -> impl Iterator<Item = (Key, String)> {
        let of = |&key| self.values(key).into_iter().map(move |value| (key, value));
        Key::ALL.iter().flat_map(of)
    }

    /// The rule as the rules file has it. Values are code spans, which Markdown formatters leave alone.
    pub fn render(&self) -> String {
        let lead = match &self.tag {
            Some(tag) => format!("[{tag}] "),
            None => "- ".into(),
        };
        let lines = self.text.lines().filter(|line| !line.trim().is_empty());
        let head = format!("{lead}{}", lines.collect::<Vec<_>>().join("\n  "));
        let keys: String = Key::ALL.iter().map(|key| self.lines_of(*key)).collect();
        format!("{}\n{keys}", head.trim_end())
    }

    pub fn lines_of(&self, key: Key) -> String {
        let line = |value: String| match key.value() {
            Value::Text => format!("  {key}: {value}\n"),
            _ => format!("  {key}: {}\n", code_span(&value)),
        };
        self.values(key).into_iter().map(line).collect()
    }
}

/// In backticks, however many it holds itself.
pub fn code_span(value: &str) -> String {
    let longest = value.split(|sign| sign != '`').map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0) + 1);
    let is_padded = value.starts_with(' ') && value.ends_with(' ') && !value.trim().is_empty();
    let pad = if value.contains('`') || is_padded {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{value}{pad}{fence}")
}

fn number(value: &str) -> Option<usize> {
    value.replace([',', '_'], "").parse().ok()
}

fn limit(value: &str) -> Option<Limit> {
    let (count, pattern) = value.split_once(char::is_whitespace)?;
    Some(Limit {
        count: number(count)?,
        glob: glob::with_forward_slashes(pattern.trim().trim_matches('`')),
    })
}

fn choice<T: Copy>(key: Key, choices: &[(&str, T)], word: &str) -> Result<T, String> {
    let found = choices
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        format!(
            "{key}: \"{}\" is not one of {}",
            word.trim(),
            names.join(", ")
        )
    })
}

fn names<T: PartialEq>(choices: &[(&str, T)], chosen: &[T]) -> Vec<String> {
    let chosen = choices.iter().filter(|(_, choice)| chosen.contains(choice));
    chosen.map(|(name, _)| (*name).to_owned()).collect()
}
