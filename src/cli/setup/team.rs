//! Prints what `init --team` did, and the lines that cover whoever commits without an agent.

use crate::cli::output::{BOLD, GOOD, WARN};
use crate::say;
use crate::setup::install::VERSION;
use crate::setup::team::{Offer, Team};

const CHECK_COMMIT: &str = "precept check --pre-commit --fail-on confirm";
const CHECK_BRANCH: &str =
    r#"precept check --since "origin/$GITHUB_BASE_REF" --format github --fail-on confirm"#;

pub fn print(team: &Team, dry_run: bool) {
    say!("");
    match &team.offer {
        Some(offer) => print_offer(team, offer, dry_run),
        None => print_lack(team),
    }
    let repository = team.offer.as_ref().and_then(Offer::repository);
    say!(
        "\nTo check every commit, add this under `repos` in {BOLD}.pre-commit-config.yaml{BOLD:#}:\n"
    );
    match &repository {
        Some(repository) => {
            say!("  - repo: {repository}\n    rev: v{VERSION}\n    hooks:\n      - id: precept")
        }
        None => say!(
            "  - repo: local\n    hooks:\n      - id: precept\n        name: precept check\n        entry: {CHECK_COMMIT}\n        language: system\n        require_serial: true\n        always_run: true"
        ),
    }
    say!("\nTo check pull requests in CI, add these steps to a GitHub Actions job:\n");
    say!("  - uses: actions/checkout@v4\n    with:\n      fetch-depth: 0");
    match repository
        .as_ref()
        .and_then(|own| shlex::try_quote(own).ok())
    {
        Some(repository) => say!("  - run: cargo install --locked --git {repository}"),
        None => say!("  # Put precept on the PATH here."),
    }
    say!("  - run: {CHECK_BRANCH}");
}

fn print_offer(team: &Team, offer: &Offer, dry_run: bool) {
    let (file, plugin, address) = (&team.file, &offer.plugin, offer.address());
    let verb = match (team.changed, dry_run) {
        (false, _) => "already offers",
        (true, true) => "would offer",
        (true, false) => "now offers",
    };
    say!("{GOOD}{file}{GOOD:#} {verb} {plugin} from {address}.");
    say!(
        "Commit it with the store. Claude Code, its cloud sessions and Copilot CLI read it in a trusted folder."
    );
    let address = shlex::try_quote(address).unwrap_or_default();
    say!(
        "In Codex, a teammate runs: codex plugin marketplace add {address} && codex plugin add {plugin}"
    );
}

fn print_lack(team: &Team) {
    let cause = match &team.local_folder {
        Some(folder) => {
            format!("Your plugin comes from a local folder, {folder}, which teammates cannot reach")
        }
        None => "The plugin is not installed from a source that teammates can reach".into(),
    };
    say!(
        "{WARN}{cause}{WARN:#}, so {} was left as it is. Do one of these:\n",
        team.file
    );
    say!(
        "  precept init --team=OWNER/REPO   name a git repository (or address) to which Precept is pushed"
    );
    say!(
        "  precept install-hook             share hooks that run the `precept` on each teammate's PATH"
    );
}
