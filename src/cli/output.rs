//! The one way to the terminal. What passes through here cannot carry an escape code of its own.

use std::fmt::{self, Display, Write as _};
use std::io::{IsTerminal, Write};

use anstyle::AnsiColor;
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::store::Store;
use crate::sys::text::printable;

/// Written as `{BOLD}text{BOLD:#}`. In a line it is one of Unicode's noncharacters, which becomes an
/// escape code only after every other code has been written out.
#[derive(Debug, Clone, Copy)]
pub struct Style(char);

const PLAIN: Style = Style('\u{fdd0}');
pub const BOLD: Style = Style('\u{fdd1}');
pub const DIM: Style = Style('\u{fdd2}');
pub const GOOD: Style = Style('\u{fdd3}');
pub const WARN: Style = Style('\u{fdd4}');
pub const BAD: Style = Style('\u{fdd5}');

impl Display for Style {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char(if out.alternate() { PLAIN.0 } else { self.0 })
    }
}

fn styled(text: impl Display) -> String {
    let codes: [(Style, &dyn Display); 6] = [
        (PLAIN, &anstyle::Reset),
        (BOLD, &anstyle::Style::new().bold()),
        (DIM, &anstyle::Style::new().dimmed()),
        (GOOD, &AnsiColor::Green.on_default()),
        (WARN, &AnsiColor::Yellow.on_default()),
        (BAD, &AnsiColor::Red.on_default()),
    ];
    let apply = |text: String, (style, code): (Style, &dyn Display)| {
        text.replace(style.0, &code.to_string())
    };
    codes.into_iter().fold(printable(&text.to_string()), apply)
}

/// `println!` that drops colour when piped, and does not panic when the pipe closes.
#[macro_export]
macro_rules! say {
    () => { $crate::cli::output::line("") };
    ($($format:tt)*) => { $crate::cli::output::line(format_args!($($format)*)) };
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// The `--format` flag of a command that reports.
#[derive(Debug, Clone, Copy, Args)]
pub struct FormatFlag {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

impl FormatFlag {
    /// Prints `report` as JSON, or has `as_text` print it.
    pub fn print<T: Serialize>(self, report: &T, as_text: impl FnOnce(&T)) -> Result<()> {
        match self.format {
            Format::Json => json(report)?,
            Format::Text => as_text(report),
        }
        Ok(())
    }
}

pub fn line(text: impl Display) {
    rendered(styled(text));
}

pub fn json(value: &impl Serialize) -> Result<()> {
    rendered(printable(&serde_json::to_string_pretty(value)?));
    Ok(())
}

/// Prints a library's coloured output. All that the library was given must have been `printable`.
pub fn rendered(text: String) {
    let _ = anstream::stdout().write_all((text + "\n").as_bytes());
}

/// On stderr, so that what is piped stays whole.
pub fn aside(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{}", styled(text));
}

pub fn warn(text: impl Display) {
    aside(format_args!("{WARN}warning:{WARN:#} {text}"));
}

pub fn error(error: &anyhow::Error) {
    aside(format_args!("{BAD}error:{BAD:#} {error:#}"));
}

/// Names the broken files among those that the command read.
pub fn warn_of_problems(store: &Store) {
    for problem in store.problems_so_far() {
        warn(problem.describe(&store.project.root));
    }
}

/// Prints rows in aligned columns, under `header` unless that is empty.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let shown = |row: Vec<String>| row.iter().map(|cell| printable(cell)).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().map(shown).collect();
    let header: Vec<String> = header.iter().map(|title| (*title).to_owned()).collect();
    let mut widths: Vec<usize> = Vec::new();
    for row in rows.iter().chain([&header]) {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let aligned = |row: &Vec<String>| {
        let pad = |(cell, width): (&String, &usize)| {
            format!("  {cell}{}", " ".repeat(width - cell.chars().count()))
        };
        row.iter()
            .zip(&widths)
            .map(pad)
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    let title = (!header.is_empty()).then(|| format!("{DIM}{}{DIM:#}", aligned(&header)));
    let lines: Vec<String> = title.into_iter().chain(rows.iter().map(aligned)).collect();
    if !lines.is_empty() {
        line(lines.join("\n"));
    }
}

/// Prints the change from `old` to `new` as a unified diff of `file`.
pub fn diff(file: &str, old: &str, new: &str) {
    let diff = similar::TextDiff::from_lines(old, new);
    for text in diff.unified_diff().header(file, file).to_string().lines() {
        let style = match text.as_bytes().first() {
            Some(b'+') => GOOD,
            Some(b'-') => BAD,
            _ => PLAIN,
        };
        say!("{style}{text}{style:#}");
    }
}

/// Whether a person is there to answer a question.
pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Asks a yes-or-no question. With nobody there, the answer is no.
pub fn confirm(question: &str) -> Result<bool> {
    Ok(is_interactive()
        && dialoguer::Confirm::new()
            .with_prompt(printable(question))
            .default(false)
            .interact()?)
}
