//! What becomes of the files that a shell line writes, edits, copies or removes.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::change::{Change, Content};
use super::edits;
use super::line::{Line, MAX_FILES};
use crate::agent::action::{EditKind, FileEdit};
use crate::patch::{self, Hunk};
use crate::shell::effects::{self, Effect, Patch};
use crate::shell::{Command, inline, sed};
use crate::sys::paths;
use crate::tree;

/// One line is followed through this much text.
const MAX_TEXT_BYTES: usize = 64 << 20;

impl Line<'_> {
    /// The files that the line changes, each with the place of the last command to touch it.
    pub fn changes(&self) -> Vec<(usize, Change)> {
        let mut files = Files {
            line: self,
            changes: Vec::new(),
            places: FxHashMap::default(),
            command: 0,
            work: 0,
        };
        for (index, command) in self.script.commands.iter().enumerate() {
            if self.restores(command) {
                continue;
            }
            files.command = index;
            for effect in effects::of(command) {
                files.apply(command, effect);
            }
            for edit in inline::edits(command, |file| files.made(command, file)) {
                files.edit(command, edit);
            }
        }
        files.changes
    }

    /// Whether it is the redirect of `git show HEAD:FILE > FILE`.
    fn restores(&self, command: &Command) -> bool {
        let ([redirect], Some([feeder])) = (
            &command.redirects[..],
            self.script.commands.get(command.fed_by.clone()),
        ) else {
            return false;
        };
        !redirect.appends && feeder.text() == format!("git show HEAD:{}", redirect.target.text)
    }
}

/// The disk, with the line's changes so far laid over it.
struct Files<'l> {
    line: &'l Line<'l>,
    changes: Vec<(usize, Change)>,
    places: FxHashMap<PathBuf, usize>,
    command: usize,
    work: usize,
}

