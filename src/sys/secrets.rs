//! Finding credentials in text, in one pass over its words and with no regex to compile.

use std::ops::Range;

pub const REDACTED: &str = "[redacted]";
/// How far past a name its value is looked for, which keeps the scan linear.
const MAX_VALUE_CHARS: usize = 1024;

/// Each issuer's prefix, the fewest characters that follow it, and what it is.
const PREFIXES: [(&[&str], usize, &str); 14] = [
    (&["sk-ant-"], 20, "an Anthropic API key"),
    (&["sk-"], 20, "an API key"),
    (
        &["sk_live_", "rk_live_", "sk_test_", "whsec_"],
        16,
        "a Stripe secret",
    ),
    (
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        20,
        "a GitHub token",
    ),
    (&["glpat-"], 20, "a GitLab token"),
    (
        &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"],
        16,
        "a Slack token",
    ),
    (&["AKIA", "ASIA"], 16, "an AWS access key"),
    (&["AIza", "GOCSPX-", "ya29."], 24, "a Google credential"),
    (&["npm_"], 32, "an npm token"),
    (&["pypi-"], 40, "a PyPI token"),
    (&["hf_"], 30, "a Hugging Face token"),
    (&["SG."], 40, "a SendGrid key"),
    (&["sbp_", "sb_secret_"], 20, "a Supabase secret"),
    (&["eyJ"], 60, "a JSON web token"),
];
const SECRET_NAMES: [&str; 12] = [
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "token",
    "apikey",
    "secretkey",
    "accesskey",
    "privatekey",
    "credential",
    "credentials",
];
const STAND_INS: [&str; 10] = [
    "example",
    "xxxx",
    "your",
    "placeholder",
    "changeme",
    "redacted",
    "dummy",
    "...",
    "…",
    "***",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    pub range: Range<usize>,
    /// Completes "this looks like".
    pub kind: &'static str,
    /// False for what is worth hiding but too doubtful to report, such as a local password.
    pub certain: bool,
}

/// The secrets in `text`, in order and without overlap.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found: Vec<Secret> = Vec::new();
    let mut at = 0;
    while let Some(skipped) = text[at..].find(is_token_char) {
        let start = at + skipped;
        let end = text.len() - text[start..].trim_start_matches(is_token_char).len();
        let word = start..start + text[start..end].trim_end_matches('.').len();
        let secret = private_key(text, start)
            .or_else(|| issued_token(text, &word))
            .or_else(|| url_password(text, end))
            .or_else(|| named_value(text, &word))
            .or_else(|| random_token(text, &word));
        at = secret
            .as_ref()
            .map_or(end, |secret| secret.range.end.max(end));
        found.extend(secret);
    }
    found
}

/// `text` with everything that may be a secret replaced.
pub fn redact(text: &str) -> String {
    let (mut clean, mut at) = (String::new(), 0);
    for secret in find(text) {
        clean += &text[at..secret.range.start];
        clean += REDACTED;
        at = secret.range.end;
    }
    clean + &text[at..]
}

fn is_token_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.+".contains(character)
}

fn end_of(text: &str, start: usize, stops: impl Fn(char) -> bool) -> usize {
    let kept = text[start..]
        .chars()
        .take(MAX_VALUE_CHARS)
        .take_while(|own| !stops(*own));
    start + kept.map(char::len_utf8).sum::<usize>()
}

fn private_key(text: &str, start: usize) -> Option<Secret> {
    let rest = text[start..].strip_prefix("-----BEGIN ")?;
    let (label, body) = rest.split_once("-----")?;
    if !label.contains("PRIVATE KEY") {
        return None;
    }
    let material = &body[..body.find("-----").unwrap_or(body.len())];
    Some(Secret {
        range: start..text.len() - body.len() + material.len(),
        kind: "a private key",
        certain: material
            .split_whitespace()
            .take(8)
            .any(|line| line.len() >= 40 && is_random(line)),
    })
}

fn issued_token(text: &str, word: &Range<usize>) -> Option<Secret> {
    let token = &text[word.clone()];
    PREFIXES.iter().find_map(|(prefixes, length, kind)| {
        let rest = prefixes
            .iter()
            .find_map(|prefix| token.strip_prefix(prefix))?;
        let worded = !rest.contains(|own: char| own.is_ascii_digit() || own.is_ascii_uppercase());
        (rest.len() >= *length && !worded).then(|| Secret {
            range: word.clone(),
            kind,
            certain: !is_stand_in(rest) && !token.contains("_test_"),
        })
    })
}

/// The password of `scheme://user:password@host`, where the scheme ends at `scheme_end`.
fn url_password(text: &str, scheme_end: usize) -> Option<Secret> {
    let start = scheme_end + text[scheme_end..].starts_with("://").then_some(3)?;
    let end = end_of(text, start, |own| {
        own.is_whitespace() || "/`\"'".contains(own)
    });
    let (login, host) = text[start..end].rsplit_once('@')?;
    let (user, password) = login.split_once(':').filter(|(_, own)| !own.is_empty())?;
    let local = !host.contains('.') || host.starts_with("127.") || is_stand_in(host);
    let usual = password == user || ["pass", "password", "secret"].contains(&password);
    Some(Secret {
        range: start + user.len() + 1..start + login.len(),
        kind: "a password in a URL",
        certain: !local && !usual && !is_stand_in(password),
    })
}

