//! Each way of getting Precept, outside the checkout and in the real client, through to a rule
//! reaching the model and a write being stopped. `scripts/prove` prepares and runs these.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use super::fixtures::{
    Release, SYSTEM_PATH, fetch_result, let_time_pass, platform, set_repository, shell, slot,
};
use super::forge::{Forge, Serving};
use super::installed::{RULE, RULES, assert_gone, assert_held, beside_claude, forbidden_write};
use super::{REPOSITORY, VERSION};
use crate::support::client::{Client, Reply, offline};
use crate::support::{Ran, Sandbox};

const NEXT_VERSION: &str = "999.0.0";

fn prepared(name: &str) -> PathBuf {
    Path::new(&env::var_os("PRECEPT_PROOFS").expect("run scripts/prove")).join(name)
}

/// A user with a project that has one rule, and no Rust.
fn newcomer() -> (Sandbox, Client) {
    let sandbox = Sandbox::new(&[(".precept/rules.md", RULES)]);
    let client = Client::without_plugin(&sandbox);
    let rust = Ran::of(
        client
            .command("sh")
            .args(["-c", "command -v cargo || command -v rustc"]),
        "",
    );
    assert_eq!(
        rust.stdout, "",
        "these proofs need Rust to be outside {SYSTEM_PATH}"
    );
    (sandbox, client)
}

fn with_cargo(client: &Client) -> Client {
    let toolchain = Path::new(env!("CARGO")).parent().unwrap();
    let path = format!("{}:{SYSTEM_PATH}", toolchain.display());
    client
        .clone()
        .env("PATH", path)
        .env("CARGO_HOME", prepared("cargo-home"))
}

fn unzipped(sandbox: &Sandbox) -> PathBuf {
    let folder = sandbox.home.join("unzipped plugin");
    shell(
        r#"unzip -qo "$1" -d "$2""#,
        &[&prepared("precept-plugin.zip"), &folder],
    );
    folder
}

fn packaged_binary(sandbox: &Sandbox) -> PathBuf {
    unzipped(sandbox)
        .join("libexec")
        .join(platform())
        .join("precept")
}

/// Commits this checkout's files, as `version`, to the forge. Returns their folder there.
fn push(forge: &Forge, version: &str, has_address: bool) -> PathBuf {
    let source = forge.folder().join("precept.git");
    let copy = r#"mkdir -p "$2"; cd "$1"
        git ls-files -z --cached --others --exclude-standard | tar --null -T - -cf - | tar -xmf - -C "$2""#;
    shell(copy, &[REPOSITORY.as_ref(), &source]);
    set_repository(&source, has_address.then_some(&forge.address));
    for (file, lead) in [
        ("Cargo.toml", "name = \"precept\"\nversion = \""),
        ("Cargo.lock", "name = \"precept\"\nversion = \""),
        (".claude-plugin/plugin.json", "\"version\": \""),
        ("bin/precept", "\nversion="),
    ] {
        let text = fs::read_to_string(source.join(file)).unwrap();
        let text = text.replace(&format!("{lead}{VERSION}"), &format!("{lead}{version}"));
        fs::write(source.join(file), text).unwrap();
    }
    let commit = r#"cd "$1"; export GIT_CONFIG_GLOBAL=/dev/null; git init -qb main; git add -A
        git -c user.name=Test -c user.email=test@example.com commit -qm Release"#;
    shell(commit, &[&source]);
    source
}

fn install_from(client: &Client, marketplace: &str) {
    client
        .cli(&["plugin", "marketplace", "add", marketplace])
        .ok();
    client.cli(&["plugin", "install", "precept@precept"]).ok();
}

#[track_caller]
fn assert_holds(sandbox: &Sandbox, client: &Client) {
    assert_held(sandbox, &client.run([forbidden_write(sandbox)]), 0);
}

