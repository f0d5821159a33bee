use precept::store::{Decision, conflict};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{decide, listed, shown};
use crate::support::{Sandbox, seeded};

#[test]
fn a_decision_is_saved_without_a_terminal_and_then_sent() {
    let sandbox = Sandbox::new(&[]);
    let flags = [
        "--rejected",
        "Redux (heavy, old), MobX,",
        "--rejected",
        "redux (heavy, old)",
        "--reason",
        "-it's `small`; $(id)",
        "--tags",
        "state",
        "--aliases",
        "global store",
        "--paths",
        "src/**/*.{ts,tsx}",
    ];
    sandbox
        .run(
            &[
                &["decide", "Use Zustand for state management today"],
                &flags[..],
            ]
            .concat(),
        )
        .ok();
    let file = sandbox.read(".precept/decisions/dec_use_zustand_for_state_management.json");
    let saved: Value = serde_json::from_str(&file).unwrap();
    assert_eq!(saved["rejected"], json!(["Redux (heavy, old)", "MobX"]));
    assert_eq!(saved["reason"], "-it's `small`; $(id)");
    assert_eq!(saved["paths"], json!(["src/**/*.{ts,tsx}"]));
    assert_eq!(saved["status"], "active");
    assert!(
        sandbox
            .prompt("add a global store")
            .to_model
            .contains("Use Zustand")
    );
}

#[test]
fn ids_are_distinct_and_readable_in_any_script() {
    let sandbox = Sandbox::new(&[]);
    for (title, id) in [
        ("Используем Постгрес", "dec_используем_постгрес"),
        ("Храним деньги в копейках", "dec_храним_деньги_в_копейках"),
        (
            "Keep the data of users in Postgres",
            "dec_keep_the_data_of_users",
        ),
        (
            "Keep the data of users encrypted",
            "dec_keep_the_data_of_users_encrypted",
        ),
        ("Use C++", "dec_use_c"),
        ("Use C#", "dec_use_c_2"),
        ("../../🎉", "dec_untitled"),
    ] {
        assert_eq!(decide(&sandbox, &[title])["id"], id);
    }
    assert!(
        decide(&sandbox, &[&"状".repeat(500)])["id"]
            .as_str()
            .unwrap()
            .len()
            < 240
    );
}

#[test]
fn the_same_decision_twice_is_one_and_loses_nothing() {
    let sandbox = Sandbox::new(&[]);
    decide(
        &sandbox,
        &["Use uv", "--rejected", "pip", "--reason", "Fast."],
    );
    let again = decide(
        &sandbox,
        &[
            "use uv.",
            "--rejected",
            "Poetry",
            "--reason",
            "one lock file",
        ],
    );
    assert_eq!(again["rejected"], json!(["pip", "Poetry"]));
    assert_eq!(again["reason"], "Fast; one lock file");
    assert_eq!(listed(&sandbox, &[]), ["dec_use_uv"]);
}

#[test]
fn twelve_at_once_are_all_saved() {
    let sandbox = Sandbox::new(&[]);
    std::thread::scope(|scope| {
        for number in 0..12 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                decide(
                    sandbox,
                    &[&format!(
                        "one two three four five six seven eight nine {number}"
                    )],
                );
                decide(sandbox, &["Shared", "--tags", &format!("t{number}")]);
            });
        }
    });
    assert_eq!(listed(&sandbox, &[]).len(), 13);
    assert_eq!(
        shown(&sandbox, "shared")["tags"].as_array().unwrap().len(),
        12
    );
}

#[test]
fn a_conflict_is_reported_and_the_decision_is_still_saved() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(
        decide(&sandbox, &["Use tabs (not spaces)"])["rejected"],
        json!(["spaces"])
    );
    let second = sandbox
        .run(&["decide", "Use spaces (not tabs)"])
        .ok()
        .stdout;
    assert!(
        second.contains("Conflicts with \"Use tabs (not spaces)\""),
        "{second}"
    );
    assert!(
        second.contains("decide:supersede dec_use_tabs_not_spaces --by dec_use_spaces_not_tabs")
    );
    assert_eq!(
        decide(&sandbox, &["Invoices are not editable"])["rejected"],
        json!([])
    );
}

