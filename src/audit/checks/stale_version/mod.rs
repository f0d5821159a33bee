//! A version that the manifests and lock files contradict.
//!
//! A package often has the name of the server, standard or licence that it serves, and a number of
//! its own. So a claim counts only if it was true of the package when written, or plainly names it.

mod own;
mod pins;

use once_cell::unsync::Lazy;
use rustc_hash::FxHashSet;

use self::pins::{Locks, Pin, Pins};
use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::versions::{self, Claim};
use crate::manifest::range::Version;
use crate::manifest::{self, locks};
use crate::sys::finding::Severity;
use crate::sys::relative::file_name;
use crate::sys::text::span_of;
use crate::sys::words::{has_word, listed};
use crate::tree::{self, search};

pub const CHECK: Check = Check {
    name: "stale-version",
    severity: Severity::Error,
    run,
};

const REMEDY: &str = "Correct the version, or leave it to the manifest.";
const MAX_FILES: usize = 50;
const RUNTIMES: &str = "node python go ruby java rust php elixir dart";
/// These are the package itself, whatever the sentence.
const FRAMEWORKS: &str = "react reactnative next vue nuxt svelte sveltejskit angularcore astro \
    express fastify nestjscore hono expo electron typescript tailwindcss vite webpack vitest jest \
    eslint prisma zod pnpm yarn django flask fastapi pydantic sqlalchemy pytest rails \
    laravelframework springboot phoenix tokio axum";
/// Their packages are clients, whose numbers often come close to the real thing's by design.
const SERVERS_AND_STANDARDS: &str = "redis valkey mongodb mongo mysql mariadb postgres postgresql \
    sqlite sqlite3 duckdb elasticsearch opensearch neo4j cassandra clickhouse couchbase influxdb \
    memcached meilisearch minio kafka rabbitmq nats etcd consul vault nginx docker kubernetes helm \
    terraform ansible prometheus stripe openai graphql grpc protobuf openapi swagger jsonschema \
    jsonrpc oauth oauth2 uuid semver yaml toml http mqtt amqp mcp ffmpeg openssl";

fn run(audit: &Audit<'_>, found: &mut Found) {
    if audit.tree.is_sparse {
        return;
    }
    let pins = Lazy::new(|| Pins::of(audit));
    let mut locks = Locks::default();
    for document in &audit.documents {
        let mut faults = Vec::new();
        // A passage that has the right version as well is comparing the two.
        let mut right = FxHashSet::default();
        for claim in versions::find(&document.text, document.reading()) {
            let written = &document.text[claim.span.clone()];
            let Some((name, key)) = dependency(&claim, written, &pins) else {
                if let Some((truth, is_proven)) = own::fault(audit, document, &claim, &pins) {
                    let message =
                        format!("the text gives the project's version as {written}, but {truth}");
                    found
                        .stale(document, claim.span.start, written, message, is_proven)
                        .remedy(REMEDY);
                }
                continue;
            };
            match contradiction(audit, &claim, &key, &pins, &mut locks) {
                Some(truth) => faults.push((claim, name, key, truth)),
                None => drop(right.insert((claim.passage, key))),
            }
        }
        for (claim, name, key, truth) in faults {
            let (written, own) = (&document.text[claim.span.clone()], pins.named(&key));
            if right.contains(&(claim.passage, key.clone()))
                || quotes_the_manifest(document, &claim, own)
                || listed(SERVERS_AND_STANDARDS, &key) && !claim.is_package
            {
                continue;
            }
            let is_proven = was_true(audit, document, &claim, &key, own);
            if (is_proven || names_the_package(&claim, name, &key, own))
                && !is_deployed(audit, &key, &claim.version)
            {
                let subject = format!("{name} {written}");
                let message = format!("the text says {subject}, but {truth}");
                found
                    .stale(document, claim.span.start, &subject, message, is_proven)
                    .remedy(REMEDY);
            }
        }
    }
}

/// The name in the claim that the project depends on, and its key.
fn dependency<'a>(claim: &Claim<'a>, written: &str, pins: &Pins) -> Option<(&'a str, String)> {
    claim.names.iter().find_map(|name| {
        let name = name.strip_suffix(" version").unwrap_or(name);
        let key = pins::key(name);
        // "the next 3" is English.
        let is_name = claim.version.parts() > 1
            || claim.is_package
            || written.starts_with('v')
            || name.starts_with(char::is_uppercase);
        (is_name && key != "version" && !pins.named(&key).is_empty()).then_some((name, key))
    })
}

/// Whether the words alone show that the dependency is meant, and nothing else of its name.
fn names_the_package(claim: &Claim<'_>, name: &str, key: &str, pins: &[Pin]) -> bool {
    let is_same_major = |base: &Version| {
        base.to_string().split('.').next() == claim.version.to_string().split('.').next()
    };
    // Standards are known by their initials.
    let is_near = claim.version.parts() > 1
        && name.contains(char::is_lowercase)
        && bases(pins).any(is_same_major);
    claim.is_package
        || listed(RUNTIMES, key)
        || listed(FRAMEWORKS, key)
        || is_near
        || !name.contains(char::is_uppercase) && pins.iter().any(|pin| pin.name == name)
}

