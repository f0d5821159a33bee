//! What to send at each moment of a conversation.

use once_cell::unsync::{Lazy, OnceCell};

use super::catalog::{self, Catalog, Match};
use super::context::{self, Context};
use super::guidance::{Guidance, Key, Kind};
use super::packing::{Offer, Packed, RuleOffer};
use super::prompt::{self, Literal};
use super::triggers::{self, Scoped};
use super::{budget, digest};
use crate::agent::history::typed::is_machine_made;
use crate::agent::transcript::Transcript;
use crate::state::State;
use crate::state::events::{self, Event, Subject};
use crate::store::{Rule, Store};
use crate::sys::problem::Problem;
use crate::sys::text;

/// Why an agent starts, or starts again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Fresh,
    /// With the tokens that the context has, if the client says.
    Resumed(Option<usize>),
    Compacted,
    Subagent,
}

/// One reminder as it is put together. Each moment's method ends in `send`.
pub struct Reminder<'a> {
    store: &'a Store,
    state: &'a State,
    context: &'a mut Context,
    transcript: Transcript,
    /// The UTF-16 units that the reply has left.
    room: usize,
    catalog: OnceCell<Catalog>,
    fill: OnceCell<Option<usize>>,
    offer: Offer,
    result: Reminded,
}

#[derive(Debug, Default)]
pub struct Reminded {
    pub packed: Packed,
    pub matches: Vec<Match>,
    /// The tokens that it was allowed.
    pub budget: usize,
    pub events: Vec<Event<'static>>,
    pub problems: Vec<Problem>,
}

/// The standing rules that apply on this branch.
pub fn rules_in_force(store: &Store) -> impl Iterator<Item = &Rule> {
    let branch = Lazy::new(|| store.project.branch());
    store
        .rules()
        .iter()
        .filter(move |rule| rule.covers_branch(|| branch.clone()))
}

impl<'a> Reminder<'a> {
    pub fn new(
        store: &'a Store,
        state: &'a State,
        context: &'a mut Context,
        transcript: Transcript,
        room: usize,
    ) -> Self {
        let (catalog, fill) = (OnceCell::new(), OnceCell::new());
        Self {
            store,
            state,
            context,
            transcript,
            room,
            catalog,
            fill,
            offer: Offer::default(),
            result: Reminded::default(),
        }
    }

    pub fn start(mut self, start: Start) -> Reminded {
        match start {
            Start::Fresh | Start::Subagent => {
                *self.context = Context::starting_at(&self.transcript)
            }
            Start::Resumed(tokens) => {
                self.context.notice_rewinds(&self.transcript);
                if let Some(tokens) =
                    tokens.filter(|tokens| self.fill().is_some_and(|fill| *tokens < fill))
                {
                    self.context.forget_from(tokens);
                    self.fill = OnceCell::with_value(Some(tokens));
                }
            }
            Start::Compacted => {
                self.context.compacted();
                self.context.refilled = true;
                // The transcript does not show the compaction yet.
                self.fill = OnceCell::with_value(None);
            }
        }
        if matches!(start, Start::Compacted | Start::Subagent) {
            self.offer_standing(true, None);
        }
        if start != Start::Subagent {
            self.result
                .events
                .push(Event::new(events::Kind::Start, Subject::None, ""));
        }
        // Read, so that the user hears now of a fault in them.
        self.store.rules();
        self.context.owed.push(Key::new(Kind::Digest, ""));
        self.send()
    }

    pub fn prompt(mut self, prompt: &str) -> Reminded {
        self.context.notice_rewinds(&self.transcript);
        self.context.begin_turn();
        self.forget_distant();
        let typed = !is_machine_made(prompt);
        self.offer_standing(false, typed.then_some(prompt));
        if typed && catalog::opt_out(self.store, prompt).is_none() {
            self.offer_commands(prompt);
            let rules: usize = self
                .store
                .rules()
                .iter()
                .map(|rule| Guidance::of_rule(rule, true).tokens())
                .sum();
            let tokens = self.catalog().tokens + rules;
            self.result.events.push(Event {
                tokens,
                ..Event::new(events::Kind::Prompt, Subject::None, "")
            });
            self.offer_matches(catalog::topics(self.store, self.catalog(), prompt));
        }
        self.send()
    }

    /// After a tool call, which touched `path` in the project if it has one.
    pub fn tool_call(mut self, path: Option<&str>) -> Reminded {
        if self.context.tool_calls == 0 {
            self.context.notice_rewinds(&self.transcript);
        }
        self.context.tool_calls += 1;
        let period = self.store.settings.refresh_after_tool_calls;
        if period > 0 && self.context.tool_calls.is_multiple_of(period) {
            self.offer_standing(true, None);
        }
        let matches = path
            .map(|path| triggers::of_path(self.store, &Scoped::load(self.store, self.state), path));
        if let Some(matches) = matches.filter(|matches| !matches.is_empty()) {
            self.forget_distant();
            self.offer_matches(matches);
        }
        self.send()
    }

    fn catalog(&self) -> &Catalog {
        self.catalog
            .get_or_init(|| Catalog::load(self.store, self.state))
    }

