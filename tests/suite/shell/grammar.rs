//! Every command of a line is found, whatever stands around it.

use precept::shell::{Phrase, Script};

/// Valid bash or zsh that is easy to misread.
const ODD: &[&str] = &[
    "grep -c foo$|wc",
    "cat <> f",
    r"if [ a \> b ]; then :; fi",
    r"[ \( -f a -o -f b \) -a -d c ]",
    "[ -f a",
    "ls !(a|b c) *(.) @(x)",
    "for a in b; { :; }",
    "for a do :; done",
    "for ((;;)) { break; }",
    "if a; then (b) fi",
    "while a; do { b; } done < f | sort",
    "case $1 in (a|b) ;; c) x ;& *) y$;; esac",
    "x=$(case a in a) echo b;; esac)",
    "function a-b { c$|d; }",
    "f() ( a$|b )",
    "echo ${(f)a} ${a:h} ${a[(r)b]} ${=a}",
    "echo $[1+2] $((a[1]<<2)) $(( $(a) )) $",
    "echo \"a$\" \"$(b$)\" \"${c:-'d'}\" '$(' $'\\''",
    "[[ a =~ ^(b|c d)$ && e > f ]] && g$|h",
    "declare -A a=([b]=c [d e]=f) g$",
    "exec {fd}>f 3<&- 4<>g",
    "a=1 b=2 >f",
    "a >f 2>&1 b |& c &>>d",
    "<<<a b",
    "time { a; }",
    "! ! a",
    "coproc a { b; }",
    "select a in b; do :; done",
    "echo a#b ] [ { } = a==b ~+ %1 ^a $#a",
    r"echo a\  \  b `c \`d\``",
    "diff <(a$|b) >(c) <()",
    "cat <<A <<'B' | c$|d\n$(e)\nA\n)\nB\n:",
    "for x (a b) echo $x",
    "a | b | c\nd > f",
    "a=1 b=2 >f\n:",
    "echo `a` `b` ${c#d e: }",
    "a=(b # it's\n c) d=()",
    "git commit -m \"$(cat <<'E'\n1) don't \"\nE\n)\"",
    "((a) | b); ((c < 2))",
    "echo $( # it's\n a)",
    "echo é$ 名$|c",
];

#[test]
fn odd_syntax_hides_no_command_before_or_after_it() {
    let stash = Phrase::new("git stash");
    let mut hidden = Vec::new();
    for odd in ODD {
        assert!(
            !stash.is_in(&format!("{odd}; echo 'a; git stash' # git stash")),
            "{odd}"
        );
        for line in [
            format!("{odd}; git stash"),
            format!("{odd}\n\\git stash > log"),
            format!("git stash && {odd}"),
            format!("if a; then\n{odd}\nelse b=$(git stash); fi"),
        ] {
            if !stash.is_in(&line) || Script::parse(&line).unreadable_line.is_some() {
                hidden.push(line);
            }
        }
    }
    assert!(hidden.is_empty(), "{hidden:#?}");
}

#[test]
fn a_test_writes_nothing_and_a_redirect_has_its_line_and_folder() {
    let script = Script::parse("[[ a > b ]] && c$|d\nf=x; cd sub &&\n  echo \"${f}\" > $f.ts");
    let writers: Vec<_> = (script.commands.iter())
        .flat_map(|command| {
            command
                .redirects
                .iter()
                .map(move |redirect| (command, redirect))
        })
        .collect();
    let [(command, redirect)] = writers[..] else {
        panic!("{writers:?}");
    };
    assert_eq!(
        (command.line, command.folder.as_deref()),
        (3, Some("sub".as_ref()))
    );
    assert_eq!(
        (&*redirect.target.text, redirect.text.as_deref()),
        ("x.ts", Some("x\n"))
    );
}

#[test]
fn what_is_not_shell_is_noted_by_its_line() {
    let script = Script::parse("git stash\necho 'never closed");
    assert_eq!(script.unreadable_line, Some(2));
    assert_eq!(script.commands[0].text(), "git stash");
}

#[test]
fn wrappers_are_seen_through() {
    let stash = Phrase::new("git stash");
    for line in [
        "rtk git stash",
        "rtk proxy git stash",
        "mise exec node@20 -- git stash",
        "mise x -c 'git stash'",
        "nix develop .#ci -c git stash",
        "nix-shell -p git --run 'git stash'",
        "devbox run -- git stash",
        "op run --env-file a -- git stash",
        "flock -w 3 lock git stash",
        "flock lock -c 'git stash'",
        "env -S 'git stash'",
        "git submodule foreach --quiet 'git stash'",
        "echo stash | xargs -I {} git {}",
        "micromamba run -n a git stash",
    ] {
        assert!(stash.is_in(line), "{line}");
    }
    for line in [
        "mise run say -- git stash",
        "command -v git stash",
        "bun -e 'git' stash",
    ] {
        assert!(!stash.is_in(line), "{line}");
    }
}
