//! The words of a text that may name a file or folder of the project.

use std::ops::Range;

use super::Reading;
use super::commands::Invocation;
use super::wording::{Doubt, Position};
use crate::markdown::CODE;
use crate::sys::relative::is_document;
use crate::sys::relative::{extension, file_name};
use crate::sys::text::span_of;
use crate::sys::words::{self, listed};

const MAX_PATH_BYTES: usize = 300;
/// Files that people write, and that no program makes at run time.
pub const SOURCE_EXTENSIONS: &str = "rs py ts tsx js jsx mjs cjs mts go rb java kt kts swift c h cc \
    cpp hpp cs php ex exs dart scala vue svelte astro sh bash ps1 bat lua zig erb css scss sql \
    proto graphql prisma tf ipynb md mdx mdc rst adoc";
const DATA_EXTENSIONS: &str = "json jsonc json5 yaml yml toml xml ini cfg conf txt csv html lock mod \
    gradle properties env example sample template plist csproj sln nix mk cmake png svg jpg pdf";
const BARE_NAMES: &str =
    "Makefile Dockerfile Justfile justfile Gemfile Rakefile Procfile Jenkinsfile";
const PLACEHOLDER_WORDS: &str = "foo bar baz qux xxx xyz abc my your yours some example sample name \
    specific yyyy nnn nnnn xx xxxx x n placeholder whatever something file filename path new \
    feature module component myapp mymodule";
/// Their arguments are not files that must be there already.
const MAKERS: &str = "mkdir touch rm rmdir tee echo printf curl wget git gh ssh scp rsync kubectl \
    export unzip tar ln aws gcloud";
const OUTPUT_FLAGS: &str = "> >> 2> -o -O --out --output --outfile --out-dir --outdir --output-dir";
const INPUT_FLAGS: &str = "-f --file -r --config --manifest-path";
const INTERPRETERS: &str = "python python3 node bash sh zsh ruby tsx ts-node bun deno php pytest \
    source rspec pwsh";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Link,
    /// In backticks.
    Code(Position),
    /// In prose, with nothing to mark it.
    Word(Position),
    /// A file that a command runs or reads.
    Input,
    /// Any other argument.
    Argument,
    /// What `python -m` runs, which may be a package too.
    Module,
    /// Where `cd` goes.
    Destination,
    /// A file that a command makes.
    Output,
}

#[derive(Debug, Clone)]
pub struct PathMention {
    pub passage: usize,
    /// The path as written, without a line number or anchor.
    pub span: Range<usize>,
    /// With forward slashes, and neither `./` nor a slash at either end. For a glob, its folder.
    pub path: String,
    pub role: Role,
    pub doubt: Doubt,
    /// Which command it is an argument of.
    pub command: Option<usize>,
}

pub(super) fn find(text: &str, reading: &Reading) -> Vec<PathMention> {
    let mut found = Vec::new();
    for (place, passage) in reading.prose() {
        let mut add = |span: Range<usize>, role: fn(Position) -> Role| {
            let is_link = role(Position::Leads) == Role::Link;
            if let Some((written, path)) = parse(&text[span.clone()], is_link) {
                let wording = reading.wording(place, &span);
                found.push(PathMention {
                    passage: place,
                    span: span_of(text, written),
                    path,
                    role: role(wording.position),
                    doubt: wording.doubt,
                    command: None,
                });
            }
        };
        passage
            .links
            .iter()
            .for_each(|span| add(span.clone(), |_| Role::Link));
        passage
            .code
            .iter()
            .for_each(|span| add(span.clone(), Role::Code));
        let prose = &reading.outline.prose;
        let parts = |letter: char| !letter.is_ascii_graphic() || "(),;|\"".contains(letter);
        for word in prose[passage.span.clone()].split(|letter| parts(letter) || letter == CODE) {
            let word = word.trim_end_matches(['.', ':', '!', '?', '\'']);
            let is_marked = word.ends_with('/') || has_file_name(word);
            // "Next.js" is a product.
            let is_product = word.ends_with(".js")
                && word.starts_with(char::is_uppercase)
                && !word.contains('/');
            if is_marked && !is_product && !word.starts_with('@') {
                add(span_of(prose, word), Role::Word);
            }
        }
    }
    for (place, command) in reading.commands.iter().enumerate() {
        found.extend(arguments(text, command, place));
    }
    // A wrapper and the command that it starts share their words, which the latter knows best.
    found.reverse();
    found.sort_by_key(|mention| mention.span.start);
    found.dedup_by_key(|mention| mention.span.start);
    found
}

