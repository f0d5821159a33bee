//! What `sed -i` would make of a file, for the scripts that agents write: `s`, `i`, `a`, `c` and `d`.

use regex::{Regex, RegexBuilder};

use super::MAX_BYTES;
use super::output::interpret_escapes;

/// Every command is one pass over the file.
const MAX_COMMANDS: usize = 32;

enum Address {
    Every,
    Line(usize),
    Last,
    Matching(Regex),
}

enum Step {
    Substitute {
        pattern: Regex,
        replacement: String,
        limit: usize,
    },
    Insert(String),
    Append(String),
    Replace(String),
}

/// `None` when the script does anything else, so that the result is not known.
pub fn apply(scripts: &[&str], is_extended: bool, text: &str) -> Option<String> {
    let script = scripts.join("\n");
    let mut rest = Some(script.trim_start()).filter(|rest| !rest.is_empty())?;
    let mut text = text.to_owned();
    for _ in 0..MAX_COMMANDS {
        let address = address(&mut rest, is_extended)?;
        text = run(&address, &step(&mut rest, is_extended)?, &text)?;
        rest = rest.trim_start_matches([';', '\n', ' ']);
        if rest.is_empty() {
            return Some(text);
        }
    }
    None
}

fn run(address: &Address, step: &Step, text: &str) -> Option<String> {
    let (mut edited, last) = (String::new(), text.lines().count());
    for (line, number) in text.lines().zip(1..) {
        let applies = match address {
            Address::Every => true,
            Address::Line(wanted) => number == *wanted,
            Address::Last => number == last,
            Address::Matching(pattern) => pattern.is_match(line),
        };
        match step {
            _ if !applies => edited.extend([line, "\n"]),
            Step::Substitute {
                pattern,
                replacement,
                limit,
            } => {
                let growth = pattern.find_iter(line).count() * replacement.len();
                (growth < MAX_BYTES)
                    .then(|| edited.extend([&pattern.replacen(line, *limit, replacement), "\n"]))?;
            }
            Step::Insert(new) => edited.extend([new, line, "\n"]),
            Step::Append(new) => edited.extend([line, "\n", new]),
            Step::Replace(new) => edited.push_str(new),
        }
        if edited.len() > text.len() + MAX_BYTES {
            return None;
        }
    }
    Some(edited)
}

fn address(rest: &mut &str, is_extended: bool) -> Option<Address> {
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let (head, tail) = rest.split_at_checked(digits.max(1))?;
    if digits == 0 && head != "$" && head != "/" {
        return Some(Address::Every);
    }
    *rest = tail;
    Some(match head {
        "$" => Address::Last,
        "/" => Address::Matching(compile(&until(rest, '/')?, is_extended, false)?),
        number => Address::Line(number.parse().ok()?),
    })
}

fn step(rest: &mut &str, is_extended: bool) -> Option<Step> {
    let mut characters = rest.trim_start().chars();
    let letter = characters.next()?;
    if letter == 's' {
        let delimiter = characters.next()?;
        *rest = characters.as_str();
        let (pattern, replacement) = (until(rest, delimiter)?, until(rest, delimiter)?);
        let (flags, tail) = rest.split_at(
            rest.find(|flag| !matches!(flag, 'g' | 'i' | 'I'))
                .unwrap_or(rest.len()),
        );
        *rest = tail;
        let pattern = compile(&pattern, is_extended, flags.contains(['i', 'I']))?;
        let step = Step::Substitute {
            pattern,
            replacement: template(&replacement),
            limit: usize::from(!flags.contains('g')),
        };
        return (tail.is_empty() || tail.starts_with([';', '\n', ' '])).then_some(step);
    }
    *rest = characters.as_str();
    if letter == 'd' {
        return Some(Step::Replace(String::new()));
    }
    let written = std::mem::take(rest)
        .trim_start_matches(' ')
        .replace("\\\n", "\n");
    let text = interpret_escapes(written.trim_start_matches(['\\', '\n'])) + "\n";
    match letter {
        'i' => Some(Step::Insert(text)),
        'a' => Some(Step::Append(text)),
        'c' => Some(Step::Replace(text)),
        _ => None,
    }
}

/// Takes the text up to an unescaped delimiter.
fn until(rest: &mut &str, delimiter: char) -> Option<String> {
    let mut taken = String::new();
    let mut characters = rest.chars();
    loop {
        match characters.next()? {
            '\\' => match characters.next()? {
                next if next == delimiter => taken.push(next),
                next => taken.extend(['\\', next]),
            },
            next if next == delimiter => break,
            next => taken.push(next),
        }
    }
    *rest = characters.as_str();
    Some(taken)
}

/// In a basic regex these signs are plain, and special when escaped.
fn compile(pattern: &str, is_extended: bool, ignores_case: bool) -> Option<Regex> {
    let is_flipped = |sign: char| !is_extended && "(){}+?|".contains(sign);
    let mut translated = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next()? {
                sign if is_flipped(sign) => translated.push(sign),
                other => translated.extend(['\\', other]),
            },
            sign if is_flipped(sign) => translated.extend(['\\', sign]),
            other => translated.push(other),
        }
    }
    RegexBuilder::new(&translated)
        .case_insensitive(ignores_case)
        .size_limit(1 << 20)
        .build()
        .ok()
}

fn template(replacement: &str) -> String {
    let mut template = String::new();
    let mut characters = replacement.chars();
    while let Some(character) = characters.next() {
        match (
            character,
            if character == '\\' {
                characters.next()
            } else {
                None
            },
        ) {
            ('&', _) => template.push_str("${0}"),
            ('$', _) | (_, Some('$')) => template.push_str("$$"),
            (_, Some(group @ '0'..='9')) => template.extend(['$', '{', group, '}']),
            (_, Some('n')) => template.push('\n'),
            (_, Some('t')) => template.push('\t'),
            (plain, escaped) => template.push(escaped.unwrap_or(plain)),
        }
    }
    template
}
