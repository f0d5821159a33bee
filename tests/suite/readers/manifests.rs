use precept::manifest::tasks::Runner;
use precept::manifest::{self, PACKAGES};
use proptest::prelude::*;

fn pins(file: &str, text: &str) -> Vec<String> {
    let facts = manifest::read(file, text).unwrap().unwrap();
    let pins = facts.pins.iter();
    pins.map(|pin| format!("{} {}", pin.name, pin.written))
        .collect()
}

fn tasks(runner: Runner, text: &str) -> (Vec<String>, bool) {
    let defined = runner.read("file", |_| Some(text.to_owned()));
    (defined.names.into_iter().collect(), defined.is_open)
}

#[test]
fn each_manifest_gives_its_versions() {
    for (file, text, expected) in [
        (
            "package.json",
            r#"{"optionalDependencies": {"sharp": "0.33.1", "a": "catalog:"}}"#,
            "sharp 0.33.1",
        ),
        (
            "pnpm-workspace.yaml",
            "catalogs:\n  old:\n    react: ^17\n",
            "react ^17",
        ),
        (
            "deno.json",
            "// comment\n{\"imports\": {\"a\": \"1\",}}",
            "a 1",
        ),
        (
            "Cargo.toml",
            "[target.x.dependencies.libc]\nversion = \"0.2\"",
            "libc 0.2",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.group.dev.dependencies]\nruff = { version = \"^0.4\" }",
            "ruff ^0.4",
        ),
        (
            "requirements/base.txt",
            "-r x.txt\nuvicorn[standard] >=0.30 ; os_name == 'nt'",
            "uvicorn >=0.30",
        ),
        (
            "Gemfile",
            "gem 'rails', '~> 8.0',\n  '>= 8.0.1', require: 'x'\nruby file: '.ruby-version'",
            "rails ~> 8.0, >= 8.0.1",
        ),
        (
            "build.gradle",
            "sourceCompatibility = JavaVersion.VERSION_1_8",
            "java 8|1.8",
        ),
        (
            "build.gradle.kts",
            "languageVersion = JavaLanguageVersion.of(21)",
            "java 21",
        ),
        (
            "pubspec.yaml",
            "version: 1.0.0\nenvironment:\n  sdk: ^3.5.0",
            "dart ^3.5.0",
        ),
        (
            "pom.xml",
            "\n<?xml version='1.0'?><project><properties><java.version>21</java.version></properties></project>",
            "java 21",
        ),
        (".ruby-version", "ruby-3.4.1\r\n", "ruby 3.4.1"),
    ] {
        assert_eq!(pins(file, text), [expected], "{file}");
    }
}

#[test]
fn each_manifest_gives_its_own_version() {
    for (file, text) in [
        (
            "package.json",
            r#"{"version": "1.2.3", "a": {"version": "9"}}"#,
        ),
        ("Cargo.toml", "[workspace.package]\nversion = \"1.2.3\""),
        ("pyproject.toml", "[project]\nversion = \"1.2.3\""),
        ("pubspec.yaml", "version: 1.2.3"),
        (
            "pom.xml",
            "<project><parent><version>9</version></parent><version>1.2.3</version></project>",
        ),
        ("build.gradle", "version = '1.2.3'"),
        ("mix.exs", "  @version \"1.2.3\""),
    ] {
        let facts = manifest::read(file, text).unwrap().unwrap();
        assert_eq!(facts.own_version.as_deref(), Some("1.2.3"), "{file}");
    }
}

#[test]
fn a_syntax_error_has_its_line() {
    for (file, text) in [
        ("package.json", "{\n\"a\": 1,}"),
        ("Cargo.toml", "[package]\nname = x"),
        ("pubspec.yaml", "a: 1\nb: c: d\n"),
        (
            "pom.xml",
            "\n<?xml version='1.0'?><project><a></b></project>",
        ),
    ] {
        let error = manifest::read(file, text).unwrap().err().expect(file);
        assert_eq!(error.line, 2, "{file}: {}", error.message);
    }
    assert!(pins("pom.xml", "<project><name>S&oslash;ren</name></project>").is_empty());
}

#[test]
fn rake_and_gradle_tasks_are_named() {
    let rake = "namespace :db do\n  desc 'x'\n  task seed: :environment do\n    puts 1\n  end\nend\ntask :lint\ntask \"a:b\" => :lint\n";
    assert_eq!(
        tasks(Runner::Rake, rake),
        (vec!["a:b".into(), "db:seed".into(), "lint".into()], false)
    );
    assert!(tasks(Runner::Rake, "require 'bundler/gem_tasks'\n").1);
    let gradle = "task a(type: Zip)\ntasks.register<Copy>(\"b\")\nval c by tasks.registering {}\ntasks.named('test')\n";
    assert_eq!(
        tasks(Runner::Gradle, gradle),
        (vec!["a".into(), "b".into(), "c".into()], true)
    );
}

proptest! {
    #![proptest_config(crate::support::seeded())]

    #[test]
    fn an_error_in_any_text_lies_within_it(text in "([\\[\\]{}<>\"':=,.é \n(]|task|gem|version|dependencies|go|1){0,40}") {
        for package in PACKAGES {
            if let Err(error) = manifest::read(package.file, &text).unwrap() {
                prop_assert!((1..=text.lines().count() + 1).contains(&error.line));
            }
        }
        for runner in [Runner::Task, Runner::Rake, Runner::Gradle] {
            prop_assert!(tasks(runner, &text).0.len() <= text.len());
        }
    }
}
