//! What the skills and slash commands let run without asking.

use clap::CommandFactory;
use precept::cli::Cli;
use regex::Regex;

use super::manuals::listed;

/// Flags with which a command changes or overwrites something outside a store.
const WRITING_FLAGS: [&str; 9] = [
    "output",
    "force",
    "fix",
    "apply",
    "native",
    "team",
    "remove-hooks",
    "push",
    "auto",
];

#[test]
fn nothing_that_is_approved_in_advance_writes_outside_a_store() {
    let grant = Regex::new(r"Bash\(([^)]*)\)").unwrap();
    let mut count = 0;
    for (file, text) in listed() {
        let line = text.lines().find(|line| line.starts_with("allowed-tools:"));
        for found in grant
            .captures_iter(line.unwrap_or_default())
            .filter(|found| &found[1] != "true")
        {
            count += 1;
            let words: Vec<&str> = found[1].split(' ').collect();
            let named = |command: clap::Command, word: &&str| {
                command.find_subcommand(word).cloned().unwrap_or(command)
            };
            let command = words[1..].iter().fold(Cli::command(), named);
            let is_open = words.last() == Some(&"*");
            let may_write = |flag: &str| {
                WRITING_FLAGS.contains(&flag)
                    && (is_open || words.contains(&format!("--{flag}").as_str()))
            };
            let is_safe = words[0] == "precept"
                && !command.has_subcommands()
                && (words[1] != "log" || words[2..] == ["plan"])
                // With no flag, it writes its page in the project.
                && words[1] != "report"
                && !command
                    .get_arguments()
                    .filter_map(clap::Arg::get_long)
                    .any(may_write);
            assert!(is_safe, "{}: {}", file.display(), &found[1]);
        }
    }
    assert!(count > 20);
}