/// Whether a manifest or lock file gave this version when the text first did.
fn was_true(
    audit: &Audit<'_>,
    document: &Document,
    claim: &Claim<'_>,
    key: &str,
    pins: &[Pin],
) -> bool {
    let start = claim
        .names
        .last()
        .map_or(claim.span.start, |name| span_of(&document.text, name).start);
    let words = &document.text[start..claim.span.end];
    let Some((history, commit)) = audit
        .history()
        .and_then(|history| Some((history, history.first_saying(&document.file, words)?)))
    else {
        return false;
    };
    let agrees = |version: &Version| version.agrees_with(&claim.version);
    pins.iter().take(MAX_FILES).any(|pin| {
        let mut then = Pins::default();
        then.add(
            &pin.file,
            &history.text_at(commit, &pin.file).unwrap_or_default(),
        );
        let mut locked =
            locks::candidates(&pin.file).filter_map(|file| history.text_at(commit, &file));
        bases(then.named(key)).any(agrees)
            || locked.any(|text| locks::versions(&text, &pin.name).iter().any(agrees))
    })
}

/// Whether an image, a CI job or a setup script runs that version, whatever the manifests ask for.
fn is_deployed(audit: &Audit<'_>, key: &str, version: &Version) -> bool {
    let is_deployment = |file: &&str| {
        let name = file_name(file).to_lowercase();
        let is_setup = ["dockerfile", "compose.", "mise.toml", "toolchain"]
            .iter()
            .any(|part| name.contains(part));
        is_setup && !manifest::is_manifest(file) && search::is_code(file)
            || file.starts_with(".github/workflows/")
    };
    let (files, number) = (
        audit.tree.files().filter(is_deployment),
        version.to_string(),
    );
    // `node:20-slim`, `java-version: '21'`, `RUST_VERSION=1.88`.
    let gives_it = |line: &str| {
        let rest = line.split_once(key).map_or("", |(_, rest)| rest);
        let (label, given) = rest.split_at(
            rest.find(|letter: char| letter.is_ascii_digit())
                .unwrap_or(0),
        );
        let is_version =
            (label.len() <= "lang:".len() || label.contains("version")) && !label.contains('@');
        let end = given.strip_prefix(&number).filter(|_| is_version);
        end.is_some_and(|end| !end.starts_with(|next: char| next.is_ascii_digit()))
    };
    let mut texts = files
        .take(MAX_FILES)
        .filter_map(|file| audit.tree.read(file));
    texts.any(|text| text.to_lowercase().lines().any(gives_it))
}

fn bases(pins: &[Pin]) -> impl Iterator<Item = &Version> {
    let requirements = pins.iter().filter_map(|pin| pin.requirement.as_ref());
    requirements.flat_map(|own| &own.bases)
}

/// What the project has instead, if none of its manifests bears the claim out.
fn contradiction(
    audit: &Audit<'_>,
    claim: &Claim<'_>,
    key: &str,
    pins: &Pins,
    locks: &mut Locks,
) -> Option<String> {
    let is_runtime = listed(RUNTIMES, key);
    let mut truth = None;
    for pin in pins.named(key) {
        let requirement = pin.requirement.as_ref()?;
        if requirement
            .bases
            .iter()
            .any(|base| base.agrees_with(&claim.version))
        {
            return None;
        }
        let locked = locks.of(audit, pin).filter(|_| !is_runtime);
        let is_allowed = |version: &&Version| requirement.allows(version);
        let installed = locked
            .as_ref()
            .and_then(|(file, all)| Some((file, all.iter().find(is_allowed).or(all.first())?)));
        let holds = match (&locked, claim.is_minimum) {
            // "Node 18+" promises that 18 will do, which only a stated minimum can deny.
            (_, true) if is_runtime && requirement.is_open => !requirement
                .bases
                .iter()
                .all(|base| claim.version.is_below(base)),
            (_, true) if is_runtime => continue,
            (_, true) => {
                requirement.is_open
                    || requirement.allows(&claim.version)
                    || requirement
                        .bases
                        .iter()
                        .any(|base| claim.version.is_below(base))
            }
            (Some((_, all)), false) => all
                .iter()
                .any(|version| version.agrees_with(&claim.version)),
            (None, false) => requirement.allows(&claim.version),
        };
        if holds {
            return None;
        }
        if truth.is_none() && !tree::is_aside(&pin.file) {
            truth = Some(match installed {
                Some((file, version)) => format!("{file} has {version}"),
                None => format!("{} has {}", pin.file, pin.written),
            });
        }
    }
    truth
}

/// A line that gives the manifest's version too is telling the two apart.
fn quotes_the_manifest(document: &Document, claim: &Claim<'_>, pins: &[Pin]) -> bool {
    let line = document.line_around(claim.span.start);
    bases(pins).any(|base| base.parts() > 2 && has_word(line, &base.to_string()))
}
