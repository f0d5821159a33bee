//! Well-known conventions for commit messages and the titles of pull requests.

use super::Reading;
use super::wording::{Clause, Form, HEDGES, NEGATIONS, is_qualified, mentions, opens_with};
use crate::directives::{Checks, Sentence};
use crate::store::rule::Key;

const CONVENTIONAL: &str = "conventional";
const TYPE_PREFIX: &str =
    r"\A(feat|fix|chore|docs|refactor|test|style|perf|build|ci)(\([^)]*\))?!?: ";
const CAPITAL: &str = r"^([^a-z]|\S+: )";
const LOWER_CASE: &str = r"^([^:]*: |[^:A-Z][^:]*$)([^A-Z]|[A-Z]\w*[A-Z]|$)";
const ANY_CO_AUTHOR: &str = r"(?i)^\s*co-authored-by:";
const AI_CO_AUTHOR: &str =
    r"(?i)^\s*co-authored-by:.*(claude|anthropic|copilot|codex|openai|cursor)";
const AI_FOOTER: &str = r"(?i)generated (with|by) \[?(claude|copilot|codex|cursor)";
const OTHER_SCRIPTS: &str =
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Cyrillic}\p{Arabic}\p{Thai}]";
const SUBJECTS: &str = "subject|subjects|first line|summary|title|titles|header|headline";
const COMMITS: &str = "commit|commits|committing";
const PULL_REQUESTS: &str = "pr|prs|pull request|pull requests";

static LENGTH: Form = Form::new(
    r"(?:(?:<=?|\b(?:max|maximum|under|below|within|at most|up to|less than|fewer than|more than|longer than|exceed|limit\b.*\bto|limited to)\.?:?(?: of)?) ?(\d{2,3})[ -]?char|\b(\d{2,3})[ -]?char\w*(?: \w+){0,2} (?:or less|or fewer|max|maximum|limit)\b)",
);
static TEMPLATE: Form =
    Form::new(r"^<?type>?(?:\(<?scope>?\)|\[\(?(?:optional )?scope\)?\])?!?: \S");
static NOT_CONVENTIONAL: Form = Form::new(
    r"^(?:<NEVER> (?:use|follow)|no) (?:the )?conventional[- ]commits?(?: (?:format|style|prefixes|messages))?<END>",
);
static ASKED: Form = Form::new(
    r"^(?:(?:the|a) )?conventional[- ]commits?(?: \w+){0,3}$|\b(?:use|uses|using|follow|follows|following|adhere|write|must|should|enforced?|required?|with)\b",
);
static MAY_NOT_HOLD: Form = Form::new(
    r"^(?:git )?(?:commits|commit messages|messages) (?:must|should) (?:not|never) (?:contain|include|have|mention)\b",
);

pub fn read(reading: Reading, clause: &Clause) -> Vec<Checks> {
    let shape = clause.shape.as_str();
    let Some(audience) = audience(reading, clause) else {
        return Vec::new();
    };
    let mut found = Vec::from_iter(convention(reading, clause));
    if !is_qualified(&clause.before) && !is_qualified(&shape.replace("only", "")) {
        found.extend(trailers(reading, clause));
        found.extend(
            shape
                .split(", ")
                .flat_map(|part| subject(reading, clause, part)),
        );
        let is_english =
            mentions(shape, "in english") && mentions(shape, "message|messages|commits|titles");
        found.extend(
            (is_english && !mentions(shape, "or|not"))
                .then(|| (Key::ForbidMessage, OTHER_SCRIPTS.into())),
        );
    }
    let with_audience = |check: (Key, String)| match (check.0, audience) {
        (Key::RequireMessage, _) | (_, "commit") => vec![check],
        _ => vec![check, (Key::For, audience.to_owned())],
    };
    found.into_iter().map(with_audience).collect()
}

