//! Decisions through the hook: tools, scopes and files as people save them.

use serde_json::json;

use super::{DATES, MOMENT, bash, dates, edit, store_of, write};
use crate::support::Sandbox;

fn strict(more: serde_json::Value) -> Sandbox {
    let mut more = more;
    more["enforce"] = json!("deny");
    Sandbox::new(&[(DATES, &dates(more))])
}

#[test]
fn with_no_store_nothing_is_said_or_created() {
    let sandbox = Sandbox::new(&[]);
    assert!(write(&sandbox, "a.ts", MOMENT).is_silent());
    assert_eq!(std::fs::read_dir(&sandbox.home).unwrap().count(), 0);
}

#[test]
fn an_edit_to_a_decision_takes_effect_on_the_next_call() {
    let sandbox = strict(json!({}));
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert!(
        write(&sandbox, "a.ts", MOMENT).is_denied() && write(&sandbox, "a.ts", MOMENT).is_denied()
    );
    for status in ["superseded", "proposed"] {
        sandbox.write(DATES, dates(json!({"status": status})));
        assert!(write(&sandbox, "a.ts", MOMENT).is_silent());
    }
}

#[test]
fn prose_the_store_and_files_outside_the_project_are_not_judged() {
    let sandbox = strict(json!({}));
    for file in [
        "docs/adr/1.md",
        ".precept/decisions/other.json",
        "../elsewhere/a.ts",
    ] {
        assert!(write(&sandbox, file, MOMENT).is_silent(), "{file}");
    }
}

