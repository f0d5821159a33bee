//! The layers of ARCHITECTURE.md: nothing imports upward, or in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use precept::source::Language;
use precept::source::lexer::{self, Kind};
use precept::sys::words::listed;

/// From the bottom up.
const LAYERS: [&str; 5] = [
    "sys store state",
    "shell source manifest markdown learnings tree history agent patch directives",
    CORE,
    "setup learn ledger",
    "cli mcp hook",
];
/// None of these imports another.
const CORE: &str = "remind guard audit log";

/// Each pair of a part and a part that it imports, with a file that does so.
fn imports() -> BTreeMap<(String, String), String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = BTreeMap::new();
    for file in precept::tree::files_under(&root, "").filter(|file| file.ends_with(".rs")) {
        let Some((part, _)) = file.split_once('/') else {
            continue;
        };
        let text = std::fs::read_to_string(root.join(&file)).unwrap();
        let depth = file.matches('/').count() + usize::from(!file.ends_with("/mod.rs"));
        for other in parts_named(&text, depth) {
            if other != part && root.join(other).is_dir() {
                imports.insert((part.to_owned(), other.to_owned()), file.clone());
            }
        }
    }
    imports
}

/// What follows `crate::`, or as many `super::` as lead there from a module `depth` deep.
fn parts_named(text: &str, depth: usize) -> Vec<&str> {
    let tokens = lexer::tokens(Language::Rust, text);
    let mut names = Vec::new();
    for at in 0..tokens.len() {
        let steps = tokens[at..]
            .chunks(2)
            .take_while(|step| step[0].is("super"));
        let rest = match steps.count() {
            _ if tokens[at].is("crate") && tokens[at + 1].kind == Kind::Dot => &tokens[at + 2..],
            steps if steps == depth => &tokens[at + 2 * steps..],
            _ => continue,
        };
        names.push(rest[0].text);
        let mut open = 0;
        for pair in rest.windows(2) {
            open += i32::from(pair[0].is("{")) - i32::from(pair[0].is("}"));
            match open {
                0 => break,
                1 if pair[0].is("{") || pair[0].is(",") => names.push(pair[1].text),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn every_form_of_import_is_seen() {
    let text = "use crate::{log::{a, b}, audit};\n// crate::cli\nfn f() { super::super::guard::g(crate::sys::h) }";
    assert_eq!(parts_named(text, 2), ["{", "log", "audit", "guard", "sys"]);
}

#[test]
fn no_import_goes_upward_or_in_a_circle() {
    let imports = imports();
    let layer = |part: &str| {
        let layer = LAYERS.iter().position(|parts| listed(parts, part));
        layer.unwrap_or_else(|| panic!("{part} is in no layer"))
    };
    let reaches = |from: &str, goal: &str| {
        let (mut open, mut seen) = (vec![from], BTreeSet::new());
        while let Some(part) = open.pop() {
            let next = imports
                .keys()
                .filter(|(own, other)| own == part && layer(other) == layer(own));
            open.extend(
                next.map(|(_, other)| other.as_str())
                    .filter(|other| seen.insert(*other)),
            );
        }
        seen.contains(goal)
    };
    let mut faults = Vec::new();
    for ((part, other), file) in &imports {
        let fault = match () {
            () if layer(other) > layer(part) => "which is above it",
            () if listed(CORE, part) && listed(CORE, other) => "though both are core parts",
            () if reaches(other, part) => "which leads back to it",
            () => continue,
        };
        faults.push(format!("src/{file} imports {other}, {fault}"));
    }
    assert!(
        imports.len() > 50 && faults.is_empty(),
        "{}",
        faults.join("\n")
    );
}
