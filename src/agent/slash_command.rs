//! What a slash command or a skill tells the model to do. No hook's payload has that text.

use std::path::Path;

use crate::store::Project;
use crate::sys::{paths, text};

/// The name of the command that a prompt runs.
pub fn typed_in(prompt: &str) -> Option<&str> {
    prompt.split_whitespace().next()?.strip_prefix('/')
}

/// The text of the project's or the user's command or skill. `a:b` is `b` in the folder `a`.
pub fn body(project: &Project, name: &str) -> Option<String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_:.".contains(letter);
    if !name.chars().all(is_plain) || name.contains("..") || name.starts_with(':') {
        return None;
    }
    let name = name.replace(':', "/");
    let files = [
        format!("skills/{name}/SKILL.md"),
        format!("commands/{name}.md"),
    ];
    let folders = project.cwd.ancestors();
    let folders = folders.take_while(|folder| folder.starts_with(project.top()));
    let own = folders.flat_map(|folder| {
        let inside = |file| paths::inside(project.top(), folder.join(".claude").join(file)).ok();
        files.iter().filter_map(inside)
    });
    let users = paths::claude_folder().into_iter();
    let users = users.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
    own.chain(users)
        .find_map(|file| text::read(Path::new(&file)).ok()?)
}
