use std::path::Path;

use precept::directives::{Document, Surroundings};
use precept::guard::sight::summary;
use proptest::prelude::*;

use super::{call, judge};
use crate::support::Sandbox;

fn read(text: &str) -> Vec<String> {
    let surroundings = Surroundings {
        folder: Path::new(env!("CARGO_MANIFEST_DIR")),
        is_library: |name| name == "redux",
    };
    let rules = Document::of(text).rules("CLAUDE.md", surroundings);
    rules.iter().map(summary).collect()
}

#[track_caller]
fn holds(text: &str, stops: &[&str], runs: &[&str]) {
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", text),
        ("gen/a.py", ""),
        ("mvnw", ""),
        ("db/migrate/001_a.rb", "a\n"),
    ]);
    sandbox.commit("Start");
    judge(&sandbox, stops, runs);
}

#[test]
fn a_stop_quotes_the_line_and_creates_no_file_in_the_project() {
    let sandbox = Sandbox::new(&[(
        "CLAUDE.md",
        "# Shop\n\n- Be kind. **Never** run `git stash`, as it is shared.\n",
    )]);
    sandbox.commit("Start");
    let stop = call(&sandbox, "git stash").to_model;
    assert!(
        stop.contains("CLAUDE.md:3") && stop.contains("Never run `git stash`, as it is shared."),
        "{stop}"
    );
    assert!(!stop.contains("Be kind"));
    assert_eq!(sandbox.git(&["status", "--short", "--ignored"]), "");
}

#[test]
fn commands_are_banned_and_their_remedies_run() {
    holds(
        "Use `uv`, never `pip`. Never run `pytest` directly.\n\n```sh\nuv run pytest\n```\n\nUse the Maven wrapper.\n",
        &[
            "pip install a",
            "python -m pip install a",
            "pytest -x",
            "mvn test",
        ],
        &[
            "uv pip install a",
            "pip --version",
            "uv run pytest -x",
            "./mvnw test",
            "echo pip install",
        ],
    );
    holds(
        "Always use pnpm for package management.\n",
        &["npm install left-pad", "yarn add a"],
        &["pnpm add a", "npm view a", "npm install -g pnpm", "npx tsc"],
    );
}

#[test]
fn a_remedy_runs_wherever_it_stands() {
    for text in [
        "Never run `pytest` directly; use `uv run pytest`.",
        "Never run `pytest` directly - always use `uv run`.",
        "Don't run `pytest` directly. Use `uv run pytest` instead.",
        "Never run `pytest` directly, use `uv run <command>`.",
    ] {
        holds(text, &["pytest -x"], &["uv run pytest -x"]);
    }
    holds(
        "- Use `bundle exec rspec` instead of `rspec`.\n- Use `bin/rails`, not `rails`.\n\
         - Never run `rake db:drop`; use `bin/rake db:migrate`.\n",
        &["rspec", "rails c", "A=b/c rails c", "bin/rake db:drop"],
        &["bundle exec rspec a", "bin/rails c", "A=1 ./bin/rails c"],
    );
}

#[test]
fn a_ban_stops_no_more_than_it_means() {
    holds(
        "- Never run `git stash` or `git rebase`.\n- Never run `npm install <pkg>`.\n- Never use Redux.\n",
        &[
            "git stash",
            "git stash pop",
            "git rebase main",
            "npm i a",
            "a.js <- r = require('redux')",
        ],
        &[
            "git stash list",
            "git stash show -p",
            "git rebase --abort",
            "npm install",
            "a.md <- import r from 'redux'",
            "a.ts <- // Ported from 'redux'",
        ],
    );
}

