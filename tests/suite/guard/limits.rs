//! Odd, deep and huge input: the guard's parsers neither fail nor guess.

use precept::agent::action::ToolCall;
use precept::guard::{self, Call, Progress, Rulebooks};
use precept::shell;
use precept::source::{Code, Language};
use precept::store::Decision;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::json;

use super::{DATES, MOMENT, RULES, bash, dates, store_of, write};
use crate::support::{Sandbox, seeded};

const SHELL: &str = "git stash rm sed -i 's/a/b/' -rf -c bash sh eval xargs sudo env find -exec \
    cat tee printf echo %s cd mv cp ; && || | & ( ) { } $( ` \" ' \\ < > >> << <<- <<< 2>&1 EOF \
    $x ${x} x= if then fi for in do done case esac f() ! # * é {a,b} $(( [[ ]] -- - $' a.ts";
const SOURCE: &str = "import from require use using package namespace as export mod moment time \
    Gson jest ( ) { } [ ] < > </ /> . :: \\ -> , ; : = * ! ? \" ' ` \"\"\" ''' r#\" \"# f\" $\" \
    @\" #\" ${ #{ \\( // /* */ # <? ?> <<~A A <<<A %w( / <% %> <script> é 名 =begin #[test] - RUN \
    run: [dependencies]";
const FILES: &str = "a.tsx a.ts a.py a.rs a.go A.java a.kt a.rb a.dart A.cs a.php a.swift a.vue \
    a.erb a.ipynb package.json Cargo.toml pyproject.toml setup.py setup.cfg go.mod pom.xml \
    build.gradle Gemfile pubspec.yaml Dockerfile Makefile ci.yml a.sh";

/// Text made of these pieces, joined by nothing, a space or a new line.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = (
        select(pieces.split(' ').collect::<Vec<_>>()),
        select(vec!["", " ", " ", "\n"]),
    );
    prop::collection::vec(piece, 0..30).prop_map(|pieces| {
        pieces
            .iter()
            .flat_map(|(piece, gap)| [*piece, gap])
            .collect()
    })
}

fn busy() -> Sandbox {
    let rules = "[A] A.\n  Forbid: git stash\n  Before: rm\n  Require: cat\n  Protect: a.ts\n  Limit: 0 x\n  Forbid-text: é\n";
    let rejected = [
        "moment",
        "the time crate",
        "Gson",
        "jest",
        "time.moment()",
        "default exports",
        "!!",
        "sed",
        "A.moment",
    ];
    Sandbox::without_git(&[
        (RULES, rules),
        (
            DATES,
            &dates(
                json!({"decision": "Pick well", "rejected": rejected, "constraints": ["tests are exempt"], "tags": ["js", "python", "rust", "go", "java", "ruby", "dart", "c#", "php", "swift"]}),
            ),
        ),
        ("a.ts", "a\n"),
    ])
}

#[test]
fn any_command_is_judged_and_a_quoted_one_is_never_stopped() {
    let sandbox = busy();
    let store = store_of(&sandbox);
    let property = |line: String| {
        guard::judge(&store, &ToolCall::shell(&line));
        let tool = ToolCall::shell(&line);
        let call = Call::finished(&store.project, &tool);
        let books = Rulebooks::gather(&store, None, call.folders());
        books.guards().steps(&books, &call, &Progress::default());
        let script = shell::Script::parse(&line);
        prop_assert!(
            script
                .commands
                .iter()
                .enumerate()
                .all(|(at, command)| script.succeeded_before(command).all(|earlier| earlier < at))
        );
        let quoted = format!("echo '{}'", line.replace('\'', r"'\''"));
        prop_assert!(
            guard::judge(&store, &ToolCall::shell(&quoted))
                .violations
                .is_empty()
        );
        Ok(())
    };
    TestRunner::new(seeded())
        .run(&soup(SHELL), property)
        .unwrap();
}

#[test]
fn any_file_is_judged_and_writing_it_again_adds_nothing() {
    let sandbox = busy();
    sandbox.write(RULES, "[A] A.\n  Forbid-text: é\n");
    let store = store_of(&sandbox);
    let property = |(file, text): (&str, String)| {
        let call = json!({"file_path": file, "content": text});
        let call = ToolCall::read("Write", call, &store.project);
        guard::judge(&store, &call);
        sandbox.write(file, &text);
        prop_assert!(guard::judge(&store, &call).violations.is_empty());
        Ok(())
    };
    TestRunner::new(seeded())
        .run(
            &(select(FILES.split(' ').collect::<Vec<_>>()), soup(SOURCE)),
            property,
        )
        .unwrap();
}

#[test]
fn any_rejected_text_compiles() {
    let sandbox = Sandbox::without_git(&[("a.ts", "import a from 'a'; a.b(c);")]);
    let project = store_of(&sandbox).project;
    let words = "the a new for in ( ) () . / @ ! , or js 4 v2 API package Google's é 名 - : :: _ git Context a.b may except tests";
    let property = |(title, option): (String, String)| {
        let decision = Decision {
            constraints: vec![title.clone()],
            title,
            rejected: vec![option],
            ..Decision::default()
        };
        prop_assert!(
            precept::guard::uses_in_tree(&project, &[&decision], None)
                .0
                .iter()
                .all(|used| used.line == 1)
        );
        Ok(())
    };
    TestRunner::new(seeded())
        .run(&(soup(words), soup(words)), property)
        .unwrap();
}

#[test]
fn a_long_chain_is_followed_and_past_the_limits_the_user_is_told() {
    let sandbox = busy();
    assert!(
        bash(
            &sandbox,
            &format!("{}git stash", "true > /dev/null && ".repeat(5000))
        )
        .is_denied()
    );
    for command in [
        format!("{}git stash{}", "( ".repeat(2000), " )".repeat(2000)),
        format!("git stash #{}", "x".repeat(shell::MAX_BYTES)),
    ] {
        let answer = bash(&sandbox, &command);
        assert!(
            answer.permission.is_none() && answer.to_user.contains("command"),
            "{answer:?}"
        );
    }
    let doubling = format!("a=xx; {}git stash", "a=$a$a; ".repeat(200));
    assert!(bash(&sandbox, &doubling).is_denied());
}

#[test]
fn deep_source_and_manifests_are_read_as_far_as_they_are_sound() {
    for opening in ["`${", "<a>", "("] {
        let text = format!("{MOMENT}x = {}", opening.repeat(100_000));
        assert_eq!(Code::read(Language::JavaScript, &text).imports.len(), 1);
    }
    let sandbox = busy();
    for (file, opening) in [
        ("package.json", "["),
        ("pom.xml", "<a>"),
        ("Cargo.toml", "a=["),
        ("ci.yml", "["),
        ("ci.yml", "- "),
        ("b.rs", "use a::{"),
    ] {
        assert!(
            write(&sandbox, file, &format!("{}moment", opening.repeat(20_000))).is_silent(),
            "{file}"
        );
    }
}
