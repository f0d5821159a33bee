//! The files that a command writes, edits, copies or removes.

use super::{Command, family, git};
use crate::sys::words::listed;

/// Programs that change the files named in their arguments.
const WRITERS: &str = "tee sponge sed gsed perl rm rmdir unlink shred mv cp ln install rsync \
    touch truncate dd curl wget find";

#[derive(Debug, Clone, PartialEq)]
pub enum Effect<'a> {
    /// `text` is `None` when the line does not spell it out.
    Write {
        path: &'a str,
        text: Option<&'a str>,
        appends: bool,
    },
    Sed {
        path: &'a str,
        scripts: Vec<&'a str>,
        is_extended: bool,
    },
    Copy {
        from: &'a str,
        to: &'a str,
        into_folder: bool,
        moves: bool,
    },
    Remove(&'a str),
    /// git puts back a file or a folder: as it is in `revision`, or else as it is committed or staged.
    Restore {
        path: &'a str,
        revision: Option<&'a str>,
    },
}

/// A quick look, to spare a parse: false only when the line changes no file.
pub fn are_possible(line: &str) -> bool {
    let is_to_file = |(at, _): (usize, &str)| {
        let target = line[at + 1..].trim_start();
        !target.starts_with("&1") && !target.starts_with("&2") && !target.starts_with("/dev/null")
    };
    line.match_indices('>').any(is_to_file)
        || line
            .split(|sign: char| !sign.is_ascii_alphanumeric())
            .any(|word| listed(WRITERS, word) || listed("checkout restore reset", word))
}

pub fn of(command: &Command) -> Vec<Effect<'_>> {
    let redirects = command.redirects.iter().map(|redirect| Effect::Write {
        path: &redirect.target.text,
        text: redirect.text.as_deref(),
        appends: redirect.appends,
    });
    let mut effects: Vec<Effect> = redirects.collect();
    let mut program = family(command.program());
    if !listed(WRITERS, program) && program != "git" || command.is_dry_run() {
        return effects;
    }
    let arguments = command.arguments();
    let mut operands = arguments.leading();
    if program == "git" {
        match operands.first() {
            Some(&verb @ ("rm" | "mv")) if !arguments.has("cached") => program = verb,
            _ => return [effects, git::restores(&arguments)].concat(),
        }
        operands.remove(0);
    }
    let write = |text, appends| {
        move |path| Effect::Write {
            path,
            text,
            appends,
        }
    };
    let paths = operands.iter().copied();
    match program {
        "tee" | "sponge" => {
            effects.extend(paths.map(write(command.input.as_deref(), arguments.has("a append"))))
        }
        "touch" => effects.extend(paths.map(write(Some(""), true))),
        "truncate" => effects.extend(paths.map(write(None, false))),
        "perl" if arguments.has("i") => effects.extend(paths.map(write(None, false))),
        "dd" => effects.extend(
            paths
                .filter_map(|operand| operand.strip_prefix("of="))
                .map(write(None, false)),
        ),
        "curl" | "wget" => {
            let flags = if program == "curl" {
                "-o --output -sSLo -fsSLo -Lo"
            } else {
                "-O --output-document -qO"
            };
            let outputs = command
                .words
                .windows(2)
                .filter(|pair| listed(flags, &pair[0].text));
            effects.extend(
                outputs
                    .map(|pair| pair[1].text.as_str())
                    .filter(|&path| path != "-")
                    .map(write(None, false)),
            );
        }
        "rm" | "rmdir" | "unlink" | "shred" => effects.extend(paths.map(Effect::Remove)),
        "find"
            if arguments.has("delete")
                && !arguments.has("name iname path regex empty mtime mmin") =>
        {
            effects.extend(
                arguments
                    .operands
                    .iter()
                    .enumerate()
                    .take_while(|(place, operand)| operand.index == *place)
                    .map(|(_, start)| Effect::Remove(start.text)),
            );
        }
        "sed" if arguments.has("i in-place") => {
            // BSD's `-i ''` takes an empty suffix.
            let mut paths = paths.filter(|operand| !operand.is_empty());
            let mut scripts: Vec<&str> = arguments.values("e expression").collect();
            if scripts.is_empty() && !arguments.has("f file") {
                scripts.extend(paths.next());
            }
            if arguments.has("n quiet z f file") {
                scripts.clear();
            }
            let is_extended = arguments.has("E r regexp-extended");
            effects.extend(paths.map(|path| Effect::Sed {
                path,
                scripts: scripts.clone(),
                is_extended,
            }));
        }
        "mv" | "cp" | "ln" | "install" | "rsync" => {
            let folder = arguments.values("t target-directory").next();
            if let Some(to) = folder.or_else(|| operands.pop()) {
                let into_folder = folder.is_some() || operands.len() > 1 || to.ends_with('/');
                effects.extend(operands.iter().map(|&from| Effect::Copy {
                    from,
                    to,
                    into_folder,
                    moves: program == "mv",
                }));
            }
        }
        _ => {}
    }
    effects
}
