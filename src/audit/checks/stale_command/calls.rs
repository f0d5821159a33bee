//! The commands of a document that name a script, target or recipe.

use std::ops::Range;

use crate::audit::document::Document;
use crate::audit::reading::shell::Invocation;
use crate::manifest::tasks::Runner;
use crate::markdown::Kind;
use crate::sys::words::listed;

const FOLDER_FLAGS: &str = "-C --directory --prefix --dir --cwd -d";
const WORKSPACE_FLAGS: &str = "-w --workspace --filter -F";
/// These choose another file, or take a value that is no target.
const OPAQUE_FLAGS: &str = "-f --file --justfile -t --taskfile --if-present --init --list";
const BUILT_IN: &str = "install i add remove update upgrade audit outdated list ls why link publish \
    pack init create exec dlx x build version config cache store prune dedupe info workspaces ci";
/// "make sure" and "just run" are English, even in a code block.
const ENGLISH: &str = "sure it a an the this that run use see to is do for in of";

pub struct Call<'a> {
    pub command: &'a Invocation,
    pub runner: Runner,
    pub name: &'a str,
    /// From the program to the name.
    pub span: Range<usize>,
    /// The folders that `cd` and flags lead through.
    pub moves: Vec<String>,
    /// It runs in some other package of the workspace.
    pub is_anywhere: bool,
    /// `pnpm x` may also run a dependency's program.
    pub may_be_program: bool,
    /// Shared by the calls of one code block, list or table.
    pub group: usize,
}

pub fn find(document: &Document) -> Vec<Call<'_>> {
    let commands = document.reading().commands.iter();
    commands
        .filter_map(|command| parse(document, command))
        .collect()
}

fn parse<'a>(document: &'a Document, command: &'a Invocation) -> Option<Call<'a>> {
    let word = |span: &Range<usize>| &document.text[span.clone()];
    let program = word(&command.words[0]);
    let runner = Runner::of(program)?;
    let (mut moves, mut is_anywhere) = (command.moves.clone(), false);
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
            moves.push(value()?.to_owned());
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
        "pnpm" | "yarn" | "composer" => !listed(BUILT_IN, name) || name == "build",
        "bun" => !listed(BUILT_IN, name) && name != "test",
        _ => !runner.has_subcommands() && !listed(ENGLISH, name),
    };
    let passage = &document.reading().outline.passages[command.passage];
    let is_sentence =
        passage.kind == Kind::Code(String::new()) && !runner.has_subcommands() && plain.len() > 2;
    let is_name = name.starts_with(char::is_alphabetic)
        && name.ends_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || ":-_".contains(letter));
    let runs_programs =
        listed("yarn bun", program) || !is_explicit && listed("pnpm composer", program);
    let is_usual = name.contains(':') || listed("dev build test lint format typecheck", name);
    (is_script && is_name && !is_sentence && (program != "deno" || first == "task")).then(|| Call {
        command,
        runner,
        name,
        span: command.words[0].start..span.end,
        moves,
        is_anywhere,
        may_be_program: runs_programs && !is_usual,
        group: passage.group,
    })
}
