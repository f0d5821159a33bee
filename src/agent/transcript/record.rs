//! One line of Claude Code's transcript. Its message stays unparsed until it is asked for.

use memchr::memmem::Finder;
use once_cell::sync::Lazy;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// How older clients word the user's reason for refusing a tool call.
const REFUSAL: &str = "The user doesn't want to proceed with this tool use.";
const REFUSAL_REASON: &str = "the user said:\n";

/// Inside a JSON string its quotes would be escaped, so most of these can only be structure.
static MARKS: Lazy<[Finder<'static>; 5]> = Lazy::new(|| {
    [
        "\"user\"",
        "\"queued_command\"",
        "\"tool_use_id\"",
        "\"userFeedback\"",
        REFUSAL,
    ]
    .map(Finder::new)
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    pub uuid: Option<String>,
    pub parent_uuid: Option<String>,
    pub cwd: Option<String>,
    pub timestamp: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    attachment: Option<&'a RawValue>,
    is_meta: Option<bool>,
    pub is_sidechain: Option<bool>,
    compact_metadata: Option<Compaction>,
    is_compact_summary: Option<bool>,
    origin: Option<Origin>,
    prompt_source: Option<String>,
    entrypoint: Option<String>,
    /// What the user typed on refusing a tool call.
    user_feedback: Option<String>,
}

#[derive(Deserialize)]
struct Origin {
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<usize>,
    cache_creation_input_tokens: Option<usize>,
    cache_read_input_tokens: Option<usize>,
    output_tokens: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compaction {
    post_tokens: Option<usize>,
}

/// A message typed while the model was working.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Queued<'a> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    prompt: &'a RawValue,
    command_mode: Option<String>,
    is_meta: Option<bool>,
    origin: Option<Origin>,
}

#[derive(Deserialize)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    is_error: Option<bool>,
    name: Option<String>,
    input: Option<Value>,
}

impl<'a> Record<'a> {
    /// `None` for a line that is broken.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).ok()
    }

    /// As `parse`, but also `None` for a line that cannot hold the user's words.
    pub fn parse_users(line: &'a [u8]) -> Option<Self> {
        let [user, queued, tool_result, feedback, refusal] = &*MARKS;
        let has = |mark: &Finder<'_>| mark.find(line).is_some();
        // Nearly all of a transcript's bytes are ruled out here, unparsed.
        let possible =
            has(user) && (!has(tool_result) || has(feedback) || has(refusal)) || has(queued);
        let record = possible.then(|| Self::parse(line))??;
        ["user", "attachment"]
            .contains(&record.kind.as_str())
            .then_some(record)
    }

    /// What a person sent, if that is what this records.
    pub fn message(&self) -> Option<String> {
        let injected =
            [self.is_meta, self.is_sidechain, self.is_compact_summary].contains(&Some(true));
        if injected || !is_human(&self.origin) || self.prompt_source.as_deref() == Some("system") {
            return None;
        }
        if self.kind == "attachment" {
            let queued: Queued<'_> = read(self.attachment?)?;
            let typed = queued.kind == "queued_command"
                && queued.command_mode.is_none_or(|mode| mode == "prompt")
                && queued.is_meta != Some(true)
                && is_human(&queued.origin);
            return text_of(queued.prompt).filter(|_| typed);
        }
        self.user_feedback
            .clone()
            .or_else(|| text_of(read::<Message<'_>>(self.message?)?.content?))
    }

    /// The tokens in the context after this reply or compaction.
    pub fn fill(&self) -> Option<usize> {
        if let Some(compaction) = &self.compact_metadata {
            return Some(compaction.post_tokens.unwrap_or(0));
        }
        let usage = self.reply()?.usage?;
        let parts = [
            usage.input_tokens,
            usage.cache_creation_input_tokens,
            usage.cache_read_input_tokens,
            usage.output_tokens,
        ];
        // An error, or a record copied by a fork, has zeroed usage.
        Some(parts.into_iter().flatten().fold(0, usize::saturating_add)).filter(|total| *total > 0)
    }

    /// The name and input of each tool that this reply calls.
    pub fn tool_calls(&self) -> impl Iterator<Item = (String, Value)> {
        let blocks: Option<Vec<Block<'_>>> = self.reply().and_then(|reply| read(reply.content?));
        let calls = blocks
            .into_iter()
            .flatten()
            .filter(|block| block.kind == "tool_use");
        calls.filter_map(|block| block.name.zip(block.input))
    }

    fn reply(&self) -> Option<Message<'a>> {
        read(self.message.filter(|_| self.kind == "assistant")?)
    }

    /// Whether it came through `claude -p` or the SDK.
    pub fn is_headless(&self) -> bool {
        self.origin.is_none()
            && self
                .entrypoint
                .as_ref()
                .is_some_and(|own| own.starts_with("sdk"))
    }
}

fn is_human(origin: &Option<Origin>) -> bool {
    origin
        .as_ref()
        .and_then(|origin| origin.kind.as_ref())
        .is_none_or(|kind| kind == "human")
}

fn read<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Option<T> {
    serde_json::from_str(value.get()).ok()
}

fn text_of(content: &RawValue) -> Option<String> {
    read(content).or_else(|| {
        let blocks: Vec<Block<'_>> = read(content)?;
        if let Some(result) = blocks.iter().find(|block| block.kind == "tool_result") {
            let said: String = read(result.content.filter(|_| result.is_error == Some(true))?)?;
            let reason = said.strip_prefix(REFUSAL)?.split_once(REFUSAL_REASON)?.1;
            return reason.split("\n\nNote: ").next().map(str::to_owned);
        }
        let texts: Vec<String> = blocks
            .into_iter()
            .filter(|block| block.kind == "text")
            .filter_map(|block| block.text)
            .collect();
        (!texts.is_empty()).then(|| texts.join("\n\n"))
    })
}
