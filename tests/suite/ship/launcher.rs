//! Which binary the launcher runs, and how it builds one.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::VERSION;
use super::fixtures::{
    Launcher, SYSTEM_PATH, fetch_result, platform, shell, write_script, write_stand_in,
};
use crate::support::sandbox::BINARY;
use crate::support::{Answer, Ran};

#[test]
fn with_no_binary_and_no_argument_a_payload_blocks_nothing() {
    let launcher = Launcher::new(None);
    let mut bare = launcher.sandbox.command(launcher.root.join("bin/precept"));
    bare.env("PATH", launcher.path()).env("COPILOT_CLI", "1");
    let payload = r#"{"hook_event_name": "SessionStart", "session_id": "s", "timestamp": "now"}"#;
    let reply = Ran::of(&mut bare, payload).ok().json();
    assert!(
        reply["additionalContext"]
            .to_string()
            .contains("no rules are sent")
    );
}

#[test]
fn the_bundle_comes_before_the_cache_and_the_cache_before_the_path() {
    let launcher = Launcher::new(None);
    let bundled = launcher
        .root
        .join("libexec")
        .join(platform())
        .join("precept");
    let cached = launcher.slot().join("precept");
    write_script(&bundled, "echo bundled");
    write_script(&cached, "echo cached");
    symlink(BINARY, launcher.tools.join("precept")).unwrap();

    assert_eq!(launcher.run("--version").stdout, "bundled\n");
    fs::remove_file(bundled).unwrap();
    assert_eq!(launcher.run("--version").stdout, "cached\n");
    fs::remove_file(&cached).unwrap();
    assert_eq!(
        launcher.run("--version").stdout,
        format!("precept {VERSION}\n")
    );

    fs::remove_file(launcher.tools.join("precept")).unwrap();
    assert_eq!(
        launcher.run("--version").stdout,
        format!("precept {VERSION}\n")
    );
}

