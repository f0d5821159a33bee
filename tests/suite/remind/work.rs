//! Documents with no keywords, which the work of a turn calls up.

use proptest::prelude::*;

use super::*;
use crate::support::seeded;

pub const RELEASE_LINE: &str = "Bump the version in package.json and the changelog together";
const QUEUE_LINE: &str = "A worker acknowledges a delivery only once the ledger row is committed";

fn documents() -> [(&'static str, &'static str, String); 4] {
    let chatter =
        "The team wrote this page for the project, and each engineer keeps the page current. ";
    [
        ("release", "Cutting a release", format!(
            "{RELEASE_LINE}. Publish the release with `npm publish`, then tag the release. A version bump needs a changelog entry. {}",
            chatter.repeat(2)
        )),
        ("queues", "Queue workers", format!(
            "{QUEUE_LINE}. `workers/consumer.ts` retries a delivery with backoff, and moves it to the dead letter queue. A queue worker must be idempotent. {}",
            chatter.repeat(2)
        )),
        ("icons", "Drawing icons", "Icons are SVG on a square grid, with round strokes. ".repeat(4) + &chatter.repeat(2)),
        ("handbook", "Operating the telescope", (0..12).map(|part| match part {
            7 => "## Mirror coating\n\nRecoat the telescope mirror with aluminium in the vacuum chamber. Mirror coating takes a week.\n\n".to_owned(),
            _ => format!("## Part {part}\n\n{}\n\n", "Open the telescope dome after dusk, and close it before dawn. ".repeat(12)),
        }).collect()),
    ]
}

pub fn handbook() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    let mut domains = json!({});
    for (name, description, text) in documents() {
        sandbox.write(format!(".precept/domains/{name}.md"), text);
        domains[name] = json!({"description": description});
    }
    let manifest = json!({"domains": domains, "global_exclude": ["no context"]});
    sandbox.write(".precept/manifest.json", manifest.to_string());
    sandbox
}

pub fn release_call() -> Value {
    json!({"command": "echo npm publish package.json", "description": "Bump the version and changelog, and tag the release"})
}

#[test]
fn a_commands_files_are_found_from_the_folder_in_which_it_acts() {
    let manifest = json!({"domains": {"kiln": {"trigger": {"paths": ["kiln/**", "*.sql"]}}}});
    for (command, is_sent) in [
        ("cd kiln && head glaze.py", true),
        ("(cd kiln; wc -l glaze.py)", true),
        ("git -C kiln diff glaze.py", true),
        ("cat kiln/*.py", true),
        ("cd kiln && head gone.py", false),
        ("find . -name '*.sql'", false),
    ] {
        let sandbox = Sandbox::new(&[
            (".precept/manifest.json", &manifest.to_string()),
            (".precept/domains/kiln.md", "Fire slowly"),
            ("kiln/glaze.py", ""),
        ]);
        let sent = sandbox.after_tool("Bash", json!({"command": command}));
        assert_eq!(sent.to_model.contains("Fire slowly"), is_sent, "{command}");
    }
}

#[test]
fn commands_paths_and_written_text_show_the_topic_of_a_bare_prompt() {
    let sandbox = handbook();
    assert_eq!(fresh(&sandbox, "yes, do it"), "");
    assert!(
        sandbox
            .after_tool("Bash", json!({"command": "git status"}))
            .is_silent()
    );
    let sent = sandbox.after_tool("Bash", release_call()).to_model;
    assert!(
        sent.contains(RELEASE_LINE) && !sent.contains(QUEUE_LINE),
        "{sent}"
    );
    assert!(sandbox.after_tool("Bash", release_call()).is_silent());
    sandbox.prompt("go on");
    let edit =
        json!({"file_path": "workers/consumer.ts", "content": "retryDelivery(queue, backoff)"});
    assert!(
        sandbox
            .after_tool("Write", edit)
            .to_model
            .contains(QUEUE_LINE)
    );
}

#[test]
fn signs_add_up_within_a_turn_and_not_across_turns() {
    let sandbox = handbook();
    let read = || {
        sandbox
            .after_tool("Read", json!({"file_path": "workers/consumer.ts"}))
            .to_model
    };
    assert_eq!(fresh(&sandbox, "why is the queue slow"), "");
    assert!(read().contains(QUEUE_LINE));
    fresh(&sandbox, "why is the queue slow");
    sandbox.prompt("something else");
    assert_eq!(read(), "");
}

