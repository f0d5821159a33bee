//! A rule's regex. Compiling one costs more than the rest of a hook, so a literal test comes first.

use once_cell::sync::OnceCell;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ast::{self, AssertionKind, Ast, RepetitionKind, RepetitionRange};
use serde::{Deserialize, Serialize};

pub const MAX_REGEX_BYTES: usize = 4096;

/// `^` and `$` match at each line.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TextPattern {
    pub value: String,
    /// In the rules file.
    pub line: usize,
    /// Every match holds one text from each group. They are in ASCII lower case.
    literals: Vec<Vec<String>>,
    matches_anything: bool,
    #[serde(skip)]
    for_ascii: OnceCell<Option<Regex>>,
    #[serde(skip)]
    for_unicode: OnceCell<Option<Regex>>,
}

impl PartialEq for TextPattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.value, self.line) == (&other.value, other.line)
    }
}

impl Eq for TextPattern {}

/// A text that many patterns are tried on.
pub struct Haystack<'t> {
    pub text: &'t str,
    lower: OnceCell<String>,
}

impl<'t> Haystack<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            lower: OnceCell::new(),
        }
    }
}

impl TextPattern {
    /// The error completes a sentence that starts with the key's name.
    pub fn new(value: &str, line: usize) -> Result<Self, String> {
        if value.len() > MAX_REGEX_BYTES {
            return Err(format!("is over the limit of {MAX_REGEX_BYTES} bytes"));
        }
        let invalid = |fault: &dyn std::fmt::Display| {
            let advice = match ["(?=", "(?!", "(?<=", "(?<!"]
                .iter()
                .any(|look| value.contains(look))
            {
                true => "narrow the rule with Paths or Except, or match what must not be there",
                false => "a backslash makes a sign such as ( or * plain",
            };
            format!("is not a valid regex ({fault}; {advice})")
        };
        let tree = ast::parse::Parser::new()
            .parse(value)
            .map_err(|error| invalid(error.kind()))?;
        let meaning = regex_syntax::hir::translate::Translator::new()
            .translate(value, &tree)
            .map_err(|error| invalid(error.kind()))?;
        if let Some(sign) = stray_anchor(&tree) {
            return Err(format!(
                "can never match (`{sign}` is the edge of a line; the sign itself is `\\{sign}`)"
            ));
        }
        Ok(Self {
            value: value.to_owned(),
            line,
            literals: literals(&tree),
            matches_anything: meaning.properties().minimum_len() == Some(0)
                && meaning.properties().look_set().is_empty(),
            for_ascii: OnceCell::new(),
            for_unicode: OnceCell::new(),
        })
    }

    /// Whether the text has the literals that any match needs.
    pub fn may_match(&self, haystack: &Haystack) -> bool {
        let lower = haystack
            .lower
            .get_or_init(|| haystack.text.to_ascii_lowercase());
        let occurs = |literal: &String| lower.contains(literal.as_str());
        self.literals.iter().all(|group| group.iter().any(occurs))
    }

    /// The regex, for this text or a part of it, unless it cannot match there.
    pub fn for_text(&self, haystack: &Haystack) -> Option<&Regex> {
        self.may_match(haystack).then_some(())?;
        let compile = |unicode| {
            RegexBuilder::new(&self.value)
                .multi_line(true)
                .unicode(unicode)
                .build()
                .ok()
        };
        // On ASCII both forms agree, and Unicode's classes are most of the cost of compiling.
        let ascii = (haystack.text.is_ascii() && self.value.is_ascii())
            .then(|| self.for_ascii.get_or_init(|| compile(false)).as_ref());
        ascii
            .flatten()
            .or_else(|| self.for_unicode.get_or_init(|| compile(true)).as_ref())
    }

    pub fn is_in(&self, haystack: &Haystack) -> bool {
        self.for_text(haystack)
            .is_some_and(|regex| regex.is_match(haystack.text.as_bytes()))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.is_in(&Haystack::new(text))
    }

    pub fn matches_anything(&self) -> bool {
        self.matches_anything
    }

    /// Every match holds a line break.
    pub fn spans_lines(&self) -> bool {
        let breaks = |group: &Vec<String>| group.iter().all(|literal| literal.contains('\n'));
        self.literals.iter().any(breaks)
    }

    /// The first match, within one line unless the pattern spans lines.
    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        let regex = self.for_text(&Haystack::new(text))?;
        let find = |part: &'t str| part.get(regex.find(part.as_bytes())?.range());
        match self.spans_lines() {
            true => find(text),
            false => text.lines().find_map(find),
        }
    }

    /// Its syntax is sound, but compiling it has failed.
    pub fn proved_too_large(&self) -> bool {
        self.for_unicode.get().is_some_and(Option::is_none)
    }
}

/// A `$` before a letter, as in `$HOME`, or a `^` after one.
fn stray_anchor(tree: &Ast) -> Option<char> {
    let Ast::Concat(parts) = tree else {
        return None;
    };
    let is_sign =
        |part: &Ast| matches!(part, Ast::Literal(own) if !own.c.is_whitespace() || own.c == ' ');
    let is = |part: &Ast, kind| matches!(part, Ast::Assertion(own) if own.kind == kind);
    parts.asts.windows(2).find_map(|pair| match pair {
        [one, next] if is(one, AssertionKind::EndLine) && is_sign(next) => Some('$'),
        [one, next] if is_sign(one) && is(next, AssertionKind::StartLine) => Some('^'),
        _ => None,
    })
}

fn literals(tree: &Ast) -> Vec<Vec<String>> {
    // A letter outside ASCII may match in another case, which ASCII lower case would not show.
    let plain = |part: &Ast| match part {
        Ast::Literal(literal) if literal.c.is_ascii() => Some(literal.c.to_ascii_lowercase()),
        Ast::Literal(literal) if !literal.c.is_lowercase() && !literal.c.is_uppercase() => {
            Some(literal.c)
        }
        _ => None,
    };
    match tree {
        Ast::Literal(_) => Vec::from_iter(plain(tree).map(|letter| vec![letter.to_string()])),
        Ast::Group(group) => literals(&group.ast),
        Ast::Repetition(repeated) => match repeated.op.kind {
            RepetitionKind::OneOrMore
            | RepetitionKind::Range(
                RepetitionRange::Exactly(1..)
                | RepetitionRange::AtLeast(1..)
                | RepetitionRange::Bounded(1.., _),
            ) => literals(&repeated.ast),
            _ => Vec::new(),
        },
        Ast::Concat(parts) => parts
            .asts
            .chunk_by(|one, next| plain(one).is_some() && plain(next).is_some())
            .flat_map(|run| match run {
                [only] => literals(only),
                run => vec![vec![run.iter().filter_map(plain).collect()]],
            })
            .collect(),
        Ast::Alternation(choices) => {
            let shortest = |group: &Vec<String>| group.iter().map(String::len).min();
            let rarest = |choice| literals(choice).into_iter().max_by_key(shortest);
            let groups: Option<Vec<_>> = choices.asts.iter().map(rarest).collect();
            Vec::from_iter(groups.map(|groups| groups.concat()))
        }
        _ => Vec::new(),
    }
}