#[test]
fn a_broken_or_empty_decision_costs_the_others_nothing() {
    let sandbox = strict(json!({}));
    sandbox.write(
        ".precept/decisions/blank.json",
        r#"{"decision": "x", "rejected": [""]}"#,
    );
    sandbox.write(".precept/decisions/bare.json", r#"{"decision": "y"}"#);
    sandbox.write(".precept/decisions/torn.json", r#"{"decision": "#);

    let answer = write(&sandbox, "a.ts", MOMENT);

    assert!(
        answer.is_denied() && answer.to_user.contains("torn.json"),
        "{answer:?}"
    );
    assert!(write(&sandbox, "a.ts", "export {};").is_silent());
}

#[test]
fn old_uses_are_seen_however_the_file_was_saved() {
    let sandbox = strict(json!({}));
    let text = "\u{feff}import moment from 'moment';\r\nconst a = 1;\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = b"import moment from 'moment'; // caf\xe9\nconst a = 1;\n";
    for saved in [text.as_bytes(), &utf16, latin1] {
        sandbox.write("a.ts", saved);
        assert!(write(&sandbox, "a.ts", MOMENT).is_silent());
        assert!(edit(&sandbox, "a.ts", "a = 1;\n", "a = 2;\n").is_silent());
        assert!(edit(&sandbox, "a.ts", "a = 1;\n", "a = moment();\n").is_denied());
    }
}

#[test]
fn an_edit_is_read_in_its_place_in_the_file() {
    let sandbox = strict(json!({}));
    sandbox.write("a.ts", "/*\nOLD\n*/\nOLD\n");
    let replace = |all: bool| {
        sandbox.before_tool("Edit", json!({"file_path": "a.ts", "old_string": "OLD", "new_string": MOMENT, "replace_all": all}))
    };
    assert!(replace(false).is_silent());
    assert!(replace(true).to_model.contains("a.ts:5"));
}

#[test]
fn notebook_cells_and_other_shell_tools_are_judged() {
    let sandbox = strict(json!({"decision": "Use Polars", "rejected": ["pandas"]}));
    let cells = json!({"cells": [{"id": "a", "cell_type": "code", "source": ["import pandas as pd\n"]}, {"id": "b", "cell_type": "markdown", "source": ""}]});
    sandbox.write("n.ipynb", cells.to_string());
    let cell = |id: &str, mode: &str, source: &str| {
        let input = json!({"notebook_path": sandbox.root.join("n.ipynb"), "cell_id": id, "edit_mode": mode, "new_source": source});
        sandbox.before_tool("NotebookEdit", input).is_denied()
    };
    assert!(!cell("a", "replace", "import os\nimport pandas as pd"));
    assert!(cell("a", "insert", "pd.read_csv('a')"));
    assert!(cell("a", "insert", "!pip install pandas"));
    assert!(!cell("b", "replace", "import pandas"));
    assert!(!cell("a", "delete", "import pandas; import pandas"));
    for tool in ["Monitor", "PowerShell"] {
        assert!(
            sandbox
                .before_tool(tool, json!({"command": "pip install pandas"}))
                .is_denied()
        );
    }
}

#[test]
fn paths_scope_files_and_the_installs_that_serve_them() {
    let sandbox = strict(json!({"paths": ["web/**"]}));
    sandbox.write("web/package.json", "{}");
    assert!(write(&sandbox, "web/a.ts", MOMENT).is_denied());
    assert!(write(&sandbox, "api/a.ts", MOMENT).is_silent());
    assert!(bash(&sandbox, "cd web && pnpm add moment").is_denied());
    assert!(bash(&sandbox, "pnpm --filter web add moment").is_denied());
    assert!(bash(&sandbox, "pnpm add moment").is_silent());
    assert!(bash(&strict(json!({"paths": ["src/**"]})), "pnpm add moment").is_denied());
}

#[test]
fn shell_edits_are_followed_into_the_file() {
    let sandbox = strict(json!({}));
    sandbox.write("src/a.ts", "import { format } from 'date-fns';\n");
    sandbox.write("src/old.ts", MOMENT);
    for command in [
        "sed -i 's/date-fns/moment/' src/*.ts",
        "sed -i '' \"1i import m from 'moment';\" src/a.ts",
        "cp src/old.ts src/new.ts",
    ] {
        assert!(bash(&sandbox, command).is_denied(), "{command}");
    }
    for command in [
        "sed -i 's/moment/date-fns/g' src/old.ts",
        "mv src/old.ts src/new.ts",
        "echo '// moment' >> src/old.ts",
    ] {
        assert!(bash(&sandbox, command).is_silent(), "{command}");
    }
}

#[test]
fn the_projects_own_module_is_not_the_package() {
    let sandbox = strict(
        json!({"decision": "Use httpx", "rejected": ["requests", "Echo"], "tags": ["python", "go"]}),
    );
    sandbox.write("requests_queue/__init__.py", "");
    sandbox.write("go.mod", "module github.com/acme/echo-bot\n");
    assert!(write(&sandbox, "a.py", "import requests_queue").is_silent());
    assert!(write(&sandbox, "a.py", "import requests_cache").is_denied());
    assert!(
        write(
            &sandbox,
            "a.go",
            "package a\nimport \"github.com/acme/echo-bot/api\""
        )
        .is_silent()
    );
}

#[test]
fn an_option_that_another_decision_chose_is_rejected_for_its_own_subject_alone() {
    let sandbox = strict(
        json!({"decision": "Keep session tokens in expo-secure-store", "rejected": ["MMKV"], "tags": ["auth"]}),
    );
    sandbox.write(
        ".precept/decisions/b.json",
        r#"{"decision": "Persist local data in MMKV"}"#,
    );
    let import = "import { MMKV } from 'react-native-mmkv';\n";
    assert!(write(&sandbox, "settings.ts", import).is_silent());
    assert!(
        write(
            &sandbox,
            "settings.ts",
            &format!("{import}save(accessToken);")
        )
        .is_denied()
    );
}

#[test]
fn uses_in_the_tree_are_counted_for_one_decision() {
    let sandbox = strict(json!({}));
    sandbox.write("a.ts", format!("{MOMENT}moment();\n"));
    sandbox.write("dist/b.js", MOMENT);
    sandbox.write(".gitignore", "dist\n");
    let store = store_of(&sandbox);

    let uses = precept::guard::uses_in_tree(&store.project, &[&store.decisions()[0]], None).0;

    let places: Vec<(&str, usize)> = uses
        .iter()
        .map(|used| (used.file.as_str(), used.line))
        .collect();
    assert_eq!(places, [("a.ts", 1), ("a.ts", 2)]);
}