fn arguments(text: &str, command: &Invocation, place: usize) -> Vec<PathMention> {
    let words: Vec<&str> = command
        .words
        .iter()
        .map(|span| &text[span.clone()])
        .collect();
    let makes = listed(MAKERS, words[0]);
    let mention = |(index, word): (usize, &&str)| {
        let (flag, value) = word.split_once('=').unwrap_or(("", word));
        let previous = index.checked_sub(1).map_or("", |previous| words[previous]);
        let flag = if flag.is_empty() { previous } else { flag };
        let copies = listed("cp mv", words[0]);
        let is_destination = listed("cd pushd", words[0]) && index == 1;
        let is_after_slash = text[..command.words[index].start].ends_with('/');
        let role = if is_destination {
            Role::Destination
        } else if makes || listed(OUTPUT_FLAGS, flag) || copies && index > 1 {
            Role::Output
        } else if listed(INPUT_FLAGS, flag)
            || listed(INTERPRETERS, previous)
            || index == 0 && (word.contains('/') || is_after_slash) && !word.ends_with('/')
            || copies
        {
            Role::Input
        } else {
            Role::Argument
        };
        let is_module = flag == "-m" && words[0].starts_with("python") && value.contains('.');
        let (written, path) = parse(value, is_destination || is_module)?;
        let (path, role) = match is_module {
            true => (path.replace('.', "/") + ".py", Role::Module),
            false => (path, role),
        };
        Some(PathMention {
            passage: command.passage,
            span: span_of(text, written),
            path,
            role,
            doubt: command.doubt,
            command: Some(place),
        })
    };
    words.iter().enumerate().filter_map(mention).collect()
}

/// The part of `word` that is a path, and the path that it stands for. Unless it `is_known` to be
/// one, it must look like one.
fn parse(word: &str, is_known: bool) -> Option<(&str, String)> {
    if word.len() > MAX_PATH_BYTES || word.contains("://") || word.starts_with(['-', '~', '$']) {
        return None;
    }
    let (written, rest) = word.split_at(word.find([':', '#']).unwrap_or(word.len()));
    let is_scheme = rest.starts_with(':') && !has_file_name(written);
    let written = written.trim_end_matches("...");
    let slashed = written.replace('\\', "/").replace("%20", " ");
    let literal = match slashed.find(['*', '{', '<']) {
        Some(pattern) => &slashed[..=slashed[..pattern].rfind('/')?],
        None => &slashed,
    };
    let is_odd = |letter: char| "=\"'`$%?|&;,>!^".contains(letter) || letter.is_control();
    let has_blank = written.contains(char::is_whitespace) && !is_known;
    let is_marked = is_known || literal.contains('/') || has_file_name(literal);
    if is_scheme || has_blank || !is_marked || literal.contains(is_odd) || literal.contains("...") {
        return None;
    }
    let path = literal.trim_start_matches("@/").trim_start_matches("./");
    let path = path.trim_matches('/');
    let is_path =
        path.contains(char::is_alphanumeric) && !path.starts_with('@') && !path.contains("//");
    is_path.then(|| (written, path.to_owned()))
}

pub fn is_source(path: &str) -> bool {
    extension(path).is_some_and(|extension| listed(SOURCE_EXTENSIONS, extension))
}

/// Whether `path` is source code, and not a page.
pub fn is_program(path: &str) -> bool {
    is_source(path) && !is_document(path)
}

/// Whether `path` ends as the name of a file does.
pub fn has_file_name(path: &str) -> bool {
    let name = file_name(path);
    let is_dot_file = name
        .strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_lowercase()));
    is_dot_file
        || is_source(name)
        || extension(name).is_some_and(|extension| listed(DATA_EXTENSIONS, extension))
        || listed(BARE_NAMES, name)
}

/// Whether `name` has a word that stands for "whatever yours is called".
pub fn is_placeholder(name: &str) -> bool {
    let stem = name
        .strip_suffix(extension(name).unwrap_or_default())
        .unwrap_or(name);
    name.contains(['[', '<', '{', '*', '…'])
        || file_name(name).starts_with("script.")
        || words::split(stem)
            .iter()
            .any(|word| listed(PLACEHOLDER_WORDS, word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_in(text: &str) -> Vec<String> {
        Reading::of(text)
            .paths
            .into_iter()
            .map(|one| one.path)
            .collect()
    }

    #[test]
    fn paths_are_found_in_code_links_prose_and_commands() {
        let text = "See `src/a.rs:12`, [`x`](./docs/my%20b.md#top), lib/c.py and `d/**/*.ts`.\n\n\
            ```sh\npytest tests/e.py::test_f --config=g\\h.toml\n```";
        let expected = [
            "src/a.rs",
            "docs/my b.md",
            "lib/c.py",
            "d",
            "tests/e.py",
            "g/h.toml",
        ];
        assert_eq!(paths_in(text), expected);
    }

    #[test]
    fn other_slashed_words_are_not_paths() {
        let text = "`https://a.dev/b.md` `~/.x/y.md` `$HOME/a.sh` `@scope/pkg` `ghcr.io/a/b:latest` \
            `a/.../b.rs` and/or ~~`src/old.rs`~~ [mail](mailto:a@b.c) <!-- src/note.rs -->";
        assert_eq!(paths_in(text), [""; 0]);
    }
}
