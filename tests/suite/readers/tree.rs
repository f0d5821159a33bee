use precept::tree::search::Finder;
use proptest::prelude::*;

proptest! {
    #![proptest_config(crate::support::seeded())]

    #[test]
    fn the_finder_sees_each_place_of_each_word(words in prop::collection::vec("[abé]{1,4}", 1..6), text in "[abé ]{0,30}") {
        let words = words.iter().map(String::as_str).collect();
        let finder = Finder::of(&words).unwrap();
        let mut found: Vec<_> = finder.find(text.as_bytes()).map(|(word, span)| (span.start, word)).collect();
        let places = text.char_indices().flat_map(|(at, _)| words.iter().map(move |word| (at, *word)));
        let mut expected: Vec<_> = places.filter(|(at, word)| text[*at..].starts_with(word)).collect();
        found.sort_unstable();
        expected.sort_unstable();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn each_commits_changes_are_those_that_git_lists() {
    let sandbox = crate::support::Sandbox::new(&[
        ("app/a", "1"),
        ("app/b/c", "2"),
        ("app/b.c", "3"),
        ("other", "4"),
    ]);
    sandbox.commit("one");
    sandbox.git(&["rm", "-qr", "app/a", "app/b", "other"]);
    sandbox.write("app/a/b", "a file becomes a folder");
    sandbox.write("app/b", "and a folder a file");
    sandbox.commit("two");
    let checkout = precept::sys::git::Checkout::around(&sandbox.root).unwrap();
    let repository =
        precept::sys::git::Repository::open(&checkout, &sandbox.root.join("app")).unwrap();
    let head = repository.head().unwrap();
    for step in repository.commits(head, None).unwrap() {
        let listed = sandbox.git(&[
            "show",
            "--format=",
            "--name-only",
            "--no-renames",
            "--relative=app",
            &step.commit.to_string(),
        ]);
        let mut changed: Vec<_> = repository
            .changes_of(step)
            .into_iter()
            .map(|own| own.path)
            .collect();
        changed.sort();
        assert_eq!(changed, listed.lines().collect::<Vec<_>>());
    }
    let text = repository
        .id_at(head, "b")
        .and_then(|file| repository.text(file));
    assert_eq!(text.as_deref(), Some("and a folder a file"));
    assert_eq!(repository.id_at(head, "b/c"), None);
}
