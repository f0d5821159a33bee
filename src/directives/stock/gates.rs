//! "Run `X` before committing": in one sentence, above a list, or as a comment beside the command.

use super::Reading;
use super::commands::{PACKAGE_MANAGERS, has_command_form, program_of};
use super::wording::{Form, NEGATIONS, is_qualified, mentions, opens_with, without_brackets};
use crate::directives::sentence::shape_of;
use crate::directives::{Checks, Sentence};
use crate::markdown::Kind;
use crate::store::rule::Key;
use crate::sys::words::listed;

/// A longer list is a catalogue of what can be run.
const MAX_COMMANDS: usize = 6;
/// Commands that prepare, serve or look, and check nothing.
const NO_CHECKS: &str = "cd source export git gh echo cat ls cp mkdir";
const NO_CHECK_VERBS: &str = "install sync dev start serve watch up activate setup init";

static GATE: Form = Form::new(
    r"^(.*?)\b(?:before|prior to) (?:(?:you|each|every|any|a|an|the|making|creating|opening|sending|raising|filing|changes or) )*((?:commit\w*|push\w*|submit\w*|submission|prs?\b|pull requests?)(?:(?: or | and |/| |, )(?:commit\w*|push\w*|submit\w*|opening|creating|prs?\b|pull requests?|a|an|any|your|the|changes?|code|work|them|it|anything|checklist|merge)\b)*)(.*)$",
);
static WITHOUT: Form =
    Form::new(r"^<NEVER> (commit|push)(?: code| changes)? without (?:first )?(running .*)$");
static AT_THE_ROOT: Form =
    Form::new(r"\b(?:from|in|at) (?:the )?(?:(?:repo|repository|project) )?root(?: directory)?");
static NAMED_ASIDE: Form = Form::new(r"^([^`]*\brun\b[^`(,]*) \((<CODE>)\)( before [^`]*)$");
static HARMLESS: Form = Form::new(
    r"^(?:<END>|[:;,]| - | and (?:fix|ensure|make|address|resolve|verify|confirm)\b| (?:(?:always|please|you|must|first) )*(?:run|ensure|make sure)\b)",
);

pub fn read(reading: Reading) -> Option<Checks> {
    let sentence = reading.sentence;
    mentions(&sentence.shape, "before|prior to|without").then_some(())?;
    let mut parts = sentence.shape.split("; ");
    let shape = parts.find(|part| mentions(part, "before|prior to|without"))?;
    // In "run the tests (`npm test`)", the brackets hold the command.
    let shape = &match NAMED_ASIDE.groups(shape) {
        Some([head, code, tail]) => format!("{head} {code}{tail}"),
        None => shape.to_owned(),
    };
    let (main, asides) = match without_brackets(shape) {
        (main, asides) if mentions(&main, "before|prior to|without") => (main, asides),
        _ => (shape.replace(['(', ')'], ""), Vec::new()),
    };
    let [head, gate, tail] = match WITHOUT.groups(&main) {
        Some([gate, head]) => [head, gate, ""],
        None => GATE.groups(&main)?,
    };
    // What follows a purpose or a dash explains, and asks for nothing.
    let asked = [
        " to ",
        " so ",
        " - ",
        " and fix",
        " and address",
        " because",
    ]
    .iter();
    let tail_end = asked
        .filter_map(|mark| tail.find(mark).filter(|&at| !tail[..at].ends_with("sure")))
        .min();
    let tail_end = tail_end.filter(|&at| head.contains('`') || tail[..at].contains('`'));
    let words = format!("{head} {}", &tail[..tail_end.unwrap_or(tail.len())]);
    let words = AT_THE_ROOT
        .removed_from(&words)
        .replace("check for", "check");
    let is_described = mentions(
        &words,
        "runs|hook|hooks|automatically|automatic|will|is|are|husky|e.g|like|such as|tip|remove",
    );
    let has_choice = |words: &str| mentions(words, "or|for|on|in|from") && words.contains('`');
    // In a list of commands, what follows the name says what it is for.
    let is_entry = head.starts_with('`') && !mentions(&main, "must|mandatory|required|always");
    let is_doubtful = !HARMLESS.fits(tail)
        || is_entry
        || is_described
        || is_qualified(&words)
        || mentions(&words, NEGATIONS)
        || has_choice(&words)
        || asides
            .iter()
            .any(|aside| is_qualified(aside) || opens_with(aside, "or|for"));
    if is_doubtful {
        return None;
    }
    let inline: Vec<&str> = sentence.code_in(&words).collect();
    let commands = match (&sentence.commands[..], &inline[..]) {
        ([], []) => listed_beneath(reading, head.is_empty() && tail.is_empty())?,
        ([], _) => {
            let is_run = mentions(&words, "run|running|execute|with|using");
            let is_command =
                |code: &&str| reading.commands.is_command(code) || is_run && has_command_form(code);
            inline.iter().all(is_command).then_some(inline)?
        }
        (commands, _) => commands.iter().map(String::as_str).collect(),
    };
    checks(gate, &commands)
}

