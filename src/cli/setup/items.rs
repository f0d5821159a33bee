//! Prints what `init`, `add` and `import` did, under the file or folder that it concerns.

use crate::cli::output::{BOLD, DIM, GOOD, WARN};
use crate::say;
use crate::setup::item::{Effect, Item, Kind};
use crate::sys::text;
use crate::sys::text::flat;

const NAME_CHARS: usize = 90;

pub fn print(items: &[Item], dry_run: bool) {
    let mut places: Vec<&str> = Vec::new();
    for place in items.iter().map(place) {
        if !places.contains(&place) {
            places.push(place);
        }
    }
    places.sort_by_key(|place| place.is_empty());
    for here in places {
        say!(
            "{BOLD}{}{BOLD:#}",
            match here {
                "" if items.iter().any(|item| item.kind == Kind::File) => "Not imported",
                "" => "Left out",
                _ => here,
            }
        );
        for item in items.iter().filter(|item| place(item) == here) {
            let (style, mark) = match item.effect {
                Effect::Added => (GOOD, "+"),
                Effect::Proposed => (GOOD, "?"),
                Effect::Updated => (GOOD, "~"),
                Effect::Removed => (GOOD, "-"),
                Effect::Conflict => (WARN, "!"),
                Effect::Kept => (DIM, "="),
                Effect::Skipped => (WARN, "!"),
            };
            let remark = match (item.effect, &item.note) {
                (_, Some(note)) => format!(" ({note})"),
                (Effect::Proposed, None) => " (proposed)".into(),
                (Effect::Kept, None) => " (already there)".into(),
                _ => String::new(),
            };
            let name = match item.kind {
                Kind::File => item.name.as_str().into(),
                _ => text::clip(&item.name, NAME_CHARS),
            };
            let [name, remark] = [&*name, &remark].map(flat);
            say!("  {style}{mark}{style:#} {name}{DIM}{remark}{DIM:#}");
        }
    }
    if dry_run {
        say!("\nThis was a dry run: nothing was written.");
    }
}

/// Files of one domain or decision each are listed under their folder.
fn place(item: &Item) -> &str {
    let folders = ["/domains", "/decisions", "/commands"];
    match item.file.rsplit_once('/') {
        _ if item.effect == Effect::Skipped => "",
        Some((folder, _)) if folders.iter().any(|name| folder.ends_with(name)) => folder,
        _ => &item.file,
    }
}
