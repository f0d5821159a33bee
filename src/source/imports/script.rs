//! JavaScript and TypeScript: `import`, `export … from`, `import()` and `require()`.

use super::{Cursor, Import};
use crate::source::lexer::{Kind, Token};
use crate::sys::words::listed;

/// Scopes that projects use as aliases for their own folders.
const OWN_SCOPES: &str = "@ @app @src @lib @libs @utils @components @hooks @store @stores @shared \
    @common @core @features @services @config @helpers @modules @test @tests @repo @workspace";
/// A destructuring before `require` is looked for within this many tokens.
const MAX_PATTERN_TOKENS: usize = 200;

/// An item that is taken, and its local name.
type Names<'a> = Vec<(Option<&'a str>, Option<&'a str>)>;

pub fn read<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    if matches!(keyword, "import" | "export" | "require") {
        statement(keyword, cursor, imports);
    }
}

fn statement<'a>(
    keyword: &str,
    cursor: &mut Cursor<'_, 'a>,
    imports: &mut Vec<Import<'a>>,
) -> Option<()> {
    let mut ahead = *cursor;
    let (mut names, module) = if keyword != "export" && ahead.eat("(") {
        let module = ahead.take(Kind::Text)?;
        let names;
        (ahead.start, names) =
            assigned(&ahead.tokens[..ahead.start]).unwrap_or((ahead.start, Vec::new()));
        (names, module)
    } else if keyword == "require" {
        return None;
    } else {
        let names = clause(&mut ahead, keyword == "export")?;
        (names, ahead.take(Kind::Text)?)
    };
    *cursor = ahead;
    if names.is_empty() {
        names.push((None, None));
    }
    let scope = module.split('/').next().unwrap_or(module);
    let is_local = module.starts_with(['.', '/', '~', '#', '$'])
        || scope == "src"
        || listed(OWN_SCOPES, scope);
    imports.extend(names.into_iter().map(|(item, binding)| Import {
        module: bare(module).to_owned(),
        item,
        binding: binding.filter(|_| keyword != "export"),
        is_wildcard: false,
        is_local,
        line: cursor.line(),
    }));
    Some(())
}

/// `npm:name@1` and `https://cdn.example/npm/name@1/file.js` name a package too.
fn bare(module: &str) -> &str {
    let after_host = module
        .split_once("://")
        .and_then(|(_, rest)| Some(rest.split_once('/')?.1));
    let path = after_host.unwrap_or(module);
    let prefixes = ["node:", "npm:", "jsr:", "npm/", "ajax/libs/"];
    let name = prefixes
        .iter()
        .find_map(|prefix| path.strip_prefix(prefix))
        .unwrap_or(path);
    name.match_indices('@')
        .find(|(at, _)| *at > 0)
        .map_or(name, |(at, _)| &name[..at])
}

/// Everything between the keyword and the module's name.
fn clause<'a>(cursor: &mut Cursor<'_, 'a>, is_export: bool) -> Option<Names<'a>> {
    let mut names = Vec::new();
    let mut in_braces = false;
    if !is_export && cursor.peek()?.kind == Kind::Text {
        return Some(names);
    }
    loop {
        let (token, next) = (*cursor.peek()?, cursor.tokens.get(cursor.at + 1)?);
        cursor.at += 1;
        match token.text {
            _ if token.kind == Kind::Text => return None,
            "from" if next.kind == Kind::Text => return Some(names),
            "import" | "export" if !in_braces => return None,
            "{" if !in_braces => in_braces = true,
            "}" => in_braces = false,
            "," => {}
            "type" if next.is_name() && !next.is("from") && !next.is("as") || next.is("{") => {}
            "*" => names.push((None, cursor.alias())),
            name if token.is_name() && (in_braces || !is_export) => {
                let item = in_braces.then_some(name).filter(|&item| item != "default");
                names.push((item, cursor.alias().or(Some(name))));
            }
            _ => return None,
        }
    }
}

/// The names in `const a = ` or `const { b, c: d } = await ` at the end of `before`, and where they start.
fn assigned<'a>(before: &[Token<'a>]) -> Option<(usize, Names<'a>)> {
    let before = match before {
        [rest @ .., last] if last.is("await") => rest,
        _ => before,
    };
    let [rest @ .., target, equals] = before else {
        return None;
    };
    if equals.is("=") && target.is_name() {
        return Some((rest.len(), vec![(None, Some(target.text))]));
    }
    if !equals.is("=") || !target.is("}") {
        return None;
    }
    let start = rest.len()
        - rest
            .iter()
            .rev()
            .take(MAX_PATTERN_TOKENS)
            .position(|token| token.is("{"))?;
    let names = rest[start..]
        .split(|token| token.is(","))
        .filter_map(|entry| {
            let item = Some(entry.first()?.text).filter(|&item| item != "default");
            Some((item, Some(entry.last()?.text)))
        });
    Some((start, names.collect()))
}
