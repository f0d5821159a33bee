//! What to send at each moment of a conversation.

use once_cell::unsync::OnceCell;

use super::context::Context;
use super::fulltext::Work;
use super::guidance::{Guidance, Key, Kind};
use super::library::Library;
use super::packing::{Offer, Packed, RuleOffer};
use super::prompt::{self, Literal};
use super::step::Step;
use super::subagent::Task;
use super::topics::{self, Match};
use super::{budget, digest, triggers};
use crate::agent::action::ToolCall;
use crate::agent::transcript::Transcript;
use crate::state::events::{self, Event, Subject};
use crate::store::Store;
use crate::sys::problem::Problem;
use crate::sys::text;

const MAX_PACKAGES: usize = 4;

/// Why an agent starts, or starts again.
#[derive(Debug)]
pub enum Start {
    Fresh,
    /// With the tokens that the context has, if the client says.
    Resumed(Option<usize>),
    /// With what the conversation that it copies was sent.
    Forked(Box<Context>),
    Compacted,
    Subagent(Box<Task>),
}

/// One reminder as it is put together. Each moment's method ends in `send`.
pub struct Reminder<'a> {
    store: &'a Store,
    library: &'a Library<'a>,
    context: &'a mut Context,
    transcript: Transcript,
    /// The UTF-16 units that the reply has left.
    room: usize,
    fill: OnceCell<Option<usize>>,
    offer: Offer,
    result: Reminded,
}

#[derive(Debug, Default)]
pub struct Reminded {
    pub packed: Packed,
    pub matches: Vec<Match>,
    /// It has a decision that the plan goes against, and that the model has not seen.
    pub is_objection: bool,
    /// The tokens that it was allowed.
    pub budget: usize,
    pub events: Vec<Event<'static>>,
    pub problems: Vec<Problem>,
}

/// What a new conversation would be sent over one turn. Nothing is remembered.
pub fn rehearse(store: &Store, prompt: &str, calls: &[ToolCall], room: usize) -> Reminded {
    if !super::has_guidance(store) {
        return Reminded::default();
    }
    let (library, mut context) = (Library::new(store), Context::default());
    let mut all = Reminder::new(&library, &mut context, Transcript::default(), room).prompt(prompt);
    for call in calls {
        let step = Step::of_call(&store.project, call);
        let reminder = Reminder::new(&library, &mut context, Transcript::default(), room);
        let more = reminder.tool_call(&step, &super::packages(store, &step.files));
        topics::merge(&mut all.matches, more.matches);
        all.packed.left_out.extend(more.packed.left_out);
        all.packed.text = [all.packed.text, more.packed.text]
            .join("\n\n")
            .trim()
            .to_owned();
    }
    all
}

impl<'a> Reminder<'a> {
    pub fn new(
        library: &'a Library<'a>,
        context: &'a mut Context,
        transcript: Transcript,
        room: usize,
    ) -> Self {
        Self {
            store: library.store,
            library,
            context,
            transcript,
            room,
            fill: OnceCell::new(),
            offer: Offer::default(),
            result: Reminded::default(),
        }
    }

