//! Matches a command against the words of a `Forbid`, `Except`, `Before` or `Require` line.

use super::arguments::{Flag, Operand};
use super::wrappers::{self, Inner};
use super::{Arguments, Command, Word, family, git, modes, programs};
use crate::sys::words::listed;

/// Programs that find a project's own copy of a tool, and add nothing to what it does.
const PACKAGE_RUNNERS: &str =
    "npx pnpx bunx npm pnpm yarn bun uv uvx poetry pipenv pdm hatch python bundle";
/// What a package manager does itself, though a script may have the same name.
const PACKAGE_VERBS: &str = "install i ci add remove update upgrade publish pack audit link init create \
    exec dlx x run outdated list ls why version config cache store prune dedupe info workspaces";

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

    /// False only if no spelling of it is in the line, unless a variable hides the name.
    pub fn may_be_in(&self, line: &str) -> bool {
        let program = family(self.0.program());
        let variables = self
            .0
            .environment
            .iter()
            .filter_map(|setting| setting.split('=').next());
        let name = if program == "python" { "py" } else { program };
        let is_there = |word: &str| word.split([':', '*']).all(|part| line.contains(part));
        variables.chain(self.git_verb()).chain([name]).all(is_there)
            || script_of(&self.0).is_some_and(is_there)
            || self.tool().is_some_and(|tool| tool.may_be_in(line))
    }

    /// git's subcommands have no other names, so a command that lacks this word cannot match.
    fn git_verb(&self) -> Option<&str> {
        let verb = &self
            .0
            .words
            .get(1)
            .filter(|_| self.0.program() == "git")?
            .text;
        verb.bytes()
            .all(|byte| byte.is_ascii_alphabetic())
            .then_some(verb)
    }

    /// A dry run or a request for help matches only a pattern that is one too.
    pub fn matches(&self, command: &Command) -> bool {
        let program = family(self.0.program());
        // A rule against bare `python` or `gradle` is there to ask for `python3` or `./gradlew`.
        let is_exact = self.0.words.len() == 1 && program != "pip";
        let same_program = match is_exact {
            _ if program.contains('*') => self.fits_program(command),
            true => self.0.program() == command.program(),
            false => program == family(command.program()),
        };
        let is_set = |wanted: &String| {
            let mut settings = command.environment.iter();
            settings.any(|setting| same_word(wanted, setting))
        };
        if !(same_program || self.0.words.is_empty())
            || !self.0.environment.iter().all(is_set)
            || command.words.is_empty()
            || self.git_verb().is_some_and(|verb| !command.has_word(verb))
        {
            return false;
        }
        let (wanted, given) = self.sides(command);
        let is_harmless = |side: &Arguments| side.has("help") || modes::is_dry_run(program, side);
        let has_separator = self.0.words.last().is_none_or(|last| last.text != "--");
        has_operands(program, &wanted, &given)
            && (wanted.options.iter()).all(|flag| has_flag(program, &given, flag))
            && (given.has_separator || has_separator)
            && (!is_harmless(&given) || is_harmless(&wanted))
    }

    /// For a program with a `*`. Its folder counts only where the name leaves its start open.
    fn fits_program(&self, command: &Command) -> bool {
        let (name, path) = (self.0.program(), &self.0.words[0].text);
        if !name.starts_with('*') || name == path {
            return fits(name, command.program());
        }
        let path = path.trim_start_matches("./");
        let is_there = |given: &Word| match path == name {
            true => given
                .text
                .strip_prefix("./")
                .is_some_and(|own| fits(name, own)),
            false => fits(path, &given.text) || fits(&format!("*/{path}"), &given.text),
        };
        command.words.first().is_some_and(is_there)
    }

    /// Whether a command that matches has no opposing flag and no operand beyond the pattern's.
    ///
    /// A pattern that ends at a subcommand leaves the operands open, unless it `is_bare`.
    pub fn covers(&self, command: &Command, is_bare: bool) -> bool {
        let program = family(self.0.program());
        let (wanted, given) = self.sides(command);
        let subcommand = given.subcommand();
        let is_opposed = |own: &Flag| {
            given.options.iter().any(|flag| {
                let has_other_value = || {
                    let differ = |(own, value)| !same_word(own, value);
                    programs::same_option(program, subcommand, own.name, flag.name)
                        && own.value.zip(flag.value).is_some_and(differ)
                };
                !wanted.has(flag.name)
                    && programs::opposes(program, subcommand, own.name, flag.name)
                    || wanted.values(own.name).count() == 1 && has_other_value()
            })
        };
        let depth = subcommand_words(program, &wanted);
        let own = &wanted.operands[depth..];
        // The value of `-e` in `pip install -e .` says what is installed, as an operand would.
        let names_subject = own.iter().any(|word| !word.may_be_value)
            || program == "pip" && wanted.options.iter().any(|flag| flag.value.is_some());
        let is_named = |operand: &Operand| {
            let is_same = |word: &Operand| same_word(word.text, operand.text);
            let is_inner = |word: &Operand| is_beneath(word.text, operand.text);
            let leads_out = operand.text.contains("../") && !self.0.text().contains("../");
            (wanted.operands.iter().any(is_same) || own.iter().any(is_inner)) && !leads_out
        };
        let mut further = given.operands.iter().skip(depth);
        !wanted.options.iter().any(is_opposed)
            && (!(names_subject || is_bare) || further.all(is_named))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.matches(&other.0) && other.matches(&self.0)
    }

    /// Whether the command does what the pattern asks for, whichever runner starts it.
    pub fn is_done_by(&self, command: &Command) -> bool {
        let under_own_runner = || {
            let script = script_of(&self.0)?;
            let mut respelled = command.clone();
            respelled.words.first_mut()?.text = self.0.program().to_owned();
            same_word(script, script_of(command)?).then_some(respelled)
        };
        let is_same_job = self.matches(command)
            || under_own_runner().is_some_and(|respelled| self.has_run(&respelled))
            || self.tool().is_some_and(|tool| tool.matches(command));
        // `uv run pytest --co` is idle by the flags of pytest.
        let is_idle = |command: &Command| {
            let (wanted, given) = (self.0.arguments(), command.arguments());
            modes::is_idle(family(command.program()), &wanted, &given)
        };
        let inner = Self(command.clone());
        is_same_job && !is_idle(command) && !inner.tool().is_some_and(|tool| is_idle(&tool.0))
    }

    /// Whether a command that runs the same script has the pattern's flags and further words.
    fn has_run(&self, command: &Command) -> bool {
        let (wanted, given) = (self.0.arguments(), command.arguments());
        let program = self.0.program();
        let words = wanted.leading().into_iter().filter(|&word| word != "run");
        !command.is_dry_run()
            && (wanted.options.iter()).all(|flag| has_flag(program, &given, flag))
            && { words }.all(|word| given.leading().iter().any(|own| same_word(word, own)))
    }

    /// A pattern such as `uv run pytest`, as its wrapper and the command that it starts.
    pub fn unwrapped(&self) -> Option<(Self, Self)> {
        let started = (!self.0.words.is_empty()).then(|| wrappers::inner(&self.0))?;
        let Some(Inner::Words(inner)) = started.into_iter().next() else {
            return None;
        };
        let outer = self
            .0
            .words
            .get(..self.0.words.len().checked_sub(inner.len())?)?;
        Some((
            Self(Command::new(outer.to_vec())),
            Self(Command::new(inner)),
        ))
    }

    /// The `tsc` of `npx tsc`: the tool does the job, whichever package runner finds it.
    fn tool(&self) -> Option<Self> {
        let is_runner = listed(PACKAGE_RUNNERS, family(self.0.program()));
        Some(is_runner.then(|| self.unwrapped())??.1)
    }

    /// The arguments of the pattern and of the command, in one spelling.
    fn sides<'a>(&'a self, command: &'a Command) -> (Arguments<'a>, Arguments<'a>) {
        let program = family(self.0.program());
        let (mut wanted, mut given) = (self.0.arguments(), command.arguments());
        spell_out(program, &mut given);
        if wanted.leading() != ["run"] {
            drop_run(program, &mut wanted);
            drop_run(program, &mut given);
        }
        (wanted, given)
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
        ("git", ["checkout" | "restore", paths @ ..])
            if paths.iter().any(|path| git::is_path(path)) =>
        {
            given.has_separator = true;
            if paths.iter().any(|path| listed(":/ * ./*", path)) {
                given.operands.push(operand("."));
            }
        }
        ("git", ["stash"]) => given.operands.push(operand("push")),
        ("yarn", []) if !given.has("version v") => given.operands.push(operand("install")),
        _ => {}
    }
}

