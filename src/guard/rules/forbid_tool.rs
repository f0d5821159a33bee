//! `Forbid-tool`: tools that may not be called.

use super::{Checked, Judge};
use crate::agent::action::ToolCall;
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::glob;

pub struct ForbidTool<'r>(pub &'r [String]);

impl Judge for ForbidTool<'_> {
    fn call(&self, rule: &Checked, _: &Project, call: &ToolCall) -> Option<Violation> {
        // As in Claude Code's permissions, a server's name stands for all of its tools.
        let is_its_server = |name: &String| {
            let rest = call.tool.strip_prefix(name.as_str());
            rest.is_some_and(|rest| rest.starts_with("__"))
                && !self.0.contains(&format!("!{}", call.tool))
        };
        let is_named = glob::selects_name(self.0, &call.tool) || self.0.iter().any(is_its_server);
        (is_named && rule.is_matching(|| call.input_text())).then(|| {
            let how = if rule.rule.matching.is_empty() {
                ""
            } else {
                " with this input"
            };
            let fault = format!("The tool {} may not be called{how}.", call.tool);
            let violation = rule.broken(Key::ForbidTool, &call.tool, fault);
            violation.instead("do as the rule says")
        })
    }
}
