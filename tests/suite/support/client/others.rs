//! Drives the real Codex and Copilot CLI, isolated as Claude Code is, against a scripted model.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, fs, mem, thread};

use precept::agent::Host;
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::api::{collect_strings, fresh_id};
use super::isolation;
use crate::support::{Ran, Sandbox};

/// A tool call of the model's, in terms that both clients have.
pub enum Step {
    Shell(String),
    Create(&'static str, &'static str),
    /// One of Precept's MCP tools.
    Mcp(&'static str, Value),
    /// A tool of the client's own. In Codex it is a script for `exec`, with no input.
    Own(&'static str, Value),
}

#[derive(Default)]
struct Stage {
    calls: VecDeque<(String, Value)>,
    requests: Vec<String>,
}

pub struct Agent<'a> {
    pub host: Host,
    sandbox: &'a Sandbox,
    server: Arc<Server>,
    stage: Arc<Mutex<Stage>>,
}

impl<'a> Agent<'a> {
    pub fn new(host: Host, sandbox: &'a Sandbox) -> Self {
        isolation::assert_offline();
        let agent = Self {
            host,
            sandbox,
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            stage: Arc::default(),
        };
        let (server, stage) = (Arc::clone(&agent.server), Arc::clone(&agent.stage));
        thread::spawn(move || {
            server
                .incoming_requests()
                .for_each(|own| answer(own, &stage))
        });
        fs::create_dir_all(sandbox.home.join("tmp")).unwrap();
        let (url, root) = (agent.url(), &sandbox.root);
        let config = format!(
            r#"model_provider = "mock"
            approval_policy = "never"
            sandbox_mode = "danger-full-access"
            check_for_update_on_startup = false
            analytics.enabled = false
            [model_providers.mock]
            name = "mock"
            base_url = "{url}"
            env_key = "MOCK_API_KEY"
            [projects.{root:?}]
            trust_level = "trusted""#
        );
        if host == Host::Codex {
            sandbox.write(sandbox.home.join(".codex/config.toml"), config);
        }
        agent
    }

    /// Any program, in the client's folder and environment, where the client is on the PATH.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let proofs = PathBuf::from(env::var_os("PRECEPT_PROOFS").expect("run scripts/prove"));
        let programs = proofs.join("clients/node_modules/.bin");
        let node = which::which("node").expect("the clients need Node.js");
        let folders = [
            &programs,
            node.parent().unwrap(),
            "/usr/bin".as_ref(),
            "/bin".as_ref(),
        ];
        let mut command = self.sandbox.command(program.as_ref());
        command
            .env("PATH", env::join_paths(folders).unwrap())
            .env("TMPDIR", self.sandbox.home.join("tmp"))
            // Copilot unpacks itself there, which is too slow to do for every test.
            .env("COPILOT_CACHE_HOME", proofs.join("copilot-cache"))
            .env("COPILOT_PROVIDER_BASE_URL", self.url())
            .envs([
                ("MOCK_API_KEY", "dummy"),
                ("COPILOT_PROVIDER_API_KEY", "dummy"),
                ("COPILOT_MODEL", "claude-sonnet-4.5"),
                ("COPILOT_OFFLINE", "true"),
                ("COPILOT_AUTO_UPDATE", "false"),
            ]);
        command
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Ran {
        Ran::of(self.command(program).args(arguments), "")
    }

    /// Plays one prompt. Returns the text of each request to the model: one before each step, then one more.
    pub fn converse(&self, prompt: &str, steps: impl IntoIterator<Item = Step>) -> Vec<String> {
        self.stage.lock().unwrap().calls = steps.into_iter().map(|step| self.call(step)).collect();
        let arguments = match self.host {
            Host::Codex => vec!["exec", prompt],
            _ => vec!["--allow-all-tools", "--trust-folder", "-p", prompt],
        };
        self.run(
            "timeout",
            &[vec!["300", self.host.id()], arguments].concat(),
        )
        .ok();
        mem::take(&mut self.stage.lock().unwrap().requests)
    }

