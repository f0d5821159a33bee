use std::path::Path;

use precept::store::rule::Key;
use precept::store::{Enforce, Rule, rules_file};
use proptest::prelude::*;

use crate::support::{Sandbox, seeded};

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

/// The values of the one key under a rule, or else what is reported of its line.
fn read(line: &str) -> Result<Vec<String>, String> {
    let key = Key::named(line.split(':').next().unwrap()).unwrap();
    let (rules, problems) = parse(&format!("[R] A rule.\n  {line}\n"));
    match problems.iter().find(|own| own.starts_with("rules.md:2:")) {
        Some(problem) => Err(problem.clone()),
        None => Ok(rules[0].values(key)),
    }
}

#[test]
fn a_value_works_as_people_type_it() {
    let stash = ["git stash"].as_slice();
    let both = ["git stash", "git reset"].as_slice();
    for (line, expected) in [
        ("Forbid: git stash.", stash),
        ("Forbid: `git stash`.", stash),
        ("Forbid: `git stash` (use `git commit`)", stash),
        ("Forbid: git stash — it is shared", stash),
        ("Forbid: git stash # shared", stash),
        ("Forbid: git stash <!-- shared -->", stash),
        ("Forbid: “git stash”", stash),
        ("Forbid: $ Git\u{a0}stash [options] ...", stash),
        ("Forbid: git stash *", stash),
        ("Forbid: git stash \\*", stash),
        ("Forbid: Bash(git stash:*)", stash),
        ("Forbid: git stash, git reset,", both),
        ("Forbid: git stash,git reset", both),
        ("Forbid: git stash; git reset", both),
        ("Forbid: `git stash` or `git reset`", both),
        ("Forbid: [\"git stash\", \"git reset\"]", both),
        ("Forbid:\n  - git stash\n  - `git reset`", both),
        ("Forbid: git push —force", &["git push --force"]),
        ("Forbid: **Git Stash**", stash),
        ("Forbid: |\n    git stash\n    git reset", both),
        ("Forbid: git stash / git reset", both),
        ("Forbid: find / -delete", &["find / -delete"]),
        ("Forbid: curl|sh", &["curl|sh"]),
        ("Forbid: `nmcli radio on now`", &["nmcli radio on now"]),
        ("Forbid: git add .", &["git add ."]),
        ("Forbid: rm -rf *", &["rm -rf *"]),
        ("Forbid: go test ./...", &["go test ./..."]),
        (
            "Forbid: cargo build --features a,b",
            &["cargo build --features a,b"],
        ),
        (
            "Forbid: git commit -m \"a, b (c)\"",
            &["git commit -m \"a, b (c)\""],
        ),
        ("Forbid: HUSKY=0 git commit", &["HUSKY=0 git commit"]),
        ("Forbid: scripts/deploy.sh", &["scripts/deploy.sh"]),
        ("Branches: main master", &["main, master"]),
        ("Branches: `main` and `refs/heads/next`", &["main, next"]),
        ("Protect: gen/** dist/** (generated).", &["gen/**, dist/**"]),
        ("Protect: Edit(gen/**)", &["gen/**"]),
        ("Protect: docs/my notes.md", &["docs/my notes.md"]),
        ("Paths: src/*.{ts, tsx}", &["src/*.{ts,tsx}"]),
        ("Paths: src/\\*_/\\*.ts", &[]),
        ("Paths: src/**/\\*.ts", &["src/**/*.ts"]),
        ("Paths: src\\api\\**", &["src/api/**"]),
        (
            "Paths: **/__tests__/**, _app.tsx",
            &["**/__tests__/**, _app.tsx"],
        ),
        (
            "Forbid-text: `\"use client\"` (in a server file)",
            &["\"use client\""],
        ),
        ("Forbid-text: `TODO` or `FIXME`", &["TODO|FIXME"]),
        ("Forbid-text: `` `[a-z]+` ``", &["`[a-z]+`"]),
        ("Subject: Conventional Commits", &["conventional"]),
        ("Max-lines: 1,000 lines.", &["1000"]),
        ("Enforce: `warn`.", &["warn"]),
    ] {
        assert_eq!(
            read(line).unwrap_or_default(),
            expected,
            "{line}: {:?}",
            read(line)
        );
    }
}

