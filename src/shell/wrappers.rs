//! Commands that start other commands: `sudo`, `xargs`, `sh -c`, `npx`, `uv run` and their like.

use self::Start::{After, Behind, Joined, Value};
use super::find::FOUND;
use super::{Command, Word, family, programs};
use crate::sys::words::{head, listed};

pub enum Inner {
    Words(Vec<Word>),
    Script(String),
}

/// Where a wrapper's command is among its words.
#[derive(Clone, Copy)]
enum Start {
    /// It follows the options and this many operands.
    After(usize),
    /// It follows one of these words.
    Behind(&'static str),
    /// It is shell text: the value of one of these options.
    Value(&'static str),
    /// It is shell text: all that follows the options.
    Joined,
}

/// Each row has wrappers with commas between, where their command is, and their options that take
/// a value, besides those that `programs` knows. The first row that finds a command counts.
#[rustfmt::skip]
const WRAPPERS: &[(&str, Start, &str)] = &[
    // The shell's own, and the system's.
    ("eval, git submodule foreach", Joined, ""),
    ("watch", Joined, "-n --interval"),
    ("su, runuser, script, flock, sg", Value("-c -qc -qec --command"), ""),
    ("env", Value("-S"), ""),
    ("env", After(0), "-u -C --unset --chdir"),
    ("sudo, doas", After(0), "-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir --host --prompt --role --type"),
    ("command, builtin, coproc, source, ., noglob, nohup, setsid, busybox", After(0), ""),
    ("chronic, unbuffer, winpty, arch, valgrind, proxychains, torsocks", After(0), ""),
    ("exec", After(0), "-a"),
    ("time", After(0), "-f -o --format --output"),
    ("caffeinate", After(0), "-t -w"),
    ("nice, ionice", After(0), "-c -n --adjustment --class --classdata"),
    ("stdbuf", After(0), "-i -o -e --input --output --error"),
    ("strace, ltrace", After(0), "-e -o -p -s -a -u -E -P -I -b -X -O -S -U --output --trace"),
    ("xvfb-run", After(0), "-n -s -e -f -p -w --server-num --server-args --error-file --auth-file"),
    ("timeout, gtimeout", After(1), "-k -s --kill-after --signal"),
    ("flock, taskset, chrt", After(1), "-w -E --timeout"),
    ("xargs", After(0), "-I -n -P -L -d -E -s -a --max-args --max-chars --max-procs --delimiter --arg-file"),
    ("parallel", After(0), "-j -n -N --jobs"),
    ("git rebase", Value("-x --exec"), ""),
    ("git bisect run", After(0), ""),
    // Filters of output.
    ("rtk proxy, rtk err, rtk test, rtk summary, rtk", After(0), ""),
    // Environments and secrets.
    ("nix develop, nix shell", Behind("-c --command"), ""),
    ("nix-shell", Value("--run --command"), ""),
    ("mise exec, mise x", Value("-c --command"), ""),
    ("mise exec, mise x, aws-vault exec, flox activate, guix shell", Behind("--"), ""),
    ("op run, doppler run, infisical run, dotenvx run, chamber exec", Behind("--"), ""),
    ("devbox run, devenv shell, dotenv run, dotenv, cross-env", After(0), "-e -c -v -f"),
    ("direnv exec, rustup run, nvm exec", After(1), ""),
    ("asdf exec, rbenv exec, pyenv exec, opam exec, corepack, fvm", After(0), ""),
    ("fnm exec, volta run", After(0), "--using --node --npm --pnpm --yarn --env"),
    ("conda run, mamba run, micromamba run", After(0), "-n -p -r -e -a --name --prefix --root-prefix --cwd --env --attach --label"),
    ("pixi run", After(0), "-e -p -m -w --environment --platform --manifest-path --workspace --config-file --auth-file --color"),
    ("xcrun", After(0), "--sdk -sdk --toolchain"),
    // Package runners.
    ("npx, npm exec, npm x", Value("--call"), ""),
    ("npx, npm exec, npm x", After(0), "-p --package -w --workspace --prefix --registry --cache --loglevel --allow-scripts"),
    ("pnpx, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bunx, bun x", After(0), "-p --package --allow-build"),
    ("yarn workspace", After(1), ""),
    ("uv run, uvx, uv tool run, poetry run, pipenv run, hatch run", After(0), ""),
    ("pipx run", After(0), "-i --spec --with --python --python-args --index-url --pip-args --fetch-python --backend --cooldown"),
    ("pdm run", After(0), "-p -k --project --skip --venv --env --env-file --working-dir"),
    ("rye run", After(0), "--pyproject"),
    ("bundle exec", After(0), "--gemfile"),
    ("composer exec, go tool", After(0), ""),
    ("php", After(0), "-c -d -r"),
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
    let first = rest.first().map_or("", |word| &word.text);
    match program {
        _ if listed(SHELLS, program) => shell(rest, command.input.as_deref()),
        "trap" if rest.len() > 1 => vec![Inner::Script(first.to_owned())],
        "command" if listed("-v -V", first) => Vec::new(),
        "find" => find(rest),
        "python" => python(rest),
        _ => (wrapped(command, program).or_else(|| package_script(command))).unwrap_or_default(),
    }
}

/// The `NAME=value` words that a wrapper such as `env` hands to its command.
pub fn settings(command: &Command) -> impl Iterator<Item = String> {
    let is_setter = listed("env cross-env sudo time", command.program());
    let words = command.words[1..].iter().filter(move |_| is_setter);
    words
        .filter(|word| word.text.contains('=') && !word.text.starts_with('-'))
        .map(|word| word.text.clone())
}

fn wrapped(command: &Command, program: &str) -> Option<Vec<Inner>> {
    let script = |text| vec![Inner::Script(text)];
    let mut rows = WRAPPERS
        .iter()
        .filter(|(names, ..)| names.contains(program));
    rows.find_map(|&(names, start, valued)| {
        let rest = names
            .split(", ")
            .find_map(|name| after_name(command, name))?;
        let behind = |marks| {
            let mark = rest.iter().position(|word| listed(marks, &word.text))?;
            Some(&rest[mark + 1..])
        };
        let valued = |option: &str| {
            listed(valued, option) || programs::takes_value(program, None, option) == Some(true)
        };
        Some(match start {
            Behind(marks) => words(behind(marks)?),
            Value(options) => script(behind(options)?.first()?.text.clone()),
            Joined => script(Command::new(after_options(rest, valued).to_vec()).text()),
            After(operands) => {
                let tail = after_options(after_options(rest, valued).get(operands..)?, |_| false);
                match program {
                    "yarn" if operands > 0 => words(&[&command.words[..1], tail].concat()),
                    "xargs" if !tail.is_empty() => words(&with_input(tail, command)),
                    _ => words(tail),
                }
            }
        })
    })
}

/// The command's words after `name`, a program with its subcommands, if it starts with that.
fn after_name<'c>(command: &'c Command, name: &str) -> Option<&'c [Word]> {
    let mut name = name.split(' ');
    if name.next() != Some(family(command.program()))
        || !name.clone().all(|word| command.has_word(word))
    {
        return None;
    }
    let start = match name.collect::<Vec<_>>()[..] {
        [] => 0,
        ref subcommands => command.arguments().position_after(subcommands)?,
    };
    Some(&command.words[1 + start..])
}

