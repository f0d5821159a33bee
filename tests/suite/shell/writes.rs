//! The files that a line changes, however it goes about that.

use precept::guard::line::Line;
use precept::store::Project;
use serde_json::json;

use crate::support::Sandbox;

const PATCH: &str = "--- a/gen/a.ts\n+++ b/gen/a.ts\n@@ -1 +1 @@\n-a\n+b\n";

fn sandbox() -> Sandbox {
    Sandbox::new(&[
        ("gen/a.ts", "a\n"),
        ("gen/deep/b.js", "b\n"),
        ("src/c.ts", "c c\n"),
        ("fix.patch", PATCH),
    ])
}

/// Each change is written as `path=text`, as `path?` if its text is unknown, or as `path-`.
#[track_caller]
fn assert_changes(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    let project = Project::without_user_layer(&sandbox.root, Some(&sandbox.root), None);
    let mut wrong = Vec::new();
    for (text, wanted) in cases {
        let changes = Line::new(&project, text).changes().into_iter();
        let mut got: Vec<_> = changes
            .map(|(_, change)| match change.new.as_text() {
                Some(new) => format!("{}={}", change.path, new.trim_end()),
                None => format!(
                    "{}{}",
                    change.path,
                    if change.removes() { "-" } else { "?" }
                ),
            })
            .collect();
        got.sort();
        if got.join(" ") != *wanted {
            wrong.push((text, got));
        }
        assert!(
            wanted.is_empty() || precept::shell::effects::are_possible(text),
            "{text}"
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_patch_is_applied_wherever_it_comes_from() {
    let codex = "*** Begin Patch\n*** Add File: n.ts\n+n\n*** End Patch";
    assert_changes(
        &sandbox(),
        &[
            (&format!("git apply <<'E'\n{PATCH}E"), "gen/a.ts=b"),
            ("git apply --3way fix.patch", "gen/a.ts=b"),
            ("patch -p1 < fix.patch", "gen/a.ts=b"),
            ("patch -d gen -p2 -i ../fix.patch", "gen/a.ts=b"),
            ("cat fix.patch | git apply -", "gen/a.ts=b"),
            ("patch src/c.ts fix.patch", "src/c.ts=c c\nb"),
            ("diff a b | patch gen/a.ts", "gen/a.ts?"),
            ("git apply -p2 --directory=gen fix.patch", "gen/a.ts=b"),
            ("git apply -R fix.patch", "gen/a.ts?"),
            (&format!("apply_patch <<'E'\n{codex}\nE"), "n.ts=n"),
            (&format!("apply_patch '{codex}'"), "n.ts=n"),
            (
                "git apply --check fix.patch; patch --dry-run -p1 < fix.patch",
                "",
            ),
        ],
    );
}

#[test]
fn an_inline_script_is_followed_through_its_variables() {
    assert_changes(
        &sandbox(),
        &[
            (
                "python -W ignore <<E\nold = 'c c'\ns = open('src/c.ts').read()\nassert old in s\nopen('src/c.ts', 'w').write(s.replace(old, 'd'))\nE",
                "src/c.ts=d",
            ),
            (
                "python <<E\nfor f in ['gen/a.ts', 'src/c.ts']:\n    Path(f).write_text('e')\nE",
                "gen/a.ts=e src/c.ts=e",
            ),
            (
                "node -e 'const top = \"gen\"; fs.rmSync(`${top}/a.ts`, {force: true})'",
                "gen/a.ts-",
            ),
            (
                "ruby -pi -e 'gsub(/a/, \"b\")' gen/a.ts; awk -i inplace 1 src/c.ts",
                "gen/a.ts? src/c.ts?",
            ),
            (
                "python3 - <<'E'\nopen('gen/a.ts', 'w').write('b')\nE",
                "gen/a.ts=b",
            ),
            (
                "python -c \"with open('gen/a.ts', mode='a') as f: f.write('b\\n'); f.write('c')\"",
                "gen/a.ts=a\nb\nc",
            ),
            (
                "uv run python <<E\np = Path('src') / 'c.ts'\ns = p.read_text()\ns = s.replace('c', 'd')\np.write_text(s)\nE",
                "src/c.ts=d d",
            ),
            (
                "python <<E\np='src/c.ts'\ns=open(p).read().replace('c','d',1)\nopen(p,'w').write(s)\nE",
                "src/c.ts=d c",
            ),
            (
                "python -c 'json.dump(a, open(os.path.join(\"gen\", \"a.ts\"), \"w\"))'",
                "gen/a.ts?",
            ),
            ("python -c 'import shutil; shutil.rmtree(\"gen\")'", "gen-"),
            (
                "cd gen && node -e \"require('fs').writeFileSync('a.ts', 'x' + 'y')\"",
                "gen/a.ts=xy",
            ),
            ("bun -e 'await Bun.write(`gen/a.ts`, made())'", "gen/a.ts?"),
            ("ruby -e 'File.write(\"gen/a.ts\", \"r\")'", "gen/a.ts=r"),
            ("perl -pi -e 's/c/d/g' src/c.ts", "src/c.ts=d d"),
            (
                "echo 'os.remove(\"gen/a.ts\")' > x.py; python x.py; rm x.py",
                "gen/a.ts- x.py-",
            ),
            (
                "python -c \"print(open('gen/a.ts').read()); names.remove('gen/a.ts'); sys.stdout.write('gen/a.ts')\"",
                "",
            ),
            (
                "python -c \"# open('gen/a.ts', 'w')\nprint('''open('gen/a.ts', 'w')''')\"",
                "",
            ),
            ("echo \"open('gen/a.ts', 'w')\" | python lint.py", ""),
        ],
    );
}

#[test]
fn find_changes_only_what_it_finds() {
    assert_changes(
        &sandbox(),
        &[
            ("find gen -name '*.ts' -delete", "gen/a.ts-"),
            (
                "find . -name '*.ts' -not -path './gen/*' -delete",
                "src/c.ts-",
            ),
            (
                r"find . -type f \( -name '*.js' -o -name 'c.*' \) -exec rm {} +",
                "gen/deep/b.js- src/c.ts-",
            ),
            (
                "find gen -maxdepth 1 -type f -print0 | xargs -0 rm",
                "gen/a.ts-",
            ),
            (
                r"find . -name c.ts -exec sed -i s/c/d/ {} \;",
                "src/c.ts=d c",
            ),
            (
                "find . -path ./gen -prune -o -name '*.ts' -exec rm {} +",
                "src/c.ts-",
            ),
            (
                "find gen -type f -mtime +3 -delete",
                "gen/a.ts- gen/deep/b.js-",
            ),
            (
                "find . -name '*.orig' -delete; find . -empty -delete; find gen | grep x | xargs rm",
                "",
            ),
        ],
    );
}

#[test]
fn the_working_folder_is_known_by_any_name() {
    assert_changes(
        &sandbox(),
        &[
            ("rm \"$PWD/gen/a.ts\"", "gen/a.ts-"),
            (
                "cd gen; here=$(pwd); cd ../src; rm ${here}/a.ts \"${PWD}\"/c.ts",
                "gen/a.ts- src/c.ts-",
            ),
            (
                "top=$(git rev-parse --show-toplevel); cd src; rm $top/gen/a.ts",
                "gen/a.ts-",
            ),
            (
                "cd src && cd - && pushd gen && cd deep && popd && rm gen/a.ts",
                "gen/a.ts-",
            ),
        ],
    );
}

#[test]
fn an_output_option_writes_its_file() {
    assert_changes(
        &sandbox(),
        &[
            ("precept compact -o gen/a.ts --force", "gen/a.ts?"),
            ("precept report --output=gen/a.ts", "gen/a.ts?"),
            ("curl -fsSo gen/a.ts x", "gen/a.ts?"),
            ("wget -qO- x; curl -o /dev/null x; precept compact", ""),
        ],
    );
}

#[test]
fn a_checkout_changes_the_files_that_differ_in_that_revision() {
    let sandbox = sandbox();
    sandbox.commit("one");
    sandbox.git(&["tag", "old"]);
    sandbox.write("src/c.ts", "new\n");
    sandbox.commit("two");
    assert_changes(
        &sandbox,
        &[
            ("git checkout old -- .", "src/c.ts=c c"),
            ("git restore --source HEAD~1 src/c.ts gen", "src/c.ts=c c"),
            ("git checkout unfetched -- gen/a.ts", "gen/a.ts?"),
            ("git restore gen/a.ts; git checkout old -- gen", ""),
            ("git show HEAD:gen/a.ts > gen/a.ts", ""),
        ],
    );
}

#[test]
fn a_long_run_of_appends_is_checked_and_too_many_files_are_reported() {
    let rules = "[A] No.\n  Forbid-text: `TODO`\n";
    let sandbox = Sandbox::without_git(&[(".precept/rules.md", rules)]);
    let bash = |line: String| sandbox.before_tool("Bash", json!({"command": line}));
    let appends = format!("echo {} >> a.ts\n", "x".repeat(60)).repeat(4000);
    assert!(bash(appends + "echo TODO >> a.ts").is_denied());
    let files = (0..5100)
        .map(|number| format!(" {number}"))
        .collect::<String>();
    assert!(
        bash(format!("touch{files}"))
            .to_user
            .contains("only part of a command")
    );
    assert!(bash("rm a; echo 'b".into()).to_user.contains("line 1"));
}