/// The commands in the list or block that the sentence introduces.
fn listed_beneath<'r>(reading: Reading<'r>, is_bare: bool) -> Option<Vec<&'r str>> {
    let (document, lead) = (reading.document, reading.sentence);
    let is_heading = matches!(document.passage(lead).kind, Kind::Heading(_));
    let is_last = std::ptr::eq(document.sentences_of(lead.passage).last()?, lead);
    (is_last
        && (is_bare
            || mentions(
                &lead.shape,
                "run|ensure|must|always|verify|make sure|required",
            )))
    .then_some(())?;
    let is_optional = |shape: &str| {
        is_qualified(shape) || mentions(shape, NEGATIONS) || mentions(shape, "specific|single")
    };
    let is_alternative = |shape: &str| {
        opens_with(shape, "or|alternatively|alternative") || mentions(shape, "individually")
    };
    let mut commands = Vec::new();
    for (place, passage) in document
        .outline
        .passages
        .iter()
        .enumerate()
        .skip(lead.passage + 1)
    {
        let mut between: Vec<usize> = document
            .outline
            .enclosing(place)
            .take_while(|&own| own != lead.passage)
            .collect();
        let is_beneath = document
            .outline
            .enclosing(place)
            .any(|own| own == lead.passage);
        if !is_beneath || matches!(passage.kind, Kind::Heading(_)) {
            break;
        }
        between.extend((!passage.is_code()).then_some(place));
        let sentences: Vec<&Sentence> = between
            .iter()
            .flat_map(|&own| document.sentences_of(own))
            .collect();
        if sentences.iter().any(|own| is_alternative(&own.shape)) {
            return None;
        }
        let is_for_some = |own: &&Sentence| {
            is_optional(&own.shape) || mentions(&own.shape, "or|for|changed|changes")
        };
        // Under a heading, a paragraph has its own say.
        if sentences.iter().any(is_for_some) || is_heading && passage.kind == Kind::Paragraph {
            continue;
        }
        for line in document.shell_lines(passage) {
            let comment = shape_of(line.comment);
            (!is_alternative(&comment)).then_some(())?;
            commands.extend(
                (!is_optional(&comment) && has_command_form(line.command)).then_some(line.command),
            );
        }
        let first = document
            .sentences_of(place)
            .first()
            .and_then(|own| own.code.first());
        let is_command =
            |code: &&String| reading.commands.is_command(code) && (code.contains([' ', '/']));
        commands.extend(first.filter(is_command).map(String::as_str));
    }
    Some(commands)
}

fn checks(gate: &str, lines: &[&str]) -> Option<Checks> {
    let steps = lines.iter().flat_map(|line| line.split(" && "));
    let is_check = |step: &&str| {
        let last = required(step)
            .rsplit([' ', ':'])
            .next()
            .unwrap_or_default()
            .to_owned();
        !listed(NO_CHECKS, program_of(step))
            && !listed(NO_CHECK_VERBS, &last)
            && *step != "npm ci"
            && !listed(PACKAGE_MANAGERS[0], &last)
    };
    let steps: Vec<&str> = steps.filter(is_check).collect();
    let mut needed: Vec<String> = Vec::new();
    for command in steps.iter().map(|step| required(step)) {
        needed.extend((!needed.contains(&command)).then_some(command));
    }
    (1..=MAX_COMMANDS).contains(&needed.len()).then_some(())?;
    let gates = [
        (gate.contains("commit"), "git commit"),
        (gate.contains("push"), "git push"),
        (
            mentions(gate, "pr|prs|pull") || gate.starts_with("subm"),
            "gh pr create",
        ),
    ];
    let gates = gates.into_iter().filter(|(is_named, _)| *is_named);
    let mut checks: Checks = gates
        .map(|(_, own)| (Key::Before, own.to_owned()))
        .collect();
    if steps
        .iter()
        .any(|step| !needed.iter().any(|own| own == step))
    {
        checks.push((Key::Why, format!("It asks for `{}`.", steps.join("`, `"))));
    }
    checks.extend(needed.into_iter().map(|own| (Key::Require, own)));
    Some(checks)
}

/// The command without its flags and files, which an honest run may vary.
fn required(step: &str) -> String {
    let mut words: Vec<&str> = Vec::new();
    for word in step
        .split_whitespace()
        .skip_while(|word| word.contains('='))
        .filter(|word| !word.starts_with('+'))
    {
        let names_job = words
            .last()
            .is_none_or(|last| listed("python python3 node bash sh run exec -m", last));
        let is_plain = word
            .chars()
            .all(|sign| sign.is_alphanumeric() || "_-:".contains(sign))
            && !word.starts_with('-');
        if !(is_plain || names_job && (word == "-m" || !word.starts_with(['-', '<']))) {
            break;
        }
        words.push(word);
    }
    words.join(" ")
}
