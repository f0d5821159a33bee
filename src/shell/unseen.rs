//! Whether a line may change files in ways that its text does not show.

use super::effects::{self, Effect};
use super::{Command, Script, family};
use crate::sys::words::listed;

/// Programs that write no file, or only those that `effects` reports. Any other may.
const TRANSPARENT: &str = ": . [ ag awk base64 basename bat cat cd chmod cmp column comm command \
    cp curl cut date declare df diff dirname du echo env exit export false fd file find fold grep head \
    hexdump hostname id jq kill less ln local ls lsof md5sum mkdir more mv nl od paste pgrep pkill popd \
    printenv printf ps pushd pwd read readlink realpath return rev rg rm rmdir sed seq set \
    sha256sum shasum sleep sort stat strings tac tail tee test touch tr tree true type uname uniq \
    unset wait wc which whoami xxd";
/// Subcommands that leave the work tree alone, by program.
const QUERIES: &[(&str, &str)] = &[
    (
        "git",
        "add blame branch cat-file check-ignore commit config describe diff fetch grep log \
        ls-files ls-remote ls-tree merge-base mv push reflog remote rev-list rev-parse rm \
        shortlog show show-ref status symbolic-ref tag",
    ),
    ("gh", "api auth issue label pr search status workflow"),
    ("docker", "images inspect logs ps"),
    ("kubectl", "describe get logs"),
];

impl Script {
    pub fn unseen_writers(&self) -> impl Iterator<Item = &Command> {
        let mut wrappers = vec![false; self.commands.len()];
        for wrapper in self.commands.iter().filter_map(|command| command.wrapper) {
            wrappers[wrapper] = true;
        }
        let commands = self.commands.iter().zip(wrappers);
        let writers =
            commands.filter(|(command, is_wrapper)| !is_wrapper && writes_unseen(command));
        writers.map(|(command, _)| command)
    }
}

fn writes_unseen(command: &Command) -> bool {
    let program = family(command.program());
    let is_query = |(name, queries): &(&str, &str)| {
        *name == program && {
            let given = command.arguments();
            given.subcommand().is_none_or(|verb| listed(queries, verb))
                && !given.leading().starts_with(&["pr", "checkout"])
        }
    };
    let is_unspelled = |effect: &Effect| match effect {
        Effect::Write { path, .. } if path.starts_with("/dev/") => false,
        Effect::Write { path, text, .. } => text.is_none() || path.contains(['$', '`']),
        Effect::Remove(path) => path.contains(['$', '`', '{']),
        _ => true,
    };
    let is_known = program.is_empty()
        || listed(TRANSPARENT, program)
        || QUERIES.iter().any(is_query)
        || command.is_dry_run();
    let downloads = program == "curl" && command.arguments().has("O remote-name");
    !is_known || downloads || effects::of(command).iter().any(is_unspelled)
}
