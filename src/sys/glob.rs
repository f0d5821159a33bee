//! The one meaning of a glob. Patterns are matched as they stand: compiling would cost a hook more.

/// Each combination of `{a,b}` choices is tried in turn.
const MAX_CHOICES: usize = 4096;

/// Whether `path`, relative and with forward slashes, matches as in a .gitignore: a pattern with
/// no inner slash matches at any depth, and one that matches a folder matches all beneath it.
pub fn matches_path(pattern: &str, path: &str) -> bool {
    let pattern = pattern
        .strip_prefix('.')
        .filter(|rest| rest.starts_with('/'))
        .unwrap_or(pattern);
    let pattern = pattern.trim_end_matches('/');
    if !pattern.contains('/') {
        return path.split('/').any(|name| matches_name(pattern, name));
    }
    let pattern = pattern.trim_start_matches('/');
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    matches_name(pattern, path) || folders.any(|folder| matches_name(pattern, folder))
}

/// Whether the whole of `name`, such as a branch, matches.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    // Equality lets `app/[id]/page.tsx` mean that file.
    pattern == name || !has_too_many_choices(pattern) && fast_glob::glob_match(pattern, name)
}

/// Says why `pattern` could never match, since matching itself is silent about that.
pub fn validate(pattern: &str) -> Result<(), String> {
    let fault = match fast_glob::validate(pattern) {
        Err(error) => error.to_string(),
        Ok(()) if has_too_many_choices(pattern) => {
            format!("its braces give over {MAX_CHOICES} choices")
        }
        Ok(()) => return Ok(()),
    };
    Err(format!(
        "the glob \"{}\" matches nothing: {fault}",
        super::text::clip(pattern, 60)
    ))
}

fn has_too_many_choices(pattern: &str) -> bool {
    let groups = pattern
        .split('{')
        .skip(1)
        .map(|group| group.matches(',').count() + 1);
    groups.fold(1, usize::saturating_mul) > MAX_CHOICES
}

/// Whether a list of path globs selects `path`. See `selects`.
pub fn selects_path(patterns: &[String], path: &str) -> bool {
    selects(patterns, |pattern| matches_path(pattern, path))
}

/// Whether a list of globs selects the whole of `name`. See `selects`.
pub fn selects_name(patterns: &[String], name: &str) -> bool {
    selects(patterns, |pattern| matches_name(pattern, name))
}

/// One plain pattern must match, if there is any, and no `!pattern` may. An empty list selects all.
fn selects(patterns: &[String], matches: impl Fn(&str) -> bool) -> bool {
    let mut plain = patterns
        .iter()
        .filter(|pattern| !pattern.starts_with('!'))
        .peekable();
    (plain.peek().is_none() || plain.any(|pattern| matches(pattern)))
        && !patterns
            .iter()
            .filter_map(|pattern| pattern.strip_prefix('!'))
            .any(&matches)
}

/// The globs in a typed list, split at commas outside braces and freed of quotes.
pub fn split_list(list: &str) -> Vec<String> {
    let mut depth: usize = 0;
    let items = list.split(|character| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    });
    items
        .map(|item| item.trim().trim_matches(['`', '"', '\'']))
        .filter(|item| !item.is_empty())
        .map(with_forward_slashes)
        .collect()
}

/// `src\api\**` as typed on Windows. A backslash before a bracket or brace stays an escape.
pub fn with_forward_slashes(pattern: &str) -> String {
    let next = pattern.chars().skip(1).chain([' ']);
    let slashed = |(this, next)| {
        if this == '\\' && !"[]{}".contains(next) {
            '/'
        } else {
            this
        }
    };
    pattern.chars().zip(next).map(slashed).collect()
}

/// The folder that all of a glob's matches are in.
pub fn fixed_folder(pattern: &str) -> &str {
    let pattern = pattern.trim_start_matches("./");
    if !pattern.trim_end_matches('/').contains('/') {
        return "";
    }
    let pattern = pattern.trim_start_matches('/');
    match pattern.find(['*', '?', '[', '{']) {
        Some(wild) => pattern[..wild]
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder),
        None => pattern.trim_end_matches('/'),
    }
}

