//! How the guard reads a decision, for its author to check.

use serde::Serialize;

use super::Watch;
use super::name::{Name, Reach};
use super::option::Rejected;
use crate::store::stance::Stance;
use crate::store::{Decision, Enforce};

/// An option such as Lombok has many spellings, of which the first few give the idea.
const MAX_SPELLINGS: usize = 4;

#[derive(Debug, Serialize)]
pub struct Reading {
    pub chosen: Option<String>,
    /// Empty for all.
    pub ecosystems: Vec<&'static str>,
    pub options: Vec<OptionReading>,
    /// Those of `chosen`, `ecosystems` and `exempt` that the file does not state.
    pub inferred: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
pub struct OptionReading {
    pub option: String,
    /// Empty if it only reminds.
    pub watched_as: Vec<String>,
    pub exempt: Vec<String>,
}

impl Reading {
    pub fn of(decision: &Decision, others: &[Decision]) -> Self {
        let watch = Watch::among(decision, others);
        let option = |(index, text): (usize, &String)| {
            let compiled = watch.options.iter().find(|own| own.index == index);
            let compiled = compiled.filter(|_| watch.enforce != Enforce::Off);
            let exemptions = watch.exemptions.iter().filter(|own| own.is_about(index));
            OptionReading {
                option: text.clone(),
                watched_as: compiled.map(spellings).unwrap_or_default(),
                exempt: exemptions.flat_map(|own| own.describe()).collect(),
            }
        };
        let inferred = [
            ("chosen", decision.chosen.is_none()),
            ("ecosystems", decision.ecosystems.is_none()),
            ("exempt", decision.exempt.is_none()),
        ];
        Self {
            chosen: Stance::of(decision).choice.map(str::to_owned),
            ecosystems: watch.ecosystems.iter().map(|own| own.name()).collect(),
            options: decision.rejected.iter().enumerate().map(option).collect(),
            inferred: Vec::from_iter(inferred.iter().filter(|own| own.1).map(|own| own.0)),
        }
    }

    /// Labels and their values.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let mark = |key: &str| {
            if self.inferred.contains(&key) {
                " (inferred)"
            } else {
                ""
            }
        };
        let mut rows = Vec::new();
        rows.extend(
            self.chosen
                .iter()
                .map(|own| ("chosen", format!("{own}{}", mark("chosen")))),
        );
        if self.options.iter().any(|own| !own.watched_as.is_empty()) {
            let named = Some(self.ecosystems.join(", ")).filter(|own| !own.is_empty());
            let named = named.as_deref().unwrap_or("all");
            rows.push(("ecosystems", format!("{named}{}", mark("ecosystems"))));
        }
        let line = |own: &OptionReading| match (own.watched_as.join("; "), own.exempt.join(", ")) {
            (watched, _) if watched.is_empty() => {
                format!("{}: nothing; it only reminds", own.option)
            }
            (watched, exempt) if exempt.is_empty() => format!("{}: {watched}", own.option),
            (watched, exempt) => format!(
                "{}: {watched}; exempt{}: {exempt}",
                own.option,
                mark("exempt")
            ),
        };
        let lines: Vec<String> = self.options.iter().map(line).collect();
        let lines = Some(lines.join("\n")).filter(|own| !own.is_empty());
        rows.push((
            "watches for",
            lines.unwrap_or("nothing, since no option is rejected".into()),
        ));
        rows
    }
}

fn spellings(option: &Rejected) -> Vec<String> {
    let names = |wide: bool| -> Vec<String> {
        let is_wanted = |name: &&Name| (name.reach == Reach::Wide) == wide;
        option
            .names
            .iter()
            .filter(is_wanted)
            .map(|name| name.typed.clone())
            .collect()
    };
    let symbols = option.symbols.iter().map(|symbol| symbol.path.join("."));
    let constructs = option
        .constructs
        .iter()
        .map(|own| own.replace(" ~", "").replace('~', ""));
    let kinds = [
        ("packages with the name", names(true)),
        ("the package", names(false)),
        ("the code", symbols.chain(constructs).collect()),
        ("running", option.programs.clone()),
        ("creating", option.files.clone()),
        ("only in files that mention", option.purpose.clone()),
    ];
    let describe = |(kind, mut items): (&str, Vec<String>)| {
        items.dedup();
        let more = if items.len() > MAX_SPELLINGS {
            ", …"
        } else {
            ""
        };
        items.truncate(MAX_SPELLINGS);
        (!items.is_empty()).then(|| format!("{kind} `{}`{more}", items.join("`, `")))
    };
    kinds.into_iter().filter_map(describe).collect()
}
