//! The uses of rejected options in a file, and which of them a change adds.

use std::path::Path;

use once_cell::unsync::Lazy;
use rustc_hash::FxHashMap;

use super::index::Index;
use super::option::Rejected;
use super::outside::{in_fact, uses_choice};
use super::{Watch, own_modules};
use crate::guard::allow::Allowances;
use crate::guard::change::Change;
use crate::manifest::facts::Facts;
use crate::manifest::format::Format;
use crate::source::{Code, Language};
use crate::sys;
use crate::sys::words::{head, squeeze, squeezes_to};

#[derive(Debug, Clone)]
pub struct Use {
    /// The option's place in the decision's `rejected`.
    pub option: usize,
    pub line: usize,
    pub subject: String,
}

/// How a change or a command stands to one decision.
pub struct Usage<'w> {
    pub watch: &'w Watch,
    pub added: Vec<Use>,
    /// It brings in what the decision chose.
    pub uses_choice: bool,
}

/// For each watch that the changed file bears on, what the change adds.
pub fn in_change<'w>(index: &'w Index, root: &Path, change: &Change) -> Vec<Usage<'w>> {
    let (Some(after), Some(format)) = (
        change.after(),
        Format::of(&change.path, change.after().unwrap_or("")),
    ) else {
        return Vec::new();
    };
    let name = change.path.rsplit('/').next().unwrap_or("").to_lowercase();
    let mut watches = index.named_in(&[&name, if format.has_content() { after } else { "" }]);
    watches.retain(|watch| watch.covers_path(&change.path) && watch.reads_format(format));
    if watches.is_empty() {
        return Vec::new();
    }
    let file = File {
        index,
        root,
        path: &change.path,
        format,
    };
    let now = file.read(after, &watches);
    let before = Lazy::new(|| {
        change
            .before()
            .map(|text| (text, file.read(text, &watches)))
    });
    let mut usages = Vec::new();
    for (place, &watch) in watches.iter().enumerate() {
        let (uses, uses_choice) = now
            .as_ref()
            .map(|now| now[place].clone())
            .unwrap_or_default();
        let mut added = match if uses.is_empty() { &None } else { &*before } {
            _ if !uses.is_empty() && change.has_unknown_past() => Vec::new(),
            None => uses,
            Some((old, Some(had))) => newly((after, uses), (old, &had[place].0)),
            // The old text does not parse, so anything that it spells may have been in use.
            Some((old, None)) => uses
                .into_iter()
                .filter(|used| !old.contains(&used.subject))
                .collect(),
        };
        let sets_up = watch
            .options
            .iter()
            .filter(|option| option.is_file(&name) && !watch.exempts(option, &change.path));
        added.extend(sets_up.filter(|_| change.creates()).map(|option| Use {
            option: option.index,
            line: 1,
            subject: name.clone(),
        }));
        added.sort_by_key(|used| used.line);
        usages.push(Usage {
            watch,
            added,
            uses_choice,
        });
    }
    usages
}

/// The uses of each option beyond the number that there were. Those on new lines are the ones named.
fn newly((text, uses): (&str, Vec<Use>), (old_text, had): (&str, &[Use])) -> Vec<Use> {
    let (lines, old_lines): (Vec<&str>, Vec<&str>) =
        (text.lines().collect(), old_text.lines().collect());
    let source = |lines: &[&str], used: &Use| {
        (
            used.option,
            sys::hash(
                lines
                    .get(used.line - 1)
                    .map_or("", |line| head(line.trim())),
            ),
        )
    };
    let mut growth: FxHashMap<usize, isize> = FxHashMap::default();
    let mut unchanged: FxHashMap<(usize, u64), isize> = FxHashMap::default();
    for used in had {
        *growth.entry(used.option).or_default() -= 1;
        *unchanged.entry(source(&old_lines, used)).or_default() += 1;
    }
    for used in &uses {
        *growth.entry(used.option).or_default() += 1;
    }
    let is_new = |used: &Use| {
        let left = unchanged.entry(source(&lines, used)).or_default();
        *left -= 1;
        *left < 0 && growth[&used.option] > 0
    };
    uses.into_iter().filter(is_new).collect()
}