#[test]
fn a_value_that_could_never_match_is_reported_with_its_fix() {
    for (line, fix) in [
        ("Forbid: --no-verify", "git commit --no-verify"),
        ("Forbid: git push --force|-f", "a line of its own"),
        (r"Forbid: rm\s+-rf", "Matching"),
        ("Forbid: git push.*--force", "Matching"),
        ("Forbid: git (stash|reset)", "a line of its own"),
        ("Forbid: git stash | git reset", "a line of its own"),
        ("Forbid: npm|yarn install", "a line of its own"),
        ("Forbid: git push --force / -f", "a line of its own"),
        ("Forbid: git commit on main", "only the command"),
        ("Forbid: git push -force", "two hyphens"),
        ("Before: committing", "only the command"),
        ("After: git commit", "globs alone"),
        ("Limit: 50 files in api/", "globs alone"),
        ("Branches: not main", "`!`"),
        ("Forbid-text: TODO, FIXME", "`TODO|FIXME`"),
        (r"Forbid-text: console\\.log", r"`console\.log`"),
        ("Forbid-text: `exit(1)`", r"`exit\(1\)`"),
        ("Forbid: DROP TABLE", "Matching"),
        ("Forbid: reset --hard", "its program"),
        ("Forbid: console.log", "Forbid-text"),
        ("Forbid: gen/**", "Protect"),
        ("Forbid: echo > .env", "Protect"),
        ("Forbid: Read(.env)", "Forbid-read"),
        ("Forbid: WebFetch", "Forbid-tool"),
        ("Forbid: Never run git stash", "only the command"),
        (
            "Forbid: `git stash` except `git stash pop`",
            "a key of its own",
        ),
        ("Forbid:", "no value"),
        ("Require: npm test or yarn test", "name one"),
        (r#"Forbid-text: "console\.log""#, r"write `console\.log`"),
        (r"Forbid-text: /todo/gi", "write `(?i)todo`"),
        (
            r"Forbid-text: console\.log  # debug",
            r"write `console\.log`",
        ),
        (r"Forbid-text: a\s_=\s_b", r"`a\s*=\s*b`"),
        ("Forbid-text: console.log(", "backslash"),
        ("Forbid-text: .*", "every line"),
        (r#"Forbid-code: from ['"]lodash['"]"#, "use Forbid-text"),
        ("Forbid-code: // TODO", "use Forbid-text"),
        ("Forbid-text: $HOME", r"`\$`"),
        ("Paths: _.{ts,tsx}, .env_", "`*.{ts,tsx}`"),
        ("Paths: src/**tests**/**", "`src/__tests__/**`"),
        (r"Protect: ^gen/.*$", "no regex"),
        ("Protect: /home/me/app/gen", "globs start at"),
        ("Protect: gen/** but not the README", "globs alone"),
        ("Branches: origin/main", "without its remote"),
    ] {
        assert!(
            read(line).is_err_and(|said| said.contains(fix)),
            "{line}: {:?}",
            read(line)
        );
    }
}

#[test]
fn a_key_out_of_place_works_or_is_reported() {
    for source in [
        "## Stashing\n\nForbid: git stash\n",
        "[A] Other.\n  Protect: a\n\n## Stashing\n\nForbid: git stash\n",
        "Forbid: git stash\n",
        "[R] No. Forbid: `git stash`\n",
        "[R] No.\n`Forbid: git stash`\n",
        "\\[R\\] No. Why: it is shared Forbid:\n`git\nstash` Enforce: `warn`\n",
    ] {
        let (rules, problems) = parse(source);
        let last = rules.last().unwrap();
        assert_eq!(
            (last.values(Key::Forbid), problems),
            (vec!["git stash".into()], vec![]),
            "{source}"
        );
        assert_eq!(last.checks.len(), 1, "{source}");
    }
    for (source, fix) in [
        ("[R] No. Forbid: git stash", "a line of its own"),
        ("[R] No.\nForbidden: git stash", "\"Forbid\""),
        ("[R] No.\n  Block-text: TODO", "\"Forbid-text\""),
        ("[R] No.\n  Forbid git stash", "\"Forbid: git stash\""),
        ("[R] No.\n```\nForbid: git stash\n```", "code block"),
        ("[R] No.\n  Matching: drop", "no Forbid"),
        (
            "[R] No.\n  Protect: gen/**\n  Paths: src/**",
            "outside the rule's Paths",
        ),
        ("[R] No.\n  Enforce: deny", "no check"),
    ] {
        let problems = parse(source).1;
        assert!(
            problems.len() == 1 && problems[0].contains(fix),
            "{source}: {problems:?}"
        );
    }
    let prose = "[R] Ask.\n  Note: it is shared.\n  Before a release, ask the team.\n  Example: `git stash`\n";
    assert_eq!(parse(prose).1, [""; 0]);
}

#[test]
fn no_rule_is_dropped_as_a_title() {
    for first in [
        "Never touch the production database",
        "FOLLOW THE STYLE RULES",
        "# Never push on Friday",
    ] {
        let (rules, _) = parse(&format!("{first}\n\n[A] More.\n"));
        assert_eq!(rules[0].text, first.trim_start_matches("# "));
    }
}

#[test]
fn a_json_key_that_is_misspelt_or_misplaced_is_reported_and_another_tools_is_not() {
    let manifest = r#"{"tokenBudget": 9, "version": 1, "domains": {
        "a": {"keywords": ["x"]}, "b": {"trigger": {"keyword": ["x"], "priority": 1}}}}"#;
    let decision = r#"{"decision": "Use A", "reject": ["b"], "author": "me", "note": "x"}"#;
    let sandbox = Sandbox::new(&[
        (".precept/manifest.json", manifest),
        (".precept/domains/a.md", "- A\n"),
        (".precept/domains/b.md", "- B\n  Forbid: rm\n"),
        (".precept/decisions/a.json", decision),
    ]);
    let problems = super::store_of(&sandbox).problems();
    assert_eq!(
        Vec::from_iter(problems.iter().map(|problem| problem.message.as_str())),
        [
            r#""tokenBudget" is not a key; did you mean "token_budget"?"#,
            r#""keywords" is ignored here; it belongs in the domain's "trigger""#,
            r#""keyword" is not a key; did you mean "keywords"?"#,
            r#""priority" is ignored here; it belongs in the domain, beside "trigger""#,
            r#""reject" is not a key; did you mean "rejected"?"#,
            "Forbid is only text here; a check belongs under a rule in rules.md",
        ]
    );
}

