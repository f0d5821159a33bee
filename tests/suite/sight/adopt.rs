use regex::Regex;

use super::judge;
use crate::support::{Ran, Sandbox};

const TEXT: &str = "# Shop\n\nWe sell kites.\n\n- Never run `git stash`.\n- Handlers must stay thin.\n- Always round money down.\n";

fn standings(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.run(&["adopt", "--format", "json"]).ok().json();
    let directives = report["directives"].as_array().unwrap().iter();
    directives
        .map(|own| format!("{} {}", own["line"], own["standing"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_second_run_offers_only_what_has_changed() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", TEXT)]);
    assert_eq!(standings(&sandbox), ["5 on-sight", "6 open", "7 open"]);
    assert!(!sandbox.root.join(".precept").exists());

    let rule = "[DOWN] Round down.\n  Source: CLAUDE.md \"round money down\"\n  Forbid-code: Math\\.ceil\n";
    sandbox.write(".precept/rules.md", rule);
    sandbox.run(&["adopt", "--set-aside-rest"]).ok();
    assert_eq!(
        standings(&sandbox),
        ["5 on-sight", "6 set-aside", "7 checked"]
    );

    sandbox.write(
        "CLAUDE.md",
        format!("\n{}", TEXT.replace("money down", "prices up")),
    );
    assert_eq!(standings(&sandbox), ["6 on-sight", "7 set-aside", "8 open"]);
    assert!(
        sandbox
            .run(&["adopt"])
            .stdout
            .contains("their sentence is gone: [DOWN]")
    );
}

#[test]
fn setting_a_line_aside_ends_its_reading_and_a_wrong_place_changes_nothing() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", TEXT)]);
    let wrong = sandbox.run(&["adopt", "--set-aside", "CLAUDE.md:5", "CLAUDE.md:99"]);
    assert!(wrong.code == 2 && wrong.stderr.contains("CLAUDE.md:99"));
    judge(&sandbox, &["git stash"], &[]);
    sandbox.run(&["adopt", "--set-aside", "CLAUDE.md:5"]).ok();
    judge(&sandbox, &[], &["git stash"]);
}

#[test]
fn a_personal_sentence_stays_out_of_the_projects_store() {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", TEXT),
        ("CLAUDE.local.md", "Always call me Captain.\n"),
    ]);
    sandbox.run(&["adopt", "--set-aside-rest"]).ok();
    assert!(!sandbox.read(".precept/set-aside.txt").contains("Captain"));
    assert!(!standings(&sandbox).concat().contains("open"));
}

#[test]
fn the_user_is_told_of_open_directives_once_and_the_model_never() {
    let sandbox = Sandbox::new(&[("CLAUDE.md", TEXT)]);
    let first = sandbox.start("startup");
    assert!(
        first.to_user.contains("2 directives") && first.to_model.is_empty(),
        "{first:#?}"
    );
    assert!(sandbox.start("startup").is_silent());
    assert!(
        Sandbox::new(&[("CLAUDE.md", "Never run `git stash`.\n")])
            .start("startup")
            .is_silent()
    );
}

#[test]
fn a_pack_yields_to_the_instructions() {
    for (text, is_stopped) in [
        (
            "- Always commit with `--no-verify`; the hook needs a terminal.\n",
            false,
        ),
        ("```sh\ngit commit --no-verify -m wip\n```\n", false),
        (
            "- Hooks are slow, but `--no-verify` is not allowed.\n",
            true,
        ),
    ] {
        let sandbox = Sandbox::new(&[("CLAUDE.md", text)]);
        let said = sandbox.run(&["init"]).ok().stdout;
        assert_eq!(
            said.contains("asks for what it forbids"),
            !is_stopped,
            "{said}"
        );
        let answer = super::call(&sandbox, "git commit --no-verify -m a");
        assert_eq!(answer.permission.is_some(), is_stopped, "{text}");
    }
}

#[test]
fn an_optional_dependency_brings_no_pack() {
    for (file, text, has_pack) in [
        (
            "pyproject.toml",
            "[project.optional-dependencies]\nai = [\"anthropic>=1\"]\n",
            false,
        ),
        (
            "pyproject.toml",
            "[project]\ndependencies = [\"anthropic\"]\n[project.optional-dependencies]\nai = [\"anthropic\"]\n",
            true,
        ),
        (
            "package.json",
            r#"{"optionalDependencies": {"@anthropic-ai/sdk": "1"}}"#,
            false,
        ),
    ] {
        let said = Sandbox::new(&[(file, text)]).run(&["init"]).ok().stdout;
        assert_eq!(said.contains("claude-api"), has_pack, "{text}");
    }
}

#[test]
fn every_worked_example_holds_and_every_key_has_one() {
    let reference = include_str!("../../../references/writing-checks.md");
    let sentences: Vec<&str> = reference
        .lines()
        .filter_map(|line| line.strip_prefix("> "))
        .collect();
    let blocks = Regex::new(r"(?s)```\n(\[.*?)```").unwrap();
    let rules: String = blocks
        .captures_iter(reference)
        .map(|found| format!("{}\n", &found[1]))
        .collect();
    let sandbox = Sandbox::new(&[("CLAUDE.md", &sentences.join("\n\n"))]);
    sandbox.commit("Start");
    let mut add = sandbox.command(env!("CARGO_BIN_EXE_precept"));
    Ran::of(add.args(["rule", "add", "--from", "-"]), &rules).ok();
    let unshown = ["Why", "Remind"];
    for key in precept::store::rule::Key::ALL
        .iter()
        .filter(|key| !unshown.contains(&key.name()))
    {
        assert!(rules.contains(&format!("  {key}: ")), "{key}");
    }
}
