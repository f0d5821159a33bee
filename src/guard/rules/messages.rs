//! `Subject`, `Require-message` and `Forbid-message`: what a commit or a pull request says.

use super::{Checked, Judge};
use crate::agent::action::MessageKind;
use crate::guard::message::Message;
use crate::guard::violation::{Violation, shown};
use crate::store::rule::{Key, Subject, TextPattern};

const SIGN_OFF: &str = "Signed-off-by: ";

pub struct RequireMessage<'r>(pub &'r TextPattern);
pub struct ForbidMessage<'r>(pub &'r TextPattern);

impl Judge for &Subject {
    fn message(&self, rule: &Checked, message: &Message) -> Option<Violation> {
        let subject = message
            .subject
            .as_deref()
            .filter(|_| !message.is_gits_own())?;
        let form = match self {
            Subject::Conventional if !is_conventional(subject) => {
                "has the form `type(scope): summary`, such as `fix: close the socket`".to_owned()
            }
            Subject::Matching(pattern) if !pattern.is_match(subject) => {
                format!("matches `{}`", pattern.value)
            }
            _ => return None,
        };
        let part = match message.kind {
            MessageKind::Commit => "subject",
            MessageKind::PullRequest => "title",
        };
        let fault = format!(
            "The {part} \"{}\" is not in the required form.",
            shown(subject)
        );
        let violation = rule.broken(Key::Subject, subject, fault);
        Some(violation.instead(format!("write a {part} that {form}")))
    }
}

impl Judge for RequireMessage<'_> {
    fn message(&self, rule: &Checked, message: &Message) -> Option<Violation> {
        let wanted = &self.0.value;
        let is_signed = message.signs_off && wanted.to_lowercase().contains("signed-off");
        let is_met = || is_signed || self.0.find(&message.text).is_some();
        (message.is_whole && !message.is_gits_own() && !is_met()).then(|| {
            let fault = format!("No line of the message matches `{wanted}`.");
            let violation = rule.broken(Key::RequireMessage, wanted, fault);
            violation.instead("add such a line to the message")
        })
    }
}

impl Judge for ForbidMessage<'_> {
    fn message(&self, rule: &Checked, message: &Message) -> Option<Violation> {
        let signed = || self.0.find(SIGN_OFF).filter(|_| message.signs_off);
        let found = self.0.find(&message.text).or_else(signed)?;
        let fault = format!("The message has `{}`, which is forbidden.", shown(found));
        let mut violation = rule.broken(Key::ForbidMessage, found, fault);
        violation.hide_secret(&message.text);
        Some(violation.instead("write the message without it"))
    }
}

/// Conventional Commits leaves the types to each project, so any word in lower case is one.
fn is_conventional(subject: &str) -> bool {
    let rest =
        subject.trim_start_matches(|sign: char| sign.is_ascii_lowercase() || sign.is_ascii_digit());
    let scoped = rest
        .strip_prefix('(')
        .and_then(|inner| inner.split_once(')'));
    let after_scope = match scoped {
        Some((scope, after)) if !scope.trim().is_empty() => after,
        _ => rest,
    };
    let summary = after_scope
        .strip_prefix('!')
        .unwrap_or(after_scope)
        .strip_prefix(": ");
    subject.starts_with(|first: char| first.is_ascii_lowercase()) && summary.is_some()
}
