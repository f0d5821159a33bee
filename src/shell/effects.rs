//! The files that a command writes, edits, copies or removes.

use super::{Command, family, find, git, inline};
use crate::sys::words::listed;

/// Programs that change the files named in their arguments.
const WRITERS: &str = "tee sponge sed gsed perl rm rmdir unlink shred mv cp ln install rsync \
    touch truncate dd find trash yq awk gawk ruby ed ex patch apply_patch curl wget sort precept";
/// Programs that write to the file that an option names, with its letter and its long name.
const OUTPUTS: [(&str, char, &str); 4] = [
    ("curl", 'o', "--output"),
    ("wget", 'O', "--output-document"),
    ("sort", 'o', "--output"),
    ("precept", 'o', "--output"),
];

/// With these, `git apply` and `git am` leave the work tree alone.
const NOT_APPLIED: &str = "check stat numstat summary cached abort continue skip";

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
    Patch(Patch<'a>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Patch<'a> {
    /// The file that holds it. Without one, it is the command's input.
    pub file: Option<&'a str>,
    /// The file that it is applied to, whatever it names itself.
    pub target: Option<&'a str>,
    /// The folder that is put before its paths.
    pub beneath: &'a str,
    /// How many leading folders its paths lose.
    pub strip: Option<usize>,
    pub is_reversed: bool,
}

/// A quick look, to spare a parse: false only when the line changes no file.
pub fn are_possible(line: &str) -> bool {
    let is_to_file = |(at, _): (usize, &str)| {
        let target = line[at + 1..].trim_start();
        !target.starts_with("&1") && !target.starts_with("&2") && !target.starts_with("/dev/null")
    };
    let has_call = line.contains('(');
    let may_write = |word: &str| match word {
        "sort" => line.contains("-o"),
        "awk" | "gawk" => line.contains("inplace"),
        "checkout" | "restore" | "reset" | "apply" | "am" => line.contains("git"),
        _ => listed(WRITERS, word) || has_call && inline::is_interpreter(word),
    };
    let mut words = line.split(|sign: char| !sign.is_ascii_alphanumeric());
    line.match_indices('>').any(is_to_file) || words.any(may_write)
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
            Some(&"apply" | &"am") if arguments.has(NOT_APPLIED) => return effects,
            Some(&"apply" | &"am") => program = "git apply",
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
        "dd" => effects.extend(
            paths
                .filter_map(|operand| operand.strip_prefix("of="))
                .map(write(None, false)),
        ),
        "ruby" if arguments.has("i") => effects.extend(paths.map(write(None, false))),
        "awk" if arguments.values("i").any(|name| name == "inplace") => {
            effects.extend(paths.skip(1).map(write(None, false)));
        }
        "ed" | "ex" => effects.extend(paths.last().map(write(None, false))),
        "yq" if arguments.has("i inplace") => {
            effects.extend(paths.skip(1).last().map(write(None, false)));
        }
        "rm" | "rmdir" | "unlink" | "shred" | "trash" => effects.extend(paths.map(Effect::Remove)),
        "find" if arguments.has("delete") => effects.push(Effect::Remove(find::FOUND)),
        "patch" | "git apply" | "apply_patch" => {
            let patch = |file, target| {
                Effect::Patch(Patch {
                    file,
                    target,
                    beneath: arguments
                        .values("directory")
                        .find(|_| program != "patch")
                        .unwrap_or(""),
                    strip: arguments
                        .values("p strip")
                        .find_map(|count| count.parse().ok()),
                    is_reversed: arguments.has("R reverse"),
                })
            };
            let named = arguments.values("i input").next();
            match (program, &operands[..]) {
                ("patch", _) => effects.push(patch(
                    named.or(operands.get(1).copied()),
                    operands.first().copied(),
                )),
                ("git apply", [_, ..]) => effects.extend(paths.map(|file| patch(Some(file), None))),
                _ => effects.push(patch(None, None)),
            }
        }
        "sed" | "perl" if arguments.has("i in-place") => {
            // BSD's `-i ''` takes an empty suffix.
            let mut paths = paths.filter(|operand| !operand.is_empty());
            let mut scripts: Vec<&str> = arguments.values("e expression").collect();
            if scripts.is_empty() && !arguments.has("f file") {
                scripts.extend(paths.next());
            }
            if arguments.has("n quiet z f file") {
                scripts.clear();
            }
            let is_extended = program == "perl" || arguments.has("E r regexp-extended");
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
        _ => effects.extend(output_file(command).map(write(None, false))),
    }
    effects
}

fn output_file(command: &Command) -> Option<&str> {
    let &(_, letter, long) = OUTPUTS
        .iter()
        .find(|(name, ..)| *name == command.program())?;
    let mut words = command.words.iter().map(|word| word.text.as_str());
    let attached = words.find_map(|word| match word.strip_prefix(long) {
        Some(rest) => rest.strip_prefix('=').or(rest.is_empty().then_some("")),
        None => {
            let (before, rest) = word.strip_prefix('-')?.split_once(letter)?;
            let is_cluster = before.bytes().all(|byte| byte.is_ascii_alphabetic());
            (is_cluster && (before.is_empty() || rest.is_empty())).then_some(rest)
        }
    })?;
    let file = Some(attached).filter(|file| !file.is_empty());
    file.or_else(|| words.next()).filter(|&file| file != "-")
}
