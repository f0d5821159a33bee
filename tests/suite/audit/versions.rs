use super::*;

fn stale(text: &str, files: &[(&str, &str)]) -> Vec<String> {
    let sandbox = Sandbox::without_git(files);
    sandbox.write("CLAUDE.md", text);
    subjects(&sandbox, "stale-version")
}

#[test]
fn the_lock_file_and_history_are_not_contradictions() {
    let files = [
        (
            "Cargo.toml",
            "[dependencies]\nserde = \"1.0.100\"\ntokio = { version = \"1.38\" }\n",
        ),
        (
            "Cargo.lock",
            "[[package]]\nname = \"serde\"\nversion = \"1.0.210\"\n",
        ),
    ];
    let text =
        "We use serde 1.0.210. We upgraded from tokio 1.20. ~~tokio 0.2~~, e.g. tokio 0.3.\n";
    assert_eq!(stale(text, &files), NONE);
    assert_eq!(
        stale(
            "CI pins serde 0.9.1, not the 1.0.100 here. It is incompatible with tokio v0.\n",
            &files
        ),
        NONE
    );
    assert_eq!(
        stale("We use **tokio** 1.20 and serde 1.0.100.\n", &files),
        ["tokio 1.20"]
    );
}

#[test]
fn each_ecosystem_is_read() {
    let pom = "<project><properties><java.version>21</java.version></properties></project>";
    let plugin = "<project><plugin><artifactId>jacoco-maven-plugin</artifactId><version>0.8.15</version></plugin></project>";
    for (file, manifest, right, wrong) in [
        (
            "package.json",
            r#"{"dependencies": {"next": "^15.1.0"}}"#,
            "Next.js 15",
            "Next.js 14",
        ),
        (
            "pyproject.toml",
            "[project]\ndependencies = [\"fastapi[all]>=0.110\"]",
            "FastAPI 0.115",
            "FastAPI 0.95",
        ),
        (
            "requirements.txt",
            "Django==5.1.2  # web",
            "Django 5.1",
            "Django 4.2",
        ),
        ("go.mod", "module m\ngo 1.24\n", "Go 1.24", "Go 1.21"),
        (
            "go.mod",
            "require (\n\tgithub.com/go-chi/chi/v5 v5.1.0\n)",
            "chi v5",
            "chi v4",
        ),
        (
            "Gemfile",
            "gem \"rails\", \"~> 8.1\", require: false",
            "Ruby on Rails 8.1",
            "Rails 8.0",
        ),
        ("pom.xml", pom, "Java 21", "Java 17"),
        ("pom.xml", plugin, "JaCoCo 0.8.15", "JaCoCo 0.8.14"),
        (
            "build.gradle.kts",
            "id(\"org.springframework.boot\") version \"3.4.1\"",
            "Spring Boot 3.4",
            "Spring Boot 3.2",
        ),
        (
            "composer.json",
            r#"{"require": {"laravel/framework": "^11.0"}}"#,
            "Laravel 11",
            "Laravel 10",
        ),
        (
            "mix.exs",
            "{:phoenix, \"~> 1.7.2\"},",
            "Phoenix 1.7",
            "Phoenix 1.6",
        ),
        (".nvmrc", "v22.3.0\n", "Node.js 22", "Node.js 18"),
    ] {
        let text = format!("## Stack\n- {right}\n- {wrong}\n");
        assert_eq!(stale(&text, &[(file, manifest)]), [wrong], "{file}");
    }
}

#[test]
fn any_member_of_a_workspace_may_bear_a_claim_out() {
    let files = [
        (
            "a/package.json",
            r#"{"dependencies": {"react": "^19.0.0", "express": "^4.0.0"}}"#,
        ),
        (
            "b/package.json",
            r#"{"dependencies": {"react": "^18.2.0"}}"#,
        ),
    ];
    assert_eq!(
        stale(
            "- React 18\n- React 19\n- React 17\n- Express 12 routes\n",
            &files
        ),
        ["React 17"]
    );
}

