//! Editing, accepting, superseding and removing.

use serde_json::{Value, json};

use super::{decide, listed, shown};
use crate::support::Sandbox;
use crate::support::sandbox::{BINARY, Ran};

fn with_three() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    for title in ["Use npm", "Use pnpm", "Use pnpm workspaces"] {
        decide(&sandbox, &[title, "--tags", "Tooling"]);
    }
    sandbox
}

#[test]
fn an_id_works_whole_or_by_unique_prefix() {
    let sandbox = with_three();
    for (typed, id) in [
        ("use_n", "dec_use_npm"),
        ("USE_PNPM", "dec_use_pnpm"),
        ("dec_use_pnpm_", "dec_use_pnpm_workspaces"),
    ] {
        assert_eq!(shown(&sandbox, typed)["id"], id);
    }
    assert!(
        sandbox
            .run(&["decide:show", "workspaces"])
            .stderr
            .contains("dec_use_pnpm_workspaces")
    );
}

#[test]
fn an_unknown_or_ambiguous_id_changes_nothing() {
    let sandbox = with_three();
    sandbox.commit("ledger");
    for arguments in [
        &["decide:supersede", "use_npm", "--by", "nothing"][..],
        &["decide:supersede", "use_p"],
        &["decide:supersede", "use_npm", "--by", "use_p"],
        &["decide:supersede", "use_npm", "--by", "use_npm"],
        &["decide:remove", "dec_"],
        &["decide:accept", "use_npm", "nothing"],
        &["decide:edit", "use_npm"],
        &["decide:edit", "use_npm", "--text", ""],
        &["decide", "Use Bun", "--supersedes", "use_p"],
    ] {
        assert_eq!(sandbox.run(arguments).code, 2, "{arguments:?}");
    }
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_read_only_decision_leaves_its_successor_unchanged_too() {
    let sandbox = with_three();
    let file = sandbox.root.join(".precept/decisions/dec_use_npm.json");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(file, permissions).unwrap();
    let ran = sandbox.run(&["decide:supersede", "use_npm", "--by", "use_pnpm"]);
    assert!(ran.code == 2 && ran.stderr.contains("read-only"), "{ran:?}");
    assert_eq!(shown(&sandbox, "use_pnpm")["supersedes"], Value::Null);
}

#[test]
fn superseding_links_both_ways_and_can_be_undone() {
    let sandbox = with_three();
    sandbox
        .run(&["decide:supersede", "use_npm", "--by", "use_pnpm"])
        .ok();
    let old = shown(&sandbox, "use_npm");
    assert_eq!(
        (&old["status"], &old["superseded_by"]),
        (&json!("superseded"), &json!("dec_use_pnpm"))
    );
    assert!(old["superseded_on"].is_string());
    assert!(
        sandbox
            .read(".precept/decisions/dec_use_pnpm.json")
            .contains("dec_use_npm")
    );
    assert_eq!(listed(&sandbox, &["--tag", "tooling"]).len(), 2);
    assert_eq!(listed(&sandbox, &["--all"]).len(), 3);
    assert_eq!(
        sandbox
            .run(&["decide:supersede", "use_pnpm", "--by", "use_npm"])
            .code,
        2
    );

    sandbox.run(&["decide:accept", "use_npm"]).ok();
    assert_eq!(shown(&sandbox, "use_npm")["superseded_by"], Value::Null);
    assert_eq!(shown(&sandbox, "use_pnpm")["supersedes"], Value::Null);
}

#[test]
fn removing_a_decision_joins_the_history_around_it() {
    let sandbox = with_three();
    sandbox
        .run(&["decide:supersede", "use_npm", "--by", "use_pnpm"])
        .ok();
    assert_eq!(
        decide(&sandbox, &["Use Bun, not pnpm", "--supersedes", "use_pnpm"])["supersedes"],
        json!(["dec_use_pnpm"])
    );
    sandbox.run(&["decide:remove", "use_pnpm"]).ok();
    assert_eq!(
        shown(&sandbox, "use_npm")["superseded_by"],
        "dec_use_bun_not_pnpm"
    );
    assert_eq!(
        shown(&sandbox, "use_bun")["supersedes"],
        json!(["dec_use_npm"])
    );
}

#[test]
fn a_proposal_has_no_effect_until_it_is_accepted() {
    let sandbox = Sandbox::new(&[]);
    decide(
        &sandbox,
        &["Use Zustand", "--rejected", "Redux", "--proposed"],
    );
    assert!(sandbox.prompt("add Redux").is_silent());
    sandbox.run(&["decide:accept", "--all"]).ok();
    assert!(sandbox.prompt("add Redux").to_model.contains("Use Zustand"));
}

#[test]
fn an_edit_changes_only_its_own_bytes_in_a_file_of_any_name() {
    let before = "\u{feff}{\r\n\t\"id\": \"dec_a\", \"owner\": 1.50,\r\n\t\"decision\": \"Use uv\",\r\n\t\"rejected\": [\"pip\"]\r\n}";
    let sandbox = Sandbox::new(&[(".chuck/decisions/other.json", before)]);
    sandbox
        .run(&["decide:edit", "a", "--add", "--rejected", "Poetry"])
        .ok();
    assert_eq!(
        sandbox.read(".chuck/decisions/other.json"),
        before.replace("\"pip\"", "\"pip\", \"Poetry\"")
    );
    sandbox.run(&["decide:edit", "a", "--rejected", ""]).ok();
    assert_eq!(shown(&sandbox, "a")["rejected"], json!([]));
    sandbox.run(&["decide:remove", "a"]).ok();
    assert!(!sandbox.root.join(".chuck/decisions/other.json").exists());
}

#[test]
fn commands_in_a_worktree_leave_the_main_checkout_alone() {
    let sandbox = Sandbox::new(&[]);
    sandbox.commit("Start");
    let tree = sandbox.home.join("tree");
    sandbox.git(&[
        "worktree",
        "add",
        "-q",
        "-b",
        "side",
        tree.to_str().unwrap(),
    ]);
    const FILE: &str = ".precept/decisions/pip.json";
    let original = r#"{"decision": "Use pip", "rejected": ["uv"], "owner": "ops"}"#;
    sandbox.write(FILE, original);
    let run = |arguments: &[&str]| {
        Ran::of(
            sandbox.command(BINARY).args(arguments).current_dir(&tree),
            "",
        )
    };

    assert!(
        run(&["decide:remove", "pip"])
            .stderr
            .contains("decide:supersede pip")
    );
    run(&["decide:edit", "pip", "--reason", "Known"]).ok();
    run(&["decide", "Use uv", "--supersedes", "pip"]).ok();

    let copy = sandbox.read(tree.join(FILE));
    assert!(
        ["Known", "ops", "dec_use_uv"]
            .iter()
            .all(|part| copy.contains(part)),
        "{copy}"
    );
    assert_eq!(
        (sandbox.read(FILE).as_str(), listed(&sandbox, &[])),
        (original, vec!["pip".to_owned()])
    );
    assert!(!run(&["decide:list"]).ok().stdout.contains("Use pip"));
}
