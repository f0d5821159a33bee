//! Paths within a project, as text with forward slashes. The project's root is the empty path.

pub fn extension(path: &str) -> Option<&str> {
    let (stem, extension) = file_name(path).rsplit_once('.')?;
    (!stem.is_empty()).then_some(extension)
}

/// Whether the name is that of a document, as against code, data or settings.
pub fn is_document(path: &str) -> bool {
    let is_known =
        |own: &str| super::words::listed("md mdx mdc markdown txt rst adoc", &own.to_lowercase());
    extension(path).is_some_and(is_known)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder that holds `path`; empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders above `path`, from the nearest to the empty one.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |step| (!step.is_empty()).then(|| parent(step))).skip(1)
}

/// Whether `path` lies beneath `folder`. Everything lies beneath the empty one.
pub fn is_beneath(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.starts_with('/'))
}

/// `path` as seen from the root, given the `folder` that it counts from; `None` if it leaves.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// `path` as seen from `folder`.
pub fn seen_from(folder: &str, path: &str) -> String {
    let (mut folder, mut steps) = (folder, String::new());
    while !is_beneath(path, folder) {
        steps.push_str("../");
        folder = parent(folder);
    }
    steps + path[folder.len()..].trim_start_matches('/')
}