    pub fn start(mut self, mut start: Start) -> Reminded {
        match start {
            Start::Fresh | Start::Subagent(_) => {
                *self.context = Context::starting_at(&self.transcript)
            }
            Start::Forked(ref mut parent) => std::mem::swap(self.context, parent),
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
        if matches!(start, Start::Compacted | Start::Subagent(_)) {
            self.offer_standing(true, None);
        }
        if let Start::Subagent(task) = start {
            self.context.work = task.work;
            self.offer_matches(self.library, task.matches);
        } else {
            self.result
                .events
                .push(Event::new(events::Kind::Start, Subject::None, ""));
        }
        // Read, so that the user hears now of a fault in them.
        self.store.rules();
        self.context.pending.push(Key::new(Kind::Digest, ""));
        self.send()
    }

    pub fn prompt(mut self, prompt: &str) -> Reminded {
        self.context.notice_rewinds(&self.transcript);
        self.context.begin_turn();
        self.forget_distant();
        let step = Step::of_prompt(&self.store.project, prompt);
        self.offer_standing(false, step.typed.as_deref());
        let Some(typed) = &step.typed else {
            return self.send();
        };
        self.context.work = Work::default();
        let catalog = self.library.catalog();
        let matches = topics::of_step(self.store, catalog, &step, &mut self.context.work);
        if !self.context.work.is_off {
            self.offer_commands(typed);
            let rules = self.store.rules().iter();
            let rules: usize = rules
                .map(|rule| Guidance::of_rule(rule, true).tokens())
                .sum();
            self.result.events.push(Event {
                tokens: catalog.tokens + rules,
                ..Event::new(events::Kind::Prompt, Subject::None, "")
            });
            for folder in self.context.packages.clone() {
                if let Some(package) = self.store.at(&folder) {
                    self.visit(&package, &step);
                }
            }
            self.offer_rules_for(self.library, &step);
            self.offer_matches(self.library, matches);
        }
        self.send()
    }

    /// After a tool call, which touched files of these `packages` too.
    pub fn tool_call(mut self, step: &Step, packages: &[Store]) -> Reminded {
        if self.context.tool_calls == 0 {
            self.context.notice_rewinds(&self.transcript);
        }
        self.context.tool_calls += 1;
        let period = self.store.settings.refresh_after_tool_calls;
        if period > 0 && self.context.tool_calls.is_multiple_of(period) {
            self.offer_standing(true, None);
        }
        if step.is_empty() {
            return self.send();
        }
        let quick = self.library.catalog_for_call(self.context.catalog, step);
        let catalog = quick.as_ref().unwrap_or_else(|| self.library.catalog());
        let matches = topics::of_step(self.store, catalog, step, &mut self.context.work);
        if matches.iter().any(|found| found.chosen) || !packages.is_empty() {
            self.forget_distant();
        }
        for package in packages {
            self.visit(package, step);
        }
        self.offer_rules_for(self.library, step);
        self.offer_matches(self.library, matches);
        self.send()
    }

    /// Before a plan is put to the user. The decisions that it may go against come first.
    pub fn plan(mut self, step: &Step) -> Reminded {
        let (store, library) = (self.store, self.library);
        self.offer_matches(library, triggers::against_plan(store, &step.request));
        self.result.is_objection = !self.offer.topical.is_empty();
        let matches = topics::of_step(store, library.catalog(), step, &mut self.context.work);
        self.offer_matches(library, matches);
        self.send()
    }

    /// Offers what another folder's store has and the conversation's lacks.
    fn visit(&mut self, package: &Store, step: &Step) {
        let (own, library) = (self.library, Library::new(package));
        let folders = &mut self.context.packages;
        folders.retain(|folder| *folder != package.project.root);
        folders.push(package.project.root.clone());
        folders.drain(..folders.len().saturating_sub(MAX_PACKAGES));
        let known: Vec<String> = (own
            .standing_rules()
            .map(|rule| Guidance::of_rule(rule, true)))
        .chain(own.standing_domains(None))
        .map(|guidance| guidance.text)
        .collect();
        let rules = library
            .standing_rules()
            .map(|rule| Guidance::of_rule(rule, true));
        let is_new = |key: &Key| own.catalog().item(key).is_none();
        let digest = digest::digest(&library.state, library.catalog(), is_new);
        for guidance in rules.chain(library.standing_domains(None)).chain(digest) {
            if !known.contains(&guidance.text) && !self.context.holds(&guidance) {
                self.offer_topical(guidance);
            }
        }
        self.offer_rules_for(&library, step);
        let mut work = self.context.work.clone();
        let matches = topics::of_step(package, library.catalog(), step, &mut work);
        self.offer_matches(&library, matches);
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
        for rule in self.library.standing_rules() {
            let explained = (!rule.why.is_empty()).then(|| Guidance::of_rule(rule, true));
            self.offer.rules.push(RuleOffer {
                // A bare line goes every time, so it need not be remembered.
                line: Guidance {
                    versions: Vec::new(),
                    ..Guidance::of_rule(rule, false)
                },
                explained: explained.filter(|explained| refresh || !self.context.holds(explained)),
            });
        }
        let literal = prompt.map(Literal::new);
        self.offer
            .standing
            .extend(self.library.standing_domains(literal.as_ref()));
    }

    /// The rules that are sent only with their files.
    fn offer_rules_for(&mut self, library: &Library<'_>, step: &Step) {
        for rule in library.rules_for(&step.files) {
            let guidance = Guidance::of_rule(rule, true);
            if !self.context.holds(&guidance) {
                self.offer_topical(guidance);
            }
        }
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

    fn offer_matches(&mut self, library: &Library<'_>, mut matches: Vec<Match>) {
        for found in matches.iter().filter(|found| found.chosen) {
            let is_first = self.context.mark_in_use(&found.key);
            if is_first {
                self.result.events.push(Event {
                    score: found.strength,
                    ..found.key.event(events::Kind::Match)
                });
            }
            self.offer_if_absent(library, &found.key, is_first);
        }
        self.result.matches.append(&mut matches);
    }

    /// A long item is offered only at the turn's `first` call for it, or each file would bring
    /// another of its sections.
    fn offer_if_absent(&mut self, library: &Library<'_>, key: &Key, first: bool) {
        let whole = match key.kind {
            Kind::Command => self.command(&key.id),
            _ => library.guidance(key),
        };
        let Some(mut guidance) = whole.filter(|whole| !self.context.holds(whole)) else {
            return;
        };
        if guidance.is_long() && key.kind != Kind::Command {
            if !first {
                return;
            }
            guidance = library.shortened(guidance, &self.context.work);
        }
        if !self
            .context
            .holds(guidance.shorter.as_deref().unwrap_or(&guidance))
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

    /// Adds what is pending, packs it all and remembers what went.
    fn send(mut self) -> Reminded {
        let pending = std::mem::take(&mut self.context.pending);
        if pending.iter().any(|key| key.kind == Kind::Digest)
            && let Some(digest) =
                digest::digest(&self.library.state, self.library.catalog(), |_| true)
            && !self.context.holds(&digest)
        {
            self.context.digest = digest.versions.first().copied();
            self.offer.digest = Some(digest);
        }
        for key in pending.iter().filter(|key| key.kind != Kind::Digest) {
            self.offer_if_absent(self.library, key, true);
        }
        if let Some(catalog) = self.library.loaded_catalog() {
            self.context.catalog = catalog.version;
            self.result.problems.extend_from_slice(&catalog.problems);
        }
        self.result.budget = self.store.settings.token_budget;
        if self.offer.is_empty() {
            return self.result;
        }
        let fill = self.fill();
        self.result.budget = budget::tightened(self.result.budget, fill, self.context.compacts_at);
        let packed = self.offer.pack(self.result.budget, self.room);
        for version in packed.sent.iter().flat_map(|guidance| &guidance.versions) {
            self.context
                .mark_sent(*version, self.transcript.length, fill);
        }
        // What a compaction took and did not fit gets one more chance, with the next prompt.
        if self.context.refilled && self.context.tool_calls == 0 {
            self.context.pending = packed
                .left_out
                .iter()
                .filter(|key| pending.contains(key))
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
