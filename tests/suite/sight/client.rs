use serde_json::json;

use crate::support::Sandbox;
use crate::support::client::{Client, Reply, Turn, offline};

#[test]
fn a_plain_claude_md_stops_a_commit_with_its_own_line() {
    offline(|| {
        let sandbox = Sandbox::new(&[(
            "CLAUDE.md",
            "# Shop\n\n- Use Conventional Commits.\n- Keep handlers thin.\n",
        )]);
        let commit = |message: &str| {
            Reply::bash(&format!(
                "git add -A && git -c user.name=A -c user.email=a@example.com commit -m '{message}'"
            ))
        };
        let turn = Turn::new("commit it")
            .reply(commit("Start"))
            .reply(commit("chore: start"));

        let session = Client::new(&sandbox).run([turn]);

        assert!(session.turn(0)[1].contains("[CLAUDE.md:3]"));
        assert_eq!(sandbox.git(&["log", "--format=%s"]).trim(), "chore: start");
        assert!(
            session
                .told_user()
                .concat()
                .contains("make my CLAUDE.md hold")
        );
    });
}

#[test]
fn the_adopt_skill_adds_a_rule_that_holds_at_once() {
    offline(|| {
        let sandbox = Sandbox::new(&[("CLAUDE.md", "Keep your hands off the stash.\n")]);
        let add = "precept rule add --from - <<'RULES'\n[STASH] No stash.\n  Source: `CLAUDE.md \"hands off the stash\"`\n  Forbid: `git stash`\nRULES";
        let turn = Turn::new("make my CLAUDE.md hold")
            .reply(Reply::call("Skill", json!({"skill": "precept:adopt"})))
            .reply(Reply::bash("precept adopt"))
            .reply(Reply::bash(add))
            .reply(Reply::bash("git stash"));

        let session = Client::new(&sandbox)
            .without_bash_allowed()
            .allow("Skill")
            .run([turn]);

        assert!(session.turn(0)[1].contains("/references/writing-checks.md"));
        assert!(session.turn(0)[2].contains("1 open"));
        assert!(session.last().contains("CLAUDE.md:1 says"));
    });
}
