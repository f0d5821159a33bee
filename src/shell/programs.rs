//! What is known about the options of common programs.

use super::Command;
use crate::sys::words::listed;

/// The options of uv and uvx that take a value.
const UV: &str = "-r -c -p -i -w -f -b -P -C --requirements --python --project --directory --package --group \
    --optional --extra --index --index-url --extra-index-url --with --from --branch --tag --rev \
    --no-extra --no-group --only-group --no-editable-package --env-file --with-editable \
    --with-requirements --python-platform --default-index --find-links --index-strategy \
    --keyring-provider --upgrade-package --upgrade-group --resolution --prerelease \
    --prerelease-package --fork-strategy --exclude-newer --exclude-newer-package \
    --no-sources-package --reinstall-package --link-mode --config-setting \
    --config-settings-package --no-build-isolation-package --no-build-package \
    --no-binary-package --cache-dir --refresh-package --color --tls-ca-store \
    --allow-insecure-host --config-file --constraints --build-constraints --overrides \
    --torch-backend";

/// Options that take a value, by program, or by program and subcommand.
/// For a program listed here, no other option is taken to have one.
const VALUED: &[(&str, &str)] = &[
    (
        "git",
        "-C -c --git-dir --work-tree --namespace --config-env",
    ),
    (
        "git commit",
        "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer",
    ),
    ("git tag", "-m -F -u --message --file"),
    ("git merge", "-m -F -s -X --message --strategy"),
    ("git stash", "-m --message"),
    ("git push", "-o --push-option --repo"),
    ("git pull", "-s -X --strategy --depth"),
    ("git rebase", "-x -s -X --exec --onto --strategy"),
    ("git checkout", "-b -B --orphan"),
    ("git switch", "-c -C --create --orphan"),
    ("git restore", "-s --source"),
    ("git worktree", "-b -B --reason"),
    (
        "git apply",
        "-p --directory --exclude --include --whitespace",
    ),
    ("git am", "-p --directory --exclude --include --whitespace"),
    ("patch", "-p -i -d -F -o -r --strip --input --directory"),
    ("git clean", "-e --exclude"),
    ("git log", "-n -S -G --grep --author --since --until"),
    ("git grep", "-e -f -A -B -C"),
    (
        "npm",
        "-w -C --workspace --prefix --registry --loglevel --tag --cache --userconfig --omit --otp",
    ),
    (
        "pnpm",
        "-F -C --filter --dir --registry --reporter --loglevel --resume-from --workspace-concurrency",
    ),
    ("yarn", "--cwd --registry --network-timeout --cache-folder"),
    ("bun", "-F -e -p --filter --cwd --registry --eval --print"),
    (
        "pip",
        "-r -c -e -i -f -t --requirement --constraint --editable --index-url --extra-index-url \
        --find-links --target --prefix --python --proxy --cache-dir --log --timeout --retries \
        --trusted-host --no-binary --only-binary --platform",
    ),
    ("uv", UV),
    ("uv add", "--script"),
    ("uv remove", "--script"),
    (
        "poetry",
        "-C -P -G -E --directory --project --group --extras --source --python",
    ),
    (
        "cargo",
        "-p -F -Z -C -j --package --features --manifest-path --rename --path --git --branch --tag \
        --rev --registry --target --config --color --version --bin --example --test --profile",
    ),
    (
        "go",
        "-C -o -require -tags -ldflags -run -modfile -droprequire -dropreplace -exclude",
    ),
    ("docker", "-H -c --host --context --config --log-level"),
    (
        "docker compose",
        "-f -p --file --project-name --profile --env-file --project-directory",
    ),
    (
        "docker-compose",
        "-f -p --file --project-name --profile --env-file --project-directory",
    ),
    (
        "kubectl",
        "-n -s -l -o -f -c --namespace --context --kubeconfig --cluster --user --server \
        --selector --output --filename --container --as --token --request-timeout",
    ),
    ("make", "-C -f -I -o --directory --file"),
    ("mvn", "-f -s -P -T -pl -rf --file --settings --projects"),
    ("gradle", "-p -x -b --project-dir --exclude-task --tests"),
    (
        "find",
        "-name -iname -path -regex -type -maxdepth -mindepth -mtime -mmin -size -newer -user -perm",
    ),
    ("just", "-f -d --justfile --working-directory"),
    ("task", "-t -d --taskfile --dir"),
    ("cat", ""),
    ("head", "-n -c --lines --bytes"),
    ("tail", "-n -c --lines --bytes"),
    ("awk", "-F -v -f -i"),
    ("jq", "-f --indent"),
    (
        "grep",
        "-e -f -A -B -C -m -d --regexp --file --include --exclude --exclude-dir --max-count",
    ),
    (
        "rg",
        "-e -f -A -B -C -m -g -t -T -r -M -j --regexp --file --glob --iglob --type --type-not \
        --replace --max-count --max-depth --context --sort --color",
    ),
    ("uvx", UV),
    ("env", "-u -C -S --unset --chdir"),
    ("rm", ""),
    ("tee", ""),
    ("cp", "-t -S --target-directory"),
    ("mv", "-t -S --target-directory"),
    ("ln", "-t -S --target-directory"),
    ("install", "-t -m -o -g --target-directory --mode"),
    ("touch", "-d -r -t --date --reference"),
    ("truncate", "-s -r --size --reference"),
    ("sed", "-e -f -l --expression --file"),
    ("ruby", "-e -I -r"),
    ("perl", "-e -E -I -M"),
];

