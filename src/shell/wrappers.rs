//! Commands that start other commands: `sudo`, `xargs`, `sh -c`, `npx`, `uv run` and their like.

use super::{Command, Word, family};
use crate::sys::words::listed;

pub enum Inner {
    Words(Vec<Word>),
    Script(String),
}

/// The words that name a wrapper, its options that take a value, and how many operands precede the command.
const WRAPPERS: &[(&str, &str, usize)] = &[
    (
        "sudo",
        "-u -g -h -p -C -D -R -T -U --user --group --chdir",
        0,
    ),
    ("doas", "-u -C", 0),
    ("env", "-u -C --unset --chdir", 0),
    ("command", "", 0),
    ("builtin", "", 0),
    ("exec", "-a", 0),
    ("time", "-f -o --format --output", 0),
    ("nohup", "", 0),
    ("setsid", "", 0),
    ("chronic", "", 0),
    ("unbuffer", "", 0),
    ("busybox", "", 0),
    ("caffeinate", "-t -w", 0),
    ("nice", "-n --adjustment", 0),
    ("ionice", "-c -n --class", 0),
    ("stdbuf", "-i -o -e", 0),
    ("strace", "-e -o -p -s", 0),
    ("xvfb-run", "-n -s -e -f", 0),
    ("timeout", "-k -s --kill-after --signal", 1),
    ("gtimeout", "-k -s --kill-after --signal", 1),
    ("flock", "-w -E --timeout", 1),
    ("taskset", "", 1),
    (
        "xargs",
        "-I -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file",
        0,
    ),
    ("parallel", "-j -n -N --jobs", 0),
    ("cross-env", "", 0),
    ("dotenv", "-e -c -v -f", 0),
    ("corepack", "", 0),
    ("rtk proxy", "", 0),
    ("rtk", "", 0),
    ("devbox run", "", 0),
    ("xcrun", "--sdk -sdk --toolchain", 0),
    ("fvm", "", 0),
    ("npx", "-p --package -w --workspace", 0),
    ("pnpx", "--package", 0),
    ("bunx", "-p --package", 0),
    ("uvx", "--from --with -p --python", 0),
    ("npm exec", "-p --package -w --workspace", 0),
    ("npm x", "-p --package -w --workspace", 0),
    ("pnpm exec", "", 0),
    ("pnpm dlx", "--package", 0),
    ("yarn exec", "", 0),
    ("yarn dlx", "-p --package", 0),
    ("yarn workspace", "", 1),
    ("bun x", "-p --package", 0),
    (
        "uv run",
        "--with -p --python --project --directory --package --extra --group --env-file",
        0,
    ),
    ("uv tool run", "--from --with -p --python", 0),
    ("pipx run", "--spec --python", 0),
    ("poetry run", "", 0),
    ("pipenv run", "", 0),
    ("pdm run", "", 0),
    ("hatch run", "", 0),
    ("conda run", "-n -p --name --prefix", 0),
    ("bundle exec", "", 0),
    ("composer exec", "", 0),
    ("rustup run", "", 1),
    ("direnv exec", "", 1),
    ("asdf exec", "", 0),
    ("rbenv exec", "", 0),
    ("pyenv exec", "", 0),
    ("nvm exec", "", 1),
    ("fnm exec", "--using", 0),
    ("volta run", "--node --npm --yarn", 0),
    ("pixi run", "-e --environment", 0),
    ("git bisect run", "", 0),
];

const SHELLS: &str = "sh bash zsh dash ksh ash";
/// Any other first word given to pnpm, yarn or bun names a program or script of the project.
const PACKAGE_MANAGER_VERBS: &str = "add audit bin build cache ci config create dedupe deploy \
    dev env fetch global help i import info init install link list ls outdated pack patch pm \
    prune publish rebuild remove rm run set setup start store test un uninstall unlink up update \
    upgrade version view why workspaces";

/// What the command itself would start.
pub fn inner(command: &Command) -> Vec<Inner> {
    let program = family(command.program());
    let rest = &command.words[1..];
    let script = |text: &str| vec![Inner::Script(text.to_owned())];
    let value_of = |flags: &str| {
        let at = rest.iter().position(|word| listed(flags, &word.text))?;
        rest.get(at + 1).map(|word| word.text.as_str())
    };
    match program {
        _ if listed(SHELLS, program) => shell(rest, command.input.as_deref()),
        "eval" => script(&joined(rest)),
        "watch" => script(&joined(after_options(rest, "-n --interval"))),
        "trap" if rest.len() > 1 => script(&rest[0].text),
        "su" | "runuser" | "script" | "nix-shell" => value_of("-c -qc -qec --command --run")
            .map(script)
            .unwrap_or_default(),
        "flock" if rest.get(1).is_some_and(|word| word.text == "-c") => script(&joined(&rest[2..])),
        "env" if rest.first().is_some_and(|word| word.text == "-S") => script(&joined(&rest[1..])),
        "command" if rest.first().is_some_and(|word| listed("-v -V", &word.text)) => Vec::new(),
        "source" | "." | "php" => words(after_options(rest, "-d -r")),
        "nix" => words(
            rest.splitn(2, |word| listed("-c --command", &word.text))
                .nth(1)
                .unwrap_or_default(),
        ),
        "find" => find(rest),
        "python" => python(rest),
        "mise" | "op" | "aws-vault" | "doppler" => words(
            rest.splitn(2, |word| word.text == "--")
                .nth(1)
                .unwrap_or_default(),
        ),
        "git" => match command.arguments().leading().as_slice() {
            ["rebase", ..] => value_of("-x --exec").map(script).unwrap_or_default(),
            ["submodule", "foreach", ..] => {
                let tail = rest.splitn(2, |word| word.text == "foreach").nth(1);
                script(&joined(after_options(tail.unwrap_or_default(), "")))
            }
            _ => wrapped(command, program),
        },
        _ => wrapped(command, program),
    }
}

