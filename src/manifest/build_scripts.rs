//! Manifests that are programs: Gradle scripts, Gemfiles, Podfiles, `Package.swift`, `setup.py` and stylesheets.

use super::Parsed;
use super::facts::Facts;
use super::range::Dialect::Exact;
use crate::source::Language;
use crate::source::lexer;
use crate::source::lexer::{Kind, Token};
use crate::store::ecosystem::Ecosystem::{JavaScript, Jvm, Ruby, Swift};
use crate::sys::words::listed;

/// The string that the name at the head of `tokens` is called with, with or without brackets or a colon.
pub(super) fn argument<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    tokens
        .iter()
        .skip(1)
        .take(2)
        .find(|token| !token.is("(") && !token.is(":") && !token.is("="))
        .filter(|token| token.kind == Kind::Text)
        .copied()
}

/// Each name with the string that it is called with.
fn calls<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (&'a str, Token<'a>)> {
    let names = (0..tokens.len()).filter(|&at| tokens[at].is_name());
    names.filter_map(|at| Some((tokens[at].text, argument(&tokens[at..])?)))
}

pub fn gems_and_pods(text: &str, facts: &mut Facts) -> Parsed {
    let tokens = lexer::tokens(Language::Ruby, text);
    for (at, call) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.is_name())
    {
        let Some(name) = argument(&tokens[at..]) else {
            continue;
        };
        // The strings that come before any option: `gem "rails", "~> 8.0", ">= 8.0.1"`.
        let ranges = || {
            let arguments = tokens[at + 1..]
                .iter()
                .take_while(|token| token.kind == Kind::Text || token.is(",") || token.is("("));
            let strings = arguments.filter(|token| token.kind == Kind::Text).skip(1);
            strings
                .map(|token| token.text)
                .collect::<Vec<_>>()
                .join(", ")
        };
        match call.text {
            "gem" | "add_dependency" | "add_runtime_dependency" | "add_development_dependency" => {
                facts.dependency(Ruby, name.text, name.line);
                facts.pin(name.text, &ranges(), Exact);
            }
            "ruby" => facts.pin("ruby", name.text, Exact),
            "pod" | "dependency" => {
                facts.dependency(Swift, name.text.split('/').next().unwrap_or(""), name.line)
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn swift_package(text: &str, facts: &mut Facts) -> Parsed {
    for (label, name) in calls(&lexer::tokens(Language::Swift, text)) {
        if label == "url" || label == "package" {
            facts.dependency(Swift, name.text, name.line);
        }
    }
    Ok(())
}

pub fn setup_py(text: &str, facts: &mut Facts) -> Parsed {
    let tokens = lexer::tokens(Language::Python, text);
    // How many brackets are open, inside a value that lists requirements.
    let mut depth: Option<usize> = None;
    for (at, token) in tokens.iter().enumerate() {
        let next_is = |mark| tokens.get(at + 1).is_some_and(|next| next.is(mark));
        match (token.kind, token.text, depth) {
            (Kind::Name, name, None | Some(0)) => {
                depth = (name.to_lowercase().contains("require") && next_is("=")).then_some(0);
            }
            (Kind::Mark, "[" | "{" | "(", Some(open)) => depth = Some(open + 1),
            (Kind::Mark, "]" | "}" | ")", Some(open)) => {
                depth = open.checked_sub(1).filter(|&open| open > 0)
            }
            (Kind::Text, name, Some(1..)) if !next_is(":") => facts.requirement(name, token.line),
            _ => {}
        }
    }
    Ok(())
}

/// The packages that a stylesheet pulls in.
pub fn stylesheet(text: &str, facts: &mut Facts) -> Parsed {
    let tokens = lexer::tokens(Language::Java, text);
    for rule in tokens.windows(3).filter(|rule| rule[0].is("@")) {
        if rule[1].is("tailwind") {
            facts.dependency(JavaScript, "tailwindcss", rule[1].line);
        } else if listed("import use plugin", rule[1].text) && rule[2].kind == Kind::Text {
            facts.dependency(
                JavaScript,
                rule[2].text.trim_start_matches('~'),
                rule[2].line,
            );
        }
    }
    Ok(())
}

pub fn gradle(text: &str, facts: &mut Facts) -> Parsed {
    let tokens = lexer::tokens(Language::Groovy, text);
    for line in tokens.chunk_by(|one, next| one.line == next.line) {
        // What follows these takes a dependency away.
        let kept = line
            .split(|token| {
                token.is_name() && listed("exclude excludeAll force substitute", token.text)
            })
            .next();
        gradle_line(kept.unwrap_or_default(), facts);
        gradle_versions(line, facts);
    }
    Ok(())
}

fn gradle_versions(line: &[Token], facts: &mut Facts) {
    let strings: Vec<&str> = line
        .iter()
        .filter(|token| token.kind == Kind::Text)
        .map(|token| token.text)
        .collect();
    let has = |name| line.iter().any(|token| token.is(name));
    let java = line
        .windows(3)
        .find_map(|run| match (run[0].text, run[2].text) {
            ("JavaVersion", constant) => constant.strip_prefix("VERSION_"),
            ("jvmToolchain", number) => Some(number),
            ("of", number) if has("JavaLanguageVersion") => Some(number),
            _ => None,
        });
    match (java, &strings[..]) {
        (Some(number), _) => facts.pin("java", &number.replace('_', "."), Exact),
        (_, [version]) if line[0].is("version") => facts.own("version", version),
        (_, ["jvm", version]) if has("kotlin") => facts.pin("kotlin", version, Exact),
        (_, [plugin, version]) if has("version") => facts.pin(plugin, version, Exact),
        (_, [coordinates]) => {
            if let [_, artifact, version] = coordinates.split(':').collect::<Vec<_>>()[..] {
                facts.pin(artifact, version, Exact);
            }
        }
        _ => {}
    }
}

fn gradle_line(tokens: &[Token], facts: &mut Facts) {
    let mut group = "";
    for (call, name) in calls(tokens) {
        match call {
            "group" => group = name.text,
            "name" if !group.is_empty() => {
                facts.dependency(Jvm, &format!("{group}:{}", name.text), name.line)
            }
            "id" | "plugin" | "kotlin" => facts.dependency(Jvm, name.text, name.line),
            _ => {}
        }
    }
    for (at, token) in tokens.iter().enumerate() {
        match &tokens[at..] {
            [group, sign, ..]
                if group.kind == Kind::Text && sign.is("%") && group.text.contains('.') =>
            {
                let artifact = tokens[at + 1..]
                    .iter()
                    .take(3)
                    .find(|token| token.kind == Kind::Text);
                facts.dependency(
                    Jvm,
                    &format!("{}:{}", group.text, artifact.map_or("", |name| name.text)),
                    token.line,
                );
            }
            [coordinates, ..] if coordinates.kind == Kind::Text => {
                let is_group =
                    |(group, _): (&str, &str)| !group.is_empty() && !group.contains([' ', '/']);
                if coordinates.text.split_once(':').is_some_and(is_group)
                    && !coordinates.text.contains("://")
                {
                    facts.dependency(Jvm, coordinates.text, token.line);
                }
            }
            [catalog, rest @ ..] if catalog.is("libs") => {
                let pairs = rest
                    .chunks_exact(2)
                    .take(8)
                    .take_while(|pair| pair[0].kind == Kind::Dot);
                let alias: Vec<&str> = pairs
                    .map(|pair| pair[1].text)
                    .filter(|part| !listed("plugins bundles", part))
                    .collect();
                if alias.first().is_some_and(|first| *first != "versions") {
                    facts.dependency(Jvm, &alias.join("."), token.line);
                }
            }
            _ => {}
        }
    }
}
