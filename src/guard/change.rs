//! One file, before and after a tool call or a commit.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;

use crate::store::Project;
use crate::sys::{paths, text};

/// What is at a path.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Absent,
    Text(String),
    /// A folder, a binary or oversized file, or text that the call does not spell out.
    Unknown,
}

impl Content {
    /// Reads leniently: a stray byte in a legacy file must not hide the uses that it already has.
    pub fn of(bytes: &[u8]) -> Self {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        match bytes.len() as u64 > text::MAX_FILE_BYTES || text.contains('\0') {
            true => Self::Unknown,
            false => Self::text(text.into_owned()),
        }
    }

    pub fn text(text: String) -> Self {
        match text.len() as u64 > text::MAX_FILE_BYTES {
            true => Self::Unknown,
            false if text.contains('\r') => Self::Text(text.replace("\r\n", "\n")),
            false => Self::Text(text),
        }
    }

    pub fn read(path: &Path) -> Self {
        match path.metadata() {
            Ok(file) if file.is_file() && file.len() <= text::MAX_FILE_BYTES => {
                std::fs::read(path).map_or(Self::Unknown, |bytes| Self::of(&bytes))
            }
            Ok(_) => Self::Unknown,
            Err(_) => Self::Absent,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Change {
    /// From the project's root, with forward slashes. Empty for a file outside the project.
    pub path: String,
    pub location: PathBuf,
    pub new: Content,
    /// The file comes from elsewhere as it is, so nothing in it is new.
    pub is_move: bool,
    /// Git saw it renamed: its old text is the old file's, but the path is new.
    is_renamed: bool,
    /// The project that reading the file must not lead out of. `None` for the user's own store.
    boundary: Option<PathBuf>,
    old: OnceCell<Content>,
    linked: OnceCell<Option<String>>,
}

impl Change {
    /// A change to what is now on disk at `location`, an absolute path.
    pub fn at(project: &Project, location: &Path) -> Self {
        let path = project.relative(&location.to_string_lossy());
        let layer = project
            .layers
            .iter()
            .find(|layer| location.starts_with(&layer.folder));
        Self {
            location: path.as_ref().map_or_else(
                || paths::normalize(location),
                |path| project.root.join(path),
            ),
            path: path.unwrap_or_default(),
            new: Content::Unknown,
            is_move: false,
            is_renamed: false,
            boundary: layer.map_or_else(
                || Some(project.root.clone()),
                |layer| layer.boundary.clone(),
            ),
            old: OnceCell::new(),
            linked: OnceCell::new(),
        }
    }

    /// A change whose two sides are known, to `path` from `root`.
    pub fn between(root: &Path, path: &str, old: Content, new: Content) -> Self {
        Self {
            path: path.to_owned(),
            location: root.join(path),
            new,
            is_move: false,
            is_renamed: false,
            boundary: None,
            old: old.into(),
            linked: OnceCell::new(),
        }
    }

    /// The same change with its path counted from `root`, if it is beneath that.
    pub fn seen_from(&self, root: &Path) -> Option<Cow<'_, Self>> {
        let path = paths::relative(root, &self.location)?;
        Some(match path == self.path {
            true => Cow::Borrowed(self),
            false => Cow::Owned(Self {
                path,
                linked: OnceCell::new(),
                ..self.clone()
            }),
        })
    }

    /// The file that is really changed, when links are followed, from the root that `path` counts from.
    pub fn linked(&self, root: &Path) -> Option<String> {
        let follow = || paths::relative(&paths::real(root), &paths::real(&self.location));
        self.linked.get_or_init(follow).clone()
    }

    pub fn renamed(self, is_renamed: bool) -> Self {
        Self { is_renamed, ..self }
    }

    /// Read when first needed: most calls are judged without it.
    pub fn old(&self) -> &Content {
        self.old.get_or_init(|| match &self.boundary {
            Some(root) if paths::inside(root, &self.location).is_err() => Content::Unknown,
            _ => Content::read(&self.location),
        })
    }

    pub fn before(&self) -> Option<&str> {
        self.old().as_text()
    }

    /// The new text, when there is new text to judge.
    pub fn after(&self) -> Option<&str> {
        self.new
            .as_text()
            .filter(|_| !self.is_move && self.is_in_project())
    }

    pub fn is_in_project(&self) -> bool {
        !self.path.is_empty()
    }

    pub fn creates(&self) -> bool {
        self.new != Content::Absent && (self.is_renamed || *self.old() == Content::Absent)
    }

    pub fn removes(&self) -> bool {
        self.new == Content::Absent
    }

    /// Whether there was a file whose text cannot be read, so that nothing can be called new.
    pub fn has_unknown_past(&self) -> bool {
        *self.old() == Content::Unknown
    }
}