#[test]
fn a_label_or_the_passive_voice_bans_too() {
    for text in [
        "## Do not edit\n\n- `gen/` - made by a tool",
        "Never modify these files:\n\n- `gen/a.py`",
        "Do not edit generated files (`gen/`).",
        "Files in `gen/` must not be edited by hand.",
    ] {
        holds(text, &["gen/a.py <- 1"], &["a.py <- 1"]);
    }
    holds("Package manager: pnpm (not npm)", &["npm i"], &["pnpm i"]);
    holds("Never use `sed -i`.", &["sed -i s/a/b/ a"], &["sed -n p a"]);
    for text in [
        "Commit messages must not contain `Co-Authored-By`.",
        "When committing, never add Claude as co-author.",
        "Don't add yourself as a co-author.",
    ] {
        holds(
            text,
            &["git commit -m a -m 'Co-Authored-By: Claude <a@example.com>'"],
            &["git commit -m a"],
        );
    }
}

#[test]
fn git_conventions_hold() {
    holds(
        "- Do not push directly to `main`.\n- Never force-push.\n- Don't use `--no-verify`.\n- Never commit `.env`.\n",
        &[
            "git push origin HEAD:main",
            "git push -f origin a",
            "git commit -n -m a",
            "git add -f api/.env",
        ],
        &[
            "git push origin a",
            "git add .env.example",
            "git commit -m a",
        ],
    );
}

#[test]
fn messages_hold() {
    holds(
        "## Commits\n\n- Follow [Conventional Commits](https://example.com).\n- Keep the subject under 30 characters.\n\
         - Never add a `Co-Authored-By` line.\n",
        &[
            "git commit -m 'Add a cart'",
            "git commit -m 'feat: add a cart and all that goes in it'",
            "git commit -m 'fix: a' -m 'Co-authored-by: A <a@example.com>'",
        ],
        &[
            "git commit -m 'feat: add a cart'",
            "gh pr create -t 'Add a cart' -b x",
        ],
    );
    holds(
        "## Commits\n\n- Capitalize the subject, no trailing period\n- Do NOT use Conventional Commits\n",
        &[
            "git commit -m 'add a'",
            "git commit -m 'Add a.'",
            "git commit -m 'fix: Add a'",
        ],
        &["git commit -m 'Fix a'"],
    );
}

#[test]
fn a_ban_on_crediting_an_ai_leaves_people_their_credit() {
    holds(
        "## Commits\n\nNever add \"Co-Authored-By: Claude\".\n",
        &["git commit -m a -m 'Co-Authored-By: Claude <a@example.com>'"],
        &["git commit -m a -m 'Co-Authored-By: Ada <a@example.com>'"],
    );
    assert_eq!(
        read("Run `cargo +nightly fmt` before pushing."),
        ["Before: git push; Require: cargo fmt"]
    );
}

#[test]
fn tools_reads_and_amending_are_banned() {
    holds(
        "- Use `ruff`, not `black`.\n- Never use `alembic downgrade`.\n- Never read `.env`.\n- Never amend commits.\n\
         - Run the tests (`make test`) before pushing.\n",
        &[
            "black .",
            "uv run black a.py",
            "alembic downgrade -1",
            "cat .env",
            "git commit --amend",
            "git push",
        ],
        &[
            "ruff format",
            "grep black a.css",
            "alembic upgrade head",
            "cat .env.example",
            "git commit -m a",
        ],
    );
}

#[test]
fn a_gate_is_read_from_a_sentence_a_list_or_a_comment() {
    for text in [
        "Always run `make lint` and `make test -j4` before committing.\n",
        "Before every commit:\n\n1. `make lint`\n2. `make test`\n3. `make e2e` (optional)\n",
        "### Before committing\n\n```sh\nsource .venv/bin/activate\nmake lint\nmake test\n```\n",
        "```sh\nmake lint && make test  # run before committing\n```\n",
    ] {
        holds(
            text,
            &["git commit -m a", "make lint && git commit -m a"],
            &["make lint && make test && git commit -m a", "git push"],
        );
    }
    holds(
        "Run `make lint` before submitting.\n",
        &["gh pr create --fill"],
        &["git commit -m a"],
    );
}

