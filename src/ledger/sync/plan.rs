//! What a sync would carry each way. It is worked out, and refused, before anything changes.

use anyhow::{Context, Result, ensure};

use super::{Commit, RemoteBranch, Sync};

pub struct Plan {
    pub destination: RemoteBranch,
    /// Where a pull comes from. `None` if the remote lacks the branch.
    pub source: Option<RemoteBranch>,
    pub(super) tip: String,
    /// The commits at `source` that this branch lacks.
    pub incoming: Vec<Commit>,
    /// This branch's commits that `destination` lacks.
    pub outgoing: Vec<Commit>,
    pub takes: bool,
    pub sends: bool,
    /// Each side has commits that the other lacks.
    pub is_diverged: bool,
}

impl Plan {
    /// The commits that a pull would bring which change more than the store.
    pub fn unrelated_incoming(&self) -> Vec<String> {
        unrelated(if self.takes { &self.incoming } else { &[] })
    }

    pub fn unrelated_outgoing(&self) -> Vec<String> {
        unrelated(if self.sends { &self.outgoing } else { &[] })
    }
}

fn unrelated(commits: &[Commit]) -> Vec<String> {
    let others = commits.iter().filter(|commit| !commit.store_only);
    others.map(|commit| commit.summary.clone()).collect()
}

impl Sync<'_> {
    pub fn plan(&self, pulling: bool, pushing: bool) -> Result<Plan> {
        let has_changes = pushing && !self.to_commit()?.is_empty();
        let destination = self.destination()?;
        let pushed = self.fetch(&destination)?;
        let outgoing = match (&pushed, self.checkout.commit_id("HEAD")?) {
            (_, None) => Vec::new(),
            (Some(tip), _) => self.commits(&["HEAD", "--not", tip])?,
            (None, _) => {
                let (stale, others) = (
                    format!("--exclude={destination}"),
                    format!("--remotes={}", destination.remote),
                );
                self.commits(&["HEAD", "--not", &stale, &others])?
            }
        };
        let sends = has_changes || pushing && outgoing.iter().any(|commit| commit.changes_store);
        let mut source = pushed.map(|tip| (destination.clone(), tip));
        let mut incoming = self.lacking(source.as_ref())?;
        let blocks_push = sends && !incoming.is_empty();
        ensure!(
            pulling || !blocks_push,
            "{destination} has commits that this branch lacks, so nothing was committed or pushed. Run `precept sync --pull --push`."
        );
        if let Some(upstream) = self
            .upstream()?
            .filter(|own| pulling && *own != destination && incoming.is_empty())
        {
            source = self.fetch(&upstream)?.map(|tip| (upstream, tip));
            incoming = self.lacking(source.as_ref())?;
        }
        let takes = blocks_push || pulling && incoming.iter().any(|commit| commit.changes_store);
        let (source, tip) = source.unzip();
        let tip = tip.unwrap_or_default();
        let is_diverged = takes
            && self
                .git(&["merge-base", "--is-ancestor", "HEAD", &tip])
                .is_err();
        if is_diverged {
            let mut changes = self.status(&["--untracked-files=no"])?.into_iter();
            ensure!(
                changes.all(|own| own.staged == b' ' || pushing && self.holds(&own.path)),
                "staged changes are in the way of a merge, so nothing was changed. Commit or unstage them, and run this again."
            );
        }
        Ok(Plan {
            is_diverged,
            destination,
            source,
            tip,
            incoming,
            outgoing,
            takes,
            sends,
        })
    }

    fn upstream(&self) -> Result<Option<RemoteBranch>> {
        let merged = self.branch_setting("merge");
        let branch = merged
            .as_ref()
            .and_then(|own| own.strip_prefix("refs/heads/"));
        let remote = self.usual_remote()?;
        Ok(branch.map(|branch| RemoteBranch {
            remote,
            branch: branch.to_owned(),
        }))
    }

    /// Its latest commit, or `None` if the remote has no such branch.
    fn fetch(&self, source: &RemoteBranch) -> Result<Option<String>> {
        let place = [
            "--",
            &source.remote,
            &format!("refs/heads/{}", source.branch),
        ];
        let fetched =
            self.git(&[&["fetch", "--quiet", "--no-recurse-submodules"], &place[..]].concat());
        let is_missing = || {
            self.git(&[&["ls-remote"], &place[..]].concat())
                .is_ok_and(|own| own.is_empty())
        };
        if fetched.is_err() && is_missing() {
            return Ok(None);
        }
        fetched.with_context(|| format!("cannot fetch {source}, so nothing was changed"))?;
        self.checkout.commit_id("FETCH_HEAD")
    }

    fn lacking(&self, source: Option<&(RemoteBranch, String)>) -> Result<Vec<Commit>> {
        let Some((source, tip)) = source else {
            return Ok(Vec::new());
        };
        ensure!(
            self.git(&["merge-base", "HEAD", tip]).is_ok(),
            "{} and {source} share no history; start with `git pull`",
            self.branch
        );
        self.commits(&[tip, "--not", "HEAD"])
    }
}
