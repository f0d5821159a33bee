//! The cases in `evals/*.json`: Chuck's prompts, and tool calls.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use crate::agent::action::ToolCall;
use crate::remind::Step;
use crate::store::{Enforce, Project, Store};
use crate::sys::fields::Fields;
use crate::sys::json::{self, Object};
use crate::sys::problem::Problem;
use crate::sys::text;

#[derive(Debug, Clone, Default, Serialize)]
pub struct PromptCase {
    pub prompt: String,
    /// The `tool_name` and `tool_input` of each call that followed it.
    #[serde(skip)]
    pub calls: Vec<(String, Value)>,
    pub expected_domains: Vec<String>,
    pub expected_decisions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unexpected_domains: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unexpected_decisions: Vec<String>,
    /// Domains and decisions that count neither way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acceptable: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    Stop,
    Warn,
    Pass,
}

impl Expect {
    /// What a violation leads to at this level.
    pub fn at(level: Enforce) -> Self {
        match level {
            Enforce::Off => Self::Pass,
            Enforce::Warn => Self::Warn,
            Enforce::Confirm | Enforce::Ask | Enforce::Deny => Self::Stop,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Stop => "stop",
            Self::Warn => "warn",
            Self::Pass => "pass",
        }
    }
}

/// For the checks that no single call shows, such as `After` and `Limit`.
#[derive(Debug, Clone, Serialize)]
pub struct ExampleCase {
    pub rule: String,
    /// A command, a line of text or a path.
    pub example: String,
    pub expect: Expect,
}

#[derive(Debug, Clone, Serialize)]
pub struct CallCase {
    pub tool_name: String,
    pub tool_input: Value,
    pub expect: Expect,
    /// The rule or decision that must be the one to object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Test {
    Prompt(PromptCase),
    Call(CallCase),
    Example(ExampleCase),
}

/// Serialises to the file's format.
#[derive(Debug, Clone, Serialize)]
pub struct Case {
    #[serde(skip)]
    pub file: PathBuf,
    pub description: String,
    #[serde(flatten)]
    pub test: Test,
}

/// The cases of the project's store, or of the user's if the project has none. A file with any
/// fault yields a problem in place of that case, since a case read by half would prove nothing.
pub fn load(store: &Store) -> (Vec<Case>, Vec<Problem>) {
    let (files, mut problems) = store.eval_files();
    let mut cases = Vec::new();
    for file in files {
        for object in objects(&file) {
            match object.and_then(|object| case(&object, &file)) {
                Ok(case) => cases.push(case),
                Err(problem) => problems.push(problem),
            }
        }
    }
    (cases, problems)
}

fn objects(file: &Path) -> Vec<Result<Object, Problem>> {
    let source = match text::read(file) {
        Ok(source) => source.unwrap_or_default(),
        Err(problem) => return vec![Err(problem)],
    };
    if !source.trim_start().starts_with('[') {
        return vec![json::parse(file, &source)];
    }
    match serde_json::from_str::<Vec<Object>>(&source) {
        Ok(objects) => objects.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(Problem::new(
            file,
            Some(error.line()),
            format!("not a valid list of cases: {error}"),
        ))],
    }
}

fn case(object: &Object, file: &Path) -> Result<Case, Problem> {
    let problems = RefCell::default();
    let fields = Fields::new(object, file, &problems);
    fields.report_strays(
        "description prompt calls expected_domains expected_decisions unexpected_domains \
        unexpected_decisions acceptable expect command tool_name tool_input rule example by",
        &[],
    );
    let description = fields.text("description").unwrap_or_default().to_owned();
    let test = match fields.text("prompt") {
        Some(prompt) => Some(Test::Prompt(PromptCase {
            prompt: prompt.to_owned(),
            calls: fields
                .get("calls", "a list of tool calls", calls)
                .unwrap_or_default(),
            expected_domains: fields.list("expected_domains"),
            expected_decisions: fields.list("expected_decisions"),
            unexpected_domains: fields.list("unexpected_domains"),
            unexpected_decisions: fields.list("unexpected_decisions"),
            acceptable: fields.list("acceptable"),
        })),
        None => example(fields)
            .map(Test::Example)
            .or_else(|| call(fields).map(Test::Call)),
    };
    if let Some(problem) = problems.into_inner().into_iter().next() {
        return Err(Problem {
            message: problem.message.replace("; it is ignored", ""),
            ..problem
        });
    }
    let lacking = "a case needs a \"prompt\", or else \"expect\" with a \"command\", with \"tool_name\" and \"tool_input\", or with \"rule\" and \"example\"";
    let test = test.ok_or_else(|| Problem::new(file, None, lacking))?;
    Ok(Case {
        file: file.to_owned(),
        description,
        test,
    })
}

fn calls(list: &Value) -> Option<Vec<(String, Value)>> {
    let call = |call: &Value| match call.get("command") {
        Some(_) => Some(("Bash".to_owned(), call.clone())),
        None => Some((
            call["tool_name"].as_str()?.to_owned(),
            call.get("tool_input")?.clone(),
        )),
    };
    list.as_array()?.iter().map(call).collect()
}

fn expect(fields: Fields<'_>) -> Option<Expect> {
    fields.get("expect", "stop, warn or pass", |value| {
        let typed = value.as_str()?.trim();
        [Expect::Stop, Expect::Warn, Expect::Pass]
            .into_iter()
            .find(|own| own.name().eq_ignore_ascii_case(typed))
    })
}

fn example(fields: Fields<'_>) -> Option<ExampleCase> {
    Some(ExampleCase {
        rule: fields.text("rule")?.to_owned(),
        example: fields.get("example", "text", Value::as_str)?.to_owned(),
        expect: expect(fields)?,
    })
}

fn call(fields: Fields<'_>) -> Option<CallCase> {
    let (tool_name, tool_input) = match fields.text("command") {
        Some(command) => ("Bash", json!({"command": command})),
        None => (
            fields.text("tool_name")?,
            Value::Object(fields.nested("tool_input")?.object.clone()),
        ),
    };
    let expect = expect(fields)?;
    Some(CallCase {
        tool_name: tool_name.to_owned(),
        tool_input,
        expect,
        by: fields.text("by").map(str::to_owned),
    })
}

impl PromptCase {
    /// The prompt, and then each call.
    pub fn steps(&self, project: &Project) -> Vec<Step> {
        let calls = self.calls.iter();
        let calls = calls.map(|(tool, input)| ToolCall::read(tool, input.clone(), project));
        let steps = calls.map(|call| Step::of_call(project, &call));
        std::iter::once(Step::of_prompt(project, &self.prompt))
            .chain(steps)
            .collect()
    }
}

impl CallCase {
    pub fn summary(&self) -> String {
        let target = ["command", "file_path", "notebook_path"]
            .iter()
            .find_map(|key| self.tool_input[key].as_str());
        format!("{} {}", self.tool_name, target.unwrap_or_default())
    }
}