#[test]
fn paths_and_code_are_guarded() {
    holds(
        "- Do not edit `gen/` by hand.\n- Never modify an existing migration.\n- Never use `any`.\n\
         - Use `Current.user`, not `current_user`.\n- Do not use Redux.\n",
        &[
            "gen/a.py <- 1",
            "db/migrate/001_a.rb <- b",
            "a.ts <- let a: any;",
            "a.rb <- current_user.name",
            "npm i redux",
            "a.ts <- import r from 'redux';",
        ],
        &[
            "rm -rf gen",
            "src/gen.py <- 1",
            "db/migrate/002_b.rb <- b",
            "a.go <- var a any",
            "a.ts <- // a: any",
            "a.md <- current_user",
            "npm i zustand",
        ],
    );
}

#[test]
fn one_meaning_in_many_wordings_is_one_rule() {
    for text in [
        "Never run `make deploy`.",
        "**IMPORTANT**: do NOT run `make deploy` — it costs money",
        "Don’t ever execute `make deploy` unless explicitly asked.",
        "- ❌ `make deploy`",
        "NEVER `make deploy`",
        "`make deploy` is forbidden.",
        "Never run these commands:\n\n- `make deploy`",
        "## Never\n\n- Run `make deploy`",
        "Never run\n`make deploy`.\r\n",
        "\u{feff}> You must not use `make deploy` without permission!",
    ] {
        assert_eq!(read(text), ["Forbid: make deploy"], "{text}");
    }
}

#[test]
fn a_doubtful_reading_is_left_alone() {
    for text in [
        "Never run `make deploy` on Fridays.",
        "If the build is red, never run `make deploy`.",
        "In CI: never run `make deploy`.",
        "Never run `make deploy` (except from main).",
        "Never run `make deploy`. Except in `ops/`.",
        "## When releasing\n\n- Never run `make deploy`.",
        "The bot does not run `make deploy`.",
        "~~Never run `make deploy`.~~",
        "<!-- Never run `make deploy`. -->",
        "```\nNever run `make deploy`.\n```",
        "Never run `make deploy`. <!-- precept: off -->",
        "- 2026-01-31 — **ci** — never run `make deploy`.",
        "Avoid `any`.",
        "Never read `config.json` directly.",
        "`make deploy` is forbidden on Fridays.",
        "Never run in CI:\n\n- `make deploy`",
        "Do not edit generated files (run `make gen`).",
        "Uses `rkyv` instead of `serde_json`.",
        "Never use `time.Sleep` to hide a race.",
        "## Tests\n\nNever use `time.Sleep`.",
        "Use `useMemo` for lists instead of `useEffect`.",
        "Do not edit the version in `Cargo.toml`.",
        "Never run `git commit` unless asked.",
        "Prefer Conventional Commits.",
        "Use Conventional Commits where it makes sense.",
        "Use Conventional Commits. Do not use Conventional Commits.",
        "## Commits\n\nWrap the body at 72 characters max.",
        "Run `make test` or `make check` before committing.",
        "If you touch Go, run `go vet` before committing.",
        "Husky runs `make lint` before each commit.",
        "Run `make lint` before committing Python changes.",
    ] {
        assert_eq!(read(text), [""; 0], "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_read_and_each_sentence_is_on_its_line(words in prop::collection::vec(prop::sample::select(vec![
        "never ", "Never run ", "use ", "`make a`", "`any`", "`", "``", "(", ")", " - ", ": ", "; ", ". ", "\n", "\n\n", "- ", "# ",
        "```sh\n", "```\n", " before committing", "not ", ", ", "é", "。", "❌ ", "**", "[a](b)", "| a |\n|-|\n", "> ", "\r\n", " #",
        "edit ", "`a/`", " in ", "<!-- precept: off -->", "commit subject max 50 chars", "&amp;", "\\", "\t", "    ",
    ]), 0..40)) {
        let text = words.concat();
        read(&text);
        for sentence in Document::of(&text).sentences {
            prop_assert_eq!(sentence.line, 1 + text[..sentence.span.start].matches('\n').count());
        }
    }
}
