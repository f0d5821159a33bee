//! What git commands do to branches and to the files of a work tree.

use super::effects::Effect;
use super::{Arguments, Command, modes};

/// The branch that a command acts on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Branch {
    /// The one that was checked out in its folder when the line started.
    CheckedOut,
    Named(String),
    /// A detached head, every branch at once, or a name that the line does not spell out.
    Unknown,
}

impl Branch {
    fn named(name: &str) -> Self {
        match name.trim_start_matches("refs/heads/") {
            "HEAD" | "@" => Self::CheckedOut,
            "$(git branch --show-current)"
            | "$(git rev-parse --abbrev-ref HEAD)"
            | "$(git symbolic-ref --short HEAD)" => Self::CheckedOut,
            "-" => Self::Unknown,
            name if name.contains(['$', '`', '~', '^', '*', '{']) => Self::Unknown,
            name => Self::Named(name.to_owned()),
        }
    }
}

/// The arguments of a git command that is no dry run.
fn arguments(command: &Command) -> Option<Arguments<'_>> {
    let mut given = (command.program() == "git").then(|| command.arguments())?;
    // git's own `-C` and `-c` are not those of `git switch`.
    given.options.drain(..given.before_subcommand);
    (!modes::is_dry_run("git", &given)).then_some(given)
}

/// The branch that the command checks out. `is_path` tells `git checkout src` from `git checkout main`.
pub fn switch(command: &Command, is_path: impl Fn(&str) -> bool) -> Option<Branch> {
    if command.program() == "gh" {
        let is_checkout = command
            .arguments()
            .leading()
            .starts_with(&["pr", "checkout"]);
        return is_checkout.then_some(Branch::Unknown);
    }
    let given = arguments(command)?;
    let created = given.values("b B c C create force-create orphan").last();
    let branch = match (&given.leading()[..], created) {
        (["checkout" | "switch", ..], Some(name)) => Branch::named(name),
        (["checkout" | "switch", ..], _) if given.has("d detach") => Branch::Unknown,
        (["checkout" | "switch", remote], _) if given.has("t track") => {
            Branch::named(remote.split_once('/').map_or(remote, |(_, name)| name))
        }
        (["switch", name], _) | (["rebase", _, name], _) => Branch::named(name),
        (["checkout", name], _) if !given.has_separator && !is_path(name) => Branch::named(name),
        (["branch", name], _) if given.has("m M move") => Branch::named(name),
        _ => return None,
    };
    (branch != Branch::CheckedOut).then_some(branch)
}

/// The folder and the branch of the worktree that the command adds.
pub fn new_worktree(command: &Command) -> Option<(&str, Branch)> {
    let given = arguments(command)?;
    let ["worktree", "add", folder, ref start @ ..] = given.leading()[..] else {
        return None;
    };
    let own_name = folder.trim_end_matches('/').rsplit('/').next();
    let name = given.values("b B").next().or(start.first().copied());
    let branch = match name.or(own_name).map(Branch::named) {
        Some(named @ Branch::Named(_)) if !given.has("d detach") => named,
        _ => Branch::Unknown,
    };
    Some((folder, branch))
}

/// The branches that a push updates. `None` if the command is not a push.
pub fn push_destinations(command: &Command) -> Option<Vec<Branch>> {
    let given = arguments(command)?;
    let ["push", ref operands @ ..] = given.leading()[..] else {
        return None;
    };
    let destination =
        |refspec: &&str| Branch::named(refspec.rsplit([':', '+']).next().unwrap_or(refspec));
    Some(match operands {
        _ if given.has("all mirror branches") => vec![Branch::CheckedOut, Branch::Unknown],
        [_, "tag", ..] => Vec::new(),
        [] | [_] if given.has("tags") => Vec::new(),
        [] | [_] => vec![Branch::CheckedOut],
        [_, refspecs @ ..] => refspecs.iter().map(destination).collect(),
    })
}

/// The files that `git checkout`, `git restore` and `git reset --hard` put back.
pub(super) fn restores<'a>(given: &Arguments<'a>) -> Vec<Effect<'a>> {
    let leading = given.leading();
    let before_separator = leading.len() - given.after_separator;
    let (revision, paths): (_, &[&str]) = match &leading[..] {
        ["restore", ..] if given.has("S staged") && !given.has("W worktree") => return Vec::new(),
        ["restore", paths @ ..] => (given.values("s source").last(), paths),
        ["checkout", ..] if given.has("b B orphan t track") => return Vec::new(),
        ["checkout", paths @ ..] if given.has_separator && before_separator == 1 => (None, paths),
        ["checkout", revision, paths @ ..] if given.has_separator => (Some(*revision), paths),
        ["checkout", paths @ ..] if paths.first().is_some_and(|first| is_path(first)) => {
            (None, paths)
        }
        ["checkout", revision, paths @ ..] => (Some(*revision), paths),
        ["reset"] | ["reset", "HEAD"] if given.has("hard") => (None, &["."]),
        _ => return Vec::new(),
    };
    let revision = revision.filter(|revision| !matches!(*revision, "HEAD" | "@"));
    let restore = |&path| Effect::Restore { path, revision };
    paths.iter().map(restore).collect()
}

/// Whether a word given to `git checkout` can only be a path, or has the ending of a file.
pub(super) fn is_path(word: &str) -> bool {
    let ending = word.rsplit_once('.').map_or("", |(_, ending)| ending);
    let has_ending = (1..=6).contains(&ending.len())
        && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
        && ending != "x";
    word.starts_with(['.', '/', ':']) || word.ends_with('/') || word.contains('*') || has_ending
}