#[test]
fn shared_words_a_long_paste_and_an_opt_out_bring_nothing() {
    let sandbox = handbook();
    assert_eq!(
        fresh(
            &sandbox,
            "keep the project page current for each engineer on the team"
        ),
        ""
    );
    let log: String = (0..300).map(|line| format!("step{line} ok\n")).collect();
    assert_eq!(fresh(&sandbox, &format!("release queue icons\n{log}")), "");
    fresh(&sandbox, "no context, just do it");
    assert!(sandbox.after_tool("Bash", release_call()).is_silent());
}

#[test]
fn a_long_document_arrives_as_its_best_section_and_its_path() {
    let sandbox = handbook();
    let sent = fresh(
        &sandbox,
        "operating the telescope: the mirror coating is dull",
    );
    assert!(
        sent.contains("## Mirror coating\nRecoat") && sent.contains(".precept/domains/handbook.md"),
        "{sent}"
    );
    assert!(sent.len() < 2100);
    assert_eq!(
        sandbox
            .prompt("operating the telescope, the mirror coating again")
            .to_model,
        ""
    );
    assert!(
        sandbox
            .prompt("operating the telescope dome at dusk")
            .to_model
            .contains("before dawn")
    );
}

#[test]
fn an_excerpt_from_inside_a_block_of_code_is_fenced() {
    let filler = "open the dome\n".repeat(400);
    let text = format!("## Steps\n\n```sh\n{filler}heat the kiln\n{filler}```\n");
    let sandbox = Sandbox::new(&[(".precept/domains/kiln.md", &text)]);
    let sent = sandbox.prompt("the kiln").to_model;
    assert!(
        sent.contains("## Steps\n```\n")
            && sent.contains("heat the kiln")
            && sent.ends_with("\n```"),
        "{sent}"
    );
}

#[test]
fn an_imported_decision_is_matched_by_its_record_as_that_is_now() {
    let sandbox = handbook();
    let decision = json!({"decision": "Keep one source", "source": "docs/adr/1.md"});
    sandbox.write(".precept/decisions/one.json", decision.to_string());
    let prompt = "translate the menu strings in Crowdin";
    sandbox.write("docs/adr/1.md", "Nothing yet.");
    assert_eq!(fresh(&sandbox, prompt), "");
    sandbox.write(
        "docs/adr/1.md",
        "Translate menu strings in Crowdin. ".repeat(3),
    );
    assert!(fresh(&sandbox, prompt).contains("Record: docs/adr/1.md"));
}

#[test]
fn the_state_holds_no_word_of_a_prompt_or_a_call() {
    let sandbox = handbook();
    sandbox.prompt("publish the zebrafish changelog");
    sandbox.after_tool("Bash", json!({"command": "echo zebrafish changelog"}));
    sandbox.before_tool(
        "Agent",
        json!({"prompt": "zebrafish: bump the version and changelog for the release"}),
    );
    let files = ignore::WalkBuilder::new(&sandbox.home)
        .standard_filters(false)
        .build();
    let texts: Vec<Vec<u8>> = files
        .flatten()
        .filter_map(|file| std::fs::read(file.path()).ok())
        .collect();
    let all = String::from_utf8_lossy(&texts.concat()).into_owned();
    assert!(all.contains("release") && !all.contains("zebrafish") && !all.contains("changelog"));
}

#[test]
fn only_typed_text_is_the_prompt() {
    let sandbox = project();
    sandbox.write(".precept/commands/review.md", "REVIEW-STEPS");
    set_manifest(&sandbox, json!({"global_exclude": ["no context"]}));
    let added = "int *review; // expo, no context";
    for prompt in [
        format!("<ide_selection>{added}</ide_selection>\nrebase"),
        format!("<system-reminder>\n{added}\n</system-reminder>\nrebase"),
        format!("<system_instruction>{added}</system_instruction> rebase"),
        format!("# Context from my IDE setup:\n{added}\n## My request for Codex:\nrebase"),
        format!("rebase\n\nFull transcript available at: {added}"),
        "<my-card> is broken after the rebase".to_owned(),
    ] {
        let sent = fresh(&sandbox, &prompt);
        assert!(
            sent.contains("GIT-RULES") && !sent.contains("EXPO") && !sent.contains("REVIEW"),
            "{prompt}"
        );
    }
}