/// A path that `glob` matches.
pub fn example(glob: &str) -> String {
    let mut path = String::new();
    let mut characters = glob
        .replace("**/", "")
        .replace("**", "*")
        .chars()
        .collect::<Vec<_>>()
        .into_iter();
    while let Some(character) = characters.next() {
        match character {
            '*' => path.push_str("example"),
            '?' => path.push('x'),
            '{' | '[' => {
                let choices: String = characters
                    .by_ref()
                    .take_while(|end| !"}]".contains(*end))
                    .collect();
                path.extend(
                    choices
                        .chars()
                        .take_while(|&next| next != ',')
                        .take(if character == '[' { 1 } else { usize::MAX }),
                );
            }
            plain => path.push(plain),
        }
    }
    path.trim_matches('/').to_owned()
}

/// For lists of globs, where none selects all and `!` takes away.
pub fn is_as_wide(new: &[String], old: &[String]) -> bool {
    let is_plain = |pattern: &&String| !pattern.starts_with('!');
    let has_plain = |list: &[String]| list.iter().any(|pattern| is_plain(&pattern));
    new.iter()
        .all(|pattern| is_plain(&pattern) || old.contains(pattern))
        && (!has_plain(new)
            || has_plain(old)
                && old
                    .iter()
                    .filter(is_plain)
                    .all(|pattern| new.contains(pattern)))
}

/// Whether some file could fall under both lists of globs.
pub fn lists_meet(one: &[String], other: &[String]) -> bool {
    fn plain(globs: &[String]) -> impl Iterator<Item = &str> {
        let globs = globs.iter().filter(|glob| !glob.starts_with('!'));
        globs.map(String::as_str)
    }
    let excludes = |globs: &[String], others: &[String]| {
        plain(others).next().is_some()
            && plain(others).all(|other| globs.contains(&format!("!{other}")))
    };
    let everywhere = plain(one).next().is_none() || plain(other).next().is_none();
    !excludes(one, other)
        && !excludes(other, one)
        && (everywhere || plain(one).any(|own| plain(other).any(|glob| globs_meet(own, glob))))
}

/// Judged by the folder that each starts in, and by the extension that each asks for.
fn globs_meet(one: &str, other: &str) -> bool {
    let extension = |glob: &str| {
        let (_, extension) = glob.rsplit_once("*.")?;
        let last = extension.rsplit('.').next()?;
        last.chars()
            .all(char::is_alphanumeric)
            .then(|| last.to_owned())
    };
    let folders = [one, other].map(|glob| std::path::Path::new(fixed_folder(glob)));
    (folders[0].starts_with(folders[1]) || folders[1].starts_with(folders[0]))
        && extension(one)
            .zip(extension(other))
            .is_none_or(|(one, other)| one == other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_match_as_in_a_gitignore() {
        for (pattern, path, expected) in [
            ("*.dart", "lib/a.dart", true),
            ("**/*.dart", "a.dart", true),
            ("api/**", "api/v1/new.ts", true),
            ("api/**", "web/api/new.ts", false),
            ("./api", "api/new.ts", true),
            ("./api", "web/api/new.ts", false),
            ("src/generated/", "src/generated/a.ts", true),
            ("src/*.{ts,tsx}", "src/a.tsx", true),
            ("src/*.ts", "src/deep/a.ts", false),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
        ] {
            assert_eq!(matches_path(pattern, path), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn lists_meet_unless_no_file_can_be_in_both() {
        let meet = |one, other| lists_meet(&split_list(one), &split_list(other));
        assert!(meet("Makefile", "src/**") && meet("**/gen", "*.ts") && meet("*.d.ts", "src/*.ts"));
        assert!(
            !meet("web/**", "webapp/**") && !meet("*.go", "**/*.py") && !meet("!old/**", "old/**")
        );
    }

    #[test]
    fn a_typed_list_may_exclude() {
        let patterns = split_list("`src\\**\\*.{ts,tsx}`, !*.test.ts");
        assert!(selects_path(&patterns, "src/a/b.tsx"));
        assert!(!selects_path(&patterns, "src/a/b.test.ts"));
    }
}
