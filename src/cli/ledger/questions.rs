//! Asking, on a terminal, for what the flags left out.

use anyhow::Result;
use dialoguer::Input;

use crate::cli::output::{self, DIM};
use crate::store::Decision;
use crate::store::decision::Details;
use crate::sys::text;

/// One line of text, with `start` ready to edit.
pub fn ask(question: &str, start: &str) -> Result<String> {
    let input = Input::<String>::new()
        .with_prompt(question)
        .with_initial_text(text::printable(start));
    Ok(input.allow_empty(true).interact_text()?.trim().to_owned())
}

/// Asks for each detail that has no flag, offering what `known` has. An answer left as it was
/// offered sets nothing, so an item with a comma in it is not split by pressing Enter.
pub fn complete(details: &mut Details, known: &Decision) -> Result<()> {
    let changed = |question: &str, start: String| {
        let answer = ask(question, &start)?;
        anyhow::Ok(Some(answer).filter(|answer| *answer != start))
    };
    let list = |question: &str, typed: &mut Vec<String>, known: &[String]| {
        if typed.is_empty() {
            typed.extend(changed(question, known.join(", "))?);
        }
        anyhow::Ok(())
    };
    output::aside(format_args!(
        "{DIM}Separate items with commas. Enter skips a question.{DIM:#}"
    ));
    list("Rejected options", &mut details.rejected, &known.rejected)?;
    if details.reason.is_none() {
        details.reason = changed("Reason", known.reason.replace('\n', " "))?;
    }
    list("Constraints", &mut details.constraints, &known.constraints)?;
    list("Tags", &mut details.tags, &known.tags)?;
    list(
        "Other words for the subject",
        &mut details.aliases,
        &known.aliases,
    )
}
