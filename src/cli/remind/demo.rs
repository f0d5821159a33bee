//! `precept demo`: a scripted conversation through the real hook code, in a throwaway folder.

use std::path::Path;

use anyhow::Result;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use crate::cli::output::{BAD, BOLD, DIM, GOOD};
use crate::hook::payload::Payload;
use crate::state::State;
use crate::store::{Project, Store};
use crate::{hook, say};

static EXAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo");

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let root = dunce::canonicalize(folder.path())?.join("shop");
    fs_err::create_dir(&root)?;
    EXAMPLE.extract(&root)?;
    fs_err::rename(root.join("store"), root.join(".precept"))?;
    fs_err::rename(root.join("instructions.md"), root.join("CLAUDE.md"))?;
    for (caption, event, fields) in script(&root) {
        say!("{BOLD}{caption}{BOLD:#}");
        show(answer(&root, event, fields)?.as_ref());
    }
    say!("To use it for real: `precept install`, then `precept init` in a project.");
    Ok(())
}

fn script(root: &Path) -> Vec<(String, &'static str, Value)> {
    let prompt = |text: &str| {
        (
            format!("You: {text}"),
            "UserPromptSubmit",
            json!({"prompt": text}),
        )
    };
    let tool = |caption: &str, event: &'static str, name: &str, input: Value| {
        (
            format!("Claude {caption}"),
            event,
            json!({"tool_name": name, "tool_input": input}),
        )
    };
    let redux = "import { configureStore } from '@reduxjs/toolkit';\n";
    vec![
        (
            "A conversation starts".into(),
            "SessionStart",
            json!({"source": "startup"}),
        ),
        prompt("let's add Redux to the cart page"),
        tool(
            "writes src/cart.ts, importing @reduxjs/toolkit",
            "PreToolUse",
            "Write",
            json!({"file_path": root.join("src/cart.ts"), "content": redux}),
        ),
        tool(
            "runs: cd src && git stash",
            "PreToolUse",
            "Bash",
            json!({"command": "cd src && git stash"}),
        ),
        tool(
            "runs: git stash list",
            "PreToolUse",
            "Bash",
            json!({"command": "git stash list"}),
        ),
        tool(
            "reads api/orders.ts",
            "PostToolUse",
            "Read",
            json!({"file_path": root.join("api/orders.ts")}),
        ),
        prompt("the total is sometimes off by a cent"),
        (
            "The conversation is compacted".into(),
            "SessionStart",
            json!({"source": "compact"}),
        ),
    ]
}

/// The hook's reply, untouched by the user's own store and state.
fn answer(root: &Path, event: &str, mut fields: Value) -> Result<Option<Value>> {
    fields["hook_event_name"] = event.into();
    fields["session_id"] = "demo".into();
    let payload = Payload::parse(fields.to_string().as_bytes())?;
    let mut project = Project::without_user_layer(root, Some(root), None);
    project.checkout = None;
    let state = State::beneath(Some(&root.with_file_name("state")), &project);
    Ok(hook::respond(payload, &Store::open(project), &state))
}

fn show(reply: Option<&Value>) {
    let field = |name: &str| reply?["hookSpecificOutput"][name].as_str();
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
            text.lines()
                .for_each(|line| say!("{}", format!("  │ {line}").trim_end()));
        }
    }
    if reply.is_none() {
        say!("  {DIM}Precept says nothing.{DIM:#}");
    }
    say!();
}