    fn fill(&self) -> Option<usize> {
        *self.fill.get_or_init(|| self.transcript.fill())
    }

    fn forget_distant(&mut self) {
        if !self.context.is_empty()
            && let Some(fill) = self.fill()
        {
            self.context
                .forget_distant(fill, self.store.settings.resend_after_tokens);
        }
    }

    /// The standing rules and domains. A why goes with them in a `refresh`, or if not in context.
    fn offer_standing(&mut self, refresh: bool, prompt: Option<&str>) {
        for rule in rules_in_force(self.store) {
            let explained = (!rule.why.is_empty()).then(|| Guidance::of_rule(rule, true));
            let explained = explained
                .filter(|explained| refresh || !self.context.holds(context::version(explained)));
            self.offer.rules.push(RuleOffer {
                line: Guidance::of_rule(rule, false),
                explained,
            });
        }
        let literal = prompt.map(Literal::new);
        let vetoed = |domain| {
            literal
                .as_ref()
                .is_some_and(|literal| triggers::is_vetoed(domain, literal))
        };
        let mut domains: Vec<_> = triggers::sendable(self.store)
            .filter(|domain| domain.is_standing() && !vetoed(domain))
            .collect();
        domains.sort_by_key(|domain| (!domain.is_global(), domain.priority));
        self.offer
            .standing
            .extend(domains.into_iter().filter_map(Guidance::of_domain));
    }

    fn offer_commands(&mut self, prompt: &str) {
        for name in prompt::star_names(prompt) {
            if let Some(guidance) = self.command(name) {
                self.context.mark_in_use(&guidance.key);
                self.offer_topical(guidance);
            }
        }
    }

    fn command(&mut self, name: &str) -> Option<Guidance> {
        let command = self
            .store
            .commands()
            .iter()
            .find(|command| command.name.to_lowercase() == name.to_lowercase())?;
        let body = text::read(&command.file)
            .map_err(|problem| self.result.problems.push(problem))
            .ok()??;
        Some(Guidance::of_command(&command.name, &body))
    }

    fn offer_matches(&mut self, matches: Vec<Match>) {
        for found in matches.iter().filter(|found| found.chosen) {
            if self.context.mark_in_use(&found.key) {
                self.result.events.push(Event {
                    score: found.strength,
                    ..found.key.event(events::Kind::Match)
                });
            }
            self.offer_if_absent(&found.key);
        }
        self.result.matches = matches;
    }

    fn offer_if_absent(&mut self, key: &Key) {
        let guidance = match key.kind {
            Kind::Command => self.command(&key.id),
            Kind::Domain => triggers::sendable(self.store)
                .find(|domain| domain.name == key.id)
                .and_then(Guidance::of_domain),
            _ => self.catalog().guidance(self.store, key),
        };
        if let Some(guidance) =
            guidance.filter(|guidance| !self.context.holds(context::version(guidance)))
        {
            self.offer_topical(guidance);
        }
    }

    fn offer_topical(&mut self, guidance: Guidance) {
        if !self
            .offer
            .topical
            .iter()
            .any(|offered| offered.key == guidance.key)
        {
            self.offer.topical.push(guidance);
        }
    }

    /// Adds what is owed, packs it all and remembers what went.
    fn send(mut self) -> Reminded {
        let owed = std::mem::take(&mut self.context.owed);
        if owed.iter().any(|key| key.kind == Kind::Digest)
            && let Some(digest) = digest::digest(self.state, self.catalog())
            && !self.context.holds(digest.version)
        {
            self.context.digest = Some(digest.version);
            self.offer.digest = Some(digest.guidance);
        }
        for key in owed.iter().filter(|key| key.kind != Kind::Digest) {
            self.offer_if_absent(key);
        }
        self.result.problems.extend(
            self.catalog
                .take()
                .into_iter()
                .flat_map(|catalog| catalog.problems),
        );
        self.result.budget = self.store.settings.token_budget;
        if self.offer.is_empty() {
            return self.result;
        }
        let fill = self.fill();
        self.result.budget = budget::tightened(self.result.budget, fill, self.context.compacts_at);
        let unexplained: Vec<u64> = self
            .offer
            .rules
            .iter()
            .map(|rule| context::version(&rule.line))
            .collect();
        let packed = self.offer.pack(self.result.budget, self.room);
        for guidance in &packed.sent {
            let digest = self
                .context
                .digest
                .filter(|_| guidance.key.kind == Kind::Digest);
            let version = digest.unwrap_or_else(|| context::version(guidance));
            if !unexplained.contains(&version) {
                self.context
                    .mark_sent(version, self.transcript.length, fill);
            }
        }
        // What a compaction took and did not fit gets one more chance, with the next prompt.
        if self.context.refilled && self.context.tool_calls == 0 {
            self.context.owed = packed
                .left_out
                .iter()
                .filter(|key| owed.contains(key))
                .cloned()
                .collect();
        }
        self.result.events.extend(packed.events());
        Reminded {
            packed,
            ..self.result
        }
    }
}
