//! Maven and MSBuild project files.

use roxmltree::{Document, Error, Node, ParsingOptions};

use super::entries::Lines;
use super::facts::Facts;
use super::range::Dialect::{Exact, Plugin};
use super::{Parsed, SyntaxError};
use crate::store::ecosystem::Ecosystem::{DotNet, Jvm};
use crate::sys::text::line_at;
use crate::sys::words::listed;

/// The parser recurses, so deeper nesting than this is refused first.
const MAX_DEPTH: usize = 200;
const JAVA_PROPERTIES: &str = "maven.compiler.release maven.compiler.source maven.compiler.target";

/// `None` for a file that its own tool may accept, though this cannot read it.
fn parse(text: &str) -> Result<Option<Document<'_>>, SyntaxError> {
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
            return Ok(None);
        }
    }
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    // Maven allows blank lines before the declaration.
    match Document::parse_with_options(text.trim_start(), options) {
        Ok(document) => Ok(Some(document)),
        // Maven knows HTML's entities, and lets a prefix go undeclared.
        Err(Error::UnknownEntityReference(..) | Error::UnknownNamespace(..)) => Ok(None),
        Err(error) => Err(SyntaxError {
            line: error.pos().row as usize + line_at(text, blanks(text)) - 1,
            message: error.to_string(),
        }),
    }
}

fn blanks(text: &str) -> usize {
    text.len() - text.trim_start().len()
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children()
        .find(|child| child.tag_name().name() == name)
}

fn text_of<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    child(node, name)?.text().map(str::trim)
}

pub fn maven(text: &str, facts: &mut Facts) -> Parsed {
    let Some(document) = parse(text)? else {
        return Ok(());
    };
    let (root, lines) = (document.root_element(), Lines::of(text));
    facts.own_name = text_of(root, "artifactId").map(str::to_owned);
    facts.own_version = text_of(root, "version").map(str::to_owned);
    for node in root.descendants().filter(Node::is_element) {
        let tag = node.tag_name().name();
        if node
            .parent()
            .is_some_and(|parent| parent.tag_name().name() == "properties")
        {
            let java = listed(JAVA_PROPERTIES, tag).then_some("java");
            let name = java
                .or(tag.strip_suffix(".version"))
                .or(tag.strip_suffix("-version"));
            maven_pin(name, node.text(), facts);
        } else if let Some(artifact) = child(node, "artifactId") {
            let name = artifact.text().map(str::trim);
            maven_pin(name, text_of(node, "version"), facts);
            if listed("dependency plugin path annotationProcessorPath", tag) {
                let group = text_of(node, "groupId").unwrap_or("");
                let line = lines.at(blanks(text) + artifact.range().start);
                facts.dependency(Jvm, &format!("{group}:{}", name.unwrap_or("")), line);
            }
        }
    }
    Ok(())
}

fn maven_pin(name: Option<&str>, version: Option<&str>, facts: &mut Facts) {
    // A variable's property is read on its own.
    let Some((name, version)) = name.zip(version.filter(|version| !version.contains('$'))) else {
        return;
    };
    facts.pin(name, version, Exact);
    // People give a plugin's version under the name of its tool.
    let official = name
        .strip_prefix("maven-")
        .and_then(|rest| rest.strip_suffix("-plugin"));
    if let Some(tool) = name.strip_suffix("-maven-plugin").or(official) {
        facts.pin(tool, version, Plugin);
    }
}

pub fn msbuild(text: &str, facts: &mut Facts) -> Parsed {
    let (document, lines) = (parse(text)?, Lines::of(text));
    for node in document.iter().flat_map(Document::descendants) {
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
            facts.dependency(DotNet, name, lines.at(blanks(text) + node.range().start));
        }
    }
    Ok(())
}
