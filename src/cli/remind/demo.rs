//! `precept demo`: scripted conversations through the real hook, in a throwaway folder and home.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use crate::cli::output::{BAD, BOLD, DIM, GOOD};
use crate::say;

static EXAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo");

/// What happens, and the event that the hook gets for it.
struct Step {
    caption: String,
    event: &'static str,
    fields: Value,
}

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let root = dunce::canonicalize(folder.path())?.join("shop");
    fs_err::create_dir(&root)?;
    EXAMPLE.extract(&root)?;
    fs_err::rename(root.join("instructions.md"), root.join("CLAUDE.md"))?;
    say!("{BOLD}A project has only this CLAUDE.md{BOLD:#}");
    quote(&fs_err::read_to_string(root.join("CLAUDE.md"))?);
    say!();
    play(&root, "plain", with_instructions_alone())?;
    fs_err::rename(root.join("store"), root.join(".precept"))?;
    play(&root, "store", with_a_store(&root))?;
    say!(
        "To use it for real: `precept install`, then tell Claude \"set up Precept\" in a project."
    );
    Ok(())
}

fn with_instructions_alone() -> Vec<Step> {
    vec![
        runs("git commit -m 'Fixed the cart'"),
        runs("git commit -m 'fix: round the total'"),
    ]
}

fn with_a_store(root: &Path) -> Vec<Step> {
    let start = |caption: &str, source: &str| Step {
        caption: caption.into(),
        event: "SessionStart",
        fields: json!({"source": source}),
    };
    let prompt = |text: &str| Step {
        caption: format!("You: {text}"),
        event: "UserPromptSubmit",
        fields: json!({"prompt": text}),
    };
    let redux = "import { configureStore } from '@reduxjs/toolkit';\n";
    let cart = json!({"file_path": root.join("src/cart.ts"), "content": redux});
    let orders = json!({"file_path": root.join("api/orders.ts")});
    vec![
        start(
            "The team adds a rule and two decisions, and a conversation starts",
            "startup",
        ),
        prompt("let's add Redux to the cart page"),
        tool(
            "writes src/cart.ts, importing @reduxjs/toolkit",
            "PreToolUse",
            "Write",
            cart,
        ),
        runs("cd src && git stash"),
        runs("git stash list"),
        tool("reads api/orders.ts", "PostToolUse", "Read", orders),
        prompt("the total is sometimes off by a cent"),
        start("The conversation is compacted", "compact"),
    ]
}

fn runs(command: &str) -> Step {
    tool(
        &format!("runs: {command}"),
        "PreToolUse",
        "Bash",
        json!({"command": command}),
    )
}

fn tool(caption: &str, event: &'static str, name: &str, input: Value) -> Step {
    Step {
        caption: format!("Claude {caption}"),
        event,
        fields: json!({"tool_name": name, "tool_input": input}),
    }
}

fn play(root: &Path, conversation: &str, steps: Vec<Step>) -> Result<()> {
    for mut step in steps {
        step.fields["hook_event_name"] = step.event.into();
        step.fields["session_id"] = conversation.into();
        step.fields["cwd"] = json!(root);
        say!("{BOLD}{}{BOLD:#}", step.caption);
        show(&answer(root, &step.fields)?);
    }
    Ok(())
}

/// A process of its own keeps the user's store, instructions and state out of it.
fn answer(root: &Path, payload: &Value) -> Result<Value> {
    let home = root.with_file_name("home");
    #[expect(clippy::disallowed_methods, reason = "not git")]
    let mut hook = Command::new(std::env::current_exe()?)
        .arg("hook")
        .env_clear()
        .envs(["HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA"].map(|name| (name, &home)))
        .env("CLAUDE_PROJECT_DIR", root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let input = hook.stdin.take().context("the hook takes no input");
    input?.write_all(payload.to_string().as_bytes())?;
    Ok(serde_json::from_slice(&hook.wait_with_output()?.stdout).unwrap_or_default())
}

fn show(reply: &Value) {
    let field = |name: &str| reply["hookSpecificOutput"][name].as_str();
    let said = [
        (
            BAD,
            "Stopped. The model reads:",
            field("permissionDecisionReason"),
        ),
        (GOOD, "The model gets:", field("additionalContext")),
    ];
    for (style, label, text) in said {
        if let Some(text) = text {
            say!("  {style}{label}{style:#}");
            quote(text);
        }
    }
    if said.iter().all(|(.., text)| text.is_none()) {
        say!("  {DIM}Precept says nothing.{DIM:#}");
    }
    say!();
}

fn quote(text: &str) {
    for line in text.lines() {
        say!("{}", format!("  │ {line}").trim_end());
    }
}
