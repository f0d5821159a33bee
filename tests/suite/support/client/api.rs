//! The scripted Messages API.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::{mem, process, thread};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::script::{Reply, Turn};
use super::session::{Asker, Request};

/// Words from the client's own request for a summary.
const COMPACTION_PROMPT: &str = "plain text only — a <summary> block";
const SUBAGENT_HEADER: &str = "x-claude-code-agent-id";

#[derive(Default)]
struct Stage {
    turn: usize,
    replies: VecDeque<Reply>,
    subagent_replies: VecDeque<Reply>,
    requests: Vec<Request>,
}

pub struct Api {
    server: Arc<Server>,
    stage: Arc<Mutex<Stage>>,
}

impl Api {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let stage = Arc::new(Mutex::new(Stage::default()));
        let api = Self {
            server: Arc::clone(&server),
            stage: Arc::clone(&stage),
        };
        thread::spawn(move || {
            for request in server.incoming_requests() {
                answer(request, &stage);
            }
        });
        api
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn begin(&self, number: usize, turn: Turn) {
        let mut stage = self.stage.lock().unwrap();
        stage.turn = number;
        stage.replies = turn.replies.into();
        stage.subagent_replies = turn.subagent_replies.into();
    }

    pub fn take_requests(&self) -> Vec<Request> {
        mem::take(&mut self.stage.lock().unwrap().requests)
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(mut http: tiny_http::Request, stage: &Mutex<Stage>) {
    let is_messages = http.url().split('?').next() == Some("/v1/messages");
    let body = serde_json::from_reader::<_, Value>(std::io::BufReader::new(http.as_reader()));
    let (true, Ok(body)) = (is_messages, body) else {
        // The client may hang up on a request that it no longer wants.
        http.respond(Response::empty(404)).ok();
        return;
    };
    let mut text = String::new();
    collect_strings(&body["system"], &mut text);
    collect_strings(&body["messages"], &mut text);
    let from_subagent = http
        .headers()
        .iter()
        .any(|h| h.field.equiv(SUBAGENT_HEADER));

    let mut stage = stage.lock().unwrap();
    let (asker, reply) = if text.contains(COMPACTION_PROMPT) {
        let summary = Reply::text("<summary>Earlier work.</summary>");
        (Asker::Compaction, Some(summary))
    } else if from_subagent {
        (Asker::Subagent, stage.subagent_replies.pop_front())
    } else {
        (Asker::Main, stage.replies.pop_front())
    };
    let stream = event_stream(&reply.unwrap_or_else(|| Reply::text("ok")), &body["model"]);
    let turn = stage.turn;
    stage.requests.push(Request {
        turn,
        asker,
        body,
        text,
    });
    let content_type = Header::from_bytes("Content-Type", "text/event-stream").unwrap();
    http.respond(Response::from_string(stream).with_header(content_type))
        .ok();
}

pub fn collect_strings(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([string, "\n"]),
        Value::Array(items) => items.iter().for_each(|item| collect_strings(item, text)),
        Value::Object(fields) => fields.values().for_each(|item| collect_strings(item, text)),
        _ => {}
    }
}

fn event_stream(reply: &Reply, model: &Value) -> String {
    let usage = json!({
        "input_tokens": reply.input_tokens,
        "output_tokens": 10,
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": 0,
    });
    let prose = (!reply.text.is_empty()).then(|| {
        let block = json!({"type": "text", "text": ""});
        (block, json!({"type": "text_delta", "text": reply.text}))
    });
    let calls = reply.calls.iter().map(|(tool, input)| {
        let block = json!({"type": "tool_use", "id": fresh_id("toolu"), "name": tool, "input": {}});
        let delta = json!({"type": "input_json_delta", "partial_json": input.to_string()});
        (block, delta)
    });

    let mut events = vec![json!({"type": "message_start", "message": {
        "id": fresh_id("msg"), "type": "message", "role": "assistant", "model": model,
        "content": [], "stop_reason": null, "stop_sequence": null, "usage": usage,
    }})];
    for (index, (block, delta)) in prose.into_iter().chain(calls).enumerate() {
        events.extend([
            json!({"type": "content_block_start", "index": index, "content_block": block}),
            json!({"type": "content_block_delta", "index": index, "delta": delta}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    let stop_reason = if reply.calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    };
    let stop = json!({"stop_reason": stop_reason, "stop_sequence": null});
    events.push(json!({"type": "message_delta", "delta": stop, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
        .iter()
        .map(|event| {
            format!(
                "event: {}\ndata: {event}\n\n",
                event["type"].as_str().unwrap()
            )
        })
        .collect()
}

/// Unique across conversations too, since a resumed one keeps its earlier ids.
pub fn fresh_id(prefix: &str) -> String {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let serial = NEXT.fetch_add(1, Ordering::Relaxed);
    format!("{prefix}_{:08x}{serial:016x}", process::id())
}
