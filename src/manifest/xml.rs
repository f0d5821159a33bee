//! Maven and MSBuild project files.

use roxmltree::{Document, Node};

use super::entries::Lines;
use super::facts::Facts;
use crate::store::ecosystem::Ecosystem::{DotNet, Jvm};

/// The parser recurses, so deeper nesting than this is refused first.
const MAX_DEPTH: usize = 200;

fn parse(text: &str) -> Option<Document<'_>> {
    let mut depth = 0usize;
    for tag in text
        .split('<')
        .skip(1)
        .map(|rest| rest.split('>').next().unwrap_or(rest))
    {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') && !tag.starts_with(['!', '?']) {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return None;
        }
    }
    Document::parse(text).ok()
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children()
        .find(|child| child.tag_name().name() == name)
}

pub fn maven(text: &str, facts: &mut Facts) -> Option<()> {
    let (document, lines) = (parse(text)?, Lines::of(text));
    let is_used = |node: &Node| {
        matches!(
            node.tag_name().name(),
            "dependency" | "plugin" | "path" | "annotationProcessorPath"
        )
    };
    for node in document.descendants().filter(is_used) {
        let Some(artifact) = child(node, "artifactId") else {
            continue;
        };
        let group = child(node, "groupId")
            .and_then(|group| group.text())
            .unwrap_or("");
        let name = format!("{}:{}", group.trim(), artifact.text().unwrap_or("").trim());
        facts.dependency(Jvm, &name, lines.at(artifact.range().start));
    }
    Some(())
}

pub fn msbuild(text: &str, facts: &mut Facts) -> Option<()> {
    let (document, lines) = (parse(text)?, Lines::of(text));
    for node in document.descendants() {
        let name = match node.tag_name().name() {
            "PackageReference"
            | "PackageVersion"
            | "GlobalPackageReference"
            | "Reference"
            | "Using" => node.attribute("Include"),
            "package" => node.attribute("id"),
            _ => None,
        };
        if let Some(name) = name {
            facts.dependency(DotNet, name, lines.at(node.range().start));
        }
    }
    Some(())
}
