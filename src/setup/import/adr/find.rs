//! Which files of a tree are decision records.

use std::collections::BTreeMap;
use std::path::Path;

use super::links;
use crate::sys::relative::{extension, file_name, folders_above, parent};
use crate::sys::words::{self, listed, singular};
use crate::tree;

/// How the names of folders of records end, without their punctuation.
const FOLDERS: &str = "decisions decisionrecord decisionrecords decisionlog decisionlogs";
const SAMPLES: &str = "test fixture testdata e2e example sample demo template vendor snapshot";

/// The documents among `files`, by the folder of records that each is in. A file that is named as a
/// record counts in any folder.
pub fn collections(files: &[String], configured: Option<&str>) -> BTreeMap<String, Vec<String>> {
    let templates = files
        .iter()
        .filter(|file| file_name(file) == "adr-template.md");
    let has_numbered = |folder: &&str| {
        files
            .iter()
            .any(|file| parent(file) == *folder && is_numbered(Path::new(file)))
    };
    let with_template = Vec::from_iter(
        templates
            .map(|file| parent(file))
            .filter(|own| !own.is_empty())
            .filter(has_numbered),
    );
    let is_for_records = |folder: &&str| {
        let name = words::split(file_name(folder));
        Some(*folder) == configured
            || with_template.contains(folder)
            || name.last().is_some_and(|last| singular(last) == "adr")
            || FOLDERS
                .split(' ')
                .any(|ending| name.concat().ends_with(ending))
    };
    let mut collections: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in files.iter().filter(|file| may_be_record(file)) {
        let name = words::split(file_name(file));
        let is_named = name
            .windows(2)
            .any(|pair| pair[0] == "adr" && pair[1].parse::<u32>().is_ok());
        let folder = folders_above(file).filter(is_for_records).last();
        if let Some(folder) = folder.or(is_named.then(|| parent(file))) {
            collections
                .entry(folder.to_owned())
                .or_default()
                .push(file.clone());
        }
    }
    // Agents' folders hold instructions on how to write records, and the store holds its own.
    collections.retain(|folder, _| {
        !folder
            .split('/')
            .any(|name| listed("skills commands .precept .chuck", name))
    });
    collections
}

/// Whether a folder of records is itself among tests, samples or copied code.
pub fn is_sample(folder: &str) -> bool {
    let is_named_so = |name: &str| {
        let words = words::split(name);
        [words.first(), words.last()]
            .into_iter()
            .flatten()
            .any(|word| listed(SAMPLES, singular(word)))
    };
    tree::is_aside(folder) || parent(folder).split('/').any(is_named_so)
}

/// Whether a file in a folder of records is worth reading. The log keeps its quarterly archives there too.
pub fn may_be_record(file: &str) -> bool {
    let is_document =
        extension(file).is_some_and(|own| listed("md markdown mdx rst adoc", &own.to_lowercase()));
    if !is_document {
        return false;
    }
    let stem = links::stem(Path::new(file));
    let has_number = links::number(Path::new(file)).is_some_and(|number| number > 0);
    let name = words::split(&stem);
    let has_subject = name
        .iter()
        .any(|word| !listed("adr template", word) && word.parse::<u64>().is_err());
    let is_template = name.iter().any(|word| word == "template") && !(has_number && has_subject)
        || listed("template templates", file_name(parent(file)));
    let is_guide = listed("contributing toc summary changelog", &stem)
        || !has_number
            && !file_name(file)
                .to_lowercase()
                .starts_with(&format!("{stem}."));
    let is_archive = stem
        .split_once("-q")
        .is_some_and(|(year, quarter)| year.len() == 4 && quarter.len() == 1);
    !is_template && !is_guide && !is_archive
}

/// Whether a file is named as records are, by a number that is no date.
pub fn is_numbered(file: &Path) -> bool {
    links::number(file).is_some_and(|number| number < 1900)
}
