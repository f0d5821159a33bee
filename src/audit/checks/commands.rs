//! No word on how to build or test the project.

use super::{Check, Found};
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::sys::finding::Severity;
use crate::sys::words::{has_word, listed};

pub const CHECK: Check = Check {
    name: "commands",
    severity: Severity::Advice,
    run,
};

/// Each build file, and the commands that work with it. The first file that is there decides.
const BUILD_FILES: [(&str, &str); 12] = [
    ("pom.xml", "mvn, mvnw"),
    ("build.gradle", "gradle, gradlew"),
    ("build.gradle.kts", "gradle, gradlew"),
    ("Cargo.toml", "cargo"),
    ("go.mod", "go test, go build, go run"),
    ("package.json", "npm, pnpm, yarn, bun, npx"),
    (
        "pyproject.toml",
        "pytest, python -m, uv, poetry, tox, hatch, nox",
    ),
    (
        "Gemfile",
        "bundle exec, bundle install, rake, rspec, bin/rails",
    ),
    ("composer.json", "composer, phpunit, artisan"),
    ("mix.exs", "mix test, mix compile, mix deps.get"),
    ("CMakeLists.txt", "cmake, ctest"),
    (
        "Makefile",
        "make test, make build, make check, make all, make install",
    ),
];
/// These stand in front of any build. They are words too, so they count only as code.
const TASK_RUNNERS: &str = "make just task mise mix bundle bazel";

fn run(audit: &Audit<'_>, found: &mut Found) {
    let mut build_files = BUILD_FILES
        .iter()
        .filter(|(file, _)| audit.tree.paths.get(file).is_some());
    if audit.config.coverage
        && let Some(main) = audit.main_document()
        && let Some((file, commands)) = build_files.next()
        && !is_covered(audit, file)
    {
        let example = commands.split(", ").next().unwrap_or_default();
        let message =
            format!("there is a {file}, but the instructions give no build or test command");
        found.at(&main.file, 1, file, message).remedy(format!(
            "Add the `{example}` commands that the project uses."
        ));
    }
}

/// A Makefile often only wraps other tools, so their commands do as well as its own.
fn is_covered(audit: &Audit<'_>, file: &str) -> bool {
    let mut serving = BUILD_FILES
        .iter()
        .filter(|(own, _)| *own == file || file == "Makefile");
    serving.any(|(_, commands)| {
        audit
            .starting_documents()
            .any(|document| names_a_command(document, commands))
    })
}

fn names_a_command(document: &Document, commands: &str) -> bool {
    let (reading, text) = (document.reading(), &document.text);
    let programs = reading.commands.iter().map(|command| &command.words[0]);
    let lone = reading.prose().flat_map(|(_, passage)| &passage.code);
    let runs_tasks = |program: &str| {
        listed(TASK_RUNNERS, program)
            || program.starts_with("./") && (program.contains("test") || program.contains("build"))
    };
    // "Cargo.toml" is no command.
    let lower = text
        .to_lowercase()
        .replace("cargo.", "")
        .replace("composer.", "")
        .replace(".gradle", "");
    commands
        .split(", ")
        .any(|command| has_word(&lower, command))
        || programs
            .chain(lone)
            .any(|span| runs_tasks(&text[span.clone()]))
}
