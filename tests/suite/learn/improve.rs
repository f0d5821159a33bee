use serde_json::{Value, json};

use super::json_of;
use crate::ledger::{decide, shown};
use crate::support::Sandbox;

const MANIFEST: &str = ".precept/manifest.json";

/// Its subject has made-up words, which no lexicon will ever know.
fn project(keywords: &str, cases: Value) -> Sandbox {
    let manifest = format!(
        "{{\r\n\t\"mine\": 1.50,\r\n\t\"domains\": {{\"looms\": {{\"trigger\": {{\"keywords\": [{keywords}]}}}}}}\r\n}}"
    );
    let sandbox = Sandbox::new(&[
        (MANIFEST, &manifest),
        (".precept/domains/looms.md", "- Oil it."),
        (".precept/evals/all.json", &cases.to_string()),
    ]);
    sandbox.commit("Start");
    sandbox
}

fn wants(prompt: &str) -> Value {
    json!({"prompt": prompt, "expected_domains": ["looms"]})
}

#[test]
fn auto_adds_the_keyword_that_mends_a_case_and_changes_no_other_byte() {
    let sandbox = project("\"heddle\"", json!([wants("fix the zarble on saturday")]));
    let before = sandbox.read(MANIFEST);
    let listed = sandbox.run(&["improve"]).ok().stdout;
    assert!(
        listed.contains("before: 0 passed") && listed.contains("after:  1 passed"),
        "{listed}"
    );
    assert_eq!(sandbox.read(MANIFEST), before);

    sandbox.run(&["improve", "--auto"]).ok();
    assert_eq!(
        sandbox.read(MANIFEST),
        before.replace("\"heddle\"", "\"heddle\", \"zarble\"")
    );
    assert!(sandbox.prompt("a new zarble").to_model.contains("Oil it"));
}

#[test]
fn auto_changes_nothing_without_a_gain_or_at_the_cost_of_a_passing_case() {
    let quiet = json!({"prompt": "what is a zarble"});
    for cases in [
        json!([]),
        json!([wants("the heddle")]),
        json!([wants("fix the zarble"), wants("zarble again"), quiet]),
    ] {
        let sandbox = project("\"heddle\"", cases);
        assert_eq!(
            json_of(&sandbox, &["improve", "--auto"])["applied"],
            json!([])
        );
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_typing_mistake_does_not_become_a_keyword() {
    let sandbox = project("\"heddle\"", json!([wants("check the permisions")]));
    let report = json_of(&sandbox, &["improve", "--auto"]);
    assert_eq!(report["applied"][0]["terms"], json!(["permission"]));
}

#[test]
fn a_keyword_that_only_makes_noise_is_removed() {
    let cases =
        json!([wants("the heddle"), {"prompt": "print the zarble"}, {"prompt": "zarble please"}]);
    let sandbox = project("\"heddle\", \"zarble\"", cases);
    assert_eq!(
        json_of(&sandbox, &["improve", "--auto"])["applied"][0]["action"],
        "remove"
    );
    assert!(!sandbox.read(MANIFEST).contains("zarble"));
}

#[test]
fn a_proposal_is_applied_by_its_id_or_none_is() {
    let sandbox = project("", json!([wants("fix the zarble")]));
    let report = json_of(&sandbox, &["improve"]);
    let id = report["proposals"][0]["id"].as_str().unwrap();
    assert_eq!(sandbox.run(&["improve", "--apply", id, "nothing"]).code, 2);
    assert!(!sandbox.read(MANIFEST).contains("zarble"));
    sandbox.run(&["improve", "--apply", id]).ok();
    assert!(sandbox.read(MANIFEST).contains("zarble"));
}

/// Cases that need the page on releases far more often than any other.
fn handbook_with_cases() -> Sandbox {
    let sandbox = crate::remind::work::handbook();
    let prompts = [
        "release it",
        "bump the version",
        "publish the release",
        "tag the release",
        "a new version and changelog",
        "release a patch",
    ];
    let mut cases = Vec::from_iter(
        prompts.map(|prompt| json!({"prompt": prompt, "expected_domains": ["release"]})),
    );
    cases.push(json!({"prompt": "yes", "calls": [crate::remind::work::release_call()], "expected_domains": ["release"]}));
    cases.push(json!({"prompt": "thanks"}));
    sandbox.write(".precept/evals/all.json", json!(cases).to_string());
    sandbox
}

#[test]
fn a_document_that_the_cases_often_need_is_boosted_and_gets_no_keyword() {
    let sandbox = handbook_with_cases();
    let unseen = || sandbox.prompt("time for the next release").to_model;
    assert_eq!(unseen(), "");
    let report = json_of(&sandbox, &["improve", "--auto"]);
    assert_eq!(report["applied"][0]["action"], "boost");
    assert!(report["after"]["f1"].as_f64() > report["before"]["f1"].as_f64());
    assert!(unseen().contains("Project rules (release)"));
    assert!(!sandbox.read(MANIFEST).contains("keywords"));
    assert_eq!(json_of(&sandbox, &["improve"])["proposals"], json!([]));
}

#[test]
fn weights_are_fitted_to_some_projects_and_judged_on_another() {
    let projects = [handbook_with_cases(), handbook_with_cases()];
    let [one, other] = [0, 1].map(|place| projects[place].root.to_str().unwrap());
    let fit = json_of(&projects[0], &["eval:fit", one, other])[0].clone();
    assert_eq!(
        fit["total"]["hits"].as_u64().unwrap() + fit["total"]["missed"].as_u64().unwrap(),
        14
    );
    assert!(fit["total"]["f1"].as_f64().unwrap() > 0.6, "{fit}");
    assert!(fit["weights"][0][1].as_f64().unwrap() > 1.0);
}

#[test]
fn given_terms_are_added_unless_a_case_speaks_against_them() {
    let sandbox = project("", json!([{"prompt": "what is a zarble"}]));
    sandbox.write(".precept/domains/unlisted.md", "- Another.");
    decide(&sandbox, &["Use Zustand"]);
    assert_eq!(
        sandbox
            .run(&["improve", "--add", "looms=quonk", "--add", "nothing=a"])
            .code,
        2
    );
    let lists = [
        "--add",
        "LOOMS=zarble,quonk",
        "--add",
        "use_z=global store",
        "--add",
        "unlisted=flimb",
    ];
    assert_eq!(
        json_of(&sandbox, &[&["improve"], &lists[..]].concat())["applied"][0]["terms"],
        json!(["quonk"])
    );
    assert_eq!(shown(&sandbox, "use_z")["aliases"], json!(["global store"]));
    assert!(sandbox.prompt("the flimb").to_model.contains("Another"));
}

#[test]
fn the_users_own_store_is_not_changed_from_a_project() {
    let sandbox = project(
        "",
        json!([{"prompt": "fix the zarble", "expected_domains": ["mine"]}]),
    );
    sandbox.write(sandbox.home.join(".precept/domains/mine.md"), "- Mine.");
    assert_eq!(
        json_of(&sandbox, &["improve", "--auto"])["applied"],
        json!([])
    );
}