#[test]
fn a_plan_is_held_once_and_only_for_what_it_proposes() {
    let sandbox = project();
    sandbox.write(
        ".precept/decisions/dates.json",
        decision("Use Luxon", &["moment"], &[], ""),
    );
    let held = |plan: &str| {
        sandbox
            .before_tool("ExitPlanMode", json!({"plan": plan}))
            .is_denied()
    };
    assert!(!held(
        "At the moment it is slow.\nUse Zustand instead of Redux."
    ));
    sandbox.start("clear");
    assert!(held("Format dates with `moment`.") && held("Add Redux."));
    assert!(!held("Add Redux."));
}

#[test]
fn a_rule_is_sent_when_its_remind_key_says() {
    let rules =
        "[A] ALWAYS\n[B] WITH-FILES\n  Paths: db/**\n  Remind: paths\n[C] NEVER\n  Remind: never\n";
    let sandbox = Sandbox::new(&[(".precept/rules.md", rules)]);
    assert!(sandbox.prompt("go").to_model.ends_with(":\n[A] ALWAYS"));
    let read = |file: &str| {
        sandbox
            .after_tool("Read", json!({"file_path": file}))
            .to_model
    };
    assert_eq!(read("web/a.ts"), "");
    assert!(read("db/a.sql").contains("WITH-FILES"));
    assert_eq!(read("db/b.sql"), "");
}

#[test]
fn a_packages_guidance_arrives_once_its_files_are_touched() {
    let manifest = json!({"domains": {"sql": {"trigger": {"paths": ["db/**"]}}}}).to_string();
    for sandbox in [project(), Sandbox::new(&[])] {
        sandbox.write("shop/.precept/rules.md", "[SHOP] SHOP-RULE");
        sandbox.write("shop/.precept/manifest.json", &manifest);
        sandbox.write("shop/.precept/domains/sql.md", "SQL-RULES");
        sandbox.write(
            "shop/.precept/decisions/a.json",
            decision("Use Stripe", &["Adyen"], &[], "SHOP-WHY"),
        );
        let read = |file: &str| {
            sandbox
                .after_tool("Read", json!({"file_path": file}))
                .to_model
        };
        assert!(!(sandbox.prompt("add Adyen").to_model + &read("db/a.sql")).contains("SHOP"));
        let sent = read("shop/a.ts");
        assert!(
            sent.contains("SHOP-RULE") && sent.contains("Use Stripe") && !sent.contains(STASH_LINE),
            "{sent}"
        );
        assert_eq!(read("shop/db/a.sql"), "Project rules (sql):\nSQL-RULES");
    }
}

#[test]
fn explain_says_what_a_call_would_bring_and_why() {
    let arguments = [
        "explain",
        "--edit",
        "workers/consumer.ts",
        "--text",
        "retry the delivery queue",
    ];
    let shown = handbook().run(&arguments).ok().stdout;
    assert!(
        shown.contains("\"consumer.ts\" (cited file)") && shown.contains(QUEUE_LINE),
        "{shown}"
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_long_text_has_an_excerpt_that_fits(
        lines in prop::collection::vec("(#{0,2} |```|)[a-c é状.]{0,30}(状{400})?\r?", 0..30)
    ) {
        let sandbox = Sandbox::without_git(&[(".precept/domains/kiln.md", &format!("{}\n{}", lines.join("\n"), "x ".repeat(5000)))]);
        let store = precept::store::Store::open(precept::store::Project::without_user_layer(&sandbox.root, None, None));
        let state = precept::state::State::beneath(None, &store.project);
        let library = precept::remind::Library::with_state(&store, state);
        let mut context = precept::remind::Context::default();
        let reminder = precept::remind::Reminder::new(&library, &mut context, Default::default(), 9000);
        let sent = reminder.prompt("the kiln").packed.text;
        prop_assert!(sent.contains("in part") && sent.len() < 2300, "{sent}");
    }
}
