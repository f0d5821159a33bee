//! Names and the words that they are made of.

/// Whether `word` is in a list that is written with spaces between its items.
pub fn listed(list: &str, word: &str) -> bool {
    // Most words are in no list, and a search says so sooner than a split.
    list.contains(word) && list.split_ascii_whitespace().any(|item| item == word)
}

/// The name in lower case with only its letters and digits, so `Day.js` and `dayjs` are one.
pub fn squeeze(name: &str) -> String {
    // Whole files come here, and a loop with no branch on the bytes is four times as fast.
    let lower = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            byte | 0x20
        } else {
            0
        }
    };
    let mut bytes: Vec<u8> = name.bytes().map(lower).collect();
    let mut length = 0;
    for at in 0..bytes.len() {
        let byte = bytes[at];
        bytes[length] = byte;
        length += usize::from(byte != 0);
    }
    bytes.truncate(length);
    String::from_utf8(bytes).unwrap_or_default()
}

/// Whether `name` squeezes to `key`.
pub fn squeezes_to(name: &str, key: &str) -> bool {
    let kept = name.bytes().filter(u8::is_ascii_alphanumeric);
    kept.map(|byte| byte.to_ascii_lowercase()).eq(key.bytes())
}

/// The lower-case words of a name, split at punctuation and where a capital starts a word.
pub fn split(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|character: char| !character.is_ascii_alphanumeric()) {
        let bytes = part.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let ends_capitals = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase()
                && (!bytes[at - 1].is_ascii_uppercase() || ends_capitals)
            {
                words.push(part[start..at].to_ascii_lowercase());
                start = at;
            }
        }
        if start < part.len() {
            words.push(part[start..].to_ascii_lowercase());
        }
    }
    words
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
}

/// The start of a line: enough to tell it from others, at a cost that a minified file cannot raise.
pub fn head(line: &str) -> &str {
    line.char_indices()
        .nth(200)
        .map_or(line, |(end, _)| &line[..end])
}

/// The word without a plural `s`.
pub fn singular(word: &str) -> &str {
    word.strip_suffix('s')
        .filter(|stem| stem.len() > 2 && !stem.ends_with('s'))
        .unwrap_or(word)
}

/// Whether `text` has `word` with no letter or digit on either side.
pub fn has_word(text: &str, word: &str) -> bool {
    let joins = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_punctuation_and_capitals() {
        assert_eq!(
            split("@scope/XMLHttpRequest_v2"),
            ["scope", "xml", "http", "request", "v2"]
        );
        assert!(squeezes_to("Day.js", &squeeze("dayjs")));
    }
}
