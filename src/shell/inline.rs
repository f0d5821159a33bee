//! The files that a script on the command line changes, as in `python -c` or `node <<EOF`.
//!
//! Only strings, the variables that hold them and well-known file functions are followed.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::output::interpret_escapes;
use super::{Command, MAX_BYTES, MAX_DEPTH, family};
use crate::agent::action::{EditKind, FileEdit, Replacement};
use crate::source::Language;
use crate::source::lexer::{self, Kind, Token};
use crate::sys::words::listed;

/// Each row has interpreters, their language, and the words that a script follows.
const INTERPRETERS: [(&str, Language, &str); 4] = [
    ("python", Language::Python, "-c"),
    (
        "node bun deno tsx ts-node",
        Language::TypeScript,
        "-e -p --eval --print eval",
    ),
    ("ruby", Language::Ruby, "-e"),
    ("php", Language::Php, "-r"),
];

#[derive(Clone, Copy)]
enum Function {
    Join,
    Open,
    Read,
    Write,
    Append,
    Remove,
    Move,
    Copy,
}

/// Functions whose first argument is a path. A name with no dot may follow any module.
#[rustfmt::skip]
const FUNCTIONS: [(Function, &str); 8] = [
    (Function::Join, "Path PurePath str dedent path.join path.resolve File.join joinpath abspath"),
    (Function::Open, "open fopen"),
    (Function::Read, "read_text readFileSync readFile File.read readTextFileSync file_get_contents"),
    (Function::Write, "write_text write_bytes writeFileSync writeFile writeTextFile writeTextFileSync \
        createWriteStream Bun.write File.write IO.write file_put_contents"),
    (Function::Append, "appendFileSync appendFile"),
    (Function::Remove, "os.remove unlink rmdir rmtree unlinkSync rmSync rmdirSync fs.rm File.delete \
        FileUtils.rm FileUtils.rm_rf Deno.remove Deno.removeSync"),
    (Function::Move, "os.rename os.replace shutil.move renameSync fs.rename File.rename FileUtils.mv"),
    (Function::Copy, "shutil.copy copy2 copyfile copyFileSync copyFile cpSync FileUtils.cp"),
];

#[derive(Clone, Default)]
enum Value {
    #[default]
    Unknown,
    Text(String),
    /// A list of strings, or the variable of a loop over one.
    Each(Vec<String>),
    /// An open file.
    File(String),
    /// What a file holds, with these replacements made.
    Held(String, Vec<Replacement>),
}

impl Value {
    fn into_text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

pub fn is_interpreter(program: &str) -> bool {
    (INTERPRETERS.iter()).any(|(programs, ..)| listed(programs, family(program)))
}

/// Paths are as the script names them. `made` gives the text of a file that the line has made.
pub fn edits(command: &Command, made: impl Fn(&str) -> Option<String>) -> Vec<FileEdit> {
    let program = family(command.program());
    let Some(&(_, language, marks)) = INTERPRETERS.iter().find(|row| listed(row.0, program)) else {
        return Vec::new();
    };
    let words = || command.words[1..].iter().map(|word| word.text.as_str());
    let given = words().skip_while(|word| !listed(marks, word)).nth(1);
    let file = words().find(|word| *word == "-" || word.contains('.') && !word.starts_with('-'));
    let source = match file {
        _ if given.is_some() => given.map(str::to_owned),
        None | Some("-") => command.input.clone(),
        Some(file) => made(file),
    };
    let source = source.unwrap_or_default();
    let mut script = Reader {
        rest: &lexer::tokens(language, &source),
        replaces_all: language == Language::Python,
        variables: FxHashMap::default(),
        edits: Vec::new(),
        opened: FxHashMap::default(),
        work: 0,
    };
    while !script.rest.is_empty() {
        script.expression(0);
    }
    script.edits
}

struct Reader<'t, 'a> {
    rest: &'t [Token<'a>],
    /// `replace` changes every place, not only the first.
    replaces_all: bool,
    variables: FxHashMap<&'a str, Value>,
    edits: Vec<FileEdit>,
    /// For each file that is open and not yet written: the place of its edit, and whether it appends.
    opened: FxHashMap<String, (usize, bool)>,
    /// Text copied out of variables, so that `a = a + a` cannot grow without bound.
    work: usize,
}

