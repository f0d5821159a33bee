//! What is known of a command besides its words.

use precept::guard::line::Line;
use precept::shell::effects::{self, Effect};
use precept::shell::git::Branch;
use precept::shell::{Script, Shown, reads};
use precept::store::Project;

use crate::support::Sandbox;

#[test]
fn a_command_is_spelled_out_with_its_variables_and_input() {
    let script = Script::parse("A=1 sudo psql -q <<E\ndrop table a;\nE");
    assert_eq!(
        script.commands[1].spelled_out(),
        "A=1 psql -q\ndrop table a;\n"
    );
}

#[test]
fn options_move_the_folder_of_their_own_command_alone() {
    for (line, folders) in [
        ("cd a && git -C b switch -C c; ls", ",a/b,a"),
        ("pnpm -C web exec tsc > log", "web,web,"),
        ("env -C a sh -c 'ls'; ls", "a,a,a,"),
    ] {
        let commands = Script::parse(line).commands.into_iter();
        let got: Vec<_> = commands
            .map(|command| command.folder.unwrap().to_string_lossy().replace('\\', "/"))
            .collect();
        assert_eq!(got.join(","), folders, "{line}");
    }
}

#[test]
fn a_pipe_shows_as_much_as_its_narrowest_stage() {
    for (line, shown) in [
        ("make | tee log", Shown::Whole),
        ("make 2>&1 | tee log | tail -5", Shown::End),
        ("make | grep a | tail", Shown::Part),
        ("make | tail > log", Shown::Hidden),
        ("a=$(make)", Shown::Hidden),
    ] {
        assert_eq!(Script::parse(line).commands[0].shown, shown, "{line}");
    }
}

#[test]
fn printed_and_searched_files_are_told_from_patterns() {
    for (line, files) in [
        ("head -n 3 a b", "a b"),
        ("grep -n -A 2 .env a", "a"),
        ("rg -e x -g '*.rs' src", "src"),
        ("sed -n 1,5p a", "a"),
        ("git show HEAD:a", "a"),
        ("tr a b < c", "c"),
        ("grep -q x a; ls a; sed -i s/a/b/ a; wc a", ""),
    ] {
        let commands = Script::parse(line).commands;
        let got: Vec<_> = commands.iter().flat_map(reads::of).collect();
        assert_eq!(got.join(" "), files, "{line}");
        assert!(reads::are_possible(line));
    }
}

#[test]
fn a_restore_says_which_revision_it_takes() {
    for (line, revision) in [
        ("git restore a.ts", None),
        ("git checkout a.ts", None),
        ("git checkout HEAD -- a.ts", None),
        ("git checkout v1.2 a.ts", Some("v1.2")),
        ("git restore -s main a.ts", Some("main")),
    ] {
        let (script, path) = (Script::parse(line), "a.ts");
        assert_eq!(
            effects::of(&script.commands[0]),
            [Effect::Restore { path, revision }],
            "{line}"
        );
    }
    for line in [
        "git restore --staged a.ts",
        "git checkout main",
        "git checkout -b a main",
    ] {
        assert_eq!(effects::of(&Script::parse(line).commands[0]), [], "{line}");
    }
}

#[test]
fn only_known_programs_write_nothing_unseen() {
    for line in [
        "./make.sh",
        "npm run gen",
        "git pull",
        "curl x > a.ts",
        "ls | xargs prettier -w",
    ] {
        assert!(may_write_unseen(line), "{line}");
    }
    for line in [
        "git status && timeout 5 rg x 2>/dev/null | head",
        "echo a > b; rm c",
    ] {
        assert!(!may_write_unseen(line), "{line}");
    }
}

#[test]
fn a_command_acts_on_the_branch_that_the_line_leads_to() {
    let sandbox = Sandbox::new(&[("src/a", ""), ("inner/.git", "")]);
    let project = Project::without_user_layer(&sandbox.root, Some(&sandbox.root), None);
    let named = |name: &str| Branch::Named(name.to_owned());
    for (text, branch) in [
        ("git checkout -b feat && git commit", named("feat")),
        ("git -c a=b switch main; cd src; git commit", named("main")),
        ("git checkout src && git commit", Branch::CheckedOut),
        ("git -C inner switch main && git commit", Branch::CheckedOut),
        ("git checkout - && git commit", Branch::Unknown),
        (
            "git worktree add ../w -b fix && git -C ../w commit",
            named("fix"),
        ),
        ("git push origin +HEAD:refs/heads/main", named("main")),
        (
            "git switch -c feat && git push -u origin HEAD",
            named("feat"),
        ),
    ] {
        let line = Line::new(&project, text);
        assert_eq!(
            line.branches(line.script.commands.len() - 1),
            [branch],
            "{text}"
        );
    }
}

fn may_write_unseen(line: &str) -> bool {
    let script = Script::parse(line);
    script.unread().is_some() || script.unseen_writers().next().is_some()
}