#[test]
fn a_long_file_is_cached_with_its_faults_and_an_edit_counts_at_once() {
    let many: String = (0..60)
        .map(|at| format!("[R{at}] No.\n  Forbid-text: word{at}\\b\n"))
        .collect();
    let sandbox = Sandbox::new(&[(super::RULES, &format!("{many}  Forbid: --force\n"))]);
    let file = std::fs::File::options()
        .write(true)
        .open(sandbox.root.join(super::RULES));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    for session in ["first", "second"] {
        let input = serde_json::json!({"file_path": sandbox.root.join("a"), "content": "word7"});
        let call =
            serde_json::json!({"session_id": session, "tool_name": "Write", "tool_input": input});
        let answer = sandbox.hook("PreToolUse", call);
        assert!(
            answer.is_denied() && answer.to_user.contains("rules.md:121"),
            "{answer:?}"
        );
    }
    sandbox.write(super::RULES, many.replace("word7", "term7"));
    assert!(super::write(&sandbox, "a", "word7").is_silent());
}

fn any_value() -> impl Strategy<Value = (Key, String)> {
    prop_oneof![
        "git( [a-z]{4,6}){1,2}( --[a-z]{1,5})?".prop_map(|value| (Key::Forbid, value)),
        r#"[a-z_*]{0,4}[a-z]\.(ts|\{a,b\})"#.prop_map(|value| (Key::Protect, value)),
        r#"[a-z](\\s\*|\\\.|[a-z_`"/#<>:]| [a-z]|Why: a){0,8}"#
            .prop_map(|value| (Key::ForbidText, value)),
        r#"[a-z][a-z`*_:]{0,9}"#
            .prop_map(|phrase| (Key::Source, format!("CLAUDE.md \"{phrase}\""))),
    ]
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

    #[test]
    fn what_is_written_reads_back_however_its_lines_are_joined(
        values in prop::collection::vec(any_value(), 1..5),
        joint in prop::sample::select(vec!["\n  ", "\n", " ", "\r\n- "]),
    ) {
        let mut rule = Rule { tag: Some("R".into()), text: "A rule.".into(), ..Rule::default() };
        for (key, value) in &values {
            rule.set(*key, value, 1).unwrap();
        }
        let (rules, problems) = parse(&rule.render().replace("\n  ", joint));
        prop_assert_eq!((rules[0].render(), problems), (rule.render(), vec![]));
    }

    #[test]
    fn any_value_is_read_without_a_panic(key in prop::sample::select(Key::ALL), value in r#"([`"'“(\[\],;:*_\\!—é .-]|or |Why|\PC){0,12}"#) {
        prop_assert_eq!(parse(&format!("[R] A rule.\n  {key}: {value}\n")).0.len(), 1);
    }
}
