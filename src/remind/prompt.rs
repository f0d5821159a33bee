//! What a prompt says literally: its `*commands`, its paths and its exact phrases.

use once_cell::unsync::OnceCell;

use super::words::{self, Word};

/// The name of each `*name` that stands as a word of its own, outside code and emphasis.
pub fn star_names(prompt: &str) -> impl Iterator<Item = &str> {
    let outside_code = prompt
        .split("```")
        .step_by(2)
        .flat_map(|prose| prose.split('`').step_by(2));
    outside_code
        .flat_map(str::split_whitespace)
        .filter_map(|word| {
            let word = word
                .trim_start_matches(['(', '"', '\''])
                .strip_prefix('*')?;
            let end = word
                .find(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
            let (name, rest) = word.split_at(end.unwrap_or(word.len()));
            (!name.is_empty() && !rest.contains('*')).then_some(name)
        })
}

/// The words that look like a file's path.
pub fn paths(prompt: &str) -> impl Iterator<Item = &str> {
    let words =
        prompt.split(|character: char| character.is_whitespace() || "`\"',;<>".contains(character));
    let bare = words.map(|word| {
        word.trim_start_matches(['@', '('])
            .trim_end_matches(|last: char| !last.is_alphanumeric())
    });
    let unnumbered = bare.map(|word| {
        word.trim_end_matches(|last: char| {
            last == ':' || last.is_ascii_digit() && word.contains(':')
        })
    });
    unnumbered.filter(|word| word.contains(['/', '.', '\\']) && !word.contains("://"))
}

/// A prompt to look for exact phrases in. Most stores never ask, so it is split on first use.
pub struct Literal<'a> {
    prompt: &'a str,
    words: OnceCell<Vec<Word>>,
}

impl<'a> Literal<'a> {
    pub fn new(prompt: &'a str) -> Self {
        Self {
            prompt,
            words: OnceCell::new(),
        }
    }

    /// Whether the prompt has the words of `phrase` in a row, whatever their case; with `stemmed`,
    /// whatever their endings too.
    pub fn has(&self, phrase: &str, stemmed: bool) -> bool {
        let wanted = words::words(phrase);
        let same = |(one, other): (&Word, &Word)| {
            if stemmed {
                one.stem == other.stem
            } else {
                one.text == other.text
            }
        };
        let words = self.words.get_or_init(|| words::words(self.prompt));
        // However either side capitalises "TypeScript", it is one word.
        let joined = |words: &[Word]| {
            words
                .iter()
                .map(|word| word.text.as_str())
                .collect::<String>()
        };
        let whole = joined(&wanted);
        !wanted.is_empty()
            && (words
                .windows(wanted.len())
                .any(|window| window.iter().zip(&wanted).all(same))
                || words.iter().any(|word| word.text == whole)
                || words
                    .windows(2)
                    .any(|pair| whole.strip_prefix(&pair[0].text) == Some(&pair[1].text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_command_stands_alone() {
        let prompt = "*review this (*ship), not **bold**, *italic*, 2*x, `int *ptr` or * bullet";
        assert_eq!(star_names(prompt).collect::<Vec<_>>(), ["review", "ship"]);
    }

    #[test]
    fn paths_lose_their_punctuation_and_line_numbers() {
        let prompt = "see @api/new.ts:12:3, `db/v2` and (main.rs). Not https://example.com/a.";
        assert_eq!(
            paths(prompt).collect::<Vec<_>>(),
            ["api/new.ts", "db/v2", "main.rs"]
        );
    }
}