/// Whether `PROGRAM NAME` is short for `PROGRAM run NAME`.
pub fn may_omit_run(program: &str, name: &str) -> bool {
    match program {
        "npm" => listed("test start stop restart", name),
        "bun" if listed("test build", name) => false,
        "pnpm" | "yarn" | "bun" | "composer" => !listed(PACKAGE_VERBS, name),
        "turbo" | "mise" => !listed("install use exec prune", name),
        _ => false,
    }
}

fn drop_run(program: &str, side: &mut Arguments) {
    if matches!(side.leading()[..], ["run" | "run-script", name, ..] if may_omit_run(program, name))
    {
        side.operands.remove(0);
    }
}

/// The script of package.json that the command runs.
fn script_of(command: &Command) -> Option<&str> {
    let program = family(command.program());
    let operands = listed("npm pnpm yarn bun", program).then(|| command.arguments().leading())?;
    match operands[..] {
        ["run" | "run-script", name, ..] => Some(name),
        [name, ..] => may_omit_run(program, name).then_some(name),
        [] => None,
    }
}

/// How many of a pattern's operands are subcommands, whose order matters.
fn subcommand_words(program: &str, wanted: &Arguments) -> usize {
    let is_subcommand =
        |word: &&Operand| !word.may_be_value && !word.text.contains(['/', '.', '*']);
    let words = wanted.operands.iter().take_while(is_subcommand).count();
    words.min(programs::subcommand_depth(program, &wanted.leading()))
}

