//! What may not be done with git: work on the main branch, forced pushes, skipped hooks, and
//! changes to migrations that have shipped.

use super::Reading;
use super::wording::{Clause, Form, mentions};
use crate::directives::Checks;
use crate::store::rule::Key;

const MIGRATIONS: &str =
    "**/{migrations,migration,migrate,Migrations}/**/{[0-9]*,V[0-9]*,*.sql}, **/alembic/versions/*";

static ON_BRANCH: Form = Form::new(
    r"^(?:<NEVER>|no) (?:directly |direct )?((?:force[- ]?push(?:es|ing)?|push(?:es)?|commits?|work)(?:(?: or | and |/)(?:push(?:es)?|commits?|merge))?)(?: changes| code)?(?: directly| straight)?(?: (?:to|on|into|onto) (?:the )?((?:<CODE>|main|master|develop|default)(?:(?:,? or |,? and |, |/)(?:<CODE>|main|master|develop))*)(?: branch(?:es)?)?)?(?: directly)?(?:<UNASKED>)?<END>",
);
static SKIPPING: Form = Form::new(
    r"(?:^|, )<NEVER> (?:(?:skip|bypass|disable)(?: or \w+)?(?: (?:the|git|pre-commit|commit))* hooks?(?: (?:with|using|via) <CODE>)?|(?:commit|push)(?: or \w+)? (?:with|using) (<CODE>))(?:<UNASKED>)?<END>",
);
static AMENDING: Form = Form::new(r"^<NEVER> amend(?: (?:a |any )?commits?)?(?:<UNASKED>)?<END>");
static SHIPPED: Form = Form::new(
    r"^<NEVER> (?:edit|modify|change|rewrite|alter)(?:(?:,|,? or|/) ?\w+)*(?: (?:an?|any|the))?(?: (?:already|previously)[- ]?)? ?(?:existing|shipped|applied|committed|released|merged|deployed|old|past|previous)(?: database)? migrations?(?: files?| scripts?)?<END>",
);

pub fn read(reading: Reading, clause: &Clause) -> Option<Checks> {
    let shape = clause.shape.as_str();
    mentions(shape, "never|not|no|don't|dont").then_some(())?;
    if shape.contains("migration") {
        return SHIPPED
            .fits(shape)
            .then(|| vec![(Key::Freeze, MIGRATIONS.into())]);
    }
    if shape.contains("amend") && AMENDING.fits(shape) {
        return Some(vec![(Key::Forbid, "git commit --amend".into())]);
    }
    if let Some([flag]) = SKIPPING.groups(shape) {
        let mut flags = reading.sentence.code_in(flag);
        return flags
            .all(|own| own == "--no-verify")
            .then(hooks_may_not_be_skipped);
    }
    let [verbs, list] = ON_BRANCH.groups(shape)?;
    let words = ["main", "master", "develop"]
        .into_iter()
        .filter(|own| mentions(list, own));
    let words = words.chain(["main", "master"].into_iter().filter(|_| list == "default"));
    let branches: Vec<&str> = reading.sentence.code_in(list).chain(words).collect();
    let forbid = |command: &str| (Key::Forbid, command.to_owned());
    let mut checks = Vec::new();
    if verbs.starts_with("force") {
        checks.push(forbid("git push --force"));
    } else if !branches.is_empty() {
        checks.extend(mentions(verbs, "commit|commits|work").then(|| forbid("git commit")));
        checks.extend(verbs.contains("push").then(|| forbid("git push")));
    }
    let is_branch = |name: &&str| !name.contains([' ', '.']) && !name.ends_with('/');
    (!checks.is_empty() && branches.iter().all(is_branch)).then_some(())?;
    checks.extend((!branches.is_empty()).then(|| (Key::Branches, branches.join(", "))));
    Some(checks)
}

pub fn hooks_may_not_be_skipped() -> Checks {
    let commands = ["git commit --no-verify", "git push --no-verify"];
    commands.map(|own| (Key::Forbid, own.to_owned())).into()
}
