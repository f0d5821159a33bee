//! The tools of GitHub's MCP server that make a commit or a pull request.

use serde_json::Value;

use super::text;
use crate::agent::action::{EditKind, FileEdit, Message, MessageKind, resolve};
use crate::store::Project;
use crate::sys;

pub fn message(tool: &str, input: &Value, project: &Project) -> Option<Message> {
    let repository = text(input, &["repo"])?;
    let owned = |key| text(input, &[key]).map(str::to_owned);
    // The user names the server, and agents join that name to the tool's in different ways.
    let is = |name| tool.ends_with(name);
    if is("create_pull_request") || is("update_pull_request") {
        let is_new = is("create_pull_request");
        return Some(Message {
            kind: MessageKind::PullRequest,
            subject: owned("title"),
            body: owned("body").or(is_new.then(String::new)),
            branch: owned("head"),
            files: Vec::new(),
        });
    }
    if is("merge_pull_request") {
        return Some(Message {
            kind: MessageKind::Commit,
            subject: Some(owned("commit_title")?),
            body: owned("commit_message"),
            branch: None,
            files: Vec::new(),
        });
    }
    let files = match input["files"].as_array() {
        Some(files) if is("push_files") => files.as_slice(),
        _ if is("create_or_update_file") || is("delete_file") => std::slice::from_ref(input),
        _ => return None,
    };
    let top = project
        .checkout
        .as_ref()
        .map_or(&project.root, |own| &own.root);
    let edit = |file: &Value| {
        let content = text(file, &["content"]).map(str::to_owned);
        Some(FileEdit {
            path: resolve(top, text(file, &["path"])?.trim_start_matches('/')),
            kind: content.map_or(EditKind::Delete, EditKind::Write),
        })
    };
    let files = if is_another(repository, project) {
        Vec::new()
    } else {
        files.iter().filter_map(edit).collect()
    };
    let message = text(input, &["message"]).unwrap_or("").trim();
    let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
    Some(Message {
        kind: MessageKind::Commit,
        subject: Some(subject.trim().to_owned()),
        body: Some(body.trim().to_owned()),
        branch: owned("branch"),
        files,
    })
}

/// Whether the checkout has remotes, and none of them is `repository`.
fn is_another(repository: &str, project: &Project) -> bool {
    let config = project
        .checkout
        .as_ref()
        .and_then(|checkout| sys::text::read(&checkout.common_dir.join("config")).ok()?);
    let config = config.unwrap_or_default();
    let mut names = config
        .lines()
        .filter_map(|line| {
            line.trim()
                .strip_prefix("url")?
                .trim_end_matches('/')
                .rsplit('/')
                .next()
        })
        .map(|name| name.trim_end_matches(".git"))
        .peekable();
    names.peek().is_some() && !names.any(|name| name.eq_ignore_ascii_case(repository))
}