impl Files<'_> {
    fn apply(&mut self, command: &Command, effect: Effect) {
        let line = self.line;
        let named = |word| line.named(command, word).into_iter();
        match effect {
            Effect::Write {
                path,
                text,
                appends,
            } => named(path).for_each(|path| self.write(&path, text, appends)),
            Effect::Remove(path) => named(path).for_each(|path| self.set(&path, Content::Absent)),
            Effect::Restore { revision: None, .. } => {}
            Effect::Restore {
                path,
                revision: Some(revision),
            } => named(path).for_each(|path| self.check_out(revision, &path)),
            Effect::Sed {
                path,
                scripts,
                is_extended,
            } => named(path).for_each(|path| {
                self.rewrite(&path, |text| {
                    // Perl's patterns can match where sed's do not, so it is never taken to be idle.
                    let is_sure = |edited: &String| edited != text || command.program() != "perl";
                    sed::apply(&scripts, is_extended, text).filter(is_sure)
                });
            }),
            Effect::Copy {
                from,
                to,
                into_folder,
                moves,
            } => {
                let Some(to) = line.resolve(command, to) else {
                    return;
                };
                let mut sources = line.named(command, from);
                sources.extend(sources.is_empty().then(|| from.into()));
                for from in sources {
                    let name = from.file_name().filter(|_| into_folder || to.is_dir());
                    self.copy(&from, &name.map_or(to.clone(), |name| to.join(name)), moves);
                }
            }
            Effect::Patch(patch) => self.patch(command, &patch),
        }
    }

    fn patch(&mut self, command: &Command, patch: &Patch) {
        let feeder = self.line.script.commands[command.fed_by.clone()].last();
        let printed = feeder.filter(|feeder| feeder.program() == "cat");
        let file = (patch.file.filter(|file| *file != "-"))
            .or(command.input_file.as_ref().map(|file| file.text.as_str()))
            .or(printed.and_then(|cat| cat.arguments().subcommand()));
        let text = match file.and_then(|file| self.line.resolve(command, file)) {
            // A patch is often kept outside the project.
            Some(file) if !self.places.contains_key(&file) => Content::read(&file),
            Some(file) => self.content(&file),
            None => {
                let last_word = command.words.last().map(|word| word.text.clone());
                Content::text(command.input.clone().or(last_word).unwrap_or_default())
            }
        };
        let text = text.as_text().unwrap_or("");
        let mut folder = self.line.acts_in(command);
        // The paths in git's own diffs start at the top of the work tree.
        if command.program() == "git" && text.contains("diff --git ") {
            let top = folder.ancestors().find(|top| top.join(".git").exists());
            folder = top.unwrap_or(&folder).to_owned();
        }
        let mut edits =
            FileEdit::of_patch(&folder.join(patch.beneath), patch::parse(text, patch.strip));
        if edits.is_empty() && patch.target.is_some() {
            edits.push(FileEdit {
                path: PathBuf::new(),
                kind: EditKind::Unknown,
            });
        }
        for mut edit in edits {
            edit.path = patch.target.map_or(edit.path, PathBuf::from);
            if patch.is_reversed {
                edit.kind = EditKind::Unknown;
            }
            self.edit(command, edit);
        }
    }

    fn edit(&mut self, command: &Command, edit: FileEdit) {
        let resolve = |path: &Path| self.line.resolve(command, &path.to_string_lossy());
        let Some(path) = resolve(&edit.path) else {
            return;
        };
        match edit.kind {
            EditKind::Write(text) => self.write(&path, Some(&text), false),
            EditKind::Insert(text) => self.write(&path, Some(&text), true),
            EditKind::Delete => self.set(&path, Content::Absent),
            EditKind::Move(to) => match resolve(&to) {
                Some(to) => self.copy(&path, &to, true),
                None => self.set(&path, Content::Absent),
            },
            EditKind::Replace(all) => self.rewrite(&path, |text| {
                all.iter().try_fold(text.to_owned(), edits::replace)
            }),
            // The programs that apply a patch fit it more loosely; its hunks still show what is new.
            EditKind::Patch(hunks) => self.rewrite(&path, |text| {
                let added = || {
                    hunks
                        .iter()
                        .fold(text.to_owned(), |text, hunk| text + &added_lines(hunk))
                };
                Some(patch::apply(text, &hunks).unwrap_or_else(added))
            }),
            EditKind::Cell(_) | EditKind::Unknown => self.set(&path, Content::Unknown),
        }
    }

    /// Takes the files at `path` from another revision. Those that it shares with the last commit
    /// are only restored.
    fn check_out(&mut self, revision: &str, path: &Path) {
        let project = self.line.project;
        let Some(folder) = paths::relative(&project.root, path) else {
            return self.set(path, Content::Unknown);
        };
        let repository = project.repository();
        let known = repository
            .as_ref()
            .and_then(|own| Some((own, own.resolve(revision)?)));
        let Some((repository, commit)) = known else {
            // The line may fetch it first, and then any file there may change.
            self.files_in(path)
                .into_iter()
                .flatten()
                .for_each(|file| self.set(&path.join(file), Content::Unknown));
            return self.set(path, Content::Unknown);
        };
        for change in repository.changes_between(repository.head(), commit) {
            if let Some(file) = change
                .new
                .filter(|_| Path::new(&change.path).starts_with(&folder))
            {
                let text = repository
                    .text(file)
                    .map_or(Content::Unknown, Content::text);
                self.set(&project.root.join(&change.path), text);
            }
        }
    }

    /// The text of a file that the line has written.
    fn made(&self, command: &Command, file: &str) -> Option<String> {
        let place = self.places.get(&self.line.resolve(command, file)?)?;
        self.changes[*place].1.new.as_text().map(str::to_owned)
    }

    fn content(&mut self, path: &Path) -> Content {
        if self.work > MAX_TEXT_BYTES {
            self.line.script.writes_too_much.set(true);
            return Content::Unknown;
        }
        let content = match self.places.get(path) {
            _ if path.is_relative() => Content::Unknown,
            Some(&place) => self.changes[place].1.new.clone(),
            None => Change::at(self.line.project, path).old().clone(),
        };
        self.work += content.as_text().map_or(0, str::len);
        content
    }

    /// The change to `path`, which the present command is the last to touch.
    fn change(&mut self, path: &Path) -> Option<&mut Change> {
        if !self.places.contains_key(path) && !path.starts_with("/dev") {
            if self.changes.len() >= MAX_FILES {
                self.line.script.writes_too_much.set(true);
                return None;
            }
            self.places.insert(path.to_owned(), self.changes.len());
            self.changes.push((0, Change::at(self.line.project, path)));
        }
        let (command, change) = &mut self.changes[*self.places.get(path)?];
        (*command, change.is_move) = (self.command, false);
        Some(change)
    }

    fn set(&mut self, path: &Path, content: Content) {
        if let Some(change) = self.change(path) {
            change.new = content;
        }
    }

    fn rewrite(&mut self, path: &Path, edit: impl FnOnce(&str) -> Option<String>) {
        let edited = self.content(path).as_text().and_then(edit);
        self.set(path, edited.map_or(Content::Unknown, Content::text));
    }

    fn write(&mut self, path: &Path, text: Option<&str>, appends: bool) {
        let is_first = !self.places.contains_key(path);
        let Some(change) = self.change(path) else {
            return;
        };
        if is_first && appends {
            change.new = change.old().clone();
        }
        // Appended in place: a long run of `echo >>` must not copy the file each time.
        match (text, &mut change.new) {
            (Some(text), Content::Text(held)) if appends => held.push_str(text),
            (Some(text), held) if !appends || *held == Content::Absent => {
                *held = Content::text(text.to_owned())
            }
            (_, held) => *held = Content::Unknown,
        }
    }

    fn copy(&mut self, from: &Path, to: &Path, moves: bool) {
        // A file that the line has just written is new wherever it ends up.
        let is_move = moves && !self.places.contains_key(from);
        let copies: Vec<_> = match self.files_in(from) {
            Some(inner) => inner
                .map(|file| (to.join(file), Content::Unknown))
                .collect(),
            None => match self.content(from) {
                Content::Absent => vec![(to.to_owned(), Content::Unknown)],
                content => vec![(to.to_owned(), content)],
            },
        };
        for (path, content) in copies {
            if let Some(change) = self.change(&path) {
                (change.new, change.is_move) = (content, is_move);
            }
        }
        if moves && from.has_root() {
            self.set(from, Content::Absent);
        }
    }

    /// The files of a folder in the project, as paths from that folder.
    fn files_in(&self, folder: &Path) -> Option<impl Iterator<Item = PathBuf> + use<>> {
        let root = &self.line.project.root;
        let folder = paths::relative(root, folder).filter(|_| folder.is_dir())?;
        let files = tree::files_under(root, &folder).take(MAX_FILES + 1);
        Some(
            files.filter_map(move |file| {
                Some(Path::new(&file).strip_prefix(&folder).ok()?.to_owned())
            }),
        )
    }
}

fn added_lines(hunk: &Hunk) -> String {
    let added = hunk.lines.iter().filter_map(|line| match line {
        patch::Line::Added(text) => Some(format!("{text}\n")),
        _ => None,
    });
    added.collect()
}
