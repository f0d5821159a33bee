//! Go, Ruby and Dart, whose imports are strings.

use super::{Cursor, Import};
use crate::source::lexer::Kind;
use crate::sys::words::listed;

/// Any other path without a host is a module of the project's own.
const GO_STANDARD: &str = "archive bufio bytes cmp compress container context crypto database \
    debug embed encoding errors expvar flag fmt go hash html image index io iter log maps math \
    mime net os path plugin reflect regexp runtime slices sort strconv strings sync syscall \
    testing text time unicode unique unsafe";

pub fn go<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    let is_group = keyword == "import" && cursor.eat("(");
    while keyword == "import"
        && let Some(import) = go_import(cursor)
    {
        imports.push(import);
        cursor.eat(";");
        if !is_group {
            break;
        }
    }
}

pub fn ruby<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    if keyword == "require" {
        cursor.eat("(");
        imports.extend(cursor.take(Kind::Text).map(|module| Import {
            module: module.to_owned(),
            is_local: module.starts_with(['.', '/', '#']),
            line: cursor.line(),
            ..Import::default()
        }));
    }
}

pub fn dart<'a>(keyword: &str, cursor: &mut Cursor<'_, 'a>, imports: &mut Vec<Import<'a>>) {
    if matches!(keyword, "import" | "export") {
        imports.extend(dart_imports(cursor).unwrap_or_default());
    }
}

fn go_import<'a>(cursor: &mut Cursor<'_, 'a>) -> Option<Import<'a>> {
    let is_wildcard = cursor.eat(".");
    let alias = cursor.take(Kind::Name);
    let module = cursor.take(Kind::Text)?;
    let root = module.split('/').next()?;
    let is_version = |part: &str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u8>().is_ok())
    };
    let last = module.rsplit('/').find(|part| !is_version(part))?;
    let name = last
        .split('.')
        .next()?
        .trim_start_matches("go-")
        .trim_end_matches("-go");
    Some(Import {
        module: module.to_owned(),
        item: None,
        binding: alias.or(Some(name)).filter(|&name| name != "_"),
        is_wildcard,
        is_local: !root.contains('.') && !listed(GO_STANDARD, root)
            || root.starts_with('.')
            || module.split('/').any(|part| part == "internal"),
        line: cursor.line(),
    })
}

fn dart_imports<'a>(cursor: &mut Cursor<'_, 'a>) -> Option<Vec<Import<'a>>> {
    let address = cursor.take(Kind::Text)?;
    let package = address.strip_prefix("package:");
    let mut import = Import {
        module: package.unwrap_or(address).to_owned(),
        is_local: package.is_none() && !address.starts_with("dart:"),
        line: cursor.line(),
        ..Import::default()
    };
    cursor.eat("deferred");
    import.binding = cursor.alias();
    let mut shown = Vec::new();
    while import.binding.is_none() && (cursor.eat("show") || cursor.eat(",")) {
        let item = cursor.take(Kind::Name);
        shown.push(Import {
            item,
            binding: item,
            ..import.clone()
        });
    }
    import.is_wildcard = import.binding.is_none();
    Some(if shown.is_empty() {
        vec![import]
    } else {
        shown
    })
}
