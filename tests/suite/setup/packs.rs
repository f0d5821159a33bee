use precept::setup::pack::Pack;
use precept::store::{Project, Store};

use super::{json_in, snapshot, verdict};
use crate::support::Sandbox;

/// Each rule's tag, calls that it must catch, and calls that must run.
#[rustfmt::skip]
const EXAMPLES: &[(&str, &[&str], &[&str])] = &[
    ("GIT-FORCE", &["git push -f origin main"], &["git push --force-with-lease"]),
    ("GIT-HOOKS", &["git commit -nm wip", "git push --no-verify", "git merge --no-verify a", "HUSKY=0 git commit -m a", "export LEFTHOOK=0; git push", "env SKIP=ruff git commit", "git -c core.hooksPath=/dev/null commit", "rm -f .git/hooks/pre-commit"],
        &["git commit -m 'drop --no-verify and HUSKY=0'", "HUSKY=0 npm ci && git commit -m a", "git push -n", "git config core.hooksPath .githooks", "rm .git/hooks/*.sample"]),
    ("GIT-DISCARD", &["git reset --hard HEAD~1", "git clean -fd", "git checkout .", "git checkout HEAD -- ./", "git restore -SW :/", "git checkout -f main", "git switch -f main", "git stash clear"],
        &["git reset --soft HEAD~1", "git clean -fdn", "git clean -fdX --dry-run", "git checkout main", "git checkout -- a.ts", "git restore --staged .", "git stash pop"]),
    ("CLIENT-SECRET", &["src/pay.ts <- const k = process.env.NEXT_PUBLIC_STRIPE_SECRET_KEY", ".env.local <- VITE_SERVICE_ROLE=1"], &["src/pay.ts <- const k = process.env.NEXT_PUBLIC_STRIPE_KEY"]),
    ("EXPO-SECRET", &["app/a.tsx <- use(process.env.EXPO_PUBLIC_CLIENT_SECRET)"], &["app/a.tsx <- use(process.env.EXPO_PUBLIC_API_URL)"]),
    ("EXPO-RELEASE", &["eas update --branch production", "npx eas submit"], &["eas build", "eas update:list"]),
    ("TS-STRICT", &["a.ts <- // @ts-ignore", "tsconfig.json <- {\"compilerOptions\": {\"strict\": false}}"], &["a.ts <- // @ts-expect-error: wrong on purpose"]),
    ("SUPABASE-RLS", &["m.sql <- ALTER TABLE t DISABLE ROW LEVEL SECURITY;"], &["m.sql <- alter table t enable row level security;"]),
    ("SUPABASE-REMOTE", &["supabase db push", "npx supabase db reset --linked"], &["supabase db reset", "supabase db push --dry-run"]),
    ("SUPABASE-MIGRATION", &["supabase/migrations/1.sql <- b"], &["supabase/migrations/2.sql <- b"]),
    ("ANTHROPIC-KEY", &["a.py <- key = 'sk-ant-test00-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'", "a.js <- new Anthropic({dangerouslyAllowBrowser: true})"], &["a.py <- key = os.environ['ANTHROPIC_API_KEY']", ".env <- KEY=sk-ant-test00-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"]),
    ("ZUSTAND-IMPORT", &["s.ts <- import create from 'zustand'"], &["s.ts <- import { create } from 'zustand'"]),
    ("CARGO-PUBLISH", &["cargo publish -p core"], &["cargo publish --dry-run"]),
    ("PYTHON-ENV", &["pip3 install --break-system-packages httpx"], &["pip install -e ."]),
    ("GO-UPGRADE", &["go get -u ./..."], &["go get example.com/queue@v1.2.0"]),
];

fn with_every_pack() -> Sandbox {
    let sandbox = Sandbox::new(&[("supabase/migrations/1.sql", "a")]);
    sandbox.commit("Start");
    for pack in Pack::built_in().unwrap() {
        sandbox.run(&["add", &pack.name]).ok();
    }
    sandbox
}

#[test]
fn every_check_catches_its_example_and_lets_the_right_way_run() {
    let sandbox = with_every_pack();
    let store = Store::open(Project::without_user_layer(&sandbox.root, None, None));
    assert_eq!(store.problems(), []);
    assert_eq!(store.rules().len(), EXAMPLES.len());
    for (tag, caught, fine) in EXAMPLES {
        for call in *caught {
            let verdict = verdict(&sandbox, call).unwrap_or_default();
            assert!(verdict.contains(&format!("[{tag}]")), "{call}: {verdict}");
        }
        for call in *fine {
            assert_eq!(verdict(&sandbox, call), None, "{call}");
        }
    }
}

