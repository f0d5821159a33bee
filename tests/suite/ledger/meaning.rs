//! One decision has one meaning, however it is worded and however it is recorded.

use precept::store::stance::Statement;
use serde_json::{Value, json};

use super::{decide, listed, shown};
use crate::support::Sandbox;

const TOOL: &str = "mcp__plugin_precept_precept__record_decision";

fn stops(sandbox: &Sandbox, file: &str, content: &str) -> bool {
    let write = json!({"file_path": file, "content": content});
    sandbox.before_tool("Write", write).permission.is_some()
}

#[test]
fn a_title_is_read_for_its_choice_and_its_rejections() {
    let mut wrong = Vec::new();
    for (title, choice, rejected) in [
        ("Use Zustand, not Redux", "Zustand", "Redux"),
        ("Use Zustand (not Redux or MobX)", "Zustand", "Redux|MobX"),
        ("Zustand instead of Redux", "Zustand", "Redux"),
        ("Zustand over Redux", "Zustand", "Redux"),
        ("Prefer pnpm over npm", "pnpm", "npm"),
        ("Prefer pnpm to npm", "pnpm", "npm"),
        (
            "We chose Vitest rather than Jest, Mocha or Ava",
            "Vitest",
            "Jest|Mocha|Ava",
        ),
        ("We're going with Zustand; not Redux", "Zustand", "Redux"),
        ("Replace moment with date-fns", "date-fns", "moment"),
        ("date-fns replaces moment", "date-fns", "moment"),
        ("Switch from Jest to Vitest", "Vitest", "Jest"),
        ("Migrate to Vitest from Jest", "Vitest", "Jest"),
        ("Drop Jest in favour of Vitest", "Vitest", "Jest"),
        ("Don't use Redux, use Zustand", "Zustand", "Redux"),
        ("Instead of Redux, use Zustand", "Zustand", "Redux"),
        ("Use Vitest in place of Jest", "Vitest", "Jest"),
        ("Use Vitest as opposed to Jest", "Vitest", "Jest"),
        ("Use Flutter, not React Native", "Flutter", "React Native"),
        ("Never install moment", "", "moment"),
        ("Use Postgres for search, not just storage", "Postgres", ""),
        ("No Redux", "", "Redux"),
        ("Never use Redux", "", "Redux"),
        ("Do not use `lodash`", "", "lodash"),
        ("Avoid Redux", "", "Redux"),
        ("Stop using Redux", "", "Redux"),
        ("We no longer use Redux", "", "Redux"),
        ("Redux is banned", "", "Redux"),
        ("Redux is not allowed", "", "Redux"),
        ("Never use Redis for sessions", "", "Redis for sessions"),
        ("Log with slog, not logrus", "slog", "logrus"),
        ("Use uv for Python packages, never pip", "uv", "pip"),
        ("Use Redux Toolkit, not plain Redux", "Redux Toolkit", ""),
        ("Client state: Zustand", "Zustand", ""),
        ("Persist local data in MMKV", "MMKV", ""),
        ("Use gRPC over HTTP/2", "gRPC", ""),
        ("Use httpx because requests is not async", "httpx", ""),
        ("Use Zustand with no middleware", "Zustand", ""),
        ("Move sessions from Redis to Postgres", "Postgres", ""),
        ("Use Vite, not only for React", "Vite", ""),
    ] {
        let statement = Statement::of(title);
        let read = (
            statement.choice().unwrap_or(""),
            statement.rejected().join("|"),
        );
        if read != (choice, rejected.to_owned()) {
            wrong.push((title, read));
        }
    }
    for title in [
        "Invoices are not editable",
        "Never log passwords",
        "Don't retry failed requests",
        "Services talk over gRPC",
        "Read secrets from Vault",
        "Remove users after 30 days",
        "Keep no more than ten requests in flight",
        "Tests run without Docker",
        "Do not mock Postgres",
        "Do not replace Jest",
        "Never remove lodash",
        "Redux is not banned",
        "Do not migrate from Jest",
        "Do not add requests to the queue",
        "Redux vs Zustand",
        "No requests will be retried",
        "Drop requests over 10 MB",
    ] {
        let rejected = Statement::of(title).rejected();
        if !rejected.is_empty() {
            wrong.push((title, ("", rejected.join("|"))));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_reworded_title_gives_the_same_verdict() {
    for title in [
        "No Redux",
        "Never use Redux",
        "Don’t use Redux",
        "Redux is banned",
        "Redux considered harmful",
        "Use Zustand, not Redux",
        "Zustand replaces Redux",
        "We moved off Redux",
        "Client state lives in Zustand",
    ] {
        let sandbox = Sandbox::new(&[]);
        decide(&sandbox, &[title, "--rejected", "Redux"]);
        let verdicts = ["redux", "react-redux", "@reduxjs/toolkit", "zustand"].map(|package| {
            stops(
                &sandbox,
                &format!("{}.ts", package.len()),
                &format!("import '{package}'"),
            )
        });
        assert_eq!(verdicts, [true, true, true, false], "{title}");
    }
}

#[test]
fn every_way_of_recording_gives_the_same_decision() {
    const TITLE: &str = "Prefer pnpm over npm or Yarn";
    let log = format!("## Decisions & Learnings\n\n- 2026-01-04 — **tools** — {TITLE}\n");
    let record = format!("# {TITLE}\n\n## Status\n\nAccepted\n");
    let ways: [&dyn Fn(&Sandbox); 4] = [
        &|sandbox| drop(decide(sandbox, &[TITLE])),
        &|sandbox| {
            drop(super::mcp::call(
                sandbox,
                "record_decision",
                json!({"decision": TITLE}),
            ))
        },
        &|sandbox| drop(sandbox.run(&["log", "promote", "tools"]).ok()),
        &|sandbox| drop(sandbox.run(&["import", "docs/adr"]).ok()),
    ];
    let stored = ways.map(|way| {
        let sandbox = Sandbox::new(&[("CLAUDE.md", &log), ("docs/adr/1.md", &record)]);
        way(&sandbox);
        let decision = shown(&sandbox, "prefer");
        ["id", "decision", "rejected", "reading"].map(|key| decision[key].clone())
    });
    assert_eq!(stored[0][2], json!(["npm", "Yarn"]));
    for other in &stored[1..] {
        assert_eq!(*other, stored[0]);
    }
}

#[test]
fn what_was_inferred_is_shown_and_can_be_stated() {
    let sandbox = Sandbox::new(&[]);
    let flags = ["--constraints", "Scripts are exempt"];
    let said = sandbox.run(&[&["decide", "Use httpx, not requests"], &flags[..]].concat());
    for part in [
        "httpx (inferred)",
        "python (inferred)",
        "`requests`",
        "exempt (inferred): paths with \"script\"",
    ] {
        assert!(said.stdout.contains(part), "{part}: {said:?}");
    }
    assert!(
        !stops(&sandbox, "scripts/a.py", "import requests")
            && !stops(&sandbox, "a.js", "import 'requests'")
    );

    let stated = [
        "--chosen",
        "httpx",
        "--ecosystems",
        "python,TypeScript",
        "--exempt",
        "tests,old/**",
    ];
    sandbox
        .run(&[&["decide:edit", "use_httpx"], &stated[..]].concat())
        .ok();
    assert_eq!(
        shown(&sandbox, "use_httpx")["reading"]["inferred"],
        json!([])
    );
    assert!(
        stops(&sandbox, "scripts/a.py", "import requests")
            && stops(&sandbox, "a.js", "import 'requests'")
    );
    assert!(
        !stops(&sandbox, "old/a.py", "import requests")
            && !stops(&sandbox, "test_a.py", "import requests")
    );

    sandbox
        .run(&[
            "decide:edit",
            "use_httpx",
            "--remind-only",
            "requests",
            "--ecosystems",
            "",
        ])
        .ok();
    assert_eq!(shown(&sandbox, "use_httpx")["ecosystems"], Value::Null);
    assert!(!stops(&sandbox, "b.py", "import requests"));
    assert_eq!(
        sandbox
            .run(&["decide:edit", "use_httpx", "--ecosystems", "cobol"])
            .code,
        2
    );
}

#[test]
fn a_stated_list_wins_over_the_title_and_the_difference_is_told() {
    let sandbox = Sandbox::new(&[]);
    let said = sandbox
        .run(&["decide", "Use Zustand, not Redux", "--rejected", "MobX"])
        .ok();
    assert!(
        said.stdout
            .contains("decide:edit dec_use_zustand_not_redux --add --rejected Redux"),
        "{said:?}"
    );
    assert_eq!(
        decide(&sandbox, &["Avoid Yarn", "--rejected", ""])["rejected"],
        json!([])
    );
}

#[test]
fn a_subcommand_typed_as_a_title_records_nothing() {
    let sandbox = Sandbox::new(&[]);
    decide(&sandbox, &["Use uv"]);
    for (typed, command) in [
        (&["list"][..], "decide:list"),
        (&["List", "--format", "json"], "decide:list"),
        (&["list", "--all"], "decide:list"),
        (&["show", "use_uv"], "decide:show use_uv"),
        (
            &["edit", "dec_use_uv", "--reason", "Fast"],
            "decide:edit dec_use_uv",
        ),
        (
            &["supersede", "dec_use_uv", "--by", "x"],
            "decide:supersede dec_use_uv",
        ),
        (&["rm dec_gone"], "decide:remove dec_gone"),
        (&["audit"], "decide:audit"),
        (&["add", "Use Zustand"], "decide \"Use"),
    ] {
        let ran = sandbox.run(&[&["decide"], typed].concat());
        assert!(
            ran.code == 2 && ran.stderr.contains(&format!("precept {command}")),
            "{typed:?}: {ran:?}"
        );
    }
    assert_eq!(listed(&sandbox, &[]), ["dec_use_uv"]);
    for title in [
        &["Remove", "jQuery"][..],
        &["audit every write"],
        &["list endpoints paginate"],
    ] {
        decide(&sandbox, title);
    }
}

#[test]
fn superseding_names_the_rejections_that_lapse() {
    let sandbox = Sandbox::new(&[]);
    decide(
        &sandbox,
        &["Use date-fns", "--rejected", "moment,Luxon,Day.js"],
    );
    let flags = ["--rejected", "date-fns,day.js", "--supersedes", "use_date"];
    let said = sandbox
        .run(&[&["decide", "Use Luxon"], &flags[..]].concat())
        .ok()
        .stdout;
    assert!(
        said.contains("No longer rejected: moment.\n")
            && said.contains("dec_use_luxon --add --rejected moment"),
        "{said}"
    );
    let retired = sandbox
        .run(&["decide:supersede", "use_luxon", "--format", "json"])
        .ok();
    assert_eq!(
        retired.json()["no_longer_rejected"],
        json!(["date-fns", "day.js"])
    );
}

#[test]
fn whatever_would_weaken_a_strict_decision_asks_and_nothing_else_does() {
    let sandbox = Sandbox::new(&[]);
    decide(
        &sandbox,
        &["Use Zustand", "--rejected", "Redux", "--enforce", "deny"],
    );
    decide(&sandbox, &["Use uv", "--rejected", "pip"]);
    let asks = |tool: &str, input: Value| {
        let answer = sandbox.before_tool(tool, input);
        answer.permission.as_deref() == Some("ask") && answer.to_user.contains("dec_use_zustand")
    };
    for (arguments, weakens) in [
        (":edit use_z --tags python", true),
        (":edit use_z --text 'Use Zustand, except src/**'", true),
        (":edit use_z --text 'Use Redux Toolkit'", true),
        (":edit use_z --exempt tests", true),
        (":edit use_z --remind-only Redux --format json", true),
        (":edit use_z --ecosystems=go", true),
        (":edit use_z --paths web/**", true),
        (":edit use_z --tags $TAGS", true),
        (":edit use_z $FLAGS", true),
        (":remove $ID", true),
        (" use zustand. --enforce warn", true),
        (" 'Use Redux'", true),
        (" 'Use Jotai' --supersedes use_z", true),
        (":edit use_z --add --rejected MobX --tags state", false),
        (":edit use_z --constraints 'One store a feature'", false),
        (":edit use_z --rejected Redux,MobX --ecosystems all", false),
        (":edit use_z --reason \"$WHY\"", false),
        (":edit use_uv --tags $TAGS", false),
        (":supersede use_uv --by use_z", false),
        (" 'Use Vitest, not Jest'", false),
    ] {
        let command = json!({"command": format!("precept decide{arguments}")});
        assert_eq!(asks("Bash", command), weakens, "{arguments}");
    }
    for (input, weakens) in [
        (
            json!({"decision": "Use Jotai", "supersedes": "use_z"}),
            true,
        ),
        (
            json!({"decision": "Use Zustand", "exempt": ["src/**"]}),
            true,
        ),
        (
            json!({"decision": "Use Zustand", "rejected": ["MobX"]}),
            false,
        ),
        (
            json!({"decision": "Use Poetry", "supersedes": "use_uv"}),
            false,
        ),
    ] {
        assert_eq!(asks(TOOL, input.clone()), weakens, "{input}");
    }
}

#[test]
fn a_file_of_the_first_release_is_read_as_it_stands_and_keeps_its_other_keys() {
    const FILE: &str = ".precept/decisions/a.json";
    let stored = r#"{"decision": "Prefer pnpm over npm", "rejected": [], "source": {"chat": 7}, "status": "active"}"#;
    let sandbox = Sandbox::new(&[(FILE, stored)]);
    let ran = sandbox.run(&["decide:edit", "a", "--reason", "Fast"]).ok();
    assert!(
        ran.stderr.is_empty() && ran.stdout.contains("--add --rejected npm"),
        "{ran:?}"
    );
    let saved: Value = serde_json::from_str(&sandbox.read(FILE)).unwrap();
    assert_eq!(
        [&saved["rejected"], &saved["source"]],
        [&json!([]), &json!({"chat": 7})]
    );
    assert!(
        sandbox
            .before_tool("Bash", json!({"command": "npm install"}))
            .permission
            .is_none()
    );
}
