use precept::markdown::{FrontMatter, Kind, Outline};

const PAGE: &str = "---\ntitle: 'It''s'\n---\n# Top\n\nNever:\n\n- **Push** to `main`\n  - or ~~tag~~ [it](a.md)\n\n\
    ## Inner\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n# Next\n";

#[test]
fn a_passage_knows_its_words_its_bytes_and_what_introduces_it() {
    let outline = Outline::of(PAGE);
    let plain = |place: usize| outline.passages[place].plain();
    let (outer, inner) = (&outline.passages[2], &outline.passages[3]);
    assert_eq!((outer.line, outer.depth, inner.depth), (8, 1, 2));
    assert_eq!(outer.bold_start.as_deref(), Some("Push"));
    assert_eq!(&PAGE[outer.code[0].clone()], "main");
    assert_eq!(&PAGE[inner.links[0].clone()], "a.md");
    assert!(PAGE[outer.whole.clone()].trim_end().ends_with("(a.md)"));
    assert_eq!(inner.text, "or  it");
    let enclosing: Vec<String> = outline.enclosing(3).map(plain).collect();
    assert_eq!(enclosing, ["Push to main", "Never:", "Top"]);
    assert_eq!(outline.section(0).len(), 6);
    let [header, row] = outline.section(4) else {
        panic!("{outline:?}");
    };
    assert!(header.is_header && !row.is_header && row.kind == Kind::Row);
    assert_eq!(row.text, "1\t2\t");
}

#[test]
fn front_matter_counts_only_at_the_start() {
    let matter = FrontMatter::split(PAGE).0.unwrap();
    assert_eq!(matter.keys().get("title"), Some("It's"));
    assert_eq!(matter.yaml().unwrap()["title"].as_str(), Some("It's"));
    let later = Outline::of("First\n\n---\nSecond\n\n---\n");
    assert_eq!(later.passages.len(), 2);
}