/// Spellings of one option, joined by `=`.
const SYNONYMS: &[(&str, &str)] = &[
    ("git push", "f=force d=delete u=set-upstream n=dry-run"),
    (
        "git commit",
        "n=no-verify a=all m=message s=signoff S=gpg-sign e=edit p=patch F=file",
    ),
    (
        "git add",
        "A=all f=force u=update p=patch i=interactive n=dry-run",
    ),
    ("git clean", "f=force n=dry-run i=interactive"),
    ("git checkout", "f=force p=patch"),
    (
        "git switch",
        "f=force=discard-changes c=create C=force-create d=detach",
    ),
    ("git branch", "d=delete f=force m=move a=all r=remotes"),
    ("git tag", "d=delete f=force a=annotate s=sign"),
    ("git rebase", "i=interactive x=exec"),
    ("git pull", "r=rebase f=force"),
    ("git fetch", "f=force p=prune"),
    (
        "git stash",
        "u=include-untracked a=all k=keep-index p=patch",
    ),
    ("git restore", "S=staged W=worktree s=source p=patch"),
    ("git rm", "f=force n=dry-run"),
    ("git mv", "f=force n=dry-run"),
    ("git worktree", "f=force n=dry-run"),
    ("git prune", "n=dry-run"),
    ("git remote", "n=dry-run"),
    ("git reflog", "n=dry-run"),
    ("make", "n=dry-run=recon"),
    ("just", "n=dry-run"),
    ("task", "n=dry-run"),
    ("gradle", "m=dry-run"),
    ("rsync", "n=dry-run"),
    ("ansible-playbook", "C=check=dry-run"),
    ("git cherry-pick", "n=no-commit"),
    ("git revert", "n=no-commit"),
    ("rm", "r=R=recursive f=force"),
    ("cp", "r=R=recursive f=force"),
    ("chmod", "R=recursive"),
    ("chown", "R=recursive"),
    ("sed", "i=in-place"),
    ("curl", "k=insecure X=request"),
    ("npm", "g=global f=force D=save-dev"),
    ("pnpm", "g=global D=save-dev r=recursive"),
    ("pip", "U=upgrade e=editable r=requirement"),
    ("kubectl", "n=namespace A=all-namespaces f=filename"),
    ("docker", "f=force a=all"),
    ("docker compose", "v=volumes d=detach"),
    ("docker-compose", "v=volumes d=detach"),
];

/// Short names of a subcommand, joined to it by `=`.
const SUBCOMMAND_ALIASES: &[(&str, &str)] = &[
    (
        "npm",
        "install=i=in=add uninstall=un=remove=rm=r test=t run=run-script update=up=upgrade",
    ),
    (
        "pnpm",
        "install=i remove=rm=un=uninstall test=t update=up=upgrade",
    ),
    ("bun", "install=i add=a remove=rm"),
    ("cargo", "build=b check=c test=t run=r remove=rm"),
    ("gem", "install=i"),
    (
        "kubectl",
        "namespace=namespaces=ns pod=pods=po deployment=deployments=deploy service=services=svc",
    ),
    ("rails", "generate=g console=c server=s destroy=d"),
];