#[test]
fn each_pack_is_short_and_comes_up_only_on_its_own_topic() {
    let sandbox = with_every_pack();
    let matched = |prompt: &str| {
        let report = sandbox
            .run(&["explain", "--format", "json", prompt])
            .ok()
            .json();
        let matched = report["matched"].as_array().unwrap().iter();
        matched
            .map(|found| found["key"]["id"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    for (pack, prompt) in [
        ("git", "rebase this onto main"),
        ("react", "this component renders twice"),
        ("expo", "make an EAS build"),
        ("typescript", "fix the type error in the cart"),
        ("supabase", "add an RLS policy for orders"),
        ("claude-api", "turn on prompt caching"),
        ("zustand", "move the cart to Zustand"),
        ("rust", "the borrow checker rejects this"),
        ("python", "why does pytest hang?"),
        ("go", "this goroutine leaks"),
    ] {
        assert_eq!(matched(prompt), [pack]);
        assert!(sandbox.read(format!(".precept/domains/{pack}.md")).len() < 4 * 200);
    }
    for prompt in [
        "let's go on",
        "export the report",
        "fix the status page",
        "the store hours are wrong",
    ] {
        assert_eq!(matched(prompt), [""; 0], "{prompt}");
    }
}

#[test]
fn what_tools_write_does_not_fail_the_commit_check() {
    let sandbox = with_every_pack();
    sandbox.commit("Add the packs");
    for file in [
        "Cargo.lock",
        "go.sum",
        "uv.lock",
        "api/a.pb.go",
        "src/routeTree.gen.ts",
    ] {
        sandbox.write(file, "// @ts-nocheck\n");
    }
    sandbox.git(&["add", "-A"]);
    sandbox.run(&["check", "--staged"]).ok();
}

#[test]
fn an_unknown_pack_lists_the_packs_and_nothing_is_installed() {
    let sandbox = Sandbox::new(&[]);
    let ran = sandbox.run(&["add", "git", "reactt"]);
    assert!(
        ran.code == 2 && ran.stderr.contains("react, rust, supabase"),
        "{ran:?}"
    );
    assert!(snapshot(&sandbox.root).is_empty());
}

#[test]
fn a_folder_brings_its_domains_rules_and_commands() {
    let descriptor = r#"{"domains": {"billing": {"trigger": {"keywords": ["invoice"]}, "priority": 2,
        "rules_file": "node_modules/chuck-pack-shop/money.md"}}}"#;
    let sandbox = Sandbox::new(&[
        ("node_modules/chuck-pack-shop/chuck-pack.json", descriptor),
        ("node_modules/chuck-pack-shop/money.md", "Count in cents."),
        (
            "node_modules/chuck-pack-shop/rules.md",
            "[NO-REFUND] Ask first.\n  Forbid: stripe refunds create\n",
        ),
        (
            "node_modules/chuck-pack-shop/commands/review.md",
            "Check the totals.",
        ),
    ]);
    sandbox
        .run(&["add", "./node_modules/chuck-pack-shop/"])
        .ok();
    assert!(
        sandbox
            .run(&["add", "shop"])
            .ok()
            .stdout
            .contains("added before")
    );
    assert_eq!(
        json_in(&sandbox, ".precept/manifest.json")["domains"]["billing"]["priority"],
        2
    );
    let sent = sandbox.prompt("*review the invoice").to_model;
    assert!(sent.contains("Count in cents.") && sent.contains("Check the totals."));
    assert!(verdict(&sandbox, "stripe refunds create").is_some());
}

