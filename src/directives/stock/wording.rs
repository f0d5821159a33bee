//! How directives are worded: their clauses, and what makes one doubtful.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::directives::{Document, Sentence};
use crate::markdown::Kind;
use crate::sys::words::has_word;

pub const NEGATIONS: &str = "never|not|no|don't|dont|mustn't|shouldn't|avoid|without";
pub const CONDITIONS: &str =
    "if|when|whenever|where|while|unless|except|only|after|during|once|otherwise|until";
pub const HEDGES: &str = "prefer|prefers|preferred|preferably|recommend|recommends|recommended|optional|optionally|consider|may|\
    can|could|might|ideally|try|aim|usually|typically|generally|often|encouraged|suggested|as needed|\
    possible|applicable|appropriate|relevant|loosely|roughly|helpful";
/// Conditions that every commit, edit or command meets.
static ALWAYS_MET: Form = Form::new(
    r"\b(when|while|after|if you are) (you )?(writing|making|creating|crafting|preparing|opening|committing|contributing|working|coding|editing|changing|modifying|implementing|finishing|completing|done)( (or|adding|on|in|to|with|a|an|any|the|this|your|new|all|git|commits?|code|changes?|pull requests?|prs?|project|repo|repository|codebase|messages?|titles?|work|task))*( ?[,:]|$)",
);
/// Headings and lead-ins of text that is not a standing instruction.
const ASIDES: &str = "example|examples|troubleshooting|deprecated|legacy|historic|history|changelog|learnings|\
    optional|recommended|faq|release|releases|releasing|debugging|todo|roadmap|template|prompt|\
    exception|exceptions|allowed|users|macos|windows";
/// Under these, only a ban means what it says.
const FAULTS: &str = "avoid|bad|wrong|incorrect|anti-patterns|antipatterns|mistakes|don'ts|donts";

const PARTS: [(&str, &str); 4] = [
    (
        "<END>",
        r"(?:$|,? (?:because|as|since|so|to (?:avoid|ensure|keep|prevent|catch|verify|maintain|make))\b|, (?:and )?(?:use|run|always|prefer|instead|it|it's|they|they're|this|these|which|ever|even)\b)",
    ),
    (
        "<UNASKED>",
        r",? (?:(?:unless|without|until) (?:(?:you|are|you're|the|a|an|user|user's|i|is|being|been|first|prior|explicit|explicitly|specifically|directly|otherwise) )*(?:ask\w*|request\w*|instruct\w*|told|permission|approv\w*|consent|confirm\w*)(?: (?:to|do|so|by|from|the|user|for|it|first|you|otherwise))*)",
    ),
    (
        "<NEVER>",
        r"(?:(?:please|you|agents?|claude|also|absolutely|and|but|so|we) )*(?:never|do not|don'?t|must not|mustn't|must never|should never|should not|shall not)(?: ever)?",
    ),
    ("<CODE>", r"`\d+"),
];

/// A regex over shapes, compiled when it is first used. It may hold the names of `PARTS`.
pub struct Form(&'static str, OnceLock<Option<Regex>>);

impl Form {
    pub const fn new(pattern: &'static str) -> Self {
        Self(pattern, OnceLock::new())
    }

    /// The first `N` groups of the first match. One that took no part is empty.
    pub fn groups<'s, const N: usize>(&self, shape: &'s str) -> Option<[&'s str; N]> {
        let found = self.regex()?.captures(shape.as_bytes())?;
        let group = |place: usize| found.get(place + 1).and_then(|own| shape.get(own.range()));
        Some(std::array::from_fn(|place| {
            group(place).unwrap_or_default()
        }))
    }

    pub fn fits(&self, shape: &str) -> bool {
        self.regex()
            .is_some_and(|own| own.is_match(shape.as_bytes()))
    }

    pub fn removed_from(&self, shape: &str) -> String {
        let rest = self
            .regex()
            .map(|own| own.replace_all(shape.as_bytes(), b""));
        String::from_utf8_lossy(&rest.unwrap_or_default()).into_owned()
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            let expand = |text: String, (name, part): &(&str, &str)| text.replace(name, part);
            let pattern = PARTS.iter().fold(self.0.to_owned(), expand);
            let built = RegexBuilder::new(&pattern).unicode(false).build();
            debug_assert!(built.is_ok(), "{built:?}");
            built.ok()
        };
        self.1.get_or_init(compile).as_ref()
    }
}

/// Whether `shape` has one of the words or phrases, which are separated by `|`.
pub fn mentions(shape: &str, choices: &str) -> bool {
    choices.split('|').any(|choice| has_word(shape, choice))
}

