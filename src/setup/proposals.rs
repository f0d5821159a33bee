//! Choices that a repository has plainly made already, offered as proposed decisions.

use super::survey::{self, Survey};
use crate::store::ecosystem::Ecosystem;
use crate::store::{Decision, Status};

/// One of several tools for a job.
struct Tool {
    name: &'static str,
    /// Files that show it in use, separated by spaces.
    files: &'static str,
    /// Dependencies that do.
    packages: &'static str,
}

struct Job {
    /// Ruby's mocha is not JavaScript's.
    ecosystem: Ecosystem,
    /// Completes "Use X".
    purpose: &'static str,
    tags: &'static [&'static str],
    aliases: &'static [&'static str],
    /// What a second tool would cost.
    stake: &'static str,
    tools: &'static [Tool],
}

const fn tool(name: &'static str, files: &'static str, packages: &'static str) -> Tool {
    Tool {
        name,
        files,
        packages,
    }
}

const fn package(name: &'static str, packages: &'static str) -> Tool {
    tool(name, "", packages)
}

const SECOND_LOCK_FILE: &str = "another would write a second lock file";
const SECOND_RUNNER: &str = "tests for another runner would never be run";
const SECOND_WAY: &str = "another would be a second way to do the same thing";

#[rustfmt::skip]
const JOBS: [Job; 9] = [
    Job {
        ecosystem: Ecosystem::JavaScript,
        purpose: "to manage JavaScript packages", stake: SECOND_LOCK_FILE,
        tags: &["package manager"], aliases: &["dependency", "new library", "lock file"],
        tools: &[
            tool("pnpm", "pnpm-lock.yaml", "pnpm"), tool("npm", "package-lock.json", "npm"),
            tool("Yarn", "yarn.lock", "yarn"), tool("Bun", "bun.lock bun.lockb", "bun"),
        ],
    },
    Job {
        ecosystem: Ecosystem::Python,
        purpose: "to manage Python packages", stake: SECOND_LOCK_FILE,
        tags: &["package manager"], aliases: &["dependency", "new library", "lock file"],
        tools: &[
            tool("uv", "uv.lock", ""), tool("Poetry", "poetry.lock", ""),
            tool("Pipenv", "Pipfile.lock", ""), tool("PDM", "pdm.lock", ""),
        ],
    },
    Job {
        ecosystem: Ecosystem::Jvm,
        purpose: "to build JVM code", stake: "a second build would drift from the first",
        tags: &["build tool"], aliases: &["dependency", "new library"],
        tools: &[tool("Maven", "pom.xml", ""), tool("Gradle", "build.gradle build.gradle.kts", "")],
    },
    Job {
        ecosystem: Ecosystem::JavaScript,
        purpose: "for JavaScript unit tests", stake: SECOND_RUNNER,
        tags: &["test runner"], aliases: &["unit test", "test framework"],
        tools: &[package("Vitest", "vitest"), package("Jest", "jest jest-expo"), package("Mocha", "mocha")],
    },
    Job {
        ecosystem: Ecosystem::Python,
        purpose: "for Python tests", stake: SECOND_RUNNER,
        tags: &["test runner"], aliases: &["unit test", "test framework"],
        tools: &[tool("pytest", "pytest.ini", "pytest"), package("nose2", "nose2")],
    },
    Job {
        ecosystem: Ecosystem::JavaScript,
        purpose: "for browser tests", stake: SECOND_RUNNER,
        tags: &["e2e"], aliases: &["end-to-end test"],
        tools: &[package("Playwright", "@playwright/test playwright"), package("Cypress", "cypress")],
    },
    Job {
        ecosystem: Ecosystem::JavaScript,
        purpose: "for client state", stake: SECOND_WAY,
        tags: &["state management"], aliases: &["global state", "shared state"],
        tools: &[
            package("Zustand", "zustand"), package("Redux", "redux @reduxjs/toolkit"),
            package("MobX", "mobx"), package("Jotai", "jotai"),
        ],
    },
    Job {
        ecosystem: Ecosystem::JavaScript,
        purpose: "for database access", stake: SECOND_WAY,
        tags: &["orm"], aliases: &["database query", "database schema"],
        tools: &[
            package("Prisma", "prisma @prisma/client"), package("Drizzle", "drizzle-orm"),
            package("TypeORM", "typeorm"), package("Sequelize", "sequelize"),
        ],
    },
    Job {
        ecosystem: Ecosystem::Rust,
        purpose: "as the async runtime", stake: "libraries for one runtime do not work under another",
        tags: &["async runtime"], aliases: &["executor"],
        tools: &[package("Tokio", "tokio"), package("async-std", "async-std"), package("smol", "smol")],
    },
];

/// A decision for each job that one tool alone does, unless one in `known` speaks of those tools.
pub fn from_evidence(survey: &Survey, known: &[Decision]) -> Vec<Decision> {
    let is_settled = |job: &&Job| {
        let names_a_tool = |word: &str| {
            job.tools
                .iter()
                .any(|tool| tool.name.eq_ignore_ascii_case(word))
        };
        let mut texts = known
            .iter()
            .flat_map(|decision| decision.rejected.iter().chain([&decision.title]));
        texts.any(|text| text.split([' ', ',', '.', '(', ')']).any(names_a_tool))
    };
    let open = JOBS.iter().filter(|job| !is_settled(job));
    open.filter_map(|job| proposal(job, survey)).collect()
}

fn proposal(job: &Job, survey: &Survey) -> Option<Decision> {
    let mut used = job
        .tools
        .iter()
        .filter_map(|tool| Some((tool.name, evidence(tool, job.ecosystem, survey)?)));
    let (name, evidence) = used.next().filter(|_| used.next().is_none())?;
    let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
    let others = job.tools.iter().filter(|tool| tool.name != name);
    Some(Decision {
        title: format!("Use {name} {}", job.purpose),
        rejected: others.map(|tool| tool.name.to_owned()).collect(),
        reason: format!("{evidence}, and {}", job.stake),
        tags: owned(job.tags),
        aliases: owned(job.aliases),
        status: Status::Proposed,
        ..Decision::default()
    })
}

fn evidence(tool: &Tool, ecosystem: Ecosystem, survey: &Survey) -> Option<String> {
    let by_file = tool
        .files
        .split_whitespace()
        .find(|file| survey.folders_with(file).next().is_some());
    by_file
        .map(|file| format!("The repository has a {file}"))
        .or_else(|| {
            let mut manifests = tool
                .packages
                .split_whitespace()
                .flat_map(|package| survey.users_of(package))
                .filter(|manifest| survey::ecosystem_of(manifest) == Some(ecosystem));
            Some(format!("It is in {}", manifests.next()?))
        })
}
