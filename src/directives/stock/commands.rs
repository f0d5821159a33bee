//! Telling a command from other inline code, and the commands that a file itself shows.

use std::path::Path;

use super::wording::{NEGATIONS, mentions, opens_with};
use crate::directives::sentence::shape_of;
use crate::directives::{Checks, Document, Sentence};
use crate::shell::{Phrase, Script};
use crate::store::rule::Key;
use crate::sys::relative;
use crate::sys::words::listed;

/// Programs whose name means nothing else.
const PROGRAMS: &str = "git gh npm npx pnpm yarn bun bunx node deno python python3 pip pip3 uv poetry pdm conda \
    pipenv pytest cargo go make just docker docker-compose mvn gradle bundle rails rake composer dotnet flutter \
    dart kubectl terraform sudo rm";
/// Tools that do one job, of which a project chooses one.
pub const PACKAGE_MANAGERS: [&str; 2] =
    ["npm pnpm yarn bun", "pip pip3 uv poetry pdm pipenv conda"];
/// What only looks, or backs out, which a ban on the whole of a command is not meant for.
const HARMLESS: [(&str, &str); 4] = [
    ("git stash", "list show"),
    ("git worktree", "list"),
    ("git rebase", "--abort"),
    ("git merge", "--abort"),
];

#[derive(Default)]
pub struct Commands {
    /// The lines of shell that the file shows with no sign of disapproval.
    shown: Vec<String>,
    /// How many of those are in a block of shell. Prose may show a command only to describe another.
    in_blocks: usize,
    /// The first words of those that are in a block of shell.
    programs: Vec<String>,
}

impl Commands {
    pub fn of(document: &Document) -> Self {
        let mut commands = Self::default();
        for (place, passage) in document.outline.passages.iter().enumerate() {
            // A block beneath a ban usually shows the remedy; a list beneath one, more of the same.
            let lead = document.outline.enclosing(place).next();
            let lead = lead.and_then(|lead| document.sentences_of(lead).last());
            if !passage.is_code() && lead.is_some_and(|lead| disapproves(&lead.shape)) {
                continue;
            }
            for line in document.shell_lines(passage) {
                if !disapproves(&shape_of(line.comment)) && has_command_form(line.command) {
                    commands
                        .shown
                        .insert(commands.in_blocks, line.command.to_owned());
                    commands.in_blocks += 1;
                    commands.programs.push(program_of(line.command).to_owned());
                }
            }
            for sentence in document.sentences_of(place) {
                let code = approved_code(sentence).into_iter();
                let lines = code.filter(|code| code.contains(' ') && has_command_form(code));
                commands.shown.extend(lines.map(str::to_owned));
            }
        }
        commands
    }

    /// Whether inline code is surely a command, though no verb says that it is run.
    pub fn is_command(&self, code: &str) -> bool {
        let program = program_of(code);
        let is_shown = || code.contains(' ') && self.programs.iter().any(|own| own == program);
        let is_flag = |word: &str| {
            let name = word.trim_start_matches('-');
            name.len() < word.len() && name.starts_with(|first: char| first.is_ascii_alphabetic())
        };
        let has_flag = code.split(' ').any(is_flag);
        has_command_form(code)
            && (listed(PROGRAMS, program) || is_script(program) || has_flag || is_shown())
    }

    /// A rule against these commands, which lets through the forms that the file itself shows.
    /// `remedy` is the tool to use in their place, under which they may run.
    pub fn forbid(&self, banned: &[String], remedy: Option<&str>) -> Option<Checks> {
        let mut exceptions = Vec::from_iter(remedy.map(str::to_owned));
        for phrase in banned.iter().map(|own| Phrase::new(own)) {
            for (place, line) in self
                .shown
                .iter()
                .enumerate()
                .filter(|(_, line)| phrase.may_be_in(line))
            {
                let commands = Script::parse(line).commands;
                for at in (0..commands.len()).filter(|&at| phrase.ends_at(&commands, at)) {
                    let wrapper = commands[at].wrapper.map(|outer| &commands[outer].words);
                    let words = match wrapper {
                        Some(words) => &words[..words.len().min(2)],
                        None => &commands[at].words[..],
                    };
                    let words: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
                    // A list of commands may show the very one that is banned, to say what it does.
                    let adds_more =
                        place < self.in_blocks && words.len() > phrase.typed.split(' ').count();
                    if wrapper.is_some() || adds_more {
                        exceptions.extend(shlex::try_join(words).ok());
                    }
                }
            }
        }
        for (command, forms) in HARMLESS {
            if banned.iter().any(|own| own == command) {
                exceptions.extend(with_each(command, forms));
            }
        }
        exceptions.sort();
        exceptions.dedup();
        let forbids = banned.iter().map(|own| (Key::Forbid, own.clone()));
        let excepts = exceptions.into_iter().map(|own| (Key::Except, own));
        (!banned.is_empty()).then(|| forbids.chain(excepts).collect())
    }

