//! `precept --help`, with the commands grouped by job.

use clap::builder::StyledStr;
use clap::{Command, CommandFactory};

use super::Cli;

/// In the order in which a newcomer needs them. A command that is in no group goes in the last.
const GROUPS: [(&str, &str); 9] = [
    ("Start", "demo install init adopt add import doctor"),
    ("Rules and the guard", "rule check allow"),
    (
        "Decisions",
        "decide decide:list decide:show decide:edit decide:accept decide:supersede decide:remove",
    ),
    ("What the model is told", "list explain context"),
    ("Keep CLAUDE.md true", "audit log"),
    (
        "Measure and improve",
        "stats report decide:health decide:audit eval eval:seed suggest improve",
    ),
    ("Share", "compact handoff sync"),
    ("Run by the agent", "hook mcp"),
    (
        "Installation",
        "install-hook install-monitor install-mcp completions uninstall",
    ),
];

/// The command line, with the grouped list in place of clap's flat one.
pub fn grouped() -> Command {
    let cli = Cli::command();
    let header = *cli.get_styles().get_header();
    let place = |command: &Command| {
        let within = |(group, (_, names)): (usize, &(&str, &str))| {
            Some((
                group,
                names
                    .split(' ')
                    .position(|name| name == command.get_name())?,
            ))
        };
        let found = GROUPS.iter().enumerate().find_map(within);
        found.unwrap_or((GROUPS.len() - 1, usize::MAX))
    };
    let mut lists = String::new();
    for (group, (title, _)) in GROUPS.iter().enumerate() {
        let members = cli
            .get_subcommands()
            .filter(|command| place(command).0 == group);
        let list = Command::new("precept")
            .subcommands(members.map(|command| command.clone().display_order(place(command).1)))
            .disable_help_subcommand(true)
            .help_template("{subcommands}")
            .render_help();
        lists += &format!("{header}{title}:{header:#}\n{}\n", list.ansi());
    }
    cli.help_template(StyledStr::from(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{lists}{header}Options:{header:#}\n{{options}}\n\n\
         `precept COMMAND --help` lists a command's flags. New here? Try `precept demo`."
    )))
}
