//! Matches a command against the words of a `Forbid`, `Except`, `Before` or `Require` line.

use super::arguments::{Flag, Operand};
use super::{Arguments, Command, Word, family, programs};

/// A program with the subcommand words and flags that a command must have.
#[derive(Debug, Clone)]
pub struct Pattern(Command);

impl Pattern {
    pub fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut words = words.into_iter().map(Word::known).peekable();
        let environment = std::iter::from_fn(|| words.next_if(|word| word.text.contains('=')))
            .map(|word| word.text)
            .collect();
        Self(Command {
            environment,
            ..Command::new(words.collect())
        })
    }

    /// Text that every matching line holds, unless it hides the name behind quotes or a variable.
    pub fn needle(&self) -> &str {
        match family(self.0.program()) {
            "python" => "py",
            program => program,
        }
    }

    pub fn matches(&self, command: &Command) -> bool {
        let program = family(self.0.program());
        // A rule against bare `python` or `gradle` is there to ask for `python3` or `./gradlew`.
        let is_exact = self.0.words.len() == 1 && program != "pip";
        let same_program = match is_exact {
            true => self.0.program() == command.program(),
            false => program == family(command.program()),
        };
        let has_environment = self
            .0
            .environment
            .iter()
            .all(|setting| command.environment.contains(setting));
        if !(same_program || self.0.words.is_empty())
            || !has_environment
            || command.words.is_empty()
        {
            return false;
        }
        let (mut wanted, mut given) = (self.0.arguments(), command.arguments());
        if given.has("help") && !wanted.has("help") {
            return false;
        }
        spell_out(program, &mut given);
        drop_run(program, &mut wanted, &mut given);
        wanted
            .options
            .iter()
            .all(|flag| has_flag(program, &given, flag))
            && (given.has_separator || self.0.words.last().is_none_or(|last| last.text != "--"))
            && has_operands(program, &wanted, &given)
    }
}

/// Adds what a shorthand implies.
fn spell_out(program: &str, given: &mut Arguments) {
    let flag = |name| Flag { name, value: None };
    let operand = |text| Operand {
        text,
        index: 0,
        may_be_value: false,
    };
    match (program, given.leading().as_slice()) {
        ("git", ["push", rest @ ..]) => {
            if rest.iter().any(|refspec| refspec.starts_with('+')) {
                given.options.push(flag("force"));
            }
            if rest.iter().any(|refspec| refspec.starts_with(':')) {
                given.options.push(flag("delete"));
            }
            for refspec in &mut given.operands {
                let branch = refspec
                    .text
                    .rsplit([':', '+'])
                    .next()
                    .unwrap_or(refspec.text);
                refspec.text = branch.trim_start_matches("refs/heads/");
            }
        }
        ("git", ["branch", ..]) if given.has("D") => given.options.extend([flag("d"), flag("f")]),
        ("git", ["branch", ..]) if given.has("d delete") && given.has("f force") => {
            given.options.push(flag("D"));
        }
        ("git", ["stash"]) => given.operands.push(operand("push")),
        ("yarn", []) if !given.has("version v") => given.operands.push(operand("install")),
        _ => {}
    }
}

/// `npm test` is `npm run test`, and `pnpm lint` is `pnpm run lint`.
fn drop_run<'a>(program: &str, wanted: &mut Arguments<'a>, given: &mut Arguments<'a>) {
    let is_script = |name: &str| match program {
        "npm" => matches!(name, "test" | "start"),
        "pnpm" | "yarn" => !matches!(name, "install" | "add" | "publish" | "remove" | "update"),
        _ => false,
    };
    let runs_script =
        |side: &Arguments| matches!(side.leading()[..], ["run", name, ..] if is_script(name));
    if wanted.leading() != ["run"] {
        for side in [wanted, given] {
            if runs_script(side) {
                side.operands.remove(0);
            }
        }
    }
}

fn has_flag(program: &str, given: &Arguments, wanted: &Flag) -> bool {
    given.options.iter().any(|flag| {
        let same_value = match (wanted.value, flag.value) {
            (Some(wanted), Some(value)) => same_word(wanted, value),
            (Some(wanted), None) => given
                .operands
                .iter()
                .any(|next| next.may_be_value && same_word(wanted, next.text)),
            (None, value) => value != Some("false"),
        };
        same_value && programs::same_option(program, given.subcommand(), wanted.name, flag.name)
    })
}

fn has_operands(program: &str, wanted: &Arguments, given: &Arguments) -> bool {
    let depth = programs::subcommand_depth(program, wanted.subcommand()).unwrap_or(usize::MAX);
    let mut rest = given.operands.iter();
    wanted.operands.iter().enumerate().all(|(place, word)| {
        let is_same = |operand: &Operand| {
            same_word(word.text, operand.text)
                || ((place == 0 || program == "kubectl")
                    && programs::same_subcommand(program, word.text, operand.text))
        };
        let is_subcommand =
            place < depth && !word.may_be_value && !word.text.contains(['/', '.', '*']);
        if is_subcommand {
            rest.find(|operand| is_same(operand) || !operand.may_be_value)
                .is_some_and(is_same)
        } else {
            let as_value = given
                .options
                .iter()
                .any(|flag| flag.value == Some(word.text));
            rest.clone().any(is_same) || (word.may_be_value && as_value)
        }
    })
}

/// `*` in a longer word stands for any text, and `./dist/` is `dist`.
fn same_word(wanted: &str, given: &str) -> bool {
    fn plain(word: &str) -> &str {
        let trimmed = word
            .strip_prefix("./")
            .unwrap_or(word)
            .trim_end_matches('/');
        match trimmed {
            "" if word.starts_with('.') => ".",
            "" => word,
            _ => trimmed,
        }
    }
    match wanted.split_once('*') {
        Some((head, tail)) if wanted.len() > 1 && wanted != "/*" => given
            .strip_prefix(head)
            .is_some_and(|rest| rest.ends_with(tail)),
        _ => plain(wanted) == plain(given),
    }
}