#[test]
#[ignore = "slow: run scripts/prove"]
fn the_zip_with_no_rust() {
    offline(|| {
        let (sandbox, client) = newcomer();
        let folder = unzipped(&sandbox);
        let folder = folder.to_str().unwrap();
        client.cli(&["plugin", "validate", "--strict", folder]).ok();

        // The client unpacks this one itself, as it does a marketplace's `archive` source.
        let zip = prepared("precept-plugin.zip");
        assert_holds(&sandbox, &client.clone().arg("--plugin-dir").arg(zip));

        install_from(&client, folder);
        assert_holds(&sandbox, &client);
        assert!(!slot(&sandbox, VERSION).exists(), "nothing was fetched");
    });
}

#[test]
#[ignore = "slow: run scripts/prove"]
fn git_with_only_cargo() {
    offline(|| {
        let (sandbox, client) = newcomer();
        sandbox.write(".cargo/config.toml", "build.rustc = '/bin/false'");
        let client = with_cargo(&client).env("RUSTFLAGS", "--no-such-flag");
        let forge = Forge::start();
        push(&forge, VERSION, false);
        install_from(&client, &forge.address);

        let first = client.run(["hello", "hello again"]);
        assert!(matches!(&first.told_user()[..], [told] if told.contains("building")));
        assert_eq!(fetch_result(&slot(&sandbox, VERSION)), Ok(()));

        let session = client.run([forbidden_write(&sandbox)]);
        assert_held(&sandbox, &session, 0);
        let init = session
            .events
            .iter()
            .find(|event| event["subtype"] == "init");
        assert_ne!(init.unwrap()["mcp_servers"][0]["status"], "failed");
    });
}

#[test]
#[ignore = "slow: run scripts/prove"]
fn git_with_a_release_that_twice_arrives_damaged() {
    offline(|| {
        let (sandbox, client) = newcomer();
        let forge = Forge::start();
        let (slot, release) = (
            slot(&sandbox, VERSION),
            Release::of(&packaged_binary(&sandbox), VERSION),
        );
        push(&forge, VERSION, true);
        install_from(&client, &forge.address);

        for serving in [Serving::WrongChecksum, Serving::CutOff] {
            forge.publish(&release, serving);
            client.run(["hello"]);
            fetch_result(&slot).unwrap_err();
            let session = client.run(["hello"]);
            assert!(matches!(&session.told_user()[..], [told] if told.contains("could not get")));
            assert!(!session.last().contains(RULE) && !slot.join("precept").exists());
            let_time_pass(&slot);
        }

        forge.publish(&release, Serving::Whole);
        client.run(["hello"]);
        assert_eq!(fetch_result(&slot), Ok(()));
        assert_holds(&sandbox, &client);
    });
}

#[test]
#[ignore = "slow: run scripts/prove"]
fn twelve_conversations_at_once_fetch_one_binary() {
    offline(|| {
        let (sandbox, client) = newcomer();
        let forge = Forge::start();
        forge.publish(
            &Release::of(&packaged_binary(&sandbox), VERSION),
            Serving::Whole,
        );
        push(&forge, VERSION, true);
        install_from(&client, &forge.address);

        let paused = forge.pause();
        thread::scope(|scope| {
            for _ in 0..12 {
                scope.spawn(|| assert_eq!(client.run(["hello"]).told_user().len(), 1));
            }
        });
        drop(paused);

        assert_eq!(fetch_result(&slot(&sandbox, VERSION)), Ok(()));
        assert_eq!(forge.downloads().len(), 2, "one checksum and one archive");
        assert_holds(&sandbox, &client);
    });
}

#[test]
#[ignore = "slow: run scripts/prove"]
fn a_teammate_gets_the_plugin_from_the_projects_settings() {
    offline(|| {
        let (sandbox, client) = newcomer();
        let (forge, binary) = (Forge::start(), packaged_binary(&sandbox));
        forge.publish(&Release::of(&binary, VERSION), Serving::Whole);
        push(&forge, VERSION, true);
        install_from(&client, &forge.address);
        beside_claude(&client, &binary, &["init", "--team"]).ok();

        let (clone, teammate) = newcomer();
        clone.write(
            ".claude/settings.json",
            sandbox.read(".claude/settings.json"),
        );
        let root = clone.root.to_str().unwrap();
        let trust = serde_json::json!({"projects": {root: {"hasTrustDialogAccepted": true}}});
        clone.write(clone.home.join(".claude/.claude.json"), trust.to_string());
        // Without a terminal, the client otherwise answers before it has installed anything.
        let teammate = teammate.env("CLAUDE_CODE_SYNC_PLUGIN_INSTALL", "1");
        teammate.run(["hello"]);
        assert_eq!(fetch_result(&slot(&clone, VERSION)), Ok(()));
        assert_holds(&clone, &teammate);
        beside_claude(&teammate, &binary, &["doctor"]).ok();
    });
}

