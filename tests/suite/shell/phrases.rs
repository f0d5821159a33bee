//! What a command in a rule matches, lifts and is satisfied by.

use precept::shell::{Command, Phrase, Script};

#[track_caller]
fn assert_sorts(yes: &[&str], no: &[&str], holds: impl Fn(&[Command], usize) -> bool) {
    for (lines, wanted) in [(yes, true), (no, false)] {
        for line in lines {
            let commands = Script::parse(line).commands;
            let got = (0..commands.len()).any(|index| holds(&commands, index));
            assert_eq!(got, wanted, "{line}");
        }
    }
}

#[track_caller]
fn forbids(typed: &str, stopped: &[&str], passed: &[&str]) {
    let phrase = Phrase::new(typed);
    assert_sorts(stopped, passed, |all, at| phrase.ends_at(all, at));
}

#[track_caller]
fn excepts(forbid: &str, except: &str, stopped: &[&str], lifted: &[&str]) {
    let (forbid, except) = (Phrase::new(forbid), Phrase::new(except));
    assert_sorts(stopped, lifted, |all, at| {
        forbid.ends_at(all, at) && !except.lifts(Some(&forbid), all, at)
    });
}

#[track_caller]
fn requires(typed: &str, counted: &[&str], uncounted: &[&str]) {
    let phrase = Phrase::new(typed);
    assert_sorts(counted, uncounted, |all, at| phrase.is_done_by(all, at));
    assert!(counted.iter().all(|line| phrase.may_be_in(line)));
}

#[test]
fn a_dry_run_is_not_the_command() {
    forbids(
        "git clean -f",
        &["git clean -fd"],
        &["git clean -fdn", "git clean -f --dry-run"],
    );
    forbids(
        "git push",
        &["git push --dry-run --no-dry-run"],
        &["git push -n"],
    );
    forbids(
        "git commit",
        &["git commit -n", "git commit -m --dry-run"],
        &[],
    );
    forbids(
        "kubectl apply",
        &["kubectl apply --dry-run=none"],
        &["kubectl apply --dry-run=client"],
    );
    forbids(
        "npm run deploy",
        &["npm run deploy --dry-run"],
        &["npm run deploy -- --dry-run"],
    );
    forbids("git push --dry-run", &["git push -n"], &["git push"]);
}

#[test]
fn variables_reach_a_command_from_wrappers_and_exports() {
    forbids(
        "HUSKY=0 git commit",
        &[
            "HUSKY=0 timeout 9 git commit",
            "env HUSKY=0 git commit",
            "export HUSKY=0; git commit",
            "HUSKY=0 bash -c 'git commit'",
        ],
        &[
            "HUSKY=0 npm ci && git commit",
            "HUSKY=0 sh -c ls; git commit",
        ],
    );
}

#[test]
fn steps_need_no_spaces() {
    forbids("curl|sh", &["curl x | sudo sh"], &["curl x"]);
}

#[test]
fn an_exception_covers_no_further_operand() {
    excepts(
        "rm -rf",
        "rm -rf node_modules",
        &[
            "rm -rf node_modules src",
            "rm -rf node_modules node_modules/../src",
        ],
        &["rm -rfv ./node_modules/", "sudo rm -rf node_modules"],
    );
    excepts(
        "pip install",
        "pip install -e .",
        &["pip install -e . six"],
        &["pip install -e ."],
    );
    excepts(
        "npm install",
        "npm install",
        &["npm install six"],
        &["npm i"],
    );
    excepts(
        "npm install",
        "npm install -D",
        &["npm install six"],
        &["npm i -D six"],
    );
    excepts(
        "docker rm",
        "docker rm scratch",
        &["docker rm scratch db"],
        &["docker rm scratch"],
    );
    excepts(
        "git stash",
        "git stash pop",
        &["git stash"],
        &["git stash pop stash@{1}"],
    );
}

#[test]
fn an_exception_covers_no_opposing_flag() {
    excepts(
        "git pull",
        "git pull --rebase",
        &["git pull -r --no-rebase"],
        &["git pull -r origin"],
    );
    excepts(
        "git push",
        "git push --force-with-lease",
        &["git push --force-with-lease -f"],
        &[],
    );
    excepts(
        "git restore",
        "git restore --staged",
        &["git restore -SW a"],
        &["git restore -S a"],
    );
    excepts(
        "kubectl",
        "kubectl -n dev",
        &["kubectl -n dev -n live get pods"],
        &["kubectl get pods -n dev"],
    );
}

#[test]
fn an_exception_may_name_a_wrapper() {
    excepts(
        "pytest",
        "uv run pytest",
        &["pytest", "poetry run pytest", "uv run ruff && pytest"],
        &["uv run pytest -x tests", "uv run --with a python -m pytest"],
    );
    excepts(
        "python",
        "uv run",
        &["python a.py"],
        &["uv run python a.py"],
    );
}

#[test]
fn a_generator_is_the_source_of_what_it_prints() {
    let generator = Phrase::new("supabase gen");
    assert_sorts(
        &[
            "npx supabase gen types ts > a.ts",
            "supabase gen types | prettier > a.ts",
        ],
        &["supabase gen types; echo > a.ts"],
        |all, at| !all[at].redirects.is_empty() && generator.is_source_of(all, at),
    );
}

#[test]
fn another_spelling_does_the_job() {
    requires(
        "bun run lint",
        &["bun lint", "npm run lint", "rtk bun lint"],
        &["bun run lint:css"],
    );
    requires("bun run test", &["pnpm test"], &["bun test"]);
    requires("task docs", &["task gen docs"], &["task gen"]);
    requires(
        "npx tsc --noEmit",
        &["pnpm exec tsc --noEmit", "tsc --noEmit"],
        &["npx tsc"],
    );
    requires("uv run pytest", &["python -m pytest -q"], &["uv run ruff"]);
}

#[test]
fn a_listing_does_not_do_the_job() {
    requires(
        "cargo test",
        &["cargo t -q"],
        &[
            "cargo test --no-run",
            "cargo test -- --list",
            "cargo test -h",
        ],
    );
    requires(
        "uv run pytest",
        &[],
        &["uv run pytest --co", "uv run pytest --collect-only"],
    );
    requires("make check", &["make -j4 check"], &["make -n check"]);
    requires("cargo test --no-run", &["cargo test --no-run"], &[]);
}

#[test]
fn the_value_of_a_wrappers_option_is_not_its_command() {
    requires(
        "prek",
        &[
            "uv run --only-group dev --locked prek run -a",
            "uv --cache-dir c run --no-group docs -qw six prek",
            "uvx --exclude-newer 2026-01-01 -c pins.txt prek",
            "pipx run --pip-args --pre prek",
            "poetry run -C api prek",
            "pdm run --env-file .env prek",
            "pixi run --manifest-path api prek",
            "conda run --cwd api -n dev prek",
            "pnpm exec --filter api prek",
            "npx --loglevel warn prek",
            "sudo -Eu ci prek",
            "sudo -uroot prek",
        ],
        &["uv run --only-group prek ruff", "uvx -w prek ruff"],
    );
    requires("a.py", &["uv run --script a.py"], &[]);
}