#[test]
fn a_faulty_pack_is_refused_whole() {
    let good = r#""good": {"rules_file": "good.md"}"#;
    for (domain, rules, named) in [
        (r#""a": {"rules_file": "../.env"}"#, "", "out of the pack"),
        (r#""a": {"rules_file": "gone.md"}"#, "", "gone.md"),
        (
            r#""../../a": {"rules_file": "good.md"}"#,
            "",
            "domain's name",
        ),
        (r#""a": 1"#, "", "must be an object"),
        (
            r#""a": {"rules_file": "good.md"}"#,
            "[X] x\n  Forbid-text: (\n",
            "rules.md:2",
        ),
        (
            r#""a": {"rules_file": "good.md", "trigger": {"paths": ["[a"]}}"#,
            "",
            "[a",
        ),
        (r#""a": {"rules_file": "good.md"}"#, "[X] x\n\n[X] y\n", "X"),
        ("", "", "chuck-pack.json:1"),
    ] {
        let descriptor = format!(r#"{{"domains": {{{good}, {domain}}}}}"#);
        let sandbox = Sandbox::new(&[
            ("pack/chuck-pack.json", &descriptor),
            ("pack/good.md", "x"),
            ("pack/rules.md", rules),
            (".env", "x"),
        ]);
        let ran = sandbox.run(&["add", "pack"]);
        assert!(ran.code == 2 && ran.stderr.contains(named), "{ran:?}");
        assert!(!sandbox.root.join(".precept").exists());
    }
}

#[test]
fn a_formatter_finds_nothing_to_change_in_a_value() {
    for pack in Pack::built_in().unwrap() {
        let file = format!(
            "{}/packs/{}/rules.md",
            env!("CARGO_MANIFEST_DIR"),
            pack.name
        );
        let rules = std::fs::read_to_string(file).unwrap();
        let mut outside_code = rules.split('`').step_by(2);
        assert!(
            outside_code.all(|text| !text.contains(['*', '_', '\\'])),
            "{}",
            pack.name
        );
    }
}

const TEAM: &[(&str, &str)] = &[
    (
        "team/chuck-pack.json",
        r#"{"domains": {"billing": {"trigger": {"keywords": ["invoice"]}}}}"#,
    ),
    ("team/domains/billing.md", "# Billing\n* Count in cents.\n"),
    (
        "team/rules.md",
        "[A] a\n  Forbid: a\n\n[B] b\n  Forbid: b\n\n[C] c\n  Forbid: c\n\n[D] d\n  Forbid: d\n\n[E] e\n  Forbid: e\n",
    ),
    (
        "team/decisions/state.json",
        r#"{"decision": "Use Zustand, not Redux"}"#,
    ),
    ("team/commands/review.md", "Check the totals."),
];

fn replace(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "{text}");
    sandbox.write(file, text.replace(old, new));
}

/// The exit status, and each item as `effect name`.
fn update(sandbox: &Sandbox, more: &[&str]) -> (i32, Vec<String>) {
    let ran = sandbox.run(&[&["add", "./team", "--update", "--format", "json"], more].concat());
    let shown =
        |item: &serde_json::Value| format!("{} {}", item["effect"], item["name"]).replace('"', "");
    (
        ran.code,
        ran.json()["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(shown)
            .collect(),
    )
}

#[test]
fn an_update_takes_the_packs_changes_keeps_local_ones_and_names_conflicts() {
    let sandbox = Sandbox::new(TEAM);
    sandbox.run(&["add", "./team"]).ok();
    assert!(verdict(&sandbox, "npm install redux").is_some());
    assert_eq!(update(&sandbox, &[]), (0, vec!["kept team".into()]));

    let rules = ".precept/rules.md";
    replace(&sandbox, rules, "`b`", "`mine`");
    replace(&sandbox, rules, "`c`", "`ours`");
    sandbox.run(&["rule", "remove", "E"]).ok();
    sandbox.write(
        ".precept/domains/billing.md",
        "# Billing\r\n\r\n- Count in cents.\r\n",
    );
    sandbox.write("team/rules.md", "[A] a\n  Forbid: aa\n\n[B] b\n  Forbid: b\n\n[C] c\n  Forbid: cc\n\n[E] e\n  Forbid: e\n\n[F] f\n  Forbid: f\n");
    replace(&sandbox, "team/domains/billing.md", "cents", "pence");
    replace(&sandbox, "team/chuck-pack.json", "invoice", "refund");
    replace(&sandbox, "team/decisions/state.json", "Redux", "MobX");
    std::fs::remove_file(sandbox.root.join("team/commands/review.md")).unwrap();

    let before = snapshot(&sandbox.root);
    let planned = update(&sandbox, &["--dry-run"]);
    assert_eq!(snapshot(&sandbox.root), before);
    assert_eq!(update(&sandbox, &[]), planned);
    assert_eq!(
        (planned.0, planned.1.join(", ").as_str()),
        (
            1,
            "updated billing, updated the entry of billing, updated [A], conflict [C], added [F], updated state, removed [D], removed *review"
        )
    );
    let is_stopped = |command: &&str| verdict(&sandbox, command).is_some();
    let stopped = |all: &str| {
        all.split(',')
            .filter(is_stopped)
            .collect::<Vec<_>>()
            .join(",")
    };
    assert_eq!(
        stopped("a,aa,b,mine,cc,ours,d,e,f,npm i redux,npm i mobx"),
        "aa,mine,ours,f,npm i mobx"
    );
    assert!(sandbox.prompt("a refund").to_model.contains("pence"));

    assert_eq!(update(&sandbox, &[]), (1, vec!["conflict [C]".into()]));
    assert_eq!(
        update(&sandbox, &["--prefer", "local"]),
        (0, vec!["kept [C]".into()])
    );
    assert_eq!(update(&sandbox, &[]), (0, vec!["kept team".into()]));
    replace(&sandbox, "team/rules.md", "cc", "ccc");
    assert_eq!(
        update(&sandbox, &["--prefer", "pack"]),
        (0, vec!["updated [C]".into()])
    );
    assert_eq!(stopped("ccc,ours,mine"), "ccc,mine");
}

#[test]
fn a_faulty_decision_refuses_the_whole_update() {
    for faulty in [
        "{",
        "{}",
        r#"{"decision": "A", "enforce": "hard"}"#,
        r#"{"decision": "A", "id": "../a"}"#,
        r#"{"decision": "A", "id": "state"}"#,
    ] {
        let sandbox = Sandbox::new(TEAM);
        sandbox.run(&["add", "./team"]).ok();
        sandbox.write("team/rules.md", "");
        sandbox.write("team/decisions/z.json", faulty);
        let before = snapshot(&sandbox.root);
        let ran = sandbox.run(&["add", "./team", "--update"]);
        assert!(ran.code == 2 && ran.stderr.contains("faulty"), "{ran:?}");
        assert_eq!(snapshot(&sandbox.root), before);
    }
}

#[test]
fn an_edited_domain_outlives_its_pack_with_its_trigger() {
    let sandbox = Sandbox::new(TEAM);
    sandbox.run(&["add", "./team"]).ok();
    sandbox.write(".precept/domains/billing.md", "Round down.");
    sandbox.write("team/chuck-pack.json", "{}");
    assert_eq!(update(&sandbox, &[]), (1, vec!["conflict billing".into()]));
    assert!(
        sandbox
            .prompt("the invoice")
            .to_model
            .contains("Round down.")
    );
}

#[test]
fn a_native_section_is_updated_in_place() {
    let sandbox = Sandbox::new(TEAM);
    sandbox.write(
        ".precept/manifest.json",
        r#"{"injection_mode": "decisions_only"}"#,
    );
    sandbox.run(&["add", "./team"]).ok();
    let text = format!("Before.\n\n{}\nAfter.\n", sandbox.read("CLAUDE.md"));
    sandbox.write("CLAUDE.md", &text);
    replace(&sandbox, "team/domains/billing.md", "cents", "pence");
    assert_eq!(update(&sandbox, &[]), (0, vec!["updated billing".into()]));
    assert_eq!(sandbox.read("CLAUDE.md"), text.replace("cents", "pence"));
}

#[test]
fn a_pack_added_with_no_record_overwrites_nothing_unasked() {
    let old = "[GIT-DISCARD] Check first.\n  Forbid: git reset --hard\n";
    let sandbox = Sandbox::new(&[
        (".precept/manifest.json", r#"{"packs": ["git", "team"]}"#),
        (".precept/rules.md", old),
    ]);
    let ran = sandbox.run(&["add", "--update"]);
    assert!(
        ran.code == 1 && ran.stdout.contains("name its folder"),
        "{ran:?}"
    );
    assert_eq!(sandbox.read(".precept/rules.md"), old);
    assert!(
        verdict(&sandbox, "precept add git --update --prefer=pack")
            .unwrap()
            .starts_with("ask")
    );
    sandbox
        .run(&["add", "git", "--update", "--prefer", "pack"])
        .ok();
    assert!(verdict(&sandbox, "git restore .").is_some());
    assert!(
        verdict(&sandbox, "precept add --update")
            .unwrap()
            .starts_with("ask")
    );
}