struct File<'a> {
    index: &'a Index,
    root: &'a Path,
    path: &'a str,
    format: Format,
}

impl File<'_> {
    /// For each watch, its uses in the text and whether the text has what it chose. `None` if it does not parse.
    fn read(&self, text: &str, watches: &[&Watch]) -> Option<Vec<(Vec<Use>, bool)>> {
        let text = text.trim_start_matches('\u{feff}');
        let (source, shell) = self.format.code(text);
        let code = self
            .format
            .language
            .map(|language| Code::read(language, &source));
        let is_relevant = |script: &str| !self.index.named_in(&[script]).is_empty();
        let mut facts = Facts::new(&is_relevant);
        if !shell.is_empty() {
            facts.script(&shell, 1);
        }
        self.format
            .manifest
            .map_or(Some(()), |read| read(text, &mut facts).ok())?;
        let allowances = Allowances::of(if self.format.is_notebook() {
            &source
        } else {
            text
        });
        let squeezed = Lazy::new(|| {
            squeeze(self.path)
                + &squeeze(text)
                + if self.format.language == Some(Language::Kotlin) {
                    "kotlin"
                } else {
                    ""
                }
        });
        let read = |watch: &&Watch| {
            let code = code.as_ref().filter(|code| watch.reads(code.language));
            let mut uses = Vec::new();
            for option in watch
                .options
                .iter()
                .filter(|option| !watch.exempts(option, self.path))
            {
                if option.purpose.is_empty()
                    || option.purpose.iter().any(|word| squeezed.contains(word))
                {
                    uses.extend(
                        facts
                            .found
                            .iter()
                            .filter_map(|fact| in_fact(watch, option, fact)),
                    );
                    uses.extend(
                        code.iter()
                            .flat_map(|code| self.in_code(watch, option, code, &allowances)),
                    );
                }
            }
            uses.retain(|used| !allowances.exempts(used.line, &watch.id));
            let imports_chosen = |code: &Code| {
                code.imports
                    .iter()
                    .any(|import| !import.is_local && watch.is_chosen(&import.module))
                    || code.references.iter().any(|&reference| {
                        code.names(reference).next().is_some_and(|root| {
                            watch.chosen.starts_with(root)
                                && squeezes_to(
                                    &code.written(reference, reference.last),
                                    &watch.chosen,
                                )
                        })
                    })
            };
            (
                uses,
                facts.found.iter().any(|fact| uses_choice(watch, fact))
                    || code.is_some_and(imports_chosen),
            )
        };
        Some(watches.iter().map(read).collect())
    }

    fn in_code(
        &self,
        watch: &Watch,
        option: &Rejected,
        code: &Code,
        allowances: &Allowances,
    ) -> Vec<Use> {
        let mut mentions = option.mentions(code, &watch.chosen);
        let mut own: FxHashMap<&str, bool> = FxHashMap::default();
        // A name that comes from an allowed import, or from the project's own module, goes with it.
        mentions.retain(|mention| {
            mention
                .import
                .map(|index| &code.imports[index])
                .is_none_or(|import| {
                    let is_own =
                        || own_modules::is_own(self.root, self.path, code.language, &import.module);
                    !allowances.exempts(import.line, &watch.id)
                        && !*own.entry(&import.module).or_insert_with(is_own)
                })
        });
        let spares_tests = watch
            .exemptions
            .iter()
            .any(|exemption| exemption.tests && exemption.is_about(option.index));
        if spares_tests && !mentions.is_empty() {
            let tests = code.test_lines();
            mentions.retain(|mention| {
                let next = tests.partition_point(|lines| *lines.end() < mention.line);
                !tests
                    .get(next)
                    .is_some_and(|lines| lines.contains(&mention.line))
            });
        }
        mentions
            .into_iter()
            .map(|mention| Use {
                option: option.index,
                line: mention.line,
                subject: mention.subject,
            })
            .collect()
    }
}
