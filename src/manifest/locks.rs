//! The versions in lock files. These run to megabytes, and all put a version straight after its
//! name, so they are searched and not parsed.

use super::Package;
use super::range::Version;
use crate::sys::relative::{folders_above, join};
use crate::sys::text::head;

const REACH_BYTES: usize = 200;

/// Where the lock file of `manifest` may be, the nearest first: a workspace has one at its top.
pub fn candidates(manifest: &str) -> impl Iterator<Item = String> {
    let names = Package::of(manifest).map_or("", |package| package.locks);
    folders_above(manifest).flat_map(move |folder| {
        names
            .split_whitespace()
            .filter_map(move |name| join(folder, name))
    })
}

/// Every version of `name` in the text of a lock file.
pub fn versions(text: &str, name: &str) -> Vec<Version> {
    let python_name = name.to_lowercase().replace('_', "-");
    // What comes before the version, and whether the word "version" comes between.
    let forms = [
        (format!("\nname = \"{name}\"\n"), true),
        (format!("\nname = \"{python_name}\"\n"), true),
        (format!("node_modules/{name}\": {{"), true),
        (format!("\"name\": \"{name}\","), true),
        (format!("\n{name}@"), true),
        (format!("\n\"{name}@"), true),
        (format!("\n    {name} ("), false),
        (format!("\n  {name}@"), false),
        (format!("\n  '{name}@"), false),
        (format!("\n  /{name}@"), false),
        (format!("[\"{name}@"), false),
        (format!("{{:hex, :{name}, \""), false),
    ];
    let mut versions = Vec::new();
    for (opening, is_labelled) in forms {
        for (at, _) in text.match_indices(&opening) {
            let rest = head(&text[at + opening.len()..], REACH_BYTES);
            let rest = match is_labelled {
                true => rest.split_once("version").map_or("", |(_, rest)| rest),
                false => rest,
            };
            versions.extend(Version::parse(
                rest.trim_start_matches(['"', ':', '=', ' ']),
            ));
        }
    }
    versions.dedup();
    versions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lock_file_gives_the_version_and_not_a_neighbours() {
        for text in [
            "[[package]]\nname = \"zod-x\"\nversion = \"9.0.0\"\n[[package]]\nname = \"zod\"\nversion = \"3.2.1\"",
            "\"node_modules/zod\": {\n \"version\": \"3.2.1\",",
            "\n  my-zod@9.0.0:\n  zod@3.2.1:\n",
            "\nzod@^3.0.0:\n  version \"3.2.1\"",
            "\n\"zod@npm:^3.0.0\":\n  version: 3.2.1",
            "\"zod\": [\"zod@3.2.1\", \"\"]",
            "  specs:\n    zod (3.2.1)\n      zod (= 9.0)",
            "\"name\": \"zod\",\n \"version\": \"v3.2.1\"",
            "\"zod\": {:hex, :zod, \"3.2.1\", \"ab\"}",
        ] {
            assert_eq!(
                versions(text, "zod"),
                [Version::parse("3.2.1").unwrap()],
                "{text}"
            );
        }
    }
}