    /// Does what the user does in Codex's /hooks.
    pub fn approve_hooks(&self) {
        if self.host != Host::Codex {
            return;
        }
        let mut command = self.command("codex");
        command
            .arg("app-server")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::null()).spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut messages = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let mut call = |method: &str, params: Value| {
            writeln!(
                input,
                "{}",
                json!({"id": method, "method": method, "params": params})
            )
            .unwrap();
            messages.find(|message| message["id"] == method).unwrap()["result"].take()
        };
        call(
            "initialize",
            json!({"clientInfo": {"name": "test", "version": "1"}}),
        );
        let listed = call("hooks/list", json!({"cwds": [self.sandbox.root]}));
        let hooks = listed["data"][0]["hooks"].as_array().unwrap().iter();
        let approvals = hooks.map(|own| {
            (
                own["key"].as_str().unwrap(),
                json!({"trusted_hash": own["currentHash"]}),
            )
        });
        let value: Value = approvals.collect();
        call(
            "config/value/write",
            json!({"keyPath": "hooks.state", "value": value, "mergeStrategy": "upsert"}),
        );
        drop(input);
        server.wait().unwrap();
    }

    fn url(&self) -> String {
        format!("http://{}/v1", self.server.server_addr())
    }

    fn call(&self, step: Step) -> (String, Value) {
        let script =
            |tool: &str, input: Value| (format!("text(await tools.{tool}({input}))"), Value::Null);
        match (step, self.host == Host::Codex) {
            (Step::Shell(line), true) => script("exec_command", json!({"cmd": line})),
            (Step::Shell(line), false) => (
                "bash".into(),
                json!({"command": line, "description": "A step"}),
            ),
            (Step::Create(file, line), true) => {
                let patch =
                    format!("*** Begin Patch\n*** Add File: {file}\n+{line}\n*** End Patch\n");
                script("apply_patch", patch.into())
            }
            (Step::Create(file, line), false) => (
                "create".into(),
                json!({"path": self.sandbox.root.join(file), "file_text": line}),
            ),
            (Step::Mcp(tool, input), true) => script(&format!("mcp__precept__{tool}"), input),
            (Step::Mcp(tool, input), false) => (format!("precept-{tool}"), input),
            (Step::Own(tool, input), _) => (tool.into(), input),
        }
    }
}

impl Drop for Agent<'_> {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(mut http: tiny_http::Request, stage: &Mutex<Stage>) {
    let Ok(body) = serde_json::from_reader::<_, Value>(BufReader::new(http.as_reader())) else {
        http.respond(Response::empty(404)).ok();
        return;
    };
    let mut text = String::new();
    collect_strings(&body, &mut text);
    let mut stage = stage.lock().unwrap();
    stage.requests.push(text);
    let events = match http.url().ends_with("/responses") {
        true => responses(stage.calls.pop_front()),
        false => chat_completion(stage.calls.pop_front()),
    };
    let stream: String = events
        .iter()
        .map(|event| format!("data: {event}\n\n"))
        .collect();
    let content_type = Header::from_bytes("Content-Type", "text/event-stream").unwrap();
    http.respond(Response::from_string(stream).with_header(content_type))
        .ok();
}

fn responses(call: Option<(String, Value)>) -> Vec<Value> {
    let item = match call {
        Some((script, _)) => {
            json!({"type": "custom_tool_call", "name": "exec", "input": script, "call_id": fresh_id("call")})
        }
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]})
        }
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10, "total_tokens": 110});
    let response = json!({"id": fresh_id("resp"), "usage": usage});
    vec![
        json!({"type": "response.created", "response": response}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": response}),
    ]
}

fn chat_completion(call: Option<(String, Value)>) -> Vec<Value> {
    let (delta, end) = match call {
        Some((tool, input)) => {
            let function = json!({"name": tool, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": fresh_id("call"), "type": "function", "function": function});
            (
                json!({"role": "assistant", "tool_calls": [call]}),
                "tool_calls",
            )
        }
        None => (json!({"role": "assistant", "content": "ok"}), "stop"),
    };
    let choice = json!({"index": 0, "delta": delta, "finish_reason": end});
    vec![json!({"id": fresh_id("chat"), "object": "chat.completion.chunk", "choices": [choice]})]
}