/// Whether `shape` opens with one of the words or phrases.
pub fn opens_with(shape: &str, choices: &str) -> bool {
    let rests = choices.split('|').filter_map(|own| shape.strip_prefix(own));
    { rests }.any(|rest| !rest.starts_with(|next: char| next.is_ascii_alphanumeric()))
}

/// Whether the words make what they say depend on something, or leave it to taste.
pub fn is_qualified(shape: &str) -> bool {
    mentions(shape, HEDGES)
        || mentions(shape, CONDITIONS) && mentions(&ALWAYS_MET.removed_from(shape), CONDITIONS)
}

/// A part of a sentence that can stand alone: between colons, semicolons or dashes, or in brackets.
pub struct Clause {
    pub shape: String,
    /// The clauses before it, such as a label.
    pub before: String,
    /// No other clause puts a condition on it.
    pub is_unconditional: bool,
}

pub fn clauses(document: &Document, sentence: &Sentence) -> Vec<Clause> {
    let mut parts: Vec<String> = Vec::new();
    for part in split_outside_brackets(&sentence.shape) {
        let (main, asides) = without_brackets(part);
        parts.extend(std::iter::once(main).chain(asides));
    }
    let listed_as_banned = || {
        let lead = document.above(sentence).next()?;
        ban_label(&lead.shape).filter(|_| document.passage(sentence).kind == Kind::Item)
    };
    let clause = |(place, part): (usize, &String)| {
        let (before, after) = (parts[..place].join(": "), &parts[place + 1..]);
        let verb = ban_label(&before).or_else(|| listed_as_banned().filter(|_| place == 0));
        let is_negated = opens_with(part, NEGATIONS) || opens_with(part, "do not");
        let shape = match verb.filter(|_| !is_negated) {
            Some("") if part.starts_with('`') => format!("never use {part}"),
            Some("") => format!("never {part}"),
            Some(verb) => format!("never {verb} {part}"),
            None => in_active_voice(part).unwrap_or_else(|| part.clone()),
        };
        let restricts = |later: &String| {
            (opens_with(later, CONDITIONS) && !UNASKED.fits(later))
                || opens_with(later, "but|in|for|outside|other than")
                || mentions(
                    later,
                    "except|ok|okay|fine|allowed|acceptable|permitted|exempt",
                )
        };
        Clause {
            is_unconditional: !is_qualified(&before)
                && !opens_with(&before, "in|for|on|inside|within")
                && !after.iter().any(restricts),
            shape,
            before,
        }
    };
    parts.iter().enumerate().map(clause).collect()
}

static UNASKED: Form = Form::new(r"^(?:unless|until) .*\b(?:ask|request|instruct|told)");

static PASSIVE: Form = Form::new(
    r"^((?:(?:the|all|files|in|under) )*<CODE>(?: directory| folder| file)?) (?:(?:must|should) (?:not|never) be (?:manually |directly )?(edited|modified)|(?:is|are) (?:strictly )?(?:forbidden|banned|prohibited))( by hand| manually| directly)?$",
);

/// "`gen/` must not be edited" as "never edit `gen/`", and "`X` is forbidden" as "never use `X`".
fn in_active_voice(shape: &str) -> Option<String> {
    mentions(shape, "edited|modified|forbidden|banned|prohibited").then_some(())?;
    let [name, edited, manner] = PASSIVE.groups(shape)?;
    let verb = if edited.is_empty() { "use" } else { "edit" };
    Some(format!("never {verb} {name}{manner}"))
}

/// The verb of a label that bans what follows it: "edit" for "Do not edit", and "" for "Never".
fn ban_label(shape: &str) -> Option<&'static str> {
    let words = shape.split([' ', ':', ',']).filter(|word| !word.is_empty());
    let is_ban = |word| opens_with(word, "never|not|don't|donts|forbidden|prohibited|banned");
    words.clone().any(is_ban).then_some(())?;
    let mut verbs = ["run", "use", "edit", "modify", "touch"].into_iter();
    let verb = verbs.find(|verb| has_word(shape, verb));
    let is_filler = |word| {
        mentions(
            word,
            "you|must|do|what|to|things|this|these|the|following|strictly|absolutely|commands|actions|ever",
        ) || verb.is_some_and(|verb| {
            word == verb || mentions(word, "generated|files|code|manually|directly|by|hand")
        })
    };
    let is_label = { words }.all(|word| is_ban(word) || is_filler(word));
    is_label.then(|| verb.unwrap_or_default())
}

