//! Random Markdown through the reference reader, and through the whole audit.

use precept::agent::instructions::{FrontMatter, imports};
use precept::audit;
use precept::audit::fix;
use precept::audit::reading::Reading;
use precept::audit::reading::versions;
use precept::state::State;
use precept::store::{Project, Store};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::*;
use crate::support::seeded;

const PIECES: &[&str] = &[
    "`",
    "``",
    "```",
    "```sh\n",
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "# ",
    "## ",
    "- ",
    "1. ",
    "> ",
    "|",
    "|---|\n",
    "[",
    "](",
    ")",
    "(",
    "![",
    "<",
    ">",
    "<!--",
    "-->",
    "~~",
    "**",
    "_",
    "\\",
    "&amp;",
    "@",
    "---\n",
    "paths: ",
    "├── ",
    "│   ",
    "└── ",
    "src/",
    "src/a.rs",
    "lib/a.rs",
    "a.rs",
    "../",
    "./",
    "/",
    "*",
    "{",
    "::",
    ":",
    "#",
    ".",
    "...",
    "é",
    "日本",
    "。",
    "😀",
    "İ",
    "\u{a0}",
    "\u{1}",
    "%20",
    "cd ",
    "make ",
    "npm run ",
    "-C ",
    "&& ",
    "<<",
    "'",
    "\"",
    "=",
    "$ ",
    "React ",
    "18",
    "1.2",
    "v",
    "+",
    "version ",
    "latest ",
    "V1",
    "V1_é",
    "not ",
    "see ",
    "load_user",
    "audit-skip: ",
    "stale-path ",
    "/Users/x",
    "99999999999999999999",
];

fn markdown() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_reference_is_a_slice_of_the_text(text in markdown()) {
        let reading = Reading::of(&text);
        prop_assert_eq!(reading.outline.prose.len(), text.len());
        let spans = reading.paths.iter().map(|mention| mention.span.clone())
            .chain(reading.commands.iter().flat_map(|command| command.words.clone()))
            .chain(reading.drawings.iter().flat_map(|one| &one.nodes).map(|node| node.span.clone()))
            .chain(versions::find(&text, &reading).into_iter().map(|claim| claim.span))
            .chain(imports::find(&text).into_iter().map(|import| import.span));
        for span in spans {
            prop_assert!(text.get(span).is_some());
        }
        prop_assert!(FrontMatter::of(&text, "paths").globs.iter().all(|glob| !glob.is_empty()));
    }
}

#[test]
fn findings_point_into_the_file_and_fixes_converge() {
    let sandbox = committed(&[
        ("CLAUDE.md", "`src/a.rs` `load_user` `a.rs` `src/`"),
        (
            "src/a.rs",
            "fn load_user() {}\nfn other() {}\nfn third() {}\n",
        ),
        ("package.json", r#"{"dependencies": {"react": "^19"}}"#),
        ("Makefile", "all:\n"),
        ("V1_é", ""),
        ("V2", ""),
        (".gitignore", "*.log\n"),
    ]);
    sandbox.write("src/a.rs", "fn other() {}\nfn third() {}\n");
    rename(&sandbox, "src", "lib");
    let project = Project::without_user_layer(&sandbox.root, None, None);
    let state = State::beneath(Some(&sandbox.home), &project);
    let run = || audit::run(&Store::open(project.clone()), &state);
    let outcome = TestRunner::new(seeded()).run(&markdown(), |text| {
        sandbox.write("CLAUDE.md", &text);
        let report = run();
        for finding in &report.findings {
            prop_assert!((1..=text.lines().count().max(1)).contains(&finding.line));
        }
        if !report.edits.is_empty() {
            prop_assert!(!fix::apply(&sandbox.root, &report.edits).unwrap().is_empty());
            prop_assert_eq!(run().edits, []);
        }
        Ok(())
    });
    outcome.unwrap();
}
