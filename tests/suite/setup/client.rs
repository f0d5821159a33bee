use super::manuals::{listed, pages};
use crate::support::Sandbox;
use crate::support::client::{Client, Reply, Turn, offline};

const ARGUMENTS: &str = "don't stash; touch pasted-into-a-shell";

#[test]
fn every_slash_command_and_skill_runs_with_an_apostrophe_and_a_semicolon() {
    offline(|| {
        let sandbox = Sandbox::new(&[("CLAUDE.md", "# Shop\n"), ("go.mod", "module shop\n")]);
        sandbox.run(&["init"]).ok();
        // A finding makes `doctor` and `audit` exit 1, which must not abort their commands.
        sandbox.write(".precept/decisions/broken.json", "{");
        sandbox.commit("Start");
        for (file, text) in listed() {
            let named = if file.ends_with("SKILL.md") {
                file.parent().unwrap()
            } else {
                &file
            };
            let name = named.file_stem().unwrap().to_str().unwrap();
            let client = Client::new(&sandbox).without_bash_allowed();
            let session = client.run([format!("/precept:{name} {ARGUMENTS}").as_str()]);
            assert!(
                !session.requests.is_empty(),
                "{name} reached no model: {:#?}",
                session.events.last()
            );
            let request = session.last();
            let body = text.splitn(3, "---\n").nth(2).unwrap();
            let prose = body
                .lines()
                .filter(|line| !line.contains(['$', '!']))
                .max_by_key(|line| line.len())
                .unwrap();
            assert!(
                request.contains(prose) && request.contains(ARGUMENTS),
                "{name}"
            );
            for unrun in [
                "!`precept",
                "```!",
                "Shell command failed",
                "permission check failed",
            ] {
                assert!(!request.contains(unrun), "{name}: {unrun}");
            }
            assert!(!sandbox.root.join("pasted-into-a-shell").exists(), "{name}");
        }
    });
}

#[test]
fn explain_gets_its_prompt_as_typed_and_every_skill_is_offered() {
    offline(|| {
        let sandbox = Sandbox::new(&[]);
        sandbox.run(&["init"]).ok();
        let trial = "don't `x` $(y); \"rebase\" {\"a\": 5}\n```\nb\n```";
        let explain =
            format!("precept explain - <<'END_OF_TRIAL_PROMPT'\n{trial}\nEND_OF_TRIAL_PROMPT");
        let turn = Turn::new(&format!("/precept:explain {trial}")).reply(Reply::bash(&explain));
        let session = Client::new(&sandbox).without_bash_allowed().run([turn]);
        assert!(session.turn(0)[0].contains("The trial prompt: don't `x`"));
        assert!(!session.denied("Bash"), "{:#?}", session.events);
        assert!(session.last().count("rebase") > session.turn(0)[0].count("rebase") + 1);
        for (file, _) in pages(&["skills"])
            .iter()
            .filter(|(_, text)| !text.contains("disable-model-invocation: true"))
        {
            let name = file
                .parent()
                .unwrap()
                .file_name()
                .unwrap()
                .to_str()
                .unwrap();
            assert!(
                !file.ends_with("SKILL.md") || session.last().contains(&format!("precept:{name}")),
                "{name}"
            );
        }
    });
}

#[test]
fn a_broken_manifest_does_not_abort_a_command() {
    offline(|| {
        let sandbox = Sandbox::new(&[(".precept/manifest.json", "{")]);
        let session = Client::new(&sandbox)
            .without_bash_allowed()
            .run(["/precept:init"]);
        assert!(session.last().contains("manifest.json:1"));
    });
}

#[test]
fn a_skill_that_makes_one_write_needs_no_leave_of_its_own() {
    offline(|| {
        let sandbox = Sandbox::new(&[]);
        let skill = Reply::call(
            "Skill",
            serde_json::json!({"skill": "precept:record-decision"}),
        );
        let decide = Reply::bash("precept decide 'Use Zustand' --rejected Redux");
        let turn = Turn::new("we're going with Zustand")
            .reply(skill)
            .reply(decide);
        let session = Client::new(&sandbox).permission_mode("dontAsk").run([turn]);
        assert!(!session.denied("Skill") && sandbox.root.join(".precept/decisions").exists());
    });
}

#[test]
fn the_doctor_knows_a_plugin_that_is_loaded_but_not_installed() {
    offline(|| {
        let sandbox = Sandbox::new(&[(".precept/rules.md", "[A] Be brief.\n")]);
        let session = Client::new(&sandbox).run(["/precept:doctor"]);
        assert!(
            session.last().contains("A hook last ran here") && !session.last().contains("FAIL ")
        );
    });
}

#[test]
fn native_guidance_loads_with_its_folder_and_a_lone_agents_md_still_loads() {
    offline(|| {
        for own in ["CLAUDE.md", "AGENTS.md"] {
            let sandbox =
                Sandbox::new(&[(own, "We sell kites.\n"), ("api/go.mod", "module api\n")]);
            sandbox.run(&["init", "--native"]).ok();
            let turn = Turn::new("look around").reply(Reply::read(sandbox.root.join("api/go.mod")));
            let session = Client::new(&sandbox).run([turn]);
            let first = session.turn(0)[0];
            assert!(
                first.contains("We sell kites.")
                    && first.contains("## Git")
                    && !first.contains("Every goroutine"),
                "{own}"
            );
            assert_eq!(session.last().count("Every goroutine"), 1, "{own}");
        }
    });
}