#[test]
fn existing_uses_of_a_rejected_option_are_counted() {
    let sandbox = Sandbox::new(&[
        (
            "src/a.ts",
            "// redux\nimport { createStore } from 'redux';\n",
        ),
        (
            "src/b.ts",
            "import { configureStore } from '@reduxjs/toolkit';\n",
        ),
        ("README.md", "We once used redux."),
    ]);
    assert_eq!(
        decide(&sandbox, &["Use Zustand", "--rejected", "Redux"])["uses"],
        json!({"count": 2, "files": 2, "places": ["src/a.ts:2", "src/b.ts:1"], "complete": true})
    );
    let store = precept::store::Store::open(precept::store::Project::without_user_layer(
        &sandbox.root,
        None,
        None,
    ));
    let (uses, complete) = precept::guard::uses_in_tree(
        &store.project,
        &[&store.decisions()[0]],
        Some(std::time::Duration::ZERO),
    );
    assert!(uses.is_empty() && !complete);
}

#[test]
fn bad_input_is_refused_and_creates_nothing() {
    let sandbox = Sandbox::new(&[]);
    let long = "word ".repeat(1000);
    for arguments in [
        &["decide", " "][..],
        &["decide", &long],
        &["decide", "--reason", "why"],
        &["decide", "x", "--enforce", "hard"],
        &["decide", "x", "--supersedes", "nothing"],
        &["decide:edit", "x", "--reason", "y"],
        &["decide:remove", ""],
    ] {
        assert_eq!(sandbox.run(arguments).code, 2, "{arguments:?}");
    }
    assert!(
        sandbox
            .run(&["decide"])
            .ok()
            .stdout
            .contains("No decisions")
    );
    assert!(!sandbox.root.join(".precept").exists());
}

#[test]
fn a_chuck_store_is_written_in_place_and_a_broken_file_is_named_and_kept() {
    let sandbox = Sandbox::new(&[(".chuck/decisions/dec_use_uv.json", "<<<<<<< HEAD\n{")]);
    let ran = sandbox.run(&["decide", "Use uv"]).ok();
    assert!(
        ran.stdout.contains(".chuck/decisions/dec_use_uv_2.json"),
        "{ran:?}"
    );
    assert_eq!(
        ran.stderr
            .matches("dec_use_uv.json:1: unresolved merge conflict")
            .count(),
        1
    );
    assert_eq!(
        sandbox.read(".chuck/decisions/dec_use_uv.json"),
        "<<<<<<< HEAD\n{"
    );
    assert!(!sandbox.root.join(".precept").exists());
}

#[test]
fn a_global_decision_goes_to_the_users_store() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(
        decide(&sandbox, &["-g", "Use uv"])["file"],
        "~/.precept/decisions/dec_use_uv.json"
    );
    assert!(!sandbox.root.join(".precept").exists());
    assert_eq!(
        decide(&sandbox, &["Use pip, not uv"])["conflicts"][0]["id"],
        "dec_use_uv"
    );
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_not_written_through() {
    let sandbox = Sandbox::new(&[(".precept/rules.md", "")]);
    std::os::unix::fs::symlink(&sandbox.home, sandbox.root.join(".precept/decisions")).unwrap();
    assert!(
        sandbox
            .run(&["decide", "Use uv"])
            .stderr
            .contains("leads out of the project")
    );
    assert!(!sandbox.home.join("dec_use_uv.json").exists());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_two_titles_conflict_in_both_directions_or_in_neither(
        titles in prop::array::uniform2("((Use|not|for|over|from|switch|instead of|tabs|é|İ|a\\.js|\\PC)[ ,;(.]{1,2}){0,9}"),
    ) {
        let pair = [0, 1].map(|index| Decision { id: index.to_string(), title: titles[index].clone(), ..Decision::default() });
        prop_assert_eq!(conflict::with(&pair[0], &pair).len(), conflict::with(&pair[1], &pair).len());
        for option in precept::store::stance::Statement::of(&titles[0]).rejected() {
            prop_assert!(titles[0].replace('`', "").contains(&option));
        }
    }
}