#[test]
fn a_minimum_is_false_only_when_more_is_required() {
    let files = [
        (
            "package.json",
            r#"{"engines": {"node": ">=20"}, "dependencies": {"react": "^19.0.0"}}"#,
        ),
        (".python-version", "3.12"),
    ];
    assert_eq!(
        stale("- Node 18+\n- React 18+\n- Python 3.10+\n", &files),
        ["Node 18"]
    );
}

#[test]
fn the_projects_own_version_goes_stale() {
    let sandbox = committed(&[
        (
            "CLAUDE.md",
            "Current version: 1.2.0\n\nThe protocol is version 3.0.0.\n",
        ),
        ("package.json", r#"{"version": "1.2.0"}"#),
    ]);
    sandbox.write("package.json", r#"{"version": "1.3.0"}"#);
    assert_eq!(subjects(&sandbox, "stale"), ["1.2.0"]);
}

#[test]
fn a_server_standard_or_licence_is_not_the_package_of_its_name() {
    let files = [
        (
            "requirements.txt",
            "redis==5.0.1\nelasticsearch==8.13.0\nsolr==0.9\nmarkdown==3.5\n",
        ),
        (
            "package.json",
            r#"{"dependencies": {"uuid": "^11.0.0", "saml": "^4.0.0", "xml": "^1.2.0"}}"#,
        ),
        (
            "pom.xml",
            "<project><parent><artifactId>apache</artifactId><version>39</version></parent></project>",
        ),
    ];
    let text = "## Stack\n- Redis 7.2\n- redis 7\n- Elasticsearch 8.11\n- Solr 9.4\n- UUID v7\n- SAML 2.0\n- XML 1.0\n- Licence: Apache 2.0\n";
    assert_eq!(stale(text, &files), NONE);
    assert_eq!(stale("The client is `redis` 4.6.\n", &files), ["redis 4.6"]);
}

#[test]
fn the_release_that_brought_a_feature_stays_true() {
    let text = "- Check paths with `filepath.IsLocal()` (Go 1.20+).\n- Iterators came in Go 1.20.\n\
        - Go 1.20 added `errors.Join`.\n- Prefer generics (Go 1.20+).\n- Mind Go 1.20 loop variables.\n";
    let sandbox = committed(&[("CLAUDE.md", text), ("go.mod", "module a\n\ngo 1.20\n")]);
    sandbox.write("go.mod", "module a\n\ngo 1.26\n");
    assert_eq!(subjects(&sandbox, "stale"), NONE);
    for text in [
        "Written in Go 1.20.",
        "Requires Go 1.20+.",
        "- Go 1.20 or later",
    ] {
        sandbox.write("CLAUDE.md", text);
        assert_eq!(subjects(&sandbox, "stale"), ["Go 1.20"], "{text}");
    }
}

#[test]
fn history_shows_that_an_unknown_name_meant_the_package() {
    let sandbox = committed(&[
        ("CLAUDE.md", "- Quill 1.3\n"),
        ("package.json", r#"{"dependencies": {"quill": "^1.3.0"}}"#),
    ]);
    sandbox.write("package.json", r#"{"dependencies": {"quill": "^2.0.0"}}"#);
    assert_eq!(subjects(&sandbox, "stale"), ["Quill 1.3"]);
}

#[test]
fn a_version_that_an_image_runs_holds() {
    let files = [(".nvmrc", "22\n"), ("Dockerfile", "FROM node:20-slim\n")];
    assert_eq!(stale("- Node 20\n- Node 18\n", &files), ["Node 18"]);
}

#[test]
fn the_projects_version_needs_no_history_when_it_is_named() {
    let files = [("package.json", r#"{"name": "shop", "version": "2.3.0"}"#)];
    let text = "# Shop v2.1.0\n\n**Current version**: 2.2.0\n\nAPI version: 1.0.4\n\nVersion: 1.1.0\n\n## Shop v1.9.0\n";
    assert_eq!(stale(text, &files), ["v2.1.0", "2.2.0"]);
}
