//! Judges the paths in prose, links and commands.
//!
//! Most paths that do not resolve are not faults. One is a fault when git shows that it was true
//! when written, or when it is stated plainly and points into a folder that is there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Suspect;
use crate::audit::Audit;
use crate::audit::document::Document;
use crate::audit::reading::paths::{
    PathMention, Role, has_file_name, is_placeholder, is_program, is_source,
};
use crate::audit::reading::wording::{Doubt, Position};
use crate::history::{Deletion, History};
use crate::sys::relative::{file_name, parent};
use crate::sys::relative::{is_beneath, join};
use crate::sys::words::{self, has_word, listed};
use crate::tree::path_set::Entry;

/// Folders that builds and runs make, and other tools' settings, which need not be committed.
const TRANSIENT: &str = "build dist out output target bin obj tmp temp log logs cache coverage data \
    uploads reports results artifacts generated gen venv env vendor storage backups worktrees";
/// Near one of these, a name with slashes is no folder.
const NOT_PLACES: &str = "branch branches route routes endpoint endpoints url import imports image \
    images label labels repo repository";
/// Of many files with one ending, only so many are weighed.
const MAX_NAMESAKES: usize = 50;

pub(super) fn suspects<'a>(audit: &'a Audit<'_>, document: &'a Document) -> Vec<Suspect<'a>> {
    let mentions = &document.reading().paths;
    let made = mentions
        .iter()
        .filter(|mention| mention.role == Role::Output);
    let mut judge = Judge {
        audit,
        document,
        made: made.map(|mention| mention.path.as_str()).collect(),
        resolving: FxHashMap::default(),
        has_stated_base: document.text.contains("relative to"),
    };
    let mut seen = FxHashSet::default();
    for mention in mentions.iter().filter(|mention| is_listed(mention)) {
        let group = document.reading().outline.passages[mention.passage].group;
        let resolves = audit.tree.paths.resembling(&mention.path).next().is_some();
        if seen.insert(mention.passage) {
            *judge.resolving.entry(group).or_default() += if resolves { 1 } else { -1 };
        }
    }
    mentions
        .iter()
        .filter_map(|mention| judge.judge(mention))
        .collect()
}

/// Whether no commit need ever hold `path`.
pub(super) fn is_transient(path: &str) -> bool {
    let is_hidden = |name: &str| name.starts_with('.') && !listed(".github .claude", name);
    path.split('/')
        .any(|name| listed(TRANSIENT, name) || is_hidden(name))
}

/// `sql.js` and `Chart.js` are packages.
fn is_library(name: &str) -> bool {
    name.strip_suffix(".js")
        .is_some_and(|stem| words::split(stem).len() == 1)
}

fn is_listed(mention: &PathMention) -> bool {
    matches!(
        mention.role,
        Role::Code(Position::Leads | Position::Labelled) | Role::Word(Position::Leads)
    )
}

struct Judge<'a, 'b> {
    audit: &'a Audit<'b>,
    document: &'a Document,
    /// What the document's own commands create.
    made: FxHashSet<&'a str>,
    /// For each list, how many more of its items name a real path than do not.
    resolving: FxHashMap<usize, i64>,
    has_stated_base: bool,
}

