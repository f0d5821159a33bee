//! Tells a project's own module from a package of the same name, by looking at the tree.

use std::path::Path;

use crate::manifest;
use crate::source::Language;
use crate::sys::{paths, text};

/// Whether `module`, imported by `file` (a path from `root`), is in the project itself.
pub fn is_own(root: &Path, file: &str, language: Language, module: &str) -> bool {
    let folders = || Path::new(file).ancestors().skip(1);
    let path = |folder: &Path, name: &str| paths::inside(root, folder.join(name)).ok();
    let exists = |folder: &Path, name: &str| path(folder, name).is_some_and(|path| path.exists());
    let nearest =
        |name: &str| folders().find_map(|folder| text::read(&path(folder, name)?).ok()?);
    let first = module.split(['.', '/', ':']).next().unwrap_or(module);
    let declared = |file: &str| manifest::read(file, &nearest(file)?)?.ok()?.own_name;
    match language {
        Language::Python => folders()
            .filter(|folder| !exists(folder, "__init__.py"))
            .any(|folder| {
                [
                    format!("{first}.py"),
                    format!("{first}/__init__.py"),
                    format!("src/{first}/__init__.py"),
                ]
                .iter()
                .any(|name| exists(folder, name) && folder.join(name) != Path::new(file))
            }),
        Language::Go => declared("go.mod").is_some_and(|own| Path::new(module).starts_with(own)),
        Language::Rust => {
            let sibling = |folder: &Path| {
                exists(folder, &format!("{first}.rs"))
                    && folder.join(format!("{first}.rs")) != Path::new(file)
            };
            declared("Cargo.toml").is_some_and(|own| own.replace('-', "_") == first)
                || folders().take(1).any(sibling)
                    && !nearest("Cargo.toml").is_some_and(|manifest| manifest.contains(first))
        }
        Language::Dart => declared("pubspec.yaml").is_some_and(|own| own == first),
        Language::Ruby => folders().any(|folder| exists(folder, &format!("lib/{module}.rb"))),
        Language::JavaScript | Language::TypeScript => {
            module.contains('/')
                && !module.starts_with('@')
                && folders().any(|folder| exists(folder, &format!("src/{first}")))
        }
        _ => false,
    }
}