/// The `NAME=value` words that a wrapper such as `env` hands to its command.
pub fn settings(command: &Command) -> impl Iterator<Item = String> {
    let is_setter = listed("env cross-env sudo", command.program());
    let words = command.words[1..].iter().filter(move |_| is_setter);
    words
        .filter(|word| word.text.contains('=') && !word.text.starts_with('-'))
        .map(|word| word.text.clone())
}

fn wrapped(command: &Command, program: &str) -> Vec<Inner> {
    let rest = &command.words[1..];
    for (name, valued, operands) in WRAPPERS {
        let mut name = name.split(' ');
        if name.next() != Some(program) {
            continue;
        }
        let subcommands: Vec<&str> = name.collect();
        let start = match subcommands.is_empty() {
            true => Some(0),
            false => command.arguments().position_after(&subcommands),
        };
        if let Some(start) = start {
            let tail = after_options(&rest[start..], valued)
                .get(*operands..)
                .unwrap_or_default();
            let tail = after_options(tail, "");
            return match program {
                "yarn" if subcommands == ["workspace"] => {
                    words(&[&command.words[..1], tail].concat())
                }
                "xargs" => words(&with_input(tail, command.input.as_deref())),
                _ => words(tail),
            };
        }
    }
    if listed("pnpm yarn bun", program) {
        let arguments = command.arguments();
        let first = arguments.operands.first();
        if let Some(first) = first.filter(|first| !listed(PACKAGE_MANAGER_VERBS, first.text)) {
            return words(&rest[first.index..]);
        }
    }
    Vec::new()
}

fn words(words: &[Word]) -> Vec<Inner> {
    let Some((program, rest)) = words.split_first() else {
        return Vec::new();
    };
    // `npx jest@29` runs `jest`.
    let name = match program.text.rsplit_once('@') {
        Some((name, version)) if !name.is_empty() && !version.contains('/') => Word::known(name),
        _ => program.clone(),
    };
    vec![Inner::Words(
        std::iter::once(name).chain(rest.iter().cloned()).collect(),
    )]
}

fn with_input(command: &[Word], input: Option<&str>) -> Vec<Word> {
    let extra = input
        .filter(|_| !command.is_empty())
        .unwrap_or("")
        .split_whitespace();
    command
        .iter()
        .cloned()
        .chain(extra.map(Word::known))
        .collect()
}

fn joined(words: &[Word]) -> String {
    words
        .iter()
        .map(|word| word.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Skips options, their values and `NAME=value` words.
fn after_options<'a>(mut words: &'a [Word], valued: &str) -> &'a [Word] {
    while let [first, rest @ ..] = words {
        let is_assignment = first
            .text
            .split_once('=')
            .is_some_and(|(name, _)| !name.contains('/'));
        words = match first.text.as_str() {
            "--" => return rest,
            option if listed(valued, option) => rest.get(1..).unwrap_or_default(),
            option if option.starts_with('-') || is_assignment || option == "{" => rest,
            _ => break,
        };
    }
    words
}

fn shell(arguments: &[Word], input: Option<&str>) -> Vec<Inner> {
    let mut letters = String::new();
    let mut rest = arguments;
    while let [option, tail @ ..] = rest
        && option.text.starts_with(['-', '+'])
    {
        let is_long = option.text.starts_with("--");
        if !is_long {
            letters.push_str(&option.text);
        }
        let takes_value = !is_long && option.text.ends_with(['o', 'O']);
        rest = tail.get(usize::from(takes_value)..).unwrap_or_default();
    }
    let prelude = if letters.contains('e') {
        "set -e; "
    } else {
        ""
    };
    let script = |text: &str| Inner::Script(format!("{prelude}{text}"));
    match rest.first() {
        _ if letters.contains('n') => Vec::new(),
        Some(text) if letters.contains('c') => vec![script(&text.text)],
        Some(_) if !letters.contains('s') => words(rest),
        _ => input.map(script).into_iter().collect(),
    }
}

fn python(arguments: &[Word]) -> Vec<Inner> {
    let is_option = |word: &&Word| word.text.starts_with('-') && !listed("-m -c -", &word.text);
    match &arguments[arguments.iter().take_while(is_option).count()..] {
        [flag, module @ ..] if flag.text == "-m" => words(module),
        script @ [file, ..] if file.text.ends_with(".py") => words(script),
        _ => Vec::new(),
    }
}

fn find(arguments: &[Word]) -> Vec<Inner> {
    let actions = arguments
        .split(|word| listed("-exec -execdir -ok -okdir", &word.text))
        .skip(1);
    let commands =
        actions.filter_map(|action| action.split(|word| listed("; +", &word.text)).next());
    // What is found is somewhere in the folder where the search starts.
    let start = arguments
        .first()
        .filter(|start| !start.text.starts_with('-'))
        .map_or(".", |start| &start.text);
    let found = |word: &Word| {
        if word.text == "{}" && start != "." {
            Word::known(format!("{start}/{{}}"))
        } else {
            word.clone()
        }
    };
    commands
        .flat_map(|command| words(&command.iter().map(found).collect::<Vec<_>>()))
        .collect()
}
