//! The texts that a simple regex matches, so that it can be restated as commands or globs.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// Stand in a spelling for `.*`, `^`, `$` and `\b`.
pub const GAP: char = '\u{e000}';
pub const START: char = '\u{e001}';
pub const END: char = '\u{e002}';
pub const EDGE: char = '\u{e003}';

const MAX_SPELLINGS: usize = 64;
const MAX_CLASS_MEMBERS: usize = 4;
const MAX_NESTING: u32 = 32;

/// Every spelling of `pattern`, or `None` if it is not valid or has too many to list.
pub fn of(pattern: &str) -> Option<Vec<String>> {
    let mut parser = regex_syntax::ParserBuilder::new()
        .nest_limit(MAX_NESTING)
        .build();
    let mut spellings = expand(&parser.parse(pattern).ok()?)?;
    spellings.dedup();
    Some(spellings)
}

fn expand(hir: &Hir) -> Option<Vec<String>> {
    let one = |text: char| Some(vec![text.to_string()]);
    let spellings = match hir.kind() {
        HirKind::Look(Look::Start | Look::StartLF) => one(START),
        HirKind::Look(Look::End | Look::EndLF) => one(END),
        HirKind::Look(Look::WordUnicode) => one(EDGE),
        HirKind::Look(_) => None,
        HirKind::Empty => Some(vec![String::new()]),
        HirKind::Literal(literal) => Some(vec![String::from_utf8(literal.0.to_vec()).ok()?]),
        HirKind::Capture(capture) => expand(&capture.sub),
        HirKind::Class(class) => members(class),
        HirKind::Repetition(repetition) => {
            match (repetition.min, repetition.max, expand(&repetition.sub)) {
                (0, Some(1), Some(once)) => Some([vec![String::new()], once].concat()),
                (0, None, Some(once)) if once == [" "] => Some(vec![String::new(), " ".into()]),
                (_, None, Some(once)) if once == [" "] => one(' '),
                (0 | 1, None, _) if is_anything(&repetition.sub) => one(GAP),
                _ => None,
            }
        }
        HirKind::Alternation(branches) => {
            branches.iter().try_fold(Vec::new(), |mut all, branch| {
                all.extend(expand(branch)?);
                Some(all).filter(|all| all.len() <= MAX_SPELLINGS)
            })
        }
        HirKind::Concat(parts) => parts.iter().try_fold(vec![String::new()], |starts, part| {
            let ends = expand(part).filter(|ends| starts.len() * ends.len() <= MAX_SPELLINGS)?;
            let joined = starts
                .iter()
                .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
            Some(joined.collect())
        }),
    };
    spellings.filter(|spellings| spellings.len() <= MAX_SPELLINGS)
}

fn members(class: &Class) -> Option<Vec<String>> {
    let Class::Unicode(class) = class else {
        return None;
    };
    let all = || class.iter().flat_map(|range| range.start()..=range.end());
    if all().all(char::is_whitespace) {
        return Some(vec![" ".into()]);
    }
    all()
        .nth(MAX_CLASS_MEMBERS)
        .is_none()
        .then(|| all().map(String::from).collect())
}

/// `.`, or a class that leaves out only a few separators.
fn is_anything(hir: &Hir) -> bool {
    let HirKind::Class(Class::Unicode(class)) = hir.kind() else {
        return false;
    };
    let has = |own: char| {
        class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&own))
    };
    ['a', 'Z', '0', '-', '.', '\u{10ffff}'].into_iter().all(has)
}