/// Options that undo the one before the `/`, by program and subcommand.
const OPPOSITES: &[(&str, &str)] = &[
    ("git push", "force-with-lease/force force-if-includes/force"),
    ("git restore", "staged/worktree"),
    ("git reset", "soft/hard mixed/hard keep/hard merge/hard"),
    ("git branch", "delete/D delete/force"),
    ("git clean", "X/x"),
    ("git pull", "ff-only/no-ff ff-only/ff"),
    ("git merge", "ff-only/no-ff ff-only/ff no-ff/ff"),
    ("npm", "save-dev/save-prod save-dev/global"),
    ("pnpm", "save-dev/save-prod save-dev/global"),
    ("kubectl", "namespace/all-namespaces"),
    ("rm", "i/force"),
];

/// Options that name the folder in which a program acts.
const FOLDER_OPTIONS: &[(&str, &str)] = &[
    ("git", "C work-tree"),
    ("make", "C directory"),
    ("go", "C"),
    ("cargo", "C manifest-path"),
    ("npm", "C prefix"),
    ("pnpm", "C dir"),
    ("yarn", "cwd"),
    ("bun", "cwd"),
    ("uv", "directory"),
    ("poetry", "C directory"),
    ("just", "d working-directory"),
    ("task", "d dir"),
    ("gradle", "p project-dir"),
    ("terraform", "chdir"),
    ("env", "C chdir"),
    ("patch", "d directory"),
];

/// Options that take no value in any program.
const SWITCHES: &str =
    "--debug --verbose --quiet --silent --dry-run --yes --force --json --all --offline";
/// Programs whose long options have one dash, so `-delete` is not six short ones.
const ONE_DASH: &str = "find go gofmt terraform tofu terragrunt packer java javac mvn xcodebuild \
    swiftc openssl ffmpeg gcc clang dotnet";
/// Programs that take a list of files or targets in any order.
const OPERANDS_ONLY: &str = "rm cp mv cat chmod chown touch mkdir kill killall pkill make mvn gradle rake rails \
    task just turbo";
/// Subcommands that are followed by the names of things.
const LAST_VERBS: &str = "install add uninstall remove rm rmi delete kill stop restart";
/// Subcommands whose next word is a subcommand too.
const GIT_GROUPS: &str =
    "stash remote worktree submodule bisect notes reflog lfs sparse-checkout flow";

/// The usual name for a program that goes by several: `pip3.12` is `pip`, `gradlew` is `gradle`.
pub fn family(program: &str) -> &str {
    match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "pip" => "pip",
        "python" | "py" => "python",
        "gradlew" => "gradle",
        "mvnw" => "mvn",
        "yarnpkg" => "yarn",
        "bundler" => "bundle",
        "gsed" => "sed",
        "gmake" => "make",
        "gawk" => "awk",
        "egrep" | "fgrep" => "grep",
        "composer.phar" => "composer",
        _ => program,
    }
}

/// Whether this is a well-known program that is followed by a subcommand.
pub fn has_subcommands(program: &str) -> bool {
    listed(
        "git npm pnpm yarn bun pip uv poetry cargo go docker kubectl terraform gem bundle",
        program,
    )
}

/// The table's entries for the program and for its subcommand, the narrower first.
fn entries(
    table: &'static [(&str, &str)],
    program: &str,
    subcommand: Option<&str>,
) -> impl Iterator<Item = &'static str> {
    let applies = move |name: &str| {
        let rest = name.strip_prefix(program);
        rest.is_some_and(|rest| {
            rest.is_empty() || subcommand.is_some() && rest.strip_prefix(' ') == subcommand
        })
    };
    table
        .iter()
        .rev()
        .filter(move |(name, _)| applies(name))
        .map(|(_, entry)| *entry)
}

