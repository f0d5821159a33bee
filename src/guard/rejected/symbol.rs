//! Rejected functions, classes and constructs, and how code spells them.

use serde::{Deserialize, Serialize};

use crate::source::lexer::{Kind, Token};
use crate::source::{Code, Import, Language, Reference};
use crate::sys::words::{is_capitalised, listed, squeeze};

/// Functions of a language itself. A method of the same name, such as `model.eval()`, is another thing.
pub const BUILT_IN: &str = "print println printf eprintln puts pp eval exec alert dd dump die \
    panic dbg todo fetch open input require assert extract compact env unserialize serialize \
    sleep";
const GLOBALS: &str =
    "window globalThis global self document navigator Swift Kernel kotlin std builtins";
/// The first words of fully qualified names, which need no import.
const NAMESPACES: &str = "java javax jakarta android androidx com org System Microsoft";
/// What shows that the name after it is a type in use.
const BEFORE_A_TYPE: &str = "new extends implements include extend prepend < @ -> as is instanceof";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Any,
    /// A call to a function or a method.
    Call,
    /// A call to a function that is neither imported nor a method.
    Function,
    Method,
    Macro,
    Annotation,
    /// A plain word such as `Vector`, which counts only as a class imported from Java or Android.
    PlatformClass,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub path: Vec<String>,
    pub form: Form,
}

impl Symbol {
    /// Reads `Name`, `a.b`, `a::b`, `call(…)`, `.method()`, `macro!` or `@Annotation`.
    pub fn parse(typed: &str) -> Option<Self> {
        let (name, arguments) = typed
            .split_once('(')
            .map_or((typed, None), |(name, rest)| (name, Some(rest)));
        // `sleep(0)` and `open(path, "w")` say more than can be checked.
        if arguments.is_some_and(|rest| rest.contains(['"', '\'', '=']) || !rest.ends_with(')')) {
            return None;
        }
        let form = match () {
            () if name.ends_with('!') => Form::Macro,
            () if name.starts_with('@') => Form::Annotation,
            () if name.starts_with(['.', '#']) || name.starts_with("->") => Form::Method,
            () if arguments.is_some() && (name.starts_with('^') || listed(BUILT_IN, name)) => {
                Form::Function
            }
            () if arguments.is_some() => Form::Call,
            () => Form::Any,
        };
        let name = name
            .split('<')
            .next()
            .unwrap_or(name)
            .trim_matches(['!', '@', '^'])
            .replace("->", ".");
        let path: Vec<String> = parts(&name).map(str::to_owned).collect();
        let is_name = |part: &String| {
            part.chars()
                .all(|c| c.is_ascii_alphanumeric() || "_$".contains(c))
        };
        (!path.is_empty() && !typed.contains('/') && path.iter().all(is_name))
            .then_some(Self { path, form })
    }

    pub fn needle(&self) -> String {
        self.path
            .last()
            .map(|last| squeeze(last))
            .unwrap_or_default()
    }

    pub fn is_imported_by(&self, import: &Import) -> bool {
        let mut path = parts(&import.module).chain(import.item);
        match (self.form, &self.path[..]) {
            (Form::PlatformClass, [name]) => {
                listed(
                    "java javax android",
                    parts(&import.module).next().unwrap_or(""),
                ) && path.last() == Some(name)
            }
            (Form::Method | Form::Function, _) => false,
            // In these languages the last part of an import is the thing imported.
            (_, [name]) => {
                (import.item.is_some() || import.module.contains(['.', ':', '\\']))
                    && !import.module.contains('/')
                    && path.last() == Some(name)
                    || import.item == Some(name)
            }
            _ => self.end_in(&path.by_ref().collect::<Vec<_>>()).is_some(),
        }
    }

    /// The place of the token at which the reference has spelled this symbol, if it does.
    pub fn used_by(&self, code: &Code, reference: Reference) -> Option<usize> {
        let last = self.path.last()?;
        let step = code.names(reference).position(|name| {
            name == last || self.path.len() > 1 && name.eq_ignore_ascii_case(last)
        })?;
        let at = reference.first + 2 * step;
        let origin = code.origin(reference).map(|index| &code.imports[index]);
        let is_member = step > 0 || reference.is_member;
        let next = code.tokens.get(at + 1);
        let is_macro = next.is_some_and(|next| next.is("!") && next.glued);
        let found = match self.form {
            Form::PlatformClass => false,
            _ if self.path.len() > 1 => self.is_spelled_out(code, reference, origin, step),
            _ if !is_member
                && (origin.is_some_and(|import| import.is_local) || code.defines(last)) =>
            {
                false
            }
            Form::Macro => is_macro,
            Form::Annotation => reference
                .first
                .checked_sub(1)
                .is_some_and(|before| code.tokens[before].is("@")),
            Form::Method => is_member,
            Form::Call => {
                is_macro || is_called(code, at) || is_member && code.tokens[at - 1].is("::")
            }
            Form::Function => {
                let is_global = step == 1 && listed(GLOBALS, code.tokens[reference.first].text);
                (is_macro || is_called(code, at)) && (is_global || !is_member && origin.is_none())
            }
            Form::Any if !is_capitalised(last) => origin.is_none_or(|import| !import.is_local),
            Form::Any if is_member => {
                let root = code.tokens[reference.first].text;
                origin.is_some_and(|import| !import.is_local)
                    || is_called(code, at)
                    || listed(GLOBALS, root)
                    || step > 1 && listed(NAMESPACES, root)
            }
            Form::Any => origin.is_none() && !code.may_own(last) && is_type_in_use(code, at),
        };
        found.then_some(at)
    }