/// The `tsc` of `pnpm tsc`.
fn package_script(command: &Command) -> Option<Vec<Inner>> {
    let given = listed("pnpm yarn bun", family(command.program())).then(|| command.arguments())?;
    let first = given.operands.first()?;
    (!listed(PACKAGE_MANAGER_VERBS, first.text)).then(|| words(&command.words[1 + first.index..]))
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

/// What `xargs` starts. Where its input is not known, `{}` stands for that, as it does in `find`.
fn with_input(started: &[Word], xargs: &Command) -> Vec<Word> {
    let input = xargs.input.as_deref().unwrap_or(FOUND);
    let mut options = xargs.words.iter().map(|word| word.text.as_str());
    let mark = match options.find_map(|word| word.strip_prefix("-I")) {
        Some("") => options.next(),
        attached => attached,
    };
    match mark.filter(|mark| !mark.is_empty()) {
        Some(mark) => {
            let item = head(input.lines().next().unwrap_or(""));
            let filled = |word: &Word| Word {
                text: word.text.replacen(mark, item, 4),
                ..*word
            };
            started.iter().map(filled).collect()
        }
        None => (started.iter().cloned())
            .chain(input.split_whitespace().map(Word::known))
            .collect(),
    }
}

/// Skips options, their values and `NAME=value` words.
fn after_options(mut words: &[Word], valued: impl Fn(&str) -> bool) -> &[Word] {
    // In a cluster such as `-Eu`, the first letter with a value takes what follows it.
    let ends_cluster = |option: &str| {
        let letters = option.strip_prefix('-').filter(|own| !own.starts_with('-'));
        letters.is_some_and(|own| {
            own.find(|letter| valued(&format!("-{letter}")))
                .is_some_and(|at| at + 1 == own.len())
        })
    };
    while let [first, rest @ ..] = words {
        let is_assignment = first
            .text
            .split_once('=')
            .is_some_and(|(name, _)| !name.contains('/'));
        words = match first.text.as_str() {
            "--" => return rest,
            option if valued(option) || ends_cluster(option) => rest.get(1..).unwrap_or_default(),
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
