//! Cases made from the store itself. Each is run first, and only one that passes is written.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::case::{CallCase, ExampleCase, Expect, PromptCase};
use super::{Bench, Case, Test};
use crate::guard::Guards;
use crate::remind::{self, Kind};
use crate::store::rules_file::Example;
use crate::store::{Decision, Domain, EVALS, Rule, Store};
use crate::sys::{self, files, glob};

const MAX_NAME_CHARS: usize = 56;
const MAX_OPTIONS_TRIED: usize = 3;
const INSTALLERS: [&str; 6] = [
    "npm install",
    "pip install",
    "cargo add",
    "go get",
    "gem install",
    "composer require",
];
const SMALL_TALK: [(&str, &str); 3] = [
    ("thanks", "thanks, that works for me"),
    ("go-on", "yes, go ahead"),
    ("off-topic", "what is the tallest mountain on earth?"),
];

#[derive(Debug, Default, Serialize)]
pub struct Seeded {
    pub written: Vec<String>,
    /// Files that were there already, and were left alone.
    pub kept: Vec<String>,
    /// What no passing case could be made for.
    pub uncovered: Vec<String>,
}

/// The ways to test one thing, the most natural first.
struct Seed {
    name: String,
    description: String,
    tests: Vec<Test>,
    /// False where having no case is no fault: many decisions reject nothing that can be installed.
    needed: bool,
}

pub fn seed(store: &Store) -> Result<Seeded> {
    let mut seeded = Seeded::default();
    let Some(layer) = store.project.layers.first() else {
        return Ok(seeded);
    };
    // A teammate's evals must not depend on this user's own store.
    let is_own = |file: &std::path::Path| file.starts_with(&layer.folder);
    let domains = remind::sendable(store)
        .filter(|own| is_own(&own.layer.folder))
        .map(of_domain);
    let decisions = store
        .active_decisions()
        .filter(|own| is_own(&own.file))
        .flat_map(of_decision);
    let rules = store
        .rules()
        .iter()
        .filter(|own| is_own(&own.file))
        .flat_map(of_rule);
    let quiet = SMALL_TALK.map(|(name, prompt)| {
        Seed::new(
            format!("quiet-{name}"),
            "small talk calls up nothing".into(),
            vec![prompt_test(prompt, None)],
        )
    });
    let seeds: Vec<Seed> = domains.chain(decisions).chain(rules).chain(quiet).collect();
    let bench = Bench::new(store);
    let books = super::calls::rulebooks(store, seeds.iter().flat_map(|seed| &seed.tests));
    let guards = books.guards();
    let cases: Vec<Option<Case>> = seeds
        .par_iter()
        .map(|seed| seed.passing(&bench, &guards))
        .collect();
    for (seed, case) in seeds.iter().zip(cases) {
        let file = layer.path(format!("{EVALS}/{}.json", seed.name))?;
        match case {
            _ if file.symlink_metadata().is_ok() => seeded.kept.push(store.project.display(&file)),
            Some(case) => {
                files::create(&file, &(serde_json::to_string_pretty(&case)? + "\n"))?;
                seeded.written.push(store.project.display(&file));
            }
            None => seeded
                .uncovered
                .extend(seed.needed.then(|| seed.description.clone())),
        }
    }
    Ok(seeded)
}

impl Seed {
    fn new(name: String, description: String, tests: Vec<Test>) -> Self {
        Self {
            name,
            description,
            tests,
            needed: true,
        }
    }

    fn passing(&self, bench: &Bench<'_>, guards: &Guards) -> Option<Case> {
        self.tests.iter().find_map(|test| {
            let mut case = Case {
                file: Default::default(),
                description: self.description.clone(),
                test: test.clone(),
            };
            let result = bench.run(&case, guards);
            // A seed knows what must match, and nothing about what else does.
            if let Test::Prompt(test) = &mut case.test {
                test.acceptable = result.extra.into_iter().map(|key| key.id).collect();
            }
            result.passed.then_some(case)
        })
    }
}

