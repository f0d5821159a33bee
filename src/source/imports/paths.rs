//! Python, Rust, the JVM languages, C#, PHP and Swift, whose imports are paths of names.

use rustc_hash::FxHashSet;

use super::{Cursor, Import};
use crate::source::lexer::{Kind, Token};
use crate::sys::words::listed;

/// Braces in one import are followed this deep, and a path is read to this length.
const MAX_GROUP_DEPTH: usize = 16;
const MAX_PATH_BYTES: usize = 1024;
/// Many projects have their packages beneath each of these.
const SHARED_OWNERS: &str = "github gitlab google apache";
/// The namespaces that PHP frameworks give to the application itself.
const PHP_APPLICATION: &str = "App Tests Database";

pub fn python<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    let count = imports.len();
    match keyword {
        "import" => {
            while tree(cursor, "", 0, imports).is_some() && cursor.eat(",") {}
            for import in &mut imports[count..] {
                // `import a.b` binds `a`, which code then spells out in full.
                if import.module.contains('.') && import.binding == import.module.rsplit('.').next()
                {
                    import.binding = None;
                }
            }
        }
        "from" => drop(python_from(cursor, imports)),
        "import_module" | "__import__" if cursor.eat("(") => {
            imports.extend(cursor.take(Kind::Text).map(|module| Import {
                module: module.to_owned(),
                is_local: module.starts_with('.'),
                line: cursor.line(),
                ..Import::default()
            }));
        }
        _ => {}
    }
}

pub fn rust<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    match keyword {
        "use" => drop(tree(cursor, "", 0, imports)),
        "extern" if cursor.eat("crate") => drop(tree(cursor, "", 0, imports)),
        "mod" => imports.extend(cursor.take(Kind::Name).map(|name| Import {
            module: format!("self::{name}"),
            binding: Some(name),
            line: cursor.line(),
            ..Import::default()
        })),
        _ => {}
    }
}

pub fn jvm<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    if keyword == "import" {
        cursor.eat("static");
        tree(cursor, "", 0, imports);
    }
}

pub fn php<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    if keyword != "use" {
        return;
    }
    let count = imports.len();
    let _ = cursor.eat("function") || cursor.eat("const");
    while tree(cursor, "", 0, imports).is_some() && cursor.eat(",") {}
    // Inside a class, `use Name;` takes a trait that an earlier line imported.
    let is_trait = |import: &Import| !import.module.contains('\\');
    if count > 0
        && imports[count..].iter().all(is_trait)
        && cursor.tokens[..cursor.at]
            .iter()
            .rev()
            .take(64)
            .any(|token| token.is("{"))
    {
        imports.truncate(count);
    }
}

pub fn c_sharp<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    if keyword == "using" {
        using(cursor, imports);
    }
}

pub fn swift<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    if keyword != "import" {
        return;
    }
    let count = imports.len();
    let _ = ["class", "struct", "enum", "func", "protocol", "typealias"]
        .iter()
        .any(|kind| cursor.eat(kind));
    tree(cursor, "", 0, imports);
    for import in imports[count..]
        .iter_mut()
        .filter(|import| !import.module.contains('.'))
    {
        import.is_wildcard = true;
    }
}

/// A path that may end in `*`, `as name` or a group in braces.
fn tree<'a>(
    cursor: &mut Cursor<'_, 'a>,
    prefix: &str,
    depth: usize,
    imports: &mut Vec<Import<'a>>,
) -> Option<()> {
    let mut import = Import {
        module: prefix.to_owned(),
        ..Import::default()
    };
    cursor.take(Kind::Dot);
    loop {
        if depth < MAX_GROUP_DEPTH && cursor.eat("{") {
            let last = import.binding;
            let count = imports.len();
            while tree(cursor, &import.module, depth + 1, imports).is_some() && cursor.eat(",") {}
            for own in imports[count..]
                .iter_mut()
                .filter(|own| own.binding == Some("self"))
            {
                own.binding = last;
            }
            return cursor.eat("}").then_some(());
        }
        if cursor.eat("*") || cursor.eat("_") {
            (import.is_wildcard, import.binding) = (true, None);
            break;
        }
        let name = cursor
            .take(Kind::Name)
            .filter(|_| import.module.len() < MAX_PATH_BYTES)?;
        import.binding = Some(name);
        if name != "self" || import.module.is_empty() {
            import.module.push_str(name);
        }
        match cursor.take(Kind::Dot) {
            Some(dot) => import.module.push_str(dot),
            None => break,
        }
    }
    import
        .module
        .truncate(import.module.trim_end_matches(['.', ':', '\\']).len());
    import.line = cursor.line();
    import.binding = cursor
        .alias()
        .or(import.binding)
        .filter(|&name| name != "_");
    imports.push(import);
    Some(())
}