#[test]
fn arguments_input_and_exit_code_pass_through_even_by_a_link() {
    let launcher = Launcher::new(None);
    let bundled = launcher
        .root
        .join("libexec")
        .join(platform())
        .join("precept");
    write_script(&bundled, r#"printf '%s|' "$@" "$(cat)"; exit 7"#);
    let link = launcher.tools.join("linked");
    symlink(launcher.root.join("bin/precept"), &link).unwrap();

    let ran = Ran::of(
        launcher.sandbox.command(link).args(["a b", "", "$HOME *"]),
        "input",
    );

    assert_eq!((ran.code, ran.stdout.as_str()), (7, "a b||$HOME *|input|"));
}

#[test]
fn it_never_runs_itself_another_version_or_a_file_of_the_project() {
    let launcher = Launcher::new(None);
    let other_copy = Launcher::new(None);
    // Any real program that does not call itself this version of Precept.
    symlink("/bin/echo", launcher.tools.join("precept")).unwrap();
    symlink(BINARY, launcher.sandbox.root.join("precept")).unwrap();
    write_script(&launcher.sandbox.root.join("sed"), "touch ran");
    let [own, other] = [&launcher, &other_copy].map(|copy| copy.root.join("bin"));
    let path = format!(
        ".::{}:{}:{}",
        own.display(),
        other.display(),
        launcher.path()
    );

    let ran = Ran::of(launcher.command("--version").env("PATH", path), "");

    assert!(
        ran.code == 2 && ran.stderr.contains("Install Rust"),
        "{ran:?}"
    );
    assert!(!launcher.sandbox.root.join("ran").exists());
}

#[test]
fn with_no_way_to_get_a_binary_each_conversation_is_told_once_what_to_do() {
    let launcher = Launcher::new(None);
    assert!(launcher.hook("PostCompact", "first").is_silent());

    let answer = launcher.hook("SessionStart", "first");
    assert!(answer.to_user.contains("Install Rust") && answer.to_model.is_empty());
    for event in ["UserPromptSubmit", "PreToolUse", "Stop", "SessionStart"] {
        assert!(launcher.hook(event, "first").is_silent(), "{event}");
    }
    assert_eq!(launcher.hook("UserPromptSubmit", "second"), answer);
}

#[test]
fn odd_payloads_neither_fail_nor_fool_it() {
    let launcher = Launcher::new(None);
    let quoting = json!({"tool_input": {"content": r#""hook_event_name":"SessionStart""#}});
    let huge = json!({"tool_input": {"content": "x".repeat(5 << 20)}});
    let payloads =
        [quoting, huge].map(|fields| launcher.sandbox.payload("PreToolUse", fields).into_bytes());
    for payload in payloads.into_iter().chain([vec![], vec![0xff, 0, 0xfe]]) {
        assert!(Answer::of(Ran::of(&mut launcher.command("hook"), payload)).is_silent());
    }
    launcher.hook("SessionStart", "../../../../../escaped");
    assert_eq!(
        shell(r#"find "$1" -name 'escaped*'"#, &[&launcher.sandbox.home]),
        ""
    );
}

#[test]
fn a_cache_that_cannot_be_made_is_named_in_valid_json() {
    let launcher = Launcher::new(Some("http://127.0.0.1:9/precept"));
    let blocked = launcher.sandbox.home.join(r#"a "file" \ here"#);
    fs::write(&blocked, "").unwrap();
    let hook = |event| {
        let mut command = launcher.command("hook");
        let payload = launcher.sandbox.payload(event, json!({}));
        Answer::of(Ran::of(command.env("XDG_CACHE_HOME", &blocked), payload))
    };
    assert!(
        hook("SessionStart")
            .to_user
            .contains(blocked.to_str().unwrap())
    );
    assert!(hook("UserPromptSubmit").is_silent());
}

#[test]
fn a_build_runs_locked_in_the_plugins_root_without_the_projects_settings() {
    let launcher = Launcher::new(None);
    let home = &launcher.sandbox.home;
    write_stand_in(&home.join("built"));
    // Where rustup puts it, which is not on this PATH.
    write_script(
        &home.join(".cargo/bin/cargo"),
        r#"{ pwd; echo "$*"; env; } >"$HOME/call"
        while [ "$1" != --root ]; do shift; done
        mkdir -p "$2/bin" && cp "$HOME/built" "$2/bin/precept""#,
    );
    let mut command = launcher.command("hook");
    let steering = [
        "RUSTFLAGS",
        "RUSTC_WRAPPER",
        "RUSTUP_TOOLCHAIN",
        "CARGO_BUILD_TARGET",
        "CC",
    ];
    command.envs(steering.map(|name| (name, "from-my project")));
    command.env("CARGO_HOME", launcher.sandbox.root.join(".cargo"));
    command
        .env("PATH", SYSTEM_PATH)
        .env("CARGO_HTTP_TIMEOUT", "77");

    let answer = Answer::of(Ran::of(
        &mut command,
        launcher.sandbox.payload("SessionStart", json!({})),
    ));

    assert!(answer.to_user.contains("building"), "{answer:?}");
    assert_eq!(fetch_result(&launcher.slot()), Ok(()));
    let call = launcher.sandbox.read(home.join("call"));
    assert!(
        call.starts_with(&format!("{}\ninstall --locked ", launcher.root.display())),
        "{call}"
    );
    let leaked = |line: &&str| {
        line.contains("my project") && !line.starts_with("CLAUDE_") && !line.starts_with("OLDPWD=")
    };
    assert_eq!(call.lines().find(leaked), None);
    assert!(call.contains("CARGO_HTTP_TIMEOUT=77"));
    assert_eq!(launcher.run("hook").stdout, "stand-in|hook|");
}

#[test]
fn a_failed_build_is_reported_and_not_repeated_on_every_hook() {
    let launcher = Launcher::new(None);
    let script = r#"echo try >>"$HOME/tries"; echo 'linker cc not found' >&2; exit 101"#;
    write_script(&launcher.tools.join("cargo"), script);

    launcher.hook("SessionStart", "one");
    assert!(
        fetch_result(&launcher.slot())
            .unwrap_err()
            .contains("linker cc not found")
    );

    let told = launcher.hook("UserPromptSubmit", "one").to_user;
    assert!(
        told.contains("building with cargo failed") && told.contains("/log"),
        "{told}"
    );
    assert!(launcher.hook("UserPromptSubmit", "one").is_silent());
    assert_eq!(
        launcher.sandbox.read(launcher.sandbox.home.join("tries")),
        "try\n"
    );
}