fn of_domain(domain: &Domain) -> Seed {
    let trigger = &domain.trigger;
    let keywords = trigger.keywords.iter().chain([&domain.name]);
    let files = trigger
        .paths
        .iter()
        .filter(|own| !own.starts_with('!'))
        .map(|own| glob::example(own));
    let subjects = keywords
        .cloned()
        .chain([trigger.keywords.join(" and ")])
        .chain(files);
    let tests = subjects.map(|subject| {
        prompt_test(
            &format!("help me with {subject}"),
            Some((Kind::Domain, &domain.name)),
        )
    });
    Seed::new(
        format!("{}-basic", file_name(&domain.name)),
        format!("the domain {} is sent", domain.name),
        tests.collect(),
    )
}

fn of_decision(decision: &Decision) -> [Seed; 2] {
    let options = || decision.rejected.iter().take(MAX_OPTIONS_TRIED);
    let subjects = decision
        .aliases
        .iter()
        .chain(&decision.tags)
        .take(MAX_OPTIONS_TRIED)
        .map(|subject| format!("help me with {subject}"));
    let prompts = options()
        .map(|option| format!("let's use {option}"))
        .chain(subjects)
        .chain([decision.title.clone()]);
    let sent = prompts.map(|prompt| prompt_test(&prompt, Some((Kind::Decision, &decision.id))));
    let names = options()
        .map(|option| option.to_lowercase())
        .filter_map(|name| Some(shlex::try_quote(&name).ok()?.into_owned()));
    let commands = names.flat_map(|name| INSTALLERS.map(|installer| format!("{installer} {name}")));
    let guarded = commands
        .map(|command| command_test(&command, Expect::at(decision.enforcement()), &decision.id));
    let name = file_name(&decision.id);
    let guard = Seed::new(
        format!("{name}-guard"),
        format!("{} is enforced", decision.id),
        guarded.collect(),
    );
    [
        Seed::new(name, format!("{} is sent", decision.id), sent.collect()),
        Seed {
            needed: false,
            ..guard
        },
    ]
}

fn of_rule(rule: &Rule) -> Vec<Seed> {
    let label = rule.label();
    let seed = |made: Example| {
        let expect = if made.must_stop {
            Expect::at(rule.enforcement())
        } else {
            Expect::Pass
        };
        let is_command = rule.checks.iter().any(|check| check.command().is_some());
        // A whole tool call tests more, but would fail on a branch or in a folder that the rule leaves out.
        let call = (is_command && rule.branches.is_empty() && rule.paths.is_empty())
            .then(|| command_test(&made.text, expect, &label));
        let example = Test::Example(ExampleCase {
            rule: label.clone(),
            example: made.text.clone(),
            expect,
        });
        let name = format!(
            "rule-{}-{:04x}",
            file_name(label.trim_matches(['[', ']'])),
            sys::hash(&made.text) as u16
        );
        let verb = if made.must_stop { "catches" } else { "allows" };
        Seed::new(
            name,
            format!("{label} {verb} {}", made.text),
            call.into_iter().chain([example]).collect(),
        )
    };
    super::examples::of(rule).into_iter().map(seed).collect()
}

fn prompt_test(prompt: &str, expected: Option<(Kind, &String)>) -> Test {
    let of = |wanted: Kind| {
        expected
            .iter()
            .filter(|(kind, _)| *kind == wanted)
            .map(|(_, id)| (*id).clone())
            .collect()
    };
    Test::Prompt(PromptCase {
        prompt: prompt.to_owned(),
        expected_domains: of(Kind::Domain),
        expected_decisions: of(Kind::Decision),
        ..PromptCase::default()
    })
}

fn command_test(command: &str, expect: Expect, by: &str) -> Test {
    Test::Call(CallCase {
        tool_name: "Bash".into(),
        tool_input: json!({"command": command}),
        expect,
        by: Some(by.to_owned()),
    })
}

/// A name that had to be changed gets a hash, so that `c++` and `c#` keep a file each.
fn file_name(name: &str) -> String {
    let name = name.to_lowercase();
    let kept = name
        .chars()
        .filter(|own| own.is_alphanumeric() || "-_".contains(*own));
    let safe: String = kept.take(MAX_NAME_CHARS).collect();
    if safe == name {
        safe
    } else {
        format!("{safe}-{:04x}", sys::hash(&name) as u16)
    }
}