    pub fn shows(&self, command: &str) -> bool {
        let phrase = Phrase::new(command);
        let mut lines = self.shown.iter();
        lines.any(|line| line.starts_with(program_of(command)) && phrase.is_in(line))
    }
}

/// The inline code that a sentence speaks well of: what comes before a ban, and the remedy after it.
pub fn approved_code(sentence: &Sentence) -> Vec<&str> {
    let shape = (sentence.shape.replace(" instead of ", ", not "))
        .replace(" rather than ", ", not ")
        .replace(" instead", "");
    let (mut code, mut is_approved, mut has_banned) = (Vec::new(), true, false);
    for clause in shape.split([',', ';', '(']) {
        is_approved &= !disapproves(clause);
        for part in clause.split(": ").flat_map(|part| part.split(" - ")) {
            let is_remedy = has_banned && opens_with(part.trim(), "use|always|run");
            is_approved |= is_remedy && !disapproves(part);
            has_banned |= !is_approved && part.contains('`');
            code.extend(sentence.code_in(part).filter(|_| is_approved));
        }
    }
    code
}

pub fn disapproves(shape: &str) -> bool {
    mentions(shape, NEGATIONS) || mentions(shape, "bad|wrong|incorrect|forbidden|instead|rather")
}

pub fn program_of(code: &str) -> &str {
    let mut words = code.split(' ');
    words.find(|word| !word.contains('=')).unwrap_or_default()
}

fn is_script(program: &str) -> bool {
    let is_in_bin = relative::parent(program).ends_with("bin");
    program.starts_with("./") && !program.ends_with('/') || program.ends_with(".sh") || is_in_bin
}

/// Whether the code starts as a command does, and has nothing that only source code has.
pub fn has_command_form(code: &str) -> bool {
    let program = program_of(code);
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "_-./".contains(sign);
    let is_file =
        relative::extension(program).is_some() && !program.contains('/') && !is_script(program);
    program.starts_with(|first: char| first.is_ascii_lowercase() || first == '.')
        && program.chars().all(is_plain)
        && !program.ends_with('/')
        && !is_file
        && !code.replace("$(", "").contains(['(', '{', '\n'])
        && !code.contains(" = ")
}

/// What a ban on `code` forbids: nothing where that would be a guess.
pub fn banned(code: &str, folder: &Path) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in code.split(' ') {
        if word.starts_with(['<', '[']) || ["...", "…"].contains(&word) {
            break;
        }
        // The script of `python script.py` stands for any.
        let stands_for_any = words.len() == 1 && !word.contains('/') && !folder.join(word).exists();
        words.push(match relative::extension(word).filter(|_| stands_for_any) {
            Some(extension) => format!("*.{extension}"),
            None => word.to_owned(),
        });
    }
    match words.join(" ").as_str() {
        "" => Vec::new(),
        "npm" => with_each("npm", "install ci uninstall update run test start"),
        task if task.starts_with("rails ") && words.len() == 2 && !task.contains(':') => {
            vec![task.to_owned(), format!("{task}:*")]
        }
        // With no package these do another job.
        install @ ("npm install" | "npm i" | "pnpm install" | "bun install")
            if code.contains(" <") =>
        {
            vec![format!("{install} <package>")]
        }
        "pip" | "pip3" => with_each("pip", "install uninstall"),
        _ if code.contains(['&', ';', '$', '>']) && !code.contains('<') => Vec::new(),
        command => vec![command.to_owned()],
    }
}

pub fn with_each(program: &str, subcommands: &str) -> Vec<String> {
    let each = subcommands.split(' ');
    each.map(|own| format!("{program} {own}")).collect()
}
