use std::path::Path;

use precept::store::{Enforce, Rule, rules_file};
use proptest::prelude::*;

use crate::support::seeded;

fn parse(source: &str) -> (Vec<Rule>, Vec<String>) {
    let (rules, problems) = rules_file::parse(Path::new("rules.md"), source);
    (rules, problems.iter().map(ToString::to_string).collect())
}

#[test]
fn an_inject_rules_file_keeps_its_tags_and_whys() {
    let (rules, problems) = parse(
        "HARD RULES\n\n[ONE] First line\nand second.\n  ← Why: a reason\n    that goes on.\n\n[TWO] Short. ← Why: inline.\n",
    );
    let read: Vec<_> = rules
        .iter()
        .map(|rule| (rule.label(), rule.text.as_str(), rule.why.as_str()))
        .collect();
    assert_eq!(
        read,
        [
            (
                "[ONE]".into(),
                "First line and second.",
                "a reason that goes on."
            ),
            ("[TWO]".into(), "Short.", "inline.")
        ]
    );
    assert!(problems.is_empty());
}

#[test]
fn markdown_dress_and_case_change_nothing() {
    for source in [
        "[T] No stash.\n  Forbid: git stash\n  Enforce: warn\n",
        "# Rules\n\n- **[T]** No stash.\n  - **FORBID:** `git stash`\n  - enforce: Warn\n",
        "1. [T]: No stash.   \n\tforbid : git stash\n\n\tEnforce:warn",
        "<!-- a\nnote -->\n## [T] No stash.\nForbid：git stash\n\u{a0}\u{a0}Enforce: warn\n---\n",
    ] {
        let (rules, problems) = parse(source);
        assert_eq!((rules.len(), problems), (1, vec![]), "{source}");
        let rule = &rules[0];
        assert_eq!(
            (rule.label().as_str(), rule.text.as_str()),
            ("[T]", "No stash."),
            "{source}"
        );
        assert_eq!(
            (rule.checks[0].value().as_str(), rule.enforce),
            ("git stash", Some(Enforce::Warn))
        );
    }
}

#[test]
fn text_with_no_tag_is_a_rule_too() {
    let (rules, _) = parse(
        "- Use pnpm\n- [ ] Keep it short\n\nNever push on Friday.\n\n[TAG] Tagged.\n```\nWhy: in a fence\n```\n",
    );
    let texts: Vec<&str> = rules.iter().map(|rule| rule.text.as_str()).collect();
    assert_eq!(
        texts,
        [
            "Use pnpm",
            "[ ] Keep it short",
            "Never push on Friday.",
            "Tagged.\n```\nWhy: in a fence\n```"
        ]
    );
}

#[test]
fn a_faulty_check_is_reported_with_its_line_and_the_rule_stays() {
    let (rules, problems) = parse(
        "[A] a\n  Forbid-text: (\n  Forbids: rm\n  Limit: many\n  Enforce: hard\n[B] b\n  Before: git push\n",
    );
    assert_eq!(rules.len(), 2);
    let lines: Vec<&str> = problems
        .iter()
        .map(|problem| problem.split(':').nth(1).unwrap())
        .collect();
    assert_eq!(lines, ["2", "3", "4", "5", "6"], "{problems:?}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_before_a_tagged_rule_hides_it(
        lines in prop::collection::vec(r"( {0,3}(- |\*\*|#+ |```|<!--|\[[A-Zé]{0,3}\]?|←|(Why|Limit|Forbid-text|Paths):)?\PC{0,8}){0,3}", 0..8),
    ) {
        let before = lines.join("\n").replace("-->", "");
        let (rules, _) = parse(&format!("{before}\n[LAST] Stays.\n"));
        prop_assert_eq!(rules.last().map(|rule| (rule.label(), rule.text.as_str())), Some(("[LAST]".into(), "Stays.")));
    }
}
