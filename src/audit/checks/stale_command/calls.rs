//! The commands of a document that name a script, target or recipe.

use std::borrow::Cow;
use std::ops::Range;

use crate::audit::document::Document;
use crate::audit::reading::commands::Invocation;
use crate::manifest::tasks::Runner;
use crate::markdown::Kind;
use crate::shell::may_omit_run;
use crate::sys::relative::file_name;
use crate::sys::text::{head, tail};
use crate::sys::words::listed;

/// The shell has followed these into their folder.
const FOLDER_FLAGS: &str = "-C --directory --prefix --dir --cwd -d -p --project-dir";
const WORKSPACE_FLAGS: &str = "-w --workspace --filter -F";
/// These choose another file, or take a value that is no target.
const OPAQUE_FLAGS: &str =
    "-f --file --justfile -t --taskfile --if-present --init --list -x --tests";
/// "make sure" and "just run" are English, even in a code block.
const ENGLISH: &str = "sure it a an the this that run use see to is do for in of";

pub struct Call<'a> {
    /// As it is shown, or would be.
    pub command: Cow<'a, Invocation>,
    pub runner: Runner,
    pub name: &'a str,
    /// From the program to the name.
    pub span: Range<usize>,
    /// It runs in some other package of the workspace.
    pub is_anywhere: bool,
    /// `pnpm x` may also run a dependency's program.
    pub may_be_program: bool,
    /// Shared by the calls of one code block, list or table.
    pub group: usize,
}

pub fn find(document: &Document) -> Vec<Call<'_>> {
    let commands = document.reading().commands.iter();
    let shown = commands.flat_map(|command| parse(document, command).unwrap_or_default());
    shown.chain(named_in_prose(document)).collect()
}

/// "The `lint` script", "the `docs` make target".
fn named_in_prose(document: &Document) -> impl Iterator<Item = Call<'_>> {
    let (reading, text) = (document.reading(), &document.text);
    let spans =
        (reading.prose()).flat_map(|(place, own)| own.code.iter().map(move |span| (place, span)));
    spans.filter_map(move |(place, span)| {
        let name = &text[span.clone()];
        let after = head(&text[span.end..], 24)
            .strip_prefix("` ")?
            .to_lowercase();
        let words: Vec<&str> = after.split([' ', ',', '.', ';', ':', ')', '\n']).collect();
        let (runner, is_certain) = match words[..] {
            ["npm" | "pnpm" | "yarn" | "package", "script", ..] => (Runner::Npm, true),
            ["make" | "makefile", "target", ..] => (Runner::Make, true),
            ["rake", "task", ..] => (Runner::Rake, true),
            ["gradle", "task", ..] => (Runner::Gradle, true),
            ["script", ..] => (Runner::Npm, false),
            ["target", ..] => (Runner::Make, false),
            ["recipe", ..] => (Runner::Just, false),
            _ => return None,
        };
        let line = document.line_around(span.start);
        let is_run = tail(&text[..span.start], 9).eq_ignore_ascii_case("run the `");
        let is_certain = is_certain
            || runner == Runner::Npm
                && (is_run || name.contains(':') || line.contains("package.json"));
        let doubt = reading.wording(place, span).doubt;
        is_name(name).then(|| Call {
            command: Cow::Owned(Invocation {
                passage: place,
                doubt,
                ..Invocation::default()
            }),
            runner,
            name,
            span: span.clone(),
            is_anywhere: true,
            may_be_program: !is_certain,
            group: reading.outline.passages[place].group,
        })
    })
}

fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.ends_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || ":-_".contains(letter))
}

fn parse<'a>(document: &'a Document, command: &'a Invocation) -> Option<Vec<Call<'a>>> {
    let word = |span: &Range<usize>| &document.text[span.clone()];
    let program = file_name(word(&command.words[0]));
    let runner = Runner::of(if program == "rails" { "rake" } else { program })?;
    let mut is_anywhere = false;
    let mut plain = Vec::new();
    let mut words = command.words[1..]
        .iter()
        .take_while(|span| word(span) != "--");
    while let Some(span) = words.next() {
        let (flag, value) = word(span)
            .split_once('=')
            .map_or((word(span), None), |(flag, value)| (flag, Some(value)));
        let mut value = || value.or_else(|| words.next().map(word));
        if listed(OPAQUE_FLAGS, flag) {
            return None;
        } else if listed(FOLDER_FLAGS, flag) {
            value()?;
        } else if listed(WORKSPACE_FLAGS, flag) || flag == "workspace" {
            is_anywhere = value().is_some();
        } else if flag.starts_with('-') {
            is_anywhere |= listed("-r --recursive --workspaces -ws", flag);
        } else if flag == word(span) {
            plain.push(span);
        }
    }
    let first = word(plain.first()?);
    let is_explicit = listed("run run-script task", first) && runner.has_subcommands();
    let span = *plain.get(usize::from(is_explicit))?;
    let name = word(span);
    let is_script = match program {
        _ if is_explicit => first != "task" || program == "deno",
        "npm" => name == "test",
        "pnpm" | "yarn" | "composer" | "bun" => may_omit_run(program, name),
        _ => !runner.has_subcommands() && !listed(ENGLISH, name),
    };
    let passage = &document.reading().outline.passages[command.passage];
    let is_sentence =
        passage.kind == Kind::Code(String::new()) && !runner.has_subcommands() && plain.len() > 2;
    let runs_programs =
        listed("yarn bun", program) || !is_explicit && listed("pnpm composer", program);
    let is_usual = name.contains(':') || listed("dev build test lint format typecheck", name);
    let call = |span: &Range<usize>| {
        // `:app:lint` is the task `lint` of the project `app`.
        let name = match runner {
            Runner::Gradle => word(span).rsplit(':').next()?,
            _ => word(span),
        };
        is_name(name).then(|| Call {
            command: Cow::Borrowed(command),
            runner,
            name,
            span: command.words[0].start..span.end,
            is_anywhere,
            may_be_program: runs_programs && !is_usual || program == "rails",
            group: passage.group,
        })
    };
    let names = match runner {
        Runner::Gradle => plain,
        _ => vec![span],
    };
    (is_script && !is_sentence && (program != "deno" || first == "task"))
        .then(|| names.into_iter().filter_map(call).collect())
}