impl<'a> Reader<'_, 'a> {
    fn eat(&mut self, sign: &str) -> bool {
        let is_next = self.rest.first().is_some_and(|token| token.is(sign));
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    /// Reads at least one token.
    fn expression(&mut self, depth: usize) -> Value {
        let bound = match self.rest {
            _ if depth >= MAX_DEPTH => None,
            [name, sign, rest @ ..] if name.is_name() && (sign.is("=") || sign.is("of")) => {
                Some((name, rest))
            }
            [keyword, name, sign, rest @ ..] if keyword.is("for") && sign.is("in") => {
                Some((name, rest))
            }
            _ => None,
        };
        if let Some((name, rest)) = bound {
            self.rest = rest;
            let value = self.expression(depth + 1);
            self.variables.insert(name.text, value.clone());
            return value;
        }
        let mut value = self.term(depth);
        while let Some(sign) = ["+", "/"].into_iter().find(|sign| self.eat(sign)) {
            value = match (value, self.term(depth)) {
                (Value::Text(head), Value::Text(tail)) => {
                    Value::Text(head + sign.trim_matches('+') + &tail)
                }
                _ => Value::Unknown,
            };
        }
        if self.eat("as")
            && let Some(name) = self.rest.first()
        {
            self.variables.insert(name.text, value.clone());
        }
        value
    }

    /// A string or a name, with the calls that follow it.
    fn term(&mut self, depth: usize) -> Value {
        let Some((first, rest)) = self.rest.split_first() else {
            return Value::Unknown;
        };
        self.rest = rest;
        let mut value = match first.kind {
            _ if depth >= MAX_DEPTH || self.work > MAX_BYTES => return Value::Unknown,
            Kind::Text => Value::Text(self.filled(first.text)),
            Kind::Name if self.eat("(") => self.call(Value::Unknown, "", first.text, depth),
            Kind::Name => self.variables.get(first.text).cloned().unwrap_or_default(),
            Kind::Mark if first.is("(") => self.items(")", depth).pop().unwrap_or_default(),
            Kind::Mark if first.is("[") => {
                let texts = self
                    .items("]", depth)
                    .into_iter()
                    .filter_map(Value::into_text);
                Value::Each(texts.collect())
            }
            _ => return Value::Unknown,
        };
        self.work += match &value {
            Value::Text(text) | Value::File(text) => text.len(),
            Value::Held(_, replacements) => replacements.len() * 256,
            Value::Each(texts) => texts.iter().map(|text| text.len() + 1).sum(),
            Value::Unknown => 0,
        };
        if self
            .rest
            .first()
            .is_some_and(|next| next.is("[") && next.glued)
        {
            return Value::Unknown;
        }
        let mut owner = first.text;
        while let [dot, name, rest @ ..] = self.rest
            && dot.kind == Kind::Dot
        {
            self.rest = rest;
            value = match self.eat("(") {
                true => self.call(value, owner, name.text, depth),
                false => Value::Unknown,
            };
            owner = name.text;
        }
        value
    }

    /// A string's text, with the variables in its holes filled in where they are known.
    fn filled(&mut self, written: &str) -> String {
        let is_inside = |token: &&Token| {
            written
                .as_bytes()
                .as_ptr_range()
                .contains(&token.text.as_ptr())
        };
        let holes;
        (holes, self.rest) = self
            .rest
            .split_at(self.rest.iter().take_while(is_inside).count());
        let mut text = interpret_escapes(written);
        for name in holes.iter().take(MAX_DEPTH).map(|token| token.text) {
            if let Some(Value::Text(value)) =
                self.variables.get(name).filter(|_| text.len() < MAX_BYTES)
            {
                let hole = format!("{{{name}}}");
                text = text
                    .replacen(&format!("${hole}"), &hole, 1)
                    .replacen(&hole, value, 1);
            }
        }
        text
    }

    /// Reads through the closing bracket. An item of several expressions is unknown.
    fn items(&mut self, closer: &str, depth: usize) -> Vec<Value> {
        let (mut arguments, mut is_first) = (Vec::new(), true);
        while !self.rest.is_empty() && !self.eat(closer) {
            if self.eat(",") {
                is_first = true;
            } else if std::mem::take(&mut is_first) {
                arguments.push(self.expression(depth + 1));
            } else {
                self.expression(depth + 1);
                arguments.pop();
                arguments.push(Value::Unknown);
            }
        }
        arguments
    }

    fn call(&mut self, receiver: Value, owner: &str, name: &str, depth: usize) -> Value {
        let mut arguments = self.items(")", depth);
        match (receiver, name, &arguments[..]) {
            (Value::File(path), "read", _) => return Value::Held(path, Vec::new()),
            (Value::File(path), "write", [text]) => match self.opened.remove(&path) {
                Some((place, appends)) => self.edits[place].kind = written(&path, text, appends),
                None => self.write(path, text, true),
            },
            (
                Value::Held(path, mut made),
                "replace" | "replaceAll" | "sub" | "gsub",
                [Value::Text(old), Value::Text(new), limit @ ..],
            ) => {
                made.push(Replacement {
                    old: old.clone(),
                    new: new.clone(),
                    everywhere: listed("replaceAll gsub", name)
                        || self.replaces_all && limit.is_empty(),
                });
                return Value::Held(path, made);
            }
            (own, "resolve" | "strip" | "lstrip" | "trim" | "toString", []) => return own,
            (receiver, ..) => {
                arguments.splice(
                    ..0,
                    matches!(receiver, Value::Text(_) | Value::Each(_)).then_some(receiver),
                );
                let whole = format!("{owner}.{name}");
                let mut rows = FUNCTIONS.iter();
                if let Some(row) = rows.find(|row| listed(row.1, name) || listed(row.1, &whole)) {
                    return self.apply(row.0, &arguments);
                }
            }
        }
        Value::Unknown
    }

    fn apply(&mut self, function: Function, arguments: &[Value]) -> Value {
        if let [Value::Each(paths), rest @ ..] = arguments {
            let each = paths
                .iter()
                .take(MAX_DEPTH)
                .map(|path| self.apply(function, &[&[Value::Text(path.clone())], rest].concat()));
            return Value::Each(each.filter_map(Value::into_text).collect());
        }
        let [Value::Text(path), rest @ ..] = arguments else {
            return Value::Unknown;
        };
        let (path, second) = (path.clone(), rest.first().unwrap_or(&Value::Unknown));
        match (function, second) {
            (Function::Join, _) => {
                let joined = rest.iter().try_fold(path, |path, part| match part {
                    Value::Text(part) => Some(format!("{path}/{part}")),
                    _ => None,
                });
                return joined.map_or(Value::Unknown, Value::Text);
            }
            (Function::Open, mode) => {
                if let Value::Text(mode) = mode
                    && mode.len() <= 3
                    && mode.contains(['w', 'x', 'a', '+'])
                {
                    self.opened
                        .insert(path.clone(), (self.edits.len(), mode.contains('a')));
                    self.edit(path.clone(), EditKind::Unknown);
                }
                return Value::File(path);
            }
            (Function::Read, _) => return Value::Held(path, Vec::new()),
            (Function::Write, text) => self.write(path, text, false),
            (Function::Append, text) => self.write(path, text, true),
            (Function::Remove, _) => self.edit(path, EditKind::Delete),
            (Function::Move, Value::Text(to)) => self.edit(path, EditKind::Move(to.into())),
            (Function::Copy, Value::Text(to)) => self.edit(to.clone(), EditKind::Unknown),
            (Function::Move | Function::Copy, _) => {}
        }
        Value::Unknown
    }

    fn write(&mut self, path: String, text: &Value, appends: bool) {
        let kind = written(&path, text, appends);
        self.edit(path, kind);
    }

    fn edit(&mut self, path: String, kind: EditKind) {
        let path = PathBuf::from(path);
        self.edits.push(FileEdit { path, kind });
    }
}

fn written(path: &str, text: &Value, appends: bool) -> EditKind {
    match text {
        Value::Text(text) if appends => EditKind::Insert(text.clone()),
        Value::Text(text) => EditKind::Write(text.clone()),
        Value::Held(own, made) if own == path && !appends => EditKind::Replace(made.clone()),
        _ => EditKind::Unknown,
    }
}