pub fn split_outside_brackets(shape: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, sign) in shape.char_indices() {
        depth = (depth + usize::from(sign == '(')).saturating_sub(usize::from(sign == ')'));
        let mut marks = [": ", "; ", " - ", " -- ", "|"].into_iter();
        let mark = marks.find(|mark| depth == 0 && at >= start && shape[at..].starts_with(mark));
        if let Some(mark) = mark {
            parts.push(&shape[start..at]);
            start = at + mark.len();
        }
    }
    parts.push(&shape[start..]);
    let trimmed = parts.into_iter().map(|part| part.trim_matches([' ', '.']));
    trimmed.filter(|part| !part.is_empty()).collect()
}

/// The words outside brackets, and those in each pair.
pub fn without_brackets(shape: &str) -> (String, Vec<String>) {
    let (mut main, mut asides, mut rest) = (String::new(), Vec::new(), shape);
    while let Some((before, open)) = rest
        .split_once(" (")
        .or_else(|| Some(("", rest.strip_prefix('(')?)))
    {
        let (aside, after) = open.split_once(')').unwrap_or((open, ""));
        main += before;
        asides.extend(split_outside_brackets(aside).into_iter().map(str::to_owned));
        rest = after;
    }
    ((main + rest).trim().to_owned(), asides)
}

/// Whether what stands around a sentence makes it less than a rule for the whole of its file's scope.
pub fn is_doubtful_place(document: &Document, sentence: &Sentence) -> bool {
    let passage = document.passage(sentence);
    let neighbours = document.sentences_of(sentence.passage);
    let place = neighbours.partition_point(|own| own.span.start < sentence.span.start);
    let sets_a_case = |own: &Sentence| {
        opens_with(&own.shape, "if|when|for|in|on") && !ALWAYS_MET.fits(&own.shape)
    };
    let carves_out = |own: &Sentence| {
        opens_with(&own.shape, "except|unless|however|but|only")
            || mentions(&own.shape, "exception|exceptions") && !own.code.is_empty()
    };
    let narrows = |own: &Sentence| {
        let names_folder = own.code.iter().any(|code| code.ends_with('/'));
        let is_for_some = opens_with(&own.shape, "for|in|on|to")
            && !mentions(&own.shape, "agents|agent|ai|claude|all|every|this|general");
        let is_fault = mentions(&own.shape, FAULTS) && !mentions(&sentence.shape, NEGATIONS);
        !document.is_title(own)
            && (is_qualified(&own.shape)
                || mentions(&own.shape, ASIDES)
                || is_fault
                || is_for_some
                || names_folder)
    };
    // A dated line is an entry of a log, which says what happened.
    let is_dated = neighbours[0]
        .shape
        .bytes()
        .take(10)
        .filter(u8::is_ascii_digit)
        .count()
        == 8;
    is_dated
        || passage.is_header
        || sentence.commands.is_empty()
            && (neighbours[..place].last().is_some_and(sets_a_case)
                || neighbours.get(place + 1).is_some_and(carves_out))
        || document.above(sentence).any(narrows)
}

pub fn is_directive(document: &Document, sentence: &Sentence) -> bool {
    const DUTIES: &str = "never|always|must|do not|don't|should|shall|avoid|ensure|make sure|required|mandatory|\
        forbidden|prohibited|banned|bans|prefer|instead of|rather than|before committing|before pushing|\
        jamais|toujours|obligatoire|nunca|siempre|sempre|niemals|immer";
    const IMPERATIVES: &str = "use|run|keep|follow|write|add|put|place|name|prefix|include|update|limit|no|only|before|after";
    const IN_OTHER_SCRIPTS: [&str; 12] = [
        "禁止",
        "必须",
        "不要",
        "必ず",
        "必須",
        "しない",
        "ならない",
        "こと",
        "반드시",
        "금지",
        "всегда",
        "никогда",
    ];
    let is_imperative = |part: &&str| opens_with(part, IMPERATIVES);
    let is_under_rules = || {
        let lead = document.above(sentence).next().map_or("", |own| &own.shape);
        ban_label(lead).is_some() || mentions(lead, "rules|conventions|guidelines|style|standards")
    };
    match document.passage(sentence).kind {
        Kind::Code(_) => mentions(&sentence.shape, DUTIES),
        Kind::Heading(_) => mentions(&sentence.shape, "never|always|must|do not|before"),
        ref kind => {
            mentions(&sentence.shape, DUTIES)
                || split_outside_brackets(&sentence.shape)
                    .iter()
                    // After a command, the words say what it does.
                    .take(if sentence.shape.starts_with('`') {
                        0
                    } else {
                        2
                    })
                    .any(is_imperative)
                || sentence.shape.contains("?")
                    && IN_OTHER_SCRIPTS
                        .iter()
                        .any(|cue| sentence.text.contains(cue))
                || *kind == Kind::Item && is_under_rules()
        }
    }
}