/// Which messages the clause is about, by the nearest words that name any.
fn audience(reading: Reading, clause: &Clause) -> Option<&'static str> {
    let own = clause
        .shape
        .replace("conventional commits", "")
        .replace("conventional commit", "");
    let is_titles = |shape: &str| mentions(shape, PULL_REQUESTS) && mentions(shape, "title|titles");
    let above = reading
        .document
        .above(reading.sentence)
        .take(3)
        .map(|own| own.shape.as_str());
    let named = [own.as_str(), &clause.before]
        .into_iter()
        .enumerate()
        .chain(above.map(|shape| (2, shape)));
    let mut audiences = named.filter_map(|(distance, shape)| {
        match (mentions(shape, COMMITS), mentions(shape, PULL_REQUESTS)) {
            (true, true) if distance < 2 => Some("commit, pr"),
            (true, _) => Some("commit"),
            (false, true) if distance < 2 || is_titles(shape) || mentions(&own, "title|titles") => {
                Some("pr")
            }
            _ => None,
        }
    });
    let code = reading.sentence.code.join(" ").to_lowercase();
    let is_only_of_commits = |words: &str| {
        mentions(
            words,
            "conventional commit|conventional commits|co-authored-by|co-author|signed-off-by",
        )
    };
    audiences.next().or_else(|| {
        (is_only_of_commits(&clause.shape) || is_only_of_commits(&code)).then_some("commit")
    })
}

fn convention(reading: Reading, clause: &Clause) -> Option<(Key, String)> {
    let (shape, document, sentence) = (clause.shape.as_str(), reading.document, reading.sentence);
    let is_named = mentions(
        &shape.replace('-', " "),
        "conventional commit|conventional commits|conventional format|conventional prefixes",
    );
    let is_shown = || {
        sentence
            .code_in(shape)
            .any(|code| code.contains("type") && TEMPLATE.fits(code))
    };
    (is_named || is_shown()).then_some(())?;
    if NOT_CONVENTIONAL.fits(shape) {
        return clause
            .is_unconditional
            .then(|| (Key::ForbidMessage, TYPE_PREFIX.into()));
    }
    // A project that puts an emoji or a ticket first has a convention of its own.
    let heading = document.passage(sentence).heading;
    let mut section = document
        .sentences
        .iter()
        .filter(|own| document.passage(own).heading == heading);
    let has_more = section.any(|own| {
        mentions(&own.shape, "emoji|emojis|gitmoji") && !mentions(&own.shape, NEGATIONS)
    });
    let is_hedged = |words: &str| {
        is_qualified(words)
            || mentions(
                words,
                "or|mix|mixes|mixed|mostly|some|many|favors|like|similar|inspired|welcome",
            )
    };
    let asides = super::wording::without_brackets(&sentence.shape).1;
    let is_sure = !has_more
        && !is_hedged(shape)
        && !is_qualified(&clause.before)
        && !asides
            .iter()
            .any(|own| opens_with(own, HEDGES) || opens_with(own, "if|when|where|not"))
        && !mentions(shape, NEGATIONS)
        && (!is_named || ASKED.fits(shape));
    is_sure.then(|| (Key::Subject, CONVENTIONAL.into()))
}

/// `part` is one of the clause's items, as in "capitalize subject, no trailing period".
fn subject(reading: Reading, clause: &Clause, part: &str) -> Option<(Key, String)> {
    let lead = reading
        .document
        .above(reading.sentence)
        .next()
        .map_or("", |own| &own.shape);
    let is_of_subject = |shape: &str| mentions(shape, SUBJECTS);
    let nearest = [part, &clause.shape, &clause.before, lead]
        .into_iter()
        .find(|own| is_of_subject(own) || mentions(own, "body|wrap"))?;
    if mentions(nearest, "body|wrap|about|around")
        && !(is_of_subject(part) && part.find("body") > part.find("char"))
        || part.contains('~')
    {
        return None;
    }
    let is_negated = mentions(part, NEGATIONS);
    let pattern = if let Some([before, after]) =
        part.contains("char").then(|| LENGTH.groups(part)).flatten()
    {
        format!("^.{{1,{before}{after}}}$")
    } else if is_negated && mentions(part, "period|periods|full stop") {
        r"[^.]$".to_owned()
    } else if !is_negated && mentions(part, "capitalize|capitalise|capitalized|capital letter") {
        CAPITAL.to_owned()
    } else if !is_negated
        && mentions(part, "lowercase|lower case|lower-case")
        && mentions(part, "start|starts|begin")
    {
        LOWER_CASE.to_owned()
    } else {
        return None;
    };
    Some((Key::Subject, pattern))
}

