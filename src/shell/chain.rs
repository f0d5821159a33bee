//! Flattens a statement into stages joined by `&&`, `||` and `|`.
//!
//! The grammar nests these by its own convenience: a redirect wraps the whole list before it.
//! A flat list restores the shell's reading.

use tree_sitter::Node;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Joint {
    And,
    Or,
    Pipe,
}

pub struct Stage<'t> {
    /// How it joins the stage before it.
    pub joint: Joint,
    /// Absent for a bare redirect.
    pub body: Option<Node<'t>>,
    pub redirects: Vec<Node<'t>>,
}

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

pub fn stages(statement: Node<'_>) -> Vec<Stage<'_>> {
    let mut stages: Vec<Stage> = Vec::new();
    let mut joint = Some(Joint::And);
    let mut pending = vec![statement];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "list" | "pipeline" | "redirected_statement" => {
                pending.extend(children(node).into_iter().rev());
            }
            "&&" => joint = Some(Joint::And),
            "||" => joint = Some(Joint::Or),
            "|" | "|&" => joint = Some(Joint::Pipe),
            "comment" => {}
            "file_redirect" | "herestring_redirect" => {
                if let Some(joint) = joint.take() {
                    stages.push(Stage {
                        joint,
                        body: None,
                        redirects: Vec::new(),
                    });
                }
                if let Some(stage) = stages.last_mut() {
                    stage.redirects.push(node);
                }
            }
            _ => stages.push(Stage {
                joint: joint.take().unwrap_or(Joint::And),
                body: Some(node),
                redirects: Vec::new(),
            }),
        }
    }
    stages
}
