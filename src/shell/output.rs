//! What `echo`, `printf`, `cat` and `tee` print, so that text can be followed into a file or a shell.

use super::{Command, MAX_BYTES, Shown, Word};

/// The command's standard output, when its words and input settle that.
pub fn of(command: &Command) -> Option<String> {
    let arguments = command.words.get(1..)?;
    match command.program() {
        "echo" => Some(echo(arguments)),
        "printf" => printf(arguments),
        "cat" if arguments.iter().all(|word| word.text == "-") => command.input.clone(),
        "tee" => command.input.clone(),
        // As a variable, so that it stays one word. It is resolved where the project is known.
        "git" if command.text() == "git rev-parse --show-toplevel" => {
            Some("$CLAUDE_PROJECT_DIR\n".to_owned())
        }
        "true" | ":" => Some(String::new()),
        _ => None,
    }
}

/// How much of its input a stage of a pipeline prints.
pub fn passed_on(stage: &Command) -> Shown {
    stage.shown.max(match stage.program() {
        "" | "cat" | "tee" | "less" | "more" | "ts" | "nl" => Shown::Whole,
        "tail" => Shown::End,
        _ => Shown::Part,
    })
}

fn echo(arguments: &[Word]) -> String {
    let is_option = |word: &&Word| {
        let letters = word
            .text
            .strip_prefix('-')
            .filter(|letters| !letters.is_empty());
        letters.is_some_and(|letters| letters.chars().all(|letter| "neE".contains(letter)))
    };
    let (options, words) = arguments.split_at(arguments.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.text.contains(letter));
    let text = words
        .iter()
        .map(|word| word.text.as_str())
        .collect::<Vec<_>>()
        .join(" ");
    let text = if has('e') {
        interpret_escapes(&text)
    } else {
        text
    };
    if has('n') { text } else { text + "\n" }
}

fn printf(arguments: &[Word]) -> Option<String> {
    let mut words = arguments
        .iter()
        .map(|word| word.text.as_str())
        .skip_while(|&word| word == "--");
    let format = interpret_escapes(words.next().filter(|&format| format != "-v")?);
    let mut values = words.peekable();
    let mut text = String::new();
    // The format is used again for as long as it consumes values.
    while text.len() <= MAX_BYTES {
        let mut consumed = false;
        let mut characters = format.chars();
        while let Some(character) = characters.next() {
            if character != '%' {
                text.push(character);
                continue;
            }
            match characters.find(|next| next.is_ascii_alphabetic() || *next == '%') {
                Some('%') => text.push('%'),
                Some('b') => text.push_str(&interpret_escapes(values.next().unwrap_or(""))),
                _ => text.push_str(values.next().unwrap_or("")),
            }
            consumed = true;
        }
        if !consumed || values.peek().is_none() || !format.replace("%%", "").contains('%') {
            return Some(text);
        }
    }
    None
}

/// Turns `\n`, `\t` and escaped quotes into the characters that they stand for.
pub fn interpret_escapes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some(quoted @ ('\\' | '\'' | '"')) => plain.push(quoted),
            other => plain.extend(std::iter::once('\\').chain(other)),
        }
    }
    plain
}
