//! Python, Rust, the JVM languages, C#, PHP and Swift, whose imports are paths of names.

use rustc_hash::FxHashSet;

use super::{Cursor, Import};
use crate::source::Language;
use crate::source::lexer::{Kind, Token};
use crate::sys::words::listed;

/// Braces in one import are followed this deep, and a path is read to this length.
const MAX_GROUP_DEPTH: usize = 16;
const MAX_PATH_BYTES: usize = 1024;

pub fn read<'a>(
    language: Language,
    keyword: &str,
    cursor: &mut Cursor<'_, 'a>,
    imports: &mut Vec<Import<'a>>,
) {
    use Language::{CSharp, Groovy, Java, Kotlin, Php, Python, Rust, Swift};
    let count = imports.len();
    match (language, keyword) {
        (Python, "import") => {
            while tree(cursor, "", 0, imports).is_some() && cursor.eat(",") {}
            for import in &mut imports[count..] {
                // `import a.b` binds `a`, which code then spells out in full.
                if import.module.contains('.') && import.binding == import.module.rsplit('.').next()
                {
                    import.binding = None;
                }
            }
        }
        (Python, "from") => drop(python_from(cursor, imports)),
        (Python, "import_module" | "__import__") if cursor.eat("(") => {
            imports.extend(cursor.take(Kind::Text).map(|module| Import {
                module: module.to_owned(),
                is_local: module.starts_with('.'),
                line: cursor.line(),
                ..Import::default()
            }));
        }
        (Rust, "use") => drop(tree(cursor, "", 0, imports)),
        (Rust, "extern") if cursor.eat("crate") => drop(tree(cursor, "", 0, imports)),
        (Rust, "mod") => imports.extend(cursor.take(Kind::Name).map(|name| Import {
            module: format!("self::{name}"),
            binding: Some(name),
            line: cursor.line(),
            ..Import::default()
        })),
        (Java | Kotlin | Groovy, "import") => {
            cursor.eat("static");
            tree(cursor, "", 0, imports);
        }
        (Php, "use") => {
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
        (CSharp, "using") => drop(using(cursor, imports)),
        (Swift, "import") => {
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
        _ => {}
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

/// Marks the imports that share the file's own package or namespace, or start from one of its names.
pub fn mark_local(language: Language, tokens: &[Token], imports: &mut [Import]) {
    let root = |module: &str| {
        module
            .split(['.', ':', '\\'])
            .next()
            .unwrap_or("")
            .to_owned()
    };
    let own = match language {
        Language::Java | Language::Kotlin | Language::Groovy => declared(tokens, "package"),
        Language::CSharp | Language::Php => declared(tokens, "namespace"),
        Language::Rust => {
            let renamed = imports
                .iter()
                .filter(|import| import.binding != Some(&root(&import.module)));
            let bound: FxHashSet<&str> = renamed
                .filter(|import| import.module.contains("::"))
                .filter_map(|import| import.binding)
                .collect();
            for import in imports {
                let root = root(&import.module);
                import.is_local =
                    listed("crate self super", &root) || bound.contains(root.as_str());
            }
            return;
        }
        _ => return,
    };
    let is_domain = own.first().is_some_and(|first| {
        first.len() <= 3 && language.ecosystem() == crate::store::ecosystem::Ecosystem::Jvm
    });
    let is_hosted = own
        .get(1)
        .is_some_and(|second| listed("github gitlab google apache", second));
    let shared = 1 + usize::from(is_domain) + usize::from(is_domain && is_hosted);
    let own = &own[..shared.min(own.len())];
    for import in imports {
        let parts = import.module.split(['.', '\\']).take(own.len());
        import.is_local = !own.is_empty() && parts.eq(own.iter().copied())
            || language == Language::Php && listed("App Tests Database", &root(&import.module));
    }
}

/// The parts of the path after the file's first `keyword`.
fn declared<'a>(tokens: &[Token<'a>], keyword: &str) -> Vec<&'a str> {
    let start = tokens.iter().position(|token| token.is(keyword));
    let mut cursor = Cursor {
        tokens,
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
