use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{decide, shown};
use crate::support::Sandbox;
use crate::support::sandbox::BINARY;

/// One call, to a server of its own.
pub fn call(sandbox: &Sandbox, tool: &str, arguments: Value) -> Result<String, String> {
    Server::start(sandbox).call(tool, arguments)
}

struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn spawn(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(BINARY);
        let mut process = command
            .arg("mcp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            replies: BufReader::new(process.stdout.take().unwrap()),
            process,
        }
    }

    fn start(sandbox: &Sandbox) -> Self {
        let mut server = Self::spawn(sandbox);
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(
            server.request("initialize", hello)["result"]["serverInfo"]["name"],
            "precept"
        );
        server.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
        server
    }

    fn send(&mut self, line: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        );
        let mut replies = (&mut self.replies)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        replies.find(|reply| reply["id"] == 1).unwrap()
    }

    /// The tool's text, as an error if it is flagged as one.
    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("{reply}"))
            .to_owned();
        if reply["result"]["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        }
    }

    fn topic(&mut self, topic: &str) -> String {
        self.call("get_decisions", json!({"topic": topic})).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        assert!(self.process.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn a_client_may_open_with_discover_and_never_initialize() {
    let sandbox = Sandbox::new(&[]);
    let mut server = Server::spawn(&sandbox);
    let meta = json!({"_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    }});
    assert!(
        server.request("server/discover", meta.clone())["result"]["capabilities"]["tools"]
            .is_object()
    );
    let listed = server.request("tools/list", meta);
    let tools = listed["result"]["tools"].as_array().unwrap();
    let names: Vec<&Value> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(
        names,
        [
            "get_decisions",
            "get_rule_pack",
            "list_domains",
            "record_decision",
            "surface_decisions"
        ]
    );
    for tool in tools {
        assert_eq!(
            tool["annotations"]["readOnlyHint"],
            tool["name"] != "record_decision"
        );
    }
}

#[test]
fn with_no_store_it_answers_and_creates_nothing() {
    let sandbox = Sandbox::new(&[]);
    let mut server = Server::start(&sandbox);
    assert!(
        server
            .call("list_domains", json!({}))
            .unwrap()
            .contains("no rule domains")
    );
    assert!(
        server
            .call("surface_decisions", json!({}))
            .unwrap()
            .contains("no decisions")
    );
    assert!(server.topic("state").contains("no decisions"));
    assert_eq!(std::fs::read_dir(&sandbox.home).unwrap().count(), 0);
}

#[test]
fn edits_to_the_store_are_seen_without_a_restart() {
    let sandbox = Sandbox::new(&[]);
    let mut server = Server::start(&sandbox);
    server.topic("redux");
    decide(&sandbox, &["Use Zustand", "--rejected", "Redux"]);
    assert!(
        server
            .topic("redux")
            .starts_with("- Team decision: Use Zustand")
    );
    sandbox.run(&["decide:supersede", "use_z"]).ok();
    assert!(server.topic("redux").contains("no decisions"));
    assert!(server.topic("dec_use_zustand").contains("not in effect"));
    for rules in ["- One.", "- Two."] {
        sandbox.write(".precept/domains/billing.md", rules);
        assert_eq!(
            server
                .call("get_rule_pack", json!({"domain": " BILLING"}))
                .unwrap(),
            rules
        );
    }
}

#[test]
fn with_no_match_the_titles_come_back_to_choose_from() {
    let sandbox = Sandbox::new(&[]);
    decide(&sandbox, &["Use Zustand", "--reason", "It is small"]);
    let mut server = Server::start(&sandbox);
    let titles = server.topic("penguins");
    assert!(
        titles.contains("- dec_use_zustand: Use Zustand") && !titles.contains("small"),
        "{titles}"
    );
    assert!(
        server
            .topic("dec_use_zustand")
            .contains("Why: It is small.")
    );
}

#[test]
fn a_recorded_decision_reports_its_conflict_and_can_replace_it() {
    let sandbox = Sandbox::new(&[]);
    decide(&sandbox, &["Use Redux"]);
    let mut server = Server::start(&sandbox);
    let mut new = json!({"decision": "Use Zustand", "rejected": "Redux, MobX", "aliases": ["store"], "reason": null});
    assert!(
        server
            .call("record_decision", new.clone())
            .unwrap()
            .contains("Conflicts with \"Use Redux\"")
    );
    new["supersedes"] = json!("dec_use_redux");
    assert!(
        !server
            .call("record_decision", new)
            .unwrap()
            .contains("Conflicts")
    );
    assert_eq!(
        shown(&sandbox, "use_z")["rejected"],
        json!(["Redux", "MobX"])
    );
    assert_eq!(shown(&sandbox, "use_r")["superseded_by"], "dec_use_zustand");
}

#[test]
fn bad_calls_are_errors_and_the_server_goes_on() {
    let manifest = r#"{"domains": {"leak": {"rules_file": "../../my home/secret.md"}, "git": {}}}"#;
    let sandbox = Sandbox::new(&[
        (".precept/manifest.json", manifest),
        (".precept/decisions/bad.json", "{"),
    ]);
    sandbox.write(sandbox.home.join("secret.md"), "PRIVATE");
    let mut server = Server::start(&sandbox);
    server.send("not JSON");
    assert!(
        server
            .call("get_rule_pack", json!({"domain": "leak"}))
            .unwrap_err()
            .contains("is refused")
    );
    assert!(
        server
            .call("get_rule_pack", json!({"domain": "nothing"}))
            .unwrap_err()
            .contains("- git")
    );
    assert!(
        server
            .call("get_decisions", json!({}))
            .unwrap_err()
            .contains("topic")
    );
    assert!(
        server
            .call("record_decision", json!({"decision": " "}))
            .is_err()
    );
    assert!(server.request("tools/call", json!({"name": "nothing"}))["error"].is_object());
    assert!(server.topic("anything").contains("decisions/bad.json"));
}

#[test]
fn a_folder_outside_the_conversation_gets_no_store() {
    let (sandbox, other) = (Sandbox::new(&[]), Sandbox::new(&[]));
    call(
        &sandbox,
        "record_decision",
        json!({"decision": "Use uv", "cwd": other.root}),
    )
    .unwrap();
    assert!(!other.root.join(".precept").exists());
    assert_eq!(shown(&sandbox, "use_uv")["status"], "active");
}