impl<'a> Judge<'a, '_> {
    fn judge(&self, mention: &PathMention) -> Option<Suspect<'a>> {
        let tree = &self.audit.tree;
        if mention.doubt == Doubt::Strong || self.made.contains(mention.path.as_str()) {
            return None;
        }
        let places = self.places(mention)?;
        if let Some((_, path)) = places.iter().find(|(_, path)| tree.may_have(path)) {
            self.audit.depend_on(self.document, path);
            return None;
        }
        let matched = self.written(mention).replace('*', "x");
        let is_package = mention.role == Role::Module
            && tree
                .paths
                .resembling(mention.path.trim_end_matches(".py"))
                .next()
                .is_some();
        if is_package
            || places.iter().any(|(base, path)| {
                tree.is_ignored(path)
                    || join(base, &matched).is_some_and(|file| tree.is_ignored(&file))
            })
        {
            return None;
        }
        let namesakes = tree.paths.resembling(&mention.path).take(MAX_NAMESAKES);
        let namesakes: Vec<&str> = namesakes.map(|entry| entry.path.as_str()).collect();
        if let Some(first) = namesakes.first() {
            self.audit.depend_on(self.document, first);
        }
        let history = self.audit.history();
        let exact = history.and_then(|history| {
            let mut places = places.iter();
            places.find_map(|(base, path)| Some((base, self.gone(history.deleted().get(path)?)?)))
        });
        let gone = match (history, exact) {
            (_, Some((_, gone))) if mention.role == Role::Link => Some(gone),
            (Some(history), _) if mention.role != Role::Link => {
                let exact = exact.map(|(_, gone)| gone);
                self.deletion_meant(history, mention, exact, &namesakes)
            }
            _ => None,
        };
        let (base, path) = match gone {
            Some(gone) => (exact.map_or(&places[0].0, |(base, _)| base), &gone.path),
            None => self.invented(mention, &places, &namesakes)?,
        };
        let is_nested = mention.path.contains('/');
        let is_sure = mention.role == Role::Link
            || is_program(path)
            || gone.is_some_and(|gone| {
                !path.starts_with('.') && (is_nested || gone.is_folder && !is_transient(path))
            })
            || mention.role == Role::Input && path.starts_with("test");
        Some(Suspect {
            document: self.document,
            span: mention.span.clone(),
            path: path.clone(),
            gone,
            base: Some(base.clone()),
            may_be_made: !is_sure,
            passage: mention.passage,
        })
    }

    fn written(&self, mention: &PathMention) -> &'a str {
        &self.document.text[mention.span.clone()]
    }

    /// Each folder that the mention may count from, with the path that it then names. `None` if it
    /// points outside the project.
    fn places(&self, mention: &PathMention) -> Option<Vec<(String, String)>> {
        let document = self.document;
        let own = match document.is_memory() {
            true => String::new(),
            false => parent(&document.file).to_owned(),
        };
        let mut bases = match mention.role {
            _ if self.written(mention).starts_with('/') => {
                vec![document.scope.clone(), String::new()]
            }
            Role::Link => vec![own, document.scope.clone(), String::new()],
            _ => vec![document.scope.clone(), own, String::new()],
        };
        if let Some(command) = mention.command {
            let moves = &document.reading().commands[command].moves;
            if !moves.is_empty() {
                bases.insert(0, self.audit.tree.folder_after(&document.scope, moves)?);
            }
        }
        let first = join(&bases[0], &mention.path)?;
        bases.dedup();
        let others = bases
            .iter()
            .skip(1)
            .filter_map(|base| Some((base.clone(), join(base, &mention.path)?)));
        Some(
            std::iter::once((bases[0].clone(), first))
                .chain(others)
                .collect(),
        )
    }

    fn gone(&self, entry: &'a Entry<Deletion>) -> Option<&'a Entry<Deletion>> {
        let tree = &self.audit.tree;
        (!tree.may_have(&entry.path) && !tree.is_ignored(&entry.path)).then_some(entry)
    }

    /// The deleted path that the mention still speaks of, if there is one.
    fn deletion_meant(
        &self,
        history: &'a History<'_>,
        mention: &PathMention,
        exact: Option<&'a Entry<Deletion>>,
        namesakes: &[&str],
    ) -> Option<&'a Entry<Deletion>> {
        let written = self.written(mention);
        let by_ending = history
            .deleted()
            .ending_with(&mention.path)
            .take(MAX_NAMESAKES);
        let by_ending = by_ending
            .filter(|_| !written.starts_with('/'))
            .filter_map(|entry| self.gone(entry));
        let mut candidates = exact.into_iter().chain(by_ending).peekable();
        candidates.peek()?;
        let surroundings = self
            .document
            .reading()
            .surroundings(&self.document.text, mention.passage)
            + &self
                .document
                .line_around(mention.span.start)
                .replace(written, "")
                .to_lowercase();
        // The text may have been brought up to date by saying where its paths count from.
        let counts_from = |path: &str| {
            let prefix = path
                .get(..path.len().saturating_sub(mention.path.len()))
                .unwrap_or_default();
            let name = file_name(prefix.trim_end_matches('/')).to_lowercase();
            let forms = [
                format!("{name}/"),
                format!("`{name}`"),
                format!("cd {name}"),
            ];
            forms.iter().any(|form| surroundings.contains(form))
                || self.has_stated_base && self.document.text.contains(prefix)
        };
        let is_nested = mention.path.contains('/');
        candidates.find(|gone| {
            let is_exact = exact.is_some_and(|exact| exact.path == gone.path);
            let was_true =
                || history.said_before(gone, &self.document.file, self.wording_of(mention));
            let is_plain = mention.doubt <= Doubt::Framed && !is_placeholder(&mention.path);
            let is_destination = mention.role == Role::Destination;
            if !written.contains('/')
                && (gone.is_folder || mention.role == Role::Argument)
                && !(is_destination && is_exact)
            {
                return false;
            }
            if namesakes.is_empty() {
                let is_specific = is_nested
                    || is_listed(mention) && is_source(&gone.path)
                    || is_exact && !gone.is_folder;
                let is_local = !is_exact && self.audit.tree.is_ignored_anywhere(&mention.path);
                // A bare name under a hedging lead-in is one of a list of examples.
                if !is_nested
                    && mention.doubt == Doubt::Framed
                    && !is_program(&gone.path)
                    && matches!(mention.role, Role::Word(_))
                {
                    return false;
                }
                return !is_local && (is_plain && is_specific || was_true());
            }
            // It still resolves, loosely. It is stale only if it plainly meant the one that went.
            let folder = parent(&gone.path);
            let is_meant = match is_exact {
                true => is_nested || written.starts_with("./") || mention.role == Role::Input,
                false => {
                    surroundings.contains(&format!("{}/", folder.to_lowercase()))
                        && !namesakes.iter().any(|other| is_beneath(other, folder))
                }
            };
            is_meant && !namesakes.iter().any(|other| counts_from(other)) && was_true()
        })
    }

    /// What an older version must have had for the mention to be the same claim. Doubtful words
    /// count as part of it: they may have been added to say that the path is gone.
    fn wording_of(&self, mention: &PathMention) -> &'a str {
        match mention.doubt {
            Doubt::None | Doubt::Framed => self.written(mention),
            _ => self.document.line_around(mention.span.start),
        }
    }

    fn follows_preposition(&self, mention: &PathMention) -> bool {
        let before = self.document.text[..mention.span.start].trim_end_matches(['`', ' ', '\n']);
        let last_word = before.rsplit([' ', '\n', '(']).next().unwrap_or_default();
        listed("in under inside within at see See", last_word)
    }

    /// Whether a name with no extension and no final slash is given as a place. Branches, routes and
    /// packages look the same.
    fn may_be_folder(&self, mention: &PathMention) -> bool {
        let line = self.document.line_around(mention.span.start).to_lowercase();
        let is_place = mention.role == Role::Destination
            || is_listed(mention)
            || matches!(mention.role, Role::Code(_)) && self.follows_preposition(mention);
        is_place
            && mention.path.contains('/')
            && !file_name(&mention.path).contains(['.', '(', '@'])
            && !NOT_PLACES.split(' ').any(|word| has_word(&line, word))
    }

    /// The base and path of a mention that history does not explain, if it is surely false.
    fn invented<'c>(
        &self,
        mention: &PathMention,
        places: &'c [(String, String)],
        namesakes: &[&str],
    ) -> Option<(&'c String, &'c String)> {
        let (tree, written) = (&self.audit.tree, self.written(mention));
        let is_file = has_file_name(&mention.path);
        let pair = |(base, path): &'c (String, String)| (base, path);
        if mention.role == Role::Link {
            let is_page = written.starts_with('/') || !is_file && !written.ends_with('/');
            let differs_in_case = namesakes
                .iter()
                .any(|other| other.eq_ignore_ascii_case(&places[0].1));
            let is_real = !is_page && !differs_in_case && !written.contains(['<', '{', '*']);
            let is_example = mention.doubt != Doubt::None && is_placeholder(&mention.path);
            return (is_real && !is_example).then(|| pair(&places[0]));
        }
        if mention.doubt != Doubt::None
            || !namesakes.is_empty()
            || written.starts_with('/')
            || written.contains(['<', '{', '*'])
            || !is_file && !written.ends_with('/') && !self.may_be_folder(mention)
            || is_placeholder(&mention.path)
            || is_transient(&mention.path)
                && !(is_program(&mention.path)
                    && tree.has_folder(parent(&mention.path))
                    && !parent(&mention.path).is_empty())
            || tree.is_ignored_anywhere(&mention.path)
        {
            return None;
        }
        let group = self.document.reading().outline.passages[mention.passage].group;
        let is_in_true_list =
            is_listed(mention) && self.resolving.get(&group).is_some_and(|lead| *lead > 0);
        let is_nested = mention.path.contains('/');
        let is_claimed = match mention.role {
            Role::Input => true,
            Role::Destination | Role::Module => is_nested,
            Role::Code(Position::Leads | Position::Labelled | Position::InSentence)
                if is_nested =>
            {
                true
            }
            Role::Word(Position::Leads | Position::Labelled | Position::InSentence)
                if is_nested =>
            {
                is_file
            }
            Role::Code(_) if is_nested => is_in_true_list,
            Role::Code(_) => {
                (is_in_true_list || self.follows_preposition(mention) && is_program(&mention.path))
                    && is_source(&mention.path)
                    && !is_library(&mention.path)
            }
            _ => false,
        };
        // Among true neighbours, a path need only begin in the project, or in some package of it.
        let is_vouched = is_nested
            && (is_in_true_list
                || mention.role == Role::Input
                || is_listed(mention)
                || self.follows_preposition(mention))
            && (is_source(&mention.path) || written.ends_with('/'));
        // As with a Java package.
        let leaves_out_levels = |top: &str| {
            let mut namesakes = tree
                .paths
                .ending_with(file_name(&mention.path))
                .take(MAX_NAMESAKES);
            namesakes.any(|entry| {
                is_beneath(&entry.path, top)
                    && (entry.is_folder
                        || entry
                            .path
                            .contains(&format!("/{}/", file_name(parent(&mention.path)))))
            })
        };
        let is_anchored = |(base, path): &&(String, String)| {
            let top = mention
                .path
                .split('/')
                .next()
                .and_then(|top| join(base, top));
            tree.has_folder(parent(path))
                || is_vouched
                    && top.is_some_and(|top| tree.has_folder(&top) && !leaves_out_levels(&top))
                || is_vouched
                    && tree
                        .paths
                        .ending_with(parent(&mention.path))
                        .next()
                        .is_some()
        };
        places
            .iter()
            .find(is_anchored)
            .filter(|_| is_claimed)
            .map(pair)
    }
}
