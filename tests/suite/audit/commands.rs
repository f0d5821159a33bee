use super::*;

fn stale(text: &str, files: &[(&str, &str)]) -> Vec<String> {
    let sandbox = Sandbox::new(files);
    sandbox.write("CLAUDE.md", text);
    subjects(&sandbox, "stale-command")
}

#[test]
fn scripts_are_looked_up_across_a_workspace() {
    let text = "```sh\nnpm run build\nnpm run tset # typo\npnpm install\npnpm vitest\npnpm lint:all\n\
        pnpm --filter web dev\nnpm run <name>\ncd web && npm run dev\n```\n";
    let files = [
        (
            "package.json",
            r#"{"scripts": {"build": "x", "test": "x"}}"#,
        ),
        ("web/package.json", r#"{"scripts": {"dev": "x"}}"#),
    ];
    assert_eq!(stale(text, &files), ["npm run tset", "pnpm lint:all"]);
}

#[test]
fn make_targets_come_from_includes_patterns_and_variables() {
    let makefile = "include rules.mk\nTOOLS := lint \\\n\tvet\n$(TOOLS):\n\ttrue\ndocker-%:\nbuild: dep\n\tmake gone\n";
    let text = "Just make sure of `make build`, `make docs`, `make vet`, `make docker-web` and `make gone`.\n";
    assert_eq!(
        stale(text, &[("Makefile", makefile), ("rules.mk", "docs:\n")]),
        ["make gone"]
    );
    assert_eq!(
        stale(text, &[("Makefile", makefile)]),
        NONE,
        "an unread include may define it"
    );
}

#[test]
fn a_target_of_another_folder_is_stale_only_among_commands_of_this_one() {
    let files = [("Makefile", "build:\n"), ("go/Makefile", "test:\nlint:\n")];
    assert_eq!(
        stale("```sh\nmake build\nmake test\nmake -C go lint\n```", &files),
        ["make test"]
    );
    assert_eq!(stale("```sh\nmake test\nmake lint\n```", &files), NONE);
}

#[test]
fn other_runners_are_read_too() {
    let files = [
        ("justfile", "alias t := test\n@test arg='x':\n  true\n"),
        (
            "Taskfile.yml",
            "includes:\n  docs: ./docs\ntasks:\n  lint:fix:\n    cmds: [x]\n",
        ),
        ("composer.json", r#"{"scripts": {"check": "x"}}"#),
    ];
    let text = "```sh\njust t\njust test\njust fmt\ntask lint:fix\ntask docs:serve\ntask gen\n\
        composer install\ncomposer run check\ncomposer run stan\n```";
    assert_eq!(
        stale(text, &files),
        ["just fmt", "task gen", "composer run stan"]
    );
}

#[test]
fn what_may_be_a_program_is_stale_once_history_shows_it_was_a_script() {
    let sandbox = committed(&[
        ("CLAUDE.md", "Run `pnpm seed`.\n"),
        ("package.json", r#"{"scripts": {"seed": "x"}}"#),
    ]);
    sandbox.write("package.json", "{}");
    assert_eq!(subjects(&sandbox, "stale"), ["pnpm seed"]);
}

#[test]
fn a_script_may_be_named_in_prose() {
    let text = "Run the `deploy` script, then npm run smoke. The `lint` script and the `seed` script help.\n\
        The `docs` make target is slow; the `wasm` target is a platform.\n";
    let files = [
        ("package.json", r#"{"scripts": {"lint": "x"}}"#),
        ("Makefile", "all:\n"),
        ("bin/seed.sh", ""),
    ];
    let mut found = stale(text, &files);
    found.sort();
    assert_eq!(found, ["deploy", "docs", "npm run smoke"]);
}

#[test]
fn rake_and_gradle_tasks_go_stale_and_their_plugins_do_not() {
    let text = "```sh\nbundle exec rake data:load\nbin/rails db:migrate\n./gradlew clean :app:smokeTest ktlintCheck\n```\n";
    let sandbox = committed(&[
        ("CLAUDE.md", text),
        ("Rakefile", "require_relative 'config/application'\n"),
        (
            "lib/tasks/data.rake",
            "namespace :data do\n  task :load do\n  end\nend\n",
        ),
        ("app/build.gradle.kts", "tasks.register(\"smokeTest\") {}\n"),
    ]);
    assert_eq!(subjects(&sandbox, "stale"), NONE);
    sandbox.write("app/build.gradle.kts", "");
    remove(&sandbox, "lib");
    assert_eq!(
        subjects(&sandbox, "stale"),
        ["rake data:load", "./gradlew clean :app:smokeTest"]
    );
}