/// The value of `DB_PASSWORD=value`, `"apiKey": "value"`, `Bearer value` or "the password is value".
fn named_value(text: &str, word: &Range<usize>) -> Option<Secret> {
    let name = text[word.clone()]
        .replace(['_', '-'], "")
        .to_ascii_lowercase();
    let telling = name == "bearer" || SECRET_NAMES.iter().any(|own| name.ends_with(own));
    let last_part = text[word.clone()].rsplit(['_', '-']).next()?;
    if !telling && !last_part.eq_ignore_ascii_case("key") {
        return None;
    }
    let after = text[word.end..].trim_start_matches(['"', '\'', '`', '*', ' ', '\t']);
    let assigned = after.starts_with(['=', ':']);
    let after = after.strip_prefix("is ").unwrap_or(after);
    let opened = after.trim_start_matches(['=', ':', '*', ' ', '\t']);
    let quote = opened.chars().next().filter(|own| "\"'`".contains(*own));
    let start = text.len() - opened.len() + usize::from(quote.is_some());
    let end = end_of(text, start, |own| match quote {
        Some(quote) => own == quote || own == '\n',
        None => own.is_whitespace() || "\"'`,;&:=".contains(own),
    });
    let value = text[start..end].trim_end_matches(['.', ')', '?']);
    let plain_word = value.chars().all(|own| own.is_alphabetic() || own == '-');
    let stated = (assigned || quote.is_some()) && telling;
    let reference = value.starts_with(['$', '<', '{']) || value.contains("env.");
    if let Some(issued) = issued_token(text, &(start..start + value.len())) {
        return Some(issued);
    }
    (value.len() >= 4 && !reference && (stated || !plain_word && value.len() >= 6)).then(|| {
        Secret {
            range: start..start + value.len(),
            kind: "a password or key",
            certain: telling && value.len() >= 16 && is_random(value) && !is_stand_in(value),
        }
    })
}

fn random_token(text: &str, word: &Range<usize>) -> Option<Secret> {
    (word.len() >= 24 && is_random(&text[word.clone()])).then(|| Secret {
        range: word.clone(),
        kind: "a token",
        certain: false,
    })
}

/// Names and words seldom change between digits, small letters and capitals; generated text does.
fn is_random(value: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let pairs = value.as_bytes().windows(2);
    let alphanumeric = pairs.filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    let changes = alphanumeric
        .filter(|pair| class(pair[0]) != class(pair[1]))
        .count();
    value.bytes().filter(u8::is_ascii_digit).count() >= 2
        && !value.contains([' ', '('])
        && changes * 10 >= value.len() * 3
}

fn is_stand_in(value: &str) -> bool {
    let value = value.to_lowercase();
    value.starts_with(['$', '<', '{', '[', '%']) || STAND_INS.iter().any(|own| value.contains(own))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Put together here so that no scanner takes this file for a leak.
    const NOISE: &str = "q7Zr2Lm9Xc4Vb8Nk1Pw6Ty3Hd5Gs0Jf7Ua2E";

    fn reported(text: &str) -> Vec<&str> {
        let certain = find(text).into_iter().filter(|secret| secret.certain);
        certain.map(|secret| &text[secret.range]).collect()
    }

    #[test]
    fn real_credentials_are_reported_exactly() {
        for prefix in ["sk-ant-api03-", "ghp_", "sk_live_", "xoxb-", "AIza"] {
            let token = format!("{prefix}{NOISE}");
            assert_eq!(
                reported(&format!("use `{token}`, or {token}.")),
                [&token, &token]
            );
        }
        for frame in [
            "API_KEY=@",
            "\"clientSecret\": \"@\"",
            "Authorization: Bearer @",
        ] {
            assert_eq!(reported(&frame.replace('@', NOISE)), [NOISE], "{frame}");
        }
        assert_eq!(reported("postgres://app:h@rd1@db.shop.io/main"), ["h@rd1"]);
        let key = format!("-----BEGIN RSA PRIVATE KEY-----\n{NOISE}{NOISE}\n");
        assert_eq!(reported(&key), [&key]);
    }

    #[test]
    fn doubtful_values_are_hidden_but_not_reported() {
        for (text, hidden) in [
            (
                "the password is hunter2, not that",
                "the password is [redacted], not that",
            ),
            ("PGPASSWORD=swordfish psql", "PGPASSWORD=[redacted] psql"),
            (
                "password: \"correct horse\" ok",
                "password: \"[redacted]\" ok",
            ),
            (
                "redis://:abc@localhost:6379",
                "redis://:[redacted]@localhost:6379",
            ),
            (
                "try 9f86d081884c7d659a2feaa0c55ad015 now",
                "try [redacted] now",
            ),
            ("KEY=your-key-goes-here-1", "KEY=[redacted]"),
        ] {
            assert_eq!(redact(text), hidden);
            assert_eq!(reported(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for text in [
            "the token is stored in the keychain, and the password reset is by email",
            "API_KEY=$API_KEY and token: <your token>, sk-learn-compatible-estimators-only",
            "see src/components/OAuth2CallbackHandlerV2Provider.tsx at https://a.dev:8080/x@y",
            "2026-03-02-add-invoice-numbers-to-ledger.sql, пароль",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
