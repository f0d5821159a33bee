//! The versions in a Maven or Gradle build.

use roxmltree::{Document, Node};

use super::manifests::{Declared, quoted};
use super::range::Dialect::{Exact, Plugin};

/// The XML parser recurses, so a file that may nest deeper is not read.
const MAX_DEPTH: usize = 64;
const JAVA_PROPERTIES: [&str; 3] = [
    "maven.compiler.release",
    "maven.compiler.source",
    "maven.compiler.target",
];
const JAVA_SETTINGS: [&str; 3] = [
    "JavaLanguageVersion.of(",
    "JavaVersion.VERSION_",
    "jvmToolchain(",
];

pub fn pom(text: &str) -> Vec<Declared> {
    let Some(document) = parse(text) else {
        return Vec::new();
    };
    let mut declared = Vec::new();
    for node in document.descendants().filter(Node::is_element) {
        let tag = node.tag_name().name();
        let is_property = node
            .parent()
            .is_some_and(|parent| parent.has_tag_name("properties"));
        let pair = match is_property {
            true if JAVA_PROPERTIES.contains(&tag) => Some("java").zip(node.text()),
            true => tag
                .strip_suffix(".version")
                .or(tag.strip_suffix("-version"))
                .zip(node.text()),
            false => child(node, "artifactId").zip(child(node, "version")),
        };
        // A variable's property is read on its own.
        if let Some((name, written)) = pair.filter(|(_, written)| !written.contains('$')) {
            declared.push(declare(name, written.trim()));
            // People give a plugin's version under the name of its tool.
            let tool = name.strip_suffix("-maven-plugin").or(name
                .strip_prefix("maven-")
                .and_then(|rest| rest.strip_suffix("-plugin")));
            declared.extend(tool.map(|tool| (tool.to_owned(), written.trim().to_owned(), Plugin)));
        }
    }
    declared
}

pub fn own_version(text: &str) -> Option<String> {
    child(parse(text)?.root_element(), "version").map(str::to_owned)
}

fn parse(text: &str) -> Option<Document<'_>> {
    let mut depth: usize = 0;
    for tag in text.split('<').skip(1) {
        let is_empty = tag
            .split('>')
            .next()
            .is_some_and(|inside| inside.ends_with('/'));
        match tag.bytes().next() {
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'!' | b'?') => {}
            _ => depth += usize::from(!is_empty),
        }
        if depth > MAX_DEPTH {
            return None;
        }
    }
    Document::parse(text).ok()
}

fn child<'a>(node: Node<'a, '_>, tag: &str) -> Option<&'a str> {
    node.children()
        .find(|child| child.has_tag_name(tag))?
        .text()
}

pub fn gradle(text: &str) -> Vec<Declared> {
    let declared = |line: &str| {
        if let Some((_, rest)) = JAVA_SETTINGS
            .iter()
            .find_map(|setting| line.split_once(setting))
        {
            let number = rest.trim_end_matches([')', ' ', '}']);
            return Some(declare("java", &number.replace('_', ".")));
        }
        let strings: Vec<&str> = quoted(line).collect();
        match strings[..] {
            ["jvm", written] if line.contains("kotlin") => Some(declare("kotlin", written)),
            [plugin, written] if line.contains(" version ") => Some(declare(plugin, written)),
            [coordinates] => match coordinates.split(':').collect::<Vec<_>>()[..] {
                [_, artifact, written] => Some(declare(artifact, written)),
                _ => None,
            },
            _ => None,
        }
    };
    text.lines().filter_map(declared).collect()
}

/// Java 8 calls itself 1.8.
fn declare(name: &str, written: &str) -> Declared {
    let short = written.strip_prefix("1.").filter(|_| name == "java");
    let written = short.map_or_else(|| written.to_owned(), |short| format!("{short}|{written}"));
    (name.to_owned(), written, Exact)
}
