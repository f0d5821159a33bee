//! Which files a `find` command finds.

use std::path::Path;

use super::Command;
use crate::sys::glob;
use crate::sys::words::listed;

/// The word that stands for each file found.
pub const FOUND: &str = "{}";
/// Tests that depend on more than a file's name and kind.
const UNTOLD: &str = "-mtime -mmin -atime -ctime -newer -size -user -group -perm -regex -iregex";

pub struct Search<'a> {
    pub starts: Vec<&'a str>,
    /// The words after them, up to the action.
    tests: Vec<&'a str>,
}

impl<'a> Search<'a> {
    /// The `find` that is `command`, starts it, or feeds the `xargs` that starts it.
    pub fn behind(commands: &'a [Command], command: &'a Command) -> Option<(&'a Command, Self)> {
        let wrappers = std::iter::successors(Some(command), |inner| commands.get(inner.wrapper?));
        // Through a filter such as `grep`, what arrives is no longer what was found.
        let feeder = commands[command.fed_by.clone()].last();
        let finder = wrappers.chain(feeder).find(|own| own.program() == "find")?;
        let words = finder.words[1..].iter().map(|word| word.text.as_str());
        let mut words = words.skip_while(|word| listed("-H -L -P", word)).peekable();
        let is_start = |word: &&str| !word.starts_with(['-', '(', '!']);
        let mut starts: Vec<&str> = std::iter::from_fn(|| words.next_if(is_start)).collect();
        starts.extend(starts.is_empty().then_some("."));
        let tests = words.take_while(|word| !listed("-exec -execdir -ok -delete", word));
        let tests = tests.collect();
        Some((finder, Self { starts, tests }))
    }

    /// Whether it finds `file`, which is at `inner` beneath `start`.
    pub fn finds(&self, start: &str, inner: &str, file: &Path) -> bool {
        let path = format!("{}/{inner}", start.trim_end_matches('/'));
        let passes = |tests: &[&str], path: &str, file: &Path| {
            let entry = Entry {
                path,
                depth: path
                    .matches('/')
                    .count()
                    .saturating_sub(start.trim_end_matches('/').matches('/').count()),
                file,
                is_aimed: start != ".",
            };
            entry.passes(&mut tests.iter().copied(), 0)
        };
        let path = path.strip_suffix('/').unwrap_or(&path);
        let Some(prune) = self
            .tests
            .windows(2)
            .position(|pair| pair == ["-prune", "-o"])
        else {
            return passes(&self.tests, path, file);
        };
        let ends = path
            .match_indices('/')
            .map(|(end, _)| end)
            .chain([path.len()]);
        let mut folders = ends
            .rev()
            .zip(file.ancestors())
            .take(inner.split('/').count());
        !folders.any(|(end, folder)| passes(&self.tests[..prune], &path[..end], folder))
            && passes(&self.tests[prune + 2..], path, file)
    }
}

struct Entry<'a> {
    /// As `find` prints it.
    path: &'a str,
    depth: usize,
    file: &'a Path,
    /// The search names a folder, so a test that cannot be told is taken to pass.
    is_aimed: bool,
}

impl Entry<'_> {
    /// Reads tests through the bracket that closes them.
    fn passes(&self, words: &mut dyn Iterator<Item = &str>, nesting: usize) -> bool {
        let (mut any, mut all, mut is_negated) = (false, true, false);
        while let Some(word) = words.next() {
            match word {
                ")" => break,
                "!" | "-not" => is_negated = true,
                "-o" | "-or" => (any, all) = (any || all, true),
                "(" if nesting < super::MAX_DEPTH => {
                    all &= self.passes(words, nesting + 1) != std::mem::take(&mut is_negated);
                }
                _ => all &= self.test(word, words) != std::mem::take(&mut is_negated),
            }
        }
        any || all
    }

    fn test(&self, test: &str, words: &mut dyn Iterator<Item = &str>) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or(self.path);
        // In `-path`, a star matches a slash too.
        let flat = |path: &str| path.replace('/', "\u{1}");
        let mut value = || words.next().unwrap_or("");
        match test {
            "-name" => glob::matches_name(value(), name),
            "-iname" => glob::matches_name(&value().to_lowercase(), &name.to_lowercase()),
            "-path" | "-wholename" => glob::matches_name(&flat(value()), &flat(self.path)),
            "-type" => value() == if self.file.is_dir() { "d" } else { "f" },
            "-maxdepth" => value().parse().is_ok_and(|most: usize| self.depth <= most),
            "-mindepth" => value()
                .parse()
                .is_ok_and(|least: usize| self.depth >= least),
            "-empty" => self.file.metadata().is_ok_and(|file| file.len() == 0),
            _ if listed(UNTOLD, test) => !value().is_empty() && self.is_aimed,
            _ => true,
        }
    }
}