/// Whether `path` is inside `folder`, and cannot lead out of it.
fn is_beneath(folder: &str, path: &str) -> bool {
    let (folder, path) = (
        folder.trim_start_matches("./"),
        path.trim_start_matches("./"),
    );
    let rest = path.strip_prefix(folder.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.starts_with('/') && !rest.ends_with("..")) && folder != "/"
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
        same_value
            && (same_word(wanted.name, flag.name)
                || programs::same_option(program, given.subcommand(), wanted.name, flag.name))
    })
}

fn has_operands(program: &str, wanted: &Arguments, given: &Arguments) -> bool {
    let depth = programs::subcommand_depth(program, &wanted.leading());
    let mut rest = given.operands.iter();
    wanted.operands.iter().enumerate().all(|(place, word)| {
        let is_same = |operand: &Operand| {
            same_word(word.text, operand.text)
                || ((place == 0 || program == "kubectl")
                    && programs::same_subcommand(program, word.text, operand.text))
        };
        let is_verb = place == 0 && programs::has_subcommands(program);
        let is_subcommand = place < depth
            && !word.may_be_value
            && !word.text.contains(['/', '.'])
            && (is_verb || !word.text.contains('*'));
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
    match wanted {
        // A placeholder, as in `npm install <package>`.
        _ if wanted.starts_with('<') && wanted.ends_with('>') => true,
        // The shell's own globs.
        "*" | "/*" => wanted == plain(given),
        _ if wanted.contains('*') => {
            fits(wanted, given)
                || plain(wanted) != "*" && fits(plain(wanted), plain(given))
                || wanted.strip_suffix(":*") == Some(given)
        }
        _ => plain(wanted) == plain(given),
    }
}

/// Whether `given` is `wanted` with any text for each `*`.
fn fits(wanted: &str, given: &str) -> bool {
    let mut parts = wanted.split('*');
    let (head, tail) = (parts.next().unwrap_or(""), parts.next_back().unwrap_or(""));
    let middle = given
        .strip_prefix(head)
        .and_then(|rest| rest.strip_suffix(tail));
    let rest = middle
        .and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)));
    rest.is_some()
}
