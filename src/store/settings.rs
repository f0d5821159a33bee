//! The manifest's settings, with the project's laid over the user's.

use std::collections::BTreeMap;

use crate::sys::fields::Fields;

const DISABLE_VARIABLE: &str = "PRECEPT_DISABLE";

/// What `disable` can switch off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Remind,
    Guard,
    Lint,
    Audit,
    /// The rules that are read on sight from the instruction files.
    Instructions,
}

impl Part {
    pub const ALL: [Self; 5] = [
        Self::Remind,
        Self::Guard,
        Self::Lint,
        Self::Audit,
        Self::Instructions,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Remind => "remind",
            Self::Guard => "guard",
            Self::Lint => "lint",
            Self::Audit => "audit",
            Self::Instructions => "instructions",
        }
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|part| part.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Debug, Clone)]
pub struct Settings {
    /// Tokens that one prompt may add.
    pub token_budget: usize,
    /// `injection_mode` is `decisions_only`: no domain but GLOBAL is sent.
    pub decisions_only: bool,
    pub devmode: bool,
    /// Words and phrases that switch topic matching off for a prompt.
    pub global_exclude: Vec<String>,
    /// Guidance sent this many tokens ago no longer counts as in context.
    pub resend_after_tokens: usize,
    /// Standing rules are repeated after this many tool calls without a prompt; 0 is never.
    pub refresh_after_tool_calls: usize,
    /// By domain name or decision id: what is added to the log-odds that its text matches.
    pub boost: BTreeMap<String, f32>,
    disabled: Vec<Part>,
}

impl Default for Settings {
    fn default() -> Self {
        let variable = std::env::var(DISABLE_VARIABLE).unwrap_or_default();
        Self {
            token_budget: 2000,
            decisions_only: false,
            devmode: false,
            global_exclude: Vec::new(),
            resend_after_tokens: 100_000,
            refresh_after_tool_calls: 25,
            boost: BTreeMap::new(),
            disabled: names_in(&variable).filter_map(Part::named).collect(),
        }
    }
}

impl Settings {
    pub fn enables(&self, part: Part) -> bool {
        !self.disabled.contains(&part)
    }

    /// Lays one manifest over the settings so far. Lists add up; other values replace.
    pub fn apply(&mut self, manifest: Fields<'_>) {
        manifest.report_strays(
            "token_budget resend_after_tokens refresh_after_tool_calls injection_mode devmode \
            global_exclude disable audit domains",
            &[
                ("rules forbid protect", "rules.md"),
                ("rejected", "a file under decisions/"),
                (
                    "keywords trigger exclude_keywords always_on",
                    "an entry of \"domains\"",
                ),
                (
                    "file_warn_kb file_recommend_kb lines_warn lines_recommend",
                    "\"audit\"",
                ),
            ],
        );
        for (key, setting) in [
            ("token_budget", &mut self.token_budget),
            ("resend_after_tokens", &mut self.resend_after_tokens),
            (
                "refresh_after_tool_calls",
                &mut self.refresh_after_tool_calls,
            ),
        ] {
            *setting = manifest.count(key).unwrap_or(*setting);
        }
        let mode = manifest.get(
            "injection_mode",
            "smart or decisions_only",
            |value| match value.as_str()?.trim().to_lowercase().as_str() {
                "smart" => Some(false),
                "decisions_only" => Some(true),
                _ => None,
            },
        );
        self.decisions_only = mode.unwrap_or(self.decisions_only);
        self.devmode = manifest.flag("devmode").unwrap_or(self.devmode);
        self.global_exclude.extend(manifest.list("global_exclude"));
        let boost = manifest.get("boost", "an object of numbers", |value| {
            serde_json::from_value::<BTreeMap<String, f32>>(value.clone()).ok()
        });
        self.boost.extend(boost.into_iter().flatten());
        for name in manifest
            .list("disable")
            .iter()
            .flat_map(|names| names_in(names))
        {
            match Part::named(name) {
                Some(part) => self.disabled.push(part),
                None => manifest.report(format_args!(
                    "\"disable\" has \"{name}\", which is not remind, guard, lint, audit or instructions"
                )),
            }
        }
    }
}

fn names_in(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|name| !name.is_empty())
}
