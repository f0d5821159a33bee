use super::*;

#[test]
fn each_format_names_the_place() {
    let sandbox = with_a_deleted_file();
    let shown = |format| sandbox.run(&["audit", "--format", format]);
    let text = shown("text").stdout;
    assert!(
        text.contains("error[stale-path]") && text.contains("--> CLAUDE.md:3:16"),
        "{text}"
    );
    assert!(
        shown("github")
            .stdout
            .starts_with("::error file=CLAUDE.md,line=3,title=stale-path::")
    );
    let sarif = shown("sarif").json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "stale-path");
    assert_eq!(shown("text").code, 1);
}

#[test]
fn a_healthy_or_empty_project_exits_clean() {
    let sandbox = Sandbox::new(&[]);
    assert!(
        sandbox
            .run(&["audit"])
            .ok()
            .stdout
            .contains("no instruction file")
    );
    assert_eq!(findings(&sandbox).len(), 0);
    sandbox.write("CLAUDE.md", "Be brief.\n");
    assert!(
        sandbox
            .run(&["audit"])
            .ok()
            .stdout
            .contains("No findings in 1 file")
    );
}

#[test]
fn sarif_has_what_github_requires() {
    let sarif = with_a_deleted_file()
        .run(&["audit", "--format", "sarif"])
        .json();
    let (rule, result) = (
        &sarif["runs"][0]["tool"]["driver"]["rules"][0],
        &sarif["runs"][0]["results"][0],
    );
    for field in ["shortDescription", "fullDescription", "help"] {
        assert!(
            rule[field]["text"]
                .as_str()
                .unwrap()
                .starts_with("A file or folder")
        );
    }
    assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"],
        serde_json::json!({"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 31})
    );
}

#[test]
fn the_exit_code_can_ignore_milder_findings() {
    let codes = |sandbox: &Sandbox| {
        ["error", "warning", "advice"].map(|level| sandbox.run(&["audit", "--fail-on", level]).code)
    };
    let sandbox = Sandbox::new(&[("CLAUDE.md", "Be brief.\n"), ("Cargo.toml", "")]);
    assert_eq!(codes(&sandbox), [0, 0, 1]);
    sandbox.write(".claude.local.md", "Mine.\n");
    assert_eq!(codes(&sandbox), [0, 1, 1]);
    assert_eq!(codes(&with_a_deleted_file()), [1, 1, 1]);
}