fn python_from<'a>(cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) -> Option<()> {
    let mut ahead = *cursor;
    let mut module = String::new();
    while !ahead.eat("import") {
        let token = ahead
            .peek()
            .filter(|token| token.is_name() || token.text.starts_with('.'))?;
        // `yield from x` and `raise … from x` are not followed by `import` on their line.
        if token.line != cursor.line() || module.len() > MAX_PATH_BYTES {
            return None;
        }
        module.push_str(token.text);
        ahead.at += 1;
    }
    if ahead.line() != cursor.line() {
        return None;
    }
    *cursor = ahead;
    let base = Import {
        is_local: module.starts_with('.'),
        module,
        line: cursor.line(),
        ..Import::default()
    };
    cursor.eat("\\");
    cursor.eat("(");
    if cursor.eat("*") {
        imports.push(Import {
            is_wildcard: true,
            ..base
        });
        return Some(());
    }
    loop {
        let item = Some(cursor.take(Kind::Name)?);
        imports.push(Import {
            item,
            binding: cursor.alias().or(item),
            ..base.clone()
        });
        cursor.eat(",").then_some(())?;
        cursor.eat("\\");
    }
}

/// `using A.B;`, `using static A.B;` and `using C = A.B;`, but not `using var x = …`.
fn using<'a>(cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) -> Option<()> {
    let (mut ahead, mut found) = (*cursor, Vec::new());
    ahead.eat("static");
    let is_alias = ahead.tokens.get(ahead.at + 1)?.is("=");
    let alias = is_alias.then(|| ahead.take(Kind::Name)).flatten();
    ahead.eat("=");
    tree(&mut ahead, "", MAX_GROUP_DEPTH, &mut found)?;
    if is_alias || ahead.eat(";") {
        *cursor = ahead;
        imports.push(Import {
            binding: alias,
            is_wildcard: !is_alias,
            ..found.pop()?
        });
    }
    Some(())
}

/// Rust: what starts from the crate, or from a name that another import binds.
pub fn mark_own_crate(_: &[Token], imports: &mut [Import]) {
    let is_inner = |import: &&Import| {
        import.module.contains("::") && import.binding != Some(root(&import.module))
    };
    let bound: FxHashSet<&str> = imports
        .iter()
        .filter(is_inner)
        .filter_map(|import| import.binding)
        .collect();
    for import in imports {
        let root = root(&import.module);
        import.is_local = listed("crate self super", root) || bound.contains(root);
    }
}

/// The JVM: what shares the owner's part of the file's package, such as `com.example`.
pub fn mark_own_package(tokens: &[Token], imports: &mut [Import]) {
    let own = declared(tokens, "package");
    let shared = match own[..] {
        [domain, owner, ..] if domain.len() <= 3 => 2 + usize::from(listed(SHARED_OWNERS, owner)),
        _ => 1,
    };
    mark_beneath(&own[..shared.min(own.len())], imports);
}

/// C# and PHP: what shares the first part of the file's namespace.
pub fn mark_own_namespace(tokens: &[Token], imports: &mut [Import]) {
    let own = declared(tokens, "namespace");
    mark_beneath(&own[..own.len().min(1)], imports);
    for import in imports
        .iter_mut()
        .filter(|import| import.module.contains('\\'))
    {
        import.is_local |= listed(PHP_APPLICATION, root(&import.module));
    }
}

fn mark_beneath(own: &[&str], imports: &mut [Import]) {
    for import in imports {
        let parts = import.module.split(['.', '\\']).take(own.len());
        import.is_local = !own.is_empty() && parts.eq(own.iter().copied());
    }
}

fn root(module: &str) -> &str {
    module.split(['.', ':', '\\']).next().unwrap_or(module)
}

/// The parts of the path after the file's first `keyword`.
fn declared<'a>(tokens: &[Token<'a>], keyword: &str) -> Vec<&'a str> {
    let start = tokens.iter().position(|token| token.is(keyword));
    let mut cursor = Cursor {
        tokens,
        start: 0,
        at: start.map_or(tokens.len(), |start| start + 1),
    };
    let mut parts = Vec::new();
    while let Some(part) = cursor.take(Kind::Name) {
        parts.push(part);
        if cursor.take(Kind::Dot).is_none() {
            break;
        }
    }
    parts
}