fn trailers(reading: Reading, clause: &Clause) -> Vec<(Key, String)> {
    let code: Vec<&str> = reading.sentence.code_in(&clause.shape).collect();
    let words = format!("{} {}", clause.shape, code.join(" ").to_lowercase());
    let names_ai = mentions(
        &reading.sentence.text.to_lowercase(),
        "claude|ai|yourself|agent|assistant|anthropic|copilot|codex|llm",
    );
    let is_co_author = words.contains("co-author") || words.contains("coauthor");
    let is_credit = names_ai
        && mentions(
            &words,
            "attribution|attributions|mention|reference|signature|signatures",
        );
    let is_footer = mentions(&words, "generated with|generated by") && names_ai;
    let forbid = |pattern: &str| (Key::ForbidMessage, pattern.to_owned());
    let order = match clause.shape.split_once(", ") {
        Some((occasion, order)) if opens_with(occasion, "when") => order,
        _ => &clause.shape,
    };
    if opens_with(
        order,
        "never|no|do not|don't|please do not|you must not|must not",
    ) || (is_co_author || is_credit || is_footer) && MAY_NOT_HOLD.fits(order)
    {
        if mentions(&words, "remove|omit|forget|drop|skip|strip|without") {
            return Vec::new();
        }
        let co_author = (is_co_author || is_credit).then(|| {
            forbid(if names_ai {
                AI_CO_AUTHOR
            } else {
                ANY_CO_AUTHOR
            })
        });
        return co_author
            .into_iter()
            .chain((is_credit || is_footer).then(|| forbid(AI_FOOTER)))
            .collect();
    }
    let is_required =
        !mentions(&words, NEGATIONS) && mentions(&words, "must|always|required|every|all|requires");
    let is_sign_off = mentions(
        &words,
        "signed-off-by|signed off|sign-off|signoff|sign off|git commit -s|dco",
    );
    let trailer = match (words.contains("co-authored-by"), is_sign_off) {
        (true, _) => ANY_CO_AUTHOR,
        (false, true) => "^Signed-off-by: ",
        _ => return Vec::new(),
    };
    Vec::from_iter(is_required.then(|| (Key::RequireMessage, trailer.to_owned())))
}

/// Leaves out both of two readings that no message could satisfy together.
pub fn drop_contradictions(found: &mut Vec<(&Sentence, Checks)>) {
    const PAIRS: [[(Key, &str); 2]; 4] = [
        [
            (Key::Subject, CONVENTIONAL),
            (Key::ForbidMessage, TYPE_PREFIX),
        ],
        [(Key::Subject, CAPITAL), (Key::Subject, LOWER_CASE)],
        [
            (Key::RequireMessage, ANY_CO_AUTHOR),
            (Key::ForbidMessage, ANY_CO_AUTHOR),
        ],
        [
            (Key::RequireMessage, ANY_CO_AUTHOR),
            (Key::ForbidMessage, AI_CO_AUTHOR),
        ],
    ];
    let has = |checks: &Checks, (key, value): &(Key, &str)| {
        checks.iter().any(|own| own.0 == *key && own.1 == *value)
    };
    for pair in PAIRS {
        if pair
            .iter()
            .all(|side| found.iter().any(|(_, checks)| has(checks, side)))
        {
            found.retain(|(_, checks)| !pair.iter().any(|side| has(checks, side)));
        }
    }
}
