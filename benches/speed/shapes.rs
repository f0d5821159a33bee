//! Projects that stress one thing each: a plain CLAUDE.md, many rules, and long documents.

use std::fmt::Write as _;

use serde_json::{Value, json};

use crate::Options;
use crate::cases::{Action, Case};
use crate::fixture::{self, Fixture, SUBJECTS, Size, coined};
use crate::measure::Spawn;

const DIRECTIVES: &str = "\n## Rules\n\n- Use `pnpm`, never `npm`.\n- Never run `git stash`.\n- Do not edit `src/generated/` by hand.\n\
    - Never use `any`.\n- Do not use `console.log`.\n- Run `pnpm test` before pushing.\n- Never force-push.\n\
    - Keep the commit subject under 72 characters.\n- Handlers must stay thin.\n\n";
const ITEMS: usize = 100;

pub fn write(fixture: &Fixture, size: Size) {
    let sandbox = &fixture.sandbox;
    if matches!(size, Size::Plain | Size::Rules) {
        sandbox.write(
            "CLAUDE.md",
            sandbox
                .read("CLAUDE.md")
                .replacen("\n## ", &format!("{DIRECTIVES}## "), 1),
        );
    }
    match size {
        Size::Rules => sandbox.write(
            ".precept/rules.md",
            (0..ITEMS).map(rule).collect::<String>(),
        ),
        Size::Documents => (0..ITEMS).for_each(|number| {
            sandbox.write(
                format!(".chuck/domains/{}.md", coined(number)),
                document(number),
            )
        }),
        _ => {}
    }
}

fn rule(number: usize) -> String {
    let name = coined(number);
    let check = match number % 5 {
        0 => format!("Forbid: `git {name}`"),
        1 => format!("Forbid-code: `\\b{name}\\s*\\(`\n  Paths: `*.ts`"),
        2 => format!("Forbid-text: `from ['\"]{name}`"),
        3 => format!("Protect: `src/{name}/**`"),
        _ => format!("Forbid-message: `(?i)^{name}:`"),
    };
    format!("[R{number}] No {name}.\n  {check}\n  Remind: `never`\n\n")
}

fn document(number: usize) -> String {
    let (subject, mut text) = (
        SUBJECTS[number % SUBJECTS.len()],
        format!("# The {} service\n", coined(number)),
    );
    while text.len() < 8 << 10 {
        let [first, second] = [1, 7].map(|step| coined(number * 300 + text.len() * step % 300));
        let file = fixture::source_path(number);
        writeln!(text, "\n## {first}\n\nThe {subject} in `{file}` go through {first} and {second}, which retry once and then report.").unwrap();
    }
    text
}

pub fn cases(fixture: &Fixture, size: Size, options: &Options) -> Vec<Case> {
    let sandbox = &fixture.sandbox;
    let precept = |line: &str| Spawn::new(&options.binary, shlex::split(line).unwrap());
    let hook = |event: &str, fields: Value| precept("hook").fed(sandbox.payload(event, fields));
    let tool = |event: &str, name: &str, input: Value| {
        hook(
            event,
            json!({"tool_name": name, "tool_input": input, "tool_response": {"stdout": ""}}),
        )
    };
    let shell = |event: &str, line: &str| tool(event, "Bash", json!({"command": line}));
    let write = |event: &str| {
        let file = sandbox.root.join("src/invoices/new.ts");
        tool(
            event,
            "Write",
            json!({"file_path": file, "content": fixture::source(1, 4)}),
        )
    };
    let prompt = || {
        hook(
            "UserPromptSubmit",
            json!({"prompt": format!("the {} service drops invoices", coined(0))}),
        )
    };
    sandbox.run(&["audit"]);
    let mut cases = vec![
        ("hook: prompt", prompt()),
        ("hook: after a write", write("PostToolUse")),
        (
            "hook: after a shell command",
            shell("PostToolUse", "git status --short"),
        ),
        (
            "hook: SessionStart",
            hook("SessionStart", json!({"source": "startup"})),
        ),
    ];
    if size != Size::Documents {
        let generator = "node scripts/generate.js";
        let unseen = hook("Stop", json!({}))
            .after(shell("PostToolUse", generator).after(shell("PreToolUse", generator)));
        cases.extend([
            (
                "hook: shell command that passes",
                shell("PreToolUse", "cd src && git status --short | head -5"),
            ),
            (
                "hook: shell command that is stopped",
                shell("PreToolUse", "git stash push -m {n}").expecting("deny"),
            ),
            (
                "hook: commit that passes",
                shell("PreToolUse", "git commit -m 'Round the total'"),
            ),
            ("hook: 4 KB write", write("PreToolUse")),
            (
                "hook: Stop, after a script that may have written unseen",
                unseen,
            ),
            ("`adopt`", precept("adopt").expecting("git stash")),
            (
                "`rule try`",
                precept("rule try NEW 'No debugger.' --forbid-code '\\bdebugger\\b'"),
            ),
            ("`check --all`", precept("check --all")),
        ]);
    }
    let case = |(name, spawn): (&str, Spawn)| Case {
        name: name.into(),
        action: Action::Spawn(spawn),
        peer: None,
    };
    cases.into_iter().map(case).collect()
}