/// Runs `cargo install --git` on the forge's latest commit, and returns the program.
fn cargo_install(sandbox: &Sandbox, client: &Client, forge: &Forge) -> PathBuf {
    let root = sandbox.home.join("cargo root");
    let mut cargo = with_cargo(client).command("cargo");
    cargo
        .args(["install", "--locked", "--git", &forge.address, "--root"])
        .arg(&root);
    Ran::of(&mut cargo, "").ok();
    root.join("bin/precept")
}

#[test]
#[ignore = "slow: run scripts/prove"]
fn cargo_install_then_upgrades_by_both_routes_then_uninstall() {
    offline(|| {
        let (sandbox, client) = newcomer();
        let forge = Forge::start();
        push(&forge, NEXT_VERSION, false);
        let next = cargo_install(&sandbox, &client, &forge);
        beside_claude(&client, &next, &["install"]).ok();
        assert_holds(&sandbox, &client);

        upgrade(
            &next,
            |sandbox, client, _| {
                beside_claude(client, packaged_binary(sandbox), &["install"]).ok();
            },
            |_, client, _| {
                let said = beside_claude(client, &next, &["install"]).ok().stdout;
                assert!(
                    said.contains(&format!("{VERSION} with {NEXT_VERSION}")),
                    "{said}"
                );
            },
        );

        upgrade(
            &next,
            |sandbox, client, forge| {
                forge.publish(
                    &Release::of(&packaged_binary(sandbox), VERSION),
                    Serving::Whole,
                );
                push(forge, VERSION, true);
                install_from(client, &forge.address);
                client.run(["hello"]);
                assert_eq!(fetch_result(&slot(sandbox, VERSION)), Ok(()));
            },
            |sandbox, client, forge| {
                forge.publish(&Release::of(&next, NEXT_VERSION), Serving::Whole);
                push(forge, NEXT_VERSION, true);
                client
                    .cli(&["plugin", "marketplace", "update", "precept"])
                    .ok();
                client.cli(&["plugin", "update", "precept@precept"]).ok();
                client.run(["hello"]);
                assert_eq!(fetch_result(&slot(sandbox, NEXT_VERSION)), Ok(()));
            },
        );
    });
}

/// Installs this version, moves to `next` under an open conversation, and uninstalls.
fn upgrade(
    next: &Path,
    install: impl Fn(&Sandbox, &Client, &Forge),
    update: impl Fn(&Sandbox, &Client, &Forge),
) {
    let (sandbox, client) = newcomer();
    let forge = Forge::start();
    let history = || {
        shell(
            r#"cd "$1"; find . -type f -path '*event*' | sort | xargs cat"#,
            &[&sandbox.home.join(".local/state/precept")],
        )
    };
    install(&sandbox, &client, &forge);
    let mut open = client.start();
    let sent_before = open.say("hello").last().count(RULE);
    let history_before = history();
    assert!(sent_before > 0 && !history_before.is_empty());

    update(&sandbox, &client, &forge);

    open.say(forbidden_write(&sandbox));
    let session = open.end();
    assert_held(&sandbox, &session, 1);
    assert!(session.turn(1)[0].count(RULE) > sent_before);
    let asking = forbidden_write(&sandbox).reply(Reply::bash("precept --version"));
    let fresh = client.run([asking]);
    assert_held(&sandbox, &fresh, 0);
    assert!(fresh.last().contains(&format!("precept {NEXT_VERSION}")));

    beside_claude(&client, next, &["uninstall"]).ok();
    assert_gone(&sandbox, &client);
    assert!(history().starts_with(&history_before));
}
