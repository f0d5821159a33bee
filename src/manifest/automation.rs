//! Files that hold commands: shell scripts, Makefiles, Dockerfiles and CI pipelines.

use super::Parsed;
use super::entries::{self, ITEM};
use super::facts::Facts;
use crate::sys::words::listed;

/// The keys under which CI systems, task runners and Compose files keep commands.
const COMMAND_KEYS: &str = "run script before_script after_script before_install install \
    commands command cmds cmd bash shell entry entrypoint";

const CONDITIONALS: &str = "ifeq ifneq ifdef ifndef else endif";

pub fn shell_script(text: &str, facts: &mut Facts) -> Parsed {
    facts.script(text, 1);
    Ok(())
}

/// Each line joined with those that a backslash continues it on, and its number.
fn logical_lines(text: &str) -> Vec<(String, usize)> {
    let mut lines: Vec<(String, usize)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        match lines.last_mut().filter(|(open, _)| open.ends_with('\\')) {
            Some((open, _)) if line.trim_start().starts_with('#') => open.push_str("\n\\"),
            Some((open, _)) => open.extend(["\n", line.trim_end()]),
            None => lines.push((line.trim_end().to_owned(), number)),
        }
    }
    lines
}

pub fn recipes(text: &str, facts: &mut Facts) -> Parsed {
    let mut in_rule = true;
    for (line, number) in logical_lines(text) {
        if in_rule && line.starts_with([' ', '\t']) {
            // `$(NAME)` is a variable here, not a command.
            let command = line.trim_start().trim_start_matches(['@', '-', '+']);
            facts.script(
                &command
                    .replace("$$(", "\0")
                    .replace("$(", "$(: ")
                    .replace('\0', "$("),
                number,
            );
        } else if !line.is_empty()
            && !line.starts_with('#')
            && !listed(CONDITIONALS, line.split(' ').next().unwrap_or(""))
        {
            in_rule = line.contains(':') && !line.contains(":=");
        }
    }
    Ok(())
}

pub fn procfile(text: &str, facts: &mut Facts) -> Parsed {
    for (line, number) in text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.starts_with('#'))
    {
        facts.script(
            line.split_once(':').map_or("", |(_, command)| command),
            number,
        );
    }
    Ok(())
}

pub fn dockerfile(text: &str, facts: &mut Facts) -> Parsed {
    let mut lines = logical_lines(text).into_iter();
    while let Some((line, number)) = lines.next() {
        let Some((instruction, mut rest)) = line.trim_start().split_once([' ', '\t']) else {
            continue;
        };
        while let Some((_, after)) = rest
            .trim_start()
            .strip_prefix("--")
            .and_then(|option| option.split_once(char::is_whitespace))
        {
            rest = after.trim_start_matches(['\\', ' ']);
        }
        match instruction.to_ascii_uppercase().as_str() {
            "FROM" => facts.image(rest.split_whitespace().next().unwrap_or(""), number),
            "RUN" if rest.trim().starts_with("<<") => {
                let end = rest
                    .split_whitespace()
                    .next()
                    .unwrap_or(rest)
                    .trim_matches(['<', '-', '"', '\'']);
                let body = lines
                    .by_ref()
                    .map(|(line, _)| line + "\n")
                    .take_while(|line| line.trim() != end);
                facts.script(&body.collect::<String>(), number + 1);
            }
            "RUN" | "CMD" | "ENTRYPOINT" => match serde_json::from_str::<Vec<String>>(rest) {
                Ok(words) => facts.script(
                    &shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
                    number,
                ),
                Err(_) => facts.script(rest, number),
            },
            _ => {}
        }
    }
    Ok(())
}

pub fn pipeline(text: &str, facts: &mut Facts) -> Parsed {
    entries::yaml(text, &mut |entry| match (entry.path, entry.value) {
        ([.., "with" | "env" | "inputs" | "paths" | "matrix", _], _) | (_, None) => {}
        ([.., key] | [.., key, ITEM], Some(script)) if listed(COMMAND_KEYS, key) => {
            // The expressions of GitHub Actions are not shell.
            facts.script(
                &script
                    .replace("${{", "$(: '")
                    .replace("}}", if script.contains("${{") { "')" } else { "}}" }),
                entry.line,
            );
        }
        ([.., "image"], Some(image)) => facts.image(image, entry.line),
        (["repos", ITEM, "hooks", ITEM, "id"], Some(hook)) => facts.tool(hook, entry.line),
        ([.., "uses"], Some(action)) => {
            let mut parts = action.split('@').next().unwrap_or("").split('/');
            let (owner, name) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
            let words = name
                .split('-')
                .filter(|word| !listed("setup install action actions", word));
            let tool = words.collect::<Vec<_>>().join("-");
            if owner != "actions" {
                facts.tool(
                    if tool.is_empty() || tool == "github" {
                        owner.trim_end_matches("-io")
                    } else {
                        &tool
                    },
                    entry.line,
                );
            }
        }
        _ => {}
    })
}
