//! Judges drawn directory trees. Of a missing folder, only the folder is reported.

use super::Suspect;
use super::mentions::is_transient;
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::drawing::Drawing;
use crate::audit::reading::paths::{has_file_name, is_placeholder, is_source};
use crate::audit::reading::wording::Doubt;
use crate::history::Deletion;
use crate::sys::relative::{is_beneath, join};
use crate::tree::path_set::Entry;

/// Of many folders with one name, only so many are tried as the top of a drawing.
const MAX_ANCHORS: usize = 30;
const MIN_REAL_FILES: usize = 5;

pub(super) fn suspects<'a>(audit: &'a Audit<'_>, document: &'a Document) -> Vec<Suspect<'a>> {
    let mut suspects = Vec::new();
    for drawing in &document.reading().drawings {
        let names = drawing
            .nodes
            .iter()
            .map(|node| &document.text[node.span.clone()]);
        let files: Vec<&str> = names.filter(|name| has_file_name(name)).collect();
        let real = files
            .iter()
            .filter(|name| audit.tree.named(name).next().is_some())
            .count();
        let mut judge = Judge {
            is_mostly_true: real >= MIN_REAL_FILES && real * 3 >= files.len() * 2,
            audit,
            document,
            drawing,
            suspects: &mut suspects,
        };
        judge.judge_tops();
    }
    suspects
}

struct Judge<'a, 'b, 'c> {
    audit: &'a Audit<'b>,
    document: &'a Document,
    drawing: &'a Drawing,
    /// The project has most of the files that it names, so it is no plan and no sketch.
    is_mostly_true: bool,
    suspects: &'c mut Vec<Suspect<'a>>,
}

impl<'a> Judge<'a, '_, '_> {
    fn written(&self, node: usize) -> &'a str {
        &self.document.text[self.drawing.nodes[node].span.clone()]
    }

    fn name(&self, node: usize) -> &'a str {
        self.written(node)
            .trim_start_matches("./")
            .trim_matches('/')
    }

    fn judge_tops(&mut self) {
        let scope = self.document.scope.clone();
        let mut loose = Vec::new();
        for &top in &self.drawing.tops {
            let (name, children) = (self.name(top), &self.drawing.nodes[top].children);
            let is_outside = self.written(top).starts_with(['~', '$'])
                || self.written(top).starts_with('/') && name.contains('/')
                || name != "."
                    && join(&scope, name).is_some_and(|path| self.audit.tree.is_ignored(&path));
            let own = join(&scope, name).filter(|path| self.is_or_was(path));
            let roots = [scope.clone(), String::new()]
                .into_iter()
                .filter(|_| !name.contains('/'));
            let named = self.folders_named(name, "").chain(roots);
            match self.best_folder(own.iter().cloned().chain(named), children) {
                _ if is_outside => {}
                // The top is the project's own name, or a folder further down.
                Some(folder) if own.as_ref() != Some(&folder) => {
                    self.judge_children(&folder, children)
                }
                _ => loose.push(top),
            }
        }
        let first = loose.first().map_or("", |top| self.name(*top));
        let above = self.audit.tree.paths.ending_with(first).take(MAX_ANCHORS);
        let above = above.map(|entry| {
            entry.path[..entry.path.len() - first.len()]
                .trim_end_matches('/')
                .to_owned()
        });
        if let Some(folder) =
            self.best_folder([scope, String::new()].into_iter().chain(above), &loose)
        {
            self.judge_children(&folder, &loose);
        }
    }

    fn folders_named(&self, name: &'a str, beneath: &str) -> impl Iterator<Item = String> {
        let paths = self.audit.tree.paths.ending_with(name).take(MAX_ANCHORS);
        let folders =
            paths.filter(move |entry| entry.is_folder && is_beneath(&entry.path, beneath));
        folders.map(|entry| entry.path.clone())
    }

    /// The first of `folders` that holds the most of `nodes`, if that is at least half of them.
    fn best_folder(
        &self,
        folders: impl Iterator<Item = String>,
        nodes: &[usize],
    ) -> Option<String> {
        let held = |folder: &str| {
            let paths = nodes
                .iter()
                .filter_map(|node| join(folder, self.name(*node)));
            paths.filter(|path| self.is_or_was(path)).count()
        };
        let counted = folders.map(|folder| (held(&folder), folder));
        let (count, folder) = counted.min_by_key(|(count, _)| std::cmp::Reverse(*count))?;
        (count > 0 && count * 2 >= nodes.len()).then_some(folder)
    }

    fn is_or_was(&self, path: &str) -> bool {
        self.audit.tree.may_have(path) || self.deletion(path).is_some()
    }

    fn deletion(&self, path: &str) -> Option<&'a Entry<Deletion>> {
        self.audit.history()?.deleted().get(path)
    }

    fn judge_children(&mut self, folder: &str, nodes: &[usize]) {
        let tree = &self.audit.tree;
        let paths: Vec<(usize, String)> = nodes
            .iter()
            .filter_map(|node| Some((*node, join(folder, self.name(*node))?)))
            .collect();
        let real = paths.iter().filter(|(_, path)| tree.may_have(path)).count();
        let is_trusted = self.is_mostly_true || real >= 2 && real * 2 > paths.len();
        for (node, path) in paths {
            let children = &self.drawing.nodes[node].children;
            if tree.may_have(&path) {
                self.audit.depend_on(self.document, &path);
                self.judge_children(&path, children);
                continue;
            }
            let gone = self.deletion(&path);
            // Drawings leave out levels, such as a Java package.
            let deeper = self.folders_named(self.name(node), folder).next();
            match deeper.filter(|_| gone.is_none()) {
                Some(deeper) => self.judge_children(&deeper, children),
                None if self.drawing.nodes[node].doubt > Doubt::Framed && gone.is_none() => {}
                None => {
                    let is_false = self.judge_absent(node, &path, gone, is_trusted);
                    if !is_false
                        && self.is_mostly_true
                        && gone.is_none()
                        && !is_placeholder(self.name(node))
                        && !is_transient(&path)
                    {
                        self.judge_children(&path, children);
                    }
                }
            }
        }
    }

    /// Returns whether the node is false.
    fn judge_absent(
        &mut self,
        node: usize,
        path: &str,
        gone: Option<&'a Entry<Deletion>>,
        is_trusted: bool,
    ) -> bool {
        let (tree, name) = (&self.audit.tree, self.name(node));
        let own = &self.drawing.nodes[node];
        let is_plain = own.doubt <= Doubt::Framed && !is_placeholder(name);
        let is_false = match (gone, self.audit.history()) {
            (Some(gone), Some(history)) => {
                let line = self.document.line_around(own.span.start);
                is_plain || history.said_before(gone, &self.document.file, line)
            }
            _ => {
                is_plain
                    && own.doubt == Doubt::None
                    && is_trusted
                    && (has_file_name(name) || self.written(node).ends_with('/'))
                    && !is_transient(name)
                    && tree.paths.resembling(name).next().is_none()
            }
        };
        let is_false = is_false && own.doubt != Doubt::Strong && !tree.is_ignored(path);
        if is_false {
            self.suspects.push(Suspect {
                document: self.document,
                span: own.span.clone(),
                may_be_made: gone.is_none() && !is_source(path),
                path: path.to_owned(),
                gone,
                base: None,
                passage: self.drawing.passage,
            });
        }
        is_false
    }
}