/// `None` when nothing is known of the program's options.
pub fn takes_value(program: &str, subcommand: Option<&str>, option: &str) -> Option<bool> {
    // git's own options, such as `-C`, mean something else after the subcommand.
    let own_options_end = program == "git" && subcommand.is_some();
    let mut lists = entries(VALUED, program, subcommand).peekable();
    if lists.peek().is_none() {
        return (listed(SWITCHES, option) || option.starts_with("--no-")).then_some(false);
    }
    let valued =
        lists.any(|list| listed(list, option) && !(own_options_end && list == VALUED[0].1));
    (valued || program != "docker" || subcommand.is_none()).then_some(valued)
}

/// Short options whose value, if they have one, is joined to them: `git commit -uno`.
pub fn may_attach_value(program: &str, subcommand: Option<&str>, letter: char) -> bool {
    matches!(
        (program, subcommand, letter),
        ("git", Some("commit"), 'u' | 'S') | ("sed" | "perl" | "ruby", _, 'i')
    )
}

pub fn same_option(program: &str, subcommand: Option<&str>, one: &str, other: &str) -> bool {
    one == other || entries(SYNONYMS, program, subcommand).any(|list| grouped(list, one, other))
}

/// Whether `given` undoes `wanted`, as `--no-rebase` does `--rebase`.
pub fn opposes(program: &str, subcommand: Option<&str>, wanted: &str, given: &str) -> bool {
    let same = |one: &str, other: &str| same_option(program, subcommand, one, other);
    let negates = |no: &str, yes| no.strip_prefix("no-").is_some_and(|name| same(name, yes));
    let mut pairs = entries(OPPOSITES, program, subcommand)
        .flat_map(|list| list.split(' ').filter_map(|pair| pair.split_once('/')));
    negates(given, wanted)
        || negates(wanted, given)
        || pairs.any(|(first, second)| same(first, wanted) && same(second, given))
}

/// A quick look, to spare a parse: false only when every command acts where the line starts.
pub fn may_change_folder(line: &str) -> bool {
    let words = || line.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '-');
    let has_option = |names: &str| {
        let mut options = words().filter(|word| word.starts_with('-'));
        options.any(|option| {
            names
                .split(' ')
                .any(|name| option.trim_start_matches('-').starts_with(name))
        })
    };
    let has_word = |programs: &str| words().any(|word| listed(programs, word));
    let mut rows = FOLDER_OPTIONS.iter();
    has_word("cd pushd")
        || line.contains(" -")
            && rows.any(|(programs, names)| has_option(names) && has_word(programs))
}

/// The folders that the command's options lead through, in order.
pub fn folders(command: &Command) -> Vec<String> {
    let program = family(command.program());
    let Some(names) = entries(FOLDER_OPTIONS, program, None).next() else {
        return Vec::new();
    };
    let mut given = command.arguments();
    // After these programs' first operand, the same letters mean something else.
    if listed("git env", program) {
        given.options.truncate(given.before_subcommand);
    }
    let folders = given.values(names);
    folders
        .map(|folder| folder.trim_end_matches("Cargo.toml").to_owned())
        .collect()
}

pub fn same_subcommand(program: &str, one: &str, other: &str) -> bool {
    one == other || entries(SUBCOMMAND_ALIASES, program, None).any(|list| grouped(list, one, other))
}

fn grouped(groups: &str, one: &str, other: &str) -> bool {
    let has = |group: &str, name: &str| group.split('=').any(|member| member == name);
    groups
        .split(' ')
        .any(|group| has(group, one) && has(group, other))
}

pub fn clusters_options(program: &str) -> bool {
    !listed(ONE_DASH, program)
}

/// At most how many of these operands are subcommands.
pub fn subcommand_depth(program: &str, operands: &[&str]) -> usize {
    match operands {
        _ if listed(OPERANDS_ONLY, program) => 0,
        [verb, ..] if program == "git" => 1 + usize::from(listed(GIT_GROUPS, verb)),
        ["delete" | "get", ..] if program == "kubectl" => 2,
        _ => (operands.iter())
            .position(|word| listed(LAST_VERBS, word))
            .map_or(usize::MAX, |last| last + 1),
    }
}