    /// Whether the reference, read through its import or any wildcard import, holds the whole path.
    fn is_spelled_out(
        &self,
        code: &Code,
        reference: Reference,
        origin: Option<&Import>,
        step: usize,
    ) -> bool {
        let written: Vec<&str> = code.names(reference).take(step + 1).collect();
        let through = |import: &Import, skipped: usize| {
            let path: Vec<&str> = parts(&import.module)
                .chain(import.item)
                .chain(written.iter().copied().skip(skipped))
                .collect();
            !import.is_local && self.end_in(&path).is_some()
        };
        if let Some(import) = origin {
            return through(import, 1) || !import.is_local && self.end_in(&written).is_some();
        }
        // C# brings `System` into scope unasked.
        let is_implicit = code.language == Language::CSharp
            && self.end_in(&[&["System"], &written[..]].concat()).is_some();
        let is_shadowed = code.defines(code.tokens[reference.first].text) && step < self.path.len();
        let mut wildcards = code
            .imports
            .iter()
            .filter(|import| import.is_wildcard)
            .take(64);
        !is_shadowed
            && (is_implicit
                || self.end_in(&written).is_some()
                || !reference.is_member && wildcards.any(|import| through(import, 0)))
    }

    /// The first word may be typed in any case: people write `Console.log` and `system.out`.
    fn end_in(&self, path: &[&str]) -> Option<usize> {
        let is_same = |run: &[&str]| {
            run.iter()
                .zip(&self.path)
                .all(|(given, own)| given.eq_ignore_ascii_case(own))
        };
        path.windows(self.path.len()).position(is_same)
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', ':', '/', '\\', '#'])
        .filter(|part| !part.is_empty())
}

fn is_called(code: &Code, at: usize) -> bool {
    let Some(next) = code.tokens.get(at + 1) else {
        return false;
    };
    let is_bare_call = match code.language {
        Language::Ruby => {
            next.line == code.tokens[at].line && next.kind != Kind::Mark && next.kind != Kind::Dot
                || at > 0 && code.tokens[at - 1].kind == Kind::Dot
        }
        Language::Kotlin | Language::Swift => next.is("{"),
        _ => false,
    };
    is_bare_call || next.is("(") || next.glued && (next.is("<") || next.is("::"))
}

/// Tells a type or namespace in use from, say, a variant in the list of an enum.
pub fn is_type_in_use(code: &Code, at: usize) -> bool {
    let token = code.tokens[at];
    let before = at.checked_sub(1).map(|before| code.tokens[before]);
    let goes_on = |next: &Token| {
        next.glued && (next.kind == Kind::Dot || next.is("(") || next.is("<"))
            || next.is_name() && next.line == token.line
    };
    !before.is_some_and(|before| before.is("case"))
        && (code.tokens.get(at + 1).is_some_and(goes_on)
            || before.is_some_and(|before| {
                before.kind != Kind::Text && (listed(BEFORE_A_TYPE, before.text) || before.is(":"))
            }))
}

/// The places at which the tokens run as `pattern` says. See `code` in `known.toml`.
pub fn constructs<'c>(
    code: &'c Code,
    pattern: &'c str,
) -> impl Iterator<Item = (usize, usize)> + 'c {
    let wanted: Vec<&str> = pattern.split(' ').collect();
    let length = wanted.len();
    let fits = |(token, wanted): (&Token, &&str)| match wanted.strip_prefix('~') {
        Some(text) => token.glued && token.is(text),
        None if *wanted == "?" => {
            token.ends_value() && !is_capitalised(token.text) && !listed("try as }", token.text)
        }
        None if *wanted == "_" => token.ends_value(),
        None => token.is(wanted),
    };
    let runs = code.tokens.windows(length).enumerate();
    runs.filter(move |(_, run)| run.iter().zip(&wanted).all(fits))
        .map(move |(at, _)| (at, at + length - 1))
}
